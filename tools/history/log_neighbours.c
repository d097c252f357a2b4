#include "tools/history/log_neighbours.h"

#include <glib.h>
#include <string.h>

static size_t count_of(const char *hashes)
{
    return strnlen(hashes, LOG_NEIGHBOURS);
}

char log_line_hash(const char *line)
{
    return (char)(1 + g_str_hash(line) % 251);
}

void log_neighbours_add_before(log_neighbours *neighbours, char nearest)
{
    memmove(neighbours->before + 1, neighbours->before, LOG_NEIGHBOURS - 1);
    neighbours->before[0] = nearest;
}

bool log_neighbours_add_after(log_neighbours *neighbours, char farthest)
{
    size_t count = count_of(neighbours->after);
    if (count == LOG_NEIGHBOURS)
        return false;
    neighbours->after[count] = farthest;
    return true;
}

static bool start_alike(const char *left, const char *right)
{
    return memcmp(left, right, MIN(count_of(left), count_of(right))) == 0;
}

/* As a copy, `inner` would be a piece of only a few lines. It is rather a line at the edge of its tick. */
static bool has_fewer_on_both_sides(const log_neighbours *inner, const log_neighbours *outer)
{
    return count_of(inner->before) < count_of(outer->before) &&
           count_of(inner->after) < count_of(outer->after);
}

bool log_neighbours_agree(const log_neighbours *one, const log_neighbours *other)
{
    return start_alike(one->before, other->before) && start_alike(one->after, other->after) &&
           !has_fewer_on_both_sides(one, other) && !has_fewer_on_both_sides(other, one);
}
