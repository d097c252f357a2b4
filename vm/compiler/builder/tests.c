/* Conditions: deciding them, guarding and branching on them, and remembering that they hold. */
#include "vm/compiler/builder/builder.h"
#include "vm/compiler/runtime/history.h"

static value_key key_of(condition c)
{
    bool special = (c.test.class || ir_is_floating(c.x->type)) && c.test.holds_if_special;
    return (value_key){IR_guard | c.test.condition << 8 | special << 16, c.x, c.y, (uintptr_t)c.test.class};
}

static bool relation_holds(ir_condition relation, int64_t x, int64_t y)
{
    bool holds[] = {[IR_EQ] = x == y, [IR_LT] = x<y, [IR_GT] = x> y, [IR_BELOW] = (uint64_t)x < (uint64_t)y};
    return holds[relation & ~1u] != (relation & 1);
}

/* The object whose getClass() this is, or NULL. */
static ir_node *classified_by(const ir_node *mirror)
{
    bool is_mirror =
        mirror->op == IR_load && mirror->access.type == 'P' && mirror->inputs[0]->op == IR_class_of;
    return is_mirror ? mirror->inputs[0]->inputs[0] : NULL;
}

static outcome outcome_for_references(builder *b, condition *c)
{
    bool is_negated = c->test.condition == IR_NE;
    if (ir_is_zero(c->y) && is_non_null(b, c->x))
        return is_negated;
    const gc_object *mirror = constant_object(b, c->y);
    if (!mirror || !classified_by(c->x) || class_of(mirror) != vm.class_class ||
        !class_from_mirror(mirror)->layout)
        return OUTCOME_UNKNOWN;
    *c = class_test(IR_HAS_CLASS + is_negated, classified_by(c->x), class_from_mirror(mirror));
    return outcome_of(b, c);
}

static bool is_widened_int(const ir_node *value)
{
    return value->op == IR_i2l || (ir_is_constant(value) && value->constant.j == value->constant.i);
}

static outcome outcome_of_relation(builder *b, condition *c)
{
    static const ir_condition commuted[] = {IR_EQ, IR_NE, IR_GT, IR_LE, IR_LT, IR_GE};
    ir_condition relation = c->test.condition;
    if (ir_is_floating(c->x->type))
        return OUTCOME_UNKNOWN;
    if (c->x == c->y)
        return relation_holds(relation, 0, 0);
    if (ir_is_constant(c->x) && ir_is_constant(c->y))
        return relation_holds(relation, ir_integer(c->x), ir_integer(c->y));
    bool is_reversed =
        ir_is_constant(c->x) || (!ir_is_constant(c->y) && relation <= IR_NE && c->x->id > c->y->id);
    if (is_reversed && relation < IR_BELOW)
        *c = compare(relation = commuted[relation], c->y, c->x);
    if (c->x->op == IR_lcmp && ir_is_zero(c->y) && relation < IR_BELOW) {
        ir_node *x = c->x->inputs[0], *y = c->x->inputs[1];
        *c = is_widened_int(x) && is_widened_int(y)
                 ? compare(relation, arithmetic(b, IR_l2i, x, NULL), arithmetic(b, IR_l2i, y, NULL))
                 : compare(relation, x, y);
        return outcome_of_relation(b, c);
    }
    if (c->x->type == IR_REF)
        return outcome_for_references(b, c);
    if (c->x->type != IR_INT || !ir_is_constant(c->y) || upper_bound(c->x) > INT32_MAX)
        return OUTCOME_UNKNOWN;
    int64_t limit = ir_integer(c->y), most = upper_bound(c->x);
    bool is_decided = limit > most || (relation > IR_NE && relation_holds(relation, 0, limit) ==
                                                               relation_holds(relation, most, limit));
    return is_decided ? relation_holds(relation, 0, limit) : OUTCOME_UNKNOWN;
}

/* Of a test that is not negated, on an object that is not null. */
static outcome outcome_for_class(builder *b, condition *c)
{
    vm_class *class = c->test.class;
    bool is_exact_test = c->test.condition == IR_HAS_CLASS;
    if (!is_exact_test && is_known_instance(b, c->x, class))
        return OUTCOME_TRUE;
    ir_fact fact = facts_of(b, c->x);
    if (fact.is_exact)
        return is_exact_test && fact.class == class;
    if (fact.class && !class_is_interface(fact.class) && !fact.class->component &&
        !class_is_interface(class) && !class_is_subtype(class, fact.class))
        return OUTCOME_FALSE;
    if (!is_exact_test && is_leaf_class(b, class))
        c->test.condition = IR_HAS_CLASS;
    return OUTCOME_UNKNOWN;
}

static outcome outcome_of_class_test(builder *b, condition *c)
{
    if (ir_is_zero(c->x))
        return c->test.holds_if_special;
    bool is_negated = c->test.condition & 1;
    condition positive = is_negated ? negation(*c) : *c;
    positive.test.is_never_null = is_non_null(b, c->x);
    outcome known = outcome_for_class(b, &positive);
    *c = is_negated ? negation(positive) : positive;
    if (known == OUTCOME_UNKNOWN)
        return known;
    known ^= is_negated;
    if (c->test.is_never_null || known == c->test.holds_if_special)
        return known;
    *c = compare(known ? IR_NE : IR_EQ, c->x, null_constant(b));
    return OUTCOME_UNKNOWN;
}

outcome outcome_of(builder *b, condition *c)
{
    outcome known = c->test.condition >= IR_STORABLE    ? OUTCOME_UNKNOWN
                    : c->test.condition >= IR_HAS_CLASS ? outcome_of_class_test(b, c)
                                                        : outcome_of_relation(b, c);
    if (known != OUTCOME_UNKNOWN)
        return known;
    return recall(b, key_of(*c))             ? OUTCOME_TRUE
           : recall(b, key_of(negation(*c))) ? OUTCOME_FALSE
                                             : OUTCOME_UNKNOWN;
}

static void assume(builder *b, condition c, ir_node *guard)
{
    ir_condition relation = c.test.condition;
    remember(b, key_of(c), c.x);
    if (c.x->type != IR_REF || ir_is_constant(c.x))
        return;
    ir_fact fact = {.block = b->block,
                    .guard = guard,
                    .is_non_null =
                        c.test.class ? !c.test.holds_if_special : relation == IR_NE && ir_is_zero(c.y)};
    if (relation == IR_HAS_CLASS || relation == IR_INSTANCE) {
        fact.class = c.test.class;
        fact.is_exact = relation == IR_HAS_CLASS;
    }
    if (fact.class || fact.is_non_null)
        learn(b, c.x, fact);
}

void guard_to(builder *b, condition c, ir_state *state, ir_blame blame)
{
    ir_node *node = add(b, IR_guard, IR_VOID, c.y ? 2 : 1, (ir_node *[]){c.x, c.y});
    node->test = c.test;
    node->state = state;
    node->blame = blame;
    assume(b, c, node);
}

/* A cast is often followed by a guess of the exact class, which is quicker to test and says more. So the
 * cast's guard makes that guess instead, until it has failed there. */
static bool sharpen_cast(builder *b, condition c)
{
    if (c.test.condition != IR_HAS_CLASS || !(c.test.is_never_null || c.test.holds_if_special) ||
        b->is_cautious)
        return false;
    for (const ir_fact *fact = c.x->facts; fact; fact = fact->next) {
        ir_node *cast = fact->guard;
        if (!cast || cast->test.condition != IR_INSTANCE || cast->blame.failure != FAILED_CHECK ||
            !ir_dominates(cast->block, b->block) || b->frequency < 0.9 * cast->block->frequency)
            continue;
        ir_blame blame = {cast->blame.method, cast->blame.bytecode_offset, FAILED_GUESS};
        if (history_has_failure(blame) || !class_is_subtype(c.test.class, cast->test.class))
            return false;
        cast->test.condition = IR_HAS_CLASS;
        cast->test.class = c.test.class;
        cast->blame = blame;
        assume(b, c, NULL);
        return true;
    }
    return false;
}

void guard(builder *b, condition c, ir_failure failure)
{
    outcome known = outcome_of(b, &c);
    if (known == OUTCOME_FALSE || (known == OUTCOME_UNKNOWN && !sharpen_cast(b, c)))
        guard_to(b, c, state_before(b), blame_at(b, b->scope->at, failure));
    if (known == OUTCOME_FALSE) {
        ir_block *from = b->block;
        end_block(b, IR_jump, 0, NULL);
        start_successor(b, from, 0);
    }
}

void branch(builder *b, condition c, double probability, path **otherwise)
{
    outcome known = outcome_of(b, &c);
    if (known == OUTCOME_TRUE)
        return;
    if (known == OUTCOME_FALSE)
        probability = 0;
    ir_block *from = b->block;
    double frequency = b->frequency;
    end_block(b, IR_branch, c.y ? 2 : 1, (ir_node *[]){c.x, c.y})->test = c.test;
    start_successor(b, from, frequency * probability);
    assume(b, c, NULL);
    path *holding = NULL;
    suspend_with(b, &holding, NULL);
    start_successor(b, from, frequency * (1 - probability));
    assume(b, negation(c), NULL);
    suspend_with(b, otherwise, NULL);
    resume(b, holding);
}
