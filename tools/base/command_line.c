#include "tools/base/command_line.h"

#include "tools/base/messages.h"
#include <string.h>

GStrv command_line_parse(int argc, char **argv, const command_syntax *syntax)
{
    g_autoptr(GOptionContext) context = g_option_context_new(syntax->operands);
    g_option_context_set_summary(context, syntax->summary);
    g_option_context_set_description(context, syntax->notes);
    g_option_context_add_main_entries(context, syntax->options, NULL);
    if (syntax->more_options != NULL)
        g_option_context_add_main_entries(context, syntax->more_options, NULL);

    int own_count = 1;
    while (own_count < argc && strcmp(argv[own_count], "--") != 0)
        own_count++;
    g_autofree char **own = g_memdup2(argv, (size_t)(argc + 1) * sizeof *argv);
    int left_count = own_count;
    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse(context, &left_count, &own, &error))
        fail_usage("%s%s", error->message,
                   own_count == argc && g_str_has_prefix(syntax->operands, "--")
                       ? ". Put -- before java's options."
                       : "");

    g_autoptr(GStrvBuilder) operands = g_strv_builder_new();
    for (int i = 1; i < left_count; i++)
        g_strv_builder_add(operands, own[i]);
    for (int i = own_count + 1; i < argc; i++)
        g_strv_builder_add(operands, argv[i]);
    return g_strv_builder_end(operands);
}
