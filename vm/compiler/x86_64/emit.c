/* Moves, calls, exits and the ends of blocks; and which file emits each other node. */
#include "vm/compiler/x86_64/emit.h"

#define BIT(reg) (1u << (reg))
const register_set allocatable_registers =
    ~(BIT(RAX) | BIT(RSP) | BIT(R11) | BIT(R14) | BIT(R15) | BIT(XMM15));
const register_set registers_kept_by_c = BIT(RBX) | BIT(RBP) | BIT(R12) | BIT(R13);
const uint8_t argument_registers[REGISTER_ARGUMENTS] = {RSI, RDX, RCX, R8, R9, RDI, RBX, RBP};
const uint8_t swap_register = R11;

static int64_t bits_of(const ir_node *constant)
{
    return ir_size_bytes(constant->type) == 4 ? constant->constant.i : constant->constant.j;
}

bool machine_takes_constant(const ir_node *node, uint32_t index)
{
    const ir_node *constant = node->inputs[index];
    if (constant->type == IR_REF ? !ir_is_zero(constant) : bits_of(constant) != (int32_t)bits_of(constant))
        return false;
    switch (node->op) {
    case IR_iadd ... IR_lxor:
    case IR_ishl ... IR_lushr:
    case IR_rotate_right:
    case IR_store:
        return index == 1;
    case IR_guard:
    case IR_branch:
    case IR_choose:
        return index == 1 && !ir_is_floating(constant->type) && node->test.condition < IR_STORABLE;
    default:
        return node->op == IR_new_array;
    }
}

bool machine_takes_any_place(const ir_node *node)
{
    return ir_is_call(node) || node->op == IR_runtime_call || node->op == IR_keep_alive ||
           node->op == IR_free || (node->op >= IR_return && node->op <= IR_exit);
}

operand input(const emission *e, uint32_t index)
{
    const ir_node *node = e->node->inputs[index];
    return e->in[index].kind == IN_CONSTANT ? immediate(bits_of(node))
                                            : sized(reg_of(e, index), ir_size_bytes(node->type));
}

/* ---- Moves. Those that need a register use rax. ---- */

void copy_register(assembler *a, uint8_t to, uint8_t from)
{
    bool is_to_float = to >= FIRST_FLOAT_REGISTER, is_from_float = from >= FIRST_FLOAT_REGISTER;
    if (to != from)
        EMIT(a,
             is_to_float != is_from_float ? MNEMONIC(VMOVQ)
             : is_to_float                ? MNEMONIC(VMOVAPS)
                                          : MNEMONIC(MOV),
             r64(to), r64(from));
}

static operand slot_operand(location slot)
{
    return memory(RSP, 8 + 8 * (int64_t)slot.index, 8);
}

static void load_constant(backend *g, uint8_t to, const ir_node *constant)
{
    assembler *a = g->assembler;
    uint8_t general = to >= FIRST_FLOAT_REGISTER ? RAX : to;
    const constant_object_place *object =
        constant->type == IR_REF && !ir_is_zero(constant) ? &g->objects[constant->constant.bits - 1] : NULL;
    load_number(a, general,
                !object         ? constant->constant.bits
                : object->fixed ? (uintptr_t)object->fixed
                                : (uintptr_t)object->slot);
    if (object && !object->fixed)
        ASM(a, MOV, r64(general), memory(general, 0, 8));
    copy_register(a, to, general);
}

static void load_from(assembler *a, uint8_t to, operand place)
{
    EMIT(a, to >= FIRST_FLOAT_REGISTER ? MNEMONIC(VMOVSD) : MNEMONIC(MOV), r64(to), place);
}

static void store_to(backend *g, operand place, location from)
{
    if (from.kind != IN_REGISTER)
        machine_move(g, in_register(RAX), from);
    uint8_t reg = from.kind == IN_REGISTER ? (uint8_t)from.index : RAX;
    EMIT(g->assembler, reg >= FIRST_FLOAT_REGISTER ? MNEMONIC(VMOVSD) : MNEMONIC(MOV), place, r64(reg));
}

void machine_move(backend *g, location to, location from)
{
    if (to.kind == IN_SLOT)
        store_to(g, slot_operand(to), from);
    else if (from.kind == IN_CONSTANT)
        load_constant(g, (uint8_t)to.index, from.constant);
    else if (from.kind == IN_SLOT)
        load_from(g->assembler, (uint8_t)to.index, slot_operand(from));
    else
        copy_register(g->assembler, (uint8_t)to.index, (uint8_t)from.index);
}

/* The interpreter and C may leave anything above an int. */
static void receive(const emission *e, uint8_t from)
{
    if (e->node->type == IR_INT)
        ASM(e->a, MOV, r32(e->out), r32(from));
    else if (e->node->type != IR_VOID)
        copy_register(e->a, e->out, from);
}

/* ---- Calls of C ---- */

void begin_aside(assembler *a, label slow)
{
    a->is_aside = true;
    bind_label(a, slow);
}

void end_aside(assembler *a)
{
    label back = assembler_new_label(a);
    jump(a, back);
    a->is_aside = false;
    bind_label(a, back);
}

void pass(const emission *e, uint32_t argument, location from)
{
    store_to(e->g, thread_argument(argument), from);
}

void pass_number(const emission *e, uint32_t argument, intptr_t number)
{
    load_number(e->a, RAX, (uint64_t)number);
    pass(e, argument, in_register(RAX));
}

void call_leaf(const emission *e, ir_function *service)
{
    bool holds_floats = false;
    for (unsigned reg = FIRST_FLOAT_REGISTER; reg < REGISTER_COUNT; reg++)
        holds_floats |= e->g->registers[reg] != NULL;
    load_number(e->a, RAX, (uintptr_t)service);
    call_far(e->a, x86_stubs.call_service[holds_floats]);
}

void call_service(const emission *e, ir_function *service)
{
    call_leaf(e, service);
    add_site(e->g, e->node, position_now(e->a));
}

static void pass_all(const emission *e, uint32_t from, uint32_t to)
{
    for (uint32_t i = from; i < to; i++)
        pass(e, i, e->in[i]);
}

static void emit_leaf_call(const emission *e)
{
    static const uint8_t registers[] = {RDI, RSI, RDX, RCX, R8, R9};
    move moves[COUNT_OF(registers)];
    for (uint32_t i = 0; i < e->node->input_count; i++)
        moves[i] = (move){in_register(registers[i]), e->in[i]};
    emit_moves(e->g, moves, e->node->input_count);
    load_number(e->a, RAX, (uintptr_t)e->node->leaf.function);
    ASM(e->a, CALL, r64(RAX));
    receive(e, RAX);
}

/* ---- Exits ---- */

static void call_exit(const emission *e)
{
    call_far(e->a, stubs.exit);
    add_site(e->g, e->node, position_now(e->a));
}

static label exit_aside(const emission *e)
{
    label exit = assembler_new_label(e->a);
    begin_aside(e->a, exit);
    call_exit(e);
    e->a->is_aside = false;
    return exit;
}

/* A guard against a branch leaves by the way that the branch would have gone, so it cannot be forced. */
static void exit_under_stress(const emission *e)
{
    if (vm.options.compiler.deopt_stress && e->node->blame.failure != FAILED_BRANCH) {
        ASM(e->a, DEC, IN_THREAD(places_until_stress));
        jump_if(e->a, CC_E, exit_aside(e));
    }
}

static void emit_poll(const emission *e)
{
    label slow = assembler_new_label(e->a);
    ASM(e->a, CMP, IN_MUTATOR(stop_requested), immediate(0));
    jump_if(e->a, CC_NE, slow);
    begin_aside(e->a, slow);
    call_service(e, service_poll);
    end_aside(e->a);
}

/* ---- Calls of Java ---- */

static label label_of(const backend *g, const ir_block *block)
{
    return g->blocks[destination_of(g, block)->number].label;
}

static void add_call_site(const emission *e)
{
    const ir_block *block = e->node->block;
    bool is_caught = block->end->op == IR_catching && block->nodes[block->node_count - 1] == e->node;
    add_site(e->g, e->node, position_now(e->a))->handler =
        is_caught ? label_of(e->g, block->successors[1]) : 0;
}

static void emit_intrinsic_call(const emission *e, uint32_t count)
{
    assembler *a = e->a;
    label declined = assembler_new_label(a);
    pass_all(e, 0, count);
    copy_register(a, RDI, R15);
    ASM(a, LEA, r64(RSI), thread_argument(0));
    load_number(a, RAX, (uintptr_t)e->node->intrinsic);
    ASM(a, CALL, r64(RAX));
    ASM(a, TEST, sized(RAX, 1), sized(RAX, 1));
    jump_if(a, CC_E, declined);
    if (e->node->type != IR_VOID)
        ASM(a, MOV, r64(RAX), thread_argument(0));
    begin_aside(a, declined);
    machine_move(e->g, in_register(RAX), e->in[count]);
    call_far(a, x86_stubs.call_again);
    add_call_site(e);
    end_aside(a);
}

static void emit_call(const emission *e)
{
    uint32_t count = e->node->input_count - 1,
             in_registers = count < REGISTER_ARGUMENTS ? count : REGISTER_ARGUMENTS;
    if (e->node->intrinsic) {
        emit_intrinsic_call(e, count);
        return;
    }
    move moves[REGISTER_ARGUMENTS];
    for (uint32_t i = 0; i < in_registers; i++)
        moves[i] = (move){in_register(argument_registers[i]), e->in[i]};
    pass_all(e, in_registers, count);
    machine_move(e->g, in_register(RAX), e->in[count]);
    emit_moves(e->g, moves, in_registers);
    ASM(e->a, CALL, memory(RAX, offsetof(vm_method, compiled_entry), 8));
    add_call_site(e);
}

/* Searches the class's cache, as class_cached_selection does. */
static void emit_select(const emission *e)
{
    assembler *a = e->a;
    const vm_selector *selector = e->node->selector;
    label missed = assembler_new_label(a), other = assembler_new_label(a), again = assembler_new_label(a);
    ASM(a, MOV, r64(RAX),
        memory(reg_of(e, 0),
               (int64_t)offsetof(vm_class, selections[selector->hash % CLASS_SELECTION_BUCKETS]), 8));
    load_number(a, R11, (uintptr_t)selector);
    bind_label(a, again);
    ASM(a, TEST, r64(RAX), r64(RAX));
    jump_if(a, CC_E, missed);
    ASM(a, CMP, memory(RAX, offsetof(vm_selection, key), 8), r64(R11));
    jump_if(a, CC_NE, other);
    ASM(a, MOV, r64(RAX), memory(RAX, offsetof(vm_selection, selected), 8));
    begin_aside(a, other);
    ASM(a, MOV, r64(RAX), memory(RAX, offsetof(vm_selection, next), 8));
    jump(a, again);
    bind_label(a, missed);
    pass(e, 0, e->in[0]);
    pass_number(e, 1, (intptr_t)selector);
    call_service(e, service_select);
    end_aside(a);
}

/* ---- The start and the ends ---- */

/* A method that cannot start now is handed to the interpreter, which has room for it and can stop. One that
 * makes no call needs neither check. */
void machine_prologue(backend *g)
{
    assembler *a = g->assembler;
    if (g->has_calls && !g->graph->is_loop_entry) {
        label later = assembler_new_label(a);
        ASM(a, CMP, r64(RSP), IN_THREAD(compiled_stack_limit));
        jump_if(a, CC_B, later);
        ASM(a, CMP, IN_MUTATOR(stop_requested), immediate(0));
        jump_if(a, CC_NE, later);
        begin_aside(a, later);
        jump_far(a, vm.uncompiled_entry);
        a->is_aside = false;
    }
    ASM(a, SUB, r64(RSP), immediate(8 * (int64_t)frame_words(g)));
}

void machine_begin_block(backend *g, const ir_block *block)
{
    if (ir_is_loop_header(block) && !g->blocks[block->number].is_cold)
        align_code(g->assembler, 16);
    bind_label(g->assembler, g->blocks[block->number].label);
}

static void drop_frame(const emission *e)
{
    ASM(e->a, ADD, r64(RSP), immediate(8 * (int64_t)frame_words(e->g)));
}

static void go_to_block(const emission *e, const ir_block *block)
{
    if (destination_of(e->g, block) != e->g->next_block)
        jump(e->a, label_of(e->g, block));
}

static void emit_branch(const emission *e)
{
    ir_block *const *ways = e->node->block->successors;
    bool is_negated =
        destination_of(e->g, ways[0]) == e->g->next_block ||
        (destination_of(e->g, ways[1]) != e->g->next_block && ways[1]->frequency > ways[0]->frequency);
    jump_if_holds(e, is_negated ? ir_negate(e->node->test) : e->node->test, label_of(e->g, ways[is_negated]));
    go_to_block(e, ways[!is_negated]);
}

static void emit_switch(const emission *e)
{
    assembler *a = e->a;
    label table = assembler_new_label(a);
    load_label(a, R11, table);
    ASM(a, MOVSXD, r64(RAX), indexed(R11, reg_of(e, 0), 4, 0, 4));
    ASM(a, ADD, r64(RAX), r64(R11));
    ASM(a, JMP, r64(RAX));
    begin_aside(a, table);
    for (uint32_t i = 0; i < e->node->table.count; i++)
        add_table_entry(a, table, label_of(e->g, e->node->block->successors[e->node->table.successors[i]]));
    a->is_aside = false;
}

static void emit_end(const emission *e)
{
    const ir_node *node = e->node;
    if (node->op >= IR_rethrow && node->input_count)
        store_to(e->g, memory(R15, offsetof(vm_thread, exception), 8), e->in[0]);
    switch (node->op) {
    case IR_jump:
        emit_edge(e->g, node->block);
        go_to_block(e, node->block->successors[0]);
        break;
    case IR_catching:
        go_to_block(e, node->block->successors[0]);
        break;
    case IR_branch:
        emit_branch(e);
        break;
    case IR_switch:
        emit_switch(e);
        break;
    case IR_return:
        if (node->input_count)
            machine_move(e->g, in_register(RAX), e->in[0]);
        drop_frame(e);
        BARE(e->a, RET);
        break;
    case IR_rethrow:
        drop_frame(e);
        jump_far(e->a, x86_stubs.unwind);
        break;
    default:
        call_exit(e);
    }
}

void machine_node(backend *g, const ir_node *node, const location *inputs, uint8_t output)
{
    const emission *e = &(emission){g, g->assembler, node, inputs, output};
    assembler *a = g->assembler;
    switch (node->op) {
    case IR_parameter:
        if (node->parameter >= REGISTER_ARGUMENTS)
            load_from(a, RAX, thread_argument(node->parameter));
        receive(e, node->parameter < REGISTER_ARGUMENTS ? argument_registers[node->parameter] : RAX);
        break;
    case IR_thread:
        copy_register(a, output, R15);
        break;
    case IR_class_of:
        load_class(a, output, reg_of(e, 0));
        break;
    case IR_load ... IR_fence:
        emit_access(e);
        break;
    case IR_new:
    case IR_new_array:
        emit_allocation(e);
        break;
    case IR_free:
        pass_all(e, 0, 1);
        call_leaf(e, service_free);
        break;
    case IR_lock:
        emit_lock(e);
        break;
    case IR_unlock:
        emit_unlock(e);
        break;
    case IR_poll:
        exit_under_stress(e);
        emit_poll(e);
        break;
    case IR_keep_alive:
        break;
    case IR_select:
        emit_select(e);
        receive(e, RAX);
        break;
    case IR_runtime_call:
        pass_all(e, 0, node->input_count);
        call_service(e, node->function);
        receive(e, RAX);
        break;
    case IR_vector_loop:
        emit_vector_loop(e);
        break;
    case IR_leaf_call:
        emit_leaf_call(e);
        break;
    case IR_call:
        emit_call(e);
        exit_under_stress(e);
        receive(e, RAX);
        break;
    case IR_catch:
        load_from(a, output, memory(R15, offsetof(vm_thread, exception), 8));
        ASM(a, MOV, memory(R15, offsetof(vm_thread, exception), 8), immediate(0));
        break;
    case IR_guard:
        exit_under_stress(e);
        jump_if_holds(e, ir_negate(node->test), exit_aside(e));
        break;
    case IR_jump ... IR_exit:
        emit_end(e);
        break;
    default:
        emit_arithmetic(e);
    }
}
