#include "tools/tune/search.h"

#include "tools/compare/heap_search.h"
#include <math.h>

#define HEAP_GROWTH 1.15
#define HEAPS_TRIED 4
#define LIVE_MARGIN 1.1 /* a heap chosen for its smallness keeps this much old space for each live byte */
/* HotSpot cannot collect until it has started, and gives up if Eden fills before then. This is twice what
 * JDK 17 and 25 were seen to need. */
#define LEAST_EDEN_BYTES (512 << 10)
/* A service runs for longer than was recorded, and needs more. */
#define STEADY_LIVE_MARGIN 1.3
/* The share by which a pause or a heap must be less, to be worth the whole budget of collector time. */
#define PAUSE_TIE_SHARE 0.2
#define HEAP_TIE_SHARE 0.01
#define OVER_LIMIT_SCORE 1e15
/* A size that takes more collections than this is slow to replay and seldom wins, so it gets only two ratios.
 */
#define LONG_REPLAY 400
#define NEAR_TIE 0.03
#define MOST_RIVALS 40
#define RECORDING_ERROR 0.1
#define TELLING_BYTES (20 << 20) /* less promotion than this costs little, so its error counts for less */

const char *const goal_names[GOALS] = {"gc-time", "pause", "footprint"};

/* Where predictions tie, the one that comes first wins: the nearest to the defaults. */
static const unsigned survivor_ratios[] = {8, 6, 12, 4, 20, 3, 32, 2, 64, 1};
static const unsigned thresholds[] = {15, 6, 3, 2, 1, 0};

void goal_set_budget(tuning_goal *goal, const work *defaults, double run_ms)
{
    goal->most_ms = goal->kind == GOAL_PAUSE       ? fmax(2 * defaults->cost_ms, 0.1 * run_ms)
                    : goal->kind == GOAL_FOOTPRINT ? fmax(1.1 * defaults->cost_ms, 0.05 * run_ms)
                                                   : INFINITY;
}

double goal_score(tuning_goal goal, uint64_t heap_bytes, const work *done)
{
    if (goal.limit_ms > 0 && done->pause_ms <= goal.limit_ms)
        return done->cost_ms;
    if (!isfinite(done->cost_ms) || done->cost_ms > goal.most_ms)
        return INFINITY;
    if (goal.kind == GOAL_GC_TIME)
        return done->cost_ms;
    double spent_share = done->cost_ms / goal.most_ms;
    if (goal.kind == GOAL_FOOTPRINT)
        return (1 + HEAP_TIE_SHARE * spent_share) * (double)heap_bytes;
    return (1 + PAUSE_TIE_SHARE * spent_share) * done->pause_ms * (goal.limit_ms > 0 ? OVER_LIMIT_SCORE : 1);
}

/* Gives up on a replay as soon as it cannot beat `best`. */
static work predict_against(const model *calibrated, tuning_goal goal, setting tried, const candidate *best)
{
    bool is_by_cost = goal.kind != GOAL_PAUSE || best->predicted.pause_ms <= goal.limit_ms;
    if (is_by_cost)
        return model_predict_within(
            calibrated, tried, fmin(goal.limit_ms > 0 ? INFINITY : goal.most_ms, best->predicted.cost_ms),
            goal.limit_ms > 0 ? goal.limit_ms : INFINITY);
    return model_predict_within(calibrated, tried, goal.limit_ms > 0 ? INFINITY : goal.most_ms,
                                (1 + PAUSE_TIE_SHARE) * best->predicted.pause_ms);
}

static candidate at_best_threshold(const model *calibrated, tuning_goal goal, setting tried)
{
    candidate best = {.predicted = {.cost_ms = INFINITY, .pause_ms = INFINITY}, .score = INFINITY};
    for (size_t i = 0; i < G_N_ELEMENTS(thresholds); i++) {
        tried.threshold = thresholds[i];
        if (tried.threshold == 0 && tried.survivor_ratio < 8)
            continue; /* large survivor spaces that are never used */
        work predicted = predict_against(calibrated, goal, tried, &best);
        double score = goal_score(goal, tried.sizes.heap_bytes, &predicted);
        if (score < 0.999 * best.score)
            best = (candidate){tried, predicted, score};
    }
    return best;
}

/* Steps are a share of the size while it is small, and then of the heap. */
static uint64_t next_young_bytes(uint64_t bytes, uint64_t heap_bytes)
{
    uint64_t unit = bytes >= 4 << 20 ? 1 << 20 : 128 << 10;
    return (bytes + MAX(MIN(bytes / 3, heap_bytes / 40), unit)) / unit * unit;
}

static void search_heap(GArray *found, const model *calibrated, tuning_goal goal, uint64_t heap_bytes)
{
    double least_old_bytes = fmax((double)heap_bytes / 16, 1 << 20);
    double margin = calibrated->steady_bytes > 0  ? STEADY_LIVE_MARGIN
                    : goal.kind == GOAL_FOOTPRINT ? LIVE_MARGIN
                                                  : 0;
    least_old_bytes =
        fmax(least_old_bytes, margin * calibrated->lives->peak_live_bytes * calibrated->size_scale);
    uint64_t least_bytes = MAX(goal.kind == GOAL_PAUSE ? 0 : heap_bytes / 64, LEAST_EDEN_BYTES);
    for (uint64_t young = next_young_bytes(least_bytes, heap_bytes);
         (double)young + least_old_bytes <= (double)heap_bytes; young = next_young_bytes(young, heap_bytes)) {
        bool is_long =
            calibrated->steady_bytes == 0 && calibrated->lives->allocated_bytes > LONG_REPLAY * (double)young;
        for (size_t i = 0; i < G_N_ELEMENTS(survivor_ratios); i++) {
            if (is_long && survivor_ratios[i] != 8 && survivor_ratios[i] != 2)
                continue;
            setting tried = setting_of(heap_bytes, young, survivor_ratios[i], 0);
            bool is_cut_by_vm = tried.sizes.young_bytes != young;
            if (is_cut_by_vm || tried.sizes.eden_bytes < LEAST_EDEN_BYTES ||
                (goal.most_eden_bytes > 0 && (double)tried.sizes.eden_bytes > goal.most_eden_bytes))
                continue;
            candidate next = at_best_threshold(calibrated, goal, tried);
            if (isfinite(next.score))
                g_array_append_val(found, next);
        }
    }
}

static int by_score(const void *a, const void *b)
{
    double difference = ((const candidate *)a)->score - ((const candidate *)b)->score;
    return (difference > 0) - (difference < 0);
}

/* A pause that is predicted to be only a little shorter is not worth more collections. */
static void level_near_pauses(GArray *found, tuning_goal goal)
{
    candidate *all = (candidate *)found->data;
    double shortest_ms = INFINITY;
    for (guint i = 0; i < found->len; i++)
        shortest_ms = fmin(shortest_ms, all[i].predicted.pause_ms);
    for (guint i = 0; i < found->len && shortest_ms > goal.limit_ms; i++) {
        work levelled = all[i].predicted;
        levelled.pause_ms = fmax(levelled.pause_ms, (1 + RECORDING_ERROR) * shortest_ms);
        all[i].score = goal_score(goal, all[i].tried.sizes.heap_bytes, &levelled);
    }
}

/* How far the counts move, as a share, if a little more or less is alive than the recording says. */
static double sensitivity(const model *calibrated, const candidate *each)
{
    const counts *usual = &each->predicted.total;
    double sum = 0;
    for (int sign = -1; sign <= 1; sign += 2) {
        model other = *calibrated;
        other.size_scale *= 1 + sign * RECORDING_ERROR;
        work moved = model_predict(&other, each->tried, 2 * each->predicted.cost_ms);
        if (!isfinite(moved.cost_ms))
            return INFINITY;
        sum += (fabs(moved.total.young_collections - usual->young_collections) +
                fabs(moved.total.full_collections - usual->full_collections)) /
                   fmax(usual->young_collections, 1) +
               fabs(moved.total.promoted_bytes - usual->promoted_bytes) /
                   fmax(usual->promoted_bytes, TELLING_BYTES);
    }
    return sum;
}

/* The cheapest setting often just fits, and is then dear if it just does not. Of those that cost nearly the
 * same, the one that depends least on the recording's detail goes first. */
static void put_surest_first(GArray *found, const model *calibrated)
{
    const candidate *all = (const candidate *)found->data;
    guint surest = 0;
    double least = INFINITY;
    for (guint i = 0; i < MIN(found->len, MOST_RIVALS) && all[i].score <= (1 + NEAR_TIE) * all[0].score;
         i++) {
        double next = sensitivity(calibrated, &all[i]);
        if (next < 0.9 * least) {
            least = next;
            surest = i;
        }
    }
    if (surest == 0)
        return;
    candidate moved = all[surest];
    g_array_prepend_val(g_array_remove_index(found, surest), moved);
}

/* The flags are to suit Serial too, so no setting is ranked by what only `gen` would make of it. */
GArray *search_settings(const model *exact, tuning_goal goal, uint64_t heap_bytes)
{
    model cautious = *exact;
    cautious.keeps_guarantee = true;
    const model *calibrated = &cautious;
    GArray *found = g_array_new(FALSE, FALSE, sizeof(candidate));
    if (goal.kind != GOAL_FOOTPRINT)
        search_heap(found, calibrated, goal, heap_bytes);
    uint64_t bytes = heap_round_up(fmax(calibrated->lives->peak_live_bytes, 2 * HEAP_STEP_BYTES));
    for (int fitting = 0; goal.kind == GOAL_FOOTPRINT && fitting < HEAPS_TRIED && bytes < heap_bytes;
         bytes = heap_round_up(HEAP_GROWTH * (double)bytes)) {
        search_heap(found, calibrated, goal, bytes);
        fitting += found->len > 0;
    }
    if (goal.kind == GOAL_PAUSE)
        level_near_pauses(found, goal);
    g_array_sort(found, by_score); /* stable */
    if (goal.kind == GOAL_GC_TIME)
        put_surest_first(found, calibrated);
    return found;
}

static bool is_within(size_t a, size_t b, double factor)
{
    return (double)a < factor * (double)b && (double)b < factor * (double)a;
}

bool settings_are_alike(tuning_goal goal, const setting *a, const setting *b)
{
    if (goal.kind == GOAL_FOOTPRINT)
        return a->sizes.heap_bytes == b->sizes.heap_bytes;
    return is_within(a->sizes.eden_bytes, b->sizes.eden_bytes, 1.06) &&
           ((a->threshold == 0 && b->threshold == 0) ||
            is_within(a->sizes.survivor_bytes, b->sizes.survivor_bytes, 2));
}
