/* Intrinsics of single characters, and of the loops that convert between encodings. */
#include "vm/jdk/intrinsics/intrinsics.h"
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

/* Whether there are `count` characters at the array and index in place[0] and place[1]. */
static ALWAYS_INLINE bool has_chars(const vm_value *place, int64_t count, bool is_wide)
{
    const gc_object *array = place[0].ref;
    if (!array)
        return false;
    size_t size = (size_t)gc_array_length(array) * class_of(array)->layout->element_bytes;
    return is_within(place[1].i, count, size >> is_wide);
}

/* One step of the characters there, wherever their array is by now. */
static ALWAYS_INLINE vm_chars view(const vm_value *place, vm_step step, bool is_wide)
{
    vm_chars all = {ARRAY_ELEMENTS(uint8_t, place[0].ref), 0, is_wide};
    return chars_slice(all, (uint32_t)place[1].i + step.start, step.count);
}

/* For arguments (from, index, to, index, count). Copies up to the first character above `limit`, and returns
 * how many that was, or -1 to decline. */
static ALWAYS_INLINE int32_t convert(vm_thread *thread, const vm_value *a, bool may_stop, bool is_from_wide,
                                     uint16_t limit)
{
    size_t count = (uint32_t)a[4].i;
    if (!can_take(count, may_stop) || !has_chars(&a[0], a[4].i, is_from_wide) ||
        !has_chars(&a[2], a[4].i, !is_from_wide))
        return -1;
    FOR_EACH_STEP(step, thread, count) {
        vm_chars from = view(&a[0], step, is_from_wide);
        vm_chars to = view(&a[2], step, !is_from_wide);
        from.length = is_from_wide ? chars_count_up_to(from, limit) : step.count;
        chars_copy(from, (uint8_t *)to.bytes, to.is_wide);
        if (from.length < step.count)
            return (int32_t)(step.start + from.length);
    }
    return (int32_t)count;
}

static bool give_count(vm_value *a, int32_t count)
{
    return count >= 0 && give(a, VM_INT(count));
}

PARTIAL_STEPWISE_INTRINSIC(inflate, give_count(a, convert(thread, a, may_stop, false, LATIN1_MAX)))
PARTIAL_STEPWISE_INTRINSIC(encode_ascii, give_count(a, convert(thread, a, may_stop, true, ASCII_MAX)))
PARTIAL_STEPWISE_INTRINSIC(encode_latin1, give_count(a, convert(thread, a, may_stop, true, LATIN1_MAX)))

/* Updates of JDK 17 differ in what this gives for a character that does not fit, so that is left to Java. */
PARTIAL_STEPWISE_INTRINSIC(compress,
                           convert(thread, a, may_stop, true, LATIN1_MAX) == a[4].i && give_count(a, a[4].i))

/* For UTF-16 that stays so. `from` and `to` are each an array and an index. */
static ALWAYS_INLINE bool copy_wide(vm_thread *thread, bool may_stop, const vm_value *from,
                                    const vm_value *to, int64_t count)
{
    if (!can_take((size_t)count, may_stop) || !has_chars(from, count, true) || !has_chars(to, count, true))
        return false;
    FOR_EACH_STEP(step, thread, (size_t)count)
        memmove((void *)view(to, step, true).bytes, view(from, step, true).bytes,
                step.count * sizeof(uint16_t));
    return true;
}

/* getChars(from, start, end, to, index) and putChars(to, index, from, start, end) */
PARTIAL_STEPWISE_INTRINSIC(get_wide_chars,
                           copy_wide(thread, may_stop, &a[0], &a[3], (int64_t)a[2].i - a[1].i))
PARTIAL_STEPWISE_INTRINSIC(put_wide_chars,
                           copy_wide(thread, may_stop, &a[2], &a[0], (int64_t)a[4].i - a[3].i))

/* toBytes(chars, start, count) */
INTRINSIC(to_wide_bytes)
{
    if (!has_chars(a, a[2].i, true) || !can_take((size_t)a[2].i, false))
        return false;
    gc_object *bytes =
        gc_try_allocate_array(thread->mutator, vm.primitive_arrays['B']->layout, 2 * (uint32_t)a[2].i);
    const vm_value to[] = {VM_REF(bytes), VM_INT(0)};
    return copy_wide(thread, false, a, to, a[2].i) && give_new(a, bytes);
}

/* For arguments (bytes, index, count). How many come before the first negative one, or -1 to decline. */
static ALWAYS_INLINE int32_t count_ascii(vm_thread *thread, const vm_value *a, bool may_stop)
{
    size_t count = (uint32_t)a[2].i;
    if (!can_take(count, may_stop) || !has_chars(a, a[2].i, false))
        return -1;
    FOR_EACH_STEP(step, thread, count) {
        size_t ascii = chars_count_up_to(view(a, step, false), ASCII_MAX);
        if (ascii < step.count)
            return (int32_t)(step.start + ascii);
    }
    return (int32_t)count;
}

PARTIAL_STEPWISE_INTRINSIC(count_positives, give_count(a, count_ascii(thread, a, may_stop)))

STEPWISE_INTRINSIC(has_negatives)
{
    int32_t ascii = count_ascii(thread, a, may_stop);
    return ascii >= 0 && give(a, VM_INT(ascii < a[2].i));
}

#define WIDE_CHAR ARRAY_ELEMENTS(uint16_t, a[0].ref)[a[1].i]
PARTIAL_INTRINSIC(get_wide_char, has_chars(a, 1, true) && give(a, VM_INT(WIDE_CHAR)))
PARTIAL_INTRINSIC(put_wide_char, has_chars(a, 1, true) && memcpy(&WIDE_CHAR, &a[2], sizeof(uint16_t)))

/* clang-format off */
const intrinsic_class text_intrinsics[] = {
    {"java/lang/Character", METHODS(
        {"isUpperCase", NULL, is_upper}, {"isLowerCase", NULL, is_lower}, {"isDigit", NULL, is_digit},
        {"isLetter", NULL, is_letter}, {"isLetterOrDigit", NULL, is_letter_or_digit},
        {"isWhitespace", NULL, is_whitespace}, {"toUpperCase", NULL, to_upper}, {"toLowerCase", NULL, to_lower})},
    {"java/lang/StringLatin1", METHODS({"inflate", "([BI[", STEPWISE(inflate)})},
    {"java/lang/StringUTF16", METHODS(
        {"compress", "([CI[", STEPWISE(compress)}, {"compress", "([BI[", STEPWISE(compress)},
        {"getChars", "([BII[CI)", STEPWISE(get_wide_chars)}, {"putChars", "([BI[CII)", STEPWISE(put_wide_chars)},
        {"toBytes", "([CII)", to_wide_bytes},
        {"getChar", NULL, get_wide_char}, {"putChar", NULL, put_wide_char})},
    {"java/lang/StringCoding", METHODS(
        {"hasNegatives", NULL, STEPWISE(has_negatives)}, {"countPositives", "([BII)", STEPWISE(count_positives)},
        {"implEncodeAsciiArray", NULL, STEPWISE(encode_ascii)}, {"implEncodeISOArray", NULL, STEPWISE(encode_latin1)})},
    {"sun/nio/cs/ISO_8859_1$Encoder", METHODS({"implEncodeISOArray", NULL, STEPWISE(encode_latin1)})},
    {0},
};
/* clang-format on */
