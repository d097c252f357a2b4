/* Puts a log's records in the order in which they were written. Rotation leaves pieces whose names do not
 * tell their order, and some of them may be lost or repeated. */
#include "tools/history/readers.h"

#include <math.h>
#include <stddef.h>
#include <string.h>

/* Nanoseconds may count from the VM's start or the machine's. A first line this early means the VM's. */
#define LATEST_START_MS 60e3

/* Bounds the search among lines of one tick that look the same. */
#define MOST_TWINS 64

#define ONE_RUN "Give each run a file of its own"

/* A few lines without a time, in a log that has times, have lost their start. */
static bool settle_whether_timed(gc_log *log)
{
    size_t timed_count = 0, kept = 0;
    for (size_t i = 0; i < log->records->len; i++)
        timed_count += !isnan(log_record_at(log, i)->time_ms);
    bool has_times = 2 * timed_count >= log->records->len;
    for (size_t i = 0; i < log->records->len; i++) {
        log_record record = *log_record_at(log, i);
        if (!has_times)
            record.time_ms = NAN;
        else if (isnan(record.time_ms) && record.type == LOG_PAUSE)
            record = (log_record){.type = LOG_DAMAGED, .id = record.id, .time_ms = NAN, .duration_ms = NAN};
        else if (isnan(record.time_ms) && record.type != LOG_USING)
            continue;
        *log_record_at(log, kept++) = record;
    }
    g_array_set_size(log->records, (unsigned)kept);
    return has_times;
}

/* Without times, the highest id so far stands in. It falls only where another piece must have begun. */
static double position_by_id(const log_record *record, double previous)
{
    if (record->type == LOG_USING)
        return -1;
    bool is_in_sequence = record->is_in_sequence || record->type == LOG_SPACE || record->type == LOG_REGIONS;
    return is_in_sequence && record->id < previous - 1 ? record->id : fmax(previous, record->id);
}

static void give_positions(gc_log *log, bool has_times)
{
    double position = -1, previous_position = -INFINITY;
    size_t stretch = 0;
    for (size_t i = 0; i < log->records->len; i++) {
        log_record *record = log_record_at(log, i);
        double next = has_times ? record->time_ms : position_by_id(record, position);
        if (next > position) {
            previous_position = position;
            position = next;
        } else if (next < position) {
            previous_position = -INFINITY;
            position = next;
            stretch++;
        }
        record->position = position;
        record->previous_position = previous_position;
        record->place = i;
        record->stretch = stretch;
    }
}

static int compare(double left, double right)
{
    return (left > right) - (left < right);
}

/* Where two pieces meet within one tick of the clock, the earlier is the one with a line just before it. */
static int by_position(const void *a, const void *b)
{
    const log_record *left = a, *right = b;
    return compare(left->position, right->position)
               ?: compare(right->previous_position, left->previous_position)
                      ?: compare((double)left->place, (double)right->place);
}

#define CONTENT_BYTES offsetof(log_record, time_ms)

static unsigned hash_content(const void *record)
{
    unsigned hash = 0;
    for (size_t i = 0; i < CONTENT_BYTES; i++)
        hash = 33 * hash + ((const unsigned char *)record)[i];
    return hash;
}

static gboolean has_same_content(const void *a, const void *b)
{
    return memcmp(a, b, CONTENT_BYTES) == 0;
}

/* Two short stalls or pauses can truly look the same. They are one only if they come from different stretches
 * of rising times, and amid the same lines. */
static bool is_repeat(const log_record *record)
{
    const log_record *twin = record->earlier_twin;
    for (int tried = 0; twin != NULL && tried < MOST_TWINS; tried++, twin = twin->earlier_twin)
        if (record->is_in_sequence || (twin->stretch != record->stretch &&
                                       log_neighbours_agree(&twin->neighbours, &record->neighbours)))
            return true;
    return false;
}

static void drop_repeats(gc_log *log)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(hash_content, has_same_content);
    size_t kept = 0;
    for (size_t i = 0; i < log->records->len; i++) {
        log_record *record = log_record_at(log, i);
        if (kept > 0 && record->position != log_record_at(log, kept - 1)->position)
            g_hash_table_remove_all(seen);
        record->earlier_twin = g_hash_table_lookup(seen, record);
        if (is_repeat(record))
            continue;
        *log_record_at(log, kept) = *record;
        g_hash_table_add(seen, log_record_at(log, kept++));
    }
    g_array_set_size(log->records, (unsigned)kept);
}

bool log_is_nested(const log_record *inner, const log_record *outer)
{
    return inner->collection == COLLECTION_FULL && outer->collection == COLLECTION_YOUNG &&
           inner->id == outer->id + 1 && inner->duration_ms <= outer->duration_ms;
}

static bool check_one_run(const gc_log *log, GError **error)
{
    const log_record *last = NULL;
    for (size_t i = 0; i < log->records->len; i++) {
        const log_record *record = log_record_at(log, i);
        if (!record->is_in_sequence)
            continue;
        bool is_repeated =
            last != NULL && record->id == last->id && record->name == last->name && !isnan(record->after);
        if (is_repeated || (last != NULL && record->id < last->id && !log_is_nested(last, record)))
            return history_refuse(error,
                                  "GC(%.0f) at line %zu and GC(%.0f) at line %zu cannot be of one run. %s",
                                  last->id, last->line_number, record->id, record->line_number, ONE_RUN);
        last = record;
    }
    return true;
}

/* Marks the first record of each collection that is the next after missing ones. Ids are taken in order but
 * not always logged so. Returns the share of the collections that are so marked. */
static double mark_gaps(gc_log *log, log_coverage *coverage)
{
    g_autoptr(GHashTable) ids = g_hash_table_new(g_double_hash, g_double_equal);
    bool has_start = false;
    for (size_t i = 0; i < log->records->len; i++) {
        log_record *record = log_record_at(log, i);
        has_start |= record->type == LOG_USING || record->id == 0;
        if (!isnan(record->id))
            g_hash_table_add(ids, &record->id);
    }
    coverage->lacks_start = !has_start;

    double highest_id = has_start ? -1 : NAN, gap_count = 0;
    for (size_t i = 0; i < log->records->len; i++) {
        log_record *record = log_record_at(log, i);
        for (double id = highest_id + 1; id < record->id && !record->follows_gap; id++)
            record->follows_gap = !g_hash_table_contains(ids, &id);
        gap_count += record->follows_gap;
        highest_id = fmax(highest_id, record->id);
    }
    coverage->has_gaps = gap_count > 0;
    return gap_count / MAX(g_hash_table_size(ids), 1);
}

/* For each record, the earliest moment that it or a later one tells of. */
static double *earliest_starts(const gc_log *log)
{
    size_t count = log->records->len;
    double *starts = g_new(double, count + 1);
    starts[count] = NAN;
    for (size_t i = count; i-- > 0;) {
        const log_record *record = log_record_at(log, i);
        starts[i] = fmin(starts[i + 1], record->time_ms - fmax(record->duration_ms, 0));
    }
    return starts;
}

/* The piece that is lost lies in the longest silence since the last new id. `cuts` gets its length. */
static void find_silences(const gc_log *log, const double *starts, double *cuts)
{
    double highest_id = -1, longest_ms = 0;
    size_t longest = 0;
    for (size_t i = 0; i < log->records->len; i++) {
        const log_record *record = log_record_at(log, i);
        double silence_ms = i > 0 ? starts[i] - log_record_at(log, i - 1)->time_ms : 0;
        if (silence_ms > longest_ms) {
            longest_ms = silence_ms;
            longest = i;
        }
        if (record->follows_gap)
            cuts[longest] += longest_ms;
        if (record->id > highest_id) {
            highest_id = record->id;
            longest_ms = 0;
        }
    }
}

/* Counting the time of lost pieces would make the pauses seem a smaller share than they are. */
static void count_covered_time(gc_log *log, const log_coverage *coverage)
{
    g_autofree double *starts = earliest_starts(log);
    g_autofree double *cuts = g_new0(double, log->records->len + 1);
    if (coverage->has_closed_gaps)
        find_silences(log, starts, cuts);
    bool is_uptime = log->has_uptimes || starts[0] < LATEST_START_MS;
    double origin_ms = is_uptime && !coverage->lacks_start ? 0 : starts[0];
    for (size_t i = 0; i < log->records->len; i++) {
        origin_ms += cuts[i];
        log_record_at(log, i)->time_ms -= origin_ms;
    }
}

bool log_put_in_order(gc_log *log, log_coverage *coverage, GError **error)
{
    if (log->second_run_line != 0)
        return history_refuse(error, "a second run starts at line %zu. " ONE_RUN, log->second_run_line);
    coverage->has_times = settle_whether_timed(log);
    give_positions(log, coverage->has_times);
    g_array_sort(log->records, by_position);
    drop_repeats(log);
    if (!check_one_run(log, error))
        return false;

    /* Gaps everywhere mean that lines were picked out of a log that does cover the time between them. */
    double gap_share = mark_gaps(log, coverage);
    coverage->has_closed_gaps = coverage->has_times && gap_share > 0 && gap_share < 1.0 / 3;
    count_covered_time(log, coverage);
    return true;
}
