/* Translating control flow: comparisons fuse with their branches, and loops test at the bottom. */
#include "vm/interp/emitter.h"

enum { LONGEST_COPIED_TEST = 10 };

static bool is_conditional(const bc_instruction *instruction)
{
    return (bc_traits(instruction) & (BC_BRANCHES | BC_ENDS)) == BC_BRANCHES;
}

static bool tests_zero(const bc_instruction *instruction)
{
    return instruction && instruction->opcode >= BC_OP_ifeq && instruction->opcode <= BC_OP_ifle;
}

static bool is_fused_comparison(const emitter *e)
{
    return current(e)->opcode >= BC_OP_lcmp && current(e)->opcode <= BC_OP_dcmpg &&
           tests_zero(lookahead(e, 1));
}

/* If `jump` goes back to a short block that ends in a test, gives that test; else 0. */
static uint32_t loop_test(const emitter *e, uint32_t jump)
{
    const bc_instruction *instructions = e->flow->instructions;
    uint32_t head = (uint32_t)instructions[jump].operand;
    if (instructions[jump].opcode != BC_OP_goto)
        return 0;
    for (uint32_t i = head; i < jump && i < head + LONGEST_COPIED_TEST; i++) {
        if ((i > head && instructions[i].starts_block) || instructions[i].opcode == BC_OP_invokedynamic)
            return 0; /* each copy of a call site would be linked anew */
        if (bc_traits(&instructions[i]) & (BC_BRANCHES | BC_ENDS))
            return is_conditional(&instructions[i]) ? i : 0;
    }
    return 0;
}

void find_loop_heads(emitter *e)
{
    e->is_loop_head = BC_NEW(&e->scratch, bool, e->flow->instruction_count);
    for (uint32_t i = 0; i < e->flow->instruction_count; i++) {
        const bc_instruction *instruction = &e->flow->instructions[i];
        for (uint32_t number = 0; number < bc_target_count(instruction); number++)
            if (bc_target(instruction, number) <= i)
                e->is_loop_head[bc_target(instruction, number)] = true;
        uint32_t test = loop_test(e, i);
        if (test) {
            e->is_loop_head[test + 1] = true;
            e->is_loop_head[e->flow->instructions[test].operand] |=
                (uint32_t)e->flow->instructions[test].operand <= i;
        }
    }
}

static void emit_branch(emitter *e, vm_op op, uint16_t a, uint16_t b, uint32_t target)
{
    vm_word *words = emit(e, op, BRANCH_WORDS);
    words[WORD_OPERANDS].a = a;
    words[WORD_OPERANDS].b = b;
    emit_jump(e, words, &words[WORD_OPERANDS].number, target);
}

static vm_condition commuted(vm_condition condition)
{
    static const vm_condition commutations[] = {CONDITION_eq, CONDITION_ne, CONDITION_gt,
                                                CONDITION_le, CONDITION_lt, CONDITION_ge};
    return commutations[condition];
}

typedef struct {
    vm_op family; /* its `eq` member */
    vm_condition condition;
    uint32_t left, right; /* positions */
    int unordered;        /* what comparing a NaN gives: -1, 1, or 0 for integers and references */
} comparison;

/* Leaves `at` on the branch. A test against zero or null gets that constant pushed. */
static comparison read_comparison(emitter *e)
{
    bc_opcode opcode = current(e)->opcode;
    if (is_fused_comparison(e)) {
        bool is_float = opcode == BC_OP_fcmpl || opcode == BC_OP_fcmpg;
        uint32_t width = is_float ? 1 : 2;
        e->at++;
        return (comparison){opcode == BC_OP_lcmp ? OP_if_long_eq
                            : is_float           ? OP_if_float_eq
                                                 : OP_if_double_eq,
                            current(e)->opcode - BC_OP_ifeq, e->depth - 2 * width, e->depth - width,
                            opcode == BC_OP_lcmp                             ? 0
                            : opcode == BC_OP_fcmpl || opcode == BC_OP_dcmpl ? -1
                                                                             : 1};
    }
    if (bc_opcode_table[opcode].pop_count == 1)
        push(e, (operand){.is_constant = true}, 1);
    bool is_reference = bc_opcode_table[opcode].pops[0] == 'A';
    vm_condition condition = opcode >= BC_OP_ifnull ? opcode - BC_OP_ifnull : (opcode - BC_OP_ifeq) % 6;
    return (comparison){is_reference ? OP_if_long_eq : OP_if_int_eq, condition, e->depth - 2, e->depth - 1,
                        0};
}

static bool is_short_constant(const emitter *e, const comparison *test, uint32_t position)
{
    vm_value constant = e->stack[position].constant;
    int64_t value = test->family == OP_if_int_eq ? constant.i : constant.j;
    return !test->unordered && e->stack[position].is_constant && value == (int16_t)value;
}

static void emit_comparison(emitter *e, comparison test, bool is_negated, uint32_t target)
{
    test.condition ^= is_negated;
    e->depth = test.left;
    send_all_home(e, e->depth);
    if (is_short_constant(e, &test, test.left))
        test = (comparison){test.family, commuted(test.condition), test.right, test.left, 0};
    uint16_t left = slot_at(e, test.left);
    if (is_short_constant(e, &test, test.right)) {
        note_copy(e, is_negated);
        emit_branch(e, op_for_condition(test.family, test.condition) + 1, left,
                    (uint16_t)e->stack[test.right].constant.i, target);
        return;
    }
    /* C's comparisons fail on a NaN. Where Java's holds, branch unless the opposite does. */
    bool holds_for_less = test.condition == CONDITION_lt || test.condition == CONDITION_le;
    bool holds_for_nan = test.unordered && test.condition != CONDITION_eq &&
                         (test.condition == CONDITION_ne || holds_for_less == (test.unordered < 0));
    vm_op op = holds_for_nan ? op_for_condition(test.family, test.condition ^ 1) + 1
                             : op_for_condition(test.family, test.condition);
    uint16_t right = slot_at(e, test.right);
    note_copy(e, is_negated);
    emit_branch(e, op, left, right, target);
}

/* Repeats the loop's test in place of the jump to it, and gives the instruction where the loop exits. */
static uint32_t repeat_loop_test(emitter *e)
{
    for (e->at = (uint32_t)current(e)->operand; !is_conditional(current(e)) && !is_fused_comparison(e);
         e->at++)
        translate_instruction(e);
    comparison test = read_comparison(e);
    emit_comparison(e, test, true, e->at + 1);
    return (uint32_t)current(e)->operand;
}

static void translate_goto(emitter *e)
{
    uint32_t jump = e->at, target = (uint32_t)current(e)->operand;
    if (bc_traits(&e->flow->instructions[target]) & BC_RETURNS &&
        !(e->method->access & BC_ACC_SYNCHRONIZED)) {
        e->at = target;
        translate_instruction(e);
        e->at = jump;
        return;
    }
    send_all_home(e, e->depth);
    if (loop_test(e, jump))
        target = repeat_loop_test(e);
    e->at = jump;
    if (target != jump + 1)
        emit_branch(e, OP_goto, 0, 0, target);
}

static void translate_switch(emitter *e)
{
    const bc_instruction *instruction = current(e);
    uint32_t count = (uint32_t)instruction->extra;
    uint16_t key = slot_at(e, --e->depth);
    send_all_home(e, e->depth);
    if (!count) {
        emit_branch(e, OP_goto, 0, 0, (uint32_t)instruction->operand);
        return;
    }
    bool is_dense = (int64_t)instruction->cases[count - 1].key - instruction->cases[0].key == count - 1;
    uint32_t counter_words = count / 2 + 1;
    note_copy(e, false);
    vm_word *words =
        emit(e, is_dense ? OP_table_switch : OP_lookup_switch, WORD_CASES + count + counter_words);
    words[WORD_OPERANDS].a = key;
    words[WORD_OPERANDS].number = (int32_t)count;
    emit_jump(e, words, &words[WORD_DEFAULT].jump, (uint32_t)instruction->operand);
    for (uint32_t i = 0; i < count; i++) {
        words[WORD_CASES + i].key = instruction->cases[i].key;
        emit_jump(e, words, &words[WORD_CASES + i].jump, instruction->cases[i].target);
    }
}

bool translate_branch(emitter *e)
{
    if (is_conditional(current(e)) || is_fused_comparison(e)) {
        comparison test = read_comparison(e);
        emit_comparison(e, test, false, (uint32_t)current(e)->operand);
    } else if (current(e)->opcode == BC_OP_goto) {
        translate_goto(e);
    } else if (bc_traits(current(e)) & BC_BRANCHES) {
        translate_switch(e);
    } else {
        return false;
    }
    return true;
}
