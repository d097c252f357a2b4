/* The scratch files in which the VMs of one run log their collections. */
#ifndef TOOLS_MEASURE_RUN_LOGS_H
#define TOOLS_MEASURE_RUN_LOGS_H

#include "tools/measure/trial.h"

/* Adds the options that have them written. */
void run_logs_request(const trial_request *request, GStrvBuilder *options);
/* Sets the run's history, and removes the files. Of several VMs it takes the one that allocated most. The
 * error is for a history that is missing or unfinished. Fails if a file was cut short for lack of room. */
void run_logs_read(const trial_request *request, trial *run, GError **error);

#endif
