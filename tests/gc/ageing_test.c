/* Ages and promotion in `gen`. The expected values are HotSpot Serial's, at -Xms30m -Xmx30m -Xmn10m. */
#include "tests/gc/host.h"

static gc_config base(void)
{
    return heap_of(GC_GEN, 30 * MIB, 10 * MIB);
}

static gc_space_kind space(gc_handle handle)
{
    return gc_object_space(host.heap, *handle);
}

static const gc_pause_end_event *last_pause(void)
{
    return &host.last[GC_EVENT_PAUSE_END].pause_end;
}

START_TEST(threshold_t_promotes_in_collection_t)
{
    gc_config config = base();
    config.max_tenuring_threshold = _i;
    host_start(config);
    gc_handle kept = hold_node(42);
    ck_assert_int_eq(space(kept), GC_SPACE_EDEN);
    for (int age = 1; age <= _i; age++) {
        collect_young();
        ck_assert_int_eq(space(kept), GC_SPACE_SURVIVOR);
        ck_assert_uint_eq(gc_object_age(*kept), age);
        ck_assert_uint_eq(host.last[GC_EVENT_AGES].ages.bytes[age], sizeof(node));
    }
    collect_young();
    ck_assert_int_eq(space(kept), GC_SPACE_OLD);
    ck_assert_uint_eq(last_pause()->id, _i);
    ck_assert_uint_eq(last_pause()->promoted_by_age_bytes, sizeof(node));
    ck_assert_uint_eq(as_node(*kept)->value, 42);
}

START_TEST(never_tenure_keeps_an_object_young)
{
    gc_config config = base();
    config.never_tenure = true;
    host_start(config);
    gc_handle kept = hold_bytes(900 * KIB);
    for (int i = 0; i < 20; i++)
        collect_young();
    ck_assert_int_eq(space(kept), GC_SPACE_SURVIVOR);
    ck_assert_uint_eq(gc_object_age(*kept), 15);
}

START_TEST(the_threshold_follows_the_survivors)
{
    host_start(base());
    const gc_ages_event *ages = &host.last[GC_EVENT_AGES].ages;
    gc_handle first = hold_bytes(512 * KIB - 12);
    collect_young();
    ck_assert_uint_eq(ages->desired_bytes, 512 * KIB);
    ck_assert_uint_eq(ages->threshold, 15); /* at the target is not over it */

    gc_handle second = hold_node(0);
    collect_young();
    ck_assert_uint_eq(ages->threshold, 2);
    collect_young();
    ck_assert_int_eq(space(first), GC_SPACE_OLD);
    ck_assert_int_eq(space(second), GC_SPACE_SURVIVOR);
    ck_assert_uint_eq(ages->threshold, 15);
}

START_TEST(what_overflows_is_promoted_but_later_objects_may_fit)
{
    host_start(base());
    gc_handle fits = hold_bytes(700 * KIB), overflows = hold_bytes(700 * KIB - 12), small = hold_node(0);
    collect_young();
    ck_assert_int_eq(space(fits), GC_SPACE_SURVIVOR);
    ck_assert_int_eq(space(overflows), GC_SPACE_OLD);
    ck_assert_int_eq(space(small), GC_SPACE_SURVIVOR);
    ck_assert_uint_eq(last_pause()->promoted_by_overflow_bytes, 700 * KIB);
    ck_assert_uint_eq(last_pause()->promoted_by_age_bytes, 0);
}

START_TEST(only_what_exceeds_eden_or_is_pretenured_bypasses_it)
{
    gc_config config = base();
    config.pretenure_bytes = _i ? MIB : 0;
    host_start(config);
    ck_assert_int_eq(space(hold_bytes(MIB / 2)), GC_SPACE_EDEN);
    ck_assert_int_eq(space(hold_bytes(2 * MIB)), _i ? GC_SPACE_OLD : GC_SPACE_EDEN);
    ck_assert_int_eq(space(hold_bytes(9 * MIB)), GC_SPACE_OLD);
    ck_assert_uint_eq(stats().collections, 0);
}

START_TEST(a_collection_comes_when_eden_is_full)
{
    host_start(base());
    make_garbage(8 * MIB);
    ck_assert_uint_eq(stats().collections, 0);
    make_garbage(KIB);
    ck_assert_uint_eq(stats().young_collections, 1);
    ck_assert_str_eq(last_pause()->cause, "Allocation Failure");
    ck_assert_uint_eq(last_pause()->used_before.eden, 8 * MIB);
}

START_TEST(a_full_collection_promotes_at_any_age)
{
    host_start(base());
    gc_handle kept = hold_node(0);
    collect_all();
    ck_assert_int_eq(space(kept), GC_SPACE_OLD);
    ck_assert_uint_eq(last_pause()->promoted_by_full_bytes, sizeof(node));
}

START_TEST(only_cards_that_hold_young_objects_are_scanned)
{
    host_start(base());
    gc_handle array = hold_array(100000), old = hold_node(1);
    collect_all();
    gc_object *young = gc_allocate(host.mutator, host.node);
    as_node(young)->value = 2;
    gc_store(host.mutator, &elements(array)[10], *old);
    gc_store(host.mutator, &elements(array)[50000], young);
    for (int age = 0; age <= 15; age++) {
        collect_young();
        ck_assert_uint_eq(last_pause()->cards_scanned, 1);
    }
    collect_young();
    ck_assert_uint_eq(last_pause()->cards_scanned, 0);
    ck_assert_uint_eq(as_node(gc_load(&elements(array)[50000]))->value, 2);
}

START_TEST(a_dead_unswept_object_is_no_root)
{
    gc_config config = base();
    config.verify = false; /* which would sweep at once */
    host_start(config);
    gc_handle old = hold_node(1);
    hold_node(2);
    collect_all();
    gc_object *young = gc_allocate(host.mutator, host.node);
    gc_store(host.mutator, &as_node(*old)->left, young);
    *old = NULL;
    collect_all();
    ck_assert_uint_eq(last_pause()->cards_scanned, 1);
    ck_assert_uint_eq(last_pause()->promoted_by_full_bytes, 0);
}

START_TEST(failed_promotion_leaves_a_sound_heap)
{
    host_start(base());
    collect_young(); /* so that it expects to promote nothing */
    hold_bytes(18 * MIB);
    gc_handle list = gc_hold(host.mutator, NULL);
    for (uint64_t i = 1; i <= 250000; i++) {
        push_node(list, NULL);
        (*list)->header |= i % 3 == 0 ? i << GC_HEADER_HASH_SHIFT | 1 : 0;
    }
    host.root = *list;
    collect_young();

    ck_assert_uint_eq(stats().promotion_failures, 1);
    ck_assert_uint_eq(stats().full_collections, 1);
    ck_assert_uint_gt(stats().used.eden, 0);
    ck_assert_ptr_eq(host.root, *list);
    ck_assert_uint_eq(list_length(list), 250000);
    for (gc_object *at = *list; at != NULL; at = gc_load(&as_node(at)->left)) {
        uint64_t hash = as_node(at)->value % 3 == 0 ? as_node(at)->value : 0;
        if (at->header >> GC_HEADER_HASH_SHIFT != hash || (at->header & GC_HEADER_LOCK_MASK) != (hash != 0))
            ck_abort_msg("a hash or a lock was lost");
    }
}

static gc_stats in_pause;

static void read_in_pause(void)
{
    gc_read_stats(host.heap, &in_pause);
}

START_TEST(a_reader_sees_no_half_done_pause)
{
    host_start(base());
    hold_node(42);
    host.on_ages = read_in_pause;
    collect_young();
    ck_assert_uint_eq(in_pause.used.eden, last_pause()->used_before.eden);
    ck_assert_uint_eq(in_pause.used.survivor, 0);
}

Suite *ageing_suite(void)
{
    Suite *suite = suite_create("ageing");
    TCase *tcase = host_case(suite, "ageing");
    tcase_add_loop_test(tcase, threshold_t_promotes_in_collection_t, 0, GC_AGES);
    tcase_add_test(tcase, never_tenure_keeps_an_object_young);
    tcase_add_test(tcase, the_threshold_follows_the_survivors);
    tcase_add_test(tcase, what_overflows_is_promoted_but_later_objects_may_fit);
    tcase_add_loop_test(tcase, only_what_exceeds_eden_or_is_pretenured_bypasses_it, 0, 2);
    tcase_add_test(tcase, a_collection_comes_when_eden_is_full);
    tcase_add_test(tcase, a_full_collection_promotes_at_any_age);
    tcase_add_test(tcase, only_cards_that_hold_young_objects_are_scanned);
    tcase_add_test(tcase, a_dead_unswept_object_is_no_root);
    tcase_add_test(tcase, failed_promotion_leaves_a_sound_heap);
    tcase_add_test(tcase, a_reader_sees_no_half_done_pause);
    return suite;
}
