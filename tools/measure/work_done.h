/* Tells runs that last a fixed time from runs that do a fixed amount of work, by what they allocate. */
#ifndef TOOLS_MEASURE_WORK_DONE_H
#define TOOLS_MEASURE_WORK_DONE_H

#include "tools/base/json.h"
#include <math.h>
#include <stdbool.h>

/* The same work allocates the same to within this share, whenever the compiler gets to it. */
#define SAME_WORK_TOLERANCE 0.05

/* Over some runs on one VM. Some run did at most the least work, and some at least the most. */
typedef struct {
    double least_work, most_work, shortest_ms, longest_ms;
} work_spread;

#define WORK_SPREAD_EMPTY        \
    {                            \
        INFINITY, 0, INFINITY, 0 \
    }

/* `totals` has allocated_objects, or else a log's allocated_bytes, which may lack up to `unlogged_bytes`. */
void work_spread_add(work_spread *spread, const json_t *totals, double wall_ms, double unlogged_bytes);
/* Whether the work differs, and far more than the time does. */
bool work_spread_is_timed(const work_spread *spread);

#endif
