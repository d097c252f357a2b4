/* Naming exceptions, and the messages that the interpreter and natives share. */
#ifndef VM_LOADING_ERRORS_H
#define VM_LOADING_ERRORS_H

#include "vm/classes/class.h"

/* A name without a slash is in java/lang. The caller frees the result. */
char *exception_class_name(const char *class);
/* Whether the pending exception is an instance of the class, named as above. Never collects. */
bool exception_is(const vm_thread *thread, const char *class);

void throw_index_out_of_bounds(vm_thread *thread, int32_t index, uint32_t length);
void throw_divide_by_zero(vm_thread *thread);
void throw_array_store(vm_thread *thread, const vm_class *stored);
void throw_class_cast(vm_thread *thread, const vm_class *actual, const vm_class *wanted);

#endif
