/* The assembler's outer loop: one statement a line, and the declarations of the class and its members. */
#include "bytecode/text/assembler.h"

/* The newest version that needs no stack maps. */
enum { DEFAULT_VERSION = 49 };

static asm_list *list_for(asm_class *class, unsigned place)
{
    return place == BC_IN_FIELD    ? &class->fields
           : place == BC_IN_METHOD ? &class->methods
                                   : &class->components;
}

static void close_member(assembler *a)
{
    asm_class *class = &a->class;
    if (class->place != BC_IN_CLASS)
        asm_put_attributes(a, &list_for(class, class->place)->bytes, &class->member_attributes);
    class->place = BC_IN_CLASS;
}

static void require_method_ended(assembler *a)
{
    if (a->class.place == BC_IN_METHOD && !a->class.method_has_ended)
        ASM_FAIL(a, a->class.method_start, "expected '.end method' to close this method");
}

static asm_signature open_member(assembler *a, unsigned place, uint16_t *access)
{
    asm_class *class = &a->class;
    require_method_ended(a);
    close_member(a);
    class->method_start = a->previous.start;
    asm_buffer *header = asm_add_entry(a, list_for(class, place));
    if (place != BC_IN_COMPONENT)
        asm_put(a, header, *access = asm_flags(a, place == BC_IN_FIELD ? 2 : 1), 2);
    asm_signature signature = place == BC_IN_METHOD ? asm_method_signature(a) : asm_field_signature(a);
    asm_put_index(a, header, asm_utf8(a, signature.name));
    asm_put_index(a, header, asm_utf8(a, signature.descriptor));
    class->place = place;
    class->method_has_ended = false;
    class->member_attributes = (asm_attributes){0};
    return signature;
}

static asm_constant read_field_value(assembler *a, bc_text descriptor)
{
    bc_tag tag = bc_tag_for_value(descriptor);
    ASM_REQUIRE(a, tag != BC_CONSTANT_UNUSED, "only a primitive or String field can have a value");
    if (tag != BC_CONSTANT_STRING)
        return asm_number(a, tag);
    asm_expect_kind(a, TOKEN_STRING, "a string in quotes");
    return asm_named(a, tag, a->previous.text);
}

static void read_field(assembler *a)
{
    uint16_t access;
    bc_text descriptor = open_member(a, BC_IN_FIELD, &access).descriptor;
    if (asm_accept(a, "signature"))
        asm_read_attribute(a, bc_attribute_kind_named("Signature"), BC_IN_FIELD);
    if (a->token.kind == TOKEN_EQUALS) {
        asm_advance(a);
        asm_put_index(a, &asm_attribute(a, "ConstantValue")->bytes, read_field_value(a, descriptor));
    }
    if (asm_accept(a, ".synthetic"))
        asm_attribute(a, "Synthetic");
}

static void read_method(assembler *a)
{
    uint16_t access;
    bc_text descriptor = open_member(a, BC_IN_METHOD, &access).descriptor;
    asm_begin_code(a, bc_parameter_slots(descriptor.chars, NULL) + !(access & BC_ACC_STATIC));
}

static void read_record(assembler *a)
{
    asm_attribute(a, "Record");
}

static void read_component(assembler *a)
{
    read_record(a);
    open_member(a, BC_IN_COMPONENT, NULL);
}

static void read_end(assembler *a)
{
    static const unsigned places[] = {BC_IN_METHOD, BC_IN_FIELD, BC_IN_COMPONENT, BC_IN_CLASS};
    unsigned place =
        places[asm_keyword(a, (const char *[]){"method", "field", "component", "class", NULL}, "'method'")];
    ASM_REQUIRE(a, place == BC_IN_CLASS || place == a->class.place, "there is none open to end");
    if (place == BC_IN_METHOD) {
        asm_end_code(a);
        a->class.method_has_ended = true;
        asm_end_line(a);
        /* Soot's Jasmin puts these after the method. */
        while (asm_is(a->token, ".method_attribute") && asm_soot_directive(a))
            asm_end_line(a);
    }
    require_method_ended(a);
    close_member(a);
}

static void read_class(assembler *a)
{
    asm_class *class = &a->class;
    ASM_REQUIRE(a, class->name == 0, "a file holds one class, and this one already has its .class");
    class->access = asm_is(a->previous, ".interface") ? BC_ACC_INTERFACE | BC_ACC_ABSTRACT : 0;
    class->access |= asm_flags(a, 1);
    if (!(class->access & (BC_ACC_INTERFACE | BC_ACC_MODULE)))
        class->access |= BC_ACC_SUPER;
    ASM_REQUIRE(a, a->token.text.length == 0 || a->token.text.chars[0] != '[', "an array cannot be declared");
    class->name = asm_class_name(a);
}

static void read_super(assembler *a)
{
    ASM_REQUIRE(a, a->class.super == 0 && !a->class.has_no_super, "the class already has a superclass");
    a->class.has_no_super = asm_is(a->previous, ".no_super");
    a->class.super = a->class.has_no_super ? 0 : asm_class_name(a);
}

static void read_implements(assembler *a)
{
    asm_put_index(a, asm_add_entry(a, &a->class.interfaces), asm_class_name(a));
}

static void read_no_source(assembler *a)
{
    a->class.has_no_source = true;
}

static void read_version(assembler *a)
{
    char text[16] = {0}, excess;
    unsigned major = 0, minor = 0;
    if (a->token.kind == TOKEN_WORD && a->token.text.length < sizeof text)
        memcpy(text, a->token.text.chars, a->token.text.length);
    int parts =
        text[strspn(text, "0123456789.")] == '\0' ? sscanf(text, "%5u.%5u%c", &major, &minor, &excess) : 0;
    if (parts < 1 || parts > 2 || major > UINT16_MAX || minor > UINT16_MAX)
        asm_expected(a, "a class file version such as 61.0");
    asm_advance(a);
    a->class.major_version = (uint16_t)major;
    a->class.minor_version = (uint16_t)minor;
}

/* Jasmin reads .set and never uses what it sets. */
static void read_set(assembler *a)
{
    asm_name(a, "a name");
    asm_name(a, "a value");
}

static void read_directive(assembler *a)
{
    static const struct {
        const char *name;
        void (*read)(assembler *);
    } directives[] = {
        {".method", read_method},
        {".end", read_end},
        {".field", read_field},
        {".class", read_class},
        {".interface", read_class},
        {".super", read_super},
        {".no_super", read_super},
        {".implements", read_implements},
        {".bytecode", read_version},
        {".no_source", read_no_source},
        {".record", read_record},
        {".component", read_component},
        {".bootstrap", asm_bootstrap_directive},
        {".set", read_set},
    };
    if (asm_code_directive(a))
        return;
    for (size_t i = 0; i < sizeof directives / sizeof *directives; i++) {
        if (asm_accept(a, directives[i].name)) {
            directives[i].read(a);
            return;
        }
    }
    if (!asm_attribute_directive(a) && !asm_soot_directive(a))
        asm_expected(a, "a directive such as .class, .field, .method or .limit");
}

static void read_statement(assembler *a)
{
    const char *start = a->token.start;
    if (a->token.kind == TOKEN_WORD && asm_peek(a, 1).kind == TOKEN_COLON) {
        asm_define_label(a);
        if (asm_is_name(a->token))
            return; /* an instruction may share the line */
    } else if (a->token.kind == TOKEN_WORD && a->token.text.chars[0] == '.') {
        bool ends_method = asm_is(a->token, ".end") && asm_is(asm_peek(a, 1), "method");
        read_directive(a);
        if (ends_method)
            return; /* it has read on past its line */
    } else {
        asm_instruction(a);
        if (a->class.code.is_wide && asm_is_name(a->token))
            return;
    }
    if (a->class.code.bytes.length > UINT16_MAX)
        ASM_FAIL(a, start, "the method's code grows past 65535 bytes here");
    asm_end_line(a);
}

static void add_implied_parts(assembler *a)
{
    asm_class *class = &a->class;
    if (class->super == 0 && !class->has_no_super)
        class->super = asm_named(a, BC_CONSTANT_CLASS, bc_text_of("java/lang/Object"));
    const bc_attribute_kind *source = bc_attribute_kind_named("SourceFile");
    bc_text file_name =
        a->source.file_name != NULL ? asm_modified_utf8(a, a->source.file_name) : (bc_text){0};
    if (file_name.chars != NULL && !class->has_no_source &&
        class->attributes.known[source - bc_attribute_kinds].bytes.length == 0)
        asm_put_index(a, &asm_attribute(a, source->name)->bytes, asm_utf8(a, file_name));
    if (class->components.count > 0)
        *asm_attribute(a, "Record") = class->components;
    for (uint32_t i = 0; i < a->bootstraps.names.count; i++) {
        asm_buffer entry = a->bootstraps.symbols[i].entry;
        asm_put_bytes(a, asm_add_entry(a, asm_attribute(a, "BootstrapMethods")), entry.data, entry.length);
    }
}

/* Returns all of the class file that follows the constant pool. */
static asm_buffer run_pass(assembler *a)
{
    asm_class *class = &a->class;
    *class = (asm_class){.place = BC_IN_CLASS};
    for (asm_rewind(a); a->token.kind != TOKEN_FILE_END;)
        read_statement(a);
    require_method_ended(a);
    close_member(a);
    if (class->name == 0)
        ASM_FAIL(a, a->source.text.chars, "expected a .class or .interface directive in the file");
    add_implied_parts(a);

    asm_buffer body = {0};
    asm_put(a, &body, class->access, 2);
    asm_put_index(a, &body, class->name);
    asm_put_index(a, &body, class->super);
    asm_put_list(a, &body, &class->interfaces, 2);
    asm_put_list(a, &body, &class->fields, 2);
    asm_put_list(a, &body, &class->methods, 2);
    asm_put_attributes(a, &body, &class->attributes);
    return body;
}

static bc_assembly assemble(assembler *a)
{
    bc_text text = a->source.text;
    if (text.length > BC_MAX_SOURCE_BYTES)
        ASM_FAIL(a, text.chars, "the file is larger than the limit of %d MiB", BC_MAX_SOURCE_BYTES >> 20);
    if (text.length >= 2 && (memchr(text.chars, 0, 2) || (uint8_t)text.chars[0] >= 0xfe))
        ASM_FAIL(a, text.chars, "expected UTF-8 text, but this looks like UTF-16: save the file as UTF-8");
    run_pass(a);
    asm_number_pool(a);
    a->is_final_pass = true;
    asm_buffer body = run_pass(a), file = {0};
    asm_put(a, &file, 0xcafebabe, 4);
    asm_put(a, &file, a->class.minor_version, 2);
    asm_put(a, &file, a->class.major_version != 0 ? a->class.major_version : a->needed_version, 2);
    asm_put_pool(a, &file);
    asm_put_bytes(a, &file, body.data, body.length);
    asm_work_out_stacks(a, file);
    return (bc_assembly){.file = {file.data, file.length}, .class_name = asm_name_in(a, a->class.name)};
}

static bc_assembly locate_error(const assembler *a)
{
    const char *at = a->source.text.chars, *end = at + a->source.text.length, *line_start = at;
    bc_assembly failure = {.line = 1, .column = 1};
    for (; at < a->error_at; at++) {
        failure.column += (*at & 0xc0) != 0x80;
        if (*at == '\n' || (*at == '\r' && (at + 1 == end || at[1] != '\n'))) {
            failure = (bc_assembly){.line = failure.line + 1, .column = 1};
            line_start = at + 1;
        }
    }
    while (at < end && *at != '\n' && *at != '\r')
        at++;
    failure.line_text = (bc_text){line_start, (uint32_t)(at - line_start)};
    return failure;
}

bc_assembly bc_assemble(bc_arena *arena, bc_source source, bc_error *error)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    assembler *a = BC_NEW(arena, assembler, 1);
    a->source = source;
    a->needed_version = DEFAULT_VERSION;
    if (source.text.length >= 3 && memcmp(source.text.chars, byte_order_mark, 3) == 0)
        a->source.text = (bc_text){source.text.chars + 3, source.text.length - 3};
    a->arena = a->pool.keys.arena = a->labels.names.arena = a->bootstraps.names.arena = arena;
    bc_guard_init(&a->guard, error, BC_SYNTAX_ERROR);
    if (setjmp(a->guard.exit))
        return locate_error(a);
    return assemble(a);
}
