#include "vm/compiler/x86_64/assembler.h"

/* A position is an offset in a section, with this bit for the second. */
#define ASIDE (UINT32_C(1) << 31)
#define UNBOUND UINT32_MAX

/* Four bytes that are to hold the distance from a base to a label or an address. */
typedef struct fixup {
    uint32_t position, base;
    label target;
    const void *address;
} fixup;

assembler *assembler_create(bc_arena *arena)
{
    assembler *a = BC_NEW(arena, assembler, 1);
    a->arena = arena;
    assembler_new_label(a);
    return a;
}

static uint8_t *make_room(assembler *a, uint32_t bytes)
{
    section *s = &a->sections[a->is_aside];
    if (s->size + bytes > s->capacity) {
        uint8_t *larger = bc_arena_allocate(a->arena, s->capacity = 2 * s->capacity + 1024);
        s->bytes = s->size ? memcpy(larger, s->bytes, s->size) : larger;
    }
    return s->bytes + s->size;
}

static ZydisRegister zydis_register(uint8_t reg, uint8_t size)
{
    if (reg == NO_REGISTER)
        return ZYDIS_REGISTER_NONE;
    if (reg >= FIRST_FLOAT_REGISTER)
        return (size == VECTOR_BYTES ? ZYDIS_REGISTER_YMM0 : ZYDIS_REGISTER_XMM0) + reg -
               FIRST_FLOAT_REGISTER;
    if (size == 1)
        return reg < RSP ? ZYDIS_REGISTER_AL + reg : ZYDIS_REGISTER_SPL + reg - RSP;
    return (size == 2 ? ZYDIS_REGISTER_AX : size == 4 ? ZYDIS_REGISTER_EAX : ZYDIS_REGISTER_RAX) + reg;
}

static void describe(ZydisEncoderOperand *out, operand in)
{
    if (in.kind == OPERAND_REGISTER) {
        out->type = ZYDIS_OPERAND_TYPE_REGISTER;
        out->reg.value = zydis_register(in.base, in.size);
    } else if (in.kind == OPERAND_MEMORY) {
        out->type = ZYDIS_OPERAND_TYPE_MEMORY;
        out->mem.base = zydis_register(in.base, 8);
        out->mem.index = zydis_register(in.index, 8);
        out->mem.scale = in.scale;
        out->mem.displacement = in.number;
        out->mem.size = in.size;
    } else {
        out->type = ZYDIS_OPERAND_TYPE_IMMEDIATE;
        out->imm.s = in.number;
    }
}

static void submit(assembler *a, ZydisEncoderRequest *request)
{
    ZyanUSize length = ZYDIS_MAX_INSTRUCTION_LENGTH;
    request->machine_mode = ZYDIS_MACHINE_MODE_LONG_64;
    request->allowed_encodings = ZYDIS_ENCODABLE_ENCODING_LEGACY | ZYDIS_ENCODABLE_ENCODING_VEX;
    if (!ZYAN_SUCCESS(ZydisEncoderEncodeInstruction(request, make_room(a, (uint32_t)length), &length)))
        vm_fatal("the compiler asked for a form of %s that does not exist",
                 ZydisMnemonicGetString(request->mnemonic));
    a->sections[a->is_aside].size += (uint32_t)length;
}

void encode(assembler *a, ZydisMnemonic mnemonic, bool is_locked, uint32_t count, const operand *operands)
{
    ZydisEncoderRequest request = {.mnemonic = mnemonic,
                                   .prefixes = is_locked ? ZYDIS_ATTRIB_HAS_LOCK : 0,
                                   .operand_count = (uint8_t)count};
    for (uint32_t i = 0; i < count; i++)
        describe(&request.operands[i], operands[i]);
    submit(a, &request);
}

void load_number(assembler *a, uint8_t to, uint64_t number)
{
    if (number <= UINT32_MAX)
        ASM(a, MOV, r32(to), immediate((int32_t)number));
    else
        ASM(a, MOV, r64(to), immediate((int64_t)number));
}

/* ---- Labels ---- */

uint32_t position_now(const assembler *a)
{
    return a->sections[a->is_aside].size | (a->is_aside ? ASIDE : 0);
}

label assembler_new_label(assembler *a)
{
    *BC_APPEND(a->arena, a->labels, a->label_count) = UNBOUND;
    return a->label_count - 1;
}

void bind_label(assembler *a, label target)
{
    a->labels[target] = position_now(a);
}

label label_here(assembler *a)
{
    label made = assembler_new_label(a);
    bind_label(a, made);
    return made;
}

void align_code(assembler *a, uint32_t bytes)
{
    uint32_t padding = -position_now(a) % bytes;
    ZydisEncoderNopFill(make_room(a, padding), padding);
    a->sections[a->is_aside].size += padding;
}

static void fix_last_field(assembler *a, uint32_t base, label target, const void *address)
{
    *BC_APPEND(a->arena, a->fixups, a->fixup_count) = (fixup){position_now(a) - 4, base, target, address};
}

/* Only a jump back is known to be short in time. */
static void transfer(assembler *a, ZydisMnemonic mnemonic, label target, const void *address)
{
    enum { SHORT_JUMP_BYTES = 2 };
    int64_t distance = (int64_t)a->labels[target] - position_now(a) - SHORT_JUMP_BYTES;
    bool is_short = distance < 0 && distance >= INT8_MIN;
    ZydisEncoderRequest request = {.mnemonic = mnemonic,
                                   .operand_count = 1,
                                   .branch_width = is_short ? ZYDIS_BRANCH_WIDTH_8 : ZYDIS_BRANCH_WIDTH_32};
    describe(&request.operands[0], immediate(is_short ? distance : 0));
    submit(a, &request);
    if (!is_short)
        fix_last_field(a, position_now(a), target, address);
}

void jump(assembler *a, label target)
{
    transfer(a, MNEMONIC(JMP), target, NULL);
}

void jump_if(assembler *a, condition_code code, label target)
{
    static const ZydisMnemonic jumps[] = {MNEMONIC(JO), MNEMONIC(JNO), MNEMONIC(JB),  MNEMONIC(JNB),
                                          MNEMONIC(JZ), MNEMONIC(JNZ), MNEMONIC(JBE), MNEMONIC(JNBE),
                                          MNEMONIC(JS), MNEMONIC(JNS), MNEMONIC(JP),  MNEMONIC(JNP),
                                          MNEMONIC(JL), MNEMONIC(JNL), MNEMONIC(JLE), MNEMONIC(JNLE)};
    transfer(a, jumps[code], target, NULL);
}

void jump_far(assembler *a, const void *target)
{
    transfer(a, MNEMONIC(JMP), 0, target);
}

void call_far(assembler *a, const void *target)
{
    transfer(a, MNEMONIC(CALL), 0, target);
}

void load_label(assembler *a, uint8_t to, label target)
{
    ZydisEncoderRequest request = {.mnemonic = MNEMONIC(LEA), .operand_count = 2};
    describe(&request.operands[0], r64(to));
    describe(&request.operands[1], memory(NO_REGISTER, 0, 8));
    request.operands[1].mem.base = ZYDIS_REGISTER_RIP;
    submit(a, &request);
    fix_last_field(a, position_now(a), target, NULL);
}

void add_table_entry(assembler *a, label table, label target)
{
    make_room(a, 4);
    a->sections[a->is_aside].size += 4;
    fix_last_field(a, a->labels[table], target, NULL);
}

/* ---- The result ---- */

uint32_t assembler_size(const assembler *a)
{
    return a->sections[0].size + a->sections[1].size;
}

uint32_t assembler_offset_of(const assembler *a, uint32_t position)
{
    VM_CHECK(position != UNBOUND);
    return position & ASIDE ? a->sections[0].size + (position & ~ASIDE) : position;
}

uint32_t assembler_offset_of_label(const assembler *a, uint32_t target)
{
    return assembler_offset_of(a, a->labels[target]);
}

const uint8_t *assembler_link(assembler *a, const uint8_t *start)
{
    uint8_t *bytes = bc_arena_allocate(a->arena, assembler_size(a));
    memcpy(bytes, a->sections[0].bytes, a->sections[0].size);
    if (a->sections[1].size)
        memcpy(bytes + a->sections[0].size, a->sections[1].bytes, a->sections[1].size);
    for (const fixup *f = a->fixups; f < a->fixups + a->fixup_count; f++) {
        int64_t target =
            f->address ? (const uint8_t *)f->address - start : assembler_offset_of_label(a, f->target);
        int32_t distance = (int32_t)(target - assembler_offset_of(a, f->base));
        memcpy(bytes + assembler_offset_of(a, f->position), &distance, sizeof distance);
    }
    return bytes;
}

const uint8_t *link_code(const generated_code *generated)
{
    return assembler_link(generated->assembler, generated->code->start);
}

void print_code(const ir_graph *graph, const compiled_code *code)
{
    AUTO_FREE char *name = method_java_name(code->method);
    flockfile(stdout);
    printf("Compiled method %u: %s\n", code->number, name);
    ir_print(graph, stdout);
    for (const uint8_t *next = code->start, *end = next + code->size_bytes; next < end;) {
        ZydisDisassembledInstruction decoded;
        bool is_code = ZYAN_SUCCESS(ZydisDisassembleIntel(ZYDIS_MACHINE_MODE_LONG_64, (uintptr_t)next, next,
                                                          (size_t)(end - next), &decoded));
        printf("  %p  %s\n", (const void *)next, is_code ? decoded.text : "(data)");
        next += is_code ? decoded.info.length : 1;
    }
    (void)fflush(stdout);
    funlockfile(stdout);
}
