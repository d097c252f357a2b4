/* The thread bean: CPU times, allocated bytes, and snapshots of stacks and locks that are taken with the
 * world stopped. */
#include "vm/classes/known.h"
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

static void read_time(vm_thread *thread, void *data)
{
    /* The low bits of a Linux CPU clock's id say what it counts. */
    enum { CLOCK_KIND = 3, USER_TIME = 1 };
    time_query *query = data;
    clockid_t clock;
    struct timespec time;
    if (id_of(thread->object) == query->id && pthread_getcpuclockid(thread->handle, &clock) == 0 &&
        clock_gettime(query->is_user_only ? (clock & ~CLOCK_KIND) | USER_TIME : clock, &time) == 0)
        query->time_ns = time.tv_sec * 1000000000 + time.tv_nsec;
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

typedef struct {
    gc_handle *items;
    uint32_t count;
} handle_list;

typedef struct thread_state {
    const vm_thread *thread; /* only while the world is stopped */
    gc_handle object, awaited;
    struct thread_state *owner; /* of what it awaits */
    int32_t status;
    int64_t blocked_count, waited_count;
    handle_list monitors, synchronizers;
    vm_trace trace;
} thread_state;

typedef struct {
    gc_mutator *mutator;
    thread_state *threads;
    uint32_t count;
} snapshot;

static void add_once(gc_mutator *mutator, handle_list *list, gc_object *object)
{
    for (uint32_t i = 0; i < list->count; i++)
        if (*list->items[i] == object)
            return;
    list->items = vm_reallocate(list->items, (list->count + 1) * sizeof *list->items);
    list->items[list->count++] = gc_hold(mutator, object);
}

static bool is_parked(int32_t status)
{
    return status == THREAD_PARKED || status == THREAD_TIMED_PARKED;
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
                            .waited_count = (int64_t)thread->waited_count};
    for (const vm_held_lock *lock = thread->locks_top; lock-- > thread->locks;)
        if (lock->object != thread->blocked_on)
            add_once(all->mutator, &state->monitors, lock->object);
}

/* Nothing records the java.util.concurrent locks that a thread owns, so it is known only of those that
 * another thread is waiting for. */
static void find_owner(snapshot *all, thread_state *waiter, const vm_class *ownable)
{
    gc_object *awaited = *waiter->awaited;
    bool is_synchronizer = is_parked(waiter->status);
    if (!awaited || (is_synchronizer && !class_is_subtype(class_of(awaited), ownable)))
        return;
    for (thread_state *state = all->threads; state < all->threads + all->count; state++)
        if (is_synchronizer ? GET_REF(awaited, OWNABLE, "exclusiveOwnerThread") == *state->object
                            : monitor_is_held(state->thread, awaited))
            waiter->owner = state;
    if (is_synchronizer && waiter->owner)
        add_once(all->mutator, &waiter->owner->synchronizers, awaited);
}

static snapshot snapshot_take(vm_thread *thread, uint32_t max_depth)
{
    snapshot all = {.mutator = thread->mutator};
    const vm_class *ownable = KNOWN_CLASS(thread, OWNABLE);
    if (!ownable)
        return all;
    gc_stop_world(thread->mutator);
    threads_for_each(add_thread, &all);
    for (thread_state *state = all.threads; state < all.threads + all.count; state++) {
        find_owner(&all, state, ownable);
        state->trace = trace_capture(thread, frames_of_carrier(state->thread), max_depth);
    }
    gc_resume_world(thread->mutator);
    return all;
}

static void snapshot_free(snapshot *all)
{
    for (thread_state *state = all->threads; state < all->threads + all->count; state++) {
        free(state->monitors.items);
        free(state->synchronizers.items);
        free(state->trace.frames);
    }
    free(all->threads);
}

#define SNAPSHOT(name, max_depth) \
    snapshot name __attribute__((cleanup(snapshot_free))) = snapshot_take(thread, max_depth)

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

static gc_object *thread_info_new(vm_thread *thread, const thread_state *state, bool with_monitors,
                                  bool with_synchronizers)
{
    GC_SCOPE(thread->mutator);
    static const int64_t not_timed = -1;
    handle_list monitors = with_monitors ? state->monitors : (handle_list){0};
    gc_handle stack = HOLD(stack_of(thread, state->trace));
    gc_handle depths = HOLD(array_new(thread, vm.primitive_arrays['I'], (int32_t)monitors.count));
    for (uint32_t i = 0; *depths && i < monitors.count; i++)
        ARRAY_ELEMENTS(int32_t, *depths)[i] = -1; /* the frame that locked it is not recorded */
    vm_method *constructor =
        KNOWN_METHOD(thread, THREAD_INFO, "<init>",
                     "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ"
                     "[Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V");
    return call_new(
        thread, constructor, state->object, state->status, state->awaited,
        state->owner ? state->owner->object : NULL, state->blocked_count, not_timed, state->waited_count,
        not_timed, stack, hold_list(thread, vm.object_class, monitors), depths,
        hold_list(thread, vm.object_class, with_synchronizers ? state->synchronizers : (handle_list){0}));
}

/* Fills *infos, making it if it is null. Without ids it describes every thread. A depth of -1 is no limit. */
static vm_value describe(vm_thread *thread, gc_handle ids, int32_t max_depth, gc_handle infos,
                         bool with_monitors, bool with_synchronizers)
{
    SNAPSHOT(all, (uint32_t)max_depth);
    uint32_t count = *ids ? gc_array_length(*ids) : all.count;
    if (!*infos)
        *infos = array_new_of(thread, KNOWN_CLASS(thread, THREAD_INFO), (int32_t)count);
    for (uint32_t i = 0; !thread->exception && i < count; i++)
        for (uint32_t k = 0; k < all.count; k++)
            if (*ids ? ARRAY_ELEMENTS(int64_t, *ids)[i] == id_of(*all.threads[k].object) : i == k)
                element_set(thread, infos, i,
                            thread_info_new(thread, &all.threads[k], with_monitors, with_synchronizers));
    return VM_REF(*infos);
}

SIMPLE_NATIVE(fill_infos, describe(thread, &a[0].ref, a[1].i, &a[2].ref, false, false))
SIMPLE_NATIVE(dump_threads, describe(thread, &a[0].ref, a[3].i, HOLD(NULL), a[1].i, a[2].i))

/* ---- Deadlocks ---- */

static bool is_in_cycle(const thread_state *start, uint32_t longest, bool with_synchronizers)
{
    const thread_state *state = start;
    for (uint32_t i = 0; i < longest; i++) {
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
    SNAPSHOT(all, 0);
    handle_list found = {0};
    for (thread_state *state = all.threads; state < all.threads + all.count; state++)
        if (is_in_cycle(state, all.count, with_synchronizers))
            add_once(thread->mutator, &found, *state->object);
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
