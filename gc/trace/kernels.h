/* The loops that gain from special instructions, each in a portable form and one for x86. */
#ifndef GC_TRACE_KERNELS_H
#define GC_TRACE_KERNELS_H

#include "gc/core/object.h"
#include "gc/spans/classes.h"

#define GC_CARD_WORDS (GC_CARD_BYTES / sizeof(gc_ref))
#define GC_GLANCE_SLOTS 16
#define GC_KERNEL_SLACK 8 /* a kernel may scribble on this many entries after its output */

/* The references from `low` up to, but not including, low + count. */
typedef struct {
    gc_ref low, count;
} gc_ref_range;

/* A dense visit to one page. */
typedef struct {
    gc_ref first;                  /* the page's first granule */
    uint64_t black[GC_PAGE_WORDS]; /* objects that need no scan */
    uintptr_t upcoming;            /* a page to prefetch meanwhile */
    size_t slot_bytes;
    size_t count; /* of `objects`, which has room for the grey ones and for every reference in the page */
    gc_ref objects[GC_PAGE_GRANULES + (GC_PAGE_BYTES + GC_MASK_SLOTS * 8) / sizeof(gc_ref) + GC_KERNEL_SLACK];
    size_t scanned;
} gc_page_visit;

typedef struct {
    /* Writes out what the objects in a list that mark by mask refer to, and returns the new end of `found`.
     * It moves the other objects to the front of the list, and sets `*count` to their number. */
    gc_ref *(*gather)(const gc_outline *outlines, gc_ref *objects, size_t *count, gc_ref *found);
    /* The same, but it goes on to the objects that it finds in the page, and blackens all that it lists. */
    gc_ref *(*drain)(const gc_outline *outlines, gc_page_visit *visit, gc_ref *found);
    /* Lists the words in some cards whose values lie in a range, and returns how many. Cards and words
     * are given as indices into `words`. Other threads may be writing words that are not references. */
    size_t (*sift)(const gc_ref *words, const uint32_t *cards, size_t count, gc_ref_range range,
                   uint32_t *hits);
} gc_kernels;

extern const gc_kernels gc_portable_kernels;
/* The best for this processor. */
const gc_kernels *gc_choose_kernels(void);

/* Copies an object under a new header, past the cache, which then need not fetch the lines that are
 * overwritten. Prefetches `next` meanwhile. Other threads may see the stores late until gc_end_streaming. */
void gc_stream_object(gc_object *to, uint64_t header, const gc_object *from, size_t bytes, const void *next);
void gc_end_streaming(void);

GC_INLINE bool gc_range_holds(gc_ref_range range, gc_ref ref)
{
    return ref - range.low < range.count;
}

/* A glance at GC_GLANCE_SLOTS slots, to skip the empty stretches of an array. It orders nothing. */
__attribute__((no_sanitize("thread"))) static inline bool gc_any_in_range(const gc_ref *slots,
                                                                          gc_ref_range range)
{
    typedef gc_ref four __attribute__((vector_size(16), aligned(4)));
    typedef uint64_t two __attribute__((vector_size(16)));
    two any = {0};
#pragma GCC unroll 4
    for (size_t i = 0; i < GC_GLANCE_SLOTS; i += 4)
        any |= (two)(*(const four *)&slots[i] - range.low < range.count);
    return (any[0] | any[1]) != 0;
}

#endif
