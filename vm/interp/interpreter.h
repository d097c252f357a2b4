/* The interpreter's entry points, and what its files share. */
#ifndef VM_INTERP_INTERPRETER_H
#define VM_INTERP_INTERPRETER_H

#include "vm/interp/frame.h"
#include "vm/interp/services.h"

/* The compiler hears of a backward branch each time that it has been taken so often. */
enum { LOOP_TICK = 1024 };

/* Even -Xcomp lets a method run once, since only instructions that have been linked are compiled. */
static inline uint32_t calls_before_compiling(void)
{
    enum { USUAL_CALLS = 300 };
    return vm.options.compiler.compiles_first ? 1 : USUAL_CALLS;
}

/* Whether method_handle_primitive made it. Its entry says which it is. */
static inline bool method_is_handle_primitive(const vm_method *method)
{
    const vm_word *entry = __atomic_load_n(&method->entry, __ATOMIC_RELAXED);
    return entry == op_stub(OP_invoke_basic) || entry == op_stub(OP_link_to_exact) ||
           entry == op_stub(OP_link_to_virtual);
}

/* The target of a call of linkTo*. */
static inline vm_method *frame_trailing_member(const vm_frame *frame)
{
    return member_name_target(frame->slots[frame->method->argument_count - 1].ref);
}

/* Runs from `pc` in thread->frame until control reaches OP_leave. */
void interpret(vm_thread *thread, const vm_word *pc);

/* Fills in frames from `first` on, whose caller is set. Makes the youngest thread->frame, and gives its pc.
 */
typedef const vm_word *frame_pusher(vm_thread *thread, vm_frame *first, void *data);
/* Runs those frames until the oldest returns. The caller has seen that there is room for them. */
vm_value interpret_from_c(vm_thread *thread, frame_pusher *push, void *data);

const vm_code *method_translate(vm_thread *thread, vm_method *method);

/* Resolves what the instruction at the frame's pc names, fills in its operands and returns its handler. */
const void *link_instruction(vm_thread *thread, vm_frame *frame);

/* Whether a call of this constant takes an appendix, and so is translated as invokedynamic is. */
bool call_takes_appendix(vm_thread *thread, const vm_class *caller, uint16_t index);

/* Pops frames until one catches the pending exception or returns it to C, and gives where to go on. */
const vm_word *unwind(vm_thread *thread);

/* Each gives the next instruction, which does not matter if it has thrown. */
#define VM_DECLARE_SLOW_PATH(name) const vm_word *slow_##name(vm_thread *thread, vm_frame *frame);
VM_SLOW_PATHS(VM_DECLARE_SLOW_PATH)

vm_value run_native(vm_thread *thread, vm_frame *frame);

typedef struct {
    const vm_word *pc;
    const void *handler;
} vm_resumption;

/* OP_free_early. */
vm_resumption early_free_run(vm_thread *thread, vm_frame *frame, const vm_word *pc);

#endif
