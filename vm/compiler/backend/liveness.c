/* Where each value is live and wanted, and which values can share a slot. */
#include "vm/compiler/backend/backend.h"

/* A block is cold if it runs this much less often than its loop's header, or than the method. */
#define COLD 0.03

static void add_value(backend *g, ir_node *node, uint32_t position)
{
    node->id = g->value_count++;
    g->values[node->id] =
        (value){.node = node, .start = position, .end = position, .reg = NO_REGISTER, .hint = NO_REGISTER};
}

static uint32_t number_values(backend *g)
{
    uint32_t position = 0, count = 0;
    for (uint32_t i = 0; i < g->graph->block_count; i++) {
        const ir_block *block = g->graph->blocks[i];
        count += block->phi_count;
        for (uint32_t n = 0; n < block->node_count; n++)
            count += block->nodes[n]->type != IR_VOID;
    }
    g->values = BC_NEW(g->arena, value, count);
    for (uint32_t i = 0; i < g->graph->block_count; i++) {
        const ir_block *block = g->graph->blocks[i];
        block_info *info = &g->blocks[i];
        info->first = position;
        info->is_cold = (block->dominator && g->blocks[block->dominator->number].is_cold) ||
                        block->frequency < COLD * (block->loop ? block->loop->header->frequency : 1);
        for (uint32_t p = 0; p < block->phi_count; p++)
            add_value(g, block->phis[p], position);
        FOR_EACH_NODE(node, block) {
            if (node->type != IR_VOID)
                add_value(g, node, position);
            g->has_calls |= node->op == IR_call;
            position++;
        }
        info->last = position - 1;
    }
    return position;
}

static void add_use(backend *g, const ir_node *used, bool is_state)
{
    if (used->block)
        *BC_APPEND(g->arena, g->uses, g->use_count) = used->id * 2 + is_state;
}

static void add_state_use(ir_node **use, void *g)
{
    add_use(g, *use, true);
}

static void want(backend *g, const ir_node *used, const block_info *where, uint32_t position)
{
    if (used->block && !where->is_cold) {
        value *v = &g->values[used->id];
        *BC_APPEND(g->arena, v->wanted, v->wanted_count) = position;
    }
}

/* A jump uses the inputs of its target's phis. A phi that lives in a slot is written there. */
static void list_phi_inputs(backend *g, const ir_block *block, uint32_t position)
{
    const ir_block *target = block->successors[0];
    uint32_t index = target->phi_count ? ir_predecessor_index(target, block) : 0;
    for (uint32_t p = 0; p < target->phi_count; p++) {
        ir_node *phi = target->phis[p], *input = phi->inputs[index];
        value *joined = &g->values[phi->id];
        joined->start = position < joined->start ? position : joined->start;
        joined->end = position > joined->end ? position : joined->end;
        add_use(g, input, true);
        want(g, input, &g->blocks[block->number], position);
        if (input->block && (!g->values[input->id].phi || target->number <= block->number))
            g->values[input->id].phi = phi;
    }
}

static void list_uses(backend *g, const ir_block *block)
{
    const block_info *info = &g->blocks[block->number];
    uint32_t position = info->first;
    FOR_EACH_NODE(node, block) {
        for (uint32_t i = 0; i < node->input_count; i++) {
            ir_node *input = node->inputs[i];
            add_use(g, input, false);
            if (!machine_takes_any_place(node))
                want(g, input, info, position);
            else if (node->op == IR_call && input->block == block && i + 1 < node->input_count &&
                     i < REGISTER_ARGUMENTS && g->values[input->id].hint == NO_REGISTER)
                g->values[input->id].hint = argument_registers[i];
        }
        ir_for_each_state_use(node, add_state_use, g);
        if (node->op == IR_jump)
            list_phi_inputs(g, block, position);
        g->use_starts[++position] = g->use_count;
    }
}

static void add_all(const backend *g, uint64_t *to, const uint64_t *from)
{
    for (uint32_t word = 0; word < g->set_words; word++)
        to[word] |= from[word];
}

void find_live_out(const backend *g, const ir_block *block, uint64_t *set)
{
    memset(set, 0, g->set_words * sizeof *set);
    for (uint32_t s = 0; s < block->successor_count; s++)
        add_all(g, set, g->blocks[block->successors[s]->number].live_in);
}

/* In SSA form one backward pass is enough: what is live into a loop is live all through it. */
static void find_live_in(backend *g, const ir_block *block)
{
    const block_info *info = &g->blocks[block->number];
    uint64_t *live = info->live_in;
    find_live_out(g, block, live);
    for (uint32_t position = info->last + 1; position-- > info->first;) {
        uint32_t index = position - info->first;
        if (index < block->node_count && block->nodes[index]->type != IR_VOID)
            set_remove(live, block->nodes[index]->id);
        for (uint32_t use = g->use_starts[position]; use < g->use_starts[position + 1]; use++) {
            value *v = &g->values[g->uses[use] / 2];
            set_add(live, g->uses[use] / 2);
            v->end = position > v->end ? position : v->end;
        }
    }
    for (uint32_t p = 0; p < block->phi_count; p++)
        set_remove(live, block->phis[p]->id);
    if (!ir_is_loop_header(block))
        return;
    for (uint32_t member = block->number + 1; member < block->loop->end; member++)
        add_all(g, g->blocks[member].live_in, live);
    uint32_t loop_end = g->blocks[block->loop->end - 1].last;
    FOR_EACH_MEMBER(id, g, live)
        g->values[id].end = loop_end > g->values[id].end ? loop_end : g->values[id].end;
}

void find_liveness(backend *g)
{
    const ir_graph *graph = g->graph;
    g->blocks = BC_NEW(g->arena, block_info, graph->block_count);
    g->use_starts = BC_NEW(g->arena, uint32_t, number_values(g) + 1);
    g->set_words = (g->value_count + 63) / 64;
    g->live = BC_NEW(g->arena, uint64_t, g->set_words);
    g->live_out = BC_NEW(g->arena, uint64_t, g->set_words);
    for (uint32_t i = 0; i < graph->block_count; i++) {
        g->blocks[i].live_in = BC_NEW(g->arena, uint64_t, g->set_words);
        list_uses(g, graph->blocks[i]);
    }
    for (uint32_t i = graph->block_count; i-- > 0;)
        find_live_in(g, graph->blocks[i]);
}

uint32_t next_wanted(const value *v, uint32_t position)
{
    uint32_t low = 0, high = v->wanted_count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (v->wanted[middle] < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low < v->wanted_count ? v->wanted[low] : UINT32_MAX;
}

void assign_slots(backend *g)
{
    uint32_t *busy_until = BC_NEW(g->arena, uint32_t, g->value_count);
    for (value *v = g->values; v < g->values + g->value_count; v++) {
        if (!v->is_spilled)
            continue;
        while (v->slot < g->slot_count && busy_until[v->slot] >= v->start)
            v->slot++;
        g->slot_count += v->slot == g->slot_count;
        busy_until[v->slot] = v->end;
    }
}
