#include "vm/compiler/backend/backend.h"

/* A frame is not counted in the check of the stack, so it must fit in what is kept spare. */
enum { MOST_SLOTS = 1500 };

/* Cold blocks go last, and blocks that would only jump on are left out. */
static uint32_t lay_out(backend *g, ir_block **layout)
{
    uint32_t count = 0;
    for (int is_cold = false; is_cold <= true; is_cold++) {
        for (uint32_t i = 0; i < g->graph->block_count; i++) {
            ir_block *block = g->graph->blocks[i];
            if (g->blocks[i].is_cold == is_cold && destination_of(g, block) == block) {
                g->blocks[i].label = assembler_new_label(g->assembler);
                layout[count++] = block;
            }
        }
    }
    return count;
}

generated_code generate_code(ir_graph *graph, const constant_object_place *objects)
{
    backend g = {.graph = graph, .arena = graph->arena, .objects = objects};
    find_liveness(&g);
    for (uint32_t i = 0; i < graph->block_count; i++) {
        if (i > 0)
            choose_entry(&g, graph->blocks[i]);
        walk_block(&g, graph->blocks[i]);
    }
    assign_slots(&g);

    g.assembler = assembler_create(g.arena);
    ir_block **layout = BC_NEW(g.arena, ir_block *, graph->block_count + 1);
    uint32_t count = lay_out(&g, layout);
    machine_prologue(&g);
    for (uint32_t i = 0; i < count; i++) {
        g.next_block = layout[i + 1];
        machine_begin_block(&g, layout[i]);
        walk_block(&g, layout[i]);
    }
    return (generated_code){pack_code(&g), g.assembler, g.is_too_large || g.slot_count > MOST_SLOTS};
}
