/* Says what the pick gains, why, and how far to trust the predictions. */
#include "tools/base/table.h"
#include "tools/measure/statistics.h"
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

/* ", mostly from Ring.java:14", or "". */
static char *name_culprit(const gc_history *profile, const char *key)
{
    g_autoptr(json_t) by_place = json_object();
    const char *worst = "";
    double total_bytes = 0;
    size_t i;
    json_t *event;
    json_array_foreach(profile->events, i, event) {
        if (!event_is(event, "site") || count_at(event, key) == 0)
            continue;
        const char *place = text_at(event, "place");
        set_figure(by_place, place, count_at(by_place, place) + count_at(event, key));
        total_bytes += count_at(event, key);
        worst = count_at(by_place, place) > count_at(by_place, worst) ? place : worst;
    }
    double share = count_at(by_place, worst) / total_bytes;
    return total_bytes == 0 ? g_strdup("")
           : share > 0.5    ? g_strdup_printf(", mostly from %s", worst)
                            : g_strdup_printf(", %.0f%% of it from %s", 100 * share, worst);
}

/* Names the count on which the pick saves most. */
static void say_reason(json_t *sentences, const tuning *state, const attempt *defaults)
{
    const counts *before = &defaults->measured.total, *after = &state->pick->measured.total;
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
            state->pick->tried.threshold == 0 || promoting_ms < 0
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

static void say_effect(json_t *sentences, const tuning *state, const attempt *defaults)
{
    const attempt *pick = state->pick;
    const counts *after = &pick->measured.total;
    if (state->goal.kind == GOAL_FOOTPRINT)
        say(sentences,
            "At most %s MiB is alive at once, so a heap of %s will do: it costs %s ms of collecting, against "
            "%s.",
            MIB(state->lives->peak_live_bytes * state->calibrated.size_scale),
            size_option(pick->tried.sizes.heap_bytes).text, figure(pick->measured.cost_ms).text,
            figure(defaults->measured.cost_ms).text);
    else if (state->goal.kind == GOAL_PAUSE)
        say(sentences,
            "A pause is as long as what it finds alive. The pick spreads that over %.0f young and %.0f full "
            "collections, which cost %s ms in all, against %s.",
            after->young_collections, after->full_collections, figure(pick->measured.cost_ms).text,
            figure(defaults->measured.cost_ms).text);
    else
        say(sentences,
            "With an Eden of %s MiB and survivor spaces of %s, the pick copies %s MiB and promotes %s.",
            MIB(pick->tried.sizes.eden_bytes), MIB(pick->tried.sizes.survivor_bytes),
            MIB(after->survived_bytes), MIB(after->promoted_bytes));
}

static void say_gain(json_t *sentences, const tuning *state, const attempt *defaults)
{
    static const char *const subjects[GOALS] = {"Collector time", "The longest pause", "Peak memory"};
    g_autoptr(GArray) before = samples_new(), savings = samples_new();
    for (size_t i = 0; i < MIN(defaults->results->len, state->pick->results->len); i++) {
        samples_add(before, g_array_index(defaults->results, double, i));
        samples_add(savings,
                    g_array_index(before, double, i) - g_array_index(state->pick->results, double, i));
    }
    interval saved = samples_interval(savings);
    double mean = samples_mean(before), unit = state->goal.kind == GOAL_FOOTPRINT ? 1 << 20 : 1;
    g_autofree char *range =
        savings->len < 2
            ? g_strdup("one run each, so no interval")
            : g_strdup_printf("95%% interval %.0f%% to %.0f%%, from %u runs each", 100 * saved.low / mean,
                              fmin(100 * saved.high / mean, 100), savings->len);
    say(sentences, "%s goes from %s to %s %s: a gain of %.0f%% (%s).", subjects[state->goal.kind],
        figure(mean / unit).text, figure((mean - saved.mean) / unit).text, unit > 1 ? "MiB" : "ms",
        100 * saved.mean / mean, range);
    if (savings->len > 1 && saved.low <= 0 && state->goal.kind != GOAL_FOOTPRINT)
        say(sentences,
            "These timings alone do not prove a gain; -n takes more. The counts, which repeat, show %.0f%%.",
            100 - 100 * goal_score(state->goal, 0, &state->pick->measured) /
                      goal_score(state->goal, 0, &defaults->measured));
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

json_t *tuning_verdict(const tuning *state)
{
    json_t *sentences = json_array();
    const attempt *defaults = state->attempts->pdata[0];
    if (child_interrupted())
        say(sentences, "Interrupted: this is the best so far.");
    if (state->pick != defaults) {
        say_gain(sentences, state, defaults);
        if (state->goal.kind == GOAL_GC_TIME)
            say_reason(sentences, state, defaults);
        say_effect(sentences, state, defaults);
    } else if (!child_interrupted()) {
        say(sentences, "The defaults are as good: %s.",
            defaults->measured.cost_ms == 0 ? "the program ends before its first collection"
                                            : "no setting gained 5%");
    }
    if (state->pick != defaults && state->pick->measured.total.slid_bytes > 0)
        say(sentences, "Its old generation cannot hold all that is alive, so it runs on full collections, "
                       "which are cheap in this program.");
    say_error(sentences, state->pick);
    if (!state->fixes_maximum && state->pick != defaults)
        say(sentences, "There was no -Xmx, so this divides the %s that the defaults took.",
            size_option(state->heap_bytes).text);
    return sentences;
}
