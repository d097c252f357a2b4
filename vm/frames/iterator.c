/* An interpreted frame stands for one method, and an entry frame, where C called Java, for none. A compiled
 * frame stands for each of its site's scopes. The position of a location is the pc that the interpreter would
 * have. */
#include "vm/frames/iterator.h"
#include "vm/compiler/runtime/compiled_frame.h"
#include "vm/interp/frame.h"
#include "vm/threads/thread.h"

static frame_iterator in_compiled(vm_frame *bridge, compiled_frame frame)
{
    const compiled_scope *scope = &frame.code->scopes[frame.site->scope];
    return (frame_iterator){scope->method, bridge, frame.sp, frame.code, scope};
}

static frame_iterator first_from(vm_frame *physical)
{
    for (; physical && !physical->method; physical = physical->caller) {
        compiled_frame youngest =
            compiled_frame_at(frame_is_bridge(physical) ? bridge_anchor(physical) : NULL);
        if (youngest.code)
            return in_compiled(physical, youngest);
    }
    return (frame_iterator){.method = physical ? physical->method : NULL, .physical = physical};
}

static const vm_frame *interpreted(const frame_iterator *frame)
{
    VM_ASSERT(frame->method && !frame->scope);
    return frame->physical;
}

frame_iterator frames_of(const vm_thread *thread)
{
    return first_from(thread->frame);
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
    *frame = caller.code ? in_compiled(physical, caller) : first_from(physical->caller);
}

vm_method *thread_running_method(const vm_thread *thread)
{
    return frames_of(thread).method;
}

vm_location frame_location(const frame_iterator *frame)
{
    const compiled_scope *scope = frame->scope;
    return (vm_location){frame->method, (uintptr_t)(scope ? scope->method->code->words + scope->word
                                                          : interpreted(frame)->pc)};
}

uint32_t location_bytecode_offset(vm_location location)
{
    const vm_site *site = method_site_at(location.method, (const vm_word *)location.position);
    return site ? site->bytecode_offset : 0;
}

vm_value frame_parameter(const frame_iterator *frame, uint32_t index)
{
    VM_ASSERT(index < frame->method->argument_count);
    return interpreted(frame)->slots[index];
}

typedef struct {
    void (*visit)(vm_value value, void *data);
    void *data;
} value_visitor;

static void visit_as_value(gc_object **root, void *data)
{
    const value_visitor *visitor = data;
    visitor->visit(VM_REF(*root), visitor->data);
}

void frame_for_each_value(const frame_iterator *frame, void (*visit)(vm_value value, void *data), void *data)
{
    if (frame->scope) {
        compiled_frame_for_each_root(compiled_frame_at(frame->sp), visit_as_value,
                                     &(value_visitor){visit, data});
        return;
    }
    for (uint32_t i = 0; i < frame->method->frame_slots; i++)
        visit(interpreted(frame)->slots[i], data);
}
