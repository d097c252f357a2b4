/* Virtual threads and scoped values.
 *
 * The VM has no continuations. Told so, the library binds each virtual thread to an OS thread of its own, so
 * every thread is its own carrier. */
#include "vm/classes/known.h"
#include "vm/frames/iterator.h"
#include "vm/natives/natives.h"
#include "vm/threads/thread.h"

#define VIRTUAL_THREAD "java/lang/VirtualThread"
#define CONTINUATION "jdk/internal/vm/Continuation"

SIMPLE_NATIVE(has_continuations, VM_INT(false))
SIMPLE_NATIVE(refuse_continuations, (throw_unsupported(thread, "continuations"), VM_VOID))

/* A stack walk in a bound thread initialises VirtualThread, which starts a daemon to wait here. */
static vm_value await_unblocked(vm_thread *thread, vm_value *arguments UNUSED)
{
    thread_set_status(thread, THREAD_WAITING);
    for (;;)
        thread_await(thread, NO_DEADLINE);
    return VM_VOID;
}

/* ---- Scoped values ---- */

/* An intrinsic reads it. */
static vm_value set_cache(vm_thread *thread, vm_value *arguments)
{
    SET_REF(thread, thread->object, JAVA_THREAD, "scoped_value_cache", arguments[0].ref);
    return VM_VOID;
}

/* Asked when the Thread has lost its bindings. They are the first argument of the youngest runWith, which
 * keeps them alive with a fence. */
static vm_value find_bindings(vm_thread *thread, vm_value *arguments UNUSED)
{
    FOR_EACH_FRAME(frame, thread) {
        const vm_class *owner = frame.method->owner;
        if (strcmp(frame.method->name, "runWith") == 0 &&
            (class_is_boot(owner, "java/lang/ScopedValue$Carrier") || class_is_boot(owner, JAVA_THREAD)))
            return frame_parameter(&frame, 1);
    }
    return VM_REF(NULL);
}

const vm_native_entry virtual_thread_natives[] = {
    {JAVA_THREAD, "setCurrentThread", NULL, refuse_continuations},
    {JAVA_THREAD, "setScopedValueCache", NULL, set_cache},
    {JAVA_THREAD, "findScopedValueBindings", NULL, find_bindings},
    {JAVA_THREAD, "ensureMaterializedForStackWalk", NULL, native_do_nothing},
    {"jdk/internal/vm/ContinuationSupport", "isSupported0", NULL, has_continuations},
    {CONTINUATION, "registerNatives", NULL, native_do_nothing},
    {CONTINUATION, "pin", NULL, native_do_nothing},
    {CONTINUATION, "unpin", NULL, native_do_nothing},
    {CONTINUATION, NULL, NULL, refuse_continuations},
    {VIRTUAL_THREAD, "takeVirtualThreadListToUnblock", NULL, await_unblocked},
    {VIRTUAL_THREAD, NULL, NULL, native_do_nothing}, /* notices for JVMTI and Flight Recorder */
    {0},
};
