/* What marks the files that the VM writes and the tools read. docs/formats.md describes them. */
#ifndef VM_OBSERVE_FORMATS_H
#define VM_OBSERVE_FORMATS_H

#define EVENTS_FORMAT "tenure-events"
#define EVENTS_VERSION 1
#define STATS_FORMAT "tenure-stats"
#define STATS_VERSION 1

/* Element i of a census's `by_age` counts the live bytes younger than FIRST_AGE * 2^(i / PER_DOUBLING). */
#define CENSUS_FIRST_AGE_BYTES 16384
#define CENSUS_AGES_PER_DOUBLING 8

#endif
