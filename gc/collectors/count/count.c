#include "gc/collectors/count/count.h"

#include "gc/trace/collection.h"

static void adjust_each(gc_counts *counts, const gc_stack *refs, gc_refs_fn *adjust)
{
    for (size_t i = 0; i < refs->count; i++)
        adjust(counts, &(gc_ref){refs->items[i]}, 1);
}

/* However many roots hold an object, it gets one increment, or a deep recursion would make its count stick.
 * The mark bits are idle between traces, so they serve as the set. */
static void find_roots(gc_counting *counting)
{
    gc_spans *spans = &counting->nursery.spans;
    gc_stack *roots = &counting->roots;
    gc_snapshot_roots(spans->heap, roots);
    gc_snapshot_globals(spans->heap, GC_COLLECT_ALL, roots);
    size_t count = 0;
    for (size_t i = 0; i < roots->count; i++) {
        if (!gc_bitmap_test(spans->marks, roots->items[i]))
            gc_bitmap_set(spans->marks, roots->items[count++] = roots->items[i]);
    }
    roots->count = count;
    for (size_t i = 0; i < count; i++)
        gc_bitmap_clear(spans->marks, roots->items[i]);
}

/* Instances keep the owner of their layout alive, but that is not counted. So only a trace may free an object
 * that could be an owner. */
static void stick_pinned(gc_counting *counting)
{
    const gc_stack *pinned = &counting->nursery.young_pinned;
    uint8_t *table = counting->counts.table;
    adjust_each(&counting->counts, pinned, gc_counts_increment);
    for (size_t i = 0; i < pinned->count; i++)
        gc_add_to_count(table, pinned->items[i], GC_STUCK - (int)gc_count_in(table, pinned->items[i]));
}

/* Clears the references to young objects that nothing else has reached. The other referents are counted after
 * all. */
static void settle_references(gc_counting *counting)
{
    gc_heap *heap = counting->nursery.spans.heap;
    gc_counts *counts = &counting->counts;
    gc_stack *references = &counting->uncounted_referents;
    do {
        gc_counts_increment(counts, NULL, 0);
        gc_stack_append(references, counts->discovered.items, counts->discovered.count);
        gc_discovered_adopt(&counting->discovered, &counts->discovered);
    } while (gc_references_finalize(&counting->discovered, &counts->visitor));
    gc_references_clear(&counting->discovered);

    while (references->count > 0) {
        gc_object *reference = (gc_object *)gc_stack_pop(references);
        const gc_full_layout *layout = gc_layout_of(&heap->layouts, reference);
        bool is_counted =
            layout->strength == GC_FINAL && *gc_slot_at(reference, layout->inactive_offset) != 0;
        if (!is_counted)
            gc_counts_increment(counts, gc_slot_at(reference, layout->referent_offset), 1);
    }
    if (heap->references.pending != NULL) { /* a root that has just changed */
        gc_stack_push(&counting->roots, gc_encode(heap->references.pending));
        gc_counts_increment(counts, &(gc_ref){gc_encode(heap->references.pending)}, 1);
    }
}

/* Every increment comes before any decrement, so a count that falls to 0 stays there. */
static void count_changes(gc_counting *counting, gc_pause *pause)
{
    gc_nursery *nursery = &counting->nursery;
    gc_counts *counts = &counting->counts;
    counts->promoted = counts->freed = (gc_amount){0};
    gc_stack emptied = counting->last_roots;
    counting->last_roots = counting->roots;
    counting->roots = emptied;

    find_roots(counting);
    adjust_each(counts, &counting->roots, gc_counts_increment);
    stick_pinned(counting);
    gc_nursery_new_values(nursery, gc_counts_increment, counts);
    settle_references(counting);

    gc_nursery_old_values(nursery, gc_counts_decrement, counts);
    adjust_each(counts, &counting->last_roots, gc_counts_decrement);
    counting->last_roots.count = 0;
    gc_extent weak_extent = counts->freed.objects > 0 ? GC_COLLECT_ALL : GC_COLLECT_YOUNG;
    gc_sweep_weak_globals(nursery->spans.heap, weak_extent, counting->discovered.liveness);

    size_t live_bytes = nursery->old_bytes + counts->promoted.bytes - counts->freed.bytes;
    pause->report.promoted_by_age_bytes = counts->promoted.bytes;
    pause->report.freed_by_counting_bytes = gc_spans_used(&nursery->spans) - live_bytes;
    gc_nursery_end_minor(nursery, live_bytes,
                         nursery->old_objects + counts->promoted.objects - counts->freed.objects);
}

static void collect(gc_heap *heap, gc_extent extent, const char *cause, bool forced)
{
    gc_counting *counting = heap->state;
    gc_pause pause = gc_collection_begin(heap, extent, cause);
    counting->counts.discovers = extent == GC_COLLECT_YOUNG;
    count_changes(counting, &pause);
    if (extent == GC_COLLECT_ALL)
        gc_count_trace(counting, &pause);
    if (heap->config.verify)
        gc_count_verify(counting);
    gc_collection_end(heap, &pause, forced, counting->nursery.old_objects);
}

static void remember(gc_heap *heap, gc_ref *slot, gc_object *value)
{
    (void)value;
    gc_counts *counts = &((gc_counting *)heap->state)->counts;
    counts->visitor.reference(&counts->visitor, slot);
}

static gc_object *counted_survivor(void *heap, gc_object *object)
{
    return gc_nursery_is_young(heap, object) ? NULL : object;
}

static void walk_remembered(gc_heap *heap, gc_remembered_fn *visit, void *data)
{
    const gc_stack *roots = &((gc_counting *)heap->state)->roots;
    gc_nursery_walk_remembered(heap, visit, data);
    for (size_t i = 0; i < roots->count; i++)
        visit(data, &(gc_remembered){GC_REMEMBERED_ROOT, .object = gc_decode(roots->items[i])});
}

static unsigned reference_count(gc_heap *heap, const gc_object *object)
{
    return gc_count_in(((gc_counting *)heap->state)->counts.table, gc_encode(object));
}

static bool init(gc_heap *heap)
{
    gc_counting *counting = heap->state;
    if (!gc_nursery_init(heap, collect))
        return false;
    gc_counts_init(&counting->counts, &counting->nursery);
    gc_discovered_init(&counting->discovered, heap, (gc_liveness){counted_survivor, heap});
    gc_marking_init(&counting->marking, &counting->nursery.spans);
    return true;
}

static void free_state(gc_heap *heap)
{
    gc_counting *counting = heap->state;
    gc_marking_free(&counting->marking);
    gc_discovered_free(&counting->discovered);
    gc_stack_free(&counting->uncounted_referents);
    gc_stack_free(&counting->roots);
    gc_stack_free(&counting->last_roots);
    gc_counts_free(&counting->counts);
    gc_nursery_free(&counting->nursery);
}

const gc_collector_ops gc_count_collector = {
    .info = {.name = "count",
             .summary = "reference counting, with a trace for cycles",
             .collects = true,
             .generational = true,
             .barrier = GC_BARRIER_LOG_SLOT,
             .options = GC_OPTIONS_YOUNG_SIZE | GC_OPTIONS_MARKING,
             .title = "Count",
             .young_title = "Reference Counting",
             .full_title = "Backup Trace"},
    .state_bytes = sizeof(gc_counting),
    .init = init,
    .free = free_state,
    .remember = remember,
    .walk_remembered = walk_remembered,
    .reference_count = reference_count,
    GC_NURSERY_OPS,
};
