#include "gc/trace/marker.h"

#include <string.h>

#define MOST_LINKS 1024 /* of a list, in one step */
#define SCARCE_WORK 4   /* objects and spans: too few for a batch */

/* ---- Finding what grey objects refer to ---- */

static void find(gc_marker *marker, gc_ref ref)
{
    marker->found[marker->found_count] = ref;
    marker->found_count += ref != 0;
}

static void find_reference(gc_visitor *visitor, gc_ref *slot)
{
    find((gc_marker *)visitor, gc_acquire(slot));
}

static void find_interior(gc_visitor *visitor, void **slot)
{
    gc_marker *marker = (gc_marker *)visitor;
    find(marker, gc_encode(gc_find_object(marker->heap, (uintptr_t)gc_acquire(slot))));
}

static void find_root(gc_visitor *visitor, gc_object **slot)
{
    find((gc_marker *)visitor, gc_encode(gc_acquire(slot)));
}

static void scan_some_globals(gc_marker *marker)
{
    _Static_assert(GC_GLOBALS_PER_BLOCK <= GC_PART_BYTES / sizeof(gc_ref), "a block counts as a part");
    gc_global_block **unread = &marker->marking->unread_globals;
    if ((*unread = gc_visit_global_block(*unread, &marker->visitor)) != NULL)
        gc_stack_push(&marker->work.stack, GC_ITEM_GLOBALS);
}

static void scan_part(gc_marker *marker, gc_object *object, size_t part)
{
    const gc_layouts *layouts = &marker->heap->layouts;
    const gc_descriptor *descriptor = gc_descriptor_of(layouts, object);
    size_t begin = part * GC_PART_BYTES, end = begin + GC_PART_BYTES;
    if (descriptor->kind != GC_KIND_REFERENCES) {
        gc_visit_part(layouts, object, begin, end, &marker->visitor);
        return;
    }
    gc_ref *slot = gc_slot_at(object, gc_max(begin, descriptor->elements_at));
    gc_ref *limit =
        gc_slot_at(object, gc_min(end, descriptor->elements_at + gc_array_length(object) * sizeof(gc_ref)));
    gc_ref *found = marker->found + marker->found_count;
    for (gc_ref *stop; slot < limit; slot = stop) {
        stop = limit - slot > GC_GLANCE_SLOTS ? slot + GC_GLANCE_SLOTS : limit;
        if (stop - slot == GC_GLANCE_SLOTS && !gc_any_in_range(slot, (gc_ref_range){1, UINT32_MAX}))
            continue;
        for (; slot < stop; slot++) {
            gc_ref ref = gc_acquire(slot);
            *found = ref;
            found += ref != 0;
        }
    }
    marker->found_count = (size_t)(found - marker->found);
}

static void scan_referent(gc_marker *marker, const gc_full_layout *layout, gc_object *reference)
{
    gc_ref referent = gc_acquire(gc_slot_at(reference, layout->referent_offset));
    if (referent == 0 || gc_bitmap_test(marker->marks, referent))
        return;
    if (gc_reference_may_clear(marker->heap, layout, reference))
        gc_stack_push(&marker->discovered, (uintptr_t)reference);
    else
        find(marker, referent);
}

void gc_marker_scan_unmasked(gc_marker *marker, gc_object *object)
{
    gc_heap *heap = marker->heap;
    const gc_descriptor *descriptor = gc_descriptor_of(&heap->layouts, object);
    const gc_full_layout *layout = gc_layout_of(&heap->layouts, object);
    find(marker, gc_encode(gc_acquire(&layout->owner)));
    if (descriptor->kind == GC_KIND_MASKED)
        gc_layouts_skip_owner(&heap->layouts, gc_object_layout_id(object));
    if (layout->strength != GC_STRONG)
        scan_referent(marker, layout, object);
    if (layout->slot_count == 0)
        return;
    for (uint64_t part = (gc_descriptor_size(descriptor, object) - 1) / GC_PART_BYTES; part > 0; part--)
        gc_stack_push(&marker->work.stack, part << 32 | gc_encode(object));
    scan_part(marker, object, 0);
}

/* ---- Shading what was found ---- */

static size_t keep_white(const uint64_t *marks, gc_ref *refs, size_t count)
{
    size_t white = 0;
    for (size_t i = 0; i < count; i++) {
        gc_ref ref = refs[i];
        refs[white] = ref;
        white += !gc_bitmap_test(marks, ref);
    }
    return white;
}

/* Objects that no size class describes. A young one is measured when it is scanned. */
static bool count_unsized(gc_marker *marker, gc_ref ref, unsigned span_class)
{
    uintptr_t address = (uintptr_t)gc_decode(ref);
    if (address < marker->spans->base) {
        marker->counts.young_objects++;
        marker->counts.objects--; /* which the caller adds to for all */
        return true;
    }
    marker->counts.bytes += gc_span_of(marker->spans, address)->pages * GC_PAGE_BYTES;
    return gc_class_has_slots(span_class);
}

static bool is_scarce(const gc_marker *marker)
{
    size_t grey = marker->waiting_count + marker->work.stack.count + gc_span_queue_length(&marker->queue);
    return marker->found_count + grey <= SCARCE_WORK;
}

/* The first white object in a masked one that is of the same class; the others go to `found`. */
GC_INLINE gc_ref next_link(gc_marker *marker, const gc_spans *spans, const gc_object *object, uint64_t mask)
{
    gc_ref link = 0;
    for (; mask != 0; mask &= mask - 1) {
        gc_ref ref = gc_acquire(gc_slot_at(object, GC_HEADER_BYTES) + gc_lowest_bit(mask));
        if (ref == 0 || gc_bitmap_test(marker->marks, ref))
            continue;
        if (link == 0 &&
            gc_class_at(spans, (uintptr_t)gc_decode(ref)) == gc_class_at(spans, (uintptr_t)object))
            link = ref;
        else
            marker->found[marker->found_count++] = ref;
    }
    return link;
}

/* A linked list offers nothing to batch, so when work is scarce it is followed directly. Takes a white
 * object, and leaves in `found` the one it stopped at. */
static GC_NOINLINE void follow_list(gc_marker *marker, gc_ref ref)
{
    const gc_heap *heap = marker->heap;
    const gc_spans *spans = marker->spans;
    unsigned span_class = gc_class_at(spans, (uintptr_t)gc_decode(ref));
    bool follows = !gc_class_is_large(span_class) && gc_class_has_slots(span_class);
    size_t count = 0;
    while (follows && ref != 0 && count < MOST_LINKS && marker->found_count < GC_ENOUGH_FOUND) {
        const gc_descriptor *descriptor = gc_descriptor_of(&heap->layouts, gc_decode(ref));
        if (!gc_peek(&descriptor->mask_is_all) ||
            gc_set_marks(&marker->marks[ref / 64], gc_bit(ref), marker->shared) == 0)
            break;
        ref = next_link(marker, spans, gc_decode(ref), descriptor->mask);
        count++;
    }
    find(marker, ref);
    marker->counts.objects += count;
    marker->counts.scanned_objects += count;
    marker->counts.bytes += count * spans->classes.slot_bytes[span_class];
    marker->counts.work += 2 * count;
}

GC_INLINE void shade_with(gc_marker *marker, bool shared)
{
    const gc_spans *spans = marker->spans;
    uint64_t *marks = marker->marks;
    const uint8_t *page_classes = spans->page_classes;
    size_t count = marker->found_count, bytes = 0, objects = 0;
    unsigned queued_classes = is_scarce(marker) ? 0 : gc_span_queue_classes(&marker->queue);
    gc_stack_reserve(&marker->work.stack, count);
    uint64_t *top = marker->work.stack.items + marker->work.stack.count;

    for (size_t i = 0; i < count; i++) {
        gc_ref ref = marker->found[i];
        if (gc_set_marks(&marks[ref / 64], gc_bit(ref), shared) == 0)
            continue;
        unsigned span_class = page_classes[ref / GC_PAGE_GRANULES];
        bool grey = gc_class_has_slots(span_class);
        objects++;
        bytes += spans->classes.slot_bytes[span_class];
        if (gc_class_is_large(span_class))
            grey = count_unsized(marker, ref, span_class);
        else if (span_class < queued_classes && grey)
            grey = !gc_span_queue_add(&marker->queue, ref);
        *top = ref;
        top += grey;
    }
    marker->work.stack.count = (size_t)(top - marker->work.stack.items);
    marker->counts.bytes += bytes;
    marker->counts.objects += objects;
    marker->found_count = 0;
}

static void shade(gc_marker *marker)
{
    if (marker->found_count == 0)
        return;
    marker->counts.work += marker->found_count;
    size_t count = keep_white(marker->marks, marker->found, marker->found_count);
    marker->found_count = count;
    if (is_scarce(marker)) {
        gc_ref heads[SCARCE_WORK];
        memcpy(heads, marker->found, sizeof heads);
        marker->found_count = 0;
        for (size_t i = 0; i < count; i++)
            follow_list(marker, heads[i]);
    }
    if (marker->shared)
        shade_with(marker, true);
    else
        shade_with(marker, false);
}

/* ---- One step ---- */

/* Pops a batch of grey objects and prefetches them. Other items are dealt with on the spot. */
static size_t take_batch(gc_marker *marker, gc_ref *batch)
{
    size_t count = 0;
    while (count < GC_BATCH_OBJECTS && marker->work.stack.count > 0) {
        uint64_t item = gc_stack_pop(&marker->work.stack);
        if (GC_LIKELY(item >> 32 == 0)) {
            __builtin_prefetch(gc_decode((gc_ref)item));
            batch[count++] = (gc_ref)item;
            continue;
        }
        if (item < GC_ITEM_UNSHADED) {
            if (item == GC_ITEM_GLOBALS)
                scan_some_globals(marker);
            else
                scan_part(marker, gc_decode((gc_ref)item), item >> 32);
            marker->counts.work += GC_PART_BYTES / 64;
            break;
        }
        find(marker, (gc_ref)item);
        if (marker->found_count >= GC_ENOUGH_FOUND)
            break;
    }
    return count;
}

static void scan_waiting(gc_marker *marker)
{
    const gc_heap *heap = marker->heap;
    if (marker->spans->base != heap->reservation.base) {
        size_t bytes = 0;
        for (size_t i = 0; i < marker->waiting_count; i++)
            if ((uintptr_t)gc_decode(marker->waiting[i]) < marker->spans->base)
                bytes += gc_size_of(&heap->layouts, gc_decode(marker->waiting[i]));
        marker->counts.young_bytes += bytes;
    }
    size_t count = marker->waiting_count;
    marker->counts.scanned_objects += count;
    marker->counts.work += count;
    gc_span_queue_pass(&marker->queue, count);

    gc_ref *found = marker->found + marker->found_count;
    found = marker->marking->kernels->gather(heap->layouts.descriptors, marker->waiting, &count, found);
    marker->found_count = (size_t)(found - marker->found);
    for (size_t i = 0; i < count; i++)
        gc_marker_scan_unmasked(marker, gc_decode(marker->waiting[i]));
}

/* Spans come last, so that marks can pile up in them. */
bool gc_marker_step(gc_marker *marker)
{
    if (marker->work.stack.count == 0) {
        if (marker->waiting_count == 0 && gc_span_queue_length(&marker->queue) == 0)
            return false;
        gc_span_queue_visit(marker);
    }
    gc_ref next[GC_BATCH_OBJECTS];
    size_t next_count = take_batch(marker, next);
    scan_waiting(marker);
    memcpy(marker->waiting, next, sizeof next);
    marker->waiting_count = next_count;
    shade(marker);
    return true;
}

void gc_marker_unload(gc_marker *marker)
{
    gc_span_queue_unload(marker, gc_span_queue_length(&marker->queue));
    while (marker->waiting_count > 0)
        gc_stack_push(&marker->work.stack, marker->waiting[--marker->waiting_count]);
}

gc_marker *gc_marker_create(gc_marking *marking)
{
    gc_marker *marker = gc_map(sizeof *marker);
    marker->visitor = (gc_visitor){.reference = find_reference, .interior = find_interior, .root = find_root};
    marker->marking = marking;
    marker->heap = marking->heap;
    marker->spans = marking->spans;
    gc_span_queue_init(&marker->queue, marking->spans);
    return marker;
}

void gc_marker_destroy(gc_marker *marker)
{
    gc_span_queue_free(&marker->queue);
    gc_stack_free(&marker->work.stack);
    gc_stack_free(&marker->discovered);
    gc_unmap(marker, sizeof *marker);
}
