/* Leaving compiled code: for the interpreter, whose frames are rebuilt from a site, or with an exception. */
#include "vm/compiler/queue.h"
#include "vm/compiler/runtime/frame_values.h"
#include "vm/compiler/runtime/history.h"
#include "vm/compiler/runtime/installed.h"
#include "vm/compiler/runtime/reports.h"
#include "vm/compiler/runtime/services.h"
#include "vm/interp/interpreter.h"
#include "vm/objects/object.h"
#include "vm/threads/monitor.h"
#include <string.h>

enum { MOST_EXITS_AFTER_NEWS = 1024 };

typedef struct {
    frame_values values;
    vm_value result; /* of the call that has just returned */
} leaving;

/* With no room for their objects, the frames cannot run even their handlers. They are dropped, as in HotSpot.
 */
static void abandon(vm_thread *thread, const leaving *l)
{
    throw_heap_exhausted(thread);
    compiled_frame frame = l->values.frame;
    int held = frame.code->scopes[frame.site->scope].lock_count;
    for (uint32_t i = 0; i < l->values.virtual_count; i++)
        held -= (int)virtual_lock_count(&l->values, i);
    for (; held > 0 && thread->locks_top > thread->locks; held--)
        monitor_exit(thread, thread->locks_top[-1].object);
}

/* Builds the callers' frames first, from `first` on. */
static vm_frame *push_scope(const leaving *l, const compiled_scope *scope, const site_datum *values,
                            vm_frame *first)
{
    const compiled_code *code = l->values.frame.code;
    vm_frame *frame = first;
    if (scope->caller) {
        vm_frame *caller = push_scope(l, scope_caller(code, scope), values + scope->slot_count, first);
        frame = (vm_frame *)(caller->slots + caller->method->frame_slots);
        frame->caller = caller;
    }
    frame->method = scope->method;
    frame->pc = scope->method->code->words + scope->word;
    memset(frame->slots, 0, scope->method->frame_slots * sizeof *frame->slots);
    for (uint32_t i = 0; i < scope->slot_count; i++)
        frame->slots[code->data[scope->slots + i].number] = frame_value(&l->values, values[i]);
    return frame;
}

static const vm_word *push_frames(vm_thread *thread, vm_frame *first, void *data)
{
    const leaving *l = data;
    vm_frame *frame = thread->frame =
        push_scope(l, &l->values.frame.code->scopes[l->values.frame.site->scope], l->values.of_scopes, first);
    tracked_forget_all(&thread->tracked);
    if (thread->exception)
        return op_stub(OP_slow_throw);
    if (l->values.frame.site->is_after_call) {
        frame->slots[frame->pc[WORD_OPERANDS].a] = l->result;
        frame->pc += CALL_WORDS;
    }
    return frame->pc;
}

static bool returns_reference(compiled_frame frame)
{
    const compiled_scope *scope = &frame.code->scopes[frame.site->scope];
    const vm_site *call = method_site_at(scope->method, scope->method->code->words + scope->word);
    uint16_t index = bc_u16(bc_member_code(scope->method->source).bytes.data + call->bytecode_offset + 1);
    return descriptor_type(descriptor_result(
               bc_member_ref_at(scope->method->owner->file, index).descriptor.chars)) == 'L';
}

static bool materialise(vm_thread *thread, leaving *l)
{
    GC_SCOPE(thread->mutator);
    compiled_frame frame = l->values.frame;
    bool holds_result = frame.site->is_after_call && !thread->exception && returns_reference(frame);
    gc_handle result = holds_result ? HOLD(l->result.ref) : NULL;
    if (!virtuals_materialise(thread, &l->values))
        return false;
    if (result)
        l->result.ref = *result;
    for (uint32_t i = 0; i < l->values.virtual_count; i++)
        for (uint32_t times = virtual_lock_count(&l->values, i); times > 0; times--)
            monitor_enter(thread, l->values.objects[i]);
    return true;
}

/* The old code goes on serving until the new is ready. Each version must exit more often than the last,
 * unless it fails in a new way, and there are only so many of those. */
static void learn_from_exit(vm_thread *thread, compiled_code *code, const compiled_site *site)
{
    if (vm.options.compiler.deopt_stress && !thread->places_until_stress) {
        thread->places_until_stress = vm.options.compiler.deopt_stress;
        return;
    }
    if (!site->failure || (site->is_after_call && !thread->exception))
        return;
    ir_blame blame = (ir_blame){code->scopes[site->scope].method, site->blamed_offset, site->failure};
    if (!history_has_failure(blame)) {
        history_note_failure(blame);
        if (profile_read(&code->exits_left) > MOST_EXITS_AFTER_NEWS)
            profile_write(&code->exits_left, MOST_EXITS_AFTER_NEWS);
    }
    if (__atomic_load_n(&code->status, __ATOMIC_RELAXED) != CODE_CURRENT ||
        __atomic_sub_fetch(&code->exits_left, 1, __ATOMIC_RELAXED))
        return;
    __atomic_store_n(&code->exits_left, code->exit_limit,
                     __ATOMIC_RELAXED); /* in case nothing comes of this */
    report_exit(code, site);
    if (vm.options.compiler.is_batch)
        code_retire(code);
    else
        queue_add(thread, code->method, code->loop_word);
}

continuation service_exit(vm_thread *thread, uintptr_t *sp)
{
    vm_frame *bridge = thread->frame;
    compiled_frame frame = compiled_frame_at(sp);
    leaving l = {frame_values_of(frame), *compiled_frame_place(frame, (site_datum){.kind = IN_REGISTER})};
    gc_object *objects[l.values.virtual_count + 1];
    l.values.objects = objects;
    learn_from_exit(thread, frame.code, frame.site);

    uintptr_t *caller = caller_sp(frame);
    bridge->slots[0].bits = (uintptr_t)sp;
    if (l.values.virtual_count && !materialise(thread, &l)) {
        abandon(thread, &l);
        return (continuation){0, caller};
    }
    /* The oldest frame of a run goes back to the interpreter that entered it, so that a loop which keeps
     * leaving and entering does not pile up interpreters. */
    if (!compiled_frame_at(caller).code) {
        push_frames(thread, bridge, &l);
        return (continuation){0, caller};
    }
    bridge->slots[0].bits = (uintptr_t)caller;
    return (continuation){interpret_from_c(thread, push_frames, &l).bits, caller};
}

continuation service_unwind(vm_thread *thread UNUSED, uintptr_t *sp)
{
    compiled_frame frame = compiled_frame_at(sp);
    while (frame.code && !frame.site->handles_throws)
        frame = compiled_frame_caller(frame);
    if (!frame.code)
        return (continuation){*frame.sp, frame.sp + 1};
    if (frame.site->handler && !compiled_frame_is_invalid(frame.sp))
        return (continuation){(uintptr_t)(frame.code->start + frame.site->handler), frame.sp + 1};
    return (continuation){(uintptr_t)stubs.exit, frame.sp};
}
