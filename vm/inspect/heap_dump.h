/* Heap dumps in HPROF, of all that the roots reach. */
#ifndef VM_INSPECT_HEAP_DUMP_H
#define VM_INSPECT_HEAP_DUMP_H

#include "vm/vm.h"

/* The file must be new, and only its owner can read it. Collecting first clears the weak references to what
 * is dead. Returns 0, or an errno having left no file. Allocates nothing on the heap, and throws nothing. */
int heap_dump(vm_thread *thread, const char *path, bool collects_first);
/* The same, with HotSpot's messages about it. */
void heap_dump_and_tell(vm_thread *thread, const char *path, bool collects_first, FILE *out);

#endif
