/* What the back end's files share.
 *
 * Registers are allocated in one forward walk. A value that ever has to leave its register is stored once,
 * where it is defined, in a slot of its own. So a value that is live and in no register is in its slot, and a
 * slot of a live value is always right. The walk is made twice: first to choose, and so learn which values
 * are spilled; then, block by block in any order, to repeat the choices and emit the code. */
#ifndef VM_COMPILER_BACKEND_BACKEND_H
#define VM_COMPILER_BACKEND_BACKEND_H

#include "vm/compiler/backend/generate.h"
#include <string.h>

/* Registers below the first floating one are general. */
enum { FIRST_FLOAT_REGISTER = 16, NO_REGISTER = REGISTER_COUNT, REGISTER_ARGUMENTS = 8 };
typedef uint32_t register_set;

typedef struct {
    uint8_t kind; /* IN_REGISTER, IN_SLOT or IN_CONSTANT */
    uint32_t index;
    const ir_node *constant;
} location;

typedef struct {
    location to, from;
} move;

/* A node's id is the index of its value. A position counts nodes in the graph's order. */
typedef struct {
    ir_node *node;
    uint32_t *wanted; /* the positions, other than in cold blocks, at which it should be in a register */
    uint32_t wanted_count;
    uint32_t start, end; /* positions between which it may be live */
    uint32_t last_use;   /* in the block being walked: twice its position, plus 1 if a state uses it there */
    uint32_t slot;
    ir_node *phi; /* one that it flows into */
    uint8_t reg, hint;
    bool is_spilled;
} value;

typedef struct {
    uint32_t first, last; /* positions */
    uint64_t *live_in;    /* without its phis */
    value *entry[REGISTER_COUNT], *exit[REGISTER_COUNT];
    uint32_t first_choice;
    uint32_t label;
    bool is_cold;
} block_info;

typedef struct {
    ir_graph *graph;
    bc_arena *arena;
    const constant_object_place *objects;

    value *values;
    block_info *blocks;
    uint32_t value_count, set_words, slot_count;
    /* Twice the value's id, plus 1 if it is the state's; for each position, from use_starts[position] on. */
    uint32_t *uses, *use_starts, use_count;
    bool has_calls;

    /* The walk. */
    value *registers[REGISTER_COUNT];
    uint64_t *live, *live_out;
    uint8_t *choices;
    uint32_t choice_count, next_choice;
    const ir_block *next_block;  /* in the layout */
    struct assembler *assembler; /* NULL in the first walk */

    /* What sites.c has gathered. */
    compiled_site *sites;
    compiled_scope *scopes;
    site_datum *data;
    vm_value *constants;
    uint32_t site_count, scope_count, datum_count, constant_count;
    bool is_too_large;
} backend;

/* ---- liveness.c ---- */

void find_liveness(backend *g);
void find_live_out(const backend *g, const ir_block *block, uint64_t *set);
/* The first position from this one on at which it is wanted, or UINT32_MAX. */
uint32_t next_wanted(const value *v, uint32_t position);
void assign_slots(backend *g);

/* ---- registers.c and edges.c ---- */

void walk_block(backend *g, ir_block *block);
location location_of(const backend *g, const ir_node *node);
/* Decides what is in each register as a block begins. Its predecessors have been walked, but for back edges.
 */
void choose_entry(backend *g, const ir_block *block);
/* The block to jump to instead of one that would only jump on. */
const ir_block *destination_of(const backend *g, const ir_block *block);
void emit_edge(backend *g, const ir_block *from);
/* As if all were read before any is written. The list is used up. */
void emit_moves(backend *g, move *moves, uint32_t count);

/* ---- sites.c ---- */

/* Describes the registers and slots as they are now. Until the code is packed, the site's offsets are the
 * assembler's position and label. The result is good until the next call. */
compiled_site *add_site(backend *g, const ir_node *node, uint32_t position);
compiled_code *pack_code(backend *g);

/* ---- The machine's folder ---- */

extern const register_set allocatable_registers, registers_kept_by_c;
extern const uint8_t argument_registers[REGISTER_ARGUMENTS], swap_register;

/* Whether it can use this input where it is, if that is a constant; or else wherever it is. */
bool machine_takes_constant(const ir_node *node, uint32_t input);
bool machine_takes_any_place(const ir_node *node);

struct assembler *assembler_create(bc_arena *arena);
uint32_t assembler_new_label(struct assembler *a);
uint32_t assembler_size(const struct assembler *a);
uint32_t assembler_offset_of(const struct assembler *a, uint32_t position);
uint32_t assembler_offset_of_label(const struct assembler *a, uint32_t target);

void machine_prologue(backend *g);
void machine_begin_block(backend *g, const ir_block *block);
void machine_move(backend *g, location to, location from);
/* The output may share a register with an input. It is written last, after any site. */
void machine_node(backend *g, const ir_node *node, const location *inputs, uint8_t output);

static inline bool set_has(const uint64_t *set, uint32_t member)
{
    return set[member / 64] >> member % 64 & 1;
}

static inline void set_add(uint64_t *set, uint32_t member)
{
    set[member / 64] |= UINT64_C(1) << member % 64;
}

static inline void set_remove(uint64_t *set, uint32_t member)
{
    set[member / 64] &= ~(UINT64_C(1) << member % 64);
}

static inline uint32_t set_next(const uint64_t *set, uint32_t words, uint32_t from)
{
    for (uint32_t word = from / 64; word < words; word++, from = 0)
        if (set[word] >> from % 64)
            return word * 64 + from % 64 + (uint32_t)__builtin_ctzll(set[word] >> from % 64);
    return UINT32_MAX;
}

#define FOR_EACH_MEMBER(id, g, set)                                        \
    for (uint32_t id = set_next(set, (g)->set_words, 0); id != UINT32_MAX; \
         id = set_next(set, (g)->set_words, id + 1))

static inline location in_register(uint8_t reg)
{
    return (location){.kind = IN_REGISTER, .index = reg};
}

static inline location in_slot(const value *v)
{
    return (location){.kind = IN_SLOT, .index = v->slot};
}

static inline bool is_same_place(location a, location b)
{
    return a.kind == b.kind && a.index == b.index && a.kind != IN_CONSTANT;
}

static inline register_set registers_for(ir_type type)
{
    register_set general = (1u << FIRST_FLOAT_REGISTER) - 1;
    return allocatable_registers & (ir_is_floating(type) ? ~general : general);
}

/* With the return address, a frame is a multiple of 16 bytes. */
static inline uint32_t frame_words(const backend *g)
{
    return (1 + g->slot_count) | 1;
}

#endif
