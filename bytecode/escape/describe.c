/* Verdicts in words. */
#include "bytecode/escape.h"
#include "bytecode/text/words.h"

#define AS_TEXT(name, text) [BC_ESCAPE_##name] = (text),
static const char *const reason_texts[] = {BC_ESCAPE_REASONS(AS_TEXT)};
static const char *const kind_texts[BC_FREE_KINDS] = {"after its last use", "each time round",
                                                      "once overwritten", "at exit"};

/* A name may hold any character, and must not break the line. */
static void print_name(FILE *out, bc_text name)
{
    for (const char *c = name.chars; c < name.chars + name.length; c++)
        fputc(*c == '/' ? '.' : (unsigned char)*c < ' ' ? '?' : *c, out);
}

static void print_member(FILE *out, const bc_class *class, uint16_t class_index, bc_text name)
{
    print_name(out, bc_class_name_at(class, class_index));
    fputc('.', out);
    print_name(out, name);
}

/* "line 7", or without line numbers "@12". */
static void print_position(FILE *out, const bc_method *method, uint16_t pc)
{
    int line = bc_line_at(method->class, method->member, pc);
    fprintf(out, line < 0 ? "@%d" : "line %d", line < 0 ? pc : line);
}

static void print_place(FILE *out, const bc_method *method, uint16_t pc)
{
    const bc_class *class = method->class;
    print_member(out, class, class->this_index, bc_utf8_at(class, method->member->name_index));
    fputs(" (", out);
    bc_bytes source = bc_attribute_find(class, class->attributes, "SourceFile");
    int line = bc_line_at(class, method->member, pc);
    if (source.data != NULL && line >= 0) {
        print_name(out, bc_utf8_at(class, bc_u16(source.data)));
        fprintf(out, ":%d", line);
    } else {
        print_position(out, method, pc);
    }
    fputc(')', out);
}

void bc_print_site(FILE *out, const bc_verdict *verdict)
{
    const bc_instruction *allocation = &verdict->allocation;
    print_place(out, &verdict->method, allocation->pc);
    fputs(": new ", out);
    print_name(out, allocation->opcode == BC_OP_newarray
                        ? bc_text_of(bc_array_words[allocation->operand - BC_FIRST_ARRAY_TYPE])
                        : bc_class_name_at(verdict->method.class, (uint16_t)allocation->operand));
    if (allocation->opcode == BC_OP_newarray || allocation->opcode == BC_OP_anewarray)
        fputs("[]", out);
}

static void print_frees(FILE *out, const bc_verdict *verdict)
{
    const char *before_kind = "is freed ";
    for (bc_free_kind kind = 0; kind < BC_FREE_KINDS; kind++) {
        bool is_named = false;
        for (uint32_t i = 0; i < verdict->free_count; i++) {
            const bc_free *at = &verdict->frees[i];
            if (at->kind != kind)
                continue;
            if (is_named)
                fputs(", ", out);
            else
                fprintf(out, "%s%s (", before_kind, kind_texts[kind]);
            print_position(out, &verdict->method, at->pc);
            is_named = true;
            before_kind = " and ";
        }
        if (is_named)
            fputc(')', out);
    }
}

static void print_reason(FILE *out, const bc_escape *escape)
{
    const char *text = reason_texts[escape->reason], *gap = strstr(text, "%s");
    fprintf(out, "it %.*s", (int)(gap != NULL ? (size_t)(gap - text) : strlen(text)), text);
    if (gap == NULL)
        return;
    bc_member_ref ref = bc_member_ref_at(escape->method.class, (uint16_t)escape->instruction.operand);
    if (escape->instruction.opcode == BC_OP_invokedynamic) {
        fputs("the call site ", out);
        print_name(out, ref.name);
    } else {
        print_member(out, escape->method.class, ref.class_index, ref.name);
    }
    fputs(gap + 2, out);
}

void bc_print_verdict(FILE *out, const bc_verdict *verdict)
{
    const bc_escape *escape = &verdict->escape;
    print_frees(out, verdict);
    if (escape->reason == BC_ESCAPE_NONE) {
        if (verdict->free_count == 0)
            fputs("does not escape, but its method never returns or allocates again", out);
        return;
    }
    if (escape->reason >= BC_ESCAPE_FINALIZER) {
        fputs("is left to the collector: ", out);
    } else {
        fputs(verdict->free_count > 0 ? ", unless it escapes at " : "escapes at ", out);
        print_position(out, &verdict->method, verdict->escape_pc);
        fputs(": ", out);
    }
    print_reason(out, escape);
    if (escape->method.member != verdict->method.member) {
        fputs(", in ", out);
        print_place(out, &escape->method, escape->instruction.pc);
    }
}
