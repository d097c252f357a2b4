/* Frames as persistent data: the locals are a radix tree and the stack is a list.
 *
 * A store copies one path of the tree, so thousands of frames of thousands of locals share nearly all of
 * their memory, and comparing two frames visits only the parts that they do not share. */
#include "bytecode/verify/verifier.h"

enum { FANOUT_BITS = 4, FANOUT = 1 << FANOUT_BITS };

/* NULL stands for a subtree in which all is BC_TOP. A leaf is a node at shift 0. */
typedef struct bc_locals {
    const struct bc_locals *accepts; /* the subtree last found to be assignable to this one */
    bool may_be_uninitialized;
    union {
        bc_type types[FANOUT];
        struct bc_locals *children[FANOUT];
    };
} node;

typedef struct bc_stack {
    const struct bc_stack *below;
    bc_type type;
    bool may_be_uninitialized; /* here or below */
} cell;

static bool is_uninitialized(bc_type type)
{
    return bc_type_is_reference(type) && !bc_type_is_initialized(type);
}

void bc_state_reset(bc_verifier *v)
{
    v->state = (bc_state){.is_set = true};
    for (v->locals_shift = 0; (uint32_t)FANOUT << v->locals_shift < v->flow->code.max_locals;)
        v->locals_shift += FANOUT_BITS;
}

static node *copy_node(const bc_verifier *v, const node *original)
{
    node *copy = BC_NEW(v->arena, node, 1);
    if (original != NULL)
        *copy = *original;
    copy->accepts = NULL;
    return copy;
}

bc_type bc_local_get(const bc_verifier *v, uint32_t local)
{
    const node *n = v->state.locals;
    for (uint32_t shift = v->locals_shift; n != NULL && shift > 0; shift -= FANOUT_BITS)
        n = n->children[(local >> shift) % FANOUT];
    return n != NULL ? n->types[local % FANOUT] : BC_TOP;
}

static void set_slot(bc_verifier *v, uint32_t local, bc_type type)
{
    node **link = &v->state.locals;
    for (uint32_t shift = v->locals_shift;; shift -= FANOUT_BITS) {
        node *copy = *link = copy_node(v, *link);
        copy->may_be_uninitialized |= is_uninitialized(type);
        if (shift == 0) {
            copy->types[local % FANOUT] = type;
            return;
        }
        link = &copy->children[(local >> shift) % FANOUT];
    }
}

/* Overwriting either half of a long or double spoils the other. A second half can be alone, where a long
 * has merged with a double. */
static void spoil_other_half(bc_verifier *v, uint32_t local)
{
    bc_type old = bc_local_get(v, local);
    if (bc_type_is_wide(old))
        set_slot(v, local + 1, BC_TOP);
    else if (old == BC_SECOND_HALF && bc_type_is_wide(bc_local_get(v, local - 1)))
        set_slot(v, local - 1, BC_TOP);
}

void bc_local_set(bc_verifier *v, uint32_t local, bc_type type)
{
    if (bc_local_get(v, local) == type)
        return;
    spoil_other_half(v, local);
    if (bc_type_is_wide(type)) {
        spoil_other_half(v, local + 1);
        set_slot(v, local + 1, BC_SECOND_HALF);
    }
    set_slot(v, local, type);
}

static const cell *new_cell(const bc_verifier *v, const cell *below, bc_type type)
{
    cell *top = BC_NEW(v->arena, cell, 1);
    *top = (cell){below, type, is_uninitialized(type) || (below != NULL && below->may_be_uninitialized)};
    return top;
}

void bc_push_slot(bc_verifier *v, bc_type type)
{
    uint16_t max_stack = v->flow->code.max_stack;
    BC_REQUIRE(v->guard, v->state.depth < max_stack, "The operand stack outgrows its limit of %u", max_stack);
    v->state.stack = new_cell(v, v->state.stack, type);
    v->state.depth++;
}

bc_type bc_pop_slot(bc_verifier *v)
{
    const cell *top = v->state.stack;
    BC_REQUIRE(v->guard, top != NULL, "The operand stack has too few values");
    v->state.stack = top->below;
    v->state.depth--;
    return top->type;
}

void bc_push(bc_verifier *v, bc_type type)
{
    bc_push_slot(v, type);
    if (bc_type_is_wide(type))
        bc_push_slot(v, BC_SECOND_HALF);
}

void bc_reject_operand(bc_verifier *v, const char *expected, bc_type found)
{
    bc_reject(v->guard, "Expected %s on the operand stack but found %s", expected,
              bc_type_describe(&v->types, found));
}

bc_type bc_pop(bc_verifier *v, bc_type expected)
{
    bc_type found = bc_pop_slot(v);
    if (found == BC_SECOND_HALF)
        found = bc_pop_slot(v);
    if (!bc_type_is_assignable(&v->types, found, expected))
        bc_reject_operand(v, bc_type_describe(&v->types, expected), found);
    return found;
}

/* Puts `count` types, topmost first, back on what lay below them. */
static const cell *restack(const bc_verifier *v, const cell *below, const bc_type *types, uint32_t count)
{
    while (count > 0)
        below = new_cell(v, below, types[--count]);
    return below;
}

static node *replace_in_locals(bc_verifier *v, node *n, uint32_t shift, bc_type old, bc_type new)
{
    if (n == NULL || !n->may_be_uninitialized)
        return n;
    node replaced = {0};
    for (uint32_t i = 0; i < FANOUT; i++) {
        if (shift == 0) {
            replaced.types[i] = n->types[i] == old ? new : n->types[i];
            replaced.may_be_uninitialized |= is_uninitialized(replaced.types[i]);
        } else {
            node *child = replaced.children[i] =
                replace_in_locals(v, n->children[i], shift - FANOUT_BITS, old, new);
            replaced.may_be_uninitialized |= child != NULL && child->may_be_uninitialized;
        }
    }
    v->types.steps += FANOUT;
    return memcmp(replaced.children, n->children, sizeof n->children) == 0 ? n : copy_node(v, &replaced);
}

void bc_state_initialize(bc_verifier *v, bc_type uninitialized, bc_type initialized)
{
    v->state.locals = replace_in_locals(v, v->state.locals, v->locals_shift, uninitialized, initialized);
    uint32_t count = 0, searched = 0;
    for (const cell *c = v->state.stack; c != NULL && c->may_be_uninitialized; c = c->below) {
        searched++;
        count = c->type == uninitialized ? searched : count;
    }
    v->types.steps += searched;
    bc_type *types = BC_NEW(v->arena, bc_type, count);
    const cell *rest = v->state.stack;
    for (uint32_t i = 0; i < count; i++, rest = rest->below)
        types[i] = rest->type == uninitialized ? initialized : rest->type;
    v->state.stack = restack(v, rest, types, count);
}

typedef struct {
    bc_verifier *v;
    uint32_t target_pc;
} join;

static _Noreturn void reject_join(const join *j, const char *place, uint32_t slot, bc_type from, bc_type to)
{
    bc_reject(j->v->guard, "%s %u has %s here, but the frame at offset %u has %s", place, slot,
              bc_type_describe(&j->v->types, from), j->target_pc, bc_type_describe(&j->v->types, to));
}

static bc_type join_local(const join *j, uint32_t local, bc_type from, bc_type to)
{
    if (j->v->infers)
        return bc_type_merge(&j->v->types, to, from);
    if (!bc_type_is_assignable(&j->v->types, from, to))
        reject_join(j, "Local", local, from, to);
    return to;
}

static node *join_locals(const join *j, const node *from, node *to, uint32_t shift, uint32_t first)
{
    static const node all_top;
    if (from == to || to == NULL)
        return to;
    from = from != NULL ? from : &all_top;
    if (to->accepts == from)
        return to;
    node joined = *to;
    for (uint32_t i = 0; i < FANOUT; i++) {
        if (shift > 0)
            joined.children[i] =
                join_locals(j, from->children[i], to->children[i], shift - FANOUT_BITS, first + (i << shift));
        else if (from->types[i] != to->types[i])
            joined.types[i] = join_local(j, first + i, from->types[i], to->types[i]);
    }
    j->v->types.steps += FANOUT;
    if (memcmp(joined.children, to->children, sizeof to->children) != 0)
        to = copy_node(j->v, &joined);
    to->accepts = from;
    return to;
}

static bc_type join_stack_slot(const join *j, uint32_t slot, bc_type from, bc_type to)
{
    bc_types *types = &j->v->types;
    bc_type joined = j->v->infers ? bc_type_merge(types, to, from) : to;
    /* A reference may not decay to top, so that all paths agree on where the stack's references are. */
    bool fits = joined == BC_TOP ? !j->v->infers && !bc_type_is_reference(from)
                                 : j->v->infers || bc_type_is_assignable(types, from, to);
    if (!fits)
        reject_join(j, "Stack slot", slot, from, to);
    return joined;
}

static const cell *join_stacks(const join *j, const cell *from, const cell *to, uint32_t depth)
{
    uint32_t count = 0, searched = 0; /* down to the deepest slot that changes; down to the shared part */
    for (const cell *a = from, *b = to; a != b; a = a->below, b = b->below) {
        searched++;
        count = join_stack_slot(j, depth - searched, a->type, b->type) != b->type ? searched : count;
    }
    j->v->types.steps += searched;
    bc_type *types = BC_NEW(j->v->arena, bc_type, count);
    for (uint32_t i = 0; i < count; i++, from = from->below, to = to->below)
        types[i] = bc_type_merge(&j->v->types, to->type, from->type);
    return restack(j->v, to, types, count);
}

bool bc_state_flow_to(bc_verifier *v, uint32_t instruction)
{
    const join j = {v, v->flow->instructions[instruction].pc};
    bc_state *entry = &v->entries[instruction], old = *entry;
    if (!old.is_set) {
        BC_REQUIRE(v->guard, v->infers, "There is no stack map frame for the target at offset %u",
                   j.target_pc);
        *entry = v->state;
        return true;
    }
    BC_REQUIRE(v->guard, v->state.depth == old.depth,
               "The operand stack has %u slots here, but %u at offset %u", v->state.depth, old.depth,
               j.target_pc);
    entry->locals = join_locals(&j, v->state.locals, old.locals, v->locals_shift, 0);
    entry->stack = join_stacks(&j, v->state.stack, old.stack, old.depth);
    entry->this_is_uninitialized |= v->state.this_is_uninitialized;
    bool flag_changed = entry->this_is_uninitialized != old.this_is_uninitialized;
    BC_REQUIRE(v->guard, v->infers || !flag_changed,
               "The frame at offset %u forgets that this is uninitialized", j.target_pc);
    return flag_changed || entry->locals != old.locals || entry->stack != old.stack;
}
