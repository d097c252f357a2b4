/* How tracers share work, and learn that there is none left.
 *
 * Each works from a private stack, with no atomics. One that runs dry raises `hungry`; the next to see
 * that puts the older half of its stack here, where the bigger pieces of the graph tend to be.
 *
 *   T1  Only a busy tracer holds work. So with none busy and the pool empty, the trace is over. */
#ifndef GC_TRACE_POOL_H
#define GC_TRACE_POOL_H

#include "gc/core/stack.h"
#include "gc/core/system.h"

typedef struct {
    bool hungry GC_CACHE_ALIGNED;
    pthread_mutex_t lock GC_CACHE_ALIGNED;
    pthread_cond_t changed;
    gc_stack items;
    unsigned busy;
    unsigned changes; /* what a waiter spins on */
} gc_pool;

void gc_pool_init(gc_pool *pool);
void gc_pool_free(gc_pool *pool);
/* Any thread, busy or not. */
void gc_pool_add(gc_pool *pool, const uint64_t *items, size_t count);
bool gc_pool_is_finished(gc_pool *pool);

/* Makes the caller busy. */
void gc_pool_join(gc_pool *pool);
/* For a busy caller with more than one item. */
void gc_pool_share(gc_pool *pool, gc_stack *stack);
/* For a busy caller that stops early: gives up all its items, and leaves. */
void gc_pool_leave(gc_pool *pool, gc_stack *stack);
/* For a busy caller with no work. Returns true with more, or false having left: because the trace is
 * over, or, unless `patient`, because none came within a few microseconds. */
bool gc_pool_await(gc_pool *pool, gc_stack *stack, bool patient);

GC_INLINE bool gc_pool_is_hungry(const gc_pool *pool)
{
    return gc_peek(&pool->hungry);
}

#endif
