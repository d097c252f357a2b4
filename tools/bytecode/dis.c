/* `tenure dis` */
#include "bytecode/text.h"
#include "tools/base/command_line.h"
#include "tools/base/messages.h"
#include "tools/bytecode/source.h"
#include "tools/cli/commands.h"
#include <stdlib.h>

static bool disassemble(const char *path, unsigned shown)
{
    g_autoptr(GBytes) bytes = input_read(path);
    if (bytes == NULL)
        return false;
    bc_arena arena = {0};
    bc_error error;
    bc_bytes file = {g_bytes_get_data(bytes, NULL), (uint32_t)g_bytes_get_size(bytes)};
    const bc_class *class = bc_class_parse(&arena, file, false, &error);
    bool printed = class != NULL && bc_disassemble(class, shown, stdout, &error);
    if (!printed) {
        g_autofree char *reason = g_strescape(error.message, "\"");
        note("%s: %s", path, reason);
    }
    bc_arena_free(&arena);
    return printed;
}

int command_dis(int argc, char **argv)
{
    gboolean offsets = FALSE, maps = FALSE;
    const GOptionEntry options[] = {
        {"offsets", 0, 0, G_OPTION_ARG_NONE, &offsets,
         "Show each instruction's offset, as a VerifyError gives it", NULL},
        {"maps", 0, 0, G_OPTION_ARG_NONE, &maps,
         "Show the slots that are roots wherever a collection may happen", NULL},
        {0},
    };
    g_auto(GStrv) paths =
        command_line_parse(argc, argv,
                           &(command_syntax){.operands = "FILE.class...",
                                             .summary = "Prints class files as text that 'tenure asm' reads.",
                                             .options = options});
    if (paths[0] == NULL)
        fail_usage("name a .class file to disassemble");

    bool failed = false;
    for (char **path = paths; *path != NULL; path++) {
        if (path > paths)
            putchar('\n');
        failed |= !disassemble(*path, (offsets ? BC_SHOW_OFFSETS : 0) | (maps ? BC_SHOW_MAPS : 0));
    }
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
