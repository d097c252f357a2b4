/* When a cycle of `span` should start and end, by Go's rules.
 *
 * The goal is the heap's size when marking should end: what the last cycle marked, plus GCPercent of what
 * it found live and of what the threads and their stacks cost it. (Go counts the objects born during the
 * cycle as found live; we do not.) It is at least -Xms, within the soft limit, and under -Xmx. The trigger
 * comes earlier by as much as recent cycles say the program will allocate meanwhile. In between, marking must
 * keep up with a straight line from the trigger to the goal, and a thread that allocates while it lags has to
 * help.
 *
 * Everything here changes only in pauses. */
#ifndef GC_COLLECTORS_SPAN_PACER_H
#define GC_COLLECTORS_SPAN_PACER_H

#include "gc/trace/mark.h"

#define GC_PACER_MEMORY 4

typedef struct {
    const gc_marking *marking;
    size_t goal_bytes, trigger_bytes;
    size_t traced_bytes;                  /* what the last cycle marked, less what was born marked */
    size_t stack_bytes, last_stack_bytes; /* what each of the last two had to walk, and the last alone */

    /* The cycle under way. */
    unsigned allocating_threads;
    size_t start_bytes;
    size_t end_bytes, last_bytes; /* where marking should end, and where it must */
    size_t unused_bytes;          /* in spans, but in no object */
    size_t waste_bytes;           /* the same, but not raised by a forced cycle */
    uint64_t expected_work;

    /* Bytes allocated for each unit of work done in the background, in recent cycles. */
    double allocation_rates[GC_PACER_MEMORY];

    /* Fills with the collector's time and drains with the program's. As it overflows the goal gives way, so
     * the collector takes about half the CPU at most, unless -Xmx leaves it no choice. */
    uint64_t bucket_ns;
    uint64_t process_ns, collector_ns; /* when it was last filled */
} gc_pacer;

typedef struct {
    size_t marked_bytes, allocated_bytes; /* the second, during marking, is part of the first */
    uint64_t work, assisted_work;
    uint64_t waited_ns; /* by mutators that had to help, and could not */
} gc_pacer_input;

void gc_pacer_init(gc_pacer *pacer, const gc_marking *marking);
void gc_pacer_begin(gc_pacer *pacer, gc_heap *heap, bool forced);
/* The work to be done before the heap may grow to `used_bytes`; UINT64_MAX for all of it. */
uint64_t gc_pacer_debt(const gc_pacer *pacer, size_t used_bytes, uint64_t work_done);
/* A marking that would owe nothing even after so much more allocation is well ahead. */
size_t gc_pacer_lead_bytes(const gc_pacer *pacer);
/* Whether the spans had much room left unused when the last cycle began. */
bool gc_pacer_finds_sparse(const gc_pacer *pacer, const gc_heap *heap);
void gc_pacer_end(gc_pacer *pacer, gc_heap *heap, gc_pacer_input cycle);

#endif
