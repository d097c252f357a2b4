/* Runs the method abstractly, noting which instruction pushed each stack slot, until it reaches the one that
 * failed. The null operand's producers then spell an expression, such as "this.next.items[i]". */
#include "vm/jdk/null_message.h"
#include "bytecode/flow.h"

enum { UNKNOWN = -1, DEEPEST_EXPRESSION = 5, TRACKED_LOCALS = 64, MOST_TRACKED_SLOTS = 1 << 22 };

typedef struct {
    uint64_t written_locals;
    uint32_t depth;
    int32_t producers[];
} stack;

typedef struct {
    const vm_method *method;
    const bc_flow *flow;
    bc_arena arena;
    stack **before; /* each instruction; NULL until it is reached */
    FILE *out;
} analysis;

/* ---- Producers ---- */

static stack *new_stack(analysis *a, uint32_t depth)
{
    return bc_arena_allocate(&a->arena, sizeof(stack) + depth * sizeof(int32_t));
}

static void merge_into(analysis *a, uint32_t target, const stack *arriving)
{
    bool is_first = !a->before[target];
    stack *known = is_first ? a->before[target] = new_stack(a, arriving->depth) : a->before[target];
    known->written_locals = arriving->written_locals;
    known->depth = arriving->depth;
    for (uint32_t i = 0; i < arriving->depth; i++)
        known->producers[i] =
            is_first || known->producers[i] == arriving->producers[i] ? arriving->producers[i] : UNKNOWN;
}

static void step(analysis *a, uint32_t index, stack *after)
{
    const bc_instruction *instruction = &a->flow->instructions[index];
    const stack *before = a->before[index];
    bc_effect effect = bc_flow_effect(a->flow, instruction);
    uint32_t base = before->depth - effect.pops;
    memcpy(after, before, sizeof *before + before->depth * sizeof(int32_t));
    after->depth = base + effect.pushes;
    for (uint32_t i = 0; i < effect.pushes && instruction->opcode != BC_OP_checkcast; i++)
        after->producers[base + i] =
            bc_traits(instruction) & BC_SHUFFLES
                ? before->producers[base + bc_opcode_table[instruction->opcode].pushes[i] - '0']
                : (int32_t)index;
    for (uint32_t i = 0; bc_traits(instruction) & BC_STORES && i < effect.pops; i++)
        if (instruction->operand + i < TRACKED_LOCALS)
            after->written_locals |= UINT64_C(1) << (instruction->operand + i);

    if (!(bc_traits(instruction) & BC_ENDS))
        merge_into(a, index + 1, after);
    for (uint32_t i = 0; i < bc_target_count(instruction); i++)
        merge_into(a, bc_target(instruction, i), after);
}

/* The instruction at `offset`, or UNKNOWN if it cannot be reached. */
static int32_t run_until(analysis *a, uint32_t offset)
{
    const bc_flow *flow = a->flow;
    a->before = BC_NEW(&a->arena, stack *, flow->instruction_count);
    stack *scratch = new_stack(a, bc_member_code(a->method->source).max_stack + 1);
    merge_into(a, 0, scratch);
    scratch->depth = 1;
    scratch->producers[0] = UNKNOWN;
    for (uint32_t i = 0; i < flow->handler_count; i++)
        merge_into(a, flow->handlers[i].target, scratch);

    for (uint32_t reached = 0, earlier = UINT32_MAX; reached != earlier;) {
        earlier = reached;
        reached = 0;
        for (uint32_t i = 0; i < flow->instruction_count; i++) {
            if (!a->before[i])
                continue;
            if (flow->instructions[i].pc == offset)
                return (int32_t)i;
            step(a, i, scratch);
            reached++;
        }
    }
    return UNKNOWN;
}

/* ---- Words ---- */

static bc_member_ref member_of(const analysis *a, const bc_instruction *instruction)
{
    return bc_member_ref_at(a->flow->class, (uint16_t)instruction->operand);
}

/* Object and String lose their package; in a parameter list, so does any name that starts like them. */
static void print_type(const analysis *a, const char *name, bool is_parameter)
{
    size_t length = strlen("java.lang.Object") + !is_parameter;
    bool is_short =
        strncmp(name, "java.lang.Object", length) == 0 || strncmp(name, "java.lang.String", length) == 0;
    (void)fputs(name + (is_short ? strlen("java.lang.") : 0), a->out);
}

static void print_member(const analysis *a, const bc_instruction *instruction)
{
    bc_member_ref ref = member_of(a, instruction);
    AUTO_FREE char *class = java_name_of(bc_class_name_at(a->flow->class, ref.class_index).chars);
    print_type(a, class, false);
    (void)fprintf(a->out, ".%s", ref.name.chars);
    if (*ref.descriptor.chars != '(')
        return;
    (void)fputc('(', a->out);
    FOR_EACH_PARAMETER(type, ref.descriptor.chars) {
        AUTO_FREE char *name = descriptor_java_name(type);
        (void)fputs(type == ref.descriptor.chars + 1 ? "" : ", ", a->out);
        print_type(a, name, true);
    }
    (void)fputc(')', a->out);
}

static const char *declared_name(const analysis *a, const bc_instruction *load)
{
    enum { ROW_BYTES = 10 };
    bc_bytes table =
        bc_attribute_find(a->flow->class, bc_member_code(a->method->source).attributes, "LocalVariableTable");
    for (uint32_t at = 2; at + ROW_BYTES <= table.length; at += ROW_BYTES) {
        const uint8_t *row = table.data + at;
        if (bc_u16(row + 8) == load->operand && load->pc >= bc_u16(row) &&
            load->pc <= bc_u16(row) + bc_u16(row + 2))
            return class_utf8(a->method->owner, bc_u16(row + 4));
    }
    return NULL;
}

static void print_local(const analysis *a, const bc_instruction *load, uint64_t written_locals)
{
    int local = load->operand, slot = !method_is_static(a->method), number = 1;
    bool is_untouched = local < TRACKED_LOCALS && !(written_locals >> local & 1);
    const char *name = declared_name(a, load);
    if (name || (is_untouched && local < slot)) {
        (void)fputs(name ? name : "this", a->out);
        return;
    }
    FOR_EACH_PARAMETER(type, a->method->descriptor) {
        slot += (int)bc_descriptor_slots(*type);
        if (is_untouched && local < slot) {
            (void)fprintf(a->out, "<parameter%d>", number);
            return;
        }
        number++;
    }
    (void)fprintf(a->out, "<local%d>", local);
}

/* What pushed the operand that lies `below_top` slots down, if that can be put in words; else NULL. */
static const bc_instruction *producer_of(const analysis *a, const bc_instruction *user, uint32_t below_top)
{
    static const uint8_t known[] = {BC_OP_aconst_null,   BC_OP_sipush,        BC_OP_iload,
                                    BC_OP_aload,         BC_OP_iaload,        BC_OP_aaload,
                                    BC_OP_getstatic,     BC_OP_getfield,      BC_OP_invokestatic,
                                    BC_OP_invokevirtual, BC_OP_invokespecial, BC_OP_invokeinterface};
    const stack *before = a->before[user - a->flow->instructions];
    int32_t index = before->producers[before->depth - 1 - below_top];
    const bc_instruction *producer = index == UNKNOWN ? NULL : &a->flow->instructions[index];
    return producer && memchr(known, producer->opcode, sizeof known) ? producer : NULL;
}

static bool print_operand(const analysis *a, const bc_instruction *user, uint32_t below_top, int levels)
{
    const bc_instruction *producer = levels ? producer_of(a, user, below_top) : NULL;
    if (!producer)
        return false;
    switch (producer->opcode) {
    case BC_OP_aconst_null:
        (void)fputs("null", a->out);
        break;
    case BC_OP_sipush:
        (void)fprintf(a->out, "%d", producer->operand);
        break;
    case BC_OP_iload:
    case BC_OP_aload:
        print_local(a, producer, a->before[user - a->flow->instructions]->written_locals);
        break;
    case BC_OP_iaload:
    case BC_OP_aaload:
        (void)fputs(print_operand(a, producer, 1, levels - 1) ? "[" : "<array>[", a->out);
        (void)fputs(print_operand(a, producer, 0, levels) ? "]" : "...]", a->out);
        break;
    case BC_OP_getfield:
        (void)fprintf(a->out, print_operand(a, producer, 0, levels - 1) ? ".%s" : "%s",
                      member_of(a, producer).name.chars);
        break;
    default:
        print_member(a, producer);
    }
    return true;
}

static bool print_action(const analysis *a, const bc_instruction *failed)
{
    static const char *const elements[] = {"int",    "long",         "float", "double",
                                           "object", "byte/boolean", "char",  "short"};
    static const char *const plain[256] = {[BC_OP_arraylength] = "read the array length",
                                           [BC_OP_athrow] = "throw exception",
                                           [BC_OP_monitorenter] = "enter synchronized block",
                                           [BC_OP_monitorexit] = "exit synchronized block"};
    int opcode = failed->opcode;
    if (plain[opcode]) {
        (void)fprintf(a->out, "Cannot %s", plain[opcode]);
    } else if (opcode >= BC_OP_iaload && opcode <= BC_OP_saload) {
        (void)fprintf(a->out, "Cannot load from %s array", elements[opcode - BC_OP_iaload]);
    } else if (opcode >= BC_OP_iastore && opcode <= BC_OP_sastore) {
        (void)fprintf(a->out, "Cannot store to %s array", elements[opcode - BC_OP_iastore]);
    } else if (opcode == BC_OP_getfield || opcode == BC_OP_putfield) {
        (void)fprintf(a->out, "Cannot %s field \"%s\"", opcode == BC_OP_getfield ? "read" : "assign",
                      member_of(a, failed).name.chars);
    } else if (bc_traits(failed) & BC_CALLS && bc_opcode_table[opcode].pop_count &&
               *member_of(a, failed).name.chars != '<') { /* a constructor's receiver is never null */
        (void)fputs("Cannot invoke \"", a->out);
        print_member(a, failed);
        (void)fputc('"', a->out);
    } else {
        return false;
    }
    return true;
}

/* The null is always the deepest operand. */
static void print_cause(const analysis *a, const bc_instruction *failed)
{
    uint32_t below_top = bc_flow_effect(a->flow, failed).pops - 1;
    const bc_instruction *producer = producer_of(a, failed, below_top);
    if (!producer)
        return;
    (void)fputs(bc_traits(producer) & BC_CALLS ? " because the return value of \"" : " because \"", a->out);
    print_operand(a, failed, below_top, DEEPEST_EXPRESSION);
    (void)fputs("\" is null", a->out);
}

char *null_message(const vm_method *method, uint32_t offset)
{
    const bc_code code = bc_member_code(method->source);
    if (!code.bytes.data || code.bytes.length * code.max_stack > MOST_TRACKED_SLOTS)
        return NULL;
    vm_text text;
    analysis a = {.method = method, .out = text_open(&text)};
    bc_error error;
    a.flow = bc_flow_build(&a.arena, method->owner->file, method->source, &error);
    int32_t failed = a.flow ? run_until(&a, offset) : UNKNOWN;
    bool has_message = failed != UNKNOWN && print_action(&a, &a.flow->instructions[failed]);
    if (has_message)
        print_cause(&a, &a.flow->instructions[failed]);
    bc_arena_free(&a.arena);
    char *message = text_close(&text);
    if (!has_message)
        free(message);
    return has_message ? message : NULL;
}
