/* What compiled code takes for granted about classes: see vm_assumption. */
#ifndef VM_LOADING_ASSUMPTIONS_H
#define VM_LOADING_ASSUMPTIONS_H

#include "vm/classes/class.h"

/* False if it no longer holds. If it breaks later, compiler_discard_unsound is called. */
bool assumption_rely_on(vm_assumption *assumption);

static inline bool assumption_holds(const vm_assumption *assumption)
{
    return __atomic_load_n(assumption, __ATOMIC_SEQ_CST) <= ASSUMPTION_RELIED_ON;
}

/* These two may collect. The second is for a new class, before any code can see it. */
void assumption_break(vm_thread *thread, vm_assumption *assumption);
void class_break_assumptions(vm_thread *thread, vm_class *class);

#endif
