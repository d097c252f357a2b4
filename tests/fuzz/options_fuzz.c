/* Any text, as the command line and as JAVA_TOOL_OPTIONS. A refusal must come with a reason. */
#include "tests/options/parse_line.h"

#include <glib.h>
#include <stdint.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *line = g_strndup((const char *)data, size);
    if (strstr(line, "help") != NULL) /* -Xlog:help exits */
        return -1;
    g_assert_true(parse_line(line) || printed[0] != '\0');
    /* putenv, because setenv keeps every value for ever. */
    g_autofree char *variable = g_strconcat("JAVA_TOOL_OPTIONS=", line, NULL);
    putenv(variable);
    parse_line("");
    unsetenv("JAVA_TOOL_OPTIONS");
    options_free(&parsed);
    return 0;
}
