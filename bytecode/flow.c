/* Decodes a method's code. One pass finds where instructions start, and a second reads them.
 *
 * Whatever the input, a flow that is returned has its targets and handlers on instructions. Whether the
 * other operands make sense is the verifier's business. */
#include "bytecode/subroutines.h"

/* Analyses visit a handler from each instruction that it covers. This bounds those pairs. */
enum { MAX_HANDLER_EDGES = 1 << 22 };

typedef struct {
    bc_arena *arena;
    bc_guard *guard;
    bc_bytes code;
    uint16_t *number_at; /* by offset: one more than the instruction's index, or 0 inside an instruction */
} decoder;

static int32_t s32(const uint8_t *bytes)
{
    return (int32_t)bc_u32(bytes);
}

/* A switch's operands are aligned to four bytes. */
static uint32_t switch_operands_pc(uint32_t pc)
{
    return (pc + 4) & ~3U;
}

static int64_t switch_case_count(const uint8_t *operands, bool is_table)
{
    return is_table ? (int64_t)s32(operands + 8) - s32(operands + 4) + 1 : s32(operands + 4);
}

/* The length of a switch or a wide instruction; one that is cut short runs past the code's end. */
static uint64_t variable_length(const decoder *d, uint32_t pc)
{
    const uint8_t *code = d->code.data;
    d->guard->pc = (int32_t)pc;
    BC_REQUIRE(d->guard, bc_opcode_table[code[pc]].name != NULL, "Unknown opcode 0x%02x", code[pc]);
    if (code[pc] == BC_OP_wide) {
        bc_format format = pc + 1 < d->code.length ? bc_opcode_table[code[pc + 1]].format : BC_FORMAT_LOCAL;
        BC_REQUIRE(d->guard, format == BC_FORMAT_LOCAL || format == BC_FORMAT_INCREMENT,
                   "Opcode 0x%02x has no wide form", code[pc + 1]);
        return format == BC_FORMAT_LOCAL ? 4 : 6;
    }
    bool is_table = code[pc] == BC_OP_tableswitch;
    uint32_t cases_pc = switch_operands_pc(pc) + (is_table ? 12 : 8);
    if (cases_pc > d->code.length)
        return cases_pc - pc;
    int64_t count = switch_case_count(code + switch_operands_pc(pc), is_table);
    BC_REQUIRE(d->guard, count >= (is_table ? 1 : 0), "A switch cannot have %lld cases", (long long)count);
    return cases_pc - pc + (uint64_t)count * (is_table ? 4 : 8);
}

static uint32_t number_instructions(const decoder *d)
{
    uint32_t count = 0;
    for (uint32_t pc = 0; pc < d->code.length;) {
        uint64_t length = bc_opcode_table[d->code.data[pc]].length;
        if (length == 0)
            length = variable_length(d, pc);
        if (length > d->code.length - pc) {
            d->guard->pc = (int32_t)pc;
            bc_reject(d->guard, "The code ends inside an instruction");
        }
        d->number_at[pc] = (uint16_t)++count;
        pc += (uint32_t)length;
    }
    return count;
}

static uint32_t instruction_at(const decoder *d, int64_t pc, const char *role)
{
    BC_REQUIRE(d->guard, pc >= 0 && pc < d->code.length && d->number_at[pc] != 0,
               "%s %lld is not the start of an instruction", role, (long long)pc);
    return d->number_at[pc] - 1U;
}

static uint32_t branch_target(const decoder *d, uint32_t pc, int32_t distance)
{
    d->guard->pc = (int32_t)pc;
    return instruction_at(d, (int64_t)pc + distance, "Branch target");
}

static void decode_switch(const decoder *d, bc_instruction *instruction)
{
    bool is_table = instruction->opcode == BC_OP_tableswitch;
    const uint8_t *operands = d->code.data + switch_operands_pc(instruction->pc);
    instruction->operand = (int32_t)branch_target(d, instruction->pc, s32(operands));
    instruction->extra = (int32_t)switch_case_count(operands, is_table);
    bc_case *cases = BC_NEW(d->arena, bc_case, instruction->extra);
    for (int32_t i = 0; i < instruction->extra; i++) {
        const uint8_t *distance = operands + 12 + (size_t)i * (is_table ? 4 : 8);
        cases[i].key = is_table ? s32(operands + 4) + i : s32(distance - 4);
        cases[i].target = branch_target(d, instruction->pc, s32(distance));
        BC_REQUIRE(d->guard, i == 0 || cases[i - 1].key < cases[i].key, "A switch's keys are out of order");
    }
    instruction->cases = cases;
}

static void decode_instruction(const decoder *d, uint32_t pc, bc_instruction *out)
{
    const uint8_t *bytes = d->code.data + pc;
    const bc_opcode_info *info = &bc_opcode_table[bytes[0]];
    out->pc = (uint16_t)pc;
    out->opcode = info->means;
    switch ((bc_format)info->format) {
    case BC_FORMAT_NONE:
        out->operand = (int32_t)info->implied;
        break;
    case BC_FORMAT_BYTE:
        out->operand = (int32_t)(int8_t)bytes[1];
        break;
    case BC_FORMAT_SHORT:
        out->operand = (int16_t)bc_u16(bytes + 1);
        break;
    case BC_FORMAT_INCREMENT:
        out->extra = (int32_t)(int8_t)bytes[2];
        /* fall through */
    case BC_FORMAT_LOCAL:
    case BC_FORMAT_ARRAY_TYPE:
    case BC_FORMAT_SMALL_CONSTANT:
        out->operand = bytes[1];
        break;
    case BC_FORMAT_WIDE:
        out->opcode = bytes[1];
        out->operand = bc_u16(bytes + 2);
        out->extra = bytes[1] == BC_OP_iinc ? (int16_t)bc_u16(bytes + 4) : 0;
        break;
    case BC_FORMAT_BRANCH:
        out->operand = (int32_t)branch_target(d, pc, (int16_t)bc_u16(bytes + 1));
        break;
    case BC_FORMAT_FAR_BRANCH:
        out->operand = (int32_t)branch_target(d, pc, s32(bytes + 1));
        break;
    case BC_FORMAT_TABLE:
    case BC_FORMAT_LOOKUP:
        decode_switch(d, out);
        break;
    case BC_FORMAT_DIMENSIONS:
        out->extra = bytes[3];
        /* fall through */
    default:
        out->operand = bc_u16(bytes + 1);
    }
}

static void decode_handlers(const decoder *d, bc_flow *flow)
{
    const bc_code *code = &flow->code;
    bc_handler *handlers = BC_NEW(d->arena, bc_handler, code->handler_count);
    d->guard->pc = BC_NO_PC;
    d->guard->kind = BC_FORMAT_ERROR;
    for (uint32_t i = 0; i < code->handler_count; i++) {
        const uint8_t *entry = code->handlers + (size_t)i * 8;
        uint16_t end_pc = bc_u16(entry + 2);
        handlers[i].start = instruction_at(d, bc_u16(entry), "Exception range start");
        handlers[i].end = end_pc == d->code.length ? flow->instruction_count
                                                   : instruction_at(d, end_pc, "Exception range end");
        handlers[i].target = instruction_at(d, bc_u16(entry + 4), "Exception handler");
        handlers[i].catch_index = bc_u16(entry + 6);
        BC_REQUIRE(d->guard, handlers[i].start < handlers[i].end, "An exception range is empty");
    }
    d->guard->kind = BC_VERIFY_ERROR;
    flow->handlers = handlers;
    flow->handler_count = code->handler_count;
}

static void mark_blocks(const bc_flow *flow)
{
    bc_instruction *instructions = (bc_instruction *)flow->instructions;
    instructions[0].starts_block = true;
    for (uint32_t i = 0; i < flow->instruction_count; i++) {
        if (!(bc_traits(&instructions[i]) & (BC_BRANCHES | BC_ENDS)))
            continue;
        if (i + 1 < flow->instruction_count)
            instructions[i + 1].starts_block = true;
        for (uint32_t number = bc_target_count(&instructions[i]); number-- > 0;)
            instructions[bc_target(&instructions[i], number)].starts_block = true;
    }
    for (uint32_t i = 0; i < flow->handler_count; i++)
        instructions[flow->handlers[i].target].starts_block = true;
}

/* A counting sort of the (instruction, handler) pairs by instruction. */
static void index_handlers(bc_arena *arena, bc_flow *flow, bc_guard *guard)
{
    uint32_t *starts = BC_NEW(arena, uint32_t, flow->instruction_count + 1), pairs = 0;
    guard->pc = BC_NO_PC;
    for (const bc_handler *handler = flow->handlers; handler < flow->handlers + flow->handler_count;
         handler++) {
        pairs += handler->end - handler->start;
        BC_REQUIRE(guard, pairs <= MAX_HANDLER_EDGES,
                   "Exception ranges cover more than %d instructions in all", MAX_HANDLER_EDGES);
        for (uint32_t i = handler->start; i < handler->end; i++)
            starts[i]++;
    }
    for (uint32_t i = 0; i < flow->instruction_count; i++)
        starts[i + 1] += starts[i];
    uint32_t *covers = BC_NEW(arena, uint32_t, pairs);
    for (uint32_t number = flow->handler_count; number-- > 0;)
        for (uint32_t i = flow->handlers[number].start; i < flow->handlers[number].end; i++)
            covers[--starts[i]] = number;
    flow->cover_starts = starts;
    flow->covers = covers;
}

static const bc_flow *decode(bc_arena *arena, bc_guard *guard, bool inlines)
{
    bc_code declared = bc_member_code(guard->method);
    bc_bytes code = declared.bytes;
    BC_REQUIRE(guard, code.data != NULL, "There is no code");
    const decoder d = {arena, guard, code, BC_NEW(arena, uint16_t, code.length)};
    bc_flow *flow = BC_NEW(arena, bc_flow, 1);
    *flow = (bc_flow){.class = guard->class,
                      .method = guard->method,
                      .code = declared,
                      .instruction_count = number_instructions(&d)};

    bc_instruction *next = BC_NEW(arena, bc_instruction, flow->instruction_count);
    flow->instructions = next;
    for (uint32_t pc = 0; pc < code.length; pc++) {
        if (d.number_at[pc] == 0)
            continue;
        decode_instruction(&d, pc, next);
        flow->has_subroutines |= next->opcode == BC_OP_jsr || next->opcode == BC_OP_ret;
        next++;
    }
    decode_handlers(&d, flow);
    if (inlines && flow->has_subroutines)
        bc_subroutines_inline(arena, flow, guard);
    mark_blocks(flow);
    if (flow->handler_count > 0)
        index_handlers(arena, flow, guard);
    return flow;
}

static const bc_flow *decode_guarded(bc_arena *arena, const bc_class *class, const bc_member *method,
                                     bool inlines, bc_error *error)
{
    bc_guard guard;
    bc_guard_init(&guard, error, BC_VERIFY_ERROR);
    guard.class = class;
    guard.method = method;
    if (setjmp(guard.exit))
        return NULL;
    return decode(arena, &guard, inlines);
}

const bc_flow *bc_flow_build(bc_arena *arena, const bc_class *class, const bc_member *method, bc_error *error)
{
    return decode_guarded(arena, class, method, true, error);
}

const bc_flow *bc_flow_decode(bc_arena *arena, const bc_class *class, const bc_member *method,
                              bc_error *error)
{
    return decode_guarded(arena, class, method, false, error);
}

int32_t bc_flow_index_at(const bc_flow *flow, uint32_t pc)
{
    uint32_t low = 0, high = flow->instruction_count;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        *(flow->instructions[middle].pc <= pc ? &low : &high) = middle;
    }
    return flow->instructions[low].pc == pc ? (int32_t)low : -1;
}

static bc_effect pushing(uint32_t pops, char letter)
{
    return (bc_effect){pops, bc_descriptor_slots(letter), letter == 'L' || letter == '['};
}

bc_effect bc_flow_effect(const bc_flow *flow, const bc_instruction *instruction)
{
    const bc_opcode_info *info = &bc_opcode_table[instruction->opcode];
    if (!(info->traits & BC_TYPED))
        return (bc_effect){info->pop_count, info->push_count, info->pushes[0] == 'A'};
    uint16_t index = (uint16_t)instruction->operand;
    if (instruction->opcode == BC_OP_multianewarray)
        return pushing((uint32_t)instruction->extra, '[');
    if (instruction->opcode == BC_OP_ldc || instruction->opcode == BC_OP_ldc2_w)
        return pushing(0, *bc_constant_descriptor(flow->class, index));

    const char *type = bc_member_ref_at(flow->class, index).descriptor.chars;
    if (instruction->opcode == BC_OP_putstatic || instruction->opcode == BC_OP_putfield)
        return pushing(info->pop_count + bc_descriptor_slots(*type), 'V');
    uint32_t arguments = info->traits & BC_CALLS ? bc_parameter_slots(type, &type) : 0;
    return pushing(info->pop_count + arguments, *type);
}
