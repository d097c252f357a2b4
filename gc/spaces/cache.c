#include "gc/spaces/cache.h"

#define LARGEST_LISTED_SLOT_BYTES 256

/* Counts a span's free slots. While marking, also gives them the colour asked for. */
static size_t colour_free_slots(gc_spans *spans, size_t page, bool black)
{
    const gc_size_class *size = gc_size_class_of(&spans->classes, spans->page_classes[page]);
    uint64_t *marks = spans->marks + page * GC_PAGE_WORDS;
    size_t count = 0;
    for (size_t at = spans->records[page].cursor; at < size->end_granule; at = gc_align_down(at, 64) + 64) {
        uint64_t free_slots = gc_free_slots_from(spans, page, size, at);
        count += gc_count_bits(free_slots);
        if (!spans->allocates_black || free_slots == 0)
            continue;
        if (black)
            __atomic_fetch_or(&marks[at / 64], free_slots, __ATOMIC_RELAXED);
        else
            __atomic_fetch_and(&marks[at / 64], ~free_slots, __ATOMIC_RELAXED);
    }
    return count;
}

/* Every slot before the cursor holds an object, so it gets its `live` bit. */
static void record_objects(gc_spans *spans, size_t page)
{
    const uint64_t *starts = gc_size_class_of(&spans->classes, spans->page_classes[page])->starts;
    uint64_t *live = spans->live + page * GC_PAGE_WORDS;
    size_t cursor = spans->records[page].cursor;
    for (size_t i = 0; i * 64 < cursor; i++)
        gc_publish(&live[i], live[i] | (i == cursor / 64 ? starts[i] & ~gc_bits_from(cursor) : starts[i]));
}

size_t gc_cache_next_span(gc_spans *spans, gc_cache *cache, unsigned span_class)
{
    if (cache->pages[span_class] != 0 && spans->records_objects)
        record_objects(spans, cache->pages[span_class]);
    cache->buffers[span_class] = (gc_buffer){0};

    gc_spans_lock_for_request(spans);
    size_t page = cache->pages[span_class] = gc_spans_find_room(spans, span_class, cache->overdraft);
    size_t bytes =
        page != 0 ? colour_free_slots(spans, page, true) * spans->classes.slot_bytes[span_class] : 0;
    gc_spans_add_used(spans, bytes);
    pthread_mutex_unlock(&spans->lock);

    if (page != 0 && spans->on_take != NULL)
        spans->on_take(spans, page);
    cache->in_use = true;
    gc_cache_next_run(spans, cache, span_class);
    return bytes;
}

/* Returns where to link the next. */
GC_INLINE gc_ref *list_run(gc_ref *link, size_t page, gc_run run)
{
    gc_listed_run *listed = (gc_listed_run *)(gc_page_address(page) + 8 * run.begin);
    gc_zero_slots((uintptr_t)listed, 8 * (run.end - run.begin));
    listed->size_bytes = 8 * (run.end - run.begin);
    *link = gc_encode((gc_object *)listed);
    return &listed->next;
}

void gc_cache_list_runs(gc_spans *spans, gc_cache *cache, unsigned span_class)
{
    if (cache->next_runs == NULL || spans->classes.slot_bytes[span_class] > LARGEST_LISTED_SLOT_BYTES)
        return;
    size_t page = cache->pages[span_class];
    const gc_size_class *size = gc_size_class_of(&spans->classes, span_class);
    gc_ref *link = &cache->next_runs[span_class];
    gc_run run = {.end = spans->records[page].cursor};
    uint64_t granules = 0;
    for (size_t at = run.end; at < size->end_granule; at = gc_align_down(at, 64) + 64) {
        uint64_t before = granules;
        granules = gc_free_granules_from(spans, page, size, at, before);
        for (uint64_t edges = granules ^ (granules << 1 | before >> 63); edges != 0; edges &= edges - 1) {
            size_t edge = gc_align_down(at, 64) + gc_lowest_bit(edges);
            if (granules & gc_bit(edge)) {
                run.begin = edge;
            } else {
                run.end = edge;
                link = list_run(link, page, run);
            }
        }
    }
    if (granules >> 63) { /* the last slot is free, so its run has met no edge */
        run.end = size->end_granule;
        list_run(link, page, run);
    }
    spans->records[page].cursor = run.end;
}

size_t gc_listed_bytes(gc_ref list)
{
    size_t bytes = 0;
    for (const gc_listed_run *run; (run = (gc_listed_run *)gc_decode(list)) != NULL; list = run->next)
        bytes += run->size_bytes;
    return bytes;
}

bool gc_cache_fill(gc_spans *spans, gc_cache *cache, unsigned span_class)
{
    const gc_buffer *buffer = &cache->buffers[span_class];
    return buffer->cursor < buffer->limit || gc_cache_next_run(spans, cache, span_class) ||
           gc_cache_next_span(spans, cache, span_class) > 0;
}

uintptr_t gc_cache_place(gc_spans *spans, gc_cache *cache, size_t bytes, bool has_slots)
{
    unsigned span_class = gc_span_class(&spans->classes, bytes, has_slots);
    if (gc_class_is_large(span_class)) {
        size_t dirty_bytes;
        uintptr_t address = gc_spans_reserve_large(spans, bytes, &dirty_bytes);
        if (address != 0)
            gc_spans_install_large(spans, address, bytes, has_slots);
        return address;
    }
    if (!gc_cache_fill(spans, cache, span_class))
        return 0;
    uintptr_t address = cache->buffers[span_class].cursor;
    cache->buffers[span_class].cursor += spans->classes.slot_bytes[span_class];
    return address;
}

/* Whether only survivors lie between the end of a run and the span's cursor. */
static bool is_last_opened(const gc_spans *spans, size_t page, size_t end)
{
    size_t cursor = spans->records[page].cursor;
    const gc_size_class *size = gc_size_class_of(&spans->classes, spans->page_classes[page]);
    return end == cursor || (end < cursor && gc_span_find_run(spans, page, size, end).begin == cursor);
}

static size_t give_back(gc_spans *spans, gc_cache *cache, unsigned span_class)
{
    size_t page = cache->pages[span_class];
    gc_span *span = &spans->records[page];
    gc_buffer buffer = cache->buffers[span_class];
    uintptr_t start = gc_page_address(page);
    if (cache->next_runs != NULL && cache->next_runs[span_class] != 0) {
        span->cursor = ((uintptr_t)gc_decode(cache->next_runs[span_class]) - start) / 8;
        cache->next_runs[span_class] = 0;
    }
    /* After an early free the buffer may be some other run; that one is left for the next sweep. */
    if (buffer.cursor >= start && is_last_opened(spans, page, (buffer.limit - start) / 8))
        span->cursor = (buffer.cursor - start) / 8;
    if (spans->records_objects)
        record_objects(spans, page);

    size_t bytes = colour_free_slots(spans, page, false) * spans->classes.slot_bytes[span_class];
    if (bytes > 0)
        gc_spans_list_partial(spans, page);
    return bytes;
}

size_t gc_cache_flush(gc_spans *spans, gc_cache *cache)
{
    if (!cache->in_use)
        return 0;
    GC_LOCKED(&spans->lock);
    size_t bytes = 0;
    for (unsigned span_class = GC_FIRST_SMALL_CLASS; span_class < GC_BUFFERS; span_class++) {
        if (cache->pages[span_class] != 0)
            bytes += give_back(spans, cache, span_class);
        cache->pages[span_class] = 0;
        cache->buffers[span_class] = (gc_buffer){0};
    }
    cache->in_use = false;
    gc_spans_add_used(spans, -bytes);
    return bytes;
}

size_t gc_cache_spare_bytes(const gc_spans *spans, const gc_cache *cache)
{
    size_t bytes = 0;
    for (unsigned span_class = GC_FIRST_SMALL_CLASS; span_class < GC_BUFFERS; span_class++) {
        size_t page = cache->pages[span_class];
        if (page == 0)
            continue;
        if (cache->next_runs != NULL)
            bytes += gc_listed_bytes(cache->next_runs[span_class]);
        const gc_size_class *size = gc_size_class_of(&spans->classes, span_class);
        for (size_t at = spans->records[page].cursor; at < size->end_granule; at = gc_align_down(at, 64) + 64)
            bytes += gc_count_bits(gc_free_slots_from(spans, page, size, at)) *
                     (size_t)spans->classes.slot_bytes[span_class];
    }
    return bytes;
}
