#include "tools/measure/keeper.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* Of /proc/PID/stat, counted from the one after the name. The times are its own and its reaped children's. */
enum { PARENT_FIELD = 1, FIRST_TIME_FIELD = 11, LAST_TIME_FIELD = 14 };

#define KILL_INTERVAL_NS 20000000

typedef struct {
    pid_t pid, parent;
    double cpu_ticks;
} process;

static bool read_process(const char *pid, process *found)
{
    g_autofree char *path = g_build_filename("/proc", pid, "stat", NULL), *text = NULL;
    if (!g_ascii_isdigit(*pid) || !g_file_get_contents(path, &text, NULL, NULL) || strrchr(text, ')') == NULL)
        return false;
    g_auto(GStrv) fields = g_strsplit(g_strchug(strrchr(text, ')') + 1), " ", -1);
    if (g_strv_length(fields) <= LAST_TIME_FIELD)
        return false;
    *found = (process){(pid_t)strtol(pid, NULL, 10), (pid_t)strtol(fields[PARENT_FIELD], NULL, 10), 0};
    for (int i = FIRST_TIME_FIELD; i <= LAST_TIME_FIELD; i++)
        found->cpu_ticks += g_ascii_strtod(fields[i], NULL);
    return true;
}

/* The root first, and each process after its parent. */
static GArray *list_tree(pid_t root)
{
    g_autoptr(GArray) others = g_array_new(FALSE, FALSE, sizeof(process));
    GArray *tree = g_array_new(FALSE, FALSE, sizeof(process));
    g_autoptr(GDir) folder = g_dir_open("/proc", 0, NULL);
    process next;
    for (const char *name; folder != NULL && (name = g_dir_read_name(folder)) != NULL;)
        if (read_process(name, &next))
            g_array_append_val(next.pid == root ? tree : others, next);
    for (guint i = 0; i < tree->len; i++) {
        for (guint j = others->len; j-- > 0;) {
            if (g_array_index(others, process, j).parent == g_array_index(tree, process, i).pid) {
                g_array_append_val(tree, g_array_index(others, process, j));
                g_array_remove_index_fast(others, j);
            }
        }
    }
    return tree;
}

double keeper_cpu_ms(pid_t keeper)
{
    g_autoptr(GArray) tree = list_tree(keeper);
    double ticks = 0;
    for (guint i = 0; i < tree->len; i++)
        ticks += g_array_index(tree, process, i).cpu_ticks;
    return 1e3 * ticks / (double)sysconf(_SC_CLK_TCK);
}

/* False if none could be signalled. */
static bool signal_descendants(int number)
{
    g_autoptr(GArray) tree = list_tree(getpid());
    bool any = false;
    for (guint i = 1; i < tree->len; i++)
        any |= kill(g_array_index(tree, process, i).pid, number) == 0;
    return any;
}

G_NORETURN static void end_as(int status)
{
    if (WIFSIGNALED(status)) {
        sigset_t none;
        sigemptyset(&none);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        signal(WTERMSIG(status), SIG_DFL);
        raise(WTERMSIG(status));
        sigprocmask(SIG_SETMASK, &none, NULL);
    }
    _exit(WEXITSTATUS(status));
}

/* Killing is repeated, since a process may fork between the listing and the signal. */
static int keep(pid_t command, bool allows_daemons, const sigset_t *awaited)
{
    bool is_stopping = false, is_killing = false;
    int result = 0, status;
    for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG)) >= 0;) {
        if (ended == command) {
            result = status;
            is_killing |= !is_stopping && (status != 0 || !allows_daemons);
        } else if (ended > 0) {
            result = result == 0 && !is_killing ? status : result;
        } else if (is_killing && !signal_descendants(SIGKILL)) {
            break;
        } else {
            int number =
                sigtimedwait(awaited, NULL, is_killing ? &(struct timespec){0, KILL_INTERVAL_NS} : NULL);
            is_killing |= number == KEEPER_KILL;
            is_stopping |= number == KEEPER_STOP;
            if (number == KEEPER_STOP)
                signal_descendants(SIGTERM);
        }
    }
    return result;
}

void keeper_interpose(bool allows_daemons)
{
    sigset_t awaited;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, KEEPER_STOP);
    sigaddset(&awaited, KEEPER_KILL);
    sigprocmask(SIG_BLOCK, &awaited, NULL);
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, KEEPER_KILL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    pid_t command = fork();
    if (command == 0)
        return;
    closefrom(STDIN_FILENO); /* whoever spawned us waits for a pipe to close */
    if (command < 0)
        _exit(EXIT_FAILURE);
    end_as(keep(command, allows_daemons, &awaited));
}
