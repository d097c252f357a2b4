/* The stores that are not inline, each with the barrier of gc_store. */
#include "gc/core/barrier.h"

#include <string.h>

gc_object *gc_exchange(gc_mutator *mutator, gc_ref *slot, gc_object *value)
{
    gc_before_store(mutator, slot, value);
    return gc_kept_alive(mutator, gc_decode(__atomic_exchange_n(slot, gc_encode(value), __ATOMIC_SEQ_CST)));
}

gc_object *gc_compare_exchange(gc_mutator *mutator, gc_ref *slot, gc_object *expected, gc_object *value)
{
    gc_before_store(mutator, slot, value);
    gc_ref found = gc_encode(expected);
    if (!__atomic_compare_exchange_n(slot, &found, gc_encode(value), false, __ATOMIC_SEQ_CST,
                                     __ATOMIC_SEQ_CST))
        return gc_decode(found);
    return gc_kept_alive(mutator, expected);
}

/* Eight references at once. Unlike memmove, this never splits one that another thread may be reading. */
GC_INLINE void move_eight(gc_ref *to, const gc_ref *from)
{
    typedef gc_ref four __attribute__((vector_size(16), aligned(4)));
    four low = *(const volatile four *)from, high = *(const volatile four *)(from + 4);
    *(volatile four *)to = low;
    *(volatile four *)(to + 4) = high;
}

/* A concurrent marker needs each store to publish its object, so `by_eights` is not for then. */
static void move_references(gc_ref *to, const gc_ref *from, size_t count, bool by_eights)
{
    if (to <= from || to >= from + count) {
        size_t i = 0;
        for (; by_eights && i + 8 <= count; i += 8)
            move_eight(to + i, from + i);
        for (; i < count; i++)
            gc_publish(&to[i], gc_acquire(&from[i]));
    } else {
        for (; by_eights && count >= 8; count -= 8)
            move_eight(to + count - 8, from + count - 8);
        while (count-- > 0)
            gc_publish(&to[count], gc_acquire(&from[count]));
    }
}

void gc_copy_references(gc_mutator *mutator, gc_ref *to, const gc_ref *from, size_t count)
{
    if ((uintptr_t)to >= mutator->barrier.floor)
        gc_before_range_store(mutator, to, count);
    move_references(to, from, count, !gc_is_marking(mutator));
}

/* Runs the barrier for each slot, as if for a store of what it holds. */
typedef struct {
    gc_visitor visitor;
    gc_mutator *mutator;
} barrier_visitor;

static void before_reference(gc_visitor *visitor, gc_ref *slot)
{
    gc_before_store(((barrier_visitor *)visitor)->mutator, slot, gc_load(slot));
}

static void before_interior(gc_visitor *visitor, void **slot)
{
    gc_before_interior_store(((barrier_visitor *)visitor)->mutator, slot, gc_peek(slot));
}

/* The new object holds nothing that a marker could miss, though one may be reading it. */
void gc_copy_contents(gc_mutator *mutator, gc_object *to, const gc_object *from)
{
    gc_heap *heap = gc_thread_of(mutator)->heap;
    const gc_descriptor *descriptor = gc_descriptor_of(&heap->layouts, from);
    size_t words = gc_descriptor_size(descriptor, from) / sizeof(uint64_t);
    if (!descriptor->has_slots) {
        memcpy(to + 1, from + 1, (words - 1) * sizeof(uint64_t));
        return;
    }
    /* If it is old already, the log must see its slots as they were, and cards as they have become. */
    const gc_barrier *barrier = &mutator->barrier;
    barrier_visitor slots = {{.reference = before_reference, .interior = before_interior}, mutator};
    if (barrier->parts & GC_BARRIER_LOG_SLOT && !gc_is_logged(barrier->logged_slots, to))
        gc_visit_object(&heap->layouts, to, &slots.visitor);
    for (size_t i = 1; i < words; i++)
        gc_publish((uint64_t *)to + i, gc_acquire((const uint64_t *)from + i));
    if (barrier->parts & GC_BARRIER_CARDS && (uintptr_t)to >= barrier->young_end)
        gc_visit_object(&heap->layouts, to, &slots.visitor);
}

static void excuse_reference(gc_visitor *visitor, gc_ref *slot)
{
    gc_mutator *mutator = ((barrier_visitor *)visitor)->mutator;
    gc_before_store(mutator, slot, NULL);
    if (mutator->barrier.parts & GC_BARRIER_CARDS)
        gc_dirty_card(&mutator->barrier.cards, (uintptr_t)slot);
}

void gc_excuse_first_stores(gc_mutator *mutator, gc_object *object)
{
    const gc_barrier *barrier = &mutator->barrier;
    barrier_visitor slots = {{.reference = excuse_reference, .interior = before_interior}, mutator};
    if ((barrier->parts & GC_BARRIER_LOG_SLOT && !gc_is_logged(barrier->logged_slots, object)) ||
        (barrier->parts & GC_BARRIER_CARDS && (uintptr_t)object >= barrier->young_end))
        gc_visit_object(&gc_thread_of(mutator)->heap->layouts, object, &slots.visitor);
}

void gc_store_interior(gc_mutator *mutator, void **slot, void *address)
{
    if (gc_is_marking(mutator))
        gc_kept_alive(mutator, gc_interior_base(mutator, gc_acquire(slot)));
    gc_before_interior_store(mutator, slot, address);
    gc_publish(slot, address);
}

gc_object *gc_interior_base(gc_mutator *mutator, const void *address)
{
    return gc_find_object(gc_thread_of(mutator)->heap, (uintptr_t)address);
}
