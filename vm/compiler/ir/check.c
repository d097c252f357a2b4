/* The graph's invariants, as code. It runs after each pass in a build with assertions, and under
 * -XX:+VerifyHeap. */
#include "vm/compiler/ir/ir.h"

typedef struct {
    ir_graph *graph;
    const char *after_pass;
    const ir_block *block;
    const ir_node *node;
    bool *is_defined; /* by id */
} checker;

static void require(const checker *c, bool holds, const char *what)
{
    if (holds)
        return;
    ir_print(c->graph, stderr);
    vm_fatal("compiling %s.%s, after %s: in B%u at node %u, %s", c->graph->method->owner->name,
             c->graph->method->name, c->after_pass, c->block->number, c->node ? c->node->id : 0, what);
}

static void check_value(const checker *c, const ir_node *value, const ir_block *where)
{
    require(c, value->type != IR_VOID && !value->replacement, "a use has no value");
    if (!ir_is_constant(value))
        require(c, c->is_defined[value->id] && ir_dominates(value->block, where),
                "a use comes before its definition");
}

static void check_state_use(ir_node **use, void *data)
{
    const checker *c = data;
    if (!ir_is_virtual(*use)) {
        check_value(c, *use, c->block);
        return;
    }
    const ir_virtual *object = c->node->virtuals;
    while (object && object->allocation != *use)
        object = object->next;
    require(c, object, "a virtual object is not described");
}

static void check_node(checker *c, ir_node *node)
{
    const uint8_t *types = ir_signature(node->op);
    c->node = node;
    require(c, node->block == c->block, "it is in another block");
    require(c, (node == c->block->end) == (node->op >= IR_jump && node->op <= IR_exit),
            "an end is out of place");
    for (uint32_t i = 0; i < node->input_count; i++) {
        check_value(c, node->inputs[i], c->block);
        require(c, !types[0] || node->inputs[i]->type == types[i + 1], "an operand has the wrong type");
    }
    bool needs_state =
        ir_traits(node) & IR_SAFEPOINT || node->op == IR_call || node->op == IR_guard || node->op == IR_exit;
    require(c, node->state || !needs_state, "it has no state");
    if ((node->op == IR_guard || node->op == IR_branch) && node->input_count == 2)
        require(c, node->inputs[0]->type == node->inputs[1]->type, "it compares two types");
    ir_for_each_state_use(node, check_state_use, c);
    c->is_defined[node->id] = true;
}

static void check_edges(checker *c, const ir_block *block)
{
    for (uint32_t s = 0; s < block->successor_count; s++) {
        const ir_block *next = block->successors[s];
        require(c, block->successor_count == 1 || (next->predecessor_count == 1 && !next->phi_count),
                "an edge has no place for moves");
        require(c, ir_dominates(next->dominator, block), "a dominator is wrong");
        require(c,
                next->number > block->number || (ir_is_loop_header(next) && ir_loop_holds(next->loop, block)),
                "an edge goes back");
        for (uint32_t p = 0; p < next->phi_count; p++) {
            const ir_node *phi = c->node = next->phis[p];
            require(c, phi->input_count == next->predecessor_count, "a phi lacks an input");
            const ir_node *input = phi->inputs[ir_predecessor_index(next, block)];
            check_value(c, input, block);
            require(c, input->type == phi->type, "a phi joins two types");
        }
    }
}

void ir_check(ir_graph *graph, const char *after_pass)
{
    checker c = {graph, after_pass, .is_defined = BC_NEW(graph->arena, bool, graph->node_count)};
    for (uint32_t i = 0; i < graph->block_count; i++) {
        const ir_block *block = c.block = graph->blocks[i];
        for (uint32_t p = 0; p < block->phi_count; p++)
            c.is_defined[block->phis[p]->id] = true;
        require(&c, block->end, "the block has no end");
        FOR_EACH_NODE(node, block)
            check_node(&c, node);
        check_edges(&c, block);
    }
}
