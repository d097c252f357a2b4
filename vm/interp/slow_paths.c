/* What operations leave to C because it may collect or throw. The frame's pc is at the operation. */
#include "vm/code/trial.h"
#include "vm/early_free/early_free.h"
#include "vm/interp/frame_locks.h"
#include "vm/interp/interpreter.h"
#include "vm/loading/dispatch.h"
#include "vm/loading/errors.h"
#include "vm/objects/object.h"
#include "vm/threads/monitor.h"

#define SLOT(operand) (frame->slots[frame->pc[WORD_OPERANDS].operand])
#define SLOW_PATH(name) const vm_word *slow_##name(vm_thread *thread, vm_frame *frame)

SLOW_PATH(throw)
{
    (void)thread;
    return frame->pc;
}

SLOW_PATH(null_pointer)
{
    throw_null_pointer(thread);
    return frame->pc;
}

SLOW_PATH(out_of_bounds)
{
    throw_index_out_of_bounds(thread, SLOT(c).i, gc_array_length(SLOT(b).ref));
    return NULL;
}

SLOW_PATH(divide_by_zero)
{
    throw_divide_by_zero(thread);
    return frame->pc;
}

SLOW_PATH(bad_cast)
{
    throw_class_cast(thread, class_of(SLOT(b).ref), frame->pc[WORD_CONSTANT].pointer);
    return NULL;
}

SLOW_PATH(bad_store)
{
    throw_array_store(thread, class_of(SLOT(a).ref));
    return NULL;
}

/* Every loop has a site at its head, so a jump to anywhere else can go on. */
SLOW_PATH(poll)
{
    if (frame_site(frame))
        gc_safepoint(thread->mutator);
    return frame->pc;
}

/* A frame that has not begun is at a stub, so that only its arguments are roots. */
SLOW_PATH(enter)
{
    frame->pc = op_stub(OP_enter);
    method_keep_code(frame->method);
    return compiler_at_entry(thread, frame);
}

SLOW_PATH(loop)
{
    slow_poll(thread, frame);
    if (!vm.options.compiler.is_enabled)
        return frame->pc;
    method_keep_code(frame->method);
    return compiler_at_loop(thread, frame);
}

SLOW_PATH(blocked_call)
{
    if ((char *)(frame->slots + frame->pc[WORD_OPERANDS].b) > thread->stack_limit)
        throw_stack_overflow(thread);
    else
        gc_safepoint(thread->mutator);
    return frame->pc;
}

/* Fills the cache, for the call to try again. */
SLOW_PATH(select)
{
    const vm_word *call = frame->pc;
    gc_object *receiver = frame->slots[call_arguments(call, call[WORD_OPERANDS].c >= CALL_MANY)[0]].ref;
    const vm_dispatch *dispatch = call[WORD_TARGET].pointer;
    selector_select(thread, class_of(receiver), dispatch->selector);
    return call;
}

/* A handle that names a class is an invokevirtual, which may select what invokeinterface may not. */
SLOW_PATH(link_to_virtual)
{
    vm_class *class = class_of(frame->slots[0].ref);
    gc_object *member = frame->slots[frame->method->argument_count - 1].ref;
    vm_class *named = class_from_mirror(GET_REF(member, JAVA_MEMBER_NAME, "clazz"));
    vm_method *method = member_name_target(member), *target = method_foresee(class, method);
    if (!class_is_interface(named) && target && !(target->access & BC_ACC_PUBLIC))
        target = selector_select(thread, class, selector_for(SELECT_VIRTUAL, named, method));
    else
        target = method_select(thread, class, method);
    if (!target)
        return NULL;
    frame->method = target;
    return __atomic_load_n(&target->entry, __ATOMIC_ACQUIRE);
}

static const vm_word *prepare_body(vm_thread *thread, const vm_frame *frame)
{
    vm_method *method = frame->method;
    if (method->access & BC_ACC_NATIVE || native_replaces(method))
        return op_stub(OP_native);
    if (method->access & BC_ACC_ABSTRACT) {
        throw_abstract_method(thread, class_of(frame->slots[0].ref), method);
        return NULL;
    }
    const vm_code *code = method_translate(thread, method);
    return code ? code->words : NULL;
}

/* Reached on a method's first call, and when its intrinsic declines before it has been translated. */
SLOW_PATH(prepare)
{
    vm_method *method = frame->method;
    bool is_first = frame->pc == op_stub(OP_prepare);
    if (is_first)
        method->intrinsic = intrinsic_find(method);
    if (is_first && method->intrinsic)
        method->stepwise_intrinsic = intrinsic_find_stepwise(method);
    const vm_word *next = is_first && method->intrinsic ? op_stub(OP_intrinsic) : prepare_body(thread, frame);
    if (is_first && next && (pc_is_stub(next) || !method_trial(method)))
        __atomic_store_n(&method->entry, next, __ATOMIC_RELEASE);
    return next;
}

static const vm_word *finish_allocation(vm_frame *frame, gc_object *object)
{
    if (object)
        SLOT(a).ref = object;
    return frame->pc + ALLOCATION_WORDS;
}

SLOW_PATH(new)
{
    vm_class *class = class_to_allocate(frame->pc);
    if (vm.options.early_free && early_free_sample(frame->method, frame->pc, class->instance_bytes))
        return frame->pc;
    return finish_allocation(frame, object_new(thread, class));
}

SLOW_PATH(new_array)
{
    vm_class *class = class_to_allocate(frame->pc);
    if (vm.options.early_free &&
        early_free_sample(frame->method, frame->pc,
                          (size_t)SLOT(b).i * type_size_bytes(class->component->type)))
        return frame->pc;
    return finish_allocation(frame, array_new(thread, class, SLOT(b).i));
}

/* The `c` lengths are in the slots from `b` on. */
SLOW_PATH(new_nested)
{
    if (early_free_is_eager()) /* only to be reported */
        early_free_sample(frame->method, frame->pc, 0);
    int32_t lengths[UINT8_MAX];
    uint32_t dimensions = frame->pc[WORD_OPERANDS].c;
    for (uint32_t i = 0; i < dimensions; i++)
        lengths[i] = (&SLOT(b))[i].i;
    return finish_allocation(frame,
                             array_new_nested(thread, class_to_allocate(frame->pc), lengths, dimensions));
}

SLOW_PATH(register_finalizer)
{
    object_register_finalizer(thread, SLOT(b).ref);
    return frame->pc + SHORT_WORDS;
}

SLOW_PATH(link)
{
    link_instruction(thread, frame);
    return frame->pc;
}

SLOW_PATH(monitor_enter)
{
    monitor_enter_for_bytecode(thread, SLOT(b).ref);
    return frame->pc + SHORT_WORDS;
}

SLOW_PATH(monitor_exit)
{
    monitor_exit(thread, SLOT(b).ref);
    return frame->pc + SHORT_WORDS;
}

SLOW_PATH(frame_lock)
{
    if (!SLOT(b).ref)
        return slow_null_pointer(thread, frame);
    frame_lock(thread, frame, SLOT(b).ref);
    return frame->pc + SHORT_WORDS;
}

SLOW_PATH(frame_unlock)
{
    if (!SLOT(b).ref)
        return slow_null_pointer(thread, frame);
    frame_unlock(thread, frame, SLOT(b).ref);
    return frame->pc + SHORT_WORDS;
}

SLOW_PATH(frame_unlock_to_return)
{
    frame_unlock_to_return(thread, frame);
    return frame->pc + SHORT_WORDS;
}

vm_value run_native(vm_thread *thread, vm_frame *frame)
{
    vm_method *method = frame->method;
    if (UNLIKELY(!__atomic_load_n(&method->native, __ATOMIC_ACQUIRE)))
        native_bind(method);
    vm_native native = method->native;
    GC_SCOPE(thread->mutator);
    if (LIKELY(!(method->access & BC_ACC_SYNCHRONIZED)))
        return native(thread, frame->slots);

    gc_handle lock =
        gc_hold(thread->mutator, method_is_static(method) ? method->owner->mirror : frame->slots[0].ref);
    monitor_enter(thread, *lock);
    vm_value result = native(thread, frame->slots);
    monitor_exit(thread, *lock);
    return result;
}
