#include "vm/objects/object.h"
#include "vm/classes/known.h"
#include "vm/objects/array_copy.h"
#include "vm/objects/steps.h"
#include "vm/objects/strings.h"

enum { LONGEST_ARRAY = INT32_MAX - 2 }; /* as in HotSpot */

static gc_object *allocate(vm_thread *thread, const vm_class *class, uint32_t length)
{
    gc_object *object = class->component ? gc_allocate_array(thread->mutator, class->layout, length)
                                         : gc_allocate(thread->mutator, class->layout);
    if (!object)
        throw_heap_exhausted(thread);
    return object;
}

gc_object *object_register_finalizer(vm_thread *thread, gc_object *object)
{
    if (!object || LIKELY(!class_of(object)->has_finalizer))
        return object;
    GC_SCOPE(thread->mutator);
    gc_handle held = gc_hold(thread->mutator, object);
    call_exact(thread, KNOWN_METHOD(thread, "java/lang/ref/Finalizer", "register", "(Ljava/lang/Object;)V"),
               held);
    return thread->exception ? NULL : *held;
}

bool class_check_instantiable(vm_thread *thread, const vm_class *class, const char *failure)
{
    if (class->layout && !class->component && class != vm.class_class)
        return true;
    AUTO_FREE char *name = class_java_name(class);
    throw_new(thread, failure, "%s", name);
    return false;
}

gc_object *object_new(vm_thread *thread, vm_class *class)
{
    if (!class || !class_check_instantiable(thread, class, "InstantiationException") ||
        !class_initialize(thread, class))
        return NULL;
    return allocate(thread, class, 0);
}

gc_object *object_new_unconstructed(vm_thread *thread, vm_class *class)
{
    return class == vm.string_class ? string_from_utf8(thread, "") : object_new(thread, class);
}

bool array_check_length(vm_thread *thread, int32_t length)
{
    if (length < 0)
        throw_new(thread, "NegativeArraySizeException", "%d", length);
    return length >= 0;
}

gc_object *array_new(vm_thread *thread, vm_class *array_class, int32_t length)
{
    if (!array_class || !array_check_length(thread, length))
        return NULL;
    if (length > LONGEST_ARRAY) {
        throw_out_of_memory(thread, "Requested array size exceeds VM limit");
        return NULL;
    }
    return allocate(thread, array_class, (uint32_t)length);
}

gc_object *array_new_of(vm_thread *thread, vm_class *component, int32_t length)
{
    return component ? array_new(thread, class_array_of(thread, component), length) : NULL;
}

gc_object *array_new_nested(vm_thread *thread, vm_class *array_class, const int32_t *lengths,
                            uint32_t dimensions)
{
    for (uint32_t i = 0; i < dimensions; i++)
        if (!array_check_length(thread, lengths[i]))
            return NULL;
    GC_SCOPE(thread->mutator);
    gc_handle array = gc_hold(thread->mutator, array_new(thread, array_class, lengths[0]));
    for (int32_t i = 0; *array && dimensions > 1 && i < lengths[0]; i++) {
        gc_object *inner = array_new_nested(thread, array_class->component, lengths + 1, dimensions - 1);
        if (!inner)
            return NULL;
        gc_store(thread->mutator, &ARRAY_ELEMENTS(gc_ref, *array)[i], inner);
    }
    return *array;
}

static gc_object *fill_long_clone(vm_thread *thread, gc_object *copy, gc_object *original)
{
    GC_SCOPE(thread->mutator);
    gc_handle held = gc_hold(thread->mutator, copy);
    array_copy(thread, (vm_array_position){original, 0}, (vm_array_position){copy, 0},
               (int32_t)gc_array_length(copy));
    return *held;
}

gc_object *object_clone(vm_thread *thread, gc_handle original)
{
    vm_class *class = class_of(*original);
    const vm_class *cloneable = vm.object_array_class->interfaces[0];
    if (!class_is_subtype(class, cloneable) || class->strength != GC_STRONG) {
        AUTO_FREE char *name = class_java_name(class);
        throw_new(thread, "CloneNotSupportedException", "%s", name);
        return NULL;
    }
    uint32_t length = class->component ? gc_array_length(*original) : 0;
    gc_object *copy = allocate(thread, class, length);
    if (copy && length > STEP_LENGTH)
        return fill_long_clone(thread, copy, *original);
    if (copy)
        gc_copy_contents(thread->mutator, copy, *original);
    return object_register_finalizer(thread, copy);
}

void value_store(vm_thread *thread, void *address, char type, vm_value value)
{
    value_store_by(thread->mutator, address, type, value);
}

gc_object *object_load_reference(vm_thread *thread, gc_object *object, int64_t offset)
{
    const gc_ref *slot = (const gc_ref *)((uintptr_t)object + offset);
    if (UNLIKELY(object && class_of(object)->strength != GC_STRONG) &&
        offset == FIELD_OFFSET(JAVA_REFERENCE, "referent"))
        return gc_load_referent(thread->mutator, slot);
    return gc_decode(__atomic_load_n(slot, __ATOMIC_ACQUIRE));
}
