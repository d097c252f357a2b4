/* Wall time ranks only runs that do the same work. Those that last a fixed time do more when they are
 * faster, and a service lasts as long as its load pleases. */
#include "tools/compare/comparison.h"

#include "tools/measure/work_done.h"
#include <math.h>
#include <string.h>

/* Its VM, and its options for the compiler. These change what the same work allocates. */
static char *describe_engine(const json_t *mode)
{
    GString *engine = g_string_new(text_at(mode, "vm"));
    size_t i;
    json_t *item;
    json_array_foreach(json_object_get(mode, "options"), i, item) {
        const char *option = json_string_value(item) ?: "";
        if (g_regex_match_simple(
                "^-X(int|comp|batch)$|^-XX:.*(Compil|Tiered|Inlin|DoEscape|Eliminate|Deopt|CodeCache)",
                option, G_REGEX_RAW, 0))
            g_string_append_printf(engine, " %s", option);
    }
    return g_string_free(engine, FALSE);
}

static bool lasts_fixed_time_on(const json_t *document, const char *engine)
{
    const json_t *modes = json_object_get(document, "modes");
    work_spread spread = WORK_SPREAD_EMPTY;
    size_t i, j;
    json_t *summary, *run;
    json_array_foreach(json_object_get(document, "cells"), i, summary) {
        g_autofree char *own = describe_engine(json_array_get(modes, i % json_array_size(modes)));
        if (strcmp(own, engine) != 0)
            continue;
        json_array_foreach(json_object_get(summary, "runs"), j, run)
            work_spread_add(&spread, run, count_at(run, "wall_ms"), count_at(summary, "heap_bytes"));
    }
    return work_spread_is_timed(&spread);
}

static bool lasts_fixed_time(const json_t *document)
{
    size_t i;
    json_t *mode;
    json_array_foreach(json_object_get(document, "modes"), i, mode) {
        g_autofree char *engine = describe_engine(mode);
        if (lasts_fixed_time_on(document, engine))
            return true;
    }
    return false;
}

void criterion_choose(json_t *document)
{
    bool work_varies = json_object_get(document, "service") != NULL || lasts_fixed_time(document);
    json_object_set_new(document, "work_varies", json_boolean(work_varies));
    json_object_set_new(document, "judged_by",
                        json_string(json_object_get(document, "metric") != NULL ? USERS_METRIC
                                    : work_varies                               ? COST_PER_BYTE
                                                                                : WALL_TIME));
}

const char *criterion_key(const json_t *document)
{
    return json_string_value(json_object_get(document, "judged_by")) ?: WALL_TIME;
}

static bool higher_is_better(const json_t *document)
{
    return strcmp(text_at(json_object_get(document, "metric"), "better"), "higher") == 0;
}

interval criterion_badness(const json_t *document, const json_t *summary)
{
    const json_t *range = json_object_get(summary, criterion_key(document));
    double mean = number_at(range, "mean"), low = number_at(range, "low"), high = number_at(range, "high");
    return higher_is_better(document) ? (interval){-mean, -high, -low} : (interval){mean, low, high};
}

const char *criterion_unit(const json_t *document, const json_t *summary)
{
    bool is_metric = strcmp(criterion_key(document), USERS_METRIC) == 0;
    return !is_metric || strcmp(text_at(summary, "metric_unit"), "ms") == 0 ? " ms" : "";
}

static void warn_of_short_load(const json_t *document, json_t *verdict)
{
    size_t i;
    json_t *summary;
    json_array_foreach(json_object_get(document, "cells"), i, summary) {
        if (cell_ran(summary) && count_at(summary, "collections") == 0) {
            json_array_append_new(verdict,
                                  json_sprintf("The load is too short to show the collector: %s at %s "
                                               "made no collection during it.",
                                               text_at(summary, "mode"), cell_heap_label(summary).text));
            return;
        }
    }
}

void criterion_explain(const json_t *document, json_t *verdict)
{
    bool is_service = json_object_get(document, "service") != NULL;
    if (strcmp(criterion_key(document), USERS_METRIC) == 0)
        json_array_append_new(verdict, json_sprintf("The modes are judged by the metric, and %s is better.",
                                                    higher_is_better(document) ? "higher" : "lower"));
    else if (strcmp(criterion_key(document), COST_PER_BYTE) == 0)
        json_array_append_new(
            verdict,
            json_sprintf("%s, so the modes are judged by collector time for each GiB allocated. --metric "
                         "judges by a number of your own.",
                         is_service ? "A load may do more work on a faster service"
                                    : "The runs last a fixed time and do different amounts of work"));
    if (is_service)
        warn_of_short_load(document, verdict);
}
