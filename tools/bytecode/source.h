/* Assembler source files, for `tenure asm` and for a program that is given as FILE.j. */
#ifndef TOOLS_BYTECODE_SOURCE_H
#define TOOLS_BYTECODE_SOURCE_H

#include "tools/launch/java_command.h"

typedef struct {
    char *name; /* with slashes, in UTF-8 */
    GBytes *file;
} assembled_class;

/* Each says why when it fails. */
GBytes *input_read(const char *path);
assembled_class *source_assemble(const char *path, bool numbers_lines);
bool assembled_class_write(const assembled_class *class, const char *folder);
void assembled_class_free(assembled_class *class);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(assembled_class, assembled_class_free)

/* If the program is a FILE.j, assembles it into a scratch folder and runs that instead. Exits on an error. */
void source_take_program(java_command *command);

#endif
