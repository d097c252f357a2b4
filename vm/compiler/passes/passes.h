/* The passes between the builder and the back end. None of them reads the Java heap.
 *
 * They put constants in the place of other values without folding all that follows, so any input may be one.
 */
#ifndef VM_COMPILER_PASSES_PASSES_H
#define VM_COMPILER_PASSES_PASSES_H

#include "vm/compiler/ir/ir.h"

/* Takes ordered blocks. Leaves them ordered, with no dead node and no loop's way in. */
void optimise_graph(ir_graph *graph);

/* Each pass has a file, and says whether it changed anything. */
bool remove_redundant_phis(ir_graph *graph);
bool remove_dead_code(ir_graph *graph);
bool replace_objects(ir_graph *graph);
bool hoist_invariants(ir_graph *graph);
bool number_values(ir_graph *graph);
bool remove_range_checks(ir_graph *graph);
bool vectorise_loops(ir_graph *graph);
bool free_dead_objects(ir_graph *graph);
bool convert_branches(ir_graph *graph);
bool elide_barriers(ir_graph *graph);

/* ---- ranges.c ---- */

typedef struct {
    ir_node *phi, *test;
    ir_node *trips; /* a long: the test lets at least so many go by. It may be negative */
} loop_count;

/* False unless the loop counts up by one. */
bool count_trips(ir_graph *graph, const ir_loop *loop, loop_count *count);

/* ---- analysis.c ---- */

typedef enum { NEVER_HOLDS, ALWAYS_HOLDS, MAY_HOLD } verdict;

/* Of a guard or a branch, from its inputs alone. */
verdict verdict_of(const ir_node *test);

/* A bit for each alias. A loop's leaves out what it writes to objects of its own making. */
typedef uint64_t alias_set;
alias_set aliases_written(const ir_node *node);
alias_set aliases_written_in(const ir_graph *graph, const ir_loop *loop);

/* Whether the same inputs give it the same value or verdict while these aliases are written. */
bool is_repeatable(const ir_node *node, alias_set written);

/* Whether it comes before every back edge. */
bool runs_every_iteration(const ir_loop *loop, const ir_block *block);
double back_edge_frequency(const ir_loop *loop);
/* Puts a node last before a loop. A guard then leaves by the loop's way in. */
ir_node *put_before_loop(ir_graph *graph, const ir_loop *loop, ir_node *node);

static inline ir_block *preheader_of(const ir_loop *loop)
{
    return loop->header->predecessors[0];
}

/* Whether it neither changes nor keeps the objects that it is given. */
static inline bool only_inspects(const ir_node *node)
{
    return node->op == IR_load || node->op == IR_class_of || node->op == IR_guard || node->op == IR_branch;
}

static inline bool is_same_value(const ir_node *a, const ir_node *b)
{
    return a == b || (ir_is_constant(a) && ir_is_constant(b) && a->type == b->type &&
                      a->constant.bits == b->constant.bits);
}

/* For a node without a value, at the next ir_apply_replacements. It has no uses, so anything may replace it.
 */
static inline void drop_node(ir_graph *graph, ir_node *node)
{
    node->replacement = graph->blocks[0]->end;
}

#endif
