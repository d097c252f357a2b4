#include "vm/compiler/passes/candidates.h"

static family *family_of(const candidates *c, const ir_node *node)
{
    family *found = c->family_of[node->id];
    while (found && found->merged_into)
        found = c->family_of[node->id] = found->merged_into;
    return found;
}

void let_escape(candidates *c, family *escaping)
{
    if (escaping && !escaping->escapes)
        c->has_learnt = escaping->escapes = true;
}

static bool is_candidate(const ir_node *node)
{
    if (node->op == IR_new_array)
        return ir_is_constant(node->inputs[0]) && (uint32_t)node->inputs[0]->constant.i <= MOST_FIELDS;
    return node->op == IR_new && !node->class->has_finalizer && node->class->strength == GC_STRONG;
}

static bool have_one_shape(const ir_node *a, const ir_node *b)
{
    return a->class == b->class && (a->op == IR_new || is_same_value(a->inputs[0], b->inputs[0]));
}

static bool find_allocations(candidates *c)
{
    for (uint32_t i = 0; i < c->graph->block_count; i++) {
        FOR_EACH_NODE(node, c->graph->blocks[i]) {
            if (!is_candidate(node))
                continue;
            if (!c->family_of)
                c->family_of = BC_NEW(c->graph->arena, family *, c->graph->node_count);
            c->family_of[node->id] = BC_NEW(c->graph->arena, family, 1);
            c->family_of[node->id]->allocation = node;
        }
    }
    return c->family_of != NULL;
}

static void join_inputs(candidates *c, const ir_node *phi)
{
    family *joined = family_of(c, phi);
    for (uint32_t i = 0; i < phi->input_count; i++) {
        family *other = family_of(c, phi->inputs[i]);
        if (!joined || !other || !have_one_shape(joined->allocation, other->allocation)) {
            let_escape(c, joined);
            let_escape(c, other);
        } else if (other != joined) {
            joined->escapes |= other->escapes;
            other->merged_into = joined;
        }
    }
}

static void find_families(candidates *c)
{
    for (uint32_t i = 0; i < c->graph->block_count; i++)
        for (uint32_t p = 0; p < c->graph->blocks[i]->phi_count; p++) {
            const ir_node *phi = c->graph->blocks[i]->phis[p];
            c->family_of[phi->id] = c->family_of[phi->inputs[0]->id];
        }
    for (uint32_t i = 0; i < c->graph->block_count; i++)
        for (uint32_t p = 0; p < c->graph->blocks[i]->phi_count; p++)
            join_inputs(c, c->graph->blocks[i]->phis[p]);
}

static uint32_t bytes_of(char type)
{
    return type == 'Z' || type == 'B'   ? 1
           : type == 'C' || type == 'S' ? 2
           : type == 'J' || type == 'D' ? 8
                                        : 4;
}

static bool is_plain_access(const ir_node *allocation, ir_access access)
{
    if (access.has_index || access.is_ordered || access.is_pinned || access.alias == IR_ALIAS_UNKNOWN ||
        access.type == 'P')
        return false;
    if (allocation->op == IR_new)
        return access.offset >= (int32_t)sizeof(gc_object) &&
               access.offset < (int32_t)allocation->class->instance_bytes;
    const gc_layout *layout = allocation->class->layout;
    uint32_t distance = access.offset - layout->base_bytes;
    return bytes_of(access.type) == layout->element_bytes && distance % layout->element_bytes == 0 &&
           distance / layout->element_bytes < (uint32_t)allocation->inputs[0]->constant.i;
}

uint32_t find_field(const family *f, ir_access access)
{
    if (!is_plain_access(f->allocation, access))
        return UNTRACKED_FIELD;
    for (uint32_t i = 0; i < f->field_count; i++) {
        char type = f->fields[i].type;
        if (f->fields[i].offset == access.offset)
            return bytes_of(type) == bytes_of(access.type) && ir_type_of(type) == ir_type_of(access.type)
                       ? i
                       : UNTRACKED_FIELD;
    }
    return f->field_count;
}

uint32_t note_store(candidates *c, family *f, const ir_node *store)
{
    uint32_t field = find_field(f, store->access);
    if (field == UNTRACKED_FIELD || store->inputs[1]->type != ir_type_of(store->access.type)) {
        let_escape(c, f);
        return UNTRACKED_FIELD;
    }
    c->has_learnt |= field == f->field_count || store->block->number > f->last_store;
    if (field == f->field_count)
        *BC_APPEND(c->graph->arena, f->fields, f->field_count) = store->access;
    if (store->block->number > f->last_store)
        f->last_store = store->block->number;
    return field;
}

static bool may_take_virtual(const ir_node *node)
{
    return only_inspects(node) || node->op == IR_lock || node->op == IR_unlock || node->op == IR_keep_alive;
}

/* Finds at a glance most of what the walks would. It goes backwards, as a holder mostly escapes after it is
 * filled. */
static void screen_block(candidates *c, const ir_block *block)
{
    for (uint32_t i = block->node_count + 1; i-- > 0;) {
        const ir_node *node = i == block->node_count ? block->end : block->nodes[i];
        if (node->op == IR_store) {
            family *holder = family_of(c, node->inputs[0]);
            if (holder && !holder->escapes)
                note_store(c, holder, node);
            if (holder ? holder->escapes : node->inputs[0]->op != IR_load)
                let_escape(c, family_of(c, node->inputs[1]));
        } else if (!may_take_virtual(node)) {
            for (uint32_t n = 0; n < node->input_count; n++)
                let_escape(c, family_of(c, node->inputs[n]));
        }
    }
}

static void add_object(candidates *c, ir_node *origin)
{
    family *f = family_of(c, origin);
    if (!f || f->escapes)
        return;
    if (c->count == MOST_OBJECTS) {
        let_escape(c, f);
        return;
    }
    const ir_node *model = f->allocation;
    ir_node *stand_in = ir_new(c->graph, model->op, IR_REF, model->input_count, model->inputs);
    stand_in->class = model->class;
    *BC_APPEND(c->graph->arena, c->objects, c->count) = (object){origin, stand_in, f, NULL};
}

bool find_candidates(candidates *c)
{
    if (!find_allocations(c))
        return false;
    find_families(c);
    for (uint32_t i = c->graph->block_count; i-- > 0;)
        screen_block(c, c->graph->blocks[i]);
    for (uint32_t i = 0; i < c->graph->block_count; i++) {
        const ir_block *block = c->graph->blocks[i];
        for (uint32_t p = 0; p < block->phi_count; p++)
            add_object(c, block->phis[p]);
        FOR_EACH_NODE(node, block)
            add_object(c, node);
    }
    return c->count > 0;
}
