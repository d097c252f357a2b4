#include "vm/compiler/builder/plan.h"
#include "vm/code/trial.h"
#include <string.h>

enum { MOST_BYTECODE_BYTES = 16000, MOST_LOCALS = 512, MOST_TRIPS = 1000000 };

static void find_blocks(bc_arena *arena, method_plan *plan)
{
    const bc_flow *flow = plan->flow;
    plan->block_of = BC_NEW(arena, uint32_t, flow->instruction_count);
    for (uint32_t i = 0; i < flow->instruction_count; i++) {
        if (i == 0 || flow->instructions[i].starts_block)
            *BC_APPEND(arena, plan->blocks, plan->block_count) = (plan_block){.first = i};
        plan->blocks[plan->block_count - 1].end = i + 1;
        plan->block_of[i] = plan->block_count - 1;
    }
}

static void find_edges(bc_arena *arena, method_plan *plan)
{
    const bc_flow *flow = plan->flow;
    plan->vertices = BC_NEW(arena, order_vertex, plan->block_count);
    for (uint32_t b = 0; b < plan->block_count; b++) {
        const bc_instruction *last = &flow->instructions[plan->blocks[b].end - 1];
        if (!(bc_traits(last) & BC_ENDS) && b + 1 < plan->block_count)
            order_add_edge(arena, plan->vertices, b, b + 1);
        for (uint32_t number = 0; number < bc_target_count(last); number++)
            order_add_edge(arena, plan->vertices, b, plan->block_of[bc_target(last, number)]);
    }
    for (const bc_handler *handler = flow->handlers; handler < flow->handlers + flow->handler_count;
         handler++)
        for (uint32_t b = plan->block_of[handler->start]; b <= plan->block_of[handler->end - 1]; b++)
            order_add_edge(arena, plan->vertices, b, plan->block_of[handler->target]);
}

static void add_locals(uint64_t *to, const uint64_t *from, uint32_t words)
{
    for (uint32_t i = 0; i < words; i++)
        to[i] |= from[i];
}

static bool update_live(const method_plan *plan, uint64_t *live, uint32_t at, bc_opcode load)
{
    const bc_instruction *instruction = &plan->flow->instructions[at];
    size_t words = plan->local_words;
    uint32_t local = (uint32_t)instruction->operand;
    uint64_t set[MOST_LOCALS / 64] = {0};
    if (!(bc_traits(instruction) & BC_ENDS) && at + 1 < plan->flow->instruction_count)
        add_locals(set, live + (at + 1) * words, words);
    for (uint32_t number = 0; number < bc_target_count(instruction); number++)
        add_locals(set, live + bc_target(instruction, number) * words, words);
    if (bc_traits(instruction) & BC_STORES)
        set[local / 64] &= ~(UINT64_C(1) << local % 64);
    bc_opcode read_as = instruction->opcode == BC_OP_iinc ? BC_OP_iload : instruction->opcode;
    if (bc_opcode_table[read_as].traits & BC_LOADS && (!load || read_as == load))
        set[local / 64] |= UINT64_C(1) << local % 64;
    for (uint32_t number = 0; number < bc_handler_count(plan->flow, at); number++)
        add_locals(set, live + bc_handler_of(plan->flow, at, number)->target * words, words);
    bool has_changed = false;
    for (size_t i = 0; i < words; i++) {
        has_changed |= live[at * words + i] != set[i];
        live[at * words + i] = set[i];
    }
    return has_changed;
}

uint64_t *plan_liveness(bc_arena *arena, const method_plan *plan, bc_opcode load)
{
    uint64_t *live = BC_NEW(arena, uint64_t, (size_t)plan->flow->instruction_count * plan->local_words);
    bool has_loops = false;
    for (uint32_t b = 0; b < plan->block_count; b++)
        has_loops |= plan->vertices[b].is_header;
    for (bool has_changed = true; has_changed; has_changed &= has_loops) {
        has_changed = false;
        for (uint32_t position = plan->order_count; position-- > 0;) {
            const plan_block *block = &plan->blocks[plan->order[position]];
            for (uint32_t at = block->end; at-- > block->first;)
                has_changed |= update_live(plan, live, at, load);
        }
    }
    return live;
}

static void find_assigned(bc_arena *arena, method_plan *plan, uint32_t header)
{
    uint64_t *assigned = plan->blocks[header].assigned = BC_NEW(arena, uint64_t, plan->local_words);
    for (uint32_t position = plan->vertices[header].position; position < plan->vertices[header].loop_end;
         position++) {
        const plan_block *block = &plan->blocks[plan->order[position]];
        for (uint32_t at = block->first; at < block->end; at++) {
            const bc_instruction *instruction = &plan->flow->instructions[at];
            if (bc_traits(instruction) & BC_STORES || instruction->opcode == BC_OP_iinc)
                assigned[instruction->operand / 64] |= UINT64_C(1) << instruction->operand % 64;
        }
    }
}

uint64_t plan_branch_count(const method_plan *plan, uint32_t instruction, uint32_t target_number)
{
    uint64_t count = 0;
    for (const vm_copy *copy = plan->code.copies[instruction]; copy; copy = copy->next) {
        if (plan->flow->instructions[instruction].cases)
            count += profile_read(&switch_counts(copy->words)[target_number]);
        else
            count += profile_read(
                &copy->words[WORD_COUNTS].counts[(target_number != PLAN_FELL_THROUGH) ^ copy->is_negated]);
    }
    return count;
}

/* Numbers run from this up to the count of targets, wrapping round. */
static uint32_t first_way_on(const bc_instruction *instruction)
{
    return bc_traits(instruction) & BC_ENDS ? 0 : PLAN_FELL_THROUGH;
}

uint64_t plan_branch_total(const method_plan *plan, uint32_t instruction)
{
    const bc_instruction *branch = &plan->flow->instructions[instruction];
    uint64_t total = 0;
    for (uint32_t number = first_way_on(branch); number != bc_target_count(branch); number++)
        total += plan_branch_count(plan, instruction, number);
    return total;
}

/* Shares out a block's frequency among its successors. */
static void pass_on(const method_plan *plan, uint32_t block, double frequency, double *frequencies)
{
    uint32_t at = plan->blocks[block].end - 1;
    const bc_instruction *last = &plan->flow->instructions[at];
    uint32_t first = first_way_on(last), ways = bc_target_count(last) - first;
    double total = ways > 1 ? (double)plan_branch_total(plan, at) : 0;
    for (uint32_t number = first; number != bc_target_count(last); number++) {
        uint32_t next = number == PLAN_FELL_THROUGH ? block + 1 : plan->block_of[bc_target(last, number)];
        frequencies[next] +=
            frequency * (total > 0 ? (double)plan_branch_count(plan, at, number) / total : 1.0 / ways);
    }
}

/* From the chance of coming back to the header (Wu and Larus, 1994). Inner loops have been done. */
static void estimate_trips(method_plan *plan, uint32_t header, double *frequencies)
{
    const order_vertex *loop = &plan->vertices[header];
    for (uint32_t position = loop->position; position < loop->loop_end; position++)
        frequencies[plan->order[position]] = 0;
    pass_on(plan, header, 1, frequencies);
    for (uint32_t position = loop->position + 1; position < loop->loop_end; position++) {
        uint32_t block = plan->order[position];
        double trips = plan->vertices[block].is_header ? plan->blocks[block].trips : 1;
        pass_on(plan, block, frequencies[block] * trips, frequencies);
    }
    double leaving = 1 - frequencies[header];
    plan->blocks[header].trips = leaving > 1.0 / MOST_TRIPS ? 1 / leaving : MOST_TRIPS;
}

/* Locking is balanced, so any one way to a block tells its count. A handler takes that where its first range
 * starts. */
static void count_locks(bc_arena *arena, method_plan *plan)
{
    const bc_flow *flow = plan->flow;
    uint8_t *counts = plan->lock_counts = BC_NEW(arena, uint8_t, flow->instruction_count + 1);
    for (uint32_t position = 0; position < plan->order_count; position++) {
        const plan_block *block = &plan->blocks[plan->order[position]];
        for (uint32_t number = flow->handler_count; number-- > 0;)
            if (flow->handlers[number].target == block->first && flow->handlers[number].start != block->first)
                counts[block->first] = counts[flow->handlers[number].start];
        for (uint32_t at = block->first; at < block->end; at++) {
            const bc_instruction *instruction = &flow->instructions[at];
            if (!(bc_traits(instruction) & BC_ENDS))
                counts[at + 1] = counts[at] + (instruction->opcode == BC_OP_monitorenter) -
                                 (instruction->opcode == BC_OP_monitorexit);
            for (uint32_t number = 0; number < bc_target_count(instruction); number++)
                counts[bc_target(instruction, number)] = counts[at];
        }
    }
}

static bool enters_monitors(const bc_flow *flow)
{
    for (uint32_t at = 0; flow->handler_count && at < flow->instruction_count; at++)
        if (flow->instructions[at].opcode == BC_OP_monitorenter)
            return true;
    return false;
}

/* The stack walker reads the parameters of AccessController.executePrivileged, which nothing else keeps
 * alive. */
static bool is_compilable(const vm_method *method)
{
    const vm_code *code = method_kept_code(method);
    return code && !code->checks_locking &&
           bc_member_code(method->source).bytes.length <= MOST_BYTECODE_BYTES &&
           bc_member_code(method->source).max_locals <= MOST_LOCALS &&
           strcmp(method->name, "executePrivileged") != 0;
}

method_plan *plan_method(bc_arena *arena, vm_thread *thread, vm_method *method)
{
    if (!is_compilable(method))
        return NULL;
    method_plan *plan = BC_NEW(arena, method_plan, 1);
    plan->method = method;
    plan->code = method_correspondence(arena, thread, method);
    plan->flow = plan->code.flow;
    plan->local_count = bc_member_code(method->source).max_locals;
    plan->local_words = (plan->local_count + 63) / 64;
    find_blocks(arena, plan);
    find_edges(arena, plan);
    plan->order_count = order_vertices(arena, plan->vertices, plan->block_count, &plan->order);
    if (!plan->order_count)
        return NULL;
    plan->live = plan_liveness(arena, plan, 0);
    double *frequencies = BC_NEW(arena, double, plan->block_count + 1);
    for (uint32_t position = plan->order_count; position-- > 0;) {
        if (plan->vertices[plan->order[position]].is_header) {
            find_assigned(arena, plan, plan->order[position]);
            estimate_trips(plan, plan->order[position], frequencies);
        }
    }
    if (enters_monitors(plan->flow))
        count_locks(arena, plan);
    return plan;
}
