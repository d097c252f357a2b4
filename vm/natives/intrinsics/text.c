/* Intrinsics of single characters, and of the loops that convert between encodings. */
#include "vm/natives/intrinsics/intrinsics.h"
#include "vm/objects/strings.h"

enum { ASCII_MAX = 0x7f, LATIN1_MAX = 0xff };

/* ---- Character, for ASCII ---- */

static bool is_between(int32_t c, char first, char last)
{
    return c >= first && c <= last;
}

#define IS_UPPER is_between(a[0].i, 'A', 'Z')
#define IS_LOWER is_between(a[0].i, 'a', 'z')
#define IS_DIGIT is_between(a[0].i, '0', '9')
#define FOR_ASCII(name, expression) \
    PARTIAL_INTRINSIC(name, (uint32_t)a[0].i <= ASCII_MAX && give(a, VM_INT(expression)))

FOR_ASCII(is_upper, IS_UPPER)
FOR_ASCII(is_lower, IS_LOWER)
FOR_ASCII(is_digit, IS_DIGIT)
FOR_ASCII(is_letter, IS_UPPER || IS_LOWER)
FOR_ASCII(is_letter_or_digit, IS_UPPER || IS_LOWER || IS_DIGIT)
FOR_ASCII(is_whitespace, is_between(a[0].i, '\t', '\r') || is_between(a[0].i, '\x1c', ' '))
FOR_ASCII(to_upper, a[0].i - (IS_LOWER ? 'a' - 'A' : 0))
FOR_ASCII(to_lower, a[0].i + (IS_UPPER ? 'a' - 'A' : 0))

/* ---- Arrays of text. UTF-16 may be kept in a char[] or, two bytes at a time, in a byte[]. ---- */

/* The `count` characters at the array and index in place[0] and place[1]. */
static bool view(const vm_value *place, int64_t count, bool is_wide, vm_chars *chars)
{
    const gc_object *array = place[0].ref;
    if (!array)
        return false;
    size_t size = (size_t)gc_array_length(array) * class_of(array)->layout->element_bytes;
    *chars = chars_slice((vm_chars){ARRAY_ELEMENTS(uint8_t, array), 0, is_wide}, (uint32_t)place[1].i,
                         (size_t)count);
    return is_within(place[1].i, count, size >> is_wide);
}

/* For arguments (from, index, to, index, count). Copies up to the first character above `limit`, and gives
 * how many that was. */
static bool convert(vm_value *a, bool is_from_wide, uint16_t limit)
{
    vm_chars from, to;
    if (!view(&a[0], a[4].i, is_from_wide, &from) || !view(&a[2], a[4].i, !is_from_wide, &to))
        return false;
    from.length = chars_count_up_to(from, limit);
    chars_copy(from, (uint8_t *)to.bytes, to.is_wide);
    return give(a, VM_INT(from.length));
}

PARTIAL_INTRINSIC(inflate, convert(a, false, LATIN1_MAX))
PARTIAL_INTRINSIC(encode_ascii, convert(a, true, ASCII_MAX))
PARTIAL_INTRINSIC(encode_latin1, convert(a, true, LATIN1_MAX))

/* Updates of JDK 17 differ in what this gives for a character that does not fit, so that is left to Java. */
INTRINSIC(compress)
{
    vm_value copy[] = {a[0], a[1], a[2], a[3], a[4]};
    return convert(copy, true, LATIN1_MAX) && copy[0].i == a[4].i && give(a, a[4]);
}

INTRINSIC(has_negatives)
{
    vm_chars bytes;
    return view(a, a[2].i, false, &bytes) &&
           give(a, VM_INT(chars_count_up_to(bytes, ASCII_MAX) < bytes.length));
}

INTRINSIC(get_wide_char)
{
    vm_chars one;
    return view(a, 1, true, &one) && give(a, VM_INT(chars_at(one, 0)));
}

INTRINSIC(put_wide_char)
{
    vm_chars one;
    return view(a, 1, true, &one) && memcpy((uint8_t *)one.bytes, &a[2], sizeof(uint16_t));
}

/* clang-format off */
const intrinsic_class text_intrinsics[] = {
    {"java/lang/Character", METHODS(
        {"isUpperCase", NULL, is_upper}, {"isLowerCase", NULL, is_lower}, {"isDigit", NULL, is_digit},
        {"isLetter", NULL, is_letter}, {"isLetterOrDigit", NULL, is_letter_or_digit},
        {"isWhitespace", NULL, is_whitespace}, {"toUpperCase", NULL, to_upper}, {"toLowerCase", NULL, to_lower})},
    {"java/lang/StringLatin1", METHODS({"inflate", "([BI[", inflate})},
    {"java/lang/StringUTF16", METHODS(
        {"compress", "([CI[", compress}, {"compress", "([BI[", compress},
        {"getChar", NULL, get_wide_char}, {"putChar", NULL, put_wide_char})},
    {"java/lang/StringCoding", METHODS(
        {"hasNegatives", NULL, has_negatives},
        {"implEncodeAsciiArray", NULL, encode_ascii}, {"implEncodeISOArray", NULL, encode_latin1})},
    {"sun/nio/cs/ISO_8859_1$Encoder", METHODS({"implEncodeISOArray", NULL, encode_latin1})},
    {0},
};
/* clang-format on */
