/* Selecting the method that a call runs.
 *
 * Methods that classes declare go through the vtable. Methods that interfaces declare, whatever instruction
 * calls them, are selected by name on first use and cached in the receiver's class. The verifier lets any
 * object pass for an interface, so that first use is also when the receiver is checked. */
#include "vm/loading/dispatch.h"
#include "vm/loading/access.h"
#include "vm/loading/constraints.h"
#include "vm/loading/metaspace.h"
#include <string.h>

static bool is_virtual(const vm_method *method)
{
    return !(method->access & (BC_ACC_STATIC | BC_ACC_PRIVATE)) && method->name[0] != '<';
}

bool method_needs_dispatch(const vm_method *method)
{
    return is_virtual(method) && !((method->access | method->owner->access) & BC_ACC_FINAL);
}

static bool same_signature(const vm_method *a, const vm_method *b)
{
    return a->hash == b->hash && strcmp(a->name, b->name) == 0 && strcmp(a->descriptor, b->descriptor) == 0;
}

static bool is_visible_to(const vm_method *method, const vm_class *subclass)
{
    return method->access & (BC_ACC_PUBLIC | BC_ACC_PROTECTED) ||
           classes_share_package(method->owner, subclass);
}

/* Overriding is transitive (JVMS 5.4.5), so any method that has held the slot may open it. */
static bool may_override(const vm_class *class, uint32_t slot)
{
    for (const vm_class *super = class->super; super && slot < super->vtable_length; super = super->super)
        if (is_visible_to(super->vtable[slot], class))
            return true;
    return false;
}

static const vm_method *final_method_under(const vm_method *method)
{
    for (const vm_class *super = method->owner->super; super; super = super->super) {
        const vm_method *other = class_declared_method(super, method->name, method->descriptor);
        if (other && other->access & BC_ACC_FINAL && is_virtual(other) && is_visible_to(other, method->owner))
            return other;
    }
    return NULL;
}

uint32_t vtable_most_length(const vm_class *super, const bc_class *file)
{
    uint32_t length = super ? super->vtable_length : 0;
    for (uint32_t i = 0; !(file->access & (BC_ACC_FINAL | BC_ACC_INTERFACE)) && i < file->method_count; i++)
        length += !(file->methods[i].access & (BC_ACC_STATIC | BC_ACC_PRIVATE | BC_ACC_FINAL));
    return length;
}

const vm_method *class_build_vtable(vm_class *class)
{
    uint32_t inherited = class->vtable_length = class->super ? class->super->vtable_length : 0;
    for (uint32_t slot = 0; slot < inherited; slot++)
        class->vtable[slot] = class->super->vtable[slot];

    for (vm_method *method = class->methods; method < class->methods + class->method_count; method++) {
        if (!is_virtual(method))
            continue;
        const vm_method *final = class->is_foreign ? final_method_under(method) : NULL;
        if (final)
            return final;
        if (class_is_interface(class))
            continue;
        for (uint32_t slot = 0; slot < inherited; slot++) {
            if (same_signature(class->vtable[slot], method) && may_override(class, slot)) {
                class->vtable[slot] = method;
                method->vtable_index = (int32_t)slot;
            }
        }
        if (method->vtable_index == METHOD_NO_VTABLE_INDEX && method_needs_dispatch(method)) {
            method->vtable_index = (int32_t) class->vtable_length;
            class->vtable[class->vtable_length++] = method;
        }
    }
    return NULL;
}

void throw_abstract_method(vm_thread *thread, const vm_class *receiver, const vm_method *method)
{
    AUTO_FREE char *name = class_java_name(receiver), *owner = class_java_name(method->owner);
    AUTO_FREE char *signature = signature_java_name(NULL, method->name, method->descriptor);
    throw_new(thread, "AbstractMethodError",
              "Receiver class %s does not define or inherit an implementation of the resolved method "
              "'abstract %s' of %s %s.",
              name, signature, class_is_interface(method->owner) ? "interface" : "abstract class", owner);
}

/* The nearest instance method with this signature in the class or above it, else its one default method. */
static vm_method *select_by_name(vm_thread *thread, const vm_class *class, const vm_method *method,
                                 uint16_t skipped_flags)
{
    for (const vm_class *holder = class; holder; holder = holder->super) {
        vm_method *found = class_declared_method(holder, method->name, method->descriptor);
        if (found && !(found->access & skipped_flags))
            return found;
    }
    vm_interface_methods found = class_interface_methods(class, method->name, method->descriptor);
    if (thread && found.conflicting)
        throw_new(thread, "IncompatibleClassChangeError", "Conflicting default methods: %s.%s %s.%s",
                  found.concrete->owner->name, method->name, found.conflicting->owner->name, method->name);
    else if (thread && !found.concrete)
        throw_abstract_method(thread, class, method);
    return found.conflicting ? NULL : found.concrete;
}

static bool check_receiver(vm_thread *thread, vm_class *class, const vm_selector *selector)
{
    if (class_is_subtype(class, selector->receiver_type))
        return true;
    AUTO_FREE char *name = class_java_name(class), *interface = class_java_name(selector->receiver_type);
    if (selector->kind == SELECT_SPECIAL)
        throw_new(thread, "IllegalAccessError",
                  "Receiver class %s must be the current class or a subtype of interface %s", name,
                  interface);
    else
        throw_new(thread, "IncompatibleClassChangeError",
                  "Class %s does not implement the requested interface %s", name, interface);
    return false;
}

static vm_method *select_uncached(vm_thread *thread, vm_class *class, const vm_selector *selector)
{
    vm_method *method = selector->method;
    if (!check_receiver(thread, class, selector))
        return NULL;
    if (selector->kind == SELECT_SPECIAL || !method_needs_dispatch(method))
        return method;
    vm_method *selected = select_by_name(thread, class, method, BC_ACC_STATIC | BC_ACC_PRIVATE);
    if (selected && selector->kind == SELECT_INTERFACE && !(selected->access & BC_ACC_PUBLIC)) {
        AUTO_FREE char *name = signature_java_name(class, selected->name, selected->descriptor);
        throw_new(thread, "IllegalAccessError", "'%s'", name);
        return NULL;
    }
    return selected && constraints_impose(thread, selected->owner, method->owner, method->name,
                                          method->descriptor)
               ? selected
               : NULL;
}

static vm_method *select_cached(vm_thread *thread, vm_class *class, const vm_selector *selector,
                                const void *key)
{
    vm_method *selected = class_cached_selection(class, key, selector->hash);
    if (!selected && (selected = select_uncached(thread, class, selector))) {
        const vm_selection **bucket = &class->selections[selector->hash % CLASS_SELECTION_BUCKETS];
        vm_selection *selection = METASPACE_NEW(class, vm_selection, 1);
        *selection = (vm_selection){key, selected, __atomic_load_n(bucket, __ATOMIC_ACQUIRE)};
        /* Losing a racing thread's entry costs only another search. */
        __atomic_store_n(bucket, selection, __ATOMIC_RELEASE);
    }
    return selected;
}

vm_method *method_select(vm_thread *thread, vm_class *class, vm_method *method)
{
    if (!method_needs_dispatch(method))
        return method;
    if (method->vtable_index != METHOD_NO_VTABLE_INDEX)
        return class->vtable[method->vtable_index];
    const vm_selector selector = {method->hash, SELECT_INTERFACE, method->owner, method, NULL};
    return select_cached(thread, class, &selector, method);
}

/* Racing threads may make two alike, which is harmless. */
const vm_selector *selector_for(vm_selector_kind kind, vm_class *receiver_type, vm_method *method)
{
    const vm_selector *first = __atomic_load_n(&receiver_type->selectors, __ATOMIC_ACQUIRE);
    for (const vm_selector *known = first; known; known = known->next)
        if (known->method == method && known->kind == kind)
            return known;
    vm_selector *made = METASPACE_NEW(receiver_type, vm_selector, 1);
    *made = (vm_selector){method->hash + name_hash(receiver_type->name), kind, receiver_type, method, first};
    __atomic_store_n(&receiver_type->selectors, made, __ATOMIC_RELEASE);
    return made;
}

vm_method *selector_select(vm_thread *thread, vm_class *class, const vm_selector *selector)
{
    return select_cached(thread, class, selector, selector);
}

vm_method *method_foresee(const vm_class *class, const vm_method *method)
{
    return method->vtable_index != METHOD_NO_VTABLE_INDEX
               ? class->vtable[method->vtable_index]
               : select_by_name(NULL, class, method, BC_ACC_STATIC | BC_ACC_PRIVATE);
}

vm_method *method_select_special(vm_thread *thread, const vm_class *caller, vm_class *named,
                                 vm_method *method)
{
    if (method->name[0] == '<' || method->access & BC_ACC_PRIVATE)
        return method;
    bool names_superclass =
        !class_is_interface(named) && named != caller && class_is_subtype((vm_class *)caller, named);
    return select_by_name(thread, names_superclass ? caller->super : named, method, BC_ACC_STATIC);
}
