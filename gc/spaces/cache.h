/* One thread's spans, at most one of each class, and the run of free slots it is bumping through in each.
 *
 * Taking a span locks the heap, counts all its free slots as used and, while marking, marks them.
 * Giving it back undoes that for those still free. In between, moving from run to run is bit scanning.
 * Runs between small survivors are short, so a mutator lists them all at once and then opens each inline. */
#ifndef GC_SPACES_CACHE_H
#define GC_SPACES_CACHE_H

#include "gc/spaces/spans.h"

#include <string.h>

#define GC_RUN_PREFETCH_BYTES 512

typedef struct {
    gc_buffer *buffers;         /* by span class; not zeroed */
    gc_ref *next_runs;          /* by span class; NULL if it lists none */
    uint32_t pages[GC_BUFFERS]; /* each span's first, or 0 */
    size_t overdraft;           /* pages that it may take beyond the limit */
    bool in_use;
} gc_cache;

/* Changes a used-up span for one with room, and opens its first run. Returns its free bytes, or 0. */
size_t gc_cache_next_span(gc_spans *spans, gc_cache *cache, unsigned span_class);
/* Zeroes the runs that are left in a span, and lists them, if that is worth while. */
void gc_cache_list_runs(gc_spans *spans, gc_cache *cache, unsigned span_class);
size_t gc_listed_bytes(gc_ref list);
/* Gives back every span. Returns the bytes that were still free in them. */
size_t gc_cache_flush(gc_spans *spans, gc_cache *cache);
/* The free bytes in its spans, past the runs that it has opened. */
size_t gc_cache_spare_bytes(const gc_spans *spans, const gc_cache *cache);
/* Makes sure that the buffer has a free slot. False if the heap is full. */
bool gc_cache_fill(gc_spans *spans, gc_cache *cache, unsigned span_class);

/* Room for one object of any size, not zeroed; 0 if the heap is full. */
uintptr_t gc_cache_place(gc_spans *spans, gc_cache *cache, size_t bytes, bool has_slots);

/* Most runs between live objects are too short to repay calling memset. */
GC_INLINE void gc_zero_slots(uintptr_t start, size_t bytes)
{
    if (bytes < 16 || bytes > 64) {
        memset((void *)start, 0, bytes);
        return;
    }
    size_t second = bytes > 32 ? 16 : 0;
    memset((void *)start, 0, 16);
    memset((void *)(start + second), 0, 16);
    memset((void *)(start + bytes - 16 - second), 0, 16);
    memset((void *)(start + bytes - 16), 0, 16);
}

/* False if the span has no more. */
GC_INLINE bool gc_cache_next_run(const gc_spans *spans, gc_cache *cache, unsigned span_class)
{
    size_t page = cache->pages[span_class];
    if (page == 0)
        return false;
    gc_span *span = &spans->records[page];
    gc_run run = gc_span_find_run(spans, page, gc_size_class_of(&spans->classes, span_class), span->cursor);
    if (run.end == 0)
        return false;
    uintptr_t start = gc_page_address(page);
    span->cursor = run.end;
    __builtin_prefetch((char *)start + 8 * run.end + GC_RUN_PREFETCH_BYTES, 1);
    cache->buffers[span_class] = (gc_buffer){start + 8 * run.begin, start + 8 * run.end};
    return true;
}

#endif
