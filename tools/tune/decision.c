/* Whether the timings bear the finalist out. */
#include "tools/tune/tuning.h"

#include <math.h>

/* Where neither meets a limit, the finalist's pauses must be this much shorter to be worth any extra cost. */
#define LEAST_SHORTENING 0.2

timed_gain tuning_timed_gain(const tuning *state)
{
    const GArray *before = ((const attempt *)state->attempts->pdata[0])->results;
    const GArray *after = state->finalist->results;
    g_autoptr(GArray) defaults = samples_new(), savings = samples_new();
    double sign = state->setup.metric.higher_is_better ? -1 : 1;
    unsigned wins = 0;
    for (size_t i = state->first_turn; i < MIN(before->len, after->len); i++) {
        double saving = sign * (g_array_index(before, double, i) - g_array_index(after, double, i));
        samples_add(defaults, g_array_index(before, double, i));
        samples_add(savings, saving);
        wins += saving > 0;
    }
    return (timed_gain){samples_mean(defaults), samples_mean(defaults) - sign * samples_mean(savings),
                        samples_interval(savings), savings->len, wins};
}

/* With no counts to back it, a gain must show in every turn. */
static bool is_timed_as_better(const tuning *state)
{
    timed_gain gain = tuning_timed_gain(state);
    if (!tuning_ranks_by_clock(state))
        return gain.saved.mean > 0;
    double least_gain = tuning_has_metric(state) ? 0 : LEAST_GAIN * gain.defaults_mean;
    return gain.wins == gain.turns && gain.saved.mean > least_gain;
}

static bool beats_defaults(const tuning *state, const attempt *defaults)
{
    if (attempt_meets_limit(state, defaults))
        return attempt_meets_limit(state, state->finalist) && is_timed_as_better(state);
    double stop_ms = state->finalist->worst_stop_ms;
    return attempt_meets_limit(state, state->finalist) ||
           stop_ms < (1 - LEAST_SHORTENING) * defaults->worst_stop_ms ||
           (stop_ms <= defaults->worst_stop_ms && is_timed_as_better(state));
}

void tuning_decide(tuning *state)
{
    attempt *defaults = state->attempts->pdata[0];
    state->pick = beats_defaults(state, defaults) ? state->finalist : defaults;
}
