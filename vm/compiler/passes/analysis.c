/* What several passes need to know about tests, memory and loops. */
#include "vm/compiler/passes/passes.h"

static verdict verdict_from(const ir_node *test, bool even_condition_holds)
{
    return even_condition_holds != (test->test.condition & 1) ? ALWAYS_HOLDS : NEVER_HOLDS;
}

static verdict compare_integers(const ir_node *test, int64_t x, int64_t y)
{
    switch (test->test.condition & ~1U) {
    case IR_EQ:
        return verdict_from(test, x == y);
    case IR_LT:
        return verdict_from(test, x < y);
    case IR_GT:
        return verdict_from(test, x > y);
    default:
        return verdict_from(test, (uint64_t)x < (uint64_t)y);
    }
}

static verdict compare_references(const ir_node *test, const ir_node *x, const ir_node *y)
{
    bool differs = ir_is_virtual(x) || ir_is_virtual(y) || (ir_is_allocation(x) && ir_is_constant(y));
    return differs ? verdict_from(test, false) : MAY_HOLD;
}

verdict verdict_of(const ir_node *test)
{
    ir_condition condition = test->test.condition & ~1U;
    const ir_node *x = ir_resolve(test->inputs[0]);
    if (condition == IR_HAS_CLASS && ir_is_allocation(x))
        return verdict_from(test, x->class == test->test.class);
    if (condition == IR_INSTANCE && ir_is_allocation(x))
        return verdict_from(test, class_is_subtype(x->class, test->test.class));
    if (condition > IR_BELOW || ir_is_floating(x->type))
        return MAY_HOLD;
    const ir_node *y = ir_resolve(test->inputs[1]);
    if (is_same_value(x, y))
        return compare_integers(test, 0, 0);
    if (x->type == IR_REF)
        return compare_references(test, x, y);
    return ir_is_constant(x) && ir_is_constant(y) ? compare_integers(test, ir_integer(x), ir_integer(y))
                                                  : MAY_HOLD;
}

static alias_set alias_bit(unsigned alias)
{
    return (alias_set)1 << alias;
}

alias_set aliases_written(const ir_node *node)
{
    if (!(ir_traits(node) & IR_WRITES) && node->op != IR_runtime_call)
        return 0;
    if (node->op == IR_leaf_call)
        return alias_bit(node->leaf.alias) & ~alias_bit(IR_ALIAS_IMMUTABLE);
    bool is_plain =
        node->op == IR_store && !node->access.is_ordered && node->access.alias != IR_ALIAS_UNKNOWN;
    return (is_plain ? alias_bit(node->access.alias) : ~(alias_set)0) & ~alias_bit(IR_ALIAS_IMMUTABLE);
}

static bool fills_new_object(const ir_node *node, const ir_loop *loop)
{
    if (node->op != IR_store || node->access.is_ordered)
        return false;
    return ir_is_allocation(node->inputs[0]) && ir_loop_holds(loop, node->inputs[0]->block);
}

alias_set aliases_written_in(const ir_graph *graph, const ir_loop *loop)
{
    alias_set written = 0;
    for (uint32_t i = loop->header->number; i < loop->end; i++)
        FOR_EACH_NODE(node, graph->blocks[i])
            if (!fills_new_object(node, loop))
                written |= aliases_written(node);
    return written;
}

bool is_repeatable(const ir_node *node, alias_set written)
{
    switch (node->op) {
    case IR_load:
        return ir_traits(node) & IR_REMOVABLE && !node->access.is_pinned &&
               !((written | alias_bit(IR_ALIAS_UNKNOWN)) & alias_bit(node->access.alias));
    case IR_guard:
    case IR_class_of:
    case IR_idiv:
    case IR_ldiv:
    case IR_irem:
    case IR_lrem:
        return true;
    case IR_reinterpret: /* an object's address lasts only until it moves */
        return node->type != IR_REF && node->inputs[0]->type != IR_REF;
    default:
        return ir_traits(node) & IR_PURE;
    }
}

bool runs_every_iteration(const ir_loop *loop, const ir_block *block)
{
    for (uint32_t i = 1; i < loop->header->predecessor_count; i++)
        if (!ir_dominates(block, loop->header->predecessors[i]))
            return false;
    return true;
}

double back_edge_frequency(const ir_loop *loop)
{
    double frequency = 0;
    for (uint32_t i = 1; i < loop->header->predecessor_count; i++)
        frequency += loop->header->predecessors[i]->frequency;
    return frequency;
}

ir_node *put_before_loop(ir_graph *graph, const ir_loop *loop, ir_node *node)
{
    if (node->op == IR_guard) {
        const ir_node *way_in = loop->header->way_in;
        node->state = way_in->state;
        node->virtuals = way_in->virtuals;
        node->blame = way_in->blame;
    }
    return ir_append(graph, preheader_of(loop), node);
}
