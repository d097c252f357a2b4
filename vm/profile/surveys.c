/* Live bytes by site over time, and the sites that keep growing.
 *
 * A collection cannot tell what is alive: a young one takes all that is old for alive, and a server may never
 * need another kind. So a survey walks from the roots itself, and adds up the samples that it reaches. One
 * comes whenever all that has been allocated has grown by an eighth, so their number is logarithmic in the
 * run's length.
 *
 * A site keeps growing if it gained in each third of the run's second half, by more than chance explains. A
 * cache that churns has other samples at each survey, and so a total that wanders; a leak keeps all of its
 * own. */
#include "vm/inspect/reachable.h"
#include "vm/inspect/root_paths.h"
#include "vm/logs/renderings.h"
#include "vm/natives/natives.h"
#include "vm/profile/recorders.h"
#include <math.h>
#include <sys/param.h>

#define LEAST_GAP_BYTES (1 << 20)
#define GAP_SHARE 8
#define LEAST_GROWTH_BYTES (128 << 10)
#define LEAST_STANDARD_ERRORS 3
#define LEAST_SHARE_OF_A_STAGE 0.1

/* As shares of all that has been allocated. */
static const double stage_starts[] = {0.5, 0.65, 0.8};
#define STAGES COUNT_OF(stage_starts)

typedef struct {
    uint64_t time_ns, allocated_bytes, live_bytes;
} survey;

/* A site's live bytes at one survey, and the variance that sampling gives them. */
typedef struct {
    uint64_t bytes;
    double variance;
} estimate;

struct live_history {
    estimate *estimates; /* by survey; any after `count` are zero */
    size_t count;
    /* Of the latest survey. */
    double recent_variance[STAGES]; /* the part from samples born since each stage began */
    size_t sample_count, samples_passed;
    json_t *path; /* NULL unless it keeps growing */
    live_history *next;
};

static bc_arena arena;
static survey *surveys;
static size_t survey_count;
static live_history *histories;
static uint64_t due_bytes = LEAST_GAP_BYTES;

bool surveys_claim(uint64_t now_bytes)
{
    if (now_bytes < due_bytes || !vm.booted)
        return false;
    due_bytes = now_bytes + MAX(LEAST_GAP_BYTES, now_bytes / GAP_SHARE);
    return true;
}

static estimate estimate_at(const live_history *history, size_t index)
{
    return index < history->count ? history->estimates[index] : (estimate){0};
}

/* The last that came by this share of the run, or the first. */
static size_t survey_at(double share)
{
    size_t index = survey_count - 1;
    while (index > 0 &&
           (double)surveys[index].allocated_bytes > share * (double)surveys[survey_count - 1].allocated_bytes)
        index--;
    return index;
}

static live_history *history_of(const sample *taken)
{
    live_history **history = site_live_history(taken->site);
    if (*history == NULL) {
        *history = BC_NEW(&arena, live_history, 1);
        (*history)->next = histories;
        histories = *history;
    }
    return *history;
}

static void count_sample(const sample *alive, const size_t *stage_surveys)
{
    live_history *history = history_of(alive);
    while (history->count < survey_count)
        *BC_APPEND(&arena, history->estimates, history->count) = (estimate){0};
    double weight = (double)alive->weight_bytes, variance = weight * fmax(0, weight - alive->size_bytes);
    history->estimates[survey_count - 1].bytes += alive->weight_bytes;
    history->estimates[survey_count - 1].variance += variance;
    for (size_t stage = 0; stage < STAGES; stage++)
        if (alive->birth_bytes >= surveys[stage_surveys[stage]].allocated_bytes)
            history->recent_variance[stage] += variance;
    history->sample_count++;
    surveys[survey_count - 1].live_bytes += alive->weight_bytes;
}

/* Samples that lived throughout are in both totals, so they add nothing to the error of the difference. */
static double variance_of_dead(const live_history *history, const size_t *stage_surveys, size_t stage)
{
    double lasting = estimate_at(history, survey_count - 1).variance - history->recent_variance[stage];
    return fmax(0, estimate_at(history, stage_surveys[stage]).variance - lasting);
}

static bool keeps_growing(const live_history *history, const size_t *stage_surveys)
{
    double bytes[STAGES + 1];
    for (size_t stage = 0; stage <= STAGES; stage++)
        bytes[stage] =
            (double)estimate_at(history, stage < STAGES ? stage_surveys[stage] : survey_count - 1).bytes;
    double growth = bytes[STAGES] - bytes[0];
    double error = sqrt(history->recent_variance[0] + variance_of_dead(history, stage_surveys, 0));
    if (growth < LEAST_GROWTH_BYTES || growth < LEAST_STANDARD_ERRORS * error)
        return false;
    for (size_t stage = 0; stage < STAGES; stage++)
        if (bytes[stage + 1] - bytes[stage] < LEAST_SHARE_OF_A_STAGE * growth)
            return false;
    /* A cache that filled late has grown. Since then it has only replaced what died, which errs twice. */
    double churn_error = sqrt(2 * variance_of_dead(history, stage_surveys, STAGES - 1));
    return bytes[STAGES] - bytes[STAGES - 1] >= LEAST_STANDARD_ERRORS * churn_error;
}

static void add_step(void *paths, size_t index, const char *step)
{
    json_array_append_new(((json_t **)paths)[index], json_bytes(step));
}

/* The sample of middle age is likeliest to have leaked: the youngest may be in use, and the oldest part of
 * starting up. */
static void find_paths(const sample *samples, size_t count, const object_bits *reachable,
                       size_t growing_count)
{
    AUTO_FREE gc_object **targets = vm_allocate(growing_count * sizeof *targets);
    AUTO_FREE json_t **paths = vm_allocate(growing_count * sizeof *paths);
    size_t found = 0;
    for (const sample *each = samples; each < samples + count; each++) {
        gc_object *object = gc_followed(each->object);
        live_history *history = object_bits_has(reachable, object) ? history_of(each) : NULL;
        if (history != NULL && history->path != NULL &&
            history->samples_passed++ == history->sample_count / 2) {
            paths[found] = history->path;
            targets[found++] = object;
        }
    }
    root_paths_find(targets, found, add_step, paths);
}

void surveys_take(vm_thread *thread, const sample *samples, size_t count, uint64_t now_bytes)
{
    *BC_APPEND(&arena, surveys, survey_count) =
        (survey){.time_ns = (uint64_t)uptime_ns(), .allocated_bytes = now_bytes};
    for (live_history *history = histories; history != NULL; history = history->next) {
        json_decref(history->path);
        *history =
            (live_history){.estimates = history->estimates, .count = history->count, .next = history->next};
    }
    OBJECT_BITS(reachable) = objects_reachable(thread, REACH_STRONGLY);
    size_t stage_surveys[STAGES];
    for (size_t stage = 0; stage < STAGES; stage++)
        stage_surveys[stage] = survey_at(stage_starts[stage]);
    for (const sample *each = samples; each < samples + count; each++)
        if (object_bits_has(&reachable, gc_followed(each->object)))
            count_sample(each, stage_surveys);

    size_t growing_count = 0;
    for (live_history *history = histories; history != NULL; history = history->next) {
        history->path = keeps_growing(history, stage_surveys) ? json_array() : NULL;
        growing_count += history->path != NULL;
    }
    if (growing_count > 0)
        find_paths(samples, count, &reachable, growing_count);
}

json_t *surveys_describe(void)
{
    json_t *rows = json_array();
    for (const survey *each = surveys; each < surveys + survey_count; each++)
        json_array_append_new(rows, json_pack("{sf sI sI}", "time_ms", (double)each->time_ns / NS_PER_MS,
                                              "allocated_bytes", (json_int_t)each->allocated_bytes,
                                              "live_bytes", (json_int_t)each->live_bytes));
    return rows;
}

static void add_to(json_t *fields, const char *key, json_int_t amount)
{
    json_object_set_new(fields, key, json_integer(json_integer_value(json_object_get(fields, key)) + amount));
}

void live_history_add(json_t *fields, const live_history *history)
{
    if (history == NULL)
        return;
    json_t *sums = json_array();
    for (size_t i = 0; i < survey_count; i++) {
        json_int_t so_far = json_integer_value(json_array_get(json_object_get(fields, "live_bytes"), i));
        json_array_append_new(sums, json_integer(so_far + (json_int_t)estimate_at(history, i).bytes));
    }
    json_object_set_new(fields, "live_bytes", sums);
    if (history->path == NULL)
        return;
    json_object_set(fields, "path", history->path);
    add_to(fields, "growth_bytes",
           (json_int_t)(estimate_at(history, survey_count - 1).bytes -
                        estimate_at(history, survey_at(stage_starts[0])).bytes));
}
