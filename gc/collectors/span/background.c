/* The collector's own thread. It marks while a cycle is under way, and sweeps after it. In between it is
 * the scavenger: four times a second, with a hundredth of one CPU at most, it gives back the free pages
 * that recent goals have had no use for. The program does not depend on it to make progress. */
#include "gc/collectors/span/cycle.h"

#include "gc/spaces/sweep.h"

#include <sched.h>

#define RELEASE_PERIOD_NS (250 * GC_MILLISECOND)
#define FINISH_PATIENCE_NS (5 * GC_MILLISECOND) /* for a mutator to end the marking */
#define LONGEST_IDLE_NS (120 * GC_SECOND)       /* then a cycle starts anyway, as in Go */

bool gc_release_pages(gc_heap *heap, size_t keep_bytes, uint64_t most_ns)
{
    uint64_t start_ns = gc_clock_ns();
    size_t released_bytes = 0, bytes;
    do {
        bytes = gc_spans_release(&gc_cycles_of(heap)->spans, keep_bytes, GC_HUGE_PAGE_BYTES);
        released_bytes += bytes;
    } while (bytes > 0 && gc_clock_ns() - start_ns < most_ns);
    gc_spans_report_release(&gc_cycles_of(heap)->spans, released_bytes);
    return bytes == 0;
}

/* A tenth more than the goal, or else the initial size, but under the soft limit. */
static size_t bytes_to_keep(const gc_heap *heap, size_t goal_bytes)
{
    size_t bytes = gc_max(goal_bytes + goal_bytes / 10, heap->sizes.initial.heap_bytes);
    size_t soft_bytes = heap->config.soft_limit_bytes;
    return soft_bytes != 0 ? gc_min(bytes, soft_bytes - soft_bytes / 20) : bytes;
}

/* True once nothing more will come of it before the next cycle. */
static bool scavenge(gc_heap *heap)
{
    gc_cycles *cycles = gc_cycles_of(heap);
    size_t goal_bytes = gc_peek(&cycles->pacer.goal_bytes);
    pthread_mutex_lock(&cycles->lock);
    size_t recent_bytes = gc_max(cycles->highest_goal_bytes, goal_bytes);
    cycles->highest_goal_bytes = goal_bytes;
    pthread_mutex_unlock(&cycles->lock);

    bool done;
    GC_CHARGED(heap,
               done = gc_release_pages(heap, bytes_to_keep(heap, recent_bytes), RELEASE_PERIOD_NS / 100));
    return done && recent_bytes == goal_bytes;
}

typedef enum { WOKEN, TIMED_OUT, QUITTING } waking;

static waking sleep_until(gc_cycles *cycles, uint64_t deadline_ns)
{
    GC_LOCKED(&cycles->lock);
    for (uint64_t now_ns;
         !cycles->wants_background && !cycles->quitting && (now_ns = gc_clock_ns()) < deadline_ns;)
        gc_condition_wait_for(&cycles->background_wanted, &cycles->lock, deadline_ns - now_ns);
    bool wanted = cycles->wants_background;
    cycles->wants_background = false;
    return cycles->quitting ? QUITTING : wanted ? WOKEN : TIMED_OUT;
}

static bool shares_cpus(const gc_heap *heap)
{
    return gc_peek(&heap->world.thread_count) >= heap->sizes.cpus;
}

void gc_background_pace(gc_heap *heap, bool has_time)
{
    gc_cycles *cycles = gc_cycles_of(heap);
    /* Each is read before it is written, since other threads keep reading its cache line. */
    if (has_time && gc_peek(&cycles->unpaced_flushes) != 0)
        gc_poke(&cycles->unpaced_flushes, 0);
    bool gives_way = has_time && shares_cpus(heap);
    if (gc_peek(&cycles->marking.gives_way) != gives_way)
        gc_poke(&cycles->marking.gives_way, gives_way);
}

/* Nobody waits for this, since a thread that needs a span sweeps for it. */
static void sweep(gc_heap *heap)
{
    gc_spans *spans = &gc_cycles_of(heap)->spans;
    while (gc_sweep_some(spans)) {
        if (shares_cpus(heap))
            sched_yield();
        while (gc_peek(&spans->waiting_requests) > 0 && gc_sweep_is_under_way(spans))
            sched_yield();
    }
}

static void advance_cycle(gc_heap *heap)
{
    gc_cycles *cycles = gc_cycles_of(heap);
    while (gc_phase_of(heap) == GC_MARKING) {
        gc_mark_all(&cycles->marking, gc_peek(&cycles->background_threads));
        gc_poke(&cycles->wants_finish, true);
        if (sleep_until(cycles, gc_clock_ns() + FINISH_PATIENCE_NS) != WOKEN)
            gc_cycle_try_finish(heap, NULL);
    }
    gc_poke(&cycles->wants_finish, false);
    gc_cycle_try_clear(heap);
    sweep(heap);
}

static void *run(void *argument)
{
    gc_heap *heap = argument;
    gc_cycles *cycles = gc_cycles_of(heap);
    uint64_t release_ns = gc_clock_ns() + RELEASE_PERIOD_NS;
    bool scavenged = false;
    for (waking how;
         (how = sleep_until(cycles, scavenged ? release_ns + LONGEST_IDLE_NS : release_ns)) != QUITTING;) {
        if (how == TIMED_OUT && scavenged && heap->config.gc_percent != GC_PERCENT_OFF)
            gc_cycle_start(heap, NULL, gc_peek(&cycles->started), (gc_reason){.cause = "Timer"});
        advance_cycle(heap);
        scavenged = false;
        if (gc_clock_ns() >= release_ns) {
            scavenged = scavenge(heap);
            release_ns = gc_clock_ns() + RELEASE_PERIOD_NS;
        }
    }
    return NULL;
}

void gc_background_wake(gc_heap *heap)
{
    gc_cycles *cycles = gc_cycles_of(heap);
    pthread_mutex_lock(&cycles->lock);
    if (!cycles->has_background)
        cycles->has_background =
            gc_thread_start(&cycles->background, "GC Background", GC_USUAL_STACK, run, heap);
    cycles->wants_background = true;
    pthread_mutex_unlock(&cycles->lock);
    pthread_cond_signal(&cycles->background_wanted);
}

void gc_background_stop(gc_heap *heap)
{
    gc_cycles *cycles = gc_cycles_of(heap);
    pthread_mutex_lock(&cycles->lock);
    cycles->quitting = true;
    bool has_background = cycles->has_background;
    pthread_cond_signal(&cycles->background_wanted);
    pthread_mutex_unlock(&cycles->lock);
    if (has_background)
        pthread_join(cycles->background, NULL);
}
