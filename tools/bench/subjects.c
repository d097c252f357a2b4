/* The programs of the benchmark. A Java file's opening comments give its options and the jars that it needs.
 */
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

/* The jar that a program needs and that is not installed, or NULL. The caller frees it. */
static char *missing_jar(const java_command *command)
{
    for (char **option = command->options; *option != NULL; option++) {
        g_auto(GStrv) paths = g_strsplit(*option, ":", -1);
        for (char **path = paths; *path != NULL; path++)
            if (g_str_has_suffix(*path, ".jar") && !g_file_test(*path, G_FILE_TEST_EXISTS))
                return g_strdup(*path);
    }
    return NULL;
}

/* `added` lacks only its command. One that cannot run joins no group, and gives false. */
static bool add_subject(GPtrArray *subjects, subject added, const char *line)
{
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(line, NULL, &words, NULL))
        fail("cannot read the command line of %s: %s", added.name, line);
    added.command = java_command_parse(words);
    g_autofree char *missing = missing_jar(added.command);
    if (missing != NULL) {
        note("skipping %s: %s is not installed", added.name, missing);
        added.groups = 0;
    }
    g_ptr_array_add(subjects, g_memdup2(&added, sizeof added));
    return missing == NULL;
}

static unsigned workload_groups(const char *name)
{
    if (g_strv_contains((const char *[]){"Compute", "Scratch", NULL}, name))
        return QUIET;
    return g_strv_contains((const char *[]){"Trees", "Search", "Graph", "Window", NULL}, name)
               ? COLLECTING | TWINS
               : COLLECTING;
}

/* What follows `marker` in the opening comments, or NULL. */
static const char *directive(char *const *lines, const char *marker)
{
    for (; *lines != NULL && g_str_has_prefix(*lines, "//"); lines++)
        if (g_str_has_prefix(*lines, marker))
            return *lines + strlen(marker);
    return NULL;
}

static char *class_path(const char *classes, char *const *lines)
{
    GString *path = g_string_new(classes);
    g_auto(GStrv) words = g_strsplit(directive(lines, "// jars:") ?: "", " ", -1);
    for (char **word = words; *word != NULL; word++)
        if (g_str_has_suffix(*word, ".jar"))
            g_string_append_printf(path, ":/usr/share/java/%s", *word);
    return g_string_free(path, FALSE);
}

/* In multiples of its smallest heap, and with no options for sizes at all. */
static void add_in_each_heap(GPtrArray *subjects, const subject *program, const char *line,
                             double smallest_mib)
{
    static const struct {
        subject_group group;
        double factor; /* 0: no options */
    } heaps[] = {{TIGHT_HEAP, 1.5}, {MEDIUM_HEAP, 3}, {ROOMY_HEAP, 6}, {DEFAULT_HEAP, 0}};
    g_autoptr(GRegex) own_sizes = g_regex_new("-Xm[snx]\\S+", 0, 0, NULL);
    g_autofree char *unsized = g_regex_replace_literal(own_sizes, line, -1, 0, "", 0, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(heaps); i++) {
        subject resized = *program;
        resized.groups = heaps[i].group | (program->groups & HELD_OUT);
        resized.remark =
            heaps[i].factor > 0 ? g_strdup_printf(" -Xmx%.0fm", heaps[i].factor * smallest_mib) : "";
        g_autofree char *sized = g_strconcat(resized.remark, " ", unsized, NULL);
        add_subject(subjects, resized, sized);
    }
}

/* `classes` is a folder of the build. With no `groups`, each file's name decides. */
static void add_java_files(GPtrArray *subjects, const char *folder, const char *classes, unsigned groups)
{
    g_autofree char *pattern = g_strdup_printf(BENCH_SOURCES "/%s/*.java", folder);
    glob_t paths = {0};
    glob(pattern, 0, NULL, &paths);
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        g_auto(GStrv) lines = read_lines(paths.gl_pathv[i]);
        const char *flags = directive(lines, "// flags:");
        if (flags == NULL)
            continue;
        char *name = g_path_get_basename(paths.gl_pathv[i]);
        *strrchr(name, '.') = '\0';
        g_autofree char *path = class_path(classes, lines);
        g_autofree char *line = g_strdup_printf("%s -cp %s %s", flags, path, name);
        subject added = {
            name, g_path_get_basename(folder), groups ?: workload_groups(name), NULL, BENCH_BUILD, NULL};
        const char *smallest = directive(lines, "// smallest heap:");
        if (add_subject(subjects, added, line) && smallest != NULL)
            add_in_each_heap(subjects, &added, line, g_ascii_strtod(smallest, NULL));
    }
    globfree(&paths);
}

static void add_jobs(GPtrArray *subjects)
{
    g_auto(GStrv) lines = read_lines(BENCH_SOURCES "/jobs/jobs.txt");
    for (char **line = lines; *line != NULL; line++) {
        g_auto(GStrv) parts = g_strsplit(*line, ": ", 2);
        if (**line != '#' && g_strv_length(parts) == 2)
            add_subject(subjects,
                        (subject){g_strdup(parts[0]), "jobs", JOBS, NULL, BENCH_SOURCES "/jobs", NULL},
                        parts[1]);
    }
}

GPtrArray *subjects_load(void)
{
    GPtrArray *subjects = g_ptr_array_new();
    add_java_files(subjects, "workloads", "workloads", 0);
    add_java_files(subjects, "programs/shapes", "programs", SHAPES);
    add_java_files(subjects, "programs/held-out-shapes", "programs", SHAPES | HELD_OUT);
    add_jobs(subjects);
    add_java_files(subjects, "programs/long", "programs", LONG);
    add_java_files(subjects, "programs/held-out", "programs", LONG | HELD_OUT);
    add_java_files(subjects, "programs/kernels", "programs", KERNELS);
    add_java_files(subjects, "programs/server", "programs", SERVER);
    add_java_files(subjects, "startup", "workloads", STARTUP);
    return subjects;
}
