/* A thread's life as Java sees it: its Thread object, its start and its end. */
#ifndef VM_RUNTIME_LIFECYCLE_H
#define VM_RUNTIME_LIFECYCLE_H

#include "vm/threads/thread.h"

/* At boot: makes the first thread groups, and this thread "main". */
bool threads_start(vm_thread *thread);
/* Gives an attached thread a Thread object. A NULL name is "Thread-N" and a NULL group is the main group. */
bool thread_adopt(vm_thread *thread, const char *name, gc_handle group, bool is_daemon);
/* Reports a pending exception as uncaught, ends the Java thread, releases its monitors and the mutator. */
void thread_detach(vm_thread *thread);

/* Runs `body` on a new daemon thread of the system group. See also thread_start_service. */
bool thread_start_internal(vm_thread *thread, const char *name, void (*body)(vm_thread *thread));

/* Starts an OS thread that runs the Thread object's run(), or throws OutOfMemoryError. */
void thread_start(vm_thread *thread, gc_handle object);
/* Names the calling OS thread, for top, ps and profilers. */
void thread_name_for_system(const char *name);

#endif
