/* The operations of threaded code. interpreter.c gives each its meaning.
 *
 * An instruction is a word that holds its handler's address, then words of operands. In the first of those,
 * `a` is the slot that is written (or the value that is stored), and `b` and `c` are slots that are read. */
#ifndef VM_CODE_OPS_H
#define VM_CODE_OPS_H

#include <math.h>
#include <stdint.h>

static inline int32_t to_int(double value)
{
    return value >= 0x1p31 ? INT32_MAX : value > -0x1p31 ? (int32_t)value : isnan(value) ? 0 : INT32_MIN;
}

static inline int64_t to_long(double value)
{
    return value >= 0x1p63 ? INT64_MAX : value > -0x1p63 ? (int64_t)value : isnan(value) ? 0 : INT64_MIN;
}

/* fmod divides a bit at a time. This is as exact: rounding can only make the quotient one too large, and what
 * either quotient leaves over is a double. */
static inline double remainder_of(double x, double y)
{
    double quotient = fabs(x / y);
    if (!(quotient < 0x1p53) || isinf(y))
        return fmod(x, y);
    double rest = fma(-(double)(int64_t)quotient, fabs(y), fabs(x));
    return copysign(rest < 0 ? rest + fabs(y) : rest, x);
}

// clang-format off
/* Types are members of vm_value. Each row also has a form whose right operand is a constant.
 *    name   result left right  divides  value */
#define VM_BINARY_OPS(X)                                                             \
    X(iadd,  i, i, i, false, x + y)              X(ladd,  j, j, j, false, x + y)     \
    X(isub,  i, i, i, false, x - y)              X(lsub,  j, j, j, false, x - y)     \
    X(imul,  i, i, i, false, x * y)              X(lmul,  j, j, j, false, x * y)     \
    X(iand,  i, i, i, false, x & y)              X(land,  j, j, j, false, x & y)     \
    X(ior,   i, i, i, false, x | y)              X(lor,   j, j, j, false, x | y)     \
    X(ixor,  i, i, i, false, x ^ y)              X(lxor,  j, j, j, false, x ^ y)     \
    X(idiv,  i, i, i, true,  y == -1 ? -x : x / y)                                   \
    X(ldiv,  j, j, j, true,  y == -1 ? -x : x / y)                                   \
    X(irem,  i, i, i, true,  y == -1 ? 0 : x % y)                                    \
    X(lrem,  j, j, j, true,  y == -1 ? 0 : x % y)                                    \
    X(ishl,  i, i, i, false, (int32_t)((uint32_t)x << (y & 31)))                     \
    X(lshl,  j, j, i, false, (int64_t)((uint64_t)x << (y & 63)))                     \
    X(ishr,  i, i, i, false, x >> (y & 31))                                          \
    X(lshr,  j, j, i, false, x >> (y & 63))                                          \
    X(iushr, i, i, i, false, (int32_t)((uint32_t)x >> (y & 31)))                     \
    X(lushr, j, j, i, false, (int64_t)((uint64_t)x >> (y & 63)))                     \
    X(fadd,  f, f, f, false, x + y)              X(dadd,  d, d, d, false, x + y)     \
    X(fsub,  f, f, f, false, x - y)              X(dsub,  d, d, d, false, x - y)     \
    X(fmul,  f, f, f, false, x * y)              X(dmul,  d, d, d, false, x * y)     \
    X(fdiv,  f, f, f, false, x / y)              X(ddiv,  d, d, d, false, x / y)     \
    X(frem,  f, f, f, false, (float)remainder_of(x, y))  X(drem,  d, d, d, false, remainder_of(x, y)) \
    X(lcmp,  i, j, j, false, (x > y) - (x < y))                                      \
    X(fcmpl, i, f, f, false, x > y ? 1 : x == y ? 0 : -1)                            \
    X(dcmpl, i, d, d, false, x > y ? 1 : x == y ? 0 : -1)                            \
    X(fcmpg, i, f, f, false, x < y ? -1 : x == y ? 0 : 1)                            \
    X(dcmpg, i, d, d, false, x < y ? -1 : x == y ? 0 : 1)

/* l2i is absent: an int is read from the low half of its slot.
 *    name  result operand  value */
#define VM_UNARY_OPS(X)                                                              \
    X(ineg, i, i, -x)          X(lneg, j, j, -x)                                     \
    X(fneg, f, f, -x)          X(dneg, d, d, -x)                                     \
    X(i2b,  i, i, (int8_t)x)   X(i2c,  i, i, (uint16_t)x)  X(i2s, i, i, (int16_t)x)  \
    X(i2l,  j, i, x)           X(i2f,  f, i, (float)x)     X(i2d, d, i, x)           \
    X(l2f,  f, j, (float)x)    X(l2d,  d, j, (double)x)                              \
    X(f2i,  i, f, to_int(x))   X(f2l,  j, f, to_long(x))   X(f2d, d, f, x)           \
    X(d2i,  i, d, to_int(x))   X(d2l,  j, d, to_long(x))   X(d2f, f, d, (float)x)

/* In the order of ifeq to ifle, so that flipping the lowest bit negates one. */
#define VM_CONDITIONS(X) X(eq, ==) X(ne, !=) X(lt, <) X(ge, >=) X(gt, >) X(le, <=)

/* How a field or element is stored. A float goes as an int, and a double as a long. */
#define VM_STORAGE_TYPES(X) \
    X(boolean, 'Z') X(byte, 'B') X(char, 'C') X(short, 'S') X(int, 'I') X(long, 'J') X(ref, 'L')

#define VM_CALL_KINDS(X) X(static) X(special) X(virtual) X(interface) X(intrinsic)

/* Each is slow_NAME in slow_paths.c. An operation reaches one by saving its pc and jumping to the stub. */
#define VM_SLOW_PATHS(X)                                                                        \
    X(throw) X(null_pointer) X(out_of_bounds) X(divide_by_zero) X(bad_cast) X(bad_store)        \
    X(poll) X(blocked_call) X(select) X(prepare) X(new) X(new_array) X(new_nested)              \
    X(monitor_enter) X(monitor_exit) X(link_to_virtual) X(register_finalizer) X(link)         \
    X(frame_lock) X(frame_unlock) X(frame_unlock_to_return) X(enter) X(loop)

/* The rows of a family, in the order that the translator counts on. */
#define VM_OPS_OF_BINARY(name, ...) VM_OP(name) VM_OP(name##_constant)
#define VM_OPS_OF_UNARY(name, ...) VM_OP(name)
#define VM_OPS_OF_CONDITION(name, ...)                                                          \
    VM_OP(if_int_##name) VM_OP(if_int_##name##_constant)                                        \
    VM_OP(if_long_##name) VM_OP(if_long_##name##_constant)                                      \
    VM_OP(if_float_##name) VM_OP(unless_float_##name) VM_OP(if_double_##name) VM_OP(unless_double_##name)
#define VM_OPS_OF_STORAGE(name, ...)                                                            \
    VM_OP(get_element_##name) VM_OP(put_element_##name) VM_OP(getter_##name)                    \
    VM_OP(get_field_##name) VM_OP(put_field_##name) VM_OP(put_volatile_field_##name)            \
    VM_OP(get_static_##name) VM_OP(put_static_##name) VM_OP(put_volatile_static_##name)
#define VM_OPS_OF_CALL(kind)                                                                    \
    VM_OP(call_##kind##_0) VM_OP(call_##kind##_1) VM_OP(call_##kind##_2) VM_OP(call_##kind##_3) \
    VM_OP(call_##kind##_4) VM_OP(call_##kind##_many)
#define VM_OPS_OF_SLOW_PATH(name) VM_OP(slow_##name)

/* Define VM_OP(name), then expand this. */
#define VM_OPS                                                                                  \
    VM_OP(enter) VM_OP(move) VM_OP(constant) VM_OP(load_cell)                                   \
    VM_BINARY_OPS(VM_OPS_OF_BINARY) VM_UNARY_OPS(VM_OPS_OF_UNARY)                               \
    VM_CONDITIONS(VM_OPS_OF_CONDITION) VM_OP(goto) VM_OP(table_switch) VM_OP(lookup_switch)     \
    VM_STORAGE_TYPES(VM_OPS_OF_STORAGE) VM_OP(get_referent) VM_OP(array_length)                 \
    VM_OP(new) VM_OP(new_slowly) VM_OP(new_array) VM_OP(new_array_slowly) VM_OP(new_nested)     \
    VM_OP(construct_object) VM_OP(check_cast) VM_OP(instance_of) VM_OP(test_null)               \
    VM_OP(monitor_enter) VM_OP(monitor_exit) VM_OP(throw) VM_OP(divert)                         \
    VM_CALL_KINDS(VM_OPS_OF_CALL) VM_OP(call_nothing) VM_OP(call_default_constructor)           \
    VM_OP(return) VM_OP(return_boolean) VM_OP(return_constant) VM_OP(return_void)               \
    VM_OP(prepare) VM_OP(native) VM_OP(intrinsic)                                               \
    VM_OP(invoke_basic) VM_OP(link_to_exact) VM_OP(link_to_virtual)                             \
    VM_SLOW_PATHS(VM_OPS_OF_SLOW_PATH)
// clang-format on

typedef enum {
#define VM_OP(name) OP_##name,
    VM_OPS
#undef VM_OP
        OP_link,   /* stands in for an instruction until what it names is resolved */
    OP_free_early, /* stands in for an instruction before which objects are freed */
    OP_leave,      /* returns from the interpreter to C */
    OP_COUNT
} vm_op;

#define VM_AS_CONDITION(name, ...) CONDITION_##name,
typedef enum { VM_CONDITIONS(VM_AS_CONDITION) } vm_condition;
#define VM_AS_CALL_KIND(kind) CALL_##kind,
typedef enum { VM_CALL_KINDS(VM_AS_CALL_KIND) } vm_call_kind;

/* The words of an instruction, after the one that holds its handler. */
enum {
    WORD_OPERANDS = 1,
    WORD_CONSTANT = 2, /* of a long instruction: a value, or the address of a cell, static, class or layout */
    WORD_ARGUMENTS = 2, /* of a call: their slots */
    WORD_TARGET = 3,    /* of a call: a method or a vm_dispatch */
    WORD_COUNTS = 2,    /* of a branch */
    WORD_DEFAULT = 2,   /* of a switch */
    WORD_CASES = 3,     /* of a switch: the first of them */
};

/* The lengths of instructions. */
enum { BARE_WORDS = 1, SHORT_WORDS = 2, LONG_WORDS = 3, CALL_WORDS = 4 };
enum { ALLOCATION_WORDS = LONG_WORDS, BRANCH_WORDS = LONG_WORDS };

enum {
    CALL_INLINE_ARGUMENTS = 4, /* more are listed out of line */
    CALL_MANY = CALL_INLINE_ARGUMENTS + 1,
};

/* `first` is the family's member for `eq`, for booleans. */
static inline vm_op op_for_condition(vm_op first, vm_condition condition)
{
    return first + condition * (OP_if_int_ne - OP_if_int_eq);
}

static inline vm_op op_for_type(vm_op first, char type)
{
    static const unsigned char row[] = {
        ['Z'] = 0, ['B'] = 1, ['C'] = 2, ['S'] = 3, ['I'] = 4, ['F'] = 4, ['J'] = 5, ['D'] = 5, ['L'] = 6};
    return first + row[(int)type] * (OP_get_element_byte - OP_get_element_boolean);
}

static inline vm_op op_for_call(vm_call_kind kind, unsigned argument_count)
{
    return OP_call_static_0 + kind * (CALL_MANY + 1) +
           (argument_count < CALL_MANY ? argument_count : CALL_MANY);
}

#endif
