/* What the parts of the verifier share while they work on one method. */
#ifndef BYTECODE_VERIFY_VERIFIER_H
#define BYTECODE_VERIFY_VERIFIER_H

#include "bytecode/flow.h"
#include "bytecode/verify/types.h"

/* The types in a frame. Copying one is free, because its parts are never changed, only replaced. A long or
 * double is followed by BC_SECOND_HALF, on the stack and in the locals. */
typedef struct {
    struct bc_locals *locals;
    const struct bc_stack *stack;
    uint32_t depth;
    bool this_is_uninitialized;
    bool is_set;
} bc_state;

typedef struct {
    bc_types types;
    bc_guard *guard;
    bc_arena *arena; /* freed after each method */
    bool infers;     /* frames are worked out, not declared */
    const bc_flow *flow;
    uint32_t locals_shift; /* of the root of the locals' tree */
    bc_state state;        /* at the current instruction */
    bc_state *entries;     /* by instruction: set where a frame is declared or paths may meet */
} bc_verifier;

/* state.c: these work on the current state, and reject what would leave the frame's limits. */
void bc_state_reset(bc_verifier *v);
bc_type bc_local_get(const bc_verifier *v, uint32_t local);
void bc_local_set(bc_verifier *v, uint32_t local, bc_type type);
void bc_push_slot(bc_verifier *v, bc_type type);
bc_type bc_pop_slot(bc_verifier *v);
void bc_push(bc_verifier *v, bc_type type);
/* Returns the type that was there, which is assignable to the one expected. */
bc_type bc_pop(bc_verifier *v, bc_type expected);
void bc_state_initialize(bc_verifier *v, bc_type uninitialized, bc_type initialized);
/* Checks that the current state fits the instruction's entry. When inferring, widens the entry to make it
 * so, and tells whether that changed it. */
bool bc_state_flow_to(bc_verifier *v, uint32_t instruction);

/* declared.c: the state that the descriptor gives, and the entries that the StackMapTable declares. */
void bc_declare_frames(bc_verifier *v);

/* instructions.c, members.c: from the state before an instruction to the state after it. */
void bc_execute(bc_verifier *v, uint32_t index);
void bc_execute_field_access(bc_verifier *v, const bc_instruction *instruction);
void bc_execute_call(bc_verifier *v, const bc_instruction *instruction);

/* Rejects a method that has used more time or memory than any real one needs. */
void bc_check_budget(bc_verifier *v);
_Noreturn void bc_reject_operand(bc_verifier *v, const char *expected, bc_type found);

#endif
