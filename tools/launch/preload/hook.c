/* The library that `tenure exec` has the dynamic linker load into every process of a command. In a JDK's
 * `java` it hands the process to `tenure`, before main. In any other it does nothing. */
#include "tools/launch/preload/hook.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The JDK's other tools are built on the same launcher library, and are left alone. */
static bool is_java(const char *path)
{
    const char *name = strrchr(path, '/');
    return name != NULL && strcmp(name, "/java") == 0 && dlsym(RTLD_DEFAULT, "JLI_Launch") != NULL;
}

static bool was_redirected(void)
{
    const char *pid = getenv(HOOK_DONE_VARIABLE);
    return pid != NULL && strtol(pid, NULL, 10) == getpid();
}

/* glibc gives a constructor the arguments of main. */
__attribute__((constructor)) static void redirect_java(int argc, char **argv)
{
    char *tenure = getenv(HOOK_TENURE_VARIABLE), self[PATH_MAX] = {0};
    if (tenure == NULL || argc < 1 || readlink("/proc/self/exe", self, sizeof self - 1) < 0 ||
        !is_java(self) || was_redirected())
        return;
    char *opening[] = {tenure, "exec", HOOK_OPTION, self};
    char **line = malloc(sizeof opening + (size_t)argc * sizeof *argv);
    if (line != NULL) {
        memcpy(line, opening, sizeof opening);
        memcpy(line + sizeof opening / sizeof *opening, argv + 1, (size_t)argc * sizeof *argv);
        execv(tenure, line);
    }
    fprintf(stderr, "tenure exec: cannot start %s: %s\n", tenure, strerror(errno));
    _exit(EXIT_FAILURE);
}
