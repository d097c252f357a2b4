/* Threads' allocation from a span heap.
 *
 * A thread bumps through runs of free slots in spans of its own. If each of many threads took a span for its
 * first object of each class, the heap would fill with spans that are nearly empty. So they have to earn one,
 * by first taking a quarter of its slots from spans that they share. */
#ifndef GC_SPACES_SPAN_ALLOCATOR_H
#define GC_SPACES_SPAN_ALLOCATOR_H

#include "gc/core/claim.h"
#include "gc/spaces/cache.h"

typedef struct {
    pthread_mutex_t lock;
    gc_cache cache;
    gc_buffer buffers[GC_BUFFERS];
} gc_shared_cache;

typedef struct {
    gc_spans *spans;
    gc_shared_cache *shared;
    gc_cache cache;
    uint8_t shared_slots[GC_BUFFERS]; /* taken from the shared cache since the last flush */
    uint64_t explains_until;          /* on allocated_objects */
} gc_span_allocator;

void gc_shared_cache_init(gc_shared_cache *shared);
void gc_span_allocator_init(gc_span_allocator *allocator, gc_thread *thread, gc_spans *spans,
                            gc_shared_cache *shared);
void gc_span_allocator_flush(gc_span_allocator *allocator, gc_thread *thread);

/* For when the thread's own spans have no slot for it. */
gc_claim gc_span_claim(gc_span_allocator *allocator, gc_thread *thread, gc_request request);
/* For a collector whose threads keep no spans. The heap's limit may be exceeded by `overdraft` pages. */
gc_claim gc_span_claim_single(gc_spans *spans, gc_thread *thread, gc_request request, size_t overdraft);
/* Zeroes a claim of either kind. Until then a large object's pages are only reserved, so it may wait out a
 * pause. */
gc_object *gc_span_finish(gc_spans *spans, gc_thread *thread, gc_claim claim, gc_request request);
/* After the last claim has failed. If fragmentation is the cause, says so, and leaves room to report that. */
void gc_span_explain_failure(gc_span_allocator *allocator, gc_thread *thread, gc_request request);

/* The buffer has a free slot. */
GC_INLINE uintptr_t gc_span_take_slot(gc_span_allocator *allocator, unsigned span_class)
{
    gc_buffer *buffer = &allocator->cache.buffers[span_class];
    uintptr_t slot = buffer->cursor;
    buffer->cursor += allocator->spans->classes.slot_bytes[span_class];
    return slot;
}

/* A zeroed slot from the spans that the thread has, or NULL. */
GC_INLINE gc_object *gc_span_allocate_cached(gc_span_allocator *allocator, unsigned span_class)
{
    gc_buffer *buffer = &allocator->cache.buffers[span_class];
    if (allocator->cache.next_runs != NULL)
        gc_open_listed_run(buffer, &allocator->cache.next_runs[span_class]);
    if (buffer->cursor >= buffer->limit) {
        if (!gc_cache_next_run(allocator->spans, &allocator->cache, span_class))
            return NULL;
        gc_zero_slots(buffer->cursor, buffer->limit - buffer->cursor);
    }
    return (gc_object *)gc_span_take_slot(allocator, span_class);
}

#endif
