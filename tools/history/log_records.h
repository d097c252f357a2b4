/* HotSpot's unified GC log as a list of what its lines say, for JDK 11 to 25. */
#ifndef TOOLS_HISTORY_LOG_RECORDS_H
#define TOOLS_HISTORY_LOG_RECORDS_H

#include "tools/history/lines.h"
#include "tools/history/log_neighbours.h"

#include <stdbool.h>

/* Sizes are bytes. A figure that the line does not give is NAN, and a text is "". */
typedef enum {
    LOG_OTHER,       /* says only that the run had come this far */
    LOG_USING,       /* the run's first line */
    LOG_REGION_SIZE, /* capacity */
    LOG_PAUSE_START,
    LOG_PAUSE,            /* name, cause, before, after, capacity, duration_ms */
    LOG_DAMAGED,          /* the end of a pause that cannot be read */
    LOG_SPACE,            /* name (young, eden, survivor, old), before, capacity_before, after, capacity */
    LOG_REGIONS,          /* the same, counted in G1's regions */
    LOG_THRESHOLD,        /* before: the new threshold, after: its maximum, capacity: the desired survivors */
    LOG_AGE,              /* before: the age, after: its bytes. The table's title has neither */
    LOG_PROMOTION_FAILED, /* of a young pause */
    LOG_UPGRADE,          /* a degenerated collection became a full one */
    LOG_CONCURRENT,       /* a phase's before, after and capacity */
    LOG_CYCLE,            /* the end of a concurrent cycle: cause, before, after */
    LOG_ABORT,            /* a cycle of ZGC was given up */
    LOG_HIGH_WATER,       /* after: the most that was in use during a cycle of ZGC */
    LOG_CAPACITY,         /* capacity: the heap's, at the end of such a cycle */
    LOG_STALL,            /* name: the thread, cause: the stall's kind, duration_ms */
    LOG_PACING,           /* name: the thread, duration_ms: its delay in the last `before` ms */
} log_record_type;

/* In rising order of rank: lines that share an id make one collection, of the highest kind among them. */
typedef enum {
    COLLECTION_NONE,
    COLLECTION_CONCURRENT,
    COLLECTION_MINOR,
    COLLECTION_MAJOR,
    COLLECTION_YOUNG,
    COLLECTION_MIXED,
    COLLECTION_DEGENERATED,
    COLLECTION_FULL,
    COLLECTION_ABORTED,
    COLLECTION_KINDS
} collection_kind;

typedef struct log_record {
    /* The fields up to time_ms are compared as bytes. Texts are interned. */
    log_record_type type;
    collection_kind collection;
    const char *name, *cause;
    double id;
    double before, after, capacity_before, capacity, duration_ms;
    double time_ms;
    size_t line_number;
    /* Such lines come once in a collection, and in the order of their ids. Those of a cycle that runs
     * beside other collections do not. */
    bool is_in_sequence;
    /* For log_put_in_order(). */
    bool follows_gap;
    double position, previous_position;
    size_t place, stretch;
    log_neighbours neighbours;
    const struct log_record *earlier_twin;
} log_record;

typedef struct {
    GArray *records;       /* of log_record */
    const char *collector; /* as it says, or as its lines betray; NULL if neither */
    bool has_uptimes;      /* false: any times are those of a wall clock */
    size_t line_count;
    size_t second_run_line; /* or 0 */
    const char *refusal;    /* why it tells of no run by itself; NULL if it does */
} gc_log;

gc_log *log_scan(line_reader *lines);
void log_free(gc_log *log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gc_log, log_free)

static inline log_record *log_record_at(const gc_log *log, size_t index)
{
    return &g_array_index(log->records, log_record, index);
}

typedef struct {
    bool has_times, lacks_start;
    bool has_gaps, has_closed_gaps;
} log_coverage;

/* Sorts the records, drops repeated ones, and makes their times count only what the log covers.
 * Fails if they come from more than one run. */
bool log_put_in_order(gc_log *log, log_coverage *coverage, GError **error);
/* Java 11 logs a full collection that a young one led to as a pause within the young one's. */
bool log_is_nested(const log_record *inner, const log_record *outer);

#endif
