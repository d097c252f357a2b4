/* The directives that the Soot project added to Jasmin, which is the Jasmin that Debian ships. Each is a
 * longer way to write an attribute that layouts.c also reads. */
#include "bytecode/text/assembler.h"

static const char visible[] = ".runtime_visible_annotation", invisible[] = ".runtime_invisible_annotation";

static bool accept_end(assembler *a, const char *block)
{
    if (!asm_accept(a, ".end"))
        return false;
    asm_expect(a, block);
    return true;
}

static void put_text(assembler *a, asm_buffer *out, const char *what)
{
    asm_put_index(a, out, asm_utf8(a, asm_name(a, what)));
}

static void read_annotation(assembler *a, asm_buffer *out, unsigned depth);

static void read_elements(assembler *a, const char *block, asm_buffer *out, unsigned depth);

/* Every element is written with a name, but only an annotation's own keep it. */
static void read_element(assembler *a, bool is_named, asm_buffer *out, unsigned depth)
{
    static const char *const kinds[] = {
        ".byte_kind", ".char_kind", ".doub_kind", ".float_kind", ".int_kind", ".long_kind", ".short_kind",
        ".bool_kind", ".str_kind",  ".enum_kind", ".cls_kind",   ".ann_kind", ".arr_kind",  NULL};
    asm_expect(a, ".elem");
    ASM_REQUIRE(a, depth < BC_MAX_ANNOTATION_DEPTH, "annotations can nest only %d deep",
                BC_MAX_ANNOTATION_DEPTH);
    uint8_t tag = (uint8_t) "BCDFIJSZsec@["[asm_keyword(a, kinds, "a kind such as .int_kind")];
    put_text(a, is_named ? out : &(asm_buffer){0}, "the element's name");
    asm_put(a, out, tag, 1);
    if (tag == '[') {
        read_elements(a, ".arr_elem", out, depth + 1);
    } else if (tag == '@') {
        asm_end_line(a);
        read_annotation(a, out, depth + 1);
        asm_expect(a, ".end");
        asm_expect(a, ".annot_elem");
    } else {
        asm_read_element(a, tag, out);
    }
    asm_end_line(a);
}

static void read_elements(assembler *a, const char *block, asm_buffer *out, unsigned depth)
{
    uint32_t count_at = out->length, count = 0;
    asm_put(a, out, 0, 2);
    for (asm_end_line(a); !accept_end(a, block); count++)
        read_element(a, strcmp(block, ".annotation") == 0, out, depth);
    asm_fill_count(a, out, count_at, count, 2);
}

static void read_annotation(assembler *a, asm_buffer *out, unsigned depth)
{
    asm_expect(a, ".annotation");
    put_text(a, out, "the annotation's descriptor");
    read_elements(a, ".annotation", out, depth);
    asm_end_line(a);
}

static void read_annotations(assembler *a, asm_list *list)
{
    for (asm_end_line(a); !accept_end(a, ".annotation_attr");)
        read_annotation(a, asm_add_entry(a, list), 0);
}

static bool read_visibility(assembler *a)
{
    static const char *const words[] = {visible, invisible, ".runtime_param_visible_annotation",
                                        ".runtime_param_invisible_annotation", NULL};
    return asm_keyword(a, words, visible) % 2 == 0;
}

static void read_parameter_annotations(assembler *a)
{
    asm_list *parameters = asm_attribute(a, read_visibility(a) ? "RuntimeVisibleParameterAnnotations"
                                                               : "RuntimeInvisibleParameterAnnotations");
    for (asm_end_line(a); !accept_end(a, ".param"); asm_end_line(a)) {
        asm_list annotations = {0};
        read_visibility(a);
        read_annotations(a, &annotations);
        asm_put_list(a, asm_add_entry(a, parameters), &annotations, 2);
    }
}

static void read_default(assembler *a)
{
    if (!asm_is_name(a->token))
        asm_end_line(a);
    read_element(a, false, &asm_attribute(a, "AnnotationDefault")->bytes, 0);
    asm_expect(a, ".end");
    asm_expect(a, ".annotation_default");
}

static bool accept_null(assembler *a)
{
    return bc_text_is(a->token.text, "null") && asm_is_name(asm_advance(a));
}

static void read_inner_classes(assembler *a)
{
    asm_list *classes = asm_attribute(a, "InnerClasses");
    for (asm_end_line(a); !accept_end(a, ".inner_class_attr"); asm_end_line(a)) {
        asm_expect(a, ".inner_class_spec_attr");
        asm_buffer *entry = asm_add_entry(a, classes);
        asm_put_index(a, entry, asm_class_name(a));
        asm_put_index(a, entry, accept_null(a) ? 0 : asm_class_name(a));
        asm_put_index(a, entry, accept_null(a) ? 0 : asm_utf8(a, asm_name(a, "the class's simple name")));
        asm_put(a, entry, asm_flags(a, 1), 2);
        asm_expect(a, ".end");
        asm_expect(a, ".inner_class_spec_attr");
    }
}

static void put_base64(assembler *a, asm_buffer *out, const char *at, const char *end)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (uint32_t bits = 0, bit_count = 0; at < end && *at != '='; at++) {
        const char *digit = memchr(digits, *at, sizeof digits - 1);
        ASM_REQUIRE(a, digit != NULL, "expected Base64");
        bits = bits << 6 | (uint32_t)(digit - digits);
        if ((bit_count += 6) >= 8)
            asm_put(a, out, bits >> (bit_count -= 8), 1);
    }
}

/* Base64, in which %label% stands for an offset. */
static void read_raw_attribute(assembler *a, unsigned place)
{
    bc_text name = asm_name(a, "an attribute's name"), text = asm_name(a, "a Base64 string");
    asm_buffer body = {0};
    bool is_label = false;
    for (uint32_t start = 0, end; start < text.length; start = end + 1, is_label = !is_label) {
        for (end = start; end < text.length && text.chars[end] != '%';)
            end++;
        if (is_label)
            asm_put(a, &body, asm_label_named(a, (bc_text){text.chars + start, end - start}), 2);
        else
            put_base64(a, &body, text.chars + start, text.chars + end);
    }
    asm_add_raw_attribute(a, place, name, body);
}

bool asm_soot_directive(assembler *a)
{
    if (asm_accept(a, visible))
        read_annotations(a, asm_attribute(a, "RuntimeVisibleAnnotations"));
    else if (asm_accept(a, invisible))
        read_annotations(a, asm_attribute(a, "RuntimeInvisibleAnnotations"));
    else if (asm_accept(a, ".param"))
        read_parameter_annotations(a);
    else if (asm_accept(a, ".annotation_default"))
        read_default(a);
    else if (asm_accept(a, ".inner_class_attr"))
        read_inner_classes(a);
    else if (asm_accept(a, ".enclosing_method_attr"))
        asm_read_attribute(a, bc_attribute_kind_named("EnclosingMethod"), BC_IN_CLASS);
    else if (asm_accept(a, ".signature_attr"))
        asm_read_attribute(a, bc_attribute_kind_named("Signature"), a->class.place);
    else if (asm_accept(a, ".class_attribute"))
        read_raw_attribute(a, BC_IN_CLASS);
    else if (asm_accept(a, ".field_attribute"))
        read_raw_attribute(a, BC_IN_FIELD);
    else if (asm_accept(a, ".method_attribute"))
        read_raw_attribute(a, BC_IN_METHOD);
    else if (asm_accept(a, ".code_attribute"))
        read_raw_attribute(a, BC_IN_CODE);
    else
        return false;
    return true;
}

/* Lets the ordinary readers take part of the word last used as a token of its own. */
static void reread(assembler *a, const char *start, const char *end)
{
    a->token = a->previous;
    a->token.text = (bc_text){start, (uint32_t)(end - start)};
}

/* (descriptor)value */
static asm_constant read_argument(assembler *a, const char *start, const char *end)
{
    const char *close = memchr(start, ')', (size_t)(end - start));
    ASM_REQUIRE(a, close != NULL && *start == '(',
                "expected arguments such as (I)5,(Ljava/lang/String;)text");
    bc_text type = {start + 1, (uint32_t)(close - start - 1)},
            value = {close + 1, (uint32_t)(end - close - 1)};
    bc_tag tag = bc_tag_for_value(type);
    if (tag == BC_CONSTANT_STRING)
        return asm_named(a, tag, value);
    ASM_REQUIRE(a, value.length > 0 && (tag != BC_CONSTANT_UNUSED || bc_text_is(type, "Ljava/lang/Class;")),
                "expected a primitive, String or Class argument");
    reread(a, close + 1, end);
    return tag == BC_CONSTANT_UNUSED ? asm_class_name(a) : asm_number(a, tag);
}

/* owner/name(...)Ljava/lang/invoke/CallSite;(argument,argument) */
uint16_t asm_soot_bootstrap(assembler *a)
{
    static const char result[] = ")Ljava/lang/invoke/CallSite;(";
    bc_text word = asm_advance(a).text;
    const char *at = memmem(word.chars, word.length, result, strlen(result)),
               *end = word.chars + word.length - 1;
    ASM_REQUIRE(a, at != NULL && *end == ')',
                "expected a bootstrap method that returns a CallSite, then its arguments in parentheses");
    at += strlen(result);
    reread(a, word.chars, at - 1);
    asm_signature unused;
    asm_constant handle =
        asm_compound(a, BC_CONSTANT_METHOD_HANDLE, BC_REF_INVOKE_STATIC, asm_method_ref(a, false, &unused));
    asm_list arguments = {0};
    for (const char *comma; at < end; at = comma + 1) {
        comma = memchr(at, ',', (size_t)(end - at));
        comma = comma != NULL ? comma : end;
        asm_put_index(a, asm_add_entry(a, &arguments), read_argument(a, at, comma));
    }
    uint16_t number = asm_bootstrap_named(a, word);
    asm_define_bootstrap(a, number, handle, &arguments);
    return number;
}
