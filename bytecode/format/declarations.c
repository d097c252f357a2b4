/* Checks the class's own declaration and those of its fields and methods (JVMS 4.1, 4.5, 4.6). */
#include "bytecode/attributes.h"
#include "bytecode/format/format.h"
#include "bytecode/intern.h"

enum { VISIBILITY = BC_ACC_PUBLIC | BC_ACC_PRIVATE | BC_ACC_PROTECTED };

static bool has_all(unsigned flags, unsigned wanted)
{
    return (flags & wanted) == wanted;
}

/* Flags that a version does not know mean nothing in it. */
static unsigned since_java_5(const bc_class *class, unsigned flags)
{
    return class->major_version >= 49 ? flags : 0;
}

/* Before version 50, compilers could leave it unsaid that an interface is abstract. */
static uint16_t completed_class_flags(const bc_class *class, uint16_t flags)
{
    return (flags & BC_ACC_INTERFACE) && class->major_version < 50 ? flags | BC_ACC_ABSTRACT : flags;
}

static bool are_class_flags_legal(const bc_class *class, unsigned flags)
{
    if (has_all(flags, BC_ACC_ABSTRACT | BC_ACC_FINAL))
        return false;
    if (flags & BC_ACC_INTERFACE)
        return (flags & BC_ACC_ABSTRACT) && !(flags & since_java_5(class, BC_ACC_SUPER | BC_ACC_ENUM));
    return !(flags & since_java_5(class, BC_ACC_ANNOTATION));
}

uint16_t bc_check_class_flags(const bc_format_check *check, uint16_t flags)
{
    flags = completed_class_flags(check->class, flags);
    BC_REQUIRE(check->guard, are_class_flags_legal(check->class, flags), "Illegal class modifiers 0x%x",
               flags);
    return flags;
}

static bool are_field_flags_legal(const bc_class *class, unsigned flags)
{
    if (__builtin_popcount(flags & VISIBILITY) > 1 || has_all(flags, BC_ACC_FINAL | BC_ACC_VOLATILE))
        return false;
    return !(class->access & BC_ACC_INTERFACE) ||
           (has_all(flags, BC_ACC_PUBLIC | BC_ACC_STATIC | BC_ACC_FINAL) &&
            !(flags & (BC_ACC_TRANSIENT | since_java_5(class, BC_ACC_ENUM))));
}

static bool are_method_flags_legal(const bc_class *class, unsigned flags, bool is_constructor)
{
    unsigned strict = class->major_version < 61 ? BC_ACC_STRICT : 0;
    unsigned needs_body = BC_ACC_PRIVATE | BC_ACC_STATIC | BC_ACC_FINAL | BC_ACC_NATIVE |
                          since_java_5(class, BC_ACC_SYNCHRONIZED | strict);
    if (__builtin_popcount(flags & VISIBILITY) > 1 || ((flags & BC_ACC_ABSTRACT) && (flags & needs_body)))
        return false;
    unsigned class_only = BC_ACC_FINAL | BC_ACC_SYNCHRONIZED | BC_ACC_NATIVE;
    if (is_constructor)
        return !(class->access & BC_ACC_INTERFACE) &&
               !(flags & (class_only | BC_ACC_STATIC | BC_ACC_ABSTRACT | since_java_5(class, BC_ACC_BRIDGE)));
    if (!(class->access & BC_ACC_INTERFACE))
        return true;
    if (class->major_version < 52)
        return has_all(flags, BC_ACC_PUBLIC | BC_ACC_ABSTRACT);
    return (flags & (BC_ACC_PUBLIC | BC_ACC_PRIVATE)) && !(flags & class_only);
}

static bc_text check_plain_class(const bc_format_check *check, uint16_t index)
{
    bc_text name = bc_utf8_at(check->class, bc_check_tag(check, index, BC_CONSTANT_CLASS).first);
    BC_REQUIRE(check->guard, name.chars[0] != '[', "The array type %.*s cannot be declared or inherited",
               BC_TEXT_ARGS(name));
    return name;
}

static void check_ancestors(const bc_format_check *check)
{
    const bc_class *class = check->class;
    bc_text name = check_plain_class(check, class->this_index);
    if (class->super_index == 0) {
        bool is_module = class->major_version >= 53 && (class->access & BC_ACC_MODULE);
        BC_REQUIRE(check->guard, is_module || bc_text_is(name, "java/lang/Object"), "There is no superclass");
    } else {
        bc_text super = check_plain_class(check, class->super_index);
        BC_REQUIRE(check->guard, !(class->access & BC_ACC_INTERFACE) || bc_text_is(super, "java/lang/Object"),
                   "An interface's superclass must be java/lang/Object");
    }
    bc_intern_table seen = {.arena = check->scratch};
    for (uint32_t i = 0; i < class->interface_count; i++) {
        bc_text interface = check_plain_class(check, class->interfaces[i]);
        BC_REQUIRE(check->guard, bc_intern(&seen, interface) == i, "Duplicate interface %.*s",
                   BC_TEXT_ARGS(interface));
    }
}

static void check_distinct(const bc_format_check *check, const bc_member *members, uint32_t count)
{
    bc_intern_table texts = {.arena = check->scratch}, pairs = {.arena = check->scratch};
    uint32_t *keys = BC_NEW(check->scratch, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        bc_text name = bc_utf8_at(check->class, members[i].name_index);
        bc_text descriptor = bc_utf8_at(check->class, members[i].descriptor_index);
        keys[i] = bc_intern(&texts, name) << 16;
        keys[i] |= bc_intern(&texts, descriptor);
        BC_REQUIRE(check->guard, bc_intern(&pairs, (bc_text){(const char *)&keys[i], sizeof keys[i]}) == i,
                   "Duplicate member %.*s %.*s", BC_TEXT_ARGS(name), BC_TEXT_ARGS(descriptor));
    }
}

static void check_variable(const bc_format_check *check, const bc_member *variable, unsigned place)
{
    bc_text name = bc_check_text(check, variable->name_index, BC_ROLE_FIELD_NAME);
    bc_check_text(check, variable->descriptor_index, BC_ROLE_FIELD_DESCRIPTOR);
    BC_REQUIRE(check->guard, place != BC_IN_FIELD || are_field_flags_legal(check->class, variable->access),
               "Illegal modifiers 0x%x on field %.*s", variable->access, BC_TEXT_ARGS(name));
    bc_check_attributes(check, bc_member_attributes(variable), place, variable);
}

static void check_code(const bc_format_check *check, const bc_member *method, uint32_t parameter_slots)
{
    const bc_code code = bc_member_code(method);
    BC_REQUIRE(check->guard, parameter_slots <= code.max_locals, "The parameters need %u locals, not %u",
               parameter_slots, code.max_locals);
    for (const uint8_t *entry = code.handlers; entry < code.handlers + (size_t)code.handler_count * 8;
         entry += 8) {
        BC_REQUIRE(check->guard,
                   bc_u16(entry) < bc_u16(entry + 2) && bc_u16(entry + 2) <= code.bytes.length &&
                       bc_u16(entry + 4) < code.bytes.length,
                   "An exception range is empty or outside the code");
        if (bc_u16(entry + 6) != 0)
            bc_check_tag(check, bc_u16(entry + 6), BC_CONSTANT_CLASS);
    }
    bc_check_attributes(check, code.attributes, BC_IN_CODE, method);
}

static void check_method(const bc_format_check *check, bc_member *method)
{
    const bc_class *class = check->class;
    bc_check_method_signature(check, method->name_index, method->descriptor_index);
    check->guard->method = method;
    bc_text name = bc_utf8_at(class, method->name_index);
    if (bc_text_is(name, "<clinit>")) {
        BC_REQUIRE(check->guard, class->major_version < 51 || (method->access & BC_ACC_STATIC),
                   "<clinit> must be static");
        method->access = BC_ACC_STATIC | (method->access & BC_ACC_STRICT);
    } else {
        BC_REQUIRE(check->guard, are_method_flags_legal(class, method->access, name.chars[0] == '<'),
                   "Illegal modifiers 0x%x", method->access);
    }

    uint32_t slots = bc_parameter_slots(bc_utf8_at(class, method->descriptor_index).chars, NULL) +
                     !(method->access & BC_ACC_STATIC);
    BC_REQUIRE(check->guard, slots <= BC_MAX_PARAMETER_SLOTS, "Too many parameters");
    bool has_code = method->code_number != 0;
    if (method->access & (BC_ACC_NATIVE | BC_ACC_ABSTRACT))
        BC_REQUIRE(check->guard, !has_code, "A native or abstract method cannot have code");
    else
        BC_REQUIRE(check->guard, has_code, "The Code attribute is missing");
    if (has_code)
        check_code(check, method, slots);
    bc_check_attributes(check, bc_member_attributes(method), BC_IN_METHOD, method);
    check->guard->method = NULL;
}

void bc_check_class(bc_class *class, bc_arena *scratch, bc_guard *guard)
{
    const bc_format_check check = {class, guard, scratch, BC_NEW(scratch, uint8_t, class->constant_count)};
    bc_check_constants(&check);
    class->access = bc_check_class_flags(&check, class->access);
    check_ancestors(&check);
    for (uint32_t i = 0; i < class->field_count; i++)
        check_variable(&check, &class->fields[i], BC_IN_FIELD);
    for (uint32_t i = 0; i < class->component_count; i++)
        check_variable(&check, &class->components[i], BC_IN_COMPONENT);
    for (uint32_t i = 0; i < class->method_count; i++)
        check_method(&check, (bc_member *)&class->methods[i]);
    check_distinct(&check, class->fields, class->field_count);
    check_distinct(&check, class->methods, class->method_count);
    bc_check_attributes(&check, class->attributes, BC_IN_CLASS, NULL);
}
