/* Forms of HotSpot's log that the installed JDKs do not write, or not at will. */
#include "tests/run_tests.h"
#include "tools/history/history.h"
#include "tools/history/rotation.h"

#include <math.h>

#define MIB (1 << 20)
#define YOUNG(seconds, id) \
    "[" #seconds ".000s] GC(" #id ") Pause Young (Allocation Failure) 30M->10M(60M) 10.000ms\n"

static gc_history *parse(const char *text)
{
    g_autoptr(GError) error = NULL;
    gc_history *history = history_parse(text, strlen(text), &error);
    ck_assert_msg(history != NULL, "%s", error != NULL ? error->message : "");
    return history;
}

#define assert_total(history, key, value) \
    ck_assert_double_eq_tol(number_at((history)->stats, key), value, 1e-6)
#define assert_absent(object, key) ck_assert_ptr_null(json_object_get(object, key))

static bool warns(const gc_history *history, const char *part)
{
    for (size_t i = 0; i < history->warnings->len; i++)
        if (strstr(history->warnings->pdata[i], part) != NULL)
            return true;
    return false;
}

static json_t *nth_event(const gc_history *history, const char *name, int index)
{
    FOR_EACH_EVENT(each, history->events, name)
        if (index-- == 0)
            return json_incref(each.event);
    return NULL;
}

static double mebibytes(const json_t *pause, const char *key, const char *space)
{
    return number_at(json_object_get(pause, key), space) / MIB;
}

START_TEST(java_11_nests_a_full_pause_in_a_young_one)
{
    g_autoptr(gc_history) history =
        parse("[0.005s] Using Serial\n"
              "[0.500s] GC(0) DefNew: 16384K->2048K(18432K)\n"
              "[0.500s] GC(0) Tenured: 0K->10240K(40960K)\n"
              "[0.500s] GC(0) Pause Young (Allocation Failure) 16M->12M(58M) 10.000ms\n"
              "[0.799s] GC(1) Pause Young (Allocation Failure)\n"
              "[0.799s] GC(2) Pause Full (Allocation Failure)\n"
              "[0.999s] GC(2) Pause Full (Allocation Failure) 28M->8M(58M) 200.000ms\n"
              "[1.000s] GC(1) DefNew: 18432K->0K(18432K)\n"
              "[1.000s] GC(1) Tenured: 10240K->8192K(40960K)\n"
              "[1.000s] GC(1) Pause Young (Allocation Failure) 28M->8M(58M) 201.000ms\n");
    ck_assert(history->has_spaces && history->warnings->len == 0);
    assert_total(history, "pauses", 2);
    assert_total(history, "pause_total_ms", 211);
    assert_total(history, "young_collections", 2);
    assert_total(history, "full_collections", 1);
    assert_total(history, "allocated_bytes", 32 * MIB);
    assert_total(history, "promoted_bytes", 10 * MIB);
    g_autoptr(json_t) stop = nth_event(history, "pause_end", 1);
    ck_assert_str_eq(text_at(stop, "kind"), "Full");
    ck_assert_double_eq(mebibytes(stop, "used_before", "survivor"), 2);
    ck_assert_double_eq(mebibytes(stop, "used_after", "old"), 8);
}

START_TEST(a_cycle_of_g1_is_one_collection_and_not_a_full_one)
{
    g_autoptr(gc_history) history =
        parse("[0.003s] Heap region size: 2M\n"
              "[0.004s] Using G1\n"
              "[1.000s] GC(0) Eden regions: 10->0(8)\n"
              "[1.000s] GC(0) Survivor regions: 0->1(2)\n"
              "[1.000s] GC(0) Old regions: 0->3\n"
              "[1.000s] GC(0) Humongous regions: 2->2\n"
              "[1.000s] GC(0) Pause Young (Concurrent Start) (G1 Evacuation Pause) 24M->12M(64M) 4.000ms\n"
              "[1.000s] GC(1) Concurrent Cycle\n"
              "[1.100s] GC(1) Pause Remark 18M->14M(64M) 1.000ms\n"
              "[1.150s] GC(2) To-space exhausted\n"
              "[1.150s] GC(2) Pause Young (Prepare Mixed) (G1 Evacuation Pause) 24M->14M(64M) 4.000ms\n"
              "[1.200s] GC(1) Pause Cleanup 15M->15M(64M) 1.000ms\n"
              "[1.210s] GC(1) Concurrent Cycle 210.000ms\n"
              "[1.300s] GC(3) Concurrent Undo Cycle 0.100ms\n"
              "[1.400s] GC(4) Pause Young (Mixed) (G1 Evacuation Pause) (Evacuation Failure) 20M->9M(64M) "
              "2.000ms\n");
    ck_assert(!warns(history, "missing"));
    assert_total(history, "collections", 4);
    assert_total(history, "young_collections", 2);
    assert_total(history, "mixed_collections", 1);
    assert_total(history, "concurrent_collections", 1);
    assert_total(history, "full_collections", 0);
    assert_total(history, "promoted_bytes", 6 * MIB);
    assert_total(history, "allocated_bytes", (24 + 6 + 10 + 1 + 5) * MIB);

    g_autoptr(json_t) young = nth_event(history, "pause_end", 0), remark = nth_event(history, "pause_end", 1);
    ck_assert_double_eq(mebibytes(young, "used_before", "eden"), 20);
    ck_assert_double_eq(mebibytes(young, "used_after", "old"), 10);
    ck_assert_double_eq(mebibytes(remark, "used_after", "eden"), 6);
    ck_assert_double_eq(mebibytes(remark, "used_after", "old"), 6);
    g_autoptr(json_t) mixed = nth_event(history, "pause_end", 4);
    ck_assert_str_eq(text_at(mixed, "cause"), "G1 Evacuation Pause");
    ck_assert(json_is_true(json_object_get(mixed, "promotion_failed")));
}

START_TEST(a_later_piece_implies_the_size_of_its_regions)
{
    g_autoptr(gc_history) history =
        parse("[9.000s] GC(70) Eden regions: 10->0(8)\n"
              "[9.000s] GC(70) Survivor regions: 1->1(2)\n"
              "[9.000s] GC(70) Old regions: 5->7\n"
              "[9.000s] GC(70) Humongous regions: 4->4\n"
              "[9.000s] GC(70) Pause Young (Normal) (G1 Evacuation Pause) 70M->38M(8192M) 4.000ms\n");
    ck_assert_str_eq(history->collector, "G1");
    assert_total(history, "promoted_bytes", 8 * MIB);
    assert_absent(history->stats, "allocated_bytes");
}

START_TEST(a_plain_log_of_zgc_has_stalls_and_no_pauses)
{
    g_autoptr(gc_history) history =
        parse("[0.010s] Using The Z Garbage Collector\n"
              "[1.000s] GC(0) Garbage Collection (Warmup) 20M(31%)->8M(12%)\n"
              "[2.000s] Allocation Stall (worker (io)) 400.000ms\n"
              "[2.000s] Allocation Stall (worker (io)) 300.000ms\n"
              "[2.001s] GC(1) Garbage Collection (Allocation Stall) 64M(100%)->16M(25%)\n"
              "[2.100s] Relocation Stall (worker (io)) 50.000ms\n"
              "[2.100s] GC(2) Relocation Stall (ZWorker#0) 9.000ms\n"
              "[2.200s] GC(2) Garbage Collection (Proactive) Aborted\n");
    assert_total(history, "collections", 2);
    assert_total(history, "stalls", 3);
    assert_total(history, "stall_ms", 750);
    assert_total(history, "worst_thread_stall_ms", 450);
    assert_total(history, "peak_heap_bytes", 64 * MIB);
    assert_absent(history->stats, "pause_total_ms");
    assert_absent(history->stats, "pause_max_ms");
    assert_absent(history->stats, "allocated_bytes");
    assert_absent(history->stats, "collector_ms");
    ck_assert(isnan(history_minimum_utilisation(history, 10)));
    ck_assert(warns(history, "does not give ZGC's pauses") && !warns(history, "no collection"));
}

START_TEST(the_cycles_of_generational_zgc_overlap)
{
    g_autoptr(gc_history) history =
        parse("[0.010s] Using The Z Garbage Collector\n"
              "[1.000s] GC(0) Major Collection (Warmup)\n"
              "[1.001s] GC(0) Y: Pause Mark Start (Major) 1.000ms\n"
              "[1.100s] GC(1) Minor Collection (Allocation Rate)\n"
              "[1.102s] GC(1) y: Pause Mark Start 2.000ms\n"
              "[1.150s] Relocation Stall (main) 3.000ms\n" /* within the next */
              "[1.150s] Allocation Stall (main) 100.000ms\n"
              "[1.160s] GC(1) y:      Used:   40M (62%)   44M (69%)   44M (69%)   20M (31%)   48M (75%)   "
              "20M (31%)\n"
              "[1.160s] GC(1) Minor Collection (Allocation Rate) 40M(62%)->20M(31%) 0.060s\n"
              "[1.200s] GC(0) O: Pause Mark End 1.000ms\n"
              "[1.300s] GC(0) Major Collection (Warmup) 30M(47%)->10M(16%) 0.300s\n");
    ck_assert(!warns(history, "missing"));
    assert_total(history, "minor_collections", 1);
    assert_total(history, "major_collections", 1);
    assert_total(history, "stall_ms", 98);
    assert_total(history, "peak_heap_bytes", 48 * MIB);
    ck_assert_double_eq_tol(history_minimum_utilisation(history, 200), 1 - 102.0 / 200, 1e-9);
    g_autoptr(json_t) first = nth_event(history, "pause_end", 0), second = nth_event(history, "pause_end", 1);
    assert_absent(first, "used_after");
    ck_assert_double_eq(mebibytes(second, "used_after", "old"), 20);
}

START_TEST(shenandoah_gives_sizes_on_concurrent_lines)
{
    g_autoptr(gc_history) history =
        parse("[0.010s] Using Shenandoah\n"
              "[1.000s] GC(0) Concurrent reset 50M->50M(512M) 0.300ms\n"
              "[1.001s] GC(0) Pause Init Mark (process weakrefs) (unload classes) 1.000ms\n"
              "[1.020s] GC(0) Concurrent marking (process weakrefs) 50M->58M(512M) 19.000ms\n"
              "[1.021s] GC(0) Pause Final Mark (process weakrefs) 1.000ms\n"
              "[1.022s] GC(0) Concurrent cleanup 58M->30M(512M) 0.100ms\n"
              "[1.030s] GC(0) Concurrent evacuation 30M->36M(512M) 8.000ms\n"
              "[1.100s]     25 of   100 ms ( 25.0%): main\n"
              "[1.100s]     25 of   100 ms ( 25.0%): <total>\n"
              "[2.000s] GC(1) Pause Degenerated GC (Mark) 40M->30M(512M) 5.000ms\n"
              "[2.990s] Cancelling GC: Upgrade To Full GC\n"
              "[3.000s] GC(2) Pause Degenerated GC (Outside of Cycle) 40M->20M(512M) 20.000ms\n");
    assert_total(history, "concurrent_collections", 1);
    assert_total(history, "degenerated_collections", 1);
    assert_total(history, "full_collections", 1);
    assert_total(history, "peak_heap_bytes", 58 * MIB);
    assert_total(history, "stall_ms", 25);
    assert_absent(history->stats, "stalls");
    assert_absent(history->stats, "stall_max_ms");
    g_autoptr(json_t) final_mark = nth_event(history, "pause_end", 1);
    ck_assert_str_eq(text_at(final_mark, "cause"), "");
    ck_assert_double_eq(mebibytes(final_mark, "used_before", "old"), 58);
    ck_assert_double_eq(mebibytes(final_mark, "used_after", "old"), 36);
}

START_TEST(the_stalls_of_span_are_logged_late_and_in_sums)
{
    g_autoptr(gc_history) history =
        parse("[0.002s] Using Span\n"
              "[0.040s] GC(0) Pause Sweep Termination (Heap Goal) 4M->4M(8M) 1.000ms\n"
              "[0.043s] Allocation Stall (Thread 1) 1.000ms\n"
              "[0.043s] Allocation Stall (Thread 1) 9.000ms\n"
              "[0.044s] GC(0) Pause Mark Termination (Heap Goal) 5M->5M(8M) 0.500ms\n");
    assert_total(history, "collections", 1);
    assert_total(history, "worst_thread_stall_ms", 10);
    assert_absent(history->stats, "stalls");
    assert_absent(history->stats, "collector_ms");
}

START_TEST(a_threshold_without_a_table_gives_no_ages)
{
    g_autoptr(gc_history) history = parse(
        "[1.000s] GC(0) Desired survivor size 2621440 bytes, new threshold 7 (max threshold 15)\n" YOUNG(1,
                                                                                                         0));
    ck_assert_ptr_null(nth_event(history, "ages", 0));
}

START_TEST(pieces_may_be_out_of_order_or_repeated)
{
    static const char *const texts[] = {
        YOUNG(30, 12) YOUNG(40, 13) YOUNG(10, 10) YOUNG(20, 11),
        YOUNG(10, 10) YOUNG(40, 13) YOUNG(20, 11) YOUNG(30, 12),
        YOUNG(10, 10) YOUNG(20, 11) YOUNG(30, 12) YOUNG(20, 11) YOUNG(30, 12) YOUNG(40, 13) YOUNG(40, 13),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(gc_history) history = parse(texts[i]);
        assert_total(history, "pause_total_ms", 40);
        assert_total(history, "uptime_ms", 30010);
        assert_total(history, "allocated_bytes", 60 * MIB);
    }
}

/* A major collection of ZGC goes through the young generation twice, often within a millisecond. */
static const char *const like_pauses[] = {
    "[0.010s][gc] Using The Z Garbage Collector",
    "[0.069s][gc] GC(0) Major Collection (Allocation Stall)",
    "[0.070s][gc] GC(0) Y: Young Generation (Promote All)",
    "[0.071s][gc] GC(0) Y: Concurrent Mark 0.148ms",
    "[0.071s][gc] GC(0) Y: Pause Mark End 0.001ms",
    "[0.071s][gc] GC(0) Y: Concurrent Mark Free 0.000ms",
    "[0.071s][gc] GC(0) Y: Young Generation (Collect Roots)",
    "[0.071s][gc] GC(0) Y: Concurrent Mark 0.279ms",
    "[0.071s][gc] GC(0) Y: Pause Mark End 0.001ms",
    "[0.071s][gc] GC(0) Y: Concurrent Mark Free 0.000ms",
    "[0.071s][gc] GC(0) O: Old Generation",
    "[0.071s][gc] GC(0) O: Pause Mark End 0.001ms",
    "[0.072s][gc] GC(0) O: Concurrent Mark Free 0.000ms",
    "[0.072s][gc] GC(0) O: Concurrent Relocate 0.675ms",
    "[0.073s][gc] GC(0) Major Collection (Allocation Stall) 32M(100%)->30M(94%) 0.004s",
};

static void append_lines(GString *text, size_t from, size_t to)
{
    for (size_t i = from; i < to; i++)
        g_string_append_printf(text, "%s\n", like_pauses[i]);
}

START_TEST(pauses_that_look_alike_count_once_each_wherever_the_log_is_cut)
{
    size_t count = G_N_ELEMENTS(like_pauses);
    for (size_t end = 1; end < count; end++) {
        for (size_t start = 1; start <= end; start++) {
            g_autoptr(GString) text = g_string_new(NULL);
            append_lines(text, start, count);
            append_lines(text, 0, end);
            g_autoptr(gc_history) history = parse(text->str);
            ck_assert_msg(number_at(history->stats, "pauses") == 3, "%s", text->str);
        }
    }
}

START_TEST(a_line_that_is_logged_late_does_not_make_pauses_repeats)
{
    for (size_t at = 3; at < G_N_ELEMENTS(like_pauses); at++) {
        g_autoptr(GString) text = g_string_new(NULL);
        append_lines(text, 0, at);
        g_string_append(text, "[0.070s][gc] Allocation Stall (main) 0.500ms\n");
        append_lines(text, at, G_N_ELEMENTS(like_pauses));
        g_autoptr(gc_history) history = parse(text->str);
        assert_total(history, "pauses", 3);
    }
}

START_TEST(the_time_of_a_lost_piece_is_left_out)
{
    g_autoptr(gc_history) history = parse(YOUNG(10, 10) YOUNG(20, 11) YOUNG(500, 59) YOUNG(510, 60));
    ck_assert(warns(history, "time of the gaps"));
    assert_total(history, "uptime_ms", 2 * 10010);
    assert_total(history, "allocated_bytes", 40 * MIB);

    g_autoptr(gc_history) picked = parse(YOUNG(10, 10) YOUNG(20, 20) YOUNG(30, 30));
    assert_total(picked, "uptime_ms", 20010);
}

START_TEST(two_runs_are_not_read_as_one)
{
    static const char *const texts[] = {
        YOUNG(10, 10) YOUNG(20, 11) YOUNG(15, 10),
        YOUNG(1, 500) YOUNG(2, 501) "[0.005s] Using Serial\n" YOUNG(3, 0),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(GError) error = NULL;
        ck_assert_ptr_null(history_parse(texts[i], strlen(texts[i]), &error));
        assert_contains(error->message, "cannot be of one run");
    }
}

START_TEST(sizes_that_cannot_be_read_are_not_passed_over)
{
    g_autoptr(gc_history) history =
        parse(YOUNG(1, 0) "[2.000s] GC(1) Pause Young (Allocation Failure) 30M-&gt;10M(60M) 10.000ms\n");
    assert_total(history, "pauses", 1);
    ck_assert(warns(history, "missing"));
}

START_TEST(files_join_the_run_that_they_carry_on)
{
    static const struct {
        const char *path, *text;
        int joined_count; /* -1 if it is joined to another */
    } cases[] = {
        {"gc.log", "", -1},
        {"gc.log.0", "[0.005s] Using Serial\n" YOUNG(1, 0) YOUNG(2, 1), 0},
        {"gc.log.3.gz", YOUNG(90, 50), -1},
        {"gc.log.1", "[0.005s] Using Serial\n" YOUNG(1, 0) YOUNG(2, 1) YOUNG(3, 2) YOUNG(4, 3) YOUNG(5, 4),
         3},
        {"renamed", YOUNG(6, 5) YOUNG(7, 6), -1},
        {"other", YOUNG(95, 300), 0},
        {"gc.log.4", "no log at all\n", 0},
    };
    log_file files[G_N_ELEMENTS(cases)];
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(text_file) text = text_file_of(cases[i].text, strlen(cases[i].text));
        files[i] = (log_file){.path = cases[i].path, .log = history_scan_log(text, NULL)};
    }
    join_rotated_logs(files, G_N_ELEMENTS(cases));
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        ck_assert_int_eq(files[i].log != NULL ? (int)files[i].joined_count : -1, cases[i].joined_count);
        g_clear_pointer(&files[i].log, log_free);
    }
}

RUN_TESTS("log_forms", the_stalls_of_span_are_logged_late_and_in_sums,
          java_11_nests_a_full_pause_in_a_young_one, a_cycle_of_g1_is_one_collection_and_not_a_full_one,
          a_later_piece_implies_the_size_of_its_regions, a_plain_log_of_zgc_has_stalls_and_no_pauses,
          the_cycles_of_generational_zgc_overlap, shenandoah_gives_sizes_on_concurrent_lines,
          a_threshold_without_a_table_gives_no_ages, pieces_may_be_out_of_order_or_repeated,
          pauses_that_look_alike_count_once_each_wherever_the_log_is_cut,
          a_line_that_is_logged_late_does_not_make_pauses_repeats, the_time_of_a_lost_piece_is_left_out,
          two_runs_are_not_read_as_one, sizes_that_cannot_be_read_are_not_passed_over,
          files_join_the_run_that_they_carry_on)
