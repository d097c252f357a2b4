/* Intrinsics of java.util.zip's checksums and of the message digests. */
#include "vm/jdk/intrinsics/intrinsics.h"
#include "vm/libraries.h"
#include <libdeflate.h>
#include <nettle/md5.h>
#include <nettle/sha1.h>
#include <nettle/sha2.h>

typedef uint32_t checksum(uint32_t sum, const uint8_t *bytes, size_t count);

/* The arguments start with (sum, array, offset), or with (sum, address, offset). */
static ALWAYS_INLINE bool give_sum(vm_thread *thread, vm_value *a, bool may_stop, checksum *update,
                                   bool is_array, size_t count)
{
    if (!can_take(count, may_stop))
        return false;
    uint32_t sum = (uint32_t)a[0].i;
    FOR_EACH_STEP(step, thread, count) {
        const uint8_t *bytes = is_array ? ARRAY_ELEMENTS(uint8_t, a[1].ref) : (const uint8_t *)a[1].bits;
        sum = update(sum, bytes + a[2].i + step.start, step.count);
    }
    return give(a, VM_INT(sum));
}

/* ---- CRC-32 and Adler-32 ---- */

static uint32_t crc32(uint32_t crc, const uint8_t *bytes, size_t count)
{
    return LIBDEFLATE(libdeflate_crc32)(crc, bytes, count);
}

static uint32_t adler32(uint32_t sum, const uint8_t *bytes, size_t count)
{
    return LIBDEFLATE(libdeflate_adler32)(sum, bytes, count);
}

TOTAL_INTRINSIC(crc32_of_byte, VM_INT(crc32((uint32_t)a[0].i, (const uint8_t *)&a[1], 1)))
PARTIAL_STEPWISE_INTRINSIC(crc32_of_array, give_sum(thread, a, may_stop, crc32, true, (size_t)a[3].i))
PARTIAL_STEPWISE_INTRINSIC(adler32_of_array, give_sum(thread, a, may_stop, adler32, true, (size_t)a[3].i))
PARTIAL_STEPWISE_INTRINSIC(crc32_of_memory, give_sum(thread, a, may_stop, crc32, false, (size_t)a[3].i))
PARTIAL_STEPWISE_INTRINSIC(adler32_of_memory, give_sum(thread, a, may_stop, adler32, false, (size_t)a[3].i))

/* ---- CRC-32C, which the class library computes in Java ---- */

#ifdef __x86_64__
#include <immintrin.h>

#define WITH_CRC32C __attribute__((target("sse4.2,pclmul")))
#define HAS_CRC32C (__builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("pclmul"))

/* The instruction takes three cycles, but several can be under way, so long input goes in lanes side by side.
 */
enum { LANES = 4, LANE_BYTES = 128 };

WITH_CRC32C static ALWAYS_INLINE uint32_t crc32c_of_word(uint32_t crc, const uint8_t *at)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return (uint32_t)_mm_crc32_u64(crc, word);
}

WITH_CRC32C static uint32_t crc32c_in_one_lane(uint32_t crc, const uint8_t *at, size_t count)
{
    for (; count >= 8; at += 8, count -= 8)
        crc = crc32c_of_word(crc, at);
    while (count-- > 0)
        crc = _mm_crc32_u8(crc, *at++);
    return crc;
}

/* What a lane of zeroes makes of `crc`: its product with x^(8 * LANE_BYTES). The two instructions bring in
 * x^33, and the rest is x^7 carried over all but five bytes of the lane. The highest bit stands for x^0. */
WITH_CRC32C static ALWAYS_INLINE uint32_t crc32c_skip_lane(uint32_t crc)
{
    static const uint8_t zeroes[LANE_BYTES - 5];
    uint32_t factor = KNOWN_ONCE(crc32c_in_one_lane(UINT32_C(1) << (31 - 7), zeroes, sizeof zeroes));
    __m128i product = _mm_clmulepi64_si128(_mm_cvtsi32_si128((int)crc), _mm_cvtsi32_si128((int)factor), 0);
    return (uint32_t)_mm_crc32_u64(0, (uint64_t)_mm_cvtsi128_si64(product));
}

WITH_CRC32C static uint32_t crc32c(uint32_t crc, const uint8_t *at, size_t count)
{
    for (; count >= LANES * LANE_BYTES; at += LANES * LANE_BYTES, count -= LANES * LANE_BYTES) {
        uint32_t sums[LANES] = {0};
        for (size_t i = 0; i < LANE_BYTES; i += 8)
#pragma GCC unroll 4
            for (size_t lane = 0; lane < LANES; lane++)
                sums[lane] = crc32c_of_word(sums[lane], at + lane * LANE_BYTES + i);
#pragma GCC unroll 4
        for (size_t lane = 0; lane < LANES; lane++)
            crc = crc32c_skip_lane(crc) ^ sums[lane];
    }
    return crc32c_in_one_lane(crc, at, count);
}
#else
#define HAS_CRC32C false
#define crc32c NULL
#endif

/* Their last argument is the end, not a count. */
PARTIAL_STEPWISE_INTRINSIC(crc32c_of_array, HAS_CRC32C &&give_sum(thread, a, may_stop, crc32c, true,
                                                                  (size_t)(a[3].i - a[2].i)))
PARTIAL_STEPWISE_INTRINSIC(crc32c_of_memory, HAS_CRC32C &&give_sum(thread, a, may_stop, crc32c, false,
                                                                   (size_t)(a[3].i - a[2].i)))

/* ---- Digests. implCompress0(array, offset) takes in one block. Nettle does the same when its context holds
 * no bytes over, and keeps the same state. ---- */

#define PROVIDER "sun/security/provider/"
#define DEFINE_DIGEST(name, class)                                                                  \
    INTRINSIC(name##_block)                                                                         \
    {                                                                                               \
        struct name##_ctx context;                                                                  \
        if (!array_has(a[1].ref, a[2].i, sizeof context.block))                                     \
            return false;                                                                           \
        void *state =                                                                               \
            ARRAY_ELEMENTS(__typeof__(*context.state), GET_REF(a[0].ref, PROVIDER class, "state")); \
        memset(&context, 0, offsetof(struct name##_ctx, block));                                    \
        memcpy(context.state, state, sizeof context.state);                                         \
        NETTLE(nettle_##name##_update)                                                              \
        (&context, sizeof context.block, ARRAY_ELEMENTS(uint8_t, a[1].ref) + a[2].i);               \
        memcpy(state, context.state, sizeof context.state);                                         \
        return true;                                                                                \
    }
DEFINE_DIGEST(md5, "MD5")
DEFINE_DIGEST(sha1, "SHA")
DEFINE_DIGEST(sha256, "SHA2")
DEFINE_DIGEST(sha512, "SHA5")

/* clang-format off */
const intrinsic_class checksum_intrinsics[] = {
    {"java/util/zip/CRC32", METHODS(
        {"update", "(II)", crc32_of_byte}, {"updateBytes0", NULL, STEPWISE(crc32_of_array)},
        {"updateByteBuffer0", NULL, STEPWISE(crc32_of_memory)})},
    {"java/util/zip/Adler32", METHODS(
        {"updateBytes", NULL, STEPWISE(adler32_of_array)}, {"updateByteBuffer", NULL, STEPWISE(adler32_of_memory)})},
    {"java/util/zip/CRC32C", METHODS(
        {"updateBytes", NULL, STEPWISE(crc32c_of_array)}, {"updateDirectByteBuffer", NULL, STEPWISE(crc32c_of_memory)})},
    {PROVIDER "MD5", METHODS({"implCompress0", "([BI)", md5_block})},
    {PROVIDER "SHA", METHODS({"implCompress0", "([BI)", sha1_block})},
    {PROVIDER "SHA2", METHODS({"implCompress0", "([BI)", sha256_block})},
    {PROVIDER "SHA5", METHODS({"implCompress0", "([BI)", sha512_block})},
    {0},
};
/* clang-format on */
