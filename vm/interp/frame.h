/* The layout of an interpreted frame. Folders above frames/ see frames only through frames/iterator.h. */
#ifndef VM_INTERP_FRAME_H
#define VM_INTERP_FRAME_H

#include "vm/code/code.h"

typedef struct vm_frame {
    struct vm_frame *caller;
    vm_method *method;       /* NULL where C called Java, and in a bridge */
    const union vm_word *pc; /* saved whenever the thread may stop */
    vm_value slots[];        /* the arguments come first */
} vm_frame;

/* A bridge has no method and no pc. It stands for a run of compiled frames, which are on the C stack.
 * Whenever they call out, its one slot points to the return address into the youngest. */
static inline bool frame_is_bridge(const vm_frame *frame)
{
    return !frame->method && !frame->pc;
}

static inline uintptr_t *bridge_anchor(const vm_frame *bridge)
{
    return (uintptr_t *)bridge->slots[0].bits;
}

static inline const vm_site *frame_site(const vm_frame *frame)
{
    return method_site_at(frame->method, frame->pc);
}

#endif
