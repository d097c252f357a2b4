#include "gc/watch/sampling.h"

typedef struct {
    size_t left_bytes;   /* to the next point, from `cursor` */
    size_t weight_bytes; /* of that point; 0 before the buffer's first use */
    uintptr_t cursor;    /* 0 while the buffer is whole */
    uintptr_t limit;
} countdown;

typedef struct gc_sampler {
    uint64_t random;
    size_t mean_bytes;
    countdown countdowns[GC_BUFFERS];
} gc_sampler;

static size_t random_below(gc_sampler *sampler, size_t bound)
{
    sampler->random = sampler->random * 6364136223846793005u + 1442695040888963407u;
    return (sampler->random >> 32) % bound;
}

static void make_whole(gc_thread *thread, unsigned index)
{
    countdown *next = &thread->sampler->countdowns[index];
    gc_buffer *buffer = &thread->mutator.buffers[index];
    if (next->cursor == 0)
        return;
    next->left_bytes -= buffer->cursor - next->cursor;
    next->cursor = 0;
    buffer->limit = next->limit;
}

static void flush(gc_thread *thread)
{
    for (unsigned index = 0; index < GC_BUFFERS; index++)
        make_whole(thread, index);
}

static size_t withheld_bytes(const gc_thread *thread)
{
    size_t bytes = 0;
    for (unsigned index = 0; index < GC_BUFFERS; index++) {
        const countdown *next = &thread->sampler->countdowns[index];
        if (next->cursor != 0)
            bytes += next->limit - thread->mutator.buffers[index].limit;
    }
    return bytes;
}

static void suspend(gc_thread *thread, gc_request request)
{
    if (thread->sampler == NULL) {
        thread->sampler = gc_reallocate(NULL, sizeof *thread->sampler);
        *thread->sampler = (gc_sampler){gc_peek(&thread->heap->counters.allocated_bytes), .mean_bytes = 1};
    }
    make_whole(thread, gc_route_of(&thread->heap->layouts, request.bytes, request.has_slots).buffer);
}

/* Returns the weight of the points that the slot covers. */
static size_t count_down(gc_sampler *sampler, countdown *next, size_t slot_bytes)
{
    size_t mean = sampler->mean_bytes, weight_bytes = 0;
    if (next->weight_bytes == 0)
        *next = (countdown){.left_bytes = random_below(sampler, mean), .weight_bytes = mean};
    if (slot_bytes > mean + mean / 2)
        return slot_bytes;
    while (next->left_bytes < slot_bytes) {
        weight_bytes += next->weight_bytes;
        next->weight_bytes = mean;
        next->left_bytes += mean - mean / 2 + random_below(sampler, mean | 1);
    }
    next->left_bytes -= slot_bytes;
    return weight_bytes;
}

static gc_object *resume(gc_thread *thread, gc_request request, gc_object *object)
{
    gc_heap *heap = thread->heap;
    gc_sampler *sampler = thread->sampler;
    gc_route route = gc_route_of(&heap->layouts, request.bytes, request.has_slots);
    countdown *next = &sampler->countdowns[route.buffer];
    size_t weight_bytes = count_down(sampler, next, route.slot_bytes);

    gc_buffer *buffer = &thread->mutator.buffers[route.buffer];
    next->cursor = buffer->cursor;
    next->limit = buffer->limit;
    buffer->limit = gc_min(buffer->limit, buffer->cursor + next->left_bytes);
    if (weight_bytes == 0)
        return object;

    GC_SCOPE(&thread->mutator);
    gc_handle held = gc_hold(&thread->mutator, object);
    size_t mean_bytes =
        heap->host.on_sample(thread->data, held, weight_bytes * request.bytes / route.slot_bytes);
    sampler->mean_bytes = gc_max(sampler->mean_bytes, mean_bytes);
    return *held;
}

const gc_allocation_hooks gc_sampling_hooks = {suspend, resume, flush, withheld_bytes};
