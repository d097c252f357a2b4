/* `span`: objects come straight from the span heap and never move.
 *
 * The pacer has its say each time a thread needs another span. If there is none to be had, the thread
 * sees the cycle under way to its end, then a new one, and last a cycle with the world stopped that
 * clears every soft reference, from whose pause it takes its memory before any other thread can. */
#include "gc/collectors/span/cycle.h"
#include "gc/collectors/span/early_free.h"
#include "gc/spaces/sweep.h"
#include "gc/spaces/walk.h"
#include "gc/trace/verify.h"

#define OUT_OF_ROOM ((gc_reason){GC_ALLOCATION_FAILURE, .out_of_room = true})
#define LEAST_GOAL_BYTES (4 * GC_MIB)

static bool cycle_is_due(const gc_heap *heap, size_t bytes)
{
    return gc_spans_used(&gc_cycles_of(heap)->spans) + bytes >= gc_cycles_of(heap)->pacer.trigger_bytes;
}

static uint64_t debt_of(const gc_thread *thread, size_t bytes)
{
    const gc_heap *heap = thread->heap;
    if (!gc_is_marking(&thread->mutator))
        return 0;
    return gc_pacer_debt(&gc_cycles_of(heap)->pacer, gc_spans_used(&gc_cycles_of(heap)->spans) + bytes,
                         gc_peek(&gc_cycles_of(heap)->marking.counts.work));
}

static void pay_debt(gc_thread *thread, size_t bytes)
{
    const gc_cycles *cycles = gc_cycles_of(thread->heap);
    uint64_t started = gc_peek(&cycles->started), debt = debt_of(thread, bytes);
    GC_STALLED(debt > 0 ? thread : NULL, ASSIST);
    for (; debt > 0 && gc_peek(&cycles->started) == started; debt = debt_of(thread, bytes))
        gc_cycle_assist(thread, debt);
}

/* One thread is enough for that, and the others need not queue behind it while the goal is still ahead. */
static void start_cycle(gc_thread *thread, uint64_t started)
{
    gc_heap *heap = thread->heap;
    gc_cycles *cycles = gc_cycles_of(heap);
    if (__atomic_exchange_n(&cycles->has_starter, true, __ATOMIC_RELAXED) &&
        gc_spans_used(&cycles->spans) < cycles->pacer.goal_bytes)
        return;
    gc_cycle_start(heap, thread, started, (gc_reason){.cause = "Heap Goal"});
    gc_poke(&cycles->has_starter, false);
}

/* False if a cycle is due but would be one more of many in vain. */
static bool keep_pace(gc_thread *thread, size_t bytes)
{
    gc_heap *heap = thread->heap;
    gc_cycles *cycles = gc_cycles_of(heap);
    if (gc_peek(&cycles->wants_finish))
        gc_cycle_try_finish(heap, thread);
    uint64_t started = gc_peek(&cycles->started);
    if (gc_phase_of(heap) == GC_IDLE && cycle_is_due(heap, bytes)) {
        if (gc_is_thrashing(heap))
            return false;
        start_cycle(thread, started);
    }
    pay_debt(thread, bytes);
    if (gc_is_marking(&thread->mutator))
        gc_background_pace(heap, debt_of(thread, bytes + gc_pacer_lead_bytes(&cycles->pacer)) == 0);

    /* While references are being cleared only new spans can be had, and a sparse heap needs no more. */
    if (gc_phase_of(heap) == GC_CLEARING &&
        (cycle_is_due(heap, bytes) || gc_pacer_finds_sparse(&cycles->pacer, heap)))
        gc_cycle_await(thread);
    return true;
}

static gc_claim claim_from_heap(gc_thread *thread, gc_request request)
{
    return gc_span_claim(&gc_span_thread_of(thread)->allocator, thread, request);
}

static gc_claim claim_as_last_resort(gc_thread *thread, gc_request request)
{
    gc_heap *heap = thread->heap;
    GC_STALLED(thread, WAIT);
    for (gc_world_take_turn(heap, thread); gc_phase_of(heap) != GC_IDLE; gc_world_take_turn(heap, thread)) {
        gc_world_end_turn(heap);
        gc_cycle_await(thread);
    }
    gc_world_stop(heap, thread);
    gc_world_flush(heap);
    bool thrashing = gc_is_thrashing(heap);
    size_t used_bytes = gc_spans_used(&gc_cycles_of(heap)->spans);
    GC_CLEARING_SOFT(heap, gc_cycle_run_stopped(heap, OUT_OF_ROOM));
    gc_note_progress(heap, false);

    gc_claim claim = {0};
    if (!thrashing ||
        gc_excess(used_bytes, gc_spans_used(&gc_cycles_of(heap)->spans)) >= gc_least_progress(heap))
        claim = claim_from_heap(thread, request);
    if (claim.address == 0)
        gc_span_explain_failure(&gc_span_thread_of(thread)->allocator, thread, request);
    gc_resume_world(&thread->mutator);
    return claim;
}

static gc_claim claim_or_collect(gc_thread *thread, gc_request request)
{
    gc_heap *heap = thread->heap;
    if (request.bytes > heap->sizes.max.heap_bytes || !keep_pace(thread, request.bytes))
        return claim_as_last_resort(thread, request);
    gc_claim claim = claim_from_heap(thread, request);
    if (claim.address == 0) {
        gc_cycle_await(thread);
        claim = claim_from_heap(thread, request);
    }
    if (claim.address == 0 && !gc_is_thrashing(heap)) {
        gc_cycle_run(thread, OUT_OF_ROOM);
        claim = claim_from_heap(thread, request);
    }
    return claim.address != 0 ? claim : claim_as_last_resort(thread, request);
}

static GC_NOINLINE gc_object *allocate_from_heap(gc_thread *thread, gc_request request)
{
    gc_heap *heap = thread->heap;
    if (GC_UNLIKELY(gc_span_thread_of(thread)->wants_verify)) {
        gc_span_thread_of(thread)->wants_verify = false;
        gc_stop_world(&thread->mutator);
        gc_verify_heap(heap, "after an early free");
        gc_resume_world(&thread->mutator);
    }
    return gc_span_finish(&gc_cycles_of(heap)->spans, thread, claim_or_collect(thread, request), request);
}

static gc_object *allocate(gc_thread *thread, gc_request request)
{
    gc_span_allocator *allocator = &gc_span_thread_of(thread)->allocator;
    unsigned span_class = gc_span_class(&allocator->spans->classes, request.bytes, request.has_slots);
    gc_open_listed_run(&thread->mutator.buffers[span_class],
                       &gc_span_thread_of(thread)->spare_runs[span_class]);
    gc_object *object = gc_span_allocate_cached(allocator, span_class);
    return object != NULL ? object : allocate_from_heap(thread, request);
}

static void collect(gc_thread *thread, gc_extent extent, const char *cause)
{
    (void)extent;
    gc_cycle_run(thread, (gc_reason){cause, .forced = true});
    gc_block(&thread->mutator);
    gc_sweep_finish(&gc_cycles_of(thread->heap)->spans);
    gc_unblock(&thread->mutator);
}

static void release_memory(gc_thread *thread, const char *cause)
{
    collect(thread, GC_COLLECT_ALL, cause);
    gc_block(&thread->mutator);
    GC_CHARGED(thread->heap, gc_release_pages(thread->heap, 0, UINT64_MAX));
    gc_unblock(&thread->mutator);
}

/* Leaves a cycle under way, so that the program runs with the barrier on. What was made meanwhile outlives
 * that cycle even if nothing holds it, so to catch the very next use of such an object, a whole cycle comes
 * between. */
static void stress(gc_thread *thread, uint64_t round)
{
    (void)round;
    gc_heap *heap = thread->heap;
    gc_reason reason = {GC_STRESS, .forced = true, .quarantines = gc_hunts_stale_pointers(&heap->config)};
    if (reason.quarantines && heap->config.concurrent_mark && heap->config.stress_interval == 1)
        gc_cycle_run(thread, reason);
    gc_cycle_await(thread);
    gc_cycle_start(heap, thread, gc_peek(&gc_cycles_of(heap)->started), reason);
}

static void size(const gc_config *config, gc_sizes *sizes)
{
    size_t percent = config->gc_percent == GC_PERCENT_OFF ? 100 : (size_t)config->gc_percent;
    if (config->initial_heap_bytes == 0)
        sizes->initial.heap_bytes = gc_min(LEAST_GOAL_BYTES * percent / 100, sizes->max.heap_bytes);
}

static bool init(gc_heap *heap)
{
    gc_cycles *cycles = gc_cycles_of(heap);
    gc_lock_init(&cycles->lock);
    gc_condition_init(&cycles->ended);
    gc_condition_init(&cycles->background_wanted);
    if (!gc_spans_init_as_heap(&cycles->spans, heap))
        return false;
    cycles->spans.lists_crowded = true;
    gc_shared_cache_init(&cycles->shared_cache);
    gc_marking_init(&cycles->marking, &cycles->spans);
    gc_pacer_init(&cycles->pacer, &cycles->marking);
    return true;
}

static void free_state(gc_heap *heap)
{
    gc_background_stop(heap);
    gc_marking_free(&gc_cycles_of(heap)->marking);
    gc_spans_free(&gc_cycles_of(heap)->spans);
}

static void attach(gc_thread *thread)
{
    gc_cycles *cycles = gc_cycles_of(thread->heap);
    gc_span_allocator_init(&gc_span_thread_of(thread)->allocator, thread, &cycles->spans,
                           &cycles->shared_cache);
    gc_set_barrier(thread,
                   (gc_barrier){.parts = gc_phase_of(thread->heap) == GC_MARKING ? GC_BARRIER_SNAPSHOT : 0});
    thread->mutator.log_top = gc_span_thread_of(thread)->log;
    thread->mutator.log_limit = thread->mutator.log_top + GC_LOG_ENTRIES;
    const gc_config *config = &thread->heap->config;
    thread->mutator.frees_early = config->early_free;
    thread->mutator.least_renewed_bytes =
        config->verify || config->stress_interval != 0 ? SIZE_MAX : config->early_free_min_bytes;
}

static void flush(gc_thread *thread)
{
    gc_span_allocator *allocator = &gc_span_thread_of(thread)->allocator;
    gc_flush_log(thread);
    if (allocator->cache.in_use)
        gc_drop_spare_runs(thread);
    gc_span_allocator_flush(allocator, thread);
}

static void measure(gc_heap *heap, gc_stats *stats)
{
    size_t resident_bytes = gc_spans_measure(&gc_cycles_of(heap)->spans, stats);
    stats->goal_bytes = gc_peek(&gc_cycles_of(heap)->pacer.goal_bytes);
    stats->capacity.old = gc_max(resident_bytes, heap->sizes.initial.heap_bytes);
    stats->max_capacity.old = heap->sizes.max.heap_bytes;
    stats->used.old = gc_min(stats->used.old, stats->capacity.old);
}

static gc_object *find_object(gc_heap *heap, uintptr_t address)
{
    return gc_spans_find(&gc_cycles_of(heap)->spans, address);
}

static gc_space_kind space_of(gc_heap *heap, const gc_object *object)
{
    return gc_spans_kind_at(&gc_cycles_of(heap)->spans, (uintptr_t)object);
}

static void walk_objects(gc_heap *heap, gc_object_fn *visit, void *data)
{
    gc_spans_walk_objects(&gc_cycles_of(heap)->spans, visit, data);
}

static void walk_regions(gc_heap *heap, gc_region_fn *visit, void *data)
{
    gc_spans_walk(&gc_cycles_of(heap)->spans, GC_SPACE_SPANS, GC_SPACE_LARGE, visit, data);
}

static gc_spans *spans_for_census(gc_heap *heap)
{
    return heap->config.concurrent_mark || heap->config.verify ? NULL : &gc_cycles_of(heap)->spans;
}

static const char *fault_in_object(gc_heap *heap, const gc_object *object)
{
    return gc_spans_fault_in(&gc_cycles_of(heap)->spans, object);
}

static void check(gc_heap *heap)
{
    gc_cycles *cycles = gc_cycles_of(heap);
    gc_spans_check(&cycles->spans);
    GC_CHECK(cycles->spans.allocates_black == (gc_phase_of(heap) == GC_MARKING));
    GC_CHECK(cycles->pacer.trigger_bytes <= cycles->pacer.goal_bytes);
    for (const gc_thread *thread = heap->world.threads; thread != NULL; thread = thread->next)
        GC_CHECK(gc_is_marking(&thread->mutator) == cycles->spans.allocates_black);
}

const gc_collector_ops gc_span_collector = {
    .info = {.name = "span",
             .summary = "concurrent and non-moving, like Go's",
             .collects = true,
             .has_cycles = true,
             .barrier = GC_BARRIER_SNAPSHOT,
             .options = GC_OPTIONS_MARKING | GC_OPTIONS_PACER | GC_OPTIONS_EARLY_FREE,
             .title = "Span",
             .full_title = "Span Mark Sweep"},
    .state_bytes = sizeof(gc_cycles),
    .thread_state_bytes = sizeof(gc_span_thread),
    .size = size,
    .init = init,
    .free = free_state,
    .attach = attach,
    .flush = flush,
    .spare_bytes = gc_span_spare_bytes,
    .allocate = allocate,
    .collect = collect,
    .release_memory = release_memory,
    .stress = stress,
    .free_early = gc_span_free_early,
    .log_value = gc_log_value,
    .find_object = find_object,
    .space_of = space_of,
    .measure = measure,
    .walk_regions = walk_regions,
    .walk_objects = walk_objects,
    .spans_for_census = spans_for_census,
    .fault_in_object = fault_in_object,
    .check = check,
};
