/* The ways to write down what the collector does. observe.c calls them one at a time. */
#ifndef VM_LOGS_RENDERINGS_H
#define VM_LOGS_RENDERINGS_H

#include "vm/logs/sink.h"
#include <jansson.h>

/* HotSpot 17's text, through log.h. */
void hotspot_text_event(const vm_options *options, const gc_event *event);
void hotspot_text_exit(const vm_options *options, const gc_stats *stats);
/* The lines on each space that the log ends with. */
void hotspot_text_heap(FILE *out, const vm_options *options, const gc_stats *stats);

/* Go's gctrace=1 line. */
void go_trace_cycle(sink *out, const gc_cycle_event *cycle, uint64_t time_ns);

/* The event file, from its first line to its last, and the summary. docs/formats.md describes both. */
void json_events_header(sink *out, const vm_options *options);
void json_events_add(sink *out, const gc_event *event);
/* An event of the VM's own. It takes over `fields`; NULL writes nothing. */
void json_events_add_fields(sink *out, const char *name, uint64_t time_ns, json_t *fields);
void json_events_finish(sink *out, const gc_stats *stats);
void json_stats_write(sink *out, const vm_options *options, const gc_stats *stats);
/* A string from bytes that may not be UTF-8. */
json_t *json_bytes(const char *bytes);

#endif
