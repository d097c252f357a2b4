/* Parts that the public interface cannot single out: size classes, pages and the verifier. */
#include "tests/gc/host.h"

#include "gc/collectors/span/cycle.h"
#include "gc/spaces/bump.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

static uint64_t seed = 1;

START_TEST(no_size_wastes_more_than_a_ninth_of_its_span)
{
    host_start(heap_of(GC_SPAN, _i ? 256 * MIB : 8 * MIB, 0));
    const gc_classes *classes = &gc_cycles_of(host.heap)->spans.classes;
    for (size_t bytes = 8; bytes <= 256 * KIB; bytes += 8) {
        unsigned span_class = gc_span_class(classes, bytes, false);
        const gc_size_class *size = gc_size_class_of(classes, span_class);
        bool is_large = gc_class_is_large(span_class);
        size_t span_bytes = (is_large ? gc_pages_for(bytes) : size->pages) * GC_PAGE_BYTES;
        size_t used_bytes = bytes * (is_large ? 1 : size->slots);
        if ((span_bytes - used_bytes) * 9 > span_bytes)
            ck_abort_msg("objects of %zu bytes use %zu of a span's %zu", bytes, used_bytes, span_bytes);
    }
}

START_TEST(every_size_has_a_close_class_whose_slots_can_be_found)
{
    host_start(heap_of(GC_SPAN, _i ? 256 * MIB : 8 * MIB, 0));
    const gc_classes *classes = &gc_cycles_of(host.heap)->spans.classes;
    for (size_t bytes = 8; bytes <= GC_MAX_SMALL_BYTES; bytes += 8) {
        unsigned span_class = gc_span_class(classes, bytes, false);
        const gc_size_class *size = gc_size_class_of(classes, span_class);
        size_t slot_bytes = classes->slot_bytes[span_class], last = size->slots * slot_bytes - 1;
        if (slot_bytes < bytes || slot_bytes > bytes + bytes / 8 ||
            last * size->reciprocal >> GC_RECIPROCAL_SHIFT != size->slots - 1)
            ck_abort_msg("%zu bytes go in slots of %zu", bytes, slot_bytes);
    }
    ck_assert_uint_eq(classes->slot_bytes[gc_span_class(classes, 1024 + 16, false)], 1024 + 16);
}

START_TEST(free_granules_are_those_of_the_free_slots_from_the_cursor_on)
{
    host_start(heap_of(GC_SPAN, 256 * MIB, 0));
    const gc_classes *classes = &gc_cycles_of(host.heap)->spans.classes;
    unsigned last_class = gc_span_class(classes, GC_MAX_SMALL_BYTES, true);
    for (unsigned round = 0; round < 20 * last_class; round++) {
        unsigned span_class = last_class - round % (last_class - GC_FIRST_SMALL_CLASS + 1);
        const gc_size_class *size = gc_size_class_of(classes, span_class);
        size_t slot_granules = classes->slot_bytes[span_class] / 8, live_eighths = pick(&seed, 9);
        uint64_t live[GC_MAX_SPAN_PAGES * GC_PAGE_WORDS] = {0}, granules = 0;
        for (size_t slot = 0; slot < size->slots; slot++)
            if (pick(&seed, 8) < live_eighths)
                gc_bitmap_set(live, slot * slot_granules);
        size_t cursor = pick(&seed, size->slots) * slot_granules;
        for (size_t at = cursor; at < size->end_granule; at++) {
            if (at == cursor || at % 64 == 0)
                granules = gc_free_granules_from(&(gc_spans){.live = live}, 0, size, at, granules);
            if (!(granules & gc_bit(at)) != gc_bitmap_test(live, at - at % slot_granules))
                ck_abort_msg("granule %zu, in slots of %zu granules", at, slot_granules);
            if (at == cursor && (granules & ~gc_bits_from(cursor)) != 0)
                ck_abort_msg("granules before the cursor, %zu", cursor);
        }
    }
}

static size_t naive_first_fit(const gc_pages *pages, size_t count)
{
    for (size_t page = pages->first, run = 0; page < pages->end; page++) {
        run = gc_bitmap_test(pages->taken, page) ? 0 : run + 1;
        if (run == count)
            return pages->taken_count + count <= pages->limit_count ? page + 1 - count : 0;
    }
    return 0;
}

START_TEST(pages_are_handed_out_first_fit_within_the_limit)
{
    host_start(heap_of(GC_SPAN, 4 * MIB, 0));
    gc_pages *pages = &gc_cycles_of(host.heap)->spans.pages;
    struct {
        size_t page, count;
    } runs[64] = {0};
    for (int step = 0; step < 5000; step++) {
        size_t i = pick(&seed, COUNT(runs)), dirty_count;
        if (runs[i].page != 0)
            gc_pages_give_back(pages, runs[i].page, runs[i].count);
        runs[i].count = 1 + pick(&seed, pick(&seed, 4) == 0 ? 40 : 6);
        size_t expected = naive_first_fit(pages, runs[i].count);
        bool at_limit = pages->resident_count + runs[i].count > pages->limit_count;
        runs[i].page = gc_pages_take(pages, runs[i].count, 0, &dirty_count);
        bool took_idle_run = at_limit && runs[i].page > expected && dirty_count == runs[i].count;
        if ((runs[i].page != expected && !took_idle_run) || pages->resident_count > pages->limit_count)
            ck_abort_msg("step %d: page %zu, not %zu", step, runs[i].page, expected);
    }
}

/* A block that two buffers shared would lead an interior pointer's walk into the gap between them. */
START_TEST(buffers_are_whole_blocks_whatever_is_asked_for)
{
    host_start(heap_of(GC_NONE, 8 * MIB, 0));
    gc_buffer buffers[2] = {0};
    for (int i = 0; i < 200; i++) {
        gc_buffer *buffer = &buffers[pick(&seed, 2)];
        size_t bytes = buffer->limit - buffer->cursor + 8 + 8 * pick(&seed, 200);
        ck_assert_uint_gt(gc_bump_refill(host.heap->state, buffer, bytes, 8 * pick(&seed, 2000)), 0);
        ck_assert_uint_eq(buffer->limit % GC_BLOCK_BYTES, 0);
        ck_assert_uint_ge(buffer->limit - buffer->cursor, bytes);
        buffer->cursor += bytes;
    }
}

START_TEST(a_refusal_of_memory_stands_until_the_next_collection)
{
    host_start(heap_of(GC_SPAN, 256 * MIB, 0));
    gc_spans *spans = &gc_cycles_of(host.heap)->spans;
    size_t dirty_bytes;
    struct rlimit limit;
    getrlimit(RLIMIT_DATA, &limit);
    setrlimit(RLIMIT_DATA, &(struct rlimit){MIB, limit.rlim_max});
    uintptr_t address = gc_spans_reserve_large(spans, 32 * MIB, &dirty_bytes);
    setrlimit(RLIMIT_DATA, &limit);
    ck_assert_uint_eq(address, 0);
    ck_assert_uint_eq(gc_spans_reserve_large(spans, 32 * MIB, &dirty_bytes), 0);
    hold_bytes(MIB);
    ck_assert_uint_eq(stats().collections, 0);
    collect_all();
    address = gc_spans_reserve_large(spans, 32 * MIB, &dirty_bytes);
    ck_assert_uint_ne(address, 0);
    gc_spans_cancel_large(spans, address, 32 * MIB);
}

START_TEST(verifying_catches_a_missed_barrier_and_a_stale_reference)
{
    host_start(heap_of(GC_GEN, 16 * MIB, 0));
    ck_assert_ptr_nonnull(freopen("/dev/null", "w", stderr));
    gc_handle old = hold_node(1);
    collect_all();
    gc_object *young = gc_allocate(host.mutator, host.node);
    if (_i == 0) {
        as_node(*old)->left = gc_encode(young);
    } else {
        collect_young();
        gc_store(host.mutator, &as_node(*old)->left, young);
    }
    collect_young();
}

START_TEST(stress_collects_at_every_nth_allocation)
{
    gc_config config = heap_of(_i, 16 * MIB, 0);
    config.stress_interval = 5;
    host_start(config);
    gc_handle list = gc_hold(host.mutator, NULL);
    for (int i = 0; i < 504; i++)
        push_node(list, NULL);
    collect_all();
    ck_assert_uint_eq(stats().collections, 101);
    ck_assert_uint_eq(list_length(list), 504);
}

Suite *internals_suite(void)
{
    Suite *suite = suite_create("internals");
    TCase *tcase = host_case(suite, "internals");
    tcase_add_loop_test(tcase, every_size_has_a_close_class_whose_slots_can_be_found, 0, 2);
    tcase_add_loop_test(tcase, no_size_wastes_more_than_a_ninth_of_its_span, 0, 2);
    tcase_add_test(tcase, free_granules_are_those_of_the_free_slots_from_the_cursor_on);
    tcase_add_test(tcase, pages_are_handed_out_first_fit_within_the_limit);
    tcase_add_test(tcase, buffers_are_whole_blocks_whatever_is_asked_for);
    tcase_add_test(tcase, a_refusal_of_memory_stands_until_the_next_collection);
    tcase_add_loop_test_raise_signal(tcase, verifying_catches_a_missed_barrier_and_a_stale_reference, SIGABRT,
                                     0, 2);
    add_for_each(tcase, stress_collects_at_every_nth_allocation);
    return suite;
}
