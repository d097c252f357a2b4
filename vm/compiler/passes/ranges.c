/* Removes the range checks of counted loops, and the polls of short ones.
 *
 * A loop is counted if an int goes up or down by a constant, and every iteration tests it against a limit
 * that does not vary. After that test the counter lies between its first value and its last, unless it
 * overflows. An index that is linear in the counter is in range throughout if it is at those two. Where that
 * cannot be proved, one guard before the loop tests it.
 *
 * That guard computes in longs, which do not overflow. An index equals its linear form modulo 2^32, so
 * wherever the form fits an int, the two are the same. */
#include "vm/compiler/passes/passes.h"
#include <stdlib.h>

enum {
    LARGEST_SCALE = 1 << 16,
    DEEPEST_INDEX = 4,
    LEAST_GUARDED_ITERATIONS = 4, /* on average, to repay the guard */
    MOST_UNPOLLED_NODES = 10000,
};

/* scale * counter + term + constant. The term does not vary, and may be NULL. */
typedef struct {
    int64_t scale;
    ir_node *term;
    int64_t constant;
} linear;

typedef struct {
    ir_graph *graph;
    const ir_loop *loop;

    ir_node *phi; /* the counter is this plus `lead`, as in `--i >= 0` */
    int32_t lead, stride;
    linear first, bound;  /* the counter gets no farther than the second */
    bool may_miss_limit;  /* the test is `!=`, so that is true only if it starts on the right side */
    const ir_block *body; /* the counter is in range from here on */

    /* For the guard, as longs. */
    ir_node *span;    /* negative if the body never runs */
    ir_node *last;    /* the counter's */
    ir_node *margins; /* negative if any check may fail */
} counted_loop;

static bool is_invariant(const counted_loop *c, const ir_node *node)
{
    return !ir_loop_holds(c->loop, node->block);
}

/* ---- Arithmetic before the loop. What turns out to be unused is dead code. ---- */

static ir_node *long_constant(const counted_loop *c, int64_t value)
{
    return ir_new_constant(c->graph, IR_LONG, VM_LONG(value));
}

static ir_node *compute(const counted_loop *c, ir_op op, ir_node *x, ir_node *y)
{
    return put_before_loop(c->graph, c->loop, ir_new(c->graph, op, x->type, IR_INPUTS(x, y)));
}

static ir_node *sum(const counted_loop *c, ir_node *x, ir_node *y)
{
    if (ir_is_constant(x) && ir_is_constant(y))
        return long_constant(c, ir_integer(x) + ir_integer(y));
    if (ir_is_constant(x))
        return sum(c, y, x);
    return ir_is_zero(y) ? x : compute(c, IR_ladd, x, y);
}

static ir_node *difference(const counted_loop *c, ir_node *x, ir_node *y)
{
    return ir_is_constant(y) ? sum(c, x, long_constant(c, -ir_integer(y))) : compute(c, IR_lsub, x, y);
}

static ir_node *product(const counted_loop *c, ir_node *x, int64_t factor)
{
    if (ir_is_constant(x))
        return long_constant(c, ir_integer(x) * factor);
    return factor == 1 ? x : compute(c, IR_lmul, x, long_constant(c, factor));
}

/* Of all but the counter's part. */
static ir_node *long_value(const counted_loop *c, linear form)
{
    ir_node *constant = long_constant(c, form.constant);
    if (!form.term)
        return constant;
    return sum(c, put_before_loop(c->graph, c->loop, ir_new(c->graph, IR_i2l, IR_LONG, IR_INPUTS(form.term))),
               constant);
}

/* ---- Linear forms ---- */

static linear invariant_form(ir_node *node, int64_t addend)
{
    return ir_is_constant(node) ? (linear){0, NULL, ir_integer(node) + addend} : (linear){0, node, addend};
}

static linear scaled(const counted_loop *c, linear form, int64_t factor)
{
    if (form.term && factor != 1)
        form.term =
            compute(c, IR_imul, form.term, ir_new_constant(c->graph, IR_INT, VM_INT((int32_t)factor)));
    return (linear){form.scale * factor, form.term, (int32_t)(form.constant * factor)};
}

static linear added(const counted_loop *c, linear x, linear y)
{
    ir_node *term = x.term && y.term ? compute(c, IR_iadd, x.term, y.term) : x.term ? x.term : y.term;
    return (linear){x.scale + y.scale, term, (int32_t)(x.constant + y.constant)};
}

static bool find_form(const counted_loop *c, ir_node *node, unsigned depth, linear *form)
{
    if (node == c->phi || is_invariant(c, node)) {
        *form = node == c->phi ? (linear){1, NULL, -(int64_t)c->lead} : invariant_form(node, 0);
        return true;
    }
    linear x, y;
    bool adds = node->op == IR_iadd || node->op == IR_isub;
    bool scales = (node->op == IR_imul || node->op == IR_ishl) && ir_is_constant(node->inputs[1]);
    if (depth == DEEPEST_INDEX || !(adds || scales) || !find_form(c, node->inputs[0], depth + 1, &x) ||
        !find_form(c, node->inputs[1], depth + 1, &y))
        return false;
    if (adds)
        *form = added(c, x, scaled(c, y, node->op == IR_iadd ? 1 : -1));
    else
        *form = scaled(c, x, node->op == IR_imul ? y.constant : (int64_t)1 << (y.constant & 31));
    return llabs(form->scale) <= LARGEST_SCALE;
}

/* Takes the constants out of a sum, modulo 2^32. */
static ir_node *without_addend(ir_node *node, int32_t *addend)
{
    for (*addend = 0; node->op == IR_iadd && ir_is_constant(node->inputs[1]); node = node->inputs[0])
        *addend += node->inputs[1]->constant.i;
    return node;
}

/* ---- Counted loops ---- */

/* Or 0, unless every back edge adds the same constant. */
static int32_t stride_of(const ir_node *phi)
{
    int32_t stride = 0;
    for (uint32_t i = 1; i < phi->input_count; i++) {
        int32_t step;
        if (without_addend(phi->inputs[i], &step) != phi || (i > 1 && step != stride))
            return 0;
        stride = step;
    }
    return llabs(stride) <= LARGEST_SCALE ? stride : 0;
}

static bool is_order(ir_condition condition)
{
    return condition >= IR_LT && condition <= IR_LE;
}

/* The same order with its sides exchanged. */
static ir_condition mirrored(ir_condition order)
{
    return order <= IR_NE ? order : order <= IR_GE ? order + (IR_GT - IR_LT) : order - (IR_GT - IR_LT);
}

static bool is_upper_bound(ir_condition order)
{
    return order == IR_LT || order == IR_LE;
}

/* The farthest value that is in this order with a limit. */
static linear inclusive(ir_condition order, ir_node *limit)
{
    return invariant_form(limit, order == IR_LT ? -1 : order == IR_GT ? 1 : 0);
}

static bool count_by(counted_loop *c, ir_node *counter, ir_condition order, ir_node *limit)
{
    c->phi = without_addend(counter, &c->lead);
    if (c->phi->op != IR_phi || c->phi->block != c->loop->header || !is_invariant(c, limit))
        return false;
    c->stride = stride_of(c->phi);
    if ((c->may_miss_limit = order == IR_NE && llabs(c->stride) == 1))
        order = c->stride > 0 ? IR_LT : IR_GT;
    if (c->stride == 0 || !is_order(order) || (c->stride > 0) != is_upper_bound(order))
        return false;
    ir_node *start = c->phi->inputs[0];
    if (ir_is_constant(start))
        c->first = (linear){0, NULL, (int32_t)(ir_integer(start) + c->lead)};
    else if (c->lead)
        c->first.term = compute(c, IR_iadd, start, ir_new_constant(c->graph, IR_INT, VM_INT(c->lead)));
    else
        c->first.term = start;
    c->bound = inclusive(order, limit);
    return true;
}

/* The test is a guard if the interpreter has never seen the loop end. */
static bool count_by_test(counted_loop *c, const ir_node *test)
{
    if ((test->op != IR_guard && test->op != IR_branch) || test->test.condition > IR_LE ||
        test->inputs[0]->type != IR_INT)
        return false;
    ir_condition order = test->test.condition;
    c->body = test->block;
    if (test->op == IR_guard && !is_order(order)) /* it only rules out some one value */
        return false;
    if (test->op == IR_branch) {
        bool leaves_if_true = !ir_loop_holds(c->loop, test->block->successors[0]);
        if (ir_loop_holds(c->loop, test->block->successors[!leaves_if_true]))
            return false;
        order ^= leaves_if_true;
        c->body = test->block->successors[leaves_if_true];
    }
    return runs_every_iteration(c->loop, c->body) &&
           (count_by(c, test->inputs[0], order, test->inputs[1]) ||
            count_by(c, test->inputs[1], mirrored(order), test->inputs[0]));
}

static ir_node *find_loop_test(counted_loop *c)
{
    for (uint32_t i = c->loop->header->number; i < c->loop->end; i++)
        if (c->graph->blocks[i]->loop == c->loop)
            FOR_EACH_NODE(node, c->graph->blocks[i])
                if (count_by_test(c, node))
                    return node;
    return NULL;
}

static bool may_overflow(const counted_loop *c)
{
    int64_t beyond = c->bound.constant + c->stride;
    return c->may_miss_limit || (c->bound.term ? beyond != 0 : beyond != (int32_t)beyond);
}

/* ---- The guard before the loop ---- */

static void require_order(counted_loop *c, ir_node *lesser, ir_node *greater)
{
    ir_node *margin = difference(c, greater, lesser);
    if (!ir_is_constant(margin) || ir_integer(margin) < 0)
        c->margins = c->margins ? compute(c, IR_lor, c->margins, margin) : margin;
}

static void guard_before_loop(const counted_loop *c, ir_node *margin)
{
    ir_node *guard = ir_new(c->graph, IR_guard, IR_VOID, IR_INPUTS(margin, long_constant(c, 0)));
    guard->test.condition = IR_GE;
    put_before_loop(c->graph, c->loop, guard);
}

static void begin_guard(counted_loop *c)
{
    ir_node *first = long_value(c, c->first), *bound = long_value(c, c->bound);
    bool ascends = c->stride > 0;
    int64_t step = llabs(c->stride);
    c->span = ascends ? difference(c, bound, first) : difference(c, first, bound);
    c->last = bound;
    if (ir_is_constant(c->span)) {
        c->last = sum(c, first, long_constant(c, ir_integer(c->span) / step * c->stride));
    } else if (step > 1) {
        ir_node *excess = step & (step - 1) ? compute(c, IR_lrem, c->span, long_constant(c, step))
                                            : compute(c, IR_land, c->span, long_constant(c, step - 1));
        c->last = ascends ? difference(c, bound, excess) : sum(c, bound, excess);
    }
    if (c->may_miss_limit)
        guard_before_loop(c, sum(c, c->span, long_constant(c, 1)));
    else if (may_overflow(c) && ascends)
        require_order(c, c->last, long_constant(c, INT32_MAX - step));
    else if (may_overflow(c))
        require_order(c, long_constant(c, INT32_MIN + step), c->last);
}

static void end_guard(counted_loop *c)
{
    ir_node *faults = c->margins;
    if (!ir_is_constant(c->span) || ir_integer(c->span) < 0)
        faults = compute(c, IR_land, compute(c, IR_lxor, c->span, long_constant(c, -1)), faults);
    guard_before_loop(c, faults);
}

/* ---- Checks ---- */

/* A guard that holds if low <= index <= high. */
typedef struct {
    linear index, low, high;
    bool is_unsigned;
} range_check;

static bool find_check(const counted_loop *c, const ir_node *guard, range_check *check)
{
    ir_condition condition = guard->test.condition;
    if ((condition != IR_BELOW && !is_order(condition)) || guard->inputs[0]->type != IR_INT)
        return false;
    bool is_mirrored = condition != IR_BELOW && is_invariant(c, guard->inputs[0]);
    ir_node *limit = guard->inputs[!is_mirrored];
    if (is_mirrored)
        condition = mirrored(condition);
    *check = (range_check){.low.constant = INT32_MIN, .high.constant = INT32_MAX};
    if (condition == IR_BELOW)
        *check = (range_check){.high = inclusive(IR_LT, limit), .is_unsigned = true};
    else
        *(is_upper_bound(condition) ? &check->high : &check->low) = inclusive(condition, limit);
    return is_invariant(c, limit) && find_form(c, guard->inputs[is_mirrored], 0, &check->index) &&
           check->index.scale != 0;
}

/* Whether x <= y for any ints as their terms. */
static bool is_at_most(linear x, linear y)
{
    if (x.term == y.term)
        return x.constant <= y.constant;
    return x.constant + (x.term ? INT32_MAX : 0) <= y.constant + (y.term ? INT32_MIN : 0);
}

static bool proves_low(const range_check *check, linear least)
{
    least.constant += check->index.constant;
    return is_at_most(check->low, least);
}

static bool proves_high(const range_check *check, linear greatest)
{
    greatest.constant += check->index.constant;
    if (check->is_unsigned && greatest.term && greatest.term != check->high.term) {
        /* `length - 1` can wrap round only if the length is negative, and is then right as an unsigned
         * number. */
        int32_t addend;
        greatest.term = without_addend(greatest.term, &addend);
        greatest.constant += addend;
        if (addend > 0 || greatest.term != check->high.term)
            return false;
    }
    return is_at_most(greatest, check->high);
}

static ir_node *extreme_index(const counted_loop *c, linear index, bool is_greatest)
{
    bool ascends = (index.scale > 0) == (c->stride > 0);
    ir_node *counter = ascends == is_greatest ? c->last : long_value(c, c->first);
    return sum(c, product(c, counter, index.scale), long_value(c, index));
}

/* Whether the check can go, if need be because the guard before the loop now covers it. */
static bool cover(counted_loop *c, const range_check *check, bool may_guess)
{
    bool is_plain = check->index.scale == 1 && !check->index.term;
    bool has_low = is_plain && proves_low(check, c->stride > 0 ? c->first : c->bound);
    bool has_high = is_plain && proves_high(check, c->stride > 0 ? c->bound : c->first);
    if (has_low && has_high && !may_overflow(c))
        return true;
    if (!may_guess)
        return false;
    if (!c->span)
        begin_guard(c);
    if (!has_low)
        require_order(c, long_value(c, check->low), extreme_index(c, check->index, false));
    if (!has_high)
        require_order(c, extreme_index(c, check->index, true), long_value(c, check->high));
    return true;
}

/* Whether it always ends too soon to keep the collector waiting. */
static bool is_short(const counted_loop *c)
{
    if (c->first.term || c->bound.term || may_overflow(c))
        return false;
    int64_t nodes = 0, iterations = (c->bound.constant - c->first.constant) / c->stride + 1;
    for (uint32_t i = c->loop->header->number; i < c->loop->end; i++) {
        if (c->graph->blocks[i]->loop != c->loop)
            return false;
        nodes += c->graph->blocks[i]->node_count + 1;
    }
    return iterations * nodes <= MOST_UNPOLLED_NODES;
}

static bool simplify_loop(ir_graph *graph, const ir_loop *loop)
{
    counted_loop c = {graph, .loop = loop};
    const ir_node *test = find_loop_test(&c);
    if (!test)
        return false;
    bool may_guess = loop->header->way_in &&
                     back_edge_frequency(loop) >= LEAST_GUARDED_ITERATIONS * preheader_of(loop)->frequency;
    bool drops_polls = is_short(&c), is_after_test = false, has_dropped = false;
    for (uint32_t i = test->block->number; i < loop->end; i++) {
        const ir_block *block = graph->blocks[i];
        /* A check that only some iterations reach may well fail for the others. */
        bool guesses = may_guess && block->loop == loop && runs_every_iteration(loop, block);
        FOR_EACH_NODE(node, block) {
            range_check check;
            bool is_check = node->op == IR_guard && !node->replacement && is_after_test &&
                            ir_dominates(c.body, block) && find_check(&c, node, &check);
            if (is_check ? cover(&c, &check, guesses) : node->op == IR_poll && drops_polls) {
                drop_node(graph, node);
                has_dropped = true;
            }
            is_after_test |= node == test;
        }
    }
    if (c.margins)
        end_guard(&c);
    return has_dropped;
}

bool count_trips(ir_graph *graph, const ir_loop *loop, loop_count *count)
{
    counted_loop c = {graph, .loop = loop};
    ir_node *test = find_loop_test(&c);
    if (!test || c.stride != 1)
        return false;
    c.bound.constant++;
    *count = (loop_count){c.phi, test, difference(&c, long_value(&c, c.bound), long_value(&c, c.first))};
    return true;
}

/* Inner loops come first, so that no loop counts by a guard that has gone. */
bool remove_range_checks(ir_graph *graph)
{
    bool has_dropped = false;
    for (uint32_t i = graph->block_count; i-- > 0;)
        if (ir_is_loop_header(graph->blocks[i]))
            has_dropped |= simplify_loop(graph, graph->blocks[i]->loop);
    if (has_dropped)
        ir_apply_replacements(graph);
    return has_dropped;
}
