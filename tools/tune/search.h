/* Predicts the whole range of settings, and ranks them for a goal. */
#ifndef TOOLS_TUNE_SEARCH_H
#define TOOLS_TUNE_SEARCH_H

#include "tools/tune/model.h"

typedef enum { GOAL_GC_TIME, GOAL_PAUSE, GOAL_FOOTPRINT, GOALS } goal_kind;
extern const char *const goal_names[GOALS];

typedef struct {
    goal_kind kind;
    double most_ms;         /* the collector time that a shorter pause or a smaller heap may cost */
    double limit_ms;        /* not 0 for the least collector time with no pause over this */
    double most_eden_bytes; /* or 0 */
} tuning_goal;

typedef struct {
    setting tried;
    work predicted;
    double score;
} candidate;

void goal_set_budget(tuning_goal *goal, const work *defaults, double run_ms);
/* Lower is better. INFINITY if it costs too much. Whatever meets a limit beats whatever does not. */
double goal_score(tuning_goal goal, uint64_t heap_bytes, const work *done);

/* Best first; each pair of sizes appears once, with its best threshold. */
GArray *search_settings(const model *exact, tuning_goal goal, uint64_t heap_bytes);
/* Whether a real run of one would say much about the other. */
bool settings_are_alike(tuning_goal goal, const setting *a, const setting *b);

#endif
