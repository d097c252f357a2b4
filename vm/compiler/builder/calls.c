/* Calls whose target is known, and the choice of which to inline. */
#include "vm/code/trial.h"
#include "vm/compiler/builder/builder.h"
#include "vm/compiler/runtime/history.h"
#include "vm/early_free/early_free.h"
#include "vm/interp/interpreter.h"
#include "vm/interp/trivial.h"

/* Sizes are in bytes of bytecode, and budgets in nodes. */
enum {
    TINY_BYTES = 12,
    SMALL_BYTES = 35,
    HOT_BYTES = 325,
    LARGE_CODE_BYTES = 2000, /* of machine code: a method that came to more is not compiled a second time */
    USUAL_BUDGET = 1500,
    MOST_NODES = 6000,
    MOST_BYTES = 24000,
    USUAL_DEPTH = 12,
    MOST_DEPTH = 40,
    MOST_FRAME_SLOTS =
        400, /* so that all the frames of an exit fit in the slack of the interpreter's stack */
};

static uint32_t recursion_of(const builder *b, const vm_method *target)
{
    uint32_t count = 0;
    for (const scope *s = b->scope; s; s = s->caller)
        count += s->plan->method == target;
    return count;
}

/* A chain of method handles is many frames of little code, which would use up the depth. */
static uint32_t chosen_depth(const builder *b)
{
    uint32_t count = 0;
    for (const scope *s = b->scope; s->caller; s = s->caller)
        count += !method_demands_inlining(s->plan->method);
    return count;
}

/* An intrinsic is quicker than its method's bytecode, unless the library expects that to fold away. */
static bool may_inline(const builder *b, const vm_method *target)
{
    return method_kept_code(target) && (!target->intrinsic || method_demands_inlining(target)) &&
           target->frame_slots <= MOST_FRAME_SLOTS && b->scope->depth < MOST_DEPTH &&
           b->graph->node_count < MOST_NODES && b->graph->bytecode_bytes < MOST_BYTES &&
           !method_shuns_inlining(target);
}

/* The larger the callee, and the more that has been built already, the more often the call must run. */
static bool should_inline(const builder *b, const vm_method *target, double frequency)
{
    if (frequency == 0 || !may_inline(b, target))
        return false;
    if (method_demands_inlining(target))
        return true;
    uint32_t bytes = bc_member_code(target->source).bytes.length, recursion = recursion_of(b, target);
    if (bytes <= TINY_BYTES && !recursion)
        return frequency > 0.001 || target->name[0] == '<';
    if (bytes > HOT_BYTES || recursion > (bytes <= SMALL_BYTES ? 1 : 0) ||
        (b->scope->depth >= USUAL_DEPTH && chosen_depth(b) >= USUAL_DEPTH) ||
        history_code_bytes(target) > LARGE_CODE_BYTES)
        return false;
    double fullness = (double)b->graph->node_count / USUAL_BUDGET;
    if (frequency > 4)
        return fullness < 2;
    return frequency > (bytes <= SMALL_BYTES ? 0.02 : 0.2) + fullness * fullness * bytes / 100;
}

static bool is_trivial(const vm_method *target)
{
    return target->source && !method_is_static(target) && !is_synchronized(target) &&
           (method_gotten_field(target) || method_is_empty(target) ||
            method_is_default_constructor(target)) &&
           !native_replaces(target);
}

bool is_worth_knowing(builder *b, vm_method *target, double share)
{
    return is_trivial(target) || target->intrinsic || should_inline(b, target, b->frequency * share);
}

static ir_state *state_in(builder *b, call_site *call)
{
    if (!call->state)
        call->state = state_at(b, b->scope->at, call->words);
    return call->state;
}

/* Until an exception has come this way, one that has to be handled takes the frame to the interpreter. */
static ir_node *add_call(builder *b, call_site *call, ir_node *method, const vm_method *declared)
{
    call->arguments[call->count] = method;
    ir_node *node = add(b, IR_call, call->result_type, call->count + 1, call->arguments);
    node->state = state_in(b, call);
    node->blame = blame_at(b, b->scope->at, FAILED_CALL);
    if (declared)
        declared_as(b, node, descriptor_result(declared->descriptor), declared->owner);
    if (!(node->only_reads = call->only_reads))
        forget_memory(b);
    ir_node *result = node->type == IR_VOID ? NULL : node;
    if (!node->state->handles_throws || !has_failed(b, FAILED_CALL)) {
        suspend_with(b, &call->returns, result);
        return node;
    }
    double frequency = b->frequency;
    end_block(b, IR_catching, 0, NULL);
    start_successor(b, node->block, frequency);
    suspend_with(b, &call->returns, result);
    start_successor(b, node->block, frequency / 100);
    throw_here(b, add(b, IR_catch, IR_REF, 0, NULL));
    return node;
}

void call_address(builder *b, call_site *call, ir_node *method, const vm_method *declared)
{
    add_call(b, call, method, declared);
}

void call_without_inlining(builder *b, call_site *call, vm_method *target)
{
    add_call(b, call, address_constant(b, target), target)->intrinsic = target->intrinsic;
}

static void build_trivial(builder *b, call_site *call, const vm_method *target)
{
    const vm_field *field = method_gotten_field(target);
    if (method_is_default_constructor(target))
        construct_object(b, call->arguments[0]);
    suspend_with(b, &call->returns, field ? load_field(b, field, call->arguments[0]) : NULL);
}

/* The targets of method handles need not have quite the types that their calls have. */
static bool fits(const call_site *call, const vm_method *target)
{
    uint32_t count = !method_is_static(target);
    FOR_EACH_PARAMETER(type, target->descriptor)
        if (count >= call->count || call->arguments[count++]->type != ir_type_of(*type))
            return false;
    return call->result_type == ir_type_of(target->result_type);
}

void call_method(builder *b, call_site *call, vm_method *target)
{
    if (method_is_handle_primitive(target)) {
        call_handle_primitive(b, call, target);
        return;
    }
    const method_plan *plan = NULL;
    if (!fits(call, target)) {
        call_address(b, call, address_constant(b, target), NULL);
    } else if (build_intrinsic(b, call, target)) {
        return;
    } else if (is_trivial(target)) {
        build_trivial(b, call, target);
    } else if (should_inline(b, target, b->frequency) && (plan = plan_for(b, target))) {
        path *throws = build_inlined(b, plan, call->arguments, state_in(b, call), &call->returns);
        if (throws)
            throw_here(b, join(b, throws));
    } else {
        call_without_inlining(b, call, target);
    }
}

/* A loop's test has two copies, and the second has seen more. */
static const vm_dispatch *dispatch_of(const builder *b)
{
    const vm_copy *copy = b->scope->plan->code.copies[b->scope->at];
    if (copy->next && instruction_is_linked(method_of(b), copy->next->words))
        copy = copy->next;
    return __atomic_load_n(&copy->words[WORD_TARGET].pointer, __ATOMIC_ACQUIRE);
}

void build_call(builder *b)
{
    bc_opcode opcode = instruction_of(b)->opcode;
    uint16_t index = (uint16_t)instruction_of(b)->operand;
    const vm_class *caller = method_of(b)->owner;
    if (opcode == BC_OP_invokespecial && call_constructs_object(caller, index)) {
        construct_object(b, pop(b));
        return;
    }
    bc_member_ref ref = bc_member_ref_at(caller->file, index);
    bool has_appendix = opcode == BC_OP_invokedynamic ||
                        (opcode == BC_OP_invokevirtual && call_takes_appendix(b->thread, caller, index));
    const vm_word *words = words_of(b) + (has_appendix ? LONG_WORDS : 0);
    call_site call = {.count = words[WORD_OPERANDS].c,
                      .result_type = ir_type_of(*descriptor_result(ref.descriptor.chars)),
                      .words = words};
    call.arguments = BC_NEW(b->arena, ir_node *, call.count + 1);
    for (uint32_t i = call.count - has_appendix; i-- > 0;)
        call.arguments[i] = pop(b);
    if (has_appendix)
        call.arguments[call.count - 1] = constant_at(b, words_of(b)[WORD_CONSTANT].pointer, 'L');
    if (opcode != BC_OP_invokestatic && opcode != BC_OP_invokedynamic)
        check_null(b, call.arguments[0]);

    if (words[WORD_OPERANDS].is_dispatched)
        call_dispatched(b, &call, dispatch_of(b), resolved(b, ref.class_index), resolved(b, index));
    else if (opcode != BC_OP_invokedynamic || !build_concatenation(b, &call, ref, words[WORD_TARGET].pointer))
        call_method(b, &call, words[WORD_TARGET].pointer);
    push_joined(b, call.returns);
}
