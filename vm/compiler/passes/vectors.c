/* Does the first trips of a simple loop several at a time, in one node before it. The loop stays as it is,
 * and does whatever trips are left.
 *
 * The loop must count up by one and be a straight line with no checks left in it. Each value becomes a vector
 * with a lane for each trip, and all lanes have one width. Besides its counter, the loop may carry one
 * integer that it sums, or folds in another way whose order does not matter. */
#include "vm/compiler/passes/passes.h"
#include "vm/threads/thread.h"

enum { LEAST_TRIPS = 16, LEAST_VECTORS = 2, NO_VECTOR = UINT8_MAX }; /* on average, to repay the set-up */

typedef struct {
    ir_graph *graph;
    const ir_loop *loop;
    loop_count count;
    ir_node *total; /* the phi that is folded, or NULL */
    ir_node **accesses;
    uint32_t access_count;

    ir_node **inputs;
    uint32_t input_count;
    ir_vector_loop *made;
    const ir_node *values[MOST_VECTORS]; /* whose lanes each vector holds */
    uint8_t vector_count;
    bool has_failed;
} vectoriser;

static bool is_invariant(const vectoriser *v, const ir_node *node)
{
    return !ir_loop_holds(v->loop, node->block);
}

static ir_node *compute(const vectoriser *v, ir_op op, ir_type type, uint32_t count, ir_node *const *inputs)
{
    return put_before_loop(v->graph, v->loop, ir_new(v->graph, op, type, count, inputs));
}

static ir_node *zero(const vectoriser *v, ir_type type)
{
    return ir_new_constant(v->graph, type, VM_VOID);
}

/* ---- The loop's shape ---- */

static bool is_element_access(const vectoriser *v, const ir_node *node)
{
    return (node->op == IR_load || node->op == IR_store) && node->access.alias < IR_ARRAY_ALIASES &&
           node->access.type != 'L' && !node->access.is_pinned && is_invariant(v, node->inputs[0]);
}

static bool find_accesses(vectoriser *v)
{
    for (uint32_t i = v->loop->header->number; i < v->loop->end; i++) {
        FOR_EACH_NODE(node, v->graph->blocks[i]) {
            if (is_element_access(v, node))
                *BC_APPEND(v->graph->arena, v->accesses, v->access_count) = node;
            else if (node != v->count.test && node->op != IR_poll && node->op != IR_jump &&
                     !(ir_traits(node) & IR_PURE))
                return false;
        }
    }
    return v->access_count <= MOST_VECTOR_ACCESSES && v->loop->header->predecessor_count == 2;
}

static bool is_fold(const ir_node *phi)
{
    const ir_node *next = phi->inputs[1];
    bool is_orderless = next->op == IR_iadd || next->op == IR_ladd || next->op == IR_min ||
                        next->op == IR_max || (next->op >= IR_iand && next->op <= IR_lxor);
    return is_orderless && (next->inputs[0] == phi) != (next->inputs[1] == phi);
}

static bool find_total(vectoriser *v)
{
    const ir_block *header = v->loop->header;
    if (header->phi_count == 2)
        v->total = header->phis[header->phis[0] == v->count.phi];
    return header->phi_count == 1 || (v->total && is_fold(v->total));
}

/* That of what is stored or folded, or 0 if those differ. */
static uint8_t lane_bytes_of(const vectoriser *v)
{
    unsigned widths = v->total ? ir_size_bytes(v->total->type) : 0;
    for (uint32_t i = 0; i < v->access_count; i++)
        if (v->accesses[i]->op == IR_store)
            widths |= 1u << v->accesses[i]->access.shift;
    return widths & (widths - 1) ? 0 : (uint8_t)widths;
}

/* ---- Steps ---- */

static uint8_t add_input(vectoriser *v, ir_node *input)
{
    *BC_APPEND(v->graph->arena, v->inputs, v->input_count) = input;
    return (uint8_t)(v->input_count - 1);
}

static void add_step(vectoriser *v, ir_vector_step step)
{
    *BC_APPEND(v->graph->arena, v->made->steps, v->made->step_count) = step;
}

static uint8_t define(vectoriser *v, const ir_node *value, ir_vector_step step)
{
    if ((v->has_failed |= v->vector_count == MOST_VECTORS))
        return NO_VECTOR;
    v->values[step.out = v->vector_count++] = value;
    add_step(v, step);
    return step.out;
}

/* The index on the first trip, if it is the counter plus what does not vary. Otherwise NULL. */
static ir_node *first_index(const vectoriser *v, ir_node *index)
{
    if (index == v->count.phi)
        return index->inputs[0];
    if (is_invariant(v, index) || (index->op != IR_iadd && index->op != IR_isub))
        return NULL;
    bool is_second = index->op == IR_iadd && is_invariant(v, index->inputs[0]);
    ir_node *term = index->inputs[!is_second];
    ir_node *first = is_invariant(v, term) ? first_index(v, index->inputs[is_second]) : NULL;
    return first ? compute(v, index->op, IR_INT, IR_INPUTS(first, term)) : NULL;
}

static ir_vector_step access_step(vectoriser *v, const ir_node *node)
{
    ir_node *index = ir_index_of(node) ?: zero(v, IR_INT);
    bool is_fixed = is_invariant(v, index);
    uint32_t bytes = 1u << node->access.shift;
    if (!is_fixed)
        index = first_index(v, index);
    v->has_failed |= !index || bytes > v->made->lane_bytes ||
                     (is_fixed && (node->op == IR_store || bytes < v->made->lane_bytes));
    ir_vector_step step = {node->op, .input = add_input(v, node->inputs[0]), .access = node->access,
                           .is_fixed = is_fixed};
    add_input(v, index);
    return step;
}

/* A lane that is narrower than an int holds its lowest bits. One that is wider can only hold an int that has
 * been loaded, which was extended as it came. */
static bool leaves_lanes_alone(const vectoriser *v, const ir_node *node)
{
    switch (node->op) {
    case IR_i2b:
        return v->made->lane_bytes == 1;
    case IR_i2c:
    case IR_i2s:
        return v->made->lane_bytes <= 2;
    case IR_i2l:
        return v->made->lane_bytes == 8 && node->inputs[0]->op == IR_load &&
               !is_invariant(v, node->inputs[0]);
    default:
        return false;
    }
}

static bool has_vector_form(const vectoriser *v, const ir_node *node)
{
    bool is_shift = node->op >= IR_ishl && node->op <= IR_lushr;
    uint32_t bytes = ir_size_bytes(node->type);
    if (is_shift && (!ir_is_constant(node->inputs[1]) || (uint32_t)node->inputs[1]->constant.i >= 8 * bytes))
        return false;
    return (bytes == v->made->lane_bytes || (node->type == IR_INT && bytes > v->made->lane_bytes)) &&
           machine_has_vector_form(node->op, v->made->lane_bytes);
}

/* Loads have their vectors already, since they must keep their order among the stores. */
static uint8_t vector_of(vectoriser *v, ir_node *node)
{
    for (uint8_t i = 0; i < v->vector_count; i++)
        if (v->values[i] && is_same_value(v->values[i], node))
            return i;
    if (is_invariant(v, node))
        return define(v, node, (ir_vector_step){IR_parameter, .input = add_input(v, node)});
    if (leaves_lanes_alone(v, node))
        return vector_of(v, node->inputs[0]);
    if ((v->has_failed |= !has_vector_form(v, node)))
        return NO_VECTOR;
    uint8_t x = vector_of(v, node->inputs[0]), y = vector_of(v, node->inputs[1]);
    return define(v, node, (ir_vector_step){node->op, .x = x, .y = y});
}

/* No value is listed for its vector, so nothing else can use a total that is only partial. */
static void add_fold(vectoriser *v)
{
    ir_node *next = v->total->inputs[1];
    bool may_repeat =
        next->op != IR_iadd && next->op != IR_ladd && next->op != IR_ixor && next->op != IR_lxor;
    ir_node *neutral = may_repeat ? v->total->inputs[0] : zero(v, next->type);
    uint8_t operand = vector_of(v, next->inputs[next->inputs[0] == v->total]);
    uint8_t total = define(v, NULL, (ir_vector_step){IR_phi, .input = add_input(v, neutral)});
    v->has_failed |= !has_vector_form(v, next);
    add_step(v, (ir_vector_step){next->op, .out = total, .x = total, .y = operand});
}

static void add_steps(vectoriser *v)
{
    for (uint32_t i = 0; i < v->access_count; i++) {
        const ir_node *node = v->accesses[i];
        ir_vector_step step = access_step(v, node);
        if (node->op == IR_load) {
            define(v, node, step);
        } else {
            step.x = vector_of(v, node->inputs[1]);
            add_step(v, step);
        }
    }
    if (v->total)
        add_fold(v);
}

/* ---- The node ---- */

/* One trip can affect another only through an array that is stored into at one index and used at another. If
 * two such arrays turn out to be the same, no trips are done ahead. */
static ir_node *independent_trips(const vectoriser *v)
{
    ir_node *trips = v->count.trips;
    for (uint32_t s = 0; s < v->access_count; s++) {
        for (uint32_t i = 0; v->accesses[s]->op == IR_store && i < v->access_count; i++) {
            const ir_node *store = v->accesses[s], *other = v->accesses[i];
            if (other->access.alias != store->access.alias ||
                (ir_index_of(other) == ir_index_of(store) && other->access.offset == store->access.offset))
                continue;
            if (other->inputs[0] == store->inputs[0])
                return NULL;
            trips = compute(v, IR_choose, IR_LONG,
                            IR_INPUTS(store->inputs[0], other->inputs[0], zero(v, IR_LONG), trips));
            trips->test.condition = IR_EQ;
        }
    }
    return trips;
}

static void fold_lanes(const vectoriser *v)
{
    ir_type type = v->total->type;
    ir_node *thread = compute(v, IR_thread, IR_LONG, 0, NULL), **total = &v->total->inputs[0];
    for (uint32_t offset = 0; offset < VECTOR_BYTES; offset += v->made->lane_bytes) {
        ir_node *lane = compute(v, IR_load, type, IR_INPUTS(thread));
        lane->access = (ir_access){.type = type == IR_INT ? 'I' : 'J',
                                   .alias = IR_ALIAS_UNKNOWN,
                                   .is_pinned = true,
                                   .offset = (int32_t)(offsetof(vm_thread, arguments) + offset)};
        *total = compute(v, v->total->inputs[1]->op, type, IR_INPUTS(*total, lane));
    }
}

static bool vectorise(ir_graph *graph, const ir_loop *loop)
{
    vectoriser v = {graph, loop, .made = BC_NEW(graph->arena, ir_vector_loop, 1)};
    double trips = back_edge_frequency(loop) / preheader_of(loop)->frequency;
    if (!(trips >= LEAST_TRIPS) || !count_trips(graph, loop, &v.count) || !find_accesses(&v) ||
        !find_total(&v))
        return false;
    v.made->lane_bytes = lane_bytes_of(&v);
    if (trips * v.made->lane_bytes < LEAST_VECTORS * VECTOR_BYTES || !machine_has_vector_form(IR_iadd, 4))
        return false;
    add_input(&v, independent_trips(&v));
    add_steps(&v);
    if (v.has_failed || !v.inputs[0])
        return false;
    ir_node *done = compute(&v, IR_vector_loop, IR_INT, v.input_count, v.inputs);
    done->vector_loop = v.made;
    if (v.total)
        fold_lanes(&v);
    v.count.phi->inputs[0] = compute(&v, IR_iadd, IR_INT, IR_INPUTS(v.count.phi->inputs[0], done));
    return true;
}

bool vectorise_loops(ir_graph *graph)
{
    bool has_changed = false;
    for (uint32_t i = 0; i < graph->block_count; i++)
        if (ir_is_loop_header(graph->blocks[i]))
            has_changed |= vectorise(graph, graph->blocks[i]->loop);
    return has_changed;
}
