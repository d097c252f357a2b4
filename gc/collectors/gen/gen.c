/* Where `gen` puts a new object, and what it tries, in order, when there is no room:
 *   1  a young collection, if there is likely to be room for its survivors;
 *   2  a full collection;
 *   3  one that defragments;
 *   4  moving the boundary between the generations;
 *   5  the last two again, having cleared every soft reference. */
#include "gc/collectors/gen/gen.h"

#include "gc/spaces/bump_allocator.h"
#include "gc/spaces/span_allocator.h"
#include "gc/spaces/walk.h"

/* HotSpot pretenures only what does not fit a thread's buffer, which is about this share of Eden. */
#define BUFFERS_PER_EDEN 50

static gc_gen *gen_of(const gc_thread *thread)
{
    return thread->heap->state;
}

static gc_bump_allocator *allocator_of(gc_thread *thread)
{
    return (gc_bump_allocator *)thread->state;
}

static bool is_pretenured(const gc_gen *gen, gc_request request)
{
    size_t threshold_bytes = gen->heap->config.pretenure_bytes;
    return request.pinned || (threshold_bytes != 0 && request.bytes >= threshold_bytes &&
                              request.bytes > gc_bump_capacity(&gen->eden) / BUFFERS_PER_EDEN);
}

static bool bypasses_eden(const gc_gen *gen, gc_request request)
{
    return is_pretenured(gen, request) || request.bytes > gc_bump_capacity(&gen->eden);
}

/* A pinned object has nowhere else to go, and To stands idle for as long as the heap is crowded. */
static gc_claim claim_old(gc_thread *thread, gc_request request)
{
    gc_gen *gen = gen_of(thread);
    size_t overdraft = request.pinned && gen->crowded ? gc_pages_for(gc_bump_capacity(gen->to)) : 0;
    return gc_span_claim_single(&gen->spans, thread, request, overdraft);
}

static gc_claim claim_anywhere(gc_thread *thread, gc_request request)
{
    gc_gen *gen = gen_of(thread);
    gc_claim claim = is_pretenured(gen, request) ? claim_old(thread, request) : (gc_claim){0};
    if (claim.address != 0 || request.pinned)
        return claim;
    claim = gc_bump_claim(thread, allocator_of(thread), &gen->eden, request.bytes);
    if (claim.address == 0 && gen->crowded)
        claim = gc_bump_claim(thread, allocator_of(thread), gen->from, request.bytes);
    return claim.address != 0 ? claim : claim_old(thread, request);
}

/* Without collecting. The old generation grows only once collecting it has not made room. */
static gc_claim claim_at_once(gc_thread *thread, gc_request request)
{
    gc_gen *gen = gen_of(thread);
    if (gen->crowded)
        return claim_anywhere(thread, request);
    if (!bypasses_eden(gen, request))
        return gc_bump_claim(thread, allocator_of(thread), &gen->eden, request.bytes);
    bool fits = gc_spans_used(&gen->spans) + request.bytes <= gc_peek(&gen->old_capacity_bytes);
    return fits ? claim_old(thread, request) : (gc_claim){0};
}

/* Returns whether a full collection defragmented. */
static bool collect_young_first(gc_gen *gen, gc_full_options options, bool needs_full)
{
    gc_young_outcome outcome = GC_YOUNG_NOT_TRIED;
    unsigned threshold;
    if (gc_gen_plan_young(gen, &threshold))
        outcome = gc_gen_collect_young(gen, threshold, options.cause, options.forced);
    else
        gc_gen_note_promotion(gen, 0);
    if (outcome == GC_YOUNG_SUFFICED && !needs_full)
        return false;
    options.defragments = outcome == GC_YOUNG_FAILED;
    bool defragmented = gc_gen_collect_full(gen, options);
    if (!options.forced)
        gc_note_progress(gen->heap, gen->crowded);
    return defragmented;
}

static gc_claim claim_by_any_means(gc_thread *thread, gc_request request)
{
    gc_claim claim = claim_anywhere(thread, request);
    if (claim.address != 0)
        return claim;
    GC_CHARGED(thread->heap, gc_gen_make_room(gen_of(thread), request));
    return claim_anywhere(thread, request);
}

/* With the world stopped. */
static gc_claim collect_and_claim(gc_thread *thread, gc_request request)
{
    gc_heap *heap = thread->heap;
    gc_gen *gen = gen_of(thread);
    bool for_old = bypasses_eden(gen, request), thrashing = gc_is_thrashing(heap);
    gc_full_options options = {GC_ALLOCATION_FAILURE, .spare_bytes = for_old ? request.bytes : 0};
    if (!thrashing) {
        bool defragmented = collect_young_first(gen, options, for_old);
        gc_claim claim = claim_anywhere(thread, request);
        if (claim.address != 0)
            return claim;
        if (!defragmented)
            gc_gen_collect_full(gen, (gc_full_options){GC_ALLOCATION_FAILURE, .defragments = true,
                                                       .spare_bytes = options.spare_bytes});
        claim = claim_by_any_means(thread, request);
        if (claim.address != 0)
            return claim;
    }

    size_t used_bytes = gc_used_bytes(heap), young_bytes = gc_gen_young_used(gen);
    options.defragments = true;
    GC_CLEARING_SOFT(heap, gc_gen_collect_full(gen, options));
    gc_note_progress(heap, false);
    /* Defragmenting frees nothing, but makes room by letting more be promoted. */
    size_t gained_bytes =
        gc_max(gc_excess(used_bytes, gc_used_bytes(heap)), gc_excess(young_bytes, gc_gen_young_used(gen)));
    if (thrashing && gained_bytes < gc_least_progress(heap))
        return (gc_claim){0};
    return claim_by_any_means(thread, request);
}

GC_INLINE gc_claim claim_or_collect(gc_thread *thread, gc_request request)
{
    gc_claim claim = claim_at_once(thread, request);
    return GC_LIKELY(claim.address != 0)
               ? claim
               : gc_claim_after_collection(thread, request, claim_at_once, collect_and_claim);
}

/* A collection has taken a long array's memory while it was being zeroed. Had it waited, it would have had to
 * promote one that is too long for a survivor space, so that goes straight to the old generation. */
static gc_claim claim_again(gc_thread *thread, gc_request request)
{
    gc_claim claim = {0};
    if (request.bytes > gc_bump_capacity(gen_of(thread)->to))
        claim = claim_old(thread, request);
    if (claim.address == 0)
        claim = claim_or_collect(thread, request);
    if (claim.address != 0)
        gc_count_allocated(thread, -request.bytes); /* it was counted twice */
    return claim;
}

static gc_object *allocate(gc_thread *thread, gc_request request)
{
    gc_gen *gen = gen_of(thread);
    gc_prefaulter_keep_ahead(&gen->prefaulter);
    gc_claim claim = claim_or_collect(thread, request);
    if (GC_UNLIKELY(claim.dirty_bytes > GC_LONG_ZEROING_BYTES) && claim.address < gen->spans.base) {
        if (gc_bump_zero_in_steps(thread, claim))
            return (gc_object *)claim.address;
        claim = claim_again(thread, request);
    }
    if (GC_LIKELY(claim.address < gen->spans.base))
        return gc_claim_zeroed(claim);

    gc_object *object = gc_span_finish(&gen->spans, thread, claim, request);
    gc_count(&gen->old_objects, 1);
    gc_gen_expand_old(gen);
    return object;
}

static void stop_and_collect(gc_thread *thread, gc_extent extent, gc_full_options options)
{
    gc_world_stop_to_collect(thread);
    gen_of(thread)->quarantines = options.quarantines;
    if (extent == GC_COLLECT_YOUNG)
        collect_young_first(gen_of(thread), options, false);
    else
        gc_gen_collect_full(gen_of(thread), options);
    gen_of(thread)->quarantines = false;
    gc_resume_world(&thread->mutator);
}

static void collect(gc_thread *thread, gc_extent extent, const char *cause)
{
    stop_and_collect(thread, extent, (gc_full_options){cause, .forced = true});
}

static void release_memory(gc_thread *thread, const char *cause)
{
    gc_world_stop_to_collect(thread);
    gc_gen_collect_full(gen_of(thread),
                        (gc_full_options){cause, .forced = true, .defragments = true, .shrinks = true});
    GC_CHARGED(thread->heap, gc_gen_release_unused(gen_of(thread)));
    gc_resume_world(&thread->mutator);
}

static void stress(gc_thread *thread, uint64_t round)
{
    bool defragments = round / GC_STRESS_ROUNDS_PER_FULL % 2;
    stop_and_collect(thread, round % GC_STRESS_ROUNDS_PER_FULL == 0 ? GC_COLLECT_ALL : GC_COLLECT_YOUNG,
                     (gc_full_options){GC_STRESS, .forced = true, .defragments = defragments,
                                       .quarantines = thread->heap->config.verify});
}

static bool init(gc_heap *heap)
{
    gc_gen *gen = heap->state;
    gen->heap = heap;
    gen->threshold = heap->config.never_tenure ? GC_AGES : heap->config.max_tenuring_threshold;
    if (!gc_gen_lay_out(gen))
        return false;
    gen->evacuation = gc_evacuation_create(&gen->spans, &gen->cards);
    gc_marking_init(&gen->marking, &gen->spans);
    gc_prefaulter_init(&gen->prefaulter, heap, &gen->eden);
    return true;
}

static void free_state(gc_heap *heap)
{
    gc_gen *gen = heap->state;
    gc_prefaulter_free(&gen->prefaulter);
    gc_evacuation_destroy(gen->evacuation);
    gc_marking_free(&gen->marking);
    gc_spans_free(&gen->spans);
}

static void attach(gc_thread *thread)
{
    const gc_gen *gen = gen_of(thread);
    gc_set_barrier(
        thread, (gc_barrier){.parts = GC_BARRIER_CARDS, .young_end = gen->spans.base, .cards = gen->cards});
}

static void flush(gc_thread *thread)
{
    gc_bump_flush(thread, allocator_of(thread));
}

static void remember(gc_heap *heap, gc_ref *slot, gc_object *value)
{
    gc_gen_remember(heap->state, slot, value);
}

static gc_object *find_object(gc_heap *heap, uintptr_t address)
{
    const gc_gen *gen = heap->state;
    return address < gen->spans.base ? gc_bump_find(gen->eden.block_starts, &heap->layouts, address)
                                     : gc_spans_find(&gen->spans, address);
}

static bool is_young(gc_heap *heap, const gc_object *object)
{
    return gc_gen_is_young(heap->state, object);
}

static gc_space_kind space_of(gc_heap *heap, const gc_object *object)
{
    const gc_gen *gen = heap->state;
    if (!gc_gen_is_young(gen, object))
        return GC_SPACE_OLD;
    return gc_bump_holds(&gen->eden, (uintptr_t)object) ? GC_SPACE_EDEN : GC_SPACE_SURVIVOR;
}

/* Defragmenting moves only what shares a span. */
static bool can_move(gc_heap *heap, const gc_object *object)
{
    return is_young(heap, object) || gc_size_of(&heap->layouts, object) <= GC_MAX_SMALL_BYTES;
}

static void walk_objects(gc_heap *heap, gc_object_fn *visit, void *data)
{
    gc_gen *gen = heap->state;
    gc_bump_walk_objects(&gen->survivors[0], heap, visit, data);
    gc_bump_walk_objects(&gen->eden, heap, visit, data);
    gc_bump_walk_objects(&gen->survivors[1], heap, visit, data);
    gc_spans_walk_objects(&gen->spans, visit, data);
}

static void walk_regions(gc_heap *heap, gc_region_fn *visit, void *data)
{
    gc_gen *gen = heap->state;
    gc_bump_report(&gen->survivors[0], GC_SPACE_SURVIVOR, visit, data);
    gc_bump_report(&gen->eden, GC_SPACE_EDEN, visit, data);
    gc_bump_report(&gen->survivors[1], GC_SPACE_SURVIVOR, visit, data);
    gc_spans_walk(&gen->spans, GC_SPACE_OLD, GC_SPACE_OLD, visit, data);
}

static const char *explain_unused(const gc_stats *stats)
{
    return stats->used.eden > 0 ? " and its old generation full" : "";
}

const gc_collector_ops gc_gen_collector = {
    /* Its titles are Serial's, which log viewers and monitoring tools know. */
    .info = {.name = "gen",
             .summary = "generational and copying, like HotSpot's Serial",
             .collects = true,
             .moves = true,
             .generational = true,
             .has_survivors = true,
             .barrier = GC_BARRIER_CARDS,
             .options = GC_OPTIONS_YOUNG_SIZE | GC_OPTIONS_TENURING | GC_OPTIONS_MARKING,
             .title = "Serial",
             .young_title = "Copy",
             .full_title = "MarkSweepCompact"},
    .state_bytes = sizeof(gc_gen),
    .thread_state_bytes = sizeof(gc_bump_allocator),
    .size = gc_gen_size,
    .init = init,
    .free = free_state,
    .attach = attach,
    .flush = flush,
    .allocate = allocate,
    .collect = collect,
    .release_memory = release_memory,
    .stress = stress,
    .remember = remember,
    .find_object = find_object,
    .space_of = space_of,
    .can_move = can_move,
    .is_young = is_young,
    .largest_bytes = gc_gen_largest_bytes,
    .measure = gc_gen_measure,
    .walk_regions = walk_regions,
    .walk_objects = walk_objects,
    .blame_division = gc_gen_blame_division,
    .explain_unused = explain_unused,
    .fault_in_object = gc_gen_fault_in_object,
    .fault_in_slot = gc_gen_fault_in_slot,
    .check = gc_gen_check,
};
