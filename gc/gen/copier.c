#include "gc/gen/copier.h"

#include <string.h>

#define FIFO_SLOTS 32
#define SLOTS_PER_SPELL 512
#define WRITE_AHEAD_BYTES 256
#define READ_AHEAD_BYTES 56
#define LEAST_DEFERRED_BYTES 512
#define LARGE_READ_AHEAD_BYTES 1024
#define RANGE_SLOTS 256
#define TO_BUFFER_BYTES (16 * GC_KIB)

/* ---- Finding the slots of a new copy ---- */

static void push_reference(gc_visitor *visitor, gc_ref *slot)
{
    gc_copier *copier = (gc_copier *)visitor;
    if (gc_range_holds(copier->condemned, gc_peek(slot)))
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
    gc_ref_range condemned = copier->condemned;
    gc_stack_reserve(&copier->slots, count);
    uint64_t *top = copier->slots.items + copier->slots.count;
    for (size_t end = count, begin; end > 0; end = begin) {
        begin = gc_excess(end, GC_GLANCE_SLOTS);
        if (end - begin == GC_GLANCE_SLOTS && !gc_any_in_range(&slots[begin], condemned))
            continue;
        for (size_t i = end; i-- > begin;) {
            *top = (uintptr_t)&slots[i];
            top += gc_range_holds(condemned, gc_peek(&slots[i]));
        }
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
        scan_references(copier, gc_slot_at(object, outline->elements_at), gc_array_length(object));
    else
        scan_listed(copier, object, gc_layout_of(&copier->heap->layouts, object));
}

/* The inner loop keeps the top of the stack in a register, and stores it only around calls. */
GC_INLINE uint64_t *top_of(const gc_copier *copier)
{
    return copier->slots.items + copier->slots.count;
}

GC_INLINE void set_top(gc_copier *copier, const uint64_t *top)
{
    copier->slots.count = (size_t)(top - copier->slots.items);
}

/* Room for the slots of every masked object that one spell can copy. */
GC_INLINE uint64_t *reserve_top(gc_copier *copier)
{
    gc_stack_reserve(&copier->slots, SLOTS_PER_SPELL * GC_MASK_SLOTS);
    return top_of(copier);
}

/* Reads the original, which is in the cache already. */
GC_INLINE uint64_t *scan(gc_copier *copier, uint64_t *top, gc_object *copy, const gc_object *original,
                         const gc_outline *outline)
{
    if (GC_UNLIKELY(outline->kind != GC_KIND_MASKED)) {
        set_top(copier, top);
        scan_unmasked(copier, copy, outline);
        return reserve_top(copier);
    }
    gc_ref_range condemned = copier->condemned;
    for (uint64_t mask = outline->mask; mask != 0; mask &= mask - 1) {
        size_t word = gc_lowest_bit(mask);
        *top = (uintptr_t)(gc_slot_at(copy, GC_HEADER_BYTES) + word);
        top += gc_range_holds(condemned, gc_slot_at(original, GC_HEADER_BYTES)[word]);
    }
    return top;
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

/* Long objects without slots are claimed one by one but copied in batches: an atomic claim would wait
 * for all the stores before it. Those promoted are written past the cache. */
static void copy_deferred(gc_copier *copier)
{
    gc_stack *deferred = &copier->deferred;
    if (deferred->count == 0)
        return;
    for (size_t i = 0; i < deferred->count; i += 2) {
        const gc_object *object = (gc_object *)deferred->items[i];
        uint64_t header = deferred->items[i + 1];
        gc_object *copy = gc_header_forwardee(gc_peek(&object->header));
        size_t bytes = gc_outline_size(gc_header_outline(copier->outlines, header), object);
        if ((uintptr_t)copy < copier->young_end) {
            copy->header = header;
            copy_body(copy, object, bytes);
        } else {
            gc_stream_object(copy, header, object, bytes,
                             (void *)deferred->items[i + 2 < deferred->count ? i + 2 : i]);
        }
    }
    gc_end_streaming();
    deferred->count = 0;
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

GC_INLINE void tally(uint64_t *tallies, unsigned age, size_t bytes)
{
    tallies[age] += GC_TALLY_OBJECT + bytes / 8;
}

/* Y2 */
static gc_object *leave_in_place(gc_copier *copier, gc_object *object, uint64_t header)
{
    if (!forward(object, &header, object, true))
        return gc_header_forwardee(header);
    gc_stack_push(&copier->stayed, (uintptr_t)object);
    gc_stack_push(&copier->stayed, header);
    set_top(copier,
            scan(copier, reserve_top(copier), object, object, gc_header_outline(copier->outlines, header)));
    return object;
}

static gc_object *promote_large(gc_copier *copier, gc_object *object, uint64_t header, size_t bytes)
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
    const gc_outline *outline = gc_header_outline(copier->outlines, header);
    gc_stream_object(copy, header, object, bytes, (char *)object + LARGE_READ_AHEAD_BYTES);
    gc_end_streaming();
    tally(copier->promoted, gc_header_age(header), bytes);
    set_top(copier, scan(copier, reserve_top(copier), copy, object, outline));
    gc_spans_install_large(spans, (uintptr_t)copy, bytes, outline->has_slots);
    return copy;
}

/* Once To is as good as full, the inner loop stops trying it. */
static bool refill_to(gc_copier *copier, size_t bytes)
{
    gc_bump_space *to = copier->scavenger->gen->to;
    if (copier->to.cursor + bytes <= copier->to.limit ||
        gc_bump_refill(to, &copier->to, bytes, TO_BUFFER_BYTES) > 0)
        return true;
    if (gc_peek(&to->top) == to->end && copier->to.limit - copier->to.cursor < GC_BLOCK_BYTES)
        copier->threshold = 0;
    return false;
}

/* Copies a condemned object that is not yet forwarded, and pushes its slots. Returns where it is from now
 * on; or NULL, having done nothing, if that takes more than a bump of To's buffer or a span's. */
GC_INLINE gc_object *try_copy(gc_copier *copier, uint64_t **top, gc_object *object, uint64_t header,
                              unsigned threshold, bool parallel)
{
    const gc_outline *outline = gc_header_outline(copier->outlines, header);
    size_t bytes = gc_outline_size(outline, object), slot_bytes = bytes;
    unsigned age = gc_header_age(header), birthday = 0;
    gc_buffer *buffer = &copier->to;
    uint64_t *tallies = copier->survived;
    if (age < threshold) {
        birthday = age < GC_MAX_AGE;
    } else if (GC_LIKELY(bytes <= GC_MAX_SMALL_BYTES)) {
        uint32_t size_class = copier->size_classes[bytes / 8];
        buffer = &copier->buffers[(size_class & 0xff) + outline->has_slots];
        slot_bytes = size_class >> 8;
        tallies = copier->promoted;
    } else {
        return NULL;
    }

    gc_object *copy = (gc_object *)buffer->cursor;
    if (GC_UNLIKELY((uintptr_t)copy + slot_bytes > buffer->limit))
        return NULL;
    if (GC_UNLIKELY(!forward(object, &header, copy, parallel)))
        return gc_header_forwardee(header);
    buffer->cursor = (uintptr_t)copy + slot_bytes;
    tally(tallies, age + birthday, bytes);
    header += birthday << GC_HEADER_AGE_SHIFT;
    if (GC_UNLIKELY(bytes >= LEAST_DEFERRED_BYTES) && !outline->has_slots) {
        gc_stack_append(&copier->deferred, (uint64_t[]){(uintptr_t)object, header}, 2);
        return copy;
    }
    __builtin_prefetch((char *)copy + WRITE_AHEAD_BYTES, 1);
    copy->header = header;
    copy_body(copy, object, bytes);
    *top = scan(copier, *top, copy, object, outline);
    return copy;
}

/* The same for any condemned object, finding room as it must. */
static GC_NOINLINE gc_object *evacuate(gc_copier *copier, gc_object *object)
{
    uint64_t header = gc_peek(&object->header);
    if (header & GC_HEADER_FORWARDED)
        return gc_header_forwardee(header);
    copy_deferred(copier); /* a used-up span is about to be shown to other threads */
    gc_spans *spans = &copier->heap->spans;
    const gc_outline *outline = gc_header_outline(copier->outlines, header);
    size_t bytes = gc_outline_size(outline, object);
    bool promotes = gc_header_age(header) >= copier->threshold || !refill_to(copier, bytes);
    if (promotes && bytes > GC_MAX_SMALL_BYTES)
        return promote_large(copier, object, header, bytes);
    if (promotes &&
        !gc_cache_fill(spans, &copier->cache, gc_span_class(&spans->classes, bytes, outline->has_slots)))
        return leave_in_place(copier, object, header);

    uint64_t *top = reserve_top(copier);
    gc_object *copy = try_copy(copier, &top, object, header, promotes ? 0 : GC_AGES, true);
    set_top(copier, top);
    return copy;
}

/* ---- Updating slots ---- */

static void update_root(gc_visitor *visitor, gc_object **slot)
{
    gc_copier *copier = (gc_copier *)visitor;
    if (gc_is_condemned(copier->scavenger, *slot))
        *slot = evacuate(copier, *slot);
}

static void update_interior(gc_copier *copier, void **slot)
{
    char *address = gc_peek(slot);
    if (!gc_is_condemned(copier->scavenger, address))
        return;
    gc_object *object = gc_find_object(copier->heap, (uintptr_t)address);
    address = (char *)evacuate(copier, object) + (address - (char *)object);
    gc_poke(slot, address);
    if (gc_is_old_to_young(copier->heap, slot, address))
        gc_stack_push(&copier->remembered, (uintptr_t)slot | GC_ITEM_INTERIOR);
}

GC_INLINE uint64_t *update(gc_copier *copier, uint64_t *top, gc_ref *slot, gc_object *object, bool parallel)
{
    uint64_t header = gc_peek(&object->header);
    gc_object *copy = header & GC_HEADER_FORWARDED
                          ? gc_header_forwardee(header)
                          : try_copy(copier, &top, object, header, copier->threshold, parallel);
    if (GC_UNLIKELY(copy == NULL)) {
        set_top(copier, top);
        copy = evacuate(copier, object);
        top = reserve_top(copier);
    }
    gc_poke(slot, gc_encode(copy));
    if ((uintptr_t)slot >= copier->young_end && (uintptr_t)copy < copier->young_end)
        gc_stack_push(&copier->remembered, (uintptr_t)slot);
    return top;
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
    struct {
        gc_ref *slot;
        gc_object *object;
    } fifo[FIFO_SLOTS];
    uint64_t *top = reserve_top(copier);
    size_t in = 0, out = 0;
    while (in < SLOTS_PER_SPELL) {
        if (GC_LIKELY(top != copier->slots.items)) {
            uint64_t item = *--top;
            if (GC_UNLIKELY(item & GC_ITEM_TAGS)) {
                set_top(copier, top);
                do_tagged(copier, item);
                top = reserve_top(copier);
                continue;
            }
            /* A new old object's slot may come twice: from its copier, and from a card that was dirty. */
            gc_ref ref = gc_peek((gc_ref *)item);
            if (GC_UNLIKELY(!gc_range_holds(copier->condemned, ref)))
                continue;
            __builtin_prefetch(gc_decode(ref), 1);
            __builtin_prefetch((char *)gc_decode(ref) + READ_AHEAD_BYTES);
            fifo[in % FIFO_SLOTS].slot = (gc_ref *)item;
            fifo[in++ % FIFO_SLOTS].object = gc_decode(ref);
            if (in - out < FIFO_SLOTS)
                continue;
        } else if (in == out) {
            break;
        }
        top = update(copier, top, fifo[out % FIFO_SLOTS].slot, fifo[out % FIFO_SLOTS].object, parallel);
        out++;
    }
    copy_deferred(copier);
    set_top(copier, top);
    while (in > out)
        gc_stack_push(&copier->slots, (uintptr_t)fifo[--in % FIFO_SLOTS].slot);
    return copier->slots.count == 0;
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
    copier->outlines = copier->heap->layouts.outlines;
    copier->size_classes = copier->heap->spans.classes.by_size;
    copier->young_end = copier->heap->young_end;
    copier->cache.buffers = copier->buffers;
    return copier;
}

void gc_copier_destroy(gc_copier *copier)
{
    gc_stack_free(&copier->slots);
    gc_stack_free(&copier->remembered);
    gc_stack_free(&copier->stayed);
    gc_stack_free(&copier->deferred);
    gc_stack_free(&copier->discovered);
    gc_unmap(copier, sizeof *copier);
}
