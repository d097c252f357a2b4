/* Checks attributes: each against its layout, and a few against rules of their own (JVMS 4.7). */
#include "bytecode/attributes.h"
#include "bytecode/format/format.h"
#include <ctype.h>

static void check_item(const bc_format_check *check, char item, uint16_t value)
{
    bc_tag tag = bc_layout_tag(item);
    if (tag != BC_CONSTANT_UNUSED && (value != 0 || isupper((unsigned char)item)))
        bc_check_tag(check, value, tag);
    BC_REQUIRE(check->guard, item != 'K' || bc_tag_is_loadable(bc_tag_at(check->class, value)),
               "Constant %u is not loadable", value);
}

/* The checked attributes use only two-byte items and counts. */
static void check_layout(const bc_format_check *check, const char *layout, bc_reader *in)
{
    for (const char *item = layout; !bc_layout_ends(item); item = bc_layout_next(item)) {
        if (*item == '*')
            in->at = in->end;
        else if (*item != '[')
            check_item(check, *item, bc_read_u16(in));
        else
            for (uint32_t count = bc_read_u16(in); count > 0; count--)
                check_layout(check, item + 1, in);
    }
}

static void check_constant_value(const bc_format_check *check, const bc_member *field, bc_reader *in)
{
    bc_tag tag = bc_tag_for_value(bc_utf8_at(check->class, field->descriptor_index));
    BC_REQUIRE(check->guard, tag != BC_CONSTANT_UNUSED,
               "Only a primitive or String field can have a constant value");
    bc_check_tag(check, bc_read_u16(in), tag);
    bc_read_end(in);
}

static void check_lines(const bc_format_check *check, bc_code code, bc_bytes table)
{
    for (uint32_t at = 2; at < table.length; at += 4)
        BC_REQUIRE(check->guard, bc_u16(table.data + at) < code.bytes.length,
                   "A line number's offset is outside the code");
}

static void check_local_variables(const bc_format_check *check, bc_code code, bc_bytes table,
                                  bool has_descriptors)
{
    for (const uint8_t *entry = table.data + 2; entry < table.data + table.length; entry += 10) {
        bc_text name = bc_check_text(check, bc_u16(entry + 4), BC_ROLE_FIELD_NAME);
        uint32_t start_pc = bc_u16(entry), slots = 1;
        if (has_descriptors)
            slots =
                bc_descriptor_slots(*bc_check_text(check, bc_u16(entry + 6), BC_ROLE_FIELD_DESCRIPTOR).chars);
        BC_REQUIRE(check->guard,
                   start_pc < code.bytes.length && start_pc + bc_u16(entry + 2) <= code.bytes.length &&
                       bc_u16(entry + 8) + slots <= code.max_locals,
                   "Local variable %.*s lies outside the code or the frame", BC_TEXT_ARGS(name));
    }
}

static void check_inner_classes(const bc_format_check *check, bc_bytes table)
{
    for (const uint8_t *entry = table.data + 2; entry < table.data + table.length; entry += 8) {
        bc_check_class_flags(check, bc_u16(entry + 6));
        bc_text outer = bc_class_name_at(check->class, bc_u16(entry + 2));
        BC_REQUIRE(check->guard, bc_u16(entry) != bc_u16(entry + 2), "A class cannot be a member of itself");
        BC_REQUIRE(check->guard, outer.length == 0 || outer.chars[0] != '[',
                   "An array cannot have member classes");
    }
}

static void check_attribute(const bc_format_check *check, const bc_attribute_kind *kind, bc_bytes body,
                            const bc_member *owner)
{
    const bc_class *class = check->class;
    bc_text name = bc_text_of(kind->name);
    bc_reader in = bc_reader_of(body, check->guard, kind->name);
    if (strchr(kind->layout, '?') == NULL && !(kind->flags & BC_UNCHECKED)) {
        check_layout(check, kind->layout, &in);
        bc_read_end(&in);
    }
    if (owner == NULL) {
        if (bc_text_is(name, "InnerClasses"))
            check_inner_classes(check, body);
        else if (bc_text_is(name, "NestHost"))
            BC_REQUIRE(check->guard, bc_attribute_find(class, class->attributes, "NestMembers").data == NULL,
                       "A nest's member cannot also be a host");
        else if (bc_text_is(name, "PermittedSubclasses"))
            BC_REQUIRE(check->guard, !(class->access & BC_ACC_FINAL),
                       "A final class cannot permit subclasses");
    } else if (bc_text_is(name, "LineNumberTable")) {
        check_lines(check, bc_member_code(owner), body);
    } else if (bc_text_is(name, "LocalVariableTable") || bc_text_is(name, "LocalVariableTypeTable")) {
        check_local_variables(check, bc_member_code(owner), body, bc_text_is(name, "LocalVariableTable"));
    } else if (bc_text_is(name, "ConstantValue") && (owner->access & BC_ACC_STATIC)) {
        check_constant_value(check, owner, &in);
    } else if (bc_text_is(name, "MethodParameters")) {
        bc_read(&in, (size_t)bc_read_u8(&in) * 4);
        bc_read_end(&in);
    }
}

void bc_check_attributes(const bc_format_check *check, bc_attributes attributes, unsigned place,
                         const bc_member *owner)
{
    uint64_t seen = 0;
    bc_text name;
    for (bc_bytes body; bc_attribute_next(check->class, &attributes, &name, &body);) {
        const bc_attribute_kind *kind = bc_attribute_kind_of(check->class, name, place);
        if (kind == NULL)
            continue;
        uint64_t bit = UINT64_C(1) << (kind - bc_attribute_kinds);
        BC_REQUIRE(check->guard, !(seen & bit) || (kind->flags & BC_REPEATS),
                   "There are several %s attributes", kind->name);
        seen |= bit;
        check_attribute(check, kind, body, owner);
    }
}
