/* Shortcuts for the class library's hottest methods (see vm_intrinsic). One that stands for bytecode declines
 * whatever would throw, so that the bytecode throws it. */
#ifndef VM_JDK_INTRINSICS_INTRINSICS_H
#define VM_JDK_INTRINSICS_INTRINSICS_H

#include "vm/classes/known.h"
#include "vm/natives/memory_faults.h"
#include "vm/natives/natives.h"
#include "vm/objects/object.h"
#include "vm/objects/steps.h"

/* A table of them ends with a zeroed row. Most rows leave out `stepwise`. */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
typedef struct {
    const char *name;
    const char *descriptor; /* or only its start; NULL matches any */
    vm_intrinsic function;
    vm_intrinsic stepwise; /* or NULL */
} intrinsic_entry;

typedef struct {
    const char *class;
    const intrinsic_entry *methods;
} intrinsic_class;

/* Each table in turn, then NULL. */
const intrinsic_class *intrinsic_table(size_t index);

#define METHODS(...)          \
    (const intrinsic_entry[]) \
    {                         \
        __VA_ARGS__,          \
        {                     \
            0                 \
        }                     \
    }

extern const intrinsic_class object_intrinsics[], unsafe_intrinsics[], number_intrinsics[],
    string_intrinsics[], text_intrinsics[], array_intrinsics[], checksum_intrinsics[], cipher_intrinsics[],
    big_integer_intrinsics[], sorting_intrinsics[], base64_intrinsics[];

#define INTRINSIC(name) FALSE_ON_FAULT static bool name(vm_thread *thread UNUSED, vm_value *a)

/* For those that are one expression, which reads the arguments as a[0], a[1] ... The first says whether it
 * has done the work. The second never declines, and its expression is the result. */
#define PARTIAL_INTRINSIC(name, expression) \
    INTRINSIC(name)                         \
    {                                       \
        return expression;                  \
    }
#define TOTAL_INTRINSIC(name, expression) PARTIAL_INTRINSIC(name, give(a, expression))

/* An intrinsic cannot stop for a collection, so one whose time grows with its input comes in two forms, made
 * from one body. The quick one declines more than a step's length. The stepwise one takes any length, and its
 * arguments are roots. STEPWISE(name) puts both in a row. */
#define STEPWISE_INTRINSIC(name)                                                          \
    static ALWAYS_INLINE bool name##_body(vm_thread *thread, vm_value *a, bool may_stop); \
    PARTIAL_INTRINSIC(name, name##_body(thread, a, false))                                \
    PARTIAL_INTRINSIC(name##_stepwise, name##_body(thread, a, true))                      \
    static ALWAYS_INLINE bool name##_body(vm_thread *thread, vm_value *a, bool may_stop)
#define PARTIAL_STEPWISE_INTRINSIC(name, expression) \
    STEPWISE_INTRINSIC(name)                         \
    {                                                \
        return expression;                           \
    }
#define STEPWISE(name) name, name##_stepwise

/* Where this holds without `may_stop`, the compiler reduces FOR_EACH_STEP to its body. */
static ALWAYS_INLINE bool can_take(size_t length, bool may_stop)
{
    return may_stop || length <= STEP_LENGTH;
}

static inline bool give(vm_value *arguments, vm_value result)
{
    arguments[0] = result;
    return true;
}

/* Declines when the allocation buffer had no room. */
static inline bool give_new(vm_value *arguments, gc_object *object)
{
    return object && give(arguments, VM_REF(object));
}

static inline bool is_within(int64_t start, int64_t count, size_t length)
{
    return start >= 0 && count >= 0 && (size_t)(start + count) <= length;
}

static inline bool array_has(const gc_object *array, int64_t start, int64_t count)
{
    return array && is_within(start, count, gc_array_length(array));
}

#endif
