/* Whether a method's locking is structured (JVMS 2.11.10), which the verifier does not check. */
#ifndef BYTECODE_LOCKING_H
#define BYTECODE_LOCKING_H

#include "bytecode/flow.h"

/* True only if on every path each monitorexit undoes the latest monitorenter still in force, and none is in
 * force when the method returns or throws. It can prove the code that compilers write for `synchronized`. */
bool bc_locking_is_balanced(bc_arena *arena, const bc_flow *flow);
/* How many of its monitorenters are in force before the instruction at this offset; 0 without that proof. */
uint32_t bc_monitors_held_at(bc_arena *arena, const bc_flow *flow, uint32_t pc);

#endif
