/* `tenure compare`: runs every mode at every heap size, in rounds, so that a change in the machine's
 * load falls on all of them alike. */
#include "tools/base/files.h"
#include "tools/base/messages.h"
#include "tools/cli/commands.h"
#include "tools/compare/comparison.h"
#include "tools/compare/heap_search.h"
#include "tools/report/page.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MAX_REPEATS 10000
/* Of its own smallest heap, what the largest default size gives each mode at least. */
#define ROOMY_FACTOR 2
#define DEFAULT_HEAPS "1.5x,2x,3x,6x"

typedef struct {
    double factor; /* NAN for a size given outright */
    uint64_t bytes;
} heap_size;

static heap_size parse_heap(const char *text)
{
    char *end;
    heap_size heap = {.factor = g_ascii_strtod(text, &end)};
    if (end != text && g_ascii_strcasecmp(end, "x") == 0 && heap.factor > 0 && heap.factor <= 1000)
        return heap;
    if (!size_parse(text, &heap.bytes) || heap.bytes < HEAP_STEP_BYTES || heap.bytes > LARGEST_HEAP_BYTES)
        fail_usage(
            "'%s' is not a heap size. Give a multiple of the minimum, such as 1.5x, or a size from 2m to 31g",
            text);
    return (heap_size){NAN, heap_round_up((double)heap.bytes)};
}

static GArray *parse_heaps(const char *comma_separated)
{
    GArray *heaps = g_array_new(FALSE, FALSE, sizeof(heap_size));
    g_auto(GStrv) texts = g_strsplit(comma_separated, ",", -1);
    for (char **text = texts; *text != NULL; text++) {
        heap_size heap = parse_heap(g_strstrip(*text));
        g_array_append_val(heaps, heap);
    }
    if (heaps->len == 0)
        fail_usage("--heap names no size");
    return heaps;
}

static int by_bytes(const void *a, const void *b)
{
    uint64_t left = ((const heap_size *)a)->bytes, right = ((const heap_size *)b)->bytes;
    return (left > right) - (left < right);
}

/* Multiples are of the least heap that any mode needs, so that all get the same memory. */
static json_t *resolve_heaps(const experiment *setup, const GPtrArray *modes, char *const *roomy_options,
                             GArray *heaps)
{
    json_t *minimums = json_array();
    double least_bytes = INFINITY;
    for (heap_size *heap = (heap_size *)heaps->data; heap < (heap_size *)heaps->data + heaps->len; heap++) {
        for (size_t i = json_array_size(minimums); heap->bytes == 0 && i < modes->len; i++) {
            json_t *minimum = heap_search(setup, modes->pdata[i], roomy_options);
            json_array_append_new(minimums, minimum);
            least_bytes = fmin(least_bytes, number_at(minimum, "heap_bytes"));
            if (child_interrupted()) {
                note("interrupted before any timed run. --heap with sizes, such as 64m, skips this search");
                exit(EXIT_INTERRUPTED);
            }
        }
        heap->bytes = heap->bytes ?: heap_round_up(heap->factor * least_bytes);
    }
    g_array_sort(heaps, by_bytes);
    return minimums;
}

/* The default sizes may all be tight for one mode. Adds a larger one, so that each is seen with room. */
static void add_room_for_all(const json_t *minimums, GArray *heaps)
{
    double least_bytes = INFINITY, most_bytes = 0;
    for (size_t i = 0; i < json_array_size(minimums); i++) {
        double bytes = number_at(json_array_get(minimums, i), "heap_bytes");
        least_bytes = fmin(least_bytes, bytes);
        most_bytes = fmax(most_bytes, bytes);
    }
    double factor = ceil(ROOMY_FACTOR * most_bytes / least_bytes);
    heap_size roomy = {factor, heap_round_up(factor * least_bytes)};
    if (roomy.bytes > g_array_index(heaps, heap_size, heaps->len - 1).bytes)
        g_array_append_val(heaps, roomy);
}

/* Size by size, with the modes in order. Sizes that round to the same are run once. */
static GPtrArray *plan_cells(const GPtrArray *modes, const GArray *heaps)
{
    GPtrArray *cells = g_ptr_array_new_with_free_func((GDestroyNotify)cell_free);
    for (size_t i = 0; i < heaps->len; i++) {
        const heap_size *heap = &g_array_index(heaps, heap_size, i);
        for (size_t j = 0; j < modes->len && (i == 0 || heap[-1].bytes != heap->bytes); j++)
            g_ptr_array_add(cells, cell_new(modes->pdata[j], heap->bytes, heap->factor));
    }
    return cells;
}

/* Not for lack of heap. */
static bool is_own_failure(const trial *run)
{
    return run->outcome == TRIAL_FAILED || (run->outcome == TRIAL_TIMED_OUT && run->served.mishap != NULL);
}

/* Each round starts with another mode. A cell that has failed is not run again. */
static void run_rounds(const experiment *setup, GPtrArray *cells, size_t mode_count, int repeats)
{
    g_auto(trial) first_failure = {0};
    const cell *failed_cell = NULL;
    bool any_ran = false;
    for (int round = 0; round < repeats; round++) {
        for (size_t i = 0; i < cells->len && !child_interrupted(); i++) {
            cell *next = cells->pdata[i - i % mode_count + (i + (size_t)round) % mode_count];
            if (next->outcome != TRIAL_OK)
                continue;
            progress("round %d of %d: %s at %s", round + 1, repeats, next->mode->name,
                     size_option(next->heap_bytes).text);
            trial_request request = experiment_request(setup, next->mode, next->heap_bytes);
            g_auto(trial) run = trial_run(&request);
            g_autofree char *context =
                g_strdup_printf("%s at %s", next->mode->name, size_option(next->heap_bytes).text);
            trial_pass_on_warnings(&run, context);
            cell_add(next, &run);
            any_ran |= run.outcome == TRIAL_OK;
            if (is_own_failure(&run) && failed_cell == NULL) {
                failed_cell = next;
                first_failure = run;
                run = (trial){0};
            }
        }
    }
    progress_clear();
    if (failed_cell != NULL && !any_ran)
        trial_fail(&first_failure, failed_cell->mode->name);
    if (failed_cell != NULL) {
        note("%s at %s said:", failed_cell->mode->name, size_option(failed_cell->heap_bytes).text);
        trial_show_output(&first_failure);
    }
}

static json_t *describe_modes(const experiment *setup, const GPtrArray *modes)
{
    json_t *descriptions = json_array();
    for (size_t i = 0; i < modes->len; i++) {
        const vm_mode *mode = modes->pdata[i];
        bool jit = !g_strv_contains((const char **)mode->options, "-Xint") &&
                   !g_strv_contains((const char **)setup->command->options, "-Xint");
        const gc_collector_info *collector = mode_collector(mode);
        json_array_append_new(descriptions, json_pack("{ss ss sb so ss?}", "name", mode->name, "vm",
                                                      mode->hotspot ? "hotspot" : "tenure", "jit", jit,
                                                      "options", json_text_array(mode->options), "collector",
                                                      collector != NULL ? collector->name : NULL));
    }
    return descriptions;
}

static json_t *make_document(const experiment *setup, const GPtrArray *modes, json_t *minimums,
                             const GPtrArray *cells, int repeats)
{
    json_t *document = experiment_document(setup, COMPARISON_FORMAT, COMPARISON_VERSION),
           *summaries = json_array();
    char **program = setup->command->program;
    g_autofree char *name = g_path_get_basename(program[program[0][0] == '-' && program[1] != NULL]);
    for (size_t i = 0; i < cells->len; i++)
        json_array_append_new(summaries, cell_summary(cells->pdata[i]));
    json_object_update_new(document, json_pack("{so si so so so}", "program", json_text(name), "repeats",
                                               repeats, "modes", describe_modes(setup, modes), "minimums",
                                               minimums, "cells", summaries));
    comparison_judge(document);
    return result_as_stored(document);
}

static bool any_cell_ran(const GPtrArray *cells)
{
    for (size_t i = 0; i < cells->len; i++)
        if (((const cell *)cells->pdata[i])->outcome == TRIAL_OK)
            return true;
    return false;
}

/* Tries every file, so that one failure does not lose the others. */
static bool write_results(const json_t *document, const char *json_path, const char *benchstat_path,
                          const char *html_path)
{
    bool written = json_path == NULL || result_write_json(json_path, document);
    if (benchstat_path != NULL) {
        g_autofree char *text = comparison_benchstat(document);
        written &= result_write(benchstat_path, text, strlen(text));
    }
    if (html_path != NULL) {
        g_autoptr(json_t) items = json_pack("[O]", document);
        written &= page_write(html_path, items);
    }
    return written;
}

int command_compare(int argc, char **argv)
{
    g_autofree char *mode_list = NULL, *heap_list = NULL, *benchstat_path = NULL, *html_path = NULL;
    int repeats = 5;
    const GOptionEntry options[] = {
        {"modes", 0, 0, G_OPTION_ARG_FILENAME, &mode_list, "The modes to run (default: " DEFAULT_MODES ")",
         "MODE,..."},
        {"heap", 0, 0, G_OPTION_ARG_FILENAME, &heap_list,
         "Sizes, or multiples of the smallest heap (default: " DEFAULT_HEAPS ")", "3x,96m,..."},
        {"runs", 'n', 0, G_OPTION_ARG_INT, &repeats, "Runs of each mode at each size (default: 5)", "N"},
        {"html", 0, 0, G_OPTION_ARG_FILENAME, &html_path, "Also write a page with charts", "FILE"},
        {"benchstat", 0, 0, G_OPTION_ARG_FILENAME, &benchstat_path, "Also write Go's benchmark format",
         "FILE"},
        {0},
    };
    const char *summary =
        "Runs a program in several modes and heap sizes, and says which is fastest and why.";
    g_auto(experiment) setup = experiment_parse(
        argc, argv,
        &(experiment_syntax){.summary = summary, .notes = modes_help(), .options = options, .judges = true});
    g_autoptr(GPtrArray) modes = modes_parse(mode_list ?: DEFAULT_MODES);
    g_autoptr(GArray) heaps = parse_heaps(heap_list ?: DEFAULT_HEAPS);
    if (repeats < 1 || repeats > MAX_REPEATS)
        fail_usage("-n must be from 1 to %d", MAX_REPEATS);
    result_check_writable(benchstat_path);
    result_check_writable(html_path);
    experiment_remove_collector(&setup);
    g_auto(GStrv) roomy_options = heap_options_remove(&setup);

    json_t *minimums = resolve_heaps(&setup, modes, roomy_options, heaps);
    if (heap_list == NULL)
        add_room_for_all(minimums, heaps);
    g_autoptr(GPtrArray) cells = plan_cells(modes, heaps);
    run_rounds(&setup, cells, modes->len, repeats);
    g_autoptr(json_t) document = make_document(&setup, modes, minimums, cells, repeats);

    bool stdout_is_taken = g_strcmp0(setup.json_path, "-") == 0 || g_strcmp0(benchstat_path, "-") == 0 ||
                           g_strcmp0(html_path, "-") == 0;
    bool succeeded =
        any_cell_ran(cells) && write_results(document, setup.json_path, benchstat_path, html_path);
    comparison_print(document, stdout_is_taken ? stderr : stdout);
    if (!any_cell_ran(cells))
        note("no run finished, so no file was written");
    return child_interrupted() ? EXIT_INTERRUPTED : succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
