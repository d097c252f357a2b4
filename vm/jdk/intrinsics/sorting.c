/* Intrinsics of the steps of Arrays.sort for ints and floats. JDK 25 ships vector code for them in
 * libsimdsort, which HotSpot calls in the same places. The Java around them has already set NaN and -0.0
 * aside. */
#include "vm/jdk/intrinsics/intrinsics.h"
#include <dlfcn.h>

#ifdef __x86_64__
#define HAS_AVX2 __builtin_cpu_supports("avx2")
#else
#define HAS_AVX2 false
#endif

enum { LANES = 8, ELEMENT_FLOAT = 6, ELEMENT_INT = 10 }; /* the types are numbered as in newarray */

typedef struct {
    void (*sort)(void *elements, int type, int32_t start, int32_t end);
    void (*partition)(void *elements, int type, int32_t start, int32_t end, int32_t bounds[2],
                      int32_t first_pivot, int32_t second_pivot);
} vector_sorter;

/* Its functions are NULL where the JDK or the processor lacks them. Threads that race here leak one. */
static const vector_sorter *load_sorter(void)
{
    vector_sorter *sorter = vm_allocate(sizeof *sorter);
    AUTO_FREE char *path = vm_format("%s/lib/libsimdsort.so", vm.java_home);
    void *library = HAS_AVX2 ? dlopen(path, RTLD_LAZY) : NULL;
    if (library)
        *sorter = (vector_sorter){dlsym(library, "avx2_sort"), dlsym(library, "avx2_partition")};
    return sorter;
}

static const vector_sorter *sorter(void)
{
    return KNOWN_ONCE(load_sorter());
}

/* The arguments start with (array, start, end). A partition takes a vector at a time, so its step is longer.
 */
static bool is_short_range(const vm_value *a)
{
    int64_t count = (int64_t)a[2].i - a[1].i;
    return array_has(a[0].ref, a[1].i, count) && can_take((size_t)count / LANES, false);
}

static int element_type(const gc_object *array)
{
    return class_of(array) == vm.primitive_arrays['I'] ? ELEMENT_INT : ELEMENT_FLOAT;
}

INTRINSIC(sort_range)
{
    if (!sorter()->sort || !is_short_range(a))
        return false;
    sorter()->sort(ARRAY_ELEMENTS(int32_t, a[0].ref), element_type(a[0].ref), a[1].i, a[2].i);
    return true;
}

INTRINSIC(partition_range)
{
    if (!sorter()->partition || !is_short_range(a))
        return false;
    gc_object *bounds = gc_try_allocate_array(thread->mutator, vm.primitive_arrays['I']->layout, 2);
    if (bounds)
        sorter()->partition(ARRAY_ELEMENTS(int32_t, a[0].ref), element_type(a[0].ref), a[1].i, a[2].i,
                            ARRAY_ELEMENTS(int32_t, bounds), a[3].i, a[4].i);
    return give_new(a, bounds);
}

/* clang-format off */
#define ROWS_FOR(type)                                                                                       \
    {"insertionSort", "([" type "II)", sort_range}, {"mixedInsertionSort", "([" type "II)", sort_range},     \
    {"partitionDualPivot", "([" type, partition_range}, {"partitionSinglePivot", "([" type, partition_range}

const intrinsic_class sorting_intrinsics[] = {
    {"java/util/DualPivotQuicksort", METHODS(ROWS_FOR("I"), ROWS_FOR("F"))},
    {0},
};
/* clang-format on */
