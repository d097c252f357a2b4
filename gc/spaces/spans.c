#include "gc/spaces/spans.h"

#include "gc/spaces/sweep.h"

#include <stdio.h>

/* An allocation sweeps for a span of its class before it cuts a new one, which would scatter long-lived
 * objects. But it does not sweep on and on. Past the first pages it does one batch, or a few requests in a
 * row would bear the sweep of a large heap; that still cuts only one span for each batch. */
#define SWEEP_BATCHES_PER_REQUEST 16
#define METADATA_PER_PAGE (sizeof(gc_span) + 1 + 2 * GC_PAGE_WORDS * sizeof(uint64_t))

void gc_spans_init(gc_spans *spans, gc_heap *heap, uintptr_t base, uintptr_t end, size_t limit_bytes)
{
    gc_reservation *reservation = &heap->reservation;
    spans->heap = heap;
    spans->base = base;
    gc_lock_init(&spans->lock);
    gc_pages_init(&spans->pages, reservation, gc_page_of(base), gc_page_of(end), limit_bytes / GC_PAGE_BYTES);
    gc_classes_init(&spans->classes, limit_bytes);
    spans->records = gc_reservation_add_table(reservation, sizeof(gc_span));
    spans->page_classes = gc_reservation_add_table(reservation, 1);
    spans->live = gc_reservation_add_table(reservation, gc_bitmap_bytes(GC_PAGE_BYTES));
    spans->marks = gc_reservation_add_table(reservation, gc_bitmap_bytes(GC_PAGE_BYTES));
    spans->poisons = heap->config.verify;
    spans->stranded_bytes = SIZE_MAX; /* until a sweep shows otherwise */
    /* A short program uses only a few pages. */
    uintptr_t huge_from = gc_min(base + GC_HUGE_PAGE_BYTES, end);
    if (heap->config.huge_pages)
        gc_use_huge_pages(huge_from, end - huge_from);
}

bool gc_spans_init_as_heap(gc_spans *spans, gc_heap *heap)
{
    size_t bytes = heap->sizes.max.heap_bytes;
    if (!gc_reservation_init(&heap->reservation, bytes, bytes * (GC_SPAN_ADDRESS_SLACK - 1)))
        return false;
    gc_spans_init(spans, heap, heap->reservation.base, heap->reservation.end, bytes);
    heap->layouts.size_classes = spans->classes.by_size;
    return !heap->config.pretouch || gc_spans_pretouch(spans, heap->sizes.initial.heap_bytes);
}

/* If garbage with scattered survivors filled the heap, every page would be lost to other size classes. */
size_t gc_spans_least_capacity(const gc_spans *spans)
{
    const gc_sizes *sizes = &spans->heap->sizes;
    size_t reserve_bytes = gc_min(gc_peek(&spans->stranded_bytes), sizes->max.heap_bytes / 2);
    return gc_min(sizes->initial.heap_bytes, sizes->max.heap_bytes - reserve_bytes);
}

void gc_spans_free(gc_spans *spans)
{
    if (spans->heap == NULL)
        return;
    gc_classes_free(&spans->classes);
    gc_pages_free(&spans->pages);
}

static void create_span(gc_spans *spans, size_t page, size_t pages, unsigned span_class)
{
    for (size_t i = page; i < page + pages; i++) {
        gc_poke(&spans->records[i].first_page, page);
        gc_poke(&spans->page_classes[i], span_class);
    }
    /* They are zero already. But reading a new page of a bitmap before writing it would fault twice. */
    gc_poke(&spans->live[page * GC_PAGE_WORDS], 0);
    if (!spans->records_objects)
        gc_poke(&spans->marks[page * GC_PAGE_WORDS], 0);
    gc_span *span = &spans->records[page];
    span->pages = pages;
    span->cursor = 0;
    span->epoch = spans->epoch;
    span->is_listed = span->has_pinned = false;
    span->quarantined_sweeps = 0;
}

void gc_spans_dissolve(gc_spans *spans, size_t page)
{
    gc_pages_give_back(&spans->pages, page, spans->records[page].pages);
    spans->records[page].pages = 0;
}

void gc_spans_list_partial(gc_spans *spans, size_t page)
{
    uint32_t *list = &spans->partial[spans->page_classes[page]];
    gc_span *span = &spans->records[page];
    span->is_listed = true;
    span->previous = 0;
    span->next = *list;
    if (span->next != 0)
        spans->records[span->next].previous = page;
    *list = page;
}

void gc_spans_unlist(gc_spans *spans, size_t page)
{
    gc_span *span = &spans->records[page];
    if (!span->is_listed)
        return;
    span->is_listed = false;
    *(span->previous != 0 ? &spans->records[span->previous].next
                          : &spans->partial[spans->page_classes[page]]) = span->next;
    if (span->next != 0)
        spans->records[span->next].previous = span->previous;
}

static bool has_idle_pages(const gc_spans *spans, size_t count)
{
    return spans->pages.resident_count - spans->pages.taken_count >= count;
}

static size_t take_pages(gc_spans *spans, size_t count, size_t overdraft, size_t *dirty_count)
{
    size_t page = gc_pages_take(&spans->pages, count, overdraft, dirty_count);
    while (page == 0 && gc_sweep_batch(spans))
        page = gc_pages_take(&spans->pages, count, overdraft, dirty_count);
    return page;
}

size_t gc_spans_find_room(gc_spans *spans, unsigned span_class, size_t overdraft)
{
    size_t pages = gc_size_class_of(&spans->classes, span_class)->pages, dirty_count;
    uint32_t *partial = &spans->partial[span_class], *crowded = &spans->crowded[span_class];
    for (int i = 0; i < SWEEP_BATCHES_PER_REQUEST && *partial == 0; i++)
        if (!gc_sweep_batch(spans) || !gc_is_thoroughly_swept(spans, spans->sweep_page))
            break;

    bool has_span = *partial != 0 || (*crowded != 0 && !gc_sweep_is_under_way(spans));
    size_t page = !has_span ? take_pages(spans, pages, overdraft, &dirty_count) : 0;
    if (page != 0) {
        create_span(spans, page, pages, span_class);
    } else if (*partial != 0) {
        page = *partial;
        gc_spans_unlist(spans, page);
    } else if (*crowded != 0) {
        page = *crowded;
        *crowded = spans->records[page].next;
    }
    return page;
}

uintptr_t gc_spans_reserve_large(gc_spans *spans, size_t bytes, size_t *dirty_bytes)
{
    size_t pages = gc_pages_for(bytes), dirty_count = 0;
    gc_spans_lock_for_request(spans);
    for (size_t i = 0; i < SWEEP_BATCHES_PER_REQUEST + pages && !has_idle_pages(spans, pages); i++)
        if (!gc_sweep_batch(spans))
            break;
    size_t page = take_pages(spans, pages, 0, &dirty_count);
    pthread_mutex_unlock(&spans->lock);
    *dirty_bytes = gc_min(dirty_count * GC_PAGE_BYTES, bytes);
    return gc_page_address(page);
}

void gc_spans_install_large(gc_spans *spans, uintptr_t address, size_t bytes, bool has_slots)
{
    gc_spans_lock_for_request(spans);
    create_span(spans, gc_page_of(address), gc_pages_for(bytes), has_slots);
    gc_spans_add_used(spans, gc_align_up(bytes, GC_PAGE_BYTES));
    if (spans->records_objects)
        gc_bitmap_set(spans->live, address / 8);
    if (spans->allocates_black)
        gc_bitmap_set(spans->marks, address / 8);
    pthread_mutex_unlock(&spans->lock);
    if (spans->on_take != NULL)
        spans->on_take(spans, gc_page_of(address));
}

void gc_spans_cancel_large(gc_spans *spans, uintptr_t address, size_t bytes)
{
    GC_LOCKED(&spans->lock);
    gc_pages_give_back(&spans->pages, gc_page_of(address), gc_pages_for(bytes));
}

size_t gc_spans_free_large(gc_spans *spans, uintptr_t address)
{
    GC_LOCKED(&spans->lock);
    size_t bytes = gc_span_of(spans, address)->pages * GC_PAGE_BYTES;
    gc_bitmap_clear(spans->live, address / 8);
    gc_bitmap_clear(spans->marks, address / 8);
    gc_spans_dissolve(spans, gc_page_of(address));
    gc_spans_add_used(spans, -bytes);
    return bytes;
}

size_t gc_spans_next(const gc_spans *spans, size_t page, size_t end)
{
    while (page < end && spans->records[page].pages == 0)
        page = gc_bitmap_find(spans->pages.taken, page + 1, end, true);
    return gc_min(page, end);
}

size_t gc_span_count_live(const gc_spans *spans, size_t page)
{
    const uint64_t *live = spans->live + page * GC_PAGE_WORDS;
    if (gc_class_is_large(spans->page_classes[page]))
        return live[0];
    size_t count = 0;
    for (size_t i = 0; i < spans->records[page].pages * GC_PAGE_WORDS; i++)
        count += gc_count_bits(live[i]);
    return count;
}

bool gc_spans_pretouch(gc_spans *spans, size_t bytes)
{
    size_t first = spans->pages.first, count = bytes / GC_PAGE_BYTES;
    if (!gc_pages_touch(&spans->pages, count))
        return false;
    gc_touch((uintptr_t)(spans->records + first), count * sizeof(gc_span));
    gc_spans_pretouch_marks(spans, gc_page_address(first), bytes);
    return true;
}

void gc_spans_pretouch_marks(gc_spans *spans, uintptr_t start, size_t bytes)
{
    gc_touch((uintptr_t)spans->live + gc_bitmap_bytes(start), gc_bitmap_bytes(bytes));
    gc_touch((uintptr_t)spans->marks + gc_bitmap_bytes(start), gc_bitmap_bytes(bytes));
}

void gc_spans_set_limit(gc_spans *spans, size_t limit_bytes)
{
    GC_LOCKED(&spans->lock);
    spans->pages.limit_count = limit_bytes / GC_PAGE_BYTES;
}

size_t gc_spans_taken_bytes(gc_spans *spans)
{
    GC_LOCKED(&spans->lock);
    return spans->pages.taken_count * GC_PAGE_BYTES;
}

size_t gc_spans_release(gc_spans *spans, size_t keep_bytes, size_t most_bytes)
{
    GC_LOCKED(&spans->lock);
    size_t kept_count = gc_max(gc_pages_for(keep_bytes), spans->pages.taken_count);
    size_t count = gc_min(gc_excess(spans->pages.resident_count, kept_count), most_bytes / GC_PAGE_BYTES);
    return gc_pages_release(&spans->pages, count) * GC_PAGE_BYTES;
}

void gc_spans_report_release(gc_spans *spans, size_t released_bytes)
{
    gc_stats ignored;
    if (released_bytes > 0)
        GC_EMIT(spans->heap, RELEASE, .release = {released_bytes, gc_spans_measure(spans, &ignored)});
}

size_t gc_spans_measure(gc_spans *spans, gc_stats *stats)
{
    GC_LOCKED(&spans->lock);
    const gc_pages *pages = &spans->pages;
    size_t ever_taken = pages->high - pages->first;
    stats->used.old = spans->used_bytes;
    stats->in_use_bytes = pages->taken_count * GC_PAGE_BYTES;
    stats->idle_bytes = (ever_taken - pages->taken_count) * GC_PAGE_BYTES;
    stats->released_bytes = (ever_taken - pages->resident_count) * GC_PAGE_BYTES;
    stats->metadata_bytes = ever_taken * METADATA_PER_PAGE;
    return pages->resident_count * GC_PAGE_BYTES;
}

static size_t span_used_bytes(const gc_spans *spans, size_t page)
{
    const gc_span *span = &spans->records[page];
    size_t slot_bytes = spans->classes.slot_bytes[spans->page_classes[page]];
    bool swept = span->epoch == spans->epoch;
    if (slot_bytes == 0)
        return swept || gc_span_count_live(spans, page) > 0 ? span->pages * GC_PAGE_BYTES : 0;
    size_t cursor = swept ? span->cursor : 0, bytes = cursor * 8;
    for (size_t i = cursor; i < span->pages * GC_PAGE_GRANULES; i = gc_align_down(i, 64) + 64)
        bytes += gc_count_bits(spans->live[page * GC_PAGE_WORDS + i / 64] & gc_bits_from(i)) * slot_bytes;
    return bytes;
}

void gc_spans_walk(gc_spans *spans, gc_space_kind small, gc_space_kind large, gc_region_fn *visit, void *data)
{
    GC_LOCKED(&spans->lock);
    size_t end = spans->pages.high;
    for (size_t page = spans->pages.first; (page = gc_spans_next(spans, page, end)) < end;) {
        unsigned span_class = spans->page_classes[page];
        size_t bytes = spans->records[page].pages * GC_PAGE_BYTES;
        bool is_large = gc_class_is_large(span_class);
        visit(data, &(gc_region){is_large ? large : small, gc_page_address(page), bytes,
                                 span_used_bytes(spans, page),
                                 is_large ? bytes : spans->classes.slot_bytes[span_class],
                                 .pointer_free = !gc_class_has_slots(span_class)});
        page += spans->records[page].pages;
    }
}

void gc_spans_explain_failure(gc_spans *spans, size_t request_bytes, char *text, size_t text_bytes)
{
    GC_LOCKED(&spans->lock);
    size_t limit_bytes = spans->pages.limit_count * GC_PAGE_BYTES;
    size_t free_bytes = gc_excess(limit_bytes, spans->used_bytes);
    /* The ends of spans leave a few percent free even in a heap that is simply full. */
    if (free_bytes >= request_bytes + limit_bytes / 8 && !gc_peek(&spans->heap->reservation.was_refused))
        snprintf(text, text_bytes,
                 "fragmented: %zu bytes requested, %zu bytes free, largest free run %zu bytes", request_bytes,
                 free_bytes, gc_pages_longest_run(&spans->pages) * GC_PAGE_BYTES);
}
