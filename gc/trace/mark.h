/* Marking, for every collector that has a span heap: alone or in parallel, in a pause or beside the mutators.
 *
 * White objects have no mark bit. Grey ones have it, and wait in some marker's stack or span queue or
 * in the pool; black ones have been scanned. An object in a span without slots is never read. */
#ifndef GC_TRACE_MARK_H
#define GC_TRACE_MARK_H

#include "gc/spaces/spans.h"
#include "gc/trace/kernels.h"
#include "gc/trace/pool.h"
#include "gc/trace/references.h"

typedef struct {
    uint64_t work;                       /* objects scanned plus references found: the pacer's unit */
    uint64_t bytes, objects;             /* in the span heap, by slot size */
    uint64_t young_bytes, young_objects; /* in bump spaces, which lie below it */
    uint64_t single_visits, sparse_visits, dense_visits, sparse_objects, dense_objects, scanned_objects;
} gc_mark_counts;

typedef struct {
    gc_pool pool;
    gc_heap *heap;
    gc_spans *spans;
    uint32_t number; /* of markings so far */
    uint64_t *marks; /* the bitmap that this marking sets */
    gc_discovered discovered;
    const gc_kernels *kernels;
    bool concurrent;                 /* mutators set mark bits too, and add work */
    bool gives_way;                  /* those in gc_mark_all offer their CPUs to other threads as they go */
    gc_global_block *unread_globals; /* for the marker that has GC_ITEM_GLOBALS */
    gc_stack roots;
    size_t stack_bytes; /* walked to find them */
    unsigned threads;   /* the most that worked at once */
    uint64_t assist_ns; /* CPU time in gc_mark_some, since the heap was made */

    pthread_mutex_t lock;
    struct gc_marker *idle_markers;
    gc_mark_counts counts;
} gc_marking;

void gc_marking_init(gc_marking *marking, gc_spans *spans);
void gc_marking_free(gc_marking *marking);

/* With the world stopped and every span swept. Notes the roots and reads no object. A GC_COLLECT_ALL marking
 * leaves the globals to the markers. A GC_COLLECT_YOUNG one adds to the span heap's `live` bits, so it stops
 * at whatever has lived through an earlier one. */
void gc_mark_begin(gc_marking *marking, gc_extent extent, bool concurrent);
/* Marks until no work is left anywhere, calling in helpers up to `threads` in all if there is much. */
void gc_mark_all(gc_marking *marking, unsigned threads);
/* Marks until `budget` work is done, `*interrupt` is set, or none is to be had. Returns the work done. */
uint64_t gc_mark_some(gc_marking *marking, uint64_t budget, const bool *interrupt);
/* Any thread. Makes sure that these objects get marked. */
void gc_mark_later(gc_marking *marking, const gc_ref *refs, size_t count);
/* With the world stopped and no work left. True if there are objects to finalize, and so more work. */
bool gc_mark_finalizable(gc_marking *marking);
/* With the world stopped: all of the above, with every thread allowed. */
void gc_mark_stopped(gc_marking *marking);
/* Once it is over: what it came to. Adds Green Tea's counts to the statistics. */
gc_mark_counts gc_mark_end(gc_marking *marking);
/* The rest of a marking that takes one pause: those two, then clearing references and weak globals. */
gc_mark_counts gc_mark_finish(gc_marking *marking, gc_extent extent);

#endif
