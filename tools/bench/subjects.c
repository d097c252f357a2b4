/* The programs of the benchmark. A Java file's first line gives its options. */
#include "tools/base/messages.h"
#include "tools/bench/bench.h"

#include <glob.h>
#include <string.h>

static GStrv read_lines(const char *path)
{
    g_autofree char *text = NULL;
    g_autoptr(GError) error = NULL;
    if (!g_file_get_contents(path, &text, NULL, &error))
        fail("%s", error->message);
    return g_strsplit(text, "\n", -1);
}

static void add_subject(GPtrArray *subjects, const char *name, unsigned groups, const char *line,
                        const char *directory)
{
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(line, NULL, &words, NULL))
        fail("cannot read the command line of %s: %s", name, line);
    subject added = {g_strdup(name), groups, java_command_parse(words), directory};
    g_ptr_array_add(subjects, g_memdup2(&added, sizeof added));
}

static unsigned workload_groups(const char *name)
{
    if (g_strv_contains((const char *[]){"Compute", "Scratch", NULL}, name))
        return QUIET;
    return g_strv_contains((const char *[]){"Trees", "Search", "Graph", "Window", NULL}, name)
               ? COLLECTING | TWINS
               : COLLECTING;
}

static void add_java_files(GPtrArray *subjects, const char *pattern, bool is_startup)
{
    static const char marker[] = "// flags:";
    glob_t paths = {0};
    glob(pattern, 0, NULL, &paths);
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        g_auto(GStrv) lines = read_lines(paths.gl_pathv[i]);
        if (lines[0] == NULL || !g_str_has_prefix(lines[0], marker))
            continue;
        g_autofree char *name = g_path_get_basename(paths.gl_pathv[i]);
        *strrchr(name, '.') = '\0';
        g_autofree char *line = g_strdup_printf("%s -cp workloads %s", lines[0] + strlen(marker), name);
        add_subject(subjects, name, is_startup ? STARTUP : workload_groups(name), line, BENCH_BUILD);
    }
    globfree(&paths);
}

/* The jar that a job needs and that is not installed, or NULL. */
static const char *missing_jar(const java_command *command)
{
    for (char **option = command->options; *option != NULL; option++)
        if (g_str_has_suffix(*option, ".jar") && !g_file_test(*option, G_FILE_TEST_EXISTS))
            return *option;
    return NULL;
}

static void add_jobs(GPtrArray *subjects)
{
    g_auto(GStrv) lines = read_lines(BENCH_SOURCES "/jobs/jobs.txt");
    for (char **line = lines; *line != NULL; line++) {
        g_auto(GStrv) parts = g_strsplit(*line, ": ", 2);
        if (**line == '#' || g_strv_length(parts) < 2)
            continue;
        add_subject(subjects, parts[0], JOBS, parts[1], BENCH_SOURCES "/jobs");
        subject *job = subjects->pdata[subjects->len - 1];
        if (missing_jar(job->command) != NULL) {
            note("skipping %s: %s is not installed", job->name, missing_jar(job->command));
            job->groups = 0;
        }
    }
}

GPtrArray *subjects_load(void)
{
    GPtrArray *subjects = g_ptr_array_new();
    add_java_files(subjects, BENCH_SOURCES "/workloads/*.java", false);
    add_jobs(subjects);
    add_java_files(subjects, BENCH_SOURCES "/startup/*.java", true);
    return subjects;
}
