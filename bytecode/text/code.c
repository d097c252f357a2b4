/* A method's labels, limits and tables: everything in its Code attribute but the instructions. */
#include "bytecode/frames.h"
#include "bytecode/stackmap.h"
#include "bytecode/text/assembler.h"

/* No token can hold a zero byte. */
static const bc_text end_label = {"\0", 1};

static asm_symbol *find_label(assembler *a, bc_text name)
{
    bc_text method = {(const char *)&a->class.methods.count, sizeof a->class.methods.count};
    ASM_REQUIRE(a, a->class.place == BC_IN_METHOD, "labels belong inside a .method");
    return asm_symbol_named(a, &a->labels, bc_text_join(a->arena, method, name));
}

static void define_label(assembler *a, bc_text name)
{
    asm_symbol *label = find_label(a, name);
    ASM_REQUIRE(a, a->is_final_pass || !label->is_defined, "this method already has a label '%.*s'",
                BC_TEXT_ARGS(name));
    *label = (asm_symbol){.is_defined = true, .pc = a->class.code.bytes.length};
}

void asm_define_label(assembler *a)
{
    define_label(a, asm_advance(a).text);
    asm_advance(a);
}

uint16_t asm_label_named(assembler *a, bc_text name)
{
    const asm_symbol *label = find_label(a, name);
    ASM_REQUIRE(a, !a->is_final_pass || label->is_defined, "this method has no label '%.*s'",
                BC_TEXT_ARGS(name));
    return (uint16_t)label->pc;
}

uint16_t asm_label(assembler *a)
{
    if (a->is_final_pass && asm_at_number(a) && !find_label(a, a->token.text)->is_defined)
        return (uint16_t)asm_integer(a, 0, UINT16_MAX, "a label, or an offset");
    return asm_label_named(a, asm_name(a, "a label"));
}

void asm_use_locals(assembler *a, uint32_t count)
{
    ASM_REQUIRE(a, count <= UINT16_MAX, "a method can have at most 65535 locals");
    if (count > a->class.code.locals_used)
        a->class.code.locals_used = count;
}

void asm_add_line(assembler *a, uint32_t line)
{
    asm_buffer *entry = asm_add_entry(a, asm_attribute(a, "LineNumberTable"));
    asm_put(a, entry, a->class.code.bytes.length, 2);
    asm_put(a, entry, line, 2);
}

static void read_line(assembler *a)
{
    uint32_t line = (uint32_t)asm_integer(a, 0, INT32_MAX, "a line number");
    if (!a->source.numbers_lines)
        asm_add_line(a, line);
}

static void read_limit(assembler *a)
{
    static const char *const limits[] = {"stack", "locals", "vars", NULL};
    int32_t *limit = asm_keyword(a, limits, "'stack' or 'locals'") == 0 ? &a->class.code.max_stack
                                                                        : &a->class.code.max_locals;
    *limit = (int32_t)asm_integer(a, 0, UINT16_MAX, "a number of slots");
}

static void read_catch(assembler *a)
{
    asm_constant caught = bc_text_is(a->token.text, "all") && asm_accept(a, "all") ? 0 : asm_class_name(a);
    asm_buffer *entry = asm_add_entry(a, &a->class.code.handlers);
    for (const char *const *word = (const char *[]){"from", "to", "using", NULL}; *word != NULL; word++) {
        asm_expect(a, *word);
        asm_put(a, entry, asm_label(a), 2);
    }
    asm_put_index(a, entry, caught);
}

static void add_variable(assembler *a, const char *table, const uint16_t *range, asm_signature variable,
                         uint16_t local)
{
    asm_buffer *entry = asm_add_entry(a, asm_attribute(a, table));
    asm_put(a, entry, range[0], 2);
    asm_put(a, entry, (uint16_t)(range[1] - range[0]), 2);
    asm_put_index(a, entry, asm_utf8(a, variable.name));
    asm_put_index(a, entry, asm_utf8(a, variable.descriptor));
    asm_put(a, entry, local, 2);
}

/* A variable has a descriptor, a generic signature, or both. */
static void read_variable(assembler *a)
{
    uint16_t local = (uint16_t)asm_integer(a, 0, UINT16_MAX - 1, "a local");
    asm_expect(a, "is");
    bc_text name = asm_name(a, "the variable's name");
    bc_text descriptor = asm_is(a->token, "signature") ? (bc_text){0} : asm_field_descriptor(a);
    bc_text signature = asm_accept(a, "signature") ? asm_name(a, "a generic signature") : (bc_text){0};
    uint16_t range[] = {0, asm_label_named(a, end_label)};
    if (asm_accept(a, "from")) {
        range[0] = asm_label(a);
        asm_expect(a, "to");
        range[1] = asm_label(a);
    }
    asm_use_locals(a, local + (descriptor.chars != NULL ? bc_descriptor_slots(descriptor.chars[0]) : 1));
    if (descriptor.chars != NULL)
        add_variable(a, "LocalVariableTable", range, (asm_signature){name, descriptor}, local);
    if (signature.chars != NULL)
        add_variable(a, "LocalVariableTypeTable", range, (asm_signature){name, signature}, local);
}

static asm_list read_frame_items(assembler *a)
{
    asm_list items = {0};
    while (asm_is_name(a->token) && !(a->token.kind == TOKEN_WORD && bc_text_is(a->token.text, "stack"))) {
        int tag = a->token.kind == TOKEN_WORD ? bc_word_number(bc_item_words, a->token.text) : -1;
        if (tag >= 0)
            asm_advance(a);
        asm_buffer *item = asm_add_entry(a, &items);
        asm_put(a, item, tag >= 0 ? (unsigned)tag : BC_ITEM_OBJECT, 1);
        if (tag < 0 || tag == BC_ITEM_OBJECT)
            asm_put_index(a, item, asm_class_name(a));
        else if (tag == BC_ITEM_UNINITIALIZED)
            asm_put(a, item, asm_label(a), 2);
    }
    return items;
}

static void put_frame_header(assembler *a, asm_buffer *frame, unsigned kind, uint32_t delta)
{
    bool has_short_form =
        delta < BC_FRAME_ONE_ITEM && (kind == BC_FRAME_SAME_FAR || kind == BC_FRAME_ONE_ITEM_FAR);
    if (has_short_form)
        asm_put(a, frame, (kind == BC_FRAME_SAME_FAR ? BC_FRAME_SAME : BC_FRAME_ONE_ITEM) + delta, 1);
    else
        asm_put(a, frame, kind << 16 | delta, 3);
}

static void read_frame(assembler *a)
{
    enum { SAME, CHOP, APPEND, FULL };
    asm_code *code = &a->class.code;
    ASM_REQUIRE(a, (int32_t)code->bytes.length > code->last_frame_pc,
                "the next instruction already has a frame");
    uint32_t delta = code->bytes.length - (uint32_t)(code->last_frame_pc + 1);
    code->last_frame_pc = (int32_t)code->bytes.length;
    asm_buffer *frame = asm_add_entry(a, asm_attribute(a, "StackMapTable"));

    int form = asm_keyword(a, (const char *[]){"same", "chop", "append", "locals", NULL},
                           "'same', 'chop', 'append' or 'locals'");
    if (form == CHOP) {
        put_frame_header(a, frame, BC_FRAME_SAME_FAR - (unsigned)asm_integer(a, 1, 3, "a number of locals"),
                         delta);
        return;
    }
    asm_list items = read_frame_items(a);
    if (form == FULL) {
        put_frame_header(a, frame, BC_FRAME_FULL, delta);
        asm_put_list(a, frame, &items, 2);
        items = asm_accept(a, "stack") ? read_frame_items(a) : (asm_list){0};
        asm_put_list(a, frame, &items, 2);
        return;
    }
    ASM_REQUIRE(a, items.count <= (form == SAME ? 1U : 3U),
                "too many types for this form: use '.stack locals ... stack ...'");
    put_frame_header(
        a, frame, form == SAME && items.count == 1 ? BC_FRAME_ONE_ITEM_FAR : BC_FRAME_SAME_FAR + items.count,
        delta);
    asm_put_bytes(a, frame, items.bytes.data, items.bytes.length);
}

static void read_bytes(assembler *a)
{
    a->class.code.has_raw_bytes = true;
    do
        asm_put(a, &a->class.code.bytes, (uint64_t)asm_integer(a, INT8_MIN, UINT8_MAX, "a byte"), 1);
    while (asm_is_name(a->token));
}

bool asm_code_directive(assembler *a)
{
    static const struct {
        const char *name;
        void (*read)(assembler *);
    } directives[] = {{".line", read_line},    {".limit", read_limit}, {".catch", read_catch},
                      {".var", read_variable}, {".stack", read_frame}, {".bytes", read_bytes}};
    for (size_t i = 0; i < sizeof directives / sizeof *directives; i++) {
        if (asm_accept(a, directives[i].name)) {
            ASM_REQUIRE(a, a->class.place == BC_IN_METHOD, "this belongs inside a .method");
            directives[i].read(a);
            return true;
        }
    }
    return false;
}

void asm_begin_code(assembler *a, uint32_t parameter_slots)
{
    a->class.code =
        (asm_code){.max_stack = -1, .max_locals = -1, .locals_used = parameter_slots, .last_frame_pc = -1};
}

void asm_end_code(assembler *a)
{
    asm_class *class = &a->class;
    asm_code *code = &class->code;
    define_label(a, end_label);
    uint32_t earlier_methods = class->methods.count - 1;
    bool needs_stack = code->bytes.length > 0 && code->max_stack < 0;
    *BC_APPEND(a->arena, class->needs_stack, earlier_methods) =
        (asm_open_limit){needs_stack ? class->method_start : NULL, code->locals_used};
    if (code->bytes.length == 0)
        return;
    if (code->has_raw_bytes && (code->max_stack < 0 || code->max_locals < 0))
        ASM_FAIL(a, class->method_start,
                 "expected '.limit stack' and '.limit locals' in a method that uses .bytes");

    asm_buffer *out = &asm_attribute(a, "Code")->bytes;
    asm_put(a, out, needs_stack ? 0 : (uint32_t)code->max_stack, 2);
    asm_put(a, out, code->max_locals < 0 ? code->locals_used : (uint32_t)code->max_locals, 2);
    asm_put(a, out, code->bytes.length, 4);
    asm_put_bytes(a, out, code->bytes.data, code->bytes.length);
    asm_put_list(a, out, &code->handlers, 2);
    asm_put_attributes(a, out, &code->attributes);
}

/* Returns -1 if the code has no flow graph. */
static int32_t deepest_stack(const bc_class *class, const bc_member *method, uint16_t local_count,
                             bc_error *error)
{
    bc_arena scratch = {0};
    const bc_flow *flow = bc_flow_build(&scratch, class, method, error);
    if (flow != NULL)
        ((bc_flow *)flow)->code.max_locals = local_count; /* a stated limit may be too low */
    const bc_frames *frames = flow != NULL ? bc_frames_build(&scratch, flow) : NULL;
    int32_t deepest = -1;
    for (uint32_t i = 0; frames != NULL && i < flow->instruction_count; i++)
        deepest = bc_frames_depth(frames, i) > deepest ? bc_frames_depth(frames, i) : deepest;
    bc_arena_free(&scratch);
    return deepest;
}

void asm_work_out_stacks(assembler *a, asm_buffer file)
{
    enum { MAX_STACK_TO_CODE_BYTES = 8 };
    bc_error error;
    const bc_class *class = NULL;
    for (uint32_t i = 0; i < a->class.methods.count; i++) {
        asm_open_limit limit = a->class.needs_stack[i];
        if (limit.method_start == NULL)
            continue;
        class = class != NULL ? class
                              : bc_class_parse(a->arena, (bc_bytes){file.data, file.length}, true, &error);
        int32_t deepest = class != NULL
                              ? deepest_stack(class, &class->methods[i], (uint16_t)limit.locals_used, &error)
                              : -1;
        if (deepest < 0 || deepest > UINT16_MAX)
            ASM_FAIL(a, limit.method_start, "cannot work out '.limit stack': %s",
                     deepest < 0 ? error.message : "it is above 65535");
        uint8_t *max_stack =
            file.data + (bc_member_code(&class->methods[i]).bytes.data - file.data) - MAX_STACK_TO_CODE_BYTES;
        max_stack[0] = (uint8_t)(deepest >> 8);
        max_stack[1] = (uint8_t)deepest;
    }
}
