/* The report as one HTML file that needs no network. */
#ifndef TOOLS_REPORT_PAGE_H
#define TOOLS_REPORT_PAGE_H

#include "tools/base/json.h"
#include <stdbool.h>

/* `items` is an array of digests of runs, and of results of tune and compare. Says why if it fails. */
bool page_write(const char *path, const json_t *items);

#endif
