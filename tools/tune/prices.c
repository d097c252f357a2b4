/* Turns counts into milliseconds. How the counts compare is much the same in every program. What a byte
 * costs is not: it follows the size of the objects and how they lie in memory, so it is measured. */
#include "tools/tune/model.h"

#include <math.h>

/* In bytes copied to To. */
#define PROMOTED_BYTE 1.2
#define CARD 32
/* What the emptiest collection takes. */
#define YOUNG_COLLECTION_MS 0.04
#define FULL_COLLECTION_MS 0.3
/* More is believed only from this many pauses, with copying at this many times the guess. */
#define LEAST_PAUSES 5
#define GENEROSITY 4
/* The guess at copying, which counts as much as having timed this many bytes. */
#define GUESSED_BYTES 1e6
#define GUESSED_BYTE_MS 0.15e-6
#define GUESSED_OBJECT_MS 10e-6
/* HotSpot's header is 4 bytes longer, and its full collection makes four passes. */
#define HOTSPOT_EXTRA_BYTES 4
#define HOTSPOT_MARKED_BYTE 1.5
#define HOTSPOT_WALKED_BYTE 0.25
/* Garbage is mostly small objects, even where what is copied is long arrays and so cheap. */
#define LEAST_WALKED_BYTE_MS 0.15e-6
#define CAUTIOUS_LIVE_SCALE 1.1

static double price_of(counts figures, const counts *prices)
{
#define AS_TERM(name) +figures.name * prices->name /* NOLINT(bugprone-macro-parentheses) */
    return WORK_COUNTS(AS_TERM);
}

void work_add_pause(work *sum, counts pause, const counts *prices, double uncounted_ms)
{
#define AS_ADDITION(name) sum->total.name += pause.name;
    WORK_COUNTS(AS_ADDITION)
    double ms = price_of(pause, prices) + uncounted_ms;
    sum->cost_ms += ms;
    sum->pause_ms = fmax(sum->pause_ms, ms);
}

void work_multiply(work *sum, double factor)
{
#define AS_PRODUCT(name) sum->total.name *= factor;
    WORK_COUNTS(AS_PRODUCT)
    sum->cost_ms *= factor;
}

double work_full_collections(const work *done)
{
    return done->unseen_ms > 0 ? done->total.full_collections : round(done->total.full_collections);
}

json_t *counts_to_json(const counts *figures)
{
    json_t *object = json_object();
#define AS_FIELD(name) set_figure(object, #name, figures->name);
    WORK_COUNTS(AS_FIELD)
    return object;
}

/* HotSpot's log does not say what a full collection marked, but that is what it leaves. */
static counts count_pause(const json_t *pause)
{
    bool is_young = g_strv_contains((const char *[]){"Young", "Mixed", NULL}, text_at(pause, "kind"));
    if (!is_young && strcmp(text_at(pause, "kind"), "Full") != 0) /* a step of G1's marking */
        return (counts){0};
    bool says_marked = is_young || json_object_get(pause, "marked_bytes") != NULL;
    double left_bytes = spaces_total(pause, "used_after");
    double marked_bytes = says_marked ? count_at(pause, "marked_bytes") : left_bytes;
    double slid_bytes = is_young ? 0 : left_bytes - count_at(json_object_get(pause, "used_after"), "old");
    return (counts){.young_collections = is_young,
                    .full_collections = !is_young,
                    .survived_bytes = count_at(pause, "survived_bytes"),
                    .promoted_bytes = count_at(pause, "promoted_bytes"),
                    .marked_bytes = marked_bytes,
                    .cards_scanned = count_at(pause, "cards_scanned"),
                    .adjusted_bytes = slid_bytes > 0 ? marked_bytes : 0,
                    .slid_bytes = slid_bytes,
                    .walked_bytes = says_marked ? 0 : spaces_total(pause, "used_before")};
}

/* On a busy machine a pause is stretched by waiting, which its CPU time leaves out. */
static double undisturbed_ms(const json_t *pause)
{
    double cpu_ms = count_at(pause, "user_ms") + count_at(pause, "system_ms");
    return fmin(count_at(pause, "duration_ms"), cpu_ms > 0 ? cpu_ms : INFINITY);
}

static bool failed_to_promote(const json_t *pause)
{
    return strcmp(text_at(pause, "kind"), "Young") == 0 &&
           count_at(json_object_get(pause, "used_after"), "eden") > 0;
}

work model_measure(const model *priced, const gc_history *run)
{
    work sum = {0};
    FOR_EACH_EVENT(each, run->events, "pause_end") {
        const json_t *event = each.event;
        counts pause = count_pause(event);
        double excess_ms = fmax(undisturbed_ms(event) - price_of(pause, &priced->prices), 0);
        work_add_pause(&sum, pause, &priced->prices, failed_to_promote(event) ? excess_ms : 0);
    }
    return sum;
}

/* The time of one kind of pause, less its fixed part, for each unit of its work. */
static double rate_ms(const gc_history *run, const char *kind, counts fixed, counts units, double guess_ms)
{
    double total_ms = guess_ms * GUESSED_BYTES, total_units = GUESSED_BYTES;
    FOR_EACH_EVENT(each, run->events, "pause_end") {
        const json_t *event = each.event;
        if (strcmp(text_at(event, "kind"), kind) == 0) {
            total_ms += fmax(undisturbed_ms(event) - price_of(count_pause(event), &fixed), 0);
            total_units += price_of(count_pause(event), &units);
        }
    }
    return total_ms / total_units;
}

/* A server's threads and classes take time to scan, whatever survives. This is the least that was left of any
 * young pause after a generous price for its copying. */
static double emptiest_young_ms(const gc_history *run, counts units, double guess_ms)
{
    double least_ms = INFINITY;
    size_t count = 0;
    FOR_EACH_EVENT(each, run->events, "pause_end") {
        const json_t *event = each.event;
        if (strcmp(text_at(event, "kind"), "Young") == 0) {
            least_ms = fmin(least_ms, undisturbed_ms(event) -
                                          GENEROSITY * guess_ms * price_of(count_pause(event), &units));
            count++;
        }
    }
    return count >= LEAST_PAUSES ? fmax(least_ms, YOUNG_COLLECTION_MS) : YOUNG_COLLECTION_MS;
}

static double guessed_copy_ms(const lifetimes *lives)
{
    return GUESSED_BYTE_MS + GUESSED_OBJECT_MS / fmax(lives->object_bytes, 8);
}

static double hotspot_walk_ms(double copy_ms)
{
    return fmax(HOTSPOT_WALKED_BYTE * copy_ms, LEAST_WALKED_BYTE_MS);
}

/* The rest follow from the price of a byte copied to To. */
static void set_copying_prices(counts *prices, double copy_ms)
{
    prices->survived_bytes = prices->slid_bytes = copy_ms;
    prices->promoted_bytes = PROMOTED_BYTE * copy_ms;
    prices->cards_scanned = CARD * copy_ms;
}

static counts measure_prices(const lifetimes *lives, const gc_history *recording, const gc_history *defaults)
{
    const counts copying = {.survived_bytes = 1, .promoted_bytes = PROMOTED_BYTE, .cards_scanned = CARD};
    const counts marking = {.marked_bytes = 1};
    double guess_ms = guessed_copy_ms(lives);
    counts fixed = {.young_collections = emptiest_young_ms(defaults, copying, guess_ms)};
    fixed.full_collections = fmax(fixed.young_collections, FULL_COLLECTION_MS);
    double copy_ms = rate_ms(defaults, "Young", fixed, copying, guess_ms);
    fixed.walked_bytes = defaults->is_log ? hotspot_walk_ms(copy_ms) : 0;
    double mark_ms = defaults->is_log
                         ? rate_ms(defaults, "Full", fixed, marking, HOTSPOT_MARKED_BYTE * copy_ms)
                         : rate_ms(recording, "Full", fixed, marking, guess_ms / 2);
    counts prices = fixed;
    prices.marked_bytes = mark_ms;
    prices.adjusted_bytes = defaults->is_log ? 0 : mark_ms;
    set_copying_prices(&prices, copy_ms);
    return prices;
}

/* HotSpot's log ends at its last collection, half an Eden short of the end on average. */
static double allocated_bytes(const gc_history *run)
{
    g_autoptr(json_t) last = event_list_last(run->events);
    return count_at(run->stats, "allocated_bytes") +
           (run->is_log ? count_at(json_object_get(last, "capacity_after"), "eden") / 2 : 0);
}

static double hotspot_size_scale(const lifetimes *lives)
{
    return 1 + HOTSPOT_EXTRA_BYTES / fmax(lives->object_bytes, 8);
}

/* `gen` rounds what it promotes up to a size class. */
static double slot_waste(const gc_history *run)
{
    double object_bytes = 0, slot_bytes = 0;
    FOR_EACH_EVENT(each, run->events, "pause_end") {
        const json_t *event = each.event;
        if (strcmp(text_at(event, "kind"), "Young") != 0)
            continue;
        object_bytes += count_at(event, "promoted_bytes");
        slot_bytes += count_at(json_object_get(event, "used_after"), "old") -
                      count_at(json_object_get(event, "used_before"), "old");
    }
    return fmax(slot_bytes / fmax(object_bytes, 1) - 1, 0);
}

model model_calibrate(const lifetimes *lives, const gc_history *recording, const gc_history *defaults,
                      bool work_varies)
{
    model made = {.lives = lives,
                  .is_hotspot = defaults->is_log,
                  .size_scale = defaults->is_log ? hotspot_size_scale(lives) : 1,
                  .slot_waste = defaults->is_log ? 0 : slot_waste(defaults),
                  .prices = measure_prices(lives, recording, defaults)};
    double growth = allocated_bytes(defaults) > 0 && lives->allocated_bytes > 0
                        ? allocated_bytes(defaults) / lives->allocated_bytes
                        : made.size_scale;
    made.allocation_scale = work_varies ? made.size_scale : growth;
    made.extra_work = growth / made.allocation_scale - 1;
    counts seen = model_measure(&made, defaults).total;
    made.cards_per_byte = seen.cards_scanned / fmax(seen.survived_bytes + seen.promoted_bytes, 1);
    return made;
}

/* No run on HotSpot will check it, so it errs toward what makes a setting lose there: more live data, and
 * copying that saves little. A measured price of copying may also be swollen by first touches of pages. */
model model_for_hotspot(const model *for_gen)
{
    model serial = *for_gen;
    serial.is_hotspot = true;
    serial.size_scale = hotspot_size_scale(serial.lives);
    serial.allocation_scale *= serial.size_scale;
    serial.size_scale *= CAUTIOUS_LIVE_SCALE;
    serial.slot_waste = serial.prices.adjusted_bytes = 0;
    double copy_ms = fmin(serial.prices.survived_bytes, guessed_copy_ms(serial.lives));
    set_copying_prices(&serial.prices, copy_ms);
    serial.prices.marked_bytes = HOTSPOT_MARKED_BYTE * copy_ms;
    serial.prices.walked_bytes = hotspot_walk_ms(copy_ms);
    return serial;
}
