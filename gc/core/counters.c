#include "gc/core/counters.h"

#include "gc/core/heap.h"

#define THRASHING_COLLECTIONS 5
#define THRASHING_PERCENT 1

void gc_counters_init(gc_counters *counters)
{
    counters->birth_ns = gc_clock_ns();
    gc_lock_init(&counters->host_lock);
    gc_lock_init(&counters->lock);
}

uint64_t gc_uptime_ns(const gc_heap *heap)
{
    return gc_clock_ns() - heap->counters.birth_ns;
}

void gc_emit(gc_heap *heap, gc_event event)
{
    if (heap->host.on_event == NULL)
        return;
    GC_LOCKED(&heap->counters.host_lock);
    event.time_ns = gc_uptime_ns(heap);
    heap->host.on_event(heap->host.data, &event);
}

void gc_tell_collected(gc_heap *heap, gc_extent extent)
{
    if (heap->host.on_collected == NULL)
        return;
    GC_LOCKED(&heap->counters.host_lock);
    heap->host.on_collected(heap->host.data, extent == GC_COLLECT_ALL);
}

void gc_count_allocated(gc_thread *thread, uint64_t bytes)
{
    thread->counted_bytes += bytes;
    gc_count(&thread->heap->counters.allocated_bytes, bytes);
}

uint64_t gc_mutator_allocated_bytes(gc_mutator *mutator)
{
    gc_thread *thread = gc_thread_of(mutator);
    const gc_heap *heap = thread->heap;
    uint64_t unused_bytes = heap->collector->spare_bytes != NULL ? heap->collector->spare_bytes(thread) : 0;
    for (unsigned index = 0; index < GC_BUFFERS; index++)
        unused_bytes += mutator->buffers[index].limit - mutator->buffers[index].cursor;
    if (thread->sampler != NULL)
        unused_bytes += heap->hooks->withheld_bytes(thread);
    return thread->counted_bytes + mutator->freed_bytes - unused_bytes;
}

void gc_count_objects(gc_thread *thread)
{
    gc_counters *counters = &thread->heap->counters;
    if (thread->mutator.allocated_objects != thread->counted_objects) {
        gc_count(&counters->allocated_objects, thread->mutator.allocated_objects - thread->counted_objects);
        thread->counted_objects = thread->mutator.allocated_objects;
    }
    if (thread->mutator.freed_objects > 0) {
        gc_count(&counters->freed_early_bytes, thread->mutator.freed_bytes);
        gc_count(&counters->freed_early_objects, thread->mutator.freed_objects);
        gc_count(&counters->dead_objects, thread->mutator.freed_objects);
        gc_count_allocated(thread, thread->mutator.freed_bytes); /* they went back into its buffers */
        thread->mutator.freed_bytes = thread->mutator.freed_objects = 0;
    }
}

uint64_t gc_count_heap_objects(const gc_heap *heap)
{
    return gc_excess(gc_peek(&heap->counters.allocated_objects), gc_peek(&heap->counters.dead_objects));
}

static uint64_t work_ns(const gc_heap *heap)
{
    return gc_peek(&heap->counters.sweep_ns) + gc_peek(&heap->counters.mark_cpu_ns);
}

static size_t sum_of(gc_by_space bytes)
{
    return bytes.eden + bytes.survivor + bytes.old;
}

/* With the counters locked. Use only falls in pauses, so measuring at each finds its peaks. */
static const gc_stats *measure(gc_heap *heap)
{
    gc_stats *totals = &heap->counters.totals;
    heap->collector->measure(heap, totals);
    totals->peak_used = (gc_by_space){gc_max(totals->peak_used.eden, totals->used.eden),
                                      gc_max(totals->peak_used.survivor, totals->used.survivor),
                                      gc_max(totals->peak_used.old, totals->used.old)};
    totals->peak_heap_bytes = gc_max(totals->peak_heap_bytes, sum_of(totals->used));
    return totals;
}

static uint64_t collector_ns(const gc_heap *heap)
{
    const gc_counters *counters = &heap->counters;
    return counters->totals.pause_total_ns + gc_peek(&counters->concurrent_ns) + work_ns(heap) -
           counters->paused_work_ns;
}

uint64_t gc_collector_ns(gc_heap *heap)
{
    GC_LOCKED(&heap->counters.lock);
    return collector_ns(heap);
}

void gc_read_stats(gc_heap *heap, gc_stats *stats)
{
    gc_counters *counters = &heap->counters;
    GC_LOCKED(&counters->lock);
    *stats = counters->is_pausing ? counters->totals : *measure(heap);
    stats->uptime_ns = gc_uptime_ns(heap);
    stats->allocated_bytes = gc_peek(&counters->allocated_bytes);
    stats->allocated_objects = gc_peek(&counters->allocated_objects);
    stats->heap_objects = gc_count_heap_objects(heap);
    stats->freed_early_bytes = gc_peek(&counters->freed_early_bytes);
    stats->freed_early_objects = gc_peek(&counters->freed_early_objects);
    stats->swept_bytes = gc_peek(&heap->counters.swept_bytes);
    stats->mark_cpu_ns = gc_peek(&heap->counters.mark_cpu_ns);
    stats->stalls = gc_peek(&counters->stalls);
    stats->stall_ns = gc_peek(&counters->stall_ns);
    stats->stall_max_ns = gc_peek(&counters->stall_max_ns);
    stats->worst_thread_stall_ns = gc_peek(&counters->worst_thread_stall_ns);
    stats->collector_ns = collector_ns(heap);
    stats->recording_ns = gc_peek(&counters->recording_ns);
    stats->promoted_bytes =
        stats->promoted_by_age_bytes + stats->promoted_by_overflow_bytes + stats->promoted_by_full_bytes;
}

void gc_read_exact_stats(gc_mutator *mutator, gc_stats *stats)
{
    gc_heap *heap = gc_thread_of(mutator)->heap;
    gc_stop_world(mutator);
    gc_world_flush(heap);
    gc_read_stats(heap, stats);
    gc_resume_world(mutator);
}

size_t gc_used_bytes(gc_heap *heap)
{
    GC_LOCKED(&heap->counters.lock);
    return sum_of(measure(heap)->used);
}

size_t gc_capacity_bytes(gc_heap *heap)
{
    GC_LOCKED(&heap->counters.lock);
    return sum_of(measure(heap)->capacity);
}

size_t gc_max_bytes(gc_heap *heap)
{
    GC_LOCKED(&heap->counters.lock);
    return sum_of(measure(heap)->max_capacity);
}

gc_pause gc_pause_begin(gc_heap *heap, gc_extent extent, const char *kind, const char *cause)
{
    gc_pause pause = {.report = {.kind = kind, .cause = cause, .threads = 1},
                      .extent = extent,
                      .start_ns = heap->world.stop_ns,
                      .start_work_ns = work_ns(heap),
                      .start_recording_ns = gc_peek(&heap->counters.recording_ns)};
    if (heap->host.on_event != NULL)
        gc_process_cpu_ns(&pause.report.user_ns, &pause.report.system_ns);
    gc_world_flush(heap);
    if (GC_RUNS_CHECKS)
        gc_heap_check(heap);

    pthread_mutex_lock(&heap->counters.lock);
    const gc_stats *totals = measure(heap);
    pause.report.id = totals->collections;
    pause.report.used_before = totals->used;
    pause.report.capacity_before = totals->capacity;
    heap->counters.is_pausing = true;
    pthread_mutex_unlock(&heap->counters.lock);

    GC_EMIT(heap, PAUSE_BEGIN, .pause_begin = {pause.report.id, kind, cause});
    return pause;
}

void gc_count_collection(gc_heap *heap, gc_extent extent, bool forced, uint64_t live_objects)
{
    gc_stats *totals = &heap->counters.totals;
    GC_LOCKED(&heap->counters.lock);
    totals->collections++;
    totals->young_collections += extent == GC_COLLECT_YOUNG;
    totals->full_collections += extent == GC_COLLECT_ALL;
    totals->forced_collections += forced;
    totals->last_collection_ns = gc_uptime_ns(heap);
    totals->used_after_collection = measure(heap)->used;
    gc_poke(&heap->counters.dead_objects,
            gc_excess(gc_peek(&heap->counters.allocated_objects), live_objects));
    gc_references_tick(heap, gc_excess(sum_of(totals->max_capacity), sum_of(totals->used)));
}

static void count_pause(gc_heap *heap, gc_pause *pause)
{
    gc_pause_end_event *report = &pause->report;
    gc_stats *totals = &heap->counters.totals;
    GC_LOCKED(&heap->counters.lock);
    heap->counters.is_pausing = false;
    report->used_after = measure(heap)->used;
    report->capacity_after = totals->capacity;
    report->allocated_bytes = gc_peek(&heap->counters.allocated_bytes);
    report->recording_ns = gc_peek(&heap->counters.recording_ns) - pause->start_recording_ns;
    report->duration_ns = gc_excess(gc_clock_ns() - pause->start_ns, report->recording_ns);
    gc_count(&heap->counters.stopped_ns, report->duration_ns);

    totals->pauses++;
    totals->pause_total_ns += report->duration_ns;
    totals->pause_max_ns = gc_max(totals->pause_max_ns, report->duration_ns);
    *(pause->extent == GC_COLLECT_ALL ? &totals->full_pause_ns : &totals->young_pause_ns) +=
        report->duration_ns;
    totals->survived_bytes += report->survived_bytes;
    totals->promoted_by_age_bytes += report->promoted_by_age_bytes;
    totals->promoted_by_overflow_bytes += report->promoted_by_overflow_bytes;
    totals->promoted_by_full_bytes += report->promoted_by_full_bytes;
    totals->promotion_failures += report->promotion_failed;
    totals->defragmented_bytes += report->defragmented_bytes;
    totals->marked_bytes += report->marked_bytes;
    totals->freed_by_counting_bytes += report->freed_by_counting_bytes;
    totals->freed_by_tracing_bytes += report->freed_by_tracing_bytes;
    totals->cards_scanned += report->cards_scanned;
    heap->counters.paused_work_ns += work_ns(heap) - pause->start_work_ns;
}

void gc_pause_end(gc_heap *heap, gc_pause *pause)
{
    if (heap->host.on_event != NULL) {
        uint64_t user_ns, system_ns;
        gc_process_cpu_ns(&user_ns, &system_ns);
        pause->report.user_ns = user_ns - pause->report.user_ns;
        pause->report.system_ns = system_ns - pause->report.system_ns;
    }
    if (GC_RUNS_CHECKS)
        gc_heap_check(heap);
    count_pause(heap, pause);
    heap->world.stop_ns = pause->start_ns + pause->report.recording_ns + pause->report.duration_ns;
    uint64_t recording_ns = gc_peek(&heap->counters.recording_ns);
    GC_EMIT(heap, PAUSE_END, .pause_end = pause->report);
    heap->world.stop_ns += gc_peek(&heap->counters.recording_ns) - recording_ns;
}

void gc_discount_recording(gc_heap *heap, uint64_t duration_ns)
{
    gc_count(&heap->counters.recording_ns, duration_ns);
    gc_count(&heap->counters.stopped_ns, duration_ns);
}

size_t gc_least_progress(const gc_heap *heap)
{
    return gc_min(heap->sizes.max.heap_bytes, gc_reservation_limit_bytes(&heap->reservation)) / 100 *
           THRASHING_PERCENT;
}

static bool made_progress(const gc_heap *heap)
{
    const gc_counters *counters = &heap->counters;
    return gc_peek(&counters->allocated_bytes) >= counters->allocated_at_full + gc_least_progress(heap);
}

void gc_note_progress(gc_heap *heap, bool crowded)
{
    gc_counters *counters = &heap->counters;
    counters->fruitless_collections =
        crowded && !made_progress(heap) ? counters->fruitless_collections + 1 : 0;
    counters->allocated_at_full = gc_peek(&counters->allocated_bytes);
}

bool gc_is_thrashing(const gc_heap *heap)
{
    return heap->counters.fruitless_collections >= THRASHING_COLLECTIONS && !made_progress(heap);
}
