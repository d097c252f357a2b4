/* A toy host: one heap, one mutator, a few layouts, and a record of the collector's events. */
#ifndef TESTS_GC_HOST_H
#define TESTS_GC_HOST_H

#include <check.h>
#include <tenure/gc.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define COUNT(array) (sizeof(array) / sizeof *(array))

typedef struct {
    gc_object header;
    gc_ref left, right;
    uint64_t value;
} node;

typedef struct {
    gc_object header;
    gc_ref referent, link, inactive;
    int64_t used_ms;
} reference;

typedef struct {
    gc_object header;
    void *address;
} pointer;

typedef struct {
    gc_heap *heap;
    gc_mutator *mutator;
    gc_layout *node, *bytes, *array, *pointer;
    gc_layout *references[GC_PHANTOM + 1]; /* by strength */
    gc_object *root;                       /* reported twice by trace_mutator */
    void (*on_pause_begin)(void);          /* may be NULL */
    void (*on_ages)(void);                 /* likewise */
    gc_event last[GC_EVENT_TYPES];
    unsigned event_counts[GC_EVENT_TYPES];
} toy_host;

extern toy_host host;

/* A fixed-size heap that verifies itself; `young_bytes` may be 0. */
gc_config heap_of(gc_collector collector, size_t heap_bytes, size_t young_bytes);
void host_start(gc_config config);
/* The teardown of every test case. */
void host_stop(void);
TCase *host_case(Suite *suite, const char *name);
/* The collectors that collect: all but GC_NONE. */
#define COLLECTING_COUNT (GC_COLLECTOR_COUNT - 1)
#define collecting(index) ((gc_collector)((index) + ((index) >= GC_NONE)))
/* Runs a test with `_i` as each of those. */
#define add_for_each(tcase, test)                  \
    (tcase_add_loop_test(tcase, test, 0, GC_NONE), \
     tcase_add_loop_test(tcase, test, GC_NONE + 1, GC_COLLECTOR_COUNT))
/* The list ends with NULL. Returns an exit status. */
int run_suites(Suite **suites);
/* A seeded random number below `bound`. */
uint64_t pick(uint64_t *state, uint64_t bound);

/* These fail the test if the heap is full. */
gc_handle hold_node(uint64_t value);
gc_handle hold_bytes(size_t length);
gc_handle hold_array(size_t length);
gc_handle hold_reference(gc_strength strength, gc_handle referent);
/* Puts a new node, holding `payload`, at the head of a list. False if the heap is full. */
bool push_node(gc_handle list, gc_object *payload);
size_t list_length(gc_handle list);

gc_ref *elements(gc_handle array);
void collect_young(void);
void collect_all(void);
void make_garbage(size_t bytes);
gc_stats stats(void);

static inline node *as_node(gc_object *object)
{
    return (node *)object;
}

Suite *config_suite(void);
Suite *layout_suite(void);
Suite *ageing_suite(void);
Suite *references_suite(void);
Suite *memory_suite(void);
Suite *precision_suite(void);
Suite *cycle_suite(void);
Suite *early_free_suite(void);
Suite *internals_suite(void);
Suite *kernels_suite(void);
Suite *limits_suite(void);
Suite *unrooted_suite(void);
Suite *costs_suite(void);
Suite *semi_suite(void);
Suite *nursery_suite(void);
Suite *walk_suite(void);

#endif
