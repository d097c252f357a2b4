/* Gives each jsr a copy of its subroutine.
 *
 * An activation is the method's body, or one call of a subroutine from another activation. It owns the
 * instructions that it reaches without entering a subroutine and that none of its callers owns. So a
 * jump or throw out of a subroutine lands in the caller's copy, and:
 *   J1  Along a chain of calls an instruction has at most one copy, and one table can hold them all.
 *   J2  A ret's target is a guess, taken from its local's number. The verifier confirms it. */
#include "bytecode/subroutines.h"
#include <stdlib.h>

enum {
    MAX_NESTING = 256,
    MAX_COPIES = 1 << 18,
    MAX_COPIED_LOCALS = 1 << 28, /* copies times max_locals: the bits in the reference maps */
    MAX_STEPS = 1 << 26,
    UNOWNED = 0,
    OWNED = 1, /* a placed copy is recorded as its index plus OWNED */
};

typedef struct activation {
    const struct activation *caller;
    uint32_t entry, depth;
    uint32_t return_to; /* as in `copy_of`; UNOWNED after a jsr that is the last instruction */
} activation;

typedef struct {
    bc_arena *arena;
    bc_guard *guard;
    const bc_flow *original;
    uint32_t *copy_of;
    uint32_t *owned, owned_count; /* by each activation on the chain in turn */
    bc_instruction *copies;
    bc_handler *handlers;
    uint32_t copy_count, handler_count, steps;
} inliner;

static void spend(inliner *in, uint32_t steps)
{
    in->steps += steps;
    BC_REQUIRE(in->guard, in->steps <= MAX_STEPS, "Subroutines are too large to inline");
}

static void claim(inliner *in, uint32_t index)
{
    if (index < in->original->instruction_count && in->copy_of[index] == UNOWNED) {
        in->copy_of[index] = OWNED;
        in->owned[in->owned_count++] = index;
    }
}

static int compare_indices(const void *a, const void *b)
{
    return (int)*(const uint32_t *)a - (int)*(const uint32_t *)b;
}

static void claim_reachable(inliner *in, uint32_t entry)
{
    const bc_flow *flow = in->original;
    uint32_t first = in->owned_count;
    claim(in, entry);
    for (uint32_t next = first; next < in->owned_count; next++) {
        uint32_t index = in->owned[next];
        const bc_instruction *instruction = &flow->instructions[index];
        if (!(bc_traits(instruction) & BC_ENDS))
            claim(in, index + 1);
        for (uint32_t i = 0; instruction->opcode != BC_OP_jsr && i < bc_target_count(instruction); i++)
            claim(in, bc_target(instruction, i));
        for (uint32_t i = 0; i < flow->handler_count; i++)
            if (flow->handlers[i].start <= index && index < flow->handlers[i].end)
                claim(in, flow->handlers[i].target);
        spend(in, flow->handler_count + 16 * bc_target_count(instruction));
    }
    qsort(in->owned + first, in->owned_count - first, sizeof *in->owned, compare_indices);
}

static void emit(inliner *in, bc_instruction instruction)
{
    BC_REQUIRE(in->guard,
               in->copy_count < MAX_COPIES &&
                   (uint64_t)in->copy_count * in->original->code.max_locals < MAX_COPIED_LOCALS,
               "Subroutines are too large to inline");
    *BC_APPEND(in->arena, in->copies, in->copy_count) = instruction;
}

/* Whether the owned instruction at this position falls through into a caller's code. */
static bool falls_out(const inliner *in, uint32_t position)
{
    const bc_instruction *instruction = &in->original->instructions[in->owned[position]];
    if (instruction->opcode == BC_OP_jsr || (bc_traits(instruction) & BC_ENDS))
        return false;
    return position + 1 == in->owned_count || in->owned[position + 1] != in->owned[position] + 1;
}

/* Lays the copies out in their original order. Their targets are still the originals'. */
static void place_copies(inliner *in, uint32_t first)
{
    for (uint32_t position = first; position < in->owned_count; position++) {
        uint32_t index = in->owned[position];
        bc_instruction instruction = in->original->instructions[index];
        in->copy_of[index] = in->copy_count + OWNED;
        if (instruction.opcode == BC_OP_jsr)
            emit(in, (bc_instruction){.opcode = BC_OP_aconst_null, .pc = instruction.pc});
        emit(in, instruction);
        if (falls_out(in, position)) {
            in->guard->pc = instruction.pc;
            BC_REQUIRE(in->guard, index + 1 < in->original->instruction_count,
                       "Control falls off the end of the code");
            emit(in,
                 (bc_instruction){.opcode = BC_OP_goto, .pc = instruction.pc, .operand = (int32_t)index + 1});
        }
    }
}

static void copy_handlers(inliner *in, uint32_t first)
{
    for (uint32_t i = 0; i < in->original->handler_count; i++) {
        bc_handler handler = in->original->handlers[i];
        uint32_t start = UINT32_MAX, end = 0;
        for (uint32_t position = first; position < in->owned_count; position++) {
            uint32_t index = in->owned[position], copy = in->copy_of[index] - OWNED;
            if (handler.start <= index && index < handler.end) {
                start = copy < start ? copy : start;
                end = copy + 1;
            }
        }
        if (start > end)
            continue;
        BC_REQUIRE(in->guard, in->handler_count < MAX_COPIES, "Subroutines are too large to inline");
        *BC_APPEND(in->arena, in->handlers, in->handler_count) =
            (bc_handler){start, end, in->copy_of[handler.target] - OWNED, handler.catch_index};
    }
}

static void retarget_branch(inliner *in, bc_instruction *branch)
{
    branch->operand = (int32_t)(in->copy_of[branch->operand] - OWNED);
    if (branch->cases == NULL)
        return;
    bc_case *cases = BC_NEW(in->arena, bc_case, branch->extra);
    for (int32_t i = 0; i < branch->extra; i++)
        cases[i] = (bc_case){branch->cases[i].key, in->copy_of[branch->cases[i].target] - OWNED};
    branch->cases = cases;
}

/* A ret may leave several subroutines at once: it ends the innermost one that began by storing there. */
static void retarget_ret(inliner *in, const activation *current, bc_instruction *ret)
{
    const activation *ended = current;
    for (const activation *call = current; call->caller != NULL; call = call->caller) {
        const bc_instruction *entry = &in->original->instructions[call->entry];
        if (entry->opcode == BC_OP_astore && entry->operand == ret->operand) {
            ended = call;
            break;
        }
    }
    /* With nowhere to return to it jumps to itself, which the verifier refuses if it can be reached. */
    int32_t target =
        ended->return_to != UNOWNED ? (int32_t)(ended->return_to - OWNED) : (int32_t)(ret - in->copies);
    *ret =
        (bc_instruction){.opcode = BC_OP_goto, .pc = ret->pc, .operand = target, .extra = ret->operand + 1};
}

static uint32_t expand(inliner *in, const activation *current);

static void expand_call(inliner *in, const activation *current, uint32_t index)
{
    const bc_instruction *jsr = &in->original->instructions[index];
    activation callee = {current, (uint32_t)jsr->operand, current->depth + 1, in->copy_of[index + 1]};
    in->guard->pc = jsr->pc;
    BC_REQUIRE(in->guard, callee.depth <= MAX_NESTING, "Subroutines nest more than %d deep", MAX_NESTING);
    for (const activation *call = current; call->caller != NULL; call = call->caller)
        BC_REQUIRE(in->guard, call->entry != callee.entry, "A subroutine calls itself");

    uint32_t target = expand(in, &callee);
    bc_instruction *pair = &in->copies[in->copy_of[index] - OWNED];
    pair[0].extra =
        callee.return_to != UNOWNED ? (int32_t)callee.return_to : 2 * MAX_COPIES /* no ret matches */;
    pair[1] = (bc_instruction){.opcode = BC_OP_goto, .pc = jsr->pc, .operand = (int32_t)target};
}

/* Returns the copy of the activation's entry. */
static uint32_t expand(inliner *in, const activation *current)
{
    uint32_t first = in->owned_count, first_copy = in->copy_count;
    claim_reachable(in, current->entry);
    place_copies(in, first);
    copy_handlers(in, first);
    for (bc_instruction *copy = in->copies + first_copy; copy < in->copies + in->copy_count; copy++) {
        if (copy->opcode == BC_OP_ret)
            retarget_ret(in, current, copy);
        else if (copy->opcode != BC_OP_jsr && (bc_traits(copy) & BC_BRANCHES))
            retarget_branch(in, copy);
    }
    for (uint32_t position = first; position < in->owned_count; position++)
        if (in->original->instructions[in->owned[position]].opcode == BC_OP_jsr)
            expand_call(in, current, in->owned[position]);

    uint32_t entry_copy = in->copy_of[current->entry] - OWNED;
    while (in->owned_count > first)
        in->copy_of[in->owned[--in->owned_count]] = UNOWNED;
    spend(in, in->original->handler_count);
    return entry_copy;
}

void bc_subroutines_inline(bc_arena *arena, bc_flow *flow, bc_guard *guard)
{
    inliner in = {
        .arena = arena,
        .guard = guard,
        .original = flow,
        .copy_of = BC_NEW(arena, uint32_t, flow->instruction_count + 1),
        .owned = BC_NEW(arena, uint32_t, flow->instruction_count),
    };
    expand(&in, &(activation){0});
    flow->instructions = in.copies;
    flow->instruction_count = in.copy_count;
    flow->handlers = in.handlers;
    flow->handler_count = in.handler_count;
}
