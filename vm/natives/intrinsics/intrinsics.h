/* Shortcuts for the class library's hottest methods (see vm_intrinsic). One that stands for bytecode declines
 * whatever would throw, so that the bytecode throws it. */
#ifndef VM_NATIVES_INTRINSICS_INTRINSICS_H
#define VM_NATIVES_INTRINSICS_INTRINSICS_H

#include "vm/classes/known.h"
#include "vm/natives/natives.h"
#include "vm/objects/object.h"
#include "vm/threads/thread.h"

/* A table of them ends with a zeroed row. */
typedef struct {
    const char *name;
    const char *descriptor; /* or only its start; NULL matches any */
    vm_intrinsic function;
} intrinsic_entry;

typedef struct {
    const char *class;
    const intrinsic_entry *methods;
} intrinsic_class;

#define METHODS(...)          \
    (const intrinsic_entry[]) \
    {                         \
        __VA_ARGS__,          \
        {                     \
            0                 \
        }                     \
    }

extern const intrinsic_class object_intrinsics[], unsafe_intrinsics[], number_intrinsics[],
    string_intrinsics[];

#define INTRINSIC(name) static bool name(vm_thread *thread UNUSED, vm_value *a)

/* For one that never declines. The expression reads the arguments as a[0], a[1] ... */
#define TOTAL_INTRINSIC(name, expression) \
    INTRINSIC(name)                       \
    {                                     \
        return give(a, expression);       \
    }

static inline bool give(vm_value *arguments, vm_value result)
{
    arguments[0] = result;
    return true;
}

#endif
