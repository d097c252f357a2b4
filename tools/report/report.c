/* `tenure report`: reads each file as whatever it turns out to be, then prints them or writes the page. */
#include "tools/base/command_line.h"
#include "tools/base/files.h"
#include "tools/base/messages.h"
#include "tools/cli/commands.h"
#include "tools/compare/comparison.h"
#include "tools/report/digest.h"
#include "tools/report/page.h"
#include "tools/tune/tuning.h"
#include <stdlib.h>
#include <sys/stat.h>

typedef struct {
    const char *format;
    int version;
    const char *rows_key; /* an array without which there is nothing to show */
    void (*print)(const json_t *document, FILE *stream);
} result_kind;

static const result_kind result_kinds[] = {
    {TUNING_FORMAT, TUNING_VERSION, "trials", tuning_print},
    {COMPARISON_FORMAT, COMPARISON_VERSION, "cells", comparison_print}};

/* NULL if the text is not a result of tune or compare. Other output may come before and after it. */
static const result_kind *kind_of_result(const GString *text)
{
    for (size_t i = 0; i < G_N_ELEMENTS(result_kinds); i++) {
        g_autofree char *quoted = g_strdup_printf("\"%s\"", result_kinds[i].format);
        if (strchr(text->str, '{') != NULL && strstr(text->str, quoted) != NULL)
            return &result_kinds[i];
    }
    return NULL;
}

static json_t *read_result(const char *path, const GString *text, const result_kind *kind)
{
    json_error_t error;
    json_t *result = json_loads(strchr(text->str, '{'), JSON_DISABLE_EOF_CHECK, &error);
    if (result == NULL)
        fail("cannot read %s: its JSON is cut off or damaged at line %d: %s", path, error.line, error.text);
    if (count_at(result, "version") != kind->version)
        fail("cannot read %s: its format is version %g, and this Tenure reads version %d", path,
             count_at(result, "version"), kind->version);
    if (json_array_size(json_object_get(result, kind->rows_key)) == 0)
        fail("cannot read %s: it has no \"%s\"", path, kind->rows_key);
    return result;
}

static json_t *read_run(const char *path, const GString *text)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(gc_history) history = history_parse(text->str, text->len, &error);
    if (history == NULL)
        fail("cannot read %s: %s", path, error->message);
    json_t *digest = digest_run(history, path), *warning;
    size_t i;
    json_array_foreach(json_object_get(digest, "warnings"), i, warning)
        note("%s: %s", path, json_string_value(warning) ?: "");
    return digest;
}

static bool is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

int command_report(int argc, char **argv)
{
    g_autofree char *page_path = NULL;
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &page_path, "Write an HTML page instead", "FILE"}, {0}};
    g_auto(GStrv) paths = command_line_parse(
        argc, argv,
        &(command_syntax){"FILE...", "Summarises what collectors did.",
                          "A FILE comes from -Xgcevents, from -Xlog:gc or -Xlog:gc* on Tenure or HotSpot,\n"
                          "or from the --json of tenure tune or tenure compare. - is standard input.",
                          options, NULL});
    if (paths[0] == NULL)
        fail_usage("name a file to read");
    result_check_writable(page_path);

    g_autoptr(json_t) items = json_array();
    for (char **path = paths; *path != NULL; path++) {
        if (page_path != NULL && is_same_file(*path, page_path))
            fail_usage("the page would replace %s, which it is made from", *path);
        g_autoptr(GError) error = NULL;
        g_autoptr(GString) text = history_read_text(*path, &error);
        if (text == NULL)
            fail("cannot read %s: %s", *path, error->message);
        if (g_str_has_prefix(text->str, "<!DOCTYPE html>"))
            fail("cannot read %s: it is a page already. Open it in a browser", *path);
        const result_kind *kind = kind_of_result(text);
        json_t *item = kind != NULL ? read_result(*path, text, kind) : read_run(*path, text);
        json_array_append_new(items, item);
        if (page_path != NULL)
            continue;
        if (paths[1] != NULL)
            printf("%s== %s\n", path > paths ? "\n" : "", *path);
        (kind != NULL ? kind->print : digest_print)(item, stdout);
    }
    return page_path == NULL || page_write(page_path, items) ? EXIT_SUCCESS : EXIT_FAILURE;
}
