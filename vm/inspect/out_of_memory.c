/* What the options ask for at the first OutOfMemoryError: a heap dump, then commands, then the end. */
#include "vm/inspect/heap_dump.h"
#include "vm/threads/thread.h"
#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* With the process id for %p, and % for %%. */
static char *expand(const char *pattern)
{
    vm_text text;
    text_open(&text);
    for (; *pattern; pattern++) {
        if (pattern[0] == '%' && pattern[1] == 'p')
            fprintf(text.out, "%d", getpid());
        else
            fputc(*pattern, text.out);
        pattern += pattern[0] == '%' && (pattern[1] == 'p' || pattern[1] == '%');
    }
    return text_close(&text);
}

static char *dump_path(void)
{
    const char *given = __atomic_load_n(&vm.options.heap_dump_path, __ATOMIC_ACQUIRE);
    if (!given || !*given)
        return expand("java_pid%p.hprof");
    AUTO_FREE char *path = expand(given);
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        return vm_format("%s/java_pid%d.hprof", path, getpid());
    return vm_format("%s", path);
}

static void run_command(vm_thread *thread, const char *message)
{
    AUTO_FREE char *command = expand(vm.options.out_of_memory_command);
    printf("#\n# java.lang.OutOfMemoryError: %s\n# -XX:OnOutOfMemoryError=\"%s\"\n#   Executing /bin/sh -c "
           "\"%s\"...\n",
           message, vm.options.out_of_memory_command, command);
    fflush(stdout);
    gc_block(thread->mutator);
    pid_t child;
    int error = posix_spawn(&child, "/bin/sh", NULL, NULL, (char *[]){"sh", "-c", command, NULL}, environ);
    if (error)
        option_warn(&vm.options, "cannot run /bin/sh for -XX:OnOutOfMemoryError: %s", strerror(error));
    while (!error && waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;
    gc_unblock(thread->mutator);
}

static void act(vm_thread *thread, const char *message, bool dumps)
{
    if (dumps) {
        AUTO_FREE char *path = dump_path();
        printf("java.lang.OutOfMemoryError: %s\n", message);
        heap_dump_and_tell(thread, path, false, stdout);
        fflush(stdout);
    }
    if (vm.options.out_of_memory_command && *vm.options.out_of_memory_command)
        run_command(thread, message);
}

/* Other threads that run out wait here, so that none ends the process halfway through. They wait for the
 * lock blocked, which lets its holder stop the world. */
static void act_once(vm_thread *thread, const char *message, bool dumps)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static bool has_acted;
    gc_block(thread->mutator);
    pthread_mutex_lock(&lock);
    gc_unblock(thread->mutator);
    if (!has_acted)
        act(thread, message, dumps);
    has_acted = true;
    pthread_mutex_unlock(&lock);
}

void out_of_memory_report(vm_thread *thread, const char *message)
{
    bool dumps = __atomic_load_n(&vm.options.dumps_on_out_of_memory, __ATOMIC_RELAXED);
    if (vm.booted && (dumps || vm.options.out_of_memory_command))
        act_once(thread, message, dumps);
    if (vm.options.crash_on_out_of_memory) {
        printf("Aborting due to java.lang.OutOfMemoryError: %s\n", message);
        fflush(stdout);
        attach_withdraw();
        abort();
    }
    if (vm.options.exit_on_out_of_memory) {
        printf("Terminating due to java.lang.OutOfMemoryError: %s\n", message);
        vm_exit(3);
    }
}
