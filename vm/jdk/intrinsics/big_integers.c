/* Intrinsics of BigInteger. Its digits have 32 bits, and the most significant comes first. Here they are
 * taken in pairs, as limbs of 64 bits, which makes a quarter as many products. */
#include "vm/jdk/intrinsics/intrinsics.h"
#include "vm/objects/blocks.h"
#include <sys/param.h>

typedef unsigned __int128 uint128;

#define DIGITS(index) ARRAY_ELEMENTS(uint32_t, a[index].ref)

/* The lengths that are multiplied by columns. The copies take 10 KiB of the C stack. */
enum { LEAST_DIGITS = 8, MOST_DIGITS = 512, MOST_LIMBS = MOST_DIGITS / 2 };
/* Longer multiplications are left to the bytecode, which can stop for a collection. */
enum { MOST_PRODUCTS = MOST_DIGITS * MOST_DIGITS };

static ALWAYS_INLINE uint64_t load_limb(const uint32_t *digits)
{
    uint64_t pair;
    memcpy(&pair, digits, sizeof pair);
    return pair << 32 | pair >> 32;
}

static ALWAYS_INLINE void store_limb(uint32_t *digits, uint64_t limb)
{
    uint64_t pair = limb << 32 | limb >> 32;
    memcpy(digits, &pair, sizeof pair);
}

/* The array that the caller offers, if it is long enough, or else a new one or NULL. */
static gc_object *room_for(vm_thread *thread, gc_object *offered, int32_t count)
{
    return array_has(offered, 0, count)
               ? offered
               : gc_try_allocate_array(thread->mutator, vm.primitive_arrays['I']->layout, (uint32_t)count);
}

/* ---- Row by row, on the digits where they lie ---- */

/* Adds factor * digits to `count` digits of `sum`, and returns the carry. */
static ALWAYS_INLINE uint64_t add_product(uint32_t *sum, const uint32_t *digits, size_t count,
                                          uint64_t factor)
{
    uint64_t carry = 0;
    for (; count >= 2; count -= 2) {
        uint128 total = (uint128)load_limb(digits + count - 2) * factor + load_limb(sum + count - 2) + carry;
        store_limb(sum + count - 2, (uint64_t)total);
        carry = (uint64_t)(total >> 64);
    }
    if (count == 0)
        return carry;
    uint128 total = (uint128)digits[0] * factor + sum[0] + carry;
    sum[0] = (uint32_t)total;
    return (uint64_t)(total >> 32);
}

/* implMulAdd(sum, digits, digits of sum to skip at its end, count, factor) */
INTRINSIC(multiply_add)
{
    if (!array_has(a[0].ref, a[2].i, a[3].i) || !array_has(a[1].ref, 0, a[3].i) || a[3].i > MOST_PRODUCTS)
        return false;
    uint32_t *sum = DIGITS(0) + gc_array_length(a[0].ref) - a[2].i - a[3].i;
    return give(a, VM_INT(add_product(sum, DIGITS(1), (size_t)a[3].i, (uint32_t)a[4].i)));
}

static void multiply_by_rows(uint32_t *product, const uint32_t *x, size_t rows, const uint32_t *y,
                             size_t count)
{
    memset(product + rows, 0, count * sizeof *product);
    for (; rows >= 2; rows -= 2)
        store_limb(product + rows - 2, add_product(product + rows, y, count, load_limb(x + rows - 2)));
    if (rows == 1)
        product[0] = (uint32_t)add_product(product + 1, y, count, x[0]);
}

/* ---- Column by column (Comba, 1990), which is twice as fast. It works on copies, whose least significant
 * limb comes first. ---- */

/* Returns the number of limbs. */
static size_t read_limbs(uint64_t *limbs, const uint32_t *digits, size_t digit_count)
{
    size_t count = 0;
    for (; digit_count >= 2; digit_count -= 2)
        limbs[count++] = load_limb(digits + digit_count - 2);
    if (digit_count == 1)
        limbs[count++] = digits[0];
    return count;
}

static bool give_limbs(vm_thread *thread, vm_value *a, gc_object *offered, const uint64_t *limbs,
                       int32_t digit_count)
{
    gc_object *result = room_for(thread, offered, digit_count);
    if (!result)
        return false;
    uint32_t *digits = ARRAY_ELEMENTS(uint32_t, result);
    for (; digit_count >= 2; digit_count -= 2)
        store_limb(digits + digit_count - 2, *limbs++);
    if (digit_count == 1)
        digits[0] = (uint32_t)*limbs;
    return give(a, VM_REF(result));
}

typedef struct {
    uint128 low;
    uint64_t high;
} column;

static ALWAYS_INLINE void column_add(column *sum, uint128 term)
{
    sum->low += term;
    sum->high += sum->low < term;
}

/* Adds x[i] * y[k - i] for each i below `end` that has a partner among the `count` limbs of y. */
static ALWAYS_INLINE void column_add_products(column *sum, const uint64_t *x, const uint64_t *y, size_t count,
                                              size_t k, size_t end)
{
    for (size_t i = k < count ? 0 : k - count + 1; i < end; i++)
        column_add(sum, (uint128)x[i] * y[k - i]);
}

/* Takes the lowest limb, and leaves the carry for the next column. */
static ALWAYS_INLINE uint64_t column_finish(column *sum)
{
    uint64_t limb = (uint64_t)sum->low;
    *sum = (column){sum->low >> 64 | (uint128)sum->high << 64, 0};
    return limb;
}

static void multiply_by_columns(uint64_t *product, const uint32_t *x_digits, size_t x_digit_count,
                                const uint32_t *y_digits, size_t y_digit_count)
{
    uint64_t x[MOST_LIMBS], y[MOST_LIMBS];
    size_t x_count = read_limbs(x, x_digits, x_digit_count), y_count = read_limbs(y, y_digits, y_digit_count);
    column sum = {0};
    for (size_t k = 0; k < x_count + y_count; k++) {
        column_add_products(&sum, x, y, y_count, k, k < x_count ? k + 1 : x_count);
        product[k] = column_finish(&sum);
    }
}

/* Each product of two different limbs occurs twice. */
static void square_by_columns(uint64_t *product, const uint32_t *digits, size_t digit_count)
{
    uint64_t x[MOST_LIMBS];
    size_t count = read_limbs(x, digits, digit_count);
    uint128 carry = 0;
    for (size_t k = 0; k < 2 * count; k++) {
        column sum = {0};
        column_add_products(&sum, x, x, count, k, (k + 1) / 2);
        sum.high *= 2;
        column_add(&sum, sum.low);
        column_add(&sum, carry);
        if (k % 2 == 0)
            column_add(&sum, (uint128)x[k / 2] * x[k / 2]);
        product[k] = column_finish(&sum);
        carry = sum.low;
    }
}

static bool suits_columns(const gc_object *number, int32_t digit_count)
{
    return digit_count > 0 && digit_count <= MOST_DIGITS && array_has(number, 0, digit_count);
}

/* implMultiplyToLen(x, its length, y, its length, room for the product or null) */
INTRINSIC(multiply)
{
    int32_t x_count = a[1].i, y_count = a[3].i;
    if (!array_has(a[0].ref, 0, x_count) || !array_has(a[2].ref, 0, y_count) || x_count == 0 ||
        y_count == 0 || (int64_t)x_count * y_count > MOST_PRODUCTS)
        return false;
    if (MIN(x_count, y_count) >= LEAST_DIGITS && MAX(x_count, y_count) <= MOST_DIGITS) {
        uint64_t limbs[2 * MOST_LIMBS];
        multiply_by_columns(limbs, DIGITS(0), (size_t)x_count, DIGITS(2), (size_t)y_count);
        return give_limbs(thread, a, a[4].ref, limbs, x_count + y_count);
    }
    gc_object *product = room_for(thread, a[4].ref, x_count + y_count);
    size_t shorter = x_count < y_count ? 0 : 2, longer = 2 - shorter;
    if (product)
        multiply_by_rows(ARRAY_ELEMENTS(uint32_t, product), DIGITS(shorter), (size_t)a[shorter + 1].i,
                         DIGITS(longer), (size_t)a[longer + 1].i);
    return give_new(a, product);
}

/* implSquareToLen(x, its length, room for the square, the square's length) */
INTRINSIC(square)
{
    if (!suits_columns(a[0].ref, a[1].i) || a[3].i != 2 * a[1].i)
        return false;
    uint64_t product[2 * MOST_LIMBS];
    square_by_columns(product, DIGITS(0), (size_t)a[1].i);
    return give_limbs(thread, a, a[2].ref, product, a[3].i);
}

/* Divides by 2^(64 * count) modulo `modulus` (Montgomery, 1985): adds the multiple of the modulus that clears
 * the low half. `inverse` is that of -modulus, modulo 2^64. Returns the result, which lies within `product`.
 */
static const uint64_t *reduce(uint64_t *product, const uint64_t *modulus, size_t count, uint64_t inverse)
{
    uint64_t *multiple = product, *result = product + count;
    column sum = {0};
    for (size_t k = 0; k < count; k++) {
        column_add(&sum, product[k]);
        column_add_products(&sum, multiple, modulus, count, k, k);
        multiple[k] = (uint64_t)sum.low * inverse;
        column_add(&sum, (uint128)multiple[k] * modulus[0]);
        column_finish(&sum);
    }
    for (size_t k = count; k < 2 * count; k++) {
        column_add(&sum, product[k]);
        column_add_products(&sum, multiple, modulus, count, k, count);
        product[k] = column_finish(&sum);
    }

    /* It is less than twice the modulus. */
    uint64_t *less_modulus = product, borrow = 0;
    for (size_t i = 0; i < count; i++) {
        uint128 difference = (uint128)result[i] - modulus[i] - borrow;
        less_modulus[i] = (uint64_t)difference;
        borrow = (uint64_t)(difference >> 64) & 1;
    }
    return borrow > sum.low ? result : less_modulus;
}

/* Multiplies a[0] by a[other], which may be itself. Then come (modulus, the length of each number, inverse,
 * room for the result). */
static bool give_montgomery_product(vm_thread *thread, vm_value *a, size_t other)
{
    const vm_value *rest = &a[other + 1];
    int32_t length = rest[1].i;
    if (length % 2 != 0 || !suits_columns(a[0].ref, length) || !suits_columns(a[other].ref, length) ||
        !suits_columns(rest[0].ref, length))
        return false;
    uint64_t product[2 * MOST_LIMBS], modulus[MOST_LIMBS];
    if (other == 0)
        square_by_columns(product, DIGITS(0), (size_t)length);
    else
        multiply_by_columns(product, DIGITS(0), (size_t)length, DIGITS(other), (size_t)length);
    size_t count = read_limbs(modulus, DIGITS(other + 1), (size_t)length);
    return give_limbs(thread, a, rest[3].ref, reduce(product, modulus, count, rest[2].bits), length);
}

PARTIAL_INTRINSIC(montgomery_multiply, give_montgomery_product(thread, a, 1))
PARTIAL_INTRINSIC(montgomery_square, give_montgomery_product(thread, a, 0))

/* ---- Shifts ---- */

/* Reads all before it writes, since a number may be shifted in place. */
static ALWAYS_INLINE void shift_block(uint32_t *out, const uint32_t *in, size_t count, unsigned left_bits)
{
    uint32_t shifted[8];
    for (size_t i = 0; i < count; i++)
        shifted[i] = in[i] << left_bits | in[i + 1] >> (32 - left_bits);
    memcpy(out, shifted, count * sizeof *out);
}

static VECTOR_FUNCTION(void, shift_digits,
                       (uint32_t * out, const uint32_t *in, size_t count, unsigned left_bits), out, in, count,
                       left_bits)
{
    bool is_backward = out == in + 1;
    size_t done = 0;
    for (; done + 8 <= count; done += 8) {
        size_t at = is_backward ? count - done - 8 : done;
        shift_block(out + at, in + at, 8, left_bits);
    }
    for (; done < count; done++) {
        size_t at = is_backward ? count - done - 1 : done;
        shift_block(out + at, in + at, 1, left_bits);
    }
}

/* For (to, from, index in to, bits, count). Each digit is made of two neighbours, whichever the direction. */
static bool shift(const vm_value *a, int32_t left_bits)
{
    int32_t count = a[4].i;
    if (left_bits < 1 || left_bits > 31 || (uint32_t)a[2].i > 1 || !array_has(a[0].ref, a[2].i, count) ||
        !array_has(a[1].ref, 1, count) || count > MOST_PRODUCTS)
        return false;
    shift_digits(DIGITS(0) + a[2].i, DIGITS(1), (size_t)count, (unsigned)left_bits);
    return true;
}

PARTIAL_INTRINSIC(shift_left, shift(a, a[3].i))
PARTIAL_INTRINSIC(shift_right, shift(a, 32 - a[3].i))

/* clang-format off */
const intrinsic_class big_integer_intrinsics[] = {
    {"java/math/BigInteger", METHODS(
        {"implMulAdd", "([I[IIII)", multiply_add}, {"implMultiplyToLen", "([II[II[I)", multiply},
        {"implSquareToLen", "([II[II)", square},
        {"implMontgomeryMultiply", "([I[I[IIJ[I)", montgomery_multiply},
        {"implMontgomerySquare", "([I[IIJ[I)", montgomery_square},
        {"shiftLeftImplWorker", "([I[IIII)", shift_left}, {"shiftRightImplWorker", "([I[IIII)", shift_right})},
    {0},
};
/* clang-format on */
