/* Loads, stores and atomic updates, with the parts of the barrier that the collector has. */
#include "vm/compiler/x86_64/emit.h"

static operand address_of(const emission *e)
{
    const ir_access *access = &e->node->access;
    uint8_t size = access->type == 'P' ? 8 : (uint8_t)type_size_bytes(access->type);
    if (!access->has_index)
        return memory(reg_of(e, 0), access->offset, size);
    return indexed(reg_of(e, 0), reg_of(e, e->node->input_count - 1), 1 << access->shift, access->offset,
                   size);
}

/* If the next instruction faults, it is made to look like a call of the exit that returns one byte into it.
 */
static void mark_fault(const emission *e)
{
    if (e->node->state)
        add_site(e->g, e->node, position_now(e->a) + 1);
}

static void emit_load(const emission *e)
{
    static const ZydisMnemonic special[128] = {
        ['Z'] = MNEMONIC(MOVZX), ['C'] = MNEMONIC(MOVZX),  ['B'] = MNEMONIC(MOVSX),
        ['S'] = MNEMONIC(MOVSX), ['F'] = MNEMONIC(VMOVSS), ['D'] = MNEMONIC(VMOVSD)};
    char type = e->node->access.type;
    mark_fault(e);
    EMIT(e->a, special[(int)type] ?: MNEMONIC(MOV), type == 'L' ? r32(e->out) : output(e), address_of(e));
    if (type == 'L')
        ASM(e->a, SHL, output(e), immediate(REFERENCE_SHIFT));
}

static void load_address(const emission *e, uint8_t to)
{
    ASM(e->a, LEA, r64(to), resized(address_of(e), 8));
}

static void call_barrier(const emission *e)
{
    load_address(e, RAX);
    pass(e, 0, in_register(RAX));
    pass(e, 1, e->in[1]);
    call_leaf(e, service_barrier);
}

/* As gc_dirty_card, if the value is young. */
static void dirty_card(const emission *e, label done)
{
    assembler *a = e->a;
    ASM(a, LEA, r64(RAX), memory(reg_of(e, 1), -1, 8));
    ASM(a, CMP, r64(RAX), IN_MUTATOR(barrier.young_end));
    jump_if(a, CC_AE, done);
    load_address(e, RAX);
    ASM(a, SHR, r64(RAX), immediate(GC_CARD_SHIFT));
    ASM(a, MOV, r64(R11), IN_MUTATOR(barrier.cards.cards));
    ASM(a, MOV, indexed(R11, RAX, 1, 0, 1), immediate(1));
    ASM(a, SHR, r64(RAX), immediate(GC_PAGE_SHIFT - GC_CARD_SHIFT));
    ASM(a, MOV, r64(R11), IN_MUTATOR(barrier.cards.pages));
    ASM(a, MOV, indexed(R11, RAX, 1, 0, 1), immediate(1));
}

/* As gc_is_logged: a word of the bitmap covers 256 bytes. */
static void jump_unless_logged(const emission *e, label slow)
{
    assembler *a = e->a;
    load_address(e, RAX);
    ASM(a, RORX, r64(R11), r64(RAX), immediate(8));
    ASM(a, MOV, r32(R11), r32(R11));
    ASM(a, SHL, r64(R11), immediate(3));
    ASM(a, ADD, r64(R11), IN_MUTATOR(barrier.logged_slots));
    ASM(a, MOV, r64(R11), memory(R11, 0, 8));
    ASM(a, SHR, r32(RAX), immediate(2));
    ASM(a, BT, r64(R11), r64(RAX));
    jump_if(a, CC_AE, slow);
}

/* An object is wholly above the barrier's floor or wholly below it. */
static void emit_barrier(const emission *e)
{
    assembler *a = e->a;
    unsigned parts = vm_collector()->barrier | (collector_checks_stores() ? GC_BARRIER_CHECK : 0);
    label slow = assembler_new_label(a), done = assembler_new_label(a);
    if (parts == GC_BARRIER_LOG_SLOT) {
        jump_unless_logged(e, slow);
    } else {
        ASM(a, CMP, input(e, 0), IN_MUTATOR(barrier.floor));
        jump_if(a, CC_AE, slow);
    }
    bind_label(a, done);
    begin_aside(a, slow);
    if (parts == GC_BARRIER_SNAPSHOT) {
        ASM(a, CMP, address_of(e), immediate(0));
        jump_if(a, CC_E, done);
    }
    if (parts != GC_BARRIER_CARDS)
        call_barrier(e);
    else if (e->in[1].kind == IN_REGISTER)
        dirty_card(e, done);
    end_aside(a);
}

static void emit_store(const emission *e)
{
    operand place = address_of(e), stored = input(e, 1);
    char type = e->node->access.type;
    if (e->node->access.needs_barrier)
        emit_barrier(e);
    ZydisMnemonic mnemonic = MNEMONIC(MOV);
    if (stored.kind == OPERAND_IMMEDIATE) {
        stored.number = place.size == 1   ? (int8_t)stored.number
                        : place.size == 2 ? (int16_t)stored.number
                                          : stored.number;
    } else if (type == 'L') {
        ASM(e->a, RORX, r64(RAX), stored, immediate(REFERENCE_SHIFT));
        stored = r32(RAX);
    } else if (type == 'F' || type == 'D') {
        mnemonic = type == 'F' ? MNEMONIC(VMOVSS) : MNEMONIC(VMOVSD);
    }
    mark_fault(e);
    EMIT(e->a, mnemonic, place, resized(stored, place.size));
}

static void emit_update(const emission *e)
{
    operand place = address_of(e), accumulator = sized(RAX, place.size);
    ir_op op = e->node->op;
    bool is_reference = e->node->access.type == 'L';
    uint8_t accumulated = reg_of(e, op == IR_compare_exchange ? 2 : 1);
    if (e->node->access.needs_barrier)
        emit_barrier(e);
    if (is_reference) {
        ASM(e->a, RORX, r64(RAX), r64(accumulated), immediate(REFERENCE_SHIFT));
        ASM(e->a, RORX, r64(R11), input(e, 1), immediate(REFERENCE_SHIFT));
    } else {
        copy_register(e->a, RAX, accumulated);
    }
    mark_fault(e);
    if (op == IR_compare_exchange)
        LOCKED(e->a, CMPXCHG, place, is_reference ? r32(R11) : input(e, 1));
    else if (op == IR_fetch_add)
        LOCKED(e->a, XADD, place, accumulator);
    else
        ASM(e->a, XCHG, place, accumulator);
    if (is_reference)
        ASM(e->a, SHL, r64(RAX), immediate(REFERENCE_SHIFT));
    copy_register(e->a, e->out, RAX);
}

/* The processor keeps every order but that of a store and a later load. */
void emit_access(const emission *e)
{
    if (e->node->op == IR_load)
        emit_load(e);
    else if (e->node->op == IR_store)
        emit_store(e);
    else if (e->node->op != IR_fence)
        emit_update(e);
    else if (e->node->is_full_fence)
        LOCKED(e->a, ADD, memory(RSP, -64, 4), immediate(0));
}
