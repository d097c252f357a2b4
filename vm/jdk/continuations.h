/* jdk.internal.vm.Continuation, and the virtual threads that run on it. */
#ifndef VM_JDK_CONTINUATIONS_H
#define VM_JDK_CONTINUATIONS_H

#include "vm/classes/known.h"
#include "vm/frames/iterator.h"
#include "vm/threads/thread.h"

#define JAVA_CONTINUATION "jdk/internal/vm/Continuation"

/* Why a virtual thread has left its carrier at a monitor. It is in the C heap until the thread has the
 * monitor. */
typedef struct {
    vm_waiter waiter;
    int64_t timeout_ms;
    enum { AWAITS_ENTRY, STARTS_WAIT, IS_IN_WAIT } stage;
} monitor_errand;

/* ---- continuations.c ---- */

/* Freezes the innermost continuation, and returns from the call that ran it. Returns instead if the
 * continuation is pinned or the heap is full. */
void continuation_preempt(vm_thread *thread, gc_handle monitor, monitor_errand errand);

/* For one that is frozen, and stays so meanwhile; else NULL. The caller frees the outline. */
struct vm_frame *continuation_outline(const gc_object *continuation);
frame_iterator continuation_frames(struct vm_frame *outline);
const monitor_errand *continuation_errand(const gc_object *continuation); /* or NULL */

/* ---- virtual_threads.c ---- */

vm_thread_status virtual_thread_status(gc_object *unmounted);
/* For Object.wait. Returns only if the thread must wait with its carrier, or has thrown. */
void virtual_thread_wait(vm_thread *thread, gc_handle monitor, int64_t timeout_ms);
/* On the carrier, outside the continuation. True if the thread has the monitor; else the library will resume
 * it. */
bool virtual_thread_run_errand(vm_thread *thread, monitor_errand *errand);
/* Once its frames are back. Frees the errand, and may throw. */
void virtual_thread_finish_errand(vm_thread *thread, monitor_errand *errand);

#endif
