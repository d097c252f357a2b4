#include "tools/history/text_file.h"

#include "tools/base/messages.h"
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#define PIECE_BYTES (256 << 10)

static void end_source(text_file *file, const char *reason)
{
    if (reason != NULL)
        g_set_error_literal(&file->error, TOOL_ERROR, 0, reason);
    g_clear_pointer(&file->source, gzclose);
}

static void refuse_size(text_file *file)
{
    g_autofree char *reason = g_strdup_printf(
        "it is over the limit of %d MiB of text. Its first part alone can be read: see head -c",
        TEXT_MAX_BYTES >> 20);
    end_source(file, reason);
}

static const char *why_source_ended(gzFile source)
{
    int status;
    gzerror(source, &status);
    if (status == Z_ERRNO)
        return strerror(errno);
    return status == Z_OK ? NULL : "its gzip data is cut off or damaged. zcat gives what is left of it";
}

/* zlib passes on a file that is not packed as it is. */
static void read_more(text_file *file)
{
    size_t length = file->unended->len;
    g_string_set_size(file->unended, length + PIECE_BYTES);
    int result = gzread(file->source, file->unended->str + length, PIECE_BYTES);
    size_t count = (size_t)MAX(result, 0);
    g_string_truncate(file->unended, length + count);
    file->read_bytes += count;
    if (file->read_bytes > TEXT_MAX_BYTES)
        refuse_size(file);
    else if (count < PIECE_BYTES)
        end_source(file, why_source_ended(file->source));
}

/* Where the last line ends, if that is after `from`; otherwise 0. A last CR may be half of an ending. */
static size_t end_of_lines(const GString *text, size_t from)
{
    for (size_t end = text->len; end > from; end--)
        if (text->str[end - 1] == '\n' || (text->str[end - 1] == '\r' && end < text->len))
            return end;
    return 0;
}

/* A piece is of whole lines, so that nothing that is searched for or unwrapped lies across two. */
static bool append_piece(text_file *file, GString *text)
{
    size_t length = 0;
    while (length == 0 && file->source != NULL) {
        size_t searched = file->unended->len;
        read_more(file);
        length = file->source != NULL ? end_of_lines(file->unended, searched) : file->unended->len;
    }
    if (length == 0 || file->error != NULL)
        return false;
    g_autoptr(GString) unwrapped = unwrap_docker_lines(file->unended->str, length);
    if (unwrapped != NULL)
        g_string_append_len(text, unwrapped->str, (gssize)unwrapped->len);
    else
        g_string_append_len(text, file->unended->str, (gssize)length);
    g_string_erase(file->unended, 0, (gssize)length);
    return true;
}

static void read_lines_from(text_file *file, const GString *text)
{
    file->lines.next = text->str;
    file->lines.end = text->str + text->len;
}

static bool refill(line_reader *lines)
{
    text_file *file = (text_file *)lines;
    bool has_piece = append_piece(file, g_string_truncate(file->piece, 0));
    read_lines_from(file, file->piece);
    return has_piece;
}

bool text_file_extend_head(text_file *file)
{
    bool has_piece = append_piece(file, file->head);
    read_lines_from(file, file->head);
    return has_piece;
}

static text_file *text_file_new(void)
{
    text_file *file = g_new0(text_file, 1);
    file->lines = (line_reader){.line = g_string_new(NULL), .refill = refill};
    file->head = g_string_new(NULL);
    file->piece = g_string_new(NULL);
    file->unended = g_string_new(NULL);
    return file;
}

text_file *text_file_of(const char *text, size_t length)
{
    text_file *file = text_file_new();
    read_lines_from(file, g_string_append_len(file->head, text, (gssize)length));
    return file;
}

text_file *text_file_open(const char *path)
{
    text_file *file = text_file_new();
    const char *source = strcmp(path, "-") == 0 ? "/dev/stdin" : path;
    struct stat status;
    if (stat(source, &status) == 0 && status.st_size > TEXT_MAX_BYTES)
        refuse_size(file);
    else if ((file->source = gzopen(source, "rbe")) == NULL)
        end_source(file, strerror(errno));
    return file;
}

bool text_file_check(text_file *file, GError **error)
{
    if (file->error == NULL)
        return true;
    g_clear_error(error);
    g_propagate_error(error, g_error_copy(file->error));
    return false;
}

void text_file_close(text_file *file)
{
    end_source(file, NULL);
    g_clear_error(&file->error);
    g_string_free(file->lines.line, TRUE);
    g_string_free(file->head, TRUE);
    g_string_free(file->piece, TRUE);
    g_string_free(file->unended, TRUE);
    g_free(file);
}
