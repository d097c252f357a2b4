/* Why an object is alive: a chain of strong references from a root. */
#ifndef VM_INSPECT_ROOT_PATHS_H
#define VM_INSPECT_ROOT_PATHS_H

#include "vm/vm.h"

/* Hears each step, from the root on: "static Shop.ORDERS", "java.util.ArrayList.elementData" ... */
typedef void path_step_fn(void *data, size_t target_index, const char *step);

/* With the world stopped. Finds the shortest path from a class, or if there is none from any root. A run of
 * equal steps is told once, and the middle of a long path is left out. */
void root_paths_find(gc_object *const *targets, size_t count, path_step_fn *hear, void *data);

#endif
