/* Gives every `java` that a command starts our VM and options.
 *
 * Scripts find the launcher on PATH, under JAVA_HOME or at a fixed place, and Java programs under java.home.
 * So it is caught as it starts, by a library in LD_PRELOAD. The rest of the plan travels in the
 * environment too, and needs no file that a daemon could outlive. */
#ifndef TOOLS_LAUNCH_REDIRECT_H
#define TOOLS_LAUNCH_REDIRECT_H

#include "tools/launch/java_command.h"

typedef struct {
    bool is_hotspot;      /* only the options change */
    char *const *options; /* they come after a java's own, and so win */
    /* Prefixes of options to take from each java, and a file to which it adds those taken. Or both NULL. */
    char *const *unwanted;
    const char *taken_path;
    char *const *defaults; /* or NULL. Options that each java's own override */
} redirection;

/* Our environment, with the plan added. */
GStrv redirection_environment(const redirection *plan);
/* The argument vector with which `launcher` follows the plan in our environment, if we exec it. */
GStrv redirection_follow(const char *launcher, char *const *arguments);
/* For a command that chooses its own VMs, though it was started under a plan. */
void redirection_cancel(void);

#endif
