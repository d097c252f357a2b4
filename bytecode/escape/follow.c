/* Follows the subject through one method: forward data flow over the locals and the operand stack.
 *
 *   A1  Until it escapes, only frames refer to the subject. So a field, an element, a caught exception or
 *       the result of a call that was not given the subject is never it.
 *   A2  Until it escapes, every slot that holds it says so. A copy is therefore no obstacle to a proof.
 *   A3  Any instruction may throw, even after it has let the subject escape. */
#include "bytecode/escape/analysis.h"

const char escape_any_class;

typedef struct {
    uint32_t depth;
    uint8_t past; /* FACT_ALLOCATED and FACT_ESCAPED */
    bool has_changed;
    value slots[]; /* the locals, then the stack */
} state;

typedef struct {
    analysis *a;
    const bc_method *method;
    const bc_flow *flow;
    origin *home;
    uint32_t locals, max_stack;
    state **entries; /* by instruction, at the start of each block that has been reached */
    state *now;
    uint64_t *roots;
    const bc_instruction *instruction;
    outcome found;
    bool is_over;
} walk;

static const value unknown = {false, ANY_CLASS};

static uint32_t position(const walk *w)
{
    return (uint32_t)(w->instruction - w->flow->instructions);
}

static void note_fact(const walk *w, uint8_t fact)
{
    if (w->home != NULL)
        w->home->facts[position(w)] |= fact;
}

/* Keeps the first reason that will last. */
static void note_escape(walk *w, bc_escape escape)
{
    if (w->found.escape.reason == BC_ESCAPE_NONE || w->found.escape.reason == BC_ESCAPE_UNLOADED) {
        w->found.escape = escape;
        if (w->home != NULL)
            w->home->escape_pc = w->instruction->pc;
    }
    w->now->past |= FACT_ESCAPED;
    w->is_over |= w->home == NULL;
}

static void escape_if_subject(walk *w, value v, bc_escape_reason reason)
{
    if (v.is_subject)
        note_escape(w, (bc_escape){reason, *w->method, *w->instruction});
}

/* An unfinished walk proves nothing about any instruction. */
static void give_up(walk *w)
{
    note_escape(w, (bc_escape){BC_ESCAPE_TOO_LARGE, *w->method, *w->instruction});
    w->is_over = true;
    if (w->home != NULL)
        w->home->facts[w->home->site] |= FACT_ESCAPED;
}

static bool afford(walk *w, uint32_t work)
{
    if ((w->a->work_left -= work) < 0)
        give_up(w);
    return !w->is_over;
}

static state *new_state(const walk *w, uint32_t depth)
{
    state *s = bc_arena_allocate(w->a->arena, sizeof *s + (w->locals + depth) * sizeof(value));
    s->depth = depth;
    s->has_changed = true;
    return s;
}

/* Control goes on to `target` with the present locals and this stack. */
static void flow_to(walk *w, uint32_t target, const value *stack, uint32_t depth)
{
    if (!afford(w, w->locals + depth))
        return;
    state *entry = w->entries[target] = w->entries[target] ?: new_state(w, depth);
    if (entry->depth != depth || depth > w->max_stack) {
        give_up(w);
        return;
    }
    entry->has_changed |= (w->now->past & ~entry->past) != 0;
    entry->past |= w->now->past;
    for (uint32_t i = 0; i < w->locals + depth; i++) {
        value joined = value_join(entry->slots[i], i < w->locals ? w->now->slots[i] : stack[i - w->locals]);
        entry->has_changed |= !values_equal(joined, entry->slots[i]);
        entry->slots[i] = joined;
    }
}

/* A handler that covered the instruction before has heard of this state, unless it `is_new`. */
static void flow_to_handlers(walk *w, bool is_new)
{
    uint32_t count = bc_handler_count(w->flow, position(w));
    for (uint32_t i = 0; i < count && afford(w, 1); i++) {
        const bc_handler *handler = bc_handler_of(w->flow, position(w), i);
        if (is_new || handler->start == position(w))
            flow_to(w, handler->target, &unknown, 1);
    }
}

static void note_whether_held(walk *w)
{
    if (w->home == NULL || !(w->now->past & FACT_ALLOCATED) || !may_free_before(w->flow, w->instruction) ||
        !afford(w, w->locals + w->max_stack))
        return;
    bc_frames_references(w->home->frames, position(w), w->roots);
    for (uint32_t slot = 0; slot < w->locals + w->now->depth; slot++) {
        if (!w->now->slots[slot].is_subject || !(w->roots[slot / 64] >> slot % 64 & 1))
            continue;
        if (slot >= w->locals || bc_locals_contain(w->home->live, position(w), slot))
            note_fact(w, FACT_HELD);
        else if (!(bc_traits(w->instruction) & BC_RETURNS))
            note_fact(w, FACT_LINGERS);
    }
}

static value allocate(walk *w)
{
    if (w->home != NULL && position(w) == w->home->site) {
        w->now->past |= FACT_ALLOCATED;
        return (value){true, NULL};
    }
    const bc_escape_host *host = w->a->host;
    bc_escape_reason unused;
    return (value){false, host->allocated_class(host->data, w->method, w->instruction, &unused) ?: ANY_CLASS};
}

static value call(walk *w, const value *arguments, uint32_t count)
{
    outcome called = escape_through_call(w->a, w->method, w->instruction, arguments, count);
    if (called.escape.reason != BC_ESCAPE_NONE)
        note_escape(w, called.escape);
    return called.result;
}

/* Gives the reference that the instruction pushes, if it pushes one. */
static value evaluate(walk *w, const value *operands, uint32_t count)
{
    unsigned traits = bc_traits(w->instruction);
    if (traits & BC_ALLOCATES)
        return allocate(w);
    if (traits & BC_CALLS)
        return call(w, operands, count);
    switch (w->instruction->opcode) {
    case BC_OP_aconst_null:
        return (value){0};
    case BC_OP_aload:
        return w->now->slots[w->instruction->operand];
    case BC_OP_checkcast:
        return operands[0];
    case BC_OP_astore:
        note_fact(w, w->now->slots[w->instruction->operand].is_subject ? FACT_OVERWRITES : 0);
        w->now->slots[w->instruction->operand] = operands[0];
        break;
    case BC_OP_putfield:
    case BC_OP_putstatic:
        escape_if_subject(w, operands[count - 1], BC_ESCAPE_FIELD);
        break;
    case BC_OP_aastore:
        escape_if_subject(w, operands[count - 1], BC_ESCAPE_ELEMENT);
        break;
    case BC_OP_athrow:
        escape_if_subject(w, operands[0], BC_ESCAPE_THROWN);
        break;
    case BC_OP_monitorenter:
        escape_if_subject(w, operands[0], BC_ESCAPE_LOCKED);
        break;
    case BC_OP_areturn:
        w->found.result = value_join(w->found.result, operands[0]);
        note_fact(w, operands[0].is_subject ? FACT_RETURNS : 0);
        if (w->home != NULL)
            escape_if_subject(w, operands[0], BC_ESCAPE_RETURNED);
        break;
    default:
        break; /* the rest only look at their operands */
    }
    return unknown;
}

static void execute(walk *w)
{
    const bc_opcode_info *info = &bc_opcode_table[w->instruction->opcode];
    bc_effect effect = bc_flow_effect(w->flow, w->instruction);
    if (effect.pops > w->now->depth || w->now->depth - effect.pops + effect.pushes > w->max_stack) {
        give_up(w);
        return;
    }
    value *operands = w->now->slots + w->locals + w->now->depth - effect.pops;
    if (info->traits & BC_SHUFFLES) {
        value popped[4];
        memcpy(popped, operands, effect.pops * sizeof(value));
        for (uint32_t i = 0; i < effect.pushes; i++)
            operands[i] = popped[info->pushes[i] - '0'];
    } else {
        value result = evaluate(w, operands, effect.pops);
        for (uint32_t i = 0; i < effect.pushes; i++)
            operands[i] = effect.pushes_reference ? result : (value){0};
    }
    w->now->depth += effect.pushes - effect.pops;
}

static void follow_instruction(walk *w)
{
    uint8_t past = w->now->past;
    note_fact(w, past);
    note_whether_held(w);
    flow_to_handlers(w, w->instruction->starts_block || w->instruction[-1].opcode == BC_OP_astore);
    execute(w);
    if (w->now->past != past)
        flow_to_handlers(w, true);
    for (uint32_t number = 0; number < bc_target_count(w->instruction); number++)
        flow_to(w, bc_target(w->instruction, number), w->now->slots + w->locals, w->now->depth);
}

static void follow_block(walk *w, uint32_t first)
{
    state *entry = w->entries[first];
    entry->has_changed = false;
    memcpy(w->now, entry, sizeof *entry + (w->locals + entry->depth) * sizeof(value));
    for (w->instruction = &w->flow->instructions[first]; afford(w, 1); w->instruction++) {
        follow_instruction(w);
        if (bc_traits(w->instruction) & BC_ENDS || position(w) + 1 == w->flow->instruction_count)
            return;
        if (w->instruction[1].starts_block) {
            flow_to(w, position(w) + 1, w->now->slots + w->locals, w->now->depth);
            return;
        }
    }
}

outcome escape_follow(analysis *a, const bc_method *method, const bc_flow *flow, const value *arguments,
                      uint32_t argument_slots, origin *home)
{
    const bc_code code = bc_member_code(method->member);
    walk w = {a, method, flow, home, code.max_locals, code.max_stack, .instruction = flow->instructions};
    w.entries = BC_NEW(a->arena, state *, flow->instruction_count);
    w.roots = BC_NEW(a->arena, uint64_t, (w.locals + w.max_stack) / 64 + 1);
    w.now = new_state(&w, w.max_stack);
    if (argument_slots > w.locals)
        give_up(&w);
    else
        memcpy(w.now->slots, arguments, argument_slots * sizeof(value));
    afford(&w, w.max_stack);
    flow_to(&w, 0, NULL, 0);

    for (bool again = true; again && afford(&w, flow->instruction_count);) {
        again = false;
        for (uint32_t i = 0; i < flow->instruction_count && !w.is_over; i++) {
            if (w.entries[i] != NULL && w.entries[i]->has_changed) {
                follow_block(&w, i);
                again = true;
            }
        }
    }
    return w.found;
}
