/* java's command line, cut where the options end, so that we can add options that win. */
#ifndef TOOLS_LAUNCH_JAVA_COMMAND_H
#define TOOLS_LAUNCH_JAVA_COMMAND_H

#include "tools/launch/jdk.h"
#include <glib.h>
#include <stdbool.h>

typedef struct {
    GStrv options; /* with @files expanded */
    GStrv program; /* Main, -jar FILE or -m MODULE, then its arguments; empty if none was given */
} java_command;

java_command *java_command_parse(char *const *arguments);
/* `[OPTIONS] [--] COMMAND...`, where the program is any command, and the options are for its javas. */
java_command *java_command_around(char *const *arguments);
void java_command_free(java_command *command);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(java_command, java_command_free)

/* Takes out the options that begin with one of `prefixes`, from the environment too. Returns them, joined
 * by spaces. */
char *java_command_remove_options(java_command *command, const char *const *prefixes);

/* The argument vector that runs `command` with `extra_options` (or NULL) after its own: on Tenure when
 * `hotspot` is NULL, and otherwise on that JDK's own VM. */
GStrv java_command_line(const java_command *command, const jdk *hotspot, char *const *extra_options);

void add_option(GStrvBuilder *options, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* GLib's g_strv_builder_addv, for the pointer types that we hold. NULL adds nothing. */
static inline void add_words(GStrvBuilder *builder, char *const *words)
{
    if (words != NULL)
        g_strv_builder_addv(builder, (const char **)words);
}

#endif
