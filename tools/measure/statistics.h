/* Summaries of repeated measurements. Samples are GArrays of double; an empty one gives NAN. */
#ifndef TOOLS_MEASURE_STATISTICS_H
#define TOOLS_MEASURE_STATISTICS_H

#include <glib.h>
#include <stdbool.h>

GArray *samples_new(void);
void samples_add(GArray *samples, double value);

double samples_mean(const GArray *samples);
double samples_geometric_mean(const GArray *samples);
/* These two sort the samples. A percentile is the least sample with that share at or below it. */
double samples_median(GArray *samples);
double samples_percentile(GArray *samples, double percent);

typedef struct {
    double mean, low, high;
} interval;

/* Student's 95% interval for the mean. One sample says nothing of spread: its bounds are infinite. */
interval samples_interval(const GArray *samples);

typedef struct {
    double start_ms, duration_ms;
} pause_span;

/* Minimum mutator utilisation (Cheng and Blelloch, PLDI 2001): the least share of any window of this
 * length, within a run of `run_ms`, that is not paused. `pauses` holds pause_spans in order. */
double minimum_utilisation(const GArray *pauses, double run_ms, double window_ms);

#endif
