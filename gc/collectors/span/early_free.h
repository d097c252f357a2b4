/* Early free: a slot that the host has proved dead becomes the next one that its thread allocates.
 *
 * It is zeroed and made the current run of its class; the run it replaces waits on a list, linked through
 * its own first bytes. No bitmap or count changes, so to the collector the slot never stopped being in
 * use. Whatever is on the lists when a pause begins is left to the sweep.
 *
 * While marking, an object with slots is not freed: a marker may have it queued, and what it refers to
 * is part of the snapshot. One without is never read, and only has to be marked for its next use. */
#ifndef GC_COLLECTORS_SPAN_EARLY_FREE_H
#define GC_COLLECTORS_SPAN_EARLY_FREE_H

#include "gc/collectors/span/cycle.h"

void gc_span_free_early(gc_thread *thread, gc_object *object);
/* Before the thread's cache is flushed. */
void gc_drop_spare_runs(gc_thread *thread);
/* In the runs that wait, and those of its spans that are not yet opened. */
size_t gc_span_spare_bytes(gc_thread *thread);

#endif
