/* Orders a control-flow graph, of bytecode or of IR, and finds its loops.
 *
 * Each vertex comes after all that lead to it other than by a back edge, and the vertices of a loop are
 * together. */
#ifndef VM_COMPILER_IR_ORDER_H
#define VM_COMPILER_IR_ORDER_H

#include "bytecode/arena.h"
#include <stdint.h>

#define ORDER_NONE UINT32_MAX

typedef struct {
    uint32_t *successors, *predecessors; /* the first successor is placed next if it can be */
    uint32_t successor_count, predecessor_count;

    /* The results. */
    uint32_t position;     /* ORDER_NONE if it cannot be reached */
    uint32_t outer_header; /* of the innermost loop that holds it and is not its own, or ORDER_NONE */
    bool is_header;
    uint32_t loop_end; /* in a header: the position after its loop */
} order_vertex;

void order_add_edge(bc_arena *arena, order_vertex *vertices, uint32_t from, uint32_t to);
/* Starts from vertex 0. Returns the length of the order, or 0 if a loop can be entered other than by its
 * header. */
uint32_t order_vertices(bc_arena *arena, order_vertex *vertices, uint32_t count, const uint32_t **order);

#endif
