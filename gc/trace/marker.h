/* One thread's marker. It works in batches, so that cache misses overlap and few branches depend on data:
 * it gathers what some grey objects refer to, sifts out those already marked, and shades the rest. */
#ifndef GC_TRACE_MARKER_H
#define GC_TRACE_MARKER_H

#include "gc/trace/greentea.h"
#include "gc/trace/mark.h"

#define GC_BATCH_OBJECTS 32
/* Larger objects are scanned in parts of this size, which can be shared out. */
#define GC_PART_BYTES (2 * GC_KIB)
#define GC_ENOUGH_FOUND 128 /* to be worth shading */
#define GC_FOUND_CAPACITY ((GC_BATCH_OBJECTS + 12) * (GC_PART_BYTES / sizeof(gc_ref) + 2) + GC_ENOUGH_FOUND)

/* An item of work is a reference, with above it 0 for a grey object, n for its n-th part, or this for
 * an object that may still be white. */
#define GC_ITEM_UNSHADED ((uint64_t)UINT32_MAX << 32)
/* Or it is this, of which there is one at most. It stands for the strong globals not yet read. */
#define GC_ITEM_GLOBALS (GC_ITEM_UNSHADED - 1)

typedef struct gc_marker {
    gc_visitor visitor; /* adds to `found` */
    gc_marking *marking;
    /* Copies of what the marking has, for the inner loops. */
    gc_heap *heap;
    const gc_spans *spans;
    uint64_t *marks;

    struct gc_marker *next_idle;
    bool shared; /* in this step, other threads may be setting mark bits */
    gc_worklist work;
    gc_stack discovered;
    gc_span_queue queue;
    gc_mark_counts counts; /* since they were last handed in */

    size_t waiting_count; /* grey objects that are being prefetched */
    gc_ref waiting[GC_BATCH_OBJECTS];
    size_t found_count;
    gc_ref found[GC_FOUND_CAPACITY];
} gc_marker;

gc_marker *gc_marker_create(gc_marking *marking);
void gc_marker_destroy(gc_marker *marker);
/* Does one batch. False if there was nothing to do. */
bool gc_marker_step(gc_marker *marker);
/* Puts all its work on its stack. */
void gc_marker_unload(gc_marker *marker);
/* Appends to `found` what the object refers to, or pushes its parts. */
void gc_marker_scan_unmasked(gc_marker *marker, gc_object *object);

/* Sets bits in a word of the mark bitmap, and returns those of them that were clear. */
GC_INLINE uint64_t gc_set_marks(uint64_t *word, uint64_t bits, bool shared)
{
    if (shared)
        return bits & ~__atomic_fetch_or(word, bits, __ATOMIC_RELAXED);
    uint64_t before = *word;
    *word = before | bits;
    return bits & ~before;
}

#endif
