/* `gen`: Eden, From and To in front of the span heap, sized and aged as HotSpot's Serial collector does.
 *
 * Addresses run [survivor][Eden][survivor][old], so that Eden and From are one range whichever survivor
 * space is From, and "young" is one comparison. */
#ifndef GC_COLLECTORS_GEN_GEN_H
#define GC_COLLECTORS_GEN_GEN_H

#include "gc/collectors/gen/split.h"
#include "gc/spaces/prefaulter.h"
#include "gc/trace/evacuation.h"
#include "gc/trace/mark.h"

/* The amount promoted by recent collections, weighted toward the latest. */
typedef struct {
    double mean, deviation;
    unsigned samples;
    size_t latest_bytes;               /* also by a full collection, which the mean knows nothing of */
    size_t surviving_bytes;            /* all that the latest collection found live in the young generation */
    bool old_is_full;                  /* the last full collection could not promote everything */
    bool follows_full;                 /* the guarantee has not been met since then */
    uint64_t object_bytes, slot_bytes; /* all that was ever promoted, and the room that it took */
} gc_promotion_history;

typedef struct {
    gc_heap *heap;
    gc_spans spans; /* the old generation */
    gc_card_table cards;
    gc_bump_space eden, survivors[2];
    gc_bump_space *from, *to;
    unsigned threshold;
    uint64_t old_objects;
    bool quarantines; /* in this stop */
    bool crowded;     /* the last full collection had to leave objects in the young generation */

    size_t young_bytes;
    size_t old_capacity_bytes; /* using more calls for a full collection */
    size_t old_limit_bytes;    /* more than the old generation's share while it has borrowed from the young */
    unsigned shrink_percent;
    bool fragmented; /* the next full collection should defragment */
    gc_promotion_history history;

    gc_evacuation *evacuation;
    gc_marking marking;
    gc_prefaulter prefaulter; /* for Eden */
} gc_gen;

/* ---- sizing.c ---- */

/* Reserves the heap and its card table, and lays out the spaces. */
bool gc_gen_lay_out(gc_gen *gen);
void gc_gen_adapt_threshold(gc_gen *gen, uint64_t id, const gc_by_age bytes);
/* After a young collection. */
void gc_gen_grow_young(gc_gen *gen);
/* Raises the old generation's capacity to cover what it holds. True if it had to. */
bool gc_gen_expand_old(gc_gen *gen);
/* After a full collection. `eagerly` shrinks at once, not by steps. */
void gc_gen_resize(gc_gen *gen, bool eagerly);
/* Resizes the young generation, up or down, so that one of the two could hold a request. */
void gc_gen_make_room(gc_gen *gen, gc_request request);
/* Gives back every page that holds no object. */
void gc_gen_release_unused(gc_gen *gen);
size_t gc_gen_largest_bytes(gc_heap *heap, bool pinned);
void gc_gen_measure(gc_heap *heap, gc_stats *stats);
bool gc_gen_blame_division(gc_heap *heap, const gc_stats *stats, size_t request_bytes, char *text,
                           size_t text_bytes);

/* ---- guarantee.c ---- */

/* For each young collection, and with 0 for each that a full one replaced. */
void gc_gen_note_promotion(gc_gen *gen, size_t bytes);
/* At the end of a full collection. */
void gc_gen_note_full(gc_gen *gen);
/* Whether the old generation could take so many bytes of objects, if it were not fragmented. */
bool gc_gen_old_can_take(const gc_gen *gen, size_t bytes);
/* Whether a young collection is likely to find room for its survivors. If so, it should promote from the age
 * of `*threshold` on. */
bool gc_gen_plan_young(gc_gen *gen, unsigned *threshold);

/* ---- collect.c. With the world stopped; each is one pause. ---- */

/* A full collection must follow all but the first. */
typedef enum {
    GC_YOUNG_SUFFICED,
    GC_YOUNG_EXPANDED_OLD,
    GC_YOUNG_FAILED,
    GC_YOUNG_NOT_TRIED
} gc_young_outcome;

gc_young_outcome gc_gen_collect_young(gc_gen *gen, unsigned threshold, const char *cause, bool forced);

typedef struct {
    const char *cause;
    bool forced;
    bool defragments;   /* whether or not it seems called for */
    bool quarantines;   /* the young memory that it frees */
    bool shrinks;       /* eagerly */
    size_t spare_bytes; /* of the old generation, to keep free rather than promote into */
} gc_full_options;

/* True if it defragmented. */
bool gc_gen_collect_full(gc_gen *gen, gc_full_options options);

/* ---- verify.c: for the collector's row. ---- */

const char *gc_gen_fault_in_object(gc_heap *heap, const gc_object *object);
const char *gc_gen_fault_in_slot(gc_heap *heap, const void *slot, const void *target, bool is_interior);
void gc_gen_check(gc_heap *heap);

GC_INLINE bool gc_gen_is_young(const gc_gen *gen, const void *object)
{
    return (uintptr_t)object < gen->spans.base;
}

GC_INLINE void gc_gen_remember(gc_gen *gen, const gc_ref *slot, const gc_object *value)
{
    if (gc_is_old_to_young(gen->spans.base, slot, value))
        gc_dirty_card(&gen->cards, (uintptr_t)slot);
}

GC_INLINE size_t gc_gen_young_used(const gc_gen *gen)
{
    return gc_bump_used(&gen->eden) + gc_bump_used(&gen->survivors[0]) + gc_bump_used(&gen->survivors[1]);
}

#endif
