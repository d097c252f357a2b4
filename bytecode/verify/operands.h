/* The static constraints on instructions (JVMS 4.9.1), which hold for unreachable code too. */
#ifndef BYTECODE_VERIFY_OPERANDS_H
#define BYTECODE_VERIFY_OPERANDS_H

#include "bytecode/flow.h"
#include "bytecode/guard.h"

/* Afterwards every local is in the frame and every constant is of the kind that its instruction needs. */
void bc_check_operands(const bc_flow *flow, bc_guard *guard);

#endif
