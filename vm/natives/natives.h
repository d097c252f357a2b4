/* Finding the C code of a method. */
#ifndef VM_NATIVES_NATIVES_H
#define VM_NATIVES_NATIVES_H

#include "vm/classes/class.h"

/* A native of a boot class that the interpreter calls directly. It wins over libjava's and RegisterNatives.
 * A table of them ends with a zeroed row. */
typedef struct {
    const char *class;
    const char *name, *descriptor; /* NULL matches any; the first row that matches wins */
    vm_native function;            /* NULL leaves the method to JNI */
} vm_native_entry;

/* Each table in turn, then NULL. */
const vm_native_entry *native_table(size_t index);

/* Defines a native that is one expression, which reads the arguments as a[0], a[1] ... */
#define SIMPLE_NATIVE(name, expression)                                \
    static vm_value name(vm_thread *thread UNUSED, vm_value *a UNUSED) \
    {                                                                  \
        return expression;                                             \
    }

/* Opens libjava. */
void natives_start(void);
/* Decodes the system's bytes, as the JDK does a file name. For native code: the thread is blocked. */
jstring platform_string(JNIEnv *env, const char *bytes);

/* The JNI function that implements a method, or NULL with UnsatisfiedLinkError. */
void *native_find_function(vm_thread *thread, vm_method *method);
/* For a native that has nothing to do in this VM, such as most classes' registerNatives. */
vm_value native_do_nothing(vm_thread *thread, vm_value *arguments);
#define NO_DESKTOP "Tenure does not support desktop UI"
/* Throws UnsupportedOperationException for a part of the JDK that is left out. */
void throw_unsupported(vm_thread *thread, const char *feature);

/* The address that Unsafe means by a base object, or null, and the offset in the next argument. */
static inline char *unsafe_address(const vm_value *base)
{
    return (char *)(base[0].bits + base[1].bits);
}

int64_t wall_clock_ns(void);
int64_t uptime_ns(void);     /* the clock of the collector's events */
int64_t start_time_ns(void); /* the wall clock when that was zero */

#endif
