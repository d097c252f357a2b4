#include "gc/spaces/bump_allocator.h"

#include <string.h>

#define FIRST_BUFFER_BYTES (2 * GC_KIB)
/* Zeroing a buffer brings it into the cache, where it should still be when its objects are made. */
#define LARGEST_BUFFER_BYTES (32 * GC_KIB)
#define LEAST_BUFFERS_PER_SPACE 64

gc_claim gc_bump_claim(gc_thread *thread, gc_bump_allocator *allocator, gc_bump_space *space, size_t bytes)
{
    gc_buffer *buffer = &thread->mutator.buffers[0];
    size_t left_bytes = buffer->limit - buffer->cursor, new_bytes = 0;
    if (left_bytes < bytes) {
        /* Buffers grow with use, so that many idle threads take little. */
        size_t most_bytes = gc_align_up(gc_bump_capacity(space) / LEAST_BUFFERS_PER_SPACE, GC_BLOCK_BYTES);
        allocator->buffer_bytes = gc_clamp(2 * allocator->buffer_bytes, FIRST_BUFFER_BYTES,
                                           gc_min(most_bytes, LARGEST_BUFFER_BYTES));
        bool same_space = allocator->space == space;
        gc_buffer refilled = same_space ? *buffer : (gc_buffer){0};
        new_bytes = gc_bump_refill(space, &refilled, bytes, allocator->buffer_bytes);
        if (new_bytes == 0)
            return (gc_claim){0};
        if (!same_space && left_bytes > 0)
            gc_bump_retire(allocator->space, buffer);
        *buffer = refilled;
        allocator->space = space;
        gc_count_allocated(thread, buffer->limit - buffer->cursor - left_bytes);
        gc_count_objects(thread);
    }
    buffer->cursor += bytes;
    return (gc_claim){buffer->cursor - bytes, buffer->limit - new_bytes, new_bytes};
}

void gc_bump_flush(gc_thread *thread, gc_bump_allocator *allocator)
{
    size_t left_bytes = gc_bump_retire(allocator->space, &thread->mutator.buffers[0]);
    if (left_bytes > 0) {
        gc_count_allocated(thread, -left_bytes);
        allocator->buffer_bytes /= 4;
    }
}

bool gc_bump_zero_in_steps(gc_thread *thread, gc_claim claim)
{
    const uint64_t *collections = &thread->heap->counters.totals.collections, before = gc_peek(collections);
    gc_bump_mark_gap(claim.address);
    for (size_t done = 0; done < claim.dirty_bytes; done += GC_LONG_ZEROING_BYTES) {
        gc_safepoint(&thread->mutator);
        if (gc_peek(collections) != before)
            return false;
        memset((char *)claim.dirty + done, 0, gc_min(claim.dirty_bytes - done, GC_LONG_ZEROING_BYTES));
    }
    return true;
}
