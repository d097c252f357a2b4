#include "tools/measure/run_logs.h"

#include "tools/base/files.h"
#include "tools/base/messages.h"
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#define LOG_NAME "collections"
/* Beside a service's log: lines that give both our clock and the VM's. */
#define CLOCK_NAME "clock"

/* ZGC tells of its pauses only under gc+phases, and Shenandoah of its stalls under gc+stats. Those would
 * lengthen the pauses of the others. */
static const char *log_selection(const vm_mode *mode)
{
    const char *const *options = (const char *const *)mode->options;
    if (g_strv_contains(options, "-XX:+UseZGC"))
        return "gc,gc+heap,gc+phases";
    return g_strv_contains(options, "-XX:+UseShenandoahGC") ? "gc,gc+heap,gc+stats" : "gc,gc+heap";
}

void run_logs_request(const trial_request *request, GStrvBuilder *options)
{
    g_autofree char *log_path = scratch_path(LOG_NAME), *clock_path = scratch_path(CLOCK_NAME);
    const char *suffix = request->unwanted != NULL ? "-%p" : "";
    if (request->mode->hotspot != NULL)
        add_option(options, "-Xlog:%s:file=\"%s%s\":uptimenanos:filecount=0", log_selection(request->mode),
                   log_path, suffix);
    else
        add_option(options, "-Xgcevents:%s%s", log_path, suffix);
    if (request->service.load != NULL)
        add_option(options, "-Xlog:gc+init:file=\"%s%s\":timenanos,uptimenanos:filecount=0", clock_path,
                   suffix);
}

/* A VM runs on when it cannot write its log, and the part that it wrote would pass for a quiet run. */
static void check_log_was_written(const char *log_path, const trial *run)
{
    int log = open(log_path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (log < 0)
        fail("cannot make %s: %s", log_path, strerror(errno));
    scratch_check_room(log, "the record of a run's collections");
    close(log);

    /* There may be room again by now. Both VMs name the file when they complain. */
    g_autofree char *path = g_regex_escape_string(log_path, -1);
    g_autofree char *pattern = g_strdup_printf("(cannot write to '|Could not \\w+ log: file=\"?)%s.*", path);
    g_autoptr(GRegex) complaint = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (g_regex_match(complaint, run->child.errors, 0, &match))
        fail("the record of a run's collections is incomplete. The VM said: %s",
             g_match_info_fetch(match, 0));
}

/* When the VM's clock read 0, by ours. Removes the file. */
static double take_start_ms(const char *suffix)
{
    g_autofree char *name = g_strconcat(CLOCK_NAME, suffix, NULL);
    g_autofree char *path = scratch_path(name), *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    unlink(path);
    const char *uptime = text != NULL ? strstr(text, "][") : NULL;
    return uptime != NULL ? (g_ascii_strtod(text + 1, NULL) - g_ascii_strtod(uptime + 2, NULL)) / 1e6 : NAN;
}

/* What one VM left. Only the fields about its history are set. */
static trial read_log(const trial_request *request, const trial *run, const char *name, GError **error)
{
    g_autofree char *path = scratch_path(name);
    trial read = {.history = history_read(path, error)};
    check_log_was_written(path, run);
    unlink(path);
    if (request->service.load == NULL)
        return read;
    double start_ms = take_start_ms(name + strlen(LOG_NAME));
    if (read.history == NULL || run->served.mishap != NULL)
        return read;
    if (isnan(start_ms)) {
        g_set_error(error, TOOL_ERROR, 0, "its log does not tell when it started");
        return read;
    }
    read.whole = read.history;
    read.window_ms[0] = run->served.from_ms - start_ms;
    read.window_ms[1] = run->served.to_ms - start_ms;
    read.history = history_window(read.whole, read.window_ms[0], read.window_ms[1]);
    return read;
}

static GStrv list_logs(const trial_request *request)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_autofree char *path = scratch_path(".");
    g_autoptr(GDir) folder = request->unwanted != NULL ? g_dir_open(path, 0, NULL) : NULL;
    for (const char *name; folder != NULL && (name = g_dir_read_name(folder)) != NULL;)
        if (g_str_has_prefix(name, LOG_NAME))
            g_strv_builder_add(names, name);
    if (request->unwanted == NULL)
        g_strv_builder_add(names, LOG_NAME);
    return g_strv_builder_end(names);
}

static double allocated_bytes(const gc_history *history)
{
    return history != NULL ? count_at(history->stats, "allocated_bytes") : -1;
}

/* Under the load; and if that is not known of either, in all. */
static bool is_busier(const trial *one, const trial *other)
{
    double lead_bytes = allocated_bytes(one->history) - allocated_bytes(other->history);
    return lead_bytes != 0 ? lead_bytes > 0 : allocated_bytes(one->whole) >= allocated_bytes(other->whole);
}

static void swap_histories(trial *one, trial *other)
{
    trial former = *one;
    one->history = other->history;
    one->whole = other->whole;
    memcpy(one->window_ms, other->window_ms, sizeof one->window_ms);
    other->history = former.history;
    other->whole = former.whole;
}

void run_logs_read(const trial_request *request, trial *run, GError **error)
{
    g_auto(GStrv) names = list_logs(request);
    if (names[0] == NULL)
        g_set_error(error, TOOL_ERROR, 0, "the command started no java, or none that kept its environment");
    for (char **name = names; *name != NULL; name++) {
        g_autoptr(GError) own_error = NULL;
        g_auto(trial) read = read_log(request, run, *name, &own_error);
        if (!is_busier(&read, run))
            continue;
        swap_histories(run, &read);
        g_clear_error(error);
        *error = g_steal_pointer(&own_error);
    }
    if (*error != NULL || run->history == NULL || run->history->is_window)
        return;
    if (run->history->is_log) /* which ends at its last collection, not with the run */
        set_figure(run->history->stats, "uptime_ms", run->child.wall_ms);
    else if (!event_is(run->history->stats, "stats"))
        g_set_error(error, TOOL_ERROR, 0,
                    "its events stop before the totals. Either %s was full for a time, or native code ended "
                    "the process%s",
                    g_get_tmp_dir(), request->unwanted != NULL ? ", or the command left it running" : "");
}
