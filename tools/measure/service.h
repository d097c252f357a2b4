/* Runs a program that does not end by itself: starts it, waits, warms it up, measures one load and stops it.
 */
#ifndef TOOLS_MEASURE_SERVICE_H
#define TOOLS_MEASURE_SERVICE_H

#include "tools/measure/child.h"

/* The commands are for the shell. */
typedef struct {
    char *load;
    char *ready; /* or NULL */
    int warm_ups;
} service_plan;

typedef struct {
    child_result last_command; /* the counted load, or the command at which things went wrong */
    char *mishap;              /* what did, such as "dies under its load"; or NULL */
    bool was_ready;
    double from_ms, to_ms; /* the counted load, by child_clock_ms() */
} service_run;

/* The result's times are those of the counted load. It has exited with 0 unless there was a mishap or Ctrl-C.
 */
child_result service_measure(const service_plan *plan, child_request request, service_run *run);
void service_run_clear(service_run *run);

#endif
