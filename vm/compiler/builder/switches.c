/* Switches, as tests and tables over the cases that the interpreter has seen. */
#include "vm/compiler/builder/builder.h"

enum { LEAST_TABLE_CASES = 4, MOST_KEYS_FOR_A_CASE = 8, RARELY = 1000 };

typedef struct {
    int32_t key;
    uint32_t target;
    double count;
} seen_case;

typedef struct {
    builder *b;
    ir_node *key;
    seen_case *cases;
    double default_count;
    path *defaults; /* the ways on which no case matched */
} switch_builder;

static double count_between(const switch_builder *s, uint32_t from, uint32_t to)
{
    double count = 0;
    for (uint32_t i = from; i < to; i++)
        count += s->cases[i].count;
    return count;
}

/* Cases that have one target share a successor. The first is for the keys between the cases. */
static void build_table(switch_builder *s, uint32_t from, uint32_t to)
{
    builder *b = s->b;
    int32_t low = s->cases[from].key;
    uint32_t length = (uint32_t)(s->cases[to - 1].key - low) + 1;
    double total = count_between(s, from, to), inside = total / (total + s->default_count);
    ir_node *index = arithmetic(b, IR_isub, s->key, int_constant(b, low));
    branch(b, compare(IR_BELOW, index, int_constant(b, (int32_t)length)), inside, &s->defaults);

    ir_block *block = b->block;
    double frequency = b->frequency;
    memory_state memory = b->memory;
    ir_node *table = end_block(b, IR_switch, IR_INPUTS(index));
    table->table.count = length;
    table->table.successors = BC_NEW(b->arena, uint32_t, length);
    start_successor(b, block, frequency * (1 - inside));
    suspend_with(b, &s->defaults, NULL);
    for (uint32_t i = from; i < to; i++) {
        if (table->table.successors[s->cases[i].key - low])
            continue;
        double count = 0;
        for (uint32_t same = i; same < to; same++) {
            if (s->cases[same].target == s->cases[i].target) {
                table->table.successors[s->cases[same].key - low] = block->successor_count;
                count += s->cases[same].count;
            }
        }
        b->memory = memory;
        start_successor(b, block, frequency * count / total);
        go_to(b, s->cases[i].target);
    }
}

static void build_tests(switch_builder *s, uint32_t from, uint32_t to)
{
    builder *b = s->b;
    for (; from < to; from++) {
        for (uint32_t i = from + 1; i < to; i++) {
            seen_case likelier = s->cases[i];
            if (likelier.count > s->cases[from].count) {
                s->cases[i] = s->cases[from];
                s->cases[from] = likelier;
            }
        }
        path *rest = NULL;
        double probability = s->cases[from].count / (count_between(s, from, to) + s->default_count);
        branch(b, compare(IR_EQ, s->key, int_constant(b, s->cases[from].key)), probability, &rest);
        go_to(b, s->cases[from].target);
        if (!rest)
            return;
        resume(b, rest);
    }
    suspend_with(b, &s->defaults, NULL);
}

static void build_cases(switch_builder *s, uint32_t from, uint32_t to)
{
    uint32_t count = to - from, middle = from + count / 2;
    if (count < LEAST_TABLE_CASES) {
        build_tests(s, from, to);
    } else if ((int64_t)s->cases[to - 1].key - s->cases[from].key < (int64_t)count * MOST_KEYS_FOR_A_CASE) {
        build_table(s, from, to);
    } else {
        path *higher = NULL;
        condition is_lower = compare(IR_LT, s->key, int_constant(s->b, s->cases[middle].key));
        branch(s->b, is_lower, count_between(s, from, middle) / count_between(s, from, to), &higher);
        build_cases(s, from, middle);
        if (higher) {
            resume(s->b, higher);
            build_cases(s, middle, to);
        }
    }
}

static uint32_t target_for(const bc_instruction *instruction, int32_t key)
{
    for (int32_t i = 0; i < instruction->extra; i++)
        if (instruction->cases[i].key == key)
            return instruction->cases[i].target;
    return (uint32_t)instruction->operand;
}

/* If the default has been taken, the cases that have not must be told from it, so all are built. */
void build_switch(builder *b)
{
    const bc_instruction *instruction = instruction_of(b);
    const scope *in = b->scope;
    switch_builder s = {b, pop(b), BC_NEW(b->arena, seen_case, instruction->extra), 0, NULL};
    if (ir_is_constant(s.key) || instruction->extra == 0) {
        go_to(b, target_for(instruction, s.key->constant.i));
        return;
    }
    s.default_count = (double)plan_branch_count(in->plan, in->at, 0);
    bool builds_all = s.default_count > 0 || has_failed(b, FAILED_PROFILE);
    uint32_t count = 0;
    for (uint32_t i = 0; i < (uint32_t)instruction->extra; i++) {
        double seen = (double)plan_branch_count(in->plan, in->at, i + 1);
        if (builds_all ? instruction->cases[i].target != (uint32_t)instruction->operand : seen > 0)
            s.cases[count++] =
                (seen_case){instruction->cases[i].key, instruction->cases[i].target, seen + 1.0 / RARELY};
        else
            s.default_count += seen;
    }
    s.default_count += 1.0 / RARELY;
    build_cases(&s, 0, count);
    if (!s.defaults)
        return;
    join(b, s.defaults);
    if (builds_all)
        go_to(b, (uint32_t)instruction->operand);
    else
        exit_before(b);
}
