/* Conditional branches. A way that the interpreter has never gone becomes an exit. */
#include "vm/compiler/builder/builder.h"

/* With fewer runs than this, "never" says too little. */
enum { LEAST_EVIDENCE = 24 };

static bool is_never_taken(const builder *b, uint32_t target_number, uint32_t target)
{
    const scope *s = b->scope;
    return plan_branch_count(s->plan, s->at, target_number) == 0 &&
           plan_branch_total(s->plan, s->at) >= (vm.options.compiler.compiles_first ? 1 : LEAST_EVIDENCE) &&
           !has_failed_at(b, target, FAILED_BRANCH);
}

static void guard_against(builder *b, condition c, uint32_t unexpected, uint32_t expected)
{
    guard_to(b, negation(c), state_at_label(b, unexpected), blame_at(b, unexpected, FAILED_BRANCH));
    go_to(b, expected);
}

/* The current instruction is the branch, and its operands have been popped. */
static void branch_if(builder *b, condition c)
{
    const scope *s = b->scope;
    uint32_t target = (uint32_t)instruction_of(b)->operand, next = s->at + 1;
    outcome known = outcome_of(b, &c);
    if (known != OUTCOME_UNKNOWN) {
        go_to(b, known ? target : next);
    } else if (is_never_taken(b, 0, target)) {
        guard_against(b, c, target, next);
    } else if (is_never_taken(b, PLAN_FELL_THROUGH, next)) {
        guard_against(b, negation(c), next, target);
    } else {
        double taken = (double)plan_branch_count(s->plan, s->at, 0),
               total = (double)plan_branch_total(s->plan, s->at);
        path *untaken = NULL;
        branch(b, c, (taken + 0.5) / (total + 1), &untaken);
        go_to(b, target);
        resume(b, untaken);
        go_to(b, next);
    }
}

/* How the next instruction tests an int against zero, if it does and nothing else leads to it. */
static bool next_tests_zero(const builder *b, ir_condition *relation)
{
    const bc_instruction *next = instruction_of(b) + 1;
    *relation = next->opcode - BC_OP_ifeq;
    return !next->starts_block && next->opcode >= BC_OP_ifeq && next->opcode <= BC_OP_ifle;
}

static void build_three_way(builder *b, bc_opcode opcode)
{
    ir_node *y = pop(b), *x = pop(b);
    ir_condition relation;
    if (!next_tests_zero(b, &relation)) {
        static const ir_op ops[] = {IR_lcmp, IR_fcmpl, IR_fcmpg, IR_dcmpl, IR_dcmpg};
        push(b, arithmetic(b, ops[opcode - BC_OP_lcmp], x, y));
        return;
    }
    condition c = compare(relation, x, y);
    bool nan_is_less = opcode == BC_OP_fcmpl || opcode == BC_OP_dcmpl;
    c.test.holds_if_special =
        relation <= IR_NE ? relation == IR_NE : nan_is_less == (relation == IR_LT || relation == IR_LE);
    b->scope->at++;
    branch_if(b, c);
}

void build_comparison(builder *b)
{
    bc_opcode opcode = instruction_of(b)->opcode;
    if (opcode <= BC_OP_dcmpg) {
        build_three_way(b, opcode);
        return;
    }
    ir_node *y = bc_opcode_table[opcode].pop_count == 2 ? pop(b) : NULL, *x = pop(b);
    ir_condition relation = opcode >= BC_OP_ifnull ? opcode - BC_OP_ifnull : (opcode - BC_OP_ifeq) % 6;
    branch_if(b, compare(relation, x, y ?: constant(b, x->type, VM_VOID)));
}

void push_condition(builder *b, condition c)
{
    ir_condition relation;
    if (next_tests_zero(b, &relation) && relation <= IR_NE) {
        b->scope->at++;
        branch_if(b, relation == IR_NE ? c : negation(c));
        return;
    }
    outcome known = outcome_of(b, &c);
    if (known != OUTCOME_UNKNOWN) {
        push(b, int_constant(b, known));
        return;
    }
    path *results = NULL;
    branch(b, c, 0.5, &results);
    results->values[0] = int_constant(b, 0);
    suspend_with(b, &results, int_constant(b, 1));
    push_joined(b, results);
}

/* The current instruction is the branch that tests the path's result. */
static void thread_through(builder *b, const path *known, ir_condition relation)
{
    condition c = compare(relation, resume(b, known), int_constant(b, 0));
    bool is_taken = outcome_of(b, &c) == OUTCOME_TRUE;
    uint32_t target = is_taken ? (uint32_t)instruction_of(b)->operand : b->scope->at + 1;
    if (!is_never_taken(b, is_taken ? 0 : PLAN_FELL_THROUGH, target)) {
        go_to(b, target);
        return;
    }
    ir_state *state = state_at_label(b, target);
    b->block->frequency = 0;
    ir_node *exit = end_block(b, IR_exit, 0, NULL);
    exit->state = state;
    exit->blame = blame_at(b, target, FAILED_BRANCH);
}

void push_joined(builder *b, path *paths)
{
    ir_condition relation;
    bool is_tested =
        paths && paths->values[0] && paths->values[0]->type == IR_INT && next_tests_zero(b, &relation);
    for (path **link = &paths; is_tested && *link;) {
        if (!ir_is_constant((*link)->values[0])) {
            link = &(*link)->next;
            continue;
        }
        b->scope->at++;
        thread_through(b, *link, relation);
        b->scope->at--;
        *link = (*link)->next;
    }
    ir_node *result = paths ? join(b, paths) : NULL;
    if (result)
        push(b, result);
}
