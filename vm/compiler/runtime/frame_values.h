/* What the interpreter's slots would hold, in the frames that a compiled frame stands for. */
#ifndef VM_COMPILER_RUNTIME_FRAME_VALUES_H
#define VM_COMPILER_RUNTIME_FRAME_VALUES_H

#include "vm/compiler/runtime/compiled_frame.h"

typedef struct {
    compiled_frame frame;
    const site_datum *virtuals;
    const site_datum *of_scopes; /* one for each slot of each scope, from the youngest */
    uint32_t virtual_count;
    gc_object **objects; /* the caller gives room for what the virtual ones become */
} frame_values;

frame_values frame_values_of(compiled_frame frame);
/* Makes the objects, but does not lock them. They are good until the next collection. May collect, so the
 * frame must still be on the stack. False, with nothing thrown, if the heap is full. */
bool virtuals_materialise(vm_thread *thread, const frame_values *values);
uint32_t virtual_lock_count(const frame_values *values, uint32_t index);
vm_value frame_value(const frame_values *values, site_datum where);

#endif
