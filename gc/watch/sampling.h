/* Samples allocation at no cost to the inline path, by hiding the end of a buffer.
 *
 * Each buffer counts down the bytes to its next sample point. Points are about a mean apart, at random
 * distances so that they fall in step with no loop. The object that covers a point cannot fit under the
 * shortened limit, comes the slow way, and stands for a mean's worth of bytes. One that is larger than any
 * distance is always sampled, and stands for itself. The collectors never see a shortened buffer. */
#ifndef GC_WATCH_SAMPLING_H
#define GC_WATCH_SAMPLING_H

#include "gc/core/heap.h"

/* These two go around the collector's own allocation. The second may collect. */
void gc_sampling_suspend(gc_thread *thread, gc_request request);
gc_object *gc_sampling_resume(gc_thread *thread, gc_request request, gc_object *object);
/* Before the thread's buffers are taken back. */
void gc_sampling_flush(gc_thread *thread);

#endif
