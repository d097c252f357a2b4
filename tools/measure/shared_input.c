#include "tools/measure/shared_input.h"

#include "tools/base/files.h"
#include "tools/base/messages.h"
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/sendfile.h>
#include <unistd.h>

static int saved_file = -1;
static off_t saved_bytes;
static bool input_ended;

static void close_our_end(input_feed *feed)
{
    if (feed->our_end >= 0)
        close(feed->our_end);
    feed->our_end = -1;
}

input_feed input_feed_open(bool shares_input)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        fail("cannot make a pipe: %s", strerror(errno));
    fcntl(ends[1], F_SETFL, O_NONBLOCK);
    input_feed feed = {.child_end = ends[0], .our_end = ends[1]};
    if (!shares_input || isatty(STDIN_FILENO))
        close_our_end(&feed);
    return feed;
}

struct pollfd input_feed_wanted(input_feed *feed)
{
    bool all_sent = feed->sent_bytes == saved_bytes;
    if (all_sent && input_ended)
        close_our_end(feed);
    if (all_sent && feed->our_end >= 0)
        return (struct pollfd){.fd = STDIN_FILENO, .events = POLLIN};
    return (struct pollfd){.fd = feed->our_end, .events = POLLOUT};
}

static void save_more(void)
{
    char buffer[64 * 1024];
    ssize_t count = read(STDIN_FILENO, buffer, sizeof buffer);
    if (count <= 0) {
        input_ended = count == 0 || errno != EAGAIN;
        return;
    }
    if (saved_file < 0)
        saved_file = scratch_open();
    errno = ENOSPC; /* what a short write means */
    if (write(saved_file, buffer, (size_t)count) != count)
        fail("cannot save standard input for the next run: %s", strerror(errno));
    saved_bytes += count;
}

void input_feed_step(input_feed *feed)
{
    if (feed->sent_bytes == saved_bytes)
        save_more();
    else if (sendfile(feed->our_end, saved_file, &feed->sent_bytes,
                      (size_t)(saved_bytes - feed->sent_bytes)) < 0 &&
             errno != EAGAIN)
        fail("cannot pass on standard input: %s", strerror(errno));
}

void input_feed_close(input_feed *feed)
{
    close_our_end(feed);
    close(feed->child_end);
}
