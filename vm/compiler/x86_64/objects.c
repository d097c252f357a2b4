/* The quick ways to allocate and to lock. They follow gc_inline.h and threads/monitor.h. */
#include "vm/compiler/x86_64/emit.h"
#include "vm/threads/monitor.h"

enum { BUMP_SPACE_BUFFER = 0 };

static operand buffer_part(uint8_t base, uint32_t index, size_t part)
{
    return memory(base, (int64_t)(offsetof(gc_mutator, buffers) + index * sizeof(gc_buffer) + part), 8);
}

#define CURSOR(base, index) buffer_part(base, index, offsetof(gc_buffer, cursor))
#define LIMIT(base, index) buffer_part(base, index, offsetof(gc_buffer, limit))

#define NEXT_RUNS indexed(R14, R11, sizeof(gc_ref), offsetof(gc_mutator, next_runs), sizeof(gc_ref))

/* For the buffer whose number is in r11, which is used up. Sets the zero flag if no run is listed. */
void emit_opening_of_run(assembler *a)
{
    label none = assembler_new_label(a);
    ASM(a, MOV, r32(RAX), NEXT_RUNS);
    ASM(a, SHL, r64(RAX), immediate(REFERENCE_SHIFT));
    jump_if(a, CC_E, none);
    ASM(a, VMOVSS, xmm(XMM15), memory(RAX, offsetof(gc_listed_run, next), 4));
    ASM(a, VMOVSS, NEXT_RUNS, xmm(XMM15));
    ASM(a, IMUL, r32(R11), r32(R11), immediate(sizeof(gc_buffer)));
    ASM(a, ADD, r64(R11), r64(R14));
    ASM(a, MOV, CURSOR(R11, 0), r64(RAX));
    ASM(a, MOV, LIMIT(R11, 0), r64(RAX));
    ASM(a, MOV, r32(RAX), memory(RAX, offsetof(gc_listed_run, size_bytes), 4));
    ASM(a, ADD, LIMIT(R11, 0), r64(RAX));
    ASM(a, MOV, r64(RAX), CURSOR(R11, 0));
    ASM(a, MOV, memory(RAX, 0, sizeof(gc_listed_run)), immediate(0));
    bind_label(a, none);
    BARE(a, RET);
}

/* Ends the code that is set aside for a span heap's used-up buffer, whose number is in r11. */
static void try_next_run(assembler *a, label again, label slow)
{
    call_far(a, x86_stubs.open_run);
    jump_if(a, CC_NE, again);
    jump(a, slow);
    a->is_aside = false;
}

/* Each of these leaves the new object in rax. */
static void bump_constant(assembler *a, const gc_layout *layout, int32_t length, label slow)
{
    size_t bytes = layout->element_bytes ? gc_layout_size(layout, (uint32_t)length) : layout->slot_bytes;
    uint32_t index = layout->element_bytes ? BUMP_SPACE_BUFFER : layout->buffer;
    if (bytes > (layout->element_bytes ? layout->inline_bytes : INT32_MAX)) {
        jump(a, slow);
        return;
    }
    if (layout->element_bytes && layout->size_classes) {
        index = (layout->size_classes[bytes / 8] & 0xff) + layout->buffer;
        bytes = layout->size_classes[bytes / 8] >> 8;
    }
    label again = label_here(a), used_up = index == BUMP_SPACE_BUFFER ? slow : assembler_new_label(a);
    ASM(a, MOV, r64(RAX), CURSOR(R14, index));
    ASM(a, LEA, r64(R11), memory(RAX, (int64_t)bytes, 8));
    ASM(a, CMP, r64(R11), LIMIT(R14, index));
    jump_if(a, CC_A, used_up);
    ASM(a, MOV, CURSOR(R14, index), r64(R11));
    if (used_up == slow)
        return;
    begin_aside(a, used_up);
    load_number(a, R11, index);
    try_next_run(a, again, slow);
}

/* The size is in r11. */
static void bump_in_size_class(assembler *a, const gc_layout *layout, label again, label slow)
{
    label used_up = assembler_new_label(a);
    ASM(a, SHR, r32(R11), immediate(1));
    load_number(a, RAX, (uintptr_t)layout->size_classes);
    ASM(a, MOV, r32(RAX), indexed(RAX, R11, 1, 0, 4));
    ASM(a, MOVZX, r32(R11), sized(RAX, 1));
    ASM(a, SHR, r32(RAX), immediate(8));
    ASM(a, IMUL, r32(R11), r32(R11), immediate(sizeof(gc_buffer)));
    ASM(a, ADD, r64(R11), r64(R14));
    ASM(a, VMOVSD, xmm(XMM15), CURSOR(R11, layout->buffer));
    ASM(a, ADD, r64(RAX), CURSOR(R11, layout->buffer));
    ASM(a, CMP, r64(RAX), LIMIT(R11, layout->buffer));
    jump_if(a, CC_A, used_up);
    ASM(a, MOV, CURSOR(R11, layout->buffer), r64(RAX));
    copy_register(a, RAX, XMM15);
    begin_aside(a, used_up);
    ASM(a, SUB, r64(R11), r64(R14));
    ASM(a, SHR, r32(R11), immediate(__builtin_ctz(sizeof(gc_buffer))));
    ASM(a, ADD, r32(R11), immediate(layout->buffer));
    try_next_run(a, again, slow);
}

static void bump_variable(assembler *a, const gc_layout *layout, uint8_t length, label slow)
{
    if (layout->inline_bytes < layout->base_bytes) {
        jump(a, slow);
        return;
    }
    ASM(a, CMP, r32(length),
        immediate((int32_t)(((layout->inline_bytes & INT32_MAX & ~7u) - layout->base_bytes) /
                            layout->element_bytes)));
    jump_if(a, CC_A, slow);
    label again = label_here(a);
    ASM(a, LEA, r64(R11),
        indexed(NO_REGISTER, length, (uint8_t)layout->element_bytes, layout->base_bytes + 7, 8));
    ASM(a, AND, r64(R11), immediate(-8));
    if (layout->size_classes) {
        bump_in_size_class(a, layout, again, slow);
        return;
    }
    ASM(a, MOV, r64(RAX), CURSOR(R14, BUMP_SPACE_BUFFER));
    ASM(a, ADD, r64(R11), r64(RAX));
    ASM(a, CMP, r64(R11), LIMIT(R14, BUMP_SPACE_BUFFER));
    jump_if(a, CC_A, slow);
    ASM(a, MOV, CURSOR(R14, BUMP_SPACE_BUFFER), r64(R11));
}

void emit_allocation(const emission *e)
{
    assembler *a = e->a;
    const gc_layout *layout = e->node->class->layout;
    bool is_array = e->node->op == IR_new_array;
    label slow = assembler_new_label(a);
    if (is_array && e->in[0].kind == IN_REGISTER)
        bump_variable(a, layout, reg_of(e, 0), slow);
    else
        bump_constant(a, layout, is_array ? e->in[0].constant->constant.i : 0, slow);
    ASM(a, INC, IN_MUTATOR(allocated_objects));
    ASM(a, MOV, memory(RAX, 0, layout->header <= INT32_MAX ? 8 : 4), immediate((int32_t)layout->header));
    if (is_array)
        ASM(a, MOV, memory(RAX, GC_ARRAY_LENGTH_OFFSET, 4), input(e, 0));

    begin_aside(a, slow);
    pass_number(e, 0, (intptr_t)e->node->class);
    if (is_array)
        pass(e, 1, e->in[0]);
    call_service(e, service_allocate);
    end_aside(a);
    copy_register(a, e->out, RAX);
}

#define LOCK_BYTES ((int64_t)sizeof(vm_held_lock))

void emit_lock(const emission *e)
{
    assembler *a = e->a;
    label slow = assembler_new_label(a);
    ASM(a, MOV, r64(R11), IN_THREAD(locks_top));
    ASM(a, CMP, r64(R11), IN_THREAD(locks_end));
    jump_if(a, CC_E, slow);
    LOCKED(a, BTS, memory(reg_of(e, 0), 0, 8), immediate(__builtin_ctz(MONITOR_LOCKED)));
    jump_if(a, CC_B, slow);
    ASM(a, MOV, memory(R11, offsetof(vm_held_lock, object), 8), input(e, 0));
    ASM(a, MOV, memory(R11, offsetof(vm_held_lock, is_outermost), 8), immediate(true)); /* and no tag */
    ASM(a, ADD, r64(R11), immediate(LOCK_BYTES));
    ASM(a, MOV, IN_THREAD(locks_top), r64(R11));
    begin_aside(a, slow);
    pass(e, 0, e->in[0]);
    call_service(e, service_lock);
    end_aside(a);
}

void emit_unlock(const emission *e)
{
    assembler *a = e->a;
    label slow = assembler_new_label(a), released = assembler_new_label(a);
    ASM(a, MOV, r64(R11), IN_THREAD(locks_top));
    ASM(a, CMP, memory(R11, (int64_t)offsetof(vm_held_lock, object) - LOCK_BYTES, 8), input(e, 0));
    jump_if(a, CC_NE, slow);
    ASM(a, CMP, memory(R11, (int64_t)offsetof(vm_held_lock, is_outermost) - LOCK_BYTES, 1), immediate(false));
    jump_if(a, CC_E, released);
    ASM(a, MOV, r64(RAX), memory(reg_of(e, 0), 0, 8));
    ASM(a, TEST, sized(RAX, 1), immediate(MONITOR_CONTENDED));
    jump_if(a, CC_NE, slow);
    ASM(a, LEA, r64(R11), memory(RAX, -MONITOR_LOCKED, 8));
    LOCKED(a, CMPXCHG, memory(reg_of(e, 0), 0, 8), r64(R11));
    jump_if(a, CC_NE, slow);
    bind_label(a, released);
    ASM(a, SUB, IN_THREAD(locks_top), immediate(LOCK_BYTES));
    begin_aside(a, slow);
    pass(e, 0, e->in[0]);
    call_leaf(e, service_unlock);
    end_aside(a);
}
