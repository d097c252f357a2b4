/* The two formats that history.c reads. */
#ifndef TOOLS_HISTORY_READERS_H
#define TOOLS_HISTORY_READERS_H

#include "tools/history/history.h"

gc_history *history_new(void);
void history_warn(gc_history *history, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Returns false. */
bool history_refuse(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Sets the time of a pause that it has to move. */
void history_add_event(gc_history *history, json_t *event);
/* Works out from the events whatever the file did not state. */
void history_complete(gc_history *history);
json_t *total_events(const gc_history *history);

bool read_event_file(gc_history *history, line_reader *lines, GError **error);
/* Completes the history too. */
bool read_hotspot_log(gc_history *history, gc_log *log, GError **error);

#endif
