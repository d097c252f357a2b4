/* java.lang.String from C. Text is modified UTF-8; plain UTF-8's four-byte forms are read too. */
#ifndef VM_OBJECTS_STRINGS_H
#define VM_OBJECTS_STRINGS_H

#include "vm/classes/known.h"
#include "vm/objects/chars.h"
#include "vm/objects/object.h"

/* These work as soon as String and byte[] are loaded. NULL text gives NULL with no exception. */
gc_object *string_new(vm_thread *thread, vm_chars chars); /* which lie outside the heap */
gc_object *string_from_utf8(vm_thread *thread, const char *text);
gc_object *string_from_utf16(vm_thread *thread, const uint16_t *chars, size_t length);
gc_object *string_around(vm_thread *thread, gc_handle value, bool is_wide); /* takes over a byte[] */
bool strings_equal(vm_thread *thread, gc_handle a, gc_handle b);
/* The table is weak. */
gc_object *string_intern(vm_thread *thread, gc_handle string);
gc_object *string_intern_utf8(vm_thread *thread, const char *text);

/* Drops the entries of strings that died. The service thread calls it after whole-heap collections. */
void strings_sweep(vm_thread *thread);

/* ---- None of the rest collects. ---- */

/* Points into the heap. */
static inline vm_chars string_chars(const gc_object *string)
{
    const gc_object *value = GET_REF(string, JAVA_STRING, "value");
    bool is_wide = FIELD(uint8_t, string, JAVA_STRING, "coder");
    return (vm_chars){ARRAY_ELEMENTS(uint8_t, value), gc_array_length(value) >> is_wide, is_wide};
}

typedef struct {
    uint8_t bytes[sizeof "-9223372036854775808"];
} vm_digits;
vm_chars chars_of_number(int64_t number, vm_digits *buffer); /* in decimal */

/* NULL, with no exception, if the allocation buffer has no room. The second makes `length` zeroes, for the
 * caller to overwrite. */
gc_object *string_try_new(gc_mutator *mutator, vm_chars chars);
gc_object *string_try_blank(gc_mutator *mutator, size_t length, bool is_wide);

/* Takes one code point. A byte that starts no well-formed sequence stands for itself. */
uint32_t utf8_next(const uint8_t **cursor);
/* The result points into `text` if that is ASCII, else into *buffer, which the caller frees. */
vm_chars utf8_decode(const char *text, uint16_t **buffer);
/* Returns the size without the terminator. With a NULL `out` it only measures. */
size_t chars_to_utf8(vm_chars chars, char *out);

/* The caller frees the text. A NULL string gives NULL. */
char *string_to_utf8(const gc_object *string);

/* A dotted name as the VM spells it, for the caller to free. NULL gives NULL. Never collects. */
char *string_to_slashed(const gc_object *string);
gc_object *class_name_string(vm_thread *thread, vm_class *class); /* as Class.getName */

#endif
