/* The walk through a block, which gives registers to the inputs and the output of each node. */
#include "vm/compiler/backend/backend.h"

location location_of(const backend *g, const ir_node *node)
{
    if (ir_is_constant(node))
        return (location){.kind = IN_CONSTANT, .constant = node};
    const value *v = &g->values[node->id];
    return v->reg != NO_REGISTER ? in_register(v->reg) : in_slot(v);
}

static void unbind(backend *g, value *v)
{
    if (v->reg != NO_REGISTER)
        g->registers[v->reg] = NULL;
    v->reg = NO_REGISTER;
}

static void bind(backend *g, value *v, uint8_t reg)
{
    g->registers[v->reg = reg] = v;
}

static void evict(backend *g, uint8_t reg)
{
    if (g->registers[reg]) {
        g->registers[reg]->is_spilled = true;
        unbind(g, g->registers[reg]);
    }
}

/* A value that is wanted only earlier in the loop will be wanted there again. */
static uint64_t distance_to_use(const backend *g, const value *v, const ir_block *block, uint32_t position)
{
    uint32_t next = next_wanted(v, position);
    const ir_loop *loop = block->loop;
    if (loop && next > g->blocks[loop->end - 1].last && !ir_loop_holds(loop, v->node->block)) {
        uint32_t first = g->blocks[loop->header->number].first, again = next_wanted(v, first);
        if (again < position)
            return g->blocks[loop->end - 1].last - position + again - first;
        return UINT64_C(1) << 32 | next;
    }
    return next == UINT32_MAX ? UINT64_MAX - !v->is_spilled : next - position;
}

typedef struct {
    const ir_node *node;
    uint32_t position;
    register_set taken; /* by its inputs */
} step;

/* A preferred one if it is free, else any that is, else the one whose value is wanted last. */
static uint8_t choose(const backend *g, const step *at, register_set allowed, const uint8_t *preferred,
                      uint32_t preferred_count)
{
    for (uint32_t i = 0; i < preferred_count; i++)
        if (preferred[i] != NO_REGISTER && allowed >> preferred[i] & 1 && !g->registers[preferred[i]])
            return preferred[i];
    for (register_set rest = allowed; rest; rest &= ~(1u << (31 - __builtin_clz(rest))))
        if (!g->registers[31 - __builtin_clz(rest)])
            return (uint8_t)(31 - __builtin_clz(rest));
    uint8_t best = NO_REGISTER;
    uint64_t farthest = 0;
    for (register_set rest = allowed; rest; rest &= rest - 1) {
        uint8_t reg = (uint8_t)__builtin_ctz(rest);
        uint64_t distance = distance_to_use(g, g->registers[reg], at->node->block, at->position);
        if (distance >= farthest) {
            farthest = distance;
            best = reg;
        }
    }
    return best;
}

static uint8_t take_register(backend *g, const step *at, register_set allowed, const uint8_t *preferred,
                             uint32_t preferred_count)
{
    uint8_t reg =
        g->assembler ? g->choices[g->next_choice++] : choose(g, at, allowed, preferred, preferred_count);
    if (!g->assembler)
        *BC_APPEND(g->arena, g->choices, g->choice_count) = reg;
    evict(g, reg);
    return reg;
}

static void place_inputs(backend *g, step *at, location *inputs)
{
    const ir_node *node = at->node;
    for (uint32_t i = 0; i < node->input_count; i++) {
        inputs[i] = location_of(g, node->inputs[i]);
        at->taken |= inputs[i].kind == IN_REGISTER ? 1u << inputs[i].index : 0;
    }
    for (uint32_t i = 0; i < node->input_count && !machine_takes_any_place(node); i++) {
        const ir_node *input = node->inputs[i];
        location from = inputs[i] = location_of(g, input);
        if (from.kind == IN_REGISTER || (from.kind == IN_CONSTANT && machine_takes_constant(node, i)))
            continue;
        value *v = from.kind == IN_SLOT ? &g->values[input->id] : NULL;
        uint8_t reg =
            take_register(g, at, registers_for(input->type) & ~at->taken, v ? &v->hint : NULL, v != NULL);
        at->taken |= 1u << reg;
        inputs[i] = in_register(reg);
        if (v)
            bind(g, v, reg);
        if (g->assembler)
            machine_move(g, inputs[i], from);
    }
}

/* Its phi's register saves a move on the edge, and its first input's saves one here. */
static uint8_t place_output(backend *g, const step *at, const location *inputs)
{
    const ir_node *node = at->node;
    value *v = &g->values[node->id], *phi = v->phi ? &g->values[v->phi->id] : NULL;
    bool arrives_in_register = node->op == IR_parameter && node->parameter < REGISTER_ARGUMENTS;
    uint8_t preferred[] = {arrives_in_register ? argument_registers[node->parameter] : NO_REGISTER,
                           phi ? phi->hint : NO_REGISTER, v->hint,
                           node->input_count && inputs[0].kind == IN_REGISTER ? (uint8_t)inputs[0].index
                                                                              : NO_REGISTER};
    v->hint = take_register(g, at, registers_for(node->type), preferred, COUNT_OF(preferred));
    if (phi && phi->hint == NO_REGISTER)
        phi->hint = v->hint;
    return v->hint;
}

static void release_if_last(backend *g, uint32_t id, uint32_t use)
{
    if (g->values[id].last_use == use && !set_has(g->live_out, id)) {
        unbind(g, &g->values[id]);
        set_remove(g->live, id);
    }
}

static void release_dead(backend *g, uint32_t position, bool of_state)
{
    for (uint32_t use = g->use_starts[position]; use < g->use_starts[position + 1]; use++)
        if (g->uses[use] % 2 == of_state)
            release_if_last(g, g->uses[use] / 2, position * 2 + of_state);
}

static void define(backend *g, value *v)
{
    set_add(g->live, v->node->id);
    if (g->assembler && v->is_spilled && v->reg != NO_REGISTER)
        machine_move(g, in_slot(v), in_register(v->reg));
}

static void walk_node(backend *g, const ir_node *node, uint32_t position)
{
    step at = {node, position, 0};
    location inputs[node->input_count + 1];
    place_inputs(g, &at, inputs);
    release_dead(g, position, false);
    for (unsigned reg = 0; ir_is_call(node) && reg < REGISTER_COUNT; reg++)
        if (node->op != IR_leaf_call || !(registers_kept_by_c >> reg & 1))
            evict(g, reg);
    uint8_t output = node->type == IR_VOID ? NO_REGISTER : place_output(g, &at, inputs);
    if (g->assembler)
        machine_node(g, node, inputs, output);
    if (node->op != IR_jump)
        release_dead(g, position, true);
    if (output != NO_REGISTER) {
        bind(g, &g->values[node->id], output);
        define(g, &g->values[node->id]);
        release_if_last(g, node->id, position * 2);
    }
}

static void find_last_uses(backend *g, const ir_block *block)
{
    uint32_t position = g->blocks[block->number].first;
    FOR_EACH_NODE(node, block) {
        for (uint32_t use = g->use_starts[position]; use < g->use_starts[position + 1]; use++)
            g->values[g->uses[use] / 2].last_use = position * 2 + g->uses[use] % 2;
        if (node->type != IR_VOID)
            g->values[node->id].last_use = position * 2;
        position++;
    }
}

void walk_block(backend *g, ir_block *block)
{
    block_info *info = &g->blocks[block->number];
    if (!g->assembler)
        info->first_choice = g->choice_count;
    g->next_choice = info->first_choice;
    memcpy(g->live, info->live_in, g->set_words * sizeof *g->live);
    find_live_out(g, block, g->live_out);
    find_last_uses(g, block);
    for (unsigned reg = 0; reg < REGISTER_COUNT; reg++)
        if (info->entry[reg])
            bind(g, info->entry[reg], reg);
    for (uint32_t p = 0; p < block->phi_count; p++)
        define(g, &g->values[block->phis[p]->id]);

    uint32_t position = info->first;
    FOR_EACH_NODE(node, block)
        walk_node(g, node, position++);
    for (unsigned reg = 0; reg < REGISTER_COUNT; reg++)
        if ((info->exit[reg] = g->registers[reg]))
            unbind(g, g->registers[reg]);
}
