/* Turns a branch that goes both ways, and only picks between cheap values, into choices that cannot be
 * mispredicted. */
#include "vm/compiler/passes/passes.h"

#define LEAST_SHARE 0.15 /* of the branch's runs, for each side */
enum { MOST_NODES = 4 }; /* on both sides, with the choices */

static bool is_cheap(const ir_node *node)
{
    return ir_traits(node) & IR_PURE && !ir_is_floating(node->type) &&
           (node->input_count == 0 || !ir_is_floating(node->inputs[0]->type));
}

static bool is_simple_side(const ir_block *side, double least_frequency)
{
    if (side->end->op != IR_jump || side->node_count > MOST_NODES || side->frequency < least_frequency)
        return false;
    for (uint32_t i = 0; i < side->node_count; i++)
        if (!is_cheap(side->nodes[i]))
            return false;
    return true;
}

static bool is_worth_converting(const ir_block *block)
{
    const ir_node *branch = block->end;
    if (branch->op != IR_branch || branch->test.condition > IR_NOT_BELOW ||
        ir_is_floating(branch->inputs[0]->type))
        return false;
    const ir_block *yes = block->successors[0], *no = block->successors[1];
    double least_frequency = LEAST_SHARE * (yes->frequency + no->frequency);
    if (!is_simple_side(yes, least_frequency) || !is_simple_side(no, least_frequency))
        return false;
    const ir_block *merge = yes->successors[0];
    if (no->successors[0] != merge || ir_is_loop_header(merge))
        return false;
    uint32_t nodes = yes->node_count + no->node_count;
    uint32_t yes_index = ir_predecessor_index(merge, yes), no_index = ir_predecessor_index(merge, no);
    for (uint32_t p = 0; p < merge->phi_count; p++) {
        const ir_node *phi = merge->phis[p];
        if (is_same_value(phi->inputs[yes_index], phi->inputs[no_index]))
            continue;
        if (ir_is_floating(phi->type))
            return false;
        nodes++;
    }
    return nodes <= MOST_NODES;
}

/* The block takes the first side's place before the merge. The sides are left without predecessors. */
static void convert(ir_graph *graph, ir_block *block)
{
    ir_block *yes = block->successors[0], *no = block->successors[1], *merge = yes->successors[0];
    const ir_node *branch = block->end;
    for (uint32_t s = 0; s < 2; s++) {
        ir_block *side = block->successors[s];
        for (uint32_t i = 0; i < side->node_count; i++)
            ir_append(graph, block, side->nodes[i]);
        side->predecessor_count = 0;
    }
    uint32_t yes_index = ir_predecessor_index(merge, yes), no_index = ir_predecessor_index(merge, no);
    for (uint32_t p = 0; p < merge->phi_count; p++) {
        ir_node *phi = merge->phis[p], **inputs = phi->inputs;
        if (!is_same_value(inputs[yes_index], inputs[no_index])) {
            ir_node *choice =
                ir_new(graph, IR_choose, phi->type,
                       IR_INPUTS(branch->inputs[0], branch->inputs[1], inputs[yes_index], inputs[no_index]));
            choice->test = branch->test;
            inputs[yes_index] = ir_append(graph, block, choice);
        }
        inputs[no_index] = inputs[--phi->input_count];
    }
    merge->predecessors[yes_index] = block;
    merge->predecessors[no_index] = merge->predecessors[--merge->predecessor_count];
    block->successors[0] = merge;
    block->successor_count = 1;
    block->end = yes->end;
    block->end->block = block;
}

bool convert_branches(ir_graph *graph)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < graph->block_count; i++) {
        ir_block *block = graph->blocks[i];
        if (i > 0 && block->predecessor_count == 0)
            continue;
        if (is_worth_converting(block))
            convert(graph, block);
        block->number = kept;
        graph->blocks[kept++] = block;
    }
    if (kept == graph->block_count)
        return false;
    graph->block_count = kept;
    ir_order_blocks(graph);
    return true;
}
