/* The classes, fields and methods of java.base that C code names. Each use looks its target up once. One that
 * is missing means an unsupported JDK, and is fatal.
 *
 * The VM adds these fields:
 *   Class        vm_class J, protectionDomain L, signers L, cells L
 *   ClassLoader  vm_loader J, cells L
 *   MemberName   vm_target J
 *   MethodHandle vm_forms L, for the compiler
 *   CallSite     vm_is_folded Z, vm_changes B, for the compiler
 *   tenure.Ptr   address J, an interior pointer */
#ifndef VM_CLASSES_KNOWN_H
#define VM_CLASSES_KNOWN_H

#include "vm/classes/class.h"

#define GUEST_PTR "tenure/Ptr"
#define JAVA_CALL_SITE "java/lang/invoke/CallSite"
#define JAVA_CLASS "java/lang/Class"
#define JAVA_CLASS_LOADER "java/lang/ClassLoader"
#define JAVA_MEMBER_NAME "java/lang/invoke/MemberName"
#define JAVA_METHOD_HANDLE "java/lang/invoke/MethodHandle"
#define JAVA_VAR_HANDLE "java/lang/invoke/VarHandle"
#define JAVA_REFERENCE "java/lang/ref/Reference"
#define JAVA_STRING "java/lang/String"
#define JAVA_THREAD "java/lang/Thread"
#define JAVA_THROWABLE "java/lang/Throwable"
#define JAVA_UNSAFE "jdk/internal/misc/Unsafe"

#define KNOWN_ONCE(lookup)                                                               \
    ({                                                                                   \
        static __typeof__((void)0, lookup) known_;                                       \
        __typeof__((void)0, lookup) found_ = __atomic_load_n(&known_, __ATOMIC_ACQUIRE); \
        if (UNLIKELY(!found_) && (found_ = (lookup)))                                    \
            __atomic_store_n(&known_, found_, __ATOMIC_RELEASE);                         \
        found_;                                                                          \
    })

/* These load but do not initialise. They may collect, and give NULL when memory or the stack runs out. */
#define KNOWN_CLASS(thread, name) KNOWN_ONCE(known_class(thread, name))
#define KNOWN_METHOD(thread, class, name, descriptor) \
    KNOWN_ONCE(known_method(thread, class, name, descriptor))

/* These never collect: the class that declares the field must be loaded, as it is if `object` exists. The
 * object of a static is the mirror. FIELD is an lvalue of a primitive C type. */
#define FIELD_OFFSET(class, name) KNOWN_ONCE(known_field(class, name)->offset)
#define FIELD(type, object, class, name) (*(type *)((char *)(object) + FIELD_OFFSET(class, name)))
#define GET_REF(object, class, name) gc_load(&FIELD(gc_ref, object, class, name))
/* `value` is evaluated first, so it may collect if `object` reads a handle. */
#define SET_REF(thread, object, class, name, value)                               \
    do {                                                                          \
        gc_object *value_ = (value);                                              \
        gc_store((thread)->mutator, &FIELD(gc_ref, object, class, name), value_); \
    } while (0)

#endif
