/* Reference maps, from two analyses that lean on the code being verifiable.
 *
 *   F1  Every path to an instruction leaves references in the same stack slots. So one forward walk,
 *       visiting each instruction once, gives the stack.
 *   F2  A local that some path reads with aload before any store holds a reference on every path. So the
 *       locals need no types at all, only backward liveness from each aload.
 *
 * Stacks share their deep parts, and only locals that some aload names get a bit. Neither max_stack nor
 * max_locals is ever multiplied by the length of the code. */
#include "bytecode/frames.h"

/* Up to 64 slots, the deepest in bit 0, above any number of full words. */
typedef struct stack {
    uint64_t references;
    const struct stack *below;
    int32_t depth;
    bool is_reached;
} stack;

struct bc_frames {
    const bc_flow *flow;
    stack *stacks;     /* before each instruction */
    uint64_t *live;    /* a column of instruction_count words for every 64 tracked locals */
    uint16_t *tracked; /* the local that each bit stands for */
    uint32_t tracked_count;
};

static void push(bc_arena *arena, stack *s, bool is_reference)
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

static bool pop(stack *s)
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

static void apply(bc_arena *arena, const bc_flow *flow, const bc_instruction *instruction, stack *s)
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
    bc_effect effect = bc_flow_effect(flow, instruction);
    for (uint32_t i = 0; i < effect.pops; i++)
        pop(s);
    for (uint32_t i = 0; i < effect.pushes; i++)
        push(arena, s, effect.pushes_reference);
}

typedef struct {
    stack *stacks;
    uint32_t *pending, pending_count;
} walk;

static void reach(walk *w, uint32_t instruction, stack s)
{
    if (!w->stacks[instruction].is_reached) {
        w->stacks[instruction] = s;
        w->pending[w->pending_count++] = instruction;
    }
}

static stack *find_stacks(bc_arena *arena, const bc_flow *flow)
{
    walk w = {BC_NEW(arena, stack, flow->instruction_count), BC_NEW(arena, uint32_t, flow->instruction_count),
              0};
    reach(&w, 0, (stack){.is_reached = true});
    while (w.pending_count > 0) {
        uint32_t index = w.pending[--w.pending_count];
        const bc_instruction *instruction = &flow->instructions[index];
        for (uint32_t i = bc_handler_count(flow, index); i-- > 0;)
            reach(&w, bc_handler_of(flow, index, i)->target,
                  (stack){.references = 1, .depth = 1, .is_reached = true});
        stack after = w.stacks[index];
        apply(arena, flow, instruction, &after);
        for (uint32_t number = bc_target_count(instruction); number-- > 0;)
            reach(&w, bc_target(instruction, number), after);
        if (!(bc_traits(instruction) & BC_ENDS) && index + 1 < flow->instruction_count)
            reach(&w, index + 1, after);
    }
    return w.stacks;
}

/* A range of instructions that can jump or throw to the same place. */
typedef struct edge {
    const struct edge *next;
    uint32_t start, end;
} edge;

typedef struct {
    const bc_flow *flow;
    const edge **edges_into;
    uint16_t *bit_of;  /* by local: one more than its bit's number, or 0 if it is not tracked */
    uint64_t *changed; /* a set of instructions whose predecessors have yet to hear of it */
    uint32_t column;   /* the 64 tracked locals being solved */
    uint64_t *live;
} liveness;

static void add_edge(bc_arena *arena, const edge **list, uint32_t start, uint32_t end)
{
    edge *added = BC_NEW(arena, edge, 1);
    *added = (edge){*list, start, end};
    *list = added;
}

static const edge **find_edges(bc_arena *arena, const bc_flow *flow)
{
    const edge **into = BC_NEW(arena, const edge *, flow->instruction_count);
    for (uint32_t i = 0; i < flow->instruction_count; i++)
        for (uint32_t number = bc_target_count(&flow->instructions[i]); number-- > 0;)
            add_edge(arena, &into[bc_target(&flow->instructions[i], number)], i, i + 1);
    for (uint32_t i = 0; i < flow->handler_count; i++)
        add_edge(arena, &into[flow->handlers[i].target], flow->handlers[i].start, flow->handlers[i].end);
    return into;
}

/* The bit of the local that this instruction names, if it has that opcode and the bit is in the column. */
static uint64_t local_bit(const liveness *l, uint32_t index, bc_opcode opcode)
{
    const bc_instruction *instruction = &l->flow->instructions[index];
    if (instruction->opcode != opcode)
        return 0;
    uint32_t bit = l->bit_of[instruction->operand] - 1U;
    return bit / 64 == l->column ? UINT64_C(1) << bit % 64 : 0;
}

static void make_live(liveness *l, uint32_t index, uint64_t locals)
{
    if ((locals & ~l->live[index]) != 0) {
        l->live[index] |= locals;
        l->changed[index / 64] |= UINT64_C(1) << index % 64;
    }
}

static void tell_predecessors(liveness *l, uint32_t index)
{
    uint64_t locals = l->live[index];
    if (index > 0 && !(bc_traits(&l->flow->instructions[index - 1]) & BC_ENDS))
        make_live(l, index - 1, locals & ~local_bit(l, index - 1, BC_OP_astore));
    /* A branch stores nothing, and a handler sees the locals as they were before the instruction. */
    for (const edge *e = l->edges_into[index]; e != NULL; e = e->next)
        for (uint32_t i = e->start; i < e->end; i++)
            make_live(l, i, locals);
}

/* Sweeps from the last instruction to the first until nothing changes, skipping those that have not. */
static void solve_column(liveness *l)
{
    uint32_t count = l->flow->instruction_count;
    for (uint32_t i = 0; i < count; i++)
        make_live(l, i, local_bit(l, i, BC_OP_aload));
    for (bool again = true; again;) {
        again = false;
        for (uint32_t word = (count + 63) / 64; word-- > 0;) {
            while (l->changed[word] != 0) {
                uint32_t bit = 63 - (uint32_t)__builtin_clzll(l->changed[word]);
                l->changed[word] &= ~(UINT64_C(1) << bit);
                tell_predecessors(l, word * 64 + bit);
                again = true;
            }
        }
    }
}

static void find_live_locals(bc_arena *arena, bc_frames *frames)
{
    const bc_flow *flow = frames->flow;
    uint32_t count = flow->instruction_count;
    liveness l = {.flow = flow, .bit_of = BC_NEW(arena, uint16_t, flow->method->code.max_locals)};
    frames->tracked = BC_NEW(arena, uint16_t, flow->method->code.max_locals);
    for (const bc_instruction *load = flow->instructions; load < flow->instructions + count; load++) {
        if (load->opcode == BC_OP_aload && l.bit_of[load->operand] == 0) {
            frames->tracked[frames->tracked_count++] = (uint16_t)load->operand;
            l.bit_of[load->operand] = (uint16_t)frames->tracked_count;
        }
    }
    if (frames->tracked_count == 0)
        return;
    uint32_t columns = (frames->tracked_count + 63) / 64;
    frames->live = BC_NEW(arena, uint64_t, (size_t)columns * count);
    l.edges_into = find_edges(arena, flow);
    l.changed = BC_NEW(arena, uint64_t, (count + 63) / 64);
    for (l.column = 0; l.column < columns; l.column++) {
        l.live = frames->live + (size_t)l.column * count;
        solve_column(&l);
    }
}

const bc_frames *bc_frames_build(bc_arena *arena, const bc_flow *flow)
{
    bc_frames *frames = BC_NEW(arena, bc_frames, 1);
    frames->flow = flow;
    frames->stacks = find_stacks(arena, flow);
    find_live_locals(arena, frames);
    return frames;
}

int32_t bc_frames_depth(const bc_frames *frames, uint32_t instruction)
{
    return frames->stacks[instruction].is_reached ? frames->stacks[instruction].depth : -1;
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
    const bc_code *code = &frames->flow->method->code;
    memset(bits, 0, ((size_t)code->max_locals + code->max_stack + 63) / 64 * sizeof *bits);
    for (uint32_t first = 0; first < frames->tracked_count; first += 64) {
        uint64_t live = frames->live[(size_t)(first / 64) * frames->flow->instruction_count + instruction];
        for (; live != 0; live &= live - 1)
            set_bits(bits, frames->tracked[first + (uint32_t)__builtin_ctzll(live)], 1);
    }
    for (const stack *s = &frames->stacks[instruction]; s != NULL && s->depth > 0; s = s->below)
        set_bits(bits, code->max_locals + (uint32_t)(s->depth - 1) / 64 * 64, s->references);
}
