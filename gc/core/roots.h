/* Where tracing starts: the host's own roots, each mutator's handles, and the globals.
 *
 * A table of globals keeps a list of the entries that may hold young objects, so that a young
 * collection need not look at the others. */
#ifndef GC_CORE_ROOTS_H
#define GC_CORE_ROOTS_H

#include "gc/core/object.h"
#include "gc/core/world.h"

#define GC_GLOBALS_PER_BLOCK 256

typedef struct gc_global_block gc_global_block;

typedef struct {
    pthread_mutex_t lock;
    gc_global_block *blocks; /* only ever added to, at the front */
    gc_stack free, young;
    size_t count;
} gc_globals;

/* A collection's verdict on each object. */
typedef struct {
    gc_object *(*survivor)(void *data, gc_object *object); /* where it is now, or NULL if it is dead */
    void *data;
} gc_liveness;

GC_INLINE gc_object *gc_survivor(gc_liveness liveness, gc_object *object)
{
    return liveness.survivor(liveness.data, object);
}

void gc_globals_init(gc_globals *globals);
void gc_globals_free(gc_globals *globals);
void gc_globals_check(gc_globals *globals);
void gc_handles_free(gc_thread *thread);

/* The strong roots, with the world stopped. GC_COLLECT_YOUNG leaves out globals known to be old. */
void gc_visit_roots(gc_heap *heap, gc_extent extent, gc_visitor *visitor);
/* Appends to `refs` what the strong roots refer to, globals aside. Where objects never move, that is still
 * known for the stack of a thread that has not run. Returns the bytes of stack that had to be walked. */
size_t gc_snapshot_roots(gc_heap *heap, gc_stack *refs);
void gc_snapshot_globals(gc_heap *heap, gc_extent extent, gc_stack *refs);
void gc_visit_globals(gc_heap *heap, gc_globals *globals, gc_extent extent, gc_visitor *visitor);
/* Mutators may be running. Returns the next block, or NULL. */
gc_global_block *gc_visit_global_block(gc_global_block *block, gc_visitor *visitor);
/* Updates or clears the weak globals. For GC_COLLECT_ALL, mutators may be running. */
void gc_sweep_weak_globals(gc_heap *heap, gc_extent extent, gc_liveness liveness);

#endif
