/* Checks that the constant pool's entries refer to the right kinds of entry and say legal things. */
#include "bytecode/format/format.h"

bc_constant bc_check_tag(const bc_format_check *check, uint32_t index, bc_tag tag)
{
    BC_REQUIRE(check->guard, bc_tag_at(check->class, index) == tag, "Constant %u should be of kind %s", index,
               bc_tag_name(tag));
    return bc_constant_at(check->class, index);
}

bc_text bc_check_text(const bc_format_check *check, uint32_t index, bc_role role)
{
    static const struct {
        bool (*fits)(bc_text);
        const char *name;
    } roles[] = {
        [BC_ROLE_CLASS_NAME] = {bc_is_class_name, "class name"},
        [BC_ROLE_FIELD_NAME] = {bc_is_field_name, "field name"},
        [BC_ROLE_METHOD_NAME] = {bc_is_method_name, "method name"},
        [BC_ROLE_FIELD_DESCRIPTOR] = {bc_is_field_descriptor, "field descriptor"},
        [BC_ROLE_METHOD_DESCRIPTOR] = {bc_is_method_descriptor, "method descriptor"},
    };
    bc_check_tag(check, index, BC_CONSTANT_UTF8);
    bc_text text = bc_utf8_at(check->class, (uint16_t)index);
    BC_REQUIRE(check->guard, (check->passed[index] >> role & 1) || roles[role].fits(text),
               "Illegal %s \"%.*s\"", roles[role].name, BC_TEXT_ARGS(text));
    check->passed[index] |= 1U << role;
    return text;
}

void bc_check_method_signature(const bc_format_check *check, uint32_t name_index, uint32_t descriptor_index)
{
    bc_text name = bc_check_text(check, name_index, BC_ROLE_METHOD_NAME);
    bc_text descriptor = bc_check_text(check, descriptor_index, BC_ROLE_METHOD_DESCRIPTOR);
    if (name.chars[0] != '<')
        return;
    bool takes_nothing = bc_text_is(name, "<clinit>") && check->class->major_version >= 51;
    BC_REQUIRE(check->guard,
               takes_nothing ? bc_text_is(descriptor, "()V") : descriptor.chars[descriptor.length - 1] == 'V',
               "Method %.*s cannot have the descriptor %.*s", BC_TEXT_ARGS(name), BC_TEXT_ARGS(descriptor));
}

static void check_name_and_type(const bc_format_check *check, uint32_t index, bool is_method)
{
    bc_constant pair = bc_check_tag(check, index, BC_CONSTANT_NAME_AND_TYPE);
    if (is_method) {
        bc_check_method_signature(check, pair.first, pair.second);
    } else {
        bc_check_text(check, pair.first, BC_ROLE_FIELD_NAME);
        bc_check_text(check, pair.second, BC_ROLE_FIELD_DESCRIPTOR);
    }
}

static void check_member(const bc_format_check *check, uint16_t index)
{
    bc_constant ref = bc_constant_at(check->class, index);
    bc_check_tag(check, ref.first, BC_CONSTANT_CLASS);
    check_name_and_type(check, ref.second, ref.tag != BC_CONSTANT_FIELD);
    BC_REQUIRE(check->guard,
               ref.tag != BC_CONSTANT_METHOD ||
                   !bc_text_is(bc_member_ref_at(check->class, index).name, "<clinit>"),
               "Constant %u refers to <clinit>", index);
}

static void check_method_handle(const bc_format_check *check, bc_constant handle)
{
    unsigned kind = handle.first;
    BC_REQUIRE(check->guard, kind >= BC_REF_GET_FIELD && kind <= BC_REF_INVOKE_INTERFACE,
               "Unknown method handle kind %u", kind);
    if (kind <= BC_REF_PUT_STATIC) {
        bc_check_tag(check, handle.second, BC_CONSTANT_FIELD);
        return;
    }
    bool may_be_interface =
        (kind == BC_REF_INVOKE_STATIC || kind == BC_REF_INVOKE_SPECIAL) && check->class->major_version >= 52;
    bool is_interface =
        kind == BC_REF_INVOKE_INTERFACE ||
        (may_be_interface && bc_tag_at(check->class, handle.second) == BC_CONSTANT_INTERFACE_METHOD);
    bc_check_tag(check, handle.second, is_interface ? BC_CONSTANT_INTERFACE_METHOD : BC_CONSTANT_METHOD);
    check_member(check, handle.second);
    bc_text name = bc_member_ref_at(check->class, handle.second).name;
    BC_REQUIRE(check->guard, (kind == BC_REF_NEW_INVOKE_SPECIAL) == (name.chars[0] == '<'),
               "A method handle of kind %u cannot refer to %.*s", kind, BC_TEXT_ARGS(name));
}

static void check_constant(const bc_format_check *check, uint16_t index)
{
    const bc_class *class = check->class;
    bc_constant constant = bc_constant_at(class, index);
    switch (constant.tag) {
    case BC_CONSTANT_CLASS:
        bc_check_text(check, constant.first, BC_ROLE_CLASS_NAME);
        break;
    case BC_CONSTANT_MODULE:
    case BC_CONSTANT_PACKAGE:
        BC_REQUIRE(check->guard, class->access & BC_ACC_MODULE, "Constant %u belongs in a module descriptor",
                   index);
        /* fall through */
    case BC_CONSTANT_STRING:
        bc_check_tag(check, constant.first, BC_CONSTANT_UTF8);
        break;
    case BC_CONSTANT_FIELD:
    case BC_CONSTANT_METHOD:
    case BC_CONSTANT_INTERFACE_METHOD:
        check_member(check, index);
        break;
    case BC_CONSTANT_NAME_AND_TYPE: {
        bc_constant descriptor = bc_check_tag(check, constant.second, BC_CONSTANT_UTF8);
        check_name_and_type(check, index, descriptor.first > 0 && descriptor.chars[0] == '(');
        break;
    }
    case BC_CONSTANT_METHOD_HANDLE:
        check_method_handle(check, constant);
        break;
    case BC_CONSTANT_METHOD_TYPE:
        bc_check_text(check, constant.first, BC_ROLE_METHOD_DESCRIPTOR);
        break;
    case BC_CONSTANT_DYNAMIC:
    case BC_CONSTANT_INVOKE_DYNAMIC:
        BC_REQUIRE(check->guard, constant.first < class->bootstrap_count, "Bootstrap method %u is missing",
                   constant.first);
        check_name_and_type(check, constant.second, constant.tag == BC_CONSTANT_INVOKE_DYNAMIC);
        break;
    default:
        break;
    }
}

void bc_check_constants(const bc_format_check *check)
{
    const bc_class *class = check->class;
    /* Text first, so that later messages can quote it. */
    for (uint16_t index = 1; index < class->constant_count; index++) {
        bc_tag tag = bc_tag_at(class, index);
        BC_REQUIRE(check->guard, class->major_version >= bc_tag_since_version(tag),
                   "A constant of kind %s needs class file version %u", bc_tag_name(tag),
                   bc_tag_since_version(tag));
        BC_REQUIRE(check->guard,
                   tag != BC_CONSTANT_UTF8 ||
                       bc_is_modified_utf8(bc_utf8_at(class, index), class->major_version <= 47),
                   "Constant %u is not valid modified UTF-8", index);
    }
    bc_check_text(check, bc_check_tag(check, class->this_index, BC_CONSTANT_CLASS).first, BC_ROLE_CLASS_NAME);
    check->guard->class = class;
    for (uint16_t index = 1; index < class->constant_count; index++)
        check_constant(check, index);
}
