#include "tools/measure/work_done.h"

/* Objects are counted where they can be, since each collector rounds their sizes in its own way. */
void work_spread_add(work_spread *spread, const json_t *totals, double wall_ms, double unlogged_bytes)
{
    double objects = number_at(totals, "allocated_objects"), bytes = count_at(totals, "allocated_bytes");
    spread->least_work = fmin(spread->least_work, isnan(objects) ? bytes + unlogged_bytes : objects);
    spread->most_work = fmax(spread->most_work, isnan(objects) ? bytes : objects);
    spread->shortest_ms = fmin(spread->shortest_ms, wall_ms);
    spread->longest_ms = fmax(spread->longest_ms, wall_ms);
}

bool work_spread_is_timed(const work_spread *spread)
{
    double more_work = spread->most_work / spread->least_work - 1;
    return more_work > SAME_WORK_TOLERANCE && spread->longest_ms / spread->shortest_ms - 1 < more_work / 2;
}
