/* java.lang.String from C. Text is modified UTF-8; plain UTF-8's four-byte forms are read too. */
#ifndef VM_OBJECTS_STRINGS_H
#define VM_OBJECTS_STRINGS_H

#include "vm/vm.h"

/* These work as soon as String and byte[] are loaded. NULL text gives NULL with no exception. */
gc_object *string_from_utf8(vm_thread *thread, const char *text);
gc_object *string_from_utf16(vm_thread *thread, const uint16_t *chars, size_t length);
/* The table is weak. */
gc_object *string_intern(vm_thread *thread, gc_handle string);
gc_object *string_intern_utf8(vm_thread *thread, const char *text);

/* Never collects. The caller frees the text. A NULL string gives NULL. */
char *string_to_utf8(const gc_object *string);

/* Drops the entries of strings that died. The service thread calls it after whole-heap collections. */
void strings_sweep(vm_thread *thread);

#endif
