/* An interpreted frame stands for one method, and an entry frame, where C called Java, for none. A compiled
 * frame stands for each of its site's scopes. The position of a location is the pc that the interpreter would
 * have. */
#include "vm/frames/iterator.h"
#include "vm/code/trial.h"
#include "vm/compiler/runtime/frame_values.h"
#include "vm/interp/frame.h"
#include "vm/threads/thread.h"

static frame_iterator in_compiled(vm_frame *bridge, compiled_frame frame, const vm_frame *end)
{
    const compiled_scope *scope = &frame.code->scopes[frame.site->scope];
    return (frame_iterator){scope->method, bridge, frame.sp, frame.code, scope, end};
}

static frame_iterator first_from(vm_frame *physical, const vm_frame *end)
{
    for (; physical != end && !physical->method; physical = physical->caller) {
        compiled_frame youngest =
            compiled_frame_at(frame_is_bridge(physical) ? bridge_anchor(physical) : NULL);
        if (youngest.code)
            return in_compiled(physical, youngest, end);
    }
    return (frame_iterator){
        .method = physical != end ? physical->method : NULL, .physical = physical, .end = end};
}

static const vm_frame *interpreted(const frame_iterator *frame)
{
    VM_ASSERT(frame->method && !frame->scope);
    return frame->physical;
}

static vm_frame *base_of_virtual_thread(const vm_thread *thread)
{
    const vm_mount *mount = thread->mount;
    while (mount && !mount->is_virtual_thread)
        mount = mount->outer;
    return mount && mount->base != thread->frame ? mount->base : NULL;
}

frame_iterator frames_of(const vm_thread *thread)
{
    return first_from(thread->frame, base_of_virtual_thread(thread));
}

frame_iterator frames_of_carrier(const vm_thread *thread)
{
    return frames_from(base_of_virtual_thread(thread) ?: thread->frame);
}

frame_iterator frames_from(vm_frame *youngest)
{
    return first_from(youngest, NULL);
}

void frame_next(frame_iterator *frame)
{
    const compiled_scope *scope = frame->scope ? scope_caller(frame->code, frame->scope) : NULL;
    if (scope) {
        frame->scope = scope;
        frame->method = scope->method;
        return;
    }
    vm_frame *physical = frame->physical;
    compiled_frame caller = {0};
    if (frame->scope)
        caller = compiled_frame_caller((compiled_frame){.sp = frame->sp, .code = frame->code});
    *frame =
        caller.code ? in_compiled(physical, caller, frame->end) : first_from(physical->caller, frame->end);
}

vm_method *thread_running_method(const vm_thread *thread)
{
    return frames_of(thread).method;
}

/* A position is an address in the code. Code on trial may be freed, so there it is a bytecode offset. */
vm_location frame_location(const frame_iterator *frame)
{
    const compiled_scope *scope = frame->scope;
    const vm_word *pc = scope ? scope->method->code->words + scope->word : interpreted(frame)->pc;
    vm_location location = {frame->method, (uintptr_t)pc};
    if (!scope && !pc_is_stub(pc) && UNLIKELY(method_trial(frame->method)))
        location.position = location_bytecode_offset(location);
    return location;
}

uint32_t location_bytecode_offset(vm_location location)
{
    if (location.position <= UINT16_MAX)
        return (uint32_t)location.position;
    const vm_site *site = method_site_at(location.method, (const vm_word *)location.position);
    return site ? site->bytecode_offset : 0;
}

/* A slot is zero if its value is dead, or is an object that was never made. */
static vm_value compiled_slot(const frame_iterator *frame, uint32_t slot)
{
    frame_values values = frame_values_of(compiled_frame_at(frame->sp));
    const compiled_code *code = frame->code;
    const compiled_scope *scope = &code->scopes[values.frame.site->scope];
    const site_datum *places = values.of_scopes;
    for (; scope != frame->scope; scope = scope_caller(code, scope))
        places += scope->slot_count;
    for (uint32_t i = 0; i < scope->slot_count; i++)
        if (code->data[scope->slots + i].number == slot && places[i].kind != IN_VIRTUAL)
            return frame_value(&values, places[i]);
    return VM_VOID;
}

static vm_value slot_of(const frame_iterator *frame, uint32_t slot)
{
    return frame->scope ? compiled_slot(frame, slot) : interpreted(frame)->slots[slot];
}

vm_value frame_parameter(const frame_iterator *frame, uint32_t index)
{
    VM_ASSERT(index < frame->method->argument_count);
    return slot_of(frame, index);
}

void frame_for_each_value(const frame_iterator *frame, void (*visit)(vm_value value, void *data), void *data)
{
    for (uint32_t i = 0; i < frame->method->frame_slots; i++)
        visit(slot_of(frame, i), data);
}
