/* The accounted memory of class metadata. Each class has an arena, freed when the class is unloaded.
 *
 * The boot loader's named classes are not counted. HotSpot maps most of them from its shared archive, outside
 * Metaspace, and limits that were chosen for it leave no room for them. */
#ifndef VM_LOADING_METASPACE_H
#define VM_LOADING_METASPACE_H

#include "bytecode/arena.h"
#include "vm/vm.h"

/* Zeroed. Takes class_lock and never fails: the limit is enforced when a class is defined. */
void *metaspace_allocate(vm_class *class, size_t size_bytes);
#define METASPACE_NEW(class, type, count) ((type *)metaspace_allocate(class, sizeof(type) * (size_t)(count)))
/* The same, in an arena other than the class's own. */
void *metaspace_allocate_in(const vm_class *class, bc_arena *arena, size_t size_bytes);

const char *metaspace_copy_text(vm_class *class, const char *text);

size_t metaspace_used_bytes(void);
size_t metaspace_peak_bytes(void);
size_t metaspace_exempt_bytes(void); /* what those two leave out */

/* Makes room for a class file, unloading classes if need be, or throws OutOfMemoryError. */
bool metaspace_make_room(vm_thread *thread, size_t size_bytes);
/* Accounts for memory that was taken outside metaspace_allocate, or is about to be freed. */
void metaspace_account(bool is_exempt, ptrdiff_t change_bytes);

#endif
