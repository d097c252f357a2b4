#include "vm/frames/roots.h"
#include "vm/compiler/runtime/compiled_frame.h"
#include "vm/interp/frame.h"
#include "vm/threads/thread.h"

static void trace_arguments(vm_frame *frame, gc_visitor *visitor)
{
    vm_value *argument = frame->slots;
    if (!method_is_static(frame->method))
        gc_visit_root(visitor, &argument++->ref);
    FOR_EACH_PARAMETER(type, frame->method->descriptor) {
        if (descriptor_type(type) == 'L')
            gc_visit_root(visitor, &argument->ref);
        argument++;
    }
}

static void trace_frame(vm_frame *frame, bool has_called, gc_visitor *visitor)
{
    vm_class *owner = frame->method->owner;
    if (!owner->is_permanent)
        gc_visit_root(visitor, &owner->mirror);
    const vm_site *site = frame_site(frame);
    if (!site) {
        if (!pc_is_stub(frame->pc))
            vm_fatal("%s.%s stopped where it has no reference map", owner->name, frame->method->name);
        trace_arguments(frame, visitor);
        return;
    }
    const vm_reference_map *map = site_map(frame->method->code, site);
    for (uint32_t i = 0, count = has_called ? map->lasting : map->count; i < count; i++)
        gc_visit_root(visitor, &frame->slots[map->slots[i]].ref);
}

/* Constants that code holds weakly live for as long as it runs. */
static void trace_compiled(const vm_frame *bridge, gc_visitor *visitor)
{
    FOR_EACH_COMPILED_FRAME(frame, bridge_anchor(bridge)) {
        const site_datum *map = frame.code->data + frame.site->data;
        for (uint32_t i = 1; i <= map->number; i++)
            gc_visit_root(visitor, &compiled_frame_place(frame, map[i])->ref);
        for (uint32_t i = 0; frame.code->has_mortal_objects && i < frame.code->object_count; i++)
            gc_visit_weak_root(visitor, gc_weak_of_slot(frame.code->objects[i]));
    }
}

static size_t stack_bytes(const vm_thread *thread)
{
    const vm_frame *bridge = thread->frame;
    while (bridge && !frame_is_bridge(bridge))
        bridge = bridge->caller;
    size_t interpreted = (size_t)((char *)thread->frame - thread->stack);
    return interpreted + (bridge ? (size_t)(thread->native_stack_base - (char *)bridge_anchor(bridge)) : 0);
}

static void frames_trace(vm_frame *youngest, gc_visitor *visitor)
{
    bool has_called = false;
    for (vm_frame *frame = youngest; frame; frame = frame->caller) {
        if (frame->method)
            trace_frame(frame, has_called, visitor);
        else if (frame_is_bridge(frame))
            trace_compiled(frame, visitor);
        has_called = frame->method || frame_is_bridge(frame);
    }
}

/* Frames lie in the stack in the order of their calls, do not overlap, and end in one where C called Java. */
static void frames_check(const vm_thread *thread)
{
    for (const vm_frame *frame = thread->frame; frame; frame = frame->caller) {
        const vm_frame *caller = frame->caller;
        VM_CHECK((const char *)frame >= thread->stack &&
                 (const char *)frame < thread->stack + thread->stack_mapped_bytes);
        VM_CHECK(caller || !frame->method);
        VM_CHECK(!caller || caller < frame);
        if (caller && caller->method && !pc_is_stub(caller->pc))
            VM_CHECK(caller->slots + caller->method->frame_slots <= (const vm_value *)frame);
    }
}

void thread_trace(void *data, gc_visitor *visitor)
{
    vm_thread *thread = data;
    if (VM_RUNS_CHECKS) {
        thread_check(thread);
        frames_check(thread);
    }
    gc_visit_root(visitor, &thread->exception);
    gc_visit_root(visitor, &thread->object);
    gc_visit_root(visitor, &thread->current);
    gc_visit_root(visitor, &thread->blocked_on);
    for (vm_held_lock *lock = thread->locks; lock < thread->locks_top; lock++)
        gc_visit_root(visitor, &lock->object);
    if (thread->frame && gc_visit_stack(visitor, stack_bytes(thread)))
        frames_trace(thread->frame, visitor);
    tracked_forget_all(&thread->tracked);
}
