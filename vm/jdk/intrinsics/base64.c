/* Intrinsics of java.util.Base64's inner loops, with AVX2. Three bytes make a group of four digits, and a
 * vector holds eight groups. Padding, line breaks and errors are left to the class library. */
#include "vm/jdk/intrinsics/intrinsics.h"
#include <string.h>

enum { GROUP_BYTES = 3, GROUP_DIGITS = 4 };

/* Converts so many groups, or stops before one that has something other than a digit. Returns how many. */
typedef size_t conversion(uint8_t *to, const uint8_t *from, size_t groups, bool is_for_urls);

#ifdef __x86_64__
#include <immintrin.h>

#define WITH_AVX2 __attribute__((target("avx2")))
#define HAS_AVX2 __builtin_cpu_supports("avx2")
#define DIGIT_62 ((uint8_t)(is_for_urls ? '-' : '+'))
#define DIGIT_63 ((uint8_t)(is_for_urls ? '_' : '/'))

typedef uint8_t byte_lanes __attribute__((vector_size(32)));
typedef uint32_t group_lanes __attribute__((vector_size(32)));
enum { BLOCK_GROUPS = 8, BLOCK_BYTES = BLOCK_GROUPS * GROUP_BYTES, ZERO = -1 /* in a shuffle */ };

WITH_AVX2 static ALWAYS_INLINE byte_lanes lanes_within(byte_lanes lanes, uint8_t first, uint8_t count)
{
    return (byte_lanes)(lanes - first <= (uint8_t)(count - 1));
}

/* Each half of a vector is shuffled alone, so the halves are read with an overlap. */
WITH_AVX2 static ALWAYS_INLINE byte_lanes encode_block(const uint8_t *from, bool is_for_urls)
{
    group_lanes groups = (group_lanes)_mm256_shuffle_epi8(
        _mm256_loadu2_m128i((const void *)(from + 8), (const void *)from),
        _mm256_setr_epi8(2, 1, 0, ZERO, 5, 4, 3, ZERO, 8, 7, 6, ZERO, 11, 10, 9, ZERO, /* the low half */
                         6, 5, 4, ZERO, 9, 8, 7, ZERO, 12, 11, 10, ZERO, 15, 14, 13, ZERO));
    byte_lanes values = (byte_lanes)(groups >> 18 | (groups >> 4 & 0x3f00) | (groups << 10 & 0x3f0000) |
                                     (groups << 24 & 0x3f000000));
    return (lanes_within(values, 0, 26) & (values + 'A')) |
           (lanes_within(values, 26, 26) & (values - 26 + 'a')) |
           (lanes_within(values, 52, 10) & (values - 52 + '0')) | ((byte_lanes)(values == 62) & DIGIT_62) |
           ((byte_lanes)(values == 63) & DIGIT_63);
}

/* Leaves the bytes in `block`. Returns how many groups come before the first faulty one. */
WITH_AVX2 static ALWAYS_INLINE size_t decode_block(byte_lanes *block, bool is_for_urls)
{
    byte_lanes digits = *block, upper = lanes_within(digits, 'A', 26), lower = lanes_within(digits, 'a', 26),
               decimal = lanes_within(digits, '0', 10), is_62 = (byte_lanes)(digits == DIGIT_62),
               is_63 = (byte_lanes)(digits == DIGIT_63);
    group_lanes values = (group_lanes)((upper & (digits - 'A')) | (lower & (digits - 'a' + 26)) |
                                       (decimal & (digits - '0' + 52)) | (is_62 & 62) | (is_63 & 63));
    group_lanes groups = values << 18 | (values << 4 & 0x3f000) | (values >> 10 & 0xfc0) | values >> 24;
    __m128i packing = _mm_setr_epi8(2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, ZERO, ZERO, ZERO, ZERO);
    __m256i halves = _mm256_shuffle_epi8((__m256i)groups, _mm256_broadcastsi128_si256(packing));
    *block = (byte_lanes)_mm256_permutevar8x32_epi32(halves, _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 3, 7));
    uint64_t valid = (uint32_t)_mm256_movemask_epi8((__m256i)(upper | lower | decimal | is_62 | is_63));
    return (size_t)__builtin_ctzll(~valid) / GROUP_DIGITS;
}

WITH_AVX2 static size_t encode(uint8_t *to, const uint8_t *from, size_t groups, bool is_for_urls)
{
    size_t done = 0;
    for (; done + BLOCK_GROUPS <= groups; done += BLOCK_GROUPS) {
        byte_lanes block = encode_block(from + done * GROUP_BYTES, is_for_urls);
        memcpy(to + done * GROUP_DIGITS, &block, sizeof block);
    }
    uint8_t rest[BLOCK_BYTES] = {0};
    memcpy(rest, from + done * GROUP_BYTES, (groups - done) * GROUP_BYTES);
    byte_lanes block = encode_block(rest, is_for_urls);
    memcpy(to + done * GROUP_DIGITS, &block, (groups - done) * GROUP_DIGITS);
    return groups;
}

/* Copies of a varying length go through `rest`, so that `block` can stay in a register. */
WITH_AVX2 static size_t decode(uint8_t *to, const uint8_t *from, size_t groups, bool is_for_urls)
{
    for (size_t done = 0;; done += BLOCK_GROUPS) {
        byte_lanes block, rest = {0}; /* 0 is no digit, so it ends the last block */
        if (done + BLOCK_GROUPS <= groups) {
            memcpy(&block, from + done * GROUP_DIGITS, sizeof block);
        } else {
            memcpy(&rest, from + done * GROUP_DIGITS, (groups - done) * GROUP_DIGITS);
            block = rest;
        }
        size_t count = decode_block(&block, is_for_urls);
        if (count < BLOCK_GROUPS) {
            rest = block;
            memcpy(to + done * GROUP_BYTES, &rest, count * GROUP_BYTES);
            return done + count;
        }
        memcpy(to + done * GROUP_BYTES, &block, BLOCK_BYTES);
    }
}
#else
#define HAS_AVX2 false
#define encode NULL
#define decode NULL
#endif

/* The arguments are (this, source, start, end, target, start, is for URLs). A group has `from_size` bytes in
 * the source and `to_size` in the target. Gives the number of bytes written. */
static ALWAYS_INLINE bool convert(vm_thread *thread, vm_value *a, bool may_stop, conversion *run,
                                  int64_t from_size, int64_t to_size)
{
    int64_t groups = ((int64_t)a[3].i - a[2].i) / from_size;
    if (!HAS_AVX2 || a[1].ref == a[4].ref || !array_has(a[1].ref, a[2].i, groups * from_size) ||
        !array_has(a[4].ref, a[5].i, 0) || !can_take((size_t)groups, may_stop))
        return false;
    if (!array_has(a[4].ref, a[5].i, groups * to_size)) {
        if (run == encode)
            return false;
        groups = (gc_array_length(a[4].ref) - a[5].i) / to_size; /* padding and line breaks need no room */
    }
    size_t done = 0;
    FOR_EACH_STEP(step, thread, (size_t)groups) {
        done += run(ARRAY_ELEMENTS(uint8_t, a[4].ref) + a[5].i + done * to_size,
                    ARRAY_ELEMENTS(uint8_t, a[1].ref) + a[2].i + done * from_size, step.count, a[6].i);
        if (done < step.start + step.count)
            break;
    }
    return give(a, VM_INT((int32_t)(done * to_size)));
}

PARTIAL_STEPWISE_INTRINSIC(encode_array, convert(thread, a, may_stop, encode, GROUP_BYTES, GROUP_DIGITS))
PARTIAL_STEPWISE_INTRINSIC(decode_array, convert(thread, a, may_stop, decode, GROUP_DIGITS, GROUP_BYTES))

const intrinsic_class base64_intrinsics[] = {
    {"java/util/Base64$Encoder", METHODS({"encodeBlock", "([BII[BIZ)V", STEPWISE(encode_array)})},
    {"java/util/Base64$Decoder", METHODS({"decodeBlock", "([BII[BIZZ)I", STEPWISE(decode_array)})},
    {0},
};
