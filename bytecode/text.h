/* Class files as text: Jasmin syntax, extended to all that javac emits (docs/assembler.md). */
#ifndef BYTECODE_TEXT_H
#define BYTECODE_TEXT_H

#include "bytecode/classfile.h"
#include <stdio.h>

enum { BC_MAX_SOURCE_BYTES = 64 << 20 };

typedef struct {
    bc_text text;          /* UTF-8 */
    const char *file_name; /* what stack traces show, unless the text says otherwise; may be NULL */
    bool numbers_lines;    /* stack traces show the text's own line numbers, and .line is ignored */
} bc_source;

typedef struct {
    bc_bytes file; /* absent after an error */
    bc_text class_name;
    /* Where the error is. Both count from 1, and columns are characters. */
    uint32_t line, column;
    bc_text line_text;
} bc_assembly;

/* Checks syntax, names and descriptors, but does not verify: a class may be wrong on purpose. */
bc_assembly bc_assemble(bc_arena *arena, bc_source source, bc_error *error);

enum {
    BC_SHOW_OFFSETS = 1 << 0,
    BC_SHOW_MAPS = 1 << 1, /* the references in the frame wherever a collection may find it */
};

/* The class must have passed format checking. On an error, part of it has been written. */
bool bc_disassemble(const bc_class *class, unsigned shown, FILE *out, bc_error *error);
/* Also shows where objects are freed early, as far as `classes`, which end with NULL, can prove it. */
bool bc_disassemble_with_frees(const bc_class *class, const bc_class *const *classes, unsigned shown,
                               FILE *out, bc_error *error);

#endif
