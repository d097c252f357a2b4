/* A host for the analysis that has only some class files to go by, which nobody has verified. */
#include "bytecode/escape.h"
#include "bytecode/verify/operands.h"

static const char array_class;

static const bc_class *find_class(const bc_class *const *classes, bc_text name)
{
    for (; *classes != NULL; classes++)
        if (bc_text_equals(bc_class_name_at(*classes, (*classes)->this_index), name))
            return *classes;
    return NULL;
}

/* Searches `class` and its superclasses. False if it meets one that is not at hand, other than Object. */
static bool find_method(const bc_class *const *classes, const bc_class *class, bc_member_ref ref,
                        bc_method *found)
{
    /* Counting the classes off ends a circle of superclasses. */
    for (const bc_class *const *unseen = classes; class != NULL && *unseen != NULL; unseen++) {
        for (const bc_member *member = class->methods; member < class->methods + class->method_count;
             member++) {
            if (bc_text_equals(bc_utf8_at(class, member->name_index), ref.name) &&
                bc_text_equals(bc_utf8_at(class, member->descriptor_index), ref.descriptor)) {
                *found = (bc_method){class, member, NULL};
                return true;
            }
        }
        bc_text super = bc_class_name_at(class, class->super_index);
        if (bc_text_is(super, "java/lang/Object"))
            return true;
        class = find_class(classes, super);
    }
    return false;
}

static const void *allocated_class(void *classes, const bc_method *method, const bc_instruction *allocation,
                                   bc_escape_reason *obstacle)
{
    if (allocation->opcode != BC_OP_new)
        return &array_class;
    const bc_class *class =
        find_class(classes, bc_class_name_at(method->class, (uint16_t)allocation->operand));
    bc_method finalizer = {0};
    if (!find_method(classes, class, (bc_member_ref){0, bc_text_of("finalize"), bc_text_of("()V")},
                     &finalizer))
        return NULL;
    if (finalizer.member != NULL)
        *obstacle = BC_ESCAPE_FINALIZER;
    return class;
}

static bool operands_are_sound(bc_arena *arena, const bc_method *method)
{
    bc_error error;
    bc_guard guard;
    bc_guard_init(&guard, &error, BC_VERIFY_ERROR);
    if (setjmp(guard.exit))
        return false;
    const bc_flow *flow = bc_flow_decode(arena, method->class, method->member, &error);
    if (flow != NULL)
        bc_check_operands(flow, &guard);
    return flow != NULL;
}

static bool can_be_followed(const bc_method *method)
{
    bc_arena arena = {0};
    bool is_sound = method->member->access & BC_ACC_NATIVE ||
                    (method->member->code_number != 0 && operands_are_sound(&arena, method));
    bc_arena_free(&arena);
    return is_sound;
}

static bc_escape_reason find_target(void *classes, const bc_method *caller, const bc_instruction *call,
                                    const void *receiver, bc_method *target)
{
    bc_member_ref ref = bc_member_ref_at(caller->class, (uint16_t)call->operand);
    bc_method named = {0};
    find_method(classes, find_class(classes, bc_class_name_at(caller->class, ref.class_index)), ref, &named);
    bool is_exact = call->opcode == BC_OP_invokestatic || call->opcode == BC_OP_invokespecial ||
                    (named.member != NULL && (named.member->access & (BC_ACC_PRIVATE | BC_ACC_FINAL) ||
                                              named.class->access & BC_ACC_FINAL));
    if (is_exact)
        *target = named;
    else if (receiver != NULL && receiver != &array_class)
        find_method(classes, receiver, ref, target);
    else if (named.member != NULL)
        return BC_ESCAPE_VIRTUAL;
    if (target->member == NULL)
        return BC_ESCAPE_UNLOADED;
    return can_be_followed(target) ? BC_ESCAPE_NONE : BC_ESCAPE_VIRTUAL;
}

bc_escape_host bc_escape_host_of(const bc_class *const *classes)
{
    return (bc_escape_host){(void *)classes, allocated_class, find_target};
}
