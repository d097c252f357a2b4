/* Reads attributes by their layouts. A directive gives a whole attribute or, if that is a list, one entry;
 * a list within it goes in square brackets. */
#include "bytecode/text/assembler.h"
#include <ctype.h>

static unsigned count_bytes_of(const char *layout)
{
    return *layout == '[' ? 2 : *layout == '(' ? 1 : 0;
}

static asm_attributes *attributes_for(assembler *a, unsigned places)
{
    asm_class *class = &a->class;
    if (class->place != BC_IN_CLASS && (places & class->place))
        return &class->member_attributes;
    if (class->place == BC_IN_METHOD && (places & BC_IN_CODE))
        return &class->code.attributes;
    ASM_REQUIRE(a, places & BC_IN_CLASS, "this belongs %s",
                places & BC_IN_FIELD ? "after a .field" : "inside a .method");
    return &class->attributes;
}

static asm_list *open_attribute(assembler *a, const bc_attribute_kind *kind, unsigned places)
{
    asm_attributes *attributes = attributes_for(a, places);
    asm_need_version(a, kind->since_version);
    attributes->present |= UINT64_C(1) << (kind - bc_attribute_kinds);
    return &attributes->known[kind - bc_attribute_kinds];
}

asm_list *asm_attribute(assembler *a, const char *name)
{
    const bc_attribute_kind *kind = bc_attribute_kind_named(name);
    return open_attribute(a, kind, kind->flags);
}

static void put_attribute(assembler *a, asm_buffer *out, bc_text name, const asm_list *body,
                          unsigned count_bytes)
{
    asm_put_index(a, out, asm_utf8(a, name));
    asm_put(a, out, count_bytes + body->bytes.length, 4);
    if (count_bytes > 0)
        asm_put_list(a, out, body, count_bytes);
    else
        asm_put_bytes(a, out, body->bytes.data, body->bytes.length);
}

void asm_add_raw_attribute(assembler *a, unsigned place, bc_text name, asm_buffer body)
{
    put_attribute(a, asm_add_entry(a, &attributes_for(a, place)->others), name, &(asm_list){.bytes = body},
                  0);
}

void asm_put_attributes(assembler *a, asm_buffer *out, const asm_attributes *attributes)
{
    uint32_t count = (uint32_t)__builtin_popcountll(attributes->present) + attributes->others.count;
    ASM_REQUIRE(a, count <= UINT16_MAX, "the declaration that ends here has more than 65535 attributes");
    asm_put(a, out, count, 2);
    for (uint64_t rest = attributes->present; rest != 0; rest &= rest - 1) {
        const bc_attribute_kind *kind = &bc_attribute_kinds[__builtin_ctzll(rest)];
        put_attribute(a, out, bc_text_of(kind->name), &attributes->known[kind - bc_attribute_kinds],
                      count_bytes_of(kind->layout));
    }
    asm_put_bytes(a, out, attributes->others.bytes.data, attributes->others.bytes.length);
}

static asm_constant read_constant(assembler *a, char item)
{
    bc_tag tag = bc_layout_tag(item);
    if (islower((unsigned char)item) && bc_text_is(a->token.text, "none") && asm_accept(a, "none"))
        return 0;
    if (tag == BC_CONSTANT_CLASS)
        return asm_class_name(a);
    bc_text name = asm_name(a, "a name or a string");
    if (tag == BC_CONSTANT_NAME_AND_TYPE)
        return asm_name_and_type(a, name, asm_name(a, "a descriptor"));
    return tag == BC_CONSTANT_UTF8 ? asm_utf8(a, name) : asm_named(a, tag, name);
}

static void read_items(assembler *a, const char *layout, asm_buffer *out, unsigned depth);

static void read_group(assembler *a, const char *group, asm_buffer *out, unsigned depth)
{
    asm_expect(a, "[");
    ASM_REQUIRE(a, depth < BC_MAX_ANNOTATION_DEPTH, "brackets can nest only %d deep",
                BC_MAX_ANNOTATION_DEPTH);
    /* The count is filled in afterwards, so that nested groups are not copied at each level. */
    uint32_t count_bytes = count_bytes_of(group), count_at = out->length, count = 0;
    asm_put(a, out, 0, count_bytes);
    for (; !asm_accept(a, "]"); count++) {
        if (!asm_is_name(a->token))
            asm_expected(a, "']'");
        read_items(a, group + 1, out, depth + 1);
    }
    asm_fill_count(a, out, count_at, count, count_bytes);
}

void asm_read_element(assembler *a, uint8_t tag, asm_buffer *out)
{
    bc_tag kind = bc_tag_for_value((bc_text){(const char *)&tag, 1});
    if (kind != BC_CONSTANT_UNUSED)
        asm_put_index(a, out, asm_number(a, kind));
    else
        read_items(a, bc_element_value_layout(tag), out, 0);
}

static void read_element_value(assembler *a, asm_buffer *out, unsigned depth)
{
    uint8_t tag =
        a->token.kind == TOKEN_WORD && a->token.text.length == 1 ? (uint8_t)a->token.text.chars[0] : 0;
    if (bc_element_value_layout(tag) == NULL)
        asm_expected(a, "a value's kind: one of B C D F I J S Z s e c @ [");
    asm_put(a, out, tag, 1);
    if (tag != '[')
        asm_advance(a);
    if (tag == '[' || tag == '@')
        read_items(a, bc_element_value_layout(tag), out, depth);
    else
        asm_read_element(a, tag, out);
}

static void read_type_target(assembler *a, asm_buffer *out, unsigned depth)
{
    uint8_t target = (uint8_t)asm_integer(a, 0, UINT8_MAX, "a target type");
    ASM_REQUIRE(a, bc_type_target_layout(target) != NULL, "expected a target type from JVMS table 4.7.20");
    asm_put(a, out, target, 1);
    read_items(a, bc_type_target_layout(target), out, depth);
}

static void read_items(assembler *a, const char *layout, asm_buffer *out, unsigned depth)
{
    uint16_t start_pc = 0;
    for (const char *item = layout; !bc_layout_ends(item); item = bc_layout_next(item)) {
        switch (*item) {
        case '[':
        case '(':
            read_group(a, item, out, depth);
            break;
        case '1':
            asm_put(a, out, (uint64_t)asm_integer(a, 0, UINT8_MAX, "a number"), 1);
            break;
        case '2':
        case 'F':
            asm_put(a, out, (uint64_t)asm_integer(a, 0, UINT16_MAX, *item == 'F' ? "flags" : "a number"), 2);
            break;
        case 'L':
            asm_put(a, out, start_pc = asm_label(a), 2);
            break;
        case 'R':
            asm_put(a, out, (uint16_t)(asm_label(a) - start_pc), 2);
            break;
        case 'V':
            read_element_value(a, out, depth);
            break;
        case 'T':
            read_type_target(a, out, depth);
            break;
        case '*': {
            bc_text text = asm_name(a, "a string");
            asm_put_bytes(a, out, text.chars, text.length);
            break;
        }
        default:
            asm_put_index(a, out, read_constant(a, *item));
        }
    }
}

void asm_read_attribute(assembler *a, const bc_attribute_kind *kind, unsigned places)
{
    asm_list *attribute = open_attribute(a, kind, places);
    if (count_bytes_of(kind->layout) == 0) {
        ASM_REQUIRE(a, attribute->bytes.length == 0 || *kind->layout == '*',
                    "there can be only one of these");
        read_items(a, kind->layout, &attribute->bytes, 0);
    } else if (asm_is_name(a->token)) {
        read_items(a, kind->layout + 1, asm_add_entry(a, attribute), 0);
    }
}

bool asm_attribute_directive(assembler *a)
{
    bool in_code = asm_accept(a, ".code");
    if (asm_accept(a, ".attribute")) {
        bc_text name = asm_name(a, "an attribute's name");
        asm_buffer body = {0};
        while (asm_is_name(a->token))
            asm_put(a, &body, (uint64_t)asm_integer(a, 0, UINT8_MAX, "a byte"), 1);
        asm_add_raw_attribute(a, in_code ? BC_IN_CODE : a->class.place, name, body);
        return true;
    }
    for (const bc_attribute_kind *kind = bc_attribute_kinds; kind->name != NULL; kind++) {
        if (kind->directive != NULL && (!in_code || (kind->flags & BC_IN_CODE)) &&
            asm_accept(a, kind->directive)) {
            asm_read_attribute(a, kind, in_code ? BC_IN_CODE : kind->flags);
            return true;
        }
    }
    if (in_code)
        asm_expected(a, ".attribute or .type_annotated");
    return false;
}
