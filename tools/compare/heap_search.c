/* One run with room to spare gives a first guess and a time limit. From the guess we double or halve
 * until the answer is bracketed, then bisect. */
#include "tools/compare/heap_search.h"

#include "tools/base/messages.h"
#include "tools/base/table.h"
#include <math.h>

#define PRECISION 0.02

uint64_t heap_round_up(double bytes)
{
    return (uint64_t)ceil(fmin(bytes, LARGEST_HEAP_BYTES) / HEAP_STEP_BYTES) * HEAP_STEP_BYTES;
}

GStrv heap_options_remove(experiment *setup)
{
    static const char *const prefixes[] = {
        "-Xms", "-Xmx", "-XX:MaxHeapSize=", "-XX:InitialHeapSize=", "-XX:MinHeapSize=", NULL};
    g_autofree char *removed = java_command_remove_options(setup->command, prefixes);
    return g_strsplit(removed, " ", -1);
}

/* The most that a collection left behind: the live data, and some garbage. */
static uint64_t first_guess(const trial *roomy)
{
    double bytes = roomy->history->pauses->len > 0 ? 0 : trial_statistic(roomy, "peak_heap_bytes") / 2;
    FOR_EACH_EVENT(each, roomy->history->events, "cycle", "pause_end") {
        const json_t *event = each.event;
        if (event_is(event, "cycle"))
            bytes = fmax(bytes, count_at(event, "marked_bytes"));
        else if (!g_str_has_prefix(text_at(event, "kind"), "Sweep"))
            bytes = fmax(bytes, spaces_total(event, "used_after"));
    }
    return heap_round_up(fmax(bytes, 2 * HEAP_STEP_BYTES));
}

static bool is_settled(uint64_t too_small, uint64_t enough)
{
    return enough != 0 && enough - too_small <= MAX(HEAP_STEP_BYTES, (uint64_t)(PRECISION * (double)enough));
}

json_t *heap_search(const experiment *setup, const vm_mode *mode, char *const *roomy_options)
{
    json_t *result = json_pack("{ss sn}", "mode", mode->name, "heap_bytes");
    trial_request request = experiment_request(setup, mode, 0);
    request.options = roomy_options;
    progress("%s: a run with room to spare", mode->name);
    g_auto(trial) roomy = trial_run(&request);
    if (roomy.outcome == TRIAL_INTERRUPTED)
        return result;
    if (roomy.outcome != TRIAL_OK)
        trial_fail(&roomy, mode->name);

    request.options = NULL;
    request.time_limit_s = fmin(setup->time_limit_s, TOLERATED_SLOWDOWN * roomy.child.lifetime_ms / 1e3 + 2);
    uint64_t ample = heap_round_up(4.0 * (double)roomy.child.peak_rss_bytes +
                                   4 * count_at(roomy.history->stats, "peak_heap_bytes"));
    uint64_t too_small = 0, enough = 0;
    request.heap_bytes = first_guess(&roomy);
    for (int runs = 2; !is_settled(too_small, enough); runs++) {
        progress("%s: trying %s", mode->name, size_option(request.heap_bytes).text);
        g_auto(trial) probe = trial_run(&request);
        if (probe.outcome == TRIAL_INTERRUPTED)
            break;
        g_autofree char *context =
            g_strdup_printf("%s with a heap of %s", mode->name, size_option(request.heap_bytes).text);
        trial_pass_on_warnings(&probe, context);
        set_figure(result, "runs", runs);
        if (probe.outcome == TRIAL_OK) {
            enough = request.heap_bytes;
            set_figure(result, "heap_bytes", (double)enough);
        } else if (enough == 0 && request.heap_bytes >= ample) {
            trial_fail(&probe, context);
        } else {
            too_small = request.heap_bytes;
            g_autofree char *description = trial_describe(&probe);
            json_object_set_new(result, "below",
                                json_pack("{sI ss ss}", "heap_bytes", (json_int_t)too_small, "outcome",
                                          trial_outcome_name(probe.outcome), "description", description));
        }
        request.heap_bytes =
            heap_round_up(enough == 0 ? 2.0 * (double)too_small : (double)(too_small + enough) / 2);
    }
    progress_clear();
    return result;
}
