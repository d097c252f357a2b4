/* The frames and locks of a continuation that is not running, as two ordinary arrays: one of references, and
 * one of bytes for all the rest. So no collector knows of continuations, and a parked one is no root.
 *
 * A compiled frame is frozen as the interpreter's frames that it stands for, with only their live values. It
 * is interpreted when it thaws, so no frozen frame keeps code or needs to hear that code has been discarded.
 */
#ifndef VM_FRAMES_FROZEN_H
#define VM_FRAMES_FROZEN_H

#include "vm/frames/iterator.h"
#include "vm/threads/thread.h"

typedef struct {
    gc_handle references, bytes;
} frozen_frames;

/* All of these are about the thread's innermost mount. Its youngest frame is a native, or is at a
 * monitorenter. */

/* False if C code lies among its frames, or if another thread might have no room for them. Never collects. */
bool frames_can_freeze(const vm_thread *thread);
/* Fills the handles, and changes nothing else. False, with nothing thrown, if the heap is full. */
bool frames_freeze(vm_thread *thread, frozen_frames frozen);

/* Called once the frames are back, and may throw into them. */
typedef void thaw_hook(vm_thread *thread, void *data);
/* Runs the frames to their end, as if that native had returned 0 or the monitorenter were done. */
void frames_thaw(vm_thread *thread, frozen_frames frozen, thaw_hook *on_thawed, void *data);

/* Enough of the frames for frames_from. The caller frees the result, and keeps the references alive. */
struct vm_frame *frozen_outline(const gc_object *bytes);

#endif
