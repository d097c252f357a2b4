/* Takes the collector's barrier off stores into the object that was allocated last, while nothing else has
 * seen it and the thread has not stopped. Every allocation may stop the thread, so there is one such object
 * at most. See gc_excuse_first_stores. */
#include "vm/compiler/passes/passes.h"

static bool passes_on(const ir_node *node, const ir_node *object)
{
    if (only_inspects(node))
        return false;
    for (uint32_t i = node->op == IR_store; i < node->input_count; i++)
        if (node->inputs[i] == object)
            return true;
    return false;
}

static bool is_excused(const ir_node *allocation)
{
    return allocation->op == IR_new || (ir_is_constant(allocation->inputs[0]) &&
                                        allocation->inputs[0]->constant.i <= MOST_EXCUSED_ELEMENTS);
}

/* At a merge, it is the one that every path brings. No phi may be a second name for it. */
static const ir_node *newest_at_start(const ir_block *block, const ir_node *const *newest_at_end)
{
    if (block->predecessor_count == 0 || ir_is_loop_header(block))
        return NULL;
    const ir_node *newest = newest_at_end[block->predecessors[0]->number];
    for (uint32_t i = 1; i < block->predecessor_count; i++)
        if (newest_at_end[block->predecessors[i]->number] != newest)
            return NULL;
    for (uint32_t p = 0; p < block->phi_count; p++)
        if (passes_on(block->phis[p], newest))
            return NULL;
    return newest;
}

bool elide_barriers(ir_graph *graph)
{
    bool has_elided = false;
    const ir_node **newest_at_end = BC_NEW(graph->arena, const ir_node *, graph->block_count);
    for (uint32_t i = 0; i < graph->block_count; i++) {
        const ir_node *newest = newest_at_start(graph->blocks[i], newest_at_end);
        FOR_EACH_NODE(node, graph->blocks[i]) {
            if (node->op == IR_store && node->access.needs_barrier && node->inputs[0] == newest) {
                node->access.needs_barrier = false;
                has_elided = true;
            }
            if (ir_is_allocation(node))
                newest = is_excused(node) ? node : NULL;
            else if (newest &&
                     (ir_traits(node) & IR_SAFEPOINT || node->op == IR_call || passes_on(node, newest)))
                newest = NULL;
        }
        newest_at_end[i] = newest;
    }
    return has_elided;
}
