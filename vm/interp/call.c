#include "vm/interp/interpreter.h"
#include "vm/loading/dispatch.h"
#include "vm/objects/object.h"
#include "vm/threads/thread.h"
#include <stdarg.h>

static vm_frame *first_free_frame(const vm_thread *thread)
{
    vm_frame *top = thread->frame;
    return top ? (vm_frame *)(top->slots + (top->method ? top->method->frame_slots : 1))
               : (vm_frame *)thread->stack;
}

/* The entry frame seems to be at a call that is followed by OP_leave. */
static ALWAYS_INLINE vm_value run_above_entry(vm_thread *thread, frame_pusher *push, void *data)
{
    const vm_word call[CALL_WORDS + 1] = {[CALL_WORDS] = *op_stub(OP_leave)};
    vm_frame *entry = first_free_frame(thread), *first = (vm_frame *)(entry->slots + 1);
    *entry = (vm_frame){.caller = thread->frame, .pc = call};
    entry->slots[0] = VM_VOID;
    first->caller = entry;
    const vm_word *pc = push(thread, first, data);
    if (pc == op_stub(OP_native)) { /* as the interpreter would, but sooner */
        first->pc = pc;
        vm_value result = run_native(thread, first);
        entry->slots[0] = thread->exception ? VM_VOID : result;
        thread->frame = entry;
    } else {
        interpret(thread, pc);
    }
    VM_ASSERT(thread->frame == entry);
    thread->frame = entry->caller;
    return entry->slots[0];
}

vm_value interpret_from_c(vm_thread *thread, frame_pusher *push, void *data)
{
    return run_above_entry(thread, push, data);
}

typedef struct {
    vm_method *method;
    const vm_value *arguments;
} invocation;

static const vm_word *push_callee(vm_thread *thread, vm_frame *callee, void *data)
{
    const invocation *call = data;
    callee->method = call->method;
    for (uint32_t i = 0; i < call->method->argument_count; i++)
        callee->slots[i] = call->arguments[i];
    thread->frame = callee;
    return __atomic_load_n(&call->method->entry, __ATOMIC_ACQUIRE);
}

vm_value call_values(vm_thread *thread, vm_method *method, const vm_value *arguments)
{
    if ((char *)(first_free_frame(thread)->slots + 1) > thread->stack_limit) {
        throw_stack_overflow(thread);
        return VM_VOID;
    }
    if (!thread_check_native_stack(thread))
        return VM_VOID;
    return run_above_entry(thread, push_callee, &(invocation){method, arguments});
}

static vm_value held_value(gc_handle handle)
{
    return VM_REF(handle ? *handle : NULL);
}

static vm_value call_list(vm_thread *thread, vm_method *method, gc_handle receiver, va_list list)
{
    vm_value arguments[MOST_ARGUMENTS], *argument = arguments;
    if (!method_is_static(method))
        *argument++ = held_value(receiver);
    FOR_EACH_PARAMETER(type, method->descriptor) {
        switch (descriptor_type(type)) {
        case 'L':
            *argument++ = held_value(va_arg(list, gc_handle));
            break;
        case 'J':
            *argument++ = VM_LONG(va_arg(list, int64_t));
            break;
        case 'F':
            *argument++ = (vm_value){.f = (float)va_arg(list, double)};
            break;
        case 'D':
            *argument++ = (vm_value){.d = va_arg(list, double)};
            break;
        default:
            *argument++ = VM_INT(va_arg(list, int32_t));
        }
    }
    return call_values(thread, method, arguments);
}

vm_value call_exact(vm_thread *thread, vm_method *method, ...)
{
    if (thread->exception || (method_is_static(method) && !class_initialize(thread, method->owner)))
        return VM_VOID;
    va_list list;
    va_start(list, method);
    gc_handle receiver = method_is_static(method) ? NULL : va_arg(list, gc_handle);
    vm_value result = call_list(thread, method, receiver, list);
    va_end(list);
    return result;
}

vm_value call_virtual(vm_thread *thread, vm_method *method, ...)
{
    if (thread->exception)
        return VM_VOID;
    va_list list;
    va_start(list, method);
    gc_handle receiver = va_arg(list, gc_handle);
    vm_method *selected = method_select(thread, class_of(*receiver), method);
    vm_value result = selected ? call_list(thread, selected, receiver, list) : VM_VOID;
    va_end(list);
    return result;
}

gc_object *call_new(vm_thread *thread, vm_method *constructor, ...)
{
    if (thread->exception)
        return NULL;
    GC_SCOPE(thread->mutator);
    gc_handle object = gc_hold(thread->mutator, object_new(thread, constructor->owner));
    if (!*object)
        return NULL;
    va_list list;
    va_start(list, constructor);
    call_list(thread, constructor, object, list);
    va_end(list);
    return thread->exception ? NULL : *object;
}
