/* Which objects the program can still reach. All of this needs the world stopped, and none of it collects.
 *
 * It starts from the roots rather than walking the spaces, so it is the same under every collector, in any
 * phase of a cycle, and never reads a dead object. */
#ifndef VM_INSPECT_REACHABLE_H
#define VM_INSPECT_REACHABLE_H

#include "vm/vm.h"

/* A set of objects, as a bit for each place where one may start. All zeroes is empty. */
typedef struct {
    uint64_t **chunks;
} object_bits;

bool object_bits_has(const object_bits *set, const void *address); /* which may be any number */
bool object_bits_add(object_bits *set, const gc_object *object);   /* false if it was there */
void object_bits_for_each(const object_bits *set, gc_object_fn *visit, void *data);
void object_bits_free(object_bits *set);

#define OBJECT_BITS(name) object_bits name __attribute__((cleanup(object_bits_free)))

typedef enum { REACH_STRONGLY, REACH_THROUGH_REFERENTS } reach_kind;
object_bits objects_reachable(vm_thread *thread, reach_kind kind);

#endif
