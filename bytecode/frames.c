/* Reference maps. In verifiable code every path to an instruction leaves references in the same stack slots,
 * so one forward walk, visiting each instruction once, gives the stack. locals.c gives the locals.
 *
 * Stacks share their deep parts, so max_stack is never multiplied by the length of the code. */
#include "bytecode/frames.h"
#include "bytecode/locals.h"

/* Up to 64 slots, the deepest in bit 0, above any number of full words. */
typedef struct stack {
    uint64_t references;
    const struct stack *below;
    int32_t depth;
} stack;

typedef struct {
    uint64_t references;
    const stack *below;
    int32_t height; /* one more than the depth; 0 until the instruction is reached */
    bc_effect effect;
} before_instruction;

static stack stack_before(const before_instruction *state)
{
    return (stack){state->references, state->below, state->height - 1};
}

struct bc_frames {
    const bc_flow *flow;
    const before_instruction *states;
    const bc_locals *held;
};

static inline void push(bc_arena *arena, stack *s, bool is_reference)
{
    if (s->depth > 0 && s->depth % 64 == 0) {
        stack *full = BC_NEW(arena, stack, 1);
        *full = *s;
        s->below = full;
        s->references = 0;
    }
    s->references |= (uint64_t)is_reference << s->depth % 64;
    s->depth++;
}

static inline bool pop(stack *s)
{
    if (s->depth == 0)
        return false; /* the assembler and disassembler also meet code that is wrong */
    uint64_t top = UINT64_C(1) << (uint32_t)--s->depth % 64;
    bool was_reference = (s->references & top) != 0;
    s->references &= ~top;
    if (s->depth % 64 == 0 && s->below != NULL)
        *s = *s->below;
    return was_reference;
}

static inline void apply(bc_arena *arena, const bc_instruction *instruction, bc_effect effect, stack *s)
{
    const bc_opcode_info *info = &bc_opcode_table[instruction->opcode];
    if (info->traits & BC_SHUFFLES) {
        bool popped[4] = {0};
        for (uint32_t i = info->pop_count; i-- > 0;)
            popped[i] = pop(s);
        for (const char *source = info->pushes; *source != '\0'; source++)
            push(arena, s, popped[*source - '0']);
        return;
    }
    for (uint32_t i = 0; i < effect.pops; i++)
        pop(s);
    for (uint32_t i = 0; i < effect.pushes; i++)
        push(arena, s, effect.pushes_reference);
}

typedef struct {
    before_instruction *states;
    uint32_t *pending, pending_count;
} walk;

/* Returns whether this is the first time. */
static inline bool reach(const walk *w, uint32_t instruction, const stack *s)
{
    before_instruction *state = &w->states[instruction];
    if (state->height != 0)
        return false;
    state->references = s->references;
    state->below = s->below;
    state->height = s->depth + 1;
    return true;
}

static inline void reach_later(walk *w, uint32_t instruction, const stack *s)
{
    if (reach(w, instruction, s))
        w->pending[w->pending_count++] = instruction;
}

/* Goes on for as long as it falls through to instructions that are new. */
static void walk_from(bc_arena *arena, const bc_flow *flow, walk *w, uint32_t index)
{
    static const stack caught = {.references = 1, .depth = 1};
    for (stack s = stack_before(&w->states[index]);; index++) {
        const bc_instruction *instruction = &flow->instructions[index];
        for (uint32_t i = bc_handler_count(flow, index); i-- > 0;)
            reach_later(w, bc_handler_of(flow, index, i)->target, &caught);
        apply(arena, instruction, w->states[index].effect = bc_flow_effect(flow, instruction), &s);
        for (uint32_t number = bc_target_count(instruction); number-- > 0;)
            reach_later(w, bc_target(instruction, number), &s);
        if (bc_traits(instruction) & BC_ENDS || index + 1 == flow->instruction_count ||
            !reach(w, index + 1, &s))
            return;
    }
}

static const before_instruction *find_stacks(bc_arena *arena, const bc_flow *flow)
{
    walk w = {BC_NEW(arena, before_instruction, flow->instruction_count),
              BC_NEW(arena, uint32_t, flow->instruction_count), 0};
    reach_later(&w, 0, &(stack){0});
    while (w.pending_count > 0)
        walk_from(arena, flow, &w, w.pending[--w.pending_count]);
    return w.states;
}

const bc_frames *bc_frames_build(bc_arena *arena, const bc_flow *flow)
{
    bc_frames *frames = BC_NEW(arena, bc_frames, 1);
    frames->flow = flow;
    frames->states = find_stacks(arena, flow);
    frames->held = bc_locals_held(arena, flow, frames);
    return frames;
}

int32_t bc_frames_depth(const bc_frames *frames, uint32_t instruction)
{
    return frames->states[instruction].height - 1;
}

bc_effect bc_frames_effect(const bc_frames *frames, uint32_t instruction)
{
    return frames->states[instruction].effect;
}

/* Sets up to 64 bits, starting anywhere. */
static void set_bits(uint64_t *bits, uint32_t first, uint64_t word)
{
    if (word == 0)
        return;
    bits[first / 64] |= word << first % 64;
    if (first % 64 != 0 && word >> (64 - first % 64) != 0)
        bits[first / 64 + 1] |= word >> (64 - first % 64);
}

void bc_frames_references(const bc_frames *frames, uint32_t instruction, uint64_t *bits)
{
    const bc_code *code = &frames->flow->code;
    memset(bits, 0, ((size_t)code->max_locals + code->max_stack + 63) / 64 * sizeof *bits);
    bc_locals_add_to(frames->held, instruction, bits);
    const stack top = stack_before(&frames->states[instruction]);
    for (const stack *s = &top; s != NULL && s->depth > 0; s = s->below)
        set_bits(bits, code->max_locals + (uint32_t)(s->depth - 1) / 64 * 64, s->references);
}
