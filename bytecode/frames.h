/* What a method's frame holds before each instruction: the source of precise reference maps.
 *
 * Slots number the locals from 0 and the operand stack from max_locals. A long or double takes two. */
#ifndef BYTECODE_FRAMES_H
#define BYTECODE_FRAMES_H

#include "bytecode/flow.h"

typedef struct bc_frames bc_frames;

/* For verified or trusted code. Uses no StackMapTable. */
const bc_frames *bc_frames_build(bc_arena *arena, const bc_flow *flow);

/* The operand stack's depth in slots, or -1 if the instruction is unreachable. */
int32_t bc_frames_depth(const bc_frames *frames, uint32_t instruction);

/* What bc_flow_effect gave, for an instruction that is reachable. */
bc_effect bc_frames_effect(const bc_frames *frames, uint32_t instruction);

/* Sets bit (slot % 64) of word (slot / 64) for each slot that holds a reference and clears the rest of the
 * (max_locals + max_stack + 63) / 64 words. A local counts until it is overwritten, read or not, or
 * until paths join on which it does not all hold references. */
void bc_frames_references(const bc_frames *frames, uint32_t instruction, uint64_t *bits);

#endif
