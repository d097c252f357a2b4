/* Runs of characters or bytes, and the loops over them that are worth vector code. Most input is short, and
 * that is dealt with inline. Nothing here collects. */
#ifndef VM_OBJECTS_CHARS_H
#define VM_OBJECTS_CHARS_H

#include "vm/objects/word_scan.h"

/* Characters as a String stores them: Latin-1 whenever they all fit, else UTF-16. */
typedef struct {
    const uint8_t *bytes;
    uint32_t length; /* in characters; 32 bits let the whole be passed in registers */
    bool is_wide;
} vm_chars;

static inline uint16_t chars_at(vm_chars chars, size_t index)
{
    return chars.is_wide ? ((const uint16_t *)chars.bytes)[index] : chars.bytes[index];
}

static inline size_t chars_size_bytes(vm_chars chars)
{
    return (size_t)chars.length << chars.is_wide;
}

static inline vm_chars chars_slice(vm_chars chars, size_t start, size_t length)
{
    return (vm_chars){chars.bytes + (start << chars.is_wide), length, chars.is_wide};
}

/* The parts of what follows that are not inline. */
size_t bytes_scan_for_bits(const uint8_t *bytes, size_t size, uint64_t bits);
size_t bytes_scan_for_difference(const uint8_t *x, const uint8_t *y, size_t size);
size_t chars_mixed_mismatch(const uint8_t *narrow, const uint8_t *wide, size_t length);
void chars_widen(const uint8_t *in, uint8_t *out, size_t length);
void chars_narrow(const uint8_t *in, uint8_t *out, size_t length);
size_t chars_scan_for_ends(const vm_scan *ends, size_t start, size_t size);

/* How many characters from the start are no greater than `limit`, which is 0x7f or 0xff. */
static ALWAYS_INLINE size_t chars_count_up_to(vm_chars chars, uint16_t limit)
{
    size_t size = chars_size_bytes(chars);
    vm_scan input = {chars.bytes, chars.bytes, .x_pattern = word_of_chars(~limit, chars.is_wide)};
    return (size < SCAN_BLOCK_BYTES ? scan_words(input, word_has_pattern_bits, 0, size)
                                    : bytes_scan_for_bits(chars.bytes, size, input.x_pattern)) >>
           chars.is_wide;
}

/* Stores them in one or two bytes each, dropping the high byte of any that does not fit. `out` may overlap
 * them only if their width stays. */
static ALWAYS_INLINE void chars_copy(vm_chars chars, void *out, bool is_wide)
{
    if (chars.is_wide == is_wide)
        memmove(out, chars.bytes, chars_size_bytes(chars));
    else if (is_wide)
        chars_widen(chars.bytes, out, chars.length);
    else
        chars_narrow(chars.bytes, out, chars.length);
}

/* The offset of the first byte that differs, or `size`. */
static ALWAYS_INLINE size_t bytes_mismatch(const void *x, const void *y, size_t size)
{
    return size < SCAN_BLOCK_BYTES ? scan_words((vm_scan){.x = x, .y = y}, words_differ, 0, size)
                                   : bytes_scan_for_difference(x, y, size);
}

static ALWAYS_INLINE bool bytes_equal(const void *x, const void *y, size_t size)
{
    return size <= 32 ? bytes_mismatch(x, y, size) == size : memcmp(x, y, size) == 0;
}

static ALWAYS_INLINE bool chars_equal(vm_chars a, vm_chars b)
{
    return a.length == b.length && a.is_wide == b.is_wide &&
           bytes_equal(a.bytes, b.bytes, chars_size_bytes(a));
}

/* The first difference between two runs of one length, or 0. */
static ALWAYS_INLINE int32_t chars_difference(vm_chars x, vm_chars y)
{
    size_t at = x.is_wide == y.is_wide ? bytes_mismatch(x.bytes, y.bytes, chars_size_bytes(x)) >> x.is_wide
                : x.is_wide            ? chars_mixed_mismatch(y.bytes, x.bytes, x.length)
                                       : chars_mixed_mismatch(x.bytes, y.bytes, x.length);
    return at < x.length ? chars_at(x, at) - chars_at(y, at) : 0;
}

/* Compares the rest of the part only where its first and last characters are both in place. */
static ALWAYS_INLINE ptrdiff_t chars_find_by_ends(vm_chars chars, vm_chars part)
{
    bool is_wide = chars.is_wide;
    size_t last = part.length - 1, size = (chars.length - last) << is_wide;
    vm_scan ends = {chars.bytes, chars.bytes + (last << is_wide), word_of_chars(chars_at(part, 0), is_wide),
                    word_of_chars(chars_at(part, last), is_wide), is_wide};
    for (size_t start = 0;;) {
        size_t hit = size - start < SCAN_BLOCK_BYTES ? scan_words(ends, words_match_patterns, start, size)
                                                     : chars_scan_for_ends((vm_scan[]){ends}, start, size);
        if (hit == size)
            return -1;
        size_t at = hit >> is_wide;
        if (last < 2 || chars_difference(chars_slice(chars, at, last), chars_slice(part, 0, last)) == 0)
            return (ptrdiff_t)at;
        start = (at + 1) << is_wide;
    }
}

/* That may take as long as the product of the two lengths. Only Latin-1 may be searched for a longer part. */
enum { SHORT_PART_LENGTH = 64 };

/* Where `part` first occurs, or -1. It is not empty, and no wider than `chars`. */
static ALWAYS_INLINE ptrdiff_t chars_find(vm_chars chars, vm_chars part)
{
    if (part.length > chars.length)
        return -1;
    if (chars.is_wide || (part.length > 1 && part.length <= SHORT_PART_LENGTH))
        return chars_find_by_ends(chars, part);
    const uint8_t *found = part.length == 1 ? memchr(chars.bytes, *part.bytes, chars.length)
                                            : memmem(chars.bytes, chars.length, part.bytes, part.length);
    return found ? found - chars.bytes : -1;
}

/* Goes on with Java's hash, 31 * hash + element. The type is a descriptor's letter: B, S, C or I, or Z for
 * bytes without a sign. */
uint32_t elements_hash(uint32_t hash, const void *elements, size_t count, char type);

#endif
