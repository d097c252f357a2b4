/* Finding the first byte or character of some kind, by testing a 64-bit word of them at once. Words are
 * little-endian. Nothing here reads outside its input. Pass each `test` by name, so that it is inlined. */
#ifndef VM_OBJECTS_WORD_SCAN_H
#define VM_OBJECTS_WORD_SCAN_H

#include "vm/objects/blocks.h"
#include <string.h>

/* Two runs of bytes that are read side by side, and what a test compares them with. */
typedef struct {
    const uint8_t *x, *y;
    uint64_t x_pattern, y_pattern;
    bool is_wide;
} vm_scan;

/* Takes the words at one offset of x and of y. The lowest bit that it sets lies in the first hit. */
typedef uint64_t word_test(vm_scan input, uint64_t x, uint64_t y);

static ALWAYS_INLINE uint64_t word_of_chars(uint16_t c, bool is_wide)
{
    return is_wide ? REPEATED(uint16_t, c) : REPEATED(uint8_t, c);
}

static ALWAYS_INLINE uint64_t word_has_pattern_bits(vm_scan input, uint64_t x, uint64_t y UNUSED)
{
    return x & input.x_pattern;
}

static ALWAYS_INLINE uint64_t words_differ(vm_scan input UNUSED, uint64_t x, uint64_t y)
{
    return x ^ y;
}

/* Only a character that is zero starts a borrow when one is taken from each. */
static ALWAYS_INLINE uint64_t words_match_patterns(vm_scan input, uint64_t x, uint64_t y)
{
    uint64_t misfit = (x ^ input.x_pattern) | (y ^ input.y_pattern);
    uint64_t top_bits = word_of_chars(input.is_wide ? 0x8000 : 0x80, input.is_wide);
    return (misfit - word_of_chars(1, input.is_wide)) & ~misfit & top_bits;
}

static ALWAYS_INLINE uint64_t scan_piece(vm_scan input, word_test *test, size_t at, size_t piece_bytes)
{
    uint64_t x = 0, y = 0;
    memcpy(&x, input.x + at, piece_bytes);
    memcpy(&y, input.y + at, piece_bytes);
    return test(input, x, y) & UINT64_MAX >> (64 - 8 * piece_bytes);
}

static ALWAYS_INLINE size_t scan_pieces(vm_scan input, word_test *test, size_t start, size_t size,
                                        size_t piece_bytes)
{
    FOR_EACH_BLOCK(at, size - start, piece_bytes)
    {
        uint64_t hits = scan_piece(input, test, start + at, piece_bytes);
        if (hits)
            return start + at + (size_t)__builtin_ctzll(hits) / 8;
    }
    return size;
}

/* The offset of a byte of the first hit from `start` on, or `size`. */
static ALWAYS_INLINE size_t scan_words(vm_scan input, word_test *test, size_t start, size_t size)
{
    size_t left = size - start;
    return left >= 8   ? scan_pieces(input, test, start, size, 8)
           : left >= 4 ? scan_pieces(input, test, start, size, 4)
           : left >= 2 ? scan_pieces(input, test, start, size, 2)
           : left == 1 ? scan_pieces(input, test, start, size, 1)
                       : size;
}

enum { SCAN_BLOCK_BYTES = 128 };

/* The same in vector code, for input longer than a block. */
static ALWAYS_INLINE size_t scan_blocks(vm_scan input, word_test *test, size_t start, size_t size)
{
    for (; size - start >= SCAN_BLOCK_BYTES; start += SCAN_BLOCK_BYTES) {
        uint64_t hits = 0;
#pragma GCC unroll 4
        for (size_t i = 0; i < SCAN_BLOCK_BYTES / 8; i++)
            hits |= scan_piece(input, test, start + 8 * i, 8);
        if (hits)
            break;
    }
    return scan_words(input, test, start, size);
}

#endif
