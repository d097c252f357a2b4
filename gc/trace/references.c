#include "gc/trace/references.h"

#include "gc/core/heap.h"

void gc_references_init(gc_heap *heap)
{
    gc_lock_init(&heap->references.lock);
    gc_references_tick(heap, heap->sizes.max.heap_bytes);
}

void gc_references_free(gc_references *references)
{
    gc_stack_free(&references->weak);
    gc_stack_free(&references->final);
    gc_stack_free(&references->phantom);
}

void gc_references_tick(gc_heap *heap, size_t free_bytes)
{
    int64_t idle_ms;
    if (__builtin_mul_overflow(free_bytes / GC_MIB, heap->config.soft_ms_per_mib, &idle_ms))
        idle_ms = INT64_MAX;
    heap->references.soft_idle_ms = idle_ms;
    gc_poke(&heap->references.soft_clock_ms, (int64_t)(gc_uptime_ns(heap) / GC_MILLISECOND));
}

int64_t gc_soft_clock_ms(gc_heap *heap)
{
    return gc_peek(&heap->references.soft_clock_ms);
}

bool gc_reference_may_clear(const gc_heap *heap, const gc_full_layout *layout, const gc_object *reference)
{
    const gc_references *references = &heap->references;
    if (layout->strength == GC_FINAL)
        return gc_load(gc_slot_at(reference, layout->inactive_offset)) == NULL;
    if (layout->strength != GC_SOFT || gc_peek(&references->soft_clearers) > 0)
        return true;
    int64_t used_ms = gc_peek((const int64_t *)gc_slot_at(reference, layout->timestamp_offset));
    return references->soft_clock_ms - used_ms > references->soft_idle_ms;
}

void gc_references_adopt(gc_heap *heap, gc_stack *discovered)
{
    gc_references *references = &heap->references;
    if (discovered->count == 0)
        return;
    GC_LOCKED(&references->lock);
    while (discovered->count > 0) {
        uint64_t reference = gc_stack_pop(discovered);
        gc_strength strength = gc_layout_of(&heap->layouts, (gc_object *)reference)->strength;
        gc_stack *list = strength == GC_FINAL ? &references->final : &references->weak;
        gc_stack_push(strength == GC_PHANTOM ? &references->phantom : list, reference);
    }
}

static gc_ref *referent_slot(const gc_heap *heap, const gc_object *reference)
{
    return gc_slot_at(reference, gc_layout_of(&heap->layouts, reference)->referent_offset);
}

static gc_object *read_referent(const void *slot)
{
    return gc_decode(gc_acquire((const gc_ref *)slot));
}

/* Leaves in the list only references to dead objects. */
static void drop_living(gc_heap *heap, gc_stack *list, gc_survivor_fn *survivor)
{
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        gc_ref *slot = referent_slot(heap, (gc_object *)list->items[i]);
        gc_object *referent = read_referent(slot);
        if (referent == NULL)
            continue;
        gc_object *moved = survivor(heap, referent);
        if (moved == NULL)
            list->items[kept++] = list->items[i];
        else if (moved != referent)
            *slot = gc_encode(moved);
    }
    list->count = kept;
}

static void enqueue(gc_heap *heap, gc_object *reference)
{
    gc_references *references = &heap->references;
    gc_ref *link = gc_slot_at(reference, gc_layout_of(&heap->layouts, reference)->link_offset);
    GC_LOCKED(&references->lock);
    gc_publish(link, gc_encode(references->pending));
    gc_remember(heap, link, references->pending);
    references->pending = reference;
}

static void clear_dead(gc_heap *heap, gc_stack *list, gc_survivor_fn *survivor)
{
    drop_living(heap, list, survivor);
    while (list->count > 0) {
        gc_object *reference = (gc_object *)gc_stack_pop(list);
        /* One that its owner cleared first is not queued. */
        if (__atomic_exchange_n(referent_slot(heap, reference), 0, __ATOMIC_RELAXED) != 0)
            enqueue(heap, reference);
    }
}

void gc_references_preclean(gc_heap *heap, gc_survivor_fn *survivor)
{
    GC_LOCKED(&heap->references.lock);
    drop_living(heap, &heap->references.final, survivor);
    if (heap->references.final.count > 0)
        drop_living(heap, &heap->references.weak, survivor);
}

bool gc_references_finalize(gc_heap *heap, gc_survivor_fn *survivor, gc_visitor *visitor)
{
    gc_stack *final = &heap->references.final;
    drop_living(heap, final, survivor);
    if (final->count == 0)
        return false;
    clear_dead(heap, &heap->references.weak, survivor);

    /* The visitor may pass work to a marker that is not stopped, and that one may discover more. */
    gc_stack dead = *final;
    *final = (gc_stack){0};
    while (dead.count > 0) {
        gc_object *reference = (gc_object *)gc_stack_pop(&dead);
        gc_ref *inactive = gc_slot_at(reference, gc_layout_of(&heap->layouts, reference)->inactive_offset);
        if (*inactive != 0)
            continue;
        gc_poke(inactive, gc_encode(reference));
        visitor->reference(visitor, referent_slot(heap, reference));
        enqueue(heap, reference);
    }
    gc_stack_free(&dead);
    return true;
}

void gc_references_clear(gc_heap *heap, gc_extent extent, gc_survivor_fn *survivor)
{
    clear_dead(heap, &heap->references.weak, survivor);
    clear_dead(heap, &heap->references.phantom, survivor);
    gc_sweep_weak_globals(heap, extent, survivor);
}

void gc_references_set_clearing(gc_references *references, bool clearing)
{
    GC_LOCKED(&references->lock);
    gc_publish(&references->clearing, clearing);
}

gc_object *gc_read_weakly(gc_heap *heap, gc_object *(*read)(const void *slot), const void *slot)
{
    gc_references *references = &heap->references;
    if (GC_LIKELY(!gc_acquire(&references->clearing)))
        return read(slot);
    GC_LOCKED(&references->lock); /* keeps the sweep from starting while we look */
    gc_object *object = read(slot);
    return object != NULL && references->clearing ? gc_unswept_survivor(heap, object) : object;
}

gc_object *gc_peek_referent(gc_mutator *mutator, const gc_ref *slot)
{
    return gc_read_weakly(gc_thread_of(mutator)->heap, read_referent, slot);
}

gc_object *gc_load_referent(gc_mutator *mutator, const gc_ref *slot)
{
    return gc_kept_alive(mutator, gc_peek_referent(mutator, slot));
}

void gc_clear_referent(gc_mutator *mutator, gc_ref *slot)
{
    (void)mutator;
    gc_poke(slot, 0);
}

gc_object *gc_take_pending_references(gc_mutator *mutator)
{
    gc_references *references = &gc_thread_of(mutator)->heap->references;
    GC_LOCKED(&references->lock);
    gc_object *pending = references->pending;
    references->pending = NULL;
    return pending;
}

bool gc_has_pending_references(gc_heap *heap)
{
    GC_LOCKED(&heap->references.lock);
    return heap->references.pending != NULL;
}
