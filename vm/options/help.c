/* Prints the table and its defaults, for `tenure run --help`. */
#include "vm/options/parser.h"

#include <inttypes.h>
#include <string.h>

enum { HELP_COLUMN = 36, LINE_WIDTH = 100 };

const char *option_spelling(vm_options *options, const option_row *row)
{
    if (row->set == set_collector)
        return option_format(options, "%s%s", row->name, collectors_meeting(options, 0, "", "|", "|"));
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
    if (row->default_text != NULL || row->width == 0 || row->set == set_text || row->set == add_command)
        return row->default_text;
    if (row->set == set_collector)
        return gc_collector_name(defaults->gc.collector);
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

/* " (gen, span)", or nothing for a row that applies to all. */
static const char *applicability(vm_options *options, const option_row *row)
{
    return row->needs != 0
               ? option_format(options, " (%s)", collectors_meeting(options, row->needs, "", ", ", ", "))
               : "";
}

static void print_row(FILE *stream, vm_options *defaults, const option_row *row, const option_row *heading)
{
    const char *text = row->help, *value = default_text(defaults, row),
               *applies = applicability(defaults, row);
    if (value != NULL)
        text = option_format(defaults, "%s (default: %s)", text, value);
    if (strcmp(applies, applicability(defaults, heading)) != 0)
        text = option_format(defaults, "%s%s", text, applies);
    print_wrapped(stream, text, fprintf(stream, "  %s", option_spelling(defaults, row)));
    for (gc_collector collector = 0; row->set == set_collector && collector < GC_COLLECTOR_COUNT;
         collector++) {
        const gc_collector_info *info = gc_collector_describe(collector);
        print_wrapped(stream, option_format(defaults, "%s: %s", info->name, info->summary), 0);
    }
}

void options_print_help(FILE *stream)
{
    vm_options defaults = options_default();
    const option_row *heading = option_table;
    for (const option_row *row = option_table; row->name != NULL; row++) {
        if (row->syntax == OPTION_HEADING) {
            heading = row;
            fprintf(stream, "\n%s%s:\n", row->name, applicability(&defaults, row));
        } else if (row->help != NULL) {
            print_row(stream, &defaults, row, heading);
        }
    }
    fputs("\nA SIZE is a whole number of bytes, or one followed by k, m or g. -XX:+UseSerialGC means "
          "-Xgc:gen.\n"
          "HotSpot's options that tune its compilers or share class data are accepted and do nothing.\n",
          stream);
    options_free(&defaults);
}
