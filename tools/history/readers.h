/* The two formats that history.c reads. */
#ifndef TOOLS_HISTORY_READERS_H
#define TOOLS_HISTORY_READERS_H

#include "tools/history/history.h"

/* Lines end in LF, CRLF or CR. */
typedef struct {
    const char *next, *end;
    GString *line; /* without its ending; NUL bytes are blanked */
    size_t number;
} line_reader;

bool next_line(line_reader *lines);
void history_warn(gc_history *history, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Returns false. */
bool history_refuse(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

bool read_event_file(gc_history *history, line_reader *lines, GError **error);
bool read_hotspot_log(gc_history *history, line_reader *lines, GError **error);

#endif
