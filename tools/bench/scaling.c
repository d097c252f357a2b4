/* How the collectors' costs grow when the live data grows tenfold, and tenfold again. */
#include "tools/base/messages.h"
#include "tools/base/table.h"
#include "tools/bench/bench.h"
#include "tools/measure/statistics.h"
#include "tools/measure/trial.h"
#include <unistd.h>

enum { YOUNG_PAUSE, FULL_PAUSE, SPAN_PAUSE, SPAN_LONGEST_PAUSE, SPAN_MARKING, COLUMNS };

static trial run_once(char *const *options, int live_mib, int heap_mib, bool fixes_heap, double time_limit_s)
{
    g_autofree char *line = g_strdup_printf("-Xmx%dm -cp workloads Scaling %d", heap_mib, live_mib);
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    trial run = trial_run(&(trial_request){.command = java_command_parse(words),
                                           .mode = &(vm_mode){options[0], NULL, (char **)options},
                                           .heap_bytes = fixes_heap ? (uint64_t)heap_mib << 20 : 0,
                                           .directory = BENCH_BUILD,
                                           .time_limit_s = time_limit_s});
    if (run.outcome != TRIAL_OK)
        trial_fail(&run, "Scaling");
    return run;
}

static double number_of(const json_t *event, const char *key)
{
    return json_number_value(json_object_get(event, key));
}

/* Of the pauses once the live data is built: the median, the longest and the last. */
typedef struct {
    double median_ms, longest_ms, last_ms;
    double last_marking_ms;
} steady_state;

static steady_state read_steady_state(const gc_history *history)
{
    steady_state state = {0};
    g_autoptr(GArray) pauses = samples_new();
    FOR_EACH_EVENT(each, history->events, "cycle", "pause_end") {
        const json_t *event = each.event;
        if (event_is(event, "cycle"))
            state.last_marking_ms = number_of(event, "mark_ms");
        if (!event_is(event, "pause_end"))
            continue;
        state.last_ms = number_of(event, "duration_ms");
        if (pauses->len > 0 ||
            g_strcmp0(json_string_value(json_object_get(event, "cause")), "System.gc()") == 0)
            samples_add(pauses, state.last_ms);
    }
    state.median_ms = samples_median(pauses);
    state.longest_ms = samples_percentile(pauses, 100);
    return state;
}

static void add_samples(GArray **columns, int live_mib, int heap_mib, double time_limit_s)
{
    g_auto(trial) gen =
        run_once((char *[]){"-Xgc:gen", "-Xmn64m", NULL}, live_mib, heap_mib, true, time_limit_s);
    steady_state state = read_steady_state(gen.history);
    samples_add(columns[YOUNG_PAUSE], state.median_ms);
    samples_add(columns[FULL_PAUSE], state.last_ms);

    g_auto(trial) span = run_once((char *[]){"-Xgc:span", NULL}, live_mib, heap_mib, false, time_limit_s);
    state = read_steady_state(span.history);
    samples_add(columns[SPAN_PAUSE], state.median_ms);
    samples_add(columns[SPAN_LONGEST_PAUSE], state.longest_ms);
    samples_add(columns[SPAN_MARKING], state.last_marking_ms);
}

static void add_size(table *rows, int live_mib, int heap_mib, const session *bench)
{
    table_row(rows, "%d\t%d", live_mib, heap_mib);
    if (heap_mib > sysconf(_SC_PHYS_PAGES) / ((1 << 20) / getpagesize()) * 2 / 3) {
        table_remark(rows, "skipped: this machine has too little memory");
        return;
    }
    GArray *columns[COLUMNS];
    for (int i = 0; i < COLUMNS; i++)
        columns[i] = samples_new();
    for (int round = 1; round <= bench->repeats; round++) {
        progress("Scaling at %d MiB, round %d of %d", live_mib, round, bench->repeats);
        add_samples(columns, live_mib, heap_mib, bench->time_limit_s);
    }
    for (int i = 0; i < COLUMNS; i++) {
        table_cells(rows, "%s", figure(samples_median(columns[i])).text);
        g_array_unref(columns[i]);
    }
}

void scaling_measure(const session *bench)
{
    g_autoptr(table) rows = table_new(1);
    table_row(rows,
              "scaling: live MiB\theap MiB\tgen: young ms\tfull ms\tspan: pause ms\tlongest ms\tmarking ms");
    add_size(rows, 50, 256, bench);
    add_size(rows, 500, 1024, bench);
    add_size(rows, 5000, 8192, bench);
    progress_clear();
    table_print(rows, stdout);
    putchar('\n');
}
