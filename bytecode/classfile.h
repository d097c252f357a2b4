/* A class file as data (JVMS 4). It points into the bytes that it was parsed from. */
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
        uint64_t bits;  /* of a number; an int or float is in the low half */
        void *resolved; /* of any other entry: NULL, and the host's to use */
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
    bc_attributes attributes;
    bc_code code;
} bc_member;

typedef struct {
    uint16_t minor_version, major_version, access, this_index, super_index;
    uint16_t constant_count, interface_count, field_count, method_count, component_count;
    const bc_constant *constants;
    const uint16_t *interfaces;
    const bc_member *fields, *methods;
    const bc_member *components; /* non-NULL just when there is a Record attribute */
    bc_attributes attributes;
    bool uses_preview; /* may be loaded only under --enable-preview */
    uint16_t bootstrap_count;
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
    return index < class->constant_count ? class->constants[index].tag : BC_CONSTANT_UNUSED;
}

/* Index 0 gives an absent text, here and in bc_class_name_at. */
static inline bc_text bc_utf8_at(const bc_class *class, uint16_t index)
{
    return (bc_text){class->constants[index].chars, class->constants[index].first};
}

static inline bc_text bc_class_name_at(const bc_class *class, uint16_t index)
{
    return bc_utf8_at(class, class->constants[index].first);
}

const char *bc_tag_name(bc_tag tag);
unsigned bc_tag_since_version(bc_tag tag);
bool bc_tag_is_loadable(bc_tag tag);
/* The kind of ConstantValue that a field with this descriptor takes, or BC_CONSTANT_UNUSED. */
bc_tag bc_tag_for_value(bc_text descriptor);
/* Where the descriptor of a loadable constant's value starts. */
const char *bc_constant_descriptor(const bc_class *class, uint16_t index);
bc_member_ref bc_member_ref_at(const bc_class *class, uint16_t index);
bc_bootstrap bc_bootstrap_at(const bc_class *class, uint16_t bootstrap_index);
/* Takes the first of the remaining attributes off; false when there is none. */
bool bc_attribute_next(const bc_class *class, bc_attributes *remaining, bc_text *name, bc_bytes *body);
/* Does not find an attribute that is newer than the class file's version. The contents of annotations, and
 * the indices in MethodParameters, have not been checked. */
bc_bytes bc_attribute_find(const bc_class *class, bc_attributes attributes, const char *name);
/* Whether RuntimeVisibleAnnotations has one of this type, given as a descriptor. */
bool bc_has_annotation(const bc_class *class, bc_attributes attributes, const char *type);
int bc_line_at(const bc_class *class, const bc_code *code, uint32_t pc); /* -1 when unknown */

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
