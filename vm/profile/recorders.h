/* The parts of the profile. Those that take or hold samples run under profile.c's lock. Each json_t is
 * the fields of an event. */
#ifndef VM_PROFILE_RECORDERS_H
#define VM_PROFILE_RECORDERS_H

#include "vm/profile/object_set.h"
#include "vm/vm.h"
#include <jansson.h>

/* ---- sites.c ---- */

#define INNER_FRAMES 3
#define OWN_FRAMES 3
#define SITE_FRAMES (INNER_FRAMES + OWN_FRAMES)

typedef enum { SITE_ALLOCATED, SITE_SURVIVED, SITE_PROMOTED, SITE_MARKED, SITE_COUNTERS } site_counter;
typedef struct site site;
typedef struct live_history live_history;

/* Where the thread is now, allocating this object. */
site *site_find(const vm_thread *thread, const gc_object *object);
void site_add(site *where, site_counter counter, uint64_t weight_bytes);
/* Shares the collector's own count among the sites, by the weights added since the last time. */
void sites_settle(site_counter counter, uint64_t counted_bytes);
live_history **site_live_history(site *where); /* surveys.c owns it */
json_t *sites_describe(void);                  /* an array */
char *object_type_name(const gc_object *object);

/* ---- places.c ---- */

/* Takes out each site's "details": what may be appended to its place, the most telling first. The first
 * SITE_FRAMES are for its callers. */
void places_tell_apart(json_t *sites);

/* ---- ownership.c ---- */

bool class_is_programs_own(const vm_class *class);
/* With the world stopped. The set holds all that the roots reach. Returns an array of its rows. */
json_t *ownership_list_own(const object_set *set);

/* ---- garbage.c ---- */

/* From a pause's first event. The set holds all that the roots reach, and gains the garbage that a story
 * needs: first the program's own, then what is remembered, old or weakly held, each with the garbage that it
 * refers to. */
typedef struct {
    size_t own_count;
    bool is_cut_short; /* there was more than MOST_RECORDED_GARBAGE of it */
} garbage_found;
garbage_found garbage_add(object_set *set);

/* ---- lifetimes.c ---- */

typedef struct {
    gc_weak *object;
    gc_object *address; /* where it was born */
    site *site;
    uint64_t birth_bytes, weight_bytes; /* it stands for what was allocated from birth_bytes on */
    uint32_t size_bytes, first_census;
    bool is_young;
    bool is_born_old; /* in `gen`, as a class's mirror is */
} sample;

/* True if it is time for a census. The caller must then call lifetimes_collect, without the lock. */
bool lifetimes_claim_census(uint64_t now_bytes);
void lifetimes_collect(vm_thread *thread);
uint32_t lifetimes_next_census(void);
/* The samples are in order of birth, and still include those that have just died. */
json_t *lifetimes_census(const sample *samples, size_t count, uint64_t now_bytes,
                         const gc_cycle_event *cycle);

/* ---- surveys.c ---- */

/* True if it is time for one. The caller must then stop the world, without the lock, and take it. */
bool surveys_claim(uint64_t now_bytes);
void surveys_take(vm_thread *thread, const sample *samples, size_t count, uint64_t now_bytes);
json_t *surveys_describe(void); /* an array */
/* Adds a history, which may be NULL, to the fields of a site's event. */
void live_history_add(json_t *fields, const live_history *history);

/* ---- heap_map.c and snapshot.c. With the world stopped. ---- */

void heap_map_begin(void);
json_t *heap_map_end(void);
void snapshot_begin(const gc_pause_begin_event *pause);
json_t *snapshot_end(void); /* NULL unless one was begun */

#endif
