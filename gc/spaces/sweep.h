/* Lazy sweeping: one cursor moves through the spans in address order, pushed on by whoever needs room.
 * Ending a marking touches no span, so it takes the same time in any heap. */
#ifndef GC_SPACES_SWEEP_H
#define GC_SPACES_SWEEP_H

#include "gc/spaces/spans.h"

/* With the world stopped. Makes every span unswept, but holds the sweep back: until gc_sweep_begin, dead
 * objects stay as they are and allocation takes only free pages. */
void gc_sweep_adopt_marks(gc_spans *spans, size_t marked_bytes);
/* Between those two: the object, or NULL if it is dead. `data` is the gc_spans. */
gc_object *gc_unswept_survivor(void *data, gc_object *object);
void gc_sweep_begin(gc_spans *spans);
/* With the lock held. False if there was nothing to sweep. */
bool gc_sweep_batch(gc_spans *spans);
/* The same, but it takes the lock. */
bool gc_sweep_some(gc_spans *spans);
void gc_sweep_finish(gc_spans *spans);
/* With the world stopped: all of the above. */
void gc_sweep_at_once(gc_spans *spans, size_t marked_bytes);
/* With the world stopped and every span swept: these spans' `live` bits have changed since. */
void gc_sweep_again(gc_spans *spans, const gc_stack *pages, size_t live_bytes);

/* Without the lock, so it may be a moment behind. */
GC_INLINE bool gc_sweep_is_under_way(const gc_spans *spans)
{
    return gc_peek(&spans->sweep_page) < gc_peek(&spans->sweep_end);
}

#endif
