/* The grammar of text, names and descriptors (JVMS 4.2, 4.3, 4.4.7). */
#ifndef BYTECODE_FORMAT_NAMES_H
#define BYTECODE_FORMAT_NAMES_H

#include "bytecode/classfile.h"

enum { BC_MAX_DIMENSIONS = 255, BC_MAX_PARAMETER_SLOTS = 255 };

/* Compilers before Java 1.4 sometimes used more bytes for a character than it needs. */
bool bc_is_modified_utf8(bc_text text, bool allows_overlong);

bool bc_is_class_name(bc_text name); /* or an array's descriptor */
bool bc_is_field_name(bc_text name);
bool bc_is_method_name(bc_text name);
bool bc_is_field_descriptor(bc_text descriptor);
bool bc_is_method_descriptor(bc_text descriptor);

#endif
