/* Writing down the sites of compiled_code.h. */
#include "vm/compiler/backend/backend.h"

static uint32_t add_number(backend *g, uint32_t number)
{
    g->is_too_large |= number > UINT16_MAX;
    BC_APPEND(g->arena, g->data, g->datum_count)->number = (uint16_t)number;
    return g->datum_count - 1;
}

static void add_place(backend *g, uint8_t kind, uint32_t index, bool is_reference)
{
    g->is_too_large |= index >> LOCATION_INDEX_BITS;
    *BC_APPEND(g->arena, g->data, g->datum_count) =
        (site_datum){.index = index, .kind = kind, .is_reference = is_reference};
}

static void add_constant(backend *g, vm_value constant, bool is_reference)
{
    uint32_t index = 0;
    while (index < g->constant_count && g->constants[index].bits != constant.bits)
        index++;
    if (index == g->constant_count)
        *BC_APPEND(g->arena, g->constants, g->constant_count) = constant;
    add_place(g, IN_CONSTANT, index, is_reference);
}

static void add_value(backend *g, const ir_node *site, const ir_node *node)
{
    if (ir_is_constant(node)) {
        add_constant(g, node->constant, node->type == IR_REF);
    } else if (ir_is_virtual(node)) {
        uint32_t index = 0;
        for (const ir_virtual *object = site->virtuals; object->allocation != node; object = object->next)
            index++;
        add_place(g, IN_VIRTUAL, index, true);
    } else {
        location where = location_of(g, node);
        add_place(g, where.kind, where.index, node->type == IR_REF);
    }
}

/* Both copies of a reference that is in a register and a slot must follow the object. */
static void add_map(backend *g, const ir_node *node)
{
    uint32_t count_at = add_number(g, 0);
    if (!(ir_traits(node) & IR_SAFEPOINT) && node->op != IR_call && !node->virtuals)
        return;
    FOR_EACH_MEMBER(id, g, g->live) {
        const value *v = &g->values[id];
        if (v->node->type == IR_REF && v->reg != NO_REGISTER)
            add_place(g, IN_REGISTER, v->reg, true);
        if (v->node->type == IR_REF && v->is_spilled)
            add_place(g, IN_SLOT, v->slot, true);
    }
    g->data[count_at].number = (uint16_t)(g->datum_count - count_at - 1);
}

static void add_virtuals(backend *g, const ir_node *node)
{
    uint32_t count_at = add_number(g, 0);
    for (const ir_virtual *object = node->virtuals; object; object = object->next) {
        const ir_node *allocation = object->allocation;
        g->data[count_at].number++;
        add_constant(g, VM_LONG((intptr_t)allocation->class), false);
        add_number(g, allocation->op == IR_new_array ? (uint32_t)allocation->inputs[0]->constant.i : 0);
        add_number(g, object->lock_count);
        add_number(g, object->count);
        for (uint32_t i = 0; i < object->count; i++) {
            add_number(g, (uint32_t)object->fields[i].offset);
            add_number(g, (uint8_t)object->fields[i].type);
            add_value(g, node, object->values[i]);
        }
    }
}

static uint32_t number_scope(backend *g, ir_state *state)
{
    if (!state || state->scope_number)
        return state ? state->scope_number : 0;
    compiled_scope scope = {state->method,          state->word,      number_scope(g, state->caller), 0,
                            (uint16_t)state->count, state->lock_count};
    scope.slots = g->datum_count;
    for (uint32_t i = 0; i < state->count; i++)
        add_number(g, state->slots[i]);
    *BC_APPEND(g->arena, g->scopes, g->scope_count) = scope;
    return state->scope_number = g->scope_count;
}

compiled_site *add_site(backend *g, const ir_node *node, uint32_t position)
{
    compiled_site site = {.offset = position,
                          .scope = number_scope(g, node->state) - 1,
                          .blamed_offset = node->blame.bytecode_offset,
                          .failure = node->blame.failure,
                          .is_after_call = node->op == IR_call,
                          .rereads_memory = node->op == IR_call && !node->only_reads,
                          .handles_throws = node->state->handles_throws};
    site.data = g->datum_count;
    add_map(g, node);
    add_virtuals(g, node);
    for (const ir_state *state = node->state; state; state = state->caller)
        for (uint32_t i = 0; i < state->count; i++)
            add_value(g, node, state->values[i]);
    *BC_APPEND(g->arena, g->sites, g->site_count) = site;
    return &g->sites[g->site_count - 1];
}

static int compare_sites(const void *a, const void *b)
{
    return (int)((const compiled_site *)a)->offset - (int)((const compiled_site *)b)->offset;
}

#define BYTES(items, count) (((count) * sizeof(__typeof__(*(items))) + 7) & ~(size_t)7)
#define PACK(items, count) pack(&next, items, (count) * sizeof(__typeof__(*(items))), BYTES(items, count))

static void *pack(char **next, const void *items, size_t size_bytes, size_t padded_bytes)
{
    *next += padded_bytes;
    return size_bytes ? memcpy(*next - padded_bytes, items, size_bytes) : NULL;
}

compiled_code *pack_code(backend *g)
{
    const ir_graph *graph = g->graph;
    for (compiled_site *site = g->sites; site < g->sites + g->site_count; site++) {
        site->offset = assembler_offset_of(g->assembler, site->offset);
        site->handler = site->handler ? assembler_offset_of_label(g->assembler, site->handler) : 0;
    }
    if (g->site_count)
        qsort(g->sites, g->site_count, sizeof *g->sites, compare_sites);
    gc_object ***objects = BC_NEW(g->arena, gc_object **, graph->object_count);
    for (uint32_t i = 0; i < graph->object_count; i++)
        objects[i] = g->objects[i].slot;

    compiled_code *code =
        vm_allocate(sizeof *code + BYTES(g->sites, g->site_count) + BYTES(g->scopes, g->scope_count) +
                    BYTES(g->data, g->datum_count) + BYTES(g->constants, g->constant_count) +
                    BYTES(graph->entry_slots, graph->entry_slot_count) + BYTES(objects, graph->object_count) +
                    BYTES(graph->assumptions, graph->assumption_count));
    char *next = (char *)(code + 1);
    *code = (compiled_code){.method = graph->method,
                            .size_bytes = assembler_size(g->assembler),
                            .frame_words = frame_words(g),
                            .site_count = g->site_count,
                            .entry_slot_count = graph->entry_slot_count,
                            .object_count = graph->object_count,
                            .assumption_count = graph->assumption_count,
                            .has_mortal_objects = graph->has_mortal_objects,
                            .folds_call_sites = graph->folds_call_sites};
    code->sites = PACK(g->sites, g->site_count);
    code->scopes = PACK(g->scopes, g->scope_count);
    code->data = PACK(g->data, g->datum_count);
    code->constants = PACK(g->constants, g->constant_count);
    code->entry_slots = PACK(graph->entry_slots, graph->entry_slot_count);
    code->objects = PACK(objects, graph->object_count);
    code->assumptions = PACK(graph->assumptions, graph->assumption_count);
    return code;
}
