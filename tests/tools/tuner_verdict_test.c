/* What the tuner recommends, given made-up timings of the defaults and of a finalist with better counts. */
#include "tests/run_tests.h"

#include "tools/tune/tuning.h"

#define FINALIST_FLAGS "-XX:+UseSerialGC -Xmn8m"

enum { TURNS = 3 };

static attempt timed_attempt(char *flags, double cost_ms, const double *results)
{
    attempt tried = {.flags = flags,
                     .measured = {.total = {.young_collections = cost_ms, .full_collections = 0.25},
                                  .unseen_ms = 1,
                                  .cost_ms = cost_ms,
                                  .pause_ms = 0.9},
                     .timed = {.collector_ms = 77, .longest_pause_ms = 9.6},
                     .results = samples_new()};
    g_array_append_vals(tried.results, results, TURNS);
    return tried;
}

/* `state` gives the goal and the collector. */
static json_t *conclude_for(tuning state, const double *defaults_results, const double *finalist_results,
                            double defaults_stop_ms, double finalist_stop_ms)
{
    attempt defaults = timed_attempt("", 100, defaults_results);
    attempt finalist = timed_attempt(FINALIST_FLAGS, 50, finalist_results);
    g_autoptr(GPtrArray) attempts = g_ptr_array_new();
    g_ptr_array_add(attempts, &defaults);
    g_ptr_array_add(attempts, &finalist);
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(candidate));
    const char *events = "{\"format\":\"tenure-events\",\"version\":1}\n";
    g_autoptr(gc_history) history = history_parse(events, strlen(events), NULL);
    defaults.worst_stop_ms = defaults_stop_ms;
    finalist.worst_stop_ms = finalist_stop_ms;
    lifetimes none = {0};
    state.setup.words = (char *[]){"App", NULL};
    state.profiled.history = history;
    state.calibrated.lives = state.lives = &none;
    state.candidates = candidates;
    state.attempts = attempts;
    state.finalist = &finalist;
    tuning_decide(&state);
    json_t *document = tuning_document(&state);
    g_array_unref(defaults.results);
    g_array_unref(finalist.results);
    return document;
}

static json_t *conclude(goal_kind goal, const double *defaults_results, const double *finalist_results)
{
    return conclude_for((tuning){.goal = {.kind = goal, .most_ms = 1000}}, defaults_results, finalist_results,
                        1, 1);
}

static const char *sentence(const json_t *document, size_t index)
{
    return json_string_value(json_array_get(json_object_get(document, "verdict"), index));
}

START_TEST(a_finalist_that_is_timed_as_better_is_recommended)
{
    g_autoptr(json_t) document = conclude(GOAL_GC_TIME, (double[]){99, 100, 101}, (double[]){60, 60, 60});
    ck_assert_double_eq(number_at(document, "pick"), 1);
    ck_assert_str_eq(text_at(document, "flags"), FINALIST_FLAGS);
    ck_assert_str_eq(sentence(document, 0), "Collector time goes from 100 to 60.0 ms: a gain of 40% "
                                            "(95% interval 38% to 42%, from 3 runs each).");
}

START_TEST(one_that_is_timed_as_worse_is_not_under_any_goal)
{
    for (goal_kind goal = 0; goal < GOALS; goal++) {
        g_autoptr(json_t) document = conclude(goal, (double[]){99, 100, 101}, (double[]){90, 150, 120});
        ck_assert_double_eq(number_at(document, "pick"), 0);
        ck_assert_double_eq(number_at(document, "finalist"), 1);
        ck_assert_str_eq(text_at(document, "flags"),
                         "-XX:+UseSerialGC -XX:NewRatio=2 -XX:SurvivorRatio=8 -XX:MaxTenuringThreshold=15");
        assert_contains(sentence(document, 0), "The defaults stay");
        assert_contains(sentence(document, 1), "That may be chance");
    }
}

START_TEST(a_clear_loss_is_not_put_down_to_chance)
{
    g_autoptr(json_t) document = conclude(GOAL_PAUSE, (double[]){2, 2, 2}, (double[]){9.5, 9.6, 9.7});
    ck_assert_str_eq(sentence(document, 1), "The longest pause goes from 2.00 to 9.60 ms with it.");
}

START_TEST(what_is_called_measured_comes_from_the_clock)
{
    g_autoptr(json_t) document = conclude(GOAL_PAUSE, (double[]){20, 20, 20}, (double[]){9.5, 9.6, 9.7});
    const json_t *measured =
        json_object_get(json_array_get(json_object_get(document, "trials"), 1), "measured");
    ck_assert_double_eq(number_at(measured, "pause_ms"), 9.6);
    ck_assert_double_eq(number_at(measured, "priced_pause_ms"), 0.9);
    assert_contains(sentence(document, 1), "which take 77.0 ms in all");
}

START_TEST(a_share_of_a_full_collection_is_not_rounded_away)
{
    g_autoptr(json_t) document = conclude(GOAL_PAUSE, (double[]){20, 20, 20}, (double[]){9.5, 9.6, 9.7});
    assert_contains(sentence(document, 1), "50 young and 0.25 full collections");
}

START_TEST(flags_for_g1_must_gain_in_every_turn)
{
    const tuning g1 = {.collector = TUNED_G1};
    const double usual[] = {100, 100, 100};
    g_autoptr(json_t) steady = conclude_for(g1, usual, (double[]){80, 90, 70}, 1, 1);
    ck_assert_double_eq(number_at(steady, "pick"), 1);
    g_autoptr(json_t) slight = conclude_for(g1, usual, (double[]){99, 98, 99}, 1, 1);
    ck_assert_double_eq(number_at(slight, "pick"), 0);
    g_autoptr(json_t) lucky = conclude_for(g1, usual, (double[]){20, 101, 90}, 1, 1);
    ck_assert_str_eq(text_at(lucky, "flags"), "-XX:+UseG1GC");
    assert_contains(sentence(lucky, 0), "The defaults are good");
}

START_TEST(a_metric_is_judged_in_its_own_direction)
{
    tuning state = {.setup.metric = metric_parse("(.*)", "higher")};
    g_autoptr(json_t) more = conclude_for(state, (double[]){100, 100, 100}, (double[]){300, 300, 300}, 1, 1);
    assert_contains(sentence(more, 0), "goes from 100 to 300: a gain of 200% (95% interval 200% to 200%");
    g_autoptr(json_t) fewer = conclude_for(state, (double[]){100, 100, 100}, (double[]){50, 50, 50}, 1, 1);
    ck_assert_double_eq(number_at(fewer, "pick"), 0);
    g_regex_unref(state.setup.metric.pattern);
}

START_TEST(a_limit_comes_before_collector_time)
{
    static const struct {
        double defaults_stop_ms, finalist_stop_ms, finalist_ms, pick;
        const char *opening;
    } cases[] = {
        {20, 9, 300, 1, "The pick meets the limit of 10 ms"},
        {9, 11, 50, 0, "The defaults meet the limit"},
        {5, 9, 50, 1, "The pick meets the limit"},
        {20, 19, 150, 0, "The limit of 10 ms cannot be met"},
        {20, 19, 50, 1, "The limit of 10 ms cannot be met"},
        {40, 15, 150, 1, "The limit of 10 ms cannot be met"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        double ms = cases[i].finalist_ms;
        g_autoptr(json_t) document =
            conclude_for((tuning){.goal = {.kind = GOAL_PAUSE, .limit_ms = 10}}, (double[]){100, 100, 100},
                         (double[]){ms, ms, ms}, cases[i].defaults_stop_ms, cases[i].finalist_stop_ms);
        ck_assert_double_eq(number_at(document, "pick"), cases[i].pick);
        assert_contains(sentence(document, 0), cases[i].opening);
    }
}

RUN_TESTS("tuner verdict", flags_for_g1_must_gain_in_every_turn, a_metric_is_judged_in_its_own_direction,
          a_limit_comes_before_collector_time, a_finalist_that_is_timed_as_better_is_recommended,
          one_that_is_timed_as_worse_is_not_under_any_goal, a_clear_loss_is_not_put_down_to_chance,
          what_is_called_measured_comes_from_the_clock, a_share_of_a_full_collection_is_not_rounded_away)
