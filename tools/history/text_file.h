/* A file's text, read a piece at a time. gzip and Docker's JSON lines are unpacked. */
#ifndef TOOLS_HISTORY_TEXT_FILE_H
#define TOOLS_HISTORY_TEXT_FILE_H

#include "tools/history/lines.h"
#include <zlib.h>

#define TEXT_MAX_BYTES (512 << 20)

typedef struct {
    line_reader lines; /* through the head, and then the rest */
    GString *head;     /* the first pieces, which tell what kind of file it is */
    GError *error;     /* why the text ends early. It does not name the file */
    gzFile source;     /* NULL once it has ended */
    GString *piece;    /* after the head */
    GString *unended;  /* read, but not in a piece yet */
    size_t read_bytes;
} text_file;

/* "-" is standard input. The head starts empty. */
text_file *text_file_open(const char *path);
/* One whose head is a copy of the text, and all there is. */
text_file *text_file_of(const char *text, size_t length);
/* Adds a piece to the head, before any line is read. False at the end of the text. */
bool text_file_extend_head(text_file *file);
/* False, with its error in place of any other, if the text ended early. */
bool text_file_check(text_file *file, GError **error);
void text_file_close(text_file *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(text_file, text_file_close)

#endif
