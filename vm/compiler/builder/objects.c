/* The instructions on objects: fields, elements, allocation and tests of types. */
#include "vm/compiler/builder/builder.h"
#include "vm/interp/trivial.h"
#include "vm/objects/object.h"

ir_node *array_length(builder *b, ir_node *array)
{
    const gc_object *known = constant_object(b, array);
    if (known && class_of(known)->component)
        return int_constant(b, (int32_t)gc_array_length(known));
    return array->op == IR_new_array ? array->inputs[0]
                                     : load_immutable(b, 'I', array, GC_ARRAY_LENGTH_OFFSET);
}

ir_node *class_address(builder *b, ir_node *object)
{
    vm_class *class = exact_class_of(b, object);
    return class ? address_constant(b, class) : pure(b, IR_class_of, IR_LONG, object, NULL);
}

/* ---- Fields ---- */

static vm_value load_referent(vm_thread *thread, vm_value *arguments)
{
    return VM_REF(
        gc_load_referent(thread->mutator, &FIELD(gc_ref, arguments[0].ref, JAVA_REFERENCE, "referent")));
}

/* A constructor may yet set a final field, or have read it as zero. */
static bool is_in_constructor(const builder *b, const vm_class *class)
{
    for (const scope *s = b->scope; s; s = s->caller)
        if (s->plan->method->owner == class && s->plan->method->name[0] == '<')
            return true;
    return false;
}

ir_node *load_field(builder *b, const vm_field *field, ir_node *object)
{
    ir_access access = field_access(field);
    if (field_is_referent(field)) {
        if (vm_collector()->barrier & GC_BARRIER_SNAPSHOT)
            return call_runtime(b, load_referent, IR_REF, IR_INPUTS(object));
        access.is_ordered = true; /* any collection may clear it */
        return add_access(b, IR_load, access, object, NULL, NULL, NULL);
    }
    ir_node *known = constant_field(b, field, object);
    if (known)
        return known;
    if (is_trusted_final(b, field) && !is_in_constructor(b, field->owner))
        access.alias = IR_ALIAS_IMMUTABLE;
    return declared_as(b, load(b, access, object, NULL), field->descriptor, field->owner);
}

void store_field(builder *b, const vm_field *field, ir_node *object, ir_node *value)
{
    ir_access access = field_access(field);
    if (field->type == 'Z')
        value = narrow(b, 'Z', value);
    store(b, access, object, NULL, value);
    if (access.is_ordered)
        add_fence(b, true);
    else if (is_trusted_final(b, field))
        note_immutable(b, access, object, value);
}

void build_field_access(builder *b)
{
    bc_opcode opcode = instruction_of(b)->opcode;
    const vm_field *field = resolved(b, (uint32_t)instruction_of(b)->operand);
    ir_node *value = opcode == BC_OP_putfield || opcode == BC_OP_putstatic ? pop(b) : NULL;
    ir_node *object = field->access & BC_ACC_STATIC ? object_constant(b, field->owner->mirror) : pop(b);
    check_null(b, object);
    if (value)
        store_field(b, field, object, value);
    else
        push(b, load_field(b, field, object));
}

/* ---- Elements ---- */

static ir_node *constant_element(builder *b, char type, const ir_node *array, const ir_node *index)
{
    gc_object *known = constant_object(b, array);
    if (!known || !ir_is_constant(index) || !facts_of(b, array).is_stable || !class_of(known)->component ||
        class_of(known)->component->type != type || (uint32_t)index->constant.i >= gc_array_length(known))
        return NULL;
    ir_node *element = constant_at(b, array_element_address(known, (uint32_t)index->constant.i), type);
    if (ir_is_zero(element))
        return NULL;
    keep_constant(b, element, NULL);
    return class_of(known)->component->component ? learn(b, element, (ir_fact){.is_stable = true}) : element;
}

static ir_node *load_element(builder *b, char type, ir_node *array, ir_node *index)
{
    ir_node *element = constant_element(b, type, array, index) ?: load(b, element_access(type), array, index);
    const vm_class *class = type == 'L' && !ir_is_constant(element) ? facts_of(b, array).class : NULL;
    return class && class->component
               ? learn(b, element, (ir_fact){.block = b->block, .class = class->component})
               : element;
}

/* bastore serves arrays of booleans too, and keeps only the lowest bit for them. */
static ir_node *byte_to_store(builder *b, ir_node *array, ir_node *value)
{
    if (upper_bound(value) <= 1)
        return value;
    if (is_known_instance(b, array, vm.primitive_arrays['Z']))
        return narrow(b, 'Z', value);
    condition holds_bytes = class_test(IR_INSTANCE, array, vm.primitive_arrays['B']);
    if (!has_failed(b, FAILED_GUESS)) {
        guard(b, holds_bytes, FAILED_GUESS);
        return value;
    }
    path *booleans = NULL, *values = NULL;
    branch(b, holds_bytes, 0.5, &booleans);
    suspend_with(b, &values, value);
    if (booleans) {
        resume(b, booleans);
        suspend_with(b, &values, narrow(b, 'Z', value));
    }
    return join(b, values);
}

void build_element_access(builder *b)
{
    static const char types[] = "IJFDLBCS"; /* in the order of the opcodes */
    bc_opcode opcode = instruction_of(b)->opcode;
    ir_node *value = opcode >= BC_OP_iastore ? pop(b) : NULL, *index = pop(b), *array = pop(b);
    char type = types[opcode - (value ? BC_OP_iastore : BC_OP_iaload)];
    check_null(b, array);
    check_index(b, array, index);
    if (!value) {
        push(b, load_element(b, type, array, index));
        return;
    }
    if (type == 'L')
        check_store(b, array, value);
    store(b, element_access(type), array, index, type == 'B' ? byte_to_store(b, array, value) : value);
}

/* ---- Allocation ---- */

enum { MOST_INLINE_ROWS = 8 };

static ir_node *as_new(builder *b, ir_node *object, vm_class *class)
{
    return learn(b, object, (ir_fact){.class = class, .is_exact = true, .is_non_null = true});
}

ir_node *allocate(builder *b, vm_class *class, ir_node *length)
{
    ir_node *object = add_with_state(b, length ? IR_new_array : IR_new, IR_REF, length != NULL, &length);
    object->class = class;
    return as_new(b, object, class);
}

/* The arguments are the class, the number of dimensions, and the lengths. */
static vm_value allocate_nested(vm_thread *thread, vm_value *arguments)
{
    int32_t lengths[UINT8_MAX], dimensions = arguments[1].i;
    for (int32_t i = 0; i < dimensions; i++)
        lengths[i] = arguments[2 + i].i;
    return VM_REF(array_new_nested(thread, (vm_class *)arguments[0].bits, lengths, (uint32_t)dimensions));
}

/* A matrix of a few rows is allocated inline, a row at a time. Otherwise NULL. */
static ir_node *allocate_rows(builder *b, vm_class *class, const ir_node *row_count, ir_node *row_length)
{
    int32_t count = ir_is_constant(row_count) ? row_count->constant.i : 0;
    if (count < 1 || count > MOST_INLINE_ROWS)
        return NULL;
    ir_node *rows[MOST_INLINE_ROWS];
    for (int32_t i = 0; i < count; i++)
        rows[i] = allocate(b, class->component, row_length);
    ir_node *matrix = allocate(b, class, int_constant(b, count));
    for (int32_t i = 0; i < count; i++)
        store(b, element_access('L'), matrix, int_constant(b, i), rows[i]);
    return matrix;
}

void build_allocation(builder *b)
{
    const bc_instruction *instruction = instruction_of(b);
    vm_class *class = class_to_allocate(words_of(b));
    if (instruction->opcode != BC_OP_multianewarray) {
        push(b, allocate(b, class, class->component ? pop(b) : NULL));
        return;
    }
    if (2 + instruction->extra > MOST_ARGUMENTS) {
        exit_before(b);
        return;
    }
    ir_node *arguments[MOST_ARGUMENTS] = {address_constant(b, class), int_constant(b, instruction->extra)};
    for (int32_t i = instruction->extra; i-- > 0;)
        arguments[2 + i] = pop(b);
    ir_node *array = instruction->extra == 2 ? allocate_rows(b, class, arguments[2], arguments[3]) : NULL;
    uint32_t argument_count = 2 + (uint32_t)instruction->extra;
    push(b, array ?: as_new(b, call_runtime(b, allocate_nested, IR_REF, argument_count, arguments), class));
}

/* An object with a finalizer is left to the interpreter, which registers it. */
void construct_object(builder *b, ir_node *object)
{
    ir_fact fact = facts_of(b, object);
    if (fact.class && !fact.class->has_finalizer &&
        (fact.is_exact || rely_on(b, &fact.class->has_no_finalizer_below)))
        return;
    ir_node *has_finalizer =
        load_immutable(b, 'Z', class_address(b, object), offsetof(vm_class, has_finalizer));
    guard(b, compare(IR_EQ, has_finalizer, int_constant(b, 0)), FAILED_NOTHING);
}

/* A test that has seen only null has not resolved its class. */
void build_type_test(builder *b)
{
    bool is_cast = instruction_of(b)->opcode == BC_OP_checkcast;
    vm_class *class = resolved(b, (uint32_t)instruction_of(b)->operand);
    ir_node *object = pop(b);
    if (!class)
        guard(b, compare(IR_EQ, object, null_constant(b)), FAILED_PROFILE);
    else if (is_cast)
        check_cast(b, object, class);

    if (is_cast)
        push(b, object);
    else if (class)
        push_condition(b, class_test(IR_INSTANCE, object, class));
    else
        push(b, int_constant(b, 0));
}
