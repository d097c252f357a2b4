/* The graph as text, for -XX:+PrintAssembly and for a check that fails. */
#include "vm/compiler/ir/ir.h"
#include <inttypes.h>

#define AS_NAME(name, ...) [IR_##name] = #name,
static const char *const op_names[] = {IR_OPS(AS_NAME) VM_BINARY_OPS(AS_NAME) VM_UNARY_OPS(AS_NAME)};
static const char *const condition_names[] = {
    "==",        "!=",          "<",        ">=",           ">",        "<=",          "below", "not below",
    "has class", "lacks class", "instance", "not instance", "storable", "not storable"};

static void print_use(ir_node **use, void *out)
{
    const ir_node *node = *use;
    if (!ir_is_constant(node))
        (void)fprintf(out, " v%u", node->id);
    else if (node->type == IR_REF)
        (void)fprintf(out, node->constant.bits ? " object%" PRIu64 : " null", node->constant.bits);
    else if (ir_is_floating(node->type))
        (void)fprintf(out, " %g", node->type == IR_FLOAT ? node->constant.f : node->constant.d);
    else
        (void)fprintf(out, " %" PRId64, ir_integer(node));
}

static void print_node(ir_node *node, FILE *out)
{
    if (node->type == IR_VOID)
        (void)fprintf(out, "    %s", op_names[node->op]);
    else
        (void)fprintf(out, "    v%u = %c %s", node->id, "VIJFDL"[node->type], op_names[node->op]);
    if (node->op == IR_guard || node->op == IR_branch)
        (void)fprintf(out, " (%s%s%s)", condition_names[node->test.condition], node->test.class ? " " : "",
                      node->test.class ? node->test.class->name : "");
    if (node->op >= IR_load && node->op <= IR_compare_exchange)
        (void)fprintf(out, " (%c%+d)", node->access.type, node->access.offset);
    if (ir_is_allocation(node))
        (void)fprintf(out, " (%s)", node->class->name);
    if (node->op == IR_call && ir_is_constant(node->inputs[node->input_count - 1])) {
        const vm_method *target = (const vm_method *)node->inputs[node->input_count - 1]->constant.bits;
        (void)fprintf(out, " (%s.%s)", target->owner->name, target->name);
    }
    for (uint32_t i = 0; i < node->input_count; i++)
        print_use(&node->inputs[i], out);
    if (node->state) {
        (void)fprintf(out, "  in %s:", node->state->method->name);
        ir_for_each_state_use(node, print_use, out);
    }
    (void)fputc('\n', out);
}

void ir_print(const ir_graph *graph, FILE *out)
{
    for (uint32_t i = 0; i < graph->block_count; i++) {
        const ir_block *block = graph->blocks[i];
        (void)fprintf(out, "  B%u%s, frequency %.3g, to", i, ir_is_loop_header(block) ? " (loop)" : "",
                      block->frequency);
        for (uint32_t s = 0; s < block->successor_count; s++)
            (void)fprintf(out, " B%u", block->successors[s]->number);
        (void)fputc('\n', out);
        for (uint32_t p = 0; p < block->phi_count; p++)
            print_node(block->phis[p], out);
        FOR_EACH_NODE(node, block)
            print_node(node, out);
    }
}
