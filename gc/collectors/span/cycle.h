/* One cycle of `span`: Go's, with a snapshot at the beginning (Yuasa, 1990).
 *
 *   pause  Sweep termination: note the threads' roots, turn the barrier on.
 *          Mark, in the background and by assists.
 *   pause  Mark termination: empty the barrier's logs. If that turns up much work, resume and try again.
 *          Clear references and weak globals; then sweep, lazily and in the background.
 *
 * Any thread may take a cycle to its next step, so none waits for another to be scheduled. Pauses are best
 * left to a mutator that is allocating, as that is one thread less to stop and wake.
 *
 * While the marking is well ahead of the pacer, the background gives its CPU to any thread that wants it.
 *
 *   - Whatever was reachable at the first pause gets marked: the threads' roots are read then, and
 *     afterwards each store logs what it overwrites. So those need no barrier and no second look.
 *   - Strong globals are read while marking, however many there are. Destroying one logs what it held.
 *   - Objects made while marking are born marked, and are never scanned.
 *   - Reading a referent or a weak global while marking logs it, as it may not be in the snapshot. */
#ifndef GC_COLLECTORS_SPAN_CYCLE_H
#define GC_COLLECTORS_SPAN_CYCLE_H

#include "gc/collectors/span/pacer.h"
#include "gc/core/barrier.h"
#include "gc/spaces/span_allocator.h"

typedef enum { GC_IDLE, GC_MARKING, GC_CLEARING } gc_phase;

typedef struct {
    const char *cause;
    bool forced;
    bool out_of_room;
    bool quarantines; /* what it frees */
} gc_reason;

typedef struct {
    gc_spans spans;
    gc_shared_cache shared_cache;
    gc_marking marking;

    gc_phase phase;             /* sweeping goes on while GC_IDLE */
    uint64_t started, finished; /* counts of cycles */
    bool has_starter;           /* a mutator is on its way to start the next */
    gc_pacer pacer;

    /* The cycle under way. */
    gc_reason reason;
    gc_cycle_event report;
    gc_pause last_pause;
    bool wants_finish, wants_clearing; /* the next step, for whoever comes first */
    uint64_t start_objects, start_cpu_ns, start_assist_ns, paused_mark_ns;
    uint64_t assisted_work, waited_ns;
    unsigned assisting, waiting;
    unsigned unpaced_flushes; /* of barrier logs, since an allocation last found marking ahead */
    unsigned background_threads;

    pthread_mutex_t lock;
    pthread_cond_t ended, background_wanted;
    uint64_t ended_ns;
    pthread_t background;
    bool has_background, wants_background, quitting;
    size_t highest_goal_bytes; /* since memory was last released */
} gc_cycles;

#define GC_LOG_ENTRIES 256

/* The collector's part of a thread. */
typedef struct {
    gc_span_allocator allocator;
    gc_ref log[GC_LOG_ENTRIES]; /* what the marker must not miss */

    /* For early free. */
    gc_ref spare_runs[GC_BUFFERS];
    uint64_t checked_frees;
    bool wants_verify;
} gc_span_thread;

/* `self` is the caller's mutator, or NULL. Does nothing if a cycle has started since it read `started`,
 * or one is under way. Without concurrent marking, runs the whole cycle. */
void gc_cycle_start(gc_heap *heap, gc_thread *self, uint64_t started, gc_reason reason);
/* Ends the marking, if its work is done. */
void gc_cycle_try_finish(gc_heap *heap, gc_thread *self);
/* Clears references and ends the cycle, if that is due and nobody else has begun to. */
bool gc_cycle_try_clear(gc_heap *heap);
/* A whole cycle in one pause. The world is stopped and no cycle is under way. */
void gc_cycle_run_stopped(gc_heap *heap, gc_reason reason);

/* ---- assist.c: what a mutator does for the collector. Each may collect. ---- */

/* Does about `work` of the marking, or else waits a little for it to be done. */
void gc_cycle_assist(gc_thread *thread, uint64_t work);
/* Helps until the cycle under way, if there is one, is over. */
void gc_cycle_await(gc_thread *thread);
/* Sees a cycle through that starts after this call. */
void gc_cycle_run(gc_thread *thread, gc_reason reason);
/* These two do not collect. */
void gc_log_value(gc_thread *thread, gc_ref ref);
void gc_flush_log(gc_thread *thread);

/* ---- background.c ---- */

void gc_background_wake(gc_heap *heap);
void gc_background_stop(gc_heap *heap);
/* Tells the background markers whether there is time to give way to the program's threads. */
void gc_background_pace(gc_heap *heap, bool has_time);
/* Gives back free pages beyond `keep_bytes`, for `most_ns` at most. False if there are more to give. */
bool gc_release_pages(gc_heap *heap, size_t keep_bytes, uint64_t most_ns);

GC_INLINE gc_cycles *gc_cycles_of(const gc_heap *heap)
{
    return heap->state;
}

GC_INLINE gc_span_thread *gc_span_thread_of(gc_thread *thread)
{
    return (gc_span_thread *)thread->state;
}

GC_INLINE gc_phase gc_phase_of(const gc_heap *heap)
{
    return gc_acquire(&gc_cycles_of(heap)->phase);
}

#endif
