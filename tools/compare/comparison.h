/* The result of `tenure compare`. It is kept as the JSON that docs/formats.md describes, so that the
 * verdict and every rendering work as well from a saved file as from fresh runs. */
#ifndef TOOLS_COMPARE_COMPARISON_H
#define TOOLS_COMPARE_COMPARISON_H

#include "tools/base/table.h"
#include "tools/measure/statistics.h"
#include "tools/measure/trial.h"

#define COMPARISON_FORMAT "tenure-compare"
#define COMPARISON_VERSION 1

/* ---- cell.c: the runs of one mode at one heap size ---- */

typedef struct {
    const vm_mode *mode;
    uint64_t heap_bytes;
    double heap_factor; /* of the minimum; NAN when the size was given outright */
    trial_outcome outcome;
    char *description; /* of the failure, once there is one */
    json_t *runs;
    GArray *pause_ms;        /* of all the runs */
    const char *metric_unit; /* NULL without a metric */
} cell;

/* A run's wall time is the sum of these. */
typedef struct {
    const char *key, *label, *phrase;
} run_part;
enum { RUN_PARTS = 3 };
extern const run_part run_parts[RUN_PARTS];

/* Null if the mean is not known. */
json_t *interval_to_json(interval range);

cell *cell_new(const vm_mode *mode, uint64_t heap_bytes, double heap_factor);
void cell_add(cell *runs, const trial *run);
json_t *cell_summary(cell *runs);
void cell_free(cell *runs);

/* ---- criterion.c: what the modes are ranked by ---- */

#define WALL_TIME "wall_ms"
#define COST_PER_BYTE "collector_ms_per_gib"
#define USERS_METRIC "metric"

/* Sets `judged_by` and `work_varies`, in a document that has `modes` and `cells`. */
void criterion_choose(json_t *document);
/* One of the three above: the key of an interval in each cell. */
const char *criterion_key(const json_t *document);
/* A cell's interval, negated if higher is better. */
interval criterion_badness(const json_t *document, const json_t *summary);
/* " ms", or "". */
const char *criterion_unit(const json_t *document, const json_t *summary);
/* Adds what a reader must know of it, unless it is wall time. */
void criterion_explain(const json_t *document, json_t *verdict);

/* ---- verdict.c ---- */

/* Adds each cell's overheads, `same_output`, any causes and `verdict` to a document that has `modes` and
 * `cells`. */
void comparison_judge(json_t *document);

size_t comparison_finished_runs(const json_t *document);
bool cell_ran(const json_t *summary);
/* Of "wall_ms" or another time with an interval. NAN if it is not known. */
double cell_mean(const json_t *summary, const char *time);
/* "1.5x (96m)", or "96m". */
short_text cell_heap_label(const json_t *summary);

/* ---- render.c ---- */

void comparison_print(const json_t *document, FILE *stream);

/* ---- benchstat.c ---- */

/* Go's benchmark format, a line for each run. The caller frees it. */
char *comparison_benchstat(const json_t *document);

#endif
