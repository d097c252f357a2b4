/* How many objects of each class the roots reach. */
#ifndef VM_INSPECT_HISTOGRAM_H
#define VM_INSPECT_HISTOGRAM_H

#include "vm/vm.h"

/* In HotSpot's columns, the most bytes first. Writing to `out` must not block. */
void histogram_print(vm_thread *thread, bool collects_first, FILE *out);

#endif
