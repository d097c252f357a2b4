/* Looking things up in a parsed class. */
#include "bytecode/attributes.h"
#include "bytecode/guard.h"

static const struct {
    const char *name;
    uint8_t since_version;
    const char *descriptor; /* of the value, if it is loadable */
} tags[BC_CONSTANT_PACKAGE + 1] = {
    [BC_CONSTANT_UNUSED] = {"none", 0, NULL},
    [BC_CONSTANT_UTF8] = {"Utf8", 45, NULL},
    [BC_CONSTANT_INTEGER] = {"Integer", 45, "I"},
    [BC_CONSTANT_FLOAT] = {"Float", 45, "F"},
    [BC_CONSTANT_LONG] = {"Long", 45, "J"},
    [BC_CONSTANT_DOUBLE] = {"Double", 45, "D"},
    [BC_CONSTANT_CLASS] = {"Class", 45, "Ljava/lang/Class;"},
    [BC_CONSTANT_STRING] = {"String", 45, "Ljava/lang/String;"},
    [BC_CONSTANT_FIELD] = {"Fieldref", 45, NULL},
    [BC_CONSTANT_METHOD] = {"Methodref", 45, NULL},
    [BC_CONSTANT_INTERFACE_METHOD] = {"InterfaceMethodref", 45, NULL},
    [BC_CONSTANT_NAME_AND_TYPE] = {"NameAndType", 45, NULL},
    [BC_CONSTANT_METHOD_HANDLE] = {"MethodHandle", 51, "Ljava/lang/invoke/MethodHandle;"},
    [BC_CONSTANT_METHOD_TYPE] = {"MethodType", 51, "Ljava/lang/invoke/MethodType;"},
    [BC_CONSTANT_DYNAMIC] = {"Dynamic", 55, ""},
    [BC_CONSTANT_INVOKE_DYNAMIC] = {"InvokeDynamic", 51, NULL},
    [BC_CONSTANT_MODULE] = {"Module", 53, NULL},
    [BC_CONSTANT_PACKAGE] = {"Package", 53, NULL},
};

const char *bc_tag_name(bc_tag tag)
{
    return tags[tag].name;
}

unsigned bc_tag_since_version(bc_tag tag)
{
    return tags[tag].since_version;
}

bool bc_tag_is_loadable(bc_tag tag)
{
    return tags[tag].descriptor != NULL;
}

bc_tag bc_tag_for_value(bc_text descriptor)
{
    if (descriptor.length == 1 && strchr("BCSZ", descriptor.chars[0]) != NULL)
        return BC_CONSTANT_INTEGER;
    for (bc_tag tag = BC_CONSTANT_INTEGER; tag <= BC_CONSTANT_STRING; tag++)
        if (tag != BC_CONSTANT_CLASS && bc_text_is(descriptor, tags[tag].descriptor))
            return tag;
    return BC_CONSTANT_UNUSED;
}

const char *bc_constant_descriptor(const bc_class *class, uint16_t index)
{
    bc_tag tag = bc_tag_at(class, index);
    return tag == BC_CONSTANT_DYNAMIC ? bc_member_ref_at(class, index).descriptor.chars
                                      : tags[tag].descriptor;
}

bc_bootstrap bc_bootstrap_at(const bc_class *class, uint16_t bootstrap_index)
{
    const uint8_t *entry = class->bootstraps[bootstrap_index];
    return (bc_bootstrap){bc_u16(entry), bc_u16(entry + 2), entry + 4};
}

bool bc_attribute_next(const bc_class *class, bc_attributes *remaining, bc_text *name, bc_bytes *body)
{
    if (remaining->count == 0)
        return false;
    *name = bc_utf8_at(class, bc_u16(remaining->first));
    *body = (bc_bytes){remaining->first + 6, bc_u32(remaining->first + 2)};
    *remaining = (bc_attributes){remaining->count - 1, body->data + body->length};
    return true;
}

static bool is_too_new(const bc_class *class, const char *attribute)
{
    enum { LAST_VERSION_TO_ADD_ONE = 61 };
    const bc_attribute_kind *kind =
        class->major_version < LAST_VERSION_TO_ADD_ONE ? bc_attribute_kind_named(attribute) : NULL;
    return kind != NULL && kind->since_version > class->major_version;
}

bc_bytes bc_attribute_find(const bc_class *class, bc_attributes attributes, const char *name)
{
    bc_text wanted = bc_text_of(name), found;
    for (bc_bytes body; bc_attribute_next(class, &attributes, &found, &body);)
        if (bc_text_equals(found, wanted))
            return is_too_new(class, name) ? (bc_bytes){0} : body;
    return (bc_bytes){0};
}

static void skip_annotation_values(bc_reader *in, bool named, unsigned depth)
{
    BC_REQUIRE(in->guard, depth < BC_MAX_ANNOTATION_DEPTH, "Annotations nest too deeply");
    for (uint32_t count = bc_read_u16(in); count > 0; count--) {
        bc_read(in, named ? 2 : 0);
        uint8_t tag = bc_read_u8(in);
        bc_read(in, tag == 'e' ? 4 : tag == '[' ? 0 : 2);
        if (tag == '[' || tag == '@')
            skip_annotation_values(in, tag == '@', depth + 1);
    }
}

static bool find_annotation(const bc_class *class, bc_reader in, const char *type)
{
    for (uint32_t count = bc_read_u16(&in); count > 0; count--) {
        uint16_t index = bc_read_u16(&in);
        if (bc_tag_at(class, index) == BC_CONSTANT_UTF8 && bc_text_is(bc_utf8_at(class, index), type))
            return true;
        skip_annotation_values(&in, true, 0);
    }
    return false;
}

/* Annotations are exempt from format checking (JVMS 4.8), so a malformed one just ends the search. */
bool bc_has_annotation(const bc_class *class, bc_attributes attributes, const char *type)
{
    bc_bytes annotations = bc_attribute_find(class, attributes, "RuntimeVisibleAnnotations");
    if (annotations.data == NULL)
        return false;
    bc_error ignored;
    bc_guard guard;
    bc_guard_init(&guard, &ignored, BC_FORMAT_ERROR);
    if (setjmp(guard.exit))
        return false;
    return find_annotation(class, bc_reader_of(annotations, &guard, "annotation"), type);
}

int bc_line_at(const bc_class *class, const bc_member *method, uint32_t pc)
{
    int line = -1;
    uint32_t nearest_pc = 0;
    bc_text name;
    bc_bytes table;
    for (bc_attributes rest = bc_member_code(method).attributes;
         bc_attribute_next(class, &rest, &name, &table);) {
        if (!bc_text_is(name, "LineNumberTable"))
            continue;
        for (uint32_t at = 2; at + 4 <= table.length; at += 4) {
            uint32_t start_pc = bc_u16(table.data + at);
            if (start_pc == pc)
                return bc_u16(table.data + at + 2);
            if (start_pc < pc && start_pc >= nearest_pc) {
                nearest_pc = start_pc;
                line = bc_u16(table.data + at + 2);
            }
        }
    }
    return line;
}

const char *bc_descriptor_skip(const char *type)
{
    while (*type == '[')
        type++;
    return *type == 'L' ? (const char *)rawmemchr(type, ';') + 1 : type + 1;
}

uint32_t bc_parameter_slots(const char *descriptor, const char **result)
{
    uint32_t slots = 0;
    for (descriptor++; *descriptor != ')'; descriptor = bc_descriptor_skip(descriptor))
        slots += bc_descriptor_slots(*descriptor);
    if (result != NULL)
        *result = descriptor + 1;
    return slots;
}
