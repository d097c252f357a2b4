/* The cycle of `span`: its barrier, its pacer, its switches and its evacuation. */
#include "tests/gc/host.h"

#include "gc/collectors/span/cycle.h"

#include <unistd.h>

static gc_config span_heap(void)
{
    gc_config config = heap_of(GC_SPAN, 256 * MIB, 0);
    config.verify = false;
    return config;
}

static const gc_cycle_event *last_cycle(void)
{
    return &host.last[GC_EVENT_CYCLE].cycle;
}

/* Starts a cycle that marks nothing until finish_marking, so that the test decides every race. */
static void start_marking(void)
{
    gc_cycles_of(host.heap)->has_background = true;
    gc_cycle_start(host.heap, gc_thread_of(host.mutator), gc_cycles_of(host.heap)->started,
                   (gc_reason){"Test", .forced = true});
    ck_assert(gc_is_marking(host.mutator));
}

static void finish_marking(void)
{
    gc_cycle_await(gc_thread_of(host.mutator));
    gc_cycles_of(host.heap)->has_background = false;
}

static void take_by_store(gc_handle holder)
{
    gc_store(host.mutator, elements(holder), NULL);
}

static void take_by_exchange(gc_handle holder)
{
    gc_exchange(host.mutator, elements(holder), NULL);
}

static void take_by_compare_exchange(gc_handle holder)
{
    gc_compare_exchange(host.mutator, elements(holder), gc_load(elements(holder)), NULL);
}

static void take_by_copy(gc_handle holder)
{
    gc_copy_references(host.mutator, elements(holder), elements(holder) + 1, 1);
}

static void (*const takers[])(gc_handle) = {take_by_store, take_by_exchange, take_by_compare_exchange,
                                            take_by_copy};

START_TEST(an_object_moved_into_a_root_while_marking_survives)
{
    host_start(heap_of(GC_SPAN, 16 * MIB, 0));
    gc_handle holder = hold_array(2), hidden = hold_node(7);
    gc_store(host.mutator, elements(holder), *hidden);
    *hidden = NULL;
    start_marking();
    *hidden = gc_load(elements(holder));
    takers[_i](holder);
    finish_marking();
    ck_assert_uint_eq(as_node(*hidden)->value, 7);
}

START_TEST(globals_are_read_after_the_first_pause_and_lose_nothing)
{
    host_start(heap_of(GC_SPAN, 16 * MIB, 0));
    gc_handle moved = hold_node(0);
    gc_global globals[1000];
    for (size_t i = 0; i < COUNT(globals); i++) {
        GC_SCOPE(host.mutator);
        globals[i] = gc_global_create(host.mutator, *hold_node(i));
    }
    start_marking();
    ck_assert_uint_lt(gc_cycles_of(host.heap)->marking.roots.count, 10);
    *moved = *globals[0];
    gc_global_destroy(host.mutator, globals[0]);
    finish_marking();
    ck_assert_uint_eq(as_node(*moved)->value, 0);
    for (size_t i = 1; i < COUNT(globals); i++)
        ck_assert_uint_eq(as_node(*globals[i])->value, i);
}

START_TEST(what_is_read_weakly_or_made_while_marking_survives)
{
    host_start(heap_of(GC_SPAN, 16 * MIB, 0));
    gc_handle first = hold_node(1), second = hold_node(2), peeked = hold_node(3);
    gc_handle weak = hold_reference(GC_WEAK, first), only_peeked = hold_reference(GC_WEAK, peeked);
    gc_weak *global = gc_weak_create(host.mutator, *second);
    *first = *second = *peeked = NULL;
    start_marking();
    *first = gc_load_referent(host.mutator, &((reference *)*weak)->referent);
    *second = gc_weak_get(host.mutator, global);
    ck_assert_ptr_nonnull(gc_peek_referent(host.mutator, &((reference *)*only_peeked)->referent));
    gc_handle made = hold_node(4), large = hold_bytes(100 * KIB);
    finish_marking();

    ck_assert_uint_eq(as_node(*first)->value + as_node(*second)->value + as_node(*made)->value, 7);
    ck_assert_uint_eq(gc_array_length(*large), 100 * KIB);
    ck_assert_ptr_eq(gc_load(&((reference *)*weak)->referent), *first);
    ck_assert_ptr_null(gc_load(&((reference *)*only_peeked)->referent));
}

START_TEST(early_free_while_marking_spares_objects_with_slots)
{
    gc_config config = span_heap();
    host_start(config);
    gc_object *with_slots = gc_allocate(host.mutator, host.node);
    gc_object *without = gc_allocate_array(host.mutator, host.bytes, 50);
    start_marking();
    gc_free_early(host.mutator, with_slots);
    gc_free_early(host.mutator, without);
    ck_assert_ptr_eq(*hold_bytes(50), without);
    finish_marking();
    ck_assert_uint_eq(stats().freed_early_objects, 1);
    ck_assert_ptr_ne(*hold_bytes(50), without);
}

START_TEST(while_clearing_weak_readers_see_only_the_living)
{
    host_start(span_heap());
    gc_handle living = hold_node(1), dead = hold_node(2), weak = hold_reference(GC_WEAK, dead);
    gc_weak *to_living = gc_weak_create(host.mutator, *living), *to_dead = NULL;
    for (int i = 0; i < 20000; i++) /* so many that clearing them is left to the background */
        to_dead = gc_weak_create(host.mutator, *dead);
    *dead = NULL;
    start_marking();
    while (gc_is_marking(host.mutator))
        gc_cycle_assist(gc_thread_of(host.mutator), UINT64_MAX);
    ck_assert_int_eq(gc_phase_of(host.heap), GC_CLEARING);

    gc_weak *to_new = gc_weak_create(host.mutator, *hold_node(3));
    ck_assert_ptr_nonnull(gc_load(&((reference *)*weak)->referent));
    ck_assert_ptr_null(gc_load_referent(host.mutator, &((reference *)*weak)->referent));
    ck_assert_ptr_null(gc_weak_get(host.mutator, to_dead));
    ck_assert_ptr_eq(gc_weak_get(host.mutator, to_living), *living);
    ck_assert(!gc_weak_is_cleared(host.mutator, to_new));
    finish_marking();
    ck_assert_uint_eq(as_node(gc_weak_get(host.mutator, to_new))->value, 3);
}

START_TEST(a_cycle_has_two_pauses_or_without_concurrency_one)
{
    gc_config config = span_heap();
    config.concurrent_mark = _i;
    host_start(config);
    gc_object *kept = *hold_node(1);
    collect_all();
    ck_assert_uint_eq(stats().pauses, _i ? 2 : 1);
    ck_assert_str_eq(host.last[GC_EVENT_PAUSE_END].pause_end.kind, _i ? "Mark Termination" : "Full");
    ck_assert(last_cycle()->forced);
    ck_assert_uint_eq(last_cycle()->marked_bytes, sizeof(node));
    ck_assert_uint_eq(as_node(kept)->value, 1);
}

static const struct {
    int percent;
    size_t xms, soft_limit, least_goal, most_goal; /* in MiB, with 20 live */
} goals[] = {
    {100, 0, 0, 40, 40}, {50, 0, 0, 30, 30},     {100, 100, 0, 100, 100},        {100, 0, 32, 29, 31},
    {100, 0, 8, 20, 20}, {2000, 0, 0, 240, 255}, {GC_PERCENT_OFF, 0, 64, 59, 63}};

START_TEST(the_goal_follows_go)
{
    gc_config config = span_heap();
    config.gc_percent = goals[_i].percent;
    config.initial_heap_bytes = goals[_i].xms * MIB;
    config.soft_limit_bytes = goals[_i].soft_limit * MIB;
    host_start(config);
    hold_bytes(20 * MIB);
    collect_all();
    ck_assert_uint_ge(stats().goal_bytes / MIB, goals[_i].least_goal);
    ck_assert_uint_le(stats().goal_bytes / MIB, goals[_i].most_goal);
}

START_TEST(the_goal_gives_way_when_the_collector_takes_too_much)
{
    gc_config config = span_heap();
    config.soft_limit_bytes = 8 * MIB;
    host_start(config);
    hold_bytes(20 * MIB);
    collect_all();
    gc_cycles_of(host.heap)->waited_ns = 100 * GC_SECOND;
    collect_all();
    ck_assert_uint_eq(stats().goal_bytes / MIB, 40);
}

START_TEST(the_heap_stays_near_its_goal)
{
    host_start(span_heap());
    gc_handle list = gc_hold(host.mutator, NULL);
    for (size_t i = 0; i < 4 * MIB / sizeof(node); i++)
        push_node(list, NULL);
    make_garbage(200 * MIB);
    ck_assert_uint_gt(stats().collections, 10);
    ck_assert_uint_lt(stats().peak_heap_bytes, 32 * MIB);
}

START_TEST(frequent_cycles_do_not_scatter_objects)
{
    gc_config config = span_heap();
    config.gc_percent = 1;
    host_start(config);
    gc_handle list = gc_hold(host.mutator, NULL);
    for (int i = 0; i < _i * 20000; i++) /* so many that clearing them is left to the background */
        gc_weak_create(host.mutator, NULL);
    for (size_t i = 0; i < 20000; i++) {
        gc_object *array = gc_allocate_array(host.mutator, host.bytes, i % 97 * 8);
        gc_cycles_of(host.heap)->pacer.bucket_ns = 0; /* or a busy machine would raise the goal */
        if (i % 10 == 0)
            push_node(list, array);
    }
    collect_all();
    ck_assert_uint_gt(stats().collections, 20);
    ck_assert_uint_lt(stats().in_use_bytes, 2 * stats().used.old);
}

START_TEST(many_idle_threads_share_their_spans)
{
    host_start(heap_of(GC_SPAN, 32 * MIB, 0));
    gc_mutator *threads[500];
    gc_block(host.mutator);
    for (size_t i = 0; i < COUNT(threads); i++) {
        threads[i] = gc_mutator_attach(host.heap, NULL);
        for (uint32_t length = 4; length < 400; length += 10)
            gc_hold(threads[i], gc_allocate_array(threads[i], host.bytes, length));
        gc_block(threads[i]);
    }
    gc_unblock(host.mutator);
    gc_stats now = stats();
    ck_assert_uint_eq(now.heap_objects, 40 * COUNT(threads));
    ck_assert_uint_lt(now.in_use_bytes, 2 * now.used.old);

    for (size_t i = 0; i < COUNT(threads); i++) {
        gc_block(host.mutator);
        gc_unblock(threads[i]);
        gc_mutator_detach(threads[i]);
        gc_unblock(host.mutator);
    }
}

static gc_object *build_tree(int depth)
{
    GC_SCOPE(host.mutator);
    gc_handle parent = hold_node(0);
    for (int side = 0; side < 2 && depth > 0; side++) {
        gc_object *child = build_tree(depth - 1);
        gc_store(host.mutator, &as_node(*parent)->left + side, child);
    }
    return *parent;
}

START_TEST(green_tea_takes_a_dense_heap_by_spans)
{
    gc_config config = span_heap();
    config.green_tea = _i;
    config.concurrent_mark = false;
    config.parallel_threads = 1;
    host_start(config);
    gc_hold(host.mutator, build_tree(15));
    collect_all();
    const gc_cycle_event *cycle = last_cycle();
    ck_assert_uint_eq(
        cycle->single_visits + cycle->sparse_objects + cycle->dense_objects + cycle->lone_objects, 65535);
    ck_assert_uint_eq(cycle->marked_bytes, 65535 * sizeof(node));
    if (_i)
        ck_assert_uint_gt(cycle->dense_objects, 50000);
    else
        ck_assert_uint_eq(cycle->lone_objects, 65535);
}

START_TEST(the_scavenger_returns_what_the_goal_has_no_use_for)
{
    host_start(span_heap());
    *hold_bytes(64 * MIB) = NULL;
    collect_all();
    collect_all();
    while (stats().released_bytes < 58 * MIB) { /* Check's time limit ends this if it never does */
        gc_block(host.mutator);
        usleep(20000);
        gc_unblock(host.mutator);
    }
    ck_assert_uint_lt(gc_capacity_bytes(host.heap), 8 * MIB);
}

START_TEST(the_scavenger_keeps_the_initial_size)
{
    gc_config config = span_heap();
    config.initial_heap_bytes = 64 * MIB;
    host_start(config);
    *hold_bytes(128 * MIB) = NULL;
    collect_all();
    gc_poke(&gc_cycles_of(host.heap)->pacer.goal_bytes, 8 * MIB); /* as when survivors strand much room */
    while (stats().released_bytes < 63 * MIB) {
        gc_block(host.mutator);
        usleep(20000);
        gc_unblock(host.mutator);
    }
    usleep(600000); /* two more of its rounds, in which it must do nothing */
    ck_assert_uint_le(stats().released_bytes, 65 * MIB);
}

/* The holes are of one and of two slots. Flushing between any two allocations must lose none of them. */
START_TEST(holes_between_survivors_are_filled_inline)
{
    enum { NODES = 300 }; /* in one span */
    host_start(span_heap());
    gc_handle kept = hold_array(NODES);
    gc_object *nodes[NODES];
    for (size_t i = 0; i < NODES; i++) {
        nodes[i] = gc_allocate(host.mutator, host.node);
        as_node(nodes[i])->value = i + 1;
        if (i % 5 == 0 || i % 5 == 2)
            gc_store(host.mutator, &elements(kept)[i], nodes[i]);
    }
    collect_all();
    for (size_t i = 0, made = 0; i < NODES; i++) {
        if (gc_load(&elements(kept)[i]) != NULL)
            continue;
        if (made++ % (size_t)_i == 0) {
            gc_thread_flush(gc_thread_of(host.mutator));
            ck_assert_ptr_eq(gc_allocate(host.mutator, host.node), nodes[i]);
        } else {
            ck_assert_ptr_eq(gc_try_allocate(host.mutator, host.node), nodes[i]);
        }
    }
    for (size_t i = 0; i < NODES; i++)
        ck_assert_uint_eq(as_node(nodes[i])->value, gc_load(&elements(kept)[i]) != NULL ? i + 1 : 0);
}

START_TEST(the_holes_in_crowded_spans_are_filled_before_the_heap_grows)
{
    enum { NODES = 32 * MIB / sizeof(node), HOLE_EVERY = 50 };
    gc_config config = heap_of(GC_SPAN, 256 * MIB, 0);
    config.initial_heap_bytes = 128 * MIB;
    host_start(config);
    gc_handle list = gc_hold(host.mutator, NULL);
    for (size_t i = 0; i < NODES; i++) {
        if (i % HOLE_EVERY == 0)
            gc_allocate(host.mutator, host.node);
        else
            push_node(list, NULL);
    }
    collect_all();
    size_t in_use_bytes = stats().in_use_bytes;
    for (size_t i = 0; i < NODES / HOLE_EVERY; i++)
        push_node(list, NULL);
    ck_assert_uint_eq(stats().in_use_bytes, in_use_bytes);
    collect_all();
}

START_TEST(markers_give_way_only_while_nobody_has_to_help)
{
    host_start(span_heap());
    host.heap->sizes.cpus = 1;
    const bool *gives_way = &gc_cycles_of(host.heap)->marking.gives_way;
    start_marking();
    ck_assert(!*gives_way); /* somebody waits for a forced cycle */
    hold_node(1);
    ck_assert(*gives_way);
    finish_marking();
    ck_assert(!*gives_way);
}

START_TEST(markers_stop_giving_way_to_a_thread_that_only_stores)
{
    host_start(span_heap());
    host.heap->sizes.cpus = 1;
    const bool *gives_way = &gc_cycles_of(host.heap)->marking.gives_way;
    start_marking();
    gc_handle node = hold_node(1);
    for (int logs = 1; logs <= 100; logs++) {
        for (int i = 0; i < GC_LOG_ENTRIES; i++)
            gc_store(host.mutator, &as_node(*node)->left, *node);
        ck_assert(*gives_way || logs > 10);
    }
    ck_assert(!*gives_way);
    finish_marking();
}

Suite *cycle_suite(void)
{
    Suite *suite = suite_create("cycle");
    TCase *tcase = host_case(suite, "cycle");
    tcase_add_loop_test(tcase, an_object_moved_into_a_root_while_marking_survives, 0, COUNT(takers));
    tcase_add_test(tcase, globals_are_read_after_the_first_pause_and_lose_nothing);
    tcase_add_test(tcase, what_is_read_weakly_or_made_while_marking_survives);
    tcase_add_test(tcase, early_free_while_marking_spares_objects_with_slots);
    tcase_add_test(tcase, while_clearing_weak_readers_see_only_the_living);
    tcase_add_loop_test(tcase, a_cycle_has_two_pauses_or_without_concurrency_one, 0, 2);
    tcase_add_loop_test(tcase, the_goal_follows_go, 0, COUNT(goals));
    tcase_add_test(tcase, the_goal_gives_way_when_the_collector_takes_too_much);
    tcase_add_test(tcase, the_heap_stays_near_its_goal);
    tcase_add_loop_test(tcase, frequent_cycles_do_not_scatter_objects, 0, 2);
    tcase_add_test(tcase, many_idle_threads_share_their_spans);
    tcase_add_loop_test(tcase, green_tea_takes_a_dense_heap_by_spans, 0, 2);
    tcase_add_test(tcase, the_holes_in_crowded_spans_are_filled_before_the_heap_grows);
    tcase_add_test(tcase, markers_give_way_only_while_nobody_has_to_help);
    tcase_add_test(tcase, markers_stop_giving_way_to_a_thread_that_only_stores);
    tcase_add_loop_test(tcase, holes_between_survivors_are_filled_inline, 1, 6);
    tcase_add_test(tcase, the_scavenger_keeps_the_initial_size);
    tcase_add_test(tcase, the_scavenger_returns_what_the_goal_has_no_use_for);
    return suite;
}
