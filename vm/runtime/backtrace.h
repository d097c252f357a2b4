/* Stack traces: the frames that a Throwable remembers, and those of other threads. */
#ifndef VM_RUNTIME_BACKTRACE_H
#define VM_RUNTIME_BACKTRACE_H

#include "vm/frames/iterator.h"
#include <stdio.h>

/* Sets `backtrace` and `depth` from the thread's stack. Runs no Java code. With no memory it leaves them. */
void backtrace_fill(vm_thread *thread, gc_handle throwable);

/* For errors that are thrown when the heap is full: reserve room for some frames now, and fill it later
 * without allocating. */
bool backtrace_reserve(vm_thread *thread, gc_handle throwable);
void backtrace_fill_reserved(vm_thread *thread, gc_object *throwable);

const char *class_source_file(const vm_class *class);                  /* or NULL */
int method_line_at(const vm_method *method, uint32_t bytecode_offset); /* negative if it is not known */
/* "List.java:14", as a stack trace has it. The caller frees it. */
char *backtrace_source_place(const vm_method *method, uint32_t bytecode_offset);

/* In Java's format, without running Java or collecting: for failures during boot, crashes and SIGQUIT. */
void backtrace_print_throwable(FILE *out, gc_object *throwable); /* with its message and causes */
void backtrace_print_thread(FILE *out, const vm_thread *thread);
void backtrace_print_frame(FILE *out, vm_location frame);

/* Whether stack traces leave out the method's frames, as they do those of lambda forms and hidden classes. */
bool method_is_hidden(vm_method *method);
bool method_is_caller_sensitive(vm_method *method);

typedef struct {
    vm_location *frames;
    uint32_t depth;
} vm_trace;

/* Good until the next collection. */
vm_trace backtrace_frames(gc_object *throwable);
vm_trace backtrace_saved_frames(gc_object *backtrace); /* from the Throwable's field of that name */
/* Whether the first of those frames is where the throwable was made, with no hidden one above it. */
bool backtrace_starts_at_origin(gc_object *throwable);

/* Copies up to `limit` of these frames, and keeps their classes in handles of the
 * caller's scope. Never collects. */
vm_trace trace_capture(vm_thread *thread, frame_iterator frames, uint32_t limit);
/* Makes a StackTraceElement[] of a captured trace, and frees the trace. */
gc_object *trace_to_elements(vm_thread *thread, vm_trace trace);
void trace_element_fill(vm_thread *thread, gc_handle element, const vm_method *method, uint32_t offset);

#endif
