/* How big the spaces are, and how long objects stay young. The rules are HotSpot Serial's, but for two:
 *   - To avoid running out of memory, the old generation may borrow from the young. It does so for pinned
 *     objects, and for any other if the user did not size the young generation.
 *   - If the user gave no size but the heap's limit, the young generation grows as soon as its survivors
 *     overflow. Serial's waits for full collections. */
#include "gc/collectors/gen/gen.h"
#include "gc/core/failure.h"
#include "gc/spaces/sweep.h"

#include <stdio.h>

#define LEAST_RESIZE_BYTES (192 * GC_KIB)
#define SURVIVOR_SLACK_SHARE 8

static void resize_space(gc_bump_space *space, size_t bytes)
{
    uintptr_t end = gc_max(space->base + bytes, space->top);
    if (end < space->end)
        gc_discard(end, space->end - end);
    gc_poke(&space->end, end);
}

static bool commit_space(gc_heap *heap, const gc_bump_space *space, size_t bytes)
{
    return gc_reservation_commit(&heap->reservation, space->base, space->base + bytes);
}

/* False, having changed nothing, if the system has no memory for it. */
static bool resize_young(gc_gen *gen, size_t bytes)
{
    gc_heap *heap = gen->heap;
    gc_split split = gc_split_heap(&heap->config, bytes, 0);
    if (!commit_space(heap, gen->from, split.survivor_bytes) ||
        !commit_space(heap, gen->to, split.survivor_bytes) ||
        !commit_space(heap, &gen->eden, split.eden_bytes))
        return false;
    if (bytes < gen->young_bytes)
        gc_prefaulter_forget(&gen->prefaulter, gen->eden.base + split.eden_bytes);
    gen->young_bytes = bytes;
    resize_space(&gen->eden, split.eden_bytes);
    resize_space(&gen->survivors[0], split.survivor_bytes);
    resize_space(&gen->survivors[1], split.survivor_bytes);
    return true;
}

static void set_old_limit(gc_gen *gen, size_t bytes)
{
    gc_poke(&gen->old_limit_bytes, bytes);
    gc_poke(&gen->old_capacity_bytes, gc_min(gen->old_capacity_bytes, bytes));
    gc_spans_set_limit(&gen->spans, bytes);
}

static bool may_borrow(const gc_gen *gen)
{
    return gen->heap->config.initial_young_bytes == 0 && gen->heap->config.max_young_bytes == 0;
}

static bool pretouch(gc_gen *gen)
{
    const gc_bump_space *spaces[] = {&gen->eden, gen->from, gen->to};
    for (size_t i = 0; i < sizeof spaces / sizeof *spaces; i++) {
        gc_touch(spaces[i]->base, gc_bump_capacity(spaces[i]));
        gc_spans_pretouch_marks(&gen->spans, spaces[i]->base, gc_bump_capacity(spaces[i]));
    }
    if (!gc_spans_pretouch(&gen->spans, gen->old_capacity_bytes))
        return false;
    gc_touch((uintptr_t)gen->cards.cards + gen->spans.base / GC_CARD_BYTES,
             gen->old_capacity_bytes / GC_CARD_BYTES);
    return true;
}

bool gc_gen_lay_out(gc_gen *gen)
{
    gc_heap *heap = gen->heap;
    const gc_split *initial = &heap->sizes.initial, *max = &heap->sizes.max;
    /* Rounding can give a slightly smaller young generation a slightly larger Eden. */
    size_t eden_bytes = max->eden_bytes + 2 * GC_SPACE_ALIGNMENT;
    size_t young_bytes = gc_align_up(eden_bytes + 2 * max->survivor_bytes, GC_HUGE_PAGE_BYTES);
    if (!gc_reservation_init(&heap->reservation, young_bytes + max->old_bytes,
                             max->old_bytes * (GC_SPAN_ADDRESS_SLACK - 1)))
        return false;
    uintptr_t base = heap->reservation.base;
    gc_ref *block_starts = gc_bump_prepare(heap, base, base + young_bytes);
    gc_spans_init(&gen->spans, heap, base + young_bytes, heap->reservation.end, max->old_bytes);
    gen->spans.records_objects = true;
    gen->survivors[0] = gc_bump_space_at(base, block_starts);
    gen->eden = gc_bump_space_at(base + max->survivor_bytes, block_starts);
    gen->survivors[1] = gc_bump_space_at(gen->eden.base + eden_bytes, block_starts);
    gen->from = &gen->survivors[0];
    gen->to = &gen->survivors[1];
    gen->old_capacity_bytes = initial->old_bytes;
    set_old_limit(gen, max->old_bytes);

    gc_cards_init(&gen->cards, &heap->reservation);
    return resize_young(gen, initial->young_bytes) && (!heap->config.pretouch || pretouch(gen));
}

void gc_gen_adapt_threshold(gc_gen *gen, uint64_t id, const gc_by_age bytes)
{
    const gc_config *config = &gen->heap->config;
    gc_ages_event ages = {.id = id,
                          .max_threshold = config->never_tenure ? GC_AGES : config->max_tenuring_threshold};
    ages.desired_bytes = gc_bump_capacity(gen->to) / 8 * config->target_survivor_ratio / 100 * 8;
    unsigned first_over = GC_AGES;
    size_t total_bytes = 0;
    for (unsigned age = 1; age < GC_AGES; age++) {
        total_bytes += ages.bytes[age] = bytes[age];
        if (total_bytes > ages.desired_bytes && !config->never_tenure)
            first_over = gc_min(first_over, age);
    }
    ages.threshold = gen->threshold = gc_min(first_over, ages.max_threshold);
    GC_EMIT(gen->heap, AGES, .ages = ages);
}

bool gc_gen_expand_old(gc_gen *gen)
{
    size_t needed_bytes = gc_align_up(gc_spans_used(&gen->spans), GC_SPACE_ALIGNMENT);
    size_t capacity_bytes = gc_peek(&gen->old_capacity_bytes);
    while (needed_bytes > capacity_bytes)
        if (__atomic_compare_exchange_n(&gen->old_capacity_bytes, &capacity_bytes, needed_bytes, true,
                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED))
            return true;
    return false;
}

/* The capacity at which `free_percent` of the old generation would be free. */
static size_t capacity_for(const gc_gen *gen, unsigned free_percent)
{
    size_t bytes = free_percent < 100 ? gc_spans_used(&gen->spans) * 100 / (100 - free_percent) : SIZE_MAX;
    return gc_clamp(bytes, gen->heap->sizes.initial.old_bytes, gen->old_limit_bytes);
}

static void release_old(gc_gen *gen, size_t keep_bytes)
{
    gc_spans *spans = &gen->spans;
    gc_sweep_finish(spans);
    gc_spans_report_release(spans, gc_spans_release(spans, keep_bytes, SIZE_MAX));
    gen->fragmented = gc_spans_taken_bytes(spans) > gen->old_capacity_bytes + gen->old_capacity_bytes / 4;
}

void gc_gen_release_unused(gc_gen *gen)
{
    gc_prefaulter_forget(&gen->prefaulter, gen->eden.top);
    gc_discard(gen->eden.top, gen->eden.end - gen->eden.top);
    gc_discard(gen->from->top, gen->from->end - gen->from->top);
    gc_discard(gen->to->top, gen->to->end - gen->to->top);
    release_old(gen, 0);
}

/* Successive collections give back none, then 10, 40 and 100% of the excess: one System.gc() between
 * two phases of a program should not make it grow all over again. */
static void resize_old(gc_gen *gen, bool eagerly)
{
    const gc_config *config = &gen->heap->config;
    size_t capacity = gen->old_capacity_bytes;
    size_t lacking = gc_excess(capacity_for(gen, config->min_heap_free_ratio), capacity);
    size_t excess = gc_excess(capacity, capacity_for(gen, config->max_heap_free_ratio));
    size_t shrinkage = eagerly ? excess : excess * gen->shrink_percent / 100;
    gen->shrink_percent = excess > 0 ? gc_clamp(4 * (size_t)gen->shrink_percent, 10, 100) : 0;

    if (lacking >= LEAST_RESIZE_BYTES) {
        gc_poke(&gen->old_capacity_bytes, gc_align_up(capacity + lacking, GC_SPACE_ALIGNMENT));
    } else if (shrinkage >= LEAST_RESIZE_BYTES) {
        gc_poke(&gen->old_capacity_bytes, gc_align_up(capacity - shrinkage, GC_SPACE_ALIGNMENT));
        release_old(gen, gen->old_capacity_bytes);
    }
}

/* Divides the heap so that the old generation can take `extra_bytes` more than it holds. If that is
 * beyond its share, the two split what is left over. The young generation must be empty. */
static void divide_heap(gc_gen *gen, size_t young_bytes, size_t extra_bytes)
{
    const gc_split *max = &gen->heap->sizes.max;
    gc_sweep_finish(&gen->spans);
    size_t needed_bytes = gc_spans_taken_bytes(&gen->spans) + extra_bytes;
    if (needed_bytes + GC_LEAST_YOUNG_BYTES > max->heap_bytes)
        return;
    bool borrows = needed_bytes > max->old_bytes;
    size_t left_bytes = (max->heap_bytes - needed_bytes) / (may_borrow(gen) ? 2 : 1);
    if (borrows)
        young_bytes = gc_clamp(gc_space_align(left_bytes), GC_LEAST_YOUNG_BYTES, young_bytes);
    resize_young(gen, young_bytes);
    set_old_limit(gen, borrows ? max->heap_bytes - young_bytes : max->old_bytes);
    gc_spans_release(&gen->spans, gen->old_limit_bytes, SIZE_MAX);
}

static bool has_borrowed(const gc_gen *gen)
{
    return gen->old_limit_bytes > gen->heap->sizes.max.old_bytes;
}

/* The young size in whose survivor space all that survived last would fit; 0 if the user has a say. */
static size_t young_for_survivors(const gc_gen *gen)
{
    const gc_config *config = &gen->heap->config;
    if (!may_borrow(gen) || config->initial_heap_bytes != 0 ||
        config->new_ratio != gc_config_default().new_ratio)
        return 0;
    size_t survivor_bytes =
        gen->history.surviving_bytes + gen->history.surviving_bytes / SURVIVOR_SLACK_SHARE;
    return gc_align_up(survivor_bytes * ((size_t)config->survivor_ratio + 2), GC_SPACE_ALIGNMENT);
}

/* By doubling at most, since everything survives while a program loads its data. */
void gc_gen_grow_young(gc_gen *gen)
{
    size_t bytes =
        gc_min(young_for_survivors(gen), gc_min(2 * gen->young_bytes, gen->heap->sizes.max.young_bytes));
    if (bytes > gen->young_bytes && !has_borrowed(gen))
        resize_young(gen, bytes);
}

void gc_gen_resize(gc_gen *gen, bool eagerly)
{
    const gc_heap *heap = gen->heap;
    gc_gen_expand_old(gen);
    resize_old(gen, eagerly);
    size_t young_bytes =
        gc_clamp(gc_align_up(gen->old_capacity_bytes / heap->config.new_ratio, GC_SPACE_ALIGNMENT),
                 heap->sizes.initial.young_bytes, heap->sizes.max.young_bytes);
    if (!eagerly)
        young_bytes = gc_max(young_bytes, gc_min(gen->young_bytes, young_for_survivors(gen)));
    if (!has_borrowed(gen))
        resize_young(gen, gen->crowded ? heap->sizes.max.young_bytes : young_bytes);
    else if (!gen->crowded)
        divide_heap(gen, young_bytes, 0);
}

/* A pinned object can only be old. Where HotSpot would have put it in Eden, Eden gives up the room: half
 * of what it has free, so that the next ones need no collection. */
static void lend_from_eden(gc_gen *gen, size_t least_bytes)
{
    size_t free_bytes =
        gc_align_down(gc_excess(gen->eden.end - gen->eden.top, GC_SPACE_ALIGNMENT), GC_SPACE_ALIGNMENT);
    size_t bytes = gc_min(gc_max(gc_space_align(free_bytes / 2), least_bytes), free_bytes);
    resize_space(&gen->eden, gc_bump_capacity(&gen->eden) - bytes);
    gen->young_bytes -= bytes;
    set_old_limit(gen, gen->old_limit_bytes + bytes);
    gc_poke(&gen->old_capacity_bytes, gen->old_limit_bytes);
}

void gc_gen_make_room(gc_gen *gen, gc_request request)
{
    const gc_split *max = &gen->heap->sizes.max;
    size_t old_bytes = gc_align_up(request.bytes, GC_MAX_SPAN_PAGES * GC_PAGE_BYTES);
    if (!request.pinned && !has_borrowed(gen) && request.bytes + gc_bump_used(&gen->eden) <= max->eden_bytes)
        resize_young(gen, max->young_bytes);
    else if (may_borrow(gen) && gc_gen_young_used(gen) == 0)
        divide_heap(gen, gen->young_bytes, old_bytes);
    else if (request.pinned)
        lend_from_eden(gen, old_bytes);
}

size_t gc_gen_largest_bytes(gc_heap *heap, bool pinned)
{
    const gc_split *max = &heap->sizes.max;
    return pinned || may_borrow(heap->state) ? max->heap_bytes - GC_LEAST_YOUNG_BYTES
                                             : gc_max(max->eden_bytes, max->old_bytes);
}

void gc_gen_measure(gc_heap *heap, gc_stats *stats)
{
    gc_gen *gen = heap->state;
    gc_spans_measure(&gen->spans, stats);
    stats->used.eden = gc_bump_used(&gen->eden);
    stats->used.survivor = gc_bump_used(&gen->survivors[0]) + gc_bump_used(&gen->survivors[1]);
    stats->capacity = (gc_by_space){gc_bump_capacity(&gen->eden), gc_bump_capacity(&gen->survivors[0]),
                                    gc_max(gc_peek(&gen->old_capacity_bytes), stats->used.old)};

    /* Runtime.maxMemory() stays the same while the old generation has borrowed from Eden. */
    const gc_split *max = &heap->sizes.max;
    size_t borrowed_bytes = gc_peek(&gen->old_limit_bytes) - max->old_bytes;
    borrowed_bytes = gc_min(borrowed_bytes, max->eden_bytes - gc_min(stats->capacity.eden, max->eden_bytes));
    stats->max_capacity = (gc_by_space){max->eden_bytes - borrowed_bytes, max->survivor_bytes,
                                        gc_max(max->old_bytes + borrowed_bytes, stats->capacity.old)};

    size_t young_used = stats->used.eden + stats->used.survivor;
    stats->goal_bytes = stats->capacity.eden + stats->used.survivor + stats->used.old;
    stats->metadata_bytes += (stats->in_use_bytes + stats->idle_bytes) / GC_CARD_BYTES;
    stats->in_use_bytes += young_used;
    stats->idle_bytes += gc_excess(stats->capacity.eden + 2 * stats->capacity.survivor, young_used);
}

/* Whether a smaller young generation would have made room. If so, `text` says how much smaller. */
bool gc_gen_blame_division(gc_heap *heap, const gc_stats *stats, size_t request_bytes, char *text,
                           size_t text_bytes)
{
    const gc_split *max = &heap->sizes.max;
    size_t used_bytes = stats->used.eden + stats->used.survivor + stats->used.old;
    size_t needed_bytes = used_bytes + used_bytes / 8 + request_bytes;
    size_t young_mib = gc_excess(max->heap_bytes, needed_bytes) / GC_MIB;
    if (young_mib == 0 || young_mib * GC_MIB >= max->young_bytes)
        return false;
    snprintf(text, text_bytes,
             "The old generation (" GC_SIZE ", with " GC_SIZE
             " in use) is too small for a request of " GC_SIZE ", and so is Eden (" GC_SIZE
             "), although the heap has room. Lower -Xmn to %zum or less, or raise -Xmx.",
             GC_AS_SIZE(max->old_bytes), GC_AS_SIZE(stats->used.old), GC_AS_SIZE(request_bytes),
             GC_AS_SIZE(max->eden_bytes), young_mib);
    return true;
}
