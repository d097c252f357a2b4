/* One marking from its roots to its end: who marks, for how long, and what it came to. */
#include "gc/trace/mark.h"

#include "gc/trace/marker.h"
#include "gc/trace/verify.h"

#include <sched.h>

/* In units of work. Waking a helper costs about as much as the first. */
#define WORK_BEFORE_HELP 32768
#define WORK_BETWEEN_REPORTS 8192
#define WORK_BETWEEN_LOOKS 512 /* at the clock */
/* The longest that a marker which gives way keeps a thread from its CPU. A yield costs a thirtieth of that.
 */
#define TURN_NS 10000
#define MOST_SPANS_SHARED 64
#define BUFFERED_ITEMS 256

static gc_object *marked_survivor(void *marking, gc_object *object)
{
    return gc_bitmap_test(((gc_marking *)marking)->marks, gc_encode(object)) ? object : NULL;
}

void gc_marking_init(gc_marking *marking, gc_spans *spans)
{
    marking->heap = spans->heap;
    marking->spans = spans;
    gc_discovered_init(&marking->discovered, spans->heap, (gc_liveness){marked_survivor, marking});
    gc_pool_init(&marking->pool);
    gc_lock_init(&marking->lock);
    marking->kernels = gc_choose_kernels();
}

void gc_marking_free(gc_marking *marking)
{
    for (gc_marker *marker = marking->idle_markers, *next; marker != NULL; marker = next) {
        next = marker->next_idle;
        gc_marker_destroy(marker);
    }
    gc_pool_free(&marking->pool);
    gc_discovered_free(&marking->discovered);
    gc_stack_free(&marking->roots);
}

/* ---- Objects that are noted now and marked later ---- */

typedef struct {
    gc_visitor visitor;
    gc_pool *pool;
    size_t count;
    uint64_t items[BUFFERED_ITEMS];
} mark_buffer;

static void flush_buffer(mark_buffer *buffer)
{
    gc_pool_add(buffer->pool, buffer->items, buffer->count);
    buffer->count = 0;
}

static void add_to_buffer(mark_buffer *buffer, gc_ref ref)
{
    buffer->items[buffer->count++] = GC_ITEM_UNSHADED | ref;
    if (buffer->count == BUFFERED_ITEMS)
        flush_buffer(buffer);
}

static void buffer_reference(gc_visitor *visitor, gc_ref *slot)
{
    add_to_buffer((mark_buffer *)visitor, *slot);
}

static void open_buffer(mark_buffer *buffer, gc_marking *marking)
{
    buffer->visitor = (gc_visitor){.reference = buffer_reference};
    buffer->pool = &marking->pool;
    buffer->count = 0;
}

void gc_mark_begin(gc_marking *marking, gc_extent extent, bool concurrent)
{
    marking->number++;
    marking->marks = extent == GC_COLLECT_YOUNG ? marking->spans->live : marking->spans->marks;
    gc_poke(&marking->concurrent, concurrent);
    gc_poke(&marking->gives_way, false);
    gc_poke(&marking->threads, 1);
    marking->counts = (gc_mark_counts){0};
    gc_stack *roots = &marking->roots;
    roots->count = 0;
    marking->stack_bytes = gc_snapshot_roots(marking->heap, roots);
    if (extent == GC_COLLECT_YOUNG)
        gc_snapshot_globals(marking->heap, extent, roots);
    else if ((marking->unread_globals = marking->heap->strong_globals.blocks) != NULL)
        gc_pool_add(&marking->pool, &(uint64_t){GC_ITEM_GLOBALS}, 1);
    for (size_t i = 0; i < roots->count; i++)
        roots->items[i] |= GC_ITEM_UNSHADED;
    gc_pool_add(&marking->pool, roots->items, roots->count);
}

void gc_mark_later(gc_marking *marking, const gc_ref *refs, size_t count)
{
    mark_buffer buffer;
    open_buffer(&buffer, marking);
    for (size_t i = 0; i < count; i++) {
        buffer.items[buffer.count] = GC_ITEM_UNSHADED | refs[i];
        buffer.count += !gc_bitmap_test(marking->marks, refs[i]);
        if (buffer.count == BUFFERED_ITEMS)
            flush_buffer(&buffer);
    }
    flush_buffer(&buffer);
}

bool gc_mark_finalizable(gc_marking *marking)
{
    mark_buffer buffer;
    open_buffer(&buffer, marking);
    bool found = gc_references_finalize(&marking->discovered, &buffer.visitor);
    flush_buffer(&buffer);
    return found;
}

/* ---- One thread's task ---- */

typedef struct {
    uint64_t budget;
    const bool *interrupt; /* NULL for a marker that stays to the end */
    unsigned helpers;      /* to call in */
    bool leads_gang;
    uint64_t work;
    uint64_t charged_ns; /* the thread's CPU time when it was last counted */
    uint64_t next_look_work, turn_end_ns;
} mark_task;

static gc_marker *borrow_marker(gc_marking *marking)
{
    GC_LOCKED(&marking->lock);
    gc_marker *marker = marking->idle_markers;
    if (marker == NULL)
        return gc_marker_create(marking);
    marking->idle_markers = marker->next_idle;
    return marker;
}

static void return_marker(gc_marking *marking, gc_marker *marker)
{
    GC_LOCKED(&marking->lock);
    marker->next_idle = marking->idle_markers;
    marking->idle_markers = marker;
}

/* Must come before the marker stops being busy: marking may be declared over at once. */
static void report(gc_marker *marker, mark_task *task)
{
    gc_add_counts(&marker->marking->counts, &marker->counts, sizeof marker->counts);
    task->work += marker->counts.work;
    marker->counts = (gc_mark_counts){0};
    gc_discovered_adopt(&marker->marking->discovered, &marker->discovered);
}

static void share(gc_marker *marker)
{
    if (marker->work.stack.count < 2)
        gc_span_queue_unload(marker, gc_min(gc_span_queue_length(&marker->queue) / 2, MOST_SPANS_SHARED));
    if (marker->work.stack.count >= 2)
        gc_pool_share(&marker->marking->pool, &marker->work);
}

static bool is_wide(const gc_marker *marker)
{
    size_t grey = marker->work.stack.count + gc_span_queue_length(&marker->queue);
    return grey >= GC_POOL_WIDE_ITEMS || !gc_pool_is_alone(&marker->marking->pool);
}

static void help(void *marking, unsigned worker)
{
    (void)worker;
    gc_mark_all(marking, 1);
}

static void call_helpers(gc_marking *marking, mark_task *task)
{
    task->leads_gang = gc_gang_open(&marking->heap->gang, task->helpers, help, marking);
    task->helpers = 0;
}

/* The kernel may queue a thread that wakes behind a marker for milliseconds, even beside an idle CPU. A lower
 * priority would prevent that too, but could not be raised again when the marking falls behind. */
static void give_way(const gc_marker *marker, mark_task *task)
{
    uint64_t work = task->work + marker->counts.work;
    if (work < task->next_look_work)
        return;
    task->next_look_work = work + WORK_BETWEEN_LOOKS;
    if (gc_clock_ns() < task->turn_end_ns)
        return;
    sched_yield();
    task->turn_end_ns = gc_clock_ns() + TURN_NS;
}

/* True if it ran out of work, false if it had to stop. */
static bool drain(gc_marker *marker, mark_task *task)
{
    gc_marking *marking = marker->marking;
    marker->marks = marking->marks;
    gc_span_queue_resume(&marker->queue, marking->number);
    for (;;) {
        marker->shared = gc_peek(&marking->concurrent) || !gc_pool_is_alone(&marking->pool);
        if (!gc_marker_step(marker))
            return true;
        if (GC_UNLIKELY(gc_pool_is_hungry(&marking->pool)))
            share(marker);
        if (task->interrupt != NULL &&
            (gc_peek(task->interrupt) || task->work + marker->counts.work >= task->budget))
            return false;
        if (task->interrupt == NULL && gc_peek(&marking->gives_way))
            give_way(marker, task);
        if (GC_LIKELY(marker->counts.work < WORK_BETWEEN_REPORTS))
            continue;
        report(marker, task);
        if (task->helpers > 0 && task->work >= WORK_BEFORE_HELP && is_wide(marker))
            call_helpers(marking, task);
    }
}

static void charge(gc_marking *marking, mark_task *task)
{
    uint64_t spent_ns = gc_thread_cpu_ns() - task->charged_ns;
    task->charged_ns += spent_ns;
    gc_count(&marking->heap->counters.mark_cpu_ns, spent_ns);
    if (task->interrupt != NULL)
        gc_count(&marking->assist_ns, spent_ns);
}

static void mark(gc_marking *marking, mark_task *task)
{
    task->charged_ns = gc_thread_cpu_ns();
    gc_marker *marker = borrow_marker(marking);
    gc_pool_join(&marking->pool);
    while (gc_pool_await(&marking->pool, &marker->work, task->interrupt == NULL)) {
        bool ran_out = drain(marker, task);
        report(marker, task);
        charge(marking, task);
        if (!ran_out) {
            gc_marker_unload(marker);
            gc_pool_leave(&marking->pool, &marker->work.stack);
            break;
        }
    }
    return_marker(marking, marker);
    if (task->leads_gang)
        gc_poke(&marking->threads, 1 + gc_gang_close(&marking->heap->gang));
    charge(marking, task);
}

void gc_mark_all(gc_marking *marking, unsigned threads)
{
    mark(marking, &(mark_task){.helpers = threads - 1});
}

uint64_t gc_mark_some(gc_marking *marking, uint64_t budget, const bool *interrupt)
{
    mark_task task = {.budget = budget, .interrupt = interrupt};
    mark(marking, &task);
    return task.work;
}

void gc_mark_stopped(gc_marking *marking)
{
    do
        gc_mark_all(marking, marking->heap->sizes.parallel_threads);
    while (gc_mark_finalizable(marking));
}

gc_mark_counts gc_mark_end(gc_marking *marking)
{
    gc_heap *heap = marking->heap;
    gc_verify_marks(heap, marking->discovered.liveness);
    gc_layouts_end_trace(&heap->layouts);
    gc_mark_counts counts = marking->counts;
    GC_LOCKED(&heap->counters.lock);
    heap->counters.totals.span_visits += counts.single_visits + counts.sparse_visits + counts.dense_visits;
    heap->counters.totals.span_visit_objects +=
        counts.single_visits + counts.sparse_objects + counts.dense_objects;
    return counts;
}

gc_mark_counts gc_mark_finish(gc_marking *marking, gc_extent extent)
{
    gc_mark_stopped(marking);
    gc_mark_counts counts = gc_mark_end(marking);
    gc_references_clear(&marking->discovered);
    gc_sweep_weak_globals(marking->heap, extent, marking->discovered.liveness);
    return counts;
}
