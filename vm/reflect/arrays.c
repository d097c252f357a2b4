/* java.lang.reflect.Array. */
#include "bytecode/opcodes.h"
#include "vm/natives/entry.h"
#include "vm/natives/natives.h"
#include "vm/reflect/members.h"
#include "vm/reflect/mirrors.h"

#define JAVA_ARRAY "java/lang/reflect/Array"

static const vm_class *component_of(vm_thread *thread, const gc_object *array, bool must_be_primitive)
{
    const vm_class *component = array ? class_of(array)->component : NULL;
    if (!array)
        throw_null_pointer(thread);
    else if (!component)
        throw_new(thread, "IllegalArgumentException", "Argument is not an array");
    else if (must_be_primitive && !class_is_primitive(component))
        throw_new(thread, "IllegalArgumentException", "Argument is not an array of primitive type");
    return thread->exception ? NULL : component;
}

static void *checked_element(vm_thread *thread, gc_object *array, int32_t index)
{
    if ((uint32_t)index < gc_array_length(array))
        return array_element_address(array, (uint32_t)index);
    throw_new(thread, "ArrayIndexOutOfBoundsException", NULL);
    return NULL;
}

static void throw_mismatch(vm_thread *thread)
{
    throw_new(thread, "IllegalArgumentException", "argument type mismatch");
}

static vm_value get_length(vm_thread *thread, vm_value *arguments)
{
    return component_of(thread, arguments[0].ref, false) ? VM_INT(gc_array_length(arguments[0].ref))
                                                         : VM_VOID;
}

static vm_value get(vm_thread *thread, vm_value *arguments)
{
    const vm_class *component = component_of(thread, arguments[0].ref, false);
    void *element = component ? checked_element(thread, arguments[0].ref, arguments[1].i) : NULL;
    return element ? VM_REF(value_box(thread, component->type, value_load(element, component->type)))
                   : VM_VOID;
}

static vm_value set(vm_thread *thread, vm_value *arguments)
{
    const vm_class *component = component_of(thread, arguments[0].ref, false);
    vm_value value = arguments[2];
    if (component && class_is_primitive(component) && !value.ref)
        throw_new(thread, "IllegalArgumentException", NULL);
    void *element = thread->exception ? NULL : checked_element(thread, arguments[0].ref, arguments[1].i);
    if (!element)
        return VM_VOID;
    if (class_is_primitive(component) && !value_unbox(arguments[2].ref, component->type, &value))
        throw_mismatch(thread);
    else if (!class_is_primitive(component) && value.ref && !class_is_subtype(class_of(value.ref), component))
        throw_new(thread, "IllegalArgumentException", "array element type mismatch");
    else
        value_store(thread, element, component->type, value);
    return VM_VOID;
}

/* libjava names a type by its code in the newarray instruction. */
static char type_of_code(int code)
{
    return BC_ARRAY_TYPES[code - BC_FIRST_ARRAY_TYPE];
}

JNIEXPORT jvalue JVM_GetPrimitiveArrayElement(JNIEnv *env, jobject array, jint index, jint code)
{
    VM_ENTER(env);
    const vm_class *component = component_of(thread, jni_object(thread, array), true);
    void *element = component ? checked_element(thread, jni_object(thread, array), index) : NULL;
    vm_value value = element ? value_load(element, component->type) : VM_VOID;
    if (element && !value_widen(component->type, type_of_code(code), &value))
        throw_mismatch(thread);
    return (jvalue){.j = value.j};
}

JNIEXPORT void JVM_SetPrimitiveArrayElement(JNIEnv *env, jobject array, jint index, jvalue given,
                                            unsigned char code)
{
    VM_ENTER(env);
    const vm_class *component = component_of(thread, jni_object(thread, array), true);
    void *element = component ? checked_element(thread, jni_object(thread, array), index) : NULL;
    vm_value value = value_load(&given, type_of_code(code));
    if (element && value_widen(type_of_code(code), component->type, &value))
        value_store(thread, element, component->type, value);
    else if (element)
        throw_mismatch(thread);
}

/* As in HotSpot, a negative length is reported before a type that no array can have. */
static vm_value new_array(vm_thread *thread, vm_value *arguments)
{
    if (!arguments[0].ref)
        throw_null_pointer(thread);
    else if (array_check_length(thread, arguments[1].i))
        return VM_REF(array_new_of(thread, class_argument(arguments[0]), arguments[1].i));
    return VM_VOID;
}

static vm_value new_nested_array(vm_thread *thread, vm_value *arguments)
{
    if (!arguments[0].ref || !arguments[1].ref) {
        throw_null_pointer(thread);
        return VM_VOID;
    }
    int32_t lengths[UINT8_MAX];
    uint32_t dimensions = gc_array_length(arguments[1].ref);
    if (dimensions == 0 || dimensions > COUNT_OF(lengths)) {
        throw_new(thread, "IllegalArgumentException", NULL);
        return VM_VOID;
    }
    memcpy(lengths, ARRAY_ELEMENTS(int32_t, arguments[1].ref), dimensions * sizeof *lengths);
    for (uint32_t i = 0; i < dimensions; i++)
        if (!array_check_length(thread, lengths[i]))
            return VM_VOID;
    vm_class *class = class_argument(arguments[0]);
    for (uint32_t i = 0; class && i < dimensions; i++)
        class = class_array_of(thread, class);
    return class ? VM_REF(array_new_nested(thread, class, lengths, dimensions)) : VM_VOID;
}

const vm_native_entry array_natives[] = {
    {JAVA_ARRAY, "getLength", NULL, get_length},
    {JAVA_ARRAY, "get", NULL, get},
    {JAVA_ARRAY, "set", NULL, set},
    {JAVA_ARRAY, "newArray", NULL, new_array},
    {JAVA_ARRAY, "multiNewArray", NULL, new_nested_array},
    {0},
};
