/* `tenure minheap` */
#include "tools/base/files.h"
#include "tools/base/messages.h"
#include "tools/base/table.h"
#include "tools/cli/commands.h"
#include "tools/compare/heap_search.h"
#include <stdlib.h>

void minheap_print(const json_t *document, FILE *stream)
{
    g_autoptr(table) rows = table_new(1);
    table_row(rows, "mode\tsmallest heap");
    table_remark(rows, "with less");
    size_t i;
    json_t *minimum;
    json_array_foreach(json_object_get(document, "minimums"), i, minimum) {
        uint64_t bytes = (uint64_t)count_at(minimum, "heap_bytes");
        table_row(rows, "%s\t%s", text_at(minimum, "mode"), bytes != 0 ? size_option(bytes).text : "-");
        const json_t *below = json_object_get(minimum, "below");
        g_autofree char *remark =
            g_strdup_printf("at %s it %s", size_option((uint64_t)count_at(below, "heap_bytes")).text,
                            text_at(below, "description"));
        table_remark(rows, below != NULL              ? remark
                           : bytes == HEAP_STEP_BYTES ? "no heap can be smaller"
                                                      : "not tried");
    }
    table_print(rows, stream);
}

int command_minheap(int argc, char **argv)
{
    g_autofree char *mode_list = NULL;
    const GOptionEntry options[] = {
        {"modes", 0, 0, G_OPTION_ARG_FILENAME, &mode_list, "The modes to search (default: " DEFAULT_MODES ")",
         "MODE,..."},
        {0},
    };
    const char *summary =
        "Finds the smallest heap in which a program runs, to within 2 MiB or 2%. A heap in which it takes\n"
        "over " G_STRINGIFY(TOLERATED_SLOWDOWN) " times as long as with room to spare is too small.";
    g_auto(experiment) setup = experiment_parse(
        argc, argv, &(experiment_syntax){.summary = summary, .notes = modes_help(), .options = options});
    g_autoptr(GPtrArray) modes = modes_parse(mode_list ?: DEFAULT_MODES);
    experiment_remove_collector(&setup);
    g_auto(GStrv) roomy_options = heap_options_remove(&setup);

    json_t *minimums = json_array();
    for (size_t i = 0; i < modes->len && !child_interrupted(); i++)
        json_array_append_new(minimums, heap_search(&setup, modes->pdata[i], roomy_options));
    g_autoptr(json_t) document = experiment_document(&setup, MINHEAP_FORMAT, MINHEAP_VERSION);
    json_object_set_new(document, "minimums", minimums);

    if (child_interrupted())
        note("interrupted: the last search is unfinished, and its heap may not be the smallest");
    if (g_strcmp0(setup.json_path, "-") != 0)
        minheap_print(document, stdout);
    if (setup.json_path != NULL && !result_write_json(setup.json_path, document))
        return EXIT_FAILURE;
    return child_interrupted() ? EXIT_INTERRUPTED : EXIT_SUCCESS;
}
