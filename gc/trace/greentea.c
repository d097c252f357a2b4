#include "gc/trace/greentea.h"

#include "gc/trace/marker.h"

#include <string.h>

#define LARGEST_QUEUED_BYTES 512
#define SPANS_AHEAD 8
#define SPANS_PER_STEP 32
/* The queue is judged by this many visits, and rests for this many objects if they found too few. */
#define TRIAL_VISITS 256
#define LEAST_OBJECTS_PER_VISIT 4
#define REST_OBJECTS 32768

void gc_span_queue_init(gc_span_queue *queue, const gc_heap *heap)
{
    if (heap->config.green_tea)
        queue->class_limit = gc_span_class(&heap->spans.classes, LARGEST_QUEUED_BYTES, true) + 1;
    queue->page_count = gc_page_of(heap->end);
    queue->pages = gc_map(queue->page_count * sizeof *queue->pages);
    queue->used_sets = GC_NO_GREY_BITS;
}

void gc_span_queue_free(gc_span_queue *queue)
{
    gc_unmap(queue->pages, queue->page_count * sizeof *queue->pages);
}

/* Takes the oldest span off the queue, and lists its grey objects. */
static size_t dequeue(gc_span_queue *queue, gc_ref *objects)
{
    gc_ref representative = queue->representatives[queue->head++ % GC_QUEUE_CAPACITY];
    gc_page_state page = queue->pages[representative / GC_PAGE_GRANULES];
    queue->pages[representative / GC_PAGE_GRANULES] = (gc_page_state){0};
    size_t count = 0;
    objects[count++] = representative;
    if (page.hits == 0)
        return count;

    uint64_t *grey = queue->grey_bits[page.grey_bits];
    for (unsigned hits = page.hits; hits != 0; hits &= hits - 1) {
        unsigned word = gc_lowest_bit(hits);
        gc_ref first = gc_align_down(representative, GC_PAGE_GRANULES) + 64 * word;
        for (uint64_t bits = grey[word]; bits != 0; bits &= bits - 1) {
            objects[count] = first + gc_lowest_bit(bits);
            __builtin_prefetch(gc_decode(objects[count++]));
        }
        grey[word] = 0;
    }
    queue->spare_sets[queue->spare_count++] = page.grey_bits;
    return count;
}

/* What a visit knows of its span's marks. */
typedef struct {
    size_t page;
    bool read;
    uint64_t bits[GC_PAGE_WORDS];
} local_marks;

/* Takes the span's own objects out of found[from...], and lists those that were white. */
static size_t claim_neighbours(gc_marker *marker, local_marks *local, size_t from, gc_ref *objects)
{
    gc_ref *found = marker->found;
    size_t page = local->page, end = marker->found_count, own = 0, white = 0;
    for (size_t i = from; i < end; i++) {
        gc_ref ref = found[i];
        found[i - own] = objects[own] = ref;
        own += ref / GC_PAGE_GRANULES == page;
    }
    marker->found_count = end - own;

    if (own > 0 && !local->read) {
        for (size_t word = 0; word < GC_PAGE_WORDS; word++)
            local->bits[word] = gc_peek(&marker->heap->spans.marks[page * GC_PAGE_WORDS + word]);
        local->read = true;
    }
    for (size_t i = 0; i < own; i++) {
        gc_ref ref = objects[white] = objects[i];
        uint64_t *word = &local->bits[ref / 64 % GC_PAGE_WORDS];
        __builtin_prefetch(gc_decode(ref));
        white += (*word & gc_bit(ref)) == 0;
        *word |= gc_bit(ref);
    }
    return white;
}

static void publish_marks(gc_marker *marker, const local_marks *local, size_t slot_bytes)
{
    uint64_t *marks = marker->heap->spans.marks + local->page * GC_PAGE_WORDS;
    size_t count = 0;
    for (size_t word = 0; word < GC_PAGE_WORDS; word++) {
        uint64_t fresh = local->bits[word] & ~gc_peek(&marks[word]);
        if (fresh != 0)
            count += gc_count_bits(gc_set_marks(&marks[word], fresh, marker->heap->marking.shared));
    }
    marker->counts.objects += count;
    marker->counts.bytes += count * slot_bytes;
}

static void count_visit(gc_marker *marker, size_t objects, bool dense)
{
    gc_mark_counts *counts = &marker->counts;
    if (objects == 1) {
        counts->single_visits++;
    } else {
        *(dense ? &counts->dense_visits : &counts->sparse_visits) += 1;
        *(dense ? &counts->dense_objects : &counts->sparse_objects) += objects;
    }

    gc_span_queue *queue = &marker->queue;
    queue->recent_objects += objects;
    if (++queue->recent_visits < TRIAL_VISITS)
        return;
    if (queue->recent_objects < TRIAL_VISITS * LEAST_OBJECTS_PER_VISIT)
        queue->rest_objects = REST_OBJECTS;
    queue->recent_visits = queue->recent_objects = 0;
}

static void visit(gc_marker *marker)
{
    const gc_spans *spans = &marker->heap->spans;
    gc_ref objects[2 * GC_PAGE_BYTES / sizeof(gc_ref)]; /* room for every slot of the span's objects */
    size_t count = dequeue(&marker->queue, objects), scanned = 0;
    local_marks local;
    local.page = objects[0] / GC_PAGE_GRANULES;
    local.read = false;
    size_t slot_bytes = spans->classes.slot_bytes[spans->page_classes[local.page]];
    bool dense = false;

    while (count > 0) {
        size_t from = marker->found_count;
        scanned += count;
        dense = scanned * slot_bytes >= GC_PAGE_BYTES / 8;
        gc_marker_scan(marker, dense ? marker->heap->marking.kernels : &gc_portable_kernels, objects, count);
        count = claim_neighbours(marker, &local, from, objects);
    }
    if (local.read)
        publish_marks(marker, &local, slot_bytes);
    count_visit(marker, scanned, dense);
}

bool gc_span_queue_visit(gc_marker *marker)
{
    gc_span_queue *queue = &marker->queue;
    size_t visits = gc_min(gc_span_queue_length(queue), SPANS_PER_STEP);
    for (size_t i = 0; i < visits && marker->found_count < GC_ENOUGH_FOUND; i++) {
        size_t ahead = gc_min(SPANS_AHEAD, gc_span_queue_length(queue) - 1);
        __builtin_prefetch(gc_decode(queue->representatives[(queue->head + ahead) % GC_QUEUE_CAPACITY]));
        visit(marker);
    }
    return visits > 0;
}

void gc_span_queue_unload(gc_marker *marker, size_t count)
{
    gc_ref objects[GC_PAGE_GRANULES];
    while (count-- > 0)
        for (size_t left = dequeue(&marker->queue, objects); left > 0;)
            gc_stack_push(&marker->stack, objects[--left]);
}
