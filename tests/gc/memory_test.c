/* Full heaps, fragmented heaps, and heaps that grow and shrink. */
#include "tests/gc/host.h"

#include <malloc.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static gc_config quick(gc_collector collector, size_t heap_bytes, size_t young_bytes)
{
    gc_config config = heap_of(collector, heap_bytes, young_bytes);
    config.verify = false;
    return config;
}

static bool push_bytes(gc_handle list, size_t length)
{
    gc_object *payload = gc_allocate_array(host.mutator, host.bytes, length);
    return payload != NULL && push_node(list, payload);
}

START_TEST(the_whole_heap_can_be_used_and_then_recovered)
{
    host_start(quick(_i, 16 * MIB, 0));
    gc_handle list = gc_hold(host.mutator, NULL);
    for (int round = 0; round < 2; round++) {
        while (push_bytes(list, 100))
            continue;
        ck_assert_uint_gt(list_length(list) * (112 + sizeof(node)), gc_max_bytes(host.heap) / 100 * 94);
        ck_assert_ptr_null(gc_failure_detail(host.mutator));
        *list = NULL;
    }
    ck_assert_uint_eq(host.event_counts[GC_EVENT_OUT_OF_MEMORY], 2);
}

START_TEST(none_fails_when_it_is_full)
{
    host_start(heap_of(GC_NONE, 4 * MIB, 0));
    make_garbage(4 * MIB);
    collect_all();
    ck_assert_ptr_null(gc_allocate(host.mutator, host.node));
    ck_assert_uint_eq(stats().collections, 0);
}

START_TEST(a_slow_leak_ends_after_few_collections)
{
    host_start(quick(_i, 16 * MIB, 0));
    gc_handle list = gc_hold(host.mutator, NULL);
    size_t nearly_full_bytes = gc_max_bytes(host.heap) / 100 * 99;
    while (gc_used_bytes(host.heap) < nearly_full_bytes && push_bytes(list, 1000))
        continue;
    /* So far, the free slots that the thread holds have counted as used. */
    for (gc_stats now = stats();
         now.used.eden + now.used.survivor + now.used.old < nearly_full_bytes && push_bytes(list, 1000);)
        now = stats();
    uint64_t before = stats().collections;
    for (int i = 0; gc_allocate_array(host.mutator, host.bytes, 1000) != NULL; i++)
        if (i % 1000 == 0 && !push_node(list, NULL))
            break;
    ck_assert_uint_lt(stats().collections - before, 20);
}

START_TEST(a_program_that_just_fits_goes_on)
{
    host_start(quick(GC_GEN, 18 * MIB, 0));
    gc_handle list = gc_hold(host.mutator, NULL);
    while (gc_used_bytes(host.heap) < gc_max_bytes(host.heap) / 100 * 97)
        if (!push_bytes(list, 1000))
            ck_abort_msg("the heap is full");
    make_garbage(16 * MIB);
    ck_assert_uint_gt(stats().full_collections, 20);
}

START_TEST(an_impossible_array_fails_and_harms_nothing)
{
    host_start(heap_of(_i, 16 * MIB, 0));
    gc_handle kept = hold_node(3);
    ck_assert_ptr_null(gc_allocate_array(host.mutator, host.array, UINT32_MAX));
    ck_assert_uint_eq(host.last[GC_EVENT_OUT_OF_MEMORY].out_of_memory.request_bytes,
                      4 * (UINT64_C(1) << 32) + 8);
    make_garbage(32 * MIB);
    ck_assert_uint_eq(as_node(*kept)->value, 3);
}

/* Fills most of the heap, then keeps one object in sixteen: some in every span. */
static gc_handle fragment(size_t count)
{
    gc_handle array = hold_array(count);
    for (size_t i = 0; i < count; i++) {
        GC_SCOPE(host.mutator);
        gc_object *element = *hold_bytes(244);
        *(uint32_t *)gc_array_elements(host.bytes, element) = i;
        gc_store(host.mutator, &elements(array)[i], element);
    }
    collect_all();
    for (size_t i = 0; i < count; i++)
        if (i % 16 != 0)
            gc_store(host.mutator, &elements(array)[i], NULL);
    return array;
}

START_TEST(gen_defragments_before_it_gives_up)
{
    host_start(heap_of(GC_GEN, 24 * MIB, 4 * MIB));
    gc_handle array = fragment(70000);
    collect_all();
    ck_assert_uint_eq(stats().defragmented_bytes, 0);
    hold_bytes(17 * MIB);
    ck_assert_uint_gt(stats().defragmented_bytes, 0);
    for (size_t i = 0; i < 70000; i += 16)
        ck_assert_uint_eq(*(uint32_t *)gc_array_elements(host.bytes, gc_load(&elements(array)[i])), i);
}

START_TEST(span_says_that_fragmentation_is_the_cause)
{
    host_start(heap_of(GC_SPAN, 24 * MIB, 0));
    fragment(70000);
    ck_assert_ptr_null(gc_allocate_array(host.mutator, host.bytes, 16 * MIB - 12));
    const char *detail = gc_failure_detail(host.mutator);
    ck_assert_ptr_nonnull(strstr(detail, "fragmented: 16777216 bytes requested, 23"));
    ck_assert_ptr_nonnull(strstr(detail, "largest free run 69"));
}

START_TEST(span_has_room_for_the_objects_that_tell_of_fragmentation)
{
    host_start(quick(GC_SPAN, 24 * MIB, 0));
    fragment(70000);
    gc_handle list = gc_hold(host.mutator, NULL);
    while (push_node(list, NULL))
        continue;
    ck_assert_ptr_nonnull(gc_failure_detail(host.mutator));
    hold_bytes(100);
    hold_array(30);
}

START_TEST(scattered_survivors_leave_pages_for_other_sizes)
{
    gc_config config = quick(_i, 32 * MIB, 0);
    config.initial_heap_bytes = 32 * MIB;
    host_start(config);
    enum { KEPT = 40000, GARBAGE_PER_KEPT = 60 };
    gc_handle list = gc_hold(host.mutator, NULL);
    for (size_t i = 0; i < KEPT; i++) {
        for (size_t j = 0; j < GARBAGE_PER_KEPT; j++)
            gc_allocate(host.mutator, host.node);
        if (!push_bytes(list, 180))
            ck_abort_msg("the heap is full after %zu", i);
    }
    ck_assert_uint_gt(stats().allocated_bytes, 60 * MIB);
}

static size_t malloc_bytes(void)
{
    struct mallinfo2 info = mallinfo2();
    return info.uordblks + info.hblkhd;
}

START_TEST(the_logs_of_written_slots_are_counted_and_given_back)
{
    enum { SLOTS = 2 * MIB };
    host_start(quick(_i == 0 ? GC_STICKY : GC_COUNT, 32 * MIB, 0));
    gc_handle array = hold_array(SLOTS), value = hold_node(1);
    collect_all();
    gc_stats before = stats();
    size_t malloc_before = malloc_bytes();
    for (size_t i = 0; i < SLOTS; i++)
        gc_store(host.mutator, &elements(array)[i], *value);
    ck_assert_uint_ge(stats().metadata_bytes, before.metadata_bytes + 8 * SLOTS);

    make_garbage(MIB);
    ck_assert_uint_eq(stats().young_collections, before.young_collections + 1);
    ck_assert_uint_lt(stats().metadata_bytes, before.metadata_bytes + MIB);
    ck_assert_uint_lt(malloc_bytes(), malloc_before + MIB);
}

START_TEST(holes_between_large_objects_cost_nothing)
{
    host_start(heap_of(_i, 32 * MIB, 2 * MIB));
    gc_handle arrays[26];
    for (size_t i = 0; i < COUNT(arrays); i++)
        arrays[i] = hold_bytes(MIB);
    collect_all();
    for (size_t i = 0; i < COUNT(arrays); i += 2)
        *arrays[i] = NULL;
    hold_bytes(15 * MIB);
    gc_stats now = stats();
    ck_assert_uint_le(now.in_use_bytes + now.idle_bytes - now.released_bytes, 32 * MIB);
}

START_TEST(the_default_split_refuses_no_array_that_fits_the_heap)
{
    host_start(heap_of(GC_GEN, 30 * MIB, 0));
    size_t max_bytes = gc_max_bytes(host.heap);
    gc_handle kept = hold_node(3), array = hold_bytes(28 * MIB);
    make_garbage(8 * MIB);
    ck_assert_uint_ge(gc_max_bytes(host.heap), max_bytes);
    ck_assert_uint_le(gc_capacity_bytes(host.heap), gc_max_bytes(host.heap));

    *array = NULL;
    collect_all();
    ck_assert_uint_eq(stats().capacity.eden, 8 * MIB);
    ck_assert_uint_eq(gc_max_bytes(host.heap), max_bytes);
    ck_assert_uint_eq(as_node(*kept)->value, 3);
}

START_TEST(a_young_size_that_was_given_is_kept)
{
    host_start(heap_of(GC_GEN, 30 * MIB, 10 * MIB));
    ck_assert_ptr_null(gc_allocate_array(host.mutator, host.bytes, 21 * MIB));
    hold_bytes(7 * MIB);
    hold_bytes(19 * MIB); /* fits only if the first stays in Eden */
}

START_TEST(pinned_objects_can_use_the_room_in_eden)
{
    host_start(quick(GC_GEN, 30 * MIB, _i ? 10 * MIB : 0));
    gc_handle list = gc_hold(host.mutator, NULL), pinned = hold_array(10000);
    while (gc_used_bytes(host.heap) < 24 * MIB)
        push_bytes(list, 1000);
    collect_all();
    uint64_t before = stats().collections;
    for (size_t i = 0; i < 10000; i++) {
        gc_object *object = gc_allocate_pinned(host.mutator, host.bytes, i % 400);
        if (object == NULL)
            ck_abort_msg("pinned object %zu was refused", i);
        gc_store(host.mutator, &elements(pinned)[i], object);
    }
    ck_assert_uint_lt(stats().collections - before, 10);
    ck_assert_uint_le(gc_capacity_bytes(host.heap), 30 * MIB);

    *list = NULL;
    collect_all();
    ck_assert_uint_eq(stats().max_capacity.eden, 8 * MIB);
}

START_TEST(pinned_objects_fit_while_only_from_has_room)
{
    host_start(heap_of(GC_GEN, 18 * MIB, 0));
    gc_handle list = gc_hold(host.mutator, NULL);
    while (gc_used_bytes(host.heap) < gc_max_bytes(host.heap) - 600 * KIB)
        ck_assert(push_bytes(list, 1000));
    collect_all();
    ck_assert_uint_gt(stats().used.eden, stats().capacity.eden - 64 * KIB);
    for (uint32_t length = 100; length < 500; length += 16)
        ck_assert_ptr_nonnull(*gc_hold(host.mutator, gc_allocate_pinned(host.mutator, host.bytes, length)));
}

START_TEST(gen_grows_and_then_shrinks_by_steps)
{
    gc_config config = quick(GC_GEN, 128 * MIB, 0);
    config.initial_heap_bytes = 8 * MIB;
    host_start(config);
    size_t initial_bytes = gc_capacity_bytes(host.heap);
    gc_handle list = gc_hold(host.mutator, NULL);
    for (int i = 0; i < 30000; i++)
        push_bytes(list, 1000);
    collect_all();
    gc_stats grown = stats();
    ck_assert_uint_ge(grown.capacity.old, grown.used.old * 100 / 60 - 192 * KIB);
    ck_assert_uint_ge(grown.capacity.eden, grown.capacity.old / 3);

    *list = NULL;
    collect_all();
    ck_assert_uint_eq(stats().capacity.old, grown.capacity.old);
    for (int i = 0; i < 3; i++) {
        size_t before = gc_capacity_bytes(host.heap);
        collect_all();
        ck_assert_uint_lt(gc_capacity_bytes(host.heap), before);
    }
    ck_assert_uint_le(gc_capacity_bytes(host.heap), initial_bytes + 64 * KIB);
    ck_assert_uint_gt(stats().released_bytes, 20 * MIB);
}

static bool is_resident(const char *address)
{
    unsigned char page;
    ck_assert_int_eq(mincore((void *)(address - (uintptr_t)address % getpagesize()), 1, &page), 0);
    return page & 1;
}

/* Both start at 24 MiB, a 64th of the memory, with survivor spaces of under 1 MiB. Only the second was told
 * to. */
START_TEST(young_grows_to_fit_its_survivors_unless_a_size_was_given)
{
    gc_config config = gc_config_default();
    config.ram_bytes = 1536 * MIB;
    config.initial_heap_bytes = _i == 0 ? 0 : 24 * MIB;
    host_start(config);
    size_t first_eden_bytes = stats().capacity.eden;
    gc_handle kept = gc_hold(host.mutator, NULL);
    for (int round = 0; round < 4; round++) {
        *kept = gc_allocate_array(host.mutator, host.bytes, 2 * MIB);
        gc_collect(host.mutator, GC_COLLECT_YOUNG, "Test");
    }
    ck_assert_uint_eq(stats().full_collections, 0);
    if (_i == 1) {
        ck_assert_uint_eq(stats().capacity.eden, first_eden_bytes);
        return;
    }
    ck_assert_uint_gt(stats().used.survivor, 2 * MIB);
    ck_assert_uint_lt(stats().capacity.survivor, 3 * MIB);
    *kept = gc_allocate(host.mutator, host.node);
    collect_all();
    ck_assert_uint_eq(stats().capacity.eden, first_eden_bytes);
}

START_TEST(pages_just_ahead_of_edens_top_are_supplied_on_another_core)
{
    host_start(quick(GC_GEN, 256 * MIB, 64 * MIB));
    make_garbage(16 * MIB);
    const char *top = (char *)gc_allocate(host.mutator, host.node);
    /* The test's time limit ends the wait. */
    while (host.last[GC_EVENT_INIT].init.cpus > 1 && !is_resident(top + 2 * MIB))
        usleep(1000);
    ck_assert(!is_resident(top + 8 * MIB));
}

START_TEST(released_memory_goes_back_to_the_system_and_returns_zeroed)
{
    host_start(quick(_i, 64 * MIB, 8 * MIB));
    gc_handle array = hold_bytes(32 * MIB);
    char *middle = (char *)gc_array_elements(host.bytes, *array) + 16 * MIB;
    *middle = 1;
    *array = NULL;
    ck_assert(is_resident(middle));
    gc_release_memory(host.mutator, "Test");
    ck_assert(!is_resident(middle));
    ck_assert_int_eq(((char *)gc_array_elements(host.bytes, *hold_bytes(32 * MIB)))[16 * MIB], 0);
}

static void add_region(void *total, const gc_region *region)
{
    *(size_t *)total += region->used_bytes;
}

START_TEST(regions_add_up_to_the_bytes_in_use)
{
    host_start(quick(_i, 32 * MIB, 0));
    gc_handle list = gc_hold(host.mutator, NULL);
    for (size_t i = 0; i < 300; i++) {
        push_bytes(list, i * i / 2);
        if (i == 200)
            collect_all();
    }
    collect_young();
    size_t total = 0;
    gc_stats now = stats();
    gc_stop_world(host.mutator);
    gc_walk_regions(host.heap, add_region, &total);
    gc_resume_world(host.mutator);
    ck_assert_uint_eq(total, now.used.eden + now.used.survivor + now.used.old);
}

static bool keeps_collecting;

static void *collect_again_and_again(void *unused)
{
    gc_mutator *mutator = gc_mutator_attach(host.heap, NULL);
    while (__atomic_load_n(&keeps_collecting, __ATOMIC_RELAXED))
        gc_collect(mutator, GC_COLLECT_YOUNG, "test");
    gc_mutator_detach(mutator);
    return unused;
}

/* An array that fits Eden starts out old only if a collection took place while it was being zeroed. */
START_TEST(zeroing_a_long_array_holds_up_no_collection)
{
    enum { LENGTH = 8 << 20, MOST_TRIES = 5000 };
    host_start(heap_of(GC_GEN, 64 * MIB, 32 * MIB));
    keeps_collecting = true;
    pthread_t collector;
    pthread_create(&collector, NULL, collect_again_and_again, NULL);
    bool is_old = false;
    for (int tries = 0; !is_old && tries < MOST_TRIES; tries++) {
        gc_object *array = gc_allocate_array(host.mutator, host.bytes, LENGTH);
        char *bytes = gc_array_elements(host.bytes, array);
        ck_assert(bytes[0] == 0 && memcmp(bytes, bytes + 1, LENGTH - 1) == 0);
        memset(bytes, 1, LENGTH);
        is_old = gc_object_space(host.heap, array) == GC_SPACE_OLD;
    }
    __atomic_store_n(&keeps_collecting, false, __ATOMIC_RELAXED);
    gc_block(host.mutator);
    pthread_join(collector, NULL);
    gc_unblock(host.mutator);
    ck_assert(is_old);
    collect_all();
}

Suite *memory_suite(void)
{
    Suite *suite = suite_create("memory");
    TCase *tcase = host_case(suite, "memory");
    add_for_each(tcase, the_whole_heap_can_be_used_and_then_recovered);
    tcase_add_test(tcase, none_fails_when_it_is_full);
    add_for_each(tcase, a_slow_leak_ends_after_few_collections);
    tcase_add_test(tcase, a_program_that_just_fits_goes_on);
    add_for_each(tcase, an_impossible_array_fails_and_harms_nothing);
    tcase_add_test(tcase, gen_defragments_before_it_gives_up);
    tcase_add_test(tcase, span_says_that_fragmentation_is_the_cause);
    tcase_add_test(tcase, span_has_room_for_the_objects_that_tell_of_fragmentation);
    add_for_each(tcase, scattered_survivors_leave_pages_for_other_sizes);
    tcase_add_loop_test(tcase, the_logs_of_written_slots_are_counted_and_given_back, 0, 2);
    add_for_each(tcase, holes_between_large_objects_cost_nothing);
    tcase_add_test(tcase, the_default_split_refuses_no_array_that_fits_the_heap);
    tcase_add_test(tcase, a_young_size_that_was_given_is_kept);
    tcase_add_loop_test(tcase, pinned_objects_can_use_the_room_in_eden, 0, 2);
    tcase_add_test(tcase, pinned_objects_fit_while_only_from_has_room);
    tcase_add_test(tcase, zeroing_a_long_array_holds_up_no_collection);
    tcase_add_test(tcase, gen_grows_and_then_shrinks_by_steps);
    tcase_add_loop_test(tcase, young_grows_to_fit_its_survivors_unless_a_size_was_given, 0, 2);
    tcase_add_test(tcase, pages_just_ahead_of_edens_top_are_supplied_on_another_core);
    add_for_each(tcase, released_memory_goes_back_to_the_system_and_returns_zeroed);
    tcase_add_loop_test(tcase, regions_add_up_to_the_bytes_in_use, 0, GC_COLLECTOR_COUNT);
    return suite;
}
