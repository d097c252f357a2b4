/* `tenure-bench`: runs the chosen contests and prints ratios of medians. Contests that need the same runs
 * share them. */
#include "tools/base/command_line.h"
#include "tools/base/messages.h"
#include "tools/base/table.h"
#include "tools/bench/bench.h"
#include "tools/measure/child.h"
#include "tools/measure/statistics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The parts that are not contests between whole programs. */
static const struct {
    const char *name, *description;
    void (*measure)(const session *bench);
} studies[] = {
    {"sizes", "the cost of a temporary by its size, with early free on and off", temporaries_measure},
    {"scaling", "pauses and marking beside 50 MiB to 5 GiB of live data", scaling_measure},
    {"collectors", "each collector's time in three times the smallest heap", collectors_measure},
};

static bool is_study(const char *part)
{
    for (size_t i = 0; i < G_N_ELEMENTS(studies); i++)
        if (strcmp(part, studies[i].name) == 0)
            return true;
    return false;
}

#define AS_LABEL(NAME, label) label,
static const char *const measure_labels[] = {MEASURES(AS_LABEL)};

static bool can_be_held(const contest *match)
{
    for (const contender *const *side = match->sides; *side != NULL; side++)
        if (!runner_is_present((*side)->runner))
            return false;
    return true;
}

static GPtrArray *choose_contests(char **parts)
{
    for (char **part = parts; *part != NULL; part++) {
        const contest *match = contests;
        while (strcmp(match->part, *part) != 0 && !is_study(*part))
            if ((++match)->part == NULL)
                fail_usage("there is no part '%s'", *part);
    }
    GPtrArray *chosen = g_ptr_array_new();
    for (const contest *match = contests; match->part != NULL; match++)
        if ((*parts == NULL || g_strv_contains((const char **)parts, match->part)) && can_be_held(match))
            g_ptr_array_add(chosen, (void *)match);
    return chosen;
}

static bool is_named(const subject *program, const char *name)
{
    return g_ascii_strcasecmp(program->name, name) == 0 || strcmp(program->family, name) == 0;
}

static GPtrArray *choose_subjects(const char *comma_separated)
{
    GPtrArray *subjects = subjects_load();
    if (comma_separated == NULL)
        return subjects;
    GPtrArray *chosen = g_ptr_array_new();
    g_auto(GStrv) names = g_strsplit(comma_separated, ",", -1);
    for (char **name = names; *name != NULL; name++) {
        bool is_known = false;
        for (size_t i = 0; i < subjects->len; i++) {
            if (!is_named(subjects->pdata[i], *name))
                continue;
            is_known = true;
            if (!g_ptr_array_find(chosen, subjects->pdata[i], NULL))
                g_ptr_array_add(chosen, subjects->pdata[i]);
        }
        if (!is_known)
            fail_usage("there is no program '%s'", *name);
    }
    return chosen;
}

static void run_subject(const session *bench, const subject *program, const GPtrArray *chosen)
{
    size_t first = bench->all_series->len;
    for (size_t i = 0; i < chosen->len; i++) {
        const contest *match = chosen->pdata[i];
        for (const contender *const *side = match->sides; *side != NULL && (match->groups & program->groups);
             side++)
            series_find(bench, program, *side);
    }
    series_take_turns(bench, first);
}

/* Returns ours over the best rival's, or just ours when there is no rival. */
static double add_subject_row(table *rows, const session *bench, const contest *match, const subject *program)
{
    table_row(rows, "%s%s%s", program->name, program->remark ?: "",
              program->groups & HELD_OUT ? " (held out)" : "");
    double ours = NAN, best = NAN;
    for (const contender *const *side = match->sides; *side != NULL; side++) {
        series *runs = series_find(bench, program, *side);
        double median = series_median(runs, match->measure);
        table_cells(rows, "%s", runs->failure != NULL ? "failed" : figure(median).text);
        if (side == match->sides)
            ours = median;
        else
            best = fmin(best, median);
    }
    if (match->sides[1] == NULL)
        return ours;
    table_cells(rows, "%s", figure(ours / best).text);
    return ours / best;
}

static void print_contest(const session *bench, const contest *match)
{
    const GPtrArray *subjects = bench->subjects;
    g_autoptr(table) rows = table_new(1);
    table_row(rows, "%s: %s", match->part, measure_labels[match->measure]);
    for (const contender *const *side = match->sides; *side != NULL; side++)
        table_cells(rows, "%s", (*side)->name);
    if (match->sides[1] != NULL)
        table_cells(rows, "ratio");

    g_autoptr(GArray) results = samples_new(), held_out = samples_new();
    size_t count = 0;
    for (size_t i = 0; i < subjects->len; i++) {
        const subject *program = subjects->pdata[i];
        if ((program->groups & match->groups) == 0)
            continue;
        double result = add_subject_row(rows, bench, match, program);
        count++;
        if (!isfinite(result) || result <= 0)
            continue;
        samples_add(results, result);
        if (program->groups & HELD_OUT)
            samples_add(held_out, result);
    }
    if (count == 0)
        return;
    table_print(rows, stdout);
    printf("geometric mean %s over %u of %zu, worst %s", figure(samples_geometric_mean(results)).text,
           results->len, count, figure(samples_percentile(results, 100)).text);
    if (held_out->len > 0)
        printf("; %s over the %u held out", figure(samples_geometric_mean(held_out)).text, held_out->len);
    printf("%s%s\n\n", match->target != NULL ? "; the target is " : "",
           match->target != NULL ? match->target : "");
}

static char *describe_parts(void)
{
    GString *text = g_string_new("Parts:");
    for (const contest *match = contests; match->part != NULL; match++) {
        g_string_append_printf(text, "\n  %-10s %s: %s", match->part, measure_labels[match->measure],
                               match->sides[0]->name);
        for (size_t i = 1; match->sides[i] != NULL; i++)
            g_string_append_printf(text, i == 1 ? " against %s" : ", %s", match->sides[i]->name);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(studies); i++)
        g_string_append_printf(text, "\n  %-10s %s", studies[i].name, studies[i].description);
    return g_string_free(text, FALSE);
}

int main(int argc, char **argv)
{
    g_set_prgname("tenure-bench");
    int repeats = 3;
    double limit_s = 600;
    char *only = NULL;
    const GOptionEntry options[] = {
        {"runs", 'n', 0, G_OPTION_ARG_INT, &repeats, "Runs of each program on each contender (default: 3)",
         "N"},
        {"only", 0, 0, G_OPTION_ARG_FILENAME, &only, "Run only these programs, or folders of them",
         "Trees,h2,kernels,..."},
        {"timeout", 0, 0, G_OPTION_ARG_DOUBLE, &limit_s, "Stop a run after this long (default: 600)",
         "SECONDS"},
        {0},
    };
    g_autofree char *notes = describe_parts();
    g_auto(GStrv) parts = command_line_parse(
        argc, argv,
        &(command_syntax){"[PART...]", "Measures Tenure beside other runtimes. Lower is better.", notes,
                          options, NULL});
    if (repeats < 1 || repeats > 1000)
        fail_usage("-n must be from 1 to 1000");

    runners_choose_jdk();
    GPtrArray *subjects = choose_subjects(only), *chosen = choose_contests(parts), *all = g_ptr_array_new();
    session bench = {subjects, repeats, limit_s, all};
    for (size_t i = 0; i < subjects->len; i++)
        run_subject(&bench, subjects->pdata[i], chosen);
    for (size_t i = 0; i < chosen->len; i++)
        print_contest(&bench, chosen->pdata[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(studies) && !child_interrupted(); i++)
        if (*parts == NULL ? only == NULL : g_strv_contains((const char **)parts, studies[i].name))
            studies[i].measure(&bench);

    bool any_failed = false;
    for (size_t i = 0; i < all->len; i++)
        any_failed |= ((series *)all->pdata[i])->failure != NULL;
    return child_interrupted() ? EXIT_INTERRUPTED : any_failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
