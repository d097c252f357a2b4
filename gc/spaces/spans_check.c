/* The span heap's invariants, as code. */
#include "gc/spaces/spans.h"

static void check_span(const gc_spans *spans, size_t page)
{
    const gc_span *span = &spans->records[page];
    unsigned span_class = spans->page_classes[page];
    const gc_size_class *size = gc_size_class_of(&spans->classes, span_class);
    for (size_t i = page; i < page + span->pages; i++) {
        GC_CHECK(gc_bitmap_test(spans->pages.taken, i));
        GC_CHECK(spans->records[i].first_page == page && spans->page_classes[i] == span_class);
    }
    if (gc_class_is_large(span_class))
        return;
    GC_CHECK(span->pages == size->pages && span->cursor <= size->end_granule);
    for (size_t i = 0; i < span->pages * GC_PAGE_WORDS; i++)
        GC_CHECK((spans->live[page * GC_PAGE_WORDS + i] & ~size->starts[i]) == 0);
}

static void check_partial_list(const gc_spans *spans, unsigned span_class)
{
    for (size_t page = spans->partial[span_class]; page != 0; page = spans->records[page].next) {
        GC_CHECK(spans->records[page].pages != 0 && spans->page_classes[page] == span_class);
        GC_CHECK(spans->records[page].epoch == spans->epoch);
        GC_CHECK(spans->records[page].is_listed);
        GC_CHECK(spans->records[page].next == 0 ||
                 spans->records[spans->records[page].next].previous == page);
        GC_CHECK(gc_span_has_room(spans, page));
    }
}

static void check_crowded_list(const gc_spans *spans, unsigned span_class)
{
    for (size_t page = spans->crowded[span_class]; page != 0; page = spans->records[page].next) {
        GC_CHECK(spans->page_classes[page] == span_class && spans->records[page].epoch == spans->epoch);
        GC_CHECK(!spans->records[page].is_listed && gc_span_has_room(spans, page));
    }
}

void gc_spans_check(gc_spans *spans)
{
    GC_LOCKED(&spans->lock);
    gc_pages_check(&spans->pages);
    size_t end = spans->pages.high;
    for (size_t page = spans->pages.first; (page = gc_spans_next(spans, page, end)) < end;
         page += spans->records[page].pages)
        check_span(spans, page);
    for (unsigned span_class = 0; span_class < GC_BUFFERS; span_class++) {
        check_partial_list(spans, span_class);
        check_crowded_list(spans, span_class);
    }
}

const char *gc_spans_fault_in(const gc_spans *spans, const gc_object *object)
{
    const gc_layouts *layouts = &spans->heap->layouts;
    uintptr_t address = (uintptr_t)object;
    if (gc_span_of(spans, address)->pages == 0 || gc_spans_find(spans, address) != object)
        return "is not a slot of any span";
    if (spans->records_objects && !gc_bitmap_test(spans->live, gc_encode(object)))
        return "is a free slot";
    bool has_slots = gc_descriptor_of(layouts, object)->has_slots;
    if (gc_class_at(spans, address) != gc_span_class(&spans->classes, gc_size_of(layouts, object), has_slots))
        return "is in a span of the wrong class";
    return NULL;
}
