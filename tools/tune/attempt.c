/* Runs a setting, and keeps what it measured. */
#include "tools/base/messages.h"
#include "tools/measure/work_done.h"
#include "tools/tune/steady.h"
#include "tools/tune/tuning.h"

void attempt_free(attempt *tried)
{
    g_free(tried->flags);
    g_free(tried->failure);
    g_array_unref(tried->results);
    g_free(tried);
}

attempt *attempt_add(tuning *state, setting tried, char *flags)
{
    attempt *added = g_new(attempt, 1);
    *added = (attempt){.tried = tried, .flags = flags, .results = samples_new()};
    g_ptr_array_add(state->attempts, added);
    return added;
}

trial tuning_run(const tuning *state, const vm_mode *mode, const char *flags, const char *purpose)
{
    progress("%s: %s", purpose, flags);
    g_auto(GStrv) options = g_strsplit(flags, " ", -1);
    trial_request request = experiment_request(&state->setup, mode, 0);
    request.options = options;
    return trial_run(&request);
}

/* From this run's totals to those of the work that the first run did. HotSpot's log leaves out what is
 * allocated after its last collection. */
static double work_scale(tuning *state, const trial *run)
{
    double bytes = trial_statistic(run, "allocated_bytes"), usual_bytes = state->allocated_bytes;
    if (!(bytes > 0 && usual_bytes > 0))
        return 1;
    double unlogged_bytes = run->history->is_log ? (double)state->heap_bytes : 0;
    state->work_varies |=
        fmax(bytes, usual_bytes) > (1 + SAME_WORK_TOLERANCE) * (fmin(bytes, usual_bytes) + unlogged_bytes);
    return state->work_varies ? usual_bytes / bytes : 1;
}

static void add_timing(attempt *tried, timing next)
{
    timing *mean = &tried->timed;
    double weight = 1.0 / (tried->results->len + 1);
    mean->collector_ms += weight * (next.collector_ms - mean->collector_ms);
    mean->longest_pause_ms += weight * (next.longest_pause_ms - mean->longest_pause_ms);
    mean->stall_ms += weight * (next.stall_ms - mean->stall_ms);
    mean->longest_stall_ms += weight * (next.longest_stall_ms - mean->longest_stall_ms);
    tried->worst_stop_ms = fmax(tried->worst_stop_ms, fmax(next.longest_pause_ms, next.longest_stall_ms));
}

static double result_of(const tuning *state, const trial *run, timing timed)
{
    if (tuning_has_metric(state))
        return run->metric.value;
    if (state->goal.kind == GOAL_FOOTPRINT)
        return (double)run->child.peak_rss_bytes;
    if (state->goal.kind == GOAL_PAUSE && state->goal.limit_ms == 0)
        return fmax(timed.longest_pause_ms, timed.longest_stall_ms);
    return timed.collector_ms;
}

void attempt_add_run(tuning *state, attempt *tried, const trial *run)
{
    if (run->outcome != TRIAL_OK) {
        if (run->outcome != TRIAL_INTERRUPTED || tried->results->len == 0)
            tried->failure = tried->failure ?: trial_describe(run);
        return;
    }
    if (run->history->is_window && run->history->pauses->len == 0 && state->allocated_bytes > 0) {
        tried->failure =
            tried->failure ?: g_strdup("makes no collection during the load, so its cost is unknown");
        return;
    }
    double scale = work_scale(state, run);
    work done = model_measure(&state->calibrated, run->history);
    work_multiply(&done, scale);
    /* G1 frees old objects as it goes. */
    if (run->history->is_window && state->collector != TUNED_G1)
        steady_complete(&state->calibrated, &done, run->history, scale);
    if (tried->results->len == 0)
        tried->measured = done;
    timing timed = {.collector_ms = scale * trial_statistic(run, "collector_ms") + done.unseen_ms,
                    .longest_pause_ms = fmax(trial_statistic(run, "pause_max_ms"), done.unseen_pause_ms),
                    .stall_ms = scale * trial_statistic(run, "stall_ms"),
                    .longest_stall_ms = trial_statistic(run, "stall_max_ms")};
    add_timing(tried, timed);
    samples_add(tried->results, result_of(state, run, timed));
    state->metric_unit = run->metric.unit;
}

void attempt_run(tuning *state, attempt *tried, const char *purpose)
{
    g_auto(trial) run = tuning_run(state, state->mode, tried->flags, purpose);
    attempt_add_run(state, tried, &run);
    state->runs_taken++;
}
