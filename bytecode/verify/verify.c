/* Walks each method's code with the types of its frame.
 *
 * Checking and inference are one walk with two answers to "what happens where paths meet?". Checking
 * passes over the code once and demands that each path fit the declared frame. Inference widens the frame
 * to fit and walks on from there again, until nothing changes; it sees subroutines inlined. */
#include "bytecode/verify/operands.h"
#include "bytecode/verify/verifier.h"

/* For one method. */
enum { MAX_STEPS = 1 << 27, MAX_MEMORY_BYTES = 128 << 20 };

enum { FIRST_WITH_STACK_MAPS = 50 };

typedef struct {
    bc_verifier *v;
    uint64_t *pending;      /* when inferring: the entries that have changed since they were walked */
    uint32_t first_pending; /* no word before this one has a bit set */
    bc_state *caught;       /* by handler: the stack that it starts with */
    uint32_t *call_depths; /* by a subroutine's offset: the stack depth at its calls, or 0 before the first */
} walk;

void bc_check_budget(bc_verifier *v)
{
    if (v->types.steps > MAX_STEPS || v->arena->reserved_bytes > MAX_MEMORY_BYTES) {
        v->guard->kind = BC_VERIFY_ERROR;
        bc_reject(v->guard, "The code is too complex to verify in %d steps and %d MiB", MAX_STEPS,
                  MAX_MEMORY_BYTES >> 20);
    }
}

static void flow_to(walk *w, uint32_t target)
{
    if (bc_state_flow_to(w->v, target)) {
        w->pending[target / 64] |= UINT64_C(1) << target % 64;
        w->first_pending = target / 64 < w->first_pending ? target / 64 : w->first_pending;
    }
    w->v->types.steps += 4;
    bc_check_budget(w->v);
}

static void prepare_handlers(walk *w)
{
    bc_verifier *v = w->v;
    bc_state initial = v->state;
    w->caught = BC_NEW(v->arena, bc_state, v->flow->handler_count);
    for (uint32_t i = 0; i < v->flow->handler_count; i++) {
        const bc_handler *handler = &v->flow->handlers[i];
        bc_type throwable = bc_type_named(&v->types, "java/lang/Throwable");
        bc_type type = handler->catch_index == 0 ? throwable
                                                 : bc_type_of_class_constant(&v->types, handler->catch_index);
        v->guard->pc = v->flow->instructions[handler->target].pc;
        BC_REQUIRE(v->guard, bc_type_is_assignable(&v->types, type, throwable),
                   "A handler catches %s, which is not throwable", bc_type_describe(&v->types, type));
        bc_push(v, type);
        w->caught[i] = v->state;
        v->state = initial;
    }
}

static void flow_to_handlers(walk *w, uint32_t index, bool this_is_uninitialized)
{
    bc_verifier *v = w->v;
    bc_state normal = v->state;
    for (uint32_t i = 0, count = bc_handler_count(v->flow, index); i < count; i++) {
        const bc_handler *handler = bc_handler_of(v->flow, index, i);
        v->state = w->caught[handler - v->flow->handlers];
        v->state.locals = normal.locals;
        v->state.this_is_uninitialized = this_is_uninitialized;
        flow_to(w, handler->target);
    }
    v->state = normal;
}

/* Inlining would let each call have a stack of its own, but the specification does not. */
static void check_subroutine_call(walk *w, const bc_instruction *jump)
{
    bc_verifier *v = w->v;
    if (w->call_depths == NULL)
        w->call_depths = BC_NEW(v->arena, uint32_t, v->flow->code.bytes.length);
    uint32_t *depth = &w->call_depths[v->flow->instructions[jump->operand].pc];
    BC_REQUIRE(v->guard, *depth == 0 || *depth == v->state.depth,
               "Calls of one subroutine have stacks of different depths");
    *depth = v->state.depth;
}

/* Returns whether control falls through. */
static bool step(walk *w, uint32_t index)
{
    bc_verifier *v = w->v;
    const bc_instruction *instruction = &v->flow->instructions[index];
    bool this_was_uninitialized = v->state.this_is_uninitialized;
    v->guard->pc = instruction->pc;
    flow_to_handlers(w, index, this_was_uninitialized);
    bc_execute(v, index);
    if (instruction->opcode == BC_OP_aconst_null && instruction->extra != 0)
        check_subroutine_call(w, instruction + 1);
    /* A constructor that throws leaves an object that is neither new nor initialised. */
    if (instruction->opcode == BC_OP_invokespecial)
        flow_to_handlers(w, index, this_was_uninitialized);
    for (uint32_t number = 0; number < bc_target_count(instruction); number++)
        flow_to(w, bc_target(instruction, number));
    v->types.steps += 4;
    bc_check_budget(v);
    if (bc_traits(instruction) & BC_ENDS)
        return false;
    BC_REQUIRE(v->guard, index + 1 < v->flow->instruction_count, "Control falls off the end of the code");
    return true;
}

static void check_against_frames(walk *w)
{
    bc_verifier *v = w->v;
    bool falls_through = true;
    for (uint32_t index = 0; index < v->flow->instruction_count; index++) {
        v->guard->pc = v->flow->instructions[index].pc;
        if (v->entries[index].is_set) {
            if (falls_through)
                flow_to(w, index);
            v->state = v->entries[index];
        } else {
            BC_REQUIRE(v->guard, falls_through, "There is no stack map frame after an unconditional jump");
        }
        falls_through = step(w, index);
    }
}

static void infer_block(walk *w, uint32_t index)
{
    w->v->state = w->v->entries[index];
    while (step(w, index++)) {
        if (w->v->flow->instructions[index].starts_block) {
            flow_to(w, index);
            return;
        }
    }
}

/* Always takes the earliest pending block, so that a loop settles before what follows it is walked. */
static void infer_frames(walk *w)
{
    uint32_t words = (w->v->flow->instruction_count + 63) / 64;
    w->pending = BC_NEW(w->v->arena, uint64_t, words);
    flow_to(w, 0);
    while (w->first_pending < words) {
        uint64_t *word = &w->pending[w->first_pending];
        w->v->types.steps++;
        if (*word == 0) {
            w->first_pending++;
            continue;
        }
        uint32_t index = w->first_pending * 64 + (uint32_t)__builtin_ctzll(*word);
        *word &= *word - 1;
        infer_block(w, index);
    }
}

static bool verify_method(bc_verifier *v, const bc_member *method)
{
    const bc_class *class = v->types.class;
    v->guard->method = method;
    v->types.steps = 0;
    v->flow = bc_flow_decode(v->arena, class, method, v->guard->error);
    if (v->flow == NULL)
        return false;
    bc_check_operands(v->flow, v->guard);
    if (v->infers && v->flow->has_subroutines)
        v->flow = bc_flow_build(v->arena, class, method, v->guard->error);
    if (v->flow == NULL)
        return false;

    walk w = {.v = v};
    v->entries = BC_NEW(v->arena, bc_state, v->flow->instruction_count);
    bc_declare_frames(v);
    prepare_handlers(&w);
    if (v->infers)
        infer_frames(&w);
    else
        check_against_frames(&w);
    return true;
}

static bool verify_methods(bc_verifier *v)
{
    const bc_class *class = v->types.class;
    for (const bc_member *method = class->methods; method < class->methods + class->method_count; method++) {
        bc_arena_free(v->arena);
        if (method->code_number != 0 && !verify_method(v, method))
            return false;
    }
    return true;
}

static bool attempt(bc_verifier *v, bool infers, bc_error *error)
{
    bc_guard_init(v->guard, error, BC_VERIFY_ERROR);
    v->guard->class = v->types.class;
    v->infers = infers;
    if (setjmp(v->guard->exit))
        return false;
    return verify_methods(v);
}

bool bc_verify(const bc_hierarchy *hierarchy, bc_error *error)
{
    bc_arena class_arena = {0}, method_arena = {0};
    bc_guard guard;
    bc_verifier v = {.guard = &guard, .arena = &method_arena};
    bc_types_init(&v.types, &class_arena, hierarchy, &guard);
    unsigned version = v.types.class->major_version;
    bool passed = attempt(&v, version < FIRST_WITH_STACK_MAPS, error);
    /* The first version with stack maps may still do without them (JVMS 4.10). */
    if (!passed && version == FIRST_WITH_STACK_MAPS && error->kind != BC_LOAD_ERROR)
        passed = attempt(&v, true, error);
    bc_arena_free(&method_arena);
    bc_arena_free(&class_arena);
    return passed;
}
