/* Two data-flow problems over the locals, solved for 64 of them at a time.
 *
 *   L1  Forwards: a local is spoilt where some path has left it unset, or has last stored a primitive in it.
 *       Any other holds a reference.
 *   L2  Backwards: a local is live where some path reads it with aload before any store. In verifiable code
 *       it is then not spoilt.
 *
 * A handler sees the locals as they were before the instruction that threw. Only locals that ever hold a
 * reference get a bit, so max_locals is never multiplied by the length of the code. */
#include "bytecode/locals.h"

struct bc_locals {
    const bc_flow *flow;
    uint16_t *tracked; /* the local that each bit stands for */
    uint16_t *bit_of;  /* by local: one more than its bit's number, or 0 if it is not tracked */
    uint32_t tracked_count, argument_count; /* the arguments have the first bits */
    uint64_t *sets;                         /* a column of instruction_count words for every 64 bits */
    bool is_complement;                     /* `sets` lists the locals that are left out */
};

static void track(bc_locals *locals, uint32_t local)
{
    if (local < locals->flow->code.max_locals && locals->bit_of[local] == 0) {
        locals->tracked[locals->tracked_count++] = (uint16_t)local;
        locals->bit_of[local] = (uint16_t)locals->tracked_count;
    }
}

static void track_arguments(bc_locals *locals)
{
    const bc_member *method = locals->flow->method;
    uint32_t local = 0;
    if (!(method->access & BC_ACC_STATIC))
        track(locals, local++);
    for (const char *type = bc_utf8_at(locals->flow->class, method->descriptor_index).chars + 1; *type != ')';
         type = bc_descriptor_skip(type)) {
        if (*type == 'L' || *type == '[')
            track(locals, local);
        local += bc_descriptor_slots(*type);
    }
    locals->argument_count = locals->tracked_count;
}

static uint32_t words_for(uint32_t bits)
{
    return (bits + 63) / 64;
}

static bc_locals *new_locals(bc_arena *arena, const bc_flow *flow)
{
    uint32_t max_locals = flow->code.max_locals;
    bc_locals *locals = BC_NEW(arena, bc_locals, 1);
    *locals =
        (bc_locals){flow, BC_NEW(arena, uint16_t, max_locals), .bit_of = BC_NEW(arena, uint16_t, max_locals)};
    track_arguments(locals);
    for (uint32_t i = 0; i < flow->instruction_count; i++)
        if (flow->instructions[i].opcode == BC_OP_astore)
            track(locals, (uint32_t)flow->instructions[i].operand);
    locals->sets =
        BC_NEW(arena, uint64_t, (size_t)words_for(locals->tracked_count) * flow->instruction_count);
    return locals;
}

static uint64_t *column_of(const bc_locals *locals, uint32_t column)
{
    return locals->sets + (size_t)column * locals->flow->instruction_count;
}

/* Those of the first `count` bits that lie in the column. */
static uint64_t first_bits(uint32_t count, uint32_t column)
{
    if (count / 64 == column)
        return (UINT64_C(1) << count % 64) - 1;
    return count / 64 > column ? UINT64_MAX : 0;
}

/* ---- Solving one column ---- */

typedef struct {
    const bc_locals *locals;
    const bc_flow *flow;
    uint32_t column;
    uint64_t *sets;
    uint64_t *changed; /* a set of instructions whose neighbours have yet to hear of it */
} solver;

static solver new_solver(bc_arena *arena, const bc_locals *locals)
{
    return (solver){locals, locals->flow,
                    .changed = BC_NEW(arena, uint64_t, words_for(locals->flow->instruction_count))};
}

/* 0 unless the local is tracked and in the column. */
static uint64_t local_bit(const solver *s, uint32_t local)
{
    uint32_t bit = local < s->flow->code.max_locals ? s->locals->bit_of[local] - 1U : UINT32_MAX;
    return bit / 64 == s->column ? UINT64_C(1) << bit % 64 : 0;
}

/* The bit of the local that this instruction names, if it has that opcode. */
static uint64_t named_bit(const solver *s, uint32_t index, bc_opcode opcode)
{
    const bc_instruction *instruction = &s->flow->instructions[index];
    return instruction->opcode == opcode ? local_bit(s, (uint32_t)instruction->operand) : 0;
}

static void add(solver *s, uint32_t index, uint64_t bits)
{
    if ((bits & ~s->sets[index]) != 0) {
        s->sets[index] |= bits;
        s->changed[index / 64] |= UINT64_C(1) << index % 64;
    }
}

/* ---- L1 ---- */

static void spoil_by_stores(solver *s, const bc_frames *frames)
{
    for (uint32_t i = 0; i + 1 < s->flow->instruction_count; i++) {
        const bc_instruction *store = &s->flow->instructions[i];
        if (!(bc_traits(store) & BC_STORES) || store->opcode == BC_OP_astore ||
            bc_frames_depth(frames, i) < 0)
            continue;
        for (uint32_t half = 0; half < bc_opcode_table[store->opcode].pop_count; half++)
            add(s, i + 1, local_bit(s, (uint32_t)store->operand + half));
    }
}

static void tell_successors(solver *s, uint32_t index)
{
    const bc_instruction *instruction = &s->flow->instructions[index];
    uint64_t spoilt = s->sets[index];
    if (!(bc_traits(instruction) & BC_ENDS) && index + 1 < s->flow->instruction_count)
        add(s, index + 1, spoilt & ~named_bit(s, index, BC_OP_astore));
    for (uint32_t number = bc_target_count(instruction); number-- > 0;)
        add(s, bc_target(instruction, number), spoilt);
    for (uint32_t number = bc_handler_count(s->flow, index); number-- > 0;)
        add(s, bc_handler_of(s->flow, index, number)->target, spoilt);
}

/* Sweeps from the first instruction to the last until nothing changes, skipping those that have not. */
static void solve_forwards(solver *s)
{
    for (bool again = true; again;) {
        again = false;
        for (uint32_t word = 0; word < words_for(s->flow->instruction_count); word++) {
            while (s->changed[word] != 0) {
                uint32_t bit = (uint32_t)__builtin_ctzll(s->changed[word]);
                s->changed[word] &= s->changed[word] - 1;
                tell_successors(s, word * 64 + bit);
                again = true;
            }
        }
    }
}

const bc_locals *bc_locals_held(bc_arena *arena, const bc_flow *flow, const bc_frames *frames)
{
    bc_locals *locals = new_locals(arena, flow);
    locals->is_complement = true;
    for (solver s = new_solver(arena, locals); s.column < words_for(locals->tracked_count); s.column++) {
        s.sets = column_of(locals, s.column);
        add(&s, 0,
            first_bits(locals->tracked_count, s.column) & ~first_bits(locals->argument_count, s.column));
        spoil_by_stores(&s, frames);
        solve_forwards(&s);
    }
    return locals;
}

/* ---- L2 ---- */

/* A range of instructions that can jump or throw to the same place. */
typedef struct edge {
    const struct edge *next;
    uint32_t start, end;
} edge;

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

static void tell_predecessors(solver *s, uint32_t index, const edge *edges_into)
{
    uint64_t live = s->sets[index];
    if (index > 0 && !(bc_traits(&s->flow->instructions[index - 1]) & BC_ENDS))
        add(s, index - 1, live & ~named_bit(s, index - 1, BC_OP_astore));
    for (const edge *e = edges_into; e != NULL; e = e->next)
        for (uint32_t i = e->start; i < e->end; i++)
            add(s, i, live);
}

static void solve_backwards(solver *s, const edge **edges_into)
{
    for (bool again = true; again;) {
        again = false;
        for (uint32_t word = words_for(s->flow->instruction_count); word-- > 0;) {
            while (s->changed[word] != 0) {
                uint32_t bit = 63 - (uint32_t)__builtin_clzll(s->changed[word]);
                s->changed[word] &= ~(UINT64_C(1) << bit);
                tell_predecessors(s, word * 64 + bit, edges_into[word * 64 + bit]);
                again = true;
            }
        }
    }
}

const bc_locals *bc_locals_live(bc_arena *arena, const bc_flow *flow)
{
    bc_locals *locals = new_locals(arena, flow);
    const edge **edges_into = find_edges(arena, flow);
    for (solver s = new_solver(arena, locals); s.column < words_for(locals->tracked_count); s.column++) {
        s.sets = column_of(locals, s.column);
        for (uint32_t i = 0; i < flow->instruction_count; i++)
            add(&s, i, named_bit(&s, i, BC_OP_aload));
        solve_backwards(&s, edges_into);
    }
    return locals;
}

/* ---- Reading ---- */

static uint64_t members(const bc_locals *locals, uint32_t instruction, uint32_t column)
{
    uint64_t set = column_of(locals, column)[instruction];
    return locals->is_complement ? first_bits(locals->tracked_count, column) & ~set : set;
}

bool bc_locals_contain(const bc_locals *locals, uint32_t instruction, uint32_t local)
{
    uint32_t bit = locals->bit_of[local] - 1U;
    return locals->bit_of[local] != 0 && members(locals, instruction, bit / 64) >> bit % 64 & 1;
}

void bc_locals_add_to(const bc_locals *locals, uint32_t instruction, uint64_t *bits)
{
    for (uint32_t column = 0, count = words_for(locals->tracked_count); column < count; column++) {
        const uint16_t *tracked = locals->tracked + column * 64;
        for (uint64_t rest = members(locals, instruction, column); rest != 0; rest &= rest - 1) {
            uint32_t local = tracked[__builtin_ctzll(rest)];
            bits[local / 64] |= UINT64_C(1) << local % 64;
        }
    }
}
