/* Prints the table: its defaults for `tenure run --help`, and its values for -XX:+PrintFlagsFinal. */
#include "vm/options/parser.h"

#include <inttypes.h>
#include <string.h>

enum { HELP_COLUMN = 36, LINE_WIDTH = 100 };

const char *option_spelling(vm_options *options, const option_row *row)
{
    if (row->syntax == OPTION_VALUE)
        return option_format(options, "-XX:%s=%s", row->name, row->value_name);
    if (row->syntax == OPTION_SWITCH)
        return option_format(options, "-XX:[+-]%s", row->name);
    return option_format(options, "%s%s", row->name, row->value_name != NULL ? row->value_name : "");
}

static const char *percentage_text(vm_options *options, const option_row *row)
{
    return option_format(options, "%g", *(double *)((char *)options + row->offset));
}

/* NULL for an option that adds something, rather than setting it. */
static const char *default_text(vm_options *defaults, const option_row *row)
{
    uint64_t value = option_read_field(defaults, row);
    if (row->default_text != NULL || row->width == 0 || row->set == set_text)
        return row->default_text;
    if (row->width == sizeof(bool))
        return value != 0 ? "on" : "off";
    if (row->set == set_percentage)
        return percentage_text(defaults, row);
    if (strcmp(row->value_name, "SIZE") == 0)
        return option_size_text(defaults, value);
    return option_format(defaults, "%" PRIu64, value);
}

static void print_wrapped(FILE *stream, const char *text, int column)
{
    bool fresh = true;
    while (*text != '\0') {
        int length = (int)strcspn(text, " ");
        if (fresh ? column >= HELP_COLUMN : column + 1 + length > LINE_WIDTH) {
            fputc('\n', stream);
            column = 0;
        }
        column +=
            fprintf(stream, "%*s%.*s", column < HELP_COLUMN ? HELP_COLUMN - column : 1, "", length, text);
        text += length + strspn(text + length, " ");
        fresh = false;
    }
    fputc('\n', stream);
}

void options_print_help(FILE *stream)
{
    vm_options defaults = options_default();
    for (const option_row *row = option_table; row->name != NULL; row++) {
        if (row->syntax == OPTION_HEADING) {
            fprintf(stream, "\n%s:\n", row->name);
        } else if (row->help != NULL) {
            const char *value = default_text(&defaults, row);
            const char *text =
                value != NULL ? option_format(&defaults, "%s (default: %s)", row->help, value) : row->help;
            print_wrapped(stream, text, fprintf(stream, "  %s", option_spelling(&defaults, row)));
        }
    }
    fputs("\nA SIZE is a whole number of bytes, or one followed by k, m or g. -XX:+UseSerialGC means "
          "-Xgc:gen.\n"
          "HotSpot's options for its compilers and for class-data sharing are accepted and do nothing.\n",
          stream);
    options_free(&defaults);
}

/* In HotSpot's columns, which scripts pick apart. Rows that only stand for another's value are left out. */
static void print_flag(vm_options *options, const option_row *row)
{
    uint64_t number = option_read_field(options, row);
    const char *type = row->set == set_size ? "size_t" : "uintx", *value = NULL;
    if (row->set == set_switch) {
        type = "bool";
        value = number != 0 ? "true" : "false";
    } else if (row->set == set_percentage) {
        type = "double";
        value = percentage_text(options, row);
    } else if (row->set == set_gc_percent && options->gc.gc_percent == GC_PERCENT_OFF) {
        value = "off";
    } else if (row->set == set_size || row->set == set_number || row->set == set_tenuring_threshold ||
               row->set == set_gc_percent) {
        value = option_format(options, "%" PRIu64, number);
    }
    if (value != NULL)
        options_print(options, stdout, "%9s %-40s = %s\n", type, row->name, value);
}

void options_print_flags(const vm_options *options, const gc_sizes *sizes)
{
    if (options->print_command_line_flags) {
        options_print(options, stdout, "-XX:InitialHeapSize=%zu -XX:MaxHeapSize=%zu",
                      sizes->initial.heap_bytes, sizes->max.heap_bytes);
        for (size_t i = 0; i < options->argument_count; i++)
            if (strncmp(options->arguments[i], "-XX:", 4) == 0)
                options_print(options, stdout, " %s", options->arguments[i]);
        options_print(options, stdout, " -Xgc:%s\n", gc_collector_name(options->gc.collector));
    }
    if (options->print_flags_final) {
        vm_options final = *options;
        final.memory = NULL;
        final.gc.initial_heap_bytes = sizes->initial.heap_bytes;
        final.gc.max_heap_bytes = sizes->max.heap_bytes;
        final.gc.initial_young_bytes = sizes->initial.young_bytes;
        final.gc.max_young_bytes = sizes->max.young_bytes;
        final.gc.parallel_threads = options->gc.parallel_threads ?: sizes->parallel_threads;
        options_print(options, stdout, "[Global flags]\n");
        for (const option_row *row = option_table; row->name != NULL; row++)
            if (row->syntax == OPTION_SWITCH || row->syntax == OPTION_VALUE)
                print_flag(&final, row);
        options_free(&final);
    }
    fflush(stdout); /* the program's output does not pass through this buffer */
}
