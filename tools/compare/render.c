/* A comparison as a table, and as input for benchstat. */
#include "tools/compare/comparison.h"

#include <math.h>
#include <string.h>
#include <sys/utsname.h>

#define SHOWN_WINDOW_MS 100

static void add_interval(table *rows, const json_t *range)
{
    double mean = number_at(range, "mean"), margin = number_at(range, "high") - mean;
    if (isnan(margin))
        table_cells(rows, "%s", figure(mean).text);
    else
        table_cells(rows, "%s +-%2.0f%%", figure(mean).text, 100 * margin / mean);
}

static double shown_utilisation(const json_t *summary)
{
    size_t i;
    json_t *point;
    json_array_foreach(json_object_get(summary, "utilisation"), i, point)
        if (count_at(point, "window_ms") == SHOWN_WINDOW_MS)
            return number_at(point, "minimum");
    return NAN;
}

static void add_figures(table *rows, const json_t *summary)
{
    add_interval(rows, json_object_get(summary, "wall_ms"));
    add_interval(rows, json_object_get(summary, "cpu_ms"));
    const json_t *pauses = json_object_get(summary, "pause_ms");
    table_cells(rows, "%s\t%.0f", figure(number_at(json_object_get(summary, "collector_ms"), "mean")).text,
                count_at(summary, "collections"));
    table_cells(rows, "%s\t%s\t%s", figure(number_at(pauses, "p50")).text,
                figure(number_at(pauses, "p99")).text, figure(number_at(pauses, "max")).text);
    table_cells(rows, "%.0f%%\t%.0f\t%+.0f%%", 100 * shown_utilisation(summary),
                count_at(summary, "peak_rss_bytes") / (1 << 20), 100 * count_at(summary, "wall_overhead"));
}

static void print_cells(const json_t *cells, FILE *stream)
{
    g_autoptr(table) rows = table_new(2);
    table_row(rows, "\t\twall\tCPU\tcollector\t\tpause\tpause\tpause\tMMU\tpeak\tover");
    table_row(rows, "heap\tmode\tms\tms\tms\tGCs\tp50\tp99\tmax\t%d ms\tMiB\tcheapest", SHOWN_WINDOW_MS);
    size_t i;
    json_t *summary;
    json_array_foreach(cells, i, summary) {
        table_row(rows, "%s\t%s", cell_heap_label(summary).text, text_at(summary, "mode"));
        if (cell_ran(summary))
            add_figures(rows, summary);
        else
            table_remark(rows, text_at(summary, "description"));
    }
    table_print(rows, stream);
}

void comparison_print(const json_t *document, FILE *stream)
{
    size_t i;
    json_t *item;
    json_array_foreach(json_object_get(document, "minimums"), i, item)
        fprintf(stream, "%s %s %.0fm", i == 0 ? "Smallest heap:" : ",", text_at(item, "mode"),
                count_at(item, "heap_bytes") / (1 << 20));
    fputs(i > 0 ? "\n\n" : "", stream);
    print_cells(json_object_get(document, "cells"), stream);
    if (count_at(document, "repeats") == 1)
        fputs("\nEach time is from one run.", stream);
    else
        fprintf(stream, "\nTimes are means of %s%.0f runs, with 95%% intervals.",
                json_is_true(json_object_get(document, "interrupted")) ? "at most " : "",
                count_at(document, "repeats"));
    fputs(json_is_true(json_object_get(document, "same_output")) ? " Every run printed the same output.\n"
                                                                 : "\n",
          stream);
    json_array_foreach(json_object_get(document, "verdict"), i, item)
        fprintf(stream, "%s\n", json_string_value(item) ?: "");
}

/* benchstat splits at white space, '/' and '=', and takes a closing -N for a processor count. */
static char *name_part(const char *text)
{
    return g_strcanon(g_strdup(text), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._", '_');
}

static void add_benchmark_line(GString *text, const char *name, const json_t *run)
{
    static const struct {
        const char *key, *unit;
        double scale;
    } columns[] = {{"wall_ms", "ns/op", 1e6},         {"cpu_ms", "cpu-ns/op", 1e6},
                   {"collector_ms", "gc-ns/op", 1e6}, {"pause_total_ms", "pause-ns/op", 1e6},
                   {"collections", "GCs/op", 1},      {"peak_rss_bytes", "peak-RSS-bytes", 1},
                   {"allocated_bytes", "B/op", 1},    {"allocated_objects", "allocs/op", 1}};
    g_string_append_printf(text, "%s\t1", name);
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        if (!isnan(number_at(run, columns[i].key)))
            g_string_append_printf(text, "\t%.0f %s", number_at(run, columns[i].key) * columns[i].scale,
                                   columns[i].unit);
    g_string_append_c(text, '\n');
}

char *comparison_benchstat(const json_t *document)
{
    struct utsname system;
    uname(&system);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "goos: linux\ngoarch: %s\npkg: tenure\n",
                    strcmp(system.machine, "x86_64") == 0 ? "amd64" : system.machine);
    g_autofree char *program = name_part(text_at(document, "program"));
    program[0] = g_ascii_toupper(program[0]);
    size_t i, j;
    json_t *summary, *run;
    json_array_foreach(json_object_get(document, "cells"), i, summary) {
        g_autofree char *mode = name_part(text_at(summary, "mode"));
        g_autofree char *name =
            g_strdup_printf("Benchmark%s%s/heap=%.0fm/mode=%s", g_ascii_isupper(program[0]) ? "" : "Run",
                            program, count_at(summary, "heap_bytes") / (1 << 20), mode);
        json_array_foreach(json_object_get(summary, "runs"), j, run)
            add_benchmark_line(text, name, run);
    }
    return g_string_free(text, FALSE);
}
