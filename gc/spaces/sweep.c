#include "gc/spaces/sweep.h"

#include "gc/core/object.h"

#include <string.h>

/* A few microseconds' work: the longest that the lock is held. */
#define SPANS_PER_BATCH 64
#define CROWDED_RATIO 4 /* live slots for each free one */
#define QUARANTINE_SWEEPS 16

void gc_sweep_adopt_marks(gc_spans *spans, size_t marked_bytes)
{
    GC_LOCKED(&spans->lock);
    assert(spans->sweep_page >= spans->sweep_end);
    uint64_t *stale = spans->live;
    spans->live = spans->marks;
    spans->marks = stale;
    spans->epoch++;
    gc_pages_forget_refusal(&spans->pages);
    gc_poke(&spans->used_bytes, marked_bytes);
    memset(spans->partial, 0, sizeof spans->partial);
    memset(spans->crowded, 0, sizeof spans->crowded);
}

gc_object *gc_unswept_survivor(void *data, gc_object *object)
{
    const gc_spans *spans = data;
    bool is_newer = gc_span_of(spans, (uintptr_t)object)->epoch == spans->epoch;
    return is_newer || gc_bitmap_test(spans->live, gc_encode(object)) ? object : NULL;
}

void gc_sweep_begin(gc_spans *spans)
{
    GC_LOCKED(&spans->lock);
    gc_poke(&spans->sweep_page, spans->pages.first);
    gc_poke(&spans->sweep_end, spans->pages.high);
}

static void poison_dead_slots(const gc_spans *spans, size_t page)
{
    size_t span_bytes = spans->records[page].pages * GC_PAGE_BYTES;
    size_t slot_bytes = spans->classes.slot_bytes[spans->page_classes[page]];
    if (slot_bytes == 0)
        slot_bytes = span_bytes;
    uintptr_t start = gc_page_address(page);
    for (uintptr_t slot = start; slot + slot_bytes <= start + span_bytes; slot += slot_bytes)
        if (!gc_bitmap_test(spans->live, slot / 8))
            memset((void *)slot, GC_POISON, slot_bytes);
}

/* The slots before the cursor stay unused until those after it have run out, and then for some sweeps more.
 * False when it is time to free them. */
static bool quarantine(gc_spans *spans, size_t page)
{
    gc_span *span = &spans->records[page];
    if (!spans->quarantines || spans->pages.taken_count > spans->pages.limit_count / 2)
        return false;
    if (gc_span_has_room(spans, page)) {
        gc_spans_list_partial(spans, page);
        return true;
    }
    return ++span->quarantined_sweeps % QUARANTINE_SWEEPS != 0;
}

/* Files a span that is on no list, by what its `live` bits show. */
static void file_span(gc_spans *spans, size_t page)
{
    size_t live_count = gc_span_count_live(spans, page);
    if (spans->poisons)
        poison_dead_slots(spans, page);
    unsigned span_class = spans->page_classes[page];
    size_t dead_count = gc_max(gc_size_class_of(&spans->classes, span_class)->slots, 1) - live_count;
    if (dead_count == 0 || quarantine(spans, page))
        return;
    spans->records[page].cursor = 0;
    if (live_count == 0) {
        gc_spans_dissolve(spans, page);
        return;
    }
    if (spans->lists_crowded && live_count > CROWDED_RATIO * dead_count &&
        !gc_is_thoroughly_swept(spans, page)) {
        spans->records[page].next = spans->crowded[span_class];
        spans->crowded[span_class] = page;
    } else {
        gc_spans_list_partial(spans, page);
    }
    spans->next_stranded_bytes += dead_count * spans->classes.slot_bytes[span_class];
}

static void end_sweep(gc_spans *spans)
{
    gc_poke(&spans->stranded_bytes, spans->next_stranded_bytes);
    spans->next_stranded_bytes = 0;
}

static void sweep_span(gc_spans *spans, size_t page)
{
    gc_span *span = &spans->records[page];
    size_t marked_pages = gc_class_is_large(spans->page_classes[page]) ? 1 : span->pages;
    for (size_t i = page; i < page + marked_pages; i++)
        memset(spans->marks + i * GC_PAGE_WORDS, 0, GC_PAGE_WORDS * sizeof(uint64_t));
    span->epoch = spans->epoch;
    span->is_listed = false; /* the lists were dropped whole */
    file_span(spans, page);
}

void gc_sweep_again(gc_spans *spans, const gc_stack *pages, size_t live_bytes)
{
    GC_LOCKED(&spans->lock);
    size_t swept_pages = 0;
    for (size_t i = pages->count; i-- > 0;) {
        swept_pages += spans->records[pages->items[i]].pages;
        gc_spans_unlist(spans, pages->items[i]);
        file_span(spans, pages->items[i]);
    }
    end_sweep(spans);
    gc_poke(&spans->used_bytes, live_bytes);
    gc_count(&spans->heap->counters.swept_bytes, swept_pages * GC_PAGE_BYTES);
}

bool gc_sweep_batch(gc_spans *spans)
{
    if (spans->sweep_page >= spans->sweep_end)
        return false;
    uint64_t start_ns = gc_clock_ns();
    size_t page = spans->sweep_page, swept_pages = 0;
    for (int i = 0; i < SPANS_PER_BATCH; i++) {
        page = gc_spans_next(spans, page, spans->sweep_end);
        if (page == spans->sweep_end)
            break;
        size_t pages = spans->records[page].pages;
        if (spans->records[page].epoch != spans->epoch) {
            sweep_span(spans, page);
            swept_pages += pages;
        }
        page += pages;
    }
    if (page >= spans->sweep_end)
        end_sweep(spans);
    gc_poke(&spans->sweep_page, page);
    gc_count(&spans->heap->counters.swept_bytes, swept_pages * GC_PAGE_BYTES);
    gc_count(&spans->heap->counters.sweep_ns, gc_clock_ns() - start_ns);
    return true;
}

bool gc_sweep_some(gc_spans *spans)
{
    GC_LOCKED(&spans->lock);
    return gc_sweep_batch(spans);
}

void gc_sweep_finish(gc_spans *spans)
{
    while (gc_sweep_some(spans))
        continue;
}

void gc_sweep_at_once(gc_spans *spans, size_t marked_bytes)
{
    gc_sweep_adopt_marks(spans, marked_bytes);
    gc_sweep_begin(spans);
    gc_sweep_finish(spans);
}
