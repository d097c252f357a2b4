#include "tools/measure/trial.h"

#include "tools/base/files.h"
#include "tools/base/messages.h"
#include "tools/base/table.h"
#include "tools/launch/redirect.h"
#include "tools/measure/run_logs.h"
#include <math.h>
#include <string.h>
#include <unistd.h>

#define SHOWN_BYTES 2000
#define EXIT_OPTION "-XX:+ExitOnOutOfMemoryError"

static GStrv added_options(const trial_request *request)
{
    g_autoptr(GStrvBuilder) options = g_strv_builder_new();
    if (request->unwanted != NULL)
        add_words(options, request->command->options);
    else if (!g_strv_contains((const char *const *)request->command->options, "-XX:-ExitOnOutOfMemoryError"))
        g_strv_builder_add(options, EXIT_OPTION);
    add_words(options, request->mode->options);
    add_words(options, request->options);
    if (request->heap_bytes != 0) {
        add_option(options, "-Xms%s", size_option(request->heap_bytes).text);
        add_option(options, "-Xmx%s", size_option(request->heap_bytes).text);
    }
    /* Its warnings would go to standard output, and be taken for the program's. */
    if (request->mode->hotspot != NULL)
        g_strv_builder_add_many(options, "-Xlog:all=off:stdout", "-Xlog:all=warning:stderr", NULL);
    if (!request->unobserved)
        run_logs_request(request, options);
    return g_strv_builder_end(options);
}

static GStrv command_line_for(const trial_request *request, char *const *options)
{
    if (request->unwanted == NULL)
        return java_command_line(request->command, request->mode->hotspot, options);
    GStrv line = g_strdupv(request->command->program);
    g_autofree char *name = line[0];
    if ((line[0] = g_find_program_in_path(name)) == NULL)
        fail("cannot start %s: there is no such executable file", name);
    return line;
}

static void launch(const trial_request *request, trial *run)
{
    g_autofree char *taken_path = scratch_path("taken");
    g_auto(GStrv) options = added_options(request);
    g_auto(GStrv) line = command_line_for(request, options);
    g_auto(GStrv) environment = NULL;
    if (request->unwanted != NULL)
        environment =
            redirection_environment(&(redirection){request->mode->hotspot != NULL, options, request->unwanted,
                                                   taken_path, (char *[]){EXIT_OPTION, NULL}});
    child_request child = {.argv = line,
                           .directory = request->directory,
                           .time_limit_s = request->time_limit_s,
                           .shares_input = true,
                           .environment = environment,
                           .family = environment != NULL ? CHILD_WITH_DESCENDANTS : CHILD_WITH_GROUP};
    run->child = request->service.load != NULL ? service_measure(&request->service, child, &run->served)
                                               : child_run(&child);
    if (g_file_get_contents(taken_path, &run->taken, NULL, NULL))
        g_strchomp(run->taken);
    unlink(taken_path);
}

static bool ran_out_of_heap(const trial *run)
{
    static const char *const signs[] = {"OutOfMemoryError: Java heap space",
                                        "OutOfMemoryError: GC overhead limit", "Too small maximum heap",
                                        "GC triggered before VM initialization"};
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        if (strstr(run->child.output, signs[i]) != NULL || strstr(run->child.errors, signs[i]) != NULL)
            return true;
    g_autoptr(json_t) last = run->history != NULL ? event_list_last(run->history->events) : NULL;
    return event_is(last, "out_of_memory");
}

/* It stood still for the collector for most of its time, or collecting is most of what it did. */
static bool is_thrashing(const trial *run)
{
    const child_result *child = &run->child;
    return (run->history != NULL && history_lost_ms(run->history) > child->wall_ms / 2) ||
           (trial_statistic(run, "collector_ms") > child->cpu_ms / 2 && child->cpu_ms > child->wall_ms / 10);
}

static trial_outcome classify(const trial *run, int expected_status)
{
    const child_result *child = &run->child;
    if (child->ending == CHILD_INTERRUPTED)
        return TRIAL_INTERRUPTED;
    if (child->ending == CHILD_EXITED && child->status == expected_status && expected_status == 0)
        return TRIAL_OK;
    if (ran_out_of_heap(run))
        return TRIAL_OUT_OF_MEMORY;
    if (child->ending == CHILD_TIMED_OUT)
        return is_thrashing(run) ? TRIAL_THRASHING : TRIAL_TIMED_OUT;
    return child->ending == CHILD_EXITED && child->status == expected_status ? TRIAL_OK : TRIAL_FAILED;
}

static void read_metric(const trial_request *request, trial *run)
{
    const child_result *load = &run->served.last_command;
    const char *texts[] = {load->output, load->errors, run->child.output, run->child.errors};
    run->metric.value = NAN;
    for (size_t i = 0; i < G_N_ELEMENTS(texts) && isnan(run->metric.value); i++)
        run->metric = metric_read(&request->metric, texts[i] ?: "");
    if (!isnan(run->metric.value))
        return;
    trial_show_output(run);
    fail("in %s, --metric '%s' finds no number in the last 64 KiB of the output", request->mode->name,
         g_regex_get_pattern(request->metric.pattern));
}

static void tell_of_taken_options(const trial *run, const char *restored)
{
    static bool was_said;
    g_auto(GStrv) words = g_strsplit(run->taken ?: "", " ", -1);
    g_autoptr(GString) lost = g_string_new(NULL);
    for (char **word = words; *word != NULL; word++)
        if (restored == NULL || !g_str_has_prefix(*word, restored))
            g_string_append_printf(lost, " %s", *word);
    if (lost->len > 0 && !was_said)
        note("leaving out the command's%s: each run gets its own", lost->str);
    was_said |= lost->len > 0;
}

trial trial_run(const trial_request *request)
{
    trial run = {0};
    launch(request, &run);
    tell_of_taken_options(&run, request->restored);
    g_autoptr(GError) error = NULL;
    if (!request->unobserved && run.child.ending != CHILD_INTERRUPTED)
        run_logs_read(request, &run, &error);
    run.outcome = classify(&run, request->service.load != NULL ? 0 : request->expected_status);
    if (run.outcome == TRIAL_OK && error != NULL)
        fail("the run in %s left no whole record of its collections: %s\n%s", request->mode->name,
             error->message, run.child.errors);
    if (run.outcome == TRIAL_OK && request->metric.pattern != NULL)
        read_metric(request, &run);
    return run;
}

void trial_clear(trial *run)
{
    child_result_clear(&run->child);
    service_run_clear(&run->served);
    g_clear_pointer(&run->history, history_free);
    g_clear_pointer(&run->whole, history_free);
    g_clear_pointer(&run->taken, g_free);
}

void trial_pass_on_warnings(const trial *run, const char *context)
{
    static GHashTable *said;
    said = said ?: g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GRegex) regex = g_regex_new("^Tenure VM warning: ((\\S+ \\S+).*)\\. In effect: .*",
                                          G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, run->child.errors, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *warning = g_match_info_fetch(match, 1);
        if (g_hash_table_add(said, g_match_info_fetch(match, 2))) /* the option and the verb; sizes vary */
            note("in %s, %s", context, warning);
    }
}

double trial_statistic(const trial *run, const char *key)
{
    return run->history != NULL ? number_at(run->history->stats, key) : NAN;
}

double trial_copied_bytes(const trial *run)
{
    gc_collector collector;
    if (run->history != NULL && gc_collector_parse(run->history->collector ?: "", &collector) &&
        !gc_collector_describe(collector)->moves)
        return 0;
    return trial_statistic(run, "survived_bytes") + trial_statistic(run, "promoted_bytes");
}

const char *trial_outcome_name(trial_outcome outcome)
{
    static const char *const names[] = {
        [TRIAL_OK] = "ok",
        [TRIAL_OUT_OF_MEMORY] = "out_of_memory",
        [TRIAL_THRASHING] = "thrashing",
        [TRIAL_TIMED_OUT] = "timed_out",
        [TRIAL_FAILED] = "failed",
        [TRIAL_INTERRUPTED] = "interrupted",
    };
    return names[outcome];
}

char *trial_describe(const trial *run)
{
    const child_result *child = &run->child;
    if (run->served.mishap != NULL && (run->outcome == TRIAL_FAILED || run->outcome == TRIAL_TIMED_OUT))
        return g_strdup(run->served.mishap);
    switch (run->outcome) {
    case TRIAL_OK:
        return g_strdup("runs");
    case TRIAL_OUT_OF_MEMORY:
        return g_strdup("runs out of memory");
    case TRIAL_THRASHING:
        return g_strdup_printf("thrashes (%.0f collections, stopped after %.1f s)",
                               trial_statistic(run, "collections"), child->wall_ms / 1e3);
    case TRIAL_TIMED_OUT:
        return g_strdup_printf("is still running after %.1f s, though not thrashing", child->wall_ms / 1e3);
    case TRIAL_FAILED:
        if (child->ending == CHILD_SIGNALLED)
            return g_strdup_printf("is killed by signal %d (%s)", child->status, strsignal(child->status));
        return g_strdup_printf("fails with exit status %d, and not for lack of heap", child->status);
    default:
        return g_strdup("was interrupted");
    }
}

static void show_end(const char *said)
{
    if (strlen(said) > SHOWN_BYTES)
        said = strchr(said + strlen(said) - SHOWN_BYTES, '\n') ?: said + strlen(said) - SHOWN_BYTES;
    fprintf(stderr, "%s%s", said, *said == '\0' || g_str_has_suffix(said, "\n") ? "" : "\n");
}

/* A server, or a tool that loads one, may give its reason on either stream. */
static void show_both_streams(const char *name, const child_result *speaker)
{
    if (*speaker->output != '\0' || *speaker->errors != '\0')
        fprintf(stderr, "The last output of %s:\n", name);
    show_end(speaker->output);
    show_end(speaker->errors);
}

void trial_show_output(const trial *run)
{
    progress_clear();
    if (run->served.to_ms == 0) {
        show_end(*run->child.errors != '\0' ? run->child.errors : run->child.output);
        return;
    }
    show_both_streams("the service", &run->child);
    if (run->served.last_command.output != NULL)
        show_both_streams(run->served.was_ready ? "the load" : "--ready", &run->served.last_command);
}

void trial_fail(const trial *run, const char *context)
{
    static const char *const remedies[TRIAL_INTERRUPTED + 1] = {
        [TRIAL_OUT_OF_MEMORY] = " Give it a larger -Xmx.",
        [TRIAL_THRASHING] = " Give it a larger -Xmx, or a longer --timeout.",
        [TRIAL_TIMED_OUT] = " Give it a longer --timeout.",
        [TRIAL_FAILED] = " If that is its normal end, say so with --status.",
    };
    trial_show_output(run);
    g_autofree char *description = trial_describe(run);
    bool is_service = run->served.mishap != NULL;
    fail("in %s, the %s %s.%s", context, is_service ? "service" : "program", description,
         is_service && run->outcome == TRIAL_FAILED ? "" : remedies[run->outcome] ?: "");
}
