/* A run cut down to what a report shows, so that the page is as quick for a long run as for a short one.
 * tools/report/page/types.d.ts gives its shape, as `Run`. */
#ifndef TOOLS_REPORT_DIGEST_H
#define TOOLS_REPORT_DIGEST_H

#include "tools/history/history.h"

#define DIGEST_FORMAT "run"

/* All that the text needs. series_add() gives the page the rest. */
json_t *digest_run(const gc_history *history, const char *name);

/* The sites that cost the collector most, and then those that allocate most. */
json_t *digest_sites(const gc_history *history);
/* One of the collector's traits, as the init event names them. */
bool digest_has_trait(const json_t *digest, const char *name);

#endif
