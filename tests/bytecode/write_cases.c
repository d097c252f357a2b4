/* Usage: write-cases FOLDER [FILE.j...]
 * Writes each case as N.class and N.j, and prints "N<tab>outcome<tab>HotSpot's<tab>message part<tab>title".
 * Any other files follow them, unlisted, as more seeds for the fuzzers. */
#include "tests/bytecode/cases.h"
#include <stdio.h>
#include <stdlib.h>

static void write_file(const char *folder, guint number, const char *suffix, const void *bytes, gssize length)
{
    g_autofree char *path = g_strdup_printf("%s/%u%s", folder, number, suffix);
    if (!g_file_set_contents_full(path, bytes, length, G_FILE_SET_CONTENTS_NONE, 0666, NULL))
        g_error("cannot write %s", path);
}

static void write_program(const char *folder, guint number, const char *path)
{
    g_autofree char *text = read_text(path);
    g_autoptr(GByteArray) file = assemble_or_die(path, text);
    write_file(folder, number, ".class", file->data, file->len);
    write_file(folder, number, ".j", text, -1);
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return EXIT_FAILURE;
    for (guint i = 0; i < rule_cases()->len; i++) {
        const rule_case *c = &g_array_index(rule_cases(), rule_case, i);
        write_file(argv[1], i, ".class", c->file->data, c->file->len);
        write_file(argv[1], i, ".j", c->text, -1);
        printf("%u\t%s\t%s\t%s\t%s\n", i, c->outcome,
               c->hotspot_outcome != NULL ? c->hotspot_outcome : c->outcome,
               c->message_part != NULL ? c->message_part : "", c->title);
    }
    for (int i = 2; i < argc; i++)
        write_program(argv[1], rule_cases()->len + (guint)i, argv[i]);
    return EXIT_SUCCESS;
}
