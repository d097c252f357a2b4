/* Splitting and joining paths: where blocks, phis and loops come from. */
#include "vm/compiler/builder/builder.h"
#include <string.h>

typedef struct open_loop {
    ir_block *header;
    ir_node **phis; /* by place in the frame; NULL for what the loop does not change */
} open_loop;

static path *suspend(builder *b, path **list, uint32_t count, ir_node *const *values)
{
    path *made = bc_arena_allocate(b->arena, sizeof(path) + count * sizeof(ir_node *));
    *made = (path){*list,     b->block, b->frequency,
                   b->memory, count,    memcpy(made + 1, values, count * sizeof(ir_node *))};
    b->block = NULL;
    return *list = made;
}

void suspend_with(builder *b, path **list, ir_node *result)
{
    suspend(b, list, 1, &result);
}

ir_node *resume(builder *b, const path *one)
{
    b->block = one->block;
    b->frequency = one->frequency;
    b->memory = one->memory;
    return one->values[0];
}

ir_node *end_block(builder *b, ir_op op, uint32_t input_count, ir_node *const *inputs)
{
    ir_node *end = b->block->end = ir_new(b->graph, op, IR_VOID, input_count, inputs);
    end->block = b->block;
    b->block = NULL;
    return end;
}

void start_successor(builder *b, ir_block *from, double frequency)
{
    b->frequency = frequency;
    b->block = ir_new_block(b->graph, from, frequency);
    ir_add_edge(b->graph, from, b->block);
}

static void jump_to(builder *b, ir_block *target)
{
    ir_add_edge(b->graph, b->block, target);
    end_block(b, IR_jump, 0, NULL);
}

static void add_input(builder *b, ir_node *phi, ir_node *input)
{
    *BC_APPEND(b->arena, phi->inputs, phi->input_count) = input;
}

static ir_node *merge_values(builder *b, const path *paths, uint32_t index)
{
    const path *other = paths;
    while (other && other->values[index] == paths->values[index])
        other = other->next;
    if (!other)
        return paths->values[index];
    ir_node *phi = ir_add_phi(b->graph, b->block, paths->values[index]->type);
    for (const path *p = paths; p; p = p->next)
        add_input(b, phi, p->values[index]);
    if (phi->type == IR_REF)
        learn_of_phi(b, phi);
    return phi;
}

/* Leaves the merged values in the first path. */
ir_node *join(builder *b, path *paths)
{
    if (!paths->next)
        return resume(b, paths);
    ir_block *dominator = paths->block;
    double frequency = 0;
    for (const path *p = paths; p; p = p->next) {
        dominator = ir_common_dominator(dominator, p->block);
        frequency += p->frequency;
    }
    ir_block *merged = ir_new_block(b->graph, dominator, frequency);
    forget_memory(b);
    uint32_t unknown = b->memory.versions[0];
    b->memory = paths->memory;
    for (const path *p = paths; p; p = p->next) {
        b->block = p->block;
        jump_to(b, merged);
        for (uint32_t alias = 0; alias < IR_ALIASES; alias++)
            b->memory.versions[alias] =
                p->memory.versions[alias] == b->memory.versions[alias] ? p->memory.versions[alias] : unknown;
    }
    b->block = merged;
    b->frequency = frequency;
    for (uint32_t i = 0; i < paths->count; i++)
        paths->values[i] = merge_values(b, paths, i);
    return paths->values[0];
}

static void go_round(builder *b, const open_loop *loop, uint32_t instruction)
{
    add(b, IR_poll, IR_VOID, 0, NULL)->state = state_at_label(b, instruction);
    for (uint32_t i = 0; i < b->scope->top; i++)
        if (loop->phis[i])
            add_input(b, loop->phis[i], b->scope->values[i]);
    jump_to(b, loop->header);
}

/* Ways to a return stay apart, so that the caller can see which constant each gives. */
static bool returns_at_once(builder *b, uint32_t instruction)
{
    scope *s = b->scope;
    if (!(bc_traits(&s->plan->flow->instructions[instruction]) & BC_RETURNS) || is_synchronized(method_of(b)))
        return false;
    uint32_t top = s->top;
    build_return(b);
    s->top = top;
    return true;
}

void go_to(builder *b, uint32_t instruction)
{
    scope *s = b->scope;
    uint32_t block = s->plan->block_of[instruction];
    if (s->loops[block] && s->plan->vertices[block].position <= s->position) {
        go_round(b, s->loops[block], instruction);
    } else if (!returns_at_once(b, instruction)) {
        path *arrival = suspend(b, &s->pending[block], s->top, s->values);
        for (uint32_t local = 0; local < s->plan->local_count; local++)
            if (!plan_has_local(s->plan, s->plan->live, instruction, local))
                arrival->values[local] = NULL;
    }
}

/* What the loop will do is not known yet, so it gets a phi for all that it might change. */
static void open_loop_at(builder *b, uint32_t block)
{
    scope *s = b->scope;
    const plan_block *planned = &s->plan->blocks[block];
    open_loop *loop = s->loops[block] = BC_NEW(b->arena, open_loop, 1);
    ir_block *header = ir_new_block(b->graph, b->block, b->frequency *= planned->trips);
    *loop = (open_loop){header, BC_NEW(b->arena, ir_node *, s->top)};
    if (!has_failed_at(b, planned->first, FAILED_HOIST)) {
        header->way_in = ir_new(b->graph, IR_exit, IR_VOID, 0, NULL);
        header->way_in->state = state_at_label(b, planned->first);
        header->way_in->blame = blame_at(b, planned->first, FAILED_HOIST);
    }
    jump_to(b, header);
    b->block = header;
    forget_memory(b);
    if (s->plan->method->name[0] == '<')
        forget_immutable(b);
    for (uint32_t i = 0; i < s->top; i++) {
        bool may_change =
            i < s->plan->local_count ? plan_has_local(s->plan, planned->assigned, 0, i) : i >= s->stack_base;
        if (s->values[i] && may_change) {
            loop->phis[i] = ir_add_phi(b->graph, header, s->values[i]->type);
            add_input(b, loop->phis[i], s->values[i]);
            s->values[i] = loop->phis[i];
        }
    }
}

void enter_block(builder *b, uint32_t block)
{
    scope *s = b->scope;
    path *paths = s->pending[block];
    s->pending[block] = NULL;
    join(b, paths);
    s->top = paths->count;
    memcpy(s->values, paths->values, s->top * sizeof(ir_node *));
    if (s->plan->vertices[block].is_header)
        open_loop_at(b, block);
}
