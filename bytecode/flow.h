/* A method's code, decoded once into a control-flow graph that every analysis shares. */
#ifndef BYTECODE_FLOW_H
#define BYTECODE_FLOW_H

#include "bytecode/classfile.h"
#include "bytecode/opcodes.h" /* bc_opcode: BC_OP_iadd, BC_OP_new, BC_OP_goto ... */

/* Short and wide forms are folded into one: iload_2 and wide iload are iload; iconst_*, bipush and sipush
 * are sipush; ldc_w is ldc; goto_w is goto; tableswitch and lookupswitch both have `cases`. */
typedef struct {
    int32_t key;
    uint32_t target;
} bc_case;

typedef struct {
    uint8_t opcode;
    bool starts_block; /* entered other than by falling through, or follows a branch */
    uint16_t pc;
    int32_t operand;      /* local, constant index, value, array type code, or target instruction (a switch's
                             default) */
    int32_t extra;        /* iinc's increment, multianewarray's dimensions, the number of cases */
    const bc_case *cases; /* by ascending key */
} bc_instruction;

/* Positions are instruction indices; `end` is exclusive. In the order that they are tried. */
typedef struct {
    uint32_t start, end, target;
    uint16_t catch_index;
} bc_handler;

typedef struct {
    const bc_class *class;
    const bc_member *method;
    bc_code code; /* the method's */
    uint32_t instruction_count, handler_count;
    const bc_instruction *instructions;
    const bc_handler *handlers;
    const uint32_t *cover_starts, *covers; /* read with bc_handler_count and bc_handler_of */
    bool has_subroutines;                  /* in the class file */
} bc_flow;

/* Subroutines are inlined: a jsr becomes aconst_null and goto, a ret becomes goto, and copies keep
 * their `pc`. For the verifier's sake, `extra` in that aconst_null is one more than the instruction to
 * return to, and in a ret's goto one more than the local; in any other aconst_null or goto it is 0. */
const bc_flow *bc_flow_build(bc_arena *arena, const bc_class *class, const bc_member *method,
                             bc_error *error);

/* The same with jsr and ret left as they are. */
const bc_flow *bc_flow_decode(bc_arena *arena, const bc_class *class, const bc_member *method,
                              bc_error *error);

/* The instruction at this offset, or -1. Not for a flow whose subroutines have been inlined. */
int32_t bc_flow_index_at(const bc_flow *flow, uint32_t pc);

static inline unsigned bc_traits(const bc_instruction *instruction)
{
    return bc_opcode_table[instruction->opcode].traits;
}

/* An instruction's targets are numbered from 0; falling through and throwing do not count. */
static inline uint32_t bc_target_count(const bc_instruction *instruction)
{
    if (!(bc_traits(instruction) & BC_BRANCHES))
        return 0;
    return instruction->cases != NULL ? (uint32_t)instruction->extra + 1 : 1;
}

static inline uint32_t bc_target(const bc_instruction *instruction, uint32_t number)
{
    return number == 0 ? (uint32_t)instruction->operand : instruction->cases[number - 1].target;
}

/* The handlers that cover an instruction, numbered in the order that they are tried. */
static inline uint32_t bc_handler_count(const bc_flow *flow, uint32_t instruction)
{
    return flow->handler_count == 0 ? 0
                                    : flow->cover_starts[instruction + 1] - flow->cover_starts[instruction];
}

static inline const bc_handler *bc_handler_of(const bc_flow *flow, uint32_t instruction, uint32_t number)
{
    return &flow->handlers[flow->covers[flow->cover_starts[instruction] + number]];
}

/* In slots. A shuffle's results are whatever its operands were, so it has no `pushes_reference`. */
typedef struct {
    uint32_t pops : 24, pushes : 7; /* one word, so that it stays in a register */
    bool pushes_reference : 1;
} bc_effect;

/* For verified or trusted code. */
bc_effect bc_flow_effect(const bc_flow *flow, const bc_instruction *instruction);

#endif
