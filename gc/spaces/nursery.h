/* Generations in a span heap, where nothing moves: an object is old if it has a `live` bit, and young if not.
 *
 * So the nursery is not a place, but the free slots of whichever spans have been handed to threads since the
 * last collection. A minor collection gives `live` bits to the young objects that the roots and the logged
 * slots reach, and sweeps only those spans. How it finds them is up to the collector; this is all the rest.
 *
 * The nursery may take all the room that old objects leave (Appel, 1989). When that has shrunk to a quarter
 * of what the last major collection left, another is due. */
#ifndef GC_SPACES_NURSERY_H
#define GC_SPACES_NURSERY_H

#include "gc/spaces/slot_log.h"
#include "gc/spaces/span_allocator.h"

/* One pause, which ends with gc_nursery_end_minor or gc_nursery_end_major. */
typedef void gc_nursery_collect_fn(gc_heap *heap, gc_extent extent, const char *cause, bool forced);

/* It must come first in the collector's state. */
typedef struct {
    gc_spans spans;
    gc_shared_cache shared_cache;
    gc_nursery_collect_fn *collect;
    uint64_t *logged_slots;
    gc_slot_log detached_log; /* of threads that are gone */
    uint64_t log_bytes;       /* of all threads */
    unsigned side_bits;       /* for each granule, besides those of any span heap */

    pthread_mutex_t lock;
    gc_stack changed_spans; /* their first pages */
    uint8_t *is_changed;    /* by page */
    /* A minor collection must keep these. One may be the owner of a layout, whose instances it does not
     * trace. */
    gc_stack young_pinned;

    size_t old_bytes;
    uint64_t old_objects;
    size_t wanted_bytes; /* the capacity that the last major collection asked for */
    size_t capacity_bytes, room_after_major_bytes;
    size_t trigger_bytes; /* the use at which the next collection comes */
} gc_nursery;

typedef struct {
    gc_span_allocator allocator;
    gc_slot_log log;
} gc_nursery_thread;

bool gc_nursery_init(gc_heap *heap, gc_nursery_collect_fn *collect);
/* Zeroed, and indexed by reference. It is treated as the heap is, and counted as metadata. */
void *gc_nursery_add_table(gc_nursery *nursery, unsigned granule_bits);
void gc_nursery_free(gc_nursery *nursery);

/* ---- For a collection ---- */

/* What the logged slots of all threads hold now, and what they held at the last collection. */
void gc_nursery_new_values(gc_nursery *nursery, gc_refs_fn *visit, void *data);
void gc_nursery_old_values(gc_nursery *nursery, gc_refs_fn *visit, void *data);
/* The span at this address has lost an old object, so it is to be swept too. */
void gc_nursery_note_change(gc_nursery *nursery, uintptr_t address);
/* After a major marking: the bytes of the young objects that it reached. */
size_t gc_nursery_young_marked(const gc_nursery *nursery);
/* Once the `live` bits, or for a major collection the marks, show what survives, and it comes to so much. */
void gc_nursery_end_minor(gc_nursery *nursery, size_t live_bytes, uint64_t live_objects);
void gc_nursery_end_major(gc_nursery *nursery, size_t live_bytes, uint64_t live_objects);

/* ---- For the collector's row ---- */

void gc_nursery_size(const gc_config *config, gc_sizes *sizes);
void gc_nursery_attach(gc_thread *thread);
void gc_nursery_flush(gc_thread *thread);
size_t gc_nursery_spare_bytes(gc_thread *thread);
void gc_nursery_detach(gc_thread *thread);
void gc_nursery_log_slot(gc_thread *thread, void *slot, bool is_interior);
gc_object *gc_nursery_allocate(gc_thread *thread, gc_request request);
void gc_nursery_collect(gc_thread *thread, gc_extent extent, const char *cause);
void gc_nursery_release_memory(gc_thread *thread, const char *cause);
void gc_nursery_stress(gc_thread *thread, uint64_t round);

/* nursery_queries.c */
gc_object *gc_nursery_find_object(gc_heap *heap, uintptr_t address);
gc_space_kind gc_nursery_space_of(gc_heap *heap, const gc_object *object);
bool gc_nursery_is_young(gc_heap *heap, const gc_object *object);
void gc_nursery_measure(gc_heap *heap, gc_stats *stats);
void gc_nursery_walk_regions(gc_heap *heap, gc_region_fn *visit, void *data);
void gc_nursery_walk_objects(gc_heap *heap, gc_object_fn *visit, void *data);
void gc_nursery_walk_remembered(gc_heap *heap, gc_remembered_fn *visit, void *data);
const char *gc_nursery_fault_in_object(gc_heap *heap, const gc_object *object);
const char *gc_nursery_fault_in_slot(gc_heap *heap, const void *slot, const void *target, bool is_interior);
void gc_nursery_check(gc_heap *heap);

/* clang-format off */
#define GC_NURSERY_OPS                                  \
    .thread_state_bytes = sizeof(gc_nursery_thread),    \
    .size = gc_nursery_size,                            \
    .attach = gc_nursery_attach,                        \
    .flush = gc_nursery_flush,                          \
    .spare_bytes = gc_nursery_spare_bytes,              \
    .detach = gc_nursery_detach,                        \
    .allocate = gc_nursery_allocate,                    \
    .collect = gc_nursery_collect,                      \
    .release_memory = gc_nursery_release_memory,        \
    .stress = gc_nursery_stress,                        \
    .log_slot = gc_nursery_log_slot,                    \
    .find_object = gc_nursery_find_object,              \
    .space_of = gc_nursery_space_of,                    \
    .is_young = gc_nursery_is_young,                    \
    .measure = gc_nursery_measure,                      \
    .walk_regions = gc_nursery_walk_regions,            \
    .walk_objects = gc_nursery_walk_objects,            \
    .fault_in_object = gc_nursery_fault_in_object,      \
    .fault_in_slot = gc_nursery_fault_in_slot,          \
    .check = gc_nursery_check
/* clang-format on */

GC_INLINE gc_nursery *gc_nursery_of(const gc_heap *heap)
{
    return heap->state;
}

#endif
