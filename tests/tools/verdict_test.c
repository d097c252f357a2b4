/* Judges made-up runs of two modes. */
#include "tests/run_tests.h"
#include "tools/compare/comparison.h"

static const vm_mode gen = {.name = "gen"}, span = {.name = "my span"};

typedef struct {
    double wall_ms, collector_ms, marked_bytes, copied_bytes;
    char *output;
    double stall_ms;
} made_up;

/* A run of a second, in which one thread stalls from the start, and which ends with a pause of 1 ms. */
static gc_history *history_of(made_up figures)
{
    g_autofree char *text = g_strdup_printf(
        "{'format':'tenure-events','version':1}\n"
        "{'event':'stall','time_ms':999,'thread':1,'start_ms':0,'end_ms':%f,'duration_ms':%f,'count':20}\n"
        "{'event':'pause_end','time_ms':1000,'duration_ms':1}\n"
        "{'event':'stats','time_ms':1000,'uptime_ms':1000,'collections':7,'pause_total_ms':1,"
        "'stall_ms':%f,'worst_thread_stall_ms':%f,'stall_max_ms':%f,"
        "'collector_ms':%f,'marked_bytes':%f,'survived_bytes':%f,'promoted_bytes':0}\n",
        figures.stall_ms, figures.stall_ms, figures.stall_ms, figures.stall_ms, figures.stall_ms / 20,
        figures.collector_ms, figures.marked_bytes, figures.copied_bytes);
    return history_parse(g_strdelimit(text, "'", '"'), strlen(text), NULL);
}

/* Three runs, 10 ms apart; or one that runs out of memory if there is no time. */
static json_t *summarise(const vm_mode *mode, double factor, made_up figures)
{
    cell *runs = cell_new(mode, (uint64_t)(factor * 32) << 20, factor);
    g_autoptr(gc_history) history = history_of(figures);
    for (int offset = -10; offset <= 10 && runs->outcome == TRIAL_OK; offset += 10) {
        trial run = {.outcome = figures.wall_ms > 0 ? TRIAL_OK : TRIAL_OUT_OF_MEMORY, .history = history};
        run.child.wall_ms = run.child.cpu_ms = figures.wall_ms + offset;
        run.child.output_digest = figures.output != NULL ? figures.output : "same";
        cell_add(runs, &run);
    }
    json_t *summary = cell_summary(runs);
    cell_free(runs);
    return summary;
}

/* Pairs of gen and span, at 1.5x, 3x and so on. */
static json_t *judge(const made_up *figures, size_t count)
{
    json_t *cells = json_array();
    for (size_t size = 0; size < count / 2; size++) {
        json_array_append_new(cells, summarise(&gen, 1.5 * (double)(size + 1), figures[2 * size]));
        json_array_append_new(cells, summarise(&span, 1.5 * (double)(size + 1), figures[2 * size + 1]));
    }
    json_t *document = json_pack("{s[{ss}{ss}] so ss}", "modes", "name", gen.name, "name", span.name, "cells",
                                 cells, "program", "my app.jar");
    comparison_judge(document);
    return document;
}

#define JUDGE(...) judge((made_up[]){__VA_ARGS__}, sizeof((made_up[]){__VA_ARGS__}) / sizeof(made_up))
#define TAKES(ms)       \
    {                   \
        .wall_ms = (ms) \
    }

static const char *sentence(const json_t *document, size_t index)
{
    return json_string_value(json_array_get(json_object_get(document, "verdict"), index));
}

START_TEST(a_winner_comes_with_its_cause)
{
    g_autoptr(json_t) document =
        JUDGE({1000, 100, 0, 1e8, NULL, 0}, {2000, 1100, 6e8, 0, NULL, 0}, {1000, 100, 0, 1e8, NULL, 0},
              {1500, 600, 3e8, 0, NULL, 0}, TAKES(1000), TAKES(1040));
    ck_assert_str_eq(sentence(document, 0),
                     "gen wins at 1.5x (48m) and 3x (96m). At 1.5x (48m) it is 2.00 times as fast: "
                     "my span marks 6.0 times as many bytes as gen copies.");
    ck_assert_str_eq(sentence(document, 1),
                     "No winner between gen and my span at 4.5x (144m): their intervals overlap.");
    ck_assert_ptr_null(sentence(document, 2));
    const json_t *slowest = json_array_get(json_object_get(document, "cells"), 1);
    ck_assert_double_eq_tol(number_at(slowest, "wall_overhead"), 2000.0 / 990 - 1, 1e-9);
}

START_TEST(the_collector_is_not_blamed_for_other_time)
{
    g_autoptr(json_t) document = JUDGE({2000, 110, 0, 9e8, NULL, 0}, {1000, 100, 1e8, 0, NULL, 0});
    assert_contains(sentence(document, 0), "my span wins at 1.5x (48m), where it is 2.00 times as fast: "
                                           "gen loses its 1000 ms mostly outside the collector");
}

START_TEST(stalls_count_in_every_figure_and_are_named_as_the_cause)
{
    g_autoptr(json_t) document = JUDGE(TAKES(200), {.wall_ms = 1000, .collector_ms = 5, .stall_ms = 800});
    ck_assert_str_eq(sentence(document, 0), "gen wins at 1.5x (48m), where it is 5.00 times as fast: "
                                            "my span stalls for 800 ms outside its pauses.");
    const json_t *stalling = json_array_get(json_object_get(document, "cells"), 1);
    ck_assert_double_eq(cell_mean(stalling, "stall_ms"), 800);
    ck_assert_double_eq(number_at(stalling, "stall_max_ms"), 40);
    ck_assert_double_eq_tol(number_at(stalling, "lost_share"), 0.801, 1e-9);
    const json_t *curve = json_object_get(stalling, "utilisation");
    ck_assert_double_eq_tol(number_at(json_array_get(curve, 8), "minimum"), 0, 1e-9);     /* 500 ms */
    ck_assert_double_eq_tol(number_at(json_array_get(curve, 9), "minimum"), 0.199, 1e-9); /* the whole run */
    g_autofree char *text = comparison_benchstat(document);
    assert_contains(text, "\t800000000 stall-ns/op\t801000000 lost-ns/op\t");
}

START_TEST(a_winner_that_stalls_is_not_left_to_look_smooth)
{
    g_autoptr(json_t) document = JUDGE(TAKES(3000), {.wall_ms = 1000, .stall_ms = 600});
    assert_contains(sentence(document, 0), "my span wins");
    ck_assert_str_eq(
        sentence(document, 1),
        "The pauses of my span understate its cost: at 1.5x (48m) a thread loses 60% of the run to "
        "stalls, and 0% to pauses. The longest stall is 30.0 ms, and the longest pause 1.00 ms.");
    ck_assert_ptr_null(sentence(document, 2));
}

START_TEST(failures_and_other_output_are_told)
{
    g_autoptr(json_t) document = JUDGE(TAKES(0), TAKES(900), TAKES(900), {.wall_ms = 900, .output = "other"});
    ck_assert(json_is_false(json_object_get(document, "same_output")));
    assert_contains(sentence(document, 0),
                    "run 1 of my span at 3x (96m) differs from run 1 of my span at 1.5x (48m)");
    ck_assert_str_eq(sentence(document, 1), "Only my span ran at 1.5x (48m): gen runs out of memory.");
}

START_TEST(benchstat_gets_a_line_for_each_run)
{
    g_autoptr(json_t) document = JUDGE(TAKES(0), TAKES(900));
    g_autofree char *text = comparison_benchstat(document);
    assert_contains(text, "pkg: tenure\nBenchmarkMy_app.jar/heap=48m/mode=my_span\t1\t890000000 ns/op\t");
    assert_contains(text, "mode=my_span\t1\t910000000 ns/op\t");
}

START_TEST(benchstat_tells_apart_modes_whose_names_differ_in_punctuation)
{
    const vm_mode modes[] = {{.name = "a b"}, {.name = "a_b"}, {.name = "a-b"}, {.name = "a_b.2"}};
    const char *const expected[] = {"a_b.3\t1\t100", "a_b\t1\t200", "a_b.4\t1\t300", "a_b.2\t1\t400"};
    g_autoptr(json_t) document = json_pack("{s[] s[] ss}", "modes", "cells", "program", "App");
    for (size_t i = 0; i < G_N_ELEMENTS(modes); i++) {
        json_array_append_new(json_object_get(document, "modes"), json_pack("{ss}", "name", modes[i].name));
        json_array_append_new(json_object_get(document, "cells"),
                              summarise(&modes[i], 1, (made_up)TAKES(100.0 * (double)(i + 1))));
    }
    g_autofree char *text = comparison_benchstat(document);
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
        assert_contains(text, expected[i]);
}

START_TEST(runs_that_did_not_finish_did_not_print_the_same)
{
    g_autoptr(json_t) document = JUDGE(TAKES(0), TAKES(0));
    ck_assert(json_is_null(json_object_get(document, "same_output")));
}

/* Two modes take the same time, and the one with this option allocates twice as much. */
static bool is_taken_for_fixed_time(const char *option)
{
    g_autoptr(json_t) document =
        json_pack("{s[{s[]}{s[s]}] s[{s[{si si}]}{s[{si si}]}]}", "modes", "options", "options", option,
                  "cells", "runs", "wall_ms", 1000, "allocated_objects", 1000, "runs", "wall_ms", 1000,
                  "allocated_objects", 2000);
    criterion_choose(document);
    return json_is_true(json_object_get(document, "work_varies"));
}

START_TEST(objects_that_the_compiler_removes_are_not_work)
{
    ck_assert(is_taken_for_fixed_time("-Xgc:span"));
    ck_assert(!is_taken_for_fixed_time("-XX:-DoEscapeAnalysis"));
    ck_assert(!is_taken_for_fixed_time("-Xint"));
}

RUN_TESTS("verdict", objects_that_the_compiler_removes_are_not_work, a_winner_comes_with_its_cause,
          the_collector_is_not_blamed_for_other_time, stalls_count_in_every_figure_and_are_named_as_the_cause,
          a_winner_that_stalls_is_not_left_to_look_smooth, failures_and_other_output_are_told,
          benchstat_gets_a_line_for_each_run, benchstat_tells_apart_modes_whose_names_differ_in_punctuation,
          runs_that_did_not_finish_did_not_print_the_same)
