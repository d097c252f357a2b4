#include "gc/trace/pool.h"

#include <string.h>

#define MOST_ITEMS_AT_ONCE 4096
#define SPIN_NS 50000

void gc_pool_init(gc_pool *pool)
{
    gc_lock_init(&pool->lock);
    gc_condition_init(&pool->changed);
}

void gc_pool_free(gc_pool *pool)
{
    gc_stack_free(&pool->items);
}

static void announce_change(gc_pool *pool)
{
    gc_poke(&pool->hungry, false);
    gc_poke(&pool->changes, pool->changes + 1);
    pthread_cond_broadcast(&pool->changed);
}

void gc_pool_add(gc_pool *pool, const uint64_t *items, size_t count)
{
    if (count == 0)
        return;
    GC_LOCKED(&pool->lock);
    gc_stack_append(&pool->items, items, count);
    announce_change(pool);
}

void gc_pool_share(gc_pool *pool, gc_stack *stack)
{
    size_t count = gc_min(stack->count / 2, MOST_ITEMS_AT_ONCE), left = stack->count - count;
    gc_pool_add(pool, stack->items, count);
    /* A deep stack fills the gap from its top, so that sharing costs no more than what is shared. */
    size_t moved = left <= 2 * MOST_ITEMS_AT_ONCE ? left : count;
    memmove(stack->items, stack->items + stack->count - moved, moved * sizeof *stack->items);
    stack->count = left;
}

static bool is_finished(const gc_pool *pool)
{
    return pool->busy == 0 && pool->items.count == 0;
}

bool gc_pool_is_finished(gc_pool *pool)
{
    GC_LOCKED(&pool->lock);
    return is_finished(pool);
}

void gc_pool_join(gc_pool *pool)
{
    GC_LOCKED(&pool->lock);
    pool->busy++;
}

void gc_pool_leave(gc_pool *pool, gc_stack *stack)
{
    GC_LOCKED(&pool->lock);
    gc_stack_move(&pool->items, stack, stack->count);
    pool->busy--;
    announce_change(pool);
}

/* With the lock held before and after. */
static void spin_for_change(gc_pool *pool, uint64_t end_ns)
{
    unsigned changes = pool->changes;
    pthread_mutex_unlock(&pool->lock);
    while (gc_peek(&pool->changes) == changes && gc_clock_ns() < end_ns)
        gc_spin();
    pthread_mutex_lock(&pool->lock);
}

bool gc_pool_await(gc_pool *pool, gc_stack *stack, bool patient)
{
    GC_LOCKED(&pool->lock);
    pool->busy--;
    if (is_finished(pool))
        announce_change(pool);
    for (uint64_t end_ns = gc_clock_ns() + SPIN_NS; pool->items.count == 0;) {
        if (pool->busy == 0)
            return false;
        gc_poke(&pool->hungry, true);
        if (gc_clock_ns() < end_ns)
            spin_for_change(pool, end_ns);
        else if (patient)
            pthread_cond_wait(&pool->changed, &pool->lock);
        else
            return false;
    }
    pool->busy++;
    gc_stack_move(stack, &pool->items, gc_min(pool->items.count, MOST_ITEMS_AT_ONCE));
    return true;
}
