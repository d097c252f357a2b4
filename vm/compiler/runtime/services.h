/* The C functions that compiled code and its stubs call. */
#ifndef VM_COMPILER_RUNTIME_SERVICES_H
#define VM_COMPILER_RUNTIME_SERVICES_H

#include "vm/compiler/ir/ir.h"

/* ---- services.c. The comments list the arguments. ---- */

/* On thread->arguments. */
vm_value service_call_uncompiled(vm_thread *thread, vm_method *method);

/* These may collect or throw, so they are called from a site. */
ir_function service_allocate; /* class, length */
ir_function service_lock;     /* object */
ir_function service_poll;
ir_function service_select; /* class, selector */

/* These do neither. */
ir_function service_unlock;     /* object */
ir_function service_barrier;    /* slot, value */
ir_function service_is_subtype; /* class, class */
ir_function service_evaluate;   /* operand, operand, ir_op */
ir_function service_free;       /* object */

/* ---- exits.c. Each is given the place of a return address, and gives two words in registers. ---- */

typedef struct {
    uint64_t value;
    uintptr_t *sp;
} continuation;

/* Interprets the rest of a frame. Gives its result, and the place of the address to return that to. */
continuation service_exit(vm_thread *thread, uintptr_t *sp);
/* Drops frames that ignore the pending exception. Gives the address to jump to, and the stack to have there.
 */
continuation service_unwind(vm_thread *thread, uintptr_t *sp);

#endif
