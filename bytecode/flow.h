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
    uint32_t instruction_count, handler_count;
    const bc_instruction *instructions;
    const bc_handler *handlers;
} bc_flow;

/* Subroutines are inlined: a jsr becomes aconst_null and goto, a ret becomes goto, and copies keep
 * their `pc`. */
const bc_flow *bc_flow_build(bc_arena *arena, const bc_class *class, const bc_member *method,
                             bc_error *error);

#endif
