/* Making and reading strings. */
#include "vm/objects/strings.h"
#include "vm/classes/known.h"
#include "vm/objects/object.h"
#include "vm/objects/steps.h"

vm_chars chars_of_number(int64_t number, vm_digits *buffer)
{
    uint8_t *end = buffer->bytes + sizeof buffer->bytes, *start = end;
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
    do
        *--start = (uint8_t)('0' + rest % 10);
    while (rest /= 10);
    if (number < 0)
        *--start = '-';
    return (vm_chars){start, (size_t)(end - start), false};
}

size_t chars_to_utf8(vm_chars chars, char *out)
{
    static const uint8_t lead_bits[] = {0, 0xc0, 0xe0};
    size_t size = 0;
    for (size_t i = 0; i < chars.length; i++) {
        unsigned c = chars_at(chars, i), trailing = c >= 0x800 ? 2 : c >= 0x80 || c == 0;
        if (out) {
            out[size] = (char)(lead_bits[trailing] | c >> 6 * trailing);
            for (unsigned k = 1; k <= trailing; k++)
                out[size + k] = (char)(0x80 | (c >> 6 * (trailing - k) & 0x3f));
        }
        size += 1 + trailing;
    }
    if (out)
        out[size] = '\0';
    return size;
}

char *string_to_utf8(const gc_object *string)
{
    if (!string)
        return NULL;
    vm_chars chars = string_chars(string);
    char *text = vm_reallocate(NULL, chars_to_utf8(chars, NULL) + 1);
    chars_to_utf8(chars, text);
    return text;
}

uint32_t utf8_next(const uint8_t **cursor)
{
    const uint8_t *at = (*cursor)++;
    unsigned trailing = *at >= 0xf8 ? 0 : *at >= 0xf0 ? 3 : *at >= 0xe0 ? 2 : *at >= 0xc0;
    uint32_t code_point = *at & 0x3f >> trailing;
    for (unsigned k = 1; k <= trailing; k++) {
        if ((at[k] & 0xc0) != 0x80)
            return *at;
        code_point = code_point << 6 | (at[k] & 0x3f);
    }
    if (!trailing || code_point > 0x10ffff)
        return *at;
    *cursor += trailing;
    return code_point;
}

static bool needs_wide(vm_chars chars)
{
    return chars.is_wide && chars_count_up_to(chars, UINT8_MAX) < chars.length;
}

/* C's text may be longer than vm_chars can say. It is then still too long for a String. */
static uint32_t capped_length(size_t length)
{
    return length < UINT32_MAX ? (uint32_t)length : UINT32_MAX;
}

vm_chars utf8_decode(const char *text, uint16_t **buffer)
{
    size_t size = strlen(text);
    vm_chars bytes = {(const uint8_t *)text, capped_length(size), false};
    if (chars_count_up_to(bytes, INT8_MAX) == bytes.length)
        return bytes;

    uint16_t *out = *buffer = vm_reallocate(NULL, size * sizeof **buffer);
    for (const uint8_t *cursor = (const uint8_t *)text; *cursor;) {
        uint32_t code_point = utf8_next(&cursor);
        if (code_point > UINT16_MAX) {
            *out++ = (uint16_t)(0xd800 + ((code_point - 0x10000) >> 10));
            code_point = 0xdc00 + (code_point & 0x3ff);
        }
        *out++ = (uint16_t)code_point;
    }
    vm_chars wide = {(uint8_t *)*buffer, capped_length((size_t)(out - *buffer)), true};
    bool is_wide = needs_wide(wide);
    for (size_t i = 0; !is_wide && i < wide.length; i++) /* in place, which chars_copy cannot do */
        ((uint8_t *)*buffer)[i] = (uint8_t)(*buffer)[i];
    return (vm_chars){wide.bytes, wide.length, is_wide};
}

/* It does not initialise String, whose own constants come through here. */
static gc_object *assemble(gc_mutator *mutator, gc_object *string, gc_object *value, bool is_wide)
{
    FIELD(uint8_t, string, JAVA_STRING, "coder") = is_wide;
    gc_store(mutator, &FIELD(gc_ref, string, JAVA_STRING, "value"), value);
    return string;
}

gc_object *string_try_blank(gc_mutator *mutator, size_t length, bool is_wide)
{
    size_t size = length << is_wide;
    gc_object *value = size <= INT32_MAX
                           ? gc_try_allocate_array(mutator, vm.primitive_arrays['B']->layout, (uint32_t)size)
                           : NULL;
    gc_object *string = value ? gc_try_allocate(mutator, vm.string_class->layout) : NULL;
    return string ? assemble(mutator, string, value, is_wide) : NULL;
}

gc_object *string_try_new(gc_mutator *mutator, vm_chars chars)
{
    if (chars.length > STEP_LENGTH)
        return NULL;
    bool is_wide = needs_wide(chars);
    gc_object *string = string_try_blank(mutator, chars.length, is_wide);
    if (string)
        chars_copy(chars, (uint8_t *)string_chars(string).bytes, is_wide);
    return string;
}

gc_object *string_around(vm_thread *thread, gc_handle value, bool is_wide)
{
    gc_object *string = gc_allocate(thread->mutator, vm.string_class->layout);
    if (!string)
        throw_heap_exhausted(thread);
    return string ? assemble(thread->mutator, string, *value, is_wide) : NULL;
}

/* It does not initialise String, whose own constants come through here. */
gc_object *string_new(vm_thread *thread, vm_chars chars)
{
    GC_SCOPE(thread->mutator);
    bool is_wide = false;
    FOR_EACH_STEP(step, thread, chars.is_wide ? chars.length : 0)
        if ((is_wide = needs_wide(chars_slice(chars, step.start, step.count))))
            break;
    size_t size = (size_t)chars.length << is_wide;
    if (size > INT32_MAX) {
        throw_out_of_memory(thread, "Requested array size exceeds VM limit");
        return NULL;
    }
    gc_handle value = gc_hold(thread->mutator, array_new(thread, vm.primitive_arrays['B'], (int32_t)size));
    if (!*value)
        return NULL;
    FOR_EACH_STEP(step, thread, chars.length)
        chars_copy(chars_slice(chars, step.start, step.count),
                   ARRAY_ELEMENTS(uint8_t, *value) + (step.start << is_wide), is_wide);
    return string_around(thread, value, is_wide);
}

/* Decoding touches no object, so the thread counts as stopped for it. */
static gc_object *string_from_long_utf8(vm_thread *thread, const char *text)
{
    GC_SCOPE(thread->mutator);
    uint16_t *buffer = NULL;
    gc_block(thread->mutator);
    vm_chars chars = utf8_decode(text, &buffer);
    gc_unblock(thread->mutator);
    gc_handle string = gc_hold(thread->mutator, string_new(thread, chars));
    free_long_buffer(thread, buffer, chars_size_bytes(chars));
    return *string;
}

gc_object *string_from_utf8(vm_thread *thread, const char *text)
{
    if (text && strnlen(text, STEP_LENGTH) == STEP_LENGTH)
        return string_from_long_utf8(thread, text);
    AUTO_FREE uint16_t *buffer = NULL;
    return text ? string_new(thread, utf8_decode(text, &buffer)) : NULL;
}

gc_object *string_from_utf16(vm_thread *thread, const uint16_t *chars, size_t length)
{
    return string_new(thread, (vm_chars){(const uint8_t *)chars, capped_length(length), true});
}

bool strings_equal(vm_thread *thread, gc_handle a, gc_handle b)
{
    size_t length = string_chars(*a).length;
    if (length != string_chars(*b).length)
        return false;
    FOR_EACH_STEP(step, thread, length)
        if (!chars_equal(chars_slice(string_chars(*a), step.start, step.count),
                         chars_slice(string_chars(*b), step.start, step.count)))
            return false;
    return true;
}

char *string_to_slashed(const gc_object *string)
{
    char *name = string_to_utf8(string);
    for (char *dot = name; dot && (dot = strchr(dot, '.'));)
        *dot = '/';
    return name;
}

gc_object *class_name_string(vm_thread *thread, vm_class *class)
{
    if (!thread->exception && !GET_REF(class->mirror, JAVA_CLASS, "name")) {
        AUTO_FREE char *name = class_java_name(class);
        SET_REF(thread, class->mirror, JAVA_CLASS, "name", string_intern_utf8(thread, name));
    }
    return thread->exception ? NULL : GET_REF(class->mirror, JAVA_CLASS, "name");
}
