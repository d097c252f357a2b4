#include "tools/history/lines.h"

#include "tools/base/json.h"
#include <string.h>

/* Docker cuts longer lines into parts of this size, of which only the last ends in a newline. */
#define DOCKER_PART_BYTES (16 << 10)
#define DOCKER_KEY "\"log\":"

bool has_more_lines(line_reader *lines)
{
    while (lines->next == lines->end)
        if (lines->refill == NULL || !lines->refill(lines))
            return false;
    return true;
}

bool next_line(line_reader *lines)
{
    if (!has_more_lines(lines))
        return false;
    g_string_truncate(lines->line, 0);
    while (has_more_lines(lines)) {
        const char *start = lines->next, *stop = start;
        while (stop < lines->end && *stop != '\n' && *stop != '\r' && *stop != '\0')
            stop++;
        g_string_append_len(lines->line, start, stop - start);
        lines->next = stop;
        if (stop == lines->end)
            continue;
        char c = *lines->next++;
        if (c == '\r' && lines->next < lines->end && *lines->next == '\n')
            lines->next++;
        if (c != '\0')
            break;
        g_string_append_c(lines->line, ' ');
    }
    g_string_replace(lines->line, "\u00a0", " ", 0); /* as in a log pasted from a web page */
    lines->number++;
    return true;
}

bool text_holds(const char *text, size_t length, const char *part)
{
    return memmem(text, length, part, strlen(part)) != NULL;
}

GString *unwrap_docker_lines(const char *text, size_t length)
{
    if (!text_holds(text, length, DOCKER_KEY))
        return NULL;
    GString *output = g_string_new(NULL);
    g_autoptr(GString) line = g_string_new(NULL);
    for (line_reader lines = {.next = text, .end = text + length, .line = line}; next_line(&lines);) {
        const char *start = strstr(line->str, DOCKER_KEY) != NULL ? strchr(line->str, '{') : NULL;
        g_autoptr(json_t) wrapper = start != NULL ? json_loads(start, 0, NULL) : NULL;
        const char *inner = json_string_value(json_object_get(wrapper, "log"));
        g_string_append(output, inner ?: line->str);
        if (inner == NULL || (!g_str_has_suffix(inner, "\n") && strlen(inner) < DOCKER_PART_BYTES))
            g_string_append_c(output, '\n');
    }
    return output;
}
