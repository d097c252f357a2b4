/* Says which mode is best at each heap size, and why. A mode wins only if the 95% interval of its
 * wall time, or of whatever else is judged, is wholly better than that of every other mode that ran. */
#include "tools/compare/causes.h"

#include <math.h>
#include <string.h>

/* A count must differ by this factor to be named as the cause. */
#define TELLING_RATIO 1.3
/* Stalls get a sentence if they take this share of a run, or one lasts this long, and the pauses show less.
 */
#define TELLING_STALL_SHARE 0.05
#define TELLING_STALL_MS 10

bool cell_ran(const json_t *summary)
{
    return strcmp(text_at(summary, "outcome"), trial_outcome_name(TRIAL_OK)) == 0;
}

short_text cell_heap_label(const json_t *summary)
{
    short_text size = size_option((uint64_t)CLAMP(count_at(summary, "heap_bytes"), 0, 0x1p53)), label;
    double factor = number_at(summary, "heap_factor");
    g_snprintf(label.text, sizeof label.text, "%gx (%s)", factor, size.text);
    return isnan(factor) ? size : label;
}

static const char *name_of(const json_t *summary)
{
    return text_at(summary, "mode");
}

double cell_mean(const json_t *summary, const char *time)
{
    return number_at(json_object_get(summary, time), "mean");
}

/* False when either interval is unknown. */
static bool is_clearly_better(const json_t *document, const json_t *good, const json_t *bad)
{
    return criterion_badness(document, good).high < criterion_badness(document, bad).low;
}

static bool is_judged_by(const json_t *document, const char *key)
{
    return strcmp(criterion_key(document), key) == 0;
}

static bool has_jit(const json_t *document, const json_t *summary)
{
    size_t i;
    json_t *mode;
    json_array_foreach(json_object_get(document, "modes"), i, mode)
        if (strcmp(text_at(mode, "name"), name_of(summary)) == 0)
            return json_is_true(json_object_get(mode, "jit"));
    return false;
}

static double traced_bytes(const json_t *summary)
{
    return number_at(summary, "marked_bytes") + number_at(summary, "copied_bytes");
}

static const char *tracing_verb(const json_t *summary)
{
    double marked_share = count_at(summary, "marked_bytes") / traced_bytes(summary);
    return marked_share > 0.9 ? "marks" : marked_share < 0.1 ? "copies" : "copies and marks";
}

/* Of the run, by the thread that stalled most. */
static double stalled_share(const json_t *summary)
{
    return count_at(summary, "lost_share") - count_at(summary, "paused_share");
}

static double stalled_ms(const json_t *summary)
{
    return stalled_share(summary) * cell_mean(summary, "wall_ms");
}

/* A thread that waits for the collector loses time that is nobody's CPU time. */
static double collecting_ms(const json_t *summary)
{
    return fmax(cell_mean(summary, "collector_ms"),
                count_at(summary, "lost_share") * cell_mean(summary, "wall_ms"));
}

static char *cause(const json_t *document, const json_t *winner, const json_t *loser)
{
    double gap_ms = cell_mean(loser, "wall_ms") - cell_mean(winner, "wall_ms");
    double loser_ms = collecting_ms(loser), winner_ms = collecting_ms(winner);
    double bytes_ratio = traced_bytes(loser) / traced_bytes(winner);
    if (stalled_ms(loser) - stalled_ms(winner) >= gap_ms / 2)
        return g_strdup_printf("%s stalls for %s ms outside its pauses", name_of(loser),
                               figure(stalled_ms(loser)).text);
    if (loser_ms - winner_ms >= gap_ms / 2) {
        if (isfinite(bytes_ratio) && bytes_ratio >= TELLING_RATIO)
            return g_strdup_printf("%s %s %.1f times as many bytes as %s %s", name_of(loser),
                                   tracing_verb(loser), bytes_ratio, name_of(winner), tracing_verb(winner));
        return g_strdup_printf("%s spends %s ms on %.0f collections, and %s %s ms on %.0f", name_of(loser),
                               figure(loser_ms).text, count_at(loser, "collections"), name_of(winner),
                               figure(winner_ms).text, count_at(winner, "collections"));
    }
    if (has_jit(document, winner) && !has_jit(document, loser))
        return g_strdup_printf(
            "%s compiles and %s only interprets (add -Xint to compare the collectors alone)", name_of(winner),
            name_of(loser));
    if (cell_mean(winner, "cpu_ms") > cell_mean(loser, "cpu_ms"))
        return g_strdup_printf(
            "%s does more of its work on other cores, for %.0f%% more CPU time than %s", name_of(winner),
            100 * (cell_mean(winner, "cpu_ms") / cell_mean(loser, "cpu_ms") - 1), name_of(loser));
    return g_strdup_printf(
        "%s loses its %s ms mostly outside the collector, which takes %s ms there and %s ms in %s",
        name_of(loser), figure(gap_ms).text, figure(loser_ms).text, figure(winner_ms).text, name_of(winner));
}

static double longest_pause_ms(const json_t *summary)
{
    return count_at(json_object_get(summary, "pause_ms"), "max");
}

static double longest_stop_ms(const json_t *summary)
{
    return fmax(longest_pause_ms(summary), number_at(summary, "stall_max_ms"));
}

/* We cannot know what moves the user's own number, so this gives the figures that usually do. */
static char *contrast(const json_t *document, const json_t *winner, const json_t *loser)
{
    const char *key = criterion_key(document), *unit = criterion_unit(document, winner);
    return g_strdup_printf(
        "%s%s%s against %s%s in %s. Its longest pause or stall is %s ms against %s, and it loses "
        "%.1f%% of the time to the collector against %.1f%%",
        figure(cell_mean(winner, key)).text, unit,
        is_judged_by(document, COST_PER_BYTE) ? " for each GiB" : "", figure(cell_mean(loser, key)).text,
        unit, name_of(loser), figure(longest_stop_ms(winner)).text, figure(longest_stop_ms(loser)).text,
        100 * count_at(winner, "lost_share"), 100 * count_at(loser, "lost_share"));
}

/* What happened at one heap size. Neighbouring sizes with the same `claim` share a sentence. */
typedef struct {
    char *claim, *reason;
    double lead; /* the greater of the winner's and the runner-up's figures over the lesser; 0 without a
                    winner */
} finding;

/* A figure that is not known comes last. */
static int by_badness(const void *a, const void *b, void *document)
{
    double left = fmin(criterion_badness(document, *(json_t *const *)a).mean, INFINITY),
           right = fmin(criterion_badness(document, *(json_t *const *)b).mean, INFINITY);
    return (left > right) - (left < right);
}

static void add_to_list(GString *list, const char *item, bool is_last)
{
    g_string_append_printf(list, "%s%s", list->len == 0 ? "" : is_last ? " and " : ", ", item);
}

static finding rank(const json_t *document, GPtrArray *ran)
{
    g_ptr_array_sort_with_data(ran, by_badness, (void *)document);
    const json_t *best = ran->pdata[0], *second = ran->pdata[1];
    g_autoptr(GPtrArray) tied = g_ptr_array_new();
    for (size_t i = 0; i < ran->len; i++)
        if (i == 0 || !is_clearly_better(document, best, ran->pdata[i]))
            g_ptr_array_add(tied, (void *)name_of(ran->pdata[i]));
    double ratio = cell_mean(second, criterion_key(document)) / cell_mean(best, criterion_key(document));
    if (tied->len == 1)
        return (finding){g_strdup_printf("%s wins", name_of(best)),
                         (is_judged_by(document, WALL_TIME) ? cause : contrast)(document, best, second),
                         fmax(fabs(ratio), 1 / fabs(ratio))};

    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0, listed = 0; i < json_array_size(json_object_get(document, "modes")); i++) {
        const char *name = text_at(json_array_get(json_object_get(document, "modes"), i), "name");
        if (g_ptr_array_find_with_equal_func(tied, name, g_str_equal, NULL))
            add_to_list(names, name, ++listed == tied->len);
    }
    const char *reason = isnan(cell_mean(second, criterion_key(document)))
                             ? "a run without a collection gives no cost"
                         : isnan(criterion_badness(document, best).high) ? "one run gives no interval"
                                                                         : "their intervals overlap";
    return (finding){g_strdup_printf("No winner between %s", names->str), g_strdup(reason), 0};
}

/* It collected in every run, but its log does not say what was allocated. ZGC's is such a log. */
static bool cannot_be_judged(const json_t *document, const json_t *summary)
{
    size_t i;
    json_t *run;
    json_array_foreach(json_object_get(summary, "runs"), i, run)
        if (count_at(run, "collections") == 0)
            return false;
    return cell_ran(summary) && is_judged_by(document, COST_PER_BYTE) &&
           isnan(number_at(summary, "allocated_bytes"));
}

static void tell_if_not_judged(const json_t *document, const char *mode_name, json_t *verdict)
{
    size_t i;
    json_t *summary;
    json_array_foreach(json_object_get(document, "cells"), i, summary) {
        if (strcmp(name_of(summary), mode_name) == 0 && cannot_be_judged(document, summary)) {
            json_array_append_new(verdict,
                                  json_sprintf("%s could not be judged, because its log does not say how "
                                               "much it allocated. Give --metric to rank it too.",
                                               mode_name));
            return;
        }
    }
}

/* The cells of one size are `count` in a row. */
static finding judge_size(const json_t *document, size_t first, size_t count)
{
    g_autoptr(GPtrArray) ran = g_ptr_array_new();
    g_autoptr(GString) failures = g_string_new(NULL);
    bool leaves_out = false;
    for (size_t i = first; i < first + count; i++) {
        json_t *summary = json_array_get(json_object_get(document, "cells"), i);
        if (cannot_be_judged(document, summary))
            leaves_out = true;
        else if (cell_ran(summary))
            g_ptr_array_add(ran, summary);
        else
            g_string_append_printf(failures, "%s%s %s", failures->len > 0 ? "; " : "", name_of(summary),
                                   text_at(summary, "description"));
    }
    if (ran->len > 1)
        return rank(document, ran);
    if (leaves_out)
        return (finding){g_strdup("No winner"),
                         g_strdup_printf("%s%sfewer than two modes could be judged", failures->str,
                                         failures->len > 0 ? "; " : ""),
                         0};
    return (finding){ran->len == 0 ? g_strdup("No mode finished")
                                   : g_strdup_printf("Only %s ran", name_of(ran->pdata[0])),
                     g_strdup(failures->len > 0 ? failures->str : "there is no other mode"), 0};
}

static void finding_clear(void *data)
{
    g_free(((finding *)data)->claim);
    g_free(((finding *)data)->reason);
}

/* The reason given is that of the size with the widest lead. */
static json_t *sentence(const json_t *document, size_t mode_count, const finding *findings, size_t first,
                        size_t end)
{
    const json_t *cells = json_object_get(document, "cells");
    g_autoptr(GString) sizes = g_string_new(NULL);
    size_t widest = first;
    for (size_t i = first; i < end; i++) {
        add_to_list(sizes, cell_heap_label(json_array_get(cells, i * mode_count)).text, i + 1 == end);
        widest = findings[i].lead > findings[widest].lead ? i : widest;
    }
    const finding *telling = &findings[widest];
    if (telling->lead > 0 && end - first > 1)
        g_string_append_printf(sizes, ". At %s",
                               cell_heap_label(json_array_get(cells, widest * mode_count)).text);
    if (telling->lead > 0 && is_judged_by(document, WALL_TIME))
        g_string_append_printf(sizes, "%s it is %.2f times as fast", end - first > 1 ? "" : ", where",
                               telling->lead);
    return json_sprintf("%s at %s: %s.", telling->claim, sizes->str, telling->reason);
}

static void add_findings(const json_t *document, json_t *verdict)
{
    const json_t *cells = json_object_get(document, "cells");
    size_t mode_count = json_array_size(json_object_get(document, "modes"));
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(finding));
    g_array_set_clear_func(all, finding_clear);
    for (size_t first = 0; first < json_array_size(cells); first += mode_count) {
        finding next = judge_size(document, first, mode_count);
        g_array_append_val(all, next);
    }
    const finding *findings = (finding *)all->data;
    for (size_t first = 0, end = 0; first < all->len; first = end) {
        while (end < all->len && strcmp(findings[end].claim, findings[first].claim) == 0)
            end++;
        json_array_append_new(verdict, sentence(document, mode_count, findings, first, end));
    }
}

static bool pauses_hide_stalls(const json_t *summary)
{
    return stalled_share(summary) > fmax(TELLING_STALL_SHARE, count_at(summary, "paused_share")) ||
           count_at(summary, "stall_max_ms") > fmax(TELLING_STALL_MS, longest_pause_ms(summary));
}

/* Win or lose, a mode with short pauses must not pass for one that leaves the program alone. */
static void warn_of_stalls(const json_t *cells, const char *mode_name, json_t *verdict)
{
    const json_t *worst = NULL;
    size_t i;
    json_t *summary;
    json_array_foreach(cells, i, summary)
        if (strcmp(name_of(summary), mode_name) == 0 && pauses_hide_stalls(summary) &&
            (worst == NULL || stalled_share(summary) > stalled_share(worst)))
            worst = summary;
    if (worst == NULL)
        return;
    json_array_append_new(
        verdict,
        json_sprintf(
            "The pauses of %s understate its cost: at %s a thread loses %.0f%% of the run to stalls, "
            "and %.0f%% to pauses. The longest stall is %s ms, and the longest pause %s ms.",
            mode_name, cell_heap_label(worst).text, 100 * stalled_share(worst),
            100 * count_at(worst, "paused_share"), figure(number_at(worst, "stall_max_ms")).text,
            figure(longest_pause_ms(worst)).text));
}

/* Where several others finish, the ranking alone would pass over a mode that does not fit. */
static void tell_of_greater_need(const json_t *document, const json_t *minimum, json_t *verdict)
{
    const json_t *least = minimum;
    size_t i;
    json_t *item;
    json_array_foreach(json_object_get(document, "minimums"), i, item)
        if (number_at(item, "heap_bytes") < number_at(least, "heap_bytes"))
            least = item;
    double needed_bytes = count_at(minimum, "heap_bytes"), least_bytes = count_at(least, "heap_bytes");

    g_autoptr(GPtrArray) missed = g_ptr_array_new();
    json_array_foreach(json_object_get(document, "cells"), i, item) {
        double bytes = count_at(item, "heap_bytes");
        if (strcmp(name_of(item), name_of(minimum)) == 0 && bytes >= least_bytes && bytes < needed_bytes &&
            !cell_ran(item))
            g_ptr_array_add(missed, item);
    }
    g_autoptr(GString) sizes = g_string_new(NULL);
    for (i = 0; i < missed->len; i++)
        add_to_list(sizes, cell_heap_label(missed->pdata[i]).text, i + 1 == missed->len);
    if (missed->len > 0)
        json_array_append_new(
            verdict, json_sprintf("%s needs %s, %.1f times the heap of %s, and does not finish at %s.",
                                  name_of(minimum), size_option((uint64_t)needed_bytes).text,
                                  needed_bytes / least_bytes, name_of(least), sizes->str));
}

size_t comparison_finished_runs(const json_t *document)
{
    size_t i, count = 0;
    json_t *summary;
    json_array_foreach(json_object_get(document, "cells"), i, summary)
        count += json_array_size(json_object_get(summary, "runs"));
    return count;
}

/* NULL when every run printed the same. */
static json_t *output_difference(const json_t *cells)
{
    const json_t *first_cell = NULL;
    const char *first_digest = NULL;
    size_t i, j;
    json_t *summary, *run;
    json_array_foreach(cells, i, summary) {
        json_array_foreach(json_object_get(summary, "runs"), j, run) {
            first_cell = first_cell ?: summary;
            first_digest = first_digest ?: text_at(run, "output_sha256");
            if (strcmp(first_digest, text_at(run, "output_sha256")) != 0)
                return json_sprintf(
                    "The runs did not all print the same output: run %zu of %s at %s differs from run "
                    "1 of %s at %s. They may not have done the same work.",
                    j + 1, name_of(summary), cell_heap_label(summary).text, name_of(first_cell),
                    cell_heap_label(first_cell).text);
        }
    }
    return NULL;
}

static void add_overheads(const json_t *cells, const char *time, const char *key)
{
    double cheapest_ms = INFINITY;
    size_t i, j;
    json_t *summary, *run;
    json_array_foreach(cells, i, summary)
        json_array_foreach(json_object_get(summary, "runs"), j, run)
            cheapest_ms = fmin(cheapest_ms, number_at(run, time));
    json_array_foreach(cells, i, summary)
        if (cell_ran(summary))
            set_figure(summary, key, cell_mean(summary, time) / cheapest_ms - 1);
}

void comparison_judge(json_t *document)
{
    const json_t *cells = json_object_get(document, "cells");
    add_overheads(cells, "wall_ms", "wall_overhead");
    add_overheads(cells, "cpu_ms", "cpu_overhead");
    criterion_choose(document);
    json_t *verdict = json_array();
    criterion_explain(document, verdict);
    /* Otherwise the output is bound to differ. */
    bool checks_output = is_judged_by(document, WALL_TIME) && comparison_finished_runs(document) > 0;
    json_t *difference = checks_output ? output_difference(cells) : NULL;
    json_object_set_new(document, "same_output",
                        checks_output ? json_boolean(difference == NULL) : json_null());
    if (difference != NULL)
        json_array_append_new(verdict, difference);
    size_t i;
    json_t *item;
    json_array_foreach(json_object_get(document, "modes"), i, item)
        tell_if_not_judged(document, text_at(item, "name"), verdict);
    add_findings(document, verdict);
    json_array_foreach(json_object_get(document, "minimums"), i, item)
        tell_of_greater_need(document, item, verdict);
    json_array_foreach(json_object_get(document, "modes"), i, item)
        warn_of_stalls(cells, text_at(item, "name"), verdict);
    if (is_judged_by(document, WALL_TIME))
        causes_add(document);
    causes_explain(document, verdict);
    json_object_set_new(document, "verdict", verdict);
}
