/* Builds the graph in one forward walk over the bytecode, and specialises it on the way: it inlines, folds,
 * numbers values, forwards loads, and drops the checks that it knows will pass.
 *
 * It runs as a mutator, so that it can read constants from the heap. It never loads, links or initialises a
 * class: where the interpreter has not been, it builds an exit. */
#ifndef VM_COMPILER_BUILDER_BUILDER_H
#define VM_COMPILER_BUILDER_BUILDER_H

#include "vm/compiler/builder/build.h"
#include "vm/compiler/builder/plan.h"

/* Something known of a reference, wherever `block` dominates. */
typedef struct ir_fact {
    struct ir_fact *next;
    const ir_block *block; /* NULL: everywhere */
    vm_class *class;       /* that it is an instance of unless it is null; or NULL */
    bool is_exact, is_non_null;
    ir_node *guard; /* the one that tested for the class, if any did */
    bool is_stable; /* a constant array whose elements never change once they are set */
    /* Instead of the class, a descriptor as another class sees it. Few are ever looked up. */
    const char *descriptor;
    const vm_class *context;
} ir_fact;

/* A write gives its alias a new version. Two loads of one address from one version give the same value. */
typedef struct {
    uint32_t versions[IR_ALIASES];
} memory_state;

/* The store that made a version, if one did. */
typedef struct {
    uint32_t previous_version;
    const ir_node *store;
} memory_write;

/* The end of a path so far: a block that is still open. */
typedef struct path {
    struct path *next;
    ir_block *block;
    double frequency;
    memory_state memory;
    uint32_t count;
    ir_node **values; /* a frame's, or just a result */
} path;

/* One method's part in the graph: the one being compiled, or one inlined. */
typedef struct scope {
    struct scope *caller;
    ir_state *caller_state;
    const method_plan *plan;
    uint32_t depth;

    uint32_t position; /* of the block, in the plan's order */
    uint32_t at;       /* the instruction */
    /* The locals, the object that it has locked, then the operand stack. A long or double is followed by
     * NULL. */
    ir_node **values;
    uint32_t stack_base, top;
    uint32_t top_before;    /* the instruction's operands are still there until it pushes its result */
    ir_state *state_before; /* once something has asked for it */

    path **pending;           /* by block: the paths that lead to it */
    struct open_loop **loops; /* by header, while its loop is being built */
    path *returns, *throws;   /* of an inlined method */
} scope;

typedef struct {
    const ir_node *value;
    vm_class *keeper;
    bool is_guessed; /* the keeper is */
} kept_constant;

typedef struct {
    ir_graph *graph;
    bc_arena *arena;
    vm_thread *thread;
    method_plan *plans;
    struct known_value *known[1024]; /* the hash table that numbers values */
    memory_write *writes;            /* by version */
    kept_constant *kept;
    uint32_t version_count, kept_count;
    bool is_cautious; /* every guess counts as having failed */

    scope *scope;
    ir_block *block; /* NULL while no path leads here */
    double frequency;
    memory_state memory;
} builder;

/* ---- build.c ---- */

const method_plan *plan_for(builder *b, vm_method *method); /* or NULL */
/* Adds the ways that it returns to `*returns`, and gives those that it throws. */
path *build_inlined(builder *b, const method_plan *plan, ir_node **arguments, ir_state *caller_state,
                    path **returns);

/* ---- paths.c ---- */

/* Ends the current path for now, and adds it to a list. The result may be NULL. */
void suspend_with(builder *b, path **list, ir_node *result);
/* Goes on from one path, or from all on a list. Each gives the result. */
ir_node *resume(builder *b, const path *one);
ir_node *join(builder *b, path *paths);
/* Takes the current path, with its frame, to the block that begins at an instruction. */
void go_to(builder *b, uint32_t instruction);
/* Goes on from the paths that lead to a block. */
void enter_block(builder *b, uint32_t block);
ir_node *end_block(builder *b, ir_op op, uint32_t input_count, ir_node *const *inputs);
/* A successor of a block that has just ended. */
void start_successor(builder *b, ir_block *from, double frequency);

/* ---- states.c ---- */

const vm_word *words_of(const builder *b); /* the current instruction's, if it may throw or is a switch */
ir_state *state_before(builder *b);
/* With the frame as it is now. */
ir_state *state_at(builder *b, uint32_t instruction, const vm_word *pc);
ir_state *state_at_label(builder *b, uint32_t instruction);
ir_blame blame_at(const builder *b, uint32_t instruction, ir_failure failure);
bool has_failed_at(const builder *b, uint32_t instruction, ir_failure failure);
/* Leaves the current instruction to the interpreter, and has the method compiled again if that happens often.
 */
void exit_before(builder *b);

/* ---- values.c ---- */

ir_node *add(builder *b, ir_op op, ir_type type, uint32_t input_count, ir_node *const *inputs);
/* For one that may stop or leave before the instruction has had any effect. */
ir_node *add_with_state(builder *b, ir_op op, ir_type type, uint32_t input_count, ir_node *const *inputs);
ir_node *call_runtime(builder *b, ir_function *function, ir_type type, uint32_t input_count,
                      ir_node *const *inputs);
ir_node *constant(builder *b, ir_type type, vm_value value);
/* An operation of up to two inputs that has no effect. It is not repeated where an equal one dominates. */
ir_node *pure(builder *b, ir_op op, ir_type type, ir_node *x, ir_node *y);

typedef struct {
    uint64_t op;
    const ir_node *x, *y;
    uint64_t detail;
} value_key;

ir_node *recall(const builder *b, value_key key);
ir_node *remember(builder *b, value_key key, ir_node *value);

/* ---- facts.c ---- */

ir_node *learn(builder *b, ir_node *object, ir_fact fact); /* gives the object */
/* For a value whose type the verifier vouches for. */
ir_node *declared_as(builder *b, ir_node *value, const char *descriptor, const vm_class *context);
/* What holds of the inputs of a phi, each at the end of its predecessor, holds of the phi. */
void learn_of_phi(builder *b, ir_node *phi);
bool is_non_null(const builder *b, const ir_node *object);
bool is_known_instance(const builder *b, const ir_node *object, const vm_class *class); /* or null */
/* The narrowest class known, and the rest. */
ir_fact facts_of(const builder *b, const ir_node *object);
/* These two may make the code rely on there being no subclass. The second gives NULL if it cannot tell. */
bool is_leaf_class(builder *b, vm_class *class);
vm_class *exact_class_of(builder *b, const ir_node *object);

/* ---- arithmetic.c ---- */

/* One of the interpreter's operations, or IR_l2i, folded and simplified. A divisor has been checked. */
ir_node *arithmetic(builder *b, ir_op op, ir_node *x, ir_node *y);
/* The value that a field of this type would hold. */
ir_node *narrow(builder *b, char type, ir_node *value);
/* Of an int, taken as unsigned. */
uint32_t upper_bound(const ir_node *value);

/* ---- constants.c ---- */

ir_node *object_constant(builder *b, gc_object *object);
gc_object *constant_object(const builder *b, const ir_node *node); /* NULL unless it is one */
ir_node *constant_at(builder *b, const void *address, char type);
/* What an instance field, or a static of a mirror, will always hold; or NULL. */
ir_node *constant_field(builder *b, const vm_field *field, const ir_node *object);
bool is_trusted_final(builder *b, const vm_field *field);
/* Code that holds its constants weakly must find them alive for as long as it can reach them. So one that was
 * read from a place which a race or Unsafe could overwrite is also given to a class: this one, or if it is
 * NULL, the one that led there. The second function does that at the end. It may collect, and fails if the
 * heap is full. */
ir_node *keep_constant(builder *b, ir_node *value, vm_class *keeper);
bool hand_over_constants(builder *b);
bool rely_on(builder *b, vm_assumption *assumption);
/* Notes that the code refers to a class which nothing else that it refers to keeps loaded. */
void mention(builder *b, vm_class *class);
vm_class *profiled_class(builder *b, uint32_t layout_id); /* NULL if it has died */
/* What the interpreter has resolved a constant of the current class to, or NULL. */
void *resolved(const builder *b, uint32_t index);

/* ---- tests.c ---- */

typedef struct {
    ir_test test;
    ir_node *x, *y; /* the second is NULL in a test of a class */
} condition;

typedef enum { OUTCOME_FALSE, OUTCOME_TRUE, OUTCOME_UNKNOWN } outcome;

/* Also puts the condition in its simplest form. */
outcome outcome_of(builder *b, condition *c);
/* Goes on where it holds, and exits to this state where it does not. The path goes on even if the
 * condition is known to be false. Its frequency is then 0, so nothing is inlined in it or hoisted out of it,
 * and whatever folds a constant checks for itself that it may. */
void guard_to(builder *b, condition c, ir_state *state, ir_blame blame);
void guard(builder *b, condition c, ir_failure failure);
/* Goes on where it holds, which is this likely. Adds the path on which it does not to a list. */
void branch(builder *b, condition c, double probability, path **otherwise);

/* ---- branches.c ---- */

/* For a branch, or an instruction that compares. */
void build_comparison(builder *b);
/* Pushes 1 or 0, or takes the branch on it that follows. */
void push_condition(builder *b, condition c);
/* Pushes the result of these paths. If a branch on it follows, those that know their result go their own way.
 */
void push_joined(builder *b, path *paths);
void build_switch(builder *b); /* switches.c */

/* ---- memory.c ---- */

void forget_memory(builder *b);
ir_access field_access(const vm_field *field);
ir_access element_access(char type);
/* The index may be NULL. */
ir_node *load(builder *b, ir_access access, ir_node *base, ir_node *index);
void store(builder *b, ir_access access, ir_node *base, ir_node *index, ir_node *value);
/* Only adds the node. Any of the last three may be NULL. */
ir_node *add_access(builder *b, ir_op op, ir_access access, ir_node *base, ir_node *index, ir_node *value,
                    ir_node *expected);
ir_node *load_immutable(builder *b, char type, ir_node *base, size_t offset);
/* For a final field that has just been set. A constructor that javac did not make may set one again. */
void forget_immutable(builder *b);
void note_immutable(builder *b, ir_access access, ir_node *base, ir_node *value);
void add_fence(builder *b, bool is_full);
/* See ir_node's `leaf`. */
ir_node *call_leaf_writer(builder *b, const void *function, uint8_t alias, ir_type type, uint32_t input_count,
                          ir_node *const *inputs);
#define call_leaf_reader(b, function, ...) call_leaf_writer(b, function, IR_ALIAS_IMMUTABLE, __VA_ARGS__)

/* ---- objects.c ---- */

ir_node *array_length(builder *b, ir_node *array);
ir_node *class_address(builder *b, ir_node *object);
ir_node *load_field(builder *b, const vm_field *field, ir_node *object);
void store_field(builder *b, const vm_field *field, ir_node *object, ir_node *value);
ir_node *allocate(builder *b, vm_class *class, ir_node *length); /* the length is NULL for an instance */
void construct_object(builder *b, ir_node *object);
void build_field_access(builder *b);
void build_element_access(builder *b);
void build_allocation(builder *b);
void build_type_test(builder *b);

/* ---- calls.c ---- */

typedef struct {
    ir_node **arguments;
    uint32_t count;
    ir_type result_type;
    const vm_word *words;
    bool only_reads; /* while an intrinsic calls a method that changes nothing that Java can see */
    ir_state *state; /* while the callee runs, once something has asked for it */
    path *returns;
} call_site;

void build_call(builder *b);
/* Each of these ends the current path, and adds the ways on to the call's returns. */
void call_method(builder *b, call_site *call, vm_method *target);
void call_without_inlining(builder *b, call_site *call, vm_method *target);
/* `declared` has the target's descriptor, or is NULL. */
void call_address(builder *b, call_site *call, ir_node *method, const vm_method *declared);
/* Whether call_method would do better than a call, at this share of the current frequency. */
bool is_worth_knowing(builder *b, vm_method *target, double share);

/* ---- dispatch.c ---- */

void call_dispatched(builder *b, call_site *call, const vm_dispatch *dispatch, vm_class *named,
                     vm_method *method);
void call_handle_primitive(builder *b, call_site *call, vm_method *primitive);

/* ---- Intrinsics: false, having had no effect, if they leave the call to others ---- */

bool build_intrinsic(builder *b, call_site *call, vm_method *target);
/* For an intrinsic that returns whether a condition holds. */
bool give_outcome(builder *b, call_site *call, condition c, double probability);
bool build_concatenation(builder *b, call_site *call, bc_member_ref site, vm_method *target);
bool build_unsafe(builder *b, call_site *call, const vm_method *target, const struct compiler_hint *hint);

/* ---- exceptions.c ---- */

/* Each is a guard until it has failed. From then on, it throws in compiled code. */
void check_null(builder *b, ir_node *object);
void check_index(builder *b, ir_node *array, ir_node *index);
void check_divisor(builder *b, ir_node *divisor);
void check_cast(builder *b, ir_node *object, vm_class *class);
void check_store(builder *b, ir_node *array, ir_node *value);
/* Ends the current path: at a handler, in the caller that this method is inlined in, or out of the code. */
void throw_here(builder *b, ir_node *exception);
void lock(builder *b, ir_node *object, ir_state *state);
void build_return(builder *b);

/* ---- instructions.c ---- */

void build_instruction(builder *b);

static inline bool has_failed(const builder *b, ir_failure failure)
{
    return has_failed_at(b, b->scope->at, failure);
}

static inline bool is_synchronized(const vm_method *method)
{
    return method->access & BC_ACC_SYNCHRONIZED;
}

static inline ir_node **method_monitor(const builder *b)
{
    return &b->scope->values[b->scope->stack_base - 1];
}

static inline const bc_instruction *instruction_of(const builder *b)
{
    return &b->scope->plan->flow->instructions[b->scope->at];
}

static inline vm_method *method_of(const builder *b)
{
    return b->scope->plan->method;
}

static inline bool is_wide(ir_type type)
{
    return type == IR_LONG || type == IR_DOUBLE;
}

static inline void push(builder *b, ir_node *value)
{
    b->scope->values[b->scope->top++] = value;
    if (is_wide(value->type))
        b->scope->values[b->scope->top++] = NULL;
}

static inline ir_node *pop(builder *b)
{
    ir_node *value = b->scope->values[--b->scope->top];
    return value ? value : b->scope->values[--b->scope->top];
}

static inline ir_node *int_constant(builder *b, int32_t value)
{
    return constant(b, IR_INT, VM_INT(value));
}

static inline ir_node *long_constant(builder *b, int64_t value)
{
    return constant(b, IR_LONG, VM_LONG(value));
}

static inline ir_node *address_constant(builder *b, const void *address)
{
    return long_constant(b, (intptr_t)address);
}

static inline ir_node *null_constant(builder *b)
{
    return constant(b, IR_REF, VM_VOID);
}

static inline condition compare(ir_condition relation, ir_node *x, ir_node *y)
{
    return (condition){{.condition = relation}, x, y};
}

static inline condition negation(condition c)
{
    return (condition){ir_negate(c.test), c.x, c.y};
}

static inline condition class_test(ir_condition relation, ir_node *object, vm_class *class)
{
    return (condition){{.condition = relation, .class = class}, object, NULL};
}

#endif
