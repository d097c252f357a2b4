/* Replays a recording under the Serial collector's rules for ageing, promotion, growth and full collections.
 *
 * Objects are not followed one by one. What fills one Eden is a cohort: the censuses say how much of it is
 * alive at each later collection, and the replay keeps track of what share of that is still young.
 *
 * A young collection also keeps what dead old objects refer to. The recording lists such garbage with the
 * birth of its keeper, and it counts here if the keeper's whole cohort had been promoted. Keepers lie near
 * the roots and are copied first, so they are seldom what overflows. A chain is different: each link is
 * the keeper of the next, so one that overflows is enough, and so is one that is itself only kept. */
#include "tools/tune/model.h"

#include "tools/tune/steady.h"
#include <math.h>

#define TARGET_SURVIVOR_SHARE 0.5
#define OLD_USABLE_SHARE (63.0 / 64) /* the rest is the ends of spans */
#define SURVIVOR_SLACK (9.0 / 8)
#define LEAST_FREE_EDEN 0.1
/* After a full collection, the old generation grows or shrinks to be between these shares full. */
#define MOST_OLD_SHARE 0.6
#define LEAST_OLD_SHARE 0.3
/* A service is replayed until every age is filled, and then for so many collections more. */
#define STEADY_COLLECTIONS 8

typedef struct {
    double start, end;
    double young_share;
    double kept_bytes; /* garbage that dead old objects hold */
    double live_bytes; /* of its young share, at the collection under way */
    unsigned age;
    bool is_tenured; /* all of it, not only what overflowed */
} cohort;

typedef struct {
    const model *with;
    setting tried;
    gc_split initial, sizes; /* those in force; the setting has the limits */
    double shrink_share;     /* of the excess, at the next full collection */
    work sum;
    double now;
    GArray *cohorts;
    size_t first_young; /* cohorts before it are old */
    size_t *cohort_of;  /* by census: the cohort of what it first saw */
    size_t next_census; /* those before it have a cohort */
    unsigned threshold;
    double old_bytes, survivor_bytes;
    double stranded_bytes; /* left in Eden by a full collection */
    double promotion_mean, promotion_deviation, promotion_count;
    double latest_promoted_bytes, latest_surviving_bytes;
    bool is_crowded;   /* the last full collection left objects young */
    bool follows_full; /* the guarantee has not been met since the last full collection */
} replay;

#define EACH_YOUNG(each, state)                                                           \
    (cohort *each = (cohort *)(state)->cohorts->data + (state)->first_young; /* NOLINT */ \
     (each) < (cohort *)(state)->cohorts->data + (state)->cohorts->len; (each)++)

setting setting_of(uint64_t heap_bytes, uint64_t young_bytes, unsigned survivor_ratio, unsigned threshold)
{
    gc_config config = gc_config_default();
    config.ram_bytes = config.initial_heap_bytes = config.max_heap_bytes = heap_bytes;
    config.initial_young_bytes = config.max_young_bytes = young_bytes;
    config.survivor_ratio = survivor_ratio;
    gc_sizes sizes = {0};
    gc_config_resolve(&config, &sizes);
    return (setting){.sizes = sizes.max, .survivor_ratio = survivor_ratio, .threshold = threshold};
}

static cohort *cohort_first_seen_by(const replay *state, size_t census_number)
{
    return &g_array_index(state->cohorts, cohort, state->cohort_of[census_number]);
}

static bool keeps_garbage(const replay *state, const cohort *keepers)
{
    return keepers->is_tenured ||
           (state->with->has_dead_chains && (keepers->young_share < 1 || keepers->kept_bytes > 0));
}

static void add_kept_garbage(replay *state, size_t last_census)
{
    for (; state->next_census <= last_census; state->next_census++) {
        state->cohort_of[state->next_census] = state->cohorts->len - 1;
        const GArray *rows = state->with->lives->censuses[state->next_census].kept;
        for (size_t i = 0; i < rows->len; i++) {
            const kept_garbage *row = &g_array_index(rows, kept_garbage, i);
            if (keeps_garbage(state, cohort_first_seen_by(state, row->keeper)))
                cohort_first_seen_by(state, row->born)->kept_bytes += row->bytes;
        }
    }
}

/* A chain runs through every Eden, also one that fills between two censuses. That gets its share of the new
 * garbage that the later one lists. */
static void share_chain_between_censuses(replay *state, const moment *when)
{
    cohort *newest = &g_array_index(state->cohorts, cohort, state->cohorts->len - 1);
    size_t later = (size_t)(when->after - state->with->lives->censuses);
    double bytes = newest->end - newest->start;
    double gap_bytes = later > 0 ? when->after->time - when->after[-1].time : 0;
    if (bytes >= gap_bytes)
        return;
    double chain_bytes = 0;
    for (size_t i = 0; i < when->after->kept->len; i++) {
        const kept_garbage *row = &g_array_index(when->after->kept, kept_garbage, i);
        if (row->born == later && row->keeper < later &&
            keeps_garbage(state, cohort_first_seen_by(state, row->keeper)))
            chain_bytes += row->bytes;
    }
    newest->kept_bytes = chain_bytes * bytes / gap_bytes;
}

static double live_young(const replay *state, const moment *when, bool with_garbage)
{
    double total_bytes = 0, within_start = NAN;
    for
        EACH_YOUNG(each, state)
        {
            within_start = isnan(within_start) ? live_within(when, state->now - each->start) : within_start;
            double within_end = live_within(when, state->now - each->end);
            double bytes = fmin(within_start - within_end + (with_garbage ? each->kept_bytes : 0),
                                each->end - each->start);
            total_bytes += each->live_bytes = bytes * each->young_share * state->with->size_scale;
            within_start = within_end;
        }
    return total_bytes;
}

static double old_used_bytes(const replay *state)
{
    return state->old_bytes * (1 + state->with->slot_waste);
}

/* In bytes of objects, up to the limit. A service's full collections are counted apart. */
static double old_room(const replay *state)
{
    if (state->with->steady_bytes > 0)
        return INFINITY;
    return ((double)state->tried.sizes.old_bytes * (state->with->is_hotspot ? 1 : OLD_USABLE_SHARE) -
            old_used_bytes(state)) /
           (1 + state->with->slot_waste);
}

static void set_old_capacity(replay *state, size_t bytes)
{
    state->sizes.old_bytes = bytes;
    state->sum.heap_bytes = fmax(state->sum.heap_bytes, (double)(bytes + state->sizes.young_bytes));
}

static void set_young_size(replay *state, size_t bytes)
{
    size_t old_bytes = state->sizes.old_bytes;
    state->sizes = setting_of(state->tried.sizes.heap_bytes, bytes, state->tried.survivor_ratio, 0).sizes;
    set_old_capacity(state, old_bytes);
}

/* The size at which the latest survivors would not overflow, where `gen` goes by that; otherwise 0. */
static size_t young_for_survivors(const replay *state)
{
    if (!state->tried.has_no_least_size || state->with->is_hotspot)
        return 0;
    return (size_t)(SURVIVOR_SLACK * state->latest_surviving_bytes * (state->tried.survivor_ratio + 2));
}

static void grow_young(replay *state)
{
    size_t most_bytes = MIN(2 * state->sizes.young_bytes, state->tried.sizes.young_bytes);
    size_t bytes = MIN(young_for_survivors(state), most_bytes);
    if (bytes > state->sizes.young_bytes)
        set_young_size(state, bytes);
}

static void resize(replay *state)
{
    const gc_split *limit = &state->tried.sizes;
    if (state->initial.heap_bytes == limit->heap_bytes)
        return;
    double least = (double)state->initial.old_bytes, most = (double)limit->old_bytes;
    double capacity =
        fmax((double)state->sizes.old_bytes, fmin(old_used_bytes(state) / MOST_OLD_SHARE, most));
    double excess = fmax(capacity - fmax(old_used_bytes(state) / LEAST_OLD_SHARE, least), 0);
    capacity -= excess * state->shrink_share;
    state->shrink_share = excess > 0 ? CLAMP(4 * state->shrink_share, 0.1, 1) : 0;

    size_t young_bytes = CLAMP((size_t)capacity / gc_config_default().new_ratio, state->initial.young_bytes,
                               limit->young_bytes);
    state->sizes.old_bytes = (size_t)capacity;
    set_young_size(state, MAX(young_bytes, MIN(state->sizes.young_bytes, young_for_survivors(state))));
}

static bool old_must_grow(const replay *state)
{
    return state->sizes.old_bytes != state->tried.sizes.old_bytes &&
           old_used_bytes(state) > (double)state->sizes.old_bytes;
}

/* Whether a full collection follows a young one that made the old generation grow. */
static bool collects_after_growth(const model *with)
{
    return !with->is_hotspot || with->release < 25;
}

static void note_promotion(replay *state, double bytes)
{
    double weight = fmax(1 / ++state->promotion_count, 0.1);
    state->promotion_mean += weight * (bytes - state->promotion_mean);
    if (bytes > 0)
        state->promotion_deviation +=
            weight * (fabs(bytes - state->promotion_mean) - state->promotion_deviation);
}

/* While little is promoted, `gen` reckons with the room that Serial would have. */
static bool promotion_is_safe(const replay *state)
{
    double room_bytes = old_room(state);
    if (room_bytes >= 2 * state->latest_promoted_bytes)
        room_bytes = fmax(room_bytes, (double)state->tried.sizes.old_bytes - state->old_bytes);
    return (state->with->is_hotspot || !state->is_crowded) &&
           room_bytes >= fmin((double)state->sizes.eden_bytes + state->survivor_bytes,
                              state->promotion_mean + 3 * state->promotion_deviation);
}

/* Where a full collection has not met the guarantee, `gen` goes by what survived last. */
static bool returns_to_young(const replay *state)
{
    double overflow_bytes =
        state->latest_surviving_bytes - (state->threshold > 0 ? (double)state->sizes.survivor_bytes : 0);
    return !state->with->is_hotspot && !state->with->keeps_guarantee && state->follows_full &&
           (overflow_bytes <= 0 || (!state->is_crowded && old_room(state) >= 1.25 * overflow_bytes));
}

static void adapt_threshold(replay *state, const double *bytes_by_age)
{
    double total_bytes = 0;
    for (state->threshold = 0; state->threshold < state->tried.threshold &&
                               total_bytes <= TARGET_SURVIVOR_SHARE * (double)state->sizes.survivor_bytes;)
        total_bytes += bytes_by_age[++state->threshold];
}

/* False if promotion fails. */
static bool collect_young(replay *state, const moment *when, unsigned threshold)
{
    double live_bytes = live_young(state, when, true), staying_bytes = 0, bytes_by_age[GC_AGES + 1] = {0};
    for
        EACH_YOUNG(each, state)
    staying_bytes += each->age < threshold ? each->live_bytes : 0;
    double fitting_share = fmin((double)state->sizes.survivor_bytes / fmax(staying_bytes, 1), 1);
    state->survivor_bytes = staying_bytes * fitting_share;
    double promoted_bytes = fmax(live_bytes - state->survivor_bytes, 0),
           room_bytes = fmax(old_room(state), 0);
    double failing_share = promoted_bytes > room_bytes ? 1 - room_bytes / promoted_bytes : 0;

    for
        EACH_YOUNG(each, state)
        {
            double staying_share = each->age < threshold ? fitting_share : 0;
            each->age = MIN(each->age + 1, GC_AGES);
            bytes_by_age[each->age] += each->live_bytes * staying_share;
            each->is_tenured |= staying_share == 0;
            each->young_share *= staying_share + (1 - staying_share) * failing_share;
        }
    double stuck_ms = failing_share * promoted_bytes * state->with->prices.promoted_bytes;
    promoted_bytes = fmin(promoted_bytes, room_bytes);
    state->old_bytes += promoted_bytes;
    state->latest_promoted_bytes = promoted_bytes;
    state->latest_surviving_bytes = promoted_bytes + state->survivor_bytes;
    note_promotion(state, promoted_bytes);
    adapt_threshold(state, bytes_by_age);
    work_add_pause(&state->sum,
                   (counts){.young_collections = 1,
                            .survived_bytes = state->survivor_bytes,
                            .promoted_bytes = promoted_bytes,
                            .cards_scanned = live_bytes * state->with->cards_per_byte},
                   &state->with->prices, stuck_ms);
    if (failing_share == 0)
        grow_young(state);
    return failing_share == 0;
}

static void collect_full(replay *state, const moment *when, bool has_eden, bool replaces_young)
{
    double live_bytes = live_in_all(when) * state->with->size_scale;
    double young_bytes = fmin(live_young(state, when, false), live_bytes);
    double used_bytes =
        state->old_bytes + state->survivor_bytes + (has_eden ? (double)state->sizes.eden_bytes : 0);
    state->old_bytes = live_bytes - young_bytes;
    double promoted_bytes = fmin(young_bytes, fmax(old_room(state), 0));
    state->old_bytes += promoted_bytes;
    state->stranded_bytes = young_bytes - promoted_bytes;
    state->survivor_bytes = 0;
    state->follows_full = true;
    state->is_crowded = state->stranded_bytes > 0;
    if (has_eden)
        state->latest_promoted_bytes = state->latest_surviving_bytes = young_bytes;
    resize(state);
    for
        EACH_YOUNG(each, state)
        {
            each->young_share *= state->stranded_bytes / fmax(young_bytes, 1);
            each->kept_bytes = 0;
            each->is_tenured = true;
        }
    if (replaces_young) /* which counts as having promoted nothing, so that young ones come back */
        note_promotion(state, 0);
    work_add_pause(&state->sum,
                   (counts){.full_collections = 1,
                            .marked_bytes = live_bytes,
                            .adjusted_bytes = state->stranded_bytes > 0 ? live_bytes : 0,
                            .slid_bytes = state->stranded_bytes,
                            .walked_bytes = state->with->is_hotspot ? used_bytes : 0,
                            .promoted_bytes = state->with->is_hotspot ? 0 : promoted_bytes,
                            .cards_scanned = promoted_bytes * state->with->cards_per_byte},
                   &state->with->prices, 0);
}

static void collect(replay *state, double time, bool is_forced)
{
    g_array_append_val(state->cohorts, ((cohort){.start = state->now, .end = time, .young_share = 1}));
    state->now = time;
    state->stranded_bytes = 0;
    moment when = lifetimes_at(state->with->lives, time);
    add_kept_garbage(state, when.nearest);
    if (state->with->has_dead_chains)
        share_chain_between_censuses(state, &when);
    bool is_safe = !is_forced && promotion_is_safe(state);
    state->follows_full &= !is_safe;
    /* Age is no reason to use up what room is left. */
    unsigned threshold = is_safe || state->threshold == 0 ? state->threshold : GC_AGES;
    if (is_forced || !(is_safe || returns_to_young(state))) {
        collect_full(state, &when, true, !is_forced);
    } else if (!collect_young(state, &when, threshold)) {
        collect_full(state, &when, true, false);
    } else if (old_must_grow(state)) {
        set_old_capacity(state, MIN((size_t)old_used_bytes(state), state->tried.sizes.old_bytes));
        if (collects_after_growth(state->with))
            collect_full(state, &when, false, false);
    }
    while (state->first_young < state->cohorts->len &&
           g_array_index(state->cohorts, cohort, state->first_young).young_share < 1e-3)
        state->first_young++;
}

static const work unfit = {.cost_ms = INFINITY, .pause_ms = INFINITY};

static work replay_run(replay *state, double most_ms, double most_pause_ms)
{
    const lifetimes *lives = state->with->lives;
    double scale = 1 + state->with->extra_work;
    const census *forced = lives->censuses, *end = lives->censuses + lives->count;
    while (lives->count > 0) {
        double eden_bytes = (double)state->sizes.eden_bytes, free_bytes = eden_bytes;
        if (state->stranded_bytes > 0) /* new objects may then go to From too */
            free_bytes += (double)state->sizes.survivor_bytes - state->stranded_bytes;
        if (free_bytes < LEAST_FREE_EDEN * eden_bytes || scale * state->sum.cost_ms > most_ms ||
            state->sum.pause_ms > most_pause_ms)
            return unfit;
        double full_time = state->now + free_bytes / state->with->allocation_scale;
        while (forced < end && !forced->is_forced)
            forced++;
        if (forced < end && forced->time <= full_time)
            collect(state, (forced++)->time, true);
        else if (full_time < lives->allocated_bytes)
            collect(state, full_time, false);
        else
            break;
    }
    work_multiply(&state->sum, scale);
    return state->sum;
}

static work replay_service(replay *state, double most_ms)
{
    const model *with = state->with;
    double eden_bytes = (double)state->sizes.eden_bytes;
    for (int i = 0; i < GC_AGES + STEADY_COLLECTIONS && with->lives->count > 0; i++) {
        if (i == GC_AGES)
            state->sum = (work){.heap_bytes = state->sum.heap_bytes};
        collect(state, state->now + eden_bytes / with->allocation_scale, false);
    }
    work_multiply(&state->sum, with->steady_bytes / (STEADY_COLLECTIONS * eden_bytes));
    steady_add_full_collections(with, &state->sum, state->sum.total.promoted_bytes,
                                (double)state->sizes.old_bytes);
    return state->sum.cost_ms > most_ms ? unfit : state->sum;
}

work model_predict_within(const model *calibrated, setting tried, double most_ms, double most_pause_ms)
{
    g_autoptr(GArray) cohorts = g_array_new(FALSE, FALSE, sizeof(cohort));
    g_autofree size_t *cohort_of = g_new(size_t, calibrated->lives->count);
    gc_split initial = tried.initial_heap_bytes != 0
                           ? setting_of(tried.initial_heap_bytes, 0, tried.survivor_ratio, 0).sizes
                           : tried.sizes;
    replay state = {.with = calibrated,
                    .tried = tried,
                    .initial = initial,
                    .sizes = initial,
                    .sum.heap_bytes = (double)initial.heap_bytes,
                    .cohorts = cohorts,
                    .cohort_of = cohort_of,
                    .threshold = tried.threshold};
    return calibrated->steady_bytes > 0 ? replay_service(&state, most_ms)
                                        : replay_run(&state, most_ms, most_pause_ms);
}

work model_predict(const model *calibrated, setting tried, double most_ms)
{
    return model_predict_within(calibrated, tried, most_ms, INFINITY);
}
