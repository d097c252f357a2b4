/* What each instruction does to the types in the frame (JVMS 4.10.1.9). The opcode table says it all for
 * most of them. */
#include "bytecode/verify/verifier.h"
#include <ctype.h>

static bc_type primitive(bc_verifier *v, char letter)
{
    return bc_type_of_descriptor(&v->types, &letter);
}

static bc_type array_of_primitive(char letter)
{
    return bc_type_make(BC_PRIMITIVE_ARRAY, (uint8_t)letter) + BC_ONE_DIMENSION;
}

static bc_type pop_array(bc_verifier *v, char letter)
{
    bc_type found = bc_pop(v, BC_TOP);
    if (found == BC_NULL || (letter == 'b' && found == array_of_primitive('Z')))
        return found;
    bc_type expected =
        letter == 'a' ? BC_OBJECT + BC_ONE_DIMENSION : array_of_primitive((char)toupper(letter));
    if (letter == '[' ? bc_type_dimensions(found) == 0 : !bc_type_is_assignable(&v->types, found, expected))
        bc_reject_operand(v, letter == '[' ? "an array" : bc_type_describe(&v->types, expected), found);
    return found;
}

/* Initialised or not. */
static bc_type pop_reference(bc_verifier *v)
{
    bc_type found = bc_pop(v, BC_TOP);
    if (!bc_type_is_reference(found))
        bc_reject_operand(v, "a reference", found);
    return found;
}

/* Returns the type of the deepest operand. */
static bc_type pop_operands(bc_verifier *v, const bc_opcode_info *info)
{
    bc_type found = BC_TOP;
    for (uint32_t i = info->pop_count; i-- > 0;) {
        char letter = info->pops[i];
        if (letter == 'A')
            found = pop_reference(v);
        else if (letter >= '[')
            found = pop_array(v, letter);
        else if (letter != '-')
            found = bc_pop(v, primitive(v, letter));
    }
    return found;
}

/* A shuffle cuts the stack below its operands and below the group that it puts first. */
static void shuffle(bc_verifier *v, const bc_opcode_info *info)
{
    bc_type popped[4] = {0};
    for (uint32_t i = info->pop_count; i-- > 0;) {
        popped[i] = bc_pop_slot(v);
        if (popped[i] == BC_TOP)
            bc_reject_operand(v, "a value", BC_TOP);
        bool is_cut = i == 0 || (char)('0' + i) == info->pushes[0];
        BC_REQUIRE(v->guard, !is_cut || popped[i] != BC_SECOND_HALF, "%s would split a long or double",
                   info->name);
    }
    for (const char *source = info->pushes; *source != '\0'; source++)
        bc_push_slot(v, popped[*source - '0']);
}

static bc_type read_local(bc_verifier *v, uint32_t local, char letter)
{
    bc_type found = bc_local_get(v, local);
    if (letter == 'A' ? !bc_type_is_reference(found) : found != primitive(v, letter))
        bc_reject(v->guard, "Expected %s in local %u but found %s",
                  letter == 'A' ? "a reference" : bc_type_describe(&v->types, primitive(v, letter)), local,
                  bc_type_describe(&v->types, found));
    return found;
}

static void store_reference(bc_verifier *v, uint32_t local)
{
    bc_type found = bc_pop(v, BC_TOP);
    if (!bc_type_is_reference(found) && bc_type_kind(found) != BC_RETURN_ADDRESS)
        bc_reject_operand(v, "a reference", found);
    bc_local_set(v, local, found);
}

/* The goto that stands for a ret must go where the local says, and may do so only once. */
static void return_from_subroutine(bc_verifier *v, const bc_instruction *jump)
{
    uint32_t local = (uint32_t)jump->extra - 1;
    BC_REQUIRE(v->guard,
               bc_local_get(v, local) == bc_type_make(BC_RETURN_ADDRESS, (uint32_t)jump->operand + 1),
               "Local %u does not hold this subroutine's return address", local);
    bc_local_set(v, local, BC_TOP);
}

static void return_from_method(bc_verifier *v, const bc_opcode_info *info)
{
    const char *result;
    bc_parameter_slots(bc_utf8_at(v->types.class, v->flow->method->descriptor_index).chars, &result);
    bc_type expected = *result == 'V' ? BC_TOP : bc_type_of_descriptor(&v->types, result);
    bool fits = info->pops[0] == 'A'
                    ? bc_type_is_reference(expected)
                    : expected == (info->pop_count == 0 ? BC_TOP : primitive(v, info->pops[0]));
    BC_REQUIRE(v->guard, fits, "%s does not match the method's return type", info->name);
    if (expected != BC_TOP)
        bc_pop(v, expected);
    BC_REQUIRE(v->guard, !v->state.this_is_uninitialized,
               "A constructor must call super() or this() before it returns");
}

static bc_type type_of_constant(bc_verifier *v, uint16_t index)
{
    return bc_type_of_descriptor(&v->types, bc_constant_descriptor(v->types.class, index));
}

static void create_array(bc_verifier *v, int32_t lengths, bc_type array)
{
    while (lengths-- > 0)
        bc_pop(v, BC_INT);
    bc_push(v, array);
}

static void execute_by_table(bc_verifier *v, const bc_instruction *instruction)
{
    const bc_opcode_info *info = &bc_opcode_table[instruction->opcode];
    uint32_t local = (uint32_t)instruction->operand;
    if (info->traits & BC_SHUFFLES) {
        shuffle(v, info);
    } else if (info->traits & BC_LOADS) {
        bc_push(v, read_local(v, local, info->pushes[0]));
    } else if (info->traits & BC_STORES) {
        bc_local_set(v, local, pop_operands(v, info));
    } else if (info->traits & BC_RETURNS) {
        return_from_method(v, info);
    } else {
        pop_operands(v, info);
        if (info->push_count > 0)
            bc_push(v, primitive(v, info->pushes[0]));
    }
}

void bc_execute(bc_verifier *v, uint32_t index)
{
    const bc_instruction *instruction = &v->flow->instructions[index];
    uint16_t operand = (uint16_t)instruction->operand;
    switch (instruction->opcode) {
    case BC_OP_aconst_null:
        bc_push(v, instruction->extra == 0 ? BC_NULL
                                           : bc_type_make(BC_RETURN_ADDRESS, (uint32_t)instruction->extra));
        break;
    case BC_OP_goto:
        if (instruction->extra != 0)
            return_from_subroutine(v, instruction);
        break;
    case BC_OP_jsr:
    case BC_OP_ret:
        bc_reject(v->guard, "jsr and ret are not allowed after class file version 50");
    case BC_OP_ldc:
    case BC_OP_ldc2_w:
        bc_push(v, type_of_constant(v, operand));
        break;
    case BC_OP_astore:
        store_reference(v, operand);
        break;
    case BC_OP_iinc:
        read_local(v, operand, 'I');
        break;
    case BC_OP_aaload: {
        bc_type array = pop_operands(v, &bc_opcode_table[BC_OP_aaload]);
        bc_push(v, array == BC_NULL ? BC_NULL : array - BC_ONE_DIMENSION);
        break;
    }
    case BC_OP_aastore:
        bc_pop(v, BC_OBJECT);
        bc_pop(v, BC_INT);
        pop_array(v, 'a');
        break;
    case BC_OP_getstatic ... BC_OP_putfield:
        bc_execute_field_access(v, instruction);
        break;
    case BC_OP_invokevirtual ... BC_OP_invokedynamic:
        bc_execute_call(v, instruction);
        break;
    case BC_OP_new:
        bc_push(v, bc_type_make(BC_UNINITIALIZED, index));
        break;
    case BC_OP_newarray:
        create_array(v, 1, array_of_primitive(BC_ARRAY_TYPES[operand - BC_FIRST_ARRAY_TYPE]));
        break;
    case BC_OP_anewarray:
        create_array(v, 1, bc_type_of_class_constant(&v->types, operand) + BC_ONE_DIMENSION);
        break;
    case BC_OP_multianewarray:
        create_array(v, instruction->extra, bc_type_of_class_constant(&v->types, operand));
        break;
    case BC_OP_athrow:
        bc_pop(v, bc_type_named(&v->types, "java/lang/Throwable"));
        break;
    case BC_OP_checkcast:
    case BC_OP_instanceof:
        bc_pop(v, BC_OBJECT);
        bc_push(v, instruction->opcode == BC_OP_instanceof ? BC_INT
                                                           : bc_type_of_class_constant(&v->types, operand));
        break;
    default:
        execute_by_table(v, instruction);
    }
}
