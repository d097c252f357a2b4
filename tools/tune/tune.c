/* `tenure tune`: runs the defaults, records lifetimes, tries the best predictions, and times the winner
 * against the defaults. Settings are ranked by their counts, which hold on a busy machine too, but the
 * clock has the last word. */
#include "tools/base/files.h"
#include "tools/base/messages.h"
#include "tools/cli/commands.h"
#include "tools/compare/heap_search.h"
#include "tools/tune/tuning.h"
#include <math.h>
#include <stdlib.h>

#define MAX_REPEATS 1000

static double parse_limit_ms(const char *text)
{
    metric_rule whole_text = metric_parse("^([0-9.]+ ?[^ 0-9.]+)$", NULL);
    metric_reading limit = metric_read(&whole_text, text);
    g_regex_unref(whole_text.pattern);
    if (!(limit.value > 0) || strcmp(limit.unit, "ms") != 0)
        fail_usage("'%s' is not a limit on pauses. Give a time with its unit, as in pause=10ms", text);
    return limit.value;
}

static tuning_goal parse_goal(const char *name)
{
    static const char limited[] = "pause=";
    if (g_ascii_strncasecmp(name, limited, strlen(limited)) == 0)
        return (tuning_goal){.kind = GOAL_PAUSE, .limit_ms = parse_limit_ms(name + strlen(limited))};
    for (goal_kind kind = 0; kind < GOALS; kind++)
        if (g_ascii_strcasecmp(name, goal_names[kind]) == 0)
            return (tuning_goal){.kind = kind};
    fail_usage(
        "there is no goal '%s'. The goals are gc-time, pause and footprint, and a limit such as pause=10ms",
        name);
}

/* 0 if it was not given. */
static int parse_repeats(const char *text)
{
    guint64 repeats = 0;
    if (text != NULL && !g_ascii_string_to_unsigned(text, 10, 1, MAX_REPEATS, &repeats, NULL))
        fail_usage("-n must be from 1 to %d", MAX_REPEATS);
    return (int)repeats;
}

static void choose_vm(tuning *state, const char *name)
{
    static const char *const collectors[] = {"-XX:+UseSerialGC",
                                             "-XX:+UseParallelGC",
                                             "-XX:+UseG1GC",
                                             "-XX:+UseZGC",
                                             "-XX:+UseShenandoahGC",
                                             "-XX:+UseEpsilonGC",
                                             NULL};
    if (g_ascii_strcasecmp(name, "tenure") == 0) {
        state->mode = mode_parse("gen");
    } else if (g_ascii_strcasecmp(name, "java") == 0) {
        g_autofree char *named = experiment_remove_options(&state->setup, collectors);
        hotspot_choose_collector(state, named);
        /* If none is named here, the script's own collector is tuned. */
        state->setup.restored = state->names_collector ? tuning_collector_flag(state) : "-XX:+Use";
    } else {
        fail_usage("--vm must be tenure or java, not '%s'", name);
    }
}

/* Returns the heap's sizes, which stay. */
static char *remove_own_options(experiment *setup)
{
    static const char *const prefixes[] = {"-Xmn",
                                           "-XX:NewSize=",
                                           "-XX:MaxNewSize=",
                                           "-XX:NewRatio=",
                                           "-XX:SurvivorRatio=",
                                           "-XX:InitialTenuringThreshold=",
                                           "-XX:MaxTenuringThreshold=",
                                           "-XX:TargetSurvivorRatio=",
                                           "-XX:+AlwaysTenure",
                                           "-XX:+NeverTenure",
                                           "-XX:-UseAdaptiveSizePolicy",
                                           "-XX:MaxGCPauseMillis=",
                                           "-XX:G1NewSizePercent=",
                                           "-XX:G1MaxNewSizePercent=",
                                           "-XX:+Record",
                                           "-XX:Record",
                                           NULL};
    experiment_remove_collector(setup);
    g_autofree char *removed = experiment_remove_options(setup, prefixes);
    if (*removed != '\0')
        note("leaving out %s: the search starts from the defaults", removed);
    g_auto(GStrv) heap_options = heap_options_remove(setup);
    return g_strjoinv(" ", heap_options);
}

static void search(tuning *state)
{
    progress("predicting");
    state->candidates = search_settings(&state->calibrated, state->goal, state->heap_bytes);
}

static void tune_by_running(tuning *state, const char *heap_flags, int repeats)
{
    study_by_running(state, heap_flags);
    search(state);
    tuning_try(state);
    tuning_time_finalist(state, repeats);
    tuning_decide(state);
    if (!attempt_meets_limit(state, state->pick))
        state->other_collectors = other_collectors_try(state);
}

static void tune_from_file(tuning *state, const char *path, const char *heap_flags)
{
    if (state->collector != TUNED_SERIAL)
        fail_usage("flags for %s have to be measured, so give the program in place of --from",
                   tuning_collector_flag(state));
    study_stored(state, path, heap_flags);
    search(state);
    tuning_choose_unmeasured(state);
}

static void tuning_clear(tuning *state)
{
    experiment_clear(&state->setup);
    mode_free(state->mode);
    trial_clear(&state->profiled);
    lifetimes_free(state->lives);
    g_clear_pointer(&state->steady, lifetimes_free);
    g_array_unref(state->candidates);
    g_ptr_array_unref(state->attempts);
    json_decref(state->other_collectors);
}

int command_tune(int argc, char **argv)
{
    g_autofree char *goal = NULL, *vm = NULL, *runs = NULL, *recording_path = NULL;
    const GOptionEntry options[] = {
        {"goal", 0, 0, G_OPTION_ARG_FILENAME, &goal, "gc-time (the default), pause, pause=10ms or footprint",
         "GOAL"},
        {"vm", 0, 0, G_OPTION_ARG_FILENAME, &vm, "With java, tune HotSpot's Serial, Parallel or G1",
         "tenure|java"},
        {"runs", 'n', 0, G_OPTION_ARG_FILENAME, &runs,
         "Timed runs of the pick and of the defaults (default: 2 or 3)", "N"},
        {"from", 0, 0, G_OPTION_ARG_FILENAME, &recording_path,
         "Run nothing: advise from the events of -XX:+RecordLifetimes", "FILE"},
        {0},
    };
    const experiment_syntax syntax = {
        .summary = "Finds the generation sizes that suit a program, and says why.",
        .notes = "It divides the heap that -Xmx allows. The last line of output is the flags.\n"
                 "With --vm java it tunes the collector that the options name, and Serial if none.",
        .options = options,
        .judges = true,
        .stored = &recording_path};
    tuning state = {.setup = experiment_parse(argc, argv, &syntax),
                    .attempts = g_ptr_array_new_with_free_func((GDestroyNotify)attempt_free)};
    state.goal = parse_goal(goal ?: "gc-time");
    choose_vm(&state, vm ?: "tenure");
    int repeats = parse_repeats(runs);
    g_autofree char *heap_flags = remove_own_options(&state.setup);
    if (recording_path != NULL)
        tune_from_file(&state, recording_path, heap_flags);
    else
        tune_by_running(&state, heap_flags, repeats);
    progress_clear();

    g_autoptr(json_t) document = tuning_document(&state);
    const char *json_path = state.setup.json_path;
    bool written = json_path == NULL || result_write_json(json_path, document);
    tuning_print(document, g_strcmp0(json_path, "-") == 0 ? stderr : stdout);
    tuning_clear(&state);
    return child_interrupted() ? EXIT_INTERRUPTED : written ? EXIT_SUCCESS : EXIT_FAILURE;
}
