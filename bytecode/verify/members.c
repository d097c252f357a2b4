/* Instructions that name a field or a method: their operands, the rules of construction, and the check
 * on protected members (JVMS 4.10.1.8). */
#include "bytecode/format/names.h"
#include "bytecode/verify/verifier.h"

static const bc_member *find_declared(bc_verifier *v, const bc_class *class, bc_member_ref ref)
{
    bool is_method = ref.descriptor.chars[0] == '(';
    const bc_member *members = is_method ? class->methods : class->fields;
    uint32_t count = is_method ? class->method_count : class->field_count;
    v->types.steps += count;
    for (uint32_t i = 0; i < count; i++)
        if (bc_text_equals(bc_utf8_at(class, members[i].name_index), ref.name) &&
            bc_text_equals(bc_utf8_at(class, members[i].descriptor_index), ref.descriptor))
            return &members[i];
    return NULL;
}

static bool names_superclass(bc_verifier *v, bc_member_ref ref)
{
    const bc_hierarchy *hierarchy = v->types.hierarchy;
    if (ref.class_index == v->types.class->this_index)
        return false;
    bc_text name = bc_class_name_at(v->types.class, ref.class_index);
    for (void *class = hierarchy->verified; (class = hierarchy->superclass(class)) != NULL;
         v->types.steps++) {
        const bc_class *file = hierarchy->file(class);
        if (bc_text_equals(bc_class_name_at(file, file->this_index), name))
            return true;
    }
    return false;
}

static bool is_protected_elsewhere(bc_verifier *v, bc_member_ref ref, bc_type owner)
{
    const bc_hierarchy *hierarchy = v->types.hierarchy;
    for (void *class = bc_type_load(&v->types, owner); class != NULL; class = hierarchy->superclass(class)) {
        const bc_member *member = find_declared(v, hierarchy->file(class), ref);
        if (member != NULL)
            return (member->access & BC_ACC_PROTECTED) &&
                   !hierarchy->share_package(class, hierarchy->verified);
        if (ref.name.chars[0] == '<')
            break; /* constructors are not inherited */
    }
    return false;
}

/* A protected member of a superclass in another package may be used only on this class's own instances. */
static void check_protected(bc_verifier *v, bc_member_ref ref, bc_type receiver)
{
    bc_types *types = &v->types;
    bc_type owner = bc_type_of_class_constant(types, ref.class_index);
    if (receiver == types->self || !names_superclass(v, ref) || !is_protected_elsewhere(v, ref, owner))
        return;
    if (bc_type_dimensions(receiver) > 0 && owner == BC_OBJECT && bc_text_is(ref.name, "clone"))
        return; /* an array's is public */
    BC_REQUIRE(v->guard, receiver != BC_OBJECT && bc_type_is_assignable(types, receiver, types->self),
               "The protected member %.*s cannot be used on %s", BC_TEXT_ARGS(ref.name),
               bc_type_describe(types, receiver));
}

/* A constructor may set its own class's fields before it calls super(). */
static bool pop_early_receiver(bc_verifier *v, bc_member_ref ref, bc_type owner)
{
    bc_state before = v->state;
    if (bc_pop_slot(v) == BC_UNINITIALIZED_THIS && owner == v->types.self &&
        find_declared(v, v->types.class, ref) != NULL)
        return true;
    v->state = before;
    return false;
}

void bc_execute_field_access(bc_verifier *v, const bc_instruction *instruction)
{
    bc_member_ref ref = bc_member_ref_at(v->types.class, (uint16_t)instruction->operand);
    bc_type owner = bc_type_of_class_constant(&v->types, ref.class_index);
    bc_type value = bc_type_of_descriptor(&v->types, ref.descriptor.chars);
    BC_REQUIRE(v->guard, bc_type_dimensions(owner) == 0, "An array has no fields");
    bool writes = instruction->opcode == BC_OP_putfield || instruction->opcode == BC_OP_putstatic;
    if (writes)
        bc_pop(v, value);
    if (instruction->opcode >= BC_OP_getfield && !(writes && pop_early_receiver(v, ref, owner)))
        check_protected(v, ref, bc_pop(v, owner));
    if (!writes)
        bc_push(v, value);
}

static bool is_direct_superclass(bc_verifier *v, bc_type type)
{
    uint16_t super_index = v->types.class->super_index;
    return super_index != 0 && type == bc_type_of_class_constant(&v->types, super_index);
}

static void construct(bc_verifier *v, bc_member_ref ref, bc_type owner)
{
    bc_type receiver = bc_pop(v, BC_TOP), created = v->types.self;
    bool fits;
    if (receiver == BC_UNINITIALIZED_THIS) {
        fits = owner == created || is_direct_superclass(v, owner);
        v->state.this_is_uninitialized = false;
    } else if (bc_type_kind(receiver) == BC_UNINITIALIZED) {
        created = bc_type_of_class_constant(
            &v->types, (uint16_t)v->flow->instructions[bc_type_payload(receiver)].operand);
        fits = owner == created;
        check_protected(v, ref, created);
    } else {
        bc_reject_operand(v, "an uninitialized object", receiver);
    }
    BC_REQUIRE(v->guard, fits, "A constructor of %s cannot initialize %s", bc_type_describe(&v->types, owner),
               bc_type_describe(&v->types, created));
    bc_state_initialize(v, receiver, created);
}

static bool may_call_specially(bc_verifier *v, bc_type owner, bool names_interface)
{
    bc_types *types = &v->types;
    if (owner == types->self || is_direct_superclass(v, owner))
        return true;
    types->steps += types->class->interface_count;
    for (uint32_t i = 0; i < types->class->interface_count; i++)
        if (owner == bc_type_of_class_constant(types, types->class->interfaces[i]))
            return true;
    return bc_type_is_assignable(types, types->self, owner) && !names_interface;
}

static void pop_receiver(bc_verifier *v, const bc_instruction *call, bc_member_ref ref)
{
    bc_type owner = bc_type_of_class_constant(&v->types, ref.class_index);
    if (ref.name.chars[0] == '<') {
        construct(v, ref, owner);
    } else if (call->opcode == BC_OP_invokespecial) {
        bool names_interface = bc_tag_at(v->types.class, call->operand) == BC_CONSTANT_INTERFACE_METHOD;
        BC_REQUIRE(v->guard, may_call_specially(v, owner, names_interface),
                   "invokespecial names %s, which is not this class, a superclass or a direct superinterface",
                   bc_type_describe(&v->types, owner));
        bc_pop(v, v->types.self);
    } else if (call->opcode == BC_OP_invokevirtual) {
        check_protected(v, ref, bc_pop(v, owner));
    } else {
        bc_pop(v, owner);
    }
}

void bc_execute_call(bc_verifier *v, const bc_instruction *instruction)
{
    bc_member_ref ref = bc_member_ref_at(v->types.class, (uint16_t)instruction->operand);
    bc_type parameters[BC_MAX_PARAMETER_SLOTS];
    uint32_t count = 0;
    const char *at = ref.descriptor.chars + 1;
    while (*at != ')')
        parameters[count++] = bc_type_read(&v->types, &at);
    v->types.steps += count;
    while (count > 0)
        bc_pop(v, parameters[--count]);
    if (bc_opcode_table[instruction->opcode].pop_count > 0)
        pop_receiver(v, instruction, ref);
    if (at[1] != 'V')
        bc_push(v, bc_type_of_descriptor(&v->types, at + 1));
}
