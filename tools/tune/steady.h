/* A service in its steady state: what it does for each byte allocated, once its start is long past. */
#ifndef TOOLS_TUNE_STEADY_H
#define TOOLS_TUNE_STEADY_H

#include "tools/tune/model.h"

/* One census that stands for every moment: the mean survival of what was born between two times on the
 * recording's clock. All else that was alive counts as old. It has no census if none was taken then. */
lifetimes *steady_lifetimes(const lifetimes *lives, double from_ms, double to_ms);

/* Promotion brings full collections, though a short window may see none. Makes their number up to that. */
void steady_add_full_collections(const model *priced, work *sum, double promoted_bytes, double old_bytes);
/* The same for a window of a real run, whose work `sum` holds, scaled by `scale`. */
void steady_complete(const model *priced, work *sum, const gc_history *window, double scale);

#endif
