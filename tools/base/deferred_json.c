#include "tools/base/deferred_json.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define DUMP_FLAGS (JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(12))

static json_t *deferred_text(const char *text, size_t length)
{
    g_autoptr(GString) marked = g_string_new_len("", 1);
    g_string_append_len(marked, text, (gssize)length);
    return json_stringn_nocheck(marked->str, marked->len);
}

json_t *defer_json(json_t *value)
{
    char *text = json_dumps(value, DUMP_FLAGS);
    json_t *deferred = text != NULL ? deferred_text(text, strlen(text)) : NULL;
    free(text);
    json_decref(value);
    return deferred;
}

/* Each of these moves `next` past what it takes. */
static bool take_mark(const char **next, char mark)
{
    *next += strspn(*next, " \t\r\n");
    bool is_there = **next == mark;
    *next += is_there;
    return is_there;
}

static json_t *take_value(const char **next)
{
    json_error_t end;
    json_t *value = json_loads(*next, JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &end);
    *next += value != NULL ? end.position : 0;
    return value;
}

static json_t *take_value_deferring_array(const char **next)
{
    const char *start = *next;
    if (!take_mark(next, '['))
        return take_value(next);
    for (bool is_first = true; !take_mark(next, ']'); is_first = false) {
        g_autoptr(json_t) element = is_first || take_mark(next, ',') ? take_value(next) : NULL;
        if (element == NULL)
            return NULL;
    }
    return deferred_text(start, (size_t)(*next - start));
}

static bool take_member(const char **next, json_t *object)
{
    g_autoptr(json_t) key = take_value(next);
    return json_is_string(key) && take_mark(next, ':') &&
           json_object_set_new(object, json_string_value(key), take_value_deferring_array(next)) == 0;
}

json_t *load_deferring_arrays(const char *text)
{
    g_autoptr(json_t) object = json_object();
    if (!take_mark(&text, '{'))
        return NULL;
    for (bool is_first = true; !take_mark(&text, '}'); is_first = false)
        if (!(is_first || take_mark(&text, ',')) || !take_member(&text, object))
            return NULL;
    return take_mark(&text, '\0') ? g_steal_pointer(&object) : NULL;
}

static void dump_array(const json_t *array, json_dump_callback_t write, void *target)
{
    write("[", 1, target);
    for (size_t i = 0; i < json_array_size(array); i++) {
        if (i > 0)
            write(",", 1, target);
        dump_with_deferred(json_array_get(array, i), write, target);
    }
    write("]", 1, target);
}

static void dump_object(const json_t *object, json_dump_callback_t write, void *target)
{
    write("{", 1, target);
    const char *key;
    json_t *value;
    size_t count = 0;
    json_object_foreach((json_t *)object, key, value) {
        if (count++ > 0)
            write(",", 1, target);
        g_autoptr(json_t) name = json_string_nocheck(key);
        json_dump_callback(name, write, target, DUMP_FLAGS);
        write(":", 1, target);
        dump_with_deferred(value, write, target);
    }
    write("}", 1, target);
}

void dump_with_deferred(const json_t *value, json_dump_callback_t write, void *target)
{
    if (json_is_array(value))
        dump_array(value, write, target);
    else if (json_is_object(value))
        dump_object(value, write, target);
    else if (json_string_length(value) > 0 && *json_string_value(value) == '\0')
        write(json_string_value(value) + 1, json_string_length(value) - 1, target);
    else
        json_dump_callback(value, write, target, DUMP_FLAGS);
}
