/* The translator's output, and its model of the operand stack.
 *
 * Each position of the operand stack has a home slot, but a value goes there only when it must. A load or a
 * dup pushes an operand that names the slot where the value already is, and a constant is just remembered.
 *   - An operand names its home, a local's slot, or the home of a deeper position that is at home.
 *   - Before a local is written, the operands that name it go home.
 *   - At a jump or a label every operand is at home.
 * A long or double takes two positions, as in the JVM, and its value is in the first. */
#ifndef VM_INTERP_EMITTER_H
#define VM_INTERP_EMITTER_H

#include "bytecode/locals.h"
#include "vm/code/trial.h"
#include "vm/interp/correspondence.h"
#include "vm/interp/interpreter.h"

typedef struct {
    vm_value constant;
    uint16_t slot;
    bool is_constant;
} operand;

typedef struct {
    char *items;
    size_t used_bytes, capacity_bytes;
    bool is_on_heap; /* it starts in the scratch arena */
} growing_array;

/* What the latest map to list a slot knows of it. */
typedef struct {
    uint32_t site_serial;
    bool is_dead;
} slot_use;

enum { RECENT_MAPS = 32 };

typedef struct {
    vm_thread *thread;
    vm_method *method;
    vm_trial *trial;
    bc_arena scratch;
    const bc_flow *flow;
    const bc_frames *frames;
    const bc_locals *live; /* NULL before the first loop */

    /* The frame: arguments, the other locals in use, the monitor, then the homes. */
    uint16_t *local_slots;
    uint16_t lock_slot, first_home, frame_slots;

    uint32_t at; /* the instruction being translated */
    operand *stack;
    uint32_t depth;
    bool *is_loop_head;
    bool may_free_early, checks_locking;

    growing_array words, sites, maps, jumps;
    uint32_t *labels; /* by instruction */
    vm_op last_op;
    uint32_t last_word, last_link_site;
    uint32_t recent_maps[RECENT_MAPS]; /* where they start, by hash */
    uint64_t *reference_bits;
    slot_use *slot_uses; /* by slot */
    uint32_t site_serial;

    vm_copy **copies; /* by instruction; NULL unless this is a dry run for a correspondence */
    uint32_t lock_word;
} emitter;

/* Lays out the frame. False if it would have more slots than an operand can name. */
bool emitter_start(emitter *e);
/* Copies the result to the metaspace. */
vm_code *emitter_finish(emitter *e);
void emitter_free(emitter *e);

static inline const bc_instruction *current(const emitter *e)
{
    return &e->flow->instructions[e->at];
}

/* The instruction `distance` further on if only falling through leads there, else NULL. */
const bc_instruction *lookahead(const emitter *e, uint32_t distance);

/* Appends an instruction of `count` words, and gives its first. That is good until the next call. */
vm_word *emit(emitter *e, vm_op op, uint32_t count);
void emit_move(emitter *e, uint16_t to, operand from);
/* Has `*jump`, a field of the instruction that starts at `instruction`, lead to the label `target`. */
void emit_jump(emitter *e, const vm_word *instruction, int32_t *jump, uint32_t target);
void emit_label(emitter *e);
/* Describes the frame for the next instruction. Positions from `first_argument` up are a call's arguments,
 * and with `has_appendix` the top one is a reference that the bytecode does not know of. */
void emit_site(emitter *e, uint32_t first_argument, bool has_appendix);

/* In a dry run: notes that the next instruction is a copy of the current one. */
void note_copy(emitter *e, bool is_negated);

static inline uint16_t home(const emitter *e, uint32_t position)
{
    return (uint16_t)(e->first_home + position);
}

/* `width` is 1 or 2 positions. */
void push(emitter *e, operand value, uint32_t width);
/* The slot that holds the value at `position`. A constant goes home for it. */
uint16_t slot_at(emitter *e, uint32_t position);
void send_home(emitter *e, uint32_t position);
void send_all_home(emitter *e, uint32_t below);
void prepare_to_write(emitter *e, uint16_t local_slot, uint32_t below);

/* Where the current instruction puts a result that replaces the positions from `position` up. When a store
 * follows, that is the local itself. Call `choose` before emit_site, and `commit` after emitting. */
typedef struct {
    uint32_t position, width;
    uint16_t slot;
    uint8_t absorbed; /* following instructions: a store, or a dup and a store */
} destination;

destination choose_destination(emitter *e, uint32_t position, uint32_t width);
void commit_destination(emitter *e, destination to);

/* ---- branches.c ---- */

void find_loop_heads(emitter *e);
/* Translates the current instruction if it branches, or compares for a branch that follows. */
bool translate_branch(emitter *e);

/* ---- translate.c ---- */

/* Translates the current instruction, and moves `at` to the last one that it absorbed. */
void translate_instruction(emitter *e);

#endif
