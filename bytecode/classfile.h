/* A class file as data (JVMS 4). It points into the bytes that it was parsed from, until bc_class_detach.
 *
 * A VM keeps these for every class, so constants and members are stored small, and read through functions. */
#ifndef BYTECODE_CLASSFILE_H
#define BYTECODE_CLASSFILE_H

#include "bytecode/arena.h"
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Modified UTF-8, not terminated. `chars` is NULL when absent. */
typedef struct {
    const char *chars;
    uint32_t length;
} bc_text;

/* An attribute's body, or a stretch of code. `data` is NULL when absent. */
typedef struct {
    const uint8_t *data;
    uint32_t length;
} bc_bytes;

typedef enum {
    BC_OK,
    BC_FORMAT_ERROR,
    BC_VERSION_ERROR,
    BC_VERIFY_ERROR,
    BC_LOAD_ERROR,
    BC_SYNTAX_ERROR
} bc_error_kind;
typedef struct {
    bc_error_kind kind;
    char message[1024];
} bc_error;

enum {
    BC_ACC_PUBLIC = 0x1,
    BC_ACC_PRIVATE = 0x2,
    BC_ACC_PROTECTED = 0x4,
    BC_ACC_STATIC = 0x8,
    BC_ACC_FINAL = 0x10,
    BC_ACC_SUPER = 0x20,
    BC_ACC_SYNCHRONIZED = 0x20,
    BC_ACC_VOLATILE = 0x40,
    BC_ACC_BRIDGE = 0x40,
    BC_ACC_TRANSIENT = 0x80,
    BC_ACC_VARARGS = 0x80,
    BC_ACC_NATIVE = 0x100,
    BC_ACC_INTERFACE = 0x200,
    BC_ACC_ABSTRACT = 0x400,
    BC_ACC_STRICT = 0x800,
    BC_ACC_SYNTHETIC = 0x1000,
    BC_ACC_ANNOTATION = 0x2000,
    BC_ACC_ENUM = 0x4000,
    BC_ACC_MODULE = 0x8000,
};

typedef enum {
    BC_CONSTANT_UNUSED = 0,
    BC_CONSTANT_UTF8 = 1,
    BC_CONSTANT_INTEGER = 3,
    BC_CONSTANT_FLOAT,
    BC_CONSTANT_LONG,
    BC_CONSTANT_DOUBLE,
    BC_CONSTANT_CLASS,
    BC_CONSTANT_STRING,
    BC_CONSTANT_FIELD,
    BC_CONSTANT_METHOD,
    BC_CONSTANT_INTERFACE_METHOD,
    BC_CONSTANT_NAME_AND_TYPE,
    BC_CONSTANT_METHOD_HANDLE = 15,
    BC_CONSTANT_METHOD_TYPE,
    BC_CONSTANT_DYNAMIC,
    BC_CONSTANT_INVOKE_DYNAMIC,
    BC_CONSTANT_MODULE,
    BC_CONSTANT_PACKAGE,
} bc_tag;

/* The kinds of method handle (JVMS 5.4.3.5). */
enum {
    BC_REF_GET_FIELD = 1,
    BC_REF_GET_STATIC,
    BC_REF_PUT_FIELD,
    BC_REF_PUT_STATIC,
    BC_REF_INVOKE_VIRTUAL,
    BC_REF_INVOKE_STATIC,
    BC_REF_INVOKE_SPECIAL,
    BC_REF_NEW_INVOKE_SPECIAL,
    BC_REF_INVOKE_INTERFACE,
};

enum { BC_OLDEST_VERSION = 45, BC_NEWEST_VERSION = 69, BC_VERSION_OF_JAVA_0 = 44 };

typedef struct {
    uint8_t tag;
    uint16_t first, second; /* the entry's operands in file order; a UTF-8 entry's length is `first` */
    union {
        const char *chars;
        uint64_t bits; /* of a number; an int or float is in the low half */
    };
} bc_constant;

typedef struct {
    uint16_t count;
    const uint8_t *first; /* already checked; search with bc_attribute_find */
} bc_attributes;

typedef struct {
    uint16_t max_stack, max_locals;
    bc_bytes bytes; /* absent in a native or abstract method */
    uint16_t handler_count;
    const uint8_t *handlers;
    bc_attributes attributes;
} bc_code;

/* A field, a method or a record component. */
typedef struct {
    uint16_t access, name_index, descriptor_index;
    uint16_t code_number;      /* which of the attributes is Code, from 1; read it with bc_member_code */
    const uint8_t *attributes; /* their count comes first; read them with bc_member_attributes */
} bc_member;

/* Marks the offset of a text that lies in a pool. */
#define BC_SHARED_TEXT UINT32_C(0x80000000)

typedef struct {
    uint16_t minor_version, major_version, access, this_index, super_index;
    uint16_t constant_count, interface_count, field_count, method_count, component_count;
    uint16_t bootstrap_count;
    bool uses_preview; /* may be loaded only under --enable-preview */
    /* By constant; read them with bc_constant_at. An operand is `first` above `second`, a number, half of a
     * long one, or the offset of a text. */
    const uint8_t *tags;
    uint32_t *operands;
    const uint8_t *texts[2]; /* the class's own, and the shared */
    const uint16_t *interfaces;
    const bc_member *fields, *methods;
    const bc_member *components; /* non-NULL just when there is a Record attribute */
    bc_attributes attributes;
    const uint8_t *const *bootstraps; /* read with bc_bootstrap_at */
} bc_class;

typedef struct {
    uint16_t class_index; /* in a dynamic constant or call site: the bootstrap method's index */
    bc_text name, descriptor;
} bc_member_ref;

typedef struct {
    uint16_t handle_index, argument_count;
    const uint8_t *arguments; /* constant indices, for bc_u16 */
} bc_bootstrap;

/* `trusted` skips the checks of names, descriptors and flags that the JDK's own classes need not pay for.
 * Otherwise every format check of JVMS 4.8 is made, and the accessors below cannot fail. */
const bc_class *bc_class_parse(bc_arena *arena, bc_bytes file, bool trusted, bc_error *error);

static inline uint16_t bc_u16(const uint8_t *big_endian)
{
    return (uint16_t)(big_endian[0] << 8 | big_endian[1]);
}

static inline uint32_t bc_u32(const uint8_t *big_endian)
{
    return (uint32_t)bc_u16(big_endian) << 16 | bc_u16(big_endian + 2);
}

/* The arguments for printf's "%.*s". */
#define BC_TEXT_ARGS(text) (int)(text).length, (text).chars

static inline bc_text bc_text_of(const char *terminated)
{
    return (bc_text){terminated, (uint32_t)strlen(terminated)};
}

static inline bool bc_text_equals(bc_text a, bc_text b)
{
    return a.length == b.length && (a.length == 0 || memcmp(a.chars, b.chars, a.length) == 0);
}

static inline bool bc_text_is(bc_text text, const char *literal)
{
    return bc_text_equals(text, bc_text_of(literal));
}

/* BC_CONSTANT_UNUSED for an index outside the pool. */
static inline bc_tag bc_tag_at(const bc_class *class, uint32_t index)
{
    return index < class->constant_count ? class->tags[index] : BC_CONSTANT_UNUSED;
}

/* The text that starts at `chars`, after its length. */
static inline bc_text bc_stored_text(const uint8_t *chars)
{
    return (bc_text){(const char *)chars, bc_u16(chars - sizeof(uint16_t))};
}

/* Index 0 gives an absent text, here and in bc_class_name_at. */
static inline bc_text bc_utf8_at(const bc_class *class, uint16_t index)
{
    if (class->tags[index] != BC_CONSTANT_UTF8)
        return (bc_text){0};
    uint32_t offset = class->operands[index];
    return bc_stored_text(class->texts[offset / BC_SHARED_TEXT] + offset % BC_SHARED_TEXT);
}

static inline bc_constant bc_constant_at(const bc_class *class, uint32_t index)
{
    uint8_t tag = class->tags[index];
    uint32_t operand = class->operands[index];
    switch (tag) {
    case BC_CONSTANT_UTF8: {
        bc_text text = bc_utf8_at(class, (uint16_t)index);
        return (bc_constant){tag, (uint16_t)text.length, .chars = text.chars};
    }
    case BC_CONSTANT_INTEGER:
    case BC_CONSTANT_FLOAT:
        return (bc_constant){tag, .bits = operand};
    case BC_CONSTANT_LONG:
    case BC_CONSTANT_DOUBLE:
        return (bc_constant){tag, .bits = (uint64_t)operand << 32 | class->operands[index + 1]};
    default:
        return (bc_constant){tag, .first = (uint16_t)(operand >> 16), .second = (uint16_t)operand};
    }
}

static inline bc_text bc_class_name_at(const bc_class *class, uint16_t index)
{
    return bc_utf8_at(class, (uint16_t)(class->operands[index] >> 16));
}

static inline bc_member_ref bc_member_ref_at(const bc_class *class, uint16_t index)
{
    uint32_t ref = class->operands[index], name_and_type = class->operands[(uint16_t)ref];
    return (bc_member_ref){(uint16_t)(ref >> 16), bc_utf8_at(class, (uint16_t)(name_and_type >> 16)),
                           bc_utf8_at(class, (uint16_t)name_and_type)};
}

static inline bc_attributes bc_attributes_at(const uint8_t *count)
{
    return (bc_attributes){bc_u16(count), count + sizeof(uint16_t)};
}

static inline bc_attributes bc_member_attributes(const bc_member *member)
{
    return bc_attributes_at(member->attributes);
}

/* All zeroes if the member has no code. */
static inline bc_code bc_member_code(const bc_member *member)
{
    enum { HEADER_BYTES = 6, HANDLER_BYTES = 8 };
    if (member->code_number == 0)
        return (bc_code){0};
    const uint8_t *body = bc_member_attributes(member).first + HEADER_BYTES;
    for (uint32_t number = 1; number < member->code_number; number++)
        body += bc_u32(body - sizeof(uint32_t)) + HEADER_BYTES;
    bc_bytes bytes = {body + 8, bc_u32(body + 4)};
    uint16_t handler_count = bc_u16(bytes.data + bytes.length);
    const uint8_t *handlers = bytes.data + bytes.length + sizeof(uint16_t);
    return (bc_code){.max_stack = bc_u16(body),
                     .max_locals = bc_u16(body + 2),
                     .bytes = bytes,
                     .handler_count = handler_count,
                     .handlers = handlers,
                     .attributes = bc_attributes_at(handlers + (size_t)handler_count * HANDLER_BYTES)};
}

const char *bc_tag_name(bc_tag tag);
unsigned bc_tag_since_version(bc_tag tag);
bool bc_tag_is_loadable(bc_tag tag);
/* The kind of ConstantValue that a field with this descriptor takes, or BC_CONSTANT_UNUSED. */
bc_tag bc_tag_for_value(bc_text descriptor);
/* Where the descriptor of a loadable constant's value starts. */
const char *bc_constant_descriptor(const bc_class *class, uint16_t index);
bc_bootstrap bc_bootstrap_at(const bc_class *class, uint16_t bootstrap_index);
/* Takes the first of the remaining attributes off; false when there is none. */
bool bc_attribute_next(const bc_class *class, bc_attributes *remaining, bc_text *name, bc_bytes *body);
/* Does not find an attribute that is newer than the class file's version. The contents of annotations, and
 * the indices in MethodParameters, have not been checked. */
bc_bytes bc_attribute_find(const bc_class *class, bc_attributes attributes, const char *name);
/* Whether RuntimeVisibleAnnotations has one of this type, given as a descriptor. */
bool bc_has_annotation(const bc_class *class, bc_attributes attributes, const char *type);
int bc_line_at(const bc_class *class, const bc_member *method, uint32_t pc); /* -1 when unknown */

/* The end of the well-formed field descriptor that starts at `type`. */
const char *bc_descriptor_skip(const char *type);
/* The slots that a value takes, from its descriptor's first letter: none for void. */
static inline uint32_t bc_descriptor_slots(char letter)
{
    return letter == 'J' || letter == 'D' ? 2 : letter != 'V';
}
/* The slots that a method's parameters take, without the receiver. `result` may be NULL. */
uint32_t bc_parameter_slots(const char *descriptor, const char **result);

#endif
