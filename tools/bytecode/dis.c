/* `tenure dis` */
#include "bytecode/text.h"
#include "tools/base/command_line.h"
#include "tools/base/messages.h"
#include "tools/bytecode/source.h"
#include "tools/cli/commands.h"
#include <stdlib.h>

static void complain(const char *path, const bc_error *error)
{
    g_autofree char *reason = g_strescape(error->message, "\"");
    note("%s: %s", path, reason);
}

/* NULL after saying why not. */
static const bc_class *read_class(bc_arena *arena, const char *path)
{
    g_autoptr(GBytes) bytes = input_read(path);
    if (bytes == NULL)
        return NULL;
    size_t size_bytes;
    const void *data = g_bytes_get_data(bytes, &size_bytes);
    uint8_t *kept = BC_NEW(arena, uint8_t, size_bytes + 1);
    if (size_bytes > 0)
        memcpy(kept, data, size_bytes);
    bc_error error;
    const bc_class *class = bc_class_parse(arena, (bc_bytes){kept, (uint32_t)size_bytes}, false, &error);
    if (class == NULL)
        complain(path, &error);
    return class;
}

/* All are read first, so that the escape analysis can look from one into another. */
static bool disassemble(char **paths, unsigned shown, bool shows_frees)
{
    bc_arena arena = {0};
    size_t given = g_strv_length(paths), count = 0;
    const bc_class **classes = BC_NEW(&arena, const bc_class *, given + 1);
    const char **sources = BC_NEW(&arena, const char *, given);
    for (char **path = paths; *path != NULL; path++) {
        sources[count] = *path;
        classes[count] = read_class(&arena, *path);
        count += classes[count] != NULL;
    }
    bool succeeded = count == given;
    for (size_t i = 0; i < count; i++) {
        bc_error error;
        if (i > 0)
            putchar('\n');
        if (!bc_disassemble_with_frees(classes[i], shows_frees ? classes : NULL, shown, stdout, &error)) {
            complain(sources[i], &error);
            succeeded = false;
        }
    }
    bc_arena_free(&arena);
    return succeeded;
}

int command_dis(int argc, char **argv)
{
    gboolean offsets = FALSE, maps = FALSE, frees = FALSE;
    const GOptionEntry options[] = {
        {"offsets", 0, 0, G_OPTION_ARG_NONE, &offsets,
         "Show each instruction's offset, as a VerifyError gives it", NULL},
        {"maps", 0, 0, G_OPTION_ARG_NONE, &maps,
         "Show the slots that are roots wherever a collection may happen", NULL},
        {"frees", 0, 0, G_OPTION_ARG_NONE, &frees,
         "Show where -Xgc:span frees each new object, or why it escapes, going by the classes given", NULL},
        {0},
    };
    g_auto(GStrv) paths =
        command_line_parse(argc, argv,
                           &(command_syntax){.operands = "FILE.class...",
                                             .summary = "Prints class files as text that 'tenure asm' reads.",
                                             .options = options});
    if (paths[0] == NULL)
        fail_usage("name a .class file to disassemble");

    unsigned shown = (offsets || frees ? BC_SHOW_OFFSETS : 0) | (maps ? BC_SHOW_MAPS : 0);
    return disassemble(paths, shown, frees) ? EXIT_SUCCESS : EXIT_FAILURE;
}
