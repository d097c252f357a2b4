#include "tools/measure/statistics.h"

#include <math.h>

GArray *samples_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(double));
}

void samples_add(GArray *samples, double value)
{
    g_array_append_val(samples, value);
}

static double at(const GArray *samples, size_t index)
{
    return g_array_index(samples, double, index);
}

double samples_mean(const GArray *samples)
{
    double sum = 0;
    for (size_t i = 0; i < samples->len; i++)
        sum += at(samples, i);
    return samples->len > 0 ? sum / samples->len : NAN;
}

double samples_geometric_mean(const GArray *samples)
{
    double sum = 0;
    for (size_t i = 0; i < samples->len; i++)
        sum += log(at(samples, i));
    return samples->len > 0 ? exp(sum / samples->len) : NAN;
}

static int compare_doubles(const void *a, const void *b)
{
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

double samples_median(GArray *samples)
{
    if (samples->len == 0)
        return NAN;
    g_array_sort(samples, compare_doubles);
    return (at(samples, (samples->len - 1) / 2) + at(samples, samples->len / 2)) / 2;
}

double samples_percentile(GArray *samples, double percent)
{
    if (samples->len == 0)
        return NAN;
    g_array_sort(samples, compare_doubles);
    size_t rank = (size_t)ceil(percent * samples->len / 100);
    return at(samples, CLAMP(rank, 1, samples->len) - 1);
}

/* The 97.5th percentile of Student's t. Past the table, its expansion in 1 / degrees is good to 0.1%. */
static double student_t(unsigned degrees)
{
    static const double table[] = {12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228};
    if (degrees <= G_N_ELEMENTS(table))
        return table[degrees - 1];
    return 1.95996 + 2.37227 / degrees + 2.82250 / degrees / degrees;
}

interval samples_interval(const GArray *samples)
{
    double mean = samples_mean(samples), squares = 0;
    if (samples->len < 2)
        return (interval){mean, -INFINITY, INFINITY};
    for (size_t i = 0; i < samples->len; i++)
        squares += pow(at(samples, i) - mean, 2);
    double margin = student_t(samples->len - 1) * sqrt(squares / (samples->len - 1) / samples->len);
    return (interval){mean, mean - margin, mean + margin};
}

/* Counts paused time from the start of the run, for moments that never go back. */
typedef struct {
    const GArray *pauses;
    size_t ended;
    double ended_ms;
} pause_clock;

static double paused_until(pause_clock *clock, double moment_ms)
{
    for (; clock->ended < clock->pauses->len; clock->ended++) {
        pause_span next = g_array_index(clock->pauses, pause_span, clock->ended);
        if (next.start_ms + next.duration_ms > moment_ms)
            return clock->ended_ms + fmax(moment_ms - next.start_ms, 0);
        clock->ended_ms += next.duration_ms;
    }
    return clock->ended_ms;
}

/* Sliding a window until it starts where a pause does, or meets the end of the run, loses no paused
 * time, so only those windows need trying. */
double minimum_utilisation(const GArray *pauses, double run_ms, double window_ms)
{
    window_ms = fmin(window_ms, run_ms);
    pause_clock at_start = {.pauses = pauses}, at_end = {.pauses = pauses};
    double worst_ms = 0;
    for (size_t i = 0; i < pauses->len; i++) {
        double start_ms = fmin(g_array_index(pauses, pause_span, i).start_ms, run_ms - window_ms);
        worst_ms =
            fmax(worst_ms, paused_until(&at_end, start_ms + window_ms) - paused_until(&at_start, start_ms));
    }
    return window_ms > 0 ? fmax(1 - worst_ms / window_ms, 0) : 1;
}
