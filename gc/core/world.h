/* The mutators, and stopping them.
 *
 * A mutator sets `blocked` and then reads `stop_requested`; whoever stops the world does the reverse.
 * Both are sequentially consistent, so at least one of them sees the other.
 *
 *   - Only the holder of `turn` stops the world, or changes the list of mutators.
 *   - A mutator waits for `turn` blocked, so waiting holds up no pause.
 *   - Turns come in the order asked for, and no pause begins until those parked by the last one have
 *     woken. So a thread that collects in a loop starves no other. */
#ifndef GC_CORE_WORLD_H
#define GC_CORE_WORLD_H

#include "gc/base/stack.h"
#include "gc/base/system.h"
#include "gc/core/stalls.h"

/* All of a mutator. */
typedef struct gc_thread {
    gc_mutator mutator;
    gc_heap *heap;
    void *data;
    struct gc_thread *next, **link;
    unsigned number; /* from 1, in the order of attaching */
    bool blocked;
    bool has_run;         /* since `stack_roots` was filled */
    gc_stack stack_roots; /* what its stack referred to then */
    gc_stalls stalls;
    struct gc_handle_block *handles;
    uint64_t counted_objects;   /* how much of allocated_objects is in the heap's totals */
    uint64_t counted_bytes;     /* its share of the heap's allocated_bytes */
    char failure[160];          /* why its last allocation failed, if not for a full heap */
    struct gc_sampler *sampler; /* NULL unless the host samples */
    uint64_t state[];           /* the collector's own */
} gc_thread;

typedef struct {
    gc_fair_lock turn;
    gc_thread *threads;
    unsigned thread_count, attached_count;
    bool is_hosts_stop; /* for its own needs, so waiting it out is no stall */
    uint64_t stop_ns;   /* when the current pause was asked for */
    unsigned running;   /* how many mutators it had to stop, its caller included */
    bool may_spin;      /* they all have a CPU, so busy waiting delays nobody */

    pthread_mutex_t lock;
    pthread_cond_t arrived, resumed;
    unsigned parked;
    uint64_t resumed_ns;
} gc_world;

void gc_world_init(gc_world *world);
void gc_world_check(const gc_world *world); /* while it is stopped */
/* `self` is the caller's running mutator, or NULL. Other pauses may come first. */
void gc_world_take_turn(gc_heap *heap, gc_thread *self);
void gc_world_end_turn(gc_heap *heap);
/* For one of many threads that may want the same done: true after waiting for the turn under way to end,
 * false if there is none. Were they to queue, each would wait for all before it to be given a CPU. */
bool gc_world_sit_out_turn(gc_thread *self);
void gc_world_stop(gc_heap *heap, gc_thread *self);
void gc_world_resume(gc_heap *heap);
/* Takes a turn and stops the world, to collect. gc_resume_world undoes both. */
void gc_world_stop_to_collect(gc_thread *self);
/* Takes back a stopped mutator's buffers, and counts what it allocated. */
void gc_thread_flush(gc_thread *thread);
void gc_world_flush(gc_heap *heap);

GC_INLINE gc_thread *gc_thread_of(gc_mutator *mutator)
{
    return (gc_thread *)mutator;
}

#endif
