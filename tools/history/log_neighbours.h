/* The lines around a log's line, as far as they fall in the same tick of its clock. ZGC often writes the
 * same pause twice in a millisecond, and only its neighbours tell that from a piece that is repeated. */
#ifndef TOOLS_HISTORY_LOG_NEIGHBOURS_H
#define TOOLS_HISTORY_LOG_NEIGHBOURS_H

#include <stdbool.h>

#define LOG_NEIGHBOURS 8

/* A hash of each line, nearest first, and then zeroes. */
typedef struct {
    char before[LOG_NEIGHBOURS], after[LOG_NEIGHBOURS];
} log_neighbours;

char log_line_hash(const char *line);
void log_neighbours_add_before(log_neighbours *neighbours, char nearest);
/* False if there is no room left. */
bool log_neighbours_add_after(log_neighbours *neighbours, char farthest);
/* A piece may begin or end anywhere, so only the lines that both have are compared. */
bool log_neighbours_agree(const log_neighbours *one, const log_neighbours *other);

#endif
