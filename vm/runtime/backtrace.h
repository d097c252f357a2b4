/* The frames that a Throwable remembers. */
#ifndef VM_RUNTIME_BACKTRACE_H
#define VM_RUNTIME_BACKTRACE_H

#include "vm/vm.h"
#include <stdio.h>

/* Sets `backtrace` and `depth` from the thread's stack. Runs no Java code. With no memory it leaves them. */
void backtrace_fill(vm_thread *thread, gc_handle throwable);

/* For errors that are thrown when the heap is full: reserve room for some frames now, and fill it later
 * without allocating. */
bool backtrace_reserve(vm_thread *thread, gc_handle throwable);
void backtrace_fill_reserved(vm_thread *thread, gc_object *throwable);

/* In Java's format, without running Java or collecting: for failures during boot, crashes and SIGQUIT. */
void backtrace_print_throwable(FILE *out, gc_object *throwable); /* with its message and causes */
void backtrace_print_thread(FILE *out, const vm_thread *thread);

#endif
