/* Inlining of jsr and ret, so that nothing downstream needs to know of them. */
#ifndef BYTECODE_SUBROUTINES_H
#define BYTECODE_SUBROUTINES_H

#include "bytecode/flow.h"
#include "bytecode/guard.h"

/* Replaces the flow's instructions and handlers. Code that nothing reaches is dropped. */
void bc_subroutines_inline(bc_arena *arena, bc_flow *flow, bc_guard *guard);

#endif
