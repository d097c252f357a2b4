/* Predicts what `gen`, or HotSpot's Serial collector, would do to a recorded program, and what it costs. */
#ifndef TOOLS_TUNE_MODEL_H
#define TOOLS_TUNE_MODEL_H

#include "tools/tune/lifetimes.h"
#include <tenure/gc.h>

typedef struct {
    gc_split sizes;
    unsigned survivor_ratio, threshold;
    uint64_t initial_heap_bytes; /* from which it grows to `sizes`, by the default ratio; 0 if it is fixed */
    bool has_no_least_size;      /* no -Xms was given, so in `gen` the young generation grows early */
} setting;

/* The sizes are those that the VM would choose for these options. */
setting setting_of(uint64_t heap_bytes, uint64_t young_bytes, unsigned survivor_ratio, unsigned threshold);

/* A full collection that finds old too small goes over the live objects again to adjust their references,
 * and slides some down within the young spaces. Serial's also walks over every object, live or dead. */
/* clang-format off */
#define WORK_COUNTS(X)                                                                \
    X(young_collections) X(full_collections) X(survived_bytes) X(promoted_bytes)      \
    X(marked_bytes) X(cards_scanned) X(adjusted_bytes) X(slid_bytes) X(walked_bytes)
/* clang-format on */
#define AS_DOUBLE(name) double name;

/* Counts, or the price of one of each in milliseconds. */
typedef struct {
    WORK_COUNTS(AS_DOUBLE)
} counts;

/* What a run asks of the collector. Unlike times, counts repeat from run to run. */
typedef struct {
    counts total;
    double cost_ms, pause_ms; /* the total and the longest pause, at the model's prices */
    /* Of those, the full collections that a service has still to meet. */
    double unseen_ms, unseen_pause_ms;
    double heap_bytes; /* that a predicted heap grew to */
} work;

typedef struct {
    const lifetimes *lives;
    bool is_hotspot;
    int release;          /* of the JDK, whose Serial collector is meant */
    bool keeps_guarantee; /* as HotSpot always does, it leaves out `gen`'s earlier return to young collections
                           */
    bool has_dead_chains; /* garbage that is kept goes on to keep more */
    double allocation_scale, size_scale; /* from the recording's bytes to those of the VM being tuned */
    double cards_per_byte;               /* copied */
    double slot_waste;                   /* in old, for each byte promoted */
    double extra_work; /* the share by which a run that lasts a fixed time outdoes the recording */
    /* Not 0 for a service: the bytes allocated that totals are given for, and the time that those take. */
    double steady_bytes, steady_ms;
    counts prices;
} model;

/* `defaults` is a real run on the VM being tuned, or an empty history, and `recording` the one that gave
 * `lives`. With `work_varies` they are not of the same work. */
model model_calibrate(const lifetimes *lives, const gc_history *recording, const gc_history *defaults,
                      bool work_varies);
/* From one for `gen`, a guess at HotSpot's Serial collector. */
model model_for_hotspot(const model *for_gen);
work model_measure(const model *priced, const gc_history *run);
/* The cost is INFINITY if the program would not fit, or once it passes `most_ms`. */
work model_predict(const model *calibrated, setting tried, double most_ms);
/* The same, or once a pause passes `most_pause_ms`. */
work model_predict_within(const model *calibrated, setting tried, double most_ms, double most_pause_ms);

/* `uncounted_ms` is for a promotion that fails: the collection still traces what it cannot move. */
void work_add_pause(work *sum, counts pause, const counts *prices, double uncounted_ms);
void work_multiply(work *sum, double factor);
/* Whole, unless some are still to come: a share of one may then be all that there is. */
double work_full_collections(const work *done);
json_t *counts_to_json(const counts *figures);

#endif
