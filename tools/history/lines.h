#ifndef TOOLS_HISTORY_LINES_H
#define TOOLS_HISTORY_LINES_H

#include <glib.h>
#include <stdbool.h>

/* Lines end in LF, CRLF or CR. */
typedef struct line_reader {
    const char *next, *end;
    GString *line; /* without its ending; NUL bytes are blanked */
    size_t number;
    /* Sets `next` and `end` to more of the text, or returns false. NULL if they hold it all. */
    bool (*refill)(struct line_reader *lines);
} line_reader;

bool has_more_lines(line_reader *lines);
bool next_line(line_reader *lines);
bool text_holds(const char *text, size_t length, const char *part);
/* Docker stores each line of a container's output in a JSON object. Returns the output itself, or NULL if
 * the text has no such lines. */
GString *unwrap_docker_lines(const char *text, size_t length);

#endif
