/* Finding the C code of a method. */
#ifndef VM_NATIVES_NATIVES_H
#define VM_NATIVES_NATIVES_H

#include "vm/classes/class.h"

/* A native of a boot class that the interpreter calls directly. It wins over libjava's and RegisterNatives.
 * A table of them ends with a zeroed row. */
typedef struct {
    const char *class, *name;
    const char *descriptor; /* NULL matches any */
    vm_native function;
} vm_native_entry;

extern const vm_native_entry thread_natives[];

/* Opens libjava. */
void natives_start(void);
/* Sets method->native, or throws UnsatisfiedLinkError. */
bool native_bind(vm_thread *thread, vm_method *method);

vm_intrinsic intrinsic_find(const vm_method *method); /* NULL for most */

/* Wakes the Reference Handler and sets SoftReference's clock. Called as gc_host.on_collected is. */
void references_collected(void);
/* Starts what serves signals, once the class library is up. */
bool signals_start(vm_thread *thread);

#endif
