/* A run's events, in order. They are kept packed, and each becomes a JSON tree only while it is looked at, so
 * changing that tree does not change the list. The readers take NULL for an empty list. */
#ifndef TOOLS_HISTORY_EVENT_LIST_H
#define TOOLS_HISTORY_EVENT_LIST_H

#include "tools/base/json.h"
#include <stdbool.h>

typedef struct event_list event_list;

event_list *event_list_new(void);
void event_list_free(event_list *events);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(event_list, event_list_free)

void event_list_add(event_list *events, const json_t *event);
void event_list_replace(event_list *events, size_t index, const json_t *event);

size_t event_list_count(const event_list *events);
/* Without unpacking it. Past the end, it is "". */
const char *event_list_name(const event_list *events, size_t index);
/* Each gives a new reference, or NULL if there is no such event. */
json_t *event_list_get(const event_list *events, size_t index);
json_t *event_list_last(const event_list *events);
json_t *event_list_first_named(const event_list *events, const char *name);
json_t *event_list_last_named(const event_list *events, const char *name);

typedef struct {
    const event_list *events;
    const char *const *names; /* of the events that it stops at; if there are none, of all */
    json_t *event;            /* released at the next step */
    size_t index, next_index;
} event_cursor;

bool event_cursor_step(event_cursor *cursor);
void event_cursor_clear(event_cursor *cursor);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(event_cursor, event_cursor_clear)

/* Runs with `cursor.event` and `cursor.index` set to each event that has one of the names. NULL is any. */
#define FOR_EACH_EVENT(cursor, list, ...)                                                    \
    for (g_auto(event_cursor)                                                                \
             cursor = {.events = (list), .names = (const char *const[]){__VA_ARGS__, NULL}}; \
         event_cursor_step(&(cursor));)

#endif
