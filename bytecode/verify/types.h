/* Verification types and their order (JVMS 4.10.1.2). */
#ifndef BYTECODE_VERIFY_TYPES_H
#define BYTECODE_VERIFY_TYPES_H

#include "bytecode/guard.h"
#include "bytecode/intern.h"
#include "bytecode/verify.h"

/* A kind in 4 bits, array dimensions in 8 and a payload in 20. Equal types are equal numbers, and a kind
 * without a payload is itself a type. */
typedef uint32_t bc_type;

enum {
    BC_TOP,
    BC_INT,
    BC_FLOAT,
    BC_DOUBLE,
    BC_LONG,
    BC_SECOND_HALF,    /* of a long or double */
    BC_RETURN_ADDRESS, /* payload: one more than the instruction to return to */
    BC_UNINITIALIZED,  /* payload: the `new` instruction. The references start here. */
    BC_UNINITIALIZED_THIS,
    BC_NULL,            /* the initialised ones start here */
    BC_PRIMITIVE_ARRAY, /* payload: the element's descriptor */
    BC_NAMED,           /* a class or an array of them; payload: the number of its name */
};

enum { BC_ONE_DIMENSION = 1 << 4, BC_PAYLOAD_SHIFT = 12, BC_OBJECT = BC_NAMED /* name 0 */ };

typedef struct {
    const bc_class *class;
    const bc_hierarchy *hierarchy;
    bc_guard *guard;
    bc_intern_table names;
    void **loaded;      /* by name */
    bc_type *constants; /* by class constant; BC_TOP until first asked for */
    bc_type self;
    uint64_t steps; /* spent on the current method */
} bc_types;

static inline bc_type bc_type_make(unsigned kind, uint32_t payload)
{
    return payload << BC_PAYLOAD_SHIFT | kind;
}

static inline unsigned bc_type_kind(bc_type type)
{
    return type % BC_ONE_DIMENSION;
}

static inline unsigned bc_type_dimensions(bc_type type)
{
    return type / BC_ONE_DIMENSION & UINT8_MAX;
}

static inline uint32_t bc_type_payload(bc_type type)
{
    return type >> BC_PAYLOAD_SHIFT;
}

static inline bool bc_type_is_wide(bc_type type)
{
    return type == BC_LONG || type == BC_DOUBLE;
}

static inline bool bc_type_is_reference(bc_type type)
{
    return bc_type_kind(type) >= BC_UNINITIALIZED;
}

static inline bool bc_type_is_initialized(bc_type type)
{
    return bc_type_kind(type) >= BC_NULL;
}

void bc_types_init(bc_types *types, bc_arena *arena, const bc_hierarchy *hierarchy, bc_guard *guard);
bc_type bc_type_named(bc_types *types, const char *class_name);
bc_type bc_type_of_class_constant(bc_types *types, uint16_t index);
/* Reads one field descriptor and moves past it. Booleans, bytes, chars and shorts are ints. */
bc_type bc_type_read(bc_types *types, const char **descriptor);
bc_type bc_type_of_descriptor(bc_types *types, const char *descriptor);
/* For messages. */
const char *bc_type_describe(const bc_types *types, bc_type type);

/* These may load classes. */
void *bc_type_load(bc_types *types, bc_type class_type);
bool bc_type_is_interface(bc_types *types, bc_type class_type);
bool bc_type_is_assignable(bc_types *types, bc_type from, bc_type to);
bc_type bc_type_merge(bc_types *types, bc_type a, bc_type b);

#endif
