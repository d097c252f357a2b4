/* The heap's accounts: running totals, pauses, and the events that report them. */
#ifndef GC_CORE_COUNTERS_H
#define GC_CORE_COUNTERS_H

#include "gc/core/world.h"

typedef struct {
    uint64_t birth_ns;
    pthread_mutex_t host_lock; /* one call to the host at a time */

    /* Added to by any thread, with gc_count. */
    uint64_t allocated_bytes, allocated_objects, freed_early_bytes, freed_early_objects;
    uint64_t dead_objects;
    uint64_t mark_cpu_ns, sweep_ns, swept_bytes;
    uint64_t concurrent_ns; /* other CPU time outside pauses */
    uint64_t stalls, stall_ns, stall_max_ns, worst_thread_stall_ns;
    uint64_t recording_ns; /* the host's, in pauses */
    uint64_t stopped_ns;   /* pauses and recordings */

    pthread_mutex_t lock;
    gc_stats totals;
    bool is_pausing;         /* so an object may be in two places, and measuring would count both */
    uint64_t paused_work_ns; /* marking and sweeping that pauses have already counted */

    uint64_t allocated_at_full;
    unsigned fruitless_collections;
} gc_counters;

typedef struct {
    gc_pause_end_event report; /* the collector fills in what it moved and marked */
    gc_extent extent;
    uint64_t start_ns, start_work_ns, start_recording_ns;
} gc_pause;

void gc_counters_init(gc_counters *counters);
uint64_t gc_uptime_ns(const gc_heap *heap);
uint64_t gc_collector_ns(gc_heap *heap);
void gc_emit(gc_heap *heap, gc_event event);
#define GC_EMIT(heap, TYPE, ...) gc_emit(heap, (gc_event){.type = GC_EVENT_##TYPE, __VA_ARGS__})

/* The thread has taken so much memory to allocate from. What it gives back is counted as a negative amount.
 */
void gc_count_allocated(gc_thread *thread, uint64_t bytes);
/* Brings the totals up to date with a mutator's own counters. */
void gc_count_objects(gc_thread *thread);
uint64_t gc_count_heap_objects(const gc_heap *heap);

/* With the world stopped. Beginning a pause flushes every mutator. */
gc_pause gc_pause_begin(gc_heap *heap, gc_extent extent, const char *kind, const char *cause);
/* Counts a collection. Call it in the collection's last pause, once the spaces show its outcome. */
void gc_count_collection(gc_heap *heap, gc_extent extent, bool forced, uint64_t live_objects);
void gc_pause_end(gc_heap *heap, gc_pause *pause);
void gc_tell_collected(gc_heap *heap, gc_extent extent);

/* Counts a statement that runs outside any pause as the collector's time. */
#define GC_CHARGED(heap, statement)                                                      \
    do {                                                                                 \
        uint64_t charged_from_ns = gc_thread_cpu_ns();                                   \
        statement;                                                                       \
        gc_count(&(heap)->counters.concurrent_ns, gc_thread_cpu_ns() - charged_from_ns); \
    } while (0)

/* After a collection of the whole heap that allocation called for. `crowded`: it is still nearly full. */
void gc_note_progress(gc_heap *heap, bool crowded);
/* Whether several such in a row have each bought the program next to no allocation, the last one included. */
bool gc_is_thrashing(const gc_heap *heap);
/* What "next to no" means, in bytes. */
size_t gc_least_progress(const gc_heap *heap);

#endif
