/* System.arraycopy. */
#ifndef VM_OBJECTS_ARRAY_COPY_H
#define VM_OBJECTS_ARRAY_COPY_H

#include "vm/vm.h"

typedef struct {
    gc_object *array;
    int32_t index;
} vm_array_position;

/* Never collects or throws. When it fails it has copied just what Java requires, and may be repeated. */
bool array_try_copy(vm_thread *thread, vm_array_position from, vm_array_position to, int32_t count);
/* Collects only when it throws. */
void array_copy(vm_thread *thread, vm_array_position from, vm_array_position to, int32_t count);

#endif
