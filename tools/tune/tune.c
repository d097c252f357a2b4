/* `tenure tune`: runs the defaults, records lifetimes, tries the best predictions, and times the winner
 * against the defaults. Settings are ranked by their counts, which hold on a busy machine too, but the
 * clock has the last word. */
#include "tools/base/files.h"
#include "tools/base/messages.h"
#include "tools/cli/commands.h"
#include "tools/compare/heap_search.h"
#include "tools/measure/statistics.h"
#include "tools/tune/tuning.h"
#include <math.h>
#include <stdlib.h>

#define MOST_TRIES 4
#define MAX_REPEATS 1000
/* With three timed runs of each, all of it is to fit in twelve plain runs: so no try starts after these. */
#define RUNS_BEFORE_LAST_TRY 6
#define LEAST_GAIN 0.05
/* A prediction is worth a run while, less this share, it would beat the best so far. */
#define DOUBT 0.1

static void attempt_free(attempt *tried)
{
    g_free(tried->flags);
    g_free(tried->failure);
    g_array_unref(tried->results);
    g_free(tried);
}

static attempt *add_attempt(tuning *state, setting tried, char *flags)
{
    attempt *added = g_new(attempt, 1);
    *added = (attempt){.tried = tried, .flags = flags, .results = samples_new()};
    g_ptr_array_add(state->attempts, added);
    return added;
}

static trial run_with(const tuning *state, const vm_mode *mode, const char *flags, const char *purpose)
{
    progress("%s: %s", purpose, flags);
    g_auto(GStrv) options = g_strsplit(flags, " ", -1);
    trial_request request = experiment_request(&state->setup, mode, 0);
    request.options = options;
    return trial_run(&request);
}

/* One without which there is nothing to say. */
static trial run_or_exit(const tuning *state, const char *mode_text, const char *flags)
{
    g_autoptr(vm_mode) mode = mode_parse(mode_text);
    trial run = run_with(state, mode, flags, mode->name);
    if (run.outcome == TRIAL_INTERRUPTED) {
        note("interrupted in %s, before there was any result", mode->name);
        exit(EXIT_INTERRUPTED);
    }
    if (run.outcome != TRIAL_OK)
        trial_fail(&run, mode->name);
    return run;
}

static void add_timing(attempt *tried, const trial *run)
{
    timing *mean = &tried->timed;
    double weight = 1.0 / (tried->results->len + 1);
    mean->collector_ms += weight * (trial_statistic(run, "collector_ms") - mean->collector_ms);
    mean->longest_pause_ms += weight * (trial_statistic(run, "pause_max_ms") - mean->longest_pause_ms);
    mean->stall_ms += weight * (trial_statistic(run, "stall_ms") - mean->stall_ms);
    mean->longest_stall_ms += weight * (trial_statistic(run, "stall_max_ms") - mean->longest_stall_ms);
}

static double goal_result(goal_kind goal, const trial *run)
{
    switch (goal) {
    case GOAL_FOOTPRINT:
        return (double)run->child.peak_rss_bytes;
    case GOAL_PAUSE:
        return fmax(trial_statistic(run, "pause_max_ms"), trial_statistic(run, "stall_max_ms"));
    default:
        return trial_statistic(run, "collector_ms");
    }
}

static void add_result(const tuning *state, attempt *tried, const trial *run)
{
    if (run->outcome != TRIAL_OK) {
        if (run->outcome != TRIAL_INTERRUPTED || tried->results->len == 0)
            tried->failure = tried->failure ?: trial_describe(run);
        return;
    }
    if (tried->results->len == 0)
        tried->measured = model_measure(&state->calibrated, run->history);
    add_timing(tried, run);
    samples_add(tried->results, goal_result(state->goal.kind, run));
}

/* Returns its wall time, or infinity if it failed. */
static double run_attempt(const tuning *state, attempt *tried, const char *purpose)
{
    g_auto(trial) run = run_with(state, state->mode, tried->flags, purpose);
    add_result(state, tried, &run);
    return run.outcome == TRIAL_OK ? run.child.wall_ms : INFINITY;
}

static const json_t *init_event(const gc_history *history)
{
    return json_array_get(history->events, 0);
}

static uint64_t largest_heap_bytes(const gc_history *history)
{
    double bytes = count_at(init_event(history), "initial_heap_bytes");
    size_t i;
    json_t *event;
    json_array_foreach(history->events, i, event)
        bytes = fmax(bytes, spaces_total(event, "capacity_after") +
                                count_at(json_object_get(event, "capacity_after"), "survivor"));
    return MIN(heap_round_up(bytes), (uint64_t)count_at(init_event(history), "max_heap_bytes"));
}

/* Without a limit from the user, more memory would always win. So take what the defaults took. */
static void choose_heap(tuning *state, const char *heap_flags)
{
    const gc_history *history = state->profiled.history;
    bool is_limited = strstr(heap_flags, "-Xmx") != NULL || strstr(heap_flags, "MaxHeapSize") != NULL;
    state->fixes_maximum = is_limited || state->goal.kind == GOAL_FOOTPRINT;
    state->heap_bytes = is_limited && state->goal.kind != GOAL_FOOTPRINT
                            ? (uint64_t)count_at(init_event(history), "max_heap_bytes")
                            : largest_heap_bytes(history);
}

static double error_in_kept_bytes(const model *calibrated, const attempt *tried)
{
    counts predicted = model_predict(calibrated, tried->tried, INFINITY).total, real = tried->measured.total;
    return fabs(predicted.survived_bytes + predicted.promoted_bytes - real.survived_bytes -
                real.promoted_bytes);
}

/* The recording does not tell whether a keeper is itself kept. Where there is nepotism, the run does. */
static bool shows_dead_chains(const tuning *state, const attempt *defaults)
{
    model chained = state->calibrated;
    chained.has_dead_chains = true;
    return state->kept_dead.dead_bytes > 0 &&
           error_in_kept_bytes(&chained, defaults) < error_in_kept_bytes(&state->calibrated, defaults);
}

static void study_program(tuning *state, const char *heap_flags)
{
    state->profiled =
        run_or_exit(state, "the first run=-Xgc:gen -XX:+RecordSites -XX:-RecordLiveBytes", heap_flags);
    trial_pass_on_warnings(&state->profiled, "the first run");
    g_auto(trial) on_hotspot = {0};
    if (state->mode->hotspot != NULL)
        on_hotspot = run_or_exit(state, "the first run on HotSpot=java -XX:+UseSerialGC", heap_flags);
    const trial *first = state->mode->hotspot != NULL ? &on_hotspot : &state->profiled;
    choose_heap(state, heap_flags);
    g_auto(trial) recording = run_or_exit(state, "the recording=-XX:+RecordLifetimes", heap_flags);

    state->run_ms = first->child.wall_ms;
    state->lives = lifetimes_read(recording.history);
    state->calibrated = model_calibrate(state->lives, recording.history, first->history);
    state->kept_dead = nepotism_measure(state->lives, state->profiled.history);
    gc_config usual = gc_config_default();
    state->finalist = add_attempt(
        state, setting_of(state->heap_bytes, 0, usual.survivor_ratio, usual.max_tenuring_threshold),
        g_strdup(heap_flags));
    add_result(state, state->finalist, first);
    state->calibrated.has_dead_chains = shows_dead_chains(state, state->finalist);
    state->goal = goal_for(state->goal.kind, &state->finalist->measured, state->run_ms);
    /* The model knows only heaps that keep their size. */
    state->finalist->is_predicted =
        count_at(init_event(state->profiled.history), "initial_heap_bytes") == (double)state->heap_bytes;
    state->finalist->predicted = model_predict(&state->calibrated, state->finalist->tried, INFINITY);
}

static double score_of(const tuning *state, const attempt *tried)
{
    return tried->failure != NULL ? INFINITY
                                  : goal_score(state->goal, tried->tried.sizes.heap_bytes, &tried->measured);
}

static bool is_like_an_attempt(const tuning *state, const setting *next)
{
    for (size_t i = 1; i < state->attempts->len; i++)
        if (settings_are_alike(state->goal, next, &((attempt *)state->attempts->pdata[i])->tried))
            return true;
    return false;
}

static void try_candidates(tuning *state, GTimer *clock)
{
    double best_score = (1 - LEAST_GAIN) * score_of(state, state->finalist);
    double doubt = state->goal.kind == GOAL_FOOTPRINT ? 0 : DOUBT;
    double plain_ms = state->profiled.child.wall_ms; /* the quickest so far: a first run is often slow */
    for (size_t i = 0;
         i < state->candidates->len && state->attempts->len <= MOST_TRIES && !child_interrupted(); i++) {
        const candidate *next = &g_array_index(state->candidates, candidate, i);
        bool is_late =
            state->attempts->len > 2 && 1e3 * g_timer_elapsed(clock, NULL) > RUNS_BEFORE_LAST_TRY * plain_ms;
        if (is_late || (1 - doubt) * next->score >= best_score)
            break;
        if (is_like_an_attempt(state, &next->tried))
            continue;
        attempt *tried = add_attempt(state, next->tried, tuning_flags(state, &next->tried));
        tried->predicted = next->predicted;
        tried->is_predicted = true;
        double try_ms = run_attempt(state, tried, "trying");
        if (state->mode->hotspot == NULL) /* a plain run is one on Tenure */
            plain_ms = fmin(plain_ms, try_ms);
        if (score_of(state, tried) < best_score) {
            best_score = score_of(state, tried);
            state->finalist = tried;
        }
    }
}

/* In turns, so that a change in the machine's load falls on both. One that fails is no finalist. */
static void time_finalist(tuning *state, int repeats)
{
    attempt *defaults = state->attempts->pdata[0];
    for (int i = 2; i <= 2 * repeats - 1 && state->finalist != defaults && !child_interrupted(); i++) {
        run_attempt(state, i % 2 == 0 ? defaults : state->finalist, "timing");
        if (state->finalist->failure != NULL)
            state->finalist = defaults;
    }
}

static goal_kind parse_goal(const char *name)
{
    for (goal_kind kind = 0; kind < GOALS; kind++)
        if (g_ascii_strcasecmp(name, goal_names[kind]) == 0)
            return kind;
    fail_usage("there is no goal '%s'. The goals are gc-time, pause and footprint", name);
}

static vm_mode *parse_vm(const char *name)
{
    if (g_ascii_strcasecmp(name, "tenure") != 0 && g_ascii_strcasecmp(name, "java") != 0)
        fail_usage("--vm must be tenure or java, not '%s'", name);
    return mode_parse(g_ascii_strcasecmp(name, "java") == 0 ? "serial" : "gen");
}

/* Returns the heap's sizes, which stay. */
static char *remove_own_options(experiment *setup)
{
    static const char *const prefixes[] = {"-Xmn",
                                           "-XX:NewSize=",
                                           "-XX:MaxNewSize=",
                                           "-XX:NewRatio=",
                                           "-XX:SurvivorRatio=",
                                           "-XX:MaxTenuringThreshold=",
                                           "-XX:TargetSurvivorRatio=",
                                           "-XX:+AlwaysTenure",
                                           "-XX:+NeverTenure",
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

static void tuning_clear(tuning *state)
{
    experiment_clear(&state->setup);
    mode_free(state->mode);
    trial_clear(&state->profiled);
    lifetimes_free(state->lives);
    g_array_unref(state->candidates);
    g_ptr_array_unref(state->attempts);
}

int command_tune(int argc, char **argv)
{
    g_autofree char *goal = NULL, *vm = NULL;
    int repeats = 3;
    const GOptionEntry options[] = {
        {"goal", 0, 0, G_OPTION_ARG_FILENAME, &goal, "What to make least (default: gc-time)",
         "gc-time|pause|footprint"},
        {"vm", 0, 0, G_OPTION_ARG_FILENAME, &vm, "Where to confirm: java is HotSpot's Serial collector",
         "tenure|java"},
        {"runs", 'n', 0, G_OPTION_ARG_INT, &repeats,
         "Timed runs of the pick and of the defaults (default: 3)", "N"},
        {0},
    };
    tuning state = {
        .setup = experiment_parse(
            argc, argv,
            &(experiment_syntax){
                .summary = "Finds the generation sizes that suit a program, and says why.",
                .notes = "It divides the heap that -Xmx allows. The last line of output is the flags.",
                .options = options}),
        .attempts = g_ptr_array_new_with_free_func((GDestroyNotify)attempt_free)};
    state.goal.kind = parse_goal(goal != NULL ? goal : "gc-time");
    state.mode = parse_vm(vm != NULL ? vm : "tenure");
    if (repeats < 1 || repeats > MAX_REPEATS)
        fail_usage("-n must be from 1 to %d", MAX_REPEATS);
    g_autofree char *heap_flags = remove_own_options(&state.setup);

    g_autoptr(GTimer) clock = g_timer_new();
    study_program(&state, heap_flags);
    progress("predicting");
    state.candidates = search_settings(&state.calibrated, state.goal, state.heap_bytes);
    try_candidates(&state, clock);
    time_finalist(&state, repeats);
    tuning_decide(&state);
    progress_clear();

    g_autoptr(json_t) document = tuning_document(&state);
    const char *json_path = state.setup.json_path;
    bool written = json_path == NULL || result_write_json(json_path, document);
    tuning_print(document, g_strcmp0(json_path, "-") == 0 ? stderr : stdout);
    tuning_clear(&state);
    return child_interrupted() ? EXIT_INTERRUPTED : written ? EXIT_SUCCESS : EXIT_FAILURE;
}
