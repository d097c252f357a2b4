/* Method.invoke and Constructor.newInstance. */
#include "vm/loading/dispatch.h"
#include "vm/natives/natives.h"
#include "vm/reflect/members.h"
#include "vm/reflect/mirrors.h"

/* Collects only when it throws. */
static bool unpack(vm_thread *thread, const gc_object *types, const gc_object *boxes, vm_value *values)
{
    uint32_t count = gc_array_length(types);
    if (count != (boxes ? gc_array_length(boxes) : 0)) {
        throw_new(thread, "IllegalArgumentException", "wrong number of arguments");
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        const vm_class *type = class_from_mirror(element_at(types, i));
        gc_object *given = element_at(boxes, i);
        values[i] = VM_REF(given);
        if (class_is_primitive(type) ? !value_unbox(given, type->type, &values[i])
                                     : given && !class_is_subtype(class_of(given), type)) {
            throw_new(thread, "IllegalArgumentException", given ? "argument type mismatch" : NULL);
            return false;
        }
    }
    return true;
}

static vm_value wrap_exception(vm_thread *thread)
{
    gc_handle cause = exception_take(thread);
    gc_object *wrapper = call_new(thread,
                                  KNOWN_METHOD(thread, "java/lang/reflect/InvocationTargetException",
                                               "<init>", "(Ljava/lang/Throwable;)V"),
                                  cause);
    if (wrapper)
        thread->exception = wrapper;
    return VM_VOID;
}

static vm_value invoke_method(vm_thread *thread, vm_value *arguments)
{
    gc_handle reflected = &arguments[0].ref, receiver = &arguments[1].ref, boxes = &arguments[2].ref;
    vm_method *method = reflected_method(*reflected);
    if (!class_initialize(thread, method->owner))
        return VM_VOID;
    bool has_receiver = !method_is_static(method);
    if (has_receiver && !*receiver) {
        throw_null_pointer(thread);
        return VM_VOID;
    }
    if (has_receiver && !class_is_subtype(class_of(*receiver), method->owner)) {
        throw_new(thread, "IllegalArgumentException", "object is not an instance of declaring class");
        return VM_VOID;
    }
    if (method_needs_dispatch(method) && !(method = method_select(thread, class_of(*receiver), method)))
        return wrap_exception(thread);

    vm_value values[method->argument_count + 1];
    values[0] = VM_REF(*receiver);
    if (!unpack(thread, GET_REF(*reflected, JAVA_METHOD, "parameterTypes"), *boxes, values + has_receiver))
        return VM_VOID;
    vm_value result = call_values(thread, method, values);
    return thread->exception ? wrap_exception(thread)
                             : VM_REF(value_box(thread, method->result_type, result));
}

static vm_value new_instance(vm_thread *thread, vm_value *arguments)
{
    vm_method *constructor = reflected_method(arguments[0].ref);
    gc_handle object = HOLD(object_new(thread, constructor->owner));
    vm_value values[constructor->argument_count];
    values[0] = VM_REF(*object);
    if (!*object || !unpack(thread, GET_REF(arguments[0].ref, JAVA_CONSTRUCTOR, "parameterTypes"),
                            arguments[1].ref, values + 1))
        return VM_VOID;
    call_values(thread, constructor, values);
    return thread->exception ? wrap_exception(thread) : VM_REF(*object);
}

const vm_native_entry reflective_call_natives[] = {
    {"jdk/internal/reflect/NativeMethodAccessorImpl", "invoke0", NULL, invoke_method},
    {"jdk/internal/reflect/NativeConstructorAccessorImpl", "newInstance0", NULL, new_instance},
    {"jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor", "invoke0", NULL, invoke_method},
    {"jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor", "newInstance0", NULL,
     new_instance},
    {0},
};
