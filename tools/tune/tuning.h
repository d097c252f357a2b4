/* What `tenure tune` has found out, and its result: the JSON that docs/formats.md describes. */
#ifndef TOOLS_TUNE_TUNING_H
#define TOOLS_TUNE_TUNING_H

#include "tools/measure/experiment.h"
#include "tools/tune/search.h"

#define TUNING_FORMAT "tenure-tune"
#define TUNING_VERSION 1

/* A setting that was really run. */
typedef struct {
    setting tried;
    char *flags;
    char *failure; /* or NULL */
    bool is_predicted;
    work predicted, measured;
    GArray *results; /* of each run, what the goal is about: milliseconds, or resident bytes */
} attempt;

typedef struct {
    experiment setup;
    vm_mode *mode;
    tuning_goal goal;
    uint64_t heap_bytes; /* to divide between the generations */
    bool fixes_maximum;  /* the flags may set -Xmx */
    trial profiled;      /* on Tenure with the defaults, for its sites */
    double run_ms;       /* with the defaults, on the VM being tuned */
    lifetimes *lives;
    model calibrated;
    GArray *candidates;
    GPtrArray *attempts; /* the defaults first */
    attempt *pick;
} tuning;

char *tuning_flags(const tuning *state, const setting *tried);
json_t *tuning_verdict(const tuning *state); /* an array of sentences */
json_t *tuning_document(const tuning *state);
/* The last line is the flags alone. */
void tuning_print(const json_t *document, FILE *stream);

#endif
