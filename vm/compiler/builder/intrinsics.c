/* Methods of the class library that are built as a few nodes, where the optimiser can see into them. Most
 * have an intrinsic in C too, so the interpreter has no profile of their bytecode. That one does the rarer
 * cases. */
#include "vm/compiler/builder/intrinsics.h"
#include "vm/objects/object.h"

bool give(builder *b, call_site *call, ir_node *result)
{
    suspend_with(b, &call->returns, result);
    return true;
}

bool give_outcome(builder *b, call_site *call, condition c, double probability)
{
    if (outcome_of(b, &c) == OUTCOME_FALSE)
        return give(b, call, int_constant(b, 0));
    path *failing = NULL;
    branch(b, c, probability, &failing);
    give(b, call, int_constant(b, 1));
    if (failing) {
        resume(b, failing);
        give(b, call, int_constant(b, 0));
    }
    return true;
}

bool call_reader(builder *b, call_site *call, vm_method *target)
{
    call->only_reads = true;
    call_without_inlining(b, call, target);
    call->only_reads = false;
    return true;
}

bool give_or_call_writer(builder *b, call_site *call, ir_node *result, path *others, vm_method *target)
{
    give(b, call, result);
    if (others) {
        join(b, others);
        call_without_inlining(b, call, target);
    }
    return true;
}

bool give_or_call(builder *b, call_site *call, ir_node *result, path *others, vm_method *target)
{
    call->only_reads = true;
    give_or_call_writer(b, call, result, others, target);
    call->only_reads = false;
    return true;
}

bool is_worth_expanding(const builder *b)
{
    enum { MOST_NODES = 4000 };
    return b->frequency > 0.05 && b->graph->node_count < MOST_NODES && !has_failed(b, FAILED_CHECK);
}

void expect(builder *b, condition c, path **others)
{
    if (has_failed(b, FAILED_GUESS))
        branch(b, c, 0.95, others);
    else
        guard(b, c, FAILED_GUESS);
}

void expect_object(builder *b, ir_node *object, path **others)
{
    expect(b, compare(IR_NE, object, null_constant(b)), others);
}

vm_class *constant_class(const builder *b, const ir_node *node)
{
    const gc_object *mirror = constant_object(b, node);
    return mirror && class_of(mirror) == vm.class_class ? class_from_mirror(mirror) : NULL;
}

/* ---- Numbers ---- */

INTRINSIC(operation)
{
    if (detail == IR_reinterpret && ir_is_constant(a[0]))
        return give(b, call, constant(b, call->result_type, a[0]->constant));
    if (call->count > 2)
        return give(b, call, add(b, detail, call->result_type, call->count, a));
    return give(b, call, pure(b, detail, call->result_type, a[0], call->count > 1 ? a[1] : NULL));
}

INTRINSIC(integer_abs)
{
    ir_node *negated = arithmetic(b, a[0]->type == IR_INT ? IR_ineg : IR_lneg, a[0], NULL);
    return give(b, call, pure(b, IR_max, a[0]->type, a[0], negated));
}

/* A test of the result becomes one of the operands. */
INTRINSIC(three_way)
{
    bool widens = a[0]->type == IR_INT;
    return give(b, call,
                arithmetic(b, IR_lcmp, widens ? arithmetic(b, IR_i2l, a[0], NULL) : a[0],
                           widens ? arithmetic(b, IR_i2l, a[1], NULL) : a[1]));
}

/* Squares are common, and exact. */
INTRINSIC(power)
{
    if (ir_is_constant(a[1]) && a[1]->constant.d == 2)
        return give(b, call, arithmetic(b, IR_dmul, a[0], a[0]));
    return call_reader(b, call, target);
}

/* Runs the intrinsic in C now, if the arguments are constant classes. */
INTRINSIC(folded)
{
    vm_value values[call->count];
    for (uint32_t i = 0; i < call->count; i++)
        if (!(values[i].ref = constant_class(b, a[i]) ? constant_object(b, a[i]) : NULL))
            return target->intrinsic && call_reader(b, call, target);
    return target->intrinsic && target->intrinsic(b->thread, values) &&
           give(b, call,
                call->result_type == IR_REF ? object_constant(b, values[0].ref)
                                            : constant(b, call->result_type, values[0]));
}

enum { ASCII_LIMIT = 128 };

/* What an intrinsic in C gives for each ASCII character. Compilations take turns, so there is no race. */
static const uint8_t *ascii_table_of(vm_thread *thread, vm_intrinsic function)
{
    static struct table {
        struct table *next;
        vm_intrinsic function;
        uint8_t results[ASCII_LIMIT];
    } * tables;
    for (const struct table *known = tables; known; known = known->next)
        if (known->function == function)
            return known->results;
    struct table made = {tables, function, {0}};
    for (int character = 0; character < ASCII_LIMIT; character++) {
        vm_value value = VM_INT(character);
        if (!function(thread, &value))
            return NULL;
        made.results[character] = (uint8_t)value.i;
    }
    *(tables = vm_allocate(sizeof made)) = made;
    return tables->results;
}

INTRINSIC(ascii_table)
{
    const uint8_t *table = target->intrinsic ? ascii_table_of(b->thread, target->intrinsic) : NULL;
    if (!table)
        return false;
    path *others = NULL;
    expect(b, compare(IR_BELOW, a[0], int_constant(b, ASCII_LIMIT)), &others);
    ir_access access = {.type = 'B', .alias = IR_ALIAS_IMMUTABLE, .is_pinned = true};
    return give_or_call(b, call, load(b, access, address_constant(b, table), a[0]), others, target);
}

/* ---- Objects and classes ---- */

INTRINSIC(reader)
{
    return target->intrinsic && call_reader(b, call, target);
}

/* For an intrinsic in C whose method would otherwise be inlined by force. */
INTRINSIC(never_inlined)
{
    call_without_inlining(b, call, target);
    return true;
}

INTRINSIC(first_argument)
{
    return give(b, call, a[0]);
}

INTRINSIC(is_constant)
{
    return give(b, call, int_constant(b, ir_is_constant(a[0])));
}

static ir_node *load_mirror(builder *b, ir_node *class)
{
    return learn(b, load_immutable(b, 'P', class, offsetof(vm_class, mirror)),
                 (ir_fact){.class = vm.class_class, .is_exact = true, .is_non_null = true});
}

INTRINSIC(get_class)
{
    const vm_class *class = exact_class_of(b, a[0]);
    return give(b, call, class ? object_constant(b, class->mirror) : load_mirror(b, class_address(b, a[0])));
}

INTRINSIC(identity_hash)
{
    path *others = NULL;
    branch(b, compare(IR_NE, a[0], null_constant(b)), 0.99, &others);
    ir_access upper_header = {.type = 'I', .alias = IR_ALIAS_UNKNOWN, .is_pinned = true, .offset = 4};
    ir_node *bits = add_access(b, IR_load, upper_header, a[0], NULL, NULL, NULL);
    ir_node *hash = arithmetic(b, IR_iushr, bits, int_constant(b, GC_HEADER_HASH_SHIFT - 32));
    branch(b, compare(IR_NE, hash, int_constant(b, 0)), 0.97, &others);
    return give_or_call(b, call, hash, others, target);
}

/* Only a call can change which virtual thread that is. */
INTRINSIC(current_thread)
{
    ir_access access = {.type = 'P', .alias = IR_ARRAY_ALIASES, .offset = detail};
    ir_node *thread = load(b, access, pure(b, IR_thread, IR_LONG, NULL, NULL), NULL);
    return give(b, call, declared_as(b, thread, "L" JAVA_THREAD ";", target->owner));
}

/* The frames that the search would pass over are all the library's or hidden. */
INTRINSIC(caller_class)
{
    const vm_class *caller = b->scope->caller ? b->scope->caller->plan->method->owner : NULL;
    return caller && caller->is_foreign && !caller->is_hidden &&
           give(b, call, object_constant(b, caller->mirror));
}

static ir_node *class_of_mirror(builder *b, ir_node *mirror)
{
    const vm_class *known = constant_class(b, mirror);
    return known ? address_constant(b, known) : load_immutable(b, 'J', mirror, class_mirror_link_offset);
}

/* As class_is_subtype, which the method goes on with. */
static bool give_is_subtype(builder *b, call_site *call, ir_node *class, path *others, vm_method *target)
{
    ir_node *supertype = class_of_mirror(b, call->arguments[0]);
    ir_access supertypes = {.type = 'J',
                            .shift = 3,
                            .alias = IR_ALIAS_UNKNOWN,
                            .is_pinned = true,
                            .offset = offsetof(vm_class, supertypes)};
    ir_node *slot = load_immutable(b, 'B', supertype, offsetof(vm_class, supertype_slot));
    path *differing = NULL;
    branch(b, compare(IR_EQ, add_access(b, IR_load, supertypes, class, slot, NULL, NULL), supertype), 0.5,
           &differing);
    give(b, call, int_constant(b, 1));
    resume(b, differing);
    branch(b, compare(IR_LT, slot, int_constant(b, CLASS_DISPLAY_DEPTH)), 0.7, &others);
    return give_or_call(b, call, int_constant(b, 0), others, target);
}

INTRINSIC(is_instance)
{
    vm_class *class = constant_class(b, a[0]);
    if (class && !class_is_primitive(class))
        return give_outcome(b, call, class_test(IR_INSTANCE, a[1], class), 0.9);
    path *others = NULL;
    branch(b, compare(IR_NE, a[1], null_constant(b)), 0.99, &others);
    return give_is_subtype(b, call, class_address(b, a[1]), others, target);
}

INTRINSIC(is_assignable)
{
    if (constant_class(b, a[0]) && constant_class(b, a[1]))
        return build_folded(b, call, a, target, detail);
    path *others = NULL;
    expect_object(b, a[1], &others);
    return give_is_subtype(b, call, class_of_mirror(b, a[1]), others, target);
}

INTRINSIC(superclass)
{
    if (constant_class(b, a[0]))
        return build_folded(b, call, a, target, detail);
    path *others = NULL;
    ir_node *class = class_of_mirror(b, a[0]),
            *super = load_immutable(b, 'J', class, offsetof(vm_class, super));
    ir_node *access = load_immutable(b, 'C', class, offsetof(vm_class, access));
    branch(
        b,
        compare(IR_EQ, arithmetic(b, IR_iand, access, int_constant(b, BC_ACC_INTERFACE)), int_constant(b, 0)),
        0.97, &others);
    branch(b, compare(IR_NE, super, long_constant(b, 0)), 0.9, &others);
    return give_or_call(b, call, load_mirror(b, super), others, target);
}

INTRINSIC(new_instance)
{
    vm_class *class = constant_class(b, a[1]);
    return class && class->layout && !class->component && class != vm.class_class &&
           class != vm.string_class && class_is_initialized(class) && give(b, call, allocate(b, class, NULL));
}

INTRINSIC(new_array)
{
    const vm_class *component = constant_class(b, a[0]);
    vm_class *class = component ? __atomic_load_n(&component->array_class, __ATOMIC_ACQUIRE) : NULL;
    if (!class || has_failed(b, FAILED_CHECK))
        return false;
    guard(b, compare(IR_GE, a[1], int_constant(b, 0)), FAILED_CHECK);
    return give(b, call, allocate(b, class, a[1]));
}

INTRINSIC(refers_to)
{
    if (vm_collector()->barrier & GC_BARRIER_SNAPSHOT)
        return false;
    return give_outcome(
        b, call, compare(IR_EQ, load_field(b, KNOWN_FIELD(JAVA_REFERENCE, "referent"), a[0]), a[1]), 0.7);
}

INTRINSIC(keep_alive)
{
    add(b, IR_keep_alive, IR_VOID, 1, a);
    return give(b, call, NULL);
}

INTRINSIC(fence)
{
    add_fence(b, detail);
    return give(b, call, NULL);
}

bool build_intrinsic(builder *b, call_site *call, vm_method *target)
{
#define AS_BUILDER(name) [HINT_##name] = build_##name,
    static __typeof__(build_fence) *const builders[] = {COMPILER_INTRINSICS(AS_BUILDER)};
    const compiler_hint *hint = compiler_hint_find(target);
    if (!hint)
        return false;
    return hint->kind >= HINT_get ? build_unsafe(b, call, target, hint)
                                  : builders[hint->kind](b, call, call->arguments, target, hint->detail);
}
