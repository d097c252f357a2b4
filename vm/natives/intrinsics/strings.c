/* Intrinsics of String and StringBuilder. */
#include "vm/objects/strings.h"
#include "vm/natives/intrinsics/intrinsics.h"

#define STRING "Ljava/lang/String;"
#define BUILDER "java/lang/AbstractStringBuilder"
#define CHARS(index) string_chars(a[index].ref)

static bool is_string(const gc_object *object)
{
    return object && gc_object_layout_id(object) == gc_layout_id(vm.string_class->layout);
}

static bool give_char(vm_value *a, vm_chars chars)
{
    return (uint32_t)a[1].i < chars.length && give(a, VM_INT(chars_at(chars, (uint32_t)a[1].i)));
}

/* ---- Comparing ---- */

INTRINSIC(hash_code)
{
    int32_t *cached = &FIELD(int32_t, a[0].ref, JAVA_STRING, "hash");
    uint32_t hash = (uint32_t)*cached;
    if (!hash && !FIELD(bool, a[0].ref, JAVA_STRING, "hashIsZero")) {
        vm_chars chars = CHARS(0);
        for (size_t i = 0; i < chars.length; i++)
            hash = hash * 31 + chars_at(chars, i);
        if (hash)
            *cached = (int32_t)hash;
        else
            FIELD(bool, a[0].ref, JAVA_STRING, "hashIsZero") = true;
    }
    return give(a, VM_INT(hash));
}

TOTAL_INTRINSIC(equals,
                VM_INT(a[0].ref == a[1].ref || (is_string(a[1].ref) && chars_equal(CHARS(0), CHARS(1)))))

static int32_t compare(vm_chars x, vm_chars y)
{
    for (size_t i = 0; i < x.length && i < y.length; i++)
        if (chars_at(x, i) != chars_at(y, i))
            return chars_at(x, i) - chars_at(y, i);
    return (int32_t)(x.length - y.length);
}

static bool occurs_at(vm_chars chars, int64_t start, vm_chars part)
{
    return is_within(start, (int64_t)part.length, chars.length) &&
           compare(chars_slice(chars, (size_t)start, part.length), part) == 0;
}

/* Defines an intrinsic whose first parameter is a string, and which declines a null one. */
#define WITH_STRING(name, expression)                              \
    INTRINSIC(name)                                                \
    {                                                              \
        return is_string(a[1].ref) && give(a, VM_INT(expression)); \
    }
WITH_STRING(compare_to, compare(CHARS(0), CHARS(1)))
WITH_STRING(starts_with, occurs_at(CHARS(0), 0, CHARS(1)))
WITH_STRING(starts_with_at, occurs_at(CHARS(0), a[2].i, CHARS(1)))
WITH_STRING(ends_with, occurs_at(CHARS(0), (int64_t)(CHARS(0).length - CHARS(1).length), CHARS(1)))

/* ---- Searching. Latin-1 strings only. ---- */

static bool give_position(vm_value *a, vm_chars chars, const uint8_t *found)
{
    return give(a, VM_INT(found ? found - chars.bytes : -1));
}

static bool search(vm_value *a, vm_chars part, int32_t from)
{
    vm_chars chars = CHARS(0);
    size_t start = from < 0 ? 0 : (size_t)from < chars.length ? (size_t)from : chars.length;
    return !chars.is_wide && !part.is_wide &&
           give_position(a, chars,
                         memmem(chars.bytes + start, chars.length - start, part.bytes, part.length));
}

static bool search_char(vm_value *a, int32_t from)
{
    return (uint32_t)a[1].i <= UINT8_MAX &&
           search(a, (vm_chars){&(uint8_t){(uint8_t)a[1].i}, 1, false}, from);
}

PARTIAL_INTRINSIC(index_of_char, search_char(a, 0))
PARTIAL_INTRINSIC(index_of_char_from, search_char(a, a[2].i))
PARTIAL_INTRINSIC(index_of, a[1].ref &&search(a, CHARS(1), 0))
PARTIAL_INTRINSIC(index_of_from, a[1].ref &&search(a, CHARS(1), a[2].i))

INTRINSIC(last_index_of_char)
{
    vm_chars chars = CHARS(0);
    return !chars.is_wide && (uint32_t)a[1].i <= UINT8_MAX &&
           give_position(a, chars, memrchr(chars.bytes, a[1].i, chars.length));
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

INTRINSIC(replace_char)
{
    vm_chars chars = CHARS(0);
    if (chars.is_wide || (a[1].i | a[2].i) > UINT8_MAX || a[1].i == a[2].i)
        return false;
    if (!memchr(chars.bytes, a[1].i, chars.length))
        return true;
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
    if (!builder_chars(a[0].ref, more.length, &chars) || more.is_wide > chars.is_wide)
        return false;
    uint8_t *end = (uint8_t *)chars.bytes + chars_size_bytes(chars);
    if (more.length == 1 && !chars.is_wide)
        *end = *more.bytes;
    else
        chars_copy(more, end, chars.is_wide);
    COUNT(a[0].ref) = (int32_t)(chars.length + more.length);
    return true;
}

PARTIAL_INTRINSIC(append_char, append(a, (vm_chars){(const uint8_t *)&a[1], 1, a[1].i > UINT8_MAX}))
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
        {"hashCode", NULL, hash_code}, {"equals", NULL, equals}, {"compareTo", NULL, compare_to},
        {"startsWith", "(" STRING ")", starts_with}, {"startsWith", "(" STRING "I)", starts_with_at},
        {"endsWith", NULL, ends_with},
        {"indexOf", "(I)", index_of_char}, {"indexOf", "(II)", index_of_char_from},
        {"indexOf", "(" STRING ")", index_of}, {"indexOf", "(" STRING "I)", index_of_from},
        {"lastIndexOf", "(I)", last_index_of_char}, {"replace", "(CC)", replace_char},
        {"length", NULL, length}, {"charAt", NULL, char_at},
        {"substring", "(I)", suffix}, {"substring", "(II)", substring}, {"concat", NULL, concat})},
    {BUILDER, METHODS(BUILDER_ROWS)},
    {"java/lang/StringBuilder", METHODS(BUILDER_ROWS, {"toString", NULL, builder_to_string})},
    {0},
};
/* clang-format on */
