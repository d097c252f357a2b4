/* Adding nodes, and numbering values so that equal ones are made once. */
#include "vm/compiler/builder/builder.h"

typedef struct known_value {
    struct known_value *next;
    value_key key;
    const ir_block *block; /* it is known wherever this dominates; NULL for a constant */
    ir_node *value;
} known_value;

static size_t bucket_of(const builder *b, value_key key)
{
    uint64_t hash = key.op + (uintptr_t)key.x * 31 + (uintptr_t)key.y * 961 + key.detail * 29791;
    return (hash * UINT64_C(0x9E3779B97F4A7C15) >> 40) % COUNT_OF(b->known);
}

ir_node *recall(const builder *b, value_key key)
{
    for (const known_value *known = b->known[bucket_of(b, key)]; known; known = known->next)
        if (known->key.op == key.op && known->key.x == key.x && known->key.y == key.y &&
            known->key.detail == key.detail && (!known->block || ir_dominates(known->block, b->block)))
            return known->value;
    return NULL;
}

ir_node *remember(builder *b, value_key key, ir_node *value)
{
    known_value *known = BC_NEW(b->arena, known_value, 1), **bucket = &b->known[bucket_of(b, key)];
    *known = (known_value){*bucket, key, key.x || !ir_is_constant(value) ? b->block : NULL, value};
    *bucket = known;
    return value;
}

ir_node *add(builder *b, ir_op op, ir_type type, uint32_t input_count, ir_node *const *inputs)
{
    return ir_append(b->graph, b->block, ir_new(b->graph, op, type, input_count, inputs));
}

ir_node *add_with_state(builder *b, ir_op op, ir_type type, uint32_t input_count, ir_node *const *inputs)
{
    ir_node *node = add(b, op, type, input_count, inputs);
    node->state = state_before(b);
    return node;
}

ir_node *call_runtime(builder *b, ir_function *function, ir_type type, uint32_t input_count,
                      ir_node *const *inputs)
{
    ir_node *call = add_with_state(b, IR_runtime_call, type, input_count, inputs);
    call->function = function;
    return call;
}

ir_node *constant(builder *b, ir_type type, vm_value value)
{
    if (type == IR_INT || type == IR_FLOAT)
        value = VM_INT(value.i);
    value_key key = {IR_constant | type << 8, .detail = value.bits};
    return recall(b, key) ?: remember(b, key, ir_new_constant(b->graph, type, value));
}

ir_node *pure(builder *b, ir_op op, ir_type type, ir_node *x, ir_node *y)
{
    value_key key = {op, x, y, type};
    return recall(b, key) ?: remember(b, key, add(b, op, type, !!x + !!y, (ir_node *[]){x, y}));
}
