/* Reads names, member references and loadable constants.
 *
 * In a word, dots may stand for slashes and one word may hold several names. A quoted name is taken as it
 * is, and its parts are separate tokens. */
#include "bytecode/format/names.h"
#include "bytecode/text/assembler.h"

static bc_text slice(const char *start, const char *end)
{
    return (bc_text){start, (uint32_t)(end - start)};
}

/* Checks part of the token last used. */
static bc_text checked(assembler *a, bc_text text, bool (*is_legal)(bc_text), const char *what)
{
    if (a->previous.kind == TOKEN_WORD && memchr(text.chars, '.', text.length) != NULL) {
        char *copy = (char *)bc_text_join(a->arena, text, (bc_text){0}).chars;
        text.chars = copy;
        while ((copy = strchr(copy, '.')) != NULL)
            *copy = '/';
    }
    ASM_REQUIRE(a, is_legal(text), "expected %s, not '%.*s'", what, BC_TEXT_ARGS(text));
    return text;
}

static const char class_example[] = "a class name such as java/lang/String",
                  field_descriptor_example[] = "a field descriptor such as I, [B or Ljava/lang/String;",
                  method_descriptor_example[] = "a method descriptor such as (ILjava/lang/String;)V";

static asm_constant class_constant(assembler *a, bc_text name)
{
    return asm_named(a, BC_CONSTANT_CLASS, checked(a, name, bc_is_class_name, class_example));
}

asm_constant asm_class_name(assembler *a)
{
    return class_constant(a, asm_name(a, class_example));
}

bc_text asm_field_descriptor(assembler *a)
{
    return checked(a, asm_name(a, field_descriptor_example), bc_is_field_descriptor,
                   field_descriptor_example);
}

static bc_text method_descriptor(assembler *a)
{
    return checked(a, asm_name(a, method_descriptor_example), bc_is_method_descriptor,
                   method_descriptor_example);
}

/* `name` is the end of the token last used. */
static asm_signature finish_field_signature(assembler *a, bc_text name)
{
    name = checked(a, name, bc_is_field_name, "a field name");
    return (asm_signature){name, asm_field_descriptor(a)};
}

asm_signature asm_field_signature(assembler *a)
{
    return finish_field_signature(a, asm_name(a, "a field name"));
}

static asm_signature finish_method_signature(assembler *a, bc_text text)
{
    const char *open = a->previous.kind == TOKEN_WORD ? memchr(text.chars, '(', text.length) : NULL;
    bc_text name =
        checked(a, open != NULL ? slice(text.chars, open) : text, bc_is_method_name, "a method name");
    if (open == NULL)
        return (asm_signature){name, method_descriptor(a)};
    return (asm_signature){name, checked(a, slice(open, text.chars + text.length), bc_is_method_descriptor,
                                         method_descriptor_example)};
}

asm_signature asm_method_signature(assembler *a)
{
    return finish_method_signature(a, asm_name(a, "a method such as main([Ljava/lang/String;)V"));
}

/* Reads a member's class, and gives the text that starts with the member's name. */
static asm_constant read_owner(assembler *a, const char *example, bool is_method, bc_text *rest)
{
    if (a->token.kind == TOKEN_STRING) {
        asm_constant owner = asm_class_name(a);
        *rest = asm_name(a, "a member's name");
        return owner;
    }
    const char *start = a->token.text.chars, *separator = NULL;
    for (uint32_t i = 0; i < a->token.text.length && !(is_method && start[i] == '('); i++)
        separator = start[i] == '/' || start[i] == '.' ? start + i : separator;
    if (separator == NULL)
        asm_expected(a, example);
    *rest = slice(separator + 1, start + asm_advance(a).text.length);
    return class_constant(a, slice(start, separator));
}

static asm_constant member_constant(assembler *a, bc_tag tag, uint16_t first, asm_signature signature)
{
    return asm_compound(a, tag, first, asm_name_and_type(a, signature.name, signature.descriptor));
}

asm_constant asm_field_ref(assembler *a)
{
    bc_text rest;
    asm_constant owner = read_owner(a, "a class and field such as java/lang/System/out", false, &rest);
    return member_constant(a, BC_CONSTANT_FIELD, owner, finish_field_signature(a, rest));
}

asm_constant asm_method_ref(assembler *a, bool is_interface, asm_signature *signature)
{
    is_interface |= asm_accept(a, "interface");
    bc_text rest;
    asm_constant owner =
        read_owner(a, "a class and method such as java/lang/Object/hashCode()I", true, &rest);
    *signature = finish_method_signature(a, rest);
    return member_constant(a, is_interface ? BC_CONSTANT_INTERFACE_METHOD : BC_CONSTANT_METHOD, owner,
                           *signature);
}

asm_constant asm_method_handle(assembler *a)
{
    int kind = BC_REF_GET_FIELD +
               asm_keyword(a, bc_handle_words, "a kind of method handle, such as invokestatic or getfield");
    asm_signature unused;
    asm_constant member = kind <= BC_REF_PUT_STATIC
                              ? asm_field_ref(a)
                              : asm_method_ref(a, kind == BC_REF_INVOKE_INTERFACE, &unused);
    return asm_compound(a, BC_CONSTANT_METHOD_HANDLE, (uint16_t)kind, member);
}

/* Bootstrap methods are numbered in the order of first mention. */
uint16_t asm_bootstrap_named(assembler *a, bc_text name)
{
    asm_symbol *symbol = asm_symbol_named(a, &a->bootstraps, name);
    ASM_REQUIRE(a, a->bootstraps.names.count <= UINT16_MAX,
                "the class has more than 65535 bootstrap methods");
    return (uint16_t)(symbol - a->bootstraps.symbols);
}

static uint16_t use_bootstrap(assembler *a)
{
    bc_text name = asm_name(a, "the name of a .bootstrap");
    uint16_t number = asm_bootstrap_named(a, name);
    ASM_REQUIRE(a, !a->is_final_pass || a->bootstraps.symbols[number].is_defined,
                "no .bootstrap is named '%.*s'", BC_TEXT_ARGS(name));
    return number;
}

void asm_define_bootstrap(assembler *a, uint16_t number, asm_constant handle, const asm_list *arguments)
{
    asm_symbol *symbol = &a->bootstraps.symbols[number];
    *symbol = (asm_symbol){.is_defined = true};
    asm_put_index(a, &symbol->entry, handle);
    asm_put_list(a, &symbol->entry, arguments, 2);
}

void asm_bootstrap_directive(assembler *a)
{
    uint16_t number = asm_bootstrap_named(a, asm_name(a, "a name for the bootstrap method"));
    ASM_REQUIRE(a, a->is_final_pass || !a->bootstraps.symbols[number].is_defined,
                "this name is already taken");
    asm_constant handle = asm_method_handle(a);
    asm_list arguments = {0};
    while (asm_is_name(a->token))
        asm_put_index(a, asm_add_entry(a, &arguments), asm_loadable(a));
    asm_define_bootstrap(a, number, handle, &arguments);
}

asm_constant asm_call_site(assembler *a)
{
    asm_signature signature = asm_method_signature(a);
    bool is_in_place = a->token.kind == TOKEN_WORD && memchr(a->token.text.chars, '(', a->token.text.length);
    return member_constant(a, BC_CONSTANT_INVOKE_DYNAMIC,
                           is_in_place ? asm_soot_bootstrap(a) : use_bootstrap(a), signature);
}

/* A keyword with nothing after it is a class's name. */
static int constant_keyword(assembler *a)
{
    int word = a->token.kind == TOKEN_WORD ? bc_word_number(bc_constant_words, a->token.text) : -1;
    return word >= 0 && asm_is_name(asm_peek(a, 1)) ? word : -1;
}

static asm_constant read_loadable(assembler *a, unsigned *slots)
{
    int word = constant_keyword(a);
    *slots = word == BC_WORD_DOUBLE_BITS ? 2 : 1;
    if (word == BC_WORD_FLOAT_BITS || word == BC_WORD_DOUBLE_BITS)
        return asm_number(a, word == BC_WORD_FLOAT_BITS ? BC_CONSTANT_FLOAT : BC_CONSTANT_DOUBLE);
    if (a->token.kind == TOKEN_STRING)
        return asm_named(a, BC_CONSTANT_STRING, asm_advance(a).text);
    if (a->token.kind != TOKEN_WORD)
        asm_expected(a, "a number, a string or another constant");
    if (word >= 0)
        asm_advance(a);
    switch (word) {
    case BC_WORD_METHOD_TYPE:
        return asm_named(a, BC_CONSTANT_METHOD_TYPE, method_descriptor(a));
    case BC_WORD_METHOD_HANDLE:
        return asm_method_handle(a);
    case BC_WORD_DYNAMIC: {
        asm_signature signature = asm_field_signature(a);
        *slots = bc_descriptor_slots(signature.descriptor.chars[0]);
        return member_constant(a, BC_CONSTANT_DYNAMIC, use_bootstrap(a), signature);
    }
    default:
        return asm_class_name(a);
    }
}

asm_constant asm_loadable(assembler *a)
{
    unsigned slots;
    return asm_at_number(a) ? asm_number(a, asm_number_tag(a)) : read_loadable(a, &slots);
}

asm_constant asm_ldc_operand(assembler *a, unsigned slots)
{
    if (asm_at_number(a)) {
        bc_tag spelled = asm_number_tag(a);
        if (spelled == BC_CONSTANT_INTEGER || spelled == BC_CONSTANT_LONG)
            return asm_number(a, slots == 1 ? BC_CONSTANT_INTEGER : BC_CONSTANT_LONG);
        return asm_number(a, slots == 1 ? BC_CONSTANT_FLOAT : BC_CONSTANT_DOUBLE);
    }
    const char *start = a->token.start;
    unsigned found;
    asm_constant constant = read_loadable(a, &found);
    if (found != slots)
        ASM_FAIL(a, start, "expected a constant of %s: load this one with %s",
                 slots == 1 ? "one slot" : "two slots", slots == 1 ? "ldc2_w" : "ldc");
    return constant;
}
