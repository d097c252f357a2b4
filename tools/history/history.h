/* What a collector did in one run, read from an -Xgcevents file or from a HotSpot log. Both come out in
 * the event file's terms (docs/formats.md), so that nothing later cares which it was. */
#ifndef TOOLS_HISTORY_HISTORY_H
#define TOOLS_HISTORY_HISTORY_H

#include "tools/base/json.h"
#include "tools/history/event_list.h"
#include "tools/history/log_records.h"
#include "tools/history/lost_time.h"
#include "tools/history/text_file.h"
#include <stdbool.h>

typedef struct {
    char *collector; /* gen, span, none; or HotSpot's Serial, Parallel, G1 ...; "" if it does not say */
    json_t *header;  /* the event file's first line; empty for a log */
    /* In order, less the *_begin ones. A log gives pause_end, ages, stall and ZGC's cycle, with only the
     * fields that it has. Each pause_end gains promoted_bytes, the sum of its three kinds, where that is
     * known. A snapshot's arrays may be deferred: see deferred_json.h. */
    event_list *events;
    json_t *stats;       /* the last line; or, if there is none, the totals that the events give */
    GArray *pauses;      /* of pause_span, in order and apart */
    GArray *stalls;      /* of stall_span, by thread and then by start */
    lost_time *lost;     /* those two, indexed */
    double latest_ms;    /* of any event */
    double recording_ms; /* the sum over the pauses */
    bool has_stalls;     /* false: the file does not tell of stalls, so there may have been some */
    bool is_log;         /* HotSpot's text */
    bool has_spaces;     /* false: `old` stands for the whole heap */
    bool has_times;      /* false: pauses are laid end to end */
    bool is_window;      /* only a stretch of the run */
    GPtrArray *warnings; /* sentences for the user: what is missing, and how to get it */
} gc_history;

gc_history *history_read(const char *path, GError **error);
/* Neither these errors nor those below name the file. */
gc_history *history_parse(const char *text, size_t length, GError **error);

/* The steps of history_read(), between which a log's rotated pieces can be joined. The head of the file that
 * is opened shows it to be of a run, or else is all of it. */
text_file *history_open(const char *path, GError **error);
bool is_event_file(const GString *head);
gc_history *history_from_events(text_file *file, GError **error);
gc_log *history_scan_log(text_file *file, GError **error);
gc_history *history_from_log(gc_log *log, GError **error);

/* What happened between two moments, with time counted from the first. Allocation is known only at pauses, so
 * the total of it is what brought those pauses on, and is unknown if there are none. */
gc_history *history_window(const gc_history *whole, double from_ms, double to_ms);
void history_free(gc_history *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gc_history, history_free)

/* Minimum mutator utilisation (Cheng and Blelloch, PLDI 2001): the least share of any window of this
 * length that one thread had for itself, after all pauses and its own stalls. NAN if the
 * file does not give the pauses or their times. */
double history_minimum_utilisation(const gc_history *history, double window_ms);
/* The pauses, and the stalls of the thread that stalled most. NAN if the file does not give the pauses. */
double history_lost_ms(const gc_history *history);

bool event_is(const json_t *event, const char *name);
/* The sum of an event's {eden, survivor, old}. */
double spaces_total(const json_t *event, const char *key);

#endif
