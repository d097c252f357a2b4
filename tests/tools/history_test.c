#include "tests/run_tests.h"
#include "tools/history/history.h"

/* From Java 17's Serial collector. GC(2) was skipped for want of room to promote. */
static const char serial_log[] =
    "[0.003s][info][gc] Using Serial\n"
    "[0.039s][info][gc,start] GC(0) Pause Young (Allocation Failure)\n"
    "[0.047s][debug][gc,age ] GC(0) Desired survivor size 524288 bytes, new threshold 1 (max threshold 15)\n"
    "[0.047s][trace][gc,age ] GC(0) - age   1:    1048576 bytes,    1048576 total\n"
    "[0.047s][info ][gc,heap] GC(0) DefNew: 8192K(9216K)->1024K(9216K) Eden: 8192K(8192K)->0K(8192K) From: "
    "0K(1024K)->1024K(1024K)\n"
    "[0.047s][info ][gc,heap] GC(0) Tenured: 0K(20480K)->6868K(20480K)\n"
    "[0.047s][info ][gc     ] GC(0) Pause Young (Allocation Failure) 8M->7M(29M) 7.826ms\n"
    "[0.057s][info ][gc,heap] GC(1) DefNew: 9216K(9216K)->1023K(9216K) Eden: 8192K(8192K)->0K(8192K) From: "
    "1024K(1024K)->1023K(1024K)\n"
    "[0.057s][info ][gc,heap] GC(1) Tenured: 6868K(20480K)->14508K(20480K)\n"
    "[0.057s][info ][gc     ] GC(1) Pause Young (Allocation Failure) 15M->15M(29M) 8.773ms\n"
    "[0.058s][info ][gc     ] GC(2) Pause Young (Allocation Failure) 23M->23M(29M) 0.037ms\n"
    "[0.062s][info ][gc,heap] GC(3) DefNew: 9215K(9216K)->0K(9216K) Eden: 8192K(8192K)->0K(8192K) From: "
    "1023K(1024K)->0K(1024K)\n"
    "[0.062s][info ][gc,heap] GC(3) Tenured: 14508K(20480K)->15631K(20480K)\n"
    "[0.062s][info ][gc     ] GC(3) Pause Full (System.gc()) 23M->15M(29M) 3.927ms\n";

#define HEADER "{\"format\":\"tenure-events\",\"version\":1}\n"
#define PAUSE(id, time)                                                                                     \
    "{\"event\":\"pause_end\",\"time_ms\":" #time ",\"id\":" #id ",\"kind\":\"Young\",\"duration_ms\":1.5}" \
    "\n"

static gc_history *parse(const char *text)
{
    g_autoptr(GError) error = NULL;
    gc_history *history = history_parse(text, strlen(text), &error);
    ck_assert_msg(history != NULL, "%s", error != NULL ? error->message : "");
    return history;
}

static gc_history *parse_edited(const char *pattern, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *text = g_regex_replace(regex, serial_log, -1, 0, replacement, 0, NULL);
    ck_assert_str_ne(text, serial_log);
    return parse(text);
}

static json_t *all_events(const gc_history *history)
{
    json_t *events = json_array();
    FOR_EACH_EVENT(each, history->events, NULL)
        json_array_append(events, each.event);
    return events;
}

static const char *only_warning(const gc_history *history)
{
    ck_assert_uint_eq(history->warnings->len, 1);
    return history->warnings->pdata[0];
}

START_TEST(a_serial_log_gives_its_figures)
{
    g_autoptr(gc_history) history = parse(serial_log);
    ck_assert(history->is_log && history->has_spaces && history->has_times && history->warnings->len == 0);
    ck_assert_str_eq(history->collector, "Serial");
    ck_assert_double_eq(number_at(history->stats, "collections"), 4);
    ck_assert_double_eq(number_at(history->stats, "full_collections"), 1);
    ck_assert_double_eq_tol(number_at(history->stats, "pause_total_ms"), 20.563, 1e-9);
    ck_assert_double_eq(number_at(history->stats, "pause_max_ms"), 8.773);
    ck_assert_double_eq(number_at(history->stats, "allocated_bytes"), 3 * 8192 * 1024);
    ck_assert_double_eq(number_at(history->stats, "promoted_bytes"), 14508 * 1024);
    ck_assert_double_eq_tol(g_array_index(history->pauses, pause_span, 0).start_ms, 47 - 7.826, 1e-9);

    g_autoptr(json_t) ages = event_list_get(history->events, 0), full = event_list_get(history->events, 4);
    ck_assert_int_eq(json_integer_value(json_array_get(json_object_get(ages, "bytes"), 1)), 1048576);
    ck_assert_str_eq(text_at(full, "cause"), "System.gc()");
}

START_TEST(a_log_reads_the_same_however_it_was_saved)
{
    static const char *const edits[][2] = {
        {"\\n", "\r\n"},
        {"\\n", "\r"},
        {" ", "\u00a0"},
        {"\\n", "  \n\n"},
        {"\\n\\z", ""},
        {"\\A", "\xef\xbb\xbf"
                "A title\n"},
        {"^\\[", "the program's \xff own output: [1] Using {\"x\"} ["},
        {"\\n", "\nGC(7) is what the program calls it\n"},
        {"(\\d)\\.(\\d)", "\\1,\\2"},
        {"^(\\[.*?\\])(\\[.*?\\])(\\[.*?\\])", "[2027-01-01T08:08:42.490+0000]\\1[14231]"},
        {"^\\[0\\.0*(\\d+)s\\]", "[\\1ms]"},
        {"^\\[0\\.0*(\\d+)s\\]", "[1798797418971ms][\\1ms]"},
        {"^\\[0\\.0*(\\d+)s\\]", "[\\g<1>000000ns]"},
    };
    g_autoptr(gc_history) clean = parse(serial_log);
    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
        g_autoptr(gc_history) edited = parse_edited(edits[i][0], edits[i][1]);
        g_autoptr(json_t) expected = all_events(clean), actual = all_events(edited);
        ck_assert_msg(json_equal(expected, actual) && edited->warnings->len == 0, "edit %zu", i);
    }
}

START_TEST(dates_count_from_the_first_line)
{
    g_autoptr(gc_history) history = parse_edited("^\\[0(\\.\\d+)s\\]", "[2027-01-01T08:08:42\\1+0100]");
    ck_assert_double_eq_tol(number_at(history->stats, "uptime_ms"), 59, 0.01);
}

START_TEST(a_pause_never_starts_inside_the_one_before)
{
    g_autoptr(gc_history) history = parse_edited("0\\.062s", "0.059s");
    g_autoptr(json_t) full = event_list_get(history->events, 4);
    ck_assert_double_eq_tol(number_at(full, "time_ms"), 58 + 3.927, 1e-9);
}

START_TEST(what_a_log_lacks_is_named)
{
    static const char *const cases[][3] = {
        {"^\\[.*?s\\]", "", "uptime decorator"}, {"^.*gc,heap.*\\n", "", "-Xlog:gc*"},
        {"\\) 3.927ms\\n", ") 3.9", "cut off"},  {"^.*GC\\(0\\).*\\n", "", "missing"},
        {"^.*GC\\(.*\\n", "", "no collection"},  {"^.*Pause Full.*\\n", "", "cut off"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(gc_history) history = parse_edited(cases[i][0], cases[i][1]);
        assert_contains(only_warning(history), cases[i][2]);
    }
}

START_TEST(a_rotated_log_counts_from_its_first_pause)
{
    g_autoptr(gc_history) history = parse_edited("^.*(Using|GC\\(0\\)).*\\n", "");
    assert_contains(only_warning(history), "time counts from the first");
    ck_assert_double_eq_tol(number_at(history->stats, "uptime_ms"), 62 - (57 - 8.773), 1e-9);
    ck_assert_double_eq(number_at(history->stats, "allocated_bytes"), 8192 * 1024);
}

START_TEST(a_cut_off_event_file_counts_what_it_has)
{
    g_autoptr(gc_history) history =
        parse(HEADER "no newline" PAUSE(0, 10) "{\"a\":1}\n" PAUSE(1, 20) "{\"event\":\"pau");
    assert_contains(only_warning(history), "cut off at line 5");
    ck_assert_double_eq(number_at(history->stats, "collections"), 2);
    ck_assert_double_eq(number_at(history->stats, "collector_ms"), 3);
}

START_TEST(a_damaged_event_is_named)
{
    g_autoptr(gc_history) history =
        parse(HEADER PAUSE(0, null) PAUSE(1, 2x) PAUSE(2, 30) "{\"event\":\"stats\",\"time_ms\":31}");
    assert_contains(only_warning(history), "left out: 2, the first at line 2");
}

START_TEST(other_files_are_refused_with_the_reason)
{
    g_autofree char *two_runs = g_strconcat(serial_log, serial_log, NULL);
    const char *const cases[][2] = {
        {"", "empty"},
        {"hello\n", "no line of -Xgcevents"},
        {two_runs, "second run starts at line 15"},
        {HEADER HEADER, "second run starts at line 2"},
        {PAUSE(0, 1), "lacks the first line"},
        {"{\"format\":\"tenure-events\",\"version\":2}", "version 2"},
        {"{\"format\": \"tenure-stats\"}", "-Xgcstats"},
        {"{\"format\": \"tenure-minheap\"}", "result of minheap"},
        {"gc 5 @0.210s 12%: 0.17+31+0.078 ms clock, 0.35", "-Xgctrace"},
        {"[0.047s][info][gc,heap] GC(0) Tenured: 0K(20480K)->6868K(20480K)\n", "plain gc selection"},
        {"0.1: [GC (Allocation Failure) 8192K->500K(29696K), 0.001 secs]\n", "Java 8"},
        {"1.0: [GC pause (G1 Evacuation Pause) (young) 24M->4M(256M), 0.005 secs]\n", "Java 8"},
        {"0.4: [Pause Init Mark, 0.419 ms]\n", "Java 8"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        ck_assert_ptr_null(history_parse(cases[i][0], strlen(cases[i][0]), &error));
        assert_contains(error->message, cases[i][1]);
    }
}

RUN_TESTS("history", a_serial_log_gives_its_figures, a_log_reads_the_same_however_it_was_saved,
          dates_count_from_the_first_line, a_pause_never_starts_inside_the_one_before,
          what_a_log_lacks_is_named, a_rotated_log_counts_from_its_first_pause,
          a_cut_off_event_file_counts_what_it_has, a_damaged_event_is_named,
          other_files_are_refused_with_the_reason)
