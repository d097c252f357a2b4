#include "tools/measure/experiment.h"

#include "tools/base/files.h"
#include "tools/base/messages.h"
#include "tools/launch/redirect.h"
#include <string.h>

#define MAX_WARM_UPS 1000

static void take_program(experiment *setup, bool is_command, bool is_stored)
{
    char **words = setup->words;
    if (!is_command && g_strv_length(words) > 1 &&
        g_regex_match_simple("(^|/)(java|tenure)$", words[0], 0, 0))
        fail_usage("leave out '%s': after -- come only java's options, the program and its arguments",
                   g_strcmp0(words[1], "run") == 0 ? "tenure run" : words[0]);
    setup->command = is_command ? java_command_around(words) : java_command_parse(words);
    setup->unwanted = is_command ? g_new0(char *, 1) : NULL;
    if (is_stored && (setup->command->program[0] != NULL || is_command || setup->service.load != NULL ||
                      setup->metric.pattern != NULL))
        fail_usage(
            "--from runs nothing, so it takes no program, load or metric. After -- come only heap sizes");
    if (!is_stored && setup->command->program[0] == NULL)
        fail_usage(is_command ? "name a command after --"
                              : "name a program after --, as you would for tenure run");
}

static void check_service(service_plan *service, const char *warm_ups)
{
    guint64 count = 1;
    if (service->load == NULL && (service->ready != NULL || warm_ups != NULL))
        fail_usage("%s needs --load", service->ready != NULL ? "--ready" : "--warm-up");
    if (service->load != NULL && service->load[strspn(service->load, " \t\n")] == '\0')
        fail_usage("--load needs a command, and this one is empty");
    if (warm_ups != NULL && !g_ascii_string_to_unsigned(warm_ups, 10, 0, MAX_WARM_UPS, &count, NULL))
        fail_usage("--warm-up is a number of loads from 0 to %d, not '%s'", MAX_WARM_UPS, warm_ups);
    service->warm_ups = (int)count;
}

experiment experiment_parse(int argc, char **argv, const experiment_syntax *syntax)
{
    experiment setup = {.time_limit_s = 600};
    gboolean is_command = FALSE;
    g_autofree char *warm_ups = NULL, *metric = NULL, *better = NULL;
    const GOptionEntry shared[] = {
        {"json", 0, 0, G_OPTION_ARG_FILENAME, &setup.json_path, "Also write the results as JSON", "FILE"},
        {"timeout", 0, 0, G_OPTION_ARG_DOUBLE, &setup.time_limit_s,
         "Stop a run after this long (default: 600)", "SECONDS"},
        {"status", 0, 0, G_OPTION_ARG_INT, &setup.expected_status,
         "The program's normal exit status (default: 0)", "N"},
        {"exec", 0, 0, G_OPTION_ARG_NONE, &is_command, "The program is a script or tool that starts java",
         NULL},
        /* A row without a name ends the list. */
        {syntax->judges ? "load" : NULL, 0, 0, G_OPTION_ARG_FILENAME, &setup.service.load,
         "The program is a service: measure it while this runs", "COMMAND"},
        {"ready", 0, 0, G_OPTION_ARG_FILENAME, &setup.service.ready,
         "Repeat this until it succeeds, before any load", "COMMAND"},
        {"warm-up", 0, 0, G_OPTION_ARG_FILENAME, &warm_ups, "Loads before the one that counts (default: 1)",
         "N"},
        {"metric", 0, 0, G_OPTION_ARG_FILENAME, &metric,
         "Judge by the number that its group finds in the output", "REGEX"},
        {"better", 0, 0, G_OPTION_ARG_FILENAME, &better, "Which way the metric is better (default: lower)",
         "lower|higher"},
        {0},
    };
    setup.words =
        command_line_parse(argc, argv,
                           &(command_syntax){"-- [JAVA OPTIONS] PROGRAM [ARGUMENTS]", syntax->summary,
                                             syntax->notes, syntax->options, shared});
    redirection_cancel();
    check_service(&setup.service, warm_ups);
    setup.metric = metric_parse(metric, better);
    take_program(&setup, is_command, syntax->stored != NULL && *syntax->stored != NULL);
    if (!(setup.time_limit_s > 0))
        fail_usage("--timeout must be above 0");
    result_check_writable(setup.json_path);
    return setup;
}

void experiment_clear(experiment *setup)
{
    g_strfreev(setup->words);
    java_command_free(setup->command);
    g_free(setup->json_path);
    g_strfreev(setup->unwanted);
    g_free(setup->service.load);
    g_free(setup->service.ready);
    g_clear_pointer(&setup->metric.pattern, g_regex_unref);
}

char *experiment_remove_options(experiment *setup, const char *const *prefixes)
{
    if (setup->unwanted != NULL) {
        g_autoptr(GStrvBuilder) all = g_strv_builder_new();
        add_words(all, setup->unwanted);
        add_words(all, (char *const *)prefixes);
        g_strfreev(setup->unwanted);
        setup->unwanted = g_strv_builder_end(all);
    }
    return java_command_remove_options(setup->command, prefixes);
}

void experiment_remove_collector(experiment *setup)
{
    static const char *const prefixes[] = {
        "-Xgc",         "-XX:+UseSerialGC",     "-XX:+UseParallelGC", "-XX:+UseG1GC", "-XX:+UseZGC", "-Xlog",
        "-XX:+PrintGC", "-XX:+UseShenandoahGC", "-XX:+UseEpsilonGC",  "-verbose",     NULL};
    g_autofree char *removed = experiment_remove_options(setup, prefixes);
    if (*removed != '\0')
        note("leaving out %s: each run gets its own collector and log", removed);
}

trial_request experiment_request(const experiment *setup, const vm_mode *mode, uint64_t heap_bytes)
{
    return (trial_request){.command = setup->command,
                           .mode = mode,
                           .heap_bytes = heap_bytes,
                           .directory = setup->directory,
                           .time_limit_s = setup->time_limit_s,
                           .expected_status = setup->expected_status,
                           .unwanted = setup->unwanted,
                           .restored = setup->restored,
                           .service = setup->service,
                           .metric = setup->metric};
}

/* The values of properties often hold passwords, and results get passed around. In a word that is a
 * script, only its shell knows where a value ends, so all the rest of the word goes. */
static json_t *command_to_show(const experiment *setup)
{
    g_auto(GStrv) words = g_strdupv(setup->words);
    for (char **word = words; *word != NULL; word++) {
        const char *equals = strchr(strstr(*word, "-D") ?: "", '=');
        if (equals != NULL) {
            g_autofree char *whole = *word;
            *word = g_strdup_printf("%.*s=...", (int)(equals - whole), whole);
        }
    }
    return json_text_array(words);
}

json_t *experiment_document(const experiment *setup, const char *format, int version)
{
    json_t *document =
        json_pack("{ss si ss so sb}", "format", format, "version", version, "tenure", TENURE_VERSION,
                  "command", command_to_show(setup), "interrupted", child_interrupted());
    if (setup->service.load != NULL)
        json_object_set_new(document, "service", json_pack("{si}", "warm_ups", setup->service.warm_ups));
    if (setup->metric.pattern != NULL)
        json_object_set_new(document, "metric",
                            json_pack("{so ss}", "pattern",
                                      json_text(g_regex_get_pattern(setup->metric.pattern)), "better",
                                      setup->metric.higher_is_better ? "higher" : "lower"));
    return document;
}
