/* HotSpot's Parallel and G1 collectors. They resize themselves by the clock, so they cannot be replayed. But
 * they copy and promote much as Serial does, and the sizes that suit it are worth a run in their own terms.
 */
#include "tools/base/messages.h"
#include "tools/base/table.h"
#include "tools/compare/heap_search.h"
#include "tools/tune/tuning.h"
#include <math.h>

/* Old space for each live byte. Both collectors go to full collections, or to marking, before old is full. */
#define LIVE_MARGIN 1.3
/* G1 holds a tenth of the heap back for copying, and needs regions for the survivors too. */
#define MOST_G1_YOUNG_PERCENT 80
#define USUAL_G1_YOUNG_PERCENT 60

static const struct {
    const char *mode, *flag;
} collectors[TUNED_COLLECTORS] = {
    [TUNED_SERIAL] = {"serial", "-XX:+UseSerialGC"},
    [TUNED_PARALLEL] = {"parallel", "-XX:+UseParallelGC"},
    [TUNED_G1] = {"g1", "-XX:+UseG1GC"},
};

const char *tuning_collector_flag(const tuning *state)
{
    return collectors[state->collector].flag;
}

const char *tuning_collector_name(const tuning *state)
{
    return collectors[state->collector].mode;
}

void hotspot_choose_collector(tuning *state, const char *options)
{
    g_auto(GStrv) words = g_strsplit(options, " ", -1);
    for (char **word = words; *word != NULL; word++) {
        if (!g_regex_match_simple("^-XX:\\+Use\\w+GC$", *word, G_REGEX_RAW, 0))
            continue;
        for (state->collector = 0; strcmp(*word, tuning_collector_flag(state)) != 0;)
            if (++state->collector == TUNED_COLLECTORS)
                fail_usage("--vm java tunes Serial, Parallel and G1, but not %s", *word);
        state->names_collector = true;
    }
    g_clear_pointer(&state->mode, mode_free);
    state->mode = mode_parse(tuning_collector_name(state));
}

/* G1 takes whole milliseconds, and treats them as a hope. */
double hotspot_pause_target_ms(double limit_ms)
{
    return CLAMP(floor(0.7 * limit_ms), 1, 1e6);
}

typedef struct {
    const tuning *state;
    GPtrArray *flags;
    GArray *heaps;
} choices;

G_GNUC_PRINTF(3, 4) static void offer(choices *list, uint64_t heap_bytes, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *own = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *heap = tuning_heap_flags(list->state, heap_bytes);
    g_autofree char *flags = g_strconcat(heap, own, NULL);
    if (g_ptr_array_find_with_equal_func(list->flags, flags, g_str_equal, NULL))
        return;
    g_ptr_array_add(list->flags, g_steal_pointer(&flags));
    g_array_append_val(list->heaps, heap_bytes);
}

/* The best prediction that leaves old some room, or NULL. */
static const setting *roomy_setting(const tuning *state)
{
    double live_bytes = state->calibrated.lives->peak_live_bytes * state->calibrated.size_scale;
    for (size_t i = 0; i < state->candidates->len; i++) {
        const setting *each = &g_array_index(state->candidates, candidate, i).tried;
        if ((double)each->sizes.old_bytes >= LIVE_MARGIN * live_bytes)
            return each;
    }
    return NULL;
}

static void offer_parallel(choices *list, const setting *best)
{
    uint64_t heap_bytes = best->sizes.heap_bytes;
    short_text young = size_option(best->sizes.young_bytes);
    offer(list, heap_bytes, " -Xmn%s", young.text);
    offer(list, heap_bytes,
          " -Xmn%s -XX:-UseAdaptiveSizePolicy -XX:SurvivorRatio=%u -XX:InitialTenuringThreshold=%u "
          "-XX:MaxTenuringThreshold=%u",
          young.text, best->survivor_ratio, best->threshold, best->threshold);
}

/* G1 has one survivor space, of young / SurvivorRatio, and promotes early once that is half full. */
static void offer_g1(choices *list, const setting *best)
{
    const gc_split *sizes = &best->sizes;
    size_t young_bytes = sizes->eden_bytes + sizes->survivor_bytes;
    size_t percent = CLAMP(100 * young_bytes / sizes->heap_bytes, 1, MOST_G1_YOUNG_PERCENT);
    g_autofree char *young = g_strdup_printf(
        " -XX:+UnlockExperimentalVMOptions -XX:G1NewSizePercent=%zu -XX:G1MaxNewSizePercent=%zu", percent,
        list->state->goal.kind == GOAL_PAUSE ? percent : MAX(percent, USUAL_G1_YOUNG_PERCENT));
    offer(list, sizes->heap_bytes, "%s", young);
    /* Where objects outlive several collections, to copy them less often may be all that can be gained. */
    if (best->threshold < 15 || best->survivor_ratio < 8)
        offer(list, sizes->heap_bytes, "%s -XX:SurvivorRatio=%u -XX:MaxTenuringThreshold=%u", young,
              MIN(best->survivor_ratio + 1, 8), best->threshold);
}

/* Smaller heaps, from the least that suits Serial, each left to divide itself. */
static void offer_heaps(choices *list, const setting *least)
{
    for (int step = 0; step < 3; step++) {
        uint64_t bytes = heap_round_up((double)least->sizes.heap_bytes * pow(1.5, step));
        if (bytes < list->state->heap_bytes)
            offer(list, bytes, "%s", "");
    }
}

GStrv hotspot_candidates(const tuning *state, GArray *heaps)
{
    choices list = {state, g_ptr_array_new(), heaps};
    const setting *best = roomy_setting(state);
    const attempt *defaults = state->attempts->pdata[0];
    if (state->goal.kind == GOAL_GC_TIME && state->starts_smaller && defaults->measured.cost_ms > 0)
        offer(&list, state->heap_bytes, "%s", "");
    if (state->goal.kind == GOAL_PAUSE)
        offer(&list, state->heap_bytes, " -XX:MaxGCPauseMillis=%.0f",
              hotspot_pause_target_ms(state->goal.limit_ms > 0 ? state->goal.limit_ms
                                                               : defaults->worst_stop_ms / 2));
    if (best != NULL && state->goal.kind == GOAL_FOOTPRINT)
        offer_heaps(&list, best);
    else if (best != NULL && defaults->measured.cost_ms > 0)
        (state->collector == TUNED_G1 ? offer_g1 : offer_parallel)(&list, best);
    g_ptr_array_add(list.flags, NULL);
    return (GStrv)g_ptr_array_free(list.flags, FALSE);
}
