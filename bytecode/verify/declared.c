/* The frames that a method declares: the first by its descriptor, the rest in its StackMapTable. */
#include "bytecode/stackmap.h"
#include "bytecode/verify/verifier.h"

/* Each frame is an edit of the one before, made on the verifier's current state. */
typedef struct {
    bc_verifier *v;
    uint32_t local_count; /* in slots */
    uint32_t this_count;  /* locals that hold uninitialized this */
} builder;

static void append_local(builder *b, bc_type type)
{
    uint32_t local = b->local_count;
    b->local_count += 1 + bc_type_is_wide(type);
    BC_REQUIRE(b->v->guard, b->local_count <= b->v->flow->code.max_locals,
               "A stack map frame has too many locals");
    bc_local_set(b->v, local, type);
    b->this_count += type == BC_UNINITIALIZED_THIS;
}

static void chop_local(builder *b)
{
    BC_REQUIRE(b->v->guard, b->local_count > 0, "A stack map frame drops more locals than there are");
    bc_type last = bc_local_get(b->v, b->local_count - 1);
    bc_local_set(b->v, b->local_count - 1, BC_TOP);
    b->local_count -= 1 + (last == BC_SECOND_HALF);
    b->this_count -= last == BC_UNINITIALIZED_THIS;
}

static void append_parameters(builder *b)
{
    bc_types *types = &b->v->types;
    const bc_member *method = b->v->flow->method;
    if (!(method->access & BC_ACC_STATIC)) {
        bool constructs = bc_text_is(bc_utf8_at(types->class, method->name_index), "<init>") &&
                          types->class->super_index != 0;
        append_local(b, constructs ? BC_UNINITIALIZED_THIS : types->self);
    }
    for (const char *at = bc_utf8_at(types->class, method->descriptor_index).chars + 1; *at != ')';)
        append_local(b, bc_type_read(types, &at));
    b->v->state.this_is_uninitialized = b->this_count > 0;
}

static bc_type type_of_item(bc_verifier *v, bc_item item)
{
    static const bc_type plain[] = {
        BC_TOP, BC_INT, BC_FLOAT, BC_DOUBLE, BC_LONG, BC_NULL, BC_UNINITIALIZED_THIS};
    if (item.tag < BC_ITEM_OBJECT)
        return plain[item.tag];
    if (item.tag == BC_ITEM_OBJECT) {
        BC_REQUIRE(v->guard, bc_tag_at(v->types.class, item.operand) == BC_CONSTANT_CLASS,
                   "Constant %u in a stack map frame is no class", item.operand);
        return bc_type_of_class_constant(&v->types, item.operand);
    }
    int32_t creator = bc_flow_index_at(v->flow, item.operand);
    BC_REQUIRE(v->guard, creator >= 0 && v->flow->instructions[creator].opcode == BC_OP_new,
               "A stack map frame expects a `new` at offset %u", item.operand);
    return bc_type_make(BC_UNINITIALIZED, (uint32_t)creator);
}

/* Rewrites only the locals that differ from the previous frame's, so that the two share the rest. */
static void apply_locals(builder *b, bc_stack_map *map)
{
    uint32_t old_count = b->local_count;
    if (map->is_full)
        b->local_count = b->this_count = 0;
    for (uint32_t i = 0; i < map->chopped; i++)
        chop_local(b);
    while (map->locals.count > 0)
        append_local(b, type_of_item(b->v, bc_item_next(&map->locals)));
    for (uint32_t local = b->local_count; local < old_count; local++)
        bc_local_set(b->v, local, BC_TOP);
}

static void declare_frame(builder *b, bc_stack_map *map)
{
    bc_verifier *v = b->v;
    v->guard->pc = map->pc;
    apply_locals(b, map);
    v->state =
        (bc_state){.locals = v->state.locals, .this_is_uninitialized = b->this_count > 0, .is_set = true};
    while (map->stack.count > 0) {
        bc_type type = type_of_item(v, bc_item_next(&map->stack));
        bc_push(v, type);
        v->state.this_is_uninitialized |= type == BC_UNINITIALIZED_THIS;
    }
    int32_t instruction = bc_flow_index_at(v->flow, (uint32_t)map->pc);
    if (instruction < 0) {
        v->guard->kind = BC_VERIFY_ERROR;
        bc_reject(v->guard, "A stack map frame is not at the start of an instruction");
    }
    v->entries[instruction] = v->state;
    bc_check_budget(v);
}

static void check_variable_ranges(const bc_verifier *v)
{
    const bc_code *code = &v->flow->code;
    bc_bytes table = bc_attribute_find(v->types.class, code->attributes, "LocalVariableTable");
    for (uint32_t at = 2; at < table.length; at += 10) {
        uint32_t start_pc = bc_u16(table.data + at), end_pc = start_pc + bc_u16(table.data + at + 2);
        BC_REQUIRE(v->guard,
                   bc_flow_index_at(v->flow, start_pc) >= 0 &&
                       (end_pc == code->bytes.length || bc_flow_index_at(v->flow, end_pc) >= 0),
                   "A local variable's range cuts an instruction");
    }
}

void bc_declare_frames(bc_verifier *v)
{
    builder b = {.v = v};
    bc_state_reset(v);
    append_parameters(&b);
    if (v->infers)
        return;
    bc_state initial = v->state;
    v->guard->kind = BC_FORMAT_ERROR;
    check_variable_ranges(v);
    for (bc_stack_map map = bc_stack_map_open(v->types.class, &v->flow->code, v->guard);
         bc_stack_map_next(&map);)
        declare_frame(&b, &map);
    v->guard->kind = BC_VERIFY_ERROR;
    v->state = initial;
}
