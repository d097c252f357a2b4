/* What comes before the search: a run with the defaults and a recording, or a stored recording alone. From
 * them come the heap to divide, the model, and the attempt that stands for the defaults. */
#include "tools/base/messages.h"
#include "tools/base/table.h"
#include "tools/compare/heap_search.h"
#include "tools/measure/work_done.h"
#include "tools/tune/steady.h"
#include "tools/tune/tuning.h"
#include <stdlib.h>

/* A stored recording that fills the heap more often than this is taken for a service's, which is quicker
 * than to replay it all. */
#define MOST_REPLAYED_HEAPS 64

static const char *const maximum_options[] = {"-Xmx", "-XX:MaxHeapSize=", NULL};
static const char *const initial_options[] = {"-Xms", "-XX:InitialHeapSize=", NULL};

/* One without which there is nothing to say. */
static trial run_or_exit(tuning *state, const char *mode_text, const char *flags)
{
    g_autoptr(vm_mode) mode = mode_parse(mode_text);
    trial run = tuning_run(state, mode, flags, mode->name);
    if (run.outcome == TRIAL_INTERRUPTED) {
        note("interrupted in %s, before there was any result", mode->name);
        exit(EXIT_INTERRUPTED);
    }
    if (run.outcome != TRIAL_OK)
        trial_fail(&run, mode->name);
    return run;
}

static double figure_at_start(const gc_history *history, const char *key)
{
    g_autoptr(json_t) init = event_list_get(history->events, 0);
    return count_at(init, key);
}

/* The size that the option gives, if it has one of the prefixes; otherwise 0. */
static uint64_t size_given(const char *option, const char *const *prefixes)
{
    uint64_t bytes;
    for (; *prefixes != NULL; prefixes++)
        if (g_str_has_prefix(option, *prefixes) && size_parse(option + strlen(*prefixes), &bytes))
            return bytes;
    return 0;
}

static uint64_t last_size_given(const char *flags, const char *const *prefixes)
{
    g_auto(GStrv) options = g_strsplit(flags, " ", -1);
    uint64_t bytes = 0;
    for (char **option = options; *option != NULL; option++)
        bytes = size_given(*option, prefixes) ?: bytes;
    return bytes;
}

/* The heap's sizes among the options with which a VM was really started. */
static char *heap_flags_of(const gc_history *history)
{
    g_autoptr(GString) flags = g_string_new(NULL);
    size_t i;
    json_t *item;
    json_array_foreach(json_object_get(history->header, "options"), i, item) {
        const char *option = json_string_value(item) ?: "";
        if (size_given(option, maximum_options) != 0 || size_given(option, initial_options) != 0)
            g_string_append_printf(flags, "%s%s", flags->len > 0 ? " " : "", option);
    }
    return g_strdup(flags->str);
}

static double committed_bytes(const json_t *pause)
{
    return spaces_total(pause, "capacity_after") +
           count_at(json_object_get(pause, "capacity_after"), "survivor");
}

static double largest_heap_bytes(const trial *run)
{
    const gc_history *history = run->whole ?: run->history;
    double bytes = figure_at_start(history, "initial_heap_bytes");
    FOR_EACH_EVENT(each, history->events, "pause_end", "cycle")
        bytes = fmax(bytes, committed_bytes(each.event));
    return bytes;
}

/* Without a limit from the user, more memory would always win. So take what the defaults took. */
static void choose_heap(tuning *state, const char *heap_flags, uint64_t limit_bytes, double taken_bytes)
{
    bool is_limited = last_size_given(heap_flags, maximum_options) != 0;
    state->fixes_maximum = is_limited || state->goal.kind == GOAL_FOOTPRINT;
    state->heap_bytes = is_limited && state->goal.kind != GOAL_FOOTPRINT
                            ? limit_bytes
                            : MIN(heap_round_up(taken_bytes), limit_bytes);
}

static setting default_setting(uint64_t heap_bytes)
{
    gc_config usual = gc_config_default();
    return setting_of(heap_bytes, 0, usual.survivor_ratio, usual.max_tenuring_threshold);
}

static setting growing_setting(uint64_t initial_bytes, uint64_t max_bytes, const char *heap_flags)
{
    setting growing = default_setting(max_bytes);
    growing.initial_heap_bytes = initial_bytes;
    growing.has_no_least_size = last_size_given(heap_flags, initial_options) == 0;
    return growing;
}

static attempt *add_defaults(tuning *state, const char *heap_flags)
{
    state->finalist = attempt_add(state, default_setting(state->heap_bytes), g_strdup(heap_flags));
    state->finalist->is_predicted = state->collector == TUNED_SERIAL;
    return state->finalist;
}

static void take_steady_state(tuning *state, double from_ms, double to_ms, double allocated_bytes)
{
    state->steady = steady_lifetimes(state->lives, from_ms, to_ms);
    state->calibrated.lives = state->steady;
    state->calibrated.steady_bytes = allocated_bytes;
    state->calibrated.steady_ms = state->run_ms;
}

static double error_in_kept_bytes(const tuning *state, const model *calibrated, const attempt *defaults)
{
    counts predicted = model_predict(calibrated, state->untuned, INFINITY).total,
           real = defaults->measured.total;
    return fabs(predicted.survived_bytes + predicted.promoted_bytes - real.survived_bytes -
                real.promoted_bytes);
}

/* The recording does not tell whether a keeper is itself kept. Where there is nepotism, the run does. */
static bool shows_dead_chains(const tuning *state, const attempt *defaults)
{
    model chained = state->calibrated;
    chained.has_dead_chains = true;
    return state->kept_dead.dead_bytes > 0 && state->collector == TUNED_SERIAL &&
           error_in_kept_bytes(state, &chained, defaults) <
               error_in_kept_bytes(state, &state->calibrated, defaults);
}

static bool lasts_fixed_time(const trial *one, const trial *other)
{
    work_spread spread = WORK_SPREAD_EMPTY;
    work_spread_add(&spread, one->history->stats, one->child.wall_ms, 0);
    work_spread_add(&spread, other->history->stats, other->child.wall_ms, 0);
    return work_spread_is_timed(&spread);
}

/* Flags for `gen` must suit Serial too: that of the JDK which `gen` runs on, if anything is run. */
static int serial_release(const tuning *state)
{
    const jdk *java = state->mode->hotspot ?: state->is_stored ? NULL : jdk_hosted();
    return java != NULL ? java->release : 0;
}

static void make_model(tuning *state, const gc_history *recording, const gc_history *defaults)
{
    state->calibrated = model_calibrate(state->lives, recording, defaults, state->work_varies);
    state->calibrated.release = serial_release(state);
}

static void calibrate(tuning *state, const trial *first, const trial *recording)
{
    const gc_history *recorded = recording->whole ?: recording->history;
    state->run_ms = first->child.wall_ms;
    state->allocated_bytes = count_at(first->history->stats, "allocated_bytes");
    state->work_varies = recording->whole != NULL || lasts_fixed_time(&state->profiled, recording);
    state->lives = lifetimes_read(recorded);
    make_model(state, recorded, first->history);
    if (recording->whole != NULL)
        take_steady_state(state, recording->window_ms[0], recording->window_ms[1], state->allocated_bytes);
    if (!state->work_varies)
        state->kept_dead = nepotism_measure(state->lives, state->profiled.history);
}

void study_by_running(tuning *state, const char *given_flags)
{
    state->profiled =
        run_or_exit(state, "the first run=-Xgc:gen -XX:+RecordSites -XX:-RecordLiveBytes", given_flags);
    double initial_bytes = figure_at_start(state->profiled.history, "initial_heap_bytes");
    g_autofree char *heap_flags =
        state->setup.unwanted != NULL ? heap_flags_of(state->profiled.history) : g_strdup(given_flags);
    g_auto(trial) on_hotspot = {0};
    if (state->mode->hotspot != NULL) {
        if (!state->names_collector)
            hotspot_choose_collector(state, state->profiled.taken ?: "");
        g_autofree char *mode =
            g_strconcat("the first run on HotSpot=java ", tuning_collector_flag(state), NULL);
        on_hotspot = run_or_exit(state, mode, heap_flags);
    }
    if (state->collector == TUNED_SERIAL)
        trial_pass_on_warnings(&state->profiled, "the first run");
    const trial *first = state->mode->hotspot != NULL ? &on_hotspot : &state->profiled;
    double taken_bytes = fmax(initial_bytes, largest_heap_bytes(first));
    if (state->collector != TUNED_SERIAL)
        taken_bytes = fmax(taken_bytes, largest_heap_bytes(&state->profiled));
    uint64_t limit_bytes = (uint64_t)figure_at_start(state->profiled.history, "max_heap_bytes");
    choose_heap(state, heap_flags, limit_bytes, taken_bytes);
    state->starts_smaller = initial_bytes < (double)state->heap_bytes;

    g_auto(trial) recording = run_or_exit(state, "the recording=-XX:+RecordLifetimes", heap_flags);
    state->runs_taken = 1 + recording.child.cpu_ms / fmax(state->profiled.child.cpu_ms, 1);
    calibrate(state, first, &recording);
    state->untuned = state->steady != NULL
                         ? default_setting(MIN(heap_round_up(taken_bytes), limit_bytes))
                         : growing_setting((uint64_t)initial_bytes, limit_bytes, heap_flags);
    attempt *defaults = add_defaults(state, heap_flags);
    attempt_add_run(state, defaults, first);
    state->calibrated.has_dead_chains = shows_dead_chains(state, defaults);
    defaults->predicted = model_predict(&state->calibrated, state->untuned, INFINITY);
    work usual = defaults->measured;
    if (state->collector != TUNED_SERIAL) /* whose tries are ranked by the clock */
        usual.cost_ms = fmax(usual.cost_ms, defaults->timed.collector_ms);
    goal_set_budget(&state->goal, &usual, state->run_ms);
    /* So that each setting collects at least twice during the load. */
    if (state->steady != NULL)
        state->goal.most_eden_bytes = fmax(state->allocated_bytes / 2, 1);
}

static gc_history *read_recording(const char *path)
{
    g_autoptr(GError) error = NULL;
    gc_history *recording = history_read(path, &error);
    if (recording == NULL)
        fail("%s", error->message);
    for (size_t i = 0; i < recording->warnings->len && !recording->is_log; i++)
        note("%s: %s", path, (const char *)recording->warnings->pdata[i]);
    return recording;
}

/* As `gen` would size its heap on the machine that made the recording. */
static gc_sizes sizes_for(const gc_history *recording, const char *heap_flags)
{
    gc_config config = gc_config_default();
    config.ram_bytes = (size_t)CLAMP(figure_at_start(recording, "ram_bytes"), 0, 0x1p50);
    config.initial_heap_bytes = last_size_given(heap_flags, initial_options);
    config.max_heap_bytes = last_size_given(heap_flags, maximum_options);
    gc_sizes sizes;
    const char *objection = gc_config_resolve(&config, &sizes);
    if (objection != NULL)
        fail("cannot tune a heap of '%s': %s", heap_flags, objection);
    return sizes;
}

/* No VM will see them, and say so. */
static void check_sizes(const char *heap_flags)
{
    g_auto(GStrv) options = g_strsplit(heap_flags, " ", -1);
    uint64_t bytes;
    for (char **option = options; *option != NULL; option++) {
        const char *equals = strchr(*option, '=');
        if (!size_parse(g_str_has_prefix(*option, "-XX:") ? equals + 1 : *option + strlen("-Xmx"), &bytes))
            fail_usage("'%s' does not give a size. Write it as in -Xmx512m", *option);
        if (bytes == 0 &&
            (g_str_has_prefix(*option, "-Xmx") || g_str_has_prefix(*option, "-XX:MaxHeapSize=")))
            fail_usage("'%s' leaves no heap. Give a size above 0", *option);
    }
}

void study_stored(tuning *state, const char *path, const char *given_flags)
{
    check_sizes(given_flags);
    gc_history *recording = state->profiled.history = read_recording(path);
    state->lives = lifetimes_read(recording);
    if (state->lives->count == 0)
        fail("%s has no lifetimes. Record them with: tenure run -XX:+RecordLifetimes -Xgcevents:FILE ...",
             path);
    g_autofree char *heap_flags = *given_flags != '\0' ? g_strdup(given_flags) : heap_flags_of(recording);
    gc_sizes sizes = sizes_for(recording, heap_flags);
    state->is_stored = true;
    state->run_ms = count_at(recording->stats, "uptime_ms");
    make_model(state, recording, &(gc_history){.is_log = state->mode->hotspot != NULL});
    state->untuned = growing_setting(sizes.initial.heap_bytes, sizes.max.heap_bytes, heap_flags);
    work defaults = model_predict(&state->calibrated, state->untuned, INFINITY);
    if (!isfinite(defaults.cost_ms) || state->lives->peak_live_bytes > (double)sizes.max.heap_bytes)
        fail("%s MiB is alive at once in %s, which is too much for a heap of %s. Give a larger one: -- "
             "-Xmx...",
             figure(state->lives->peak_live_bytes / (1 << 20)).text, path,
             size_option(sizes.max.heap_bytes).text);
    choose_heap(state, heap_flags, sizes.max.heap_bytes, defaults.heap_bytes);
    if (state->lives->allocated_bytes > MOST_REPLAYED_HEAPS * (double)state->heap_bytes) {
        take_steady_state(state, state->run_ms / 4, INFINITY, state->lives->allocated_bytes);
        state->untuned = default_setting(heap_round_up(defaults.heap_bytes));
        defaults = model_predict(&state->calibrated, state->untuned, INFINITY);
    }
    add_defaults(state, heap_flags)->predicted = defaults;
    goal_set_budget(&state->goal, &defaults, state->run_ms);
    if (state->goal.kind == GOAL_GC_TIME) /* the rest need not be replayed to their end */
        state->goal.most_ms = defaults.cost_ms;
}
