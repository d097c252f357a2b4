/* Prints a class's declarations, and its attributes by their layouts. */
#include "bytecode/format/names.h"
#include "bytecode/text/printer.h"
#include <ctype.h>

/* Annotations have not been checked, so their indices are checked here. */
static void require_tag(printer *p, uint16_t index, bc_tag tag)
{
    BC_REQUIRE(&p->guard, bc_tag_at(p->class, index) == tag, "Constant %u should be of kind %s", index,
               bc_tag_name(tag));
}

static void print_constant_item(printer *p, char item, uint16_t index)
{
    if (index == 0 && islower((unsigned char)item)) {
        dis_format(p, " none");
        return;
    }
    bc_tag tag = bc_layout_tag(item);
    require_tag(p, index, tag);
    bc_constant constant = bc_constant_at(p->class, index);
    dis_name(p, bc_utf8_at(p->class, tag == BC_CONSTANT_UTF8 ? index : constant.first));
    if (tag == BC_CONSTANT_NAME_AND_TYPE)
        dis_name(p, bc_utf8_at(p->class, constant.second));
}

static void print_items(printer *p, const char *layout, bc_reader *in, unsigned depth);

static uint32_t read_count(const char *group, bc_reader *in)
{
    return *group == '[' ? bc_read_u16(in) : bc_read_u8(in);
}

static void print_group(printer *p, const char *group, bc_reader *in, unsigned depth)
{
    BC_REQUIRE(&p->guard, depth < BC_MAX_ANNOTATION_DEPTH, "Annotations nest more than %d deep",
               BC_MAX_ANNOTATION_DEPTH);
    dis_format(p, " [");
    for (uint32_t count = read_count(group, in); count > 0; count--)
        print_items(p, group + 1, in, depth + 1);
    dis_format(p, " ]");
}

static void print_element_value(printer *p, bc_reader *in, unsigned depth)
{
    uint8_t tag = bc_read_u8(in);
    const char *layout = bc_element_value_layout(tag);
    BC_REQUIRE(&p->guard, layout != NULL, "An annotation has a value of unknown kind %u", tag);
    if (tag != '[')
        dis_format(p, " %c", tag);
    if (*layout != 'K') {
        print_items(p, layout, in, depth);
        return;
    }
    uint16_t index = bc_read_u16(in);
    require_tag(p, index, bc_tag_for_value((bc_text){(const char *)&tag, 1}));
    dis_constant(p, index);
}

static void print_type_target(printer *p, bc_reader *in, unsigned depth)
{
    uint8_t target = bc_read_u8(in);
    BC_REQUIRE(&p->guard, bc_type_target_layout(target) != NULL,
               "A type annotation has the unknown target %u", target);
    dis_format(p, " 0x%02x", target);
    print_items(p, bc_type_target_layout(target), in, depth);
}

static void print_items(printer *p, const char *layout, bc_reader *in, unsigned depth)
{
    uint32_t start_pc = 0;
    for (const char *item = layout; !bc_layout_ends(item); item = bc_layout_next(item)) {
        switch (*item) {
        case '[':
        case '(':
            print_group(p, item, in, depth);
            break;
        case '1':
            dis_format(p, " %u", bc_read_u8(in));
            break;
        case '2':
        case 'F':
            dis_format(p, *item == 'F' ? " 0x%04x" : " %u", bc_read_u16(in));
            break;
        case 'L':
            dis_label(p, start_pc = bc_read_u16(in));
            break;
        case 'R':
            dis_label(p, (uint16_t)(start_pc + bc_read_u16(in)));
            break;
        case 'V':
            print_element_value(p, in, depth);
            break;
        case 'T':
            print_type_target(p, in, depth);
            break;
        case '*':
            dis_string(p, (bc_text){(const char *)in->at, (uint32_t)(in->end - in->at)});
            in->at = in->end;
            break;
        default:
            print_constant_item(p, *item, bc_read_u16(in));
        }
    }
}

static const char *prefix_for(unsigned place)
{
    return place == BC_IN_CLASS ? "" : place == BC_IN_CODE ? "    .code " : "    ";
}

/* A list gets a line for each entry, or one bare line if it is empty. */
static void print_directives(printer *p, const bc_attribute_kind *kind, bc_bytes body, unsigned place)
{
    bc_reader in = bc_reader_of(body, &p->guard, kind->name);
    bool is_list = *kind->layout == '[' || *kind->layout == '(';
    uint32_t count = is_list ? read_count(kind->layout, &in) : 1;
    for (uint32_t i = 0; i == 0 || i < count; i++) {
        dis_format(p, "%s%s", prefix_for(place), kind->directive);
        if (count > 0)
            print_items(p, kind->layout + is_list, &in, 0);
        dis_format(p, "\n");
    }
    bc_read_end(&in);
}

static void print_raw(printer *p, bc_text name, bc_bytes body, unsigned place)
{
    dis_format(p, "%s.attribute", prefix_for(place));
    dis_name(p, name);
    for (uint32_t i = 0; i < body.length; i++)
        dis_format(p, " %u", body.data[i]);
    dis_format(p, "\n");
}

static void print_variables(printer *p, bc_bytes table, bool has_signatures)
{
    for (const uint8_t *entry = table.data + 2; entry < table.data + table.length; entry += 10) {
        dis_format(p, "    .var %u is", bc_u16(entry + 8));
        dis_name(p, bc_utf8_at(p->class, bc_u16(entry + 4)));
        dis_format(p, "%s", has_signatures ? " signature" : "");
        dis_name(p, bc_utf8_at(p->class, bc_u16(entry + 6)));
        dis_format(p, " from");
        dis_label(p, bc_u16(entry));
        dis_format(p, " to");
        dis_label(p, (uint32_t)bc_u16(entry) + bc_u16(entry + 2));
        dis_format(p, "\n");
    }
}

void dis_attributes(printer *p, bc_attributes attributes, unsigned place)
{
    bc_text name;
    for (bc_bytes body; bc_attribute_next(p->class, &attributes, &name, &body);) {
        const bc_attribute_kind *kind = bc_attribute_kind_of(p->class, name, place);
        bool is_text = kind != NULL && *kind->layout == '*';
        if (kind == NULL ||
            (is_text && !bc_is_modified_utf8((bc_text){(const char *)body.data, body.length}, false)))
            print_raw(p, name, body, place);
        else if (kind->directive != NULL)
            print_directives(p, kind, body, place);
        else if (bc_text_is(name, "LocalVariableTable") || bc_text_is(name, "LocalVariableTypeTable"))
            print_variables(p, body, bc_text_is(name, "LocalVariableTypeTable"));
    }
}

/* A constant value that does not fit its field is one that the JVM ignores. */
static void print_field_value(printer *p, const bc_member *field)
{
    bc_bytes value = bc_attribute_find(p->class, bc_member_attributes(field), "ConstantValue");
    bc_tag tag = bc_tag_for_value(bc_utf8_at(p->class, field->descriptor_index));
    if (value.length == 2 && tag != BC_CONSTANT_UNUSED && bc_tag_at(p->class, bc_u16(value.data)) == tag) {
        dis_format(p, " =");
        dis_constant(p, bc_u16(value.data));
    }
}

static void print_members(printer *p, const bc_member *members, uint32_t count, unsigned place)
{
    for (const bc_member *member = members; member < members + count; member++) {
        p->guard.method = place == BC_IN_METHOD ? member : NULL;
        dis_format(p, "%s", place == BC_IN_METHOD || member == members ? "\n" : "");
        dis_format(p, "%s",
                   place == BC_IN_METHOD  ? ".method"
                   : place == BC_IN_FIELD ? ".field"
                                          : ".component");
        dis_flags(p, member->access, place);
        dis_signature(p, bc_utf8_at(p->class, member->name_index),
                      bc_utf8_at(p->class, member->descriptor_index));
        if (place == BC_IN_FIELD)
            print_field_value(p, member);
        dis_format(p, "\n");
        dis_attributes(p, bc_member_attributes(member), place);
        if (member->code_number != 0)
            dis_code(p, member);
        if (place == BC_IN_METHOD)
            dis_format(p, ".end method\n");
    }
}

static void print_class_line(printer *p, const char *directive, uint16_t flags, uint16_t index)
{
    dis_format(p, "%s", directive);
    dis_flags(p, flags, BC_IN_CLASS);
    if (index != 0)
        dis_class(p, index);
    dis_format(p, "\n");
}

static void print_bootstraps(printer *p)
{
    for (uint16_t i = 0; i < p->class->bootstrap_count; i++) {
        bc_bootstrap bootstrap = bc_bootstrap_at(p->class, i);
        dis_format(p, ".bootstrap B%u", i);
        dis_method_handle(p, bootstrap.handle_index);
        for (size_t k = 0; k < bootstrap.argument_count; k++)
            dis_constant(p, bc_u16(bootstrap.arguments + 2 * k));
        dis_format(p, "\n");
    }
}

static void print_class(printer *p)
{
    const bc_class *class = p->class;
    bool is_interface = class->access & BC_ACC_INTERFACE;
    uint16_t implied = is_interface ? BC_ACC_INTERFACE | BC_ACC_ABSTRACT : BC_ACC_SUPER;
    dis_format(p, ".bytecode %u.%u\n", class->major_version, class->minor_version);
    print_class_line(p, is_interface ? ".interface" : ".class", class->access & ~implied, class->this_index);
    print_class_line(p, class->super_index != 0 ? ".super" : ".no_super", 0, class->super_index);
    for (uint32_t i = 0; i < class->interface_count; i++)
        print_class_line(p, ".implements", 0, class->interfaces[i]);
    if (bc_attribute_find(class, class->attributes, "SourceFile").data == NULL)
        dis_format(p, ".no_source\n");
    dis_attributes(p, class->attributes, BC_IN_CLASS);
    print_bootstraps(p);
    if (class->components != NULL) {
        dis_format(p, ".record\n");
        print_members(p, class->components, class->component_count, BC_IN_COMPONENT);
    }
    print_members(p, class->fields, class->field_count, BC_IN_FIELD);
    print_members(p, class->methods, class->method_count, BC_IN_METHOD);
}

static bool print_guarded(printer *p)
{
    if (setjmp(p->guard.exit))
        return false;
    print_class(p);
    return true;
}

bool bc_disassemble(const bc_class *class, unsigned shown, FILE *out, bc_error *error)
{
    return bc_disassemble_with_frees(class, NULL, shown, out, error);
}

bool bc_disassemble_with_frees(const bc_class *class, const bc_class *const *classes, unsigned shown,
                               FILE *out, bc_error *error)
{
    printer p = {.class = class, .shown = shown, .known_classes = classes, .out = out};
    bc_guard_init(&p.guard, error, BC_FORMAT_ERROR);
    p.guard.class = class;
    bool printed = print_guarded(&p);
    bc_arena_free(&p.arena);
    return printed;
}
