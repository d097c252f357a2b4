#include "gc/spaces/slot_log.h"

#include <string.h>

#define WORDS_PER_PAGE (GC_PAGE_WORDS * GC_LOGGED_BITS)
#define BATCH_REFS 256
#define STEP_ENTRIES 4096
#define KEPT_ENTRIES (16 * STEP_ENTRIES)
#define PREFETCH_DISTANCE 24

/* Other threads may be setting the bits of old objects in the same words. */
static void set_bits(uint64_t *word, uint64_t bits)
{
    if (bits == UINT64_MAX)
        gc_poke(word, bits);
    else if (bits != 0)
        __atomic_fetch_or(word, bits, __ATOMIC_RELAXED);
}

static uint64_t each_bit_twice(uint32_t half)
{
    uint64_t bits = half;
    bits = (bits | bits << 16) & 0x0000ffff0000ffff;
    bits = (bits | bits << 8) & 0x00ff00ff00ff00ff;
    bits = (bits | bits << 4) & 0x0f0f0f0f0f0f0f0f;
    bits = (bits | bits << 2) & 0x3333333333333333;
    bits = (bits | bits << 1) & 0x5555555555555555;
    return bits | bits << 1;
}

void gc_logged_slots_exempt(uint64_t *logged_slots, const gc_spans *spans, size_t page)
{
    unsigned span_class = spans->page_classes[page];
    if (!gc_class_has_slots(span_class))
        return;
    uint64_t *words = logged_slots + page * WORDS_PER_PAGE;
    if (gc_class_is_large(span_class)) {
        memset(words, 0xff, spans->records[page].pages * WORDS_PER_PAGE * sizeof *words);
        return;
    }
    const gc_size_class *size = gc_size_class_of(&spans->classes, span_class);
    uint64_t granules = 0;
    for (size_t at = spans->records[page].cursor; at < size->end_granule; at = gc_align_down(at, 64) + 64) {
        granules = gc_free_granules_from(spans, page, size, at, granules);
        set_bits(&words[at / 64 * GC_LOGGED_BITS], each_bit_twice((uint32_t)granules));
        set_bits(&words[at / 64 * GC_LOGGED_BITS + 1], each_bit_twice(granules >> 32));
    }
}

void gc_logged_slots_clear(uint64_t *logged_slots, const gc_spans *spans, size_t page)
{
    if (gc_class_has_slots(spans->page_classes[page]))
        memset(logged_slots + page * WORDS_PER_PAGE, 0,
               spans->records[page].pages * WORDS_PER_PAGE * sizeof(uint64_t));
}

static gc_ref target_of(gc_heap *heap, void *slot, bool is_interior)
{
    return is_interior ? gc_encode(gc_find_object(heap, (uintptr_t)gc_acquire((void **)slot)))
                       : gc_acquire((gc_ref *)slot);
}

/* No store gets past a clear bit. So the thread that sets it has read the value that the last collection saw.
 */
size_t gc_slot_log_add(gc_slot_log *log, gc_thread *thread, void *slot, bool is_interior)
{
    uint64_t old_value = target_of(thread->heap, slot, is_interior);
    size_t bit = (uintptr_t)slot / sizeof(gc_ref);
    if (__atomic_fetch_or(&thread->mutator.barrier.logged_slots[bit / 64], gc_bit(bit), __ATOMIC_ACQ_REL) &
        gc_bit(bit))
        return 0;
    gc_stack *entries = &log->entries[is_interior ? GC_SLOT_OF_INTERIOR : bit % 2];
    gc_stack_push(entries, old_value << 32 | gc_encode(slot));
    return entries->count % STEP_ENTRIES == 0 ? STEP_ENTRIES * sizeof *entries->items : 0;
}

void gc_slot_log_merge(gc_slot_log *to, gc_slot_log *from)
{
    for (gc_slot_kind kind = 0; kind < GC_SLOT_KINDS; kind++)
        gc_stack_move(&to->entries[kind], &from->entries[kind], from->entries[kind].count);
    gc_slot_log_free(from);
}

void gc_slot_log_free(gc_slot_log *log)
{
    for (gc_slot_kind kind = 0; kind < GC_SLOT_KINDS; kind++)
        gc_stack_free(&log->entries[kind]);
}

static gc_ref *slot_of(uint64_t entry, gc_slot_kind kind)
{
    return (gc_ref *)gc_decode((gc_ref)entry) + (kind == GC_SLOT_IN_HIGH_HALF);
}

/* Without a heap, it gives out the old values. */
GC_INLINE void visit_values(const gc_slot_log *log, gc_heap *heap, gc_refs_fn *visit, void *data)
{
    gc_ref batch[BATCH_REFS];
    size_t count = 0;
    for (gc_slot_kind kind = 0; kind < GC_SLOT_KINDS; kind++) {
        const gc_stack *entries = &log->entries[kind];
        for (size_t i = 0; i < entries->count; i++) {
            if (heap != NULL)
                __builtin_prefetch(
                    slot_of(entries->items[gc_min(i + PREFETCH_DISTANCE, entries->count - 1)], kind));
            batch[count] =
                heap != NULL ? target_of(heap, slot_of(entries->items[i], kind), kind == GC_SLOT_OF_INTERIOR)
                             : (gc_ref)(entries->items[i] >> 32);
            count += batch[count] != 0;
            if (count == BATCH_REFS) {
                visit(data, batch, count);
                count = 0;
            }
        }
    }
    visit(data, batch, count);
}

void gc_slot_log_new_values(const gc_slot_log *log, gc_heap *heap, gc_refs_fn *visit, void *data)
{
    visit_values(log, heap, visit, data);
}

void gc_slot_log_old_values(const gc_slot_log *log, gc_refs_fn *visit, void *data)
{
    visit_values(log, NULL, visit, data);
}

void gc_slot_log_walk(const gc_slot_log *log, gc_heap *heap, gc_remembered_fn *visit, void *data)
{
    for (gc_slot_kind kind = 0; kind < GC_SLOT_KINDS; kind++) {
        for (size_t i = 0; i < log->entries[kind].count; i++) {
            uint64_t entry = log->entries[kind].items[i];
            gc_ref *slot = slot_of(entry, kind), now = target_of(heap, slot, kind == GC_SLOT_OF_INTERIOR);
            visit(data, &(gc_remembered){GC_REMEMBERED_SLOT, gc_find_object(heap, (uintptr_t)slot),
                                         gc_decode(entry >> 32), gc_decode(now)});
        }
    }
}

/* Every bit is to end up clear, so whole words can go. */
void gc_slot_log_reset(gc_slot_log *log, uint64_t *logged_slots)
{
    for (gc_slot_kind kind = 0; kind < GC_SLOT_KINDS; kind++) {
        gc_stack *entries = &log->entries[kind];
        for (size_t i = 0; i < entries->count; i++)
            logged_slots[(uintptr_t)slot_of(entries->items[i], kind) / sizeof(gc_ref) / 64] = 0;
        entries->count = 0;
        if (entries->capacity > KEPT_ENTRIES)
            gc_stack_free(entries);
    }
}
