/* The opcode table as data. */
#include "bytecode/opcodes.h"
#include <string.h>

#define AS_LENGTH(name, bytes) LENGTH_##name = (bytes),
enum { BC_FORMATS(AS_LENGTH) };

#define ENCODING(name_, format_) .name = #name_, .format = BC_FORMAT_##format_, .length = LENGTH_##format_
// NOLINTBEGIN(bugprone-macro-parentheses): a string in parentheses cannot initialise an array
#define AS_INFO(name, code, format, pops_, pushes_, traits_) \
    [code] = {ENCODING(name, format),                        \
              .means = (code),                               \
              .pops = pops_,                                 \
              .pushes = pushes_,                             \
              .pop_count = sizeof(pops_) - 1,                \
              .push_count = sizeof(pushes_) - 1,             \
              .traits = (traits_)},
// NOLINTEND(bugprone-macro-parentheses)
#define AS_VARIANT(name, code, format, means_, implied_) \
    [code] = {ENCODING(name, format), .means = BC_OP_##means_, .implied = (implied_)},

const bc_opcode_info bc_opcode_table[256] = {BC_OPCODES(AS_INFO) BC_OPCODE_VARIANTS(AS_VARIANT)};

int bc_opcode_named(const char *name, size_t length)
{
    for (int code = 0; length > 0 && bc_opcode_table[code].name != NULL; code++) {
        const char *mnemonic = bc_opcode_table[code].name;
        if (mnemonic[0] == name[0] && strlen(mnemonic) == length && memcmp(mnemonic, name, length) == 0)
            return code;
    }
    return -1;
}
