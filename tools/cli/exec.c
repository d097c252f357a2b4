/* `tenure exec`: becomes a command whose every `java` runs on our VM. */
#include "tools/base/files.h"
#include "tools/base/messages.h"
#include "tools/cli/commands.h"
#include "tools/launch/preload/hook.h"
#include "tools/launch/redirect.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void print_help(void)
{
    fputs("Usage: tenure exec [OPTIONS] -- COMMAND [ARGUMENTS]\n\n"
          "Runs a script or a build tool. Each java that it starts, at any depth, runs on Tenure.\n"
          "The OPTIONS are those of tenure run. They come after a java's own, and so win.\n"
          "In the name of a log, %p stands for the process id: -Xgcevents:gc-%p.jsonl\n",
          stdout);
}

int command_exec(int argc, char **argv)
{
    if (argc > 2 && strcmp(argv[1], HOOK_OPTION) == 0) {
        GStrv line = redirection_follow(argv[2], argv + 3);
        scratch_outlive_exec();
        execv(line[0], line);
        fail("cannot start %s: %s", line[0], strerror(errno));
    }
    g_autoptr(java_command) command = java_command_around(argv + 1);
    if (g_strv_contains((const char *const *)command->options, "--help") ||
        g_strv_contains((const char *const *)command->options, "-h")) {
        print_help();
        return EXIT_SUCCESS;
    }
    if (command->program[0] == NULL)
        fail_usage("name a command after --");
    execvpe(command->program[0], command->program,
            redirection_environment(&(redirection){.options = command->options}));
    fail("cannot start %s: %s", command->program[0], strerror(errno));
}
