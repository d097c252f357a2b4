/* The predefined attributes (JVMS 4.7) as data, for the format check, the assembler and the disassembler.
 *
 * A layout has one letter for each item:
 *   U C N M P   the index of a UTF-8, class, name-and-type, module or package constant
 *   u c n       the same, or 0 for none
 *   H K         the index of a method handle; of any loadable constant
 *   1 2 F       a number of one byte; of two; two bytes of flags
 *   L R         an offset in the code; the length of a range that starts at the offset before it
 *   V T         an annotation's element value; a type annotation's target
 *   [...] (...) a count of two bytes, or of one, and that many of the enclosed items
 *   *           all remaining bytes
 *   ?           something that no layout describes
 * An attribute without a directive has code of its own in the assembler, and one with ? in its layout is
 * checked by code of its own. */
#ifndef BYTECODE_ATTRIBUTES_H
#define BYTECODE_ATTRIBUTES_H

#include "bytecode/classfile.h"

enum {
    BC_IN_CLASS = 1 << 0,
    BC_IN_FIELD = 1 << 1,
    BC_IN_METHOD = 1 << 2,
    BC_IN_CODE = 1 << 3,
    BC_IN_COMPONENT = 1 << 4,
    BC_REPEATS = 1 << 5,   /* one owner may have several */
    BC_UNCHECKED = 1 << 6, /* whoever reads the attribute finds its faults, not class loading */
};

typedef struct {
    const char *name, *directive, *layout;
    uint8_t since_version, flags;
} bc_attribute_kind;

/* Ends with a row that has no name. */
enum { BC_ATTRIBUTE_KIND_COUNT = 32 };
extern const bc_attribute_kind bc_attribute_kinds[BC_ATTRIBUTE_KIND_COUNT + 1];

const bc_attribute_kind *bc_attribute_kind_named(const char *name); /* or NULL */

/* NULL if the attribute means nothing in these places or in this class's version. */
const bc_attribute_kind *bc_attribute_kind_of(const bc_class *class, bc_text name, unsigned places);

static inline bool bc_layout_ends(const char *item)
{
    return *item == '\0' || *item == ']' || *item == ')';
}

/* The item after this one, where a bracketed group is one item. */
const char *bc_layout_next(const char *item);
/* The tag that an item's constant has; BC_CONSTANT_UNUSED for K and for items that are no constants. */
bc_tag bc_layout_tag(char item);

enum { BC_MAX_ANNOTATION_DEPTH = 256 };
/* What follows the tag of an element value, or a type annotation's target_type. NULL for a bad one. */
const char *bc_element_value_layout(uint8_t tag);
const char *bc_type_target_layout(uint8_t target_type);

#endif
