/* The tuner's model, on made-up recordings whose answers can be worked out by hand. tune.test sets it
 * against real runs. */
#include "tests/run_tests.h"

#include "tools/tune/search.h"
#include "tools/tune/steady.h"
#include <math.h>

#define MIB 1048576.0
#define RUN_MIB 1000
#define CENSUS_GAP_MIB 4

typedef struct {
    double lasting_mib;         /* the first so many never die */
    double share, lifetime_mib; /* of the rest, this share lives so long, and all else dies at once */
    double forced_at_mib;
    bool is_kept; /* at each census, half of the newest garbage hangs from something seen by the last */
} program;

static json_t *census_at(program made_up, int number)
{
    double now = (number + 1) * CENSUS_GAP_MIB, lasting = fmin(made_up.lasting_mib, now);
    double reach = fmin(made_up.lifetime_mib, now - lasting), passing = made_up.share * reach;
    json_t *kept = made_up.is_kept && number > 0
                       ? json_pack("[[i i f]]", number - 1, number, CENSUS_GAP_MIB * MIB / 2)
                       : NULL;
    return json_pack("{ss sf sf sf sf sb s[ffffff] so*}", "event", "census", "time_ms", now,
                     "allocated_bytes", now * MIB, "live_bytes", (passing + lasting) * MIB, "live_objects",
                     1000.0, "forced", now == made_up.forced_at_mib, "by_age", reach * MIB, passing * MIB,
                     (now - lasting) * MIB, passing * MIB, now * MIB, (passing + lasting) * MIB, "kept",
                     kept);
}

static lifetimes *record(program made_up)
{
    g_autoptr(event_list) events = event_list_new();
    g_autoptr(json_t) samples =
        json_pack("{ss sf}", "event", "samples", "allocated_bytes", RUN_MIB * MIB + 1);
    event_list_add(events, samples);
    for (int number = 0; number < RUN_MIB / CENSUS_GAP_MIB; number++) {
        g_autoptr(json_t) taken = census_at(made_up, number);
        event_list_add(events, taken);
    }
    return lifetimes_read(&(gc_history){.events = events});
}

static model model_of(const lifetimes *lives)
{
    return (model){.lives = lives,
                   .allocation_scale = 1,
                   .size_scale = 1,
                   .prices = {.young_collections = 0.04,
                              .full_collections = 0.3,
                              .survived_bytes = 1e-6,
                              .promoted_bytes = 1.2e-6,
                              .marked_bytes = 0.5e-6,
                              .slid_bytes = 1e-6}};
}

static work predict(program made_up, uint64_t heap_mib, uint64_t young_mib, unsigned ratio,
                    unsigned threshold)
{
    g_autoptr(lifetimes) lives = record(made_up);
    model simple = model_of(lives);
    return model_predict(&simple, setting_of(heap_mib << 20, young_mib << 20, ratio, threshold), INFINITY);
}

#define assert_mib(bytes, mib) ck_assert_double_eq_tol((bytes) / MIB, mib, 0.01 * (mib) + 0.01)

START_TEST(what_dies_within_one_eden_is_copied_once_and_never_promoted)
{
    counts seen = predict((program){.share = 0.25, .lifetime_mib = 8}, 200, 50, 8, 15).total;
    ck_assert_double_eq(seen.young_collections, 25);
    assert_mib(seen.survived_bytes, 25 * 2);
    assert_mib(seen.promoted_bytes, 0);
}
END_TEST

START_TEST(what_does_not_fit_the_survivor_space_is_promoted)
{
    counts seen = predict((program){.share = 1, .lifetime_mib = 8}, 200, 50, 8, 15).total;
    assert_mib(seen.survived_bytes, 25 * 5);
    assert_mib(seen.promoted_bytes, 25 * 3);
}
END_TEST

START_TEST(a_lasting_object_is_copied_as_often_as_the_threshold_says)
{
    static const unsigned thresholds[] = {0, 1, 3, 15};
    for (size_t i = 0; i < G_N_ELEMENTS(thresholds); i++) {
        counts seen = predict((program){.lasting_mib = 2}, 200, 50, 8, thresholds[i]).total;
        assert_mib(seen.survived_bytes, 2.0 * thresholds[i]);
        assert_mib(seen.promoted_bytes, 2);
    }
    /* Over half of the survivor space, and the threshold drops to 1. */
    assert_mib(predict((program){.lasting_mib = 3}, 200, 50, 8, 15).total.survived_bytes, 3);
}
END_TEST

START_TEST(a_full_collection_comes_when_old_fills_or_the_program_asks)
{
    /* Old holds 49 MiB: six promotions of 8, of which the last stays for the next round. */
    counts seen = predict((program){.share = 1, .lifetime_mib = 8}, 100, 50, 8, 0).total;
    ck_assert_double_eq(seen.full_collections, 4);
    assert_mib(seen.marked_bytes, 4 * 8);
    seen = predict((program){.lasting_mib = 2, .forced_at_mib = 20}, 100, 50, 8, 15).total;
    ck_assert_double_eq(seen.full_collections, 1);
    ck_assert_double_eq(seen.young_collections, 24);
    assert_mib(seen.survived_bytes, 0);
    ck_assert(isinf(predict((program){.lasting_mib = 98}, 100, 50, 8, 15).cost_ms));
}
END_TEST

START_TEST(a_full_collection_on_serial_also_pays_for_the_garbage_in_eden)
{
    g_autoptr(lifetimes) lives = record((program){.forced_at_mib = 400});
    model gen = model_of(lives), serial = model_for_hotspot(&gen);
    setting roomy = setting_of(UINT64_C(1200) << 20, UINT64_C(1000) << 20, 8, 15);
    ck_assert_double_lt(model_predict(&gen, roomy, INFINITY).cost_ms, 1);
    work on_serial = model_predict(&serial, roomy, INFINITY);
    ck_assert_double_ge(on_serial.total.walked_bytes, 400 * MIB);
    ck_assert_double_gt(on_serial.cost_ms, 50);
    /* Whether copying measured cheap, as with long arrays, or slow, as on fresh pages. */
    for (int is_slow = 0; is_slow < 2; is_slow++) {
        gen.prices.survived_bytes = is_slow ? 1e-4 : 1e-8;
        serial = model_for_hotspot(&gen);
        ck_assert_double_eq_tol(model_predict(&serial, roomy, INFINITY).cost_ms, on_serial.cost_ms,
                                0.5 * on_serial.cost_ms);
    }
}
END_TEST

START_TEST(garbage_survives_only_if_its_keeper_was_promoted)
{
    program chains = {.is_kept = true};
    assert_mib(predict(chains, 200, 50, 8, 0).total.promoted_bytes, 24 * 2);
    assert_mib(predict(chains, 200, 50, 8, 15).total.survived_bytes, 0);
}
END_TEST

START_TEST(a_dead_chain_runs_on_from_one_promoted_link)
{
    g_autoptr(lifetimes) lives = record((program){.is_kept = true, .forced_at_mib = 40});
    model chained = model_of(lives);
    chained.has_dead_chains = true;
    /* After the full collection, half of each Eden of 40 MiB is kept. Old is large enough to hold it all. */
    counts seen = model_predict(&chained, setting_of(1000 << 20, 50 << 20, 8, 0), INFINITY).total;
    assert_mib(seen.promoted_bytes, 24 * 20);
    /* So it is of an Eden that is smaller than the gap between two censuses. */
    seen = model_predict(&chained, setting_of(1000 << 20, 1280 << 10, 8, 0), INFINITY).total;
    assert_mib(seen.promoted_bytes, (RUN_MIB - CENSUS_GAP_MIB) / 2.0);
}
END_TEST

START_TEST(a_promotion_that_fails_costs_more_than_what_it_moves)
{
    /* The one young collection finds 40 MiB alive, and old has room for a quarter of that. */
    g_autoptr(lifetimes) lives = record((program){.share = 1, .lifetime_mib = 40});
    model simple = model_of(lives);
    simple.prices = (counts){.promoted_bytes = 1 / MIB};
    work seen = model_predict(&simple, setting_of(610 << 20, 600 << 20, 64, 0), INFINITY);
    ck_assert_double_eq(seen.total.young_collections, 1);
    ck_assert_double_lt(seen.total.promoted_bytes, 20 * MIB);
    ck_assert_double_eq_tol(seen.pause_ms, 40, 0.5);
}
END_TEST

START_TEST(a_heap_that_starts_small_grows_at_full_collections)
{
    g_autoptr(lifetimes) lives = record((program){.lasting_mib = 40});
    model simple = model_of(lives);
    setting growing = setting_of(600 << 20, 0, 8, 15);
    ck_assert_double_eq(model_predict(&simple, growing, INFINITY).total.full_collections, 0);
    growing.initial_heap_bytes = 12 << 20;
    work seen = model_predict(&simple, growing, INFINITY);
    /* Old starts at 8 MiB, and each time it is outgrown gets 5/3 of what it holds. Young is half of that. */
    ck_assert_double_eq(seen.total.full_collections, 3);
    ck_assert_double_gt(seen.heap_bytes, 1.5 * 40 * MIB);
    ck_assert_double_lt(seen.heap_bytes, 1.5 * 40 * MIB * 5 / 3 + MIB);

    simple.release = 25;
    ck_assert_double_eq(model_predict(&simple, growing, INFINITY).total.full_collections, 3);
    simple.is_hotspot = true; /* whose old generation grows in young collections, while young stays small */
    work on_25 = model_predict(&simple, growing, INFINITY);
    ck_assert_double_eq(on_25.total.full_collections, 0);
    ck_assert_double_gt(on_25.total.young_collections, 2 * seen.total.young_collections);
}
END_TEST

START_TEST(without_a_least_size_young_doubles_until_its_survivors_fit)
{
    g_autoptr(lifetimes) lives = record((program){.share = 0.25, .lifetime_mib = 24});
    model simple = model_of(lives);
    setting growing = setting_of(600 << 20, 0, 8, 15);
    growing.initial_heap_bytes = 60 << 20;
    growing.has_no_least_size = true;
    /* Young goes from 20 to 40 MiB, and then to ten survivor spaces with an eighth to spare
     * for the 6 MiB that are alive. Old stays at 40. */
    work seen = model_predict(&simple, growing, INFINITY);
    assert_mib(seen.heap_bytes, 67.5 + 40);
    ck_assert_double_eq(seen.total.full_collections, 0);
    simple.is_hotspot = true;
    ck_assert_double_gt(model_predict(&simple, growing, INFINITY).total.full_collections, 0);
}
END_TEST

/* Old has 2 MiB to spare once the data is loaded, which is far less than was promoted each time till then. */
START_TEST(after_loading_its_data_gen_returns_to_young_collections_before_serial)
{
    g_autoptr(lifetimes) lives = record((program){.lasting_mib = 60});
    model simple = model_of(lives);
    setting tight = setting_of(92 << 20, 30 << 20, 8, 0);
    ck_assert_double_le(model_predict(&simple, tight, INFINITY).total.full_collections, 2);
    simple.is_hotspot = true;
    ck_assert_double_gt(model_predict(&simple, tight, INFINITY).total.full_collections, 10);
}
END_TEST

/* 20 MiB last for good, from before the window. Of the rest, a quarter lives while 8 MiB is allocated. */
static work predict_service(uint64_t young_mib, unsigned threshold)
{
    g_autoptr(lifetimes) lives = record((program){.lasting_mib = 20, .share = 0.25, .lifetime_mib = 8});
    g_autoptr(lifetimes) steady = steady_lifetimes(lives, 100, 900);
    model simple = model_of(steady);
    simple.steady_bytes = 200 * MIB;
    simple.steady_ms = 200;
    return model_predict(&simple, setting_of(200 << 20, young_mib << 20, 8, threshold), INFINITY);
}

START_TEST(a_service_is_charged_for_the_full_collections_to_come_and_not_for_its_start)
{
    work copying = predict_service(50, 15), promoting = predict_service(50, 0);
    assert_mib(copying.total.survived_bytes, 5 * 2);
    ck_assert_double_eq_tol(copying.total.full_collections, 0, 1e-9);
    ck_assert_double_lt(copying.pause_ms, 3);
    assert_mib(promoting.total.promoted_bytes, 5 * 2);
    ck_assert_double_eq_tol(promoting.total.full_collections, 10.0 / (150 - 22), 0.002);
    ck_assert_double_eq_tol(promoting.pause_ms, 0.3 + 22 * MIB * 0.5e-6 + 0.04 + 2 * MIB * 1.2e-6, 0.1);
}
END_TEST

static candidate best_within(double limit_ms)
{
    g_autoptr(lifetimes) lives = record((program){.share = 0.25, .lifetime_mib = 24});
    model simple = model_of(lives);
    tuning_goal goal = {.kind = GOAL_PAUSE, .most_ms = 1000, .limit_ms = limit_ms};
    g_autoptr(GArray) found = search_settings(&simple, goal, 100 << 20);
    return g_array_index(found, candidate, 0);
}

START_TEST(a_limit_on_pauses_costs_only_what_it_must)
{
    work loose = best_within(100).predicted, tight = best_within(5).predicted,
         hopeless = best_within(0.1).predicted;
    ck_assert_double_gt(loose.pause_ms, 5);
    ck_assert_double_le(tight.pause_ms, 5);
    ck_assert_double_gt(tight.cost_ms, loose.cost_ms);
    ck_assert_double_le(hopeless.pause_ms, tight.pause_ms);
    /* A full collection takes 3.4 ms however small Eden is, so the smallest, with 2,000 collections, gains
     * little. */
    ck_assert_double_lt(hopeless.total.young_collections, 1000);
}
END_TEST

static candidate best_for(goal_kind kind, program made_up)
{
    g_autoptr(lifetimes) lives = record(made_up);
    model simple = model_of(lives);
    work defaults = model_predict(&simple, setting_of(100 << 20, 0, 8, 15), INFINITY);
    tuning_goal goal = {.kind = kind};
    goal_set_budget(&goal, &defaults, 1000);
    g_autoptr(GArray) found = search_settings(&simple, goal, 100 << 20);
    ck_assert_uint_gt(found->len, 0);
    return g_array_index(found, candidate, 0);
}

START_TEST(each_goal_pulls_its_own_way)
{
    program ring = {.lasting_mib = 10, .share = 0.25, .lifetime_mib = 24};
    candidate fastest = best_for(GOAL_GC_TIME, ring);
    ck_assert_double_gt((double)fastest.tried.sizes.eden_bytes, 2 * ring.lifetime_mib * MIB);
    ck_assert_double_ge((double)fastest.tried.sizes.survivor_bytes, ring.share * ring.lifetime_mib * MIB);
    ck_assert_double_eq(fastest.predicted.total.full_collections, 0);
    ck_assert_double_lt(best_for(GOAL_PAUSE, ring).predicted.pause_ms, fastest.predicted.pause_ms);
    gc_split smallest = best_for(GOAL_FOOTPRINT, ring).tried.sizes;
    ck_assert_double_lt((double)smallest.heap_bytes, 70 * MIB);
    ck_assert_double_gt((double)smallest.old_bytes, 16 * MIB);
}
END_TEST

RUN_TESTS("tuner model", what_dies_within_one_eden_is_copied_once_and_never_promoted,
          what_does_not_fit_the_survivor_space_is_promoted,
          a_lasting_object_is_copied_as_often_as_the_threshold_says,
          a_full_collection_comes_when_old_fills_or_the_program_asks,
          a_full_collection_on_serial_also_pays_for_the_garbage_in_eden,
          garbage_survives_only_if_its_keeper_was_promoted, a_dead_chain_runs_on_from_one_promoted_link,
          a_promotion_that_fails_costs_more_than_what_it_moves,
          a_heap_that_starts_small_grows_at_full_collections,
          without_a_least_size_young_doubles_until_its_survivors_fit,
          after_loading_its_data_gen_returns_to_young_collections_before_serial,
          a_service_is_charged_for_the_full_collections_to_come_and_not_for_its_start,
          a_limit_on_pauses_costs_only_what_it_must, each_goal_pulls_its_own_way)
