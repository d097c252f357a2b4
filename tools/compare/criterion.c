/* Wall time ranks only runs that do the same work. Those that last a fixed time do more when they are
 * faster, and a service lasts as long as its load pleases. */
#include "tools/compare/comparison.h"

#include "tools/measure/work_done.h"
#include <math.h>
#include <string.h>

static bool is_on_hotspot(const json_t *document, size_t cell_index)
{
    const json_t *modes = json_object_get(document, "modes");
    return strcmp(text_at(json_array_get(modes, cell_index % json_array_size(modes)), "vm"), "hotspot") == 0;
}

/* Each VM is taken apart, since they allocate differently for the same work. */
static bool lasts_fixed_time(const json_t *document)
{
    work_spread by_vm[] = {WORK_SPREAD_EMPTY, WORK_SPREAD_EMPTY};
    size_t i, j;
    json_t *summary, *run;
    json_array_foreach(json_object_get(document, "cells"), i, summary)
        json_array_foreach(json_object_get(summary, "runs"), j, run)
            work_spread_add(&by_vm[is_on_hotspot(document, i)], run, count_at(run, "wall_ms"),
                            count_at(summary, "heap_bytes"));
    return work_spread_is_timed(&by_vm[0]) || work_spread_is_timed(&by_vm[1]);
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
