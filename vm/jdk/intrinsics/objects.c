/* Intrinsics of objects, classes, arrays and references. */
#include "vm/jdk/intrinsics/intrinsics.h"
#include "vm/objects/array_copy.h"

static gc_ref *referent(gc_object *reference)
{
    return &FIELD(gc_ref, reference, JAVA_REFERENCE, "referent");
}

TOTAL_INTRINSIC(get_class, VM_REF(class_of(a[0].ref)->mirror))
TOTAL_INTRINSIC(identity_hash, VM_INT(a[0].ref ? object_identity_hash(thread, a[0].ref) : 0))
TOTAL_INTRINSIC(current_thread, VM_REF(thread->current))
TOTAL_INTRINSIC(current_carrier, VM_REF(thread->object))
TOTAL_INTRINSIC(scoped_value_cache, VM_REF(GET_REF(thread->object, JAVA_THREAD, "scoped_value_cache")))
TOTAL_INTRINSIC(nano_time, VM_LONG(monotonic_ns()))
TOTAL_INTRINSIC(current_time_ms, VM_LONG(wall_clock_ns() / 1000000))
TOTAL_INTRINSIC(refers_to, VM_INT(gc_peek_referent(thread->mutator, referent(a[0].ref)) == a[1].ref))

INTRINSIC(clear_referent)
{
    gc_clear_referent(thread->mutator, referent(a[0].ref));
    return true;
}

PARTIAL_INTRINSIC(copy_array, array_try_copy(thread, (vm_array_position){a[0].ref, a[1].i},
                                             (vm_array_position){a[2].ref, a[3].i}, a[4].i))

/* Cloneable is the first interface of an array. */
static bool is_plainly_cloneable(vm_class *class)
{
    return class->strength == GC_STRONG && !class->has_finalizer &&
           class_is_subtype(class, vm.object_array_class->interfaces[0]);
}

INTRINSIC(clone_object)
{
    vm_class *class = class_of(a[0].ref);
    gc_object *copy = NULL;
    if (class->component)
        copy = gc_try_allocate_array(thread->mutator, class->layout, gc_array_length(a[0].ref));
    else if (is_plainly_cloneable(class))
        copy = gc_try_allocate(thread->mutator, class->layout);
    if (copy)
        gc_copy_contents(thread->mutator, copy, a[0].ref);
    return give_new(a, copy);
}

#define CLASS(index) class_from_mirror(a[index].ref)
TOTAL_INTRINSIC(is_instance, VM_INT(a[1].ref &&class_is_subtype(class_of(a[1].ref), CLASS(0))))
TOTAL_INTRINSIC(is_interface, VM_INT(class_is_interface(CLASS(0))))
TOTAL_INTRINSIC(is_array, VM_INT(CLASS(0)->component != NULL))
TOTAL_INTRINSIC(is_primitive, VM_INT(class_is_primitive(CLASS(0))))
TOTAL_INTRINSIC(is_hidden, VM_INT(CLASS(0)->is_hidden))
TOTAL_INTRINSIC(access_flags, VM_INT(CLASS(0)->access))
TOTAL_INTRINSIC(superclass,
                VM_REF(CLASS(0)->super && !class_is_interface(CLASS(0)) ? CLASS(0)->super->mirror : NULL))

PARTIAL_INTRINSIC(is_assignable_from, a[1].ref &&give(a, VM_INT(class_is_subtype(CLASS(1), CLASS(0)))))

PARTIAL_INTRINSIC(array_length,
                  a[0].ref &&class_of(a[0].ref)->component &&give(a, VM_INT(gc_array_length(a[0].ref))))

INTRINSIC(new_array)
{
    const vm_class *class = a[0].ref ? __atomic_load_n(&CLASS(0)->array_class, __ATOMIC_ACQUIRE) : NULL;
    return class && a[1].i >= 0 &&
           give_new(a, gc_try_allocate_array(thread->mutator, class->layout, (uint32_t)a[1].i));
}

const intrinsic_class object_intrinsics[] = {
    {"java/lang/reflect/Array", METHODS({"getLength", NULL, array_length}, {"newArray", NULL, new_array})},
    {JAVA_CLASS, METHODS({"isInstance", NULL, is_instance}, {"isAssignableFrom", NULL, is_assignable_from},
                         {"isInterface", NULL, is_interface}, {"isArray", NULL, is_array},
                         {"isPrimitive", NULL, is_primitive}, {"isHidden", NULL, is_hidden},
                         {"getSuperclass", NULL, superclass})},
    {"jdk/internal/reflect/Reflection", METHODS({"getClassAccessFlags", NULL, access_flags})},
    {"java/lang/Object", METHODS({"getClass", NULL, get_class}, {"hashCode", NULL, identity_hash},
                                 {"clone", NULL, clone_object})},
    {JAVA_THREAD,
     METHODS({"currentThread", NULL, current_thread}, {"currentCarrierThread", NULL, current_carrier},
             {"scopedValueCache", NULL, scoped_value_cache})},
    {"java/lang/System",
     METHODS({"arraycopy", NULL, copy_array}, {"identityHashCode", NULL, identity_hash},
             {"nanoTime", NULL, nano_time}, {"currentTimeMillis", NULL, current_time_ms})},
    {JAVA_REFERENCE, METHODS({"refersTo0", NULL, refers_to}, {"clear0", NULL, clear_referent})},
    {"java/lang/ref/PhantomReference",
     METHODS({"refersTo0", NULL, refers_to}, {"clear0", NULL, clear_referent})},
    {0},
};
