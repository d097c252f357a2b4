/* The span heap: objects that stay where they are, each in a slot of its size.
 *
 * A span is a run of pages cut into equal slots, or holding one large object. Two bitmaps have a bit for
 * each 8 bytes, so a reference is its own index. Marking sets `marks`; when it ends the two change
 * places, and every span becomes unswept. Sweeping a span reads no object: it counts the span's `live`
 * bits, files the span by the result, and clears its stale `marks`.
 *
 *   - A slot of a swept span is free if it lies at or after the span's cursor and has no `live` bit.
 *   - A swept span with free slots is in one cache, or on its class's partial or crowded list.
 *   - When marking begins every span is swept, so `marks` is all zero; when it ends no cache has one.
 *   - Where the heap `records_objects`, each object outside a cache's span has a `live` bit, swept or not. */
#ifndef GC_SPACES_SPANS_H
#define GC_SPACES_SPANS_H

#include "gc/base/bitmap.h"
#include "gc/core/heap.h"
#include "gc/spaces/pages.h"

/* Each page has one. All but `first_page` hold only in a span's first. */
typedef struct {
    uint32_t first_page;
    uint32_t pages;          /* 0 where no span starts */
    uint32_t next, previous; /* on a partial list */
    uint32_t cursor;         /* in granules */
    uint32_t epoch;          /* the heap's, once it is swept */
    bool is_listed;
    bool has_pinned;
    uint8_t quarantined_sweeps;
} gc_span;

typedef struct gc_spans {
    gc_heap *heap;
    uintptr_t base;
    gc_span *records;      /* by page */
    uint8_t *page_classes; /* by page, apart from the records because marking reads it so often */
    uint64_t *live, *marks;
    uint32_t epoch;
    bool records_objects;
    bool poisons;
    bool quarantines; /* this sweep holds dead slots back for a few more */
    bool allocates_black;
    bool lists_crowded; /* for a heap that is swept beside its mutators */
    /* Optional. Told of each span that a thread is about to make objects in. The lock is not held. */
    void (*on_take)(struct gc_spans *spans, size_t page);
    gc_classes classes;

    pthread_mutex_t lock GC_CACHE_ALIGNED;
    unsigned waiting_requests; /* for the lock */
    gc_pages pages;
    uint32_t partial[GC_BUFFERS];
    /* Spans with only a few holes, linked by `next` alone. They wait for the sweep to end: an allocation that
     * used them would be back for the lock at once. */
    uint32_t crowded[GC_BUFFERS];
    size_t sweep_page, sweep_end; /* what is left to sweep; nothing while the sweep is held back */
    size_t used_bytes;            /* slots found live, and those given to caches since */
    /* Free slots in spans that a survivor keeps: by the last whole sweep, and by the one under way. */
    size_t stranded_bytes, next_stranded_bytes;
} gc_spans;

/* In the first pages, sweeping spares no effort to fill old spans before new ones are cut. */
#define GC_THOROUGHLY_SWEPT_PAGES 2048

/* It gets up to this many times its size in addresses, so that holes cost nothing. */
#define GC_SPAN_ADDRESS_SLACK 4

/* Over this part of the heap's reservation, of which it may use `limit_bytes` at once. */
void gc_spans_init(gc_spans *spans, gc_heap *heap, uintptr_t base, uintptr_t end, size_t limit_bytes);
/* The same for a heap that is nothing else, which it reserves. New objects go by its size classes. */
bool gc_spans_init_as_heap(gc_spans *spans, gc_heap *heap);
void gc_spans_check(gc_spans *spans);
/* For the verifier: NULL, or what is wrong with the place of an object. */
const char *gc_spans_fault_in(const gc_spans *spans, const gc_object *object);
void gc_spans_free(gc_spans *spans);
/* Makes resident the first pages and their side tables; or only the bitmaps, for any part of the heap. */
bool gc_spans_pretouch(gc_spans *spans, size_t bytes);
void gc_spans_pretouch_marks(gc_spans *spans, uintptr_t start, size_t bytes);
void gc_spans_set_limit(gc_spans *spans, size_t limit_bytes);
size_t gc_spans_taken_bytes(gc_spans *spans);
/* How much garbage may fill before a collection, however little lives: the initial size, or less. */
size_t gc_spans_least_capacity(const gc_spans *spans);
/* Gives up to `most_bytes` of free pages back to the system, while more than `keep_bytes` are resident. */
size_t gc_spans_release(gc_spans *spans, size_t keep_bytes, size_t most_bytes);
void gc_spans_report_release(gc_spans *spans, size_t released_bytes);
/* Fills in the old space's use, and the figures about pages. Returns the resident bytes. */
size_t gc_spans_measure(gc_spans *spans, gc_stats *stats);
/* Small and large spans are reported as the two given kinds of space. */
void gc_spans_walk(gc_spans *spans, gc_space_kind small, gc_space_kind large, gc_region_fn *visit,
                   void *data);
/* If a request failed although that many bytes are free, and the system refused none, says so in `text`. */
void gc_spans_explain_failure(gc_spans *spans, size_t request_bytes, char *text, size_t text_bytes);

/* A large object is made in two steps, so that it can be filled in between with no lock held. Until
 * the second, no collection knows of its pages. Reserving returns 0 if there is no room. */
uintptr_t gc_spans_reserve_large(gc_spans *spans, size_t bytes, size_t *dirty_bytes);
void gc_spans_install_large(gc_spans *spans, uintptr_t address, size_t bytes, bool has_slots);
void gc_spans_cancel_large(gc_spans *spans, uintptr_t address, size_t bytes);
/* Not while marking. Returns the bytes freed. */
size_t gc_spans_free_large(gc_spans *spans, uintptr_t address);

/* With the lock held. Finding a span returns its first page, or 0. */
size_t gc_spans_find_room(gc_spans *spans, unsigned span_class, size_t overdraft);
void gc_spans_list_partial(gc_spans *spans, size_t page);
void gc_spans_unlist(gc_spans *spans, size_t page); /* if it is listed */
void gc_spans_dissolve(gc_spans *spans, size_t page);
/* The first page of the next span, or `end`. */
size_t gc_spans_next(const gc_spans *spans, size_t page, size_t end);
size_t gc_span_count_live(const gc_spans *spans, size_t page);

/* The lock is not fair, so a sweeper that takes it over and over must be told to let an allocation in. */
GC_INLINE void gc_spans_lock_for_request(gc_spans *spans)
{
    if (pthread_mutex_trylock(&spans->lock) == 0)
        return;
    gc_count(&spans->waiting_requests, 1);
    pthread_mutex_lock(&spans->lock);
    gc_count(&spans->waiting_requests, -1);
}

GC_INLINE size_t gc_spans_used(const gc_spans *spans)
{
    return gc_peek(&spans->used_bytes);
}

GC_INLINE bool gc_is_thoroughly_swept(const gc_spans *spans, size_t page)
{
    return page < spans->pages.first + GC_THOROUGHLY_SWEPT_PAGES;
}

/* With the lock held. */
GC_INLINE void gc_spans_add_used(gc_spans *spans, size_t signed_bytes)
{
    gc_poke(&spans->used_bytes, spans->used_bytes + signed_bytes);
}

GC_INLINE gc_span *gc_span_of(const gc_spans *spans, uintptr_t address)
{
    return &spans->records[spans->records[gc_page_of(address)].first_page];
}

GC_INLINE unsigned gc_class_at(const gc_spans *spans, uintptr_t address)
{
    return gc_peek(&spans->page_classes[gc_page_of(address)]);
}

/* The room that an object takes. */
GC_INLINE size_t gc_spans_slot_bytes(const gc_spans *spans, uintptr_t address)
{
    size_t slot_bytes = spans->classes.slot_bytes[gc_class_at(spans, address)];
    return slot_bytes != 0 ? slot_bytes : gc_span_of(spans, address)->pages * GC_PAGE_BYTES;
}

GC_INLINE gc_space_kind gc_spans_kind_at(const gc_spans *spans, uintptr_t address)
{
    return gc_class_is_large(gc_class_at(spans, address)) ? GC_SPACE_LARGE : GC_SPACE_SPANS;
}

/* The starts of a span's free slots, in the bitmap's word for granule `at` and from there on. */
GC_INLINE uint64_t gc_free_slots_from(const gc_spans *spans, size_t page, const gc_size_class *size,
                                      size_t at)
{
    return size->starts[at / 64] & ~spans->live[page * GC_PAGE_WORDS + at / 64] & gc_bits_from(at);
}

/* The same, with every granule of those slots; the last slot takes in the span's tail. `before` is the answer
 * for the word before, or 0. Subtracting just above a start borrows from the next, and fills the gap. */
GC_INLINE uint64_t gc_free_granules_from(const gc_spans *spans, size_t page, const gc_size_class *size,
                                         size_t at, uint64_t before)
{
    uint64_t starts = size->starts[at / 64], free_slots = gc_free_slots_from(spans, page, size, at);
    return ((starts - (free_slots << 1 | before >> 63)) & ~starts) | free_slots;
}

/* Free slots side by side, in granules from the start of their span. */
typedef struct {
    size_t begin, end;
} gc_run;

/* The first from granule `at` on. Its end is 0 if there is none. */
GC_INLINE gc_run gc_span_find_run(const gc_spans *spans, size_t page, const gc_size_class *size, size_t at)
{
    for (; at < size->end_granule; at = gc_align_down(at, 64) + 64) {
        uint64_t free_slots = gc_free_slots_from(spans, page, size, at);
        if (free_slots != 0) {
            size_t begin = gc_align_down(at, 64) + gc_lowest_bit(free_slots);
            return (gc_run){
                begin, gc_bitmap_find(spans->live + page * GC_PAGE_WORDS, begin, size->end_granule, true)};
        }
    }
    return (gc_run){0};
}

GC_INLINE bool gc_span_has_room(const gc_spans *spans, size_t page)
{
    const gc_size_class *size = gc_size_class_of(&spans->classes, spans->page_classes[page]);
    return gc_span_find_run(spans, page, size, spans->records[page].cursor).end != 0;
}

/* The slot that holds an address in a span. */
GC_INLINE gc_object *gc_spans_find(const gc_spans *spans, uintptr_t address)
{
    unsigned span_class = gc_class_at(spans, address);
    uintptr_t start = gc_page_address(gc_peek(&spans->records[gc_page_of(address)].first_page));
    size_t slot =
        (address - start) * gc_size_class_of(&spans->classes, span_class)->reciprocal >> GC_RECIPROCAL_SHIFT;
    return (gc_object *)(start + slot * spans->classes.slot_bytes[span_class]);
}

#endif
