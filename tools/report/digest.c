#include "tools/report/digest.h"

#include "tools/measure/statistics.h"
#include "tools/report/live_sites.h"
#include <math.h>
#include <string.h>

#define COSTLIEST_SITES 10
#define BUSIEST_SITES 5

/* The first is allocation, and the rest are the collector's work. */
static const char *const site_keys[] = {"allocated_bytes", "survived_bytes", "promoted_bytes",
                                        "marked_bytes"};

typedef struct {
    size_t index; /* of its event */
    double allocated_bytes, cost_bytes;
    bool is_busy;
} ranked_site;

static int by_cost(const void *a, const void *b)
{
    double difference = ((const ranked_site *)b)->cost_bytes - ((const ranked_site *)a)->cost_bytes;
    return (difference > 0) - (difference < 0);
}

static int by_allocation(const void *a, const void *b)
{
    double difference = ((const ranked_site *)b)->allocated_bytes - ((const ranked_site *)a)->allocated_bytes;
    return (difference > 0) - (difference < 0);
}

/* `totals` gets the sum for each of site_keys. */
static GArray *rank_sites(const gc_history *history, double *totals)
{
    GArray *sites = g_array_new(FALSE, FALSE, sizeof(ranked_site));
    FOR_EACH_EVENT(each, history->events, "site") {
        ranked_site site = {.index = each.index};
        for (size_t i = 0; i < G_N_ELEMENTS(site_keys); i++) {
            double bytes = count_at(each.event, site_keys[i]);
            totals[i] += bytes;
            *(i == 0 ? &site.allocated_bytes : &site.cost_bytes) += bytes;
        }
        g_array_append_val(sites, site);
    }
    g_array_sort(sites, by_allocation);
    for (size_t i = 0; i < MIN(sites->len, BUSIEST_SITES); i++)
        g_array_index(sites, ranked_site, i).is_busy = true;
    g_array_sort(sites, by_cost); /* stable */
    return sites;
}

static json_t *with_shares(json_t *site, const double *totals)
{
    json_t *shares = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(site_keys); i++)
        set_figure(shares, site_keys[i], count_at(site, site_keys[i]) / totals[i]);
    json_object_set_new(site, "shares", shares);
    return site;
}

json_t *digest_sites(const gc_history *history)
{
    double totals[G_N_ELEMENTS(site_keys)] = {0};
    g_autoptr(GArray) sites = rank_sites(history, totals);
    json_t *top = json_array();
    for (size_t i = 0; i < sites->len; i++) {
        const ranked_site *site = &g_array_index(sites, ranked_site, i);
        if (i < COSTLIEST_SITES || site->is_busy)
            json_array_append_new(top, with_shares(event_list_get(history->events, site->index), totals));
    }
    return top;
}

static json_t *command_of(const json_t *header)
{
    g_autoptr(GString) command = g_string_new(NULL);
    size_t i;
    json_t *option;
    json_array_foreach(json_object_get(header, "options"), i, option)
        g_string_append_printf(command, "%s ", json_string_value(option) ?: "");
    return json_text(g_string_append(command, text_at(header, "command"))->str);
}

static void add_failures(json_t *digest, const gc_history *history)
{
    double count = 0;
    for (size_t i = 0; i < event_list_count(history->events); i++)
        count += strcmp(event_list_name(history->events, i), "out_of_memory") == 0;
    set_figure(digest, "out_of_memory_count", count);
    json_object_set_new(digest, "out_of_memory", event_list_first_named(history->events, "out_of_memory"));
}

/* What the collector's row says of it. Release 0.1.0 and logs do not tell, but in those only a collector that
 * copies survivors has an Eden. */
static json_t *traits_of(const gc_history *history)
{
    static const char *const keys[] = {"moves", "generational", "has_survivors", "counts_references"};
    g_autoptr(json_t) init = event_list_first_named(history->events, "init");
    bool has_eden =
        history->is_log ? history->has_spaces : count_at(json_object_get(init, "max_capacity"), "eden") > 0;
    json_t *traits =
        json_pack("{sb sb sb sb}", keys[0], has_eden, keys[1], has_eden, keys[2], has_eden, keys[3], false);
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        json_object_set(traits, keys[i], json_object_get(init, keys[i]));
    return traits;
}

bool digest_has_trait(const json_t *digest, const char *name)
{
    return json_is_true(json_object_get(json_object_get(digest, "traits"), name));
}

json_t *digest_run(const gc_history *history, const char *name)
{
    g_autoptr(json_t) snapshot = event_list_first_named(history->events, "snapshot");
    json_t *warnings = json_array();
    for (size_t i = 0; i < history->warnings->len; i++)
        json_array_append_new(warnings, json_text(history->warnings->pdata[i]));
    json_array_append(warnings, json_object_get(snapshot, "refusal"));

    json_t *digest =
        json_pack("{ss so so so so so sO sO*}", "format", DIGEST_FORMAT, "name", json_text(name), "collector",
                  json_text(history->collector), "command", command_of(history->header), "warnings", warnings,
                  "traits", traits_of(history), "stats", history->stats, "snapshot", snapshot);
    set_figure(digest, "pause_count", history->pauses->len);
    json_object_set_new(digest, "has_stalls", json_boolean(history->has_stalls));
    json_object_set_new(digest, "has_times", json_boolean(history->has_times));
    json_object_set_new(digest, "is_log", json_boolean(history->is_log));
    set_figure(digest, "lost_ms", history_lost_ms(history));
    /* The total also has what was written after each pause's end, but a file that is cut off lacks it. */
    set_figure(digest, "recording_ms", fmax(count_at(history->stats, "recording_ms"), history->recording_ms));
    add_failures(digest, history);
    json_object_set_new(digest, "sites", digest_sites(history));
    json_object_set_new(digest, "live", live_sites_digest(history));

    g_autoptr(GArray) durations = samples_new();
    for (size_t i = 0; i < history->pauses->len; i++)
        samples_add(durations, g_array_index(history->pauses, pause_span, i).duration_ms);
    set_figure(digest, "pause_p50_ms", samples_percentile(durations, 50));
    set_figure(digest, "pause_p99_ms", samples_percentile(durations, 99));
    return digest;
}
