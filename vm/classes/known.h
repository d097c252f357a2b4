/* The classes, fields and methods of java.base that C code names. Each use looks its target up once. One that
 * is missing means an unsupported JDK, and is fatal.
 *
 * The VM adds these fields, and those of vm_release.injected_fields:
 *   Class        vm_class J, cells L
 *   ClassLoader  vm_loader J, cells L
 *   MemberName   vm_target J
 *   MethodHandle vm_forms L, for the compiler
 *   CallSite     vm_is_folded Z, vm_changes B, for the compiler
 *   tenure.Ptr   address J, an interior pointer */
#ifndef VM_CLASSES_KNOWN_H
#define VM_CLASSES_KNOWN_H

#include "vm/classes/class.h"
#include "vm/release.h"

#define GUEST_PTR "tenure/Ptr"
#define JAVA_CALL_SITE "java/lang/invoke/CallSite"
#define JAVA_CHUNK "jdk/internal/vm/StackChunk"
#define JAVA_CLASS "java/lang/Class"
#define JAVA_CLASS_LOADER "java/lang/ClassLoader"
#define JAVA_FFI "jdk/internal/foreign/abi/fallback/LibFallback"
#define JAVA_MEMBER_NAME "java/lang/invoke/MemberName"
#define JAVA_METHOD_HANDLE "java/lang/invoke/MethodHandle"
#define JAVA_VAR_HANDLE "java/lang/invoke/VarHandle"
#define JAVA_REFERENCE "java/lang/ref/Reference"
#define JAVA_RESOLVED_METHOD "java/lang/invoke/ResolvedMethodName"
#define JAVA_STRING "java/lang/String"
#define JAVA_THREAD "java/lang/Thread"
#define JAVA_THROWABLE "java/lang/Throwable"
#define JAVA_VIRTUAL_THREAD "java/lang/VirtualThread"
#define JAVA_UNSAFE "jdk/internal/misc/Unsafe"

#define KNOWN_ONCE(lookup)                                                               \
    ({                                                                                   \
        static __typeof__((void)0, lookup) known_;                                       \
        __typeof__((void)0, lookup) found_ = __atomic_load_n(&known_, __ATOMIC_ACQUIRE); \
        if (UNLIKELY(!found_) && (found_ = (lookup)))                                    \
            __atomic_store_n(&known_, found_, __ATOMIC_RELEASE);                         \
        found_;                                                                          \
    })

/* Lists a name in a section of its own, from which a test checks it against each JDK. */
#define KNOWN_NAME(text, lookup)                                                        \
    ({                                                                                  \
        static const char name_[] __attribute__((used, section("known_names"))) = text; \
        KNOWN_ONCE(lookup);                                                             \
    })

/* These load but do not initialise. They may collect, and give NULL when memory or the stack runs out. */
#define KNOWN_CLASS(thread, name) KNOWN_NAME("class " name, known_class(thread, name))
#define KNOWN_METHOD(thread, class, name, descriptor) \
    KNOWN_NAME("method " class " " name " " descriptor, known_method(thread, class, name, descriptor))

/* These never collect: the class that declares the field must be loaded, as it is if `object` exists. The
 * object of a static is the mirror. FIELD is an lvalue of a primitive C type. */
#define FIELD_OFFSET(class, name) KNOWN_NAME("field " class " " name, known_field(class, name)->offset)
#define FIELD(type, object, class, name) (*(type *)((char *)(object) + FIELD_OFFSET(class, name)))
#define GET_REF(object, class, name) gc_load(&FIELD(gc_ref, object, class, name))
/* `value` is evaluated first, so it may collect if `object` reads a handle. */
#define SET_REF(thread, object, class, name, value)                               \
    do {                                                                          \
        gc_object *value_ = (value);                                              \
        gc_store((thread)->mutator, &FIELD(gc_ref, object, class, name), value_); \
    } while (0)

/* The same for a member that differs between releases: `row` is one of vm_release_members. */
#define RELEASE_HAS(row) (vm.release->members.row.class != NULL)
#define RELEASE_METHOD(thread, row)                                                              \
    KNOWN_ONCE(known_method(thread, vm.release->members.row.class, vm.release->members.row.name, \
                            vm.release->members.row.descriptor))
#define RELEASE_FIELD(type, object, row) \
    (*(type *)((char *)(object) +        \
               KNOWN_ONCE(               \
                   known_field(vm.release->members.row.class, vm.release->members.row.name)->offset)))

#endif
