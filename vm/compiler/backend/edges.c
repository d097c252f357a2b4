/* Where paths meet: what is in the registers there, and the moves that bring each edge into line. */
#include "vm/compiler/backend/backend.h"

enum { REGISTERS_FOR_TEMPORARIES = 2 };

static uint8_t register_holding(value *const *registers, const value *v)
{
    uint8_t reg = 0;
    while (reg < REGISTER_COUNT && registers[reg] != v)
        reg++;
    return reg;
}

static register_set free_registers(const block_info *info, ir_type type)
{
    register_set unused = registers_for(type);
    for (register_set rest = unused; rest; rest &= rest - 1)
        unused &= info->entry[__builtin_ctz(rest)] ? ~(1u << __builtin_ctz(rest)) : ~0u;
    return unused;
}

static bool try_place(block_info *info, value *v, uint8_t reg)
{
    if (reg == NO_REGISTER || !(registers_for(v->node->type) >> reg & 1) || info->entry[reg])
        return false;
    info->entry[v->hint = reg] = v;
    return true;
}

static bool try_place_anywhere(block_info *info, value *v, int spare)
{
    register_set unused = free_registers(info, v->node->type);
    return __builtin_popcount(unused) > spare &&
           (try_place(info, v, v->hint) || try_place(info, v, (uint8_t)__builtin_ctz(unused)));
}

static bool calls_often(const backend *g, const ir_loop *loop)
{
    double frequency = 0;
    for (uint32_t member = loop->header->number; member < loop->end; member++) {
        const ir_block *block = g->graph->blocks[member];
        for (uint32_t n = 0; n < block->node_count; n++)
            frequency += ir_is_call(block->nodes[n]) ? block->frequency : 0;
    }
    return frequency > loop->header->frequency / 2;
}

static bool is_wanted_in(const backend *g, const value *v, const ir_loop *loop)
{
    return next_wanted(v, g->blocks[loop->header->number].first) <= g->blocks[loop->end - 1].last;
}

static void place_phis(backend *g, const ir_block *block, uint32_t from)
{
    block_info *info = &g->blocks[block->number];
    value *const *before = g->blocks[block->predecessors[from]->number].exit;
    for (uint32_t p = 0; p < block->phi_count; p++) {
        const ir_node *input = block->phis[p]->inputs[from];
        if (input->block)
            try_place(info, &g->values[block->phis[p]->id], register_holding(before, &g->values[input->id]));
    }
    for (uint32_t p = 0; p < block->phi_count; p++) {
        value *phi = &g->values[block->phis[p]->id];
        if (register_holding(info->entry, phi) == NO_REGISTER && !try_place_anywhere(info, phi, 0))
            phi->is_spilled = true;
    }
}

/* A loop starts with its phis in registers, then as much as fits of what it uses, and nothing else. */
static void choose_for_loop(backend *g, const ir_block *header)
{
    block_info *info = &g->blocks[header->number];
    value *const *before = g->blocks[header->predecessors[0]->number].exit;
    bool keeps_invariants = !calls_often(g, header->loop);
    place_phis(g, header, 0);
    for (unsigned reg = 0; reg < REGISTER_COUNT; reg++) {
        value *v = before[reg];
        if (!v || !set_has(info->live_in, v->node->id))
            continue;
        v->hint = reg;
        if (!keeps_invariants || !is_wanted_in(g, v, header->loop) ||
            !try_place_anywhere(info, v, REGISTERS_FOR_TEMPORARIES))
            v->is_spilled = true;
    }
    FOR_EACH_MEMBER(id, g, info->live_in) {
        value *v = &g->values[id];
        if (keeps_invariants && is_wanted_in(g, v, header->loop) &&
            register_holding(info->entry, v) == NO_REGISTER)
            try_place_anywhere(info, v, REGISTERS_FOR_TEMPORARIES + 1);
    }
}

/* Any other block carries on from its commonest predecessor, so that it is the rarer edges that have moves.
 */
void choose_entry(backend *g, const ir_block *block)
{
    block_info *info = &g->blocks[block->number];
    if (ir_is_loop_header(block)) {
        choose_for_loop(g, block);
        return;
    }
    uint32_t from = 0;
    for (uint32_t i = 1; i < block->predecessor_count; i++)
        from = block->predecessors[i]->frequency > block->predecessors[from]->frequency ? i : from;
    value *const *before = g->blocks[block->predecessors[from]->number].exit;
    for (unsigned reg = 0; reg < REGISTER_COUNT; reg++)
        if (before[reg] && set_has(info->live_in, before[reg]->node->id))
            info->entry[reg] = before[reg];
    place_phis(g, block, from);
}

/* ---- Moves ---- */

static location place_among(const backend *g, value *const *registers, const ir_node *node)
{
    if (ir_is_constant(node))
        return location_of(g, node);
    uint8_t reg = register_holding(registers, &g->values[node->id]);
    return reg != NO_REGISTER ? in_register(reg) : in_slot(&g->values[node->id]);
}

static uint32_t list_moves(const backend *g, const ir_block *from, move *moves)
{
    const ir_block *to = from->successors[0];
    value *const *before = g->blocks[from->number].exit, *const *after = g->blocks[to->number].entry;
    uint32_t count = 0, index = to->phi_count ? ir_predecessor_index(to, from) : 0;
    for (uint32_t p = 0; p < to->phi_count; p++) {
        moves[count] =
            (move){place_among(g, after, to->phis[p]), place_among(g, before, to->phis[p]->inputs[index])};
        count += !is_same_place(moves[count].to, moves[count].from);
    }
    for (unsigned reg = 0; reg < REGISTER_COUNT; reg++) {
        const ir_node *node = after[reg] ? after[reg]->node : NULL;
        if (node && after[reg] != before[reg] && !(node->op == IR_phi && node->block == to))
            moves[count++] = (move){in_register(reg), place_among(g, before, node)};
    }
    return count;
}

const ir_block *destination_of(const backend *g, const ir_block *block)
{
    while (block->number > 0 && block->end->op == IR_jump && !block->node_count && !block->phi_count) {
        move moves[REGISTER_COUNT + block->successors[0]->phi_count];
        if (list_moves(g, block, moves))
            break;
        block = block->successors[0];
    }
    return block;
}

void emit_edge(backend *g, const ir_block *from)
{
    move moves[REGISTER_COUNT + from->successors[0]->phi_count];
    emit_moves(g, moves, list_moves(g, from, moves));
}

static bool is_read_by_another(const move *moves, uint32_t count, uint32_t index)
{
    for (uint32_t i = 0; i < count; i++)
        if (i != index && is_same_place(moves[i].from, moves[index].to))
            return true;
    return false;
}

void emit_moves(backend *g, move *moves, uint32_t count)
{
    while (count > 0) {
        uint32_t before = count;
        for (uint32_t i = count; i-- > 0;) {
            if (!is_read_by_another(moves, count, i)) {
                machine_move(g, moves[i].to, moves[i].from);
                moves[i] = moves[--count];
            }
        }
        if (count < before)
            continue;
        /* Only cycles are left. Setting one place aside opens one. */
        location saved = moves[0].to;
        machine_move(g, in_register(swap_register), saved);
        for (uint32_t i = 0; i < count; i++)
            if (is_same_place(moves[i].from, saved))
                moves[i].from = in_register(swap_register);
    }
}
