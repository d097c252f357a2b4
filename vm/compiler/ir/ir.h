/* The compiler's one representation: static single assignment on a control-flow graph.
 *
 * A block has phis, then nodes in the order that they run, then an end. Constants float outside all blocks.
 * An edge leads from a block with one successor, or to a block with one predecessor, so there is always a
 * place for moves. A reference is a whole address, and no value points into the middle of an object.
 *
 * Where compiled code may leave for the interpreter or stop for the collector, the node has a state: the
 * interpreter's frames as they would be there. */
#ifndef VM_COMPILER_IR_IR_H
#define VM_COMPILER_IR_IR_H

#include "bytecode/arena.h"
#include "vm/code/code.h"

typedef struct ir_node ir_node;
typedef struct ir_block ir_block;

typedef enum { IR_VOID, IR_INT, IR_LONG, IR_FLOAT, IR_DOUBLE, IR_REF } ir_type;

enum {
    IR_PURE = 1,      /* its value depends on its inputs alone, and it is safe wherever they are */
    IR_REMOVABLE = 2, /* it does nothing but give its value */
    IR_SAFEPOINT = 4, /* the collector may run, with the registers saved */
    IR_WRITES = 8,    /* to memory, or orders it */
};

/* The arithmetic is the interpreter's: VM_BINARY_OPS and VM_UNARY_OPS.
 *    name                  traits                     inputs */
// clang-format off
#define IR_OPS(X)                                                                                        \
    X(constant,         IR_PURE)                                                                         \
    X(parameter,        IR_REMOVABLE)                                                                    \
    X(phi,              IR_REMOVABLE)               /* one for each predecessor */                       \
    X(l2i,              IR_PURE)                                                                         \
    X(reinterpret,      IR_PURE)                    /* the same bits as another type */                  \
    X(min,              IR_PURE)                    /* of integers */                                    \
    X(max,              IR_PURE)                                                                         \
    X(multiply_high,    IR_PURE)                                                                         \
    X(rotate_right,     IR_PURE)                                                                         \
    X(bit_count,        IR_PURE)                                                                         \
    X(leading_zeros,    IR_PURE)                                                                         \
    X(trailing_zeros,   IR_PURE)                                                                         \
    X(reverse_bytes,    IR_PURE)                                                                         \
    X(abs,              IR_PURE)                    /* of a float or a double */                         \
    X(sqrt,             IR_PURE)                                                                         \
    X(floor,            IR_PURE)                                                                         \
    X(ceil,             IR_PURE)                                                                         \
    X(rint,             IR_PURE)                                                                         \
    X(multiply_add,     IR_PURE)                    /* three floats or doubles; it rounds once */        \
    X(choose,           IR_PURE)                    /* two to test; the value if that holds, and if not */ \
    X(thread,           IR_PURE)                    /* the vm_thread's address */                        \
    X(class_of,         IR_REMOVABLE)               /* object; gives the vm_class's address */           \
    X(load,             IR_REMOVABLE)               /* base, [index] */                                  \
    X(store,            IR_WRITES)                  /* base, value, [index] */                           \
    X(exchange,         IR_WRITES)                  /* base, value, [index] */                           \
    X(fetch_add,        IR_WRITES)                  /* base, value, [index] */                           \
    X(compare_exchange, IR_WRITES)                  /* base, value, expected, [index] */                 \
    X(fence,            IR_WRITES)                                                                       \
    X(new,              IR_SAFEPOINT | IR_REMOVABLE)                                                     \
    X(new_array,        IR_SAFEPOINT)               /* length                        */                  \
    X(free,             0)                          /* a dead object, or null */                         \
    X(lock,             IR_SAFEPOINT | IR_WRITES)   /* object */                                         \
    X(unlock,           IR_WRITES)                  /* object */                                         \
    X(poll,             IR_SAFEPOINT)                                                                    \
    X(keep_alive,       0)                          /* object */                                         \
    X(select,           IR_SAFEPOINT)               /* class; gives the vm_method that a selector picks */ \
    X(runtime_call,     IR_SAFEPOINT)               /* arguments of a C function  */                      \
    X(vector_loop,      IR_WRITES)                  /* see ir_vector_loop; gives the trips done */       \
    X(leaf_call,        IR_WRITES)                  /* up to six, of a C function that cannot stop */    \
    X(call,             IR_WRITES)                  /* arguments, then the vm_method's address */        \
    X(catch,            0)                          /* takes the pending exception */                    \
    X(guard,            0)                          /* one or two to test; exits unless the test holds */ \
    /* Ends */                                                                                           \
    X(jump,             0)                                                                               \
    X(branch,           0)                          /* as a guard; to successor 0 if the test holds */   \
    X(switch,           0)                          /* an index into its table of successors */          \
    X(catching,         0)                          /* follows a call; to successor 1 if that throws */  \
    X(return,           0)                          /* [result] */                                       \
    X(rethrow,          0)                          /* exception */                                      \
    X(exit,             0)                          /* [an exception to throw in the interpreter] */
// clang-format on

#define IR_AS_OP(name, ...) IR_##name,
typedef enum { IR_OPS(IR_AS_OP) VM_BINARY_OPS(IR_AS_OP) VM_UNARY_OPS(IR_AS_OP) IR_OP_COUNT } ir_op;

/* The first six are vm_condition's. Flipping the lowest bit negates one. */
typedef enum {
    IR_EQ,
    IR_NE,
    IR_LT,
    IR_GE,
    IR_GT,
    IR_LE,
    IR_BELOW, /* unsigned */
    IR_NOT_BELOW,
    IR_HAS_CLASS, /* exactly; of an object that is not null */
    IR_LACKS_CLASS,
    IR_INSTANCE,
    IR_NOT_INSTANCE,
    IR_STORABLE, /* a value, in an array of references */
    IR_NOT_STORABLE,
} ir_condition;

typedef struct {
    ir_condition condition;
    bool holds_if_special; /* for a NaN, or a null that has no class to test */
    bool is_never_null;
    vm_class *class;
} ir_test;

/* Accesses whose aliases differ never touch the same memory. */
enum { IR_ARRAY_ALIASES = 8, IR_ALIAS_UNKNOWN = 62, IR_ALIAS_IMMUTABLE = 63, IR_ALIASES = 64 };

/* The address is base + (index << shift) + offset. */
typedef struct {
    char type; /* a descriptor's letter, or 'P' for a reference that is stored as a whole address */
    uint8_t shift, alias;
    bool has_index;
    bool is_ordered;    /* volatile, or as good as: it is never moved or removed, and nothing crosses it */
    bool is_pinned;     /* no guard in the graph says that it is safe, or what it touches */
    bool needs_barrier; /* of the collector's */
    int32_t offset;
} ir_access;

/* What went wrong when an exit was taken. It is recorded against a bytecode, so that it is not guessed again.
 */
typedef enum {
    FAILED_NOTHING = 0,  /* compiling again would not help */
    FAILED_BRANCH = 1,   /* a branch that had never led here did */
    FAILED_CHECK = 2,    /* it threw, or its intrinsic could not do the work */
    FAILED_GUESS = 4,    /* about a receiver, a call site's target or a string's encoding */
    FAILED_HOIST = 8,    /* a check that was moved before the loop that begins here */
    FAILED_CALL = 16,    /* its callee threw */
    FAILED_PROFILE = 32, /* the interpreter had not been there, or not seen that. Now it has */
    /* Not exits: the compiler has given up on the method, or on entering it here. */
    FAILED_METHOD = 64,
    FAILED_LOOP_ENTRY = 128,
} ir_failure;

typedef struct {
    vm_method *method;
    uint16_t bytecode_offset;
    uint8_t failure;
} ir_blame;

/* One frame of the interpreter. Slots that it does not list are zero. */
typedef struct ir_state {
    struct ir_state *caller; /* at its call, without the arguments */
    vm_method *method;
    uint32_t word;       /* of the method's threaded code */
    bool handles_throws; /* here or in a caller, there is a handler to look for or a monitor to release */
    uint16_t lock_count; /* monitors that this frame and its callers hold */
    uint32_t count;
    uint16_t *slots;
    ir_node **values;
    uint32_t scope_number; /* plus 1, once the back end has listed it */
} ir_state;

/* The fields that an object which was never made would have at some node. */
typedef struct ir_virtual {
    struct ir_virtual *next;
    ir_node *allocation;
    uint32_t lock_count;
    uint32_t count;
    const ir_access *fields;
    ir_node **values;
} ir_virtual;

enum { VECTOR_BYTES = 32, MOST_VECTORS = 16, MOST_VECTOR_ACCESSES = 8 };

/* A parameter or a phi fills a vector with an input, before the first trip. A load or a store takes an array
 * and its first index from two inputs. The rest is arithmetic. */
typedef struct {
    ir_op op;
    uint8_t out, x, y; /* vectors */
    uint8_t input;
    bool is_fixed; /* of a load: every trip reads the same element */
    ir_access access;
} ir_vector_step;

/* Does up to as many trips as its first input says, a long. It leaves a phi's lanes in thread->arguments. */
typedef struct {
    ir_vector_step *steps;
    uint32_t step_count;
    uint8_t lane_bytes;
} ir_vector_loop;

/* The machine's folder has this. */
bool machine_has_vector_form(ir_op op, uint32_t lane_bytes);

typedef vm_value ir_function(vm_thread *thread, vm_value *arguments);

struct ir_node {
    ir_op op;
    ir_type type;
    uint32_t id;
    uint32_t input_count;
    ir_node **inputs;
    ir_block *block;      /* NULL in a constant, and in an allocation that has been made virtual */
    ir_node *replacement; /* until ir_apply_replacements */
    ir_state *state;
    ir_virtual *virtuals; /* of the objects that the state leads to */
    ir_blame blame;
    struct ir_fact *facts; /* the builder's */
    union {
        vm_value constant; /* for a reference: 0, or one more than its index in the graph's objects */
        uint32_t parameter;
        ir_test test;
        ir_access access;
        vm_class *class;
        const vm_selector *selector;
        const ir_vector_loop *vector_loop;
        ir_function *function;
        struct {
            const void *function; /* it takes and gives integers and objects, and keeps none */
            uint8_t alias;        /* the one that it writes; IR_ALIAS_IMMUTABLE for none */
        } leaf;
        struct {
            vm_intrinsic intrinsic; /* of a call: to try first, or NULL */
            bool only_reads;
        };
        bool is_full_fence; /* else it only keeps the compiler from reordering */
        struct {
            uint32_t count;
            uint32_t *successors;
        } table;
    };
};

typedef struct ir_loop {
    struct ir_loop *parent;
    ir_block *header; /* its first predecessor is the way in, and the others are back edges */
    uint32_t end;     /* its blocks are those numbered from the header's up to this */
} ir_loop;

struct ir_block {
    uint32_t number; /* its place in the graph's order */
    uint32_t phi_count, node_count, predecessor_count, successor_count;
    ir_node **phis, **nodes, *end;
    ir_block **predecessors, **successors;
    ir_block *dominator, *skip; /* the second is a farther one, to climb by */
    uint32_t depth;
    double frequency; /* for each call of the method */
    ir_loop *loop;    /* the innermost */
    ir_node *way_in;  /* of a loop's header: an exit, in no block, whose state is that before the loop */
};

typedef struct {
    bc_arena *arena;
    vm_method *method;
    uint32_t node_count, block_count;
    ir_block **blocks; /* after ir_order_blocks: each after its dominator, and each loop in one piece */

    /* What the code will rest on. The globals keep them while it is being compiled. */
    gc_global *objects;
    const vm_assumption **assumptions;
    uint32_t object_count, assumption_count;
    bool has_mortal_objects;  /* the code must not keep them alive, and goes when one of them dies */
    bool has_guarded_objects; /* some may be dead, except past the test of a receiver that led to them */
    bool folds_call_sites;

    /* For an entry in the middle of a loop: the interpreter's slots that are the parameters. */
    bool is_loop_entry;
    uint16_t *entry_slots;
    uint32_t entry_slot_count;
    uint32_t bytecode_bytes; /* with all that was inlined */
} ir_graph;

/* ---- ir.c ---- */

unsigned ir_traits(const ir_node *node);
ir_type ir_type_of(char descriptor_letter);
/* For the interpreter's arithmetic: the types of its result and operands, and its value. A divisor is not 0.
 */
const uint8_t *ir_signature(ir_op op);
vm_value ir_evaluate(ir_op op, vm_value left, vm_value right);
/* In no block yet. */
ir_node *ir_new(ir_graph *graph, ir_op op, ir_type type, uint32_t input_count, ir_node *const *inputs);
ir_node *ir_new_constant(ir_graph *graph, ir_type type, vm_value value);
ir_node *ir_append(ir_graph *graph, ir_block *block, ir_node *node);
ir_node *ir_add_phi(ir_graph *graph, ir_block *block, ir_type type);
ir_block *ir_new_block(ir_graph *graph, ir_block *dominator, double frequency);
void ir_add_edge(ir_graph *graph, ir_block *from, ir_block *to);
bool ir_dominates(const ir_block *dominator, const ir_block *block);
ir_block *ir_common_dominator(ir_block *a, ir_block *b);

typedef void ir_use_fn(ir_node **use, void *data);
/* The values of its state and of its virtual objects. */
void ir_for_each_state_use(ir_node *node, ir_use_fn *visit, void *data);
/* Its inputs as well. */
void ir_for_each_use(ir_node *node, ir_use_fn *visit, void *data);
/* Has every use of a node that has a replacement use that, and drops the node. */
void ir_apply_replacements(ir_graph *graph);
/* Orders and numbers the blocks, and finds the loops. */
void ir_order_blocks(ir_graph *graph);

/* ---- check.c and print.c ---- */

void ir_check(ir_graph *graph, const char *after_pass);
void ir_print(const ir_graph *graph, FILE *out);

#define IR_INPUTS(...) (sizeof((ir_node *[]){__VA_ARGS__}) / sizeof(ir_node *)), ((ir_node *[]){__VA_ARGS__})

/* Visits a block's nodes, then its end. */
#define FOR_EACH_NODE(node, block)                                                        \
    for (ir_node * node, **next_ = (block)->nodes, **last_ = next_ + (block)->node_count, \
                         *end_ = (block)->end;                                            \
         (node = next_ != last_ ? *next_++ : end_) && (node != end_ || !(end_ = NULL));)

/* A longer array keeps the barriers of its first stores: if it is born old, excusing it would cost too much.
 */
enum { MOST_EXCUSED_ELEMENTS = 64 };

/* Whether barriers have GC_BARRIER_CHECK. */
static inline bool collector_checks_stores(void)
{
    return vm.options.gc.verify && vm.options.gc.stress_interval;
}

static inline ir_node *ir_resolve(ir_node *node)
{
    while (node->replacement)
        node = node->replacement;
    return node;
}

static inline bool ir_is_constant(const ir_node *node)
{
    return node->op == IR_constant;
}

static inline bool ir_is_zero(const ir_node *node)
{
    return ir_is_constant(node) && node->constant.bits == 0;
}

/* Of an int or a long. */
static inline int64_t ir_integer(const ir_node *constant)
{
    return constant->type == IR_INT ? constant->constant.i : constant->constant.j;
}

static inline uint8_t ir_size_bytes(ir_type type)
{
    return type == IR_INT || type == IR_FLOAT ? 4 : 8;
}

static inline bool ir_is_floating(ir_type type)
{
    return type == IR_FLOAT || type == IR_DOUBLE;
}

static inline bool ir_is_allocation(const ir_node *node)
{
    return node->op == IR_new || node->op == IR_new_array;
}

static inline bool ir_is_virtual(const ir_node *node)
{
    return ir_is_allocation(node) && !node->block;
}

/* After one, values are no longer in all of their registers. */
static inline bool ir_is_call(const ir_node *node)
{
    return node->op == IR_call || node->op == IR_leaf_call || node->op == IR_vector_loop;
}

static inline ir_node *ir_index_of(const ir_node *access)
{
    return access->access.has_index ? access->inputs[access->input_count - 1] : NULL;
}

static inline ir_test ir_negate(ir_test test)
{
    test.condition ^= 1;
    test.holds_if_special = !test.holds_if_special;
    return test;
}

static inline bool ir_loop_holds(const ir_loop *loop, const ir_block *block)
{
    return block && block->number >= loop->header->number && block->number < loop->end;
}

static inline bool ir_is_loop_header(const ir_block *block)
{
    return block->loop && block->loop->header == block;
}

static inline uint32_t ir_predecessor_index(const ir_block *block, const ir_block *predecessor)
{
    uint32_t index = 0;
    while (block->predecessors[index] != predecessor)
        index++;
    return index;
}

#endif
