/* Intrinsics of String and StringBuilder. */
#include "vm/objects/strings.h"
#include "vm/jdk/intrinsics/intrinsics.h"

#define STRING "Ljava/lang/String;"
#define BUILDER "java/lang/AbstractStringBuilder"
#define CHARS(index) string_chars(a[index].ref)

/* How an argument holds text: as a String, or as the byte[] inside one. A character stands for itself. */
typedef enum { IN_STRING, IN_LATIN1, IN_UTF16, IN_CHAR } text_form;

static ALWAYS_INLINE vm_chars text_of(const vm_value *argument, text_form form)
{
    if (form == IN_STRING)
        return string_chars(argument->ref);
    if (form == IN_CHAR)
        return (vm_chars){(const uint8_t *)argument, 1, argument->i > UINT8_MAX};
    bool is_wide = form == IN_UTF16;
    return (vm_chars){ARRAY_ELEMENTS(uint8_t, argument->ref), gc_array_length(argument->ref) >> is_wide,
                      is_wide};
}

typedef struct {
    const vm_value *argument;
    text_form form;
    vm_chars chars; /* as they lay at first */
} text;

static ALWAYS_INLINE text text_in(const vm_value *argument, text_form form)
{
    return (text){argument, form, text_of(argument, form)};
}

/* Where a step may have moved the text, this finds it anew. */
static ALWAYS_INLINE vm_chars text_slice(text whole, bool may_stop, size_t start, size_t length)
{
    return chars_slice(may_stop ? text_of(whole.argument, whole.form) : whole.chars, start, length);
}

#define TEXT(index) text_in(&a[index], IN_STRING)

static bool is_string(const gc_object *object)
{
    return object && gc_object_layout_id(object) == gc_layout_id(vm.string_class->layout);
}

static bool give_char(vm_value *a, vm_chars chars)
{
    return (uint32_t)a[1].i < chars.length && give(a, VM_INT(chars_at(chars, (uint32_t)a[1].i)));
}

/* ---- Comparing ---- */

STEPWISE_INTRINSIC(hash_code)
{
    uint32_t hash = FIELD(uint32_t, a[0].ref, JAVA_STRING, "hash");
    if (hash || FIELD(bool, a[0].ref, JAVA_STRING, "hashIsZero"))
        return give(a, VM_INT(hash));
    text whole = TEXT(0);
    if (!can_take(whole.chars.length, may_stop))
        return false;
    FOR_EACH_STEP(step, thread, whole.chars.length) {
        vm_chars part = text_slice(whole, may_stop, step.start, step.count);
        hash = elements_hash(hash, part.bytes, part.length, part.is_wide ? 'C' : 'Z');
    }
    if (hash)
        FIELD(uint32_t, a[0].ref, JAVA_STRING, "hash") = hash;
    else
        FIELD(bool, a[0].ref, JAVA_STRING, "hashIsZero") = true;
    return give(a, VM_INT(hash));
}

STEPWISE_INTRINSIC(equals)
{
    if (a[0].ref == a[1].ref || !is_string(a[1].ref))
        return give(a, VM_INT(a[0].ref == a[1].ref));
    if (may_stop)
        return give(a, VM_INT(strings_equal(thread, &a[0].ref, &a[1].ref)));
    vm_chars x = CHARS(0), y = CHARS(1);
    return (x.length != y.length || can_take(x.length, false)) && give(a, VM_INT(chars_equal(x, y)));
}

/* The first difference between `count` characters of x, from `start` on, and those of y. 0 if there is none.
 */
static ALWAYS_INLINE int32_t difference(vm_thread *thread, bool may_stop, text x, text y, size_t start,
                                        size_t count)
{
    FOR_EACH_STEP(step, thread, count) {
        int32_t order = chars_difference(text_slice(x, may_stop, start + step.start, step.count),
                                         text_slice(y, may_stop, step.start, step.count));
        if (order)
            return order;
    }
    return 0;
}

STEPWISE_INTRINSIC(compare_to)
{
    if (!is_string(a[1].ref))
        return false;
    text x = TEXT(0), y = TEXT(1);
    size_t count = x.chars.length < y.chars.length ? x.chars.length : y.chars.length;
    if (!can_take(count, may_stop))
        return false;
    int32_t order = difference(thread, may_stop, x, y, 0, count);
    return give(a, VM_INT(order ? order : (int32_t)(x.chars.length - y.chars.length)));
}

static ALWAYS_INLINE bool give_occurs_at(vm_thread *thread, vm_value *a, bool may_stop, int64_t start)
{
    text whole = TEXT(0), part = TEXT(1);
    size_t length = part.chars.length;
    return can_take(length, may_stop) &&
           give(a, VM_INT(is_within(start, (int64_t)length, whole.chars.length) &&
                          difference(thread, may_stop, whole, part, (size_t)start, length) == 0));
}

/* These decline a null string. */
#define DEFINE_OCCURS_AT(name, start) \
    PARTIAL_STEPWISE_INTRINSIC(name, a[1].ref &&give_occurs_at(thread, a, may_stop, start))
DEFINE_OCCURS_AT(starts_with, 0)
DEFINE_OCCURS_AT(starts_with_at, a[2].i)
DEFINE_OCCURS_AT(ends_with, (int64_t)CHARS(0).length - CHARS(1).length)

/* ---- Searching ---- */

/* Looks in the first `end` characters. A step covers the matches that start in it, so it reads on for the
 * part's length. */
static ALWAYS_INLINE bool search(vm_thread *thread, vm_value *a, bool may_stop, text whole, size_t end,
                                 text part, int32_t from)
{
    size_t start = from < 0 ? 0 : (size_t)from < end ? (size_t)from : end;
    size_t length = part.chars.length;
    if (length == 0)
        return give(a, VM_INT(start));
    if (length > (whole.chars.is_wide ? SHORT_PART_LENGTH : STEP_LENGTH) ||
        part.chars.is_wide > whole.chars.is_wide || !can_take(end - start, may_stop))
        return false;
    FOR_EACH_STEP(step, thread, end - start) {
        size_t reach = step.count + (length < step.left ? length : step.left);
        ptrdiff_t found = chars_find(text_slice(whole, may_stop, start + step.start, reach),
                                     text_slice(part, may_stop, 0, length));
        if (found >= 0)
            return give(a, VM_INT(start + step.start + found));
    }
    return give(a, VM_INT(-1));
}

/* A code point that takes two characters is left to Java. */
static ALWAYS_INLINE bool search_string(vm_thread *thread, vm_value *a, bool may_stop, text_form form,
                                        int32_t from)
{
    if (form == IN_CHAR ? (uint32_t)a[1].i > UINT16_MAX : !a[1].ref)
        return false;
    text whole = TEXT(0);
    return search(thread, a, may_stop, whole, whole.chars.length, text_in(&a[1], form), from);
}

PARTIAL_STEPWISE_INTRINSIC(index_of_char, search_string(thread, a, may_stop, IN_CHAR, 0))
PARTIAL_STEPWISE_INTRINSIC(index_of_char_from, search_string(thread, a, may_stop, IN_CHAR, a[2].i))
PARTIAL_STEPWISE_INTRINSIC(index_of, search_string(thread, a, may_stop, IN_STRING, 0))
PARTIAL_STEPWISE_INTRINSIC(index_of_from, search_string(thread, a, may_stop, IN_STRING, a[2].i))

/* For (array, its count, part, its count, from), through which builders and String.replace search. */
static ALWAYS_INLINE bool search_array(vm_thread *thread, vm_value *a, bool may_stop, text_form form,
                                       text_form part_form)
{
    if (!a[0].ref || !a[2].ref)
        return false;
    text whole = text_in(&a[0], form), part = text_in(&a[2], part_form);
    return (uint32_t)a[1].i <= whole.chars.length && (uint32_t)a[3].i == part.chars.length &&
           search(thread, a, may_stop, whole, (size_t)a[1].i, part, a[4].i);
}

PARTIAL_STEPWISE_INTRINSIC(index_in_latin1, search_array(thread, a, may_stop, IN_LATIN1, IN_LATIN1))
PARTIAL_STEPWISE_INTRINSIC(index_in_utf16, search_array(thread, a, may_stop, IN_UTF16, IN_UTF16))
PARTIAL_STEPWISE_INTRINSIC(index_of_latin1_in_utf16, search_array(thread, a, may_stop, IN_UTF16, IN_LATIN1))

/* Where the character a[1] last occurs in `chars`, which are a[0]'s, or -1. */
static ALWAYS_INLINE int32_t last_position(vm_thread *thread, const vm_value *a, bool may_stop,
                                           vm_chars chars)
{
    FOR_EACH_STEP(step, thread, chars.length) {
        const uint8_t *bytes = (may_stop ? CHARS(0) : chars).bytes,
                      *found = memrchr(bytes + step.left, a[1].i, step.count);
        if (found)
            return (int32_t)(found - bytes);
    }
    return -1;
}

STEPWISE_INTRINSIC(last_index_of_char)
{
    vm_chars chars = CHARS(0);
    return !chars.is_wide && (uint32_t)a[1].i <= UINT8_MAX && can_take(chars.length, may_stop) &&
           give(a, VM_INT(last_position(thread, a, may_stop, chars)));
}

/* ---- Parts and sums. Java gives an existing string for an empty or whole result, so those are declined.
 * ---- */

TOTAL_INTRINSIC(length, VM_INT(CHARS(0).length))
PARTIAL_INTRINSIC(char_at, give_char(a, CHARS(0)))

static bool give_part(vm_thread *thread, vm_value *a, int64_t end)
{
    vm_chars chars = CHARS(0);
    int64_t start = a[1].i, count = end - start;
    return count > 0 && (size_t)count < chars.length && is_within(start, count, chars.length) &&
           give_new(a, string_try_new(thread->mutator, chars_slice(chars, (size_t)start, (size_t)count)));
}

PARTIAL_INTRINSIC(suffix, give_part(thread, a, (int64_t)CHARS(0).length))
PARTIAL_INTRINSIC(substring, give_part(thread, a, a[2].i))

STEPWISE_INTRINSIC(replace_char)
{
    vm_chars chars = CHARS(0);
    if (chars.is_wide || (a[1].i | a[2].i) > UINT8_MAX || a[1].i == a[2].i ||
        !can_take(chars.length, may_stop))
        return false;
    if (last_position(thread, a, may_stop, chars) < 0)
        return true;
    if (may_stop)
        return false;
    gc_object *result = string_try_blank(thread->mutator, chars.length, false);
    uint8_t *out = result ? (uint8_t *)string_chars(result).bytes : NULL;
    for (size_t i = 0; out && i < chars.length; i++)
        out[i] = chars.bytes[i] == a[1].i ? (uint8_t)a[2].i : chars.bytes[i];
    return give_new(a, result);
}

INTRINSIC(concat)
{
    if (!a[1].ref || !CHARS(1).length)
        return false;
    vm_chars x = CHARS(0), y = CHARS(1);
    bool is_wide = x.is_wide || y.is_wide;
    gc_object *sum = string_try_blank(thread->mutator, x.length + y.length, is_wide);
    if (!sum)
        return false;
    uint8_t *out = (uint8_t *)string_chars(sum).bytes;
    chars_copy(x, out, is_wide);
    chars_copy(y, out + (x.length << is_wide), is_wide);
    return give(a, VM_REF(sum));
}

/* ---- Builders. A program may race on one, so each field is read once and checked against the others. ----
 */

#define COUNT(builder) FIELD(int32_t, builder, BUILDER, "count")

/* Its characters, provided that there is room for `spare` more. */
static inline bool builder_chars(const gc_object *builder, size_t spare, vm_chars *chars)
{
    const gc_object *value = GET_REF(builder, BUILDER, "value");
    bool is_wide = __atomic_load_n(&FIELD(uint8_t, builder, BUILDER, "coder"), __ATOMIC_RELAXED);
    size_t count = (uint32_t)__atomic_load_n(&COUNT(builder), __ATOMIC_RELAXED);
    *chars = (vm_chars){ARRAY_ELEMENTS(uint8_t, value), count, is_wide};
    return value && (count + spare) << is_wide <= gc_array_length(value);
}

/* The result is the builder, which is in a[0] already. */
static inline bool append(const vm_value *a, vm_chars more)
{
    vm_chars chars;
    if (!builder_chars(a[0].ref, more.length, &chars) || more.is_wide > chars.is_wide ||
        more.length > STEP_LENGTH)
        return false;
    uint8_t *end = (uint8_t *)chars.bytes + chars_size_bytes(chars);
    if (more.length == 1 && !chars.is_wide)
        *end = *more.bytes;
    else
        chars_copy(more, end, chars.is_wide);
    COUNT(a[0].ref) = (int32_t)(chars.length + more.length);
    return true;
}

PARTIAL_INTRINSIC(append_char, append(a, text_of(&a[1], IN_CHAR)))
PARTIAL_INTRINSIC(append_string, is_string(a[1].ref) && append(a, CHARS(1)))
PARTIAL_INTRINSIC(append_int, append(a, chars_of_number(a[1].i, &(vm_digits){0})))
PARTIAL_INTRINSIC(append_long, append(a, chars_of_number(a[1].j, &(vm_digits){0})))

INTRINSIC(builder_char_at)
{
    vm_chars chars;
    return builder_chars(a[0].ref, 0, &chars) && give_char(a, chars);
}

INTRINSIC(builder_to_string)
{
    vm_chars chars;
    return builder_chars(a[0].ref, 0, &chars) && chars.length &&
           give_new(a, string_try_new(thread->mutator, chars));
}

/* clang-format off */
#define BUILDER_ROWS                                                                                         \
    {"append", "(C)", append_char}, {"append", "(" STRING ")", append_string},                               \
    {"append", "(I)", append_int},  {"append", "(J)", append_long},            {"charAt", NULL, builder_char_at}

const intrinsic_class string_intrinsics[] = {
    {JAVA_STRING, METHODS(
        {"hashCode", NULL, STEPWISE(hash_code)}, {"equals", NULL, STEPWISE(equals)},
        {"compareTo", NULL, STEPWISE(compare_to)},
        {"startsWith", "(" STRING ")", STEPWISE(starts_with)},
        {"startsWith", "(" STRING "I)", STEPWISE(starts_with_at)},
        {"endsWith", NULL, STEPWISE(ends_with)},
        {"indexOf", "(I)", STEPWISE(index_of_char)}, {"indexOf", "(II)", STEPWISE(index_of_char_from)},
        {"indexOf", "(" STRING ")", STEPWISE(index_of)},
        {"indexOf", "(" STRING "I)", STEPWISE(index_of_from)},
        {"lastIndexOf", "(I)", STEPWISE(last_index_of_char)}, {"replace", "(CC)", STEPWISE(replace_char)},
        {"length", NULL, length}, {"charAt", NULL, char_at},
        {"substring", "(I)", suffix}, {"substring", "(II)", substring}, {"concat", NULL, concat})},
    {"java/lang/StringLatin1", METHODS({"indexOf", "([BI[BII)", STEPWISE(index_in_latin1)})},
    {"java/lang/StringUTF16", METHODS(
        {"indexOf", "([BI[BII)", STEPWISE(index_in_utf16)},
        {"indexOfLatin1", "([BI[BII)", STEPWISE(index_of_latin1_in_utf16)})},
    {BUILDER, METHODS(BUILDER_ROWS)},
    {"java/lang/StringBuilder", METHODS(BUILDER_ROWS, {"toString", NULL, builder_to_string})},
    {0},
};
/* clang-format on */
