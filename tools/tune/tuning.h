/* What `tenure tune` has found out, and its result: the JSON that docs/formats.md describes. */
#ifndef TOOLS_TUNE_TUNING_H
#define TOOLS_TUNE_TUNING_H

#include "tools/measure/experiment.h"
#include "tools/measure/statistics.h"
#include "tools/tune/nepotism.h"
#include "tools/tune/search.h"

#define TUNING_FORMAT "tenure-tune"
#define TUNING_VERSION 1

/* Less is not worth a change of flags. */
#define LEAST_GAIN 0.05

/* Serial stands for `gen` too. */
typedef enum { TUNED_SERIAL, TUNED_PARALLEL, TUNED_G1, TUNED_COLLECTORS } tuned_collector;

/* What the clock said, as against what counts were priced at. A figure that the VM does not give is NAN. */
typedef struct {
    double collector_ms, longest_pause_ms, stall_ms, longest_stall_ms;
} timing;

/* A setting that was really run, unless the recording is a stored one. Of Parallel's and G1's, only the
 * heap's size and the flags are known. */
typedef struct {
    setting tried;
    char *flags;
    char *failure; /* or NULL */
    bool is_predicted;
    work predicted, measured;
    timing timed;         /* the means over its runs */
    double worst_stop_ms; /* the longest pause or stall of any run */
    GArray *results; /* of each run, what the goal is about: milliseconds, resident bytes or the metric */
} attempt;

typedef struct {
    experiment setup;
    vm_mode *mode;
    tuned_collector collector;
    bool names_collector; /* the user chose it */
    bool is_stored;       /* nothing is run, and `profiled` has only the recording */
    tuning_goal goal;
    uint64_t heap_bytes;    /* to divide between the generations */
    bool starts_smaller;    /* with the defaults */
    bool fixes_maximum;     /* the flags may set -Xmx */
    trial profiled;         /* on Tenure with the defaults, for its sites */
    double run_ms;          /* with the defaults, on the VM being tuned */
    double allocated_bytes; /* in that run */
    bool work_varies;       /* then the totals of every run are scaled to that allocation */
    double runs_taken;      /* the time so far, in plain runs */
    const char *metric_unit;
    setting untuned; /* the defaults, as the model takes them */
    lifetimes *lives;
    lifetimes *steady; /* of a service, or NULL */
    model calibrated;
    nepotism kept_dead; /* with the defaults */
    GArray *candidates;
    GPtrArray *attempts;      /* the defaults first */
    attempt *finalist;        /* the best by its counts */
    attempt *pick;            /* the finalist if timing bears it out, or else the defaults */
    unsigned first_turn;      /* results before it chose the finalist, and do not judge it */
    json_t *other_collectors; /* tried because the pick misses the limit; or NULL */
} tuning;

static inline bool tuning_has_metric(const tuning *state)
{
    return state->setup.metric.pattern != NULL;
}

/* Where no count tells which setting is best. */
static inline bool tuning_ranks_by_clock(const tuning *state)
{
    return tuning_has_metric(state) || state->collector != TUNED_SERIAL;
}

static inline bool attempt_meets_limit(const tuning *state, const attempt *tried)
{
    double longest_ms = state->is_stored ? tried->predicted.pause_ms : tried->worst_stop_ms;
    return state->goal.limit_ms == 0 || longest_ms <= state->goal.limit_ms;
}

/* ---- attempt.c ---- */

/* Takes the flags. */
attempt *attempt_add(tuning *state, setting tried, char *flags);
void attempt_free(attempt *tried);
trial tuning_run(const tuning *state, const vm_mode *mode, const char *flags, const char *purpose);
void attempt_add_run(tuning *state, attempt *tried, const trial *run);
void attempt_run(tuning *state, attempt *tried, const char *purpose);

/* ---- study.c. The flags are the heap's sizes, as the user gave them. ---- */

void study_by_running(tuning *state, const char *given_flags);
void study_stored(tuning *state, const char *path, const char *given_flags);

/* ---- tries.c ---- */

/* Each sets the finalist, and the second the pick too. */
void tuning_try(tuning *state);
void tuning_choose_unmeasured(tuning *state);
/* `repeats` of 0 leaves their number to the time that is left. */
void tuning_time_finalist(tuning *state, int repeats);

/* ---- hotspot.c ---- */

const char *tuning_collector_flag(const tuning *state);
const char *tuning_collector_name(const tuning *state);
/* Sets the collector and the mode, from options joined by spaces. Fails on one that cannot be tuned. */
void hotspot_choose_collector(tuning *state, const char *options);
/* Lines of flags for Parallel or G1. The heap's size in each is added to `heaps`. */
GStrv hotspot_candidates(const tuning *state, GArray *heaps);
double hotspot_pause_target_ms(double limit_ms);

/* ---- other_collectors.c ---- */

/* [{flags, longest_ms, failure}], which ends with the first that meets the limit. */
json_t *other_collectors_try(const tuning *state);

/* ---- decision.c ---- */

/* In turns that both have had, the mean result of the defaults, and what the finalist gains on it. */
typedef struct {
    double defaults_mean, finalist_mean;
    interval saved;
    unsigned turns, wins;
} timed_gain;

timed_gain tuning_timed_gain(const tuning *state);
/* Once the finalist is timed, sets the pick. */
void tuning_decide(tuning *state);

/* ---- verdict.c and result.c ---- */

json_t *tuning_verdict(const tuning *state); /* an array of sentences */
/* The collector's flag and the heap's. */
char *tuning_heap_flags(const tuning *state, uint64_t heap_bytes);
char *tuning_flags(const tuning *state, const setting *tried);
json_t *tuning_document(const tuning *state);
/* The last line is the flags alone. */
void tuning_print(const json_t *document, FILE *stream);

#endif
