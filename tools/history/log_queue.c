#include "tools/history/log_queue.h"

#include "tools/history/log_sizes.h"
#include "tools/history/readers.h"
#include <math.h>

void log_queue_add(log_queue *queue, json_t *event)
{
    g_queue_push_tail(&queue->events, event);
}

logged_pause *log_queue_add_pause(log_queue *queue, json_t *event, const log_record *end, bool follows_gap)
{
    logged_pause *pause = g_new(logged_pause, 1);
    *pause = (logged_pause){.event = event, .end = end, .last_lender = end, .follows_gap = follows_gap};
    log_queue_add(queue, event);
    g_queue_push_tail(&queue->pauses, pause);
    return pause;
}

logged_pause *log_queue_recent_pause(log_queue *queue, unsigned pauses_ago)
{
    return g_queue_peek_nth(&queue->pauses, queue->pauses.length - 1 - pauses_ago);
}

static void divide_sizes(logged_pause *pause, const logged_pause *previous, const logged_pause *next)
{
    if (pause->has_spaces || isnan(pause->end->before))
        return;
    bool follows_spaces = previous->has_spaces && !pause->follows_gap;
    divide_heap_sizes(pause->event, follows_spaces ? previous->event : NULL,
                      next != NULL && next->has_spaces ? next->event : NULL);
    pause->has_spaces = follows_spaces;
}

/* What the heap grew by between pauses. */
static void count_allocation(log_queue *queue, const logged_pause *pause)
{
    if (pause->follows_gap)
        queue->used_bytes = NAN;
    if (json_object_get(pause->event, "used_before") == NULL)
        return;
    if (!isnan(queue->used_bytes))
        queue->allocated_bytes = fmax(queue->allocated_bytes, 0) +
                                 fmax(spaces_total(pause->event, "used_before") - queue->used_bytes, 0);
    if (!isnan(queue->allocated_bytes))
        set_figure(pause->event, "allocated_bytes", queue->allocated_bytes);
    queue->used_bytes = spaces_total(pause->event, "used_after");
}

static void settle_first_pause(log_queue *queue)
{
    g_autofree logged_pause *pause = g_queue_pop_head(&queue->pauses);
    divide_sizes(pause, &queue->released, g_queue_peek_head(&queue->pauses));
    if (queue->counts_allocation)
        count_allocation(queue, pause);
    json_decref(queue->released.event);
    queue->released = *pause;
    json_incref(pause->event);
}

/* The first pause takes sizes from the second, which the next pause to end could still widen if it were the
 * last. */
static bool can_settle_first_pause(log_queue *queue, const log_record *reached)
{
    const logged_pause *first = g_queue_peek_nth(&queue->pauses, 0),
                       *second = g_queue_peek_nth(&queue->pauses, 1);
    return queue->pauses.length > 2 && first->last_lender <= reached && second->last_lender <= reached;
}

static void pass_on_settled_events(log_queue *queue)
{
    const logged_pause *unsettled = g_queue_peek_head(&queue->pauses);
    while (g_queue_peek_head(&queue->events) != (unsettled != NULL ? unsettled->event : NULL)) {
        g_autoptr(json_t) event = g_queue_pop_head(&queue->events);
        history_add_event(queue->history, event);
    }
}

void log_queue_release(log_queue *queue, const log_record *reached)
{
    while (can_settle_first_pause(queue, reached))
        settle_first_pause(queue);
    pass_on_settled_events(queue);
}

void log_queue_finish(log_queue *queue)
{
    while (queue->pauses.length > 0)
        settle_first_pause(queue);
    pass_on_settled_events(queue);
    g_clear_pointer(&queue->released.event, json_decref);
}
