#include "gc/gen/copier.h"

#include <string.h>

#define FIFO_SLOTS 16
#define SLOTS_PER_SPELL 1024
#define RANGE_SLOTS 256
#define TO_BUFFER_BYTES (16 * GC_KIB)

/* What the inner loop reads all the time, where the compiler can keep it in registers. */
typedef struct {
    gc_copier *copier;
    const gc_outline *outlines;
    gc_ref_range condemned;
    uintptr_t young_end;
    unsigned threshold;
    bool parallel;
} context;

GC_INLINE context context_of(gc_copier *copier, bool parallel)
{
    const gc_scavenger *scavenger = copier->scavenger;
    return (context){copier,
                     copier->heap->layouts.outlines,
                     scavenger->condemned,
                     copier->heap->young_end,
                     scavenger->threshold,
                     parallel};
}

/* ---- Finding the slots of a new copy ---- */

static void push_reference(gc_visitor *visitor, gc_ref *slot)
{
    gc_copier *copier = (gc_copier *)visitor;
    if (gc_range_holds(copier->scavenger->condemned, gc_peek(slot)))
        gc_stack_push(&copier->slots, (uintptr_t)slot);
}

static void push_interior(gc_visitor *visitor, void **slot)
{
    gc_copier *copier = (gc_copier *)visitor;
    if (gc_is_condemned(copier->scavenger, gc_peek(slot)))
        gc_stack_push(&copier->slots, (uintptr_t)slot | GC_ITEM_INTERIOR);
}

static void push_range(gc_copier *copier, const gc_ref *slots, size_t count)
{
    gc_ref_range condemned = copier->scavenger->condemned;
    gc_stack_reserve(&copier->slots, count);
    uint64_t *top = copier->slots.items + copier->slots.count;
    while (count-- > 0) {
        *top = (uintptr_t)&slots[count];
        top += gc_range_holds(condemned, gc_peek(&slots[count]));
    }
    copier->slots.count = (size_t)(top - copier->slots.items);
}

static void scan_references(gc_copier *copier, const gc_ref *slots, size_t count)
{
    for (; count > RANGE_SLOTS; count -= RANGE_SLOTS)
        gc_stack_push(&copier->slots, (uintptr_t)&slots[count - RANGE_SLOTS] | GC_ITEM_RANGE |
                                          (uint64_t)RANGE_SLOTS << GC_ITEM_COUNT_SHIFT);
    push_range(copier, slots, count);
}

/* As in HotSpot, a reference object that is old, even if only just, holds its referent strongly. */
static void scan_listed(gc_copier *copier, gc_object *object, const gc_full_layout *layout)
{
    gc_visit_part(&copier->heap->layouts, object, 0, SIZE_MAX, &copier->visitor);
    if (layout->strength == GC_STRONG)
        return;
    gc_ref *referent = gc_slot_at(object, layout->referent_offset);
    if (copier->scavenger->processes_references && gc_is_young(copier->heap, object) &&
        gc_is_condemned(copier->scavenger, gc_load(referent)) &&
        gc_reference_may_clear(copier->heap, layout, object))
        gc_stack_push(&copier->discovered, (uintptr_t)object);
    else
        push_reference(&copier->visitor, referent);
}

static GC_NOINLINE void scan_unmasked(gc_copier *copier, gc_object *object, const gc_outline *outline)
{
    if (outline->kind == GC_KIND_REFERENCES)
        scan_references(copier, gc_slot_at(object, outline->base_bytes), gc_array_length(object));
    else
        scan_listed(copier, object, gc_layout_of(&copier->heap->layouts, object));
}

GC_INLINE void scan(const context *with, gc_object *object, const gc_outline *outline)
{
    if (GC_UNLIKELY(outline->kind != GC_KIND_MASKED)) {
        scan_unmasked(with->copier, object, outline);
        return;
    }
    gc_stack *slots = &with->copier->slots;
    gc_stack_reserve(slots, GC_MASK_SLOTS);
    uint64_t *items = slots->items;
    size_t count = slots->count;
    for (uint64_t mask = outline->mask; mask != 0; mask &= mask - 1) {
        const gc_ref *slot = gc_slot_at(object, GC_HEADER_BYTES) + gc_lowest_bit(mask);
        items[count] = (uintptr_t)slot;
        count += gc_range_holds(with->condemned, *slot);
    }
    slots->count = count;
}

/* ---- Copying one object ---- */

/* Two moves that may overlap cover each range of sizes, and write nothing beyond the object. */
GC_INLINE void copy_ends(char *to, const char *from, size_t bytes, size_t width)
{
    memcpy(to, from, width);
    memcpy(to + bytes - width, from + bytes - width, width);
}

GC_INLINE void copy_body(gc_object *to, const gc_object *from, size_t object_bytes)
{
    size_t bytes = object_bytes - GC_HEADER_BYTES;
    if (GC_LIKELY(bytes - 8 <= 8))
        copy_ends((char *)(to + 1), (const char *)(from + 1), bytes, 8);
    else if (bytes - 16 <= 16)
        copy_ends((char *)(to + 1), (const char *)(from + 1), bytes, 16);
    else if (bytes - 32 <= 32)
        copy_ends((char *)(to + 1), (const char *)(from + 1), bytes, 32);
    else
        memcpy(to + 1, from + 1, bytes);
}

/* Y1. If another thread came first, `*header` is what it wrote. */
GC_INLINE bool forward(gc_object *object, uint64_t *header, const gc_object *to, bool parallel)
{
    uint64_t forwarded = gc_header_forward(*header, to);
    if (parallel)
        return __atomic_compare_exchange_n(&object->header, header, forwarded, false, __ATOMIC_RELAXED,
                                           __ATOMIC_RELAXED);
    object->header = forwarded;
    return true;
}

GC_INLINE void count_promotion(const context *with, uint64_t header, size_t bytes)
{
    gc_scavenge_counts *counts = &with->copier->counts;
    counts->promoted_objects++;
    if (gc_header_age(header) >= with->threshold)
        counts->promoted_by_age_bytes += bytes;
    else
        counts->promoted_by_overflow_bytes += bytes;
}

/* Y2 */
static GC_NOINLINE gc_object *leave_in_place(gc_copier *copier, gc_object *object, uint64_t header)
{
    if (!forward(object, &header, object, true))
        return gc_header_forwardee(header);
    gc_stack_push(&copier->stayed, (uintptr_t)object);
    gc_stack_push(&copier->stayed, header);
    copier->counts.stayed_objects++;
    context with = context_of(copier, true);
    scan(&with, object, gc_header_outline(with.outlines, header));
    return object;
}

static GC_NOINLINE gc_object *promote_large(gc_copier *copier, gc_object *object, uint64_t header,
                                            size_t bytes)
{
    gc_spans *spans = &copier->heap->spans;
    size_t dirty_bytes;
    gc_object *copy = (gc_object *)gc_spans_reserve_large(spans, bytes, &dirty_bytes);
    if (copy == NULL)
        return leave_in_place(copier, object, header);
    if (!forward(object, &header, copy, true)) {
        gc_spans_cancel_large(spans, (uintptr_t)copy, bytes);
        return gc_header_forwardee(header);
    }
    context with = context_of(copier, true);
    const gc_outline *outline = gc_header_outline(with.outlines, header);
    copy->header = header;
    copy_body(copy, object, bytes);
    count_promotion(&with, header, bytes);
    scan(&with, copy, outline);
    gc_spans_install_large(spans, (uintptr_t)copy, bytes, gc_outline_has_slots(outline));
    return copy;
}

static GC_NOINLINE bool refill_to(gc_copier *copier, size_t bytes)
{
    gc_bump_space *to = copier->scavenger->gen->to;
    if (gc_bump_refill(to, &copier->to, bytes, TO_BUFFER_BYTES) > 0)
        return true;
    copier->to_is_full = gc_peek(&to->top) == to->end;
    return false;
}

GC_INLINE bool to_has_room(gc_copier *copier, size_t bytes)
{
    return copier->to.cursor + bytes <= copier->to.limit || (!copier->to_is_full && refill_to(copier, bytes));
}

/* Returns where a condemned object is from now on. */
GC_INLINE gc_object *evacuate(const context *with, gc_object *object)
{
    gc_copier *copier = with->copier;
    uint64_t header = gc_peek(&object->header);
    if (header & GC_HEADER_FORWARDED)
        return gc_header_forwardee(header);
    const gc_outline *outline = gc_header_outline(with->outlines, header);
    size_t bytes = gc_outline_size(outline, object);
    unsigned age = gc_header_age(header);
    gc_object *copy;

    if (age < with->threshold && to_has_room(copier, bytes)) {
        copy = (gc_object *)copier->to.cursor;
        if (!forward(object, &header, copy, with->parallel))
            return gc_header_forwardee(header);
        copier->to.cursor += bytes;
        unsigned birthday = age < GC_MAX_AGE;
        header += birthday << GC_HEADER_AGE_SHIFT;
        copier->counts.survived_bytes[age + birthday] += bytes;
        copier->counts.survived_objects++;
    } else if (GC_LIKELY(bytes <= GC_MAX_SMALL_BYTES)) {
        gc_spans *spans = &copier->heap->spans;
        uint32_t size_class = spans->classes.by_size[bytes / 8];
        unsigned span_class = (size_class & 0xff) + gc_outline_has_slots(outline);
        gc_buffer *buffer = &copier->buffers[span_class];
        if (GC_UNLIKELY(buffer->cursor == buffer->limit) && !gc_cache_fill(spans, &copier->cache, span_class))
            return leave_in_place(copier, object, header);
        copy = (gc_object *)buffer->cursor;
        if (!forward(object, &header, copy, with->parallel))
            return gc_header_forwardee(header);
        buffer->cursor += size_class >> 8;
        count_promotion(with, header, bytes);
    } else {
        return promote_large(copier, object, header, bytes);
    }
    copy->header = header;
    copy_body(copy, object, bytes);
    scan(with, copy, outline);
    return copy;
}

static GC_NOINLINE gc_object *evacuate_slowly(gc_copier *copier, gc_object *object)
{
    context with = context_of(copier, true);
    return evacuate(&with, object);
}

/* ---- Updating slots ---- */

static void update_root(gc_visitor *visitor, gc_object **slot)
{
    gc_copier *copier = (gc_copier *)visitor;
    if (gc_is_condemned(copier->scavenger, *slot))
        *slot = evacuate_slowly(copier, *slot);
}

static void update_interior(gc_copier *copier, void **slot)
{
    char *address = gc_peek(slot);
    if (!gc_is_condemned(copier->scavenger, address))
        return;
    gc_object *object = gc_find_object(copier->heap, (uintptr_t)address);
    address = (char *)evacuate_slowly(copier, object) + (address - (char *)object);
    gc_poke(slot, address);
    if (gc_is_old_to_young(copier->heap, slot, address))
        gc_stack_push(&copier->remembered, (uintptr_t)slot | GC_ITEM_INTERIOR);
}

/* A slot in a new old object may come twice: from its copier, and from a card that was dirty already. */
GC_INLINE void update(const context *with, gc_ref *slot)
{
    gc_ref ref = gc_peek(slot);
    if (GC_UNLIKELY(!gc_range_holds(with->condemned, ref)))
        return;
    gc_object *copy = evacuate(with, gc_decode(ref));
    gc_poke(slot, gc_encode(copy));
    if ((uintptr_t)slot >= with->young_end && (uintptr_t)copy < with->young_end)
        gc_stack_push(&with->copier->remembered, (uintptr_t)slot);
}

static GC_NOINLINE void do_tagged(gc_copier *copier, uint64_t item)
{
    uintptr_t address = item & ((UINT64_C(1) << GC_ITEM_COUNT_SHIFT) - 1) & ~(uint64_t)GC_ITEM_TAGS;
    if (item & GC_ITEM_INTERIOR)
        update_interior(copier, (void **)address);
    else
        push_range(copier, (const gc_ref *)address, item >> GC_ITEM_COUNT_SHIFT);
}

GC_INLINE bool work(gc_copier *copier, bool parallel)
{
    context with = context_of(copier, parallel);
    gc_stack *slots = &copier->slots;
    gc_ref *fifo[FIFO_SLOTS];
    size_t in = 0, out = 0;
    while (in < SLOTS_PER_SPELL) {
        if (slots->count > 0) {
            uint64_t item = gc_stack_pop(slots);
            if (GC_UNLIKELY(item & GC_ITEM_TAGS)) {
                do_tagged(copier, item);
                continue;
            }
            __builtin_prefetch(gc_load((gc_ref *)item), 1);
            fifo[in++ % FIFO_SLOTS] = (gc_ref *)item;
            if (in - out < FIFO_SLOTS)
                continue;
        } else if (in == out) {
            return true;
        }
        update(&with, fifo[out++ % FIFO_SLOTS]);
    }
    while (in > out)
        gc_stack_push(slots, (uintptr_t)fifo[--in % FIFO_SLOTS]);
    return slots->count == 0;
}

bool gc_copier_work(gc_copier *copier)
{
    return copier->scavenger->parallel ? work(copier, true) : work(copier, false);
}

gc_copier *gc_copier_create(gc_scavenger *scavenger)
{
    gc_copier *copier = gc_map(sizeof *copier);
    copier->visitor = (gc_visitor){update_root, push_reference, push_interior};
    copier->heap = scavenger->gen->heap;
    copier->scavenger = scavenger;
    copier->cache.buffers = copier->buffers;
    return copier;
}

void gc_copier_destroy(gc_copier *copier)
{
    gc_stack_free(&copier->slots);
    gc_stack_free(&copier->remembered);
    gc_stack_free(&copier->stayed);
    gc_stack_free(&copier->discovered);
    gc_unmap(copier, sizeof *copier);
}
