/* Replaces a node by an equal one that dominates it, and drops guards that always hold.
 *
 * The builder has done so with what it knew. Now nodes have been hoisted, objects replaced by their fields,
 * and it is known what each loop writes. A write gives its alias a new version, and loads are equal only
 * within one. */
#include "vm/compiler/passes/passes.h"

typedef struct {
    uint32_t of[IR_ALIASES];
} versions;

typedef struct {
    ir_node *node;
    uint32_t version;
} entry;

typedef struct {
    ir_graph *graph;
    entry *table; /* open addressing; never more than half full */
    uint32_t mask, last_version;
    const versions **at_end; /* by block. Blocks that write nothing share them */
} numberer;

/* All that tells two nodes apart, besides their operation, type and inputs. */
static uint64_t detail_of(const ir_node *node)
{
    if (node->op == IR_load)
        return (uint64_t)node->access.offset << 24 | node->access.alias << 16 | node->access.shift << 8 |
               node->access.type;
    if (node->op == IR_guard || node->op == IR_choose)
        return (uintptr_t)node->test.class << 8 | node->test.condition << 1 | node->test.holds_if_special;
    return 0;
}

static uint32_t hash_of(entry key)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    uint64_t hash = (detail_of(key.node) + ((uint64_t)key.version << 32) + key.node->op) * golden_ratio;
    for (uint32_t i = 0; i < key.node->input_count; i++) {
        const ir_node *input = key.node->inputs[i];
        hash = (hash ^ (ir_is_constant(input) ? input->constant.bits : input->id)) * golden_ratio;
    }
    return hash >> 32;
}

static bool are_equal(entry a, entry b)
{
    if (a.node->op != b.node->op || a.node->type != b.node->type ||
        a.node->input_count != b.node->input_count)
        return false;
    for (uint32_t i = 0; i < a.node->input_count; i++)
        if (!is_same_value(a.node->inputs[i], b.node->inputs[i]))
            return false;
    return a.version == b.version && detail_of(a.node) == detail_of(b.node);
}

static void number_node(numberer *n, ir_node *node, const versions *memory)
{
    for (uint32_t i = 0; i < node->input_count; i++)
        node->inputs[i] = ir_resolve(node->inputs[i]);
    if (node->op == IR_guard && verdict_of(node) == ALWAYS_HOLDS) {
        drop_node(n->graph, node);
        return;
    }
    entry key = {node, node->op == IR_load ? memory->of[node->access.alias] : 0};
    uint32_t slot = hash_of(key) & n->mask;
    while (n->table[slot].node && !are_equal(n->table[slot], key))
        slot = (slot + 1) & n->mask;
    if (n->table[slot].node && ir_dominates(n->table[slot].node->block, node->block))
        node->replacement = n->table[slot].node;
    else
        n->table[slot] = key;
}

static void renew(numberer *n, versions *memory, alias_set written)
{
    n->last_version++;
    for (; written; written &= written - 1)
        memory->of[__builtin_ctzll(written)] = n->last_version;
}

/* The aliases that a block does not simply take from its first predecessor. */
static alias_set changed_on_entry(const numberer *n, const ir_block *block)
{
    if (ir_is_loop_header(block))
        return aliases_written_in(n->graph, block->loop);
    alias_set changed = 0;
    for (uint32_t i = 1; i < block->predecessor_count; i++) {
        const versions *first = n->at_end[block->predecessors[0]->number];
        const versions *other = n->at_end[block->predecessors[i]->number];
        for (unsigned alias = 0; first != other && alias < IR_ALIASES; alias++)
            changed |= (alias_set)(first->of[alias] != other->of[alias]) << alias;
    }
    return changed;
}

static bool number_block(numberer *n, const ir_block *block)
{
    static const versions at_start;
    const versions *inherited =
        block->predecessor_count ? n->at_end[block->predecessors[0]->number] : &at_start;
    versions memory = *inherited;
    alias_set changed = changed_on_entry(n, block);
    bool has_replaced = false;
    renew(n, &memory, changed);
    FOR_EACH_NODE(node, block) {
        alias_set written = aliases_written(node);
        if (is_repeatable(node, 0))
            number_node(n, node, &memory);
        renew(n, &memory, written);
        changed |= written;
        has_replaced |= node->replacement != NULL;
    }
    n->at_end[block->number] = inherited;
    if (changed) {
        versions *copy = BC_NEW(n->graph->arena, versions, 1);
        *copy = memory;
        n->at_end[block->number] = copy;
    }
    return has_replaced;
}

bool number_values(ir_graph *graph)
{
    uint32_t node_count = 1;
    for (uint32_t i = 0; i < graph->block_count; i++)
        node_count += graph->blocks[i]->node_count;
    numberer n = {graph, .mask = UINT32_MAX >> (__builtin_clz(node_count) - 1)};
    n.table = BC_NEW(graph->arena, entry, n.mask + 1);
    n.at_end = BC_NEW(graph->arena, const versions *, graph->block_count);

    bool has_replaced = false;
    for (uint32_t i = 0; i < graph->block_count; i++)
        has_replaced |= number_block(&n, graph->blocks[i]);
    if (has_replaced)
        ir_apply_replacements(graph);
    return has_replaced;
}
