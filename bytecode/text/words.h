/* The vocabulary that the assembler reads and the disassembler writes. */
#ifndef BYTECODE_TEXT_WORDS_H
#define BYTECODE_TEXT_WORDS_H

#include "bytecode/attributes.h"

typedef struct {
    const char *word;
    uint16_t flag;
    uint8_t places; /* where the disassembler uses this word; the assembler takes it anywhere */
} bc_flag_word;

/* Each list ends with NULL. */
extern const bc_flag_word bc_flag_words[];
extern const char *const bc_handle_words[]; /* from BC_REF_GET_FIELD */
extern const char *const bc_array_words[];  /* from BC_FIRST_ARRAY_TYPE */
extern const char *const bc_item_words[];   /* by bc_item_tag */
extern const char *const bc_constant_words[];

/* By their place in bc_constant_words. */
enum {
    BC_WORD_CLASS,
    BC_WORD_METHOD_TYPE,
    BC_WORD_METHOD_HANDLE,
    BC_WORD_DYNAMIC,
    BC_WORD_FLOAT_BITS,
    BC_WORD_DOUBLE_BITS
};

/* The word's place in the list, or -1. */
int bc_word_number(const char *const *words, bc_text word);

#endif
