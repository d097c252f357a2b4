/* Feeds made-up events to the renderings. The expected text is what HotSpot 17 and Go print. */
#include "tests/options/parse_line.h"
#include "tests/run_tests.h"
#include "tools/base/files.h"
#include "tools/history/history.h"
#include "vm/loading/metaspace.h"
#include "vm/logs/log.h"
#include "vm/logs/renderings.h"
#include "vm/vm.h"

#include <unistd.h>

#define KIB UINT64_C(1024)
#define MIB (KIB * KIB)

vm_state vm = {.compiled = {.cpu_ns = 2500000, .methods = 7, .bytecode_bytes = 900}};

size_t metaspace_used_bytes(void)
{
    return 128 * KIB;
}

size_t metaspace_exempt_bytes(void)
{
    return 0;
}

static const gc_event young_pause[] = {
    {.type = GC_EVENT_PAUSE_BEGIN, .pause_begin = {2, "Young", "Allocation Failure"}},
    {.type = GC_EVENT_AGES, .ages = {2, 524288, 15, 15, {[1] = 261440, [3] = 260416}}},
    {.type = GC_EVENT_PAUSE_END,
     .time_ns = 71000000,
     .pause_end = {2, "Young", "Allocation Failure", .duration_ns = 254000, .user_ns = 16000000,
                   .used_before = {8 * MIB, 255 * KIB, 694 * KIB},
                   .capacity_before = {8 * MIB, MIB, 20 * MIB}, .used_after = {0, 509 * KIB, 694 * KIB},
                   .capacity_after = {8 * MIB, MIB, 20 * MIB}, .promoted_by_age_bytes = 40,
                   .promoted_by_overflow_bytes = 2}},
};

static void enter_scratch(void)
{
    g_autofree char *folder = scratch_path(".");
    ck_assert_int_eq(chdir(folder), 0);
}

static const char *contents(const char *path)
{
    static char *text;
    g_free(text);
    ck_assert_msg(g_file_get_contents(path, &text, NULL, NULL), "no file %s", path);
    return text;
}

static void log_young_pause(const char *options)
{
    ck_assert(parse_line(options) && log_open(&parsed));
    for (size_t i = 0; i < G_N_ELEMENTS(young_pause); i++)
        hotspot_text_event(&parsed, &young_pause[i]);
    log_close();
}

START_TEST(a_young_pause_reads_as_in_hotspot)
{
    enter_scratch();
    log_young_pause("-Xlog:gc*,gc+age=trace:log:level,tags");
    ck_assert_str_eq(
        contents("log"),
        "[info][gc,start] GC(2) Pause Young (Allocation Failure)\n"
        "[debug][gc,age  ] GC(2) Desired survivor size 524288 bytes, new threshold 15 (max threshold 15)\n"
        "[trace][gc,age  ] GC(2) Age table with threshold 15 (max threshold 15)\n"
        "[trace][gc,age  ] GC(2) - age   1:     261440 bytes,     261440 total\n"
        "[trace][gc,age  ] GC(2) - age   3:     260416 bytes,     521856 total\n"
        "[info ][gc,heap ] GC(2) DefNew: 8447K(9216K)->509K(9216K) Eden: 8192K(8192K)->0K(8192K) "
        "From: 255K(1024K)->509K(1024K)\n"
        "[info ][gc,heap ] GC(2) Tenured: 694K(20480K)->694K(20480K)\n"
        "[info ][gc,metaspace] GC(2) Metaspace: 128K(128K)->128K(128K) NonClass: 128K(128K)->128K(128K) "
        "Class: 0K(0K)->0K(0K)\n"
        "[info ][gc          ] GC(2) Pause Young (Allocation Failure) 8M->1M(29M) 0.254ms\n"
        "[info ][gc,cpu      ] GC(2) User=0.02s Sys=0.00s Real=0.00s\n");
}

START_TEST(decorators_come_in_a_fixed_order)
{
    enter_scratch();
    log_young_pause("-Xlog:gc:log:tags,pid,uptimemillis,level,uptime,utctime");
    ck_assert_msg(g_regex_match_simple(
                      "^\\[20\\d\\d-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d\\.\\d{3}\\+0000\\]\\[\\d+\\.\\d{3}s\\]"
                      "\\[\\d+ms\\]\\[\\d+\\]\\[info\\]\\[gc\\] GC\\(2\\) Pause Young",
                      contents("log"), 0, 0),
                  "%s", contents("log"));
}

START_TEST(an_earlier_log_is_kept_and_files_rotate)
{
    enter_scratch();
    g_file_set_contents("log", "earlier", -1, NULL);
    log_young_pause("-Xlog:gc:log:none");
    ck_assert_str_eq(contents("log.0"), "earlier");
    ck_assert_str_eq(contents("log"), "GC(2) Pause Young (Allocation Failure) 8M->1M(29M) 0.254ms\n");

    log_young_pause("-Xlog:gc*:small:none:filecount=2,filesize=1");
    assert_contains(contents("small.0"), "Pause Young (Allocation Failure) 8M");
    assert_contains(contents("small.1"), "User=");
    ck_assert(!g_file_test("small.2", G_FILE_TEST_EXISTS));
}

START_TEST(a_full_disk_or_a_closed_pipe_costs_one_warning)
{
    log_young_pause("-Xlog:gc*:/dev/full");
    ck_assert_str_eq(
        printed, "Tenure VM warning: cannot write to '/dev/full': No space left on device. It stops here.\n");

    int ends[2];
    ck_assert(pipe(ends) == 0 && close(ends[0]) == 0 && dup2(ends[1], STDOUT_FILENO) >= 0);
    log_young_pause("-Xlog:gc*");
    ck_assert_str_eq(printed,
                     "Tenure VM warning: cannot write to '/dev/stdout': Broken pipe. It stops here.\n");
}

START_TEST(a_cycle_reads_as_in_go)
{
    enter_scratch();
    sink out;
    ck_assert(parse_line("") && sink_open(&out, &parsed, "trace", 0, 0));
    gc_cycle_event cycle = {.id = 4,
                            .start_ns = 210400000,
                            .cpus = 2,
                            .total_cpu_ns = 60000000,
                            .sweep_termination_ns = 175900,
                            .mark_ns = 31900000,
                            .mark_termination_ns = 78400,
                            .assist_cpu_ns = 6590000,
                            .background_cpu_ns = 16000000,
                            .idle_cpu_ns = 900,
                            .start_bytes = 38 * MIB,
                            .end_bytes = 42 * MIB + 5,
                            .marked_bytes = 21 * MIB,
                            .goal_bytes = 44 * MIB,
                            .forced = true};
    go_trace_cycle(&out, &cycle, 242000000);
    sink_close(&out);
    ck_assert_str_eq(contents("trace"),
                     "gc 5 @0.210s 12%: 0.17+31+0.078 ms clock, 0.35+6.5/16/0+0.15 ms cpu, "
                     "38->42->21 MB, 44 MB goal, 0 MB stacks, 0 MB globals, 2 P (forced)\n");
}

START_TEST(the_tools_read_the_event_file_back)
{
    enter_scratch();
    sink out;
    ck_assert(parse_line("-Xmx30m -Dpassword=secret -Dsun.java.command=Ma\"in") &&
              sink_open(&out, &parsed, "events", 0, 0));
    json_events_header(&out, &parsed);
    for (size_t i = 0; i < G_N_ELEMENTS(young_pause); i++)
        json_events_add(&out, &young_pause[i]);
    json_events_finish(&out, &(gc_stats){.collections = 3, .collector_ns = 1500000});
    sink_close(&out);
    ck_assert_ptr_null(strstr(contents("events"), "secret"));

    g_autoptr(gc_history) history = history_read("events", NULL);
    ck_assert_uint_eq(history->warnings->len, 0);
    ck_assert_str_eq(text_at(history->header, "command"), "Ma\"in");
    g_autoptr(json_t) pause = event_list_get(history->events, 1);
    ck_assert_double_eq(number_at(pause, "time_ms"), 71);
    ck_assert_double_eq(number_at(pause, "duration_ms"), 0.254);
    ck_assert_double_eq(number_at(pause, "promoted_bytes"), 42);
    ck_assert_double_eq(spaces_total(pause, "used_after"), (509 + 694) * KIB);
    ck_assert_double_eq(number_at(history->stats, "collector_ms"), 1.5);
    ck_assert_double_eq(number_at(history->stats, "compile_ms"), 2.5);
    ck_assert_double_eq(number_at(history->stats, "compiled_methods"), 7);
    ck_assert_double_eq(number_at(history->stats, "compiled_bytecode_bytes"), 900);
}

RUN_TESTS("renderings", a_young_pause_reads_as_in_hotspot, decorators_come_in_a_fixed_order,
          an_earlier_log_is_kept_and_files_rotate, a_full_disk_or_a_closed_pipe_costs_one_warning,
          a_cycle_reads_as_in_go, the_tools_read_the_event_file_back)
