/* Scalar replacement: an object that nothing else can see is never made. Its fields become values, and an
 * exit to the interpreter builds it from those.
 *
 * A walk in the blocks' order guesses that no candidate escapes, and tracks their fields. If it learns
 * better, it is done again. Until the last, a walk changes only what the next one resets: replacements,
 * virtuals and new phis.
 *
 * A phi of candidates of one shape is an object of its own, which takes over the fields of the one that
 * arrives. That one must not be used again, even by a state. So an object has one name at a time, and two
 * names are two objects. */
#include "vm/compiler/passes/candidates.h"
#include <string.h>

enum { MOST_WALKS = 8 };

/* An object at some point. Once made it does not change, so states can share it. */
typedef struct {
    uint32_t lock_count;
    ir_node *values[MOST_FIELDS]; /* NULL only for a field that this walk has just found */
} snapshot;

/* By object: NULL where it is not yet made, or has been passed to a phi. */
typedef const snapshot **heap;

/* A change to a node that stays, which must wait for the last walk. */
typedef struct {
    ir_node *node;
    ir_op op;
    ir_node *input;
} edit;

typedef struct {
    ir_graph *graph;
    candidates found;
    ir_node *zeros[IR_REF + 1];
    uint32_t *phi_counts; /* by block, before any walk */
    heap *at_start, *at_end;

    /* Of this walk. */
    edit *edits;
    uint32_t edit_count;
    heap now;
    bool owns_heap; /* no other block has it */
    ir_node *node;
} replacer;

/* ---- Snapshots ---- */

static object *object_of(replacer *r, ir_node *value)
{
    value = ir_resolve(value);
    return ir_is_virtual(value) ? &r->found.objects[value->id - r->found.objects[0].stand_in->id] : NULL;
}

static void escape(replacer *r, ir_node *value)
{
    const object *escaping = object_of(r, value);
    if (escaping)
        let_escape(&r->found, escaping->family);
}

/* NULL, after which it escapes, if it has been passed to a phi. */
static const snapshot *look_at(replacer *r, const object *o)
{
    const snapshot *current = r->now[o - r->found.objects];
    if (!current)
        let_escape(&r->found, o->family);
    return current;
}

static void set_snapshot(replacer *r, const object *o, const snapshot *current)
{
    if (!r->owns_heap)
        r->now = memcpy(BC_NEW(r->graph->arena, const snapshot *, r->found.count), r->now,
                        r->found.count * sizeof *r->now);
    r->owns_heap = true;
    r->now[o - r->found.objects] = current;
}

/* Gives a copy for the caller to fill in, which is the object's snapshot from here on. */
static snapshot *change(replacer *r, const object *o, const snapshot *old)
{
    snapshot *copy = BC_NEW(r->graph->arena, snapshot, 1);
    if (old)
        *copy = *old;
    for (uint32_t i = 0; !old && i < o->family->field_count; i++)
        copy->values[i] = r->zeros[ir_type_of(o->family->fields[i].type)];
    set_snapshot(r, o, copy);
    return copy;
}

static ir_node *field_value(const replacer *r, const snapshot *s, uint32_t field, char type)
{
    return s->values[field] ? s->values[field] : r->zeros[ir_type_of(type)];
}

static void describe(ir_node **use, void *data)
{
    replacer *r = data;
    object *o = *use ? object_of(r, *use) : NULL;
    if (!o || o->described_at == r->node || !look_at(r, o))
        return;
    o->described_at = r->node;
    snapshot *current = (snapshot *)look_at(r, o);
    ir_virtual *described = BC_NEW(r->graph->arena, ir_virtual, 1);
    *described = (ir_virtual){.next = r->node->virtuals,
                              .allocation = o->stand_in,
                              .count = o->family->field_count,
                              .fields = o->family->fields,
                              .values = current->values,
                              .lock_count = current->lock_count};
    r->node->virtuals = described;
    for (uint32_t i = 0; i < described->count; i++)
        describe(&described->values[i], r);
}

static void describe_state(replacer *r, ir_node *node)
{
    r->node = node;
    for (ir_state *state = node->state; state; state = state->caller)
        for (uint32_t i = 0; i < state->count; i++)
            describe(&state->values[i], r);
}

/* ---- Nodes ---- */

static void add_edit(replacer *r, ir_node *node, ir_op op, ir_node *input)
{
    *BC_APPEND(r->graph->arena, r->edits, r->edit_count) = (edit){node, op, input};
}

static bool replace_load(replacer *r, ir_node *load, const object *o, const snapshot *current)
{
    char type = load->access.type;
    if (o->stand_in->op == IR_new_array && load->access.offset == GC_ARRAY_LENGTH_OFFSET && type == 'I' &&
        !load->access.has_index) {
        load->replacement = o->stand_in->inputs[0];
        return true;
    }
    uint32_t field = find_field(o->family, load->access);
    if (field == UNTRACKED_FIELD || load->state)
        return false;
    ir_node *value = field_value(r, current, field, type);
    if (type == 'B' || type == 'C' || type == 'S')
        add_edit(r, load, type == 'B' ? IR_i2b : type == 'C' ? IR_i2c : IR_i2s, value);
    else
        load->replacement = value;
    return true;
}

static bool holds_objects(const object *o, const snapshot *current)
{
    for (uint32_t i = 0; i < o->family->field_count; i++)
        if (current->values[i] && current->values[i]->type == IR_REF && !ir_is_zero(current->values[i]))
            return true;
    return false;
}

/* For a node whose first input is the object. False if it needs a real one. */
static bool replace_use(replacer *r, ir_node *node, const object *o, const snapshot *current)
{
    switch (node->op) {
    case IR_load:
        return replace_load(r, node, o, current);
    case IR_class_of:
        node->replacement = ir_new_constant(r->graph, IR_LONG, VM_LONG((intptr_t)o->stand_in->class));
        return true;
    case IR_store: {
        uint32_t field = note_store(&r->found, o->family, node);
        if (field == UNTRACKED_FIELD)
            return false;
        change(r, o, current)->values[field] = ir_resolve(node->inputs[1]);
        break;
    }
    case IR_lock:
        change(r, o, current)->lock_count++;
        break;
    case IR_unlock:
        if (current->lock_count == 0)
            return false;
        change(r, o, current)->lock_count--;
        break;
    case IR_keep_alive:
        if (holds_objects(o, current))
            return false;
        break;
    default:
        return false;
    }
    drop_node(r->graph, node);
    return true;
}

static bool replace_test(replacer *r, ir_node *test)
{
    verdict outcome = verdict_of(test);
    if (outcome == MAY_HOLD || (test->op == IR_guard && outcome == NEVER_HOLDS))
        return false;
    if (test->op == IR_guard)
        drop_node(r->graph, test);
    else
        add_edit(r, test, IR_branch, ir_new_constant(r->graph, IR_INT, VM_INT(outcome == ALWAYS_HOLDS)));
    return true;
}

static void visit(replacer *r, ir_node *node)
{
    node->virtuals = NULL;
    if (ir_is_allocation(node) && node->replacement) {
        change(r, object_of(r, node), NULL);
        return;
    }
    node->replacement = NULL;
    bool uses_objects = false, is_handled = true;
    for (uint32_t i = 0; i < node->input_count; i++) {
        const object *o = object_of(r, node->inputs[i]);
        uses_objects |= o != NULL;
        is_handled &= !o || look_at(r, o);
    }
    if (uses_objects && is_handled) {
        const object *first = object_of(r, node->inputs[0]);
        if (node->op == IR_guard || node->op == IR_branch)
            is_handled = replace_test(r, node);
        else
            is_handled = first && replace_use(r, node, first, look_at(r, first));
    }
    for (uint32_t i = 0; !is_handled && i < node->input_count; i++)
        escape(r, node->inputs[i]);
    if (!node->replacement)
        describe_state(r, node);
}

/* ---- Edges ---- */

/* All at once, as phis are. */
static void pass_to_phis(replacer *r, const ir_block *next, uint32_t edge)
{
    const snapshot *arriving[MOST_OBJECTS];
    const object *receivers[MOST_OBJECTS];
    uint32_t count = 0;
    for (uint32_t p = 0; p < r->phi_counts[next->number]; p++) {
        ir_node *phi = next->phis[p];
        const object *receiver = object_of(r, phi), *giver = object_of(r, phi->inputs[edge]);
        if (!receiver) {
            escape(r, phi->inputs[edge]);
            continue;
        }
        receivers[count] = receiver;
        arriving[count++] = look_at(r, giver);
        set_snapshot(r, giver, NULL);
    }
    for (uint32_t i = 0; i < count; i++)
        set_snapshot(r, receivers[i], arriving[i]);
}

static ir_node *add_field_phi(replacer *r, ir_block *block, ir_node *value)
{
    ir_node *phi = ir_add_phi(r->graph, block, value->type);
    phi->input_count = block->predecessor_count;
    phi->inputs = BC_NEW(r->graph->arena, ir_node *, phi->input_count);
    for (uint32_t i = 0; i < phi->input_count; i++)
        phi->inputs[i] = value;
    return phi;
}

/* Joins the snapshot that an edge brings to the block's own. A field that holds a virtual object cannot be a
 * phi. */
static void join_snapshot(replacer *r, ir_block *block, uint32_t edge, const object *o,
                          const snapshot *arriving)
{
    const snapshot *joined = r->now[o - r->found.objects];
    if (joined->lock_count != arriving->lock_count)
        let_escape(&r->found, o->family);
    for (uint32_t i = 0; i < o->family->field_count; i++) {
        char type = o->family->fields[i].type;
        ir_node *old = field_value(r, joined, i, type), *value = field_value(r, arriving, i, type);
        if (is_same_value(old, value) && old->block != block)
            continue;
        escape(r, old);
        escape(r, value);
        if (old->block == block && old->op == IR_phi) {
            old->inputs[edge] = value;
        } else if (!ir_is_loop_header(block)) {
            snapshot *changed = change(r, o, joined);
            changed->values[i] = add_field_phi(r, block, old);
            changed->values[i]->inputs[edge] = value;
            joined = changed;
        } else {
            r->found.has_learnt = true; /* the loop stores to it, so open_loop will see to it next time */
        }
    }
}

static void join_edge(replacer *r, ir_block *block, uint32_t edge)
{
    heap arriving = r->at_end[block->predecessors[edge]->number];
    for (uint32_t i = 0; i < r->found.count; i++) {
        if (!r->now[i] || (r->now[i] == arriving[i] && !ir_is_loop_header(block)))
            continue;
        if (arriving[i])
            join_snapshot(r, block, edge, &r->found.objects[i], arriving[i]);
        else /* on a back edge */
            let_escape(&r->found, r->found.objects[i].family);
    }
}

/* Only an object that every edge brings gets phis for its fields. */
static void join_edges(replacer *r, ir_block *block)
{
    for (uint32_t edge = 1; edge < block->predecessor_count; edge++)
        for (uint32_t i = 0; i < r->found.count; i++)
            if (r->now[i] && !r->at_end[block->predecessors[edge]->number][i])
                set_snapshot(r, &r->found.objects[i], NULL);
    for (uint32_t edge = 1; edge < block->predecessor_count; edge++)
        join_edge(r, block, edge);
}

/* Makes phis ahead for the fields that the loop may change. */
static void open_loop(replacer *r, ir_block *header)
{
    for (uint32_t i = 0; i < r->found.count; i++) {
        const object *o = &r->found.objects[i];
        if (!r->now[i] || (o->origin->block != header && o->family->last_store < header->number))
            continue;
        snapshot *changed = change(r, o, r->now[i]);
        for (uint32_t field = 0; field < o->family->field_count; field++) {
            ir_node *value = field_value(r, changed, field, o->family->fields[field].type);
            if (!ir_is_virtual(value))
                changed->values[field] = add_field_phi(r, header, value);
        }
    }
}

static void enter(replacer *r, ir_block *block)
{
    block->phi_count = r->phi_counts[block->number];
    r->now = block->number ? r->at_end[block->predecessors[0]->number]
                           : BC_NEW(r->graph->arena, const snapshot *, r->found.count);
    r->owns_heap = false;
    if (ir_is_loop_header(block))
        open_loop(r, block);
    else
        join_edges(r, block);
    r->at_start[block->number] = r->now;
    r->owns_heap = false;
}

static void leave(replacer *r, const ir_block *block)
{
    r->at_end[block->number] = r->now;
    if (block->successor_count != 1)
        return;
    ir_block *next = block->successors[0];
    uint32_t edge = ir_predecessor_index(next, block);
    if (edge == 0 && next->way_in) {
        next->way_in->virtuals = NULL;
        describe_state(r, next->way_in);
    }
    pass_to_phis(r, next, edge);
    r->at_end[block->number] = r->now;
    if (next->number <= block->number) {
        r->now = r->at_start[next->number];
        join_edge(r, next, edge);
    }
}

/* ---- Walks ---- */

/* False if everything escapes. */
static bool walk(replacer *r)
{
    bool has_virtuals = false;
    for (uint32_t i = 0; i < r->found.count; i++) {
        object *o = &r->found.objects[i];
        o->origin->replacement = o->family->escapes ? NULL : o->stand_in;
        o->described_at = NULL;
        has_virtuals |= !o->family->escapes;
    }
    r->found.has_learnt = false;
    r->edit_count = 0;
    for (uint32_t i = 0; i < r->graph->block_count; i++) {
        ir_block *block = r->graph->blocks[i];
        enter(r, block);
        FOR_EACH_NODE(node, block)
            visit(r, node);
        leave(r, block);
    }
    return has_virtuals;
}

static void apply_edit(const replacer *r, edit change)
{
    ir_node *node = change.node;
    if (change.op == IR_branch) {
        ir_node *comparison = ir_new(r->graph, IR_branch, IR_VOID, IR_INPUTS(change.input, r->zeros[IR_INT]));
        comparison->test.condition = IR_NE;
        comparison->block = node->block;
        node->block->end = comparison;
    } else {
        node->op = change.op;
        node->inputs[0] = change.input;
    }
}

bool replace_objects(ir_graph *graph)
{
    replacer r = {.graph = graph, .found.graph = graph};
    if (!find_candidates(&r.found))
        return false;
    for (ir_type type = IR_INT; type <= IR_REF; type++)
        r.zeros[type] = ir_new_constant(graph, type, VM_VOID);
    r.at_start = BC_NEW(graph->arena, heap, graph->block_count);
    r.at_end = BC_NEW(graph->arena, heap, graph->block_count);
    r.phi_counts = BC_NEW(graph->arena, uint32_t, graph->block_count);
    for (uint32_t i = 0; i < graph->block_count; i++)
        r.phi_counts[i] = graph->blocks[i]->phi_count;

    for (uint32_t walks = 1; walk(&r); walks++) {
        if (!r.found.has_learnt) {
            for (uint32_t i = 0; i < r.edit_count; i++)
                apply_edit(&r, r.edits[i]);
            ir_apply_replacements(graph);
            return true;
        }
        for (uint32_t i = 0; walks == MOST_WALKS && i < r.found.count; i++)
            let_escape(&r.found, r.found.objects[i].family);
    }
    return false;
}
