/* Intrinsics of AES in its modes, and of GCM's hash. Nettle does the work, on the state that the class
 * library keeps, so either can go on from where the other stopped. */
#include "vm/jdk/intrinsics/intrinsics.h"
#include "vm/libraries.h"
#include <endian.h>
#include <nettle/cbc.h>
#include <nettle/ctr.h>
#include <nettle/gcm.h>
#include <nettle/memxor.h>
#include <nettle/nettle-meta.h>
#include <string.h>

#define PROVIDER "com/sun/crypto/provider/"
#define BYTES(array) ARRAY_ELEMENTS(uint8_t, array)

/* ---- AES. A mode's arguments are (this, input, offset, count, output, offset). ---- */

typedef struct {
    union {
        struct aes128_ctx of_128;
        struct aes192_ctx of_192;
        struct aes256_ctx of_256;
    } schedule;
    nettle_cipher_func *apply;
} aes;

typedef enum { ENCRYPT, DECRYPT } direction;

/* False if the mode has some other cipher. */
static bool expand_key(aes *cipher, const gc_object *mode, direction way)
{
    const gc_object *embedded = GET_REF(mode, PROVIDER "FeedbackCipher", "embeddedCipher");
    if (!class_is_boot(class_of(embedded), PROVIDER "AESCrypt"))
        return false;
    const gc_object *key = GET_REF(embedded, PROVIDER "AESCrypt", "lastKey");
    size_t length = key ? gc_array_length(key) : 0;
    const struct nettle_cipher *kind = length == AES128_KEY_SIZE   ? NETTLE(nettle_aes128)
                                       : length == AES192_KEY_SIZE ? NETTLE(nettle_aes192)
                                       : length == AES256_KEY_SIZE ? NETTLE(nettle_aes256)
                                                                   : NULL;
    if (!kind)
        return false;
    (way == ENCRYPT ? kind->set_encrypt_key : kind->set_decrypt_key)(&cipher->schedule, BYTES(key));
    cipher->apply = way == ENCRYPT ? kind->encrypt : kind->decrypt;
    return true;
}

typedef void mode_step(const aes *cipher, gc_object *mode, size_t count, uint8_t *to, const uint8_t *from);

static void each_block_alone(const aes *cipher, gc_object *mode UNUSED, size_t count, uint8_t *to,
                             const uint8_t *from)
{
    cipher->apply(&cipher->schedule, count, to, from);
}

static uint8_t *last_block(const gc_object *mode)
{
    return BYTES(GET_REF(mode, PROVIDER "CipherBlockChaining", "r"));
}

static void chain(const aes *cipher, gc_object *mode, size_t count, uint8_t *to, const uint8_t *from)
{
    NETTLE(nettle_cbc_encrypt)
    (&cipher->schedule, cipher->apply, AES_BLOCK_SIZE, last_block(mode), count, to, from);
}

static void unchain(const aes *cipher, gc_object *mode, size_t count, uint8_t *to, const uint8_t *from)
{
    NETTLE(nettle_cbc_decrypt)
    (&cipher->schedule, cipher->apply, AES_BLOCK_SIZE, last_block(mode), count, to, from);
}

/* The mode keeps the last block of its key stream, and how much of that it has used. */
static void mask_by_counter(const aes *cipher, gc_object *mode, size_t count, uint8_t *to,
                            const uint8_t *from)
{
    static const uint8_t zeroes[AES_BLOCK_SIZE];
    uint8_t *counter = BYTES(GET_REF(mode, PROVIDER "CounterMode", "counter")),
            *stream = BYTES(GET_REF(mode, PROVIDER "CounterMode", "encryptedCounter"));
    int32_t *used = &FIELD(int32_t, mode, PROVIDER "CounterMode", "used");
    for (size_t done = 0, part; done < count; done += part) {
        size_t left = count - done, start = (size_t)__atomic_load_n(used, __ATOMIC_RELAXED);
        if (start < AES_BLOCK_SIZE) {
            part = left < AES_BLOCK_SIZE - start ? left : AES_BLOCK_SIZE - start;
            NETTLE(nettle_memxor3)(to + done, from + done, stream + start, part);
            *used = (int32_t)(start + part);
        } else if ((part = left - left % AES_BLOCK_SIZE) > 0) {
            NETTLE(nettle_ctr_crypt)
            (&cipher->schedule, cipher->apply, AES_BLOCK_SIZE, counter, part, to + done, from + done);
        } else {
            NETTLE(nettle_ctr_crypt)
            (&cipher->schedule, cipher->apply, AES_BLOCK_SIZE, counter, AES_BLOCK_SIZE, stream, zeroes);
            *used = 0;
        }
    }
}

/* Nettle's output may be its input, but may not overlap it otherwise. */
static bool overlaps_partly(const vm_value *a)
{
    return a[1].ref == a[4].ref && a[2].i != a[5].i && abs(a[2].i - a[5].i) < a[3].i;
}

static ALWAYS_INLINE bool run_mode(vm_thread *thread, vm_value *a, bool may_stop, mode_step *run,
                                   direction way)
{
    size_t count = (size_t)a[3].i;
    aes cipher;
    if (!array_has(a[1].ref, a[2].i, a[3].i) || !array_has(a[4].ref, a[5].i, a[3].i) || overlaps_partly(a) ||
        (run != mask_by_counter && count % AES_BLOCK_SIZE != 0) || !can_take(count, may_stop) ||
        !expand_key(&cipher, a[0].ref, way))
        return false;
    FOR_EACH_STEP(step, thread, count)
        run(&cipher, a[0].ref, step.count, BYTES(a[4].ref) + a[5].i + step.start,
            BYTES(a[1].ref) + a[2].i + step.start);
    explicit_bzero(&cipher, sizeof cipher);
    return give(a, a[3]);
}

PARTIAL_STEPWISE_INTRINSIC(ecb_encrypt_array, run_mode(thread, a, may_stop, each_block_alone, ENCRYPT))
PARTIAL_STEPWISE_INTRINSIC(ecb_decrypt_array, run_mode(thread, a, may_stop, each_block_alone, DECRYPT))
PARTIAL_STEPWISE_INTRINSIC(cbc_encrypt_array, run_mode(thread, a, may_stop, chain, ENCRYPT))
PARTIAL_STEPWISE_INTRINSIC(cbc_decrypt_array, run_mode(thread, a, may_stop, unchain, DECRYPT))
PARTIAL_STEPWISE_INTRINSIC(ctr_crypt_array, run_mode(thread, a, may_stop, mask_by_counter, ENCRYPT))

/* ---- GHASH. The library keeps a block as two big-endian longs. ---- */

static void swap_halves(uint64_t *to, const uint64_t *from)
{
    to[0] = htobe64(from[0]);
    to[1] = htobe64(from[1]);
}

/* Nettle asks the cipher for the hash's key, which the library has derived already. */
static void supply_subkey(const void *subkey, size_t length, uint8_t *to, const uint8_t *from UNUSED)
{
    memcpy(to, subkey, length);
}

/* (data, offset, blocks, state, subkey) */
STEPWISE_INTRINSIC(hash_blocks)
{
    int64_t count = (int64_t)a[2].i * GCM_BLOCK_SIZE;
    if (!array_has(a[0].ref, a[1].i, count) || !can_take((size_t)count, may_stop))
        return false;
    uint64_t subkey[2];
    struct gcm_key powers;
    struct gcm_ctx hash = {0};
    swap_halves(subkey, ARRAY_ELEMENTS(uint64_t, a[4].ref));
    NETTLE(nettle_gcm_set_key)(&powers, subkey, supply_subkey);
    swap_halves(hash.x.u64, ARRAY_ELEMENTS(uint64_t, a[3].ref));
    FOR_EACH_STEP(step, thread, (size_t)count)
        NETTLE(nettle_gcm_update)(&hash, &powers, step.count, BYTES(a[0].ref) + a[1].i + step.start);
    swap_halves(ARRAY_ELEMENTS(uint64_t, a[3].ref), hash.x.u64);
    return true;
}

/* clang-format off */
const intrinsic_class cipher_intrinsics[] = {
    {PROVIDER "ElectronicCodeBook", METHODS(
        {"implECBEncrypt", NULL, STEPWISE(ecb_encrypt_array)}, {"implECBDecrypt", NULL, STEPWISE(ecb_decrypt_array)})},
    {PROVIDER "CipherBlockChaining", METHODS(
        {"implEncrypt", NULL, STEPWISE(cbc_encrypt_array)}, {"implDecrypt", NULL, STEPWISE(cbc_decrypt_array)})},
    {PROVIDER "CounterMode", METHODS({"implCrypt", NULL, STEPWISE(ctr_crypt_array)})},
    {PROVIDER "GHASH", METHODS({"processBlocks", "([BII[J[J)", STEPWISE(hash_blocks)})},
    {0},
};
/* clang-format on */
