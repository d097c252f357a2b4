/* Intrinsics of arithmetic. */
#include "vm/natives/intrinsics/intrinsics.h"
#include <math.h>

#define VM_DOUBLE(value) ((vm_value){.d = (value)})

/* A float and its bits are the same vm_value. */
TOTAL_INTRINSIC(same_bits, a[0])

TOTAL_INTRINSIC(square_root, VM_DOUBLE(sqrt(a[0].d)))
TOTAL_INTRINSIC(round_down, VM_DOUBLE(floor(a[0].d)))
TOTAL_INTRINSIC(round_up, VM_DOUBLE(ceil(a[0].d)))
TOTAL_INTRINSIC(round_to_even, VM_DOUBLE(rint(a[0].d)))
TOTAL_INTRINSIC(multiply_add, VM_DOUBLE(fma(a[0].d, a[1].d, a[2].d)))
TOTAL_INTRINSIC(multiply_add_float, ((vm_value){.f = fmaf(a[0].f, a[1].f, a[2].f)}))
TOTAL_INTRINSIC(multiply_high, VM_LONG((int64_t)((__int128)a[0].j *a[1].j >> 64)))

TOTAL_INTRINSIC(int_leading_zeros, VM_INT(a[0].i ? __builtin_clz((uint32_t)a[0].i) : 32))
TOTAL_INTRINSIC(int_trailing_zeros, VM_INT(a[0].i ? __builtin_ctz((uint32_t)a[0].i) : 32))
TOTAL_INTRINSIC(int_bit_count, VM_INT(__builtin_popcount((uint32_t)a[0].i)))
TOTAL_INTRINSIC(int_reverse_bytes, VM_INT(__builtin_bswap32((uint32_t)a[0].i)))
TOTAL_INTRINSIC(long_leading_zeros, VM_INT(a[0].j ? __builtin_clzll(a[0].bits) : 64))
TOTAL_INTRINSIC(long_trailing_zeros, VM_INT(a[0].j ? __builtin_ctzll(a[0].bits) : 64))
TOTAL_INTRINSIC(long_bit_count, VM_INT(__builtin_popcountll(a[0].bits)))
TOTAL_INTRINSIC(long_reverse_bytes, VM_LONG((int64_t)__builtin_bswap64(a[0].bits)))

/* clang-format off */
#define BIT_ROWS(type)                                                                                       \
    {"numberOfLeadingZeros", NULL, type##_leading_zeros}, {"bitCount", NULL, type##_bit_count},              \
    {"numberOfTrailingZeros", NULL, type##_trailing_zeros}, {"reverseBytes", NULL, type##_reverse_bytes}
/* Each of these has exactly one right answer, so Math and StrictMath share them. */
#define EXACT_ROWS                                                                                           \
    {"sqrt", NULL, square_root}, {"floor", NULL, round_down}, {"ceil", NULL, round_up},                      \
    {"rint", NULL, round_to_even}, {"fma", "(D", multiply_add}, {"fma", "(F", multiply_add_float},           \
    {"multiplyHigh", NULL, multiply_high}

const intrinsic_class number_intrinsics[] = {
    {"java/lang/Float", METHODS({"floatToRawIntBits", NULL, same_bits}, {"intBitsToFloat", NULL, same_bits})},
    {"java/lang/Double", METHODS({"doubleToRawLongBits", NULL, same_bits}, {"longBitsToDouble", NULL, same_bits})},
    {"java/lang/Integer", METHODS(BIT_ROWS(int))},
    {"java/lang/Long", METHODS(BIT_ROWS(long))},
    {"java/lang/Math", METHODS(EXACT_ROWS)},
    {"java/lang/StrictMath", METHODS(EXACT_ROWS)},
    {0},
};
/* clang-format on */
