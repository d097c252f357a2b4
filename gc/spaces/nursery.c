#include "gc/spaces/nursery.h"

#include "gc/core/barrier.h"
#include "gc/spaces/sweep.h"

#define CAPACITY_PER_LIVE_BYTE 3
/* A major collection is due when the room has shrunk to one part in this many. */
#define MAJOR_SHARE 4
/* It comes at once if a minor one leaves less than one part in this many of the heap. */
#define LEAST_SHARE 32
/* The slot logs lie outside the heap. One part in this many of its size brings a minor collection. */
#define LOG_SHARE 4
#define SMALLEST_NURSERY_BYTES (256 * GC_KIB)

static gc_nursery_thread *own_part(gc_thread *thread)
{
    return (gc_nursery_thread *)thread->state;
}

/* ---- Sizing ---- */

void gc_nursery_size(const gc_config *config, gc_sizes *sizes)
{
    gc_config_start_small(config, sizes);
    if (config->max_young_bytes != 0)
        sizes->max.young_bytes =
            gc_clamp(config->max_young_bytes, SMALLEST_NURSERY_BYTES, sizes->max.heap_bytes);
}

static size_t largest_nursery(const gc_nursery *nursery)
{
    return nursery->spans.heap->sizes.max.young_bytes ?: SIZE_MAX;
}

static void set_trigger(gc_nursery *nursery)
{
    gc_poke(&nursery->capacity_bytes,
            gc_clamp(nursery->wanted_bytes, gc_spans_least_capacity(&nursery->spans),
                     nursery->spans.heap->sizes.max.heap_bytes));
    size_t room_bytes = gc_excess(nursery->capacity_bytes, nursery->old_bytes);
    gc_poke(&nursery->trigger_bytes, nursery->old_bytes + gc_min(room_bytes, largest_nursery(nursery)));
}

static void resize(gc_nursery *nursery, size_t request_bytes)
{
    nursery->wanted_bytes = nursery->old_bytes * CAPACITY_PER_LIVE_BYTE + request_bytes;
    set_trigger(nursery);
    nursery->room_after_major_bytes = gc_excess(nursery->capacity_bytes, nursery->old_bytes);
}

static bool logs_are_full(const gc_nursery *nursery)
{
    return gc_peek(&nursery->log_bytes) > gc_peek(&nursery->capacity_bytes) / LOG_SHARE;
}

/* It goes by what could be allocated, so that fragmentation counts too. */
static bool major_is_due(const gc_nursery *nursery, size_t request_bytes)
{
    size_t young_bytes = gc_spans_used(&nursery->spans) - nursery->old_bytes + request_bytes;
    return young_bytes < gc_min(nursery->room_after_major_bytes / MAJOR_SHARE, largest_nursery(nursery) / 2);
}

/* ---- What has changed since the last collection ---- */

void gc_nursery_note_change(gc_nursery *nursery, uintptr_t address)
{
    size_t page = nursery->spans.records[gc_page_of(address)].first_page;
    if (!nursery->is_changed[page])
        gc_stack_push(&nursery->changed_spans, page);
    nursery->is_changed[page] = true;
}

static void on_take(gc_spans *spans, size_t page)
{
    gc_nursery *nursery = gc_nursery_of(spans->heap);
    gc_logged_slots_exempt(nursery->logged_slots, spans, page);
    GC_LOCKED(&nursery->lock);
    gc_nursery_note_change(nursery, gc_page_address(page));
}

void gc_nursery_log_slot(gc_thread *thread, void *slot, bool is_interior)
{
    size_t grown_bytes = gc_slot_log_add(&own_part(thread)->log, thread, slot, is_interior);
    if (grown_bytes != 0)
        gc_count(&gc_nursery_of(thread->heap)->log_bytes, grown_bytes);
}

void gc_nursery_new_values(gc_nursery *nursery, gc_refs_fn *visit, void *data)
{
    gc_heap *heap = nursery->spans.heap;
    gc_slot_log_new_values(&nursery->detached_log, heap, visit, data);
    for (gc_thread *thread = heap->world.threads; thread != NULL; thread = thread->next)
        gc_slot_log_new_values(&own_part(thread)->log, heap, visit, data);
}

void gc_nursery_old_values(gc_nursery *nursery, gc_refs_fn *visit, void *data)
{
    gc_slot_log_old_values(&nursery->detached_log, visit, data);
    for (gc_thread *thread = nursery->spans.heap->world.threads; thread != NULL; thread = thread->next)
        gc_slot_log_old_values(&own_part(thread)->log, visit, data);
}

size_t gc_nursery_young_marked(const gc_nursery *nursery)
{
    const gc_spans *spans = &nursery->spans;
    size_t bytes = 0;
    for (size_t i = 0; i < nursery->changed_spans.count; i++) {
        size_t page = nursery->changed_spans.items[i], count = 0;
        size_t end = page + (gc_class_is_large(spans->page_classes[page]) ? 1 : spans->records[page].pages);
        for (size_t word = page * GC_PAGE_WORDS; word < end * GC_PAGE_WORDS; word++)
            count += gc_count_bits(spans->marks[word] & ~spans->live[word]);
        bytes += count * gc_spans_slot_bytes(spans, gc_page_address(page));
    }
    return bytes;
}

/* Whatever lives is old from here on, so every slot has to be logged again. */
static void promote_all(gc_nursery *nursery, size_t live_bytes, uint64_t live_objects)
{
    gc_slot_log_reset(&nursery->detached_log, nursery->logged_slots);
    for (gc_thread *thread = nursery->spans.heap->world.threads; thread != NULL; thread = thread->next)
        gc_slot_log_reset(&own_part(thread)->log, nursery->logged_slots);
    for (size_t i = 0; i < nursery->changed_spans.count; i++) {
        gc_logged_slots_clear(nursery->logged_slots, &nursery->spans, nursery->changed_spans.items[i]);
        nursery->is_changed[nursery->changed_spans.items[i]] = false;
    }
    gc_poke(&nursery->log_bytes, 0);
    nursery->young_pinned.count = 0;
    nursery->old_bytes = live_bytes;
    nursery->old_objects = live_objects;
}

void gc_nursery_end_minor(gc_nursery *nursery, size_t live_bytes, uint64_t live_objects)
{
    promote_all(nursery, live_bytes, live_objects);
    gc_sweep_again(&nursery->spans, &nursery->changed_spans, live_bytes);
    nursery->changed_spans.count = 0;
    set_trigger(nursery);
}

void gc_nursery_end_major(gc_nursery *nursery, size_t live_bytes, uint64_t live_objects)
{
    gc_spans *spans = &nursery->spans;
    promote_all(nursery, live_bytes, live_objects);
    gc_sweep_at_once(spans, live_bytes);
    nursery->changed_spans.count = 0;
    /* Memory goes back only once two in a row have had no use for it. */
    size_t last_capacity_bytes = nursery->capacity_bytes;
    resize(nursery, 0);
    size_t kept_bytes = gc_max(last_capacity_bytes, nursery->capacity_bytes);
    gc_spans_report_release(spans, gc_spans_release(spans, kept_bytes + kept_bytes / 8, SIZE_MAX));
}

/* ---- Allocating ---- */

static gc_claim claim_room(gc_thread *thread, gc_request request)
{
    return gc_span_claim(&own_part(thread)->allocator, thread, request);
}

static gc_claim claim_at_once(gc_thread *thread, gc_request request)
{
    const gc_nursery *nursery = gc_nursery_of(thread->heap);
    bool fits = gc_spans_used(&nursery->spans) + request.bytes <= gc_peek(&nursery->trigger_bytes);
    return fits && !logs_are_full(nursery) ? claim_room(thread, request) : (gc_claim){0};
}

static bool make_room(gc_heap *heap, gc_request request)
{
    gc_nursery *nursery = gc_nursery_of(heap);
    nursery->collect(heap, GC_COLLECT_ALL, GC_ALLOCATION_FAILURE, false);
    if (request.bytes < heap->sizes.max.heap_bytes)
        resize(nursery, request.bytes);
    return nursery->capacity_bytes == heap->sizes.max.heap_bytes;
}

static gc_claim claim_by_collecting(gc_thread *thread, gc_request request)
{
    gc_nursery *nursery = gc_nursery_of(thread->heap);
    gc_claim claim = {0};
    if (logs_are_full(nursery) || !major_is_due(nursery, request.bytes)) {
        nursery->collect(thread->heap, GC_COLLECT_YOUNG, GC_ALLOCATION_FAILURE, false);
        size_t room_bytes = gc_excess(nursery->capacity_bytes, nursery->old_bytes);
        if (room_bytes >= request.bytes + nursery->capacity_bytes / LEAST_SHARE)
            claim = claim_room(thread, request);
    }
    if (claim.address == 0)
        claim = gc_claim_by_making_room(thread, request, make_room, claim_room);
    if (claim.address == 0)
        gc_span_explain_failure(&own_part(thread)->allocator, thread, request);
    return claim;
}

static GC_NOINLINE gc_object *allocate_from_heap(gc_thread *thread, gc_request request)
{
    gc_claim claim = claim_at_once(thread, request);
    if (claim.address == 0)
        claim = gc_claim_after_collection(thread, request, claim_at_once, claim_by_collecting);
    return gc_span_finish(&gc_nursery_of(thread->heap)->spans, thread, claim, request);
}

gc_object *gc_nursery_allocate(gc_thread *thread, gc_request request)
{
    gc_nursery *nursery = gc_nursery_of(thread->heap);
    unsigned span_class = gc_span_class(&nursery->spans.classes, request.bytes, request.has_slots);
    gc_object *object = gc_span_allocate_cached(&own_part(thread)->allocator, span_class);
    if (object == NULL)
        object = allocate_from_heap(thread, request);
    if (GC_UNLIKELY(request.pinned) && object != NULL) {
        GC_LOCKED(&nursery->lock);
        gc_stack_push(&nursery->young_pinned, gc_encode(object));
    }
    return object;
}

/* ---- Collections that are asked for ---- */

static void stop_and_collect(gc_thread *thread, gc_extent extent, const char *cause, bool quarantines)
{
    gc_nursery *nursery = gc_nursery_of(thread->heap);
    gc_world_stop_to_collect(thread);
    nursery->spans.quarantines = quarantines;
    nursery->collect(thread->heap, extent, cause, true);
    nursery->spans.quarantines = false;
    gc_resume_world(&thread->mutator);
}

void gc_nursery_collect(gc_thread *thread, gc_extent extent, const char *cause)
{
    stop_and_collect(thread, extent, cause, false);
}

void gc_nursery_release_memory(gc_thread *thread, const char *cause)
{
    gc_spans *spans = &gc_nursery_of(thread->heap)->spans;
    gc_nursery_collect(thread, GC_COLLECT_ALL, cause);
    GC_CHARGED(thread->heap, gc_spans_report_release(spans, gc_spans_release(spans, 0, SIZE_MAX)));
}

void gc_nursery_stress(gc_thread *thread, uint64_t round)
{
    gc_extent extent = round % GC_STRESS_ROUNDS_PER_FULL == 0 ? GC_COLLECT_ALL : GC_COLLECT_YOUNG;
    stop_and_collect(thread, extent, GC_STRESS, thread->heap->config.verify);
}

/* ---- Its life, and its threads' ---- */

void *gc_nursery_add_table(gc_nursery *nursery, unsigned granule_bits)
{
    gc_heap *heap = nursery->spans.heap;
    gc_reservation *reservation = &heap->reservation;
    char *table = gc_reservation_add_table(reservation, GC_PAGE_GRANULES * granule_bits / 8);
    uintptr_t start = (uintptr_t)table + gc_bitmap_bytes(reservation->base) * granule_bits;
    if (heap->config.huge_pages)
        gc_use_huge_pages(start, gc_bitmap_bytes(reservation->end - reservation->base) * granule_bits);
    if (heap->config.pretouch)
        gc_touch(start, gc_bitmap_bytes(gc_align_down(heap->sizes.initial.heap_bytes, GC_PAGE_BYTES)) *
                            granule_bits);
    nursery->side_bits += granule_bits;
    return table;
}

bool gc_nursery_init(gc_heap *heap, gc_nursery_collect_fn *collect)
{
    gc_nursery *nursery = gc_nursery_of(heap);
    if (!gc_spans_init_as_heap(&nursery->spans, heap))
        return false;
    nursery->spans.on_take = on_take;
    nursery->collect = collect;
    nursery->logged_slots = gc_nursery_add_table(nursery, GC_LOGGED_BITS);
    nursery->is_changed = gc_reservation_add_table(&heap->reservation, 1);
    gc_shared_cache_init(&nursery->shared_cache);
    gc_lock_init(&nursery->lock);
    resize(nursery, 0);
    return true;
}

void gc_nursery_free(gc_nursery *nursery)
{
    gc_slot_log_free(&nursery->detached_log);
    gc_stack_free(&nursery->changed_spans);
    gc_stack_free(&nursery->young_pinned);
    gc_spans_free(&nursery->spans);
}

void gc_nursery_attach(gc_thread *thread)
{
    gc_nursery *nursery = gc_nursery_of(thread->heap);
    gc_span_allocator_init(&own_part(thread)->allocator, thread, &nursery->spans, &nursery->shared_cache);
    gc_set_barrier(thread, (gc_barrier){.parts = GC_BARRIER_LOG_SLOT, .logged_slots = nursery->logged_slots});
}

void gc_nursery_flush(gc_thread *thread)
{
    gc_span_allocator_flush(&own_part(thread)->allocator, thread);
}

size_t gc_nursery_spare_bytes(gc_thread *thread)
{
    const gc_span_allocator *allocator = &own_part(thread)->allocator;
    return gc_cache_spare_bytes(allocator->spans, &allocator->cache);
}

void gc_nursery_detach(gc_thread *thread)
{
    gc_slot_log_merge(&gc_nursery_of(thread->heap)->detached_log, &own_part(thread)->log);
}
