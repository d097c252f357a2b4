#include "vm/compiler/ir/order.h"

typedef struct {
    bc_arena *arena;
    order_vertex *vertices;
    uint32_t count;
    uint32_t *by_rank, reached; /* in reverse postorder. Until the end, a vertex's position is its rank */
    uint32_t *stack;
    uint32_t *first_member, *next_member; /* of each loop, by rank; index `count` is the graph itself */
    uint32_t *order, placed;
} sorter;

void order_add_edge(bc_arena *arena, order_vertex *vertices, uint32_t from, uint32_t to)
{
    *BC_APPEND(arena, vertices[from].successors, vertices[from].successor_count) = to;
    *BC_APPEND(arena, vertices[to].predecessors, vertices[to].predecessor_count) = from;
}

static void rank_vertices(sorter *s)
{
    uint32_t *visited = BC_NEW(s->arena, uint32_t, s->count); /* one more than the successors gone into */
    uint32_t depth = 0, first = s->count;
    s->by_rank = BC_NEW(s->arena, uint32_t, s->count);
    visited[s->stack[depth++] = 0] = 1;
    while (depth > 0) {
        uint32_t top = s->stack[depth - 1];
        const order_vertex *vertex = &s->vertices[top];
        if (visited[top] > vertex->successor_count) {
            s->by_rank[--first] = s->stack[--depth];
            continue;
        }
        uint32_t next = vertex->successors[vertex->successor_count - visited[top]++];
        if (!visited[next])
            visited[s->stack[depth++] = next] = 1;
    }
    s->by_rank += first;
    s->reached = s->count - first;
    for (uint32_t rank = 0; rank < s->reached; rank++)
        s->vertices[s->by_rank[rank]].position = rank;
}

static uint32_t outermost(const sorter *s, uint32_t vertex)
{
    while (s->vertices[vertex].outer_header != ORDER_NONE)
        vertex = s->vertices[vertex].outer_header;
    return vertex;
}

/* Walks back from the back edges. Inner loops have been found, and each counts as its header. */
static bool find_loop(sorter *s, uint32_t header)
{
    uint32_t rank = s->vertices[header].position, depth = 0;
    for (s->stack[depth++] = header; depth > 0;) {
        const order_vertex *vertex = &s->vertices[s->stack[--depth]];
        bool is_start = vertex == &s->vertices[header];
        for (uint32_t i = 0; i < vertex->predecessor_count; i++) {
            uint32_t from = vertex->predecessors[i], from_rank = s->vertices[from].position;
            if (from_rank == ORDER_NONE || (is_start && from_rank < rank))
                continue;
            if (from_rank < rank)
                return false;
            s->vertices[header].is_header = true;
            from = outermost(s, from);
            if (from != header)
                s->vertices[s->stack[depth++] = from].outer_header = header;
        }
    }
    return true;
}

static void place_members(sorter *s, uint32_t loop)
{
    for (uint32_t member = s->first_member[loop]; member != ORDER_NONE; member = s->next_member[member]) {
        s->vertices[member].position = s->placed;
        s->order[s->placed++] = member;
        place_members(s, member);
        s->vertices[member].loop_end = s->placed;
    }
}

uint32_t order_vertices(bc_arena *arena, order_vertex *vertices, uint32_t count, const uint32_t **order)
{
    sorter s = {arena,
                vertices,
                count,
                .stack = BC_NEW(arena, uint32_t, count),
                .first_member = BC_NEW(arena, uint32_t, count + 1),
                .next_member = BC_NEW(arena, uint32_t, count),
                .order = BC_NEW(arena, uint32_t, count)};
    for (uint32_t i = 0; i < count; i++)
        vertices[i].position = vertices[i].outer_header = s.first_member[i] = ORDER_NONE;
    s.first_member[count] = ORDER_NONE;
    rank_vertices(&s);
    for (uint32_t rank = s.reached; rank-- > 0;)
        if (!find_loop(&s, s.by_rank[rank]))
            return 0;
    for (uint32_t rank = s.reached; rank-- > 0;) {
        uint32_t vertex = s.by_rank[rank], header = vertices[vertex].outer_header;
        uint32_t *first = &s.first_member[header == ORDER_NONE ? count : header];
        s.next_member[vertex] = *first;
        *first = vertex;
    }
    place_members(&s, count);
    *order = s.order;
    return s.placed;
}
