/* Format checking (JVMS 4.8), for classes that are not trusted. Each function rejects or returns. */
#ifndef BYTECODE_FORMAT_FORMAT_H
#define BYTECODE_FORMAT_FORMAT_H

#include "bytecode/format/names.h"
#include "bytecode/guard.h"

typedef struct {
    bc_class *class;
    bc_guard *guard;
    bc_arena *scratch;
    uint8_t *passed; /* for each UTF-8 constant, the roles that it is known to fit */
} bc_format_check;

typedef enum {
    BC_ROLE_CLASS_NAME,
    BC_ROLE_FIELD_NAME,
    BC_ROLE_METHOD_NAME,
    BC_ROLE_FIELD_DESCRIPTOR,
    BC_ROLE_METHOD_DESCRIPTOR,
} bc_role;

/* Also puts right the flags that old compilers were allowed to leave out. */
void bc_check_class(bc_class *class, bc_arena *scratch, bc_guard *guard);

/* Returns them with any that are implied. */
uint16_t bc_check_class_flags(const bc_format_check *check, uint16_t flags);
void bc_check_constants(const bc_format_check *check);
bc_constant bc_check_tag(const bc_format_check *check, uint32_t index, bc_tag tag);
bc_text bc_check_text(const bc_format_check *check, uint32_t index, bc_role role);
void bc_check_method_signature(const bc_format_check *check, uint32_t name_index, uint32_t descriptor_index);

/* `owner` is NULL for the class itself. */
void bc_check_attributes(const bc_format_check *check, bc_attributes attributes, unsigned place,
                         const bc_member *owner);

#endif
