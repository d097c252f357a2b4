/* One forward walk gives the monitors held before each instruction, and fails where two paths disagree. A
 * monitor is known by the local that its object came from, which must not change while it is held. */
#include "bytecode/locking.h"

enum { NO_LOCAL = -1, DEEPEST_NESTING = 64 /* bounds the work at each store */ };

typedef struct held {
    const struct held *outer;
    int32_t local;
    uint32_t depth;
} held;

typedef struct {
    bc_arena *arena;
    const bc_flow *flow;
    const held **before; /* by instruction; NULL until it is reached */
    uint32_t *pending, pending_count;
} walk;

static bool reach(walk *w, uint32_t instruction, const held *monitors)
{
    if (w->before[instruction] == NULL) {
        w->before[instruction] = monitors;
        w->pending[w->pending_count++] = instruction;
    }
    return w->before[instruction] == monitors;
}

/* The local that holds the top of the stack, after "aload" or "dup, astore". */
static int32_t local_of_operand(const bc_instruction *user)
{
    if (user->starts_block)
        return NO_LOCAL;
    const bc_instruction *previous = user - 1;
    bool is_copied =
        previous->opcode == BC_OP_astore && !previous->starts_block && previous[-1].opcode == BC_OP_dup;
    return is_copied || previous->opcode == BC_OP_aload ? previous->operand : NO_LOCAL;
}

/* A primitive needs no care: only an astore can make the local loadable again. */
static bool overwrites_monitor(const bc_instruction *instruction, const held *monitors)
{
    for (; instruction->opcode == BC_OP_astore && monitors->depth > 0; monitors = monitors->outer)
        if (monitors->local == instruction->operand)
            return true;
    return false;
}

/* NULL if the proof fails here. */
static const held *held_after(const walk *w, const bc_instruction *instruction, const held *monitors)
{
    if (instruction->opcode == BC_OP_monitorenter) {
        held *inner = BC_NEW(w->arena, held, 1);
        *inner = (held){monitors, local_of_operand(instruction), monitors->depth + 1};
        return inner->local != NO_LOCAL && inner->depth <= DEEPEST_NESTING ? inner : NULL;
    }
    if (instruction->opcode == BC_OP_monitorexit)
        return local_of_operand(instruction) == monitors->local ? monitors->outer : NULL;
    if (bc_traits(instruction) & BC_RETURNS)
        return monitors->depth == 0 ? monitors : NULL;
    return overwrites_monitor(instruction, monitors) ? NULL : monitors;
}

static bool follow_exception(walk *w, uint32_t index)
{
    for (uint32_t number = 0; number < bc_handler_count(w->flow, index); number++) {
        const bc_handler *handler = bc_handler_of(w->flow, index, number);
        if (!reach(w, handler->target, w->before[index]))
            return false;
        if (handler->catch_index == 0)
            return true;
    }
    return w->before[index]->depth == 0;
}

static bool follow(walk *w, uint32_t index)
{
    const bc_instruction *instruction = &w->flow->instructions[index];
    const held *after = held_after(w, instruction, w->before[index]);
    if (after == NULL || (bc_traits(instruction) & BC_THROWS && !follow_exception(w, index)))
        return false;
    for (uint32_t number = 0; number < bc_target_count(instruction); number++)
        if (!reach(w, bc_target(instruction, number), after))
            return false;
    return bc_traits(instruction) & BC_ENDS ||
           (index + 1 < w->flow->instruction_count && reach(w, index + 1, after));
}

/* The monitors held before each instruction. NULL if the proof fails. */
static const held **prove(bc_arena *arena, const bc_flow *flow)
{
    static const held none = {.local = NO_LOCAL};
    walk w = {arena, flow, BC_NEW(arena, const held *, flow->instruction_count),
              BC_NEW(arena, uint32_t, flow->instruction_count), 0};
    bool is_balanced = reach(&w, 0, &none);
    while (is_balanced && w.pending_count > 0)
        is_balanced = follow(&w, w.pending[--w.pending_count]);
    return is_balanced ? w.before : NULL;
}

bool bc_locking_is_balanced(bc_arena *arena, const bc_flow *flow)
{
    return prove(arena, flow) != NULL;
}

uint32_t bc_monitors_held_at(bc_arena *arena, const bc_flow *flow, uint32_t pc)
{
    const held **before = prove(arena, flow);
    for (uint32_t i = 0; before != NULL && i < flow->instruction_count; i++)
        if (flow->instructions[i].pc == pc && before[i] != NULL)
            return before[i]->depth;
    return 0;
}
