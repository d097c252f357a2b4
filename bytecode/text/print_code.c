/* Prints a method's code. It is gone through twice: first silently, to learn which offsets need labels. */
#include "bytecode/frames.h"
#include "bytecode/stackmap.h"
#include "bytecode/text/printer.h"
#include "bytecode/verify/operands.h"

/* Things to print at one offset, in a list for each. */
typedef struct note {
    struct note *next;
    uint32_t value;
} note;

typedef struct {
    printer *p;
    const bc_code *code;
    note **lines;
    /* For reference maps. An instruction in a subroutine has a copy, and a map, for each caller. */
    const bc_flow *inlined;
    const bc_frames *frames;
    note **copies;
    uint64_t *bits;
    char **frees; /* by offset */
} listing;

void dis_label(printer *p, uint32_t pc)
{
    BC_REQUIRE(&p->guard, p->flow != NULL && pc <= UINT16_MAX,
               "An attribute refers to code that is not there");
    bool can_be_labelled = pc == p->flow->code.bytes.length || bc_flow_index_at(p->flow, pc) >= 0;
    if (can_be_labelled)
        p->is_label[pc] = true;
    dis_format(p, can_be_labelled ? " L%u" : " %u", pc);
}

static void print_target(printer *p, uint32_t instruction)
{
    dis_label(p, p->flow->instructions[instruction].pc);
}

static void add_note(printer *p, note **list, uint32_t value)
{
    note *added = BC_NEW(&p->arena, note, 1);
    *added = (note){*list, value};
    *list = added;
}

static void collect_lines(listing *l)
{
    printer *p = l->p;
    l->lines = BC_NEW(&p->arena, note *, l->code->bytes.length);
    bc_text name;
    bc_bytes table;
    for (bc_attributes rest = l->code->attributes; bc_attribute_next(p->class, &rest, &name, &table);)
        for (uint32_t end = bc_text_is(name, "LineNumberTable") ? table.length : 0; end > 2; end -= 4)
            add_note(p, &l->lines[bc_u16(table.data + end - 4)], bc_u16(table.data + end - 2));
}

static bool is_safepoint(const bc_flow *flow, uint32_t index)
{
    const bc_instruction *instruction = &flow->instructions[index];
    for (uint32_t number = 0; number < bc_target_count(instruction); number++)
        if (bc_target(instruction, number) <= index)
            return true;
    return bc_traits(instruction) & BC_THROWS;
}

static void collect_maps(listing *l)
{
    printer *p = l->p;
    l->inlined = bc_flow_build(&p->arena, p->class, p->flow->method, p->guard.error);
    if (l->inlined == NULL)
        longjmp(p->guard.exit, 1);
    l->frames = bc_frames_build(&p->arena, l->inlined);
    l->copies = BC_NEW(&p->arena, note *, l->code->bytes.length);
    l->bits = BC_NEW(&p->arena, uint64_t, (l->code->max_locals + l->code->max_stack + 63) / 64);
    for (uint32_t i = l->inlined->instruction_count; i-- > 0;) {
        int32_t depth = bc_frames_depth(l->frames, i);
        BC_REQUIRE(&p->guard, depth <= l->code->max_stack, "The operand stack outgrows its limit");
        if (depth >= 0 && is_safepoint(l->inlined, i))
            add_note(p, &l->copies[l->inlined->instructions[i].pc], i);
    }
}

static void print_slots(const listing *l, const char *title, uint32_t first, uint32_t count)
{
    const char *separator = "";
    dis_format(l->p, " %s {", title);
    for (uint32_t slot = first; slot < first + count; slot++) {
        uint64_t rest = l->bits[slot / 64] >> slot % 64;
        if (rest & 1) {
            dis_format(l->p, "%s%u", separator, slot - first);
            separator = " ";
        } else if (rest == 0) {
            slot |= 63;
        }
    }
    dis_format(l->p, "}");
}

static void print_comment(const listing *l, uint32_t pc)
{
    if (l->p->shown & BC_SHOW_OFFSETS)
        dis_format(l->p, "  ; @%u", pc);
    if (l->frees != NULL && l->frees[pc] != NULL)
        dis_format(l->p, "%s", l->frees[pc]);
    for (const note *copy = l->p->shown & BC_SHOW_MAPS ? l->copies[pc] : NULL; copy != NULL;
         copy = copy->next) {
        bc_frames_references(l->frames, copy->value, l->bits);
        dis_format(l->p, "  ; roots:");
        print_slots(l, "locals", 0, l->code->max_locals);
        print_slots(l, "stack", l->code->max_locals, l->code->max_stack);
    }
}

static void print_cases(printer *p, const bc_instruction *instruction)
{
    for (const bc_case *c = instruction->cases; c < instruction->cases + instruction->extra; c++) {
        dis_format(p, instruction->opcode == BC_OP_tableswitch ? "       " : "        %d :", c->key);
        print_target(p, c->target);
        dis_format(p, "\n");
    }
    dis_format(p, "        default :");
    print_target(p, (uint32_t)instruction->operand);
    dis_format(p, "\n");
}

static void print_operands(printer *p, const bc_instruction *instruction, bc_format format)
{
    uint16_t index = (uint16_t)instruction->operand;
    switch (format) {
    case BC_FORMAT_BYTE:
    case BC_FORMAT_SHORT:
    case BC_FORMAT_LOCAL:
    case BC_FORMAT_INCREMENT:
        dis_format(p, " %d", instruction->operand);
        break;
    case BC_FORMAT_BRANCH:
    case BC_FORMAT_FAR_BRANCH:
        print_target(p, (uint32_t)instruction->operand);
        break;
    case BC_FORMAT_TABLE:
        dis_format(p, " %d %d", instruction->cases[0].key, instruction->cases[instruction->extra - 1].key);
        break;
    case BC_FORMAT_ARRAY_TYPE:
        dis_format(p, " %s", bc_array_words[index - BC_FIRST_ARRAY_TYPE]);
        break;
    case BC_FORMAT_CLASS:
    case BC_FORMAT_DIMENSIONS:
        dis_class(p, index);
        break;
    case BC_FORMAT_CONSTANT:
    case BC_FORMAT_SMALL_CONSTANT:
    case BC_FORMAT_CALL_SITE:
        dis_constant(p, index);
        break;
    case BC_FORMAT_FIELD ... BC_FORMAT_INTERFACE:
        dis_member(p, index, format == BC_FORMAT_INTERFACE);
        break;
    default:
        break;
    }
    if (format == BC_FORMAT_INCREMENT || format == BC_FORMAT_DIMENSIONS)
        dis_format(p, " %d", instruction->extra);
    if (format == BC_FORMAT_INTERFACE)
        dis_format(p, " %u", bc_flow_effect(p->flow, instruction).pops);
}

static void print_instruction(const listing *l, const bc_instruction *instruction)
{
    const uint8_t *bytes = l->code->bytes.data + instruction->pc;
    bool is_wide = bytes[0] == BC_OP_wide;
    const bc_opcode_info *written = &bc_opcode_table[bytes[is_wide]];
    dis_format(l->p, "    %s%s", is_wide ? "wide " : "", written->name);
    print_operands(l->p, instruction, written->format);
    if (l->p->out != NULL)
        print_comment(l, instruction->pc);
    dis_format(l->p, "\n");
    if (instruction->cases != NULL)
        print_cases(l->p, instruction);
}

static void print_items(printer *p, bc_items items)
{
    while (items.count > 0) {
        bc_item item = bc_item_next(&items);
        if (item.tag == BC_ITEM_OBJECT) {
            BC_REQUIRE(&p->guard, bc_tag_at(p->class, item.operand) == BC_CONSTANT_CLASS,
                       "Constant %u in a stack map frame is no class", item.operand);
            dis_class(p, item.operand);
            continue;
        }
        dis_format(p, " %s", bc_item_words[item.tag]);
        if (item.tag == BC_ITEM_UNINITIALIZED)
            dis_label(p, item.operand);
    }
}

static void print_frame(printer *p, const bc_stack_map *map)
{
    dis_format(p, "    .stack %s",
               map->is_full            ? "locals"
               : map->chopped > 0      ? "chop"
               : map->locals.count > 0 ? "append"
                                       : "same");
    if (map->chopped > 0)
        dis_format(p, " %u", map->chopped);
    print_items(p, map->locals);
    if (map->is_full && map->stack.count > 0)
        dis_format(p, " stack");
    print_items(p, map->stack);
    dis_format(p, "\n");
}

static void print_instructions(const listing *l)
{
    printer *p = l->p;
    bc_stack_map map = bc_stack_map_open(p->class, l->code, &p->guard);
    bool has_frame = bc_stack_map_next(&map);
    uint32_t line_pc = 0;
    for (uint32_t i = 0; i < p->flow->instruction_count; i++) {
        const bc_instruction *instruction = &p->flow->instructions[i];
        if (p->is_label[instruction->pc])
            dis_format(p, "L%u:\n", instruction->pc);
        for (; line_pc <= instruction->pc; line_pc++)
            for (const note *line = l->lines[line_pc]; line != NULL; line = line->next)
                dis_format(p, "    .line %u\n", line->value);
        if (has_frame && map.pc == instruction->pc) {
            print_frame(p, &map);
            has_frame = bc_stack_map_next(&map);
        }
        print_instruction(l, instruction);
    }
    BC_REQUIRE(&p->guard, !has_frame, "A stack map frame is not at the start of an instruction");
    if (p->is_label[l->code->bytes.length])
        dis_format(p, "L%u:\n", l->code->bytes.length);
}

static void print_handlers(const listing *l)
{
    for (uint32_t i = 0; i < l->code->handler_count; i++) {
        const uint8_t *entry = l->code->handlers + (size_t)i * 8;
        dis_format(l->p, "    .catch%s", bc_u16(entry + 6) == 0 ? " all" : "");
        if (bc_u16(entry + 6) != 0)
            dis_class(l->p, bc_u16(entry + 6));
        for (size_t part = 0; part < 3; part++) {
            dis_format(l->p, " %s", (const char *[]){"from", "to", "using"}[part]);
            dis_label(l->p, bc_u16(entry + 2 * part));
        }
        dis_format(l->p, "\n");
    }
}

static void print_all(const listing *l)
{
    dis_format(l->p, "    .limit stack %u\n    .limit locals %u\n", l->code->max_stack, l->code->max_locals);
    print_instructions(l);
    print_handlers(l);
    dis_attributes(l->p, l->code->attributes, BC_IN_CODE);
}

void dis_code(printer *p, const bc_member *method)
{
    const bc_code code = bc_member_code(method);
    listing l = {.p = p, .code = &code};
    p->flow = bc_flow_decode(&p->arena, p->class, method, p->guard.error);
    if (p->flow == NULL)
        longjmp(p->guard.exit, 1);
    bc_check_operands(p->flow, &p->guard);
    p->is_label = BC_NEW(&p->arena, bool, l.code->bytes.length + 1);
    collect_lines(&l);
    if (p->shown & BC_SHOW_MAPS || p->known_classes != NULL)
        collect_maps(&l);
    if (p->known_classes != NULL)
        l.frees = dis_describe_frees(p, l.inlined);

    FILE *out = p->out;
    p->out = NULL;
    print_all(&l);
    p->out = out;
    print_all(&l);
    p->flow = NULL;
    bc_arena_free(&p->arena);
}
