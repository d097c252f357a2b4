/* A figure that the file does not give is left out. */
#include "tools/report/summary.h"

#include "tools/base/table.h"
#include "tools/report/digest.h"
#include "tools/report/live_sites.h"
#include <math.h>

#define MIB (1 << 20)

typedef struct {
    const char *key, *label;
} labelled_key;

static void add_collections(table *rows, const gc_history *history)
{
    const json_t *stats = history->stats;
    static const labelled_key kinds[] = {
        {"young_collections", "young"},           {"mixed_collections", "mixed"},
        {"minor_collections", "minor"},           {"major_collections", "major"},
        {"concurrent_collections", "concurrent"}, {"degenerated_collections", "degenerated"},
    };
    table_row(rows, "collections\t%.0f", count_at(stats, "collections"));
    bool has_kinds = false;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (count_at(stats, kinds[i].key) == 0)
            continue;
        table_row(rows, "  %s\t%.0f", kinds[i].label, count_at(stats, kinds[i].key));
        has_kinds = true;
    }
    if (has_kinds || history->is_log)
        table_row(rows, "  full\t%.0f", count_at(stats, "full_collections"));
}

static void add_time(table *rows, const char *label, double time_ms)
{
    if (!isnan(time_ms))
        table_row(rows, "%s\t%s\tms", label, figure(time_ms).text);
}

static void add_share(table *rows, double share, const char *whole)
{
    if (!isfinite(share))
        return;
    g_autofree char *remark = share > 0 && share < 0.0005
                                  ? g_strdup_printf("under 0.1%% of %s", whole)
                                  : g_strdup_printf("%.1f%% of %s", 100 * share, whole);
    table_remark(rows, remark);
}

static void add_total_time(table *rows, const char *label, double time_ms, const json_t *stats)
{
    g_autofree char *run = g_strdup_printf("%s ms", figure(number_at(stats, "uptime_ms")).text);
    add_time(rows, label, time_ms);
    add_share(rows, time_ms / number_at(stats, "uptime_ms"), run);
}

static void add_pauses(table *rows, const json_t *digest, const json_t *stats)
{
    add_total_time(rows, "paused", number_at(stats, "pause_total_ms"), stats);
    table_row(rows, "  pauses\t%.0f", count_at(digest, "pause_count"));
    add_time(rows, "  median", number_at(digest, "pause_p50_ms"));
    add_time(rows, "  99th percentile", number_at(digest, "pause_p99_ms"));
    add_time(rows, "  longest", number_at(stats, "pause_max_ms"));
}

static void add_stalls(table *rows, const gc_history *history)
{
    const json_t *stats = history->stats;
    add_total_time(rows, "stalled, all threads", number_at(stats, "stall_ms"), stats);
    if (count_at(stats, "stall_ms") == 0)
        return;
    if (count_at(stats, "stalls") > 0)
        table_row(rows, "  stalls\t%.0f", count_at(stats, "stalls"));
    add_time(rows, "  longest", number_at(stats, "stall_max_ms"));
    add_total_time(rows, "  worst thread", number_at(stats, "worst_thread_stall_ms"), stats);
    add_total_time(rows, "lost by that thread", history_lost_ms(history), stats);
}

static void add_utilisation(table *rows, const gc_history *history)
{
    static const int windows_ms[] = {10, 100, 1000};
    for (size_t i = 0; i < G_N_ELEMENTS(windows_ms); i++) {
        double share = history_minimum_utilisation(history, windows_ms[i]);
        if (isnan(share) || windows_ms[i] > count_at(history->stats, "uptime_ms"))
            return;
        if (i == 0)
            table_row(rows, "least utilisation");
        table_row(rows, "  of any %d ms\t%.1f\t%%", windows_ms[i], 100 * share);
        if (!history->has_stalls)
            table_remark(rows, "by pauses alone");
    }
}

static void add_times(table *rows, const gc_history *history, const json_t *digest)
{
    add_total_time(rows, "collector time", number_at(history->stats, "collector_ms"), history->stats);
    if (history->pauses->len > 0)
        add_pauses(rows, digest, history->stats);
    add_stalls(rows, history);
    if (history->pauses->len + history->stalls->len > 0)
        add_utilisation(rows, history);
    if (count_at(digest, "recording_ms") > 0)
        add_total_time(rows, "spent recording", count_at(digest, "recording_ms"), history->stats);
}

static bool add_size(table *rows, const char *label, double bytes)
{
    if (bytes > 0)
        table_row(rows, "%s\t%s\tMiB", label, figure(bytes / MIB).text);
    return bytes > 0;
}

static const char *copied_label(const json_t *digest)
{
    return digest_has_trait(digest, "has_survivors") ? "copied to To" : "copied";
}

/* Whether the collector does this kind of work at all. */
static bool does_work(const json_t *digest, const char *key)
{
    if (strcmp(key, "survived_bytes") == 0)
        return digest_has_trait(digest, "moves");
    return strcmp(key, "promoted_bytes") != 0 || digest_has_trait(digest, "generational");
}

/* That nothing needed a trace is worth a row too. */
static void add_freed(table *rows, const json_t *stats)
{
    static const labelled_key ways[] = {{"freed_by_counting_bytes", "freed by counting"},
                                        {"freed_by_tracing_bytes", "freed only by tracing"}};
    double freed_bytes = count_at(stats, ways[0].key) + count_at(stats, ways[1].key);
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        table_row(rows, "%s\t%s\tMiB", ways[i].label, figure(count_at(stats, ways[i].key) / MIB).text);
        add_share(rows, count_at(stats, ways[i].key) / freed_bytes, "all freed");
    }
}

static void add_bytes(table *rows, const gc_history *history, const json_t *digest)
{
    const json_t *stats = history->stats;
    bool promotes_at_once =
        digest_has_trait(digest, "generational") && !digest_has_trait(digest, "has_survivors");
    const labelled_key work[] = {
        {"survived_bytes", copied_label(digest)},
        {"promoted_bytes", "promoted"},
        {"promoted_by_age_bytes", promotes_at_once ? "  at first survival" : "  for age"},
        {"promoted_by_overflow_bytes", "  as To was full"},
        {"promoted_by_full_bytes", "  by full collections"},
        {"marked_bytes", "marked"},
        {"swept_bytes", "swept"},
        {"freed_early_bytes", "freed early"},
    };
    double allocated_bytes = number_at(stats, "allocated_bytes");
    double per_second = allocated_bytes / MIB / (number_at(stats, "uptime_ms") / 1e3);
    if (add_size(rows, "allocated", allocated_bytes) && isfinite(per_second)) {
        g_autofree char *rate = g_strdup_printf("%s MiB a second", figure(per_second).text);
        table_remark(rows, rate);
    }
    const char *whole = history->is_log ? "allocated, not counting full collections" : "allocated";
    for (size_t i = 0; i < G_N_ELEMENTS(work); i++)
        if (add_size(rows, work[i].label, number_at(stats, work[i].key)))
            add_share(rows, number_at(stats, work[i].key) / allocated_bytes, whole);
    if (digest_has_trait(digest, "counts_references"))
        add_freed(rows, stats);
    add_size(rows, "peak heap", number_at(stats, "peak_heap_bytes"));
    if (count_at(stats, "cards_scanned") > 0)
        table_row(rows, "cards scanned\t%.0f", count_at(stats, "cards_scanned"));
}

static void print_failure(const json_t *digest, FILE *stream)
{
    const json_t *failure = json_object_get(digest, "out_of_memory");
    double count = count_at(digest, "out_of_memory_count");
    fprintf(stream, "\nOutOfMemoryError after %s ms", figure(number_at(failure, "time_ms")).text);
    if (count_at(failure, "request_bytes") > 0)
        fprintf(stream, ", on a request for %.0f bytes", count_at(failure, "request_bytes"));
    if (count > 1)
        fprintf(stream, ", the first of %.0f", count);
    fputs(".\n", stream);
    const char *reason = text_at(failure, *text_at(failure, "advice") != '\0' ? "advice" : "detail");
    if (*reason != '\0')
        fprintf(stream, "%s\n", reason);
}

static void print_sites(const json_t *digest, FILE *stream)
{
    const labelled_key columns[] = {
        {"allocated_bytes", "allocated"},
        {"survived_bytes", copied_label(digest)},
        {"promoted_bytes", "promoted"},
        {"marked_bytes", "marked"},
    };
    g_autoptr(table) rows = table_new(2);
    table_row(rows, "site\ttype");
    for (const labelled_key *column = columns; column < columns + G_N_ELEMENTS(columns); column++)
        if (does_work(digest, column->key))
            table_cells(rows, "%s MiB", column->label);
    size_t i;
    json_t *site;
    json_array_foreach(json_object_get(digest, "sites"), i, site) {
        table_row(rows, "%s\t%s", text_at(site, "place"), text_at(site, "type"));
        for (const labelled_key *column = columns; column < columns + G_N_ELEMENTS(columns); column++)
            if (does_work(digest, column->key))
                table_cells(rows, "%s", figure(number_at(site, column->key) / MIB).text);
    }
    fputc('\n', stream);
    table_print(rows, stream);
}

void summary_print(const gc_history *history, const json_t *digest, FILE *stream)
{
    g_autoptr(table) rows = table_new(1);
    if (*history->collector != '\0')
        table_row(rows, "collector\t%s", text_at(digest, "collector"));
    add_collections(rows, history);
    add_times(rows, history, digest);
    add_bytes(rows, history, digest);
    table_print(rows, stream);
    if (json_object_get(digest, "out_of_memory") != NULL)
        print_failure(digest, stream);
    if (json_array_size(json_object_get(digest, "sites")) > 0)
        print_sites(digest, stream);
    live_sites_print(json_object_get(digest, "live"), stream);
}
