/* When no sizes keep the pauses under a limit, finds out by running them whether a collector that marks
 * concurrently would. */
#include "tools/tune/tuning.h"

#include <math.h>

static GStrv list_rivals(const tuning *state)
{
    g_autoptr(GStrvBuilder) rivals = g_strv_builder_new();
    for (gc_collector each = 0; each < GC_COLLECTOR_COUNT && state->mode->hotspot == NULL; each++)
        if (gc_collector_describe(each)->has_cycles)
            add_option(rivals, "-Xgc:%s", gc_collector_name(each));
    if (state->mode->hotspot != NULL && state->collector != TUNED_G1)
        add_option(rivals, "-XX:+UseG1GC -XX:MaxGCPauseMillis=%.0f",
                   hotspot_pause_target_ms(state->goal.limit_ms));
    if (state->mode->hotspot != NULL)
        g_strv_builder_add_many(rivals, "-XX:+UseZGC", "-XX:+UseShenandoahGC", NULL);
    return g_strv_builder_end(rivals);
}

/* A service that did not collect during its load will do so later, as it did before. */
static double longest_stop_ms(const trial *run)
{
    const gc_history *history =
        run->history->pauses->len == 0 && run->whole != NULL ? run->whole : run->history;
    return fmax(count_at(history->stats, "pause_max_ms"), count_at(history->stats, "stall_max_ms"));
}

json_t *other_collectors_try(const tuning *state)
{
    json_t *results = json_array();
    g_auto(GStrv) rivals = list_rivals(state);
    for (char **flags = rivals; *flags != NULL && !child_interrupted(); flags++) {
        g_autofree char *mode_text =
            g_strconcat("another collector=", state->mode->hotspot != NULL ? "java " : "", *flags, NULL);
        g_autoptr(vm_mode) mode = mode_parse(mode_text);
        g_auto(trial) run =
            tuning_run(state, mode, ((const attempt *)state->attempts->pdata[0])->flags, *flags);
        g_autofree char *failure = run.outcome != TRIAL_OK ? trial_describe(&run) : NULL;
        double longest_ms = failure == NULL ? longest_stop_ms(&run) : NAN;
        json_array_append_new(results, json_pack("{ss so ss*}", "flags", *flags, "longest_ms",
                                                 json_figure(longest_ms), "failure", failure));
        if (longest_ms <= state->goal.limit_ms)
            break;
    }
    return results;
}
