#include "tools/base/messages.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static bool progress_showing;

char *printable(const char *text, size_t length)
{
    char *valid = g_utf8_make_valid(text, (gssize)length);
    for (char *at = valid; *at != '\0'; at++)
        if (g_ascii_iscntrl(*at) && *at != '\t')
            *at = '?';
    return valid;
}

void progress_clear(void)
{
    if (progress_showing)
        fputs("\r\033[K", stderr);
    progress_showing = false;
}

void progress(const char *format, ...)
{
    if (!isatty(STDERR_FILENO))
        return;
    char line[80]; /* a line that wrapped could not be replaced */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    progress_clear();
    fputs(line, stderr);
    progress_showing = true;
}

G_GNUC_PRINTF(1, 0) static void say(const char *format, va_list arguments)
{
    progress_clear();
    fflush(stdout);
    fprintf(stderr, "%s: ", g_get_prgname());
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
}

void fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

void fail_usage(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
    fprintf(stderr, "Try '%s --help'.\n", g_get_prgname());
    exit(EXIT_USAGE);
}
