/* What the natives of reflection and java.lang.invoke share: small Java objects made from class metadata. */
#ifndef VM_REFLECT_MIRRORS_H
#define VM_REFLECT_MIRRORS_H

#include "vm/classes/known.h"
#include "vm/objects/object.h"
#include "vm/threads/thread.h"

/* Holds `object` in the innermost scope of `thread`. */
#define HOLD(object) gc_hold(thread->mutator, object)

static inline gc_object *mirror_of(const vm_class *class)
{
    return class ? class->mirror : NULL;
}

static inline vm_class *class_argument(vm_value argument)
{
    return argument.ref ? class_from_mirror(argument.ref) : NULL;
}

static inline gc_object *element_at(const gc_object *array, uint32_t index)
{
    return gc_load(ARRAY_ELEMENTS(gc_ref, array) + index);
}

/* Takes a handle so that `value` may be a call that collects. */
static inline void element_set(vm_thread *thread, gc_handle array, uint32_t index, gc_object *value)
{
    gc_store(thread->mutator, ARRAY_ELEMENTS(gc_ref, *array) + index, value);
}

/* A dotted name as the VM spells it, for the caller to free. NULL gives NULL. Never collects. */
char *string_to_slashed(const gc_object *string);

/* The class's own attribute; absent in arrays and primitives. */
bc_bytes class_attribute(const vm_class *class, const char *name);

/* All of these give NULL once an exception is pending, so that a series needs one check at its end. */
gc_object *mirror_array(vm_thread *thread, vm_class *const *classes, uint32_t count);
gc_object *mirror_of_type(vm_thread *thread, const vm_class *from, const char *type);
gc_object *parameter_mirrors(vm_thread *thread, const vm_class *from, const char *descriptor);
/* A byte[] of the attribute's body, and the text of the Signature attribute. NULL also when absent. */
gc_object *attribute_bytes(vm_thread *thread, const vm_class *class, bc_attributes attributes,
                           const char *name);
gc_object *generic_signature(vm_thread *thread, const vm_class *class, bc_attributes attributes);
gc_object *class_name_string(vm_thread *thread, vm_class *class); /* as Class.getName */

#endif
