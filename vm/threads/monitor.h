/* Java's monitors. See monitor.c for the scheme. */
#ifndef VM_THREADS_MONITOR_H
#define VM_THREADS_MONITOR_H

#include "vm/threads/thread.h"

enum { MONITOR_LOCKED = 1, MONITOR_CONTENDED = 2 };

void monitor_enter(vm_thread *thread, gc_object *object);
/* These throw IllegalMonitorStateException, and collect only when they throw or wait. */
bool monitor_exit(vm_thread *thread, gc_object *object);
void monitor_wait(vm_thread *thread, gc_object *object, int64_t timeout_ms);
void monitor_notify(vm_thread *thread, gc_object *object, bool all);

/* For monitorenter, where a virtual thread may leave its carrier instead of waiting. It then does not return.
 */
void monitor_enter_for_bytecode(vm_thread *thread, gc_object *object);

/* For a virtual thread that has done so; none collects. The first also lets go of the monitor. The second
 * locks it, or else queues and gives false. Neither changes a list of held locks. */
void monitor_start_waiting(vm_thread *thread, vm_waiter *waiter);
bool monitor_lock_unmounted(vm_thread *thread, vm_waiter *waiter);
void monitor_list_as_held(vm_thread *thread, gc_object *object, bool is_outermost);

/* False while `thread` is in Object.wait on it. Never collects. */
bool monitor_is_held(const vm_thread *thread, const gc_object *object);

/* The uncontended cases, which never collect. False means "call the other one". */
static inline bool monitor_try_enter(vm_thread *thread, gc_object *object)
{
    uint64_t header = __atomic_load_n(&object->header, __ATOMIC_RELAXED);
    if (UNLIKELY(header & MONITOR_LOCKED || thread->locks_top == thread->locks_end) ||
        !__atomic_compare_exchange_n(&object->header, &header, header | MONITOR_LOCKED, false,
                                     __ATOMIC_ACQUIRE, __ATOMIC_RELAXED))
        return false;
    *thread->locks_top++ = (vm_held_lock){object, .is_outermost = true};
    return true;
}

static inline bool monitor_try_exit(vm_thread *thread, gc_object *object)
{
    vm_held_lock *top = thread->locks_top;
    if (UNLIKELY(top == thread->locks || top[-1].object != object))
        return false;
    if (top[-1].is_outermost) {
        uint64_t header = __atomic_load_n(&object->header, __ATOMIC_RELAXED);
        if (UNLIKELY(header & MONITOR_CONTENDED) ||
            !__atomic_compare_exchange_n(&object->header, &header, header & ~(uint64_t)MONITOR_LOCKED, false,
                                         __ATOMIC_RELEASE, __ATOMIC_RELAXED))
            return false;
    }
    thread->locks_top--;
    return true;
}

#endif
