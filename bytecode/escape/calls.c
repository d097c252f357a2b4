/* Looks through calls. A summary says what one method does with the subject, given which arguments may be
 * the subject and what is known of their classes. Only exact classes resolve a virtual call, never the
 * absence of subclasses, so no class that is loaded later can make a summary wrong. */
#include "bytecode/escape/analysis.h"

enum { DEEPEST_CALL = 12 };

typedef struct summary {
    struct summary *next;
    const bc_member *member;
    const value *arguments;
    outcome found;
    bool is_finished, was_assumed;
} summary;

typedef struct {
    analysis *a;
    const bc_method *caller;
    const bc_instruction *instruction;
    uint32_t argument_slots;
} call;

static const outcome harmless = {.result = {false, ANY_CLASS}};

static outcome escaping(const call *c, bc_escape_reason reason)
{
    return (outcome){{reason, *c->caller, *c->instruction}, harmless.result};
}

static outcome outcome_join(outcome first, outcome second)
{
    return (outcome){first.escape.reason != BC_ESCAPE_NONE ? first.escape : second.escape,
                     value_join(first.result, second.result)};
}

/* Natives that neither keep nor return an argument. Only the JDK can define classes of these names. A hash
 * lives in the object's header, and so goes with it. */
static bool is_harmless_native(bc_text class, bc_text name)
{
    if (bc_text_is(class, "java/lang/System"))
        return bc_text_is(name, "arraycopy") || bc_text_is(name, "identityHashCode");
    return bc_text_is(class, "java/lang/Object") &&
           (bc_text_is(name, "getClass") || bc_text_is(name, "hashCode") || bc_text_is(name, "clone"));
}

static summary *find_summary(const call *c, const bc_member *member, const value *arguments)
{
    for (summary *s = c->a->summaries; s != NULL; s = s->next, c->a->work_left--) {
        uint32_t same = 0;
        while (s->member == member && same < c->argument_slots &&
               values_equal(s->arguments[same], arguments[same]))
            same++;
        if (same == c->argument_slots)
            return s;
    }
    return NULL;
}

/* A method that calls itself is first assumed to do nothing, and followed until that assumption holds. */
static void work_out(const call *c, summary *s, const bc_method *target, const bc_flow *flow)
{
    analysis *a = c->a;
    const summary *outer = a->innermost;
    a->innermost = s;
    a->call_depth++;
    value assumed;
    do {
        assumed = s->found.result;
        outcome found = escape_follow(a, target, flow, s->arguments, c->argument_slots, NULL);
        s->found = outcome_join(s->found, found);
    } while (s->was_assumed && s->found.escape.reason == BC_ESCAPE_NONE &&
             !values_equal(assumed, s->found.result));
    a->call_depth--;
    a->innermost = outer;
    s->is_finished = true;
}

static outcome summarise(const call *c, const bc_method *target, const value *arguments)
{
    analysis *a = c->a;
    summary *s = find_summary(c, target->member, arguments);
    if (s != NULL && (s->is_finished || s == a->innermost)) {
        s->was_assumed = true;
        return s->found;
    }
    if (s != NULL || a->call_depth == DEEPEST_CALL)
        return escaping(c, BC_ESCAPE_TOO_DEEP);

    a->work_left -= bc_member_code(target->member).bytes.length;
    const bc_flow *flow =
        a->work_left < 0 ? NULL : bc_flow_build(a->arena, target->class, target->member, &a->error);
    if (flow == NULL)
        return escaping(c, BC_ESCAPE_TOO_LARGE);
    value *kept = BC_NEW(a->arena, value, c->argument_slots);
    memcpy(kept, arguments, c->argument_slots * sizeof *kept);
    s = BC_NEW(a->arena, summary, 1);
    *s = (summary){.next = a->summaries, .member = target->member, .arguments = kept};
    a->summaries = s;
    work_out(c, s, target, flow);
    return s->found;
}

static bool passes_subject(const call *c, const value *arguments)
{
    for (uint32_t i = 0; i < c->argument_slots; i++)
        if (arguments[i].is_subject)
            return true;
    return false;
}

static outcome call_target(const call *c, const void *receiver_class, const value *arguments)
{
    if (!passes_subject(c, arguments))
        return harmless;
    const bc_escape_host *host = c->a->host;
    bc_method target = {0};
    bc_escape_reason reason =
        host->find_target(host->data, c->caller, c->instruction, receiver_class, &target);
    if (reason != BC_ESCAPE_NONE)
        return escaping(c, reason);
    if (target.member == NULL)
        return harmless;
    if (target.member->code_number == 0)
        return is_harmless_native(bc_class_name_at(target.class, target.class->this_index),
                                  bc_utf8_at(target.class, target.member->name_index))
                   ? harmless
                   : escaping(c, BC_ESCAPE_NATIVE);
    bool locks_receiver =
        (target.member->access & (BC_ACC_SYNCHRONIZED | BC_ACC_STATIC)) == BC_ACC_SYNCHRONIZED;
    if (locks_receiver && arguments[0].is_subject)
        return escaping(c, BC_ESCAPE_SYNCHRONIZED);
    return summarise(c, &target, arguments);
}

/* The receiver is the subject, whose class is known, or something else: each case has its own target. */
static outcome call_on_receiver(const call *c, const value *arguments)
{
    value receiver = arguments[0], *narrowed = BC_NEW(c->a->arena, value, c->argument_slots);
    memcpy(narrowed, arguments, c->argument_slots * sizeof *narrowed);
    outcome found = {0};
    if (receiver.is_subject) {
        narrowed[0] = (value){true, NULL};
        found = call_target(c, c->a->subject_class, narrowed);
    }
    if (receiver.others != NULL) {
        narrowed[0] = (value){false, receiver.others};
        found = outcome_join(found,
                             call_target(c, receiver.others == ANY_CLASS ? NULL : receiver.others, narrowed));
    }
    return found;
}

outcome escape_through_call(analysis *a, const bc_method *caller, const bc_instruction *instruction,
                            const value *arguments, uint32_t argument_slots)
{
    call c = {a, caller, instruction, argument_slots};
    if (!passes_subject(&c, arguments) || constructs_object(caller->class, instruction))
        return harmless;
    a->work_left -= argument_slots;
    if (instruction->opcode == BC_OP_invokedynamic)
        return escaping(&c, BC_ESCAPE_VIRTUAL);

    bc_member_ref ref = bc_member_ref_at(caller->class, (uint16_t)instruction->operand);
    bool is_static = instruction->opcode == BC_OP_invokestatic;
    if (is_static && is_harmless_native(bc_class_name_at(caller->class, ref.class_index), ref.name))
        return harmless;
    outcome found = is_static ? call_target(&c, NULL, arguments) : call_on_receiver(&c, arguments);
    /* A callee is left at its first escape, so its result is not known. */
    if (found.escape.reason != BC_ESCAPE_NONE)
        found.result = harmless.result;
    return found;
}
