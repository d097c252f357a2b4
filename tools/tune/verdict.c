/* Says what the pick gains, why, and how far to trust the predictions. */
#include "tools/base/table.h"
#include "tools/tune/tuning.h"
#include <math.h>

#define MIB(bytes) figure((double)(bytes) / (1 << 20)).text

G_GNUC_PRINTF(2, 3) static void say(json_t *sentences, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sentence = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    json_array_append_new(sentences, json_text(sentence));
}

static short_text full_collections(const attempt *tried)
{
    return count_figure(work_full_collections(&tried->measured));
}

/* ", mostly from Ring.java:14", or "". */
static char *name_culprit(const gc_history *profile, const char *key)
{
    g_autoptr(json_t) by_place = json_object();
    g_autofree char *worst = g_strdup("");
    double total_bytes = 0;
    FOR_EACH_EVENT(each, profile->events, "site") {
        const json_t *event = each.event;
        if (count_at(event, key) == 0)
            continue;
        const char *place = text_at(event, "place");
        set_figure(by_place, place, count_at(by_place, place) + count_at(event, key));
        total_bytes += count_at(event, key);
        if (count_at(by_place, place) > count_at(by_place, worst)) {
            g_free(worst);
            worst = g_strdup(place);
        }
    }
    double share = count_at(by_place, worst) / total_bytes;
    return total_bytes == 0 ? g_strdup("")
           : share > 0.5    ? g_strdup_printf(", mostly from %s", worst)
                            : g_strdup_printf(", %.0f%% of it from %s", 100 * share, worst);
}

static void say_nepotism(json_t *sentences, const tuning *state)
{
    const json_t *totals = state->profiled.history->stats;
    bool is_promoted = count_at(totals, "promoted_bytes") > count_at(totals, "survived_bytes");
    g_autofree char *culprit =
        name_culprit(state->profiled.history, is_promoted ? "promoted_bytes" : "survived_bytes");
    say(sentences,
        "With the defaults, dead objects in old keep their successors alive (nepotism): %.0f%% of what young "
        "collections copy or promote is already dead, %s MiB%s.",
        100 * state->kept_dead.share, MIB(state->kept_dead.dead_bytes), culprit);
    say(sentences, "The cure is in the program: set a link to null when its object is done with, such as "
                   "next when a node leaves a queue. Flags help only by making collections rare, or by "
                   "keeping every link out of old.");
}

/* Names the count on which the finalist saves most. */
static void say_reason(json_t *sentences, const tuning *state, const attempt *defaults)
{
    const counts *before = &defaults->measured.total, *after = &state->finalist->measured.total;
    const counts *prices = &state->calibrated.prices;
    const gc_history *profile = state->profiled.history;
    double copying_ms = (before->survived_bytes - after->survived_bytes) * prices->survived_bytes;
    double promoting_ms = (before->promoted_bytes - after->promoted_bytes) * prices->promoted_bytes;
    double marking_ms = (before->marked_bytes - after->marked_bytes) * prices->marked_bytes;
    double stopping_ms = (before->young_collections - after->young_collections) * prices->young_collections;
    double most_ms = fmax(fmax(copying_ms, promoting_ms), fmax(marking_ms, stopping_ms));
    double early_bytes =
        state->calibrated.is_hotspot ? 0 : count_at(profile->stats, "promoted_by_overflow_bytes");
    g_autofree char *culprit =
        name_culprit(profile, most_ms == copying_ms ? "survived_bytes" : "promoted_bytes");

    if (most_ms == stopping_ms)
        say(sentences, "With the defaults, Eden fills %.0f times, though little survives.",
            before->young_collections);
    else if (most_ms == copying_ms)
        say(sentences, "With the defaults, %s: %s MiB copied to survivor spaces%s.",
            state->finalist->tried.threshold == 0 || promoting_ms < 0
                ? "objects are copied that would be cheaper to promote"
                : "Eden fills before objects die",
            MIB(before->survived_bytes), culprit);
    else if (most_ms == marking_ms)
        say(sentences,
            "With the defaults, the old generation fills: %s MiB promoted%s, and full collections mark %s "
            "MiB.",
            MIB(before->promoted_bytes), culprit, MIB(before->marked_bytes));
    else if (early_bytes > before->promoted_bytes / 2)
        say(sentences, "With the defaults, survivors overflow: %s MiB promoted early%s.", MIB(early_bytes),
            culprit);
    else
        say(sentences, "With the defaults, objects are promoted before they have had time to die: %s MiB%s.",
            MIB(before->promoted_bytes), culprit);
}

/* Nepotism looks like overflow, or like an old generation that fills. Those are blamed only for the living.
 */
static void say_causes(json_t *sentences, const tuning *state, const attempt *defaults)
{
    if (state->kept_dead.dead_bytes > 0)
        say_nepotism(sentences, state);
    if (state->kept_dead.dead_bytes > count_at(state->profiled.history->stats, "promoted_bytes") / 2)
        return;
    if (state->finalist != defaults && state->goal.kind == GOAL_GC_TIME && !tuning_ranks_by_clock(state))
        say_reason(sentences, state, defaults);
}

static void say_effect(json_t *sentences, const tuning *state, const attempt *defaults)
{
    const attempt *pick = state->pick;
    const counts *after = &pick->measured.total;
    if (state->goal.kind == GOAL_FOOTPRINT)
        say(sentences,
            "At most %s MiB is alive at once, so a heap of %s will do: it takes %s ms of collecting, against "
            "%s ms.",
            MIB(state->calibrated.lives->peak_live_bytes * state->calibrated.size_scale),
            size_option(pick->tried.sizes.heap_bytes).text, figure(pick->timed.collector_ms).text,
            figure(defaults->timed.collector_ms).text);
    else if (state->goal.kind == GOAL_PAUSE)
        say(sentences,
            "A pause is as long as what it finds alive. The pick spreads that over %.0f young and %s full "
            "collections, which take %s ms in all, against %s ms.",
            after->young_collections, full_collections(pick).text, figure(pick->timed.collector_ms).text,
            figure(defaults->timed.collector_ms).text);
    else if (state->collector != TUNED_SERIAL)
        say(sentences, "The pick makes %.0f young and %s full collections, against %.0f and %s.",
            after->young_collections, full_collections(pick).text, defaults->measured.total.young_collections,
            full_collections(defaults).text);
    else
        say(sentences,
            "With an Eden of %s MiB and survivor spaces of %s MiB, the pick copies %s MiB and promotes %s "
            "MiB.",
            MIB(pick->tried.sizes.eden_bytes), MIB(pick->tried.sizes.survivor_bytes),
            MIB(after->survived_bytes), MIB(after->promoted_bytes));
    if (after->slid_bytes > 0 && state->collector == TUNED_SERIAL)
        say(sentences, "Its old generation cannot hold all that is alive, so it runs on full collections, "
                       "which are cheap in this program.");
}

static bool stalls_outlast_pauses(const attempt *tried)
{
    return tried->timed.longest_stall_ms > tried->timed.longest_pause_ms;
}

/* "Collector time goes from 129 to 53.3 ms" */
static char *describe_change(const tuning *state, const attempt *defaults, timed_gain gain)
{
    static const char *const subjects[GOALS] = {"Collector time", "The longest pause", "Peak memory"};
    if (tuning_has_metric(state))
        return g_strdup_printf("The metric, of which %s is better, goes from %s to %s%s",
                               state->setup.metric.higher_is_better ? "higher" : "lower",
                               figure(gain.defaults_mean).text, figure(gain.finalist_mean).text,
                               g_strcmp0(state->metric_unit, "ms") == 0 ? " ms" : "");
    goal_kind kind = state->goal.limit_ms > 0 ? GOAL_GC_TIME : state->goal.kind;
    bool counts_stalls =
        kind == GOAL_PAUSE && (stalls_outlast_pauses(defaults) || stalls_outlast_pauses(state->finalist));
    double unit = kind == GOAL_FOOTPRINT ? 1 << 20 : 1;
    return g_strdup_printf("%s%s goes from %s to %s %s", subjects[kind], counts_stalls ? " or stall" : "",
                           figure(gain.defaults_mean / unit).text, figure(gain.finalist_mean / unit).text,
                           unit > 1 ? "MiB" : "ms");
}

static void say_gain(json_t *sentences, const tuning *state, const attempt *defaults)
{
    timed_gain gain = tuning_timed_gain(state);
    if (gain.turns == 0)
        return;
    double percent = 100 / fabs(gain.defaults_mean);
    g_autofree char *change = describe_change(state, defaults, gain);
    if (!attempt_meets_limit(state, defaults)) { /* then the gain is in the pauses, and this is its price */
        say(sentences, "%s.", change);
        return;
    }
    g_autofree char *range =
        gain.turns < 2
            ? g_strdup("one run each, so no interval")
            : g_strdup_printf(
                  "95%% interval %.0f%% to %.0f%%, from %u runs each", percent * gain.saved.low,
                  fmin(percent * gain.saved.high, state->setup.metric.higher_is_better ? INFINITY : 100),
                  gain.turns);
    say(sentences, "%s: a gain of %.0f%% (%s).", change, percent * gain.saved.mean, range);
    if (gain.turns < 2 || gain.saved.low > 0 || state->goal.kind == GOAL_FOOTPRINT)
        return;
    if (tuning_ranks_by_clock(state) || state->goal.limit_ms > 0)
        say(sentences, "It was better in %u of %u turns, which does not yet prove a gain; -n takes more.",
            gain.wins, gain.turns);
    else
        say(sentences,
            "These timings alone do not prove a gain; -n takes more. The counts, which repeat, show %.0f%%.",
            100 - 100 * goal_score(state->goal, 0, &state->pick->measured) /
                      goal_score(state->goal, 0, &defaults->measured));
}

static void say_rejection(json_t *sentences, const tuning *state, const attempt *defaults)
{
    timed_gain gain = tuning_timed_gain(state);
    g_autofree char *change = describe_change(state, defaults, gain);
    if (!attempt_meets_limit(state, state->finalist)) {
        say(sentences, "The defaults stay: the best other setting, %s, had a pause or stall of %s ms.",
            state->finalist->flags, figure(state->finalist->worst_stop_ms).text);
        return;
    }
    if (tuning_ranks_by_clock(state))
        say(sentences,
            "The defaults are good: the best other setting, %s, was not clearly better when timed.",
            state->finalist->flags);
    else
        say(sentences, "The defaults stay: the best setting by its counts, %s, was no better when timed.",
            state->finalist->flags);
    if (gain.turns > 0)
        say(sentences, "%s with it.%s", change,
            gain.saved.high < 0 ? "" : " That may be chance; -n takes more timings.");
}

static void say_other_collectors(json_t *sentences, const tuning *state)
{
    size_t i;
    json_t *other;
    json_array_foreach(state->other_collectors, i, other) {
        double longest_ms = number_at(other, "longest_ms");
        if (isnan(longest_ms))
            say(sentences, "With %s, it %s.", text_at(other, "flags"), text_at(other, "failure"));
        else
            say(sentences, "%s %s: its longest pause or stall was %s ms, in one run.",
                text_at(other, "flags"),
                longest_ms <= state->goal.limit_ms ? "would meet it" : "does not meet it either",
                figure(longest_ms).text);
    }
}

static void say_limit(json_t *sentences, const tuning *state, const attempt *defaults)
{
    const attempt *pick = state->pick;
    double limit_ms = state->goal.limit_ms;
    short_text longest = figure(pick->worst_stop_ms), usual = figure(defaults->worst_stop_ms);
    bool is_full = pick->measured.unseen_pause_ms > limit_ms;
    if (!attempt_meets_limit(state, pick))
        say(sentences,
            "The limit of %g ms cannot be met by sizing this collector: the longest pause or stall is "
            "%s ms%s.",
            limit_ms, longest.text, is_full ? ", and a full collection alone is over the limit" : "");
    else if (pick == defaults)
        say(sentences, "The defaults meet the limit of %g ms: the longest pause or stall is %s ms.", limit_ms,
            longest.text);
    else
        say(sentences, "The pick meets the limit of %g ms: the longest pause or stall goes from %s to %s ms.",
            limit_ms, usual.text, longest.text);
    if (!attempt_meets_limit(state, pick) && state->collector == TUNED_SERIAL &&
        pick->measured.pause_ms <= limit_ms)
        say(sentences, "By its counts the longest pause takes %s ms, so a busy machine may be the cause.",
            figure(pick->measured.pause_ms).text);
    say_other_collectors(sentences, state);
}

/* "every 40.0 s" */
static short_text describe_period(double ms)
{
    short_text period;
    double unit_ms = ms >= 7200e3 ? 3600e3 : ms >= 120e3 ? 60e3 : 1e3;
    g_snprintf(period.text, sizeof period.text, "every %s %s", figure(ms / unit_ms).text,
               unit_ms > 60e3  ? "hours"
               : unit_ms > 1e3 ? "minutes"
                               : "s");
    return period;
}

static void say_full_collections(json_t *sentences, const tuning *state, const attempt *tried,
                                 const char *name)
{
    if (tried->measured.unseen_pause_ms > 0)
        say(sentences, "With %s, promotion will bring a full collection of about %s ms %s, which is counted.",
            name, figure(tried->measured.unseen_pause_ms).text,
            describe_period(state->run_ms / tried->measured.total.full_collections).text);
}

static void say_scaling(json_t *sentences, const tuning *state, const attempt *defaults)
{
    if (!state->work_varies || state->allocated_bytes == 0)
        return;
    say(sentences, "%s, so each one's totals are for the same allocation: the %s MiB of the first.",
        state->steady != NULL ? "Loads may do different amounts of work"
                              : "The runs do different amounts of work",
        MIB(state->allocated_bytes));
    say_full_collections(sentences, state, defaults, "the defaults");
    if (state->pick != defaults)
        say_full_collections(sentences, state, state->pick, "the pick");
    if (state->steady != NULL && state->goal.most_eden_bytes < (double)state->heap_bytes / 2)
        say(sentences, "The load is too short to try an Eden over %s MiB. A longer one may find better.",
            MIB(state->goal.most_eden_bytes));
}

static short_text error_of(double predicted, double measured)
{
    short_text error = {"no error"};
    if (measured > 0 && round(100 * predicted / measured) != 100)
        snprintf(error.text, sizeof error.text, "%+.0f%%", 100 * predicted / measured - 100);
    else if (measured == 0 && predicted >= 0.5)
        g_strlcpy(error.text, "there was none", sizeof error.text);
    return error;
}

static void say_error(json_t *sentences, const attempt *tried)
{
    const counts *predicted = &tried->predicted.total, *measured = &tried->measured.total;
    if (tried->is_predicted && isfinite(tried->predicted.cost_ms))
        say(sentences, "The prediction was %.0f young collections (%s) and %s MiB promoted (%s).",
            predicted->young_collections,
            error_of(predicted->young_collections, measured->young_collections).text,
            MIB(predicted->promoted_bytes),
            error_of(predicted->promoted_bytes, measured->promoted_bytes).text);
}

static void say_defaults_are_good(json_t *sentences, const tuning *state, const attempt *defaults)
{
    if (state->steady != NULL && state->allocated_bytes == 0)
        say(sentences,
            "The defaults stay: they make no collection during the load, so there is nothing to judge. "
            "Give it a longer one.");
    else if (attempt_meets_limit(state, defaults))
        say(sentences, "The defaults are %s: %s.", tuning_ranks_by_clock(state) ? "good" : "as good",
            defaults->measured.cost_ms == 0 ? "the program ends before its first collection"
                                            : "no setting gained 5%");
}

static void say_measured(json_t *sentences, const tuning *state, const attempt *defaults)
{
    if (child_interrupted())
        say(sentences, "Interrupted: this is the best so far.");
    if (state->goal.limit_ms > 0)
        say_limit(sentences, state, defaults);
    if (state->pick != defaults)
        say_gain(sentences, state, defaults);
    else if (state->finalist != defaults)
        say_rejection(sentences, state, defaults);
    else if (!child_interrupted())
        say_defaults_are_good(sentences, state, defaults);
    say_causes(sentences, state, defaults);
    if (state->pick != defaults)
        say_effect(sentences, state, defaults);
    say_scaling(sentences, state, defaults);
    say_error(sentences, state->pick);
}

static void say_predicted(json_t *sentences, const tuning *state, const attempt *defaults)
{
    const work *before = &defaults->predicted, *after = &state->pick->predicted;
    if (!attempt_meets_limit(state, state->pick))
        say(sentences,
            "The limit of %g ms cannot be met by sizing this collector: the longest pause would be %s ms. "
            "One that marks concurrently, such as %s, may meet it.",
            state->goal.limit_ms, figure(after->pause_ms).text,
            state->calibrated.is_hotspot ? "-XX:+UseZGC" : "-Xgc:span");
    if (state->pick != defaults)
        say(sentences, "Collector time should go from %s to %s ms, and the longest pause from %s to %s ms.",
            figure(before->cost_ms).text, figure(after->cost_ms).text, figure(before->pause_ms).text,
            figure(after->pause_ms).text);
    else
        say(sentences, "The defaults are as good: no setting is predicted to gain 5%%.");
    if (state->steady != NULL)
        say(sentences, "The recording is long, so this is for the steady state after its first quarter.");
    say(sentences,
        "Nothing was run: the counts are predicted, and their times are rough. Give tune the program "
        "to have them measured.");
}

json_t *tuning_verdict(const tuning *state)
{
    json_t *sentences = json_array();
    const attempt *defaults = state->attempts->pdata[0];
    (state->is_stored ? say_predicted : say_measured)(sentences, state, defaults);
    if (!state->fixes_maximum && state->pick != defaults)
        say(sentences, "There was no -Xmx, so this divides the %s that the defaults took.",
            size_option(state->heap_bytes).text);
    return sentences;
}
