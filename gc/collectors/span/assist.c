/* What a mutator does for the collector: it logs for the barrier, and helps to mark. */
#include "gc/collectors/span/cycle.h"

/* Enough to repay fetching work and handing the rest back. */
#define LEAST_ASSIST_WORK 32768
/* How often one thread for each CPU looks for work again, having found none. */
#define RETRY_NS 200000
#define MOST_UNPACED_FLUSHES 64

void gc_flush_log(gc_thread *thread)
{
    gc_ref *log = gc_span_thread_of(thread)->log;
    if (thread->mutator.log_top > log)
        gc_mark_later(&gc_cycles_of(thread->heap)->marking, log, (size_t)(thread->mutator.log_top - log));
    thread->mutator.log_top = log;
}

static GC_NOINLINE void flush_full_log(gc_thread *thread)
{
    GC_STALLED(thread, BARRIER);
    uint64_t start_ns = gc_clock_ns(); /* reading the thread's CPU time would cost as much as the flush */
    gc_flush_log(thread);
    /* Threads that store without allocating never meet the pacer, yet their logs pile up for the markers. */
    if (gc_count(&gc_cycles_of(thread->heap)->unpaced_flushes, 1) > MOST_UNPACED_FLUSHES)
        gc_background_pace(thread->heap, false);
    gc_count(&thread->heap->counters.concurrent_ns, gc_clock_ns() - start_ns);
}

void gc_log_value(gc_thread *thread, gc_ref ref)
{
    while (!gc_try_log_value(&thread->mutator, ref))
        flush_full_log(thread);
}

/* The more that wait, the longer each does, or their looking would crowd out the thread that has the work. */
static void wait_for_end(gc_thread *thread)
{
    gc_cycles *cycles = gc_cycles_of(thread->heap);
    GC_STALLED(thread, WAIT);
    uint64_t rank = 1 + (gc_count(&cycles->waiting, 1) - 1) / thread->heap->sizes.cpus;
    uint64_t most_ns = rank * RETRY_NS;
    uint64_t start_ns = gc_clock_ns();
    gc_block(&thread->mutator);
    pthread_mutex_lock(&cycles->lock);
    if (gc_phase_of(thread->heap) != GC_IDLE)
        gc_condition_wait_for(&cycles->ended, &cycles->lock, most_ns);
    gc_stall_woke(thread, cycles->ended_ns > start_ns ? gc_min(cycles->ended_ns, start_ns + most_ns)
                                                      : start_ns + most_ns);
    pthread_mutex_unlock(&cycles->lock);
    gc_count(&cycles->waiting, -1);
    gc_count(&cycles->waited_ns, gc_clock_ns() - start_ns);
    gc_unblock(&thread->mutator);
}

void gc_cycle_assist(gc_thread *thread, uint64_t work)
{
    gc_heap *heap = thread->heap;
    gc_cycles *cycles = gc_cycles_of(heap);
    GC_STALLED(thread, ASSIST);
    if (!gc_is_marking(&thread->mutator)) {
        if (!gc_cycle_try_clear(heap))
            wait_for_end(thread);
        return;
    }
    gc_background_pace(heap, false);
    gc_flush_log(thread);
    bool has_cpu = gc_count(&cycles->assisting, 1) <= heap->sizes.cpus;
    work = has_cpu ? gc_mark_some(&cycles->marking, gc_max(work, LEAST_ASSIST_WORK),
                                  &thread->mutator.stop_requested)
                   : 0;
    gc_count(&cycles->assisted_work, work);
    gc_count(&cycles->assisting, -1);

    if (gc_stop_requested(&thread->mutator))
        gc_safepoint(&thread->mutator);
    else if (gc_pool_is_finished(&cycles->marking.pool))
        gc_cycle_try_finish(heap, thread);
    else if (work == 0)
        wait_for_end(thread);
}

void gc_cycle_await(gc_thread *thread)
{
    gc_cycles *cycles = gc_cycles_of(thread->heap);
    GC_STALLED(thread, WAIT);
    for (uint64_t started = gc_peek(&cycles->started); gc_acquire(&cycles->finished) < started;)
        gc_cycle_assist(thread, UINT64_MAX);
}

void gc_cycle_run(gc_thread *thread, gc_reason reason)
{
    uint64_t started = gc_peek(&gc_cycles_of(thread->heap)->started);
    gc_cycle_await(thread);
    gc_cycle_start(thread->heap, thread, started, reason);
    gc_cycle_await(thread);
}
