/* The collectors' hooks for profilers, through the public header alone. */
#include "tests/run_tests.h"

#include <tenure/gc.h>

#define MIB ((size_t)1 << 20)

typedef struct {
    gc_object header;
    gc_ref left, right;
} pair;

static gc_heap *heap;
static gc_mutator *mutator;
static gc_layout *layouts[2], *bytes_layout; /* the first two are alike, and so share a buffer */
static gc_census *census;
static size_t mean_bytes, sample_count, weights[3];

static size_t on_sample(void *data, gc_handle object, size_t weight_bytes)
{
    (void)data;
    uint32_t id = gc_object_layout_id(*object);
    weights[id == gc_layout_id(layouts[0]) ? 0 : id == gc_layout_id(layouts[1]) ? 1 : 2] += weight_bytes;
    if (++sample_count % 1000 == 0)
        gc_collect(mutator, GC_COLLECT_ALL, "Test");
    return mean_bytes;
}

static void on_event(void *data, const gc_event *event)
{
    (void)data;
    if (census != NULL && event->type == GC_EVENT_CYCLE)
        gc_census_take(census);
}

static void start(gc_collector collector, size_t mean)
{
    static const uint32_t offsets[] = {offsetof(pair, left), offsetof(pair, right)};
    gc_config config = gc_config_default();
    config.collector = collector;
    config.concurrent_mark = false;
    config.max_heap_bytes = config.initial_heap_bytes = collector == GC_NONE ? 128 * MIB : 8 * MIB;
    const char *error;
    heap = gc_heap_create(
        &config, &(gc_host){.on_sample = mean != 0 ? on_sample : NULL, .on_event = on_event}, &error);
    for (int i = 0; i < 2; i++)
        layouts[i] =
            gc_layout_create(heap, &(gc_layout_spec){.fields = {sizeof(pair), 2, offsets, 0, NULL, 0, NULL}});
    bytes_layout = gc_layout_create(heap, &(gc_layout_spec){.element = &(gc_shape){.size_bytes = 1}});
    mutator = gc_mutator_attach(heap, NULL);
    mean_bytes = mean;
    sample_count = weights[0] = weights[1] = weights[2] = 0;
}

static void stop(void)
{
    if (census != NULL)
        gc_census_destroy(census);
    census = NULL;
    gc_mutator_detach(mutator);
    gc_heap_destroy(heap);
}

static void allocate_in_turn(size_t rounds, uint32_t array_length)
{
    for (size_t i = 0; i < rounds; i++) {
        ck_assert(gc_allocate(mutator, layouts[0]) != NULL && gc_allocate(mutator, layouts[1]) != NULL);
        if (i % 1000 == 0)
            ck_assert_ptr_nonnull(gc_allocate_array(mutator, bytes_layout, array_length));
    }
}

START_TEST(an_interval_of_one_takes_every_object)
{
    for (gc_collector collector = GC_GEN; collector <= GC_NONE; collector++) {
        start(collector, 1);
        allocate_in_turn(5000, 1988);
        ck_assert_uint_eq(sample_count, 10005);
        ck_assert_uint_eq(weights[0], 5000 * sizeof(pair));
        ck_assert_uint_eq(weights[2], 5 * (size_t)2000);
        stop();
    }
}
END_TEST

START_TEST(samples_do_not_fall_in_step_with_a_loop)
{
    for (gc_collector collector = GC_GEN; collector <= GC_NONE; collector++) {
        start(collector, 1024);
        allocate_in_turn(200000, 39988);
        double each_bytes = 200000.0 * sizeof(pair);
        ck_assert_double_eq_tol((double)weights[0], each_bytes, 0.05 * each_bytes);
        ck_assert_double_eq_tol((double)(weights[0] + weights[1]), 2 * each_bytes, 0.02 * each_bytes);
        ck_assert_uint_eq(weights[2], 200 * (size_t)40000);
        ck_assert_uint_lt(sample_count, 7000);
        stop();
    }
}
END_TEST

static gc_object *attach_child(gc_object *parent)
{
    gc_object *child = gc_allocate(mutator, layouts[0]);
    gc_store(mutator, &((pair *)parent)->left, child);
    return child;
}

START_TEST(garbage_takes_the_age_of_its_oldest_keeper)
{
    start(GC_SPAN, 0);
    census = gc_census_create(heap);
    gc_collect(mutator, GC_COLLECT_ALL, "Test");
    gc_object *oldest = gc_allocate(mutator, layouts[0]);
    gc_global root = gc_global_create(mutator, oldest);
    gc_collect(mutator, GC_COLLECT_ALL, "Test");
    gc_object *middle = attach_child(oldest);
    gc_collect(mutator, GC_COLLECT_ALL, "Test");
    gc_object *newest = attach_child(middle), *loner = gc_allocate(mutator, layouts[0]);
    gc_store(mutator, &((pair *)loner)->left, newest);
    gc_global_destroy(mutator, root);
    gc_collect(mutator, GC_COLLECT_ALL, "Test");

    ck_assert_uint_eq(gc_census_keeper(census, oldest), 1);
    ck_assert_uint_eq(gc_census_keeper(census, middle), 1);
    ck_assert_uint_eq(gc_census_keeper(census, newest), 1);
    ck_assert_uint_eq(gc_census_keeper(census, loner), UINT32_MAX);
    stop();
}
END_TEST

RUN_TESTS("sampling", an_interval_of_one_takes_every_object, samples_do_not_fall_in_step_with_a_loop,
          garbage_takes_the_age_of_its_oldest_keeper)
