/* What the parts of the disassembler share. Each print function writes a space and then its tokens. */
#ifndef BYTECODE_TEXT_PRINTER_H
#define BYTECODE_TEXT_PRINTER_H

#include "bytecode/flow.h"
#include "bytecode/guard.h"
#include "bytecode/text.h"
#include "bytecode/text/words.h"

typedef struct {
    const bc_class *class;
    unsigned shown;
    const bc_class *const *known_classes; /* NULL unless frees are shown */
    FILE *out;                            /* NULL during the rehearsal that finds a method's labels */
    bc_guard guard;
    bc_arena arena;      /* freed after each method */
    const bc_flow *flow; /* NULL outside code */
    bool *is_label;      /* by offset */
} printer;

/* print_constants.c */
void dis_format(printer *p, const char *format, ...) __attribute__((format(printf, 2, 3)));
void dis_string(printer *p, bc_text text);
void dis_name(printer *p, bc_text name); /* in quotes if it has to be */
void dis_class(printer *p, uint16_t index);
void dis_signature(printer *p, bc_text name, bc_text descriptor);
void dis_member(printer *p, uint16_t index, bool is_interface_implied);
void dis_method_handle(printer *p, uint16_t index);
void dis_constant(printer *p, uint16_t index);
void dis_flags(printer *p, uint16_t flags, unsigned place);

/* print_code.c */
void dis_label(printer *p, uint32_t pc);
void dis_code(printer *p, const bc_member *method);

/* print_frees.c. Gives a comment or NULL for each offset. */
char **dis_describe_frees(printer *p, const bc_flow *inlined);

/* disassemble.c */
void dis_attributes(printer *p, bc_attributes attributes, unsigned place);

#endif
