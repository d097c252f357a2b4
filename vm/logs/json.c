/* Events and statistics as JSON, field by field from the collector's own tables. Nanoseconds become
 * milliseconds on the way: pause_total_ns is written as pause_total_ms. */
#include "vm/loading/metaspace.h"
#include "vm/logs/formats.h"
#include "vm/logs/renderings.h"
#include "vm/vm.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

static json_t *number(uint64_t value)
{
    return json_integer(value <= INT64_MAX ? (json_int_t)value : INT64_MAX);
}

static json_t *milliseconds(uint64_t ns)
{
    return json_real((double)ns / 1e6);
}

/* A command line is bytes, and JSON is Unicode. */
json_t *json_bytes(const char *bytes)
{
    return json_string(bytes != NULL ? bytes : "") ?: json_string("(not UTF-8)");
}

static json_t *field_value(gc_field_type type, const void *value)
{
    switch (type) {
    case GC_FIELD_flag:
        return json_boolean(*(const gc_flag *)value);
    case GC_FIELD_text:
        return json_bytes(*(const gc_text *)value);
    case GC_FIELD_by_age: {
        json_t *array = json_array();
        for (unsigned age = 0; age < GC_AGES; age++)
            json_array_append_new(array, number(((const uint64_t *)value)[age]));
        return array;
    }
    case GC_FIELD_by_space: {
        const gc_by_space *spaces = value;
        return json_pack("{so so so}", "eden", number(spaces->eden), "survivor", number(spaces->survivor),
                         "old", number(spaces->old));
    }
    default:
        return number(*(const gc_number *)value);
    }
}

static json_t *with_fields(json_t *object, const gc_record *record, const void *values)
{
    for (const gc_field *field = record->fields; field->name != NULL; field++) {
        const void *value = (const char *)values + field->offset;
        const char *unit = strrchr(field->name, '_');
        if (unit != NULL && strcmp(unit, "_ns") == 0) {
            char name[64];
            snprintf(name, sizeof name, "%.*s_ms", (int)(unit - field->name), field->name);
            json_object_set_new(object, name, milliseconds(*(const gc_number *)value));
        } else {
            json_object_set_new(object, field->name, field_value(field->type, value));
        }
    }
    return object;
}

static json_t *with_stats(json_t *object, const gc_stats *stats)
{
    with_fields(object, &gc_stats_record, stats);
    json_object_set_new(object, "metaspace_bytes", number(metaspace_used_bytes()));
    json_object_set_new(object, "boot_metaspace_bytes", number(metaspace_exempt_bytes()));
    json_object_set_new(object, "compile_ms", milliseconds(COMPILED_TOTAL(cpu_ns)));
    json_object_set_new(object, "compiled_methods", number(COMPILED_TOTAL(methods)));
    json_object_set_new(object, "compiled_bytecode_bytes", number(COMPILED_TOTAL(bytecode_bytes)));
    return object;
}

static void write_and_free(sink *out, json_t *object, size_t layout)
{
    char *line = json_dumps(object, layout | JSON_REAL_PRECISION(15));
    json_decref(object);
    if (line == NULL)
        return;
    size_t length = strlen(line);
    line[length] = '\n';
    sink_write(out, line, length + 1);
    free(line);
}

/* Properties are left out, because they often hold passwords and these files get passed around. */
void json_events_header(sink *out, const vm_options *options)
{
    json_t *arguments = json_array();
    for (size_t i = 0; i < options->argument_count; i++)
        if (strncmp(options->arguments[i], "-D", 2) != 0)
            json_array_append_new(arguments, json_bytes(options->arguments[i]));
    write_and_free(out,
                   json_pack("{ss si ss so so}", "format", EVENTS_FORMAT, "version", EVENTS_VERSION, "tenure",
                             TENURE_VERSION, "command",
                             json_bytes(options_property(options, "sun.java.command")), "options", arguments),
                   JSON_COMPACT);
}

void json_events_add_fields(sink *out, const char *name, uint64_t time_ns, json_t *fields)
{
    if (fields == NULL)
        return;
    json_t *object = json_pack("{ss so}", "event", name, "time_ms", milliseconds(time_ns));
    json_object_update_new(object, fields);
    write_and_free(out, object, JSON_COMPACT);
}

void json_events_add(sink *out, const gc_event *event)
{
    const gc_record *record = &gc_event_records[event->type];
    json_events_add_fields(out, record->name, event->time_ns, with_fields(json_object(), record, event));
}

void json_events_finish(sink *out, const gc_stats *stats)
{
    json_events_add_fields(out, "stats", stats->uptime_ns, with_stats(json_object(), stats));
}

void json_stats_write(sink *out, const vm_options *options, const gc_stats *stats)
{
    json_t *object = json_pack("{ss si ss}", "format", STATS_FORMAT, "version", STATS_VERSION, "collector",
                               gc_collector_name(options->gc.collector));
    write_and_free(out, with_stats(object, stats), JSON_INDENT(2));
}
