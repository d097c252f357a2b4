/* Green Tea: marking small objects span by span instead of one by one, as Go does since 1.26.
 *
 * The first object shaded in a span joins a FIFO queue as the span's representative. Those shaded while
 * it waits only set a grey bit, and the span's hit flag. A visit then scans, in address order,
 *   single  the representative alone, if there was no hit;
 *   sparse  a few objects, with the scalar loop;
 *   dense   an eighth of the slots or more, with the vector kernel.
 * It goes on to whatever they reach in the same span, and marks all of that with one write to each word
 * of the bitmap. Where visits keep finding one object, the queue rests and the marker's stack takes over.
 *
 * The unit is really the page, which for these classes is nearly always the whole span. Queue, flags and
 * grey bits belong to one marker, so none of this needs an atomic. Two markers in one span may scan an
 * object twice, which is harmless. */
#ifndef GC_TRACE_GREENTEA_H
#define GC_TRACE_GREENTEA_H

#include "gc/core/bitmap.h"
#include "gc/spans/classes.h"

#define GC_QUEUE_CAPACITY (1u << 15)
#define GC_NO_GREY_BITS 1

/* Zero while the page is not queued. */
typedef struct {
    uint16_t hits;      /* the hit flag: which words of its grey bits are not zero */
    uint16_t grey_bits; /* which set is lent to it, or GC_NO_GREY_BITS */
} gc_page_state;

typedef struct {
    unsigned class_limit; /* span classes below this are queued; 0 with Green Tea off */
    size_t page_count;
    gc_page_state *pages;
    uint32_t head, tail;
    uint32_t spare_count, used_sets;

    size_t recent_visits, recent_objects;
    size_t rest_objects; /* to scan one by one before spans are tried again */

    gc_ref representatives[GC_QUEUE_CAPACITY];
    uint16_t spare_sets[GC_QUEUE_CAPACITY];
    uint64_t grey_bits[GC_QUEUE_CAPACITY + GC_NO_GREY_BITS + 1][GC_PAGE_WORDS] GC_CACHE_ALIGNED;
} gc_span_queue;

struct gc_marker;

void gc_span_queue_init(gc_span_queue *queue, const gc_heap *heap);
void gc_span_queue_free(gc_span_queue *queue);
/* Visits some spans, leaving what they refer to elsewhere in `found`. False if none was queued. */
bool gc_span_queue_visit(struct gc_marker *marker);
/* Moves the grey objects of the `count` oldest spans to the marker's stack. */
void gc_span_queue_unload(struct gc_marker *marker, size_t count);

GC_INLINE size_t gc_span_queue_length(const gc_span_queue *queue)
{
    return queue->tail - queue->head;
}

GC_INLINE unsigned gc_span_queue_classes(const gc_span_queue *queue)
{
    return queue->rest_objects == 0 ? queue->class_limit : 0;
}

/* Notes that objects were scanned one by one. */
GC_INLINE void gc_span_queue_pass(gc_span_queue *queue, size_t objects)
{
    queue->rest_objects = gc_excess(queue->rest_objects, objects);
}

/* Takes a newly grey object, unless the queue is full. */
GC_INLINE bool gc_span_queue_add(gc_span_queue *queue, gc_ref ref)
{
    gc_page_state *page = &queue->pages[ref / GC_PAGE_GRANULES];
    if (page->grey_bits == 0) {
        if (gc_span_queue_length(queue) == GC_QUEUE_CAPACITY)
            return false;
        queue->representatives[queue->tail++ % GC_QUEUE_CAPACITY] = ref;
        page->grey_bits = GC_NO_GREY_BITS;
        return true;
    }
    if (page->grey_bits == GC_NO_GREY_BITS)
        page->grey_bits =
            queue->spare_count > 0 ? queue->spare_sets[--queue->spare_count] : ++queue->used_sets;
    size_t word = ref / 64 % GC_PAGE_WORDS;
    queue->grey_bits[page->grey_bits][word] |= gc_bit(ref);
    page->hits |= 1u << word;
    return true;
}

#endif
