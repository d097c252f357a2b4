/* A thread's frames as Java sees them, youngest first: each is a method and a bytecode offset.
 *
 * A thread may walk its own frames, or those of one that is stopped. An iterator is a value: copy it to keep
 * a position. It is good across collections and calls, for as long as its frame is on the stack. One frame
 * in memory may stand for several here, so nothing outside this folder may assume how they are stored.
 *
 * Held monitors are in no frame: vm_thread.locks lists them, whatever kind of frame entered them.
 * Nothing here collects. */
#ifndef VM_FRAMES_ITERATOR_H
#define VM_FRAMES_ITERATOR_H

#include "vm/vm.h"

struct vm_frame;

typedef struct {
    vm_method *method; /* NULL once past the oldest frame */
    /* Private: the frame in memory, or the bridge to it and the rest. */
    void *physical;
    uintptr_t *sp;
    void *code;
    const void *scope;
    const void *end; /* the frame before which it stops, or NULL */
} frame_iterator;

/* Those of its virtual thread, while it carries one. The second gives its own. */
frame_iterator frames_of(const vm_thread *thread);
frame_iterator frames_of_carrier(const vm_thread *thread);
/* From a frame in memory: see frozen.h. */
frame_iterator frames_from(struct vm_frame *youngest);
void frame_next(frame_iterator *frame);

/* `FOR_EACH_FRAME(frame, thread)` visits its Java and native methods. */
#define FOR_EACH_FRAME(frame, thread) \
    for (frame_iterator frame = frames_of(thread); frame.method; frame_next(&frame))

/* The method of the youngest frame, which for a native is itself. NULL if there is none. */
vm_method *thread_running_method(const vm_thread *thread);

/* Where a frame is. It is quicker to take than a bytecode offset, has no padding, and outlives the frame: it
 * is good for as long as the method's class is loaded. */
typedef struct {
    vm_method *method;
    uintptr_t position; /* private */
} vm_location;

vm_location frame_location(const frame_iterator *frame);

/* The offset of the bytecode being run; 0 in a native method or one that has not begun. */
uint32_t location_bytecode_offset(vm_location location);

static inline uint32_t frame_bytecode_offset(const frame_iterator *frame)
{
    return location_bytecode_offset(frame_location(frame));
}

/* What a parameter holds now, counting the receiver, and a long or double as one. The method must still
 * have a use for it. */
vm_value frame_parameter(const frame_iterator *frame, uint32_t index);

/* Visits each of the frame's locals and operands. Some are stale or no references, so
 * only compare them. */
void frame_for_each_value(const frame_iterator *frame, void (*visit)(vm_value value, void *data), void *data);

#endif
