#include "vm/interp/trivial.h"
#include "bytecode/opcodes.h"
#include "vm/code/code.h"
#include <string.h>

bool field_is_referent(const vm_field *field)
{
    return strcmp(field->name, "referent") == 0 && class_is_boot(field->owner, JAVA_REFERENCE);
}

const vm_field *method_gotten_field(const vm_method *method)
{
    bc_bytes code = bc_member_code(method->source).bytes;
    if (method->argument_count != 1 || code.length != 5 || code.data[0] != BC_OP_aload_0 ||
        code.data[1] != BC_OP_getfield || !(bc_opcode_table[code.data[4]].traits & BC_RETURNS))
        return NULL;
    bc_member_ref ref = bc_member_ref_at(method->owner->file, bc_u16(code.data + 2));
    if (ref.class_index != method->owner->file->this_index)
        return NULL;
    const vm_field *field = class_declared_field(method->owner, ref.name.chars, ref.descriptor.chars);
    return field && field->type == method->result_type && !(field->access & BC_ACC_STATIC) &&
                   !field_is_referent(field)
               ? field
               : NULL;
}

bool method_is_empty(const vm_method *method)
{
    bc_bytes code = bc_member_code(method->source).bytes;
    return method->argument_count < CALL_MANY && code.length == 1 && code.data[0] == BC_OP_return;
}

bool method_is_default_constructor(const vm_method *method)
{
    bc_bytes code = bc_member_code(method->source).bytes;
    return method->argument_count == 1 && code.length == 5 && code.data[0] == BC_OP_aload_0 &&
           code.data[1] == BC_OP_invokespecial && code.data[4] == BC_OP_return &&
           call_constructs_object(method->owner, bc_u16(code.data + 2));
}

bool call_constructs_object(const vm_class *caller, uint16_t index)
{
    bc_member_ref ref = bc_member_ref_at(caller->file, index);
    return bc_text_is(ref.name, "<init>") && bc_text_is(ref.descriptor, "()V") &&
           bc_text_is(bc_class_name_at(caller->file, ref.class_index), "java/lang/Object");
}
