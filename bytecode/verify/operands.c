/* The checks on operands that decoding has not already made. */
#include "bytecode/verify/operands.h"
#include "bytecode/format/names.h"

static void check_local(const bc_flow *flow, const bc_instruction *instruction, bc_guard *guard)
{
    const bc_opcode_info *info = &bc_opcode_table[instruction->opcode];
    uint32_t last = (uint32_t)instruction->operand + (info->pop_count + info->push_count == 2);
    BC_REQUIRE(guard, last < flow->code.max_locals, "Local %u is beyond the limit of %u", last,
               flow->code.max_locals);
}

static bool fits_constant(const bc_flow *flow, const bc_instruction *instruction, bc_tag tag)
{
    unsigned version = flow->class->major_version;
    switch (instruction->opcode) {
    case BC_OP_ldc:
    case BC_OP_ldc2_w:
        return bc_tag_is_loadable(tag) && (tag != BC_CONSTANT_CLASS || version >= 49) &&
               bc_flow_effect(flow, instruction).pushes == (instruction->opcode == BC_OP_ldc ? 1U : 2U);
    case BC_OP_getstatic ... BC_OP_putfield:
        return tag == BC_CONSTANT_FIELD;
    case BC_OP_invokevirtual:
        return tag == BC_CONSTANT_METHOD;
    case BC_OP_invokespecial:
    case BC_OP_invokestatic:
        return tag == BC_CONSTANT_METHOD || (tag == BC_CONSTANT_INTERFACE_METHOD && version >= 52);
    case BC_OP_invokeinterface:
        return tag == BC_CONSTANT_INTERFACE_METHOD;
    case BC_OP_invokedynamic:
        return tag == BC_CONSTANT_INVOKE_DYNAMIC;
    default:
        return tag == BC_CONSTANT_CLASS;
    }
}

static void check_call(const bc_flow *flow, const bc_instruction *call, bc_guard *guard)
{
    const uint8_t *bytes = flow->code.bytes.data + call->pc;
    bc_text name = bc_member_ref_at(flow->class, (uint16_t)call->operand).name;
    BC_REQUIRE(guard,
               name.chars[0] != '<' || (call->opcode == BC_OP_invokespecial && bc_text_is(name, "<init>")),
               "%s cannot call %.*s", bc_opcode_table[call->opcode].name, BC_TEXT_ARGS(name));
    if (call->opcode == BC_OP_invokeinterface) {
        uint32_t slots = bc_flow_effect(flow, call).pops;
        BC_REQUIRE(guard, bytes[3] == slots && bytes[4] == 0,
                   "The last operands of invokeinterface must be %u and 0", slots);
    }
    BC_REQUIRE(guard, call->opcode != BC_OP_invokedynamic || bc_u16(bytes + 3) == 0,
               "The last operands of invokedynamic must be 0");
}

static void check_creation(const bc_flow *flow, const bc_instruction *instruction, bc_guard *guard)
{
    const char *name = bc_class_name_at(flow->class, (uint16_t)instruction->operand).chars;
    int32_t dimensions = 0;
    while (name[dimensions] == '[')
        dimensions++;
    if (instruction->opcode == BC_OP_new)
        BC_REQUIRE(guard, dimensions == 0, "`new` cannot create an array");
    else if (instruction->opcode == BC_OP_anewarray)
        BC_REQUIRE(guard, dimensions < BC_MAX_DIMENSIONS, "An array cannot have more than %d dimensions",
                   BC_MAX_DIMENSIONS);
    else
        BC_REQUIRE(guard, instruction->extra > 0 && instruction->extra <= dimensions,
                   "Cannot create %d dimensions of a type that has %d", instruction->extra, dimensions);
}

static void check_constant(const bc_flow *flow, const bc_instruction *instruction, bc_guard *guard)
{
    bc_tag tag = bc_tag_at(flow->class, (uint32_t)instruction->operand);
    BC_REQUIRE(guard, fits_constant(flow, instruction, tag),
               "%s cannot use constant %d, of kind %s, in class file version %u",
               bc_opcode_table[instruction->opcode].name, instruction->operand, bc_tag_name(tag),
               flow->class->major_version);
    if (bc_traits(instruction) & BC_CALLS)
        check_call(flow, instruction, guard);
    else if (bc_traits(instruction) & BC_ALLOCATES)
        check_creation(flow, instruction, guard);
}

static void check_padding(const bc_flow *flow, const bc_instruction *instruction, bc_guard *guard)
{
    for (uint32_t pc = instruction->pc + 1U; pc % 4 != 0 && flow->class->major_version < 51; pc++)
        BC_REQUIRE(guard, flow->code.bytes.data[pc] == 0, "A switch's padding is not zero");
}

void bc_check_operands(const bc_flow *flow, bc_guard *guard)
{
    for (uint32_t i = 0; i < flow->instruction_count; i++) {
        const bc_instruction *instruction = &flow->instructions[i];
        guard->pc = instruction->pc;
        switch ((bc_format)bc_opcode_table[instruction->opcode].format) {
        case BC_FORMAT_LOCAL:
        case BC_FORMAT_INCREMENT:
            check_local(flow, instruction, guard);
            break;
        case BC_FORMAT_TABLE:
        case BC_FORMAT_LOOKUP:
            check_padding(flow, instruction, guard);
            break;
        case BC_FORMAT_ARRAY_TYPE:
            BC_REQUIRE(guard,
                       instruction->operand >= BC_FIRST_ARRAY_TYPE &&
                           instruction->operand <= BC_LAST_ARRAY_TYPE,
                       "Unknown array type %d", instruction->operand);
            break;
        case BC_FORMAT_CLASS ... BC_FORMAT_CALL_SITE:
            check_constant(flow, instruction, guard);
            break;
        default:
            break;
        }
    }
    guard->pc = BC_NO_PC;
}
