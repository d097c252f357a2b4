/* One thread's random object graph, kept twice: in the heap, and in a model that no collector touches. */
#ifndef TESTS_GC_MODEL_H
#define TESTS_GC_MODEL_H

#include "tests/gc/host.h"

typedef struct model model;

/* After host_start, before any model is made. One of them gets the pinned owner. */
void model_create_layouts(gc_object *owner);
/* On the thread that owns `mutator`. */
model *model_create(gc_mutator *mutator, uint64_t seed);
void model_destroy(model *self);
/* One random change. */
void model_step(model *self);
/* Fails the test unless heap and model agree. */
void model_compare(model *self);
uint64_t model_random(model *self, uint64_t bound);

#endif
