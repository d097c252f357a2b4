/* Moves what does not vary in a loop to before it, from the inner loops outwards.
 *
 * A guard that moves is a guess that it would have run. If it fails, the interpreter runs the loop from its
 * start, and the next compilation has no way in, so no guard moves.
 *
 * A load, a test of a class or a division is safe because of earlier tests, and the graph does not say which.
 * So a test that stays in the loop ties down the values that it is about, and whatever uses them later stays
 * too. */
#include "vm/compiler/passes/passes.h"

#define GUARDED_SHARE 0.9 /* of the iterations, on which a guard must run to be moved */
#define COMPUTED_SHARE 0.3
enum { DEEPEST_TIE = 3 };

/* Each names the last loop in which it was so. */
typedef struct {
    const ir_loop *is_invariant, *is_tied, *is_deferred;
} marks;

typedef struct {
    ir_graph *graph;
    marks *marks; /* by id */
    bool has_moved;

    const ir_loop *loop;
    alias_set written;
    bool may_have_tested_length; /* by a test that stays. A new array's length does not lead back to it */
    bool may_be_dead;            /* after a test that has been decided, and so ties nothing */
} hoister;

static bool is_inside(const hoister *h, const ir_node *node)
{
    return ir_loop_holds(h->loop, node->block);
}

/* Whether or not they can be moved. */
static bool has_invariant_inputs(const hoister *h, const ir_node *node)
{
    for (uint32_t i = 0; i < node->input_count; i++)
        if (is_inside(h, node->inputs[i]) && h->marks[node->inputs[i]->id].is_invariant != h->loop)
            return false;
    return true;
}

/* Whether to test this value is to test its inputs: a class, a word of a class, a length, or arithmetic on
 * them. */
static bool describes_inputs(const ir_node *node)
{
    if (node->op != IR_load)
        return node->op == IR_class_of || ir_traits(node) & IR_PURE;
    return node->inputs[0]->type == IR_LONG ||
           (node->type == IR_INT && node->access.alias == IR_ALIAS_IMMUTABLE &&
            node->access.offset == GC_ARRAY_LENGTH_OFFSET);
}

/* As against a constant that something is compared with. */
static bool is_subject(const ir_node *node, uint32_t input)
{
    return input == 0 || !ir_is_constant(node->inputs[input]);
}

static void tie(hoister *h, const ir_node *value, unsigned depth)
{
    h->marks[value->id].is_tied = h->loop;
    if (depth < DEEPEST_TIE && describes_inputs(value))
        for (uint32_t i = 0; i < value->input_count; i++)
            if (is_subject(value, i))
                tie(h, value->inputs[i], depth + 1);
}

/* A comparison with an int that varies makes nothing safe that does not: a[k] has a check of its own. */
static void tie_inputs(hoister *h, const ir_node *node)
{
    bool is_invariant = has_invariant_inputs(h, node);
    for (uint32_t i = 0; i < node->input_count; i++)
        if (is_subject(node, i) && (is_invariant || node->inputs[i]->type != IR_INT))
            tie(h, node->inputs[i], 0);
    h->may_have_tested_length |= is_invariant && node->input_count == 2 && node->inputs[0]->type == IR_INT;
}

/* A test of an array's class also says what its elements are. */
static bool is_tied(const hoister *h, const ir_node *value)
{
    while (h->marks[value->id].is_tied != h->loop) {
        if (value->op != IR_load || value->type != IR_REF || value->access.alias >= IR_ARRAY_ALIASES)
            return false;
        value = value->inputs[0];
    }
    return true;
}

static bool can_move(const hoister *h, const ir_node *node)
{
    for (uint32_t i = 0; i < node->input_count; i++) {
        const ir_node *input = node->inputs[i];
        if (is_inside(h, input) && h->marks[input->id].is_deferred != h->loop)
            return false;
        if (h->graph->has_guarded_objects && ir_is_constant(input) && input->type == IR_REF &&
            !ir_is_zero(input))
            return false;
        if (!(ir_traits(node) & IR_PURE) && (node->op != IR_guard || is_subject(node, i)) &&
            is_tied(h, input))
            return false;
    }
    bool loads_fixed_element = node->op == IR_load && !node->access.has_index &&
                               (node->access.alias < IR_ARRAY_ALIASES || node->inputs[0]->op == IR_new_array);
    return !(loads_fixed_element && h->may_have_tested_length) &&
           (!h->may_be_dead || ir_traits(node) & IR_PURE);
}

/* It costs less than the register that it would take. It moves only for the sake of a node that uses it. */
static bool is_cheap(const hoister *h, const ir_node *node)
{
    bool adds_constant = (node->op == IR_iadd || node->op == IR_ladd) && ir_is_constant(node->inputs[1]);
    return node->op == IR_thread ||
           ((adds_constant || node->op == IR_i2l || node->op == IR_l2i) && !is_inside(h, node->inputs[0]));
}

static void move_deferred_inputs(hoister *h, const ir_node *node)
{
    for (uint32_t i = 0; i < node->input_count; i++) {
        ir_node *input = node->inputs[i];
        if (is_inside(h, input) && h->marks[input->id].is_deferred == h->loop) {
            put_before_loop(h->graph, h->loop, input);
            h->has_moved = true;
        }
    }
}

static void consider(hoister *h, ir_node *node, bool moves_values, bool moves_guards)
{
    if (is_repeatable(node, h->written) && has_invariant_inputs(h, node)) {
        h->marks[node->id].is_invariant = h->loop;
        if ((node->op == IR_guard ? moves_guards : moves_values) && can_move(h, node)) {
            if (is_cheap(h, node)) {
                h->marks[node->id].is_deferred = h->loop;
                return;
            }
            move_deferred_inputs(h, node);
            put_before_loop(h->graph, h->loop, node);
            h->has_moved = true;
            return;
        }
    }
    bool is_test = node->op == IR_guard || node->op == IR_branch || node->op == IR_switch;
    h->may_be_dead |= is_test && node->op != IR_switch && verdict_of(node) != MAY_HOLD;
    if (is_test)
        move_deferred_inputs(h, node); /* a loop's limit, perhaps */
    if (is_test || node->op == IR_select || node->op == IR_runtime_call || node->op == IR_call)
        tie_inputs(h, node);
}

static void forget_moved_nodes(ir_block *block)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < block->node_count; i++)
        if (block->nodes[i]->block == block)
            block->nodes[kept++] = block->nodes[i];
    block->node_count = kept;
}

static void hoist_from(hoister *h, const ir_loop *loop)
{
    double iterations = back_edge_frequency(loop);
    if (iterations == 0 || iterations < preheader_of(loop)->frequency)
        return;
    h->loop = loop;
    h->may_have_tested_length = h->may_be_dead = false;
    h->written = aliases_written_in(h->graph, loop);
    for (uint32_t i = loop->header->number; i < loop->end; i++) {
        const ir_block *block = h->graph->blocks[i];
        bool moves_values = block->frequency >= COMPUTED_SHARE * iterations;
        bool moves_guards =
            loop->header->way_in && block->loop == loop && block->frequency >= GUARDED_SHARE * iterations;
        FOR_EACH_NODE(node, block)
            consider(h, node, moves_values, moves_guards);
    }
    for (uint32_t i = loop->header->number; i < loop->end; i++)
        forget_moved_nodes(h->graph->blocks[i]);
}

bool hoist_invariants(ir_graph *graph)
{
    hoister h = {graph, .marks = BC_NEW(graph->arena, marks, graph->node_count)};
    for (uint32_t i = graph->block_count; i-- > 0;)
        if (ir_is_loop_header(graph->blocks[i]))
            hoist_from(&h, graph->blocks[i]->loop);
    return h.has_moved;
}
