/* Instructions, labels and jumps, over Zydis's encoder. Code that seldom runs goes in a second section, which
 * follows the first. */
#ifndef VM_COMPILER_X86_64_ASSEMBLER_H
#define VM_COMPILER_X86_64_ASSEMBLER_H

#include "vm/compiler/backend/backend.h"
#include <Zydis/Zydis.h>

// clang-format off
enum {
    RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15,
    XMM15 = FIRST_FLOAT_REGISTER + 15,
};
// clang-format on

/* As the processor numbers them. Flipping the lowest bit negates one. */
typedef enum {
    CC_O,
    CC_NO,
    CC_B,
    CC_AE,
    CC_E,
    CC_NE,
    CC_BE,
    CC_A,
    CC_S,
    CC_NS,
    CC_P,
    CC_NP,
    CC_L,
    CC_GE,
    CC_LE,
    CC_G
} condition_code;

typedef struct {
    enum { OPERAND_REGISTER, OPERAND_MEMORY, OPERAND_IMMEDIATE } kind : 8;
    uint8_t size; /* in bytes */
    uint8_t base, index, scale;
    int64_t number;
} operand;

typedef uint32_t label; /* never 0 */

typedef struct {
    uint8_t *bytes;
    uint32_t size, capacity;
} section;

typedef struct assembler {
    bc_arena *arena;
    section sections[2];
    bool is_aside; /* the index of the section in use */
    uint32_t *labels, label_count;
    struct fixup *fixups;
    uint32_t fixup_count;
} assembler;

void encode(assembler *a, ZydisMnemonic mnemonic, bool is_locked, uint32_t count, const operand *operands);

#define OPERANDS(...) (sizeof((operand[]){__VA_ARGS__}) / sizeof(operand)), ((operand[]){__VA_ARGS__})
#define MNEMONIC(name) ZYDIS_MNEMONIC_##name
#define EMIT(a, mnemonic, ...) encode(a, mnemonic, false, OPERANDS(__VA_ARGS__))
#define ASM(a, name, ...) EMIT(a, MNEMONIC(name), __VA_ARGS__)
#define LOCKED(a, name, ...) encode(a, MNEMONIC(name), true, OPERANDS(__VA_ARGS__))
#define BARE(a, name) encode(a, MNEMONIC(name), false, 0, NULL)

uint32_t position_now(const assembler *a);
void bind_label(assembler *a, label target);
label label_here(assembler *a);
void align_code(assembler *a, uint32_t bytes);
void jump(assembler *a, label target);
void jump_if(assembler *a, condition_code code, label target);
/* To a stub. */
void jump_far(assembler *a, const void *target);
void call_far(assembler *a, const void *target);
void load_label(assembler *a, uint8_t to, label target);
void add_table_entry(assembler *a, label table, label target); /* four bytes: the distance between them */
void load_number(assembler *a, uint8_t to, uint64_t number);   /* leaves the flags alone */
const uint8_t *assembler_link(assembler *a, const uint8_t *start);

static inline operand sized(uint8_t reg, uint8_t size)
{
    return (operand){OPERAND_REGISTER, size, .base = reg};
}

static inline operand r64(uint8_t reg)
{
    return sized(reg, 8);
}

static inline operand r32(uint8_t reg)
{
    return sized(reg, 4);
}

static inline operand xmm(uint8_t reg)
{
    return sized(reg, 16);
}

static inline operand indexed(uint8_t base, uint8_t index, uint8_t scale, int64_t offset, uint8_t size)
{
    return (operand){OPERAND_MEMORY, size, base, index, scale, offset};
}

static inline operand memory(uint8_t base, int64_t offset, uint8_t size)
{
    return indexed(base, NO_REGISTER, 0, offset, size);
}

static inline operand resized(operand place, uint8_t size)
{
    place.size = size;
    return place;
}

static inline operand immediate(int64_t number)
{
    return (operand){OPERAND_IMMEDIATE, .number = number};
}

#endif
