/* A thread that has the system supply a bump space's pages shortly before its top gets there, so that the
 * kernel zeroes them on a core that would be idle. It changes no contents, so it needs no agreement with
 * their users. */
#ifndef GC_SPACES_PREFAULTER_H
#define GC_SPACES_PREFAULTER_H

#include "gc/spaces/bump.h"

typedef struct {
    const gc_bump_space *space;
    uintptr_t due; /* ask again when the top gets here */
    pthread_mutex_t lock;
    pthread_cond_t asked;
    pthread_t thread;
    bool is_started, quitting;
    uintptr_t asked_end;
    gc_stack pages; /* the furthest comes first, so that it and a mutator who has caught up share the work */
} gc_prefaulter;

void gc_prefaulter_init(gc_prefaulter *prefaulter, const gc_heap *heap, const gc_bump_space *space);
void gc_prefaulter_free(gc_prefaulter *prefaulter);
void gc_prefaulter_ask(gc_prefaulter *prefaulter);
/* The space's pages from here on are about to be given back. */
void gc_prefaulter_forget(gc_prefaulter *prefaulter, uintptr_t address);

GC_INLINE void gc_prefaulter_keep_ahead(gc_prefaulter *prefaulter)
{
    if (GC_UNLIKELY(gc_peek(&prefaulter->space->top) >= gc_peek(&prefaulter->due)))
        gc_prefaulter_ask(prefaulter);
}

#endif
