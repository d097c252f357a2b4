/* Virtual threads at monitors, and scoped values.
 *
 * The library schedules virtual threads, and parks them by yielding. Only at a monitor does the VM unmount
 * one by itself. It leaves a state in the thread, which the library reads once the continuation has returned.
 * When the thread may try again, the VM lists it for a daemon of the library's, which gives it back to the
 * scheduler. */
#include "vm/classes/known.h"
#include "vm/jdk/continuations.h"
#include "vm/natives/natives.h"
#include "vm/threads/monitor.h"
#include <string.h>

/* Values of VirtualThread.state, in the releases that unmount at monitors. */
enum {
    PARKED = 4,
    TIMED_PARKED = 7,
    SUSPENDED = 1 << 8,
    BLOCKING = 12,
    BLOCKED = 13,
    WAITING = 15,
    WAIT = 16,
    TIMED_WAITING = 17,
    TIMED_WAIT = 18
};

#define READ(type, object, name) \
    __atomic_load_n(&FIELD(type, object, JAVA_VIRTUAL_THREAD, name), __ATOMIC_SEQ_CST)
#define WRITE(type, object, name, value) \
    __atomic_store_n(&FIELD(type, object, JAVA_VIRTUAL_THREAD, name), value, __ATOMIC_SEQ_CST)
#define SWAP_IF(type, object, name, expected, value) \
    __sync_bool_compare_and_swap(&FIELD(type, object, JAVA_VIRTUAL_THREAD, name), expected, value)

static bool may_unmount(const vm_thread *thread)
{
    return vm.release->unmounts_at_monitors && thread->mount && thread->mount->is_virtual_thread &&
           thread->current != thread->object;
}

static bool is_interrupted(gc_object *virtual_thread)
{
    return __atomic_load_n(&FIELD(bool, virtual_thread, JAVA_THREAD, "interrupted"), __ATOMIC_SEQ_CST);
}

vm_thread_status virtual_thread_status(gc_object *unmounted)
{
    static const vm_thread_status statuses[] = {[PARKED] = THREAD_PARKED,
                                                [TIMED_PARKED] = THREAD_TIMED_PARKED,
                                                [BLOCKED] = THREAD_BLOCKED,
                                                [WAIT] = THREAD_WAITING,
                                                [TIMED_WAIT] = THREAD_TIMED_WAITING};
    uint32_t state = READ(uint32_t, unmounted, "state") & ~(uint32_t)SUSPENDED;
    return state < COUNT_OF(statuses) && statuses[state] ? statuses[state] : THREAD_RUNNABLE;
}

void virtual_thread_block(vm_thread *thread, gc_handle monitor)
{
    if (may_unmount(thread))
        continuation_preempt(thread, monitor, (monitor_errand){.stage = AWAITS_ENTRY});
}

/* Object.wait clears the interrupt. */
void virtual_thread_wait(vm_thread *thread, gc_handle monitor, int64_t timeout_ms)
{
    if (!may_unmount(thread) || timeout_ms < 0 || !monitor_is_held(thread, *monitor))
        return;
    if (is_interrupted(thread->current))
        throw_new(thread, "InterruptedException", NULL);
    else
        continuation_preempt(thread, monitor,
                             (monitor_errand){.timeout_ms = timeout_ms, .stage = STARTS_WAIT});
}

bool virtual_thread_run_errand(vm_thread *thread, monitor_errand *errand)
{
    gc_object *self = thread->current;
    if (errand->stage == STARTS_WAIT) {
        errand->stage = IS_IN_WAIT;
        WRITE(bool, self, "notified", false);
        WRITE(int64_t, self, "timeout", errand->timeout_ms);
        WRITE(int32_t, self, "state", errand->timeout_ms ? TIMED_WAITING : WAITING);
        monitor_start_waiting(thread, &errand->waiter);
        return false;
    }
    if (monitor_lock_unmounted(thread, &errand->waiter))
        return true;
    WRITE(int32_t, self, "state", BLOCKING);
    return false;
}

void virtual_thread_finish_errand(vm_thread *thread, monitor_errand *errand)
{
    bool has_waited = errand->stage == IS_IN_WAIT;
    if (!has_waited)
        monitor_list_as_held(thread, *errand->waiter.monitor, true);
    gc_global_destroy(thread->mutator, errand->waiter.monitor);
    gc_global_destroy(thread->mutator, errand->waiter.virtual_thread);
    free(errand);
    if (has_waited && !READ(bool, thread->current, "notified") && is_interrupted(thread->current))
        throw_new(thread, "InterruptedException", NULL);
}

/* If it is still on its way out, the library sees the flag and makes the same change. */
void virtual_thread_notify(gc_object *virtual_thread)
{
    WRITE(bool, virtual_thread, "notified", true);
    if (!SWAP_IF(int32_t, virtual_thread, "state", WAIT, BLOCKED))
        SWAP_IF(int32_t, virtual_thread, "state", TIMED_WAIT, BLOCKED);
}

/* ---- Those that may try again, linked by their `next` ---- */

static pthread_mutex_t unblocked_lock = PTHREAD_MUTEX_INITIALIZER;
static gc_global unblocked;
static vm_thread *unblocker;

/* With the lock. */
static gc_object *take_unblocked(vm_thread *thread)
{
    gc_object *first = unblocked ? *unblocked : NULL;
    if (unblocked)
        gc_global_destroy(thread->mutator, unblocked);
    unblocked = NULL;
    return first;
}

void virtual_thread_unblock(vm_thread *thread, gc_object *virtual_thread)
{
    if (!SWAP_IF(bool, virtual_thread, "onWaitingList", false, true))
        return;
    pthread_mutex_lock(&unblocked_lock);
    SET_REF(thread, virtual_thread, JAVA_VIRTUAL_THREAD, "next", take_unblocked(thread));
    unblocked = gc_global_create(thread->mutator, virtual_thread);
    vm_thread *sleeper = unblocker;
    unblocker = NULL;
    pthread_mutex_unlock(&unblocked_lock);
    if (sleeper)
        thread_wake(sleeper);
}

static vm_value await_unblocked(vm_thread *thread, vm_value *arguments UNUSED)
{
    for (;;) {
        pthread_mutex_lock(&unblocked_lock);
        gc_object *first = take_unblocked(thread);
        unblocker = first ? NULL : thread;
        pthread_mutex_unlock(&unblocked_lock);
        if (first)
            return VM_REF(first);
        thread_await(thread, NO_DEADLINE);
    }
}

static vm_value set_current_thread(vm_thread *thread, vm_value *arguments)
{
    thread->current = arguments[1].ref;
    return VM_VOID;
}

/* ---- Scoped values ---- */

/* An intrinsic reads it. */
static vm_value set_cache(vm_thread *thread, vm_value *arguments)
{
    SET_REF(thread, thread->object, JAVA_THREAD, "scoped_value_cache", arguments[0].ref);
    return VM_VOID;
}

/* For a VM that makes a Thread forget its bindings when the stack overflows. This one never does: undoing a
 * binding takes no more stack than making it did. */
SIMPLE_NATIVE(find_bindings, VM_REF(NULL))

const vm_native_entry virtual_thread_natives[] = {
    {JAVA_THREAD, "setCurrentThread", NULL, set_current_thread},
    {JAVA_THREAD, "setScopedValueCache", NULL, set_cache},
    {JAVA_THREAD, "findScopedValueBindings", NULL, find_bindings},
    {JAVA_THREAD, "ensureMaterializedForStackWalk", NULL, native_do_nothing},
    {JAVA_VIRTUAL_THREAD, "takeVirtualThreadListToUnblock", NULL, await_unblocked},
    {JAVA_VIRTUAL_THREAD, NULL, NULL, native_do_nothing}, /* notices for JVMTI and Flight Recorder */
    {0},
};
