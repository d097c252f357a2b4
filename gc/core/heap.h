/* The heap: what all collectors share. The spaces belong to the collector. */
#ifndef GC_CORE_HEAP_H
#define GC_CORE_HEAP_H

#include "gc/base/gang.h"
#include "gc/base/reservation.h"
#include "gc/core/collector.h"
#include "gc/core/config.h"
#include "gc/core/counters.h"
#include "gc/core/weak.h"

/* Lets a sampler see the slow path of allocation. */
typedef struct {
    void (*before)(gc_thread *thread, gc_request request);
    gc_object *(*after)(gc_thread *thread, gc_request request, gc_object *object); /* may collect */
    void (*flush)(gc_thread *thread);                  /* before the thread's buffers are taken back */
    size_t (*withheld_bytes)(const gc_thread *thread); /* by which it has shortened them */
} gc_allocation_hooks;

struct gc_heap {
    gc_config config;
    gc_sizes sizes;
    gc_host host;
    const gc_collector_ops *collector;
    void *state;                      /* the collector's own */
    const gc_allocation_hooks *hooks; /* or NULL */

    gc_reservation reservation;
    gc_layouts layouts;
    gc_world world;
    gc_globals strong_globals, weak_globals;
    gc_references references;
    gc_gang gang;
    gc_counters counters;
    uint64_t stress_count;
    uint64_t *verified; /* the verifier's own mark bits */
};

/* NULL if the collector cannot have its memory. */
gc_heap *gc_heap_build(const gc_collector_ops *collector, const gc_config *config, const gc_sizes *sizes,
                       const gc_host *host, const gc_allocation_hooks *hooks);
/* In a pause. */
void gc_heap_check(gc_heap *heap);

/* The object that holds an address, or NULL outside the heap. */
GC_INLINE gc_object *gc_find_object(gc_heap *heap, uintptr_t address)
{
    return gc_reservation_holds(&heap->reservation, address) ? heap->collector->find_object(heap, address)
                                                             : NULL;
}

#endif
