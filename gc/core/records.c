/* The tables that describe events and statistics to whoever writes them out. */
#include <tenure/gc.h>

#define EVENT_FIELD(variant, type, name) \
    {#name, GC_FIELD_##type, offsetof(gc_event, variant) + offsetof(gc_##variant##_event, name)},
#define STATS_FIELD(record, type, name) {#name, GC_FIELD_##type, offsetof(record, name)},
#define EVENT_RECORD(NAME, name) {#name, (const gc_field[]){GC_##NAME##_FIELDS(EVENT_FIELD, name){0}}},

const gc_record gc_event_records[GC_EVENT_TYPES] = {GC_EVENTS(EVENT_RECORD)};
const gc_record gc_stats_record = {"stats", (const gc_field[]){GC_STATS_FIELDS(STATS_FIELD, gc_stats){0}}};
