/* Constant folding and algebra. The int and long forms of an operation are neighbours, and are treated alike.
 */
#include "vm/compiler/builder/builder.h"

uint32_t upper_bound(const ir_node *value)
{
    if (ir_is_constant(value))
        return (uint32_t)value->constant.i;
    if (value->op == IR_i2c || (value->op == IR_load && value->access.type == 'C'))
        return UINT16_MAX;
    if (value->op == IR_load && value->access.type == 'Z')
        return value->access.is_pinned ? UINT8_MAX : 1;
    if (value->op == IR_iand && ir_is_constant(value->inputs[1]))
        return upper_bound(value->inputs[1]);
    if (value->op == IR_iushr && ir_is_constant(value->inputs[1]))
        return upper_bound(value->inputs[0]) >> value->inputs[1]->constant.i;
    return UINT32_MAX;
}

ir_node *narrow(builder *b, char type, ir_node *value)
{
    switch (type) {
    case 'Z':
        return arithmetic(b, IR_iand, value, int_constant(b, 1));
    case 'B':
        return arithmetic(b, IR_i2b, value, NULL);
    case 'C':
        return arithmetic(b, IR_i2c, value, NULL);
    case 'S':
        return arithmetic(b, IR_i2s, value, NULL);
    default:
        return value;
    }
}

static int bits_in(const ir_node *value)
{
    return value->type == IR_LONG ? 64 : 32;
}

/* These two name an operation by its int form. */
static ir_node *apply(builder *b, ir_op op, ir_node *x, ir_node *y)
{
    return arithmetic(b, op + (x->type == IR_LONG), x, y);
}

static ir_node *apply_constant(builder *b, ir_op op, ir_node *x, int64_t y)
{
    return apply(b, op, x, constant(b, op >= IR_ishl ? IR_INT : x->type, VM_LONG(y)));
}

/* By multiplying (Granlund and Montgomery, 1994). The divisor is at least 2. */
static ir_node *divide_by(builder *b, ir_node *x, uint64_t divisor)
{
    int bits = bits_in(x), log = 64 - __builtin_clzll(divisor - 1);
    ir_node *sign = apply_constant(b, IR_ishr, x, bits - 1);
    if (!(divisor & (divisor - 1)))
        return apply_constant(b, IR_ishr, apply(b, IR_iadd, x, apply_constant(b, IR_iushr, sign, bits - log)),
                              log);
    int64_t multiplier = (int64_t)(((unsigned __int128)1 << (bits - 1 + log)) / divisor + 1);
    ir_node *floored;
    if (x->type == IR_LONG) {
        ir_node *high = pure(b, IR_multiply_high, IR_LONG, x, long_constant(b, multiplier));
        floored = apply_constant(b, IR_ishr, apply(b, IR_iadd, high, x), log - 1);
    } else {
        ir_node *product = apply_constant(b, IR_imul, arithmetic(b, IR_i2l, x, NULL), multiplier);
        floored = arithmetic(b, IR_l2i, apply_constant(b, IR_ishr, product, 31 + log), NULL);
    }
    return apply(b, IR_isub, floored, sign);
}

static ir_node *simplify_division(builder *b, ir_op op, ir_node *x, int64_t y)
{
    if (y == 0 || y == INT64_MIN || y == INT32_MIN)
        return NULL;
    if (op == IR_irem)
        return apply(b, IR_isub, x, apply_constant(b, IR_imul, apply_constant(b, IR_idiv, x, y), y));
    ir_node *quotient = y == 1 || y == -1 ? x : divide_by(b, x, (uint64_t)(y < 0 ? -y : y));
    return y < 0 ? apply(b, IR_ineg, quotient, NULL) : quotient;
}

static ir_node *simplify_with_constant(builder *b, ir_op op, ir_node *x, int64_t y)
{
    switch (op) {
    case IR_isub:
        return apply_constant(b, IR_iadd, x, -y);
    case IR_iadd:
        if (x->op == IR_iadd + (x->type == IR_LONG) && ir_is_constant(x->inputs[1]))
            return apply_constant(b, IR_iadd, x->inputs[0], ir_integer(x->inputs[1]) + y);
        return y == 0 ? x : NULL;
    case IR_imul:
        return y > 0 && !(y & (y - 1)) ? apply_constant(b, IR_ishl, x, __builtin_ctzll((uint64_t)y)) : NULL;
    case IR_iand:
        return y == -1 || (x->type == IR_INT && y >= 0 && !(y & (y + 1)) && upper_bound(x) <= y) ? x : NULL;
    case IR_idiv:
    case IR_irem:
        return simplify_division(b, op, x, y);
    case IR_ishl:
    case IR_ishr:
    case IR_iushr:
        if (y & -bits_in(x))
            return apply_constant(b, op, x, y & (bits_in(x) - 1));
        return y == 0 ? x : NULL;
    default:
        return y == 0 ? x : NULL;
    }
}

static ir_node *as_rotation(builder *b, ir_node *left, ir_node *right)
{
    bool is_long = left->type == IR_LONG;
    bool is_rotation = left->op == (is_long ? IR_lshl : IR_ishl) &&
                       right->op == (is_long ? IR_lushr : IR_iushr) && left->inputs[0] == right->inputs[0] &&
                       ir_is_constant(left->inputs[1]) && ir_is_constant(right->inputs[1]) &&
                       left->inputs[1]->constant.i + right->inputs[1]->constant.i == bits_in(left);
    return is_rotation ? pure(b, IR_rotate_right, left->type, right->inputs[0], right->inputs[1]) : NULL;
}

static ir_node *simplify_conversion(ir_op op, ir_node *x)
{
    char loaded = x->op == IR_load ? x->access.type : '\0';
    switch (op) {
    case IR_l2i:
        return x->op == IR_i2l ? x->inputs[0] : NULL;
    case IR_i2b:
        return x->op == op || loaded == 'B' ? x : NULL;
    case IR_i2s:
        return x->op == op || loaded == 'B' || loaded == 'S' ? x : NULL;
    case IR_i2c:
        return upper_bound(x) <= UINT16_MAX ? x : NULL;
    default:
        return NULL;
    }
}

ir_node *arithmetic(builder *b, ir_op op, ir_node *x, ir_node *y)
{
    ir_type type = op == IR_l2i ? IR_INT : ir_signature(op)[0];
    bool is_integral = op >= IR_iadd && op <= IR_lushr;
    ir_op int_form = op - (type == IR_LONG);
    bool divides_by_zero = is_integral && (int_form == IR_idiv || int_form == IR_irem) && ir_is_zero(y);
    if (ir_is_constant(x) && (!y || ir_is_constant(y)) && !divides_by_zero)
        return constant(b, type, ir_evaluate(op, x->constant, y ? y->constant : VM_VOID));

    ir_node *simpler = NULL;
    if (!y)
        simpler = simplify_conversion(op, x);
    else if (is_integral && ir_is_constant(y))
        simpler = simplify_with_constant(b, int_form, x, ir_integer(y));
    else if (is_integral && ir_is_constant(x) && int_form != IR_isub && int_form <= IR_ixor)
        simpler = arithmetic(b, op, y, x);
    else if (is_integral && int_form == IR_ior)
        simpler = as_rotation(b, x, y) ?: as_rotation(b, y, x);
    return simpler ?: pure(b, op, type, x, y);
}
