/* For loops in plain C that become vector code. At -O2, gcc vectorises only a loop of constant length, so
 * such loops work on blocks. */
#ifndef VM_OBJECTS_BLOCKS_H
#define VM_OBJECTS_BLOCKS_H

#include "vm/vm.h"

/* Heads a function that gets a second copy for processors with AVX2, whose vectors are twice as wide. The
 * arguments repeat the parameters' names. target_clones would do, but clang 14 cannot call its functions from
 * other files. */
#ifdef __x86_64__
#define VECTOR_FUNCTION(type, name, parameters, ...)                                                         \
    type name parameters;                                                                                    \
    static ALWAYS_INLINE type name##_body parameters;                                                        \
    __attribute__((target("avx2"))) static type name##_avx2 parameters                                       \
    {                                                                                                        \
        return name##_body(__VA_ARGS__);                                                                     \
    }                                                                                                        \
    __attribute__((noinline)) static type name##_sse2 parameters                                             \
    {                                                                                                        \
        return name##_body(__VA_ARGS__);                                                                     \
    }                                                                                                        \
    type name parameters                                                                                     \
    {                                                                                                        \
        return LIKELY(__builtin_cpu_supports("avx2")) ? name##_avx2(__VA_ARGS__) : name##_sse2(__VA_ARGS__); \
    }                                                                                                        \
    static ALWAYS_INLINE type name##_body parameters
#else
#define VECTOR_FUNCTION(type, name, parameters, ...) type name parameters
#endif

/* Covers `count` elements, at least `size` of them, with blocks of that size. The last two may overlap. */
#define FOR_EACH_BLOCK(at, count, size)                                        \
    for (size_t at = 0, last_ = (count) - (size), is_done_ = false; !is_done_; \
         is_done_ = at == last_, at = at + (size) < last_ ? at + (size) : last_)

/* A 64-bit word full of the value, as that unsigned type. */
#define REPEATED(type, value) ((type)(value) * (UINT64_MAX / (type)~0))

#endif
