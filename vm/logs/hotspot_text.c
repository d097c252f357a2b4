/* Log viewers match this text closely, so `gen` keeps to that of HotSpot 17's Serial collector, down to
 * the names DefNew and Tenured. The others use the names of whichever HotSpot collector has such a pause. */
#include "vm/loading/metaspace.h"
#include "vm/logs/log.h"
#include "vm/logs/renderings.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#define INFO(tags, ...) log_line(TAGS_##tags, LOG_INFO, __VA_ARGS__)
#define ID "GC(%" PRIu64 ") "

/* Fractions are printed as integers: the JDK adopts the user's locale, in which %f may give a comma. */
#define MS "%" PRIu64 ".%03" PRIu64 "ms"
#define AS_MS(ns) (ns) / 1000000, (ns) / 1000 % 1000
#define SECONDS "%" PRIu64 ".%02" PRIu64 "s"
#define AS_SECONDS(ns) ((ns) + 5000000) / 1000000000, ((ns) + 5000000) / 10000000 % 100

#define CHANGE "%" PRIu64 "K(%" PRIu64 "K)->%" PRIu64 "K(%" PRIu64 "K)"
#define AS_CHANGE(pause, part)                                                                               \
    part((pause)->used_before) >> 10, part((pause)->capacity_before) >> 10, part((pause)->used_after) >> 10, \
        part((pause)->capacity_after) >> 10
#define EDEN(spaces) (spaces).eden
#define FROM(spaces) (spaces).survivor
#define OLD(spaces) (spaces).old
#define YOUNG(spaces) (EDEN(spaces) + FROM(spaces))
#define ALL(spaces) (YOUNG(spaces) + OLD(spaces))

static uint64_t metaspace_before_bytes;

static void log_size(const char *label, uint64_t bytes)
{
    int power = 0;
    for (; power < 3 && bytes != 0 && bytes % 1024 == 0; power++)
        bytes /= 1024;
    INFO(INIT, "%s: %" PRIu64 "%c", label, bytes, "BKMG"[power]);
}

static void log_init(const gc_collector_info *collector, const gc_init_event *init)
{
    INFO(GC, "Using %s", collector->title);
    INFO(INIT, "Version: 17 (Tenure " TENURE_VERSION ", -Xgc:%s)", init->collector);
    INFO(INIT, "CPUs: %ld total, %" PRIu64 " available", sysconf(_SC_NPROCESSORS_CONF), init->cpus);
    INFO(INIT, "Memory: %" PRIu64 "M", init->ram_bytes >> 20);
    INFO(INIT, "Large Page Support: %s", init->huge_pages ? "Enabled (Transparent)" : "Disabled");
    INFO(INIT, "NUMA Support: Disabled");
    INFO(INIT, "Compressed Oops: Enabled (Zero based)");
    log_size("Heap Min Capacity", init->initial_heap_bytes);
    log_size("Heap Initial Capacity", init->initial_heap_bytes);
    log_size("Heap Max Capacity", init->max_heap_bytes);
    INFO(INIT, "Pre-touch: %s", init->pretouch ? "Enabled" : "Disabled");
    INFO(INIT, "Parallel Workers: %" PRIu64, init->parallel_threads);
}

static void log_ages(const gc_ages_event *ages)
{
    log_line(TAGS_AGE, LOG_DEBUG,
             ID "Desired survivor size %" PRIu64 " bytes, new threshold %" PRIu64 " (max threshold %" PRIu64
                ")",
             ages->id, ages->desired_bytes, ages->threshold, ages->max_threshold);
    log_line(TAGS_AGE, LOG_TRACE, ID "Age table with threshold %" PRIu64 " (max threshold %" PRIu64 ")",
             ages->id, ages->threshold, ages->max_threshold);
    uint64_t total = 0;
    for (unsigned age = 1; age < GC_AGES; age++) {
        total += ages->bytes[age];
        if (ages->bytes[age] != 0)
            log_line(TAGS_AGE, LOG_TRACE, ID "- age %3u: %10" PRIu64 " bytes, %10" PRIu64 " total", ages->id,
                     age, ages->bytes[age], total);
    }
}

/* Viewers know a pause by its name, and pass over what follows in brackets. Those of a cycle do the work of
 * the two that CMS has. */
static const char *pause_name(const char *kind)
{
    if (strcmp(kind, "Sweep Termination") == 0)
        return "Initial Mark (Sweep Termination)";
    if (strcmp(kind, "Mark Termination") == 0)
        return "Remark (Mark Termination)";
    return kind;
}

static void log_pause_end(const gc_collector_info *collector, const gc_pause_end_event *pause)
{
    if (pause->promotion_failed)
        INFO(PROMOTION, ID "Promotion failed", pause->id);
    if (collector->has_survivors) {
        INFO(HEAP, ID "DefNew: " CHANGE " Eden: " CHANGE " From: " CHANGE, pause->id, AS_CHANGE(pause, YOUNG),
             AS_CHANGE(pause, EDEN), AS_CHANGE(pause, FROM));
        INFO(HEAP, ID "Tenured: " CHANGE, pause->id, AS_CHANGE(pause, OLD));
    } else {
        INFO(HEAP, ID "%s: " CHANGE, pause->id, collector->moves ? "Heap" : "Spans", AS_CHANGE(pause, ALL));
    }
    if (pause->freed_by_counting_bytes + pause->freed_by_tracing_bytes != 0)
        INFO(FREE, ID "Freed by counting: %" PRIu64 "K, by tracing: %" PRIu64 "K", pause->id,
             pause->freed_by_counting_bytes >> 10, pause->freed_by_tracing_bytes >> 10);
    /* All metadata is in one area, which commits just what it uses. */
    uint64_t before = metaspace_before_bytes >> 10, after = metaspace_used_bytes() >> 10;
    INFO(METASPACE, ID "Metaspace: " CHANGE " NonClass: " CHANGE " Class: 0K(0K)->0K(0K)", pause->id, before,
         before, after, after, before, before, after, after);
    INFO(GC, ID "Pause %s (%s) %" PRIu64 "M->%" PRIu64 "M(%" PRIu64 "M) " MS, pause->id,
         pause_name(pause->kind), pause->cause, ALL(pause->used_before) >> 20, ALL(pause->used_after) >> 20,
         ALL(pause->capacity_after) >> 20, AS_MS(pause->duration_ns));
    INFO(CPU, ID "User=" SECONDS " Sys=" SECONDS " Real=" SECONDS, pause->id, AS_SECONDS(pause->user_ns),
         AS_SECONDS(pause->system_ns), AS_SECONDS(pause->duration_ns));
}

static void log_cycle(const gc_config *config, const gc_cycle_event *cycle)
{
    if (config->concurrent_mark)
        INFO(GC, ID "Concurrent Mark " MS, cycle->id, AS_MS(cycle->mark_ns));
    INFO(HEAP, ID "Marked: %" PRIu64 "K Goal: %" PRIu64 "K->%" PRIu64 "K", cycle->id,
         cycle->marked_bytes >> 10, cycle->goal_bytes >> 10, cycle->next_goal_bytes >> 10);
    uint64_t visits = cycle->single_visits + cycle->sparse_visits + cycle->dense_visits;
    uint64_t objects = cycle->single_visits + cycle->sparse_objects + cycle->dense_objects;
    uint64_t tenths = visits != 0 ? objects * 10 / visits : 0;
    INFO(MARKING,
         ID "Span visits: %" PRIu64 " (%" PRIu64 " single, %" PRIu64 " sparse, %" PRIu64 " dense), %" PRIu64
            ".%" PRIu64 " objects per visit; %" PRIu64 " objects scanned alone",
         cycle->id, visits, cycle->single_visits, cycle->sparse_visits, cycle->dense_visits, tenths / 10,
         tenths % 10, cycle->lone_objects);
}

/* ZGC's line. Serial has no such line, and stalls are slight without cycles, so then it is for `debug`. */
static void log_stall(const gc_collector_info *collector, const gc_stall_event *stall)
{
    log_line(TAGS_GC, collector->has_cycles ? LOG_INFO : LOG_DEBUG,
             "Allocation Stall (Thread %" PRIu64 ") " MS, stall->thread, AS_MS(stall->duration_ns));
}

void hotspot_text_event(const vm_options *options, const gc_event *event)
{
    const gc_collector_info *collector = gc_collector_describe(options->gc.collector);
    switch (event->type) {
    case GC_EVENT_INIT:
        log_init(collector, &event->init);
        break;
    case GC_EVENT_PAUSE_BEGIN:
        metaspace_before_bytes = metaspace_used_bytes();
        INFO(START, ID "Pause %s (%s)", event->pause_begin.id, pause_name(event->pause_begin.kind),
             event->pause_begin.cause);
        break;
    case GC_EVENT_PAUSE_END:
        log_pause_end(collector, &event->pause_end);
        break;
    case GC_EVENT_PHASE_BEGIN:
        INFO(PHASES_START, ID "Phase %" PRIu64 ": %s", event->phase_begin.id, event->phase_begin.index,
             event->phase_begin.name);
        break;
    case GC_EVENT_PHASE_END:
        INFO(PHASES, ID "Phase %" PRIu64 ": %s " MS, event->phase_end.id, event->phase_end.index,
             event->phase_end.name, AS_MS(event->phase_end.duration_ns));
        break;
    case GC_EVENT_AGES:
        log_ages(&event->ages);
        break;
    case GC_EVENT_CYCLE:
        log_cycle(&options->gc, &event->cycle);
        break;
    case GC_EVENT_RELEASE:
        log_line(TAGS_HEAP, LOG_DEBUG, "Released %" PRIu64 "K to the system, %" PRIu64 "K resident",
                 event->release.released_bytes >> 10, event->release.resident_bytes >> 10);
        break;
    case GC_EVENT_OUT_OF_MEMORY:
        log_line(TAGS_GC, LOG_DEBUG, "No room for %" PRIu64 " bytes. %s", event->out_of_memory.request_bytes,
                 event->out_of_memory.advice);
        break;
    case GC_EVENT_STALL:
        log_stall(collector, &event->stall);
        break;
    default:
        break;
    }
}

static void print_total(FILE *out, const char *name, uint64_t used_bytes, uint64_t capacity_bytes)
{
    fprintf(out, " %-20s total %" PRIu64 "K, used %" PRIu64 "K\n", name, capacity_bytes >> 10,
            used_bytes >> 10);
}

static void print_space(FILE *out, const char *name, uint64_t used_bytes, uint64_t capacity_bytes)
{
    fprintf(out, "  %s space %" PRIu64 "K, %3" PRIu64 "%% used\n", name, capacity_bytes >> 10,
            capacity_bytes != 0 ? used_bytes * 100 / capacity_bytes : 0);
}

void hotspot_text_heap(FILE *out, const vm_options *options, const gc_stats *stats)
{
    if (gc_collector_describe(options->gc.collector)->has_survivors) {
        print_total(out, "def new generation", YOUNG(stats->used), YOUNG(stats->capacity));
        print_space(out, "eden", stats->used.eden, stats->capacity.eden);
        print_space(out, "from", stats->used.survivor, stats->capacity.survivor);
        print_space(out, "to  ", 0, stats->capacity.survivor);
        print_total(out, "tenured generation", stats->used.old, stats->capacity.old);
        print_space(out, " the", stats->used.old, stats->capacity.old);
    } else {
        print_total(out, "heap", ALL(stats->used), ALL(stats->capacity));
    }
    size_t metaspace = metaspace_used_bytes() >> 10;
    fprintf(out, " Metaspace       used %zuK, committed %zuK, reserved %zuK\n", metaspace, metaspace,
            metaspace);
}

void hotspot_text_exit(const vm_options *options, const gc_stats *stats)
{
    char text[1024] = "";
    FILE *out = fmemopen(text, sizeof text, "w");
    if (out == NULL)
        return;
    fputs("Heap\n", out);
    hotspot_text_heap(out, options, stats);
    fclose(out);
    for (char *rest = text, *line; *(line = strsep(&rest, "\n"));)
        INFO(EXIT, "%s", line);
}
