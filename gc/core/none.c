/* The collector that never collects: one bump space. It is the zero that overheads are measured from. */
#include "gc/core/heap.h"

#include <stdlib.h>

static gc_bump_space *space_of_heap(const gc_heap *heap)
{
    return heap->collector;
}

static bool init(gc_heap *heap)
{
    if (!gc_heap_reserve(heap, heap->sizes.max.heap_bytes, 0))
        return false;
    gc_bump_space *space = heap->collector = gc_reallocate(NULL, sizeof *space);
    *space = (gc_bump_space){heap->base, heap->base, heap->spans_base, 0, heap->block_starts};
    if (heap->config.pretouch)
        gc_touch(heap->base, heap->sizes.initial.heap_bytes);
    return true;
}

static void free_space(gc_heap *heap)
{
    free(heap->collector);
}

static void attach(gc_thread *thread)
{
    (void)thread;
}

/* Memory that is used only once is still zero. */
static gc_object *allocate(gc_thread *thread, gc_request request)
{
    return (gc_object *)gc_claim_from_bump(thread, space_of_heap(thread->heap), request.bytes).address;
}

static void collect(gc_thread *thread, gc_extent extent, const char *cause)
{
    (void)thread, (void)extent, (void)cause;
}

static void release_memory(gc_thread *thread, const char *cause)
{
    (void)thread, (void)cause;
}

static void stress(gc_thread *thread, uint64_t round)
{
    (void)thread, (void)round;
}

static void measure(gc_heap *heap, gc_stats *stats)
{
    stats->used.old = stats->in_use_bytes = gc_bump_used(space_of_heap(heap));
    stats->capacity.old =
        gc_max(heap->sizes.initial.heap_bytes, gc_align_up(stats->used.old, GC_HUGE_PAGE_BYTES));
    stats->max_capacity.old = stats->goal_bytes = heap->sizes.max.heap_bytes;
    stats->metadata_bytes = stats->used.old / GC_BLOCK_BYTES * sizeof(gc_ref);
}

static gc_space_kind space_of(gc_heap *heap, uintptr_t address)
{
    (void)heap, (void)address;
    return GC_SPACE_EDEN;
}

static void walk_regions(gc_heap *heap, gc_region_fn *visit, void *data)
{
    gc_bump_report(space_of_heap(heap), GC_SPACE_EDEN, visit, data);
}

const gc_plan gc_none_plan = {
    .init = init,
    .free = free_space,
    .attach = attach,
    .flush = gc_retire_bump_buffer,
    .allocate = allocate,
    .collect = collect,
    .release_memory = release_memory,
    .stress = stress,
    .measure = measure,
    .space_of = space_of,
    .walk_regions = walk_regions,
};
