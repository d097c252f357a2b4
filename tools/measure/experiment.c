#include "tools/measure/experiment.h"

#include "tools/base/files.h"
#include "tools/base/messages.h"
#include <string.h>

experiment experiment_parse(int argc, char **argv, const char *summary, const char *notes,
                            const GOptionEntry *options)
{
    experiment setup = {.time_limit_s = 600};
    const GOptionEntry shared[] = {
        {"json", 0, 0, G_OPTION_ARG_FILENAME, &setup.json_path, "Also write the results as JSON", "FILE"},
        {"timeout", 0, 0, G_OPTION_ARG_DOUBLE, &setup.time_limit_s,
         "Stop a run after this long (default: 600)", "SECONDS"},
        {"status", 0, 0, G_OPTION_ARG_INT, &setup.expected_status,
         "The program's normal exit status (default: 0)", "N"},
        {0},
    };
    setup.words = command_line_parse(
        argc, argv,
        &(command_syntax){"-- [JAVA OPTIONS] PROGRAM [ARGUMENTS]", summary, notes, options, shared});
    if (g_strv_length(setup.words) > 1 && g_regex_match_simple("(^|/)(java|tenure)$", setup.words[0], 0, 0))
        fail_usage("leave out '%s': after -- come only java's options, the program and its arguments",
                   g_strcmp0(setup.words[1], "run") == 0 ? "tenure run" : setup.words[0]);
    setup.command = java_command_parse(setup.words);
    if (setup.command->program[0] == NULL)
        fail_usage("name a program after --, as you would for tenure run");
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
}

char *experiment_remove_options(experiment *setup, const char *const *prefixes)
{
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
                           .expected_status = setup->expected_status};
}

/* The values of properties often hold passwords, and results get passed around. */
static json_t *command_to_show(const experiment *setup)
{
    g_auto(GStrv) words = g_strdupv(setup->words);
    for (char **word = words; *word != NULL; word++) {
        if (g_str_has_prefix(*word, "-D") && strchr(*word, '=') != NULL) {
            g_autofree char *whole = *word;
            *word = g_strdup_printf("%.*s=...", (int)strcspn(whole, "="), whole);
        }
    }
    return json_text_array(words);
}

json_t *experiment_document(const experiment *setup, const char *format, int version)
{
    return json_pack("{ss si ss so sb}", "format", format, "version", version, "tenure", TENURE_VERSION,
                     "command", command_to_show(setup), "interrupted", child_interrupted());
}
