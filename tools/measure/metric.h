/* The user's own measure of a run: a number in some output. */
#ifndef TOOLS_MEASURE_METRIC_H
#define TOOLS_MEASURE_METRIC_H

#include <glib.h>
#include <stdbool.h>

typedef struct {
    GRegex *pattern; /* NULL if there is no metric */
    bool higher_is_better;
} metric_rule;

typedef struct {
    double value;     /* NAN if none was found */
    const char *unit; /* "ms" for any time, and otherwise "" */
} metric_reading;

/* From --metric and --better, either of which may be NULL. Fails on a mistake. */
metric_rule metric_parse(const char *pattern, const char *better);
/* Of the last match whose first group opens with a number. Its unit may be in the group, or follow it. */
metric_reading metric_read(const metric_rule *rule, const char *text);

#endif
