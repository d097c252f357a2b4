/* `tenure-bench`: runs the chosen contests and prints ratios of medians. The contenders take turns on
 * each subject, and contests that need the same runs share them. */
#include "tools/base/command_line.h"
#include "tools/base/messages.h"
#include "tools/base/table.h"
#include "tools/bench/bench.h"
#include "tools/measure/child.h"
#include "tools/measure/statistics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Start-up is short and noisy, so it gets this many times the runs. */
#define STARTUP_FACTOR 10

/* The parts that are not contests between whole programs. */
static const struct {
    const char *name, *description;
    void (*measure)(int repeats, double time_limit_s);
} studies[] = {
    {"sizes", "the cost of a temporary by its size, with early free on and off", temporaries_measure},
    {"scaling", "pauses and marking beside 50 MiB to 5 GiB of live data", scaling_measure},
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

static series *find_series(GPtrArray *all, const subject *program, const contender *side)
{
    for (size_t i = 0; i < all->len; i++) {
        series *runs = all->pdata[i];
        if (runs->subject == program && runs->contender == side)
            return runs;
    }
    series *runs = g_memdup2(&(series){.subject = program, .contender = side}, sizeof *runs);
    if (side->memory_of != NULL)
        runs->memory_of = find_series(all, program, side->memory_of);
    for (measure which = 0; which < MEASURE_COUNT; which++)
        runs->samples[which] = samples_new();
    g_ptr_array_add(all, runs);
    return runs;
}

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

static gboolean is_named(const void *program, const void *name)
{
    return g_ascii_strcasecmp(((const subject *)program)->name, name) == 0;
}

static GPtrArray *choose_subjects(const char *comma_separated)
{
    GPtrArray *subjects = subjects_load();
    if (comma_separated == NULL)
        return subjects;
    GPtrArray *chosen = g_ptr_array_new();
    g_auto(GStrv) names = g_strsplit(comma_separated, ",", -1);
    for (char **name = names; *name != NULL; name++) {
        unsigned index;
        if (!g_ptr_array_find_with_equal_func(subjects, *name, is_named, &index))
            fail_usage("there is no program '%s'", *name);
        g_ptr_array_add(chosen, subjects->pdata[index]);
    }
    return chosen;
}

/* Whoever ran first would pay for cold files, and for memory that a virtual machine's host took back. */
static void warm_up(series *runs, double limit_s)
{
    progress("%s, warming up", runs->subject->name);
    series_run(runs, limit_s);
    for (measure which = 0; which < MEASURE_COUNT; which++)
        g_array_set_size(runs->samples[which], 0);
}

/* A figure counts only if every contender printed the same as the first. */
static void run_subject(GPtrArray *all, const subject *program, const GPtrArray *chosen, int repeats,
                        double limit_s)
{
    size_t first = all->len;
    for (size_t i = 0; i < chosen->len; i++) {
        const contest *match = chosen->pdata[i];
        for (const contender *const *side = match->sides; *side != NULL && (match->groups & program->groups);
             side++)
            find_series(all, program, *side);
    }
    size_t count = all->len - first;
    if (count > 0 && !child_interrupted())
        warm_up(all->pdata[first], limit_s);
    const series *reference = NULL;
    for (size_t turn = 0; turn < count * (size_t)repeats && !child_interrupted(); turn++) {
        series *runs = all->pdata[first + (turn + turn / count) % count];
        if (runs->failure != NULL)
            continue;
        progress("%s, round %zu of %d: %s", program->name, turn / count + 1, repeats, runs->contender->name);
        series_run(runs, limit_s);
        if (runs->output_digest == NULL)
            continue;
        reference = reference ?: runs;
        if (strcmp(reference->output_digest, runs->output_digest) != 0)
            fail("%s prints one thing on %s and another on %s", program->name, reference->contender->name,
                 runs->contender->name);
    }
    progress_clear();
}

/* Returns ours over the best rival's, or just ours when there is no rival. */
static double add_subject_row(table *rows, GPtrArray *all, const contest *match, const subject *program)
{
    table_row(rows, "%s", program->name);
    double ours = NAN, best = NAN;
    for (const contender *const *side = match->sides; *side != NULL; side++) {
        series *runs = find_series(all, program, *side);
        double median = runs->failure != NULL ? NAN : samples_median(runs->samples[match->measure]);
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

static void print_contest(GPtrArray *all, const contest *match, const GPtrArray *subjects)
{
    g_autoptr(table) rows = table_new(1);
    table_row(rows, "%s: %s", match->part, measure_labels[match->measure]);
    for (const contender *const *side = match->sides; *side != NULL; side++)
        table_cells(rows, "%s", (*side)->name);
    if (match->sides[1] != NULL)
        table_cells(rows, "ratio");

    g_autoptr(GArray) results = samples_new();
    size_t count = 0;
    for (size_t i = 0; i < subjects->len; i++) {
        const subject *program = subjects->pdata[i];
        if ((program->groups & match->groups) == 0)
            continue;
        double result = add_subject_row(rows, all, match, program);
        count++;
        if (isfinite(result) && result > 0)
            samples_add(results, result);
    }
    if (count == 0)
        return;
    table_print(rows, stdout);
    printf("geometric mean %s over %u of %zu, worst %s", figure(samples_geometric_mean(results)).text,
           results->len, count, figure(samples_percentile(results, 100)).text);
    printf("%s%s\n\n", match->target != NULL ? "; the target is " : "",
           match->target != NULL ? match->target : "");
}

static char *describe_parts(void)
{
    GString *text = g_string_new("Parts:");
    for (const contest *match = contests; match->part != NULL; match++) {
        g_string_append_printf(text, "\n  %-9s %s: %s", match->part, measure_labels[match->measure],
                               match->sides[0]->name);
        for (size_t i = 1; match->sides[i] != NULL; i++)
            g_string_append_printf(text, i == 1 ? " against %s" : ", %s", match->sides[i]->name);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(studies); i++)
        g_string_append_printf(text, "\n  %-9s %s", studies[i].name, studies[i].description);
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
        {"only", 0, 0, G_OPTION_ARG_FILENAME, &only, "Run only these programs", "Trees,h2,..."},
        {"timeout", 0, 0, G_OPTION_ARG_DOUBLE, &limit_s, "Stop a run after this long (default: 600)",
         "SECONDS"},
        {0},
    };
    g_autofree char *notes = describe_parts();
    g_auto(GStrv) parts = command_line_parse(
        argc, argv,
        &(command_syntax){"[PART...]", "Measures Tenure beside its rivals. Lower is better.", notes, options,
                          NULL});
    if (repeats < 1 || repeats > 1000)
        fail_usage("-n must be from 1 to 1000");

    GPtrArray *subjects = choose_subjects(only), *chosen = choose_contests(parts), *all = g_ptr_array_new();
    for (size_t i = 0; i < subjects->len; i++) {
        const subject *program = subjects->pdata[i];
        run_subject(all, program, chosen, program->groups == STARTUP ? repeats * STARTUP_FACTOR : repeats,
                    limit_s);
    }
    for (size_t i = 0; i < chosen->len; i++)
        print_contest(all, chosen->pdata[i], subjects);
    for (size_t i = 0; i < G_N_ELEMENTS(studies) && !child_interrupted(); i++)
        if (*parts == NULL ? only == NULL : g_strv_contains((const char **)parts, studies[i].name))
            studies[i].measure(repeats, limit_s);

    bool any_failed = false;
    for (size_t i = 0; i < all->len; i++)
        any_failed |= ((series *)all->pdata[i])->failure != NULL;
    return child_interrupted() ? EXIT_INTERRUPTED : any_failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
