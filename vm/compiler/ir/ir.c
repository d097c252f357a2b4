#include "vm/compiler/ir/ir.h"
#include "vm/compiler/ir/order.h"
#include <string.h>

#define AS_TRAITS(name, traits) [IR_##name] = (traits),
#define AS_BINARY_TRAITS(name, result, left, right, divides, value) \
    [IR_##name] = (divides) ? IR_REMOVABLE : IR_PURE,
#define AS_UNARY_TRAITS(name, ...) [IR_##name] = IR_PURE,

unsigned ir_traits(const ir_node *node)
{
    static const uint8_t traits[] = {IR_OPS(AS_TRAITS) VM_BINARY_OPS(AS_BINARY_TRAITS)
                                         VM_UNARY_OPS(AS_UNARY_TRAITS)};
    if (node->op == IR_load && node->access.is_ordered)
        return IR_WRITES;
    if (node->op == IR_call && node->only_reads)
        return 0;
    if (node->op == IR_load && node->state) /* it may fault */
        return 0;
    return traits[node->op] | (traits[node->op] & IR_PURE ? IR_REMOVABLE : 0);
}

ir_type ir_type_of(char descriptor_letter)
{
    switch (descriptor_letter) {
    case 'V':
        return IR_VOID;
    case 'J':
        return IR_LONG;
    case 'F':
        return IR_FLOAT;
    case 'D':
        return IR_DOUBLE;
    case 'L':
    case '[':
    case 'P':
        return IR_REF;
    default:
        return IR_INT;
    }
}

#define TYPE_i IR_INT
#define TYPE_j IR_LONG
#define TYPE_f IR_FLOAT
#define TYPE_d IR_DOUBLE
#define AS_BINARY_TYPES(name, result, left, right, ...) \
    [IR_##name] = {TYPE_##result, TYPE_##left, TYPE_##right},
#define AS_UNARY_TYPES(name, result, operand, ...) [IR_##name] = {TYPE_##result, TYPE_##operand},

const uint8_t *ir_signature(ir_op op)
{
    static const uint8_t types[IR_OP_COUNT][3] = {VM_BINARY_OPS(AS_BINARY_TYPES)
                                                      VM_UNARY_OPS(AS_UNARY_TYPES)};
    return types[op];
}

#define EVALUATE_BINARY(name, to, from_left, from_right, divides, value) \
    case IR_##name: {                                                    \
        __auto_type x = left.from_left;                                  \
        __auto_type y = right.from_right;                                \
        result.to = (value);                                             \
        break;                                                           \
    }
#define EVALUATE_UNARY(name, to, from, value) \
    case IR_##name: {                         \
        __auto_type x = left.from;            \
        result.to = (value);                  \
        break;                                \
    }

vm_value ir_evaluate(ir_op op, vm_value left, vm_value right)
{
    vm_value result = VM_VOID;
    switch (op) {
        VM_BINARY_OPS(EVALUATE_BINARY)
        VM_UNARY_OPS(EVALUATE_UNARY) // NOLINT(bugprone-signed-char-misuse): i2b extends the sign
    default:
        VM_CHECK(op == IR_l2i || op == IR_reinterpret);
        return left;
    }
    return result;
}

ir_node *ir_new(ir_graph *graph, ir_op op, ir_type type, uint32_t input_count, ir_node *const *inputs)
{
    ir_node *node = bc_arena_allocate(graph->arena, sizeof *node + input_count * sizeof(ir_node *));
    node->op = op;
    node->type = type;
    node->id = graph->node_count++;
    node->input_count = input_count;
    node->inputs = input_count ? memcpy(node + 1, inputs, input_count * sizeof(ir_node *)) : NULL;
    return node;
}

ir_node *ir_new_constant(ir_graph *graph, ir_type type, vm_value value)
{
    ir_node *node = ir_new(graph, IR_constant, type, 0, NULL);
    node->constant.bits = type == IR_INT || type == IR_FLOAT ? (uint32_t)value.bits : value.bits;
    return node;
}

ir_node *ir_append(ir_graph *graph, ir_block *block, ir_node *node)
{
    node->block = block;
    return *BC_APPEND(graph->arena, block->nodes, block->node_count) = node;
}

ir_node *ir_add_phi(ir_graph *graph, ir_block *block, ir_type type)
{
    ir_node *phi = ir_new(graph, IR_phi, type, 0, NULL);
    phi->block = block;
    return *BC_APPEND(graph->arena, block->phis, block->phi_count) = phi;
}

/* The skips are those of a skew-binary list (Myers, 1983), so any dominator is a logarithmic climb away. */
ir_block *ir_new_block(ir_graph *graph, ir_block *dominator, double frequency)
{
    ir_block *block = BC_NEW(graph->arena, ir_block, 1);
    *block = (ir_block){
        .number = graph->block_count, .dominator = dominator, .skip = block, .frequency = frequency};
    if (dominator) {
        ir_block *skip = dominator->skip;
        block->depth = dominator->depth + 1;
        block->skip =
            dominator->depth - skip->depth == skip->depth - skip->skip->depth ? skip->skip : dominator;
    }
    return *BC_APPEND(graph->arena, graph->blocks, graph->block_count) = block;
}

void ir_add_edge(ir_graph *graph, ir_block *from, ir_block *to)
{
    *BC_APPEND(graph->arena, from->successors, from->successor_count) = to;
    *BC_APPEND(graph->arena, to->predecessors, to->predecessor_count) = from;
}

bool ir_dominates(const ir_block *dominator, const ir_block *block)
{
    while (block->depth > dominator->depth)
        block = block->skip->depth >= dominator->depth ? block->skip : block->dominator;
    return block == dominator;
}

ir_block *ir_common_dominator(ir_block *a, ir_block *b)
{
    while (a != b) {
        if (a->depth > b->depth)
            a = a->dominator;
        else
            b = b->dominator;
    }
    return a;
}

void ir_for_each_state_use(ir_node *node, ir_use_fn *visit, void *data)
{
    for (ir_state *state = node->state; state; state = state->caller)
        for (uint32_t i = 0; i < state->count; i++)
            visit(&state->values[i], data);
    for (ir_virtual *object = node->virtuals; object; object = object->next)
        for (uint32_t i = 0; i < object->count; i++)
            visit(&object->values[i], data);
}

void ir_for_each_use(ir_node *node, ir_use_fn *visit, void *data)
{
    for (uint32_t i = 0; i < node->input_count; i++)
        visit(&node->inputs[i], data);
    ir_for_each_state_use(node, visit, data);
}

static void resolve_use(ir_node **use, void *data UNUSED)
{
    *use = ir_resolve(*use);
}

static uint32_t resolve_all(ir_node **nodes, uint32_t count)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (nodes[i]->replacement)
            continue;
        ir_for_each_use(nodes[i], resolve_use, NULL);
        nodes[kept++] = nodes[i];
    }
    return kept;
}

void ir_apply_replacements(ir_graph *graph)
{
    for (uint32_t i = 0; i < graph->block_count; i++) {
        ir_block *block = graph->blocks[i];
        block->phi_count = resolve_all(block->phis, block->phi_count);
        block->node_count = resolve_all(block->nodes, block->node_count);
        resolve_all(&block->end, 1);
        if (block->way_in)
            resolve_all(&block->way_in, 1);
    }
}

void ir_order_blocks(ir_graph *graph)
{
    bc_arena *arena = graph->arena;
    order_vertex *vertices = BC_NEW(arena, order_vertex, graph->block_count);
    for (uint32_t i = 0; i < graph->block_count; i++) {
        const ir_block *block = graph->blocks[i];
        bool is_reversed =
            block->successor_count == 2 && block->successors[1]->frequency > block->successors[0]->frequency;
        for (uint32_t s = 0; s < block->successor_count; s++)
            order_add_edge(arena, vertices, i, block->successors[s ^ is_reversed]->number);
    }
    const uint32_t *order;
    uint32_t count = order_vertices(arena, vertices, graph->block_count, &order);
    if (count != graph->block_count)
        vm_fatal("the compiler built a graph that it cannot order, for %s.%s", graph->method->owner->name,
                 graph->method->name);

    ir_block **created = graph->blocks;
    graph->blocks = BC_NEW(arena, ir_block *, count);
    for (uint32_t position = 0; position < count; position++) {
        const order_vertex *vertex = &vertices[order[position]];
        ir_block *block = graph->blocks[position] = created[order[position]];
        block->number = position;
        block->loop = vertex->outer_header == ORDER_NONE ? NULL : created[vertex->outer_header]->loop;
        if (vertex->is_header) {
            ir_loop *loop = BC_NEW(arena, ir_loop, 1);
            *loop = (ir_loop){block->loop, block, vertex->loop_end};
            block->loop = loop;
        }
    }
}
