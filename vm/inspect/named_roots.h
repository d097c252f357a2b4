/* The roots, each with what holds it. */
#ifndef VM_INSPECT_NAMED_ROOTS_H
#define VM_INSPECT_NAMED_ROOTS_H

#include "vm/frames/iterator.h"

/* Those of a virtual thread that it carries, and then its own. A root's depth counts these. */
#define FOR_EACH_FRAME_ON_STACK(each, thread) \
    for (frame_iterator each = frames_from((thread)->frame); each.method; frame_next(&each))

typedef enum {
    ROOT_CLASS,   /* the mirror of a class that is never unloaded */
    ROOT_THREAD,  /* a live thread's Thread */
    ROOT_FRAME,   /* a local variable or an operand */
    ROOT_MONITOR, /* one that a thread holds */
    ROOT_HANDLE,  /* a JNI reference, one of the VM's own, or a field of an object that compiled code left out
                   */
} root_kind;

typedef struct {
    root_kind kind;
    gc_object *object;
    const vm_thread *thread; /* or NULL */
    uint32_t thread_number;  /* from 1, in the order of threads_for_each */
    const vm_method *method; /* these two are a frame's */
    uint32_t depth;
} named_root;

/* With the world stopped. The classes come first, and an object may come several times. */
void roots_for_each(void (*visit)(const named_root *root, void *data), void *data);

#endif
