/* Selecting the method that a virtual, interface or special call runs. */
#ifndef VM_LOADING_DISPATCH_H
#define VM_LOADING_DISPATCH_H

#include "vm/classes/class.h"

/* Whether a virtual or interface call of `method` can reach any other. */
bool method_needs_dispatch(const vm_method *method);
/* What a virtual or interface call of `method` runs on an instance of `class` (JVMS 5.4.6). Collects only
 * when it throws. */
vm_method *method_select(vm_thread *thread, vm_class *class, vm_method *method);
/* What it will select unless it throws, for a method that needs dispatch and a subtype of its owner. */
vm_method *method_foresee(const vm_class *class, const vm_method *method);
void throw_abstract_method(vm_thread *thread, const vm_class *receiver, const vm_method *method);

/* Call sites share selectors, so that the receivers' caches stay short. Never collects. */
const vm_selector *selector_for(vm_selector_kind kind, vm_class *receiver_type, vm_method *method);
/* As method_select, having checked the receiver's class. */
vm_method *selector_select(vm_thread *thread, vm_class *class, const vm_selector *selector);

static inline vm_method *class_cached_selection(const vm_class *class, const void *key, uint32_t hash)
{
    const vm_selection *selection =
        __atomic_load_n(&class->selections[hash % CLASS_SELECTION_BUCKETS], __ATOMIC_ACQUIRE);
    for (; LIKELY(selection); selection = selection->next)
        if (LIKELY(selection->key == key))
            return selection->selected;
    return NULL;
}

/* What method_select has found before for an interface's method, or NULL. */
static inline vm_method *method_cached_selection(const vm_class *class, const vm_method *method)
{
    return class_cached_selection(class, method, method->hash);
}

static inline vm_method *selector_cached_selection(const vm_class *class, const vm_selector *selector)
{
    return class_cached_selection(class, selector, selector->hash);
}

/* What invokespecial in `caller` runs, given the class that it names and the method that resolves to.
 * Without a thread it gives NULL instead of throwing. */
vm_method *method_select_special(vm_thread *thread, const vm_class *caller, vm_class *named,
                                 vm_method *method);
/* Room enough for the vtable of the class that `file` will become. */
uint32_t vtable_most_length(const vm_class *super, const bc_class *file);
/* Returns a final method that the class tries to override, or NULL. */
const vm_method *class_build_vtable(vm_class *class);

#endif
