/* Chooses which predictions to run, and times the best of them against the defaults. */
#include "tools/base/messages.h"
#include "tools/tune/tuning.h"
#include <math.h>

#define MOST_TRIES 4
/* Unless -n asks for more, a tuning is to take no longer than this many plain runs. */
#define RUN_BUDGET 8
#define USUAL_TURNS 3
#define LEAST_TURNS 2
/* Real pauses vary, and a limit is on the longest. So predictions aim for this share of it. */
#define PAUSE_MARGIN 0.8

static attempt *defaults_of(const tuning *state)
{
    return state->attempts->pdata[0];
}

/* Lower is better. Counts repeat, so they rank the settings wherever they tell what the goal is about. */
static double score_of(const tuning *state, const attempt *tried)
{
    if (tried->failure != NULL)
        return INFINITY;
    work done = tried->measured;
    if (state->collector != TUNED_SERIAL)
        done.cost_ms = tried->timed.collector_ms;
    if (state->collector != TUNED_SERIAL || state->goal.limit_ms > 0)
        done.pause_ms = tried->worst_stop_ms;
    double score = goal_score(state->goal, tried->tried.sizes.heap_bytes, &done);
    if (!tuning_has_metric(state) || !attempt_meets_limit(state, tried))
        return score;
    return (state->setup.metric.higher_is_better ? -1 : 1) * samples_mean(tried->results);
}

/* One run says too little for the defaults to win by it, where a fresh timing is to follow. */
static void try_one(tuning *state, attempt *tried)
{
    attempt_run(state, tried, "trying");
    double best_score = score_of(state, state->finalist);
    if (state->finalist == defaults_of(state))
        best_score = tuning_ranks_by_clock(state) ? INFINITY : (1 - LEAST_GAIN) * best_score;
    if (score_of(state, tried) < best_score)
        state->finalist = tried;
}

static bool is_like_an_attempt(const tuning *state, const setting *next)
{
    for (size_t i = 1; i < state->attempts->len; i++)
        if (settings_are_alike(state->goal, next, &((attempt *)state->attempts->pdata[i])->tried))
            return true;
    return false;
}

/* The flags are offered for java too, where objects are larger and a full collection is dearer.
 * So a setting must not do worse than the defaults there. */
static bool suits_hotspot(const tuning *state, const setting *next)
{
    if (state->calibrated.is_hotspot)
        return true;
    model serial = model_for_hotspot(&state->calibrated);
    double usual_ms = model_predict(&serial, state->untuned, INFINITY).cost_ms;
    double most_ms = state->goal.kind == GOAL_GC_TIME ? usual_ms : INFINITY;
    return !isfinite(usual_ms) || isfinite(model_predict(&serial, *next, most_ms).cost_ms);
}

static const candidate *next_candidate(const tuning *state, const GArray *candidates)
{
    for (size_t i = 0; i < candidates->len; i++) {
        const candidate *next = &g_array_index(candidates, candidate, i);
        if (!is_like_an_attempt(state, &next->tried) && suits_hotspot(state, &next->tried))
            return next;
    }
    return NULL;
}

static attempt *add_candidate(tuning *state, const candidate *next)
{
    attempt *added = attempt_add(state, next->tried, tuning_flags(state, &next->tried));
    added->predicted = model_predict(&state->calibrated, next->tried, INFINITY);
    added->is_predicted = true;
    return added;
}

static bool may_try_more(const tuning *state)
{
    return state->attempts->len <= MOST_TRIES && !child_interrupted();
}

/* Once there is a finalist, another try must promise a real gain over it, and leave time for the timing. */
static void try_by_counts(tuning *state)
{
    const candidate *next;
    while (may_try_more(state) && (next = next_candidate(state, state->candidates)) != NULL) {
        bool is_late = state->finalist != defaults_of(state) &&
                       state->runs_taken + 1 + 2 * (LEAST_TURNS - 1) > RUN_BUDGET;
        if (is_late || next->score >= (1 - LEAST_GAIN) * score_of(state, state->finalist))
            break;
        try_one(state, add_candidate(state, next));
    }
}

/* Each try that passes the limit shows how far to aim below it next time. No prediction tells whether the
 * user's number will gain. */
static void try_within_limit(tuning *state)
{
    tuning_goal aim = state->goal;
    aim.limit_ms *= PAUSE_MARGIN;
    while (may_try_more(state)) {
        g_autoptr(GArray) candidates = search_settings(&state->calibrated, aim, state->heap_bytes);
        const candidate *next = next_candidate(state, candidates);
        if (next == NULL || (!tuning_has_metric(state) && attempt_meets_limit(state, defaults_of(state)) &&
                             next->score >= (1 - LEAST_GAIN) * score_of(state, defaults_of(state))))
            return;
        attempt *tried = add_candidate(state, next);
        try_one(state, tried);
        if (tried->failure == NULL &&
            (attempt_meets_limit(state, tried) || next->predicted.pause_ms > aim.limit_ms))
            return;
        if (tried->failure == NULL)
            aim.limit_ms =
                PAUSE_MARGIN * next->predicted.pause_ms * state->goal.limit_ms / tried->worst_stop_ms;
    }
}

/* The model cannot tell what moves the user's number. It may be the collector's time, or its pauses. */
static void try_for_metric(tuning *state)
{
    tuning_goal pauses = {.kind = GOAL_PAUSE, .most_eden_bytes = state->goal.most_eden_bytes};
    goal_set_budget(&pauses, &defaults_of(state)->measured, state->run_ms);
    g_autoptr(GArray) by_pause = search_settings(&state->calibrated, pauses, state->heap_bytes);
    const GArray *lists[] = {state->candidates, state->candidates,
                             state->goal.kind == GOAL_GC_TIME ? by_pause : state->candidates};
    for (size_t i = 0; i < G_N_ELEMENTS(lists) && may_try_more(state); i++) {
        const candidate *next = next_candidate(state, lists[i]);
        if (next != NULL)
            try_one(state, add_candidate(state, next));
    }
}

static void try_own_flags(tuning *state)
{
    g_autoptr(GArray) heaps = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    g_auto(GStrv) choices = hotspot_candidates(state, heaps);
    for (guint i = 0; choices[i] != NULL && !child_interrupted(); i++) {
        setting heap_alone = {.sizes.heap_bytes = g_array_index(heaps, uint64_t, i)};
        try_one(state, attempt_add(state, heap_alone, g_strdup(choices[i])));
    }
}

void tuning_try(tuning *state)
{
    if (state->steady != NULL && state->allocated_bytes == 0)
        return;
    if (state->collector != TUNED_SERIAL)
        try_own_flags(state);
    else if (state->goal.limit_ms > 0)
        try_within_limit(state);
    else if (tuning_has_metric(state))
        try_for_metric(state);
    else
        try_by_counts(state);
}

void tuning_choose_unmeasured(tuning *state)
{
    const attempt *defaults = defaults_of(state);
    const candidate *best = next_candidate(state, state->candidates);
    double usual_score = goal_score(state->goal, defaults->tried.sizes.heap_bytes, &defaults->predicted);
    if (best != NULL && best->score < (1 - LEAST_GAIN) * usual_score)
        state->finalist = add_candidate(state, best);
    state->pick = state->finalist;
}

static bool has_time_for_turn(const tuning *state, int turns_done, int repeats)
{
    if (repeats != 0)
        return turns_done < repeats;
    bool is_budgeted = !tuning_ranks_by_clock(state) && turns_done >= LEAST_TURNS;
    return turns_done < USUAL_TURNS && !(is_budgeted && state->runs_taken + 2 > RUN_BUDGET);
}

/* In turns, so that a change in the machine's load falls on both. One that fails is no finalist. One that
 * won by the clock may have been lucky, so that run is not its first turn. */
void tuning_time_finalist(tuning *state, int repeats)
{
    attempt *defaults = defaults_of(state);
    state->first_turn = tuning_ranks_by_clock(state);
    for (int turns = 1 - (int)state->first_turn;
         has_time_for_turn(state, turns, repeats) && state->finalist != defaults && !child_interrupted();
         turns++) {
        attempt_run(state, defaults, "timing");
        if (!child_interrupted())
            attempt_run(state, state->finalist, "timing");
        if (state->finalist->failure != NULL)
            state->finalist = defaults;
    }
}
