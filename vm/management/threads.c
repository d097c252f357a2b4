/* The thread bean: CPU times, allocated bytes, and snapshots of stacks and locks that are taken with the
 * world stopped. */
#include "vm/management/threads.h"
#include "vm/classes/known.h"
#include "vm/frames/locks.h"
#include "vm/inspect/reachable.h"
#include "vm/loading/loader.h"
#include "vm/management/management.h"
#include "vm/natives/natives.h"
#include "vm/reflect/mirrors.h"
#include "vm/runtime/backtrace.h"
#include "vm/threads/attributes.h"
#include "vm/threads/monitor.h"

#define THREAD_BEAN MANAGEMENT "ThreadImpl"
#define THREAD_INFO "java/lang/management/ThreadInfo"
#define OWNABLE "java/util/concurrent/locks/AbstractOwnableSynchronizer"

static int64_t id_of(const gc_object *thread_object)
{
    return FIELD(int64_t, thread_object, JAVA_THREAD, "tid");
}

/* ---- CPU time ---- */

typedef struct {
    int64_t id, time_ns;
    bool is_user_only;
} time_query;

/* A Linux CPU clock's id is the complement of its thread's, above bits that say what it counts. */
enum { CLOCK_THREAD_SHIFT = 3, CLOCK_KIND = 3, USER_TIME = 1 };

static clockid_t clock_of(const vm_thread *thread)
{
    clockid_t clock = 0;
    pthread_getcpuclockid(thread->handle, &clock);
    return clock;
}

static int64_t read_clock(clockid_t clock)
{
    struct timespec time;
    return clock_gettime(clock, &time) == 0 ? time.tv_sec * NS_PER_SECOND + time.tv_nsec : -1;
}

static void read_time(vm_thread *thread, void *data)
{
    time_query *query = data;
    if (id_of(thread->object) == query->id)
        query->time_ns =
            read_clock(query->is_user_only ? (clock_of(thread) & ~CLOCK_KIND) | USER_TIME : clock_of(thread));
}

/* Id 0 is the current thread. -1 for one that is not alive. */
static int64_t cpu_time(const vm_thread *thread, int64_t id, bool is_user_only)
{
    time_query query = {id ? id : id_of(thread->object), -1, is_user_only};
    threads_for_each(read_time, &query);
    return query.time_ns;
}

static vm_value cpu_times(const vm_thread *thread, const gc_object *ids, gc_object *times, bool is_user_only)
{
    for (uint32_t i = 0; i < gc_array_length(ids); i++)
        ARRAY_ELEMENTS(int64_t, times)[i] = cpu_time(thread, ARRAY_ELEMENTS(int64_t, ids)[i], is_user_only);
    return VM_VOID;
}

SIMPLE_NATIVE(total_time, VM_LONG(cpu_time(thread, a[0].j, false)))
SIMPLE_NATIVE(user_time, VM_LONG(cpu_time(thread, a[0].j, true)))
SIMPLE_NATIVE(total_times, cpu_times(thread, a[0].ref, a[1].ref, false))
SIMPLE_NATIVE(user_times, cpu_times(thread, a[0].ref, a[1].ref, true))

/* ---- Allocated bytes ---- */

typedef struct {
    const int64_t *ids;
    int64_t *bytes;
    uint32_t count;
} allocation_query;

static void read_allocated(vm_thread *thread, void *data)
{
    const allocation_query *query = data;
    for (uint32_t i = 0; i < query->count; i++)
        if (query->ids[i] == id_of(thread->object))
            query->bytes[i] = (int64_t)gc_mutator_allocated_bytes(thread->mutator);
}

/* Id 0 is the current thread, which can answer without stopping the others. -1 for one that is not alive. */
static vm_value allocated_by_one(vm_thread *thread, vm_value *arguments)
{
    if (arguments[0].j == 0 || arguments[0].j == id_of(thread->object))
        return VM_LONG((int64_t)gc_mutator_allocated_bytes(thread->mutator));
    int64_t bytes = -1;
    gc_stop_world(thread->mutator);
    threads_for_each(read_allocated, &(allocation_query){&arguments[0].j, &bytes, 1});
    gc_resume_world(thread->mutator);
    return VM_LONG(bytes);
}

/* The library has filled the second array with -1. */
static vm_value allocated_by_each(vm_thread *thread, vm_value *arguments)
{
    gc_stop_world(thread->mutator);
    const gc_object *ids = arguments[0].ref, *bytes = arguments[1].ref;
    threads_for_each(read_allocated,
                     &(allocation_query){ARRAY_ELEMENTS(int64_t, ids), ARRAY_ELEMENTS(int64_t, bytes),
                                         gc_array_length(ids)});
    gc_resume_world(thread->mutator);
    return VM_VOID;
}

static vm_value allocated_by_all(vm_thread *thread, vm_value *arguments UNUSED)
{
    gc_stats stats;
    gc_read_exact_stats(thread->mutator, &stats);
    return VM_LONG((int64_t)stats.allocated_bytes);
}

/* ---- Snapshots. Their handles are in the native's scope. ---- */

static void add_handle(gc_mutator *mutator, handle_list *list, gc_object *object)
{
    list->items = vm_reallocate(list->items, (list->count + 1) * sizeof *list->items);
    list->items[list->count++] = gc_hold(mutator, object);
}

static bool is_parked(int32_t status)
{
    return status == THREAD_PARKED || status == THREAD_TIMED_PARKED;
}

bool thread_state_is_parked(const thread_state *state)
{
    return is_parked(state->status);
}

static void add_monitors(gc_mutator *mutator, thread_state *state, uint32_t max_depth)
{
    const vm_thread *thread = state->thread;
    size_t count = (size_t)(thread->locks_top - thread->locks);
    AUTO_FREE int32_t *depths = frames_of_locks(thread, method_is_hidden);
    state->monitor_depths = vm_allocate(count * sizeof *state->monitor_depths);
    while (count-- > 0) {
        state->monitor_depths[state->monitors.count] =
            (uint32_t)depths[count] < max_depth ? depths[count] : NO_FRAME;
        add_handle(mutator, &state->monitors, thread->locks[count].object);
    }
}

static void add_thread(vm_thread *thread, void *data)
{
    snapshot *all = data;
    if (!thread_attributes(thread->object))
        return;
    int32_t status = THREAD_ATTRIBUTE(int32_t, thread->object, thread_status);
    gc_object *awaited =
        is_parked(status) ? GET_REF(thread->object, JAVA_THREAD, "parkBlocker") : thread->blocked_on;
    all->threads = vm_reallocate(all->threads, ++all->count * sizeof *all->threads);
    thread_state *state = &all->threads[all->count - 1];
    *state = (thread_state){.thread = thread,
                            .object = gc_hold(all->mutator, thread->object),
                            .awaited = gc_hold(all->mutator, awaited),
                            .status = status,
                            .blocked_count = (int64_t)thread->blocked_count,
                            .waited_count = (int64_t)thread->waited_count,
                            .is_daemon = thread->is_daemon,
                            .system_id = ~(clock_of(thread) >> CLOCK_THREAD_SHIFT),
                            .cpu_ns = read_clock(clock_of(thread))};
}

/* NULL unless it is a java.util.concurrent lock, and a thread owns it. */
static thread_state *synchronizer_owner(const snapshot *all, const gc_object *object, const vm_class *ownable)
{
    const gc_object *owner = ownable && class_is_subtype(class_of(object), ownable)
                                 ? GET_REF(object, OWNABLE, "exclusiveOwnerThread")
                                 : NULL;
    for (thread_state *state = all->threads; owner && state < all->threads + all->count; state++)
        if (*state->object == owner)
            return state;
    return NULL;
}

static thread_state *owner_of_awaited(const snapshot *all, const thread_state *waiter,
                                      const vm_class *ownable)
{
    if (*waiter->awaited && is_parked(waiter->status))
        return synchronizer_owner(all, *waiter->awaited, ownable);
    for (thread_state *state = all->threads; *waiter->awaited && state < all->threads + all->count; state++)
        if (monitor_is_held(state->thread, *waiter->awaited))
            return state;
    return NULL;
}

typedef struct {
    snapshot *all;
    const vm_class *ownable;
} synchronizer_search;

static void add_if_synchronizer(void *data, gc_object *object)
{
    const synchronizer_search *search = data;
    thread_state *owner = synchronizer_owner(search->all, object, search->ownable);
    if (owner)
        add_handle(search->all->mutator, &owner->synchronizers, object);
}

snapshot snapshot_take(vm_thread *thread, uint32_t max_depth, bool with_synchronizers)
{
    snapshot all = {.mutator = thread->mutator};
    const vm_class *ownable = loader_find_loaded(vm.boot_loader, OWNABLE);
    gc_stop_world(thread->mutator);
    threads_for_each(add_thread, &all);
    for (thread_state *state = all.threads; state < all.threads + all.count; state++) {
        state->owner = owner_of_awaited(&all, state, ownable);
        add_monitors(all.mutator, state, max_depth);
        state->trace = trace_capture(thread, frames_of_carrier(state->thread), max_depth);
    }
    if (with_synchronizers && ownable) {
        OBJECT_BITS(objects) = objects_reachable(thread, REACH_STRONGLY);
        object_bits_for_each(&objects, add_if_synchronizer, &(synchronizer_search){&all, ownable});
    }
    gc_resume_world(thread->mutator);
    return all;
}

void snapshot_free(snapshot *all)
{
    for (thread_state *state = all->threads; state < all->threads + all->count; state++) {
        free(state->monitors.items);
        free(state->monitor_depths);
        free(state->synchronizers.items);
        free(state->trace.frames);
    }
    free(all->threads);
}

static gc_handle hold_list(vm_thread *thread, vm_class *component, handle_list list)
{
    gc_handle array = HOLD(array_new_of(thread, component, (int32_t)list.count));
    for (uint32_t i = 0; *array && i < list.count; i++)
        element_set(thread, array, i, *list.items[i]);
    return array;
}

/* trace_to_elements frees what it is given, and one thread may be asked for twice. */
static gc_object *stack_of(vm_thread *thread, vm_trace trace)
{
    size_t size = trace.depth * sizeof *trace.frames;
    vm_trace copy = {vm_allocate(size + 1), trace.depth};
    if (size)
        memcpy(copy.frames, trace.frames, size);
    return trace_to_elements(thread, copy);
}

static gc_object *thread_info_new(vm_thread *thread, const thread_state *state, bool with_monitors)
{
    GC_SCOPE(thread->mutator);
    static const int64_t not_timed = -1;
    /* It has let go of a monitor that it waits on. */
    AUTO_FREE gc_handle *held = vm_allocate(state->monitors.count * sizeof *held);
    AUTO_FREE int32_t *held_depths = vm_allocate(state->monitors.count * sizeof *held_depths);
    handle_list monitors = {held, 0};
    for (uint32_t i = 0; with_monitors && i < state->monitors.count; i++) {
        if (is_parked(state->status) || *state->monitors.items[i] != *state->awaited) {
            held_depths[monitors.count] = state->monitor_depths[i];
            held[monitors.count++] = state->monitors.items[i];
        }
    }
    gc_handle stack = HOLD(stack_of(thread, state->trace));
    gc_handle depths = HOLD(array_new(thread, vm.primitive_arrays['I'], (int32_t)monitors.count));
    for (uint32_t i = 0; *depths && i < monitors.count; i++)
        ARRAY_ELEMENTS(int32_t, *depths)[i] = held_depths[i];
    vm_method *constructor =
        KNOWN_METHOD(thread, THREAD_INFO, "<init>",
                     "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ"
                     "[Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V");
    return call_new(thread, constructor, state->object, state->status, state->awaited,
                    state->owner ? state->owner->object : NULL, state->blocked_count, not_timed,
                    state->waited_count, not_timed, stack, hold_list(thread, vm.object_class, monitors),
                    depths, hold_list(thread, vm.object_class, state->synchronizers));
}

/* Fills *infos, making it if it is null. Without ids it describes every thread. A depth of -1 is no limit. */
static vm_value describe(vm_thread *thread, gc_handle ids, int32_t max_depth, gc_handle infos,
                         bool with_monitors, bool with_synchronizers)
{
    SNAPSHOT(all, (uint32_t)max_depth, with_synchronizers);
    uint32_t count = *ids ? gc_array_length(*ids) : all.count;
    if (!*infos)
        *infos = array_new_of(thread, KNOWN_CLASS(thread, THREAD_INFO), (int32_t)count);
    for (uint32_t i = 0; !thread->exception && i < count; i++)
        for (uint32_t k = 0; k < all.count; k++)
            if (*ids ? ARRAY_ELEMENTS(int64_t, *ids)[i] == id_of(*all.threads[k].object) : i == k)
                element_set(thread, infos, i, thread_info_new(thread, &all.threads[k], with_monitors));
    return VM_REF(*infos);
}

SIMPLE_NATIVE(fill_infos, describe(thread, &a[0].ref, a[1].i, &a[2].ref, false, false))
SIMPLE_NATIVE(dump_threads, describe(thread, &a[0].ref, a[3].i, HOLD(NULL), a[1].i, a[2].i))

/* ---- Deadlocks ---- */

bool thread_state_is_deadlocked(const snapshot *all, const thread_state *start, bool with_synchronizers)
{
    const thread_state *state = start;
    for (uint32_t i = 0; i < all->count; i++) {
        if (!state->owner ||
            !(state->status == THREAD_BLOCKED || (with_synchronizers && is_parked(state->status))))
            return false;
        if ((state = state->owner) == start)
            return true;
    }
    return false;
}

static vm_value find_deadlocked(vm_thread *thread, bool with_synchronizers)
{
    SNAPSHOT(all, 0, false);
    handle_list found = {0};
    for (thread_state *state = all.threads; state < all.threads + all.count; state++)
        if (thread_state_is_deadlocked(&all, state, with_synchronizers))
            add_handle(thread->mutator, &found, *state->object);
    gc_object *array = found.count ? *hold_list(thread, KNOWN_CLASS(thread, JAVA_THREAD), found) : NULL;
    free(found.items);
    return VM_REF(array);
}

SIMPLE_NATIVE(deadlocked_on_monitors, find_deadlocked(thread, false))
SIMPLE_NATIVE(deadlocked_on_anything, find_deadlocked(thread, true))

SIMPLE_NATIVE(reset_peak, (threads_count(true), VM_VOID))

const vm_native_entry thread_bean_natives[] = {
    {THREAD_BEAN, "getThreadTotalCpuTime0", NULL, total_time},
    {THREAD_BEAN, "getThreadTotalCpuTime1", NULL, total_times},
    {THREAD_BEAN, "getThreadUserCpuTime0", NULL, user_time},
    {THREAD_BEAN, "getThreadUserCpuTime1", NULL, user_times},
    {THREAD_BEAN, "getThreadAllocatedMemory0", NULL, allocated_by_one},
    {THREAD_BEAN, "getThreadAllocatedMemory1", NULL, allocated_by_each},
    {THREAD_BEAN, "getTotalThreadAllocatedMemory", NULL, allocated_by_all},
    /* Measuring costs nothing, so the library's own note of these two switches is enough. */
    {THREAD_BEAN, "setThreadAllocatedMemoryEnabled0", NULL, native_do_nothing},
    {THREAD_BEAN, "setThreadCpuTimeEnabled0", NULL, native_do_nothing},
    {THREAD_BEAN, "getThreadInfo1", NULL, fill_infos},
    {THREAD_BEAN, "dumpThreads0", NULL, dump_threads},
    {THREAD_BEAN, "findMonitorDeadlockedThreads0", NULL, deadlocked_on_monitors},
    {THREAD_BEAN, "findDeadlockedThreads0", NULL, deadlocked_on_anything},
    {THREAD_BEAN, "resetPeakThreadCount0", NULL, reset_peak},
    {THREAD_BEAN, "getThreads", NULL, NULL},
    {THREAD_BEAN, NULL, NULL, management_refuse},
    {0},
};
