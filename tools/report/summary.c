/* A run's digest as text. A figure that the file does not give is left out. */
#include "tools/base/table.h"
#include "tools/report/digest.h"

#include <math.h>

static short_text mebibytes(const json_t *object, const char *key)
{
    return figure(number_at(object, key) / (1 << 20));
}

static void add_times(table *rows, const json_t *digest, const json_t *stats)
{
    table_row(rows, "collections\t%.0f", count_at(stats, "collections"));
    if (count_at(stats, "young_collections") > 0) {
        table_row(rows, "  young\t%.0f", count_at(stats, "young_collections"));
        table_row(rows, "  full\t%.0f", count_at(stats, "full_collections"));
    }
    table_row(rows, "collector time\t%s\tms", figure(count_at(stats, "collector_ms")).text);
    if (count_at(digest, "pause_count") == 0)
        return;
    table_row(rows, "paused\t%s\tms", figure(count_at(stats, "pause_total_ms")).text);
    if (json_array_size(json_object_get(digest, "utilisation")) > 0)
        table_cells(rows, "%.1f%% of %s ms",
                    100 * count_at(stats, "pause_total_ms") / count_at(stats, "uptime_ms"),
                    figure(count_at(stats, "uptime_ms")).text);
    table_row(rows, "  median\t%s\tms", figure(count_at(digest, "pause_p50_ms")).text);
    table_row(rows, "  99th percentile\t%s\tms", figure(count_at(digest, "pause_p99_ms")).text);
    table_row(rows, "  longest\t%s\tms", figure(count_at(stats, "pause_max_ms")).text);
}

static void add_bytes(table *rows, const json_t *stats)
{
    static const char *const names[][2] = {
        {"allocated_bytes", "allocated"},
        {"survived_bytes", "copied to To"},
        {"promoted_bytes", "promoted"},
        {"promoted_by_age_bytes", "  for age"},
        {"promoted_by_overflow_bytes", "  as To was full"},
        {"promoted_by_full_bytes", "  by full collections"},
        {"marked_bytes", "marked"},
        {"swept_bytes", "swept"},
        {"freed_early_bytes", "freed early"},
        {"peak_heap_bytes", "peak heap"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (count_at(stats, names[i][0]) > 0)
            table_row(rows, "%s\t%s\tMiB", names[i][1], mebibytes(stats, names[i][0]).text);
    if (count_at(stats, "cards_scanned") > 0)
        table_row(rows, "cards scanned\t%.0f", count_at(stats, "cards_scanned"));
}

static void print_sites(const json_t *sites, FILE *stream)
{
    g_autoptr(table) rows = table_new(2);
    table_row(rows, "site\ttype\tallocated MiB\tcopied to To\tpromoted\tmarked");
    size_t i;
    json_t *site;
    json_array_foreach(sites, i, site)
        table_row(rows, "%s\t%s\t%s\t%s\t%s\t%s", text_at(site, "place"), text_at(site, "type"),
                  mebibytes(site, "allocated_bytes").text, mebibytes(site, "survived_bytes").text,
                  mebibytes(site, "promoted_bytes").text, mebibytes(site, "marked_bytes").text);
    fputc('\n', stream);
    table_print(rows, stream);
}

void digest_print(const json_t *digest, FILE *stream)
{
    const json_t *stats = json_object_get(digest, "stats"), *sites = json_object_get(digest, "sites");
    g_autoptr(table) rows = table_new(1);
    if (*text_at(digest, "collector") != '\0')
        table_row(rows, "collector\t%s", text_at(digest, "collector"));
    add_times(rows, digest, stats);
    add_bytes(rows, stats);
    table_print(rows, stream);
    if (json_array_size(sites) > 0)
        print_sites(sites, stream);
}
