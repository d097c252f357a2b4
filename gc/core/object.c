#include "gc/core/object.h"

#include "gc/core/heap.h"

/* The index of the first slot at or after `offset`. */
static size_t first_slot_from(const gc_full_layout *full, size_t offset)
{
    size_t low = 0, high = offset == 0 ? 0 : full->slot_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if ((full->slots[middle] & ~GC_SLOT_INTERIOR) < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* One instance, or one element. */
static void visit_value(const gc_full_layout *full, uintptr_t value, size_t begin, size_t end,
                        gc_visitor *visitor)
{
    for (size_t i = first_slot_from(full, begin); i < full->slot_count; i++) {
        size_t offset = full->slots[i] & ~GC_SLOT_INTERIOR;
        if (offset >= end)
            return;
        if (full->slots[i] & GC_SLOT_INTERIOR)
            visitor->interior(visitor, (void **)(value + offset));
        else
            visitor->reference(visitor, (gc_ref *)(value + offset));
    }
}

void gc_visit_part(const gc_layouts *layouts, gc_object *object, size_t begin, size_t end,
                   gc_visitor *visitor)
{
    const gc_full_layout *full = gc_layout_of(layouts, object);
    size_t base = full->layout.base_bytes, stride = full->layout.element_bytes;
    if (stride == 0) {
        visit_value(full, (uintptr_t)object, begin, end, visitor);
    } else if (full->slot_count > 0) {
        end = gc_min(end, base + gc_array_length(object) * stride);
        for (size_t at = base + gc_excess(begin, base) / stride * stride; at < end; at += stride)
            visit_value(full, (uintptr_t)object + at, gc_excess(begin, at), end - at, visitor);
    }
}

void gc_visit_object(const gc_layouts *layouts, gc_object *object, gc_visitor *visitor)
{
    const gc_full_layout *full = gc_layout_of(layouts, object);
    gc_visit_part(layouts, object, 0, SIZE_MAX, visitor);
    if (full->strength != GC_STRONG)
        visitor->reference(visitor, gc_slot_at(object, full->referent_offset));
}

bool gc_holds_reference_at(const gc_layouts *layouts, const gc_object *object, size_t offset)
{
    const gc_full_layout *full = gc_layout_of(layouts, object);
    size_t base = full->layout.base_bytes, stride = full->layout.element_bytes;
    if (full->strength != GC_STRONG && offset == full->referent_offset)
        return true;
    if (stride != 0) {
        if (offset - base >= gc_array_length(object) * stride)
            return false;
        offset = (offset - base) % stride;
    }
    size_t index = first_slot_from(full, offset);
    return index < full->slot_count && full->slots[index] == offset;
}

void gc_visit_root(gc_visitor *visitor, gc_object **slot)
{
    if (*slot != NULL)
        visitor->root(visitor, slot);
}

void gc_visit_weak_root(gc_visitor *visitor, gc_weak *weak)
{
    if (!visitor->ignores_weak_roots)
        gc_visit_root(visitor, gc_weak_slot(weak));
}

bool gc_visit_stack(gc_visitor *visitor, size_t bytes)
{
    return visitor->stack == NULL || visitor->stack(visitor, bytes);
}

size_t gc_object_size(gc_heap *heap, const gc_object *object)
{
    return gc_size_of(&heap->layouts, object);
}

unsigned gc_object_age(const gc_object *object)
{
    return gc_header_age(gc_peek(&object->header));
}

gc_space_kind gc_object_space(gc_heap *heap, const gc_object *object)
{
    return heap->collector->space_of(heap, object);
}

bool gc_can_move(gc_heap *heap, const gc_object *object)
{
    return heap->collector->info.moves && !(gc_peek(&object->header) & GC_HEADER_PINNED) &&
           heap->collector->can_move(heap, object);
}
