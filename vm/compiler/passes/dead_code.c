/* Removes the phis that choose nothing, and the nodes that nothing needs. */
#include "vm/compiler/passes/passes.h"

/* The one value other than itself that a phi can have, or NULL. */
static ir_node *only_input(ir_node *phi)
{
    ir_node *only = NULL;
    for (uint32_t i = 0; i < phi->input_count; i++) {
        ir_node *input = phi->inputs[i] = ir_resolve(phi->inputs[i]);
        if (input == phi)
            continue;
        if (only && !is_same_value(only, input))
            return NULL;
        only = input;
    }
    return only;
}

/* Every loop has one entry, so this leaves no redundant cycle either (Braun et al., CC 2013). It takes about
 * a round for each level of loops. */
bool remove_redundant_phis(ir_graph *graph)
{
    bool has_removed = false;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (uint32_t i = 0; i < graph->block_count; i++) {
            const ir_block *block = graph->blocks[i];
            for (uint32_t p = 0; p < block->phi_count; p++) {
                ir_node *phi = block->phis[p];
                if (!phi->replacement && (phi->replacement = only_input(phi)))
                    has_removed = has_changed = true;
            }
        }
    }
    if (has_removed)
        ir_apply_replacements(graph);
    return has_removed;
}

typedef struct {
    bool *is_live; /* by id */
    ir_node **stack;
    uint32_t depth;
    bool has_removed;
} marker;

static void mark(ir_node **use, void *data)
{
    marker *m = data;
    if (m->is_live[(*use)->id])
        return;
    m->is_live[(*use)->id] = true;
    m->stack[m->depth++] = *use;
}

static uint32_t keep_live(marker *m, ir_node **nodes, uint32_t count)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (m->is_live[nodes[i]->id])
            nodes[kept++] = nodes[i];
    m->has_removed |= kept < count;
    return kept;
}

bool remove_dead_code(ir_graph *graph)
{
    marker m = {.is_live = BC_NEW(graph->arena, bool, graph->node_count),
                .stack = BC_NEW(graph->arena, ir_node *, graph->node_count)};
    for (uint32_t i = 0; i < graph->block_count; i++) {
        ir_block *block = graph->blocks[i];
        FOR_EACH_NODE(node, block)
            if (!(ir_traits(node) & IR_REMOVABLE))
                mark(&node, &m);
        if (block->way_in)
            mark(&block->way_in, &m);
    }
    while (m.depth > 0)
        ir_for_each_use(m.stack[--m.depth], mark, &m);
    for (uint32_t i = 0; i < graph->block_count; i++) {
        ir_block *block = graph->blocks[i];
        block->phi_count = keep_live(&m, block->phis, block->phi_count);
        block->node_count = keep_live(&m, block->nodes, block->node_count);
    }
    return m.has_removed;
}
