/* Turns the records of HotSpot's log into events and totals, and names what the log does not hold.
 *
 * A collection's details come before the line that ends its pause, so they are held until that line, and
 * dropped if it never comes. Collections overlap, so all that is held is kept by id. */
#include "tools/history/log_queue.h"
#include "tools/history/log_sizes.h"
#include "tools/history/log_stalls.h"
#include "tools/history/readers.h"

#include <math.h>
#include <string.h>
#include <tenure/gc.h>

static const char *const count_keys[COLLECTION_KINDS] = {
    [COLLECTION_CONCURRENT] = "concurrent_collections",
    [COLLECTION_MINOR] = "minor_collections",
    [COLLECTION_MAJOR] = "major_collections",
    [COLLECTION_YOUNG] = "young_collections",
    [COLLECTION_MIXED] = "mixed_collections",
    [COLLECTION_DEGENERATED] = "degenerated_collections",
    [COLLECTION_FULL] = "full_collections",
};

typedef struct {
    collection_kind kind;
    space_lines spaces;
    json_t *ages; /* or NULL */
    bool has_age_table, promotion_failed;
    double capacity;
    json_t *last_pause; /* or NULL */
    const log_record *last_record;
} collection;

typedef struct {
    gc_history *history;
    log_coverage coverage;
    double region_bytes;
    GHashTable *last_records;        /* by id */
    GHashTable *collections;         /* by id, until their last records */
    double counts[COLLECTION_KINDS]; /* of those that are over */
    log_queue queue;
    log_stalls *stalls;
    double last_ms, peak_bytes;
    bool has_damage;
    bool is_in_pause, is_upgraded, is_past_gap; /* as of the last record */
    bool has_pacing;
} log_reader;

static bool collector_is(const log_reader *reader, const char *name)
{
    return g_strcmp0(reader->history->collector, name) == 0;
}

/* These free memory while the program allocates, so a change in size is neither the one nor the other. */
static bool frees_concurrently(const log_reader *reader)
{
    return collector_is(reader, "ZGC") || collector_is(reader, "Shenandoah");
}

static bool is_ours_without_spaces(const log_reader *reader)
{
    for (gc_collector ours = 0; ours < GC_COLLECTOR_COUNT; ours++)
        if (collector_is(reader, gc_collector_describe(ours)->title))
            return !gc_collector_describe(ours)->has_survivors;
    return false;
}

static void collection_free(void *data)
{
    json_decref(((collection *)data)->ages);
    g_free(data);
}

static collection *collection_of(log_reader *reader, const log_record *record)
{
    collection *found = g_hash_table_lookup(reader->collections, &record->id);
    if (found == NULL) {
        found = g_memdup2(&(collection){.capacity = NAN}, sizeof *found);
        found->last_record = g_hash_table_lookup(reader->last_records, &record->id);
        g_hash_table_insert(reader->collections, (void *)&record->id, found);
    }
    return found;
}

static json_t *event_new(const char *name)
{
    return json_pack("{ss}", "event", name);
}

static json_t *stamped(json_t *event, const log_record *record)
{
    set_figure(event, "time_ms", record->time_ms);
    set_figure(event, "id", record->id);
    return event;
}

static void start_ages(collection *current, const log_record *record)
{
    json_t *bytes = json_array();
    for (int age = 0; age < GC_AGES; age++)
        json_array_append_new(bytes, json_integer(0));
    json_decref(current->ages);
    current->ages = event_new("ages");
    json_object_set_new(current->ages, "bytes", bytes);
    set_figure(current->ages, "desired_bytes", record->capacity);
    set_figure(current->ages, "threshold", record->before);
    set_figure(current->ages, "max_threshold", record->after);
}

static void add_age(collection *current, const log_record *record)
{
    current->has_age_table = true;
    if (record->before < GC_AGES)
        json_array_set_new(json_object_get(current->ages, "bytes"), (size_t)record->before,
                           json_figure(record->after));
}

/* The program stopped once, for as long as the outer pause says. Only that one has the spaces' sizes. */
static logged_pause *widen_nested_pause(log_reader *reader, const log_record *outer)
{
    logged_pause *inner = log_queue_recent_pause(&reader->queue, 0);
    if (inner == NULL || !log_is_nested(inner->end, outer))
        return NULL;
    set_figure(inner->event, "time_ms", outer->time_ms);
    inner->end = outer;
    return inner;
}

static logged_pause *add_pause(log_reader *reader, collection *current, const log_record *end)
{
    if (current->ages != NULL && current->has_age_table)
        log_queue_add(&reader->queue, stamped(g_steal_pointer(&current->ages), end));
    json_t *event = stamped(event_new("pause_end"), end);
    json_object_set_new(event, "kind", json_text(end->name));
    json_object_set_new(event, "cause", json_text(end->cause));
    logged_pause *pause = log_queue_add_pause(&reader->queue, event, end, reader->is_past_gap);
    reader->is_past_gap = false;
    return pause;
}

static void end_pause(log_reader *reader, collection *current, const log_record *end)
{
    logged_pause *pause = widen_nested_pause(reader, end) ?: add_pause(reader, current, end);
    const logged_pause *previous = log_queue_recent_pause(&reader->queue, 1);
    set_figure(pause->event, "duration_ms", end->duration_ms);
    if (current->promotion_failed)
        json_object_set_new(pause->event, "promotion_failed", json_true());
    set_heap_sizes(pause->event, end);
    pause->has_spaces = set_space_sizes(pause->event, end, &current->spaces, reader->region_bytes,
                                        previous != NULL ? previous->event : NULL);
    reader->history->has_spaces |= pause->has_spaces;
    if (reader->is_upgraded && end->collection == COLLECTION_DEGENERATED)
        current->kind = COLLECTION_FULL;
    current->spaces = (space_lines){0};
    current->last_pause = pause->event;
    pause->last_lender = MAX(pause->last_lender, current->last_record);
    reader->is_upgraded = false;
}

/* Sizes that a concurrent phase or a cycle gives go to the pause that came last in it, as that pause has
 * none of its own. Of several, it gets the first start and the last end. */
static void lend_sizes(const collection *current, const log_record *record)
{
    json_t *pause = current->last_pause;
    if (pause == NULL)
        return;
    log_record sizes = *record;
    sizes.capacity = isnan(sizes.capacity) ? current->capacity : sizes.capacity;
    if (json_object_get(pause, "used_before") != NULL)
        sizes.before = NAN;
    set_heap_sizes(pause, &sizes);
}

static void end_cycle(log_reader *reader, const collection *current, const log_record *record)
{
    if (isnan(record->after))
        return;
    json_t *cycle = stamped(event_new("cycle"), record);
    json_object_set_new(cycle, "cause", json_text(record->cause));
    set_heap_sizes(cycle, record);
    log_queue_add(&reader->queue, cycle);
    lend_sizes(current, record);
}

static void take_collection_record(log_reader *reader, const log_record *record)
{
    collection *current = collection_of(reader, record);
    current->kind = MAX(current->kind, record->collection);
    switch (record->type) {
    case LOG_PAUSE_START:
        reader->is_in_pause = true;
        break;
    case LOG_SPACE:
    case LOG_REGIONS:
        reader->is_in_pause = true;
        space_lines_add(&current->spaces, record);
        break;
    case LOG_THRESHOLD:
        start_ages(current, record);
        break;
    case LOG_AGE:
        add_age(current, record);
        break;
    case LOG_PROMOTION_FAILED:
        current->promotion_failed = true;
        break;
    case LOG_PAUSE:
        reader->is_in_pause = false;
        end_pause(reader, current, record);
        break;
    case LOG_DAMAGED:
        reader->is_in_pause = false;
        reader->has_damage = true;
        break;
    case LOG_CAPACITY:
        current->capacity = record->capacity;
        break;
    case LOG_CONCURRENT:
        lend_sizes(current, record);
        break;
    case LOG_CYCLE:
        end_cycle(reader, current, record);
        break;
    default:
        break;
    }
    if (record == current->last_record) {
        reader->counts[current->kind]++;
        g_hash_table_remove(reader->collections, &record->id);
    }
}

static void take_record(log_reader *reader, const log_record *record)
{
    reader->last_ms = fmax(reader->last_ms, record->time_ms);
    reader->is_past_gap |= record->follows_gap;
    reader->is_upgraded |= record->type == LOG_UPGRADE;
    reader->has_pacing |= record->type == LOG_PACING;
    if (record->type == LOG_CONCURRENT || record->type == LOG_CYCLE || record->type == LOG_HIGH_WATER)
        reader->peak_bytes = fmax(reader->peak_bytes, fmax(record->before, record->after));

    if (record->type == LOG_STALL || record->type == LOG_PACING) {
        json_t *stall = log_stall_event(reader->stalls, record);
        if (stall != NULL)
            log_queue_add(&reader->queue, stall);
    } else if (!isnan(record->id)) {
        take_collection_record(reader, record);
    }
    log_queue_release(&reader->queue, record);
}

static void count_collections(const log_reader *reader, json_t *stats)
{
    const double *counts = reader->counts;
    double total = 0;
    for (collection_kind kind = 0; kind < COLLECTION_KINDS; kind++) {
        if (count_keys[kind] == NULL)
            continue;
        total += counts[kind];
        if (counts[kind] > 0 || json_object_get(stats, count_keys[kind]) != NULL)
            set_figure(stats, count_keys[kind], counts[kind]);
    }
    set_figure(stats, "collections", total);
    if (frees_concurrently(reader))
        json_object_del(stats, "young_collections");
}

/* ZGC logs its pauses only under gc+phases. */
static bool lacks_pauses(const log_reader *reader)
{
    return collector_is(reader, "ZGC") && reader->history->pauses->len == 0 &&
           g_hash_table_size(reader->last_records) > 0;
}

/* The totals so far are those of the events, which do not say it all. */
static void correct_totals(const log_reader *reader)
{
    json_t *stats = reader->history->stats;
    count_collections(reader, stats);
    set_figure(stats, "uptime_ms", fmax(count_at(stats, "uptime_ms"), reader->last_ms));
    if (!isnan(reader->peak_bytes))
        set_figure(stats, "peak_heap_bytes", fmax(count_at(stats, "peak_heap_bytes"), reader->peak_bytes));
    if (!reader->coverage.has_times)
        json_object_del(stats, "uptime_ms");
    if (frees_concurrently(reader) || collector_is(reader, "Span"))
        json_object_del(stats, "collector_ms");
    if (lacks_pauses(reader)) {
        json_object_del(stats, "pauses");
        json_object_del(stats, "pause_total_ms");
        json_object_del(stats, "pause_max_ms");
    }
}

static void warn_of_missing_figures(const log_reader *reader)
{
    gc_history *history = reader->history;
    if (lacks_pauses(reader))
        history_warn(history, "It does not give ZGC's pauses, so they and utilisation are left out. "
                              "For those, record with -Xlog:gc*.");
    if (collector_is(reader, "Shenandoah") && !reader->has_pacing)
        history_warn(history,
                     "It does not give the stalls of Shenandoah's pacing, so the program may have lost "
                     "more than is shown. For those, record with -Xlog:gc*.");
    if (reader->has_pacing)
        history_warn(history,
                     "It gives stalls only as a sum for each cycle, so their number and the longest are "
                     "left out, and short windows may be worse than is shown.");

    if (frees_concurrently(reader))
        history_warn(history,
                     "Collector time, allocation and promotion are left out, as %s works while the "
                     "program runs. Sizes are whole megabytes of the whole heap.",
                     history->collector);
    else if (collector_is(reader, "Span"))
        history_warn(history, "It gives only whole megabytes, stalls only in sums and at rough times, and no "
                              "collector time. For the rest, record with -Xgcevents:FILE.");
    else if (is_ours_without_spaces(reader))
        history_warn(history, "It gives only whole megabytes. For the rest, record with -Xgcevents:FILE.");
    else if (!history->has_spaces)
        history_warn(history,
                     "It gives only whole megabytes of the whole heap. For Eden, survivors, promotion "
                     "and ages, record with -Xlog:gc*,gc+age=trace.");
    if (collector_is(reader, "G1"))
        history_warn(history, "Collector time is only the pauses: G1's concurrent work is left out.%s",
                     history->has_spaces ? " Promotion is in whole regions, and of young pauses only." : "");
}

static void warn_of_missing_lines(const log_reader *reader)
{
    gc_history *history = reader->history;
    const log_coverage *coverage = &reader->coverage;
    if (!coverage->has_times)
        history_warn(history, "Its lines have no times, so shares of the run and utilisation are left out. "
                              "For those, add the uptime decorator to -Xlog.");
    if (coverage->lacks_start || coverage->has_gaps || reader->is_in_pause || reader->has_damage)
        history_warn(history,
                     "Some collections are missing or cut off, as after log rotation. The figures cover "
                     "the %.0f that are there%s%s.",
                     count_at(history->stats, "collections"),
                     coverage->lacks_start ? ", and time counts from the first of them" : "",
                     coverage->has_closed_gaps ? ". The time of the gaps between them is left out" : "");
}

static void read_records(log_reader *reader, const gc_log *log)
{
    gc_history *history = reader->history;
    reader->queue = (log_queue){.history = history,
                                .counts_allocation = !frees_concurrently(reader),
                                .allocated_bytes = NAN,
                                .used_bytes = reader->coverage.lacks_start ? NAN : 0};
    for (size_t i = 0; i < log->records->len; i++)
        take_record(reader, log_record_at(log, i));
    log_queue_finish(&reader->queue);
    history->has_stalls = collector_is(reader, "ZGC") || reader->has_pacing;
    history_complete(history);

    correct_totals(reader);
    if (count_at(history->stats, "collections") > 0)
        warn_of_missing_figures(reader);
    warn_of_missing_lines(reader);
}

static GHashTable *find_last_records(const gc_log *log)
{
    GHashTable *last_records = g_hash_table_new(g_double_hash, g_double_equal);
    for (size_t i = 0; i < log->records->len; i++) {
        log_record *record = log_record_at(log, i);
        if (!isnan(record->id))
            g_hash_table_insert(last_records, &record->id, record);
    }
    return last_records;
}

bool read_hotspot_log(gc_history *history, gc_log *log, GError **error)
{
    log_coverage coverage = {0};
    if (!log_put_in_order(log, &coverage, error))
        return false;
    history->collector = g_strdup(log->collector);
    history->is_log = true;
    history->has_spaces = false;
    history->has_times = coverage.has_times;

    g_autoptr(GHashTable) collections =
        g_hash_table_new_full(g_double_hash, g_double_equal, NULL, collection_free);
    g_autoptr(log_stalls) stalls = log_stalls_new(log);
    g_autoptr(GHashTable) last_records = find_last_records(log);
    log_reader reader = {.history = history,
                         .coverage = coverage,
                         .region_bytes = log_region_bytes(log),
                         .collections = collections,
                         .last_records = last_records,
                         .stalls = stalls,
                         .peak_bytes = NAN};
    read_records(&reader, log);
    return true;
}
