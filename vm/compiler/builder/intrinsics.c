/* Methods of the class library that are built as a few nodes, where the optimiser can see into them. Most
 * have an intrinsic in C too, so the interpreter has no profile of their bytecode. That one does the rarer
 * cases. */
#include "vm/compiler/builder/builder.h"
#include "vm/compiler/builder/hints.h"
#include "vm/objects/object.h"

#define JAVA_BUILDER "java/lang/AbstractStringBuilder"
#define KNOWN_FIELD(class, name) KNOWN_NAME("field " class " " name, known_field(class, name))

#define INTRINSIC(name)                                                                                 \
    static bool build_##name(builder *b, call_site *call, ir_node **a UNUSED, vm_method *target UNUSED, \
                             int detail UNUSED)

static bool give(builder *b, call_site *call, ir_node *result)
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

static bool call_reader(builder *b, call_site *call, vm_method *target)
{
    call->only_reads = true;
    call_without_inlining(b, call, target);
    call->only_reads = false;
    return true;
}

/* On the current path, and calls the method on the others. It only reads. */
static bool give_or_call(builder *b, call_site *call, ir_node *result, path *others, vm_method *target)
{
    give(b, call, result);
    if (others) {
        join(b, others);
        call_reader(b, call, target);
    }
    return true;
}

static vm_class *constant_class(const builder *b, const ir_node *node)
{
    const gc_object *mirror = constant_object(b, node);
    return mirror && class_of(mirror) == vm.class_class ? class_from_mirror(mirror) : NULL;
}

/* ---- Numbers ---- */

INTRINSIC(operation)
{
    if (detail == IR_reinterpret && ir_is_constant(a[0]))
        return give(b, call, constant(b, call->result_type, a[0]->constant));
    return give(b, call, pure(b, detail, call->result_type, a[0], call->count > 1 ? a[1] : NULL));
}

INTRINSIC(integer_abs)
{
    ir_node *negated = arithmetic(b, a[0]->type == IR_INT ? IR_ineg : IR_lneg, a[0], NULL);
    return give(b, call, pure(b, IR_max, a[0]->type, a[0], negated));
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
    condition is_ascii = compare(IR_BELOW, a[0], int_constant(b, ASCII_LIMIT));
    if (has_failed(b, FAILED_GUESS))
        branch(b, is_ascii, 0.9, &others);
    else
        guard(b, is_ascii, FAILED_GUESS);
    ir_access access = {.type = 'B', .alias = IR_ALIAS_IMMUTABLE, .is_pinned = true};
    return give_or_call(b, call, load(b, access, address_constant(b, table), a[0]), others, target);
}

/* ---- Objects and classes ---- */

INTRINSIC(reader)
{
    return target->intrinsic && call_reader(b, call, target);
}

INTRINSIC(first_argument)
{
    return give(b, call, a[0]);
}

INTRINSIC(is_constant)
{
    return give(b, call, int_constant(b, ir_is_constant(a[0])));
}

INTRINSIC(get_class)
{
    const vm_class *class = exact_class_of(b, a[0]);
    if (class)
        return give(b, call, object_constant(b, class->mirror));
    ir_node *mirror = load_immutable(b, 'P', class_address(b, a[0]), offsetof(vm_class, mirror));
    return give(b, call,
                learn(b, mirror, (ir_fact){.class = vm.class_class, .is_exact = true, .is_non_null = true}));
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

INTRINSIC(is_instance)
{
    vm_class *class = constant_class(b, a[0]);
    if (!class || class_is_primitive(class))
        return call_reader(b, call, target);
    return give_outcome(b, call, class_test(IR_INSTANCE, a[1], class), 0.9);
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

/* ---- Text ---- */

typedef struct {
    ir_node *bytes, *is_wide;
} text;

/* An object that Unsafe made may have no bytes. */
static text text_in(builder *b, ir_node *object, const vm_field *value, const vm_field *coder)
{
    ir_node *bytes = load_field(b, value, object);
    guard(b, compare(IR_NE, bytes, null_constant(b)), FAILED_CHECK);
    return (text){bytes, load_field(b, coder, object)};
}

#define TEXT_OF(class, object) text_in(b, object, KNOWN_FIELD(class, "value"), KNOWN_FIELD(class, "coder"))

static ir_node *capacity_of(builder *b, text chars)
{
    return arithmetic(b, IR_ishr, array_length(b, chars.bytes), chars.is_wide);
}

static ir_access wide_char_access(void)
{
    ir_access access = element_access('B');
    access.type = 'C';
    access.shift = 1;
    access.is_pinned = true;
    return access;
}

/* Guesses that the text is Latin-1, until that fails. */
static bool give_char(builder *b, call_site *call, text chars, ir_node *index)
{
    path *wide = NULL;
    condition is_narrow = compare(IR_EQ, chars.is_wide, int_constant(b, 0));
    if (has_failed(b, FAILED_GUESS))
        branch(b, is_narrow, 0.7, &wide);
    else
        guard(b, is_narrow, FAILED_GUESS);
    guard(b, compare(IR_BELOW, index, array_length(b, chars.bytes)), FAILED_CHECK);
    give(
        b, call,
        arithmetic(b, IR_iand, load(b, element_access('B'), chars.bytes, index), int_constant(b, UINT8_MAX)));
    if (!wide)
        return true;
    resume(b, wide);
    guard(b, compare(IR_BELOW, index, capacity_of(b, chars)), FAILED_CHECK);
    return give(b, call, load(b, wide_char_access(), chars.bytes, index));
}

INTRINSIC(string_length)
{
    return !has_failed(b, FAILED_CHECK) && give(b, call, capacity_of(b, TEXT_OF(JAVA_STRING, a[0])));
}

INTRINSIC(string_char_at)
{
    return !has_failed(b, FAILED_CHECK) && give_char(b, call, TEXT_OF(JAVA_STRING, a[0]), a[1]);
}

INTRINSIC(string_hash)
{
    path *others = NULL;
    ir_node *hash = load_field(b, KNOWN_FIELD(JAVA_STRING, "hash"), a[0]);
    branch(b, compare(IR_NE, hash, int_constant(b, 0)), 0.98, &others);
    return give_or_call(b, call, hash, others, target);
}

INTRINSIC(string_equals)
{
    path *others = NULL;
    branch(b, compare(IR_EQ, a[0], a[1]), 0.5, &others);
    return give_or_call(b, call, int_constant(b, 1), others, target);
}

INTRINSIC(builder_char_at)
{
    if (has_failed(b, FAILED_CHECK))
        return false;
    guard(b, compare(IR_BELOW, a[1], load_field(b, KNOWN_FIELD(JAVA_BUILDER, "count"), a[0])), FAILED_CHECK);
    return give_char(b, call, TEXT_OF(JAVA_BUILDER, a[0]), a[1]);
}

INTRINSIC(append_char)
{
    if (has_failed(b, FAILED_CHECK))
        return false;
    const vm_field *count_field = KNOWN_FIELD(JAVA_BUILDER, "count");
    text chars = TEXT_OF(JAVA_BUILDER, a[0]);
    ir_node *count = load_field(b, count_field, a[0]);
    ir_node *high_bits =
        arithmetic(b, IR_ior, chars.is_wide, arithmetic(b, IR_iushr, a[1], int_constant(b, 8)));
    path *others = NULL;
    branch(b, compare(IR_EQ, high_bits, int_constant(b, 0)), 0.98, &others);
    branch(b, compare(IR_BELOW, count, array_length(b, chars.bytes)), 0.98, &others);
    store(b, element_access('B'), chars.bytes, count, a[1]);
    store_field(b, count_field, a[0], arithmetic(b, IR_iadd, count, int_constant(b, 1)));
    give(b, call, a[0]);
    if (others) {
        join(b, others);
        call_without_inlining(b, call, target);
    }
    return true;
}

/* The library has checked the bounds of these two. */
INTRINSIC(get_wide_char)
{
    return give(b, call, load(b, wide_char_access(), a[0], a[1]));
}

INTRINSIC(put_wide_char)
{
    store(b, wide_char_access(), a[0], a[1], a[2]);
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
