/* The walk over a method's blocks, from its start, from a loop, or inlined. */
#include "vm/compiler/builder/builder.h"
#include "vm/threads/thread.h"

const method_plan *plan_for(builder *b, vm_method *method)
{
    for (const method_plan *plan = b->plans; plan; plan = plan->next)
        if (plan->method == method)
            return plan;
    method_plan *plan = plan_method(b->arena, b->thread, method);
    if (plan) {
        plan->next = b->plans;
        b->plans = plan;
    }
    return plan;
}

static scope *open_scope(builder *b, const method_plan *plan, ir_state *caller_state)
{
    const bc_code code = bc_member_code(plan->method->source);
    uint32_t stack_base = plan->local_count + 1;
    scope *s = BC_NEW(b->arena, scope, 1);
    *s = (scope){.caller = b->scope,
                 .caller_state = caller_state,
                 .plan = plan,
                 .depth = b->scope ? b->scope->depth + 1 : 0,
                 .values = BC_NEW(b->arena, ir_node *, stack_base + code.max_stack + 1),
                 .stack_base = stack_base,
                 .top = stack_base,
                 .pending = BC_NEW(b->arena, path *, plan->block_count),
                 .loops = BC_NEW(b->arena, struct open_loop *, plan->block_count)};
    b->graph->bytecode_bytes += code.bytes.length;
    return b->scope = s;
}

/* Builds the blocks between two positions of the plan's order that any path leads to. */
static void walk(builder *b, uint32_t from, uint32_t to)
{
    scope *s = b->scope;
    for (s->position = from; s->position < to; s->position++) {
        uint32_t block = s->plan->order[s->position], end = s->plan->blocks[block].end;
        if (!s->pending[block])
            continue;
        if (gc_stop_requested(b->thread->mutator))
            gc_safepoint(b->thread->mutator);
        enter_block(b, block);
        for (s->at = s->plan->blocks[block].first; b->block && s->at < end; s->at++) {
            s->top_before = s->top;
            s->state_before = NULL;
            build_instruction(b);
        }
        if (b->block)
            go_to(b, end);
    }
}

static void walk_from_start(builder *b, ir_node **arguments)
{
    const vm_method *method = method_of(b);
    for (uint32_t i = 0, local = 0; i < method->argument_count; local += 1 + is_wide(arguments[i++]->type))
        b->scope->values[local] = arguments[i];
    if (is_synchronized(method)) {
        *method_monitor(b) =
            method_is_static(method) ? object_constant(b, method->owner->mirror) : arguments[0];
        ir_state *state = state_at(b, 0, method->code->words + b->scope->plan->code.lock_word);
        state->lock_count--;
        lock(b, *method_monitor(b), state);
    }
    go_to(b, 0);
    walk(b, 0, b->scope->plan->order_count);
}

path *build_inlined(builder *b, const method_plan *plan, ir_node **arguments, ir_state *caller_state,
                    path **returns)
{
    scope *inlined = open_scope(b, plan, caller_state);
    inlined->returns = *returns;
    walk_from_start(b, arguments);
    b->scope = inlined->caller;
    *returns = inlined->returns;
    return inlined->throws;
}

static ir_node *add_parameter(builder *b, ir_type type, uint32_t number)
{
    ir_node *parameter = add(b, IR_parameter, type, 0, NULL);
    parameter->parameter = number;
    return parameter;
}

static void build_from_start(builder *b)
{
    vm_method *method = method_of(b);
    ir_node **arguments = BC_NEW(b->arena, ir_node *, method->argument_count);
    uint32_t count = 0;
    if (!method_is_static(method)) {
        vm_class *class = class_is_interface(method->owner) ? NULL : method->owner;
        arguments[count++] =
            learn(b, add_parameter(b, IR_REF, 0), (ir_fact){.class = class, .is_non_null = true});
    }
    FOR_EACH_PARAMETER(type, method->descriptor) {
        arguments[count] = declared_as(b, add_parameter(b, ir_type_of(*type), count), type, method->owner);
        count++;
    }
    walk_from_start(b, arguments);
}

/* ---- Entry in the middle of a loop ---- */

static ir_node *take_slot(builder *b, ir_type type, uint16_t slot)
{
    ir_graph *graph = b->graph;
    *BC_APPEND(b->arena, graph->entry_slots, graph->entry_slot_count) = slot;
    return add_parameter(b, type, graph->entry_slot_count - 1);
}

/* A live local has the type of the instruction that will read it. */
static void take_frame(builder *b, uint32_t at)
{
    const method_plan *plan = b->scope->plan;
    for (ir_type type = IR_INT; type <= IR_REF; type++) {
        const uint64_t *live = plan_liveness(b->arena, plan, BC_OP_iload + (type - IR_INT));
        for (uint32_t local = 0; local < plan->local_count; local++)
            if (plan_has_local(plan, live, at, local))
                b->scope->values[local] = take_slot(b, type, plan->code.local_slots[local]);
    }
    if (is_synchronized(plan->method))
        *method_monitor(b) = take_slot(b, IR_REF, plan->code.lock_slot);
}

/* Each loop around the entry has the rest of its current trip built first, and is then built whole. So it is
 * entered only by its header. */
static bool build_from_loop(builder *b, uint32_t word)
{
    const method_plan *plan = b->scope->plan;
    uint32_t at = plan->flow->instruction_count - 1;
    while (plan->code.labels[at] != word)
        at--;
    if (bc_frames_depth(plan->code.frames, at) != 0)
        return false;
    take_frame(b, at);
    go_to(b, at);
    const order_vertex *entry = &plan->vertices[plan->block_of[at]];
    uint32_t from = entry->position;
    for (uint32_t header = entry->outer_header; header != ORDER_NONE;
         header = plan->vertices[header].outer_header) {
        const order_vertex *loop = &plan->vertices[header];
        walk(b, from, loop->loop_end);
        walk(b, loop->position, loop->loop_end);
        from = loop->loop_end;
    }
    walk(b, from, plan->order_count);
    return b->graph->entry_slot_count <= MOST_ARGUMENTS;
}

bool build_graph(ir_graph *graph, vm_thread *thread, uint32_t loop_word, bool is_cautious)
{
    builder b = {graph, graph->arena, thread, .is_cautious = is_cautious, .frequency = 1};
    const method_plan *plan = plan_for(&b, graph->method);
    if (!plan)
        return false;
    b.block = ir_new_block(graph, NULL, 1);
    forget_memory(&b);
    mention(&b, graph->method->owner);
    open_scope(&b, plan, NULL);
    if (!loop_word)
        build_from_start(&b);
    else if (!build_from_loop(&b, loop_word))
        return false;
    ir_order_blocks(graph);
    return hand_over_constants(&b);
}
