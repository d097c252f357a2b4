/* Reads the structure of a class file (JVMS 4.1) in one pass, copying no text and no code.
 *
 * Every length is checked here, trusted or not. What the parts may say is checked in format/. */
#include "bytecode/format/format.h"

typedef struct {
    bc_arena *arena;
    bc_class *class;
    bc_guard *guard;
} parser;

static void read_version(bc_reader *in, bc_class *class)
{
    enum { FIRST_WITH_PREVIEWS = 56 };
    uint32_t magic = bc_read_u32(in);
    BC_REQUIRE(in->guard, magic == 0xcafebabe, "Not a class file: it starts with 0x%08x, not 0xcafebabe",
               magic);
    unsigned minor = class->minor_version = bc_read_u16(in);
    unsigned major = class->major_version = bc_read_u16(in);

    in->guard->kind = BC_VERSION_ERROR;
    BC_REQUIRE(in->guard, major <= BC_NEWEST_VERSION,
               "Class file version %u.%u is for Java %u, and the newest that Tenure reads is Java %d", major,
               minor, major - BC_VERSION_OF_JAVA_0, BC_NEWEST_VERSION - BC_VERSION_OF_JAVA_0);
    bool has_previews = major >= FIRST_WITH_PREVIEWS;
    class->uses_preview = has_previews && minor == UINT16_MAX;
    BC_REQUIRE(in->guard, major >= BC_OLDEST_VERSION && (!has_previews || minor == 0 || class->uses_preview),
               "Class file version %u.%u does not exist", major, minor);
    in->guard->kind = BC_FORMAT_ERROR;
}

/* Returns how many indices the constant takes. */
static inline uint32_t read_operands(bc_reader *in, const uint8_t *file, bc_tag tag, uint32_t *operands)
{
    switch (tag) {
    case BC_CONSTANT_UTF8:
        operands[0] = (uint32_t)(bc_read(in, bc_read_u16(in)) - file);
        return 1;
    case BC_CONSTANT_LONG:
    case BC_CONSTANT_DOUBLE:
        operands[0] = bc_read_u32(in);
        operands[1] = bc_read_u32(in);
        return 2;
    case BC_CONSTANT_CLASS:
    case BC_CONSTANT_STRING:
    case BC_CONSTANT_METHOD_TYPE:
    case BC_CONSTANT_MODULE:
    case BC_CONSTANT_PACKAGE:
        operands[0] = (uint32_t)bc_read_u16(in) << 16;
        return 1;
    case BC_CONSTANT_METHOD_HANDLE:
        operands[0] = (uint32_t)bc_read_u8(in) << 16;
        operands[0] |= bc_read_u16(in);
        return 1;
    case BC_CONSTANT_INTEGER:
    case BC_CONSTANT_FLOAT:
    case BC_CONSTANT_FIELD:
    case BC_CONSTANT_METHOD:
    case BC_CONSTANT_INTERFACE_METHOD:
    case BC_CONSTANT_NAME_AND_TYPE:
    case BC_CONSTANT_DYNAMIC:
    case BC_CONSTANT_INVOKE_DYNAMIC:
        operands[0] = bc_read_u32(in);
        return 1;
    default:
        bc_reject(in->guard, "Unknown constant tag %u", tag);
    }
}

static void read_constants(const parser *p, bc_reader *in)
{
    uint32_t count = bc_read_u16(in), index = 1;
    /* The last constant may claim to take two indices. */
    uint32_t *operands = bc_arena_allocate(p->arena, (count + 1) * sizeof *operands + count);
    uint8_t *tags = (uint8_t *)(operands + count + 1);
    const uint8_t *file = p->class->texts[0];
    bc_reader local = *in; /* stays in registers */
    while (index < count) {
        bc_tag tag = tags[index] = bc_read_u8(&local);
        index += read_operands(&local, file, tag, &operands[index]);
    }
    *in = local;
    BC_REQUIRE(p->guard, index == count, "The constants do not fit a pool of size %u", count);
    p->class->tags = tags;
    p->class->operands = operands;
    p->class->constant_count = (uint16_t)count;
}

static bc_attributes read_attributes(const parser *p, bc_reader *in)
{
    bc_attributes attributes = {.count = bc_read_u16(in)};
    attributes.first = in->at;
    for (uint32_t i = 0; i < attributes.count; i++) {
        const uint8_t *header = bc_read(in, 6);
        BC_REQUIRE(p->guard, bc_tag_at(p->class, bc_u16(header)) == BC_CONSTANT_UTF8,
                   "Constant %u cannot be an attribute's name", bc_u16(header));
        bc_read(in, bc_u32(header + 2));
    }
    return attributes;
}

static void check_code(const parser *p, bc_bytes attribute)
{
    bc_reader in = bc_reader_of(attribute, p->guard, "Code attribute");
    bc_read(&in, 2 * sizeof(uint16_t)); /* the limits */
    uint32_t length = bc_read_u32(&in);
    BC_REQUIRE(p->guard, length > 0 && length <= UINT16_MAX,
               "A method's code must have 1 to 65535 bytes, not %u", length);
    bc_read(&in, length);
    bc_read(&in, (size_t)bc_read_u16(&in) * 8); /* the handlers */
    read_attributes(p, &in);
    bc_read_end(&in);
}

/* Gives a bc_member's code_number. */
static uint16_t find_code(const parser *p, bc_attributes rest)
{
    bc_text name;
    bc_bytes body;
    for (uint16_t number = 1; bc_attribute_next(p->class, &rest, &name, &body); number++) {
        if (bc_text_is(name, "Code")) {
            check_code(p, body);
            return number;
        }
    }
    return 0;
}

typedef enum { FIELDS, METHODS, COMPONENTS } member_kind;

static const bc_member *read_members(const parser *p, bc_reader *in, member_kind kind, uint16_t *count)
{
    *count = bc_read_u16(in);
    bc_member *members = BC_NEW(p->arena, bc_member, *count);
    for (bc_member *member = members; member < members + *count; member++) {
        member->access = kind == COMPONENTS ? 0 : bc_read_u16(in);
        member->name_index = bc_read_u16(in);
        member->descriptor_index = bc_read_u16(in);
        member->attributes = in->at;
        bc_attributes attributes = read_attributes(p, in);
        member->code_number = kind == METHODS ? find_code(p, attributes) : 0;
    }
    return members;
}

static void read_interfaces(const parser *p, bc_reader *in)
{
    uint16_t count = p->class->interface_count = bc_read_u16(in);
    uint16_t *interfaces = BC_NEW(p->arena, uint16_t, count);
    for (uint32_t i = 0; i < count; i++)
        interfaces[i] = bc_read_u16(in);
    p->class->interfaces = interfaces;
}

static void read_bootstraps(const parser *p, bc_bytes attribute)
{
    bc_reader in = bc_reader_of(attribute, p->guard, "BootstrapMethods attribute");
    uint16_t count = p->class->bootstrap_count = bc_read_u16(&in);
    const uint8_t **bootstraps = BC_NEW(p->arena, const uint8_t *, count);
    for (uint32_t i = 0; i < count; i++) {
        bootstraps[i] = bc_read(&in, 4);
        bc_read(&in, (size_t)bc_u16(bootstraps[i] + 2) * 2);
    }
    bc_read_end(&in);
    p->class->bootstraps = bootstraps;
}

static void read_class_attributes(const parser *p, bc_reader *in)
{
    bc_class *class = p->class;
    class->attributes = read_attributes(p, in);
    bc_bytes bootstraps = bc_attribute_find(class, class->attributes, "BootstrapMethods");
    if (bootstraps.data != NULL)
        read_bootstraps(p, bootstraps);
    bc_bytes record = bc_attribute_find(class, class->attributes, "Record");
    if (record.data != NULL) {
        bc_reader components = bc_reader_of(record, p->guard, "Record attribute");
        class->components = read_members(p, &components, COMPONENTS, &class->component_count);
        bc_read_end(&components);
    }
}

static bc_class *read_class(bc_arena *arena, bc_bytes file, bc_guard *guard)
{
    bc_class *class = BC_NEW(arena, bc_class, 1);
    const parser p = {arena, class, guard};
    bc_reader in = bc_reader_of(file, guard, "class file");
    BC_REQUIRE(guard, file.length < BC_SHARED_TEXT, "A class file cannot have %u bytes", file.length);
    class->texts[0] = file.data;
    read_version(&in, class);
    read_constants(&p, &in);
    class->access = bc_read_u16(&in);
    class->this_index = bc_read_u16(&in);
    class->super_index = bc_read_u16(&in);
    read_interfaces(&p, &in);
    class->fields = read_members(&p, &in, FIELDS, &class->field_count);
    class->methods = read_members(&p, &in, METHODS, &class->method_count);
    read_class_attributes(&p, &in);
    bc_read_end(&in);
    return class;
}

/* Without scratch memory, checks only the structure. */
static const bc_class *parse(bc_arena *arena, bc_bytes file, bc_arena *scratch, bc_error *error)
{
    bc_guard guard;
    bc_guard_init(&guard, error, BC_FORMAT_ERROR);
    if (setjmp(guard.exit))
        return NULL;
    bc_class *class = read_class(arena, file, &guard);
    if (scratch != NULL)
        bc_check_class(class, scratch, &guard);
    return class;
}

const bc_class *bc_class_parse(bc_arena *arena, bc_bytes file, bool trusted, bc_error *error)
{
    bc_arena scratch = {0};
    const bc_class *class = parse(arena, file, trusted ? NULL : &scratch, error);
    bc_arena_free(&scratch);
    return class;
}
