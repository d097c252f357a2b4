/* A comparison in Go's benchmark format, which benchstat reads. */
#include "tools/compare/comparison.h"

#include <math.h>
#include <string.h>
#include <sys/utsname.h>

/* benchstat splits at white space, '/' and '=', and takes a closing -N for a processor count. */
static char *name_part(const char *text)
{
    return g_strcanon(g_strdup(text), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._", '_');
}

/* From each mode's name to one that no other mode has, since benchstat pools the lines of one name.
 * A name that needs no change stays with its mode. */
static json_t *name_modes(const json_t *modes)
{
    json_t *names = json_object(), *mode;
    g_autoptr(json_t) taken = json_object();
    size_t i;
    json_array_foreach(modes, i, mode)
        json_object_set_new(taken, text_at(mode, "name"), json_true());
    json_array_foreach(modes, i, mode) {
        const char *given = text_at(mode, "name");
        g_autofree char *stem = name_part(given);
        g_autoptr(GString) name = g_string_new(stem);
        for (int number = 2; strcmp(stem, given) != 0 && json_object_get(taken, name->str) != NULL; number++)
            g_string_printf(name, "%s.%d", stem, number);
        json_object_set_new(taken, name->str, json_true());
        json_object_set_new(names, given, json_string(name->str));
    }
    return names;
}

static void add_benchmark_line(GString *text, const char *name, const json_t *run)
{
    static const struct {
        const char *key, *unit;
        double scale;
    } columns[] = {{"wall_ms", "ns/op", 1e6},         {"cpu_ms", "cpu-ns/op", 1e6},
                   {"collector_ms", "gc-ns/op", 1e6}, {"pause_total_ms", "pause-ns/op", 1e6},
                   {"stall_ms", "stall-ns/op", 1e6},  {"lost_ms", "lost-ns/op", 1e6},
                   {"collections", "GCs/op", 1},      {"peak_rss_bytes", "peak-RSS-bytes", 1},
                   {"allocated_bytes", "B/op", 1},    {"allocated_objects", "allocs/op", 1}};
    g_string_append_printf(text, "%s\t1", name);
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        if (!isnan(number_at(run, columns[i].key)))
            g_string_append_printf(text, "\t%.0f %s", number_at(run, columns[i].key) * columns[i].scale,
                                   columns[i].unit);
    if (!isnan(number_at(run, USERS_METRIC)))
        g_string_append_printf(text, "\t%.9g metric", number_at(run, USERS_METRIC));
    g_string_append_c(text, '\n');
}

char *comparison_benchstat(const json_t *document)
{
    struct utsname system;
    uname(&system);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "goos: linux\ngoarch: %s\npkg: tenure\n",
                    strcmp(system.machine, "x86_64") == 0 ? "amd64" : system.machine);
    g_autofree char *program = name_part(text_at(document, "program"));
    program[0] = g_ascii_toupper(program[0]);
    g_autoptr(json_t) mode_names = name_modes(json_object_get(document, "modes"));
    size_t i, j;
    json_t *summary, *run;
    json_array_foreach(json_object_get(document, "cells"), i, summary) {
        const char *mode = text_at(mode_names, text_at(summary, "mode"));
        g_autofree char *name =
            g_strdup_printf("Benchmark%s%s/heap=%.0fm/mode=%s", g_ascii_isupper(program[0]) ? "" : "Run",
                            program, count_at(summary, "heap_bytes") / (1 << 20), mode);
        json_array_foreach(json_object_get(summary, "runs"), j, run)
            add_benchmark_line(text, name, run);
    }
    return g_string_free(text, FALSE);
}
