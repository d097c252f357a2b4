/* When the interpreter asks for a method to be compiled, and how it enters the code. */
#include "vm/compiler/queue.h"
#include "vm/compiler/runtime/history.h"
#include "vm/compiler/runtime/installed.h"
#include "vm/interp/interpreter.h"
#include "vm/threads/thread.h"

/* A method that loops is compiled at its first tick. If it is still being interpreted after these, that is
 * because it stays in the loop. */
enum { TICKS_BEFORE_LOOP_ENTRY = 4 };

/* The frame becomes a bridge, with the arguments in thread->arguments. If the code leaves for the
 * interpreter, frames are rebuilt in its place. */
static const vm_word *run(vm_thread *thread, vm_frame *frame, const compiled_code *code)
{
    vm_frame *caller = frame->caller;
    *frame = (vm_frame){.caller = caller};
    frame->slots[0] = VM_VOID;
    vm_value result = stubs.enter(thread, code->start, code->method);
    if (frame->method)
        return thread->frame->pc;
    thread->frame = caller;
    if (!thread->exception)
        caller->slots[caller->pc[WORD_OPERANDS].a] = result;
    return caller->pc + CALL_WORDS;
}

/* Deep recursion goes on in the interpreter, which has a stack of its own. */
static bool has_room(const vm_thread *thread, const vm_frame *frame)
{
    return (const char *)__builtin_frame_address(0) > thread->compiled_stack_limit &&
           (const char *)frame <= thread->stack_limit;
}

static void request(vm_thread *thread, vm_method *method, uint32_t loop_word)
{
    if (vm.booted && !code_cache_is_full() && !history_has_failure(history_entry_failure(method, loop_word)))
        queue_request(thread, method, loop_word);
}

static const compiled_code *current_code(const vm_method *method)
{
    const method_history *history = __atomic_load_n(&method->history, __ATOMIC_ACQUIRE);
    return history ? __atomic_load_n(&history->code, __ATOMIC_ACQUIRE) : NULL;
}

const vm_word *compiler_at_entry(vm_thread *thread, vm_frame *frame)
{
    vm_method *method = frame->method;
    const vm_word *counter = code_counter(method->code);
    if (UNLIKELY(gc_stop_requested(thread->mutator)))
        gc_safepoint(thread->mutator);
    if (UNLIKELY(!current_code(method))) {
        profile_write(&counter->call_limit,
                      profile_read(&counter->calls) % INT32_MAX + calls_before_compiling());
        profile_write(&counter->calls, profile_read(&counter->calls) % INT32_MAX);
        request(thread, method, 0);
    }
    const compiled_code *code = current_code(method);
    if (!code || !has_room(thread, frame))
        return method->code->words + SHORT_WORDS;
    if (UNLIKELY(profile_read(&counter->call_limit)))
        profile_write(&counter->call_limit, 0);
    for (uint32_t i = 0; i < method->argument_count; i++)
        thread->arguments[i] = frame->slots[i];
    return run(thread, frame, code);
}

const vm_word *compiler_at_loop(vm_thread *thread, vm_frame *frame)
{
    vm_method *method = frame->method;
    method_history *history = history_of(method);
    uint32_t word = (uint32_t)(frame->pc - method->code->words);
    if (!code_for_loop(method, word)) {
        if (profile_count(&history->loop_ticks) >= TICKS_BEFORE_LOOP_ENTRY)
            request(thread, method, word);
        else if (!current_code(method) && profile_read(&code_counter(method->code)->calls) > 1)
            request(thread, method, 0);
    }
    const compiled_code *code = code_for_loop(method, word);
    if (!code || !has_room(thread, frame))
        return frame->pc;
    for (uint32_t i = 0; i < code->entry_slot_count; i++)
        thread->arguments[i] = frame->slots[code->entry_slots[i]];
    tracked_forget_all(&thread->tracked);
    return run(thread, frame, code);
}
