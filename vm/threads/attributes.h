/* A Thread's status, priority, daemon flag and stack size, which newer releases keep in an object apart. */
#ifndef VM_THREADS_ATTRIBUTES_H
#define VM_THREADS_ATTRIBUTES_H

#include "vm/classes/known.h"

/* The object that has them. NULL until the Thread's constructor has made it. */
static inline gc_object *thread_attributes(gc_object *thread_object)
{
    return RELEASE_HAS(thread_holder) ? gc_load(&RELEASE_FIELD(gc_ref, thread_object, thread_holder))
                                      : thread_object;
}

/* An lvalue. `row` is one of vm_release_members. */
#define THREAD_ATTRIBUTE(type, thread_object, row) RELEASE_FIELD(type, thread_attributes(thread_object), row)

static inline bool thread_is_virtual(const gc_object *thread_object)
{
    return class_is_boot(class_of(thread_object), JAVA_VIRTUAL_THREAD);
}

#endif
