#include "tools/compare/comparison.h"

#include <math.h>

static const double windows_ms[] = {1, 2, 5, 10, 20, 50, 100, 200, 500, 1000};

const run_part run_parts[RUN_PARTS] = {
    {"program_ms", "program", "the program's own time"},
    {"pause_total_ms", "pauses", "pauses"},
    {"worst_thread_stall_ms", "stalls", "stalls"},
};

cell *cell_new(const vm_mode *mode, uint64_t heap_bytes, double heap_factor)
{
    cell created = {mode, heap_bytes, heap_factor, TRIAL_OK, NULL, json_array(), samples_new(), NULL};
    return g_memdup2(&created, sizeof created);
}

void cell_free(cell *runs)
{
    g_free(runs->description);
    json_decref(runs->runs);
    g_array_unref(runs->pause_ms);
    g_free(runs);
}

/* A thread that waits for the collector loses time that is nobody's CPU time. */
static double cost_per_gib(const trial *run)
{
    return fmax(trial_statistic(run, "collector_ms"), history_lost_ms(run->history)) /
           (trial_statistic(run, "allocated_bytes") / (1 << 30));
}

static json_t *run_record(const trial *run)
{
    static const char *const statistics[] = {"collector_ms",    "pause_total_ms",    "collections",
                                             "allocated_bytes", "allocated_objects", "marked_bytes",
                                             "stall_ms",        "stall_max_ms",      "worst_thread_stall_ms"};
    json_t *record = json_pack("{sf sf sI}", "wall_ms", run->child.wall_ms, "cpu_ms", run->child.cpu_ms,
                               "peak_rss_bytes", (json_int_t)run->child.peak_rss_bytes);
    for (size_t i = 0; i < G_N_ELEMENTS(statistics); i++)
        set_figure(record, statistics[i], trial_statistic(run, statistics[i]));
    set_figure(record, COST_PER_BYTE, cost_per_gib(run));
    if (run->metric.unit != NULL)
        set_figure(record, USERS_METRIC, run->metric.value);
    set_figure(record, "copied_bytes", trial_copied_bytes(run));
    set_figure(record, "lost_ms", history_lost_ms(run->history));
    set_figure(record, "program_ms", run->child.wall_ms - history_lost_ms(run->history));
    json_object_set_new(record, "output_sha256", json_string(run->child.output_digest));

    json_t *utilisation = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(windows_ms); i++)
        json_array_append_new(utilisation,
                              json_real(history_minimum_utilisation(run->history, windows_ms[i])));
    json_object_set_new(record, "utilisation", utilisation);
    return record;
}

void cell_add(cell *runs, const trial *run)
{
    if (run->outcome == TRIAL_INTERRUPTED)
        return;
    if ((runs->outcome = run->outcome) != TRIAL_OK) {
        runs->description = trial_describe(run);
        return;
    }
    json_array_append_new(runs->runs, run_record(run));
    runs->metric_unit = run->metric.unit;
    for (size_t i = 0; i < run->history->pauses->len; i++)
        samples_add(runs->pause_ms, g_array_index(run->history->pauses, pause_span, i).duration_ms);
}

/* A figure of each run; with an `index` from 0, that element of an array. */
static GArray *column(const cell *runs, const char *key, int index)
{
    GArray *samples = samples_new();
    size_t i;
    json_t *run;
    json_array_foreach(runs->runs, i, run)
        samples_add(samples,
                    index < 0 ? number_at(run, key)
                              : json_number_value(json_array_get(json_object_get(run, key), (size_t)index)));
    return samples;
}

static double median_of(const cell *runs, const char *key, int index)
{
    g_autoptr(GArray) samples = column(runs, key, index);
    return samples_median(samples);
}

static double mean_of(const cell *runs, const char *key)
{
    g_autoptr(GArray) samples = column(runs, key, -1);
    return samples_mean(samples);
}

json_t *interval_to_json(interval range)
{
    if (isnan(range.mean))
        return json_null();
    return json_pack("{so so so}", "mean", json_figure(range.mean), "low", json_figure(range.low), "high",
                     json_figure(range.high));
}

static json_t *interval_of(const cell *runs, const char *key)
{
    g_autoptr(GArray) samples = column(runs, key, -1);
    return interval_to_json(samples_interval(samples));
}

static void add_lost_time(json_t *summary, const cell *runs)
{
    for (const run_part *part = run_parts; part < run_parts + RUN_PARTS; part++)
        json_object_set_new(summary, part->key, interval_of(runs, part->key));
    g_autoptr(GArray) longest_ms = column(runs, "stall_max_ms", -1);
    set_figure(summary, "stall_max_ms",
               isnan(samples_mean(longest_ms)) ? NAN : samples_percentile(longest_ms, 100));
    set_figure(summary, "lost_share", mean_of(runs, "lost_ms") / mean_of(runs, "wall_ms"));
    set_figure(summary, "paused_share", mean_of(runs, "pause_total_ms") / mean_of(runs, "wall_ms"));
}

static void add_figures(json_t *summary, cell *runs)
{
    static const char *const times[] = {"wall_ms", "cpu_ms", "collector_ms", "stall_ms", COST_PER_BYTE};
    static const char *const counts[] = {"peak_rss_bytes", "collections", "marked_bytes", "copied_bytes",
                                         "allocated_bytes"};
    for (size_t i = 0; i < G_N_ELEMENTS(times); i++)
        json_object_set_new(summary, times[i], interval_of(runs, times[i]));
    if (runs->metric_unit != NULL)
        json_object_update_new(summary, json_pack("{so ss}", USERS_METRIC, interval_of(runs, USERS_METRIC),
                                                  "metric_unit", runs->metric_unit));
    add_lost_time(summary, runs);
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        set_figure(summary, counts[i], median_of(runs, counts[i], -1));

    json_t *pauses = json_object(), *utilisation = json_array();
    set_figure(pauses, "p50", samples_percentile(runs->pause_ms, 50));
    set_figure(pauses, "p90", samples_percentile(runs->pause_ms, 90));
    set_figure(pauses, "p99", samples_percentile(runs->pause_ms, 99));
    set_figure(pauses, "max", samples_percentile(runs->pause_ms, 100));
    json_object_set_new(summary, "pause_ms", pauses);
    for (int i = 0; i < (int)G_N_ELEMENTS(windows_ms); i++)
        json_array_append_new(utilisation,
                              json_pack("{so so}", "window_ms", json_figure(windows_ms[i]), "minimum",
                                        json_figure(median_of(runs, "utilisation", i))));
    json_object_set_new(summary, "utilisation", utilisation);
}

json_t *cell_summary(cell *runs)
{
    if (runs->outcome == TRIAL_OK && json_array_size(runs->runs) == 0) {
        runs->outcome = TRIAL_INTERRUPTED;
        runs->description = g_strdup("was not run");
    }
    json_t *summary =
        json_pack("{ss sI so ss ss*}", "mode", runs->mode->name, "heap_bytes", (json_int_t)runs->heap_bytes,
                  "heap_factor", json_figure(runs->heap_factor), "outcome", trial_outcome_name(runs->outcome),
                  "description", runs->description);
    if (runs->outcome == TRIAL_OK)
        add_figures(summary, runs);
    json_object_set(summary, "runs", runs->runs);
    return summary;
}
