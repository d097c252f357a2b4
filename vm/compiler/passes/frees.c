/* Early free (docs/early-free.md): gives an object back where the one value that names it dies.
 *
 * A value owns its object until a path has shared it: by a store, a call that may keep it, or the like.
 * Ownership passes to a phi on an edge where the value dies. A phi may also be given objects that nothing
 * here owns, so what is freed is its twin: a second phi, which is null for those. */
#include "vm/compiler/passes/passes.h"
#include "vm/early_free/plan.h"
#include "vm/threads/thread.h"
#include <string.h>

typedef uint64_t value_set;
enum { MOST_VALUES = 64 };

typedef struct {
    value_set defined, used;
    value_set passed; /* to the next block's phis */
    value_set live_in, live_out;
    value_set shared; /* on some path to its end */
} block_flow;

typedef struct {
    ir_graph *graph;
    value_set *bit_of; /* by id; 0 unless it is followed */
    ir_node *values[MOST_VALUES];
    ir_node *owners[MOST_VALUES]; /* an allocation itself, a phi's twin, or NULL if it never owns anything */
    uint32_t count;
    value_set analysed, confined;
    block_flow *flows;
    value_set uses; /* scratch */
} freer;

#define FOR_EACH_BIT(index, set) \
    for (value_set rest_ = (set), index; rest_ && (index = __builtin_ctzll(rest_), true); rest_ &= rest_ - 1)

static bool may_be_freed(const ir_node *node)
{
    if (node->op != IR_new)
        return node->op == IR_new_array;
    return !node->class->has_finalizer && node->class->strength == GC_STRONG &&
           gc_layout_size(node->class->layout, 0) >= vm.options.early_free_min_bytes;
}

static bool follow(freer *f, ir_node *value)
{
    if (f->bit_of[value->id] || f->count == MOST_VALUES)
        return false;
    f->bit_of[value->id] = (value_set)1 << f->count;
    f->owners[f->count] = value->op == IR_phi ? NULL : value;
    f->values[f->count++] = value;
    return true;
}

static bool follow_phis(freer *f, const ir_block *block)
{
    bool has_added = false;
    for (uint32_t p = 0; p < block->phi_count; p++)
        for (uint32_t i = 0; i < block->predecessor_count; i++)
            if (f->bit_of[block->phis[p]->inputs[i]->id])
                has_added |= follow(f, block->phis[p]);
    return has_added;
}

static void find_values(freer *f)
{
    for (uint32_t i = 0; i < f->graph->block_count; i++)
        FOR_EACH_NODE(node, f->graph->blocks[i])
            if (may_be_freed(node))
                follow(f, node);
    for (bool has_added = f->count > 0; has_added;) {
        has_added = false;
        for (uint32_t i = 0; i < f->graph->block_count; i++)
            has_added |= follow_phis(f, f->graph->blocks[i]);
    }
}

/* ---- What shares an object ---- */

/* Whether the bytecode shows that no object of this site ever leaves its frame. */
static bool is_confined(freer *f, const ir_node *value)
{
    value_set bit = f->bit_of[value->id];
    if (value->op != IR_phi && !(f->analysed & bit)) {
        vm_method *method = value->state->method;
        const vm_site *site = method_site_at(method, method->code->words + value->state->word);
        uint8_t opcode = bc_member_code(method->source).bytes.data[site->bytecode_offset];
        bool is_site = opcode == BC_OP_new || opcode == BC_OP_newarray || opcode == BC_OP_anewarray;
        gc_unblock(thread_current()->mutator); /* only a running thread may wait for the table of classes */
        if (is_site && analyse_site(f->graph->arena, method, site).escape.reason == BC_ESCAPE_NONE)
            f->confined |= bit;
        gc_block(thread_current()->mutator);
        f->analysed |= bit;
    }
    return f->confined & bit;
}

static bool copies_arrays(const ir_node *call)
{
    const ir_node *address = call->inputs[call->input_count - 1];
    const vm_method *target = ir_is_constant(address) ? (const vm_method *)address->constant.bits : NULL;
    return target && class_is_boot(target->owner, "java/lang/System") &&
           strcmp(target->name, "arraycopy") == 0;
}

static bool shares(freer *f, const ir_node *node, uint32_t input)
{
    switch (node->op) {
    case IR_store:
        return input > 0;
    case IR_call: /* even a confined object may come back as the result */
        return node->type == IR_REF || !(copies_arrays(node) || is_confined(f, node->inputs[input]));
    default:
        return !only_inspects(node) && node->op != IR_keep_alive && !ir_is_call(node);
    }
}

/* ---- Flow ---- */

static void note_use(ir_node **use, void *data)
{
    freer *f = data;
    f->uses |= f->bit_of[(*use)->id];
}

static value_set uses_of(freer *f, ir_node *node)
{
    f->uses = 0;
    ir_for_each_use(node, note_use, f);
    return f->uses;
}

static void summarise(freer *f, const ir_block *block)
{
    block_flow *flow = &f->flows[block->number];
    for (uint32_t p = 0; p < block->phi_count; p++)
        flow->defined |= f->bit_of[block->phis[p]->id];
    FOR_EACH_NODE(node, block) {
        flow->defined |= f->bit_of[node->id];
        flow->used |= uses_of(f, node);
        for (uint32_t i = 0; i < node->input_count; i++)
            if (f->bit_of[node->inputs[i]->id] & ~flow->shared && shares(f, node, i))
                flow->shared |= f->bit_of[node->inputs[i]->id];
    }
    const ir_block *next = block->successor_count == 1 ? block->successors[0] : NULL;
    uint32_t edge = next ? ir_predecessor_index(next, block) : 0;
    for (uint32_t p = 0; next && p < next->phi_count; p++) {
        value_set input = f->bit_of[next->phis[p]->inputs[edge]->id];
        flow->shared |= input & flow->passed;
        flow->passed |= input;
    }
}

static void find_liveness(freer *f)
{
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (uint32_t i = f->graph->block_count; i-- > 0;) {
            const ir_block *block = f->graph->blocks[i];
            block_flow *flow = &f->flows[i];
            for (uint32_t s = 0; s < block->successor_count; s++)
                flow->live_out |= f->flows[block->successors[s]->number].live_in;
            value_set live_in = (flow->used | flow->passed | flow->live_out) & ~flow->defined;
            has_changed |= live_in != flow->live_in;
            flow->live_in = live_in;
        }
    }
}

static void spread_sharing(freer *f)
{
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (uint32_t i = 0; i < f->graph->block_count; i++) {
            const ir_block *block = f->graph->blocks[i];
            block_flow *flow = &f->flows[i];
            value_set shared = flow->shared | (flow->passed & flow->live_out);
            for (uint32_t p = 0; p < block->predecessor_count; p++)
                shared |= f->flows[block->predecessors[p]->number].shared & flow->live_in;
            has_changed |= shared != flow->shared;
            flow->shared = shared;
        }
    }
}

/* ---- Twins and frees ---- */

/* What a phi is given to own on an edge, or NULL. */
static ir_node *gift_to(const freer *f, const ir_node *phi, uint32_t edge)
{
    value_set given =
        f->bit_of[phi->inputs[edge]->id] & ~f->flows[phi->block->predecessors[edge]->number].shared;
    return given ? f->owners[__builtin_ctzll(given)] : NULL;
}

static void add_twins(freer *f)
{
    for (bool has_added = true; has_added;) {
        has_added = false;
        for (uint32_t i = 0; i < f->count; i++)
            for (uint32_t edge = 0; !f->owners[i] && edge < f->values[i]->input_count; edge++)
                if (gift_to(f, f->values[i], edge)) {
                    f->owners[i] = ir_add_phi(f->graph, f->values[i]->block, IR_REF);
                    has_added = true;
                }
    }
    ir_node *null = ir_new_constant(f->graph, IR_REF, VM_VOID);
    for (uint32_t i = 0; i < f->count; i++) {
        ir_node *phi = f->values[i], *twin = f->owners[i];
        for (uint32_t edge = 0; twin && twin != phi && edge < phi->input_count; edge++)
            *BC_APPEND(f->graph->arena, twin->inputs, twin->input_count) = gift_to(f, phi, edge) ?: null;
    }
}

static void add_frees(freer *f, ir_block *block, value_set dying)
{
    FOR_EACH_BIT(i, dying)
    if (f->owners[i])
        ir_append(f->graph, block, ir_new(f->graph, IR_free, IR_VOID, IR_INPUTS(f->owners[i])));
}

/* Nothing may come between a call and its IR_catching, so what the call uses lives to the end. */
static value_set live_at_end(freer *f, const ir_block *block)
{
    const block_flow *flow = &f->flows[block->number];
    ir_node *last = block->end->op == IR_catching ? block->nodes[block->node_count - 1] : block->end;
    return flow->live_out | flow->passed | uses_of(f, last);
}

/* A value is shared before its last use or not at all, so the block's end tells. */
static void free_in(freer *f, ir_block *block)
{
    const block_flow *flow = &f->flows[block->number];
    value_set on_edge = 0;
    if (block->predecessor_count == 1) {
        const ir_block *before = block->predecessors[0];
        const block_flow *from = &f->flows[before->number];
        on_edge = live_at_end(f, before) & ~from->passed & ~from->shared & ~flow->live_in;
    }
    value_set live = live_at_end(f, block);
    if (!on_edge && !((flow->defined | flow->used) & ~live & ~flow->shared))
        return;

    ir_node **nodes = block->nodes;
    uint32_t count = block->node_count;
    value_set *dying = BC_NEW(f->graph->arena, value_set, count);
    for (uint32_t i = count; i-- > 0;) {
        value_set named = uses_of(f, nodes[i]) | f->bit_of[nodes[i]->id];
        dying[i] = named & ~live & ~flow->shared;
        live |= named;
    }
    block->nodes = NULL;
    block->node_count = 0;
    uint32_t next = 0;
    if (count > 0 && nodes[0]->op == IR_catch)
        ir_append(f->graph, block, nodes[next++]);
    add_frees(f, block, on_edge);
    for (; next < count; next++) {
        ir_append(f->graph, block, nodes[next]);
        add_frees(f, block, dying[next]);
    }
}

bool free_dead_objects(ir_graph *graph)
{
    freer f = {graph, .bit_of = BC_NEW(graph->arena, value_set, graph->node_count)};
    find_values(&f);
    if (f.count == 0)
        return false;
    f.flows = BC_NEW(graph->arena, block_flow, graph->block_count);
    for (uint32_t i = 0; i < graph->block_count; i++)
        summarise(&f, graph->blocks[i]);
    find_liveness(&f);
    spread_sharing(&f);
    add_twins(&f);
    for (uint32_t i = graph->block_count;
         i-- > 0;) /* backwards, as a block looks at its predecessor's old nodes */
        if (graph->blocks[i]->end->op != IR_exit)
            free_in(&f, graph->blocks[i]);
    return true;
}
