/* A subcommand's own options, through GLib's parser. Take text as G_OPTION_ARG_FILENAME, which leaves
 * its bytes alone in every locale. */
#ifndef TOOLS_BASE_COMMAND_LINE_H
#define TOOLS_BASE_COMMAND_LINE_H

#include <glib.h>

typedef struct {
    const char *operands; /* for the usage line */
    const char *summary;
    const char *notes; /* after the options, or NULL */
    const GOptionEntry *options, *more_options;
} command_syntax;

/* Returns the operands, and all that follows "--". Exits after --help, or on a mistake. */
GStrv command_line_parse(int argc, char **argv, const command_syntax *syntax);

#endif
