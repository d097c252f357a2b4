/* Runs a program to its end and measures it. */
#ifndef TOOLS_MEASURE_CHILD_H
#define TOOLS_MEASURE_CHILD_H

#include "tools/measure/shared_input.h"
#include <glib.h>

/* What ends with a child. */
typedef enum {
    CHILD_WITH_GROUP,       /* its process group */
    CHILD_WITH_DESCENDANTS, /* all that it started */
    CHILD_WITH_DAEMONS      /* the same; but if it succeeds, it counts as running while any of them does */
} child_family;

typedef struct running_child running_child;

typedef struct {
    char **argv;           /* argv[0] is a path */
    const char *directory; /* NULL: ours */
    double time_limit_s;   /* 0: none */
    bool shares_input;     /* reads our standard input from its start, as every such child does */
    char **environment;    /* NULL: ours */
    child_family family;
    const running_child *depends_on; /* or NULL. When that one ends or times out, this one times out */
} child_request;

typedef enum { CHILD_EXITED, CHILD_SIGNALLED, CHILD_TIMED_OUT, CHILD_INTERRUPTED } child_ending;

typedef struct {
    child_ending ending;
    int status; /* the exit status, or the signal */
    double wall_ms, cpu_ms;
    double lifetime_ms; /* more than wall_ms where only a part of it is measured */
    size_t peak_rss_bytes;
    char *output_digest;   /* of all that it wrote to standard output */
    char *output, *errors; /* the last 64 KiB of each stream, with NUL bytes blanked */
} child_result;

/* Whatever the child started ends with it. Fails if it cannot be started, or its output cannot be kept. */
child_result child_run(const child_request *request);
void child_result_clear(child_result *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(child_result, child_result_clear)

/* "exit status 3", or "signal 9 (Killed)". The caller frees it. */
char *child_describe_ending(const child_result *result);

/* The steps of child_run(), for a child that runs while we do other things. */
struct running_child {
    pid_t pid; /* its keeper's, if it is more than a group */
    child_family family;
    const running_child *depends_on;
    int output, errors;
    input_feed feed;
    double start_ms, deadline_ms;
};

running_child child_start(const child_request *request);
child_ending child_await(running_child *child, double deadline_ms);
bool child_has_ended(const running_child *child);
/* Sends SIGTERM, and kills what is left after `grace_ms`, or at once after Ctrl-C. */
child_result child_stop(running_child *child, double grace_ms);
/* CLOCK_MONOTONIC */
double child_clock_ms(void);

static inline bool child_succeeded(const child_result *result)
{
    return result->ending == CHILD_EXITED && result->status == 0;
}

/* From the first child_run on, Ctrl-C, SIGTERM and SIGHUP stop the child and set this, so that the
 * caller can keep its results. A second signal ends the process. */
bool child_interrupted(void);

#endif
