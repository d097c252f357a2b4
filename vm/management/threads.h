/* What every thread was doing at one moment, for the thread bean and for thread dumps. */
#ifndef VM_MANAGEMENT_THREADS_H
#define VM_MANAGEMENT_THREADS_H

#include "vm/runtime/backtrace.h"

typedef struct {
    gc_handle *items;
    uint32_t count;
} handle_list;

typedef struct thread_state {
    const vm_thread *thread; /* to be followed only while the world is stopped */
    gc_handle object, awaited;
    struct thread_state *owner; /* of what it awaits */
    int32_t status;
    int64_t blocked_count, waited_count;
    handle_list monitors, synchronizers; /* a monitor comes once for each entry, the latest first */
    int32_t *monitor_depths;             /* in the trace, or -1 */
    vm_trace trace;
    bool is_daemon;
    int system_id;
    int64_t cpu_ns;
} thread_state;

typedef struct {
    gc_mutator *mutator;
    thread_state *threads;
    uint32_t count;
} snapshot;

/* Its handles are in the caller's scope. Finding the synchronizers walks the heap. Allocates nothing there.
 */
snapshot snapshot_take(vm_thread *thread, uint32_t max_depth, bool with_synchronizers);
void snapshot_free(snapshot *all);

#define SNAPSHOT(name, max_depth, with_synchronizers)       \
    snapshot name __attribute__((cleanup(snapshot_free))) = \
        snapshot_take(thread, max_depth, with_synchronizers)

bool thread_state_is_parked(const thread_state *state);
bool thread_state_is_deadlocked(const snapshot *all, const thread_state *start, bool with_synchronizers);

/* As jstack shows it (thread_dump.c). The caller frees the text. */
char *thread_dump(vm_thread *thread, bool with_synchronizers);

#endif
