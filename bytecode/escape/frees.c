/* Places the frees: from the site, each path is walked to where no live slot holds the subject any more. */
#include "bytecode/escape/analysis.h"

/* In instructions and slots visited. It comes to a few milliseconds. */
enum { WORK_LIMIT = 500000 };
/* Each site costs a pass over its method, so a long table of arrays would cost its square. */
enum { LONGEST_CODE_BYTES = 16 << 10 };

/* How a path arrives. Where the frame holds several of the site's objects at once, the subject as a whole
 * may never be dead, but an object may be once a local has lost it. */
enum { ARRIVES = 1 << 0, ARRIVES_AFTER_OVERWRITE = 1 << 1 };

typedef struct {
    uint32_t instruction;
    uint8_t how;
} arrival;

typedef struct {
    const bc_flow *flow;
    const origin *home;
    uint8_t *arrived; /* by instruction */
    arrival *pending;
    uint32_t pending_count;
} search;

bool may_free_before(const bc_flow *flow, const bc_instruction *instruction)
{
    return bc_traits(instruction) & (BC_ALLOCATES | BC_CALLS | BC_RETURNS) &&
           !constructs_object(flow->class, instruction);
}

static void arrive(search *s, uint32_t instruction, uint8_t how)
{
    if (instruction == s->flow->instruction_count || s->arrived[instruction] & how ||
        s->home->facts[instruction] & FACT_ESCAPED)
        return;
    s->arrived[instruction] |= how;
    s->pending[s->pending_count++] = (arrival){instruction, how};
}

static void leave(search *s, uint32_t index, uint8_t how)
{
    const bc_instruction *instruction = &s->flow->instructions[index];
    if (!(bc_traits(instruction) & BC_ENDS))
        arrive(s, index + 1, how);
    for (uint32_t number = 0; number < bc_target_count(instruction); number++)
        arrive(s, bc_target(instruction, number), how);
    for (uint32_t number = 0; number < bc_handler_count(s->flow, index); number++)
        if (bc_traits(instruction) & BC_THROWS && index != s->home->site)
            arrive(s, bc_handler_of(s->flow, index, number)->target, how);
}

static void walk_from_site(search *s)
{
    const uint8_t *facts = s->home->facts;
    bool holds_several = facts[s->home->site] & FACT_HELD;
    leave(s, s->home->site, ARRIVES);
    while (s->pending_count > 0) {
        arrival at = s->pending[--s->pending_count];
        if (!may_free_before(s->flow, &s->flow->instructions[at.instruction]))
            leave(s, at.instruction,
                  holds_several && facts[at.instruction] & FACT_OVERWRITES ? ARRIVES_AFTER_OVERWRITE
                                                                           : at.how);
        else if (facts[at.instruction] & FACT_HELD)
            leave(s, at.instruction, ARRIVES);
    }
}

/* BC_FREE_KINDS where there is nothing to free. */
static bc_free_kind kind_of_free(const search *s, uint32_t index)
{
    const bc_instruction *instruction = &s->flow->instructions[index];
    bool is_held = s->home->facts[index] & FACT_HELD;
    if (!s->arrived[index] || !may_free_before(s->flow, instruction))
        return BC_FREE_KINDS;
    if (bc_traits(instruction) & BC_RETURNS)
        return BC_FREE_AT_EXIT;
    if (is_held && s->arrived[index] & ARRIVES_AFTER_OVERWRITE)
        return BC_FREE_OVERWRITTEN;
    if (index == s->home->site)
        return BC_FREE_NEXT_TIME_ROUND;
    return is_held ? BC_FREE_KINDS : BC_FREE_AFTER_LAST_USE;
}

static bc_holders holders_before(const origin *home, uint32_t instruction)
{
    uint8_t facts = home->facts[instruction];
    return facts & FACT_HELD ? BC_HELD_LIVE : facts & FACT_LINGERS ? BC_HELD_DEAD : BC_HELD_NOWHERE;
}

static void place_frees(bc_arena *arena, const bc_flow *flow, const origin *home, bc_verdict *verdict)
{
    search s = {flow, home, BC_NEW(arena, uint8_t, flow->instruction_count),
                BC_NEW(arena, arrival, 2 * flow->instruction_count), 0};
    walk_from_site(&s);
    bc_free *frees = NULL;
    for (uint32_t i = 0; i < flow->instruction_count; i++) {
        bc_free_kind kind = kind_of_free(&s, i);
        if (kind != BC_FREE_KINDS)
            *BC_APPEND(arena, frees, verdict->free_count) =
                (bc_free){i, flow->instructions[i].pc, kind, holders_before(home, i)};
    }
    verdict->frees = frees;
    verdict->earlier = holders_before(home, home->site);
}

/* A site that does escape still repays tracking if only the last of a loop's objects can, or if the escape
 * ends in an exception. */
static bool is_worth_tracking(const bc_flow *flow, const origin *home)
{
    if (home->facts[home->site] & (FACT_ESCAPED | FACT_ALLOCATED))
        return !(home->facts[home->site] & FACT_ESCAPED);
    for (uint32_t i = 0; i < flow->instruction_count; i++)
        if (bc_traits(&flow->instructions[i]) & BC_RETURNS && home->facts[i] & (FACT_ESCAPED | FACT_RETURNS))
            return false;
    return true;
}

static outcome follow_from_entry(analysis *a, const bc_method *method, const bc_flow *flow, origin *home)
{
    const char *descriptor = bc_utf8_at(method->class, method->member->descriptor_index).chars;
    uint32_t slots = bc_parameter_slots(descriptor, NULL) + !(method->member->access & BC_ACC_STATIC);
    value *arguments = BC_NEW(a->arena, value, slots + 1);
    for (uint32_t i = 0; i < slots; i++)
        arguments[i].others = ANY_CLASS;
    return escape_follow(a, method, flow, arguments, slots, home);
}

bc_verdict bc_escape_analyse(bc_arena *arena, const bc_escape_host *host, const bc_flow *flow, void *handle,
                             uint32_t site)
{
    bc_method method = {flow->class, flow->method, handle};
    bc_instruction allocation = flow->instructions[site];
    bc_verdict verdict = {method, allocation, .escape = {BC_ESCAPE_TOO_LARGE, method, allocation},
                          allocation.pc};
    if (flow->code.bytes.length > LONGEST_CODE_BYTES)
        return verdict;

    bc_escape_reason obstacle =
        verdict.allocation.opcode == BC_OP_multianewarray ? BC_ESCAPE_NESTED : BC_ESCAPE_NONE;
    analysis a = {.arena = arena, .host = host, .work_left = WORK_LIMIT};
    a.subject_class = host->allocated_class(host->data, &method, &verdict.allocation, &obstacle);
    verdict.escape.reason = a.subject_class == NULL ? BC_ESCAPE_UNKNOWN : obstacle;
    if (verdict.escape.reason != BC_ESCAPE_NONE)
        return verdict;

    origin home = {site, bc_frames_build(arena, flow), bc_locals_live(arena, flow),
                   BC_NEW(arena, uint8_t, flow->instruction_count), 0};
    verdict.escape = follow_from_entry(&a, &method, flow, &home).escape;
    verdict.escape_pc = home.escape_pc;
    if (is_worth_tracking(flow, &home))
        place_frees(arena, flow, &home, &verdict);
    return verdict;
}
