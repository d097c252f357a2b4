/* What a collector is to the rest of the library: one row of the registry.
 *
 * Nothing outside a collector's folder asks which one is running. It reads this row. Few of the functions are
 * called for each object, and none on a path that is inline. */
#ifndef GC_CORE_COLLECTOR_H
#define GC_CORE_COLLECTOR_H

#include "gc/core/world.h"

typedef struct {
    size_t bytes;
    bool has_slots, pinned;
} gc_request;

typedef struct {
    gc_collector_info info;
    /* Its own part of the heap, and of each thread. Both start as zeroes. */
    size_t state_bytes, thread_state_bytes;

    /* ---- Its life ---- */
    /* Given the largest heap, works out the other sizes. */
    void (*size)(const gc_config *config, gc_sizes *sizes);
    /* Reserves the heap's addresses and lays out its spaces. Even if that fails, `free` follows. */
    bool (*init)(gc_heap *heap);
    void (*free)(gc_heap *heap);
    /* Sets the new thread's barrier. */
    void (*attach)(gc_thread *thread);
    /* Takes back what a thread holds: its buffers above all. */
    void (*flush)(gc_thread *thread);
    /* Optional. What a thread holds to allocate from, besides its buffers. */
    size_t (*spare_bytes)(gc_thread *thread);
    /* Optional. After the thread's last flush. */
    void (*detach)(gc_thread *thread);

    /* ---- Allocating and collecting ---- */
    /* Zeroed memory, but for any of the collector's bits in its header; or NULL. May collect. */
    gc_object *(*allocate)(gc_thread *thread, gc_request request);
    /* These three are needed if it collects. */
    void (*collect)(gc_thread *thread, gc_extent extent, const char *cause);
    void (*release_memory)(gc_thread *thread, const char *cause);
    void (*stress)(gc_thread *thread, uint64_t round);
    /* Needed if it sets a mutator's frees_early. */
    void (*free_early)(gc_thread *thread, gc_object *object);

    /* ---- The slow paths of the barrier parts that it uses ---- */
    void (*log_value)(gc_thread *thread, gc_ref overwritten);
    void (*log_slot)(gc_thread *thread, void *slot, bool is_interior);
    /* Optional. In a pause, the library itself has stored this value in an empty slot. */
    void (*remember)(gc_heap *heap, gc_ref *slot, gc_object *value);

    /* ---- Questions ---- */
    /* The object that holds an address within the reservation. */
    gc_object *(*find_object)(gc_heap *heap, uintptr_t address);
    gc_space_kind (*space_of)(gc_heap *heap, const gc_object *object);
    /* Needed if it moves. The object is not pinned. */
    bool (*can_move)(gc_heap *heap, const gc_object *object);
    /* Needed if it is generational. */
    bool (*is_young)(gc_heap *heap, const gc_object *object);
    /* Fills in the sizes. Any thread, with the counters locked. */
    void (*measure)(gc_heap *heap, gc_stats *stats);
    void (*walk_regions)(gc_heap *heap, gc_region_fn *visit, void *data);
    /* Needed if it collects. */
    void (*walk_objects)(gc_heap *heap, gc_object_fn *visit, void *data);
    /* Optional. What gc_walk_remembered and gc_reference_count tell. */
    void (*walk_remembered)(gc_heap *heap, gc_remembered_fn *visit, void *data);
    unsigned (*reference_count)(gc_heap *heap, const gc_object *object);
    /* Optional. True if a request failed only for the way that the heap is divided, which `advice` then
     * tells. */
    bool (*blame_division)(gc_heap *heap, const gc_stats *stats, size_t bytes, char *advice,
                           size_t advice_bytes);
    /* Optional. The largest object that an empty heap could hold, if that is less than its size. */
    size_t (*largest_bytes)(gc_heap *heap, bool pinned);
    /* Optional. Why a full heap has less than its size in use, as words to follow "with N MiB in use". */
    const char *(*explain_unused)(const gc_stats *stats);
    /* Optional. The span heap, if it is the whole heap and the dead are still intact at each cycle event. */
    struct gc_spans *(*spans_for_census)(gc_heap *heap);

    /* ---- Verifying. Each is optional, and runs with the world stopped. ---- */
    /* These return what is wrong with an object that the verifier has reached, or with a slot of one; or
     * NULL. */
    const char *(*fault_in_object)(gc_heap *heap, const gc_object *object);
    const char *(*fault_in_slot)(gc_heap *heap, const void *slot, const void *target, bool is_interior);
    /* Aborts unless its own structures are sound. At the start and the end of each pause. */
    void (*check)(gc_heap *heap);
} gc_collector_ops;

#endif
