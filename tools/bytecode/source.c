#include "tools/bytecode/source.h"

#include "bytecode/text.h"
#include "tools/base/files.h"
#include "tools/base/messages.h"
#include <errno.h>
#include <stdlib.h>

GBytes *input_read(const char *path)
{
    FILE *stream = fopen(path, "rbe");
    g_autoptr(GString) text = g_string_new(NULL);
    char block[1 << 16];
    for (size_t count; stream != NULL && text->len <= BC_MAX_SOURCE_BYTES &&
                       (count = fread(block, 1, sizeof block, stream)) > 0;)
        g_string_append_len(text, block, (gssize)count);
    bool is_read = stream != NULL && !ferror(stream), fits = text->len <= BC_MAX_SOURCE_BYTES;
    if (!is_read)
        note("cannot read %s: %s", path, strerror(errno));
    else if (!fits)
        note("%s is larger than the limit of %d MiB", path, BC_MAX_SOURCE_BYTES >> 20);
    if (stream != NULL)
        fclose(stream);
    return is_read && fits ? g_string_free_to_bytes(g_steal_pointer(&text)) : NULL;
}

/* In the form that editors know, with the line itself, or the part of a long one near the fault. */
static void report(const char *path, const bc_assembly *failure, const char *message)
{
    enum { CONTEXT_CHARACTERS = 120 };
    g_autofree char *line = printable(failure->line_text.chars, failure->line_text.length);
    g_autofree char *reason = printable(message, strlen(message));
    glong length = g_utf8_strlen(line, -1), fault = MIN((glong)failure->column - 1, length);
    glong first = MAX(fault - CONTEXT_CHARACTERS, 0);
    g_autofree char *shown = g_utf8_substring(line, first, MIN(fault + CONTEXT_CHARACTERS, length));
    fprintf(stderr, "%s:%u:%u: error: %s\n%s\n", path, failure->line, failure->column, reason, shown);
    for (const char *at = shown; first++ < fault; at = g_utf8_next_char(at))
        fputs(*at == '\t' ? "\t" : g_unichar_iswide(g_utf8_get_char(at)) ? "  " : " ", stderr);
    fputs("^\n", stderr);
}

/* Modified UTF-8 spells out UTF-16's surrogates. NULL if they do not pair. */
static char *plain_utf8(bc_text text)
{
    g_autofree gunichar2 *units = g_new0(gunichar2, text.length + 1);
    gunichar2 *next = units;
    for (const char *at = text.chars; at < text.chars + text.length; at = g_utf8_next_char(at))
        if ((*next++ = (gunichar2)g_utf8_get_char(at)) == 0)
            return NULL;
    return g_utf16_to_utf8(units, next - units, NULL, NULL, NULL);
}

assembled_class *source_assemble(const char *path, bool numbers_lines)
{
    g_autoptr(GBytes) bytes = input_read(path);
    if (bytes == NULL)
        return NULL;
    g_autofree char *file_name = g_path_get_basename(path);
    bc_text text = {g_bytes_get_data(bytes, NULL), (uint32_t)g_bytes_get_size(bytes)};
    bc_arena arena = {0};
    bc_error error;
    bc_assembly assembly = bc_assemble(&arena, (bc_source){text, file_name, numbers_lines}, &error);
    assembled_class class = {0};
    if (assembly.file.data == NULL)
        report(path, &assembly, error.message);
    else if ((class.name = plain_utf8(assembly.class_name)) == NULL)
        note("%s: no file can have the name of this class", path);
    else
        class.file = g_bytes_new(assembly.file.data, assembly.file.length);
    bc_arena_free(&arena);
    return class.file != NULL ? g_memdup2(&class, sizeof class) : NULL;
}

/* A class's name has no dots and no empty parts, so the path stays inside the folder. */
bool assembled_class_write(const assembled_class *class, const char *folder)
{
    g_autofree char *path = g_strconcat(folder, "/", class->name, ".class", NULL);
    g_autofree char *package = g_path_get_dirname(path);
    if (g_mkdir_with_parents(package, 0777) == 0)
        return result_write(path, g_bytes_get_data(class->file, NULL), g_bytes_get_size(class->file));
    note("cannot make the folder %s: %s", package, strerror(errno));
    return false;
}

void assembled_class_free(assembled_class *class)
{
    g_free(class->name);
    g_bytes_unref(class->file);
    g_free(class);
}

/* NULL if the user named none: the current folder is not searched unasked. */
static const char *named_class_path(GStrv options)
{
    const char *path = g_getenv("CLASSPATH");
    for (char **option = options; *option != NULL; option++) {
        if (g_strv_contains((const char *[]){"-cp", "-classpath", "--class-path", NULL}, *option) &&
            option[1] != NULL)
            path = *++option;
        else if (g_str_has_prefix(*option, "--class-path=") ||
                 g_str_has_prefix(*option, "-Djava.class.path="))
            path = strchr(*option, '=') + 1;
    }
    return path != NULL && *path != '\0' ? path : NULL;
}

void source_take_program(java_command *command)
{
    const char *path = command->program[0];
    if (path == NULL || !g_str_has_suffix(path, ".j"))
        return;
    /* Without such a file, and with a class path, it may be the class j of a package. */
    const char *others = named_class_path(command->options);
    if (others != NULL && !g_file_test(path, G_FILE_TEST_EXISTS))
        return;
    g_autoptr(assembled_class) class = source_assemble(path, true);
    g_autofree char *folder = class != NULL ? scratch_path("assembled") : NULL;
    if (class == NULL || !assembled_class_write(class, folder))
        exit(EXIT_FAILURE);

    g_autofree char *class_path = g_strjoin(":", folder, others, NULL);
    g_autoptr(GStrvBuilder) options = g_strv_builder_new();
    add_words(options, command->options);
    g_strv_builder_add_many(options, "-cp", class_path, NULL);
    g_strfreev(command->options);
    command->options = g_strv_builder_end(options);
    g_free(command->program[0]);
    command->program[0] = g_strdelimit(g_strdup(class->name), "/", '.');
}
