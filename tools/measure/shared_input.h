/* Gives every child the same standard input: ours, from its start.
 *
 * Our input is read only a pipe's worth ahead of the child that has read furthest, and saved for the
 * others. So a pipe that never closes, or never ends, holds nothing up. A terminal counts as empty. */
#ifndef TOOLS_MEASURE_SHARED_INPUT_H
#define TOOLS_MEASURE_SHARED_INPUT_H

#include <poll.h>
#include <stdbool.h>
#include <sys/types.h>

typedef struct {
    int child_end, our_end; /* of a pipe; ours is -1 once everything is sent */
    off_t sent_bytes;
} input_feed;

input_feed input_feed_open(bool shares_input);
/* What to wait for before the next step. */
struct pollfd input_feed_wanted(input_feed *feed);
void input_feed_step(input_feed *feed);
void input_feed_close(input_feed *feed);

#endif
