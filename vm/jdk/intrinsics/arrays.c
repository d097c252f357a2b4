/* Intrinsics of java.util.Arrays. */
#include "vm/jdk/intrinsics/intrinsics.h"
#include "vm/objects/array_copy.h"
#include "vm/objects/chars.h"

static ALWAYS_INLINE bool copy_range(vm_thread *thread, vm_value *a, int64_t start, int64_t count,
                                     const vm_class *class)
{
    if (!array_has(a[0].ref, start, 0) || count < 0)
        return false;
    gc_object *copy =
        gc_try_allocate_array(thread->mutator, (class ?: class_of(a[0].ref))->layout, (uint32_t)count);
    int64_t available = gc_array_length(a[0].ref) - start;
    return copy &&
           array_try_copy(thread, (vm_array_position){a[0].ref, (int32_t)start}, (vm_array_position){copy, 0},
                          (int32_t)(count < available ? count : available)) &&
           give(a, VM_REF(copy));
}

static bool copy_range_as(vm_thread *thread, vm_value *a, int64_t start, int64_t count,
                          const gc_object *mirror)
{
    const vm_class *class = mirror ? class_from_mirror(mirror) : NULL;
    return class && class->component && copy_range(thread, a, start, count, class);
}

PARTIAL_INTRINSIC(copy_of, copy_range(thread, a, 0, a[1].i, NULL))
PARTIAL_INTRINSIC(copy_of_range, copy_range(thread, a, a[1].i, (int64_t)a[2].i - a[1].i, NULL))
PARTIAL_INTRINSIC(copy_of_as, copy_range_as(thread, a, 0, a[1].i, a[2].ref))
PARTIAL_INTRINSIC(copy_of_range_as, copy_range_as(thread, a, a[1].i, (int64_t)a[2].i - a[1].i, a[3].ref))

static ALWAYS_INLINE void fill_blocks(char *out, size_t size, uint64_t word, size_t block_bytes)
{
    FOR_EACH_BLOCK(at, size, block_bytes)
    for (size_t i = 0; i < block_bytes; i += sizeof word)
        memcpy(out + at + i, &word, sizeof word);
}

/* `word` repeats an element of at least two bytes. No store splits one. */
static VECTOR_FUNCTION(void, fill_with_word, (char *out, size_t size, uint64_t word), out, size, word)
{
    if (size >= 64)
        fill_blocks(out, size, word, 64);
    else if (size >= 16)
        fill_blocks(out, size, word, 16);
    else if (size >= 8)
        fill_blocks(out, size, word, 8);
    else if (size >= 4)
        FOR_EACH_BLOCK(at, size, 4)
    memcpy(out + at, &word, 4);
    else memcpy(out, &word, 2);
}

static ALWAYS_INLINE void fill_elements(vm_thread *thread, gc_object *array, char type, size_t start,
                                        size_t count, vm_value value)
{
    size_t size = type_size_bytes(type);
    char *out = (char *)array + array_base_offset(size) + start * size;
    if (type == 'L')
        for (size_t i = 0; i < count; i++)
            gc_store(thread->mutator, (gc_ref *)out + i, value.ref);
    else if (size == 1)
        memset(out, value.i, count);
    else
        fill_with_word(out, count * size,
                       size == 2   ? REPEATED(uint16_t, value.i)
                       : size == 4 ? REPEATED(uint32_t, value.i)
                                   : value.bits);
}

/* The array is in a[0]. */
static ALWAYS_INLINE bool fill(vm_thread *thread, const vm_value *a, bool may_stop, int64_t start,
                               int64_t end, const vm_value *value)
{
    size_t count = (size_t)(end - start);
    if (!array_has(a[0].ref, start, end - start) || !can_take(count, may_stop))
        return false;
    const vm_class *component = class_of(a[0].ref)->component;
    if (!class_is_primitive(component) && value->ref && !class_is_subtype(class_of(value->ref), component))
        return false;
    FOR_EACH_STEP(step, thread, count)
        fill_elements(thread, a[0].ref, component->type, start + step.start, step.count, *value);
    return true;
}

PARTIAL_STEPWISE_INTRINSIC(fill_all,
                           a[0].ref &&fill(thread, a, may_stop, 0, gc_array_length(a[0].ref), &a[1]))
PARTIAL_STEPWISE_INTRINSIC(fill_range, fill(thread, a, may_stop, a[1].i, a[2].i, &a[3]))

static ALWAYS_INLINE bool give_hash(vm_thread *thread, vm_value *a, bool may_stop, char type)
{
    if (!a[0].ref || !can_take(gc_array_length(a[0].ref), may_stop))
        return false;
    uint32_t hash = 1, size = type_size_bytes(type);
    FOR_EACH_STEP(step, thread, gc_array_length(a[0].ref))
        hash = elements_hash(hash, (char *)a[0].ref + array_base_offset(size) + step.start * size, step.count,
                             type);
    return give(a, VM_INT(hash));
}

PARTIAL_STEPWISE_INTRINSIC(hash_bytes, give_hash(thread, a, may_stop, 'B'))
PARTIAL_STEPWISE_INTRINSIC(hash_shorts, give_hash(thread, a, may_stop, 'S'))
PARTIAL_STEPWISE_INTRINSIC(hash_chars, give_hash(thread, a, may_stop, 'C'))
PARTIAL_STEPWISE_INTRINSIC(hash_ints, give_hash(thread, a, may_stop, 'I'))

/* vectorizedHashCode(array, index, count, hash so far, type). The type is numbered as for `newarray`, with
 * boolean for bytes without a sign. A byte[] may also hold chars. */
STEPWISE_INTRINSIC(hash_range)
{
    static const char types[] = {[4] = 'Z', [5] = 'C', [8] = 'B', [9] = 'S', [10] = 'I'};
    char type = (char)((uint32_t)a[4].i < sizeof types ? types[a[4].i] : 0);
    const vm_class *component = a[0].ref ? class_of(a[0].ref)->component : NULL;
    if (!type || !component || (component->type != type && (component->type != 'B' || !strchr("ZC", type))))
        return false;
    uint32_t hash = (uint32_t)a[3].i, size = type_size_bytes(type), stored = type_size_bytes(component->type);
    size_t length = (size_t)gc_array_length(a[0].ref) * stored / size, start = (size_t)a[1].i;
    if (!is_within(a[1].i, a[2].i, length) || !can_take((size_t)a[2].i, may_stop))
        return false;
    FOR_EACH_STEP(step, thread, (size_t)a[2].i)
        hash = elements_hash(hash, (char *)a[0].ref + array_base_offset(stored) + (start + step.start) * size,
                             step.count, type);
    return give(a, VM_INT(hash));
}

/* For the integral types, which are equal when their bytes are. */
STEPWISE_INTRINSIC(equals)
{
    if (!a[0].ref || !a[1].ref || !can_take(gc_array_length(a[0].ref), may_stop))
        return false;
    if (gc_array_length(a[0].ref) != gc_array_length(a[1].ref))
        return give(a, VM_INT(false));
    const gc_layout *layout = class_of(a[0].ref)->layout;
    FOR_EACH_STEP(step, thread, gc_array_length(a[0].ref)) {
        const char *x = gc_array_elements(layout, a[0].ref), *y = gc_array_elements(layout, a[1].ref);
        size_t offset = step.start * layout->element_bytes;
        if (!bytes_equal(x + offset, y + offset, step.count * layout->element_bytes))
            return give(a, VM_INT(false));
    }
    return give(a, VM_INT(true));
}

/* vectorizedMismatch(base, offset, base, offset, count, log2 of the element size) gives the index of the
 * first difference, or the complement of how many elements it left unread. */
STEPWISE_INTRINSIC(mismatch)
{
    if (a[4].i < 0 || !can_take((size_t)a[4].i, may_stop))
        return false;
    FOR_EACH_STEP(step, thread, (size_t)a[4].i) {
        size_t offset = step.start << a[5].i, size = step.count << a[5].i;
        size_t equal = bytes_mismatch(unsafe_address(&a[0]) + offset, unsafe_address(&a[2]) + offset, size);
        if (equal < size)
            return give(a, VM_INT((offset + equal) >> a[5].i));
    }
    return give(a, VM_INT(~0u));
}

/* clang-format off */
#define ROWS_FOR(type)                                                                                       \
    {"copyOf", "([" type "I)", copy_of},     {"copyOfRange", "([" type "II)", copy_of_range},                \
    {"fill", "([" type type ")", STEPWISE(fill_all)}, {"fill", "([" type "II" type ")", STEPWISE(fill_range)}
#define INTEGRAL_ROWS_FOR(type) ROWS_FOR(type), {"equals", "([" type "[", STEPWISE(equals)}

const intrinsic_class array_intrinsics[] = {
    {"java/util/Arrays", METHODS(
        INTEGRAL_ROWS_FOR("Z"), INTEGRAL_ROWS_FOR("B"), INTEGRAL_ROWS_FOR("C"), INTEGRAL_ROWS_FOR("S"),
        INTEGRAL_ROWS_FOR("I"), INTEGRAL_ROWS_FOR("J"), ROWS_FOR("F"), ROWS_FOR("D"), ROWS_FOR("Ljava/lang/Object;"),
        {"hashCode", "([B)", STEPWISE(hash_bytes)}, {"hashCode", "([C)", STEPWISE(hash_chars)},
        {"hashCode", "([I)", STEPWISE(hash_ints)}, {"hashCode", "([S)", STEPWISE(hash_shorts)},
        {"copyOf", "([Ljava/lang/Object;ILjava/lang/Class;)", copy_of_as},
        {"copyOfRange", "([Ljava/lang/Object;IILjava/lang/Class;)", copy_of_range_as})},
    {"jdk/internal/util/ArraysSupport", METHODS(
        {"vectorizedMismatch", NULL, STEPWISE(mismatch)}, {"vectorizedHashCode", NULL, STEPWISE(hash_range)})},
    {0},
};
/* clang-format on */
