#include "vm/compiler/runtime/services.h"
#include "vm/compiler/runtime/compiled_frame.h"
#include "vm/interp/frame.h"
#include "vm/loading/dispatch.h"
#include "vm/objects/object.h"
#include "vm/threads/monitor.h"

#define SERVICE(name) vm_value service_##name(vm_thread *thread UNUSED, vm_value *a UNUSED)
#define CLASS(index) ((vm_class *)a[index].bits)

vm_value service_call_uncompiled(vm_thread *thread, vm_method *method)
{
    if (method->intrinsic && method->intrinsic(thread, thread->arguments))
        return thread->arguments[0];
    return call_values(thread, method, thread->arguments);
}

/* The code may leave out the barriers of its first stores, as it could for an object from the buffer. */
SERVICE(allocate)
{
    vm_class *class = CLASS(0);
    gc_object *object = class->component ? array_new(thread, class, a[1].i) : object_new(thread, class);
    if (object && (!class->component || gc_array_length(object) <= MOST_EXCUSED_ELEMENTS))
        gc_excuse_first_stores(thread->mutator, object);
    return VM_REF(object);
}

/* If the code has become invalid meanwhile, the interpreter will start the instruction again. */
SERVICE(lock)
{
    monitor_enter_for_bytecode(thread, a[0].ref);
    if (compiled_frame_is_invalid(bridge_anchor(thread->frame)))
        monitor_exit(thread, thread->locks_top[-1].object);
    return VM_VOID;
}

SERVICE(poll)
{
    gc_safepoint(thread->mutator);
    return VM_VOID;
}

SERVICE(select)
{
    return VM_LONG((intptr_t)selector_select(thread, CLASS(0), (const vm_selector *)a[1].bits));
}

/* Locking is balanced, so only native code can have let go of it. */
SERVICE(unlock)
{
    if (monitor_is_held(thread, a[0].ref))
        monitor_exit(thread, a[0].ref);
    return VM_VOID;
}

SERVICE(barrier)
{
    gc_run_barrier(thread->mutator, (gc_ref *)a[0].bits, a[1].ref);
    return VM_VOID;
}

SERVICE(is_subtype)
{
    return VM_INT(class_is_subtype(CLASS(0), CLASS(1)));
}

SERVICE(evaluate)
{
    return ir_evaluate((ir_op)a[2].i, a[0], a[1]);
}

SERVICE(free)
{
    gc_free_early(thread->mutator, a[0].ref);
    return VM_VOID;
}
