#include "tools/report/live_sites.h"

#include "tools/base/messages.h"
#include "tools/base/table.h"

#define MIB (1 << 20)
#define MOST_GROWING_SITES 10
#define MOST_STEADY_SITES 5
#define PRINTED_SURVEYS 5

static bool is_growing(const json_t *site)
{
    return count_at(site, "growth_bytes") > 0;
}

static double live_at(const json_t *site, size_t survey)
{
    return json_number_value(json_array_get(json_object_get(site, "live_bytes"), survey));
}

static double last_live(const json_t *site)
{
    return live_at(site, json_array_size(json_object_get(site, "live_bytes")) - 1);
}

typedef struct {
    size_t index; /* of its event */
    double growth_bytes, live_bytes;
} live_site;

static int by_growth_then_size(const void *first, const void *second)
{
    const live_site *a = first, *b = second;
    double difference = b->growth_bytes - a->growth_bytes;
    if (difference == 0)
        difference = b->live_bytes - a->live_bytes;
    return (difference > 0) - (difference < 0);
}

json_t *live_sites_digest(const gc_history *history)
{
    g_autoptr(GArray) sites = g_array_new(FALSE, FALSE, sizeof(live_site));
    g_autoptr(json_t) surveys = NULL;
    FOR_EACH_EVENT(each, history->events, "samples")
        if (json_is_array(json_object_get(each.event, "surveys")))
            hold_json(&surveys, json_object_get(each.event, "surveys"));
    FOR_EACH_EVENT(each, history->events, "site") {
        live_site site = {each.index, count_at(each.event, "growth_bytes"), last_live(each.event)};
        if (site.live_bytes > 0)
            g_array_append_val(sites, site);
    }
    g_array_sort(sites, by_growth_then_size);

    json_t *chosen = json_array();
    size_t counts[2] = {0};
    for (size_t i = 0; json_array_size(surveys) > 0 && i < sites->len; i++) {
        const live_site *site = &g_array_index(sites, live_site, i);
        bool grows = site->growth_bytes > 0;
        if (counts[grows]++ < (grows ? MOST_GROWING_SITES : MOST_STEADY_SITES))
            json_array_append_new(chosen, event_list_get(history->events, site->index));
    }
    return json_pack("{so so sI}", "surveys", json_incref(surveys) ?: json_array(), "sites", chosen,
                     "growing_count", (json_int_t)counts[true]);
}

/* The last surveys by each fifth of the run, without repeats. Returns their number. */
static size_t choose_surveys(const json_t *surveys, size_t *chosen)
{
    size_t last = json_array_size(surveys) - 1, count = 0, index = 0;
    double end_ms = count_at(json_array_get(surveys, last), "time_ms");
    for (int part = 1; part <= PRINTED_SURVEYS; part++) {
        while (index < last &&
               (part == PRINTED_SURVEYS ||
                count_at(json_array_get(surveys, index + 1), "time_ms") <= end_ms * part / PRINTED_SURVEYS))
            index++;
        if (count == 0 || chosen[count - 1] != index)
            chosen[count++] = index;
    }
    return count;
}

static void print_table(const json_t *live, FILE *stream)
{
    const json_t *surveys = json_object_get(live, "surveys");
    size_t chosen[PRINTED_SURVEYS], count = choose_surveys(surveys, chosen), i;
    g_autoptr(table) rows = table_new(2);
    table_row(rows, "live MiB\ttype");
    for (size_t k = 0; k < count; k++)
        table_cells(rows, "at %s s",
                    figure(count_at(json_array_get(surveys, chosen[k]), "time_ms") / 1e3).text);
    json_t *site;
    json_array_foreach(json_object_get(live, "sites"), i, site) {
        table_row(rows, "%s\t%s", text_at(site, "place"), text_at(site, "type"));
        for (size_t k = 0; k < count; k++)
            table_cells(rows, "%s", figure(live_at(site, chosen[k]) / MIB).text);
    }
    table_row(rows, "all sites\t");
    for (size_t k = 0; k < count; k++)
        table_cells(rows, "%s",
                    figure(count_at(json_array_get(surveys, chosen[k]), "live_bytes") / MIB).text);
    fputc('\n', stream);
    table_print(rows, stream);
}

/* A thread's name may come from a request, and a class's may hold any character. */
static char *shown(const json_t *name)
{
    return printable(json_string_value(name) ?: "", json_string_length(name));
}

static void print_growth(const json_t *site, FILE *stream)
{
    g_autofree char *type = shown(json_object_get(site, "type")),
                    *place = shown(json_object_get(site, "place"));
    fprintf(stream, "\n%s from %s keeps growing: by %s MiB in the second half of the run, to %s MiB.\n", type,
            place, figure(count_at(site, "growth_bytes") / MIB).text, figure(last_live(site) / MIB).text);
    fputs("One of them is held by:\n", stream);
    size_t i;
    json_t *step;
    json_array_foreach(json_object_get(site, "path"), i, step) {
        g_autofree char *text = shown(step);
        fprintf(stream, "  %s%s\n", i > 0 ? "-> " : "", text);
    }
}

void live_sites_print(const json_t *live, FILE *stream)
{
    if (json_array_size(json_object_get(live, "sites")) == 0)
        return;
    print_table(live, stream);
    size_t i;
    json_t *site;
    json_array_foreach(json_object_get(live, "sites"), i, site)
        if (is_growing(site))
            print_growth(site, stream);
    double growing_count = count_at(live, "growing_count");
    if (growing_count == 0)
        fputs("\nNo site keeps growing.\n", stream);
    else if (growing_count > MOST_GROWING_SITES)
        fprintf(stream, "\nThose are the fastest of %.0f sites that keep growing.\n", growing_count);
}
