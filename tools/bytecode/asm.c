/* `tenure asm` */
#include "tools/base/command_line.h"
#include "tools/base/messages.h"
#include "tools/bytecode/source.h"
#include "tools/cli/commands.h"
#include <stdlib.h>

/* Returns NULL, having reported every file that is wrong. */
static GPtrArray *assemble_all(GStrv paths, bool numbers_lines)
{
    g_autoptr(GPtrArray) classes = g_ptr_array_new_with_free_func((GDestroyNotify)assembled_class_free);
    g_autoptr(GHashTable) path_of = g_hash_table_new(g_str_hash, g_str_equal);
    bool failed = false;
    for (char **path = paths; *path != NULL; path++) {
        assembled_class *class = source_assemble(*path, numbers_lines);
        const char *earlier = class != NULL ? g_hash_table_lookup(path_of, class->name) : NULL;
        if (earlier != NULL)
            note("%s and %s both define the class %s", earlier, *path, class->name);
        failed |= class == NULL || earlier != NULL;
        if (class != NULL) {
            g_ptr_array_add(classes, class);
            g_hash_table_insert(path_of, class->name, *path);
        }
    }
    return failed ? NULL : g_steal_pointer(&classes);
}

int command_asm(int argc, char **argv)
{
    g_autofree char *folder = NULL;
    gboolean numbers_lines = FALSE;
    const GOptionEntry options[] = {
        {"directory", 'd', 0, G_OPTION_ARG_FILENAME, &folder,
         "Write the classes below this folder (default: .)", "DIR"},
        {"line-numbers", 'g', 0, G_OPTION_ARG_NONE, &numbers_lines,
         "Make stack traces show the lines of FILE.j, not those of .line", NULL},
        {0},
    };
    g_auto(GStrv) paths = command_line_parse(
        argc, argv,
        &(command_syntax){
            .operands = "FILE.j...",
            .summary = "Assembles Jasmin source into class files. If any file has an error, none is written.",
            .options = options});
    if (paths[0] == NULL)
        fail_usage("name a .j file to assemble");
    if (folder != NULL && *folder == '\0')
        fail_usage("-d needs a folder");

    g_autoptr(GPtrArray) classes = assemble_all(paths, numbers_lines);
    for (guint i = 0; classes != NULL && i < classes->len; i++)
        if (!assembled_class_write(classes->pdata[i], folder != NULL ? folder : "."))
            return EXIT_FAILURE;
    return classes != NULL ? EXIT_SUCCESS : EXIT_FAILURE;
}
