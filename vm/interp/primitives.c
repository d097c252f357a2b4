/* The five method handle primitives. Each descriptor gets a method of its own, so that a frame's arguments
 * are known. Only java.lang.invoke can name them, and it erases its descriptors, so there are few. */
#include "vm/interp/interpreter.h"
#include "vm/loading/loader.h"
#include <string.h>

typedef struct {
    bc_hash_entry entry;
    vm_method method;
} primitive;

static const struct {
    const char *name;
    vm_op op;
} stubs[] = {{"invokeBasic", OP_invoke_basic},
             {"linkToStatic", OP_link_to_exact},
             {"linkToSpecial", OP_link_to_exact},
             {"linkToVirtual", OP_link_to_virtual},
             {"linkToInterface", OP_link_to_virtual}};

static bc_hash_table primitives; /* under class_lock */

static vm_method *find_or_make(const vm_method *declared, const char *descriptor, vm_op op)
{
    BC_FOR_EACH_MATCH(primitive, known, &primitives, name_hash(descriptor))
        if (known->method.source == declared->source && strcmp(known->method.descriptor, descriptor) == 0)
            return &known->method;
    primitive *made = vm_allocate(sizeof *made);
    method_describe(&made->method, declared->owner, declared->name, vm_format("%s", descriptor),
                    declared->access);
    made->method.source = declared->source;
    made->method.entry = op_stub(op);
    bc_hash_add(&primitives, &made->entry, name_hash(descriptor));
    return &made->method;
}

vm_method *method_handle_primitive(vm_method *declared, const char *descriptor)
{
    if (!method_is_signature_polymorphic(declared))
        return NULL;
    vm_method *method = NULL;
    swept_lock_take(&class_lock);
    for (size_t i = 0; i < COUNT_OF(stubs); i++)
        if (strcmp(declared->name, stubs[i].name) == 0)
            method = find_or_make(declared, descriptor, stubs[i].op);
    swept_lock_give(&class_lock);
    return method;
}

bool call_takes_appendix(vm_thread *thread, const vm_class *caller, uint16_t index)
{
    bc_text named = bc_class_name_at(caller->file, bc_constant_at(caller->file, index).first);
    if (!bc_text_is(named, JAVA_METHOD_HANDLE) && !bc_text_is(named, JAVA_VAR_HANDLE))
        return false;
    bc_member_ref ref = bc_member_ref_at(caller->file, index);
    if (bc_text_is(named, JAVA_METHOD_HANDLE))
        return bc_text_is(ref.name, "invoke") || bc_text_is(ref.name, "invokeExact");
    const vm_class *var_handle = KNOWN_CLASS(thread, JAVA_VAR_HANDLE);
    const vm_method *method = var_handle ? class_declared_method(var_handle, ref.name.chars, NULL) : NULL;
    return method && method_is_signature_polymorphic(method);
}
