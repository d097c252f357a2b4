/* Finds the smallest heap in which a program runs. */
#ifndef TOOLS_COMPARE_HEAP_SEARCH_H
#define TOOLS_COMPARE_HEAP_SEARCH_H

#include "tools/measure/experiment.h"

/* The VMs round a heap up to this. */
#define HEAP_STEP_BYTES (UINT64_C(2) << 20)
#define LARGEST_HEAP_BYTES (UINT64_C(31) << 30)

/* A run that takes this many times as long as one with room to spare does not count as fitting. */
#define TOLERATED_SLOWDOWN 10

uint64_t heap_round_up(double bytes);

/* Takes -Xms, -Xmx and their like out of the command, and returns them. A script's own stay, for
 * the runs that set no size. */
GStrv heap_options_remove(experiment *setup);

/* Returns {mode, heap_bytes, runs, below: {heap_bytes, outcome, description}}. `roomy_options` size the
 * first run, and it fails if the program does then. After Ctrl-C the answer is the best so far, and
 * heap_bytes is null if there is none. It is good to one step, or to 2%. */
json_t *heap_search(const experiment *setup, const vm_mode *mode, char *const *roomy_options);

/* The result of `tenure minheap`, which lists such answers. */
#define MINHEAP_FORMAT "tenure-minheap"
#define MINHEAP_VERSION 1
void minheap_print(const json_t *document, FILE *stream);

#endif
