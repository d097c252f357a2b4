/* Lifetimes, by census. After each collection the samples that are still alive, sorted by age, are what a
 * young collection at that moment would have found, whatever the size of Eden.
 *
 * Extra collections supply the moments. They come as often as a budget of CPU time allows, so a small heap
 * is seen in fine detail and a large one does not hold the program up. */
#include "vm/profile/recorders.h"
#include "vm/threads/thread.h"
#include <math.h>
#include <string.h>
#include <time.h>

#define CAUSE "Census"
/* Censuses are no closer than this, nor than this share of all allocated so far. */
#define LEAST_GAP_BYTES (128 << 10)
#define CENSUSES_PER_RUN 256
/* Nor further apart than this share of it, so that one slow census cannot blind the rest of a run. */
#define MOST_GAP_SHARE 0.25
#define BUDGET_PERCENT 60 /* of the program's own CPU time */
/* A program that speeds up has often just dropped a structure. So a gap also ends at this many times the
 * bytes that its time would have allowed at the speed of the last. */
#define MOST_SPEED_UP 1.25
#define LONG_GAP_SHARE 0.2
#define CURVE_TOLERANCE 0.005

static gc_census *census;
static uint32_t census_count;
static uint64_t due_bytes = LEAST_GAP_BYTES;
static bool is_taking_census;

/* The stretch of the program between two censuses. */
static struct {
    uint64_t start_bytes, start_ns;
    uint64_t end_bytes, end_ns; /* it ends at the first of these */
    double bytes_per_ns;        /* in the last one */
} gap;

static uint64_t dead_tracing_ns; /* kept off the clock below, and charged apart */

static uint64_t budgeted_cpu_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec - dead_tracing_ns;
}

bool lifetimes_claim_census(uint64_t now_bytes)
{
    if (now_bytes < due_bytes || __atomic_load_n(&is_taking_census, __ATOMIC_ACQUIRE))
        return false;
    uint64_t now_ns = budgeted_cpu_ns(), least_bytes = LEAST_GAP_BYTES + now_bytes / CENSUSES_PER_RUN;
    bool is_due = now_ns >= gap.end_ns || now_bytes >= gap.end_bytes;
    due_bytes = now_bytes + (is_due ? least_bytes : least_bytes / 8);
    if (is_due) {
        gap.bytes_per_ns = (double)(now_bytes - gap.start_bytes) / fmax((double)(now_ns - gap.start_ns), 1);
        gap.start_bytes = now_bytes;
        __atomic_store_n(&is_taking_census, true, __ATOMIC_RELAXED);
    }
    return is_due;
}

void lifetimes_collect(vm_thread *thread)
{
    uint64_t start_ns = budgeted_cpu_ns(), earlier_dead_ns = dead_tracing_ns;
    gc_collect(thread->mutator, GC_COLLECT_ALL, CAUSE);
    gap.start_ns = budgeted_cpu_ns();
    double live_ns = (double)(gap.start_ns - start_ns), dead_ns = (double)(dead_tracing_ns - earlier_dead_ns);
    /* Tracing the dead comes in lumps, which would blind the recording just after a large structure dies. So
     * a census is charged no more for it than for the rest of its work. */
    double wait_ns = (live_ns + fmin(dead_ns, live_ns)) * 100 / BUDGET_PERCENT;
    gap.end_ns = gap.start_ns + (uint64_t)wait_ns;
    gap.end_bytes = gap.start_bytes + (uint64_t)fmin(MOST_SPEED_UP * gap.bytes_per_ns * wait_ns,
                                                     MOST_GAP_SHARE * (double)gap.start_bytes);
    __atomic_store_n(&is_taking_census, false, __ATOMIC_RELEASE);
}

uint32_t lifetimes_next_census(void)
{
    return census_count;
}

static uint64_t live_weight(const sample *each)
{
    return gc_followed(each->object) != NULL ? each->weight_bytes : 0;
}

/* A line of few vertices that passes close to every point it is given: a segment goes on while some slope
 * would serve all its points. */
typedef struct {
    json_t *vertices; /* x, y, x, y ... */
    double start_x, start_y, last_x, last_y, least_slope, most_slope;
} polyline;

static void end_segment(polyline *line)
{
    json_array_append_new(line->vertices, json_integer((json_int_t)line->last_x));
    json_array_append_new(line->vertices, json_integer((json_int_t)line->last_y));
    *line = (polyline){line->vertices, line->last_x, line->last_y, line->last_x, line->last_y, 0, INFINITY};
}

static void add_point(polyline *line, double x, double y, double tolerance)
{
    if (x <= line->last_x)
        return;
    double slope = (y - line->start_y) / (x - line->start_x);
    if (slope < line->least_slope || slope > line->most_slope)
        end_segment(line);
    line->least_slope = fmax(line->least_slope, (y - tolerance - line->start_y) / (x - line->start_x));
    line->most_slope = fmin(line->most_slope, (y + tolerance - line->start_y) / (x - line->start_x));
    line->last_x = x;
    line->last_y = y;
}

/* The live bytes younger than each age. */
static json_t *live_by_age(const sample *samples, size_t count, uint64_t now_bytes)
{
    polyline line = {json_array(), .most_slope = INFINITY};
    double live_bytes = 0;
    while (count-- > 0) {
        double weight = (double)live_weight(&samples[count]),
               age = (double)(now_bytes - samples[count].birth_bytes);
        if (weight == 0 || samples[count].is_born_old)
            continue;
        double tolerance = CURVE_TOLERANCE * live_bytes + fmin(weight, CURVE_TOLERANCE * age);
        /* A long stretch of the dead must stay level, or each collection would find a little alive there. */
        bool ends_gap = age - weight - line.last_x > LONG_GAP_SHARE * age;
        if (ends_gap)
            end_segment(&line);
        add_point(&line, age - weight, live_bytes, ends_gap ? 0 : tolerance);
        add_point(&line, age, live_bytes += weight, tolerance);
    }
    end_segment(&line);
    return line.vertices;
}

/* Rows of [the keeper's first census, the garbage's own, bytes]. */
static json_t *kept_garbage(const sample *samples, size_t count)
{
    json_t *rows = json_array();
    AUTO_FREE json_t **last_by_keeper = vm_allocate((census_count + 1) * sizeof(json_t *));
    for (const sample *each = samples; each < samples + count; each++) {
        uint32_t keeper =
            gc_followed(each->object) == NULL ? gc_census_keeper(census, each->address) : UINT32_MAX;
        if (keeper >= each->first_census)
            continue;
        json_t **row = &last_by_keeper[keeper];
        if (*row == NULL || json_integer_value(json_array_get(*row, 1)) != each->first_census) {
            *row = json_pack("[I I i]", (json_int_t)keeper, (json_int_t)each->first_census, 0);
            json_array_append_new(rows, *row);
        }
        json_t *bytes = json_array_get(*row, 2);
        json_integer_set(bytes, json_integer_value(bytes) + (json_int_t)each->weight_bytes);
    }
    return rows;
}

json_t *lifetimes_census(const sample *samples, size_t count, uint64_t now_bytes, const gc_cycle_event *cycle)
{
    census = census ?: gc_census_create(vm.heap);
    uint64_t start_ns = budgeted_cpu_ns();
    gc_census_take(census);
    dead_tracing_ns += budgeted_cpu_ns() - start_ns;
    uint64_t live_bytes = 0;
    double live_objects = 0;
    for (size_t i = 0; i < count; i++) {
        live_bytes += live_weight(&samples[i]);
        live_objects += (double)live_weight(&samples[i]) / samples[i].size_bytes;
    }
    json_t *fields = json_pack("{sI sb sI sI so so}", "allocated_bytes", (json_int_t)now_bytes, "forced",
                               cycle->forced && strcmp(cycle->cause, CAUSE) != 0, "live_bytes",
                               (json_int_t)live_bytes, "live_objects", (json_int_t)live_objects, "by_age",
                               live_by_age(samples, count, now_bytes), "kept", kept_garbage(samples, count));
    census_count++;
    return fields;
}
