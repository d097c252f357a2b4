/* The order of the passes. */
#include "vm/compiler/passes/passes.h"

static bool run(ir_graph *graph, bool (*pass)(ir_graph *), const char *name)
{
    bool has_changed = pass(graph);
    if (VM_RUNS_CHECKS || vm.options.gc.verify)
        ir_check(graph, name);
    return has_changed;
}

#define RUN(pass) run(graph, pass, #pass)

static bool has_loops(const ir_graph *graph)
{
    for (uint32_t i = 0; i < graph->block_count; i++)
        if (graph->blocks[i]->loop)
            return true;
    return false;
}

static void optimise_loops(ir_graph *graph)
{
    RUN(hoist_invariants);
    RUN(number_values);
    if (RUN(remove_range_checks)) {
        RUN(hoist_invariants); /* what guards an inner loop may not vary in an outer one */
        RUN(number_values);
    }
}

void optimise_graph(ir_graph *graph)
{
    RUN(remove_redundant_phis);
    RUN(remove_dead_code); /* a dead phi would let its inputs escape */
    if (vm.options.compiler.does_escape_analysis && RUN(replace_objects)) {
        RUN(remove_redundant_phis);
        RUN(number_values);
    }
    if (has_loops(graph))
        optimise_loops(graph);
    for (uint32_t i = 0; i < graph->block_count; i++)
        graph->blocks[i]->way_in = NULL;
    RUN(remove_dead_code);
    if (has_loops(graph)) {
        RUN(vectorise_loops);
        RUN(remove_dead_code);
    }
    if (vm.options.early_free && RUN(free_dead_objects))
        RUN(remove_dead_code);
    if (RUN(convert_branches)) {
        RUN(remove_redundant_phis);
        RUN(remove_dead_code);
    }
    RUN(elide_barriers);
}
