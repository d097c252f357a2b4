/* Making and reading Java objects and arrays. */
#ifndef VM_OBJECTS_OBJECT_H
#define VM_OBJECTS_OBJECT_H

#include "vm/classes/class.h"
#include "vm/threads/thread.h"

/* Initialises the class, but runs no constructor. InstantiationException if
 * abstract. These three pass on the failure of a NULL class. */
gc_object *object_new(vm_thread *thread, vm_class *class);
/* For Unsafe and JNI, whose callers may use it as it is. Code in C counts on a String having its bytes. */
gc_object *object_new_unconstructed(vm_thread *thread, vm_class *class);
gc_object *array_new(vm_thread *thread, vm_class *array_class, int32_t length);
bool array_check_length(vm_thread *thread, int32_t length); /* NegativeArraySizeException */
gc_object *array_new_of(vm_thread *thread, vm_class *component, int32_t length);
gc_object *array_new_nested(vm_thread *thread, vm_class *array_class, const int32_t *lengths,
                            uint32_t dimensions);
gc_object *object_clone(vm_thread *thread, gc_handle original); /* CloneNotSupportedException */

bool class_check_instantiable(vm_thread *thread, const vm_class *class, const char *failure);

/* If its class has one. Returns the object, wherever it is by then. */
gc_object *object_register_finalizer(vm_thread *thread, gc_object *object);

/* JDK 17's library views a byte[] as aligned longs, and users of Unsafe take one array's base for another's.
 * So all arrays start their elements where HotSpot 17's do. 4 would pack them against the length. */
enum { ARRAY_ELEMENT_ALIGNMENT = 8 };

/* What the array's layout says too, but as a constant. */
static inline uint32_t array_base_offset(uint32_t element_bytes)
{
    return GC_ARRAY_LENGTH_OFFSET + (element_bytes == 8 || ARRAY_ELEMENT_ALIGNMENT == 8 ? 8 : 4);
}

#define ARRAY_ELEMENTS(type, array) ((type *)((char *)(array) + array_base_offset(sizeof(type))))

static inline void *array_element_address(gc_object *array, uint32_t index)
{
    uint32_t element_bytes = type_size_bytes(class_of(array)->component->type);
    return (char *)array + array_base_offset(element_bytes) + (size_t)index * element_bytes;
}

static inline void *field_address(gc_object *instance, const vm_field *field)
{
    return (char *)(field->access & BC_ACC_STATIC ? field->owner->mirror : instance) + field->offset;
}

/* Access to a field or element of the given type letter. Neither collects. Loads acquire and stores release,
 * which costs nothing on x86 and gives final fields their guarantee; a volatile store adds a fence. */
static ALWAYS_INLINE vm_value value_load(const void *address, char type)
{
#define LOAD_AS(c_type) __atomic_load_n((const c_type *)address, __ATOMIC_ACQUIRE)
    switch (type) {
    case 'Z':
        return VM_INT(LOAD_AS(uint8_t));
    case 'B':
        return VM_INT((int32_t)LOAD_AS(int8_t));
    case 'C':
        return VM_INT(LOAD_AS(uint16_t));
    case 'S':
        return VM_INT(LOAD_AS(int16_t));
    case 'J':
    case 'D':
        return VM_LONG(LOAD_AS(int64_t));
    case 'L':
        return VM_REF(gc_decode(LOAD_AS(gc_ref)));
    default:
        return VM_INT(LOAD_AS(uint32_t));
    }
#undef LOAD_AS
}

static ALWAYS_INLINE void value_store_by(gc_mutator *mutator, void *address, char type, vm_value value)
{
#define STORE_AS(c_type, bits) __atomic_store_n((c_type *)address, (c_type)(bits), __ATOMIC_RELEASE)
    if (type == 'L')
        gc_store(mutator, address, value.ref);
    else if (type_size_bytes(type) == 1)
        STORE_AS(uint8_t, type == 'Z' ? value.bits & 1 : value.bits);
    else if (type_size_bytes(type) == 2)
        STORE_AS(uint16_t, value.bits);
    else if (type_size_bytes(type) == 4)
        STORE_AS(uint32_t, value.bits);
    else
        STORE_AS(uint64_t, value.bits);
#undef STORE_AS
}

/* For a slot named by number, which may be a Reference's referent. A NULL object makes the offset absolute.
 */
gc_object *object_load_reference(vm_thread *thread, gc_object *object, int64_t offset);

void value_store(vm_thread *thread, void *address, char type, vm_value value);

static inline gc_object *element_at(const gc_object *array, uint32_t index)
{
    return gc_load(ARRAY_ELEMENTS(gc_ref, array) + index);
}

/* Takes a handle so that `value` may be a call that collects. */
static inline void element_set(vm_thread *thread, gc_handle array, uint32_t index, gc_object *value)
{
    gc_store(thread->mutator, ARRAY_ELEMENTS(gc_ref, *array) + index, value);
}

#endif
