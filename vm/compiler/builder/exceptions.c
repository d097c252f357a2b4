/* The checks that instructions make, and the ways out of a method: throwing and returning. */
#include "vm/compiler/builder/builder.h"
#include "vm/loading/errors.h"
#include "vm/threads/thread.h"

/* Each of these gives the exception that it has made. */
#define MAKER(name, throw)                                      \
    static vm_value name(vm_thread *thread, vm_value *a UNUSED) \
    {                                                           \
        throw;                                                  \
        vm_value exception = VM_REF(thread->exception);         \
        thread->exception = NULL;                               \
        return exception;                                       \
    }
MAKER(make_null_pointer, throw_null_pointer(thread))
MAKER(make_out_of_bounds, throw_index_out_of_bounds(thread, a[0].i, (uint32_t)a[1].i))
MAKER(make_divide_by_zero, throw_divide_by_zero(thread))
MAKER(make_bad_cast, throw_class_cast(thread, class_of(a[0].ref), (vm_class *)a[1].bits))
MAKER(make_bad_store, throw_array_store(thread, class_of(a[0].ref)))

static void check(builder *b, condition c, ir_function *make, ir_node *x, ir_node *y)
{
    if (outcome_of(b, &c) == OUTCOME_TRUE)
        return;
    if (!has_failed(b, FAILED_CHECK)) {
        guard(b, c, FAILED_CHECK);
        return;
    }
    path *failing = NULL, *passing = NULL;
    branch(b, c, 0.99, &failing);
    suspend_with(b, &passing, NULL);
    resume(b, failing);
    ir_node *exception = call_runtime(b, make, IR_REF, !!x + !!y, (ir_node *[]){x, y});
    forget_memory(b);
    throw_here(b, exception);
    resume(b, passing);
}

void check_null(builder *b, ir_node *object)
{
    if (!is_non_null(b, object))
        check(b, compare(IR_NE, object, null_constant(b)), make_null_pointer, NULL, NULL);
}

void check_index(builder *b, ir_node *array, ir_node *index)
{
    ir_node *length = array_length(b, array);
    check(b, compare(IR_BELOW, index, length), make_out_of_bounds, index, length);
}

void check_divisor(builder *b, ir_node *divisor)
{
    check(b, compare(IR_NE, divisor, constant(b, divisor->type, VM_VOID)), make_divide_by_zero, NULL, NULL);
}

void check_cast(builder *b, ir_node *object, vm_class *class)
{
    condition c = class_test(IR_INSTANCE, object, class);
    c.test.holds_if_special = true;
    check(b, c, make_bad_cast, object, address_constant(b, class));
}

/* Most arrays have just the class that they were declared with, and then the check is of a known class. */
void check_store(builder *b, ir_node *array, ir_node *value)
{
    bool is_own_element =
        value->op == IR_load && value->inputs[0] == array && value->access.alias == element_access('L').alias;
    if (ir_is_zero(value) || is_own_element)
        return;
    vm_class *class = exact_class_of(b, array), *declared = facts_of(b, array).class;
    if (!class && declared && declared->component && !has_failed(b, FAILED_GUESS))
        guard(b, class_test(IR_HAS_CLASS, array, class = declared), FAILED_GUESS);
    condition c = compare(IR_STORABLE, value, array);
    if (class && class->component) {
        c = class_test(IR_INSTANCE, value, class->component);
        c.test.holds_if_special = true;
    }
    check(b, c, make_bad_store, value, NULL);
}

void lock(builder *b, ir_node *object, ir_state *state)
{
    add(b, IR_lock, IR_VOID, IR_INPUTS(object))->state = state;
    forget_memory(b);
}

static void unlock_method(builder *b)
{
    if (is_synchronized(method_of(b)))
        add(b, IR_unlock, IR_VOID, 1, method_monitor(b));
}

/* The frame is left as it was, for the paths that do not throw. */
static void go_to_handler(builder *b, const bc_handler *handler, ir_node *exception)
{
    scope *s = b->scope;
    uint32_t top = s->top;
    ir_node *deepest = s->values[s->stack_base];
    s->top = s->stack_base;
    push(b, exception);
    go_to(b, handler->target);
    s->values[s->stack_base] = deepest;
    s->top = top;
}

/* Only the interpreter may resolve the class that a handler catches. */
static void throw_in_interpreter(builder *b, ir_node *exception)
{
    ir_state *state = state_before(b);
    ir_node *exit = end_block(b, IR_exit, IR_INPUTS(exception));
    exit->state = state;
    exit->blame = blame_at(b, b->scope->at, FAILED_PROFILE);
}

void throw_here(builder *b, ir_node *exception)
{
    scope *s = b->scope;
    const bc_flow *flow = s->plan->flow;
    if (!ir_is_constant(exception))
        learn(b, exception, (ir_fact){.block = b->block, .is_non_null = true});
    for (uint32_t number = 0; number < bc_handler_count(flow, s->at); number++) {
        const bc_handler *handler = bc_handler_of(flow, s->at, number);
        bool catches_all = !handler->catch_index ||
                           bc_text_is(bc_class_name_at(flow->class, handler->catch_index), JAVA_THROWABLE);
        vm_class *caught = catches_all ? vm.object_class : resolved(b, handler->catch_index);
        if (!caught) {
            throw_in_interpreter(b, exception);
            return;
        }
        condition is_caught = class_test(IR_INSTANCE, exception, caught);
        if (outcome_of(b, &is_caught) == OUTCOME_FALSE)
            continue;
        path *uncaught = NULL;
        branch(b, is_caught, 0.5, &uncaught);
        go_to_handler(b, handler, exception);
        if (!uncaught)
            return;
        resume(b, uncaught);
    }
    unlock_method(b);
    if (s->caller)
        suspend_with(b, &s->throws, exception);
    else
        end_block(b, IR_rethrow, IR_INPUTS(exception));
}

/* Bytecode that javac did not make may return any int from a method of a narrower type. */
void build_return(builder *b)
{
    const vm_method *method = method_of(b);
    ir_node *result = method->result_type == 'V' ? NULL : pop(b);
    if (result && method->owner->is_foreign)
        result = narrow(b, method->result_type, result);
    unlock_method(b);
    if (b->scope->caller)
        suspend_with(b, &b->scope->returns, result);
    else
        end_block(b, IR_return, result != NULL, &result);
}
