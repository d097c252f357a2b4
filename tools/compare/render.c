/* A comparison as tables and its verdict. */
#include "tools/compare/causes.h"

#include <math.h>
#include <string.h>

#define SHOWN_WINDOW_MS 100

static void add_interval(table *rows, const json_t *range)
{
    double mean = number_at(range, "mean"), margin = number_at(range, "high") - mean;
    if (!isfinite(margin / mean))
        table_cells(rows, "%s", figure(mean).text);
    else
        table_cells(rows, "%s +-%2.0f%%", figure(mean).text, 100 * margin / fabs(mean));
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

static void add_share(table *rows, double share)
{
    if (isnan(share))
        table_cells(rows, "-");
    else
        table_cells(rows, "%.0f%%", 100 * share);
}

static const char *last_heading(const json_t *document, bool is_upper)
{
    if (strcmp(criterion_key(document), WALL_TIME) == 0)
        return is_upper ? "over" : "cheapest";
    if (strcmp(criterion_key(document), COST_PER_BYTE) == 0)
        return is_upper ? "allocated\tcollector" : "MiB\tms/GiB";
    size_t i;
    json_t *summary;
    json_array_foreach(json_object_get(document, "cells"), i, summary)
        if (cell_ran(summary) && *criterion_unit(document, summary) != '\0')
            return is_upper ? "allocated\tmetric" : "MiB\tms";
    return is_upper ? "allocated\t" : "MiB\tmetric";
}

static void add_figures(table *rows, const json_t *summary, const char *criterion)
{
    add_interval(rows, json_object_get(summary, "wall_ms"));
    add_interval(rows, json_object_get(summary, "cpu_ms"));
    const json_t *pauses = json_object_get(summary, "pause_ms");
    table_cells(rows, "%s\t%.0f", figure(cell_mean(summary, "collector_ms")).text,
                count_at(summary, "collections"));
    table_cells(rows, "%s\t%s\t%s", figure(number_at(pauses, "p50")).text,
                figure(number_at(pauses, "p99")).text, figure(number_at(pauses, "max")).text);
    table_cells(rows, "%s\t%s", figure(cell_mean(summary, "stall_ms")).text,
                figure(number_at(summary, "stall_max_ms")).text);
    add_share(rows, number_at(summary, "lost_share"));
    add_share(rows, shown_utilisation(summary));
    table_cells(rows, "%.0f", count_at(summary, "peak_rss_bytes") / (1 << 20));
    if (strcmp(criterion, WALL_TIME) == 0) {
        table_cells(rows, "%+.0f%%", 100 * count_at(summary, "wall_overhead"));
        return;
    }
    table_cells(rows, "%s", figure(number_at(summary, "allocated_bytes") / (1 << 20)).text);
    add_interval(rows, json_object_get(summary, criterion));
}

static void print_cells(const json_t *document, FILE *stream)
{
    const json_t *cells = json_object_get(document, "cells");
    g_autoptr(table) rows = table_new(2);
    table_row(rows, "\t\twall\tCPU\tcollector\t\tpause\tpause\tpause\tstalls\tstall\ttime\tMMU\tpeak\t%s",
              last_heading(document, true));
    table_row(rows, "heap\tmode\tms\tms\tms\tGCs\tp50\tp99\tmax\tms\tmax\tlost\t%d ms\tMiB\t%s",
              SHOWN_WINDOW_MS, last_heading(document, false));
    size_t i;
    json_t *summary;
    json_array_foreach(cells, i, summary) {
        table_row(rows, "%s\t%s", cell_heap_label(summary).text, text_at(summary, "mode"));
        if (cell_ran(summary))
            add_figures(rows, summary, criterion_key(document));
        else
            table_remark(rows, text_at(summary, "description"));
    }
    table_print(rows, stream);
}

static void print_parts(const json_t *cells, FILE *stream)
{
    g_autoptr(table) rows = table_new(2);
    table_row(rows, "  heap\tmode");
    for (const run_part *part = run_parts; part < run_parts + RUN_PARTS; part++)
        table_cells(rows, "%s\t", part->label);
    size_t i, shown = 0;
    json_t *summary;
    json_array_foreach(cells, i, summary) {
        if (isnan(cell_mean(summary, "program_ms")))
            continue;
        table_row(rows, "  %s\t%s", cell_heap_label(summary).text, text_at(summary, "mode"));
        for (const run_part *part = run_parts; part < run_parts + RUN_PARTS; part++) {
            table_cells(rows, "%s", figure(cell_mean(summary, part->key)).text);
            add_share(rows, cell_mean(summary, part->key) / cell_mean(summary, "wall_ms"));
        }
        shown++;
    }
    if (shown == 0)
        return;
    fputs("Where the wall time goes, in ms:\n", stream);
    table_print(rows, stream);
    fputc('\n', stream);
}

static bool all_cells_ran(const json_t *document)
{
    size_t i;
    json_t *summary;
    json_array_foreach(json_object_get(document, "cells"), i, summary)
        if (!cell_ran(summary))
            return false;
    return true;
}

static bool lacks_stalls(const json_t *document)
{
    size_t i;
    json_t *summary;
    json_array_foreach(json_object_get(document, "cells"), i, summary)
        if (cell_ran(summary) && isnan(cell_mean(summary, "stall_ms")))
            return true;
    return false;
}

static void print_footnote(const json_t *document, FILE *stream)
{
    if (count_at(document, "repeats") == 1)
        fputs("Each time is from one run.", stream);
    else
        fprintf(stream, "Times are means of %s%.0f runs, with 95%% intervals.",
                json_is_true(json_object_get(document, "interrupted")) ? "at most " : "",
                count_at(document, "repeats"));
    if (json_is_true(json_object_get(document, "same_output")) && comparison_finished_runs(document) > 1)
        fprintf(stream, " Every run printed the same output%s.",
                all_cells_ran(document) ? "" : ", apart from those that did not finish");
    if (json_object_get(document, "service") != NULL)
        fputs(" All but peak memory is of the counted load alone.", stream);
    fputc('\n', stream);
    if (lacks_stalls(document))
        fputs("Where stalls are not known (-), time lost and MMU count the pauses alone.\n", stream);
}

void comparison_print(const json_t *document, FILE *stream)
{
    size_t i;
    json_t *item;
    json_array_foreach(json_object_get(document, "minimums"), i, item)
        fprintf(stream, "%s %s %.0fm", i == 0 ? "Smallest heap:" : ",", text_at(item, "mode"),
                count_at(item, "heap_bytes") / (1 << 20));
    fputs(i > 0 ? "\n\n" : "", stream);
    print_cells(document, stream);
    fputc('\n', stream);
    print_parts(json_object_get(document, "cells"), stream);
    causes_print(document, stream);
    if (comparison_finished_runs(document) > 0)
        print_footnote(document, stream);
    json_array_foreach(json_object_get(document, "verdict"), i, item)
        fprintf(stream, "%s\n", json_string_value(item) ?: "");
}
