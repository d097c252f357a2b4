/* Intrinsics of java.util.Arrays. */
#include "vm/natives/intrinsics/intrinsics.h"
#include "vm/objects/array_copy.h"

static bool copy_range(vm_thread *thread, vm_value *a, int64_t start, int64_t count)
{
    if (!array_has(a[0].ref, start, 0) || count < 0)
        return false;
    gc_object *copy = gc_try_allocate_array(thread->mutator, class_of(a[0].ref)->layout, (uint32_t)count);
    int64_t available = gc_array_length(a[0].ref) - start;
    return copy &&
           array_try_copy(thread, (vm_array_position){a[0].ref, (int32_t)start}, (vm_array_position){copy, 0},
                          (int32_t)(count < available ? count : available)) &&
           give(a, VM_REF(copy));
}

PARTIAL_INTRINSIC(copy_of, copy_range(thread, a, 0, a[1].i))
PARTIAL_INTRINSIC(copy_of_range, copy_range(thread, a, a[1].i, (int64_t)a[2].i - a[1].i))

static bool fill(vm_thread *thread, gc_object *array, int64_t start, int64_t end, vm_value value)
{
    if (!array_has(array, start, end - start) || end - start > MOST_STEPS)
        return false;
    const vm_class *component = class_of(array)->component;
    if (!class_is_primitive(component)) {
        if (value.ref && !class_is_subtype(class_of(value.ref), component))
            return false;
        for (int64_t i = start; i < end; i++)
            gc_store(thread->mutator, ARRAY_ELEMENTS(gc_ref, array) + i, value.ref);
        return true;
    }
    uint32_t size = type_size_bytes(component->type);
    if (size == 1)
        memset(ARRAY_ELEMENTS(uint8_t, array) + start, value.i, (size_t)(end - start));
    for (int64_t i = start; size == 2 && i < end; i++)
        ARRAY_ELEMENTS(uint16_t, array)[i] = (uint16_t)value.i;
    for (int64_t i = start; size == 4 && i < end; i++)
        ARRAY_ELEMENTS(int32_t, array)[i] = value.i;
    for (int64_t i = start; size == 8 && i < end; i++)
        ARRAY_ELEMENTS(int64_t, array)[i] = value.j;
    return true;
}

PARTIAL_INTRINSIC(fill_all, a[0].ref &&fill(thread, a[0].ref, 0, gc_array_length(a[0].ref), a[1]))
PARTIAL_INTRINSIC(fill_range, fill(thread, a[0].ref, a[1].i, a[2].i, a[3]))

#define DEFINE_HASH(name, type)                                             \
    INTRINSIC(name)                                                         \
    {                                                                       \
        if (!a[0].ref || gc_array_length(a[0].ref) > MOST_STEPS)            \
            return false;                                                   \
        uint32_t hash = 1;                                                  \
        for (uint32_t i = 0; i < gc_array_length(a[0].ref); i++)            \
            hash = hash * 31 + (uint32_t)ARRAY_ELEMENTS(type, a[0].ref)[i]; \
        return give(a, VM_INT(hash));                                       \
    }
DEFINE_HASH(hash_bytes, int8_t)
DEFINE_HASH(hash_chars, uint16_t)
DEFINE_HASH(hash_ints, int32_t)

/* For the integral types, which are equal when their bytes are. */
INTRINSIC(equals)
{
    if (!a[0].ref || !a[1].ref || gc_array_length(a[0].ref) > MOST_STEPS)
        return false;
    const gc_layout *layout = class_of(a[0].ref)->layout;
    size_t length = gc_array_length(a[0].ref);
    return give(a, VM_INT(length == gc_array_length(a[1].ref) &&
                          memcmp(gc_array_elements(layout, a[0].ref), gc_array_elements(layout, a[1].ref),
                                 length * layout->element_bytes) == 0));
}

/* vectorizedMismatch(base, offset, base, offset, count, log2 of the element size) gives the index of the
 * first difference, or the complement of how many elements it left unread. */
INTRINSIC(mismatch)
{
    if (a[4].i < 0 || a[4].i > MOST_STEPS)
        return false;
    const char *x = unsafe_address(&a[0]), *y = unsafe_address(&a[2]);
    size_t size = (size_t)a[4].i << a[5].i, at = 0;
    while (at + sizeof(uint64_t) <= size && memcmp(x + at, y + at, sizeof(uint64_t)) == 0)
        at += sizeof(uint64_t);
    while (at < size && x[at] == y[at])
        at++;
    return give(a, VM_INT(at < size ? at >> a[5].i : ~0u));
}

/* clang-format off */
#define ROWS_FOR(type)                                                                                       \
    {"copyOf", "([" type "I)", copy_of},     {"copyOfRange", "([" type "II)", copy_of_range},                \
    {"fill", "([" type type ")", fill_all},  {"fill", "([" type "II" type ")", fill_range}
#define INTEGRAL_ROWS_FOR(type) ROWS_FOR(type), {"equals", "([" type "[", equals}

const intrinsic_class array_intrinsics[] = {
    {"java/util/Arrays", METHODS(
        INTEGRAL_ROWS_FOR("Z"), INTEGRAL_ROWS_FOR("B"), INTEGRAL_ROWS_FOR("C"), INTEGRAL_ROWS_FOR("S"),
        INTEGRAL_ROWS_FOR("I"), INTEGRAL_ROWS_FOR("J"), ROWS_FOR("F"), ROWS_FOR("D"), ROWS_FOR("Ljava/lang/Object;"),
        {"hashCode", "([B)", hash_bytes}, {"hashCode", "([C)", hash_chars}, {"hashCode", "([I)", hash_ints})},
    {"jdk/internal/util/ArraysSupport", METHODS({"vectorizedMismatch", NULL, mismatch})},
    {0},
};
/* clang-format on */
