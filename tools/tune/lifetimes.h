/* How long a program's objects live, from the censuses of -XX:+RecordLifetimes. Every time and age here
 * is in bytes allocated, which is the same under any collector and on any machine. */
#ifndef TOOLS_TUNE_LIFETIMES_H
#define TOOLS_TUNE_LIFETIMES_H

#include "tools/history/history.h"

/* Bytes that died just before a census while an older object, dead as well, still referred to them.
 * The fields other than `bytes` are numbers of censuses: the first after each birth. */
typedef struct {
    size_t keeper, born;
    double bytes;
} kept_garbage;

typedef struct {
    double age, younger_bytes; /* that are alive */
} age_vertex;

typedef struct {
    double time, live_bytes, live_objects;
    double time_ms; /* by the VM's clock */
    bool is_forced; /* the program called System.gc() */
    GArray *by_age; /* of age_vertex, from the youngest */
    GArray *kept;   /* of kept_garbage */
} census;

typedef struct {
    census *censuses; /* in order */
    size_t count;
    double allocated_bytes, allocated_objects;
    double peak_live_bytes;
    double object_bytes; /* the mean size of a live object */
} lifetimes;

lifetimes *lifetimes_read(const gc_history *recording);
void lifetimes_free(lifetimes *lives);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lifetimes, lifetimes_free)

/* The live bytes younger than `age`, less those that are born old. */
double census_live_within(const census *taken, double age);

/* A moment between two censuses. What is alive then is a blend of what they saw. */
typedef struct {
    const census *before, *after;
    double time, share_after;
    size_t nearest;
} moment;

/* There must be a census. */
moment lifetimes_at(const lifetimes *lives, double time);
/* The live bytes younger than `age`, less those that are born old. */
double live_within(const moment *when, double age);
double live_in_all(const moment *when);
/* The most live bytes younger than `age` that a census saw between two times, or next to them. */
double lifetimes_most_alive(const lifetimes *lives, double from_time, double to_time, double age);

/* [{age_bytes, share}]: how much is still alive at each age, over the whole run. It ends at a quarter of
 * the run, since only what was made at the start can be much older. */
json_t *lifetimes_survival(const lifetimes *lives);
/* The same, holding one census at a time. NULL if there are none. */
json_t *survival_by_censuses(const gc_history *recording);

#endif
