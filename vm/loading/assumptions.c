#include "vm/loading/assumptions.h"

static bool move(vm_assumption *assumption, vm_assumption from, vm_assumption to)
{
    return __atomic_compare_exchange_n(assumption, &from, to, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
}

bool assumption_rely_on(vm_assumption *assumption)
{
    move(assumption, ASSUMPTION_HOLDS, ASSUMPTION_RELIED_ON);
    return assumption_holds(assumption);
}

/* A thread that finds another in the middle of this must not go on before the code is gone, so it helps. */
void assumption_break(vm_thread *thread, vm_assumption *assumption)
{
    if (__atomic_load_n(assumption, __ATOMIC_SEQ_CST) == ASSUMPTION_BROKEN ||
        move(assumption, ASSUMPTION_HOLDS, ASSUMPTION_BROKEN))
        return;
    move(assumption, ASSUMPTION_RELIED_ON, ASSUMPTION_BREAKING);
    compiler_discard_unsound(thread);
    __atomic_store_n(assumption, ASSUMPTION_BROKEN, __ATOMIC_SEQ_CST);
}

void class_break_assumptions(vm_thread *thread, vm_class *class)
{
    vm_class *super = class->super;
    if (!super || class_is_interface(class))
        return;
    assumption_break(thread, &super->has_no_subclass);
    for (uint32_t slot = 0; slot < super->vtable_length; slot++)
        if (class->vtable[slot] != super->vtable[slot])
            assumption_break(thread, &super->vtable[slot]->is_never_overridden);
    for (vm_class *above = class; class->has_finalizer && above; above = above->super)
        assumption_break(thread, &above->has_no_finalizer_below);
}
