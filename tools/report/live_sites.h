/* What -XX:+RecordSites tells of live bytes: the sites that hold most, and those that keep growing. */
#ifndef TOOLS_REPORT_LIVE_SITES_H
#define TOOLS_REPORT_LIVE_SITES_H

#include "tools/history/history.h"

/* `LiveSites` in tools/report/page/types.d.ts. Both of its lists are empty if the file has no surveys. */
json_t *live_sites_digest(const gc_history *history);
void live_sites_print(const json_t *live, FILE *stream);

#endif
