#include "tools/history/event_list.h"

#include "tools/history/packed_json.h"
#include <string.h>

typedef struct {
    const char *name;
    void *packed;
} entry;

struct event_list {
    GArray *entries;
    json_packer *packer;
};

static void entry_clear(void *stored)
{
    g_free(((entry *)stored)->packed);
}

event_list *event_list_new(void)
{
    event_list *events = g_new(event_list, 1);
    events->entries = g_array_new(FALSE, FALSE, sizeof(entry));
    g_array_set_clear_func(events->entries, entry_clear);
    events->packer = packer_new();
    return events;
}

void event_list_free(event_list *events)
{
    g_array_unref(events->entries);
    packer_free(events->packer);
    g_free(events);
}

static entry *entry_at(const event_list *events, size_t index)
{
    return &g_array_index(events->entries, entry, index);
}

static entry entry_of(event_list *events, const json_t *event)
{
    return (entry){packer_intern(events->packer, text_at(event, "event")),
                   packer_pack(events->packer, event)};
}

void event_list_add(event_list *events, const json_t *event)
{
    entry added = entry_of(events, event);
    g_array_append_val(events->entries, added);
}

void event_list_replace(event_list *events, size_t index, const json_t *event)
{
    entry_clear(entry_at(events, index));
    *entry_at(events, index) = entry_of(events, event);
}

size_t event_list_count(const event_list *events)
{
    return events != NULL ? events->entries->len : 0;
}

const char *event_list_name(const event_list *events, size_t index)
{
    return index < event_list_count(events) ? entry_at(events, index)->name : "";
}

json_t *event_list_get(const event_list *events, size_t index)
{
    if (index >= event_list_count(events))
        return NULL;
    return packer_unpack(events->packer, entry_at(events, index)->packed);
}

json_t *event_list_last(const event_list *events)
{
    return event_list_get(events, event_list_count(events) - 1);
}

json_t *event_list_first_named(const event_list *events, const char *name)
{
    FOR_EACH_EVENT(each, events, name)
        return json_incref(each.event);
    return NULL;
}

json_t *event_list_last_named(const event_list *events, const char *name)
{
    for (size_t i = event_list_count(events); i-- > 0;)
        if (strcmp(event_list_name(events, i), name) == 0)
            return event_list_get(events, i);
    return NULL;
}

bool event_cursor_step(event_cursor *cursor)
{
    event_cursor_clear(cursor);
    while (cursor->event == NULL && cursor->next_index < event_list_count(cursor->events)) {
        cursor->index = cursor->next_index++;
        if (cursor->names[0] == NULL ||
            g_strv_contains(cursor->names, event_list_name(cursor->events, cursor->index)))
            cursor->event = event_list_get(cursor->events, cursor->index);
    }
    return cursor->event != NULL;
}

void event_cursor_clear(event_cursor *cursor)
{
    g_clear_pointer(&cursor->event, json_decref);
}
