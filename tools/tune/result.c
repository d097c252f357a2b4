/* A tuning as JSON, and that JSON as text. */
#include "tools/base/table.h"
#include "tools/report/digest.h"
#include "tools/tune/tuning.h"
#include <math.h>

/* Without the collector's flag, java would apply Serial's sizes to G1. To Tenure that one means `gen`. */
char *tuning_heap_flags(const tuning *state, uint64_t heap_bytes)
{
    short_text heap = size_option(heap_bytes);
    return g_strdup_printf("%s -Xms%s%s%s", tuning_collector_flag(state), heap.text,
                           state->fixes_maximum ? " -Xmx" : "", state->fixes_maximum ? heap.text : "");
}

char *tuning_flags(const tuning *state, const setting *tried)
{
    g_autofree char *heap = tuning_heap_flags(state, tried->sizes.heap_bytes);
    return g_strdup_printf("%s -Xmn%s -XX:SurvivorRatio=%u -XX:MaxTenuringThreshold=%u", heap,
                           size_option(tried->sizes.young_bytes).text, tried->survivor_ratio,
                           tried->threshold);
}

static json_t *describe_work(const work *done)
{
    counts whole = done->total;
#define AS_ROUNDING(name) whole.name = round(whole.name);
    WORK_COUNTS(AS_ROUNDING)
    whole.full_collections = work_full_collections(done);
    json_t *object = counts_to_json(&whole);
    set_figure(object, "cost_ms", done->cost_ms);
    set_figure(object, "pause_ms", done->pause_ms);
    return object;
}

static json_t *describe_measured(const attempt *tried)
{
    json_t *object = describe_work(&tried->measured);
    set_figure(object, "priced_pause_ms", tried->measured.pause_ms);
    set_figure(object, "pause_ms", tried->timed.longest_pause_ms);
    set_figure(object, "collector_ms", tried->timed.collector_ms);
    set_figure(object, "worst_stop_ms", tried->worst_stop_ms);
    set_figure(object, "stall_ms", tried->timed.stall_ms);
    set_figure(object, "stall_max_ms", tried->timed.longest_stall_ms);
    return object;
}

static json_t *describe_setting(const setting *tried, const char *flags, const work *predicted)
{
    const gc_split *sizes = &tried->sizes;
    return json_pack("{so sI sI sI sI si si so*}", "flags", json_text(flags), "heap_bytes",
                     (json_int_t)sizes->heap_bytes, "young_bytes", (json_int_t)sizes->young_bytes,
                     "eden_bytes", (json_int_t)sizes->eden_bytes, "survivor_bytes",
                     (json_int_t)sizes->survivor_bytes, "survivor_ratio", (int)tried->survivor_ratio,
                     "threshold", (int)tried->threshold, "predicted",
                     predicted != NULL && isfinite(predicted->cost_ms) ? describe_work(predicted) : NULL);
}

static json_t *describe_attempt(const tuning *state, const attempt *tried)
{
    json_t *object =
        describe_setting(&tried->tried, tried->flags, tried->is_predicted ? &tried->predicted : NULL);
    static const char *const divisions[] = {"young_bytes", "eden_bytes", "survivor_bytes", "survivor_ratio",
                                            "threshold"};
    for (size_t i = 0; i < G_N_ELEMENTS(divisions) && state->collector != TUNED_SERIAL; i++)
        json_object_del(object, divisions[i]);
    json_t *results = json_array();
    for (size_t i = 0; i < tried->results->len; i++)
        json_array_append_new(results, json_figure(g_array_index(tried->results, double, i)));
    json_object_update_new(object, json_pack("{so* ss* so}", "measured",
                                             tried->results->len > 0 ? describe_measured(tried) : NULL,
                                             "failure", tried->failure, "results", results));
    return object;
}

static json_t *describe_map(const tuning *state)
{
    json_t *map = json_array();
    for (size_t i = 0; i < state->candidates->len && state->collector == TUNED_SERIAL; i++) {
        const candidate *each = &g_array_index(state->candidates, candidate, i);
        g_autofree char *flags = tuning_flags(state, &each->tried);
        if (each->tried.sizes.heap_bytes == state->pick->tried.sizes.heap_bytes)
            json_array_append_new(map, describe_setting(&each->tried, flags, &each->predicted));
    }
    return map;
}

/* Serial's defaults are spelled out, so that the line says what they are. */
static char *recommended_flags(const tuning *state)
{
    const char *flags = state->pick->flags;
    if (state->pick != state->attempts->pdata[0])
        return g_strdup(flags);
    return g_strconcat(tuning_collector_flag(state), *flags != '\0' ? " " : "", flags,
                       state->collector == TUNED_SERIAL
                           ? " -XX:NewRatio=2 -XX:SurvivorRatio=8 -XX:MaxTenuringThreshold=15"
                           : "",
                       NULL);
}

json_t *tuning_document(const tuning *state)
{
    json_t *document = experiment_document(&state->setup, TUNING_FORMAT, TUNING_VERSION),
           *trials = json_array();
    guint pick = 0, finalist = 0;
    g_ptr_array_find(state->attempts, state->finalist, &finalist);
    g_ptr_array_find(state->attempts, state->pick, &pick);
    for (size_t i = 0; i < state->attempts->len; i++)
        json_array_append_new(trials, describe_attempt(state, state->attempts->pdata[i]));
    g_autofree char *flags = recommended_flags(state);
    json_object_update_new(
        document, json_pack("{ss ss so so si si so so so so so}", "goal", goal_names[state->goal.kind], "vm",
                            state->calibrated.is_hotspot ? "java" : "tenure", "flags", json_text(flags),
                            "verdict", tuning_verdict(state), "pick", (int)pick, "finalist", (int)finalist,
                            "trials", trials, "prices_ms", counts_to_json(&state->calibrated.prices),
                            "survival", lifetimes_survival(state->lives), "sites",
                            digest_sites(state->profiled.history), "map", describe_map(state)));
    json_object_update_new(document,
                           json_pack("{ss sb sb si so* sO*}", "collector",
                                     state->calibrated.is_hotspot ? tuning_collector_name(state) : "gen",
                                     "stored", state->is_stored, "work_varies", state->work_varies,
                                     "first_turn", (int)state->first_turn, "limit_ms",
                                     state->goal.limit_ms > 0 ? json_figure(state->goal.limit_ms) : NULL,
                                     "other_collectors", state->other_collectors));
    if (state->metric_unit != NULL)
        json_object_set_new(document, "metric_unit", json_string(state->metric_unit));
    if (state->goal.limit_ms > 0)
        json_object_set_new(document, "meets_limit", json_boolean(attempt_meets_limit(state, state->pick)));
    if (state->is_stored)
        json_object_set_new(document, "command",
                            json_pack("[s]", text_at(state->profiled.history->header, "command")));
    return document;
}

static void add_collections(table *rows, const json_t *done)
{
    table_cells(rows, "%.0f\t%s", count_at(done, "young_collections"),
                count_figure(count_at(done, "full_collections")).text);
}

static void add_work(table *rows, const json_t *done)
{
    add_collections(rows, done);
    static const char *const sizes[] = {"survived_bytes", "promoted_bytes", "marked_bytes"};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++)
        table_cells(rows, "%s", figure(number_at(done, sizes[i]) / (1 << 20)).text);
    table_cells(rows, "%s\t%s\t%s", figure(number_at(done, "cost_ms")).text,
                figure(number_at(done, "collector_ms")).text, figure(number_at(done, "pause_ms")).text);
}

static short_text size_at(const json_t *object, const char *key)
{
    return size_option((uint64_t)fmin(fmax(count_at(object, key), 0), 0x1p62));
}

/* A result without priced_pause_ms has that figure under pause_ms, and no timed one. */
static bool has_timed_pauses(const json_t *document)
{
    const json_t *defaults = json_array_get(json_object_get(document, "trials"), 0);
    return json_object_get(json_object_get(defaults, "measured"), "priced_pause_ms") != NULL;
}

static const char *role_of(const json_t *document, size_t index)
{
    return index == 0 ? "defaults" : (double)index == count_at(document, "pick") ? "pick" : "tried";
}

static void add_metric(table *rows, const json_t *document, const json_t *item)
{
    if (json_object_get(document, "metric") == NULL)
        return;
    g_autoptr(GArray) values = samples_new();
    size_t i;
    json_t *value;
    json_array_foreach(json_object_get(item, "results"), i, value)
        samples_add(values, json_number_value(value));
    table_cells(rows, "%s", figure(samples_mean(values)).text);
}

static const char *metric_heading(const json_t *document)
{
    if (json_object_get(document, "metric") == NULL)
        return "";
    return strcmp(text_at(document, "metric_unit"), "ms") == 0 ? "\tmetric ms" : "\tmetric";
}

static void print_sizes(const json_t *document, FILE *stream)
{
    g_autoptr(table) rows = table_new(1);
    table_row(rows, "\t\t\tsurvivor\ttenuring\tyoung\tfull\tcopied\tpromoted\tmarked\tcost\tcollector\t%s",
              has_timed_pauses(document) ? "longest" : "modelled");
    table_row(rows, "\theap\tyoung\tratio\tthreshold\tGCs\tGCs\tMiB\tMiB\tMiB\tms\tms\tpause ms%s",
              metric_heading(document));
    size_t i;
    json_t *item;
    json_array_foreach(json_object_get(document, "trials"), i, item) {
        table_row(rows, "%s\t%s\t%s\t%.0f\t%.0f", role_of(document, i), size_at(item, "heap_bytes").text,
                  size_at(item, "young_bytes").text, count_at(item, "survivor_ratio"),
                  count_at(item, "threshold"));
        if (json_is_true(json_object_get(document, "stored"))) {
            add_work(rows, json_object_get(item, "predicted"));
            continue;
        }
        if (*text_at(item, "failure") != '\0') {
            table_remark(rows, text_at(item, "failure"));
        } else {
            add_work(rows, json_object_get(item, "measured"));
            add_metric(rows, document, item);
        }
        if (json_object_get(item, "predicted") != NULL) {
            table_row(rows, "  predicted\t\t\t\t");
            add_work(rows, json_object_get(item, "predicted"));
        }
    }
    table_print(rows, stream);
}

/* For a collector that has flags of its own. */
static void print_flags(const json_t *document, FILE *stream)
{
    g_autoptr(table) rows = table_new(1);
    table_row(rows, "\tyoung\tfull\tcollector\tlongest");
    table_row(rows, "\tGCs\tGCs\tms\tpause ms%s", metric_heading(document));
    size_t i;
    json_t *item;
    json_array_foreach(json_object_get(document, "trials"), i, item) {
        const json_t *done = json_object_get(item, "measured");
        const char *failure = text_at(item, "failure");
        table_row(rows, "%s", role_of(document, i));
        if (*failure == '\0') {
            add_collections(rows, done);
            table_cells(rows, "%s\t%s", figure(number_at(done, "collector_ms")).text,
                        figure(number_at(done, "pause_ms")).text);
            add_metric(rows, document, item);
        }
        g_autofree char *remark =
            g_strconcat(text_at(item, "flags"), *failure != '\0' ? ": " : "", failure, NULL);
        table_remark(rows, remark);
    }
    table_print(rows, stream);
}

void tuning_print(const json_t *document, FILE *stream)
{
    const json_t *defaults = json_array_get(json_object_get(document, "trials"), 0);
    (json_object_get(defaults, "young_bytes") != NULL ? print_sizes : print_flags)(document, stream);
    size_t i;
    json_t *item;
    fputc('\n', stream);
    json_array_foreach(json_object_get(document, "verdict"), i, item)
        fprintf(stream, "%s\n", json_string_value(item) ?: "");
    fprintf(stream, "\n%s\n", text_at(document, "flags"));
}
