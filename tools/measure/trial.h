/* One run of a Java program in one mode: how it ended, what it cost, and what its collector did. */
#ifndef TOOLS_MEASURE_TRIAL_H
#define TOOLS_MEASURE_TRIAL_H

#include "tools/history/history.h"
#include "tools/measure/metric.h"
#include "tools/measure/mode.h"
#include "tools/measure/service.h"
#include <stdint.h>

typedef struct {
    const java_command *command;
    const vm_mode *mode;
    char *const *options;  /* after the mode's, or NULL */
    uint64_t heap_bytes;   /* as -Xms and -Xmx; 0 leaves them be */
    const char *directory; /* NULL: ours */
    double time_limit_s;   /* 0: none */
    int expected_status;
    bool unobserved; /* spares the run the cost of a log; it then has no history */
    /* Not NULL if the program is any command, and the options are for its javas: the prefixes of those to
     * take from them. */
    char *const *unwanted;
    const char *restored; /* or NULL: the prefix of those unwanted that the caller will give back */
    service_plan service; /* its load is NULL for a program that ends by itself */
    metric_rule metric;
} trial_request;

typedef enum {
    TRIAL_OK,
    TRIAL_OUT_OF_MEMORY, /* of the heap */
    TRIAL_THRASHING,     /* stopped at the time limit, having spent most of it collecting or stalled */
    TRIAL_TIMED_OUT,     /* stopped at the time limit for another reason */
    TRIAL_FAILED,        /* the program's own failure */
    TRIAL_INTERRUPTED
} trial_outcome;

typedef struct {
    trial_outcome outcome;
    child_result child;
    gc_history *history;   /* never NULL after an observed run that is TRIAL_OK */
    service_run served;    /* for a service, whose history is that of the counted load */
    gc_history *whole;     /* of a service, from its start */
    double window_ms[2];   /* the counted load in `whole` */
    metric_reading metric; /* its unit is NULL if none was asked for */
    char *taken;           /* from a command's javas, as unwanted */
} trial;

/* The first OutOfMemoryError ends the run, unless the command says -XX:-ExitOnOutOfMemoryError.
 * Fails if the run's log or output was cut short, or lacks the metric. */
trial trial_run(const trial_request *request);
void trial_clear(trial *run);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(trial, trial_clear)

/* Tells of options that had no effect in this run, each once however many runs have it. */
void trial_pass_on_warnings(const trial *run, const char *context);

/* One of -Xgcstats' figures, or NAN if the run did not give it. */
double trial_statistic(const trial *run, const char *key);
/* A collector that does not move promotes objects where they lie, and so copies nothing. */
double trial_copied_bytes(const trial *run);

const char *trial_outcome_name(trial_outcome outcome); /* for JSON: "ok", "out_of_memory" ... */
/* A few words, such as "exits with status 1". The caller frees them. */
char *trial_describe(const trial *run);
/* Prints the end of what the program said, and of what a service's failed command did. */
void trial_show_output(const trial *run);
/* Shows the end of what the program said, and fails. `context` names the run, such as "gen". */
G_NORETURN void trial_fail(const trial *run, const char *context);

#endif
