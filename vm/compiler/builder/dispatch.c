/* Finding the target of a virtual or interface call, or of a method handle. */
#include "vm/loading/dispatch.h"
#include "vm/compiler/builder/builder.h"
#include "vm/interp/interpreter.h"
#include "vm/objects/object.h"
#include <string.h>

/* NULL if that is not known yet, or is an error. */
static vm_method *target_in(vm_class *class, const vm_dispatch *dispatch, const vm_method *method)
{
    const vm_selector *selector = dispatch->selector;
    if (selector && (selector->kind == SELECT_SPECIAL || !class_is_subtype(class, selector->receiver_type)))
        return selector_cached_selection(class, selector);
    if (selector)
        return selector_cached_selection(class, selector) ?: method_cached_selection(class, method);
    return class_is_subtype(class, method->owner) ? class->vtable[dispatch->vtable_index] : NULL;
}

static vm_method *target_by_hierarchy(builder *b, const ir_node *receiver, const vm_dispatch *dispatch,
                                      vm_class *named, const vm_method *method)
{
    ir_fact fact = facts_of(b, receiver);
    if (fact.is_exact)
        return target_in(fact.class, dispatch, method);
    vm_class *class = fact.class && class_is_subtype(fact.class, named) ? fact.class : named;
    vm_method *target = class_is_interface(class) ? NULL : target_in(class, dispatch, method);
    if (!target || target->access & BC_ACC_ABSTRACT)
        return NULL;
    if (!dispatch->selector && (!method_needs_dispatch(target) || rely_on(b, &target->is_never_overridden)))
        return target;
    return is_leaf_class(b, class) ? target : NULL;
}

static void call_any(builder *b, call_site *call, const vm_dispatch *dispatch, vm_method *method)
{
    ir_node *class = class_address(b, call->arguments[0]), *target;
    if (dispatch->selector) {
        target = add_with_state(b, IR_select, IR_LONG, IR_INPUTS(class));
        target->selector = dispatch->selector;
    } else {
        target = load_immutable(
            b, 'J', class, offsetof(vm_class, vtable) + (size_t)dispatch->vtable_index * sizeof(vm_method *));
    }
    /* Many classes inherit hashCode, and it has no compiled code to call. */
    if (method->intrinsic && method->owner == vm.object_class) {
        path *overridden = NULL;
        branch(b, compare(IR_EQ, target, address_constant(b, method)), 0.5, &overridden);
        call_method(b, call, method);
        resume(b, overridden);
    }
    call_address(b, call, target, method);
}

typedef struct {
    vm_class *class;
    vm_method *target;
    double count;
} receiver;

/* Lists them, the commoner first. Adds those that are of no use to `*others`. */
static uint32_t list_receivers(builder *b, const vm_dispatch *dispatch, const vm_method *method,
                               receiver *listed, double *others)
{
    uint32_t count = 0, first = profile_read(&dispatch->counts[1]) > profile_read(&dispatch->counts[0]);
    for (uint32_t i = 0; i < PROFILED_RECEIVERS; i++) {
        receiver seen = {.count = profile_read(&dispatch->counts[i ^ first])};
        if (seen.count > *others / 4 &&
            (seen.class = profiled_class(b, profile_read(&dispatch->layout_ids[i ^ first]))))
            seen.target = target_in(seen.class, dispatch, method);
        if (seen.target)
            listed[count++] = seen;
        else
            *others += seen.count;
    }
    return count;
}

/* An exit teaches the profile what it had missed, unless that is the other copy of a loop's test. */
static bool profile_has_failed(const builder *b)
{
    return b->is_cautious || (b->scope->plan->code.copies[b->scope->at]->next && has_failed(b, FAILED_GUESS));
}

void call_dispatched(builder *b, call_site *call, const vm_dispatch *dispatch, vm_class *named,
                     vm_method *method)
{
    ir_node *object = call->arguments[0];
    vm_method *only = target_by_hierarchy(b, object, dispatch, named, method);
    if (only) {
        call_method(b, call, only);
        return;
    }
    receiver receivers[PROFILED_RECEIVERS];
    double left = profile_read(&dispatch->counts[PROFILED_RECEIVERS]);
    uint32_t count = list_receivers(b, dispatch, method, receivers, &left);
    bool has_seen_all = left == 0 && !profile_has_failed(b);
    for (uint32_t i = 0; i < count; i++)
        left += receivers[i].count;

    for (const receiver *next = receivers; next < receivers + count; next++) {
        condition is_this = class_test(IR_HAS_CLASS, object, next->class);
        if (outcome_of(b, &is_this) == OUTCOME_FALSE)
            continue;
        path *rest = NULL;
        if (has_seen_all && next == receivers + count - 1)
            guard(b, is_this, FAILED_GUESS);
        else if (has_seen_all || is_worth_knowing(b, next->target, next->count / left))
            branch(b, is_this, next->count / (left + 1), &rest);
        else
            continue;
        call_method(b, call, next->target);
        if (!rest)
            return;
        resume(b, rest);
        left -= next->count;
    }
    call_any(b, call, dispatch, method);
}

/* ---- Method handles ---- */

#define JAVA_LAMBDA_FORM "java/lang/invoke/LambdaForm"

static ir_node *load_member(builder *b, char type, ir_node *object, uint32_t offset)
{
    ir_access access = {
        .type = type, .alias = IR_ALIAS_UNKNOWN, .is_pinned = true, .offset = (int32_t)offset};
    return add_access(b, IR_load, access, object, NULL, NULL, NULL);
}

static ir_node *load_target(builder *b, ir_node *member_name)
{
    return load_member(b, 'J', member_name, FIELD_OFFSET(JAVA_MEMBER_NAME, "vm_target"));
}

/* A handle may trade its form for an equivalent one, and the old one's class must not die under the code. So
 * the handle keeps a list of those that have been compiled in: pairs of a mirror and the rest. May collect.
 */
static bool keep_form(builder *b, const ir_node *handle, const vm_class *form)
{
    if (form->is_permanent)
        return true;
    object_constant(b, form->mirror);
    const gc_object *kept = GET_REF(constant_object(b, handle), JAVA_METHOD_HANDLE, "vm_forms");
    if (kept && element_at(kept, 0) == form->mirror)
        return true;
    gc_object *pair = gc_allocate_array(b->thread->mutator, vm.object_array_class->layout, 2);
    if (pair) {
        element_set(b->thread, &pair, 0, form->mirror);
        element_set(b->thread, &pair, 1, GET_REF(constant_object(b, handle), JAVA_METHOD_HANDLE, "vm_forms"));
        SET_REF(b->thread, constant_object(b, handle), JAVA_METHOD_HANDLE, "vm_forms", pair);
    }
    return pair;
}

static void invoke_basic(builder *b, call_site *call, const vm_method *primitive)
{
    uint32_t form = FIELD_OFFSET(JAVA_METHOD_HANDLE, "form"),
             entry = FIELD_OFFSET(JAVA_LAMBDA_FORM, "vmentry");
    const gc_object *handle = constant_object(b, call->arguments[0]);
    if (handle && class_is_subtype(class_of(handle), primitive->owner)) {
        vm_method *target = member_name_target(
            GET_REF(GET_REF(handle, JAVA_METHOD_HANDLE, "form"), JAVA_LAMBDA_FORM, "vmentry"));
        if (keep_form(b, call->arguments[0], target->owner)) {
            call_method(b, call, target);
            return;
        }
    }
    ir_node *member_name = load_member(b, 'L', load_member(b, 'L', call->arguments[0], form), entry);
    call_address(b, call, load_target(b, member_name), NULL);
}

static void link_to_constant(builder *b, call_site *call, vm_method *primitive, const gc_object *member_name)
{
    vm_method *target = member_name_target(member_name);
    vm_class *named = class_from_mirror(GET_REF(member_name, JAVA_MEMBER_NAME, "clazz"));
    bool is_dispatched = primitive->entry == op_stub(OP_link_to_virtual) && method_needs_dispatch(target);
    bool is_by_name = is_dispatched && target->vtable_index == METHOD_NO_VTABLE_INDEX;
    if ((is_by_name && !class_is_interface(named)) ||
        (!method_is_static(target) && has_failed(b, FAILED_CHECK))) {
        call_without_inlining(b, call, primitive);
        return;
    }
    call->count--;
    if (!method_is_static(target))
        guard(b, compare(IR_NE, call->arguments[0], null_constant(b)), FAILED_CHECK);
    if (is_dispatched) {
        vm_dispatch dispatch = {.selector =
                                    is_by_name ? selector_for(SELECT_INTERFACE, target->owner, target) : NULL,
                                .vtable_index = target->vtable_index};
        call_dispatched(b, call, &dispatch, target->owner, target);
    } else {
        call_method(b, call, target);
    }
}

void call_handle_primitive(builder *b, call_site *call, vm_method *primitive)
{
    ir_node *member_name = call->arguments[call->count - 1];
    if (primitive->entry == op_stub(OP_invoke_basic)) {
        invoke_basic(b, call, primitive);
    } else if (constant_object(b, member_name) &&
               class_is_boot(class_of(constant_object(b, member_name)), JAVA_MEMBER_NAME)) {
        link_to_constant(b, call, primitive, constant_object(b, member_name));
    } else if (primitive->entry == op_stub(OP_link_to_exact) && !has_failed(b, FAILED_CHECK)) {
        if (strcmp(primitive->name, "linkToSpecial") == 0)
            guard(b, compare(IR_NE, call->arguments[0], null_constant(b)), FAILED_CHECK);
        call_address(b, call, load_target(b, member_name), NULL);
    } else {
        call_without_inlining(b, call, primitive);
    }
}
