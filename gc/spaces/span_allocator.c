#include "gc/spaces/span_allocator.h"

#include "gc/spaces/sweep.h"

#define FEW_THREADS 12
#define EXPLANATION_OBJECTS 12
#define EXPLANATION_PAGES 16

void gc_shared_cache_init(gc_shared_cache *shared)
{
    gc_lock_init(&shared->lock);
    shared->cache.buffers = shared->buffers;
}

void gc_span_allocator_init(gc_span_allocator *allocator, gc_thread *thread, gc_spans *spans,
                            gc_shared_cache *shared)
{
    allocator->spans = spans;
    allocator->shared = shared;
    allocator->cache.buffers = thread->mutator.buffers;
    /* A sampler shortens buffers, so their ends must be seen. Zeroing ahead would wipe the verifier's poison.
     */
    if (thread->heap->hooks == NULL && !gc_hunts_stale_pointers(&thread->heap->config))
        allocator->cache.next_runs = thread->mutator.next_runs;
}

void gc_span_allocator_flush(gc_span_allocator *allocator, gc_thread *thread)
{
    if (!allocator->cache.in_use)
        return;
    gc_count_allocated(thread, -gc_cache_flush(allocator->spans, &allocator->cache));
    memset(allocator->shared_slots, 0, sizeof allocator->shared_slots);
    GC_LOCKED(&allocator->shared->lock); /* it is in use only if some thread's own cache is */
    gc_cache_flush(allocator->spans, &allocator->shared->cache);
}

static gc_claim claim_large(gc_spans *spans, size_t bytes)
{
    gc_claim claim;
    claim.address = claim.dirty = gc_spans_reserve_large(spans, bytes, &claim.dirty_bytes);
    return claim;
}

static gc_claim claim_slot(gc_spans *spans, gc_thread *thread, gc_cache *cache, gc_request request)
{
    uintptr_t slot = gc_cache_place(spans, cache, request.bytes, request.has_slots);
    size_t slot_bytes = slot != 0 ? spans->classes.slot_bytes[gc_class_at(spans, slot)] : 0;
    gc_count_allocated(thread, slot_bytes);
    return (gc_claim){slot, slot, slot_bytes};
}

static bool must_share(const gc_span_allocator *allocator, unsigned span_class)
{
    const gc_spans *spans = allocator->spans;
    return gc_peek(&spans->heap->world.thread_count) > FEW_THREADS &&
           allocator->cache.pages[span_class] == 0 &&
           allocator->shared_slots[span_class] <
               gc_min(gc_size_class_of(&spans->classes, span_class)->slots / 4 + 1, UINT8_MAX);
}

static gc_claim claim_shared(gc_span_allocator *allocator, gc_thread *thread, gc_request request,
                             unsigned span_class)
{
    GC_LOCKED(&allocator->shared->lock);
    allocator->shared_slots[span_class]++;
    allocator->cache.in_use = true;
    return claim_slot(allocator->spans, thread, &allocator->shared->cache, request);
}

gc_claim gc_span_claim(gc_span_allocator *allocator, gc_thread *thread, gc_request request)
{
    gc_spans *spans = allocator->spans;
    unsigned span_class = gc_span_class(&spans->classes, request.bytes, request.has_slots);
    GC_STALLED(gc_sweep_is_under_way(spans) ? thread : NULL, SWEEP);
    if (gc_class_is_large(span_class))
        return claim_large(spans, request.bytes);
    /* Fragmentation leaves no page even for the objects that would tell of it, so those may overdraw. */
    bool is_explaining = thread->mutator.allocated_objects < allocator->explains_until;
    if (must_share(allocator, span_class) && !is_explaining)
        return claim_shared(allocator, thread, request, span_class);

    allocator->cache.overdraft = is_explaining ? EXPLANATION_PAGES : 0;
    size_t bytes = gc_cache_next_span(spans, &allocator->cache, span_class);
    gc_count_allocated(thread, bytes);
    gc_count_objects(thread);
    if (bytes == 0)
        return (gc_claim){0};
    gc_cache_list_runs(spans, &allocator->cache, span_class);
    uintptr_t slot = gc_span_take_slot(allocator, span_class);
    return (gc_claim){slot, slot, allocator->cache.buffers[span_class].limit - slot};
}

gc_claim gc_span_claim_single(gc_spans *spans, gc_thread *thread, gc_request request, size_t overdraft)
{
    GC_STALLED(gc_sweep_is_under_way(spans) ? thread : NULL, SWEEP);
    if (request.bytes > GC_MAX_SMALL_BYTES)
        return claim_large(spans, request.bytes);
    gc_cache cache = {thread->mutator.buffers, .overdraft = overdraft}; /* number 0 is never a span's */
    gc_claim claim = claim_slot(spans, thread, &cache, request);
    if (claim.address != 0)
        gc_span_of(spans, claim.address)->has_pinned |= request.pinned;
    gc_cache_flush(spans, &cache);
    return claim;
}

gc_object *gc_span_finish(gc_spans *spans, gc_thread *thread, gc_claim claim, gc_request request)
{
    if (claim.address == 0 || request.bytes <= GC_MAX_SMALL_BYTES)
        return gc_claim_zeroed(claim);
    if (claim.dirty_bytes > GC_LONG_ZEROING_BYTES)
        gc_block(&thread->mutator);
    gc_claim_zeroed(claim);
    if (claim.dirty_bytes > GC_LONG_ZEROING_BYTES)
        gc_unblock(&thread->mutator);
    gc_spans_install_large(spans, claim.address, request.bytes, request.has_slots);
    gc_count_allocated(thread, gc_align_up(request.bytes, GC_PAGE_BYTES));
    return (gc_object *)claim.address;
}

void gc_span_explain_failure(gc_span_allocator *allocator, gc_thread *thread, gc_request request)
{
    gc_sweep_finish(allocator->spans);
    gc_spans_explain_failure(allocator->spans, request.bytes, thread->failure, sizeof thread->failure);
    if (thread->failure[0] != '\0')
        allocator->explains_until = thread->mutator.allocated_objects + EXPLANATION_OBJECTS;
}
