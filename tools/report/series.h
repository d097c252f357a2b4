/* The part of a digest that only the page shows: what its charts are drawn from. */
#ifndef TOOLS_REPORT_SERIES_H
#define TOOLS_REPORT_SERIES_H

#include "tools/history/history.h"

void series_add(json_t *digest, const gc_history *history);

#endif
