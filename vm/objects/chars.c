#include "vm/objects/chars.h"

/* ---- Scanning ---- */

VECTOR_FUNCTION(size_t, bytes_scan_for_bits, (const uint8_t *bytes, size_t size, uint64_t bits), bytes, size,
                bits)
{
    return scan_blocks((vm_scan){bytes, bytes, .x_pattern = bits}, word_has_pattern_bits, 0, size);
}

VECTOR_FUNCTION(size_t, bytes_scan_for_difference, (const uint8_t *x, const uint8_t *y, size_t size), x, y,
                size)
{
    return scan_blocks((vm_scan){.x = x, .y = y}, words_differ, 0, size);
}

VECTOR_FUNCTION(size_t, chars_scan_for_ends, (const vm_scan *ends, size_t start, size_t size), ends, start,
                size)
{
    return scan_blocks(*ends, words_match_patterns, start, size);
}

/* Most such pairs differ at once. The rest is widened, a piece at a time. */
size_t chars_mixed_mismatch(const uint8_t *narrow, const uint8_t *wide, size_t length)
{
    size_t at = 0;
    for (; at < length && at < 8; at++)
        if (narrow[at] != ((const uint16_t *)wide)[at])
            return at;
    for (uint16_t widened[512]; at < length; at += COUNT_OF(widened)) {
        size_t count = length - at < COUNT_OF(widened) ? length - at : COUNT_OF(widened);
        chars_widen(narrow + at, (uint8_t *)widened, count);
        size_t same = bytes_mismatch(widened, wide + 2 * at, 2 * count) / 2;
        if (same < count)
            return at + same;
    }
    return length;
}

/* ---- Changing width ---- */

static ALWAYS_INLINE void convert_block(const uint8_t *restrict in, uint8_t *restrict out, size_t length,
                                        bool widens)
{
    for (size_t i = 0; i < length; i++)
        if (widens)
            ((uint16_t *)out)[i] = in[i];
        else
            out[i] = (uint8_t)((const uint16_t *)in)[i];
}

static ALWAYS_INLINE void convert_by(const uint8_t *in, uint8_t *out, size_t length, bool widens,
                                     size_t block_length)
{
    FOR_EACH_BLOCK(at, length, block_length)
    convert_block(in + (at << !widens), out + (at << widens), block_length, widens);
}

static ALWAYS_INLINE void convert(const uint8_t *in, uint8_t *out, size_t length, bool widens)
{
    if (length >= 32)
        convert_by(in, out, length, widens, 32);
    else if (length >= 8)
        convert_by(in, out, length, widens, 8);
    else
        convert_block(in, out, length, widens);
}

VECTOR_FUNCTION(void, chars_widen, (const uint8_t *in, uint8_t *out, size_t length), in, out, length)
{
    convert(in, out, length, true);
}

VECTOR_FUNCTION(void, chars_narrow, (const uint8_t *in, uint8_t *out, size_t length), in, out, length)
{
    convert(in, out, length, false);
}

/* ---- Hashing. Lane i sums every 32nd element from the ith on, so the lanes hash as 32 elements would. ----
 */

enum { HASH_LANES = 32 };
#define POWER_4 (31u * 31 * 31 * 31)
#define POWER_16 (POWER_4 * POWER_4 * POWER_4 * POWER_4)

static ALWAYS_INLINE uint32_t element(const void *elements, size_t i, char type)
{
    return type == 'Z'   ? ((const uint8_t *)elements)[i]
           : type == 'B' ? ((const int8_t *)elements)[i]
           : type == 'C' ? ((const uint16_t *)elements)[i]
           : type == 'S' ? ((const int16_t *)elements)[i]
                         : ((const int32_t *)elements)[i];
}

static ALWAYS_INLINE uint32_t hash_by_fours(uint32_t hash, const void *elements, size_t at, size_t count,
                                            char type)
{
    for (; at + 4 <= count; at += 4)
        hash = hash * POWER_4 +
               (element(elements, at, type) * (31 * 31 * 31) + element(elements, at + 1, type) * (31 * 31) +
                element(elements, at + 2, type) * 31 + element(elements, at + 3, type));
    for (size_t i = 0; i < count % 4; i++)
        hash = hash * 31 + element(elements, at + i, type);
    return hash;
}

static ALWAYS_INLINE uint32_t hash_as(uint32_t hash, const void *elements, size_t count, char type)
{
    size_t at = 0;
    if (count >= 2 * HASH_LANES) {
        uint32_t lanes[HASH_LANES] = {[HASH_LANES - 1] = hash};
        for (; at + HASH_LANES <= count; at += HASH_LANES)
            for (size_t i = 0; i < HASH_LANES; i++)
                lanes[i] = lanes[i] * (POWER_16 * POWER_16) + element(elements, at + i, type);
        hash = hash_by_fours(0, lanes, 0, HASH_LANES, 'I');
    }
    return hash_by_fours(hash, elements, at, count, type);
}

VECTOR_FUNCTION(uint32_t, elements_hash, (uint32_t hash, const void *elements, size_t count, char type), hash,
                elements, count, type)
{
    return type == 'Z'   ? hash_as(hash, elements, count, 'Z')
           : type == 'B' ? hash_as(hash, elements, count, 'B')
           : type == 'C' ? hash_as(hash, elements, count, 'C')
           : type == 'S' ? hash_as(hash, elements, count, 'S')
                         : hash_as(hash, elements, count, 'I');
}
