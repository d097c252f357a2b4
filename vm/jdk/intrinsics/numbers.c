/* Intrinsics of arithmetic. */
#include "vm/jdk/intrinsics/intrinsics.h"
#include "vm/objects/strings.h"
#include <float.h>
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

PARTIAL_INTRINSIC(long_to_string,
                  give_new(a, string_try_new(thread->mutator, chars_of_number(a[0].j, &(vm_digits){0}))))

PARTIAL_INTRINSIC(int_to_string,
                  give_new(a, string_try_new(thread->mutator, chars_of_number(a[0].i, &(vm_digits){0}))))

/* A number to about 100 bits, as a rounded double and what that leaves over (Dekker, 1971). */
typedef struct {
    double high, low;
} double_double;

static double_double multiply(double_double x, double_double y)
{
    double product = x.high * y.high;
    double rest = fma(x.high, y.high, -product) + (x.high * y.low + x.low * y.high), high = product + rest;
    return (double_double){high, product - high + rest};
}

static double integer_power(double base, uint32_t exponent)
{
    double_double square = {base, 0}, result = {exponent & 1 ? base : 1, 0};
    while (exponent >>= 1) {
        square = multiply(square, square);
        if (exponent & 1)
            result = multiply(result, square);
    }
    return result.high;
}

static bool is_whole_between(double x, int32_t least, int32_t most)
{
    return x >= least && x <= most && x == (int32_t)x;
}

/* Programs compare some powers with the same number reached another way: x * x, sqrt(x) or 1e23. The C
 * library's pow is now and then one place off those. */
static double power(double base, double exponent)
{
    if (exponent == 2)
        return base * base;
    if (exponent == 0.5 && base > 0)
        return sqrt(base);
    double result = pow(base, exponent);
    bool is_rounded_integer = isfinite(result) && fabs(result) > 0x1p53 &&
                              is_whole_between(exponent, 0, DBL_MAX_EXP) &&
                              is_whole_between(base, INT32_MIN, INT32_MAX);
    return is_rounded_integer ? integer_power(base, (uint32_t)exponent) : result;
}

/* The C library's log10 for doubles may be two places off. */
static double decimal_log(double x)
{
    return (double)log10l(x);
}

/* Math allows an error of one unit in the last place, which the C library keeps within. The two disagree on
 * some infinities and NaNs, so those are left to Java. */
#define DEFINE_APPROXIMATION(name, ...)                                                                 \
    INTRINSIC(approximate_##name)                                                                       \
    {                                                                                                   \
        const double operands[] = {__VA_ARGS__}, result = name(__VA_ARGS__);                            \
        return isfinite(operands[0]) && isfinite(operands[COUNT_OF(operands) - 1]) && !isnan(result) && \
               give(a, VM_DOUBLE(result));                                                              \
    }
DEFINE_APPROXIMATION(sin, a[0].d)
DEFINE_APPROXIMATION(cos, a[0].d)
DEFINE_APPROXIMATION(tan, a[0].d)
DEFINE_APPROXIMATION(exp, a[0].d)
DEFINE_APPROXIMATION(log, a[0].d)
DEFINE_APPROXIMATION(decimal_log, a[0].d)
DEFINE_APPROXIMATION(power, a[0].d, a[1].d)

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
    {"java/lang/Integer", METHODS(BIT_ROWS(int), {"toString", "(I)", int_to_string})},
    {"java/lang/Long", METHODS(BIT_ROWS(long), {"toString", "(J)", long_to_string})},
    {"java/lang/Math", METHODS(EXACT_ROWS,
        {"sin", NULL, approximate_sin}, {"cos", NULL, approximate_cos}, {"tan", NULL, approximate_tan},
        {"exp", NULL, approximate_exp}, {"log", NULL, approximate_log}, {"pow", NULL, approximate_power},
        {"log10", NULL, approximate_decimal_log})},
    {"java/lang/StrictMath", METHODS(EXACT_ROWS)},
    {0},
};
/* clang-format on */
