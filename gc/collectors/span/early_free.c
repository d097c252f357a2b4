#include "gc/collectors/span/early_free.h"

#include <string.h>

#define ALWAYS_CHECKED_FREES 64

static void count_free(gc_thread *thread, size_t bytes)
{
    thread->mutator.freed_bytes += bytes;
    thread->mutator.freed_objects++;
}

/* The slot is poisoned and never reused, so any later retrace that reaches it fails. The first frees,
 * and ever fewer of the later ones, also bring on such a retrace at the thread's next allocation. */
static GC_NOINLINE void free_for_checking(gc_thread *thread, gc_object *object)
{
    size_t bytes = gc_size_of(&thread->heap->layouts, object);
    if (object->header == GC_POISONED_HEADER)
        gc_fatal("%p was freed early twice", (void *)object);
    memset(object, GC_POISON, bytes);
    gc_count(&thread->heap->counters.freed_early_bytes, bytes);
    gc_count(&thread->heap->counters.freed_early_objects, 1);

    uint64_t count = ++gc_span_thread_of(thread)->checked_frees;
    if (count <= ALWAYS_CHECKED_FREES || count % (gc_bit(63 - __builtin_clzll(count)) / 4) == 0) {
        gc_span_thread_of(thread)->wants_verify = true;
        gc_thread_flush(thread);
    }
}

/* Its pages go straight back, but not while a marker or the clearing of references may look them up. */
static GC_NOINLINE void free_large(gc_thread *thread, gc_object *object)
{
    gc_counters *counters = &thread->heap->counters;
    if (gc_phase_of(thread->heap) != GC_IDLE)
        return;
    gc_count(&counters->freed_early_bytes,
             gc_spans_free_large(&gc_cycles_of(thread->heap)->spans, (uintptr_t)object));
    gc_count(&counters->freed_early_objects, 1);
    gc_count(&counters->dead_objects, 1);
}

static void reuse_next(gc_thread *thread, unsigned span_class, uintptr_t slot, size_t slot_bytes)
{
    gc_buffer *buffer = &thread->mutator.buffers[span_class];
    if (slot + slot_bytes != buffer->cursor) {
        if (buffer->cursor < buffer->limit) {
            *(gc_listed_run *)buffer->cursor = (gc_listed_run){
                gc_span_thread_of(thread)->spare_runs[span_class], buffer->limit - buffer->cursor};
            gc_span_thread_of(thread)->spare_runs[span_class] = gc_encode((gc_object *)buffer->cursor);
        }
        buffer->limit = slot + slot_bytes;
    }
    buffer->cursor = slot;
    gc_span_thread_of(thread)->allocator.cache.in_use = true;
}

void gc_span_free_early(gc_thread *thread, gc_object *object)
{
    gc_heap *heap = thread->heap;
    gc_cycles *cycles = gc_cycles_of(heap);
    unsigned span_class = gc_class_at(&cycles->spans, (uintptr_t)object);
    size_t slot_bytes = cycles->spans.classes.slot_bytes[span_class];
    if ((!gc_class_is_large(span_class) && slot_bytes < heap->config.early_free_min_bytes) ||
        (gc_is_marking(&thread->mutator) && gc_class_has_slots(span_class)))
        return;
    if (GC_UNLIKELY(heap->config.verify)) {
        free_for_checking(thread, object);
    } else if (gc_class_is_large(span_class)) {
        if (gc_size_of(&heap->layouts, object) >= heap->config.early_free_min_bytes)
            free_large(thread, object);
    } else {
        if (gc_is_marking(&thread->mutator))
            __atomic_fetch_or(&cycles->spans.marks[gc_encode(object) / 64], gc_bit(gc_encode(object)),
                              __ATOMIC_RELAXED);
        gc_zero_slots((uintptr_t)object, slot_bytes);
        reuse_next(thread, span_class, (uintptr_t)object, slot_bytes);
        count_free(thread, slot_bytes);
    }
}

void gc_drop_spare_runs(gc_thread *thread)
{
    size_t bytes = 0;
    for (unsigned span_class = GC_FIRST_SMALL_CLASS; span_class < GC_BUFFERS; span_class++) {
        for (gc_ref ref = gc_span_thread_of(thread)->spare_runs[span_class]; ref != 0;) {
            gc_listed_run *run = (gc_listed_run *)gc_decode(ref);
            bytes += run->size_bytes;
            ref = run->next;
            *run = (gc_listed_run){0}; /* or a walk of the heap would take it for a header */
        }
        gc_span_thread_of(thread)->spare_runs[span_class] = 0;
    }
    gc_count_allocated(thread, -bytes);
}

size_t gc_span_spare_bytes(gc_thread *thread)
{
    const gc_span_allocator *allocator = &gc_span_thread_of(thread)->allocator;
    size_t bytes = gc_cache_spare_bytes(allocator->spans, &allocator->cache);
    for (unsigned span_class = GC_FIRST_SMALL_CLASS; span_class < GC_BUFFERS; span_class++)
        bytes += gc_listed_bytes(gc_span_thread_of(thread)->spare_runs[span_class]);
    return bytes;
}
