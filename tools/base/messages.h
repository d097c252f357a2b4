/* What a command says on standard error. Every message opens with the command's name. */
#ifndef TOOLS_BASE_MESSAGES_H
#define TOOLS_BASE_MESSAGES_H

#include <glib.h>

enum { EXIT_USAGE = 2, EXIT_INTERRUPTED = 130 };

/* The domain of the tools' own GErrors. */
#define TOOL_ERROR g_quark_from_static_string("tenure")

void note(const char *format, ...) G_GNUC_PRINTF(1, 2);
G_NORETURN void fail(const char *format, ...) G_GNUC_PRINTF(1, 2);
G_NORETURN void fail_usage(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Valid UTF-8 with no control character but the tab. The caller frees it. */
char *printable(const char *text, size_t length);

/* One line that the next one replaces. It appears only on a terminal. */
void progress(const char *format, ...) G_GNUC_PRINTF(1, 2);
void progress_clear(void);

#endif
