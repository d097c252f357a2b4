/* The conventions of compiled code on x86-64, and what the files that emit it share.
 *
 *   r15, r14       the vm_thread and its gc_mutator
 *   rax, r11, xmm15  scratch, within one node
 *   arguments      rsi, rdx, rcx, r8, r9, rdi, rbx, rbp, and then thread->arguments; floats go as their bits
 *   rax            the vm_method at a call, and the result after it
 *
 * A call preserves only r14 and r15. The upper half of a register that holds an int is zero. */
#ifndef VM_COMPILER_X86_64_EMIT_H
#define VM_COMPILER_X86_64_EMIT_H

#include "vm/compiler/runtime/services.h"
#include "vm/compiler/x86_64/assembler.h"
#include "vm/threads/thread.h"

#define IN_THREAD(member) \
    memory(R15, offsetof(vm_thread, member), sizeof(__typeof__(((vm_thread *)0)->member)))
#define IN_MUTATOR(member) memory(R14, offsetof(gc_mutator, member), sizeof(((gc_mutator *)0)->member))

enum { REFERENCE_SHIFT = 3 };

typedef struct {
    const uint8_t *unwind;
    const uint8_t *call_service[2]; /* saves the general registers, or with index 1 all, and calls rax */
    const uint8_t *call_again;      /* calls the method in rax on thread->arguments */
    const uint8_t *open_run;        /* see emit_opening_of_run */
} local_stubs;

extern local_stubs x86_stubs;

/* One node, with its inputs and output in their places. */
typedef struct {
    backend *g;
    assembler *a;
    const ir_node *node;
    const location *in;
    uint8_t out;
} emission;

/* ---- emit.c ---- */

operand input(const emission *e, uint32_t index); /* a register or an immediate, as wide as its type */
void copy_register(assembler *a, uint8_t to, uint8_t from);
void pass(const emission *e, uint32_t argument, location from);
void pass_number(const emission *e, uint32_t argument, intptr_t number);
/* The result is in rax, and other registers are as they were. The first has a site. */
void call_service(const emission *e, ir_function *service);
void call_leaf(const emission *e, ir_function *service);

/* Code that is set aside begins at the label `slow`, and goes back to where the first section had got to. */
void begin_aside(assembler *a, label slow);
void end_aside(assembler *a);

/* ---- The others ---- */

void emit_arithmetic(const emission *e);
void emit_choice(const emission *e);
void jump_if_holds(const emission *e, ir_test test, label target);
void load_class(assembler *a, uint8_t to, uint8_t object); /* uses rax and r11 */
void emit_access(const emission *e);
void emit_allocation(const emission *e);
void emit_opening_of_run(assembler *a);
void emit_vector_loop(const emission *e);
void emit_lock(const emission *e);
void emit_unlock(const emission *e);

static inline uint8_t reg_of(const emission *e, uint32_t index)
{
    return (uint8_t)e->in[index].index;
}

static inline operand output(const emission *e)
{
    return sized(e->out, ir_size_bytes(e->node->type));
}

static inline operand thread_argument(uint32_t index)
{
    return memory(R15, (int64_t)(offsetof(vm_thread, arguments) + index * sizeof(vm_value)), 8);
}

#endif
