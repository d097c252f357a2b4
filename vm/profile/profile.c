/* Follows sampled objects through collections, and charges what becomes of them to their sites.
 *
 * `lock` is never held across a safepoint, so a pause always finds it free. */
#include "vm/profile/profile.h"

#include "vm/classes/class.h"
#include "vm/logs/renderings.h"
#include "vm/profile/recorders.h"
#include "vm/threads/thread.h"
#include <math.h>
#include <pthread.h>
#include <string.h>

/* Unless the user fixes it, the distance between samples is this share of all allocated so far. Their number
 * then grows with the logarithm of the run's length, and short runs are measured as well as long ones. */
#define SAMPLES_PER_RUN 8192
#define LEAST_INTERVAL_BYTES 512
/* Surveys must see a slow leak in a long run. So there it soon grows more slowly, and then stops. */
#define SURVEY_SAMPLES_PER_RUN 32768
#define SURVEY_BASE_INTERVAL_BYTES 2048
#define SURVEY_INTERVAL_BYTES (128 << 10)
/* A census must see a survivor space in detail, however long the run. So there it stops growing at about
 * this many objects, or bytes. */
#define CENSUS_INTERVAL_OBJECTS 128
#define CENSUS_INTERVAL_BYTES 16384

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static sample *samples; /* in order of birth */
static size_t sample_count, sample_capacity;
static size_t first_young; /* none before it is */
static uint64_t taken_count, clock_bytes;
static double clock_objects;
static uint64_t marked_before_bytes; /* what is born during concurrent marking lives without being marked */

static void add_sample(const vm_thread *thread, gc_object *object, size_t weight_bytes)
{
    if (sample_count == sample_capacity) {
        sample_capacity = 2 * sample_capacity + 1024;
        samples = vm_reallocate(samples, sample_capacity * sizeof *samples);
    }
    size_t size_bytes = gc_object_size(vm.heap, object);
    sample *added = &samples[sample_count++];
    *added = (sample){.object = gc_follow(vm.heap, object),
                      .address = object,
                      .site = site_find(thread, object),
                      .birth_bytes = clock_bytes,
                      .weight_bytes = weight_bytes,
                      .size_bytes = size_bytes < UINT32_MAX ? (uint32_t)size_bytes : UINT32_MAX,
                      .first_census = lifetimes_next_census(),
                      .is_born_old = class_of(object) == vm.class_class,
                      .is_young = gc_object_space(vm.heap, object) <= GC_SPACE_SURVIVOR};
    site_add(added->site, SITE_ALLOCATED, weight_bytes);
    clock_bytes += weight_bytes;
    clock_objects += (double)weight_bytes / (double)size_bytes;
    taken_count++;
}

static size_t next_interval_bytes(void)
{
    double bytes = LEAST_INTERVAL_BYTES + (double)clock_bytes / SAMPLES_PER_RUN;
    if (vm.options.record_live_bytes)
        bytes = fmin(bytes, fmin(SURVEY_BASE_INTERVAL_BYTES + (double)clock_bytes / SURVEY_SAMPLES_PER_RUN,
                                 SURVEY_INTERVAL_BYTES));
    if (vm.options.record_lifetimes)
        bytes = fmin(bytes, fmin(CENSUS_INTERVAL_OBJECTS * (double)clock_bytes / clock_objects,
                                 CENSUS_INTERVAL_BYTES));
    return vm.options.sample_interval_bytes ?: (size_t)bytes;
}

static void survey(vm_thread *thread)
{
    gc_stop_world(thread->mutator);
    int64_t start_ns = monotonic_ns();
    pthread_mutex_lock(&lock);
    surveys_take(thread, samples, sample_count, clock_bytes);
    pthread_mutex_unlock(&lock);
    gc_discount_recording(vm.heap, (uint64_t)(monotonic_ns() - start_ns));
    gc_resume_world(thread->mutator);
}

size_t profile_sample(void *thread, gc_handle object, size_t weight_bytes)
{
    pthread_mutex_lock(&lock);
    if (vm.options.record_lifetimes && lifetimes_claim_census(clock_bytes)) {
        pthread_mutex_unlock(&lock);
        lifetimes_collect(thread);
        pthread_mutex_lock(&lock);
    }
    add_sample(thread, *object, weight_bytes);
    size_t interval_bytes = next_interval_bytes();
    bool is_survey_due = vm.options.record_live_bytes && surveys_claim(clock_bytes);
    pthread_mutex_unlock(&lock);
    if (is_survey_due)
        survey(thread);
    return interval_bytes;
}

/* A charge comes to nothing where the pause itself counts no work of that kind. */
static void charge_survivor(sample *survivor, const gc_object *object, bool whole_heap)
{
    bool is_generational = gc_collector_describe(vm.options.gc.collector)->generational;
    gc_space_kind space = gc_object_space(vm.heap, object);
    bool was_copied = space == GC_SPACE_SURVIVOR && !(whole_heap && is_generational);
    bool was_traced = whole_heap ? survivor->birth_bytes < marked_before_bytes : survivor->is_young;
    if (was_copied)
        site_add(survivor->site, SITE_SURVIVED, survivor->weight_bytes);
    else if (was_traced)
        site_add(survivor->site, SITE_MARKED, survivor->weight_bytes);
    if (survivor->is_young && space == GC_SPACE_OLD) {
        site_add(survivor->site, SITE_PROMOTED, survivor->weight_bytes);
        survivor->is_young = false;
    }
}

static void review_samples(const gc_pause_end_event *pause)
{
    bool whole_heap = strcmp(pause->kind, "Young") != 0;
    size_t kept = whole_heap ? 0 : first_young;
    for (size_t i = kept; i < sample_count; i++) {
        const gc_object *object = gc_followed(samples[i].object);
        if (object == NULL) {
            gc_unfollow(vm.heap, samples[i].object);
            continue;
        }
        charge_survivor(&samples[i], object, whole_heap);
        samples[kept++] = samples[i];
    }
    sample_count = kept;
    for (first_young = whole_heap ? 0 : first_young; first_young < kept && !samples[first_young].is_young;)
        first_young++;

    sites_settle(SITE_SURVIVED, pause->survived_bytes);
    sites_settle(SITE_PROMOTED, pause->promoted_by_age_bytes + pause->promoted_by_overflow_bytes +
                                    pause->promoted_by_full_bytes);
    sites_settle(SITE_MARKED, pause->marked_bytes);
}

/* A collector with cycles knows who has died only once one is over. */
static void follow_collection(sink *out, const gc_event *event)
{
    static gc_pause_end_event last_pause;
    if (event->type == GC_EVENT_PAUSE_BEGIN && strcmp(event->pause_begin.kind, "Mark Termination") != 0)
        marked_before_bytes = clock_bytes;
    if (event->type == GC_EVENT_PAUSE_END)
        last_pause = event->pause_end;
    if (!event_ends_collection(event))
        return;
    pthread_mutex_lock(&lock);
    if (vm.options.record_lifetimes)
        json_events_add_fields(out, "census", event->time_ns,
                               lifetimes_census(samples, sample_count, clock_bytes, &event->cycle));
    review_samples(&last_pause);
    pthread_mutex_unlock(&lock);
}

void profile_event(sink *out, const gc_event *event)
{
    if (event->type == GC_EVENT_PAUSE_BEGIN && event->pause_begin.id == vm.options.recorded_collection)
        snapshot_begin(&event->pause_begin);
    if (event->type == GC_EVENT_PAUSE_BEGIN && vm.options.record_heap_map)
        heap_map_begin();
    if (event->type == GC_EVENT_PAUSE_END) {
        if (vm.options.record_heap_map)
            json_events_add_fields(out, "map", event->time_ns, heap_map_end());
        json_events_add_fields(out, "snapshot", event->time_ns, snapshot_end());
    }
    if (vm.options.record_sites)
        follow_collection(out, event);
}

void profile_finish(sink *out, const gc_stats *stats)
{
    if (vm.options.recorded_collection != NO_COLLECTION &&
        vm.options.recorded_collection >= stats->collections)
        option_warn(&vm.options,
                    "nothing was recorded for RecordCollection=%llu: "
                    "collections count from 0, and there were %llu.",
                    (unsigned long long)vm.options.recorded_collection,
                    (unsigned long long)stats->collections);
    if (!vm.options.record_sites)
        return;
    pthread_mutex_lock(&lock);
    sites_settle(SITE_ALLOCATED, stats->allocated_bytes);
    json_t *sites = sites_describe(), *fields;
    json_t *totals = json_pack("{sI sI so}", "count", (json_int_t)taken_count, "allocated_bytes",
                               (json_int_t)clock_bytes, "surveys", surveys_describe());
    pthread_mutex_unlock(&lock);
    json_events_add_fields(out, "samples", stats->uptime_ns, totals);
    size_t i;
    json_array_foreach(sites, i, fields)
        json_events_add_fields(out, "site", stats->uptime_ns, json_incref(fields));
    json_decref(sites);
}
