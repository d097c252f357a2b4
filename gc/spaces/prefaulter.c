#include "gc/spaces/prefaulter.h"

/* A program that allocates less than this gets no thread and no extra memory. */
#define LEAST_USED_BYTES (2 * GC_HUGE_PAGE_BYTES)
#define AHEAD_BYTES (3 * GC_HUGE_PAGE_BYTES)
#define STACK_BYTES (256 * GC_KIB)

void gc_prefaulter_init(gc_prefaulter *prefaulter, const gc_heap *heap, const gc_bump_space *space)
{
    gc_lock_init(&prefaulter->lock);
    gc_condition_init(&prefaulter->asked);
    prefaulter->space = space;
    size_t skipped_bytes = gc_max(LEAST_USED_BYTES, heap->config.pretouch ? gc_bump_capacity(space) + 1 : 0);
    prefaulter->due = heap->sizes.cpus > 1 ? space->base + skipped_bytes : UINTPTR_MAX;
}

static void *serve(void *argument)
{
    gc_prefaulter *prefaulter = argument;
    GC_LOCKED(&prefaulter->lock);
    while (!prefaulter->quitting) {
        if (prefaulter->pages.count == 0) {
            pthread_cond_wait(&prefaulter->asked, &prefaulter->lock);
            continue;
        }
        uintptr_t page = gc_stack_pop(&prefaulter->pages);
        pthread_mutex_unlock(&prefaulter->lock);
        gc_populate(page, GC_HUGE_PAGE_BYTES);
        pthread_mutex_lock(&prefaulter->lock);
    }
    return NULL;
}

void gc_prefaulter_ask(gc_prefaulter *prefaulter)
{
    GC_LOCKED(&prefaulter->lock);
    uintptr_t top = gc_peek(&prefaulter->space->top);
    uintptr_t end = gc_min(top + AHEAD_BYTES, gc_peek(&prefaulter->space->end));
    gc_poke(&prefaulter->due, top + GC_HUGE_PAGE_BYTES);
    if (!prefaulter->is_started)
        prefaulter->is_started =
            gc_thread_start(&prefaulter->thread, "GC Prefaulter", STACK_BYTES, serve, prefaulter);
    uintptr_t page = gc_max(prefaulter->asked_end, gc_align_up(top, GC_HUGE_PAGE_BYTES));
    for (; prefaulter->is_started && page + GC_HUGE_PAGE_BYTES <= end; page += GC_HUGE_PAGE_BYTES)
        gc_stack_push(&prefaulter->pages, page);
    prefaulter->asked_end = page;
    pthread_cond_signal(&prefaulter->asked);
}

void gc_prefaulter_forget(gc_prefaulter *prefaulter, uintptr_t address)
{
    GC_LOCKED(&prefaulter->lock);
    prefaulter->pages.count = 0;
    if (address >= prefaulter->asked_end)
        return;
    prefaulter->asked_end = gc_align_up(address, GC_HUGE_PAGE_BYTES);
    gc_poke(&prefaulter->due, gc_max(address, prefaulter->space->base + LEAST_USED_BYTES));
}

void gc_prefaulter_free(gc_prefaulter *prefaulter)
{
    if (!prefaulter->is_started)
        return;
    pthread_mutex_lock(&prefaulter->lock);
    prefaulter->quitting = true;
    pthread_cond_signal(&prefaulter->asked);
    pthread_mutex_unlock(&prefaulter->lock);
    pthread_join(prefaulter->thread, NULL);
    gc_stack_free(&prefaulter->pages);
}
