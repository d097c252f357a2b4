/* A child runs in a process group of its own, with its output in scratch files, so that neither the
 * terminal nor a slow reader affects what is measured. */
#include "tools/measure/child.h"

#include "tools/base/files.h"
#include "tools/base/messages.h"
#include "tools/measure/keeper.h"
#include <fcntl.h>
#include <malloc.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { KEPT_BYTES = 64 * 1024, COMPLAINT_BYTES = 8 * 1024 };

static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};
static volatile sig_atomic_t interrupted;

bool child_interrupted(void)
{
    return interrupted;
}

/* SIGCHLD is caught only so that it ends a wait, and SIGPIPE so that we reach exit and clean up.
 * A second request to stop is obeyed at once, unless it is an echo: `timeout` signals both the process
 * and its group. */
static void on_signal(int number)
{
    static gint64 first_us;
    if (number == SIGCHLD || number == SIGPIPE)
        return;
    if (!interrupted) {
        first_us = g_get_monotonic_time();
        interrupted = true;
    } else if (g_get_monotonic_time() - first_us > G_USEC_PER_SEC) {
        signal(number, SIG_DFL);
        raise(number);
    }
}

/* Returns the former mask. Until it is restored, signals arrive only inside ppoll, so none is missed. */
static sigset_t catch_and_block_signals(void)
{
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigaction(SIGCHLD, &action, NULL);
    sigaction(SIGPIPE, &action, NULL);
    sigset_t blocked, former;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGCHLD);
    for (size_t i = 0; i < G_N_ELEMENTS(stop_signals); i++) {
        struct sigaction current;
        sigaction(stop_signals[i], NULL, &current);
        if (stop_signals[i] != SIGHUP || current.sa_handler != SIG_IGN) /* as under nohup */
            sigaction(stop_signals[i], &action, NULL);
        sigaddset(&blocked, stop_signals[i]);
    }
    sigprocmask(SIG_BLOCK, &blocked, &former);
    return former;
}

typedef struct {
    sigset_t mask;
    child_family family;
} preparation;

static void prepare_child(void *data)
{
    const preparation *wanted = data;
    if (wanted->family != CHILD_WITH_GROUP)
        keeper_interpose(wanted->family == CHILD_WITH_DAEMONS);
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigprocmask(SIG_SETMASK, &wanted->mask, NULL);
}

double child_clock_ms(void)
{
    return (double)g_get_monotonic_time() / 1e3;
}

static double timeval_ms(struct timeval time)
{
    return (double)time.tv_sec * 1e3 + (double)time.tv_usec / 1e3;
}

/* CHILD_TIMED_OUT while it runs. Leaves it unreaped, so that its id cannot go to another process before we
 * use it. */
static child_ending ending_so_far(const running_child *child)
{
    siginfo_t info = {0};
    waitid(P_PID, (id_t)child->pid, &info, WEXITED | WNOHANG | WNOWAIT);
    return info.si_pid == 0 ? CHILD_TIMED_OUT : info.si_code == CLD_EXITED ? CHILD_EXITED : CHILD_SIGNALLED;
}

bool child_has_ended(const running_child *child)
{
    return ending_so_far(child) != CHILD_TIMED_OUT;
}

static child_ending await(running_child *child, double deadline_ms, const sigset_t *mask)
{
    while (!child_has_ended(child)) {
        if (interrupted)
            return CHILD_INTERRUPTED;
        double left_ms = fmin(deadline_ms - child_clock_ms(), 3600e3);
        if (left_ms <= 0 || (child->depends_on != NULL && child_has_ended(child->depends_on)))
            return CHILD_TIMED_OUT;
        struct timespec timeout = {(time_t)(left_ms / 1e3), (long)(fmod(left_ms, 1e3) * 1e6)};
        struct pollfd wanted = input_feed_wanted(&child->feed);
        if (ppoll(&wanted, 1, &timeout, mask) > 0)
            input_feed_step(&child->feed);
    }
    return ending_so_far(child);
}

child_ending child_await(running_child *child, double deadline_ms)
{
    sigset_t mask = catch_and_block_signals();
    child_ending ending = await(child, deadline_ms, &mask);
    sigprocmask(SIG_SETMASK, &mask, NULL);
    return ending;
}

static char *read_capture(int file, const char *contents, char **digest)
{
    char *text = g_malloc(KEPT_BYTES + 1);
    if (digest != NULL) {
        g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
        lseek(file, 0, SEEK_SET);
        for (ssize_t count; (count = read(file, text, KEPT_BYTES)) > 0;)
            g_checksum_update(checksum, (const guchar *)text, count);
        *digest = g_strdup(g_checksum_get_string(checksum));
    }
    off_t size = lseek(file, 0, SEEK_END);
    ssize_t length = pread(file, text, KEPT_BYTES, MAX(size - KEPT_BYTES, 0));
    scratch_check_room(file, contents);
    close(file);
    length = MAX(length, 0);
    for (ssize_t i = 0; i < length; i++)
        if (text[i] == '\0')
            text[i] = ' ';
    text[length] = '\0';
    return g_realloc(text, (size_t)length + 1);
}

running_child child_start(const child_request *request)
{
    running_child child = {.family = request->family, .depends_on = request->depends_on};
    child.output = scratch_open();
    child.errors = scratch_open();
    /* So that it can say that the disk is full. */
    fallocate(child.errors, FALLOC_FL_KEEP_SIZE, 0, COMPLAINT_BYTES);
    child.feed = input_feed_open(request->shares_input);
    preparation wanted = {catch_and_block_signals(), request->family};

    malloc_trim(0); /* a child's peak memory starts from what we hold */
    child.start_ms = child_clock_ms();
    g_autoptr(GError) error = NULL;
    if (!g_spawn_async_with_fds(request->directory, request->argv, request->environment,
                                G_SPAWN_DO_NOT_REAP_CHILD, prepare_child, &wanted, &child.pid,
                                child.feed.child_end, child.output, child.errors, &error))
        fail("%s", error->message);
    sigprocmask(SIG_SETMASK, &wanted.mask, NULL);
    child.deadline_ms = request->time_limit_s > 0 ? child.start_ms + request->time_limit_s * 1e3 : INFINITY;
    if (child.depends_on != NULL)
        child.deadline_ms = fmin(child.deadline_ms, child.depends_on->deadline_ms);
    return child;
}

static child_result finish(running_child *child, double deadline_ms)
{
    child_result result = {.ending = child_await(child, deadline_ms)};
    result.wall_ms = result.lifetime_ms = child_clock_ms() - child->start_ms;
    if (child->family == CHILD_WITH_GROUP)
        kill(-child->pid, SIGKILL);
    else
        kill(child->pid, KEEPER_KILL);
    int status = 0;
    struct rusage usage = {0};
    wait4(child->pid, &status, 0, &usage);
    input_feed_close(&child->feed);

    result.status = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
    result.cpu_ms = timeval_ms(usage.ru_utime) + timeval_ms(usage.ru_stime);
    result.peak_rss_bytes = (size_t)usage.ru_maxrss * 1024;
    result.output = read_capture(child->output, "the program's output", &result.output_digest);
    result.errors = read_capture(child->errors, "the program's error output", NULL);
    return result;
}

child_result child_stop(running_child *child, double grace_ms)
{
    kill(child->pid, KEEPER_STOP);
    return finish(child, child_clock_ms() + grace_ms);
}

child_result child_run(const child_request *request)
{
    running_child child = child_start(request);
    return finish(&child, child.deadline_ms);
}

char *child_describe_ending(const child_result *result)
{
    if (result->ending == CHILD_SIGNALLED)
        return g_strdup_printf("signal %d (%s)", result->status, strsignal(result->status));
    return g_strdup_printf("exit status %d", result->status);
}

void child_result_clear(child_result *result)
{
    g_clear_pointer(&result->output_digest, g_free);
    g_clear_pointer(&result->output, g_free);
    g_clear_pointer(&result->errors, g_free);
}
