/* The two pauses of `gen`.
 *
 * A full collection marks both generations and leaves the old one to be swept lazily. If the young
 * survivors will fit there, an evacuation that promotes at any age moves them; if not, the compactor does
 * what can be done. Either way they end up where HotSpot would have them. */
#include "gc/collectors/gen/compact.h"
#include "gc/spaces/sweep.h"
#include "gc/trace/collection.h"

typedef enum { MARK = 1, PLAN, ADJUST, MOVE } phase;

static const char *const phase_names[] = {[MARK] = "Mark live objects",
                                          [PLAN] = "Compute new object addresses",
                                          [ADJUST] = "Adjust pointers",
                                          [MOVE] = "Move objects"};

/* Unless promotion failed, this leaves Eden and To empty. */
static gc_evacuation_counts evacuate(gc_gen *gen, gc_pause *pause, unsigned threshold)
{
    size_t used_bytes = gc_spans_used(&gen->spans);
    gc_evacuation_plan plan = {.extent = GC_COLLECT_YOUNG,
                               .condemned_begin = gc_min(gen->eden.base, gen->from->base),
                               .condemned_end = gc_max(gen->eden.end, gen->from->end),
                               .to = gen->to,
                               .threshold = threshold,
                               .threads = gen->heap->sizes.parallel_threads,
                               .processes_references = pause->extent == GC_COLLECT_YOUNG};
    gc_evacuation_counts counts = gc_evacuate(gen->evacuation, plan);
    gen->history.object_bytes += counts.promoted_by_age_bytes + counts.promoted_by_overflow_bytes;
    gen->history.slot_bytes += gc_spans_used(&gen->spans) - used_bytes;
    gen->old_objects += counts.promoted_objects;
    pause->report.cards_scanned = counts.cards;
    pause->report.threads = gc_max(pause->report.threads, counts.threads);
    if (counts.stayed_objects == 0) {
        gc_bump_space *emptied = gen->from;
        gc_bump_cut(&gen->eden, gen->eden.base, &gen->heap->config, gen->quarantines);
        gc_bump_cut(emptied, emptied->base, &gen->heap->config, gen->quarantines);
        gen->from = gen->to;
        gen->to = emptied;
    }
    return counts;
}

gc_young_outcome gc_gen_collect_young(gc_gen *gen, unsigned threshold, const char *cause, bool forced)
{
    gc_heap *heap = gen->heap;
    gc_pause pause = gc_collection_begin(heap, GC_COLLECT_YOUNG, cause);
    gc_evacuation_counts counts = evacuate(gen, &pause, threshold);

    pause.report.promotion_failed = counts.stayed_objects > 0;
    pause.report.promoted_by_age_bytes = counts.promoted_by_age_bytes;
    pause.report.promoted_by_overflow_bytes = counts.promoted_by_overflow_bytes;
    for (unsigned age = 1; age < GC_AGES; age++)
        pause.report.survived_bytes += counts.survived_bytes[age];
    gen->history.latest_bytes = counts.promoted_by_age_bytes + counts.promoted_by_overflow_bytes;
    gen->history.surviving_bytes = pause.report.survived_bytes + gen->history.latest_bytes;
    gc_gen_note_promotion(gen, gen->history.latest_bytes);
    if (!pause.report.promotion_failed) {
        gen->crowded = false;
        gc_gen_adapt_threshold(gen, pause.report.id, counts.survived_bytes);
        gc_gen_grow_young(gen);
    }
    bool expanded = gc_gen_expand_old(gen);
    gc_collection_end(heap, &pause, forced,
                      gen->old_objects + counts.survived_objects + counts.stayed_objects);
    return pause.report.promotion_failed ? GC_YOUNG_FAILED
           : expanded                    ? GC_YOUNG_EXPANDED_OLD
                                         : GC_YOUNG_SUFFICED;
}

static uint64_t begin_phase(gc_heap *heap, const gc_pause *pause, phase index)
{
    GC_EMIT(heap, PHASE_BEGIN, .phase_begin = {pause->report.id, index, phase_names[index]});
    return gc_clock_ns();
}

static void end_phase(gc_heap *heap, const gc_pause *pause, phase index, uint64_t start_ns)
{
    GC_EMIT(heap, PHASE_END,
            .phase_end = {pause->report.id, index, phase_names[index], gc_clock_ns() - start_ns});
}

#define IN_PHASE(heap, pause, index, statement)                    \
    do {                                                           \
        uint64_t phase_start_ns = begin_phase(heap, pause, index); \
        statement;                                                 \
        end_phase(heap, pause, index, phase_start_ns);             \
    } while (0)

static gc_mark_counts mark(gc_gen *gen, gc_pause *pause)
{
    gc_heap *heap = gen->heap;
    gc_sweep_finish(&gen->spans);
    gc_mark_begin(&gen->marking, GC_COLLECT_ALL, false);
    gc_mark_counts counts = gc_mark_finish(&gen->marking, GC_COLLECT_ALL);
    gc_sweep_adopt_marks(&gen->spans, counts.bytes);
    gc_sweep_begin(&gen->spans);
    if (heap->config.verify)
        gc_sweep_finish(&gen->spans);
    gen->old_objects = counts.objects;
    pause->report.marked_bytes += counts.bytes + counts.young_bytes;
    pause->report.threads = gc_peek(&gen->marking.threads);
    return counts;
}

static void forget_young_marks(gc_gen *gen, const gc_bump_space *space)
{
    gc_bitmap_fill(gen->spans.live, space->base / 8, space->top / 8, false);
}

static bool promote_all(gc_gen *gen, gc_pause *pause)
{
    forget_young_marks(gen, &gen->eden);
    forget_young_marks(gen, gen->from);
    gc_evacuation_counts counts = evacuate(gen, pause, 0);
    pause->report.promoted_by_full_bytes += counts.promoted_by_age_bytes;
    return counts.stayed_objects == 0;
}

/* Returns how many objects it promoted. */
static uint64_t compact(gc_gen *gen, gc_pause *pause, gc_full_options options)
{
    gc_compactor compactor;
    IN_PHASE(gen->heap, pause, PLAN,
             gc_compact_plan(&compactor, gen, options.defragments, options.spare_bytes));
    IN_PHASE(gen->heap, pause, ADJUST, gc_compact_adjust(&compactor));
    IN_PHASE(gen->heap, pause, MOVE, gc_compact_slide(&compactor));
    size_t unusable_bytes = gc_excess(gc_spans_taken_bytes(&gen->spans), gc_spans_used(&gen->spans));
    size_t young_room_bytes =
        gc_excess(gc_bump_capacity(&gen->eden) + gc_bump_capacity(gen->from), gc_gen_young_used(gen));
    gen->fragmented = !options.defragments && gc_gen_young_used(gen) > 0 &&
                      unusable_bytes > gc_min(gen->old_limit_bytes / 16, young_room_bytes);
    gen->old_objects += compactor.promoted_objects;
    pause->report.promoted_by_full_bytes += compactor.promoted_bytes;
    pause->report.defragmented_bytes = compactor.defragmented_bytes;
    return compactor.promoted_objects;
}

static bool survivors_fit(const gc_gen *gen, size_t young_bytes)
{
    size_t rounded_bytes = young_bytes + young_bytes / 8;
    return gc_bump_used(gen->to) == 0 && gc_gen_old_can_take(gen, rounded_bytes);
}

bool gc_gen_collect_full(gc_gen *gen, gc_full_options options)
{
    gc_heap *heap = gen->heap;
    gc_pause pause = gc_collection_begin(heap, GC_COLLECT_ALL, options.cause);
    gc_mark_counts marked;
    IN_PHASE(heap, &pause, MARK, marked = mark(gen, &pause));

    options.defragments |= gen->fragmented;
    bool compacts = options.defragments || !survivors_fit(gen, marked.young_bytes + options.spare_bytes);
    if (!compacts) {
        IN_PHASE(heap, &pause, MOVE, compacts = !promote_all(gen, &pause));
        if (compacts) { /* the room was there, but not in the right classes */
            options.defragments = true;
            IN_PHASE(heap, &pause, MARK, marked = mark(gen, &pause));
        }
    }
    uint64_t young_objects = compacts ? marked.young_objects - compact(gen, &pause, options) : 0;

    if (pause.report.used_before.eden > 0)
        gen->history.latest_bytes = gen->history.surviving_bytes = marked.young_bytes;
    gen->crowded = young_objects > 0;
    gc_gen_resize(gen, options.shrinks);
    gc_gen_note_full(gen);
    gc_collection_end(heap, &pause, options.forced, gen->old_objects + young_objects);
    return options.defragments;
}
