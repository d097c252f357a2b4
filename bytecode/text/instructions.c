/* Reads and encodes one instruction, by its format in the opcode table. */
#include "bytecode/opcodes.h"
#include "bytecode/text/assembler.h"
#include <ctype.h>
#include <stdlib.h>

static void put(assembler *a, int64_t value, unsigned size_bytes)
{
    asm_put(a, &a->class.code.bytes, (uint64_t)value, size_bytes);
}

static void put_with_constant(assembler *a, int opcode, asm_constant constant)
{
    put(a, opcode, 1);
    put(a, asm_index(a, constant), 2);
}

static int read_opcode(assembler *a)
{
    static const struct {
        const char *name;
        int opcode;
    } older_names[] = {{"invokenonvirtual", BC_OP_invokespecial},
                       {"int2byte", BC_OP_i2b},
                       {"int2char", BC_OP_i2c},
                       {"int2short", BC_OP_i2s},
                       {"ret_w", BC_OP_ret}};
    char lower[32];
    uint32_t length =
        a->token.kind == TOKEN_WORD && a->token.text.length <= sizeof lower ? a->token.text.length : 0;
    for (uint32_t i = 0; i < length; i++)
        lower[i] = (char)tolower((unsigned char)a->token.text.chars[i]);
    int opcode = length > 0 ? bc_opcode_named(lower, length) : -1;
    for (size_t i = 0; opcode < 0 && i < sizeof older_names / sizeof *older_names; i++)
        opcode = asm_is(a->token, older_names[i].name) ? older_names[i].opcode : -1;
    if (opcode < 0)
        asm_expected(a, "an instruction, a label or a directive");
    asm_advance(a);
    return opcode;
}

static void use_local(assembler *a, int opcode, int64_t local)
{
    const bc_opcode_info *info = &bc_opcode_table[opcode];
    asm_use_locals(a, (uint32_t)local + (info->pop_count + info->push_count == 2 ? 2 : 1));
}

static void encode_local(assembler *a, int opcode, bool is_wide)
{
    int64_t local = asm_integer(a, 0, UINT16_MAX - 1, "a local");
    use_local(a, opcode, local);
    int64_t increment = opcode == BC_OP_iinc ? asm_integer(a, INT16_MIN, INT16_MAX, "an increment") : 0;
    is_wide |= local > UINT8_MAX || increment != (int8_t)increment;
    if (is_wide)
        put(a, BC_OP_wide, 1);
    put(a, opcode, 1);
    put(a, local, is_wide ? 2 : 1);
    if (opcode == BC_OP_iinc)
        put(a, increment, is_wide ? 2 : 1);
}

static void encode_branch(assembler *a, int opcode, int32_t pc)
{
    int32_t distance = asm_label(a) - pc;
    bool is_far = bc_opcode_table[opcode].format == BC_FORMAT_FAR_BRANCH;
    ASM_REQUIRE(a, !a->is_final_pass || is_far || distance == (int16_t)distance,
                "this label is %d bytes away, and only goto_w and jsr_w reach past 32767", abs(distance));
    put(a, opcode, 1);
    put(a, distance, is_far ? 4 : 2);
}

static void encode_ldc(assembler *a, int opcode)
{
    asm_constant constant = asm_ldc_operand(a, opcode == BC_OP_ldc2_w ? 2 : 1);
    if (opcode == BC_OP_ldc && asm_make_low(a, constant)) {
        put(a, opcode, 1);
        put(a, asm_index(a, constant), 1);
    } else {
        put_with_constant(a, opcode == BC_OP_ldc ? BC_OP_ldc_w : opcode, constant);
    }
}

static void encode_call(assembler *a, int opcode)
{
    asm_signature signature;
    if (opcode != BC_OP_invokeinterface && asm_is(a->token, "interface"))
        asm_need_version(a, 52);
    put_with_constant(a, opcode, asm_method_ref(a, opcode == BC_OP_invokeinterface, &signature));
    if (opcode != BC_OP_invokeinterface)
        return;
    put(a,
        asm_is_name(a->token) ? asm_integer(a, 0, UINT8_MAX, "a count of slots")
                              : 1 + bc_parameter_slots(signature.descriptor.chars, NULL),
        1);
    put(a, 0, 1);
}

typedef struct {
    int32_t key, distance;
    const char *start;
} switch_case;

static int compare_cases(const void *first, const void *second)
{
    const switch_case *a = first, *b = second;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key)
                            : (a->start > b->start) - (a->start < b->start);
}

/* A table's keys count up from `low`, and a lookup's are written. Ends after "default :". */
static switch_case *read_cases(assembler *a, int32_t pc, const int64_t *low, uint32_t *count)
{
    switch_case *cases = NULL;
    for (asm_end_line(a); !(asm_is(a->token, "default") && asm_peek(a, 1).kind == TOKEN_COLON);
         asm_end_line(a)) {
        switch_case added = {.start = a->token.start};
        if (low == NULL ? !asm_at_number(a)
                        : !asm_is_name(a->token) || a->token.text.chars[0] == '.' ||
                              asm_peek(a, 1).kind > TOKEN_FILE_END)
            asm_expected(a,
                         low == NULL ? "'key : label' or 'default : label'" : "a label or 'default : label'");
        if (low == NULL) {
            added.key = (int32_t)asm_integer(a, INT32_MIN, INT32_MAX, "a key");
            asm_expect_kind(a, TOKEN_COLON, "':'");
        }
        added.distance = asm_label(a) - pc;
        ASM_REQUIRE(a, *count < UINT16_MAX && (low == NULL || *low + *count <= INT32_MAX),
                    "this switch has too many cases");
        *BC_APPEND(a->arena, cases, *count) = added;
    }
    asm_advance(a);
    asm_advance(a);
    return cases;
}

static void put_switch_start(assembler *a, int opcode, int32_t pc)
{
    put(a, opcode, 1);
    put(a, 0, 3 - (unsigned)pc % 4);
    put(a, asm_label(a) - pc, 4);
}

static void encode_table(assembler *a, int32_t pc)
{
    int64_t low = asm_integer(a, INT32_MIN, INT32_MAX, "the lowest key");
    const char *high_at = a->token.start;
    bool has_high = asm_is_name(a->token);
    int64_t high = has_high ? asm_integer(a, low, INT32_MAX, "the highest key") : 0;
    uint32_t count = 0;
    const switch_case *cases = read_cases(a, pc, &low, &count);
    if (count == 0 || (has_high && high != low + count - 1))
        ASM_FAIL(a, high_at, "expected a label for each key, but there are %u", count);
    put_switch_start(a, BC_OP_tableswitch, pc);
    put(a, low, 4);
    put(a, low + count - 1, 4);
    for (uint32_t i = 0; i < count; i++)
        put(a, cases[i].distance, 4);
}

static void encode_lookup(assembler *a, int32_t pc)
{
    uint32_t count = 0;
    switch_case *cases = read_cases(a, pc, NULL, &count);
    if (count > 0)
        qsort(cases, count, sizeof *cases, compare_cases);
    put_switch_start(a, BC_OP_lookupswitch, pc);
    put(a, count, 4);
    for (uint32_t i = 0; i < count; i++) {
        if (i > 0 && cases[i].key == cases[i - 1].key)
            ASM_FAIL(a, cases[i].start, "this switch already has the key %d", cases[i].key);
        put(a, cases[i].key, 4);
        put(a, cases[i].distance, 4);
    }
}

void asm_instruction(assembler *a)
{
    asm_code *code = &a->class.code;
    int32_t pc = (int32_t)code->bytes.length;
    int opcode = read_opcode(a);
    ASM_REQUIRE(a, a->class.place == BC_IN_METHOD, "instructions belong inside a .method");
    if (a->source.numbers_lines && opcode != BC_OP_wide && a->previous.line <= UINT16_MAX)
        asm_add_line(a, a->previous.line);
    bool is_wide = code->is_wide;
    code->is_wide = opcode == BC_OP_wide;

    const bc_opcode_info *info = &bc_opcode_table[opcode];
    ASM_REQUIRE(a, !is_wide || info->format == BC_FORMAT_LOCAL || info->format == BC_FORMAT_INCREMENT,
                "only a load, a store, iinc or ret can be wide");
    switch ((bc_format)info->format) {
    case BC_FORMAT_WIDE:
        break;
    case BC_FORMAT_NONE:
        if (bc_opcode_table[info->means].format == BC_FORMAT_LOCAL)
            use_local(a, info->means, info->implied);
        put(a, opcode, 1);
        break;
    case BC_FORMAT_BYTE:
        put(a, opcode << 8 | (uint8_t)asm_integer(a, INT8_MIN, UINT8_MAX, "a number"), 2);
        break;
    case BC_FORMAT_SHORT:
        put(a, opcode << 16 | (uint16_t)asm_integer(a, INT16_MIN, UINT16_MAX, "a number"), 3);
        break;
    case BC_FORMAT_ARRAY_TYPE:
        put(a, opcode, 1);
        put(a, BC_FIRST_ARRAY_TYPE + asm_keyword(a, bc_array_words, "a primitive type such as int"), 1);
        break;
    case BC_FORMAT_LOCAL:
    case BC_FORMAT_INCREMENT:
        encode_local(a, opcode, is_wide);
        break;
    case BC_FORMAT_BRANCH:
    case BC_FORMAT_FAR_BRANCH:
        encode_branch(a, opcode, pc);
        break;
    case BC_FORMAT_TABLE:
        encode_table(a, pc);
        break;
    case BC_FORMAT_LOOKUP:
        encode_lookup(a, pc);
        break;
    case BC_FORMAT_CLASS:
    case BC_FORMAT_DIMENSIONS:
        put_with_constant(a, opcode, asm_class_name(a));
        if (opcode == BC_OP_multianewarray)
            put(a, asm_integer(a, 0, UINT8_MAX, "a number of dimensions"), 1);
        break;
    case BC_FORMAT_CONSTANT:
    case BC_FORMAT_SMALL_CONSTANT:
        encode_ldc(a, opcode);
        break;
    case BC_FORMAT_FIELD:
        put_with_constant(a, opcode, asm_field_ref(a));
        break;
    case BC_FORMAT_METHOD:
    case BC_FORMAT_INTERFACE:
        encode_call(a, opcode);
        break;
    case BC_FORMAT_CALL_SITE:
        put_with_constant(a, opcode, asm_call_site(a));
        put(a, 0, 2);
        break;
    }
}
