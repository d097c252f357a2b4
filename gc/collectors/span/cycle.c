#include "gc/collectors/span/cycle.h"

#include "gc/spaces/sweep.h"
#include "gc/trace/verify.h"

/* The most marking to do in a pause: some tens of microseconds. */
#define TERMINATION_WORK 16384
/* A mutator clears up to this many weak things itself, which is quicker than waking another thread. */
#define MUTATOR_CLEARING_COUNT 16384
#define BACKGROUND_SHARE 4 /* one CPU in this many is the collector's, and idle ones besides */

static void set_marking(gc_heap *heap, bool marking)
{
    gc_cycles_of(heap)->spans.allocates_black = marking;
    for (gc_thread *thread = heap->world.threads; thread != NULL; thread = thread->next)
        gc_set_barrier(thread, (gc_barrier){.parts = marking ? GC_BARRIER_SNAPSHOT : 0});
}

static void begin_marking(gc_heap *heap, const gc_pause *pause, gc_reason reason)
{
    gc_cycles *cycles = gc_cycles_of(heap);
    gc_verify_heap(heap, "before a cycle");
    gc_pacer_begin(&cycles->pacer, heap, reason.forced);
    cycles->reason = reason;
    cycles->start_objects = gc_count_heap_objects(heap);
    cycles->start_cpu_ns = gc_peek(&heap->counters.mark_cpu_ns);
    cycles->start_assist_ns = gc_peek(&cycles->marking.assist_ns);
    cycles->paused_mark_ns = cycles->assisted_work = 0;
    gc_poke(&cycles->started, cycles->started + 1);

    /* The background marker may still be looking for work from the last cycle. */
    gc_mark_begin(&cycles->marking, GC_COLLECT_ALL, heap->config.concurrent_mark);
    cycles->report = (gc_cycle_event){
        .id = pause->report.id,
        .cause = reason.cause,
        .forced = reason.forced,
        .start_ns = pause->start_ns - heap->counters.birth_ns,
        .total_cpu_ns = cycles->report.total_cpu_ns,
        .start_bytes = cycles->pacer.start_bytes,
        .goal_bytes = cycles->pacer.goal_bytes,
        .stack_bytes = gc_max(cycles->marking.stack_bytes, cycles->marking.roots.count * sizeof(gc_object *)),
        .global_bytes = heap->strong_globals.count * sizeof(gc_object *),
        .cpus = heap->sizes.cpus};
}

static void report_marking(gc_cycle_event *report, const gc_mark_counts *counts)
{
    report->single_visits = counts->single_visits;
    report->sparse_visits = counts->sparse_visits;
    report->dense_visits = counts->dense_visits;
    report->sparse_objects = counts->sparse_objects;
    report->dense_objects = counts->dense_objects;
    report->lone_objects = gc_excess(counts->scanned_objects,
                                     counts->single_visits + counts->sparse_objects + counts->dense_objects);
}

/* From here until the sweep begins, weak readers must look out for dead objects. */
static void end_marking(gc_heap *heap, gc_pause *pause)
{
    gc_cycles *cycles = gc_cycles_of(heap);
    gc_mark_counts counts = gc_mark_end(&cycles->marking);
    report_marking(&cycles->report, &counts);
    cycles->report.end_bytes = gc_spans_used(&cycles->spans);
    size_t new_bytes = gc_excess(cycles->report.end_bytes, cycles->pacer.start_bytes);
    cycles->report.marked_bytes = counts.bytes + new_bytes;
    pause->report.marked_bytes = counts.bytes;

    cycles->spans.quarantines = cycles->reason.quarantines;
    gc_sweep_adopt_marks(&cycles->spans, cycles->report.marked_bytes);
    gc_references_begin_clearing(&heap->references, (gc_liveness){gc_unswept_survivor, &cycles->spans});
    gc_publish(&cycles->phase, GC_CLEARING);
    gc_pacer_end(&cycles->pacer, heap,
                 (gc_pacer_input){cycles->report.marked_bytes, new_bytes, counts.work,
                                  gc_min(cycles->assisted_work, counts.work),
                                  __atomic_exchange_n(&cycles->waited_ns, 0, __ATOMIC_RELAXED)});
    cycles->report.next_goal_bytes = cycles->pacer.goal_bytes;

    size_t free_bytes = gc_excess(heap->sizes.max.heap_bytes, cycles->report.marked_bytes);
    if (!cycles->reason.forced)
        gc_note_progress(heap, cycles->reason.out_of_room || free_bytes < 2 * gc_least_progress(heap));
    gc_count_collection(heap, GC_COLLECT_ALL, cycles->reason.forced,
                        counts.objects + gc_excess(gc_count_heap_objects(heap), cycles->start_objects));
}

static void clear_references(gc_heap *heap)
{
    gc_cycles *cycles = gc_cycles_of(heap);
    gc_references_clear(&cycles->marking.discovered);
    gc_sweep_weak_globals(heap, GC_COLLECT_ALL, heap->references.liveness);
    gc_references_end_clearing(&heap->references);
    gc_sweep_begin(&cycles->spans);
    if (heap->config.verify)
        gc_sweep_finish(&cycles->spans);
}

/* Splits the CPU time of marking as Go's trace does. */
static void report_times(gc_heap *heap, const gc_pause *last_pause)
{
    gc_cycles *cycles = gc_cycles_of(heap);
    gc_cycle_event *report = &cycles->report;
    uint64_t paused_ns = report->sweep_termination_ns + report->mark_termination_ns;
    uint64_t end_ns = last_pause->start_ns + last_pause->report.duration_ns - heap->counters.birth_ns;
    report->mark_ns = gc_excess(end_ns - report->start_ns, paused_ns);
    if (report->mark_ns > 0) {
        uint64_t assist_ns = gc_peek(&cycles->marking.assist_ns) - cycles->start_assist_ns;
        uint64_t background_ns =
            gc_excess(gc_peek(&heap->counters.mark_cpu_ns) - cycles->start_cpu_ns, assist_ns);
        report->assist_cpu_ns = gc_excess(assist_ns, cycles->paused_mark_ns);
        report->background_cpu_ns = gc_min(background_ns, report->mark_ns * report->cpus / BACKGROUND_SHARE);
        report->idle_cpu_ns = background_ns - report->background_cpu_ns;
    }
    report->total_cpu_ns += paused_ns * report->cpus + report->assist_cpu_ns + report->background_cpu_ns;
}

static void end_cycle(gc_heap *heap, const gc_pause *last_pause)
{
    gc_cycles *cycles = gc_cycles_of(heap);
    report_times(heap, last_pause);
    GC_EMIT(heap, CYCLE, .cycle = cycles->report);
    gc_tell_collected(heap, GC_COLLECT_ALL);

    pthread_mutex_lock(&cycles->lock);
    cycles->highest_goal_bytes = gc_max(cycles->highest_goal_bytes, cycles->report.next_goal_bytes);
    gc_publish(&cycles->phase, GC_IDLE);
    gc_publish(&cycles->finished, cycles->finished + 1);
    cycles->ended_ns = gc_clock_ns();
    pthread_cond_broadcast(&cycles->ended);
    pthread_mutex_unlock(&cycles->lock);
    gc_background_wake(heap);
}

void gc_cycle_run_stopped(gc_heap *heap, gc_reason reason)
{
    gc_pause pause = gc_pause_begin(heap, GC_COLLECT_ALL, "Full", reason.cause);
    gc_sweep_finish(&gc_cycles_of(heap)->spans);
    begin_marking(heap, &pause, reason);
    gc_mark_stopped(&gc_cycles_of(heap)->marking);
    pause.report.threads = gc_peek(&gc_cycles_of(heap)->marking.threads);
    end_marking(heap, &pause);
    clear_references(heap);
    gc_verify_heap(heap, "after a cycle");
    gc_pause_end(heap, &pause);
    gc_cycles_of(heap)->report.mark_termination_ns = pause.report.duration_ns;
    end_cycle(heap, &pause);
}

static void terminate_sweep(gc_heap *heap, gc_reason reason)
{
    gc_cycles *cycles = gc_cycles_of(heap);
    gc_pause pause = gc_pause_begin(heap, GC_COLLECT_ALL, "Sweep Termination", reason.cause);
    begin_marking(heap, &pause, reason);
    set_marking(heap, true);
    size_t spare_cpus =
        gc_max(gc_excess(heap->sizes.cpus, heap->world.running), heap->sizes.cpus / BACKGROUND_SHARE);
    gc_poke(&cycles->background_threads, gc_clamp(spare_cpus, 1, heap->sizes.parallel_threads));
    gc_background_pace(heap, !reason.forced && !reason.out_of_room);
    gc_publish(&cycles->phase, GC_MARKING);
    gc_pause_end(heap, &pause);
    cycles->report.sweep_termination_ns = pause.report.duration_ns;
}

void gc_cycle_start(gc_heap *heap, gc_thread *self, uint64_t started, gc_reason reason)
{
    GC_STALLED(self, ASSIST);
    if (self != NULL && gc_world_sit_out_turn(self) && gc_peek(&gc_cycles_of(heap)->started) != started)
        return;
    gc_world_take_turn(heap, self);
    bool starts = gc_phase_of(heap) == GC_IDLE && gc_cycles_of(heap)->started == started;
    if (starts) {
        gc_sweep_finish(&gc_cycles_of(heap)->spans);
        gc_world_stop(heap, self);
        if (heap->config.concurrent_mark)
            terminate_sweep(heap, reason);
        else
            gc_cycle_run_stopped(heap, reason);
        gc_world_resume(heap);
    }
    gc_world_end_turn(heap);
    if (starts)
        gc_background_wake(heap);
}

/* In the pause. False if more turned up than should be marked there. */
static bool mark_the_rest(gc_heap *heap)
{
    static const bool never = false;
    gc_pool *pool = &gc_cycles_of(heap)->marking.pool;
    do {
        if (!gc_pool_is_finished(pool))
            gc_mark_some(&gc_cycles_of(heap)->marking, TERMINATION_WORK, &never);
        if (!gc_pool_is_finished(pool))
            return false;
    } while (gc_mark_finalizable(&gc_cycles_of(heap)->marking));
    return true;
}

static bool terminate_mark(gc_heap *heap, gc_pause *pause)
{
    gc_cycles *cycles = gc_cycles_of(heap);
    *pause = gc_pause_begin(heap, GC_COLLECT_ALL, "Mark Termination", cycles->reason.cause);
    uint64_t assist_ns = gc_peek(&cycles->marking.assist_ns);
    bool done = mark_the_rest(heap);
    cycles->paused_mark_ns += gc_peek(&cycles->marking.assist_ns) - assist_ns;
    if (done) {
        set_marking(heap, false);
        end_marking(heap, pause);
    }
    gc_pause_end(heap, pause);
    cycles->report.mark_termination_ns += pause->report.duration_ns;
    return done;
}

static size_t weak_count(const gc_heap *heap)
{
    const gc_discovered *discovered = &gc_cycles_of(heap)->marking.discovered;
    return heap->weak_globals.count + discovered->weak.count + discovered->phantom.count;
}

void gc_cycle_try_finish(gc_heap *heap, gc_thread *self)
{
    gc_cycles *cycles = gc_cycles_of(heap);
    GC_STALLED(self, ASSIST);
    bool clears = self == NULL;
    gc_poke(&cycles->wants_finish, false);
    if (self != NULL && gc_world_sit_out_turn(self) && gc_phase_of(heap) != GC_MARKING)
        return;
    gc_world_take_turn(heap, self);
    if (gc_phase_of(heap) == GC_MARKING && gc_pool_is_finished(&cycles->marking.pool)) {
        GC_CHARGED(heap, gc_references_preclean(&cycles->marking.discovered));
        gc_world_stop(heap, self);
        bool done = terminate_mark(heap, &cycles->last_pause);
        clears |= done && weak_count(heap) <= MUTATOR_CLEARING_COUNT;
        gc_world_resume(heap);
        gc_publish(&cycles->wants_clearing, done);
    }
    gc_world_end_turn(heap);
    if (clears)
        gc_cycle_try_clear(heap);
    if (self != NULL)
        gc_background_wake(heap);
}

bool gc_cycle_try_clear(gc_heap *heap)
{
    gc_cycles *cycles = gc_cycles_of(heap);
    if (!__atomic_exchange_n(&cycles->wants_clearing, false, __ATOMIC_ACQUIRE))
        return false;
    GC_CHARGED(heap, clear_references(heap));
    end_cycle(heap, &cycles->last_pause);
    return true;
}
