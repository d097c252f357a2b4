/* Describing the interpreter's frame, and what has gone wrong at an instruction before.
 *
 * The translator lets an operand stay in the local or the deeper position that it came from
 * (interp/emitter.h). A state need not know which: it puts every operand at home, and keeps any local that
 * holds one. */
#include "vm/compiler/builder/builder.h"
#include "vm/compiler/runtime/history.h"

const vm_word *words_of(const builder *b)
{
    return b->scope->plan->code.copies[b->scope->at]->words;
}

static bool is_operand(const scope *s, uint32_t top, const ir_node *value)
{
    for (uint32_t i = s->stack_base; i < top; i++)
        if (s->values[i] == value)
            return true;
    return false;
}

static ir_state *describe(builder *b, uint32_t instruction, const vm_word *pc, uint32_t top)
{
    const scope *s = b->scope;
    const method_plan *plan = s->plan;
    uint16_t slots[top];
    ir_node *values[top];
    uint32_t count = 0;
    for (uint32_t i = 0; i < top; i++) {
        if (!s->values[i] || ir_is_zero(s->values[i]))
            continue;
        if (i >= s->stack_base)
            slots[count] = (uint16_t)(plan->code.first_home + i - s->stack_base);
        else if (i == plan->local_count)
            slots[count] = plan->code.lock_slot;
        else if (plan_has_local(plan, plan->live, instruction, i) || is_operand(s, top, s->values[i]))
            slots[count] = plan->code.local_slots[i];
        else
            continue;
        values[count++] = s->values[i];
    }

    const ir_state *caller = s->caller_state;
    ir_state *state =
        bc_arena_allocate(b->arena, sizeof *state + count * (sizeof(ir_node *) + sizeof *slots));
    *state = (ir_state){.caller = s->caller_state,
                        .method = plan->method,
                        .word = (uint32_t)(pc - plan->method->code->words),
                        .count = count,
                        .values = (ir_node **)(state + 1)};
    state->slots = (uint16_t *)(state->values + count);
    for (uint32_t i = 0; i < count; i++) {
        state->slots[i] = slots[i];
        state->values[i] = values[i];
    }
    state->lock_count = (caller ? caller->lock_count : 0) + is_synchronized(plan->method) +
                        (plan->lock_counts ? plan->lock_counts[instruction] : 0);
    state->handles_throws = (caller && caller->handles_throws) || is_synchronized(plan->method) ||
                            bc_handler_count(plan->flow, instruction) > 0;
    return state;
}

ir_state *state_at(builder *b, uint32_t instruction, const vm_word *pc)
{
    return describe(b, instruction, pc, b->scope->top);
}

ir_state *state_at_label(builder *b, uint32_t instruction)
{
    return state_at(b, instruction, method_of(b)->code->words + b->scope->plan->code.labels[instruction]);
}

ir_state *state_before(builder *b)
{
    scope *s = b->scope;
    if (!s->state_before)
        s->state_before = describe(b, s->at, words_of(b), s->top_before);
    return s->state_before;
}

ir_blame blame_at(const builder *b, uint32_t instruction, ir_failure failure)
{
    return (ir_blame){method_of(b), b->scope->plan->flow->instructions[instruction].pc, failure};
}

bool has_failed_at(const builder *b, uint32_t instruction, ir_failure failure)
{
    return b->is_cautious || history_has_failure(blame_at(b, instruction, failure));
}

void exit_before(builder *b)
{
    ir_state *state = state_before(b);
    ir_node *exit = end_block(b, IR_exit, 0, NULL);
    exit->state = state;
    exit->blame = blame_at(b, b->scope->at, FAILED_PROFILE);
}
