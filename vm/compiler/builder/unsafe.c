/* Unsafe's loads, stores and atomic updates, and those that buffers make through it. */
#include "vm/compiler/builder/intrinsics.h"

typedef struct {
    ir_access access;
    ir_node *base, *offset;
    ir_node **operands;
    bool may_fault; /* without a base, the memory may be a mapped file that has been cut short */
} place;

static ir_node *add_at(builder *b, const place *at, ir_op op, ir_node *value, ir_node *expected)
{
    ir_node *node = add_access(b, op, at->access, at->base, at->offset, value, expected);
    if (at->may_fault)
        node->state = state_before(b);
    if (op != IR_load || at->access.is_ordered)
        forget_memory(b);
    return node;
}

static ir_node *swap_bytes(builder *b, char type, ir_node *value)
{
    ir_node *swapped = pure(b, IR_reverse_bytes, value->type, value, NULL);
    return type_size_bytes(type) == 2
               ? arithmetic(b, type == 'C' ? IR_iushr : IR_ishr, swapped, int_constant(b, 16))
               : swapped;
}

static ir_node *in_byte_order(builder *b, char type, ir_node *value, ir_node *is_big_endian)
{
    if (!is_big_endian || ir_is_zero(is_big_endian))
        return value;
    ir_node *swapped = swap_bytes(b, type, value);
    if (ir_is_constant(is_big_endian))
        return swapped;
    ir_node *chosen =
        add(b, IR_choose, value->type, IR_INPUTS(is_big_endian, int_constant(b, 0), value, swapped));
    chosen->test.condition = IR_EQ;
    return chosen;
}

static ir_node *build_get(builder *b, const place *at, ir_node *is_big_endian)
{
    ir_node *value = add_at(b, at, IR_load, NULL, NULL);
    if (at->access.type == 'Z')
        return pure(b, IR_min, IR_INT, value, int_constant(b, 1));
    return in_byte_order(b, at->access.type, value, is_big_endian);
}

static void build_put(builder *b, const place *at, ir_node *is_big_endian, bool is_volatile)
{
    char type = at->access.type;
    ir_node *value = type == 'Z' ? narrow(b, 'Z', at->operands[0])
                                 : in_byte_order(b, type, at->operands[0], is_big_endian);
    if (type == 'L')
        store(b, at->access, at->base, at->offset, value);
    else
        add_at(b, at, IR_store, value, NULL);
    if (is_volatile)
        add_fence(b, true);
}

/* A reference needs an object to be in, and one that a concurrent marker hears of if it is a referent. */
static bool admit_reference(builder *b, const place *at, bool is_load)
{
    if (has_failed(b, FAILED_CHECK))
        return false;
    guard(b, compare(IR_NE, at->base, null_constant(b)), FAILED_CHECK);
    const vm_class *class = facts_of(b, at->base).class;
    bool may_be_reference = !class || class == vm.object_class || class_is_interface(class) ||
                            class->strength != GC_STRONG || class_is_boot(class, JAVA_REFERENCE);
    if (is_load && may_be_reference && vm_collector()->barrier & GC_BARRIER_SNAPSHOT)
        guard(b, compare(IR_NE, at->offset, long_constant(b, FIELD_OFFSET(JAVA_REFERENCE, "referent"))),
              FAILED_CHECK);
    return true;
}

/* Method handles, var handles and reflection reach a field by its offset. As a field it has a type and an
 * alias, and does not make its object escape. The library's own are left out, as it may set one that is
 * final. */
static const vm_field *field_at(builder *b, const place *at)
{
    if (at->access.is_ordered || !ir_is_constant(at->offset) || !is_non_null(b, at->base))
        return NULL;
    for (const vm_class *class = facts_of(b, at->base).class; class && class->loader != vm.boot_loader;
         class = class->super)
        for (const vm_field *field = class->fields; field < class->fields + class->field_count; field++)
            if (!(field->access & BC_ACC_STATIC) && field->offset == ir_integer(at->offset))
                return field->type == at->access.type ? field : NULL;
    return NULL;
}

static char operand_type(const vm_method *target, uint32_t parameter)
{
    const char *type = target->descriptor + 1;
    while (parameter-- > 0)
        type = bc_descriptor_skip(type);
    return descriptor_type(type);
}

bool build_unsafe(builder *b, call_site *call, const vm_method *target, const compiler_hint *hint)
{
    bool is_buffer = hint->detail == ACCESS_BUFFER, is_load = hint->kind == HINT_get;
    ir_node **a = call->arguments + is_buffer;
    place at = {.access = {.type = is_load ? target->result_type : operand_type(target, 2 + is_buffer),
                           .alias = IR_ALIAS_UNKNOWN,
                           .is_ordered = hint->detail == ACCESS_ORDERED || hint->detail == ACCESS_VOLATILE,
                           .is_pinned = true},
                .base = a[1],
                .offset = a[2],
                .operands = a + 3};
    /* A concurrent marker must hear of the very reference that an update replaced, which C sees to. */
    if (at.access.type == 'L' && hint->kind > HINT_put && vm_collector()->barrier & GC_BARRIER_SNAPSHOT)
        return false;
    if (is_buffer ? has_failed(b, FAILED_CHECK) : at.access.type == 'L' && !admit_reference(b, &at, is_load))
        return false;
    if (is_buffer)
        guard(b, compare(IR_EQ, a[0], null_constant(b)), FAILED_CHECK);
    at.may_fault = at.access.type != 'L' && !is_non_null(b, at.base);

    const vm_field *field = is_buffer ? NULL : field_at(b, &at);
    if (field && is_load)
        return give(b, call, load_field(b, field, at.base));
    if (field && !(field->access & BC_ACC_FINAL)) {
        store_field(b, field, at.base, at.operands[0]);
        return give(b, call, NULL);
    }

    ir_node *result = NULL,
            *is_big_endian = is_buffer && at.access.type != 'B' ? call->arguments[call->count - 1] : NULL;
    switch (hint->kind) {
    case HINT_get:
        result = build_get(b, &at, is_big_endian);
        break;
    case HINT_put:
        build_put(b, &at, is_big_endian, hint->detail == ACCESS_VOLATILE);
        break;
    case HINT_set_if:
    case HINT_exchange_if:
        result = add_at(b, &at, IR_compare_exchange, at.operands[1], at.operands[0]);
        if (hint->kind == HINT_set_if)
            return give_outcome(b, call, compare(IR_EQ, result, at.operands[0]), 0.98);
        break;
    default:
        result = add_at(b, &at, hint->kind == HINT_add ? IR_fetch_add : IR_exchange, at.operands[0], NULL);
    }
    return give(b, call, result);
}
