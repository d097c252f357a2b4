/* Throwing from C. Each of these leaves thread->exception set, to another error if making this one failed. */
#ifndef VM_RUNTIME_EXCEPTIONS_H
#define VM_RUNTIME_EXCEPTIONS_H

#include "vm/classes/class.h"

/* `class` is a boot class; a name without a slash is in java/lang. A NULL format gives no message. */
void throw_new(vm_thread *thread, const char *class, const char *format, ...) PRINTF_LIKE(3);
/* The same, with the pending exception as its cause. */
void throw_caused(vm_thread *thread, const char *class, const char *format, ...) PRINTF_LIKE(3);
/* As throw_caused, for any class of which an exception has been thrown before. */
void throw_again(vm_thread *thread, vm_class *class, const char *message);
void throw_null_pointer(vm_thread *thread);
void throw_index_out_of_bounds(vm_thread *thread, int32_t index, uint32_t length);
void throw_class_cast(vm_thread *thread, const vm_class *actual, const vm_class *wanted);

/* These two run no Java code and need no stack. The first works on a full heap. */
void throw_out_of_memory(vm_thread *thread, const char *message);
void throw_stack_overflow(vm_thread *thread);
/* After an allocation has failed. */
void throw_heap_exhausted(vm_thread *thread);

/* Whether the pending exception is an instance of the class, named as above. Never collects. */
bool exception_is(const vm_thread *thread, const char *class);
/* Moves the pending exception to a handle in the caller's scope. */
gc_handle exception_take(vm_thread *thread);

bool exceptions_preallocate(vm_thread *thread);

#endif
