/* The natives of Continuation. Running one is a call from enterSpecial. Yielding freezes its frames into its
 * StackChunk, and jumps back to that native over the interpreter and compiled code, which have nothing to
 * undo. */
#include "vm/jdk/continuations.h"
#include "vm/frames/frozen.h"
#include "vm/natives/natives.h"
#include "vm/objects/object.h"
#include <setjmp.h>
#include <string.h>

/* The library's numbers. */
enum { NOT_PINNED, PINNED_BY_SECTION = 2, PINNED_BY_NATIVE, PINNED_BY_MONITOR };

typedef struct {
    vm_mount mount;
    gc_handle continuation;
    jmp_buf way_out;
} running;

static gc_object *chunk_of(const gc_object *continuation)
{
    return GET_REF(continuation, JAVA_CONTINUATION, "tail");
}

#define ERRAND(chunk) FIELD(monitor_errand *, chunk, JAVA_CHUNK, "vm_errand")

/* The library takes a chunk for empty while `sp` equals `bottom`, which is 0. */
static void set_frames(vm_thread *thread, gc_object *chunk, gc_object *references, gc_object *bytes)
{
    SET_REF(thread, chunk, JAVA_CHUNK, "vm_references", references);
    SET_REF(thread, chunk, JAVA_CHUNK, "vm_bytes", bytes);
    FIELD(int32_t, chunk, JAVA_CHUNK, "sp") = bytes != NULL;
}

/* ---- Leaving ---- */

static int pinned_reason(const vm_thread *thread)
{
    const vm_mount *mount = thread->mount;
    bool holds_monitors = thread->locks + mount->first_lock < thread->locks_top;
    if (mount->pin_count)
        return PINNED_BY_SECTION;
    if (holds_monitors && !(mount->is_virtual_thread && vm.release->unmounts_at_monitors))
        return PINNED_BY_MONITOR;
    return frames_can_freeze(thread) ? NOT_PINNED : PINNED_BY_NATIVE;
}

/* False, with nothing thrown, if the heap is full. */
static bool freeze(vm_thread *thread)
{
    gc_handle continuation = ((running *)thread->mount)->continuation;
    frozen_frames frozen = {HOLD(NULL), HOLD(NULL)};
    if (!frames_freeze(thread, frozen))
        return false;
    if (!chunk_of(*continuation))
        SET_REF(thread, *continuation, JAVA_CONTINUATION, "tail",
                gc_allocate(thread->mutator, KNOWN_CLASS(thread, JAVA_CHUNK)->layout));
    if (chunk_of(*continuation))
        set_frames(thread, chunk_of(*continuation), *frozen.references, *frozen.bytes);
    return chunk_of(*continuation);
}

_Noreturn static void leave(vm_thread *thread)
{
    running *self = (running *)thread->mount;
    thread->frame = self->mount.base;
    thread->locks_top = thread->locks + self->mount.first_lock;
    tracked_forget_all(&thread->tracked);
    _longjmp(self->way_out, true);
}

static vm_value yield(vm_thread *thread, vm_value *arguments UNUSED)
{
    int reason = pinned_reason(thread);
    if (reason == NOT_PINNED && freeze(thread))
        leave(thread);
    if (reason == NOT_PINNED)
        throw_heap_exhausted(thread);
    return VM_INT(reason);
}

void continuation_preempt(vm_thread *thread, gc_handle monitor, monitor_errand errand)
{
    if (pinned_reason(thread) != NOT_PINNED || !freeze(thread))
        return;
    errand.waiter.monitor = gc_global_create(thread->mutator, *monitor);
    errand.waiter.virtual_thread = gc_global_create(thread->mutator, thread->current);
    *(ERRAND(chunk_of(*((running *)thread->mount)->continuation)) = vm_allocate(sizeof errand)) = errand;
    leave(thread);
}

/* ---- Running ---- */

static void finish_errand(vm_thread *thread, void *errand)
{
    if (errand)
        virtual_thread_finish_errand(thread, errand);
}

/* Returns at once if the continuation still waits for a monitor. */
static void resume(vm_thread *thread, gc_handle continuation)
{
    GC_SCOPE(thread->mutator);
    gc_object *chunk = chunk_of(*continuation);
    monitor_errand *errand = ERRAND(chunk);
    if (errand && !virtual_thread_run_errand(thread, errand))
        return;
    frozen_frames frozen = {HOLD(GET_REF(chunk, JAVA_CHUNK, "vm_references")),
                            HOLD(GET_REF(chunk, JAVA_CHUNK, "vm_bytes"))};
    ERRAND(chunk) = NULL;
    set_frames(thread, chunk, NULL, NULL);
    frames_thaw(thread, frozen, finish_errand, errand);
}

static vm_value enter_special(vm_thread *thread, vm_value *arguments)
{
    running self;
    self.mount = (vm_mount){thread->mount, thread->frame, (size_t)(thread->locks_top - thread->locks), 0,
                            arguments[2].i};
    self.continuation = &arguments[0].ref;
    thread->mount = &self.mount;
    gc_scope scope = gc_scope_open(thread->mutator);
    if (_setjmp(self.way_out)) {
        gc_scope_close(&scope);
        if (ERRAND(chunk_of(*self.continuation)))
            resume(thread, self.continuation);
    } else if (arguments[1].i) {
        resume(thread, self.continuation);
    } else {
        call_exact(thread, KNOWN_METHOD(thread, JAVA_CONTINUATION, "enter", "(L" JAVA_CONTINUATION ";Z)V"),
                   self.continuation, false);
    }
    thread->mount = self.mount.outer;
    return VM_VOID;
}

static vm_value pin(vm_thread *thread, vm_value *arguments UNUSED)
{
    if (thread->mount)
        thread->mount->pin_count++;
    return VM_VOID;
}

static vm_value unpin(vm_thread *thread, vm_value *arguments UNUSED)
{
    if (thread->mount && !thread->mount->pin_count)
        throw_new(thread, "IllegalStateException", "Pin underflow");
    else if (thread->mount)
        thread->mount->pin_count--;
    return VM_VOID;
}

/* ---- Looking in ---- */

struct vm_frame *continuation_outline(const gc_object *continuation)
{
    const gc_object *chunk = chunk_of(continuation),
                    *bytes = chunk ? GET_REF(chunk, JAVA_CHUNK, "vm_bytes") : NULL;
    return bytes ? frozen_outline(bytes) : NULL;
}

frame_iterator continuation_frames(struct vm_frame *outline)
{
    frame_iterator frames = frames_from(outline);
    if (frames.method && strcmp(frames.method->name, "doYield") == 0)
        frame_next(&frames);
    return frames;
}

const monitor_errand *continuation_errand(const gc_object *continuation)
{
    return chunk_of(continuation) ? ERRAND(chunk_of(continuation)) : NULL;
}

SIMPLE_NATIVE(is_supported, VM_INT(true))
SIMPLE_NATIVE(is_pinned, VM_INT(thread->mount ? pinned_reason(thread) : NOT_PINNED))

const vm_native_entry continuation_natives[] = {
    {"jdk/internal/vm/ContinuationSupport", "isSupported0", NULL, is_supported},
    {JAVA_CONTINUATION, "registerNatives", NULL, native_do_nothing},
    {JAVA_CONTINUATION, "enterSpecial", NULL, enter_special},
    {JAVA_CONTINUATION, "doYield", NULL, yield},
    {JAVA_CONTINUATION, "isPinned0", NULL, is_pinned},
    {JAVA_CONTINUATION, "pin", NULL, pin},
    {JAVA_CONTINUATION, "unpin", NULL, unpin},
    {0},
};
