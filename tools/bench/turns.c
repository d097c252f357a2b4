/* The contenders take turns on a subject, so that a change in the machine's load falls on all alike. */
#include "tools/base/messages.h"
#include "tools/bench/bench.h"
#include "tools/measure/child.h"
#include "tools/measure/statistics.h"

#include <math.h>
#include <string.h>

/* Start-up is short and noisy, so it gets this many times the runs. */
#define STARTUP_FACTOR 10

series *series_find(const session *bench, const subject *program, const contender *side)
{
    GPtrArray *all = bench->all_series;
    for (size_t i = 0; i < all->len; i++) {
        series *runs = all->pdata[i];
        if (runs->subject == program && runs->contender == side)
            return runs;
    }
    series *runs = g_memdup2(&(series){.subject = program, .contender = side}, sizeof *runs);
    if (side->memory_of != NULL)
        runs->memory_of = series_find(bench, program, side->memory_of);
    for (measure which = 0; which < MEASURE_COUNT; which++)
        runs->samples[which] = samples_new();
    g_ptr_array_add(all, runs);
    return runs;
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
void series_take_turns(const session *bench, size_t first)
{
    GPtrArray *all = bench->all_series;
    size_t count = all->len - first;
    if (count == 0 || child_interrupted())
        return;
    const subject *program = ((series *)all->pdata[first])->subject;
    int repeats = bench->repeats * (program->groups == STARTUP ? STARTUP_FACTOR : 1);
    /* A resized program is run only for its collector's time, in a heap that is touched beforehand. */
    if (!(program->groups & RESIZED))
        warm_up(all->pdata[first], bench->time_limit_s);
    const series *reference = NULL;
    for (size_t turn = 0; turn < count * (size_t)repeats && !child_interrupted(); turn++) {
        series *runs = all->pdata[first + (turn + turn / count) % count];
        if (runs->failure != NULL)
            continue;
        progress("%s, round %zu of %d: %s", program->name, turn / count + 1, repeats, runs->contender->name);
        series_run(runs, bench->time_limit_s);
        if (runs->output_digest == NULL)
            continue;
        reference = reference ?: runs;
        if (strcmp(reference->output_digest, runs->output_digest) != 0)
            fail("%s prints one thing on %s and another on %s", program->name, reference->contender->name,
                 runs->contender->name);
    }
    progress_clear();
}

double series_median(series *runs, measure which)
{
    return runs->failure != NULL ? NAN : samples_median(runs->samples[which]);
}
