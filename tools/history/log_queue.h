/* A log's events on their way into its history. A pause waits here while later lines can still change it. */
#ifndef TOOLS_HISTORY_LOG_QUEUE_H
#define TOOLS_HISTORY_LOG_QUEUE_H

#include "tools/history/history.h"

typedef struct {
    json_t *event;
    const log_record *end;
    const log_record *last_lender; /* no later record gives it sizes */
    bool has_spaces, follows_gap;
} logged_pause;

typedef struct {
    gc_history *history;
    GQueue events;
    GQueue pauses;         /* a logged_pause for each pause among them */
    logged_pause released; /* the last pause to leave; its event is NULL before any has */
    bool counts_allocation;
    double allocated_bytes, used_bytes; /* by the end of that pause; NAN if not known */
} log_queue;

/* Each takes the event. */
void log_queue_add(log_queue *queue, json_t *event);
logged_pause *log_queue_add_pause(log_queue *queue, json_t *event, const log_record *end, bool follows_gap);
/* The last pause or the one before it, which are always still there; or NULL. */
logged_pause *log_queue_recent_pause(log_queue *queue, unsigned pauses_ago);

/* Passes on all that no record after `reached` can change. */
void log_queue_release(log_queue *queue, const log_record *reached);
/* Passes on the rest. */
void log_queue_finish(log_queue *queue);

#endif
