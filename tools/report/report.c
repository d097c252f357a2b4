/* `tenure report`: reads each file as whatever it turns out to be, then prints them or writes the page. */
#include "tools/base/command_line.h"
#include "tools/base/files.h"
#include "tools/base/messages.h"
#include "tools/cli/commands.h"
#include "tools/compare/comparison.h"
#include "tools/compare/heap_search.h"
#include "tools/history/formats.h"
#include "tools/history/rotation.h"
#include "tools/report/digest.h"
#include "tools/report/page.h"
#include "tools/report/series.h"
#include "tools/report/summary.h"
#include "tools/report/totals.h"
#include "tools/tune/tuning.h"
#include <stdlib.h>
#include <sys/stat.h>

typedef struct {
    const char *format;
    int version;
    const char *rows_key; /* an array without which there is nothing to show, or NULL */
    void (*print)(const json_t *document, FILE *stream);
} result_kind;

static const result_kind drawn_kinds[] = {{TUNING_FORMAT, TUNING_VERSION, "trials", tuning_print},
                                          {COMPARISON_FORMAT, COMPARISON_VERSION, "cells", comparison_print},
                                          {0}};
static const result_kind text_only_kinds[] = {{MINHEAP_FORMAT, MINHEAP_VERSION, "minimums", minheap_print},
                                              {STATS_FORMAT, STATS_VERSION, NULL, totals_print},
                                              {0}};

/* NULL if the text is of none of these kinds. Other output may come before and after it. */
static const result_kind *kind_of_result(const GString *text, const result_kind *kinds)
{
    for (const result_kind *kind = kinds; kind->format != NULL; kind++) {
        g_autofree char *quoted = g_strdup_printf("\"%s\"", kind->format);
        if (strchr(text->str, '{') != NULL && strstr(text->str, quoted) != NULL)
            return kind;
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
    if (kind->rows_key != NULL && json_array_size(json_object_get(result, kind->rows_key)) == 0)
        fail("cannot read %s: it has no \"%s\"", path, kind->rows_key);
    return result;
}

/* What one file, or one set of rotated logs, gives. */
typedef struct {
    json_t *item; /* for the page */
    char *text;
    size_t length;
} report;

static FILE *open_text(report *made)
{
    FILE *stream = open_memstream(&made->text, &made->length);
    if (stream == NULL)
        fail("out of memory");
    return stream;
}

/* Takes the history, or fails with the reason why there is none. */
static report report_run(gc_history *history, const GError *error, const char *name, bool prints)
{
    if (history == NULL)
        fail("cannot read %s: %s", name, error->message);
    report made = {.item = digest_run(history, name)};
    if (!prints)
        series_add(made.item, history);
    size_t i;
    json_t *warning;
    json_array_foreach(json_object_get(made.item, "warnings"), i, warning)
        note("%s: %s", name, json_string_value(warning) ?: "");
    FILE *stream = open_text(&made);
    summary_print(history, made.item, stream);
    fclose(stream);
    history_free(history);
    return made;
}

static report report_result(const char *path, text_file *input, const result_kind *kind)
{
    while (text_file_extend_head(input))
        continue;
    if (input->error != NULL)
        fail("cannot read %s: %s", path, input->error->message);
    report made = {.item = read_result(path, input->head, kind)};
    FILE *stream = open_text(&made);
    kind->print(made.item, stream);
    fclose(stream);
    return made;
}

/* A log is only scanned, and gives no report yet, as it may be a piece of another. */
static report report_file(log_file *file, bool prints)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(text_file) input = history_open(file->path, &error);
    if (input == NULL)
        fail("cannot read %s: %s", file->path, error->message);
    if (g_str_has_prefix(input->head->str, "<!DOCTYPE html>"))
        fail("cannot read %s: it is a page already. Open it in a browser", file->path);
    const result_kind *kind = kind_of_result(input->head, drawn_kinds);
    if (kind != NULL)
        return report_result(file->path, input, kind);
    if (is_event_file(input->head)) {
        gc_history *history = history_from_events(input, &error);
        return report_run(history, error, file->path, prints);
    }
    file->log = history_scan_log(input, &error);
    if (file->log == NULL)
        fail("cannot read %s: %s", file->path, error->message);
    bool is_no_log = file->log->refusal != NULL;
    if (is_no_log && prints && (kind = kind_of_result(input->head, text_only_kinds)) != NULL) {
        g_clear_pointer(&file->log, log_free);
        return report_result(file->path, input, kind);
    }
    return (report){0};
}

static report report_log(log_file *file, const char *name, bool prints)
{
    g_autoptr(GError) error = NULL;
    gc_history *history = history_from_log(file->log, &error);
    g_clear_pointer(&file->log, log_free);
    return report_run(history, error, name, prints);
}

static char *name_of(const log_file *file)
{
    if (file->joined_count == 0)
        return g_strdup(file->path);
    return g_strdup_printf("%s and %zu more of its run", file->path, file->joined_count);
}

/* Returns what the page would show. */
static json_t *report_files(char **paths, bool prints)
{
    size_t count = g_strv_length(paths);
    g_autofree log_file *files = g_new0(log_file, count);
    g_autofree report *reports = g_new(report, count);
    for (size_t i = 0; i < count; i++) {
        files[i].path = paths[i];
        reports[i] = report_file(&files[i], prints);
    }
    join_rotated_logs(files, count);

    json_t *items = json_array();
    for (size_t i = 0; i < count; i++) {
        g_autofree char *name = name_of(&files[i]);
        report made = files[i].log != NULL ? report_log(&files[i], name, prints) : reports[i];
        if (made.item == NULL)
            continue; /* joined to another */
        if (prints && count > 1)
            printf("%s== %s\n", json_array_size(items) > 0 ? "\n" : "", name);
        if (prints)
            fputs(made.text, stdout);
        free(made.text);
        json_array_append_new(items, made.item);
    }
    return items;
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
                          "or from the --json of tenure tune or tenure compare. - is standard input.\n"
                          "The files of -Xgcstats and tenure minheap are printed, but not drawn.\n"
                          "It may be gzipped. The rotated pieces of a log are read as one run.",
                          options, NULL});
    if (paths[0] == NULL)
        fail_usage("name a file to read");
    result_check_writable(page_path);

    for (char **path = paths; page_path != NULL && *path != NULL; path++)
        if (is_same_file(*path, page_path))
            fail_usage("the page would replace %s, which it is made from", *path);

    g_autoptr(json_t) items = report_files(paths, page_path == NULL);
    return page_path == NULL || page_write(page_path, items) ? EXIT_SUCCESS : EXIT_FAILURE;
}
