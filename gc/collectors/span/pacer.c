#include "gc/collectors/span/pacer.h"

#include <string.h>

/* The trigger stays between these shares of the way from the marked bytes to the goal. */
#define EARLIEST_TRIGGER 0.7
#define LATEST_TRIGGER 0.95
#define LEAST_RUNWAY_BYTES (64 * GC_KIB)
/* Nobody has to help during this first share of the runway, while the background marker wakes. */
#define HEAD_START 0.25
#define BUCKET_NS_PER_CPU (250 * GC_MILLISECOND)
#define FULL_RELIEF_BYTES (4 * GC_MIB) /* at least; else as much as is marked */
#define MOST_WORK_PER_BYTE 0.25        /* an array of references */

/* The live bytes that cost as much to mark as a cycle spends on a byte of stack, on a thread that sleeps, and
 * on one that is allocating: it has to be stopped and woken twice, and given new spans. */
#define BYTES_PER_STACK_BYTE 2
#define BYTES_PER_THREAD (16 * GC_KIB)
#define BYTES_PER_ALLOCATING_THREAD (512 * GC_KIB)

static size_t scale(size_t bytes, double factor)
{
    return (size_t)((double)bytes * factor);
}

/* The thread that runs the pauses costs them nothing. */
static size_t root_bytes(const gc_pacer *pacer, const gc_heap *heap)
{
    return (pacer->marking->roots.count + heap->strong_globals.count) * sizeof(gc_object *) +
           pacer->stack_bytes * BYTES_PER_STACK_BYTE +
           gc_excess(gc_peek(&heap->world.thread_count), 1) * BYTES_PER_THREAD +
           gc_excess(pacer->allocating_threads, 1) * BYTES_PER_ALLOCATING_THREAD;
}

static size_t goal_for_percent(const gc_pacer *pacer, const gc_heap *heap, size_t marked_bytes)
{
    if (heap->config.gc_percent == GC_PERCENT_OFF)
        return SIZE_MAX;
    size_t base_bytes = pacer->traced_bytes + root_bytes(pacer, heap);
    return gc_max(marked_bytes + scale(base_bytes, heap->config.gc_percent / 100.0),
                  gc_spans_least_capacity(pacer->marking->spans));
}

/* The bytes of objects that fit in `limit_bytes` of pages, with a little to spare. */
static size_t objects_within(const gc_pacer *pacer, size_t limit_bytes)
{
    return gc_excess(limit_bytes - limit_bytes / 32, pacer->waste_bytes);
}

/* The room above the marked bytes that the program gets, whatever the goal, as the bucket overflows. */
static size_t relief_bytes(const gc_pacer *pacer, const gc_heap *heap, size_t marked_bytes)
{
    size_t full_ns = BUCKET_NS_PER_CPU * heap->sizes.cpus;
    double overflow = (double)gc_excess(pacer->bucket_ns, full_ns) / (double)full_ns;
    return scale(gc_max(marked_bytes, FULL_RELIEF_BYTES), overflow);
}

static size_t choose_goal(const gc_pacer *pacer, const gc_heap *heap, size_t marked_bytes)
{
    size_t goal = goal_for_percent(pacer, heap, marked_bytes), max_bytes = heap->sizes.max.heap_bytes;
    size_t soft_bytes = heap->config.soft_limit_bytes;
    if (soft_bytes != 0)
        goal = gc_min(goal, objects_within(pacer, soft_bytes - soft_bytes / 32)); /* less the bitmaps */
    goal = gc_max(goal, marked_bytes + relief_bytes(pacer, heap, marked_bytes) + LEAST_RUNWAY_BYTES);
    size_t halfway_bytes = marked_bytes + gc_excess(max_bytes, marked_bytes) / 2;
    return gc_min(goal, gc_max(objects_within(pacer, max_bytes), halfway_bytes));
}

static void aim(gc_pacer *pacer, const gc_heap *heap, size_t marked_bytes)
{
    size_t goal = choose_goal(pacer, heap, marked_bytes), room = gc_excess(goal, marked_bytes);
    double rate = 0;
    for (int i = 0; i < GC_PACER_MEMORY; i++)
        rate = pacer->allocation_rates[i] > rate ? pacer->allocation_rates[i] : rate;
    size_t runway = gc_clamp(rate > 0 ? scale(pacer->expected_work, rate) : SIZE_MAX,
                             scale(room, 1 - LATEST_TRIGGER), scale(room, 1 - EARLIEST_TRIGGER));
    gc_poke(&pacer->goal_bytes, goal);
    pacer->trigger_bytes = heap->config.concurrent_mark ? goal - runway : goal;
}

void gc_pacer_init(gc_pacer *pacer, const gc_marking *marking)
{
    *pacer = (gc_pacer){.marking = marking};
    aim(pacer, marking->heap, 0);
}

/* In a pause, that is each thread that would be running if it were not for the collector. */
static unsigned count_stalled_threads(const gc_heap *heap)
{
    unsigned count = 0;
    for (const gc_thread *thread = heap->world.threads; thread != NULL; thread = thread->next)
        count += gc_peek(&thread->stalls.kind) != GC_STALL_NONE;
    return count;
}

void gc_pacer_begin(gc_pacer *pacer, gc_heap *heap, bool forced)
{
    pacer->allocating_threads = count_stalled_threads(heap);
    pacer->start_bytes = gc_spans_used(pacer->marking->spans);
    pacer->end_bytes = gc_max(pacer->goal_bytes, pacer->start_bytes + LEAST_RUNWAY_BYTES);
    pacer->last_bytes = pacer->end_bytes + pacer->end_bytes / 10;
    /* A cycle that was asked for may find many slots free that allocation would have filled. */
    size_t waste_bytes = gc_excess(gc_spans_taken_bytes(pacer->marking->spans), pacer->start_bytes);
    pacer->unused_bytes = waste_bytes;
    if (!forced || waste_bytes < pacer->waste_bytes)
        pacer->waste_bytes = waste_bytes;
}

bool gc_pacer_finds_sparse(const gc_pacer *pacer, const gc_heap *heap)
{
    return pacer->unused_bytes > gc_min(pacer->goal_bytes / 2, heap->sizes.max.heap_bytes / 8);
}

/* Past the goal the live heap has evidently grown, so the line goes on to the most there could be. */
uint64_t gc_pacer_debt(const gc_pacer *pacer, size_t used_bytes, uint64_t work_done)
{
    if (used_bytes >= pacer->last_bytes)
        return UINT64_MAX;
    double due;
    if (used_bytes <= pacer->end_bytes) {
        double way = (double)gc_excess(used_bytes, pacer->start_bytes) /
                     (double)(pacer->end_bytes - pacer->start_bytes);
        due = way > HEAD_START ? (way - HEAD_START) / (1 - HEAD_START) * (double)pacer->expected_work : 0;
    } else {
        double way = (double)(used_bytes - pacer->end_bytes) / (double)(pacer->last_bytes - pacer->end_bytes);
        uint64_t unexpected = gc_excess(scale(pacer->start_bytes, MOST_WORK_PER_BYTE), pacer->expected_work);
        due = (double)pacer->expected_work + way * (double)unexpected;
    }
    return gc_excess((uint64_t)due, work_done);
}

size_t gc_pacer_lead_bytes(const gc_pacer *pacer)
{
    return scale(pacer->end_bytes - pacer->start_bytes, HEAD_START / 2);
}

static void fill_bucket(gc_pacer *pacer, gc_heap *heap, uint64_t waited_ns)
{
    uint64_t process_ns = gc_process_clock_ns(), collector_ns = gc_collector_ns(heap);
    uint64_t spent_ns = gc_excess(collector_ns, pacer->collector_ns);
    uint64_t program_ns = gc_excess(process_ns - pacer->process_ns, spent_ns);
    pacer->bucket_ns = gc_min(gc_excess(pacer->bucket_ns + spent_ns + waited_ns, program_ns),
                              2 * BUCKET_NS_PER_CPU * heap->sizes.cpus);
    pacer->process_ns = process_ns;
    pacer->collector_ns = collector_ns;
}

void gc_pacer_end(gc_pacer *pacer, gc_heap *heap, gc_pacer_input cycle)
{
    double *rates = pacer->allocation_rates;
    memmove(rates + 1, rates, (GC_PACER_MEMORY - 1) * sizeof *rates);
    /* The margin covers the head start, and a cycle a little slower than these. */
    rates[0] = 1.25 * (double)cycle.allocated_bytes / (double)gc_max(cycle.work - cycle.assisted_work, 1);
    pacer->expected_work = cycle.work;
    pacer->stack_bytes = gc_min(pacer->marking->stack_bytes, pacer->last_stack_bytes);
    pacer->last_stack_bytes = pacer->marking->stack_bytes;
    pacer->traced_bytes = cycle.marked_bytes - cycle.allocated_bytes;
    fill_bucket(pacer, heap, cycle.waited_ns);
    aim(pacer, heap, cycle.marked_bytes);
}
