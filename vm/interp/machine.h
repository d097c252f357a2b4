/* What each operation does. Only interpreter.c includes this, and every function here is inlined there.
 *
 * An operation returns true if it went on to the instruction that follows it. None collects or throws:
 * anything of that kind is a slow path, entered with the operands untouched. */
#ifndef VM_INTERP_MACHINE_H
#define VM_INTERP_MACHINE_H

#include "vm/classes/known.h"
#include "vm/interp/interpreter.h"
#include "vm/loading/dispatch.h"
#include "vm/objects/object.h"
#include "vm/threads/monitor.h"
#include <string.h>

/* Lives in registers. */
typedef struct {
    const vm_word *pc;
    vm_frame *frame;
    vm_thread *thread;
    gc_mutator *mutator;
} machine;

#define STEP static ALWAYS_INLINE bool
#define OPERATION(name) STEP op_##name(machine *m)
#define SLOT(operand) (m->frame->slots[m->pc[WORD_OPERANDS].operand])

STEP advance(machine *m, size_t words)
{
    m->pc += words;
    return true;
}

STEP divert(machine *m, vm_op slow_path)
{
    m->frame->pc = m->pc;
    m->pc = op_stub(slow_path);
    return false;
}

#define REQUIRE(condition, slow_path)              \
    do {                                           \
        if (UNLIKELY(!(condition)))                \
            return divert(m, OP_slow_##slow_path); \
    } while (0)

/* ---- Values. Slots are always written whole: a wide load of a narrow store would stall. ---- */

static ALWAYS_INLINE void set_i(vm_value *slot, int32_t value)
{
    slot->bits = (uint32_t)value;
}

static ALWAYS_INLINE void set_j(vm_value *slot, int64_t value)
{
    slot->j = value;
}

static ALWAYS_INLINE void set_f(vm_value *slot, float value)
{
    set_i(slot, (vm_value){.f = value}.i);
}

static ALWAYS_INLINE void set_d(vm_value *slot, double value)
{
    slot->d = value;
}

OPERATION(move)
{
    SLOT(a) = SLOT(b);
    return advance(m, SHORT_WORDS);
}

OPERATION(constant)
{
    SLOT(a) = m->pc[WORD_CONSTANT].value;
    return advance(m, LONG_WORDS);
}

OPERATION(load_cell)
{
    SLOT(a).ref = gc_load(m->pc[WORD_CONSTANT].pointer);
    return advance(m, LONG_WORDS);
}

#define DEFINE_BINARY_FORM(name, result, left, right, divides, value, operand, words) \
    OPERATION(name)                                                                   \
    {                                                                                 \
        __auto_type x = SLOT(b).left;                                                 \
        __auto_type y = (operand).right;                                              \
        REQUIRE(!(divides) || y != 0, divide_by_zero);                                \
        set_##result(&SLOT(a), value);                                                \
        return advance(m, words);                                                     \
    }
#define IS_WIDE(type) (sizeof(VM_VOID.type) == 8)
#define DEFINE_BINARY(name, result, left, right, divides, expression)                                     \
    DEFINE_BINARY_FORM(name, result, left, right, divides, expression, SLOT(c), SHORT_WORDS)              \
    DEFINE_BINARY_FORM(name##_constant, result, left, right, divides, expression,                         \
                       IS_WIDE(right) ? m->pc[WORD_CONSTANT].value : VM_INT(m->pc[WORD_OPERANDS].number), \
                       IS_WIDE(right) ? LONG_WORDS : SHORT_WORDS)
VM_BINARY_OPS(DEFINE_BINARY)

#define DEFINE_UNARY(name, result, operand, expression) \
    OPERATION(name)                                     \
    {                                                   \
        __auto_type x = SLOT(b).operand;                \
        set_##result(&SLOT(a), expression);             \
        return advance(m, SHORT_WORDS);                 \
    }
VM_UNARY_OPS(DEFINE_UNARY)

/* ---- Branches. Every jump polls, which is cheaper than telling back edges apart. ---- */

STEP jump(machine *m, int32_t bytes)
{
    m->pc = (const vm_word *)((const char *)m->pc + bytes);
    REQUIRE(!gc_stop_requested(m->mutator), poll);
    return false;
}

STEP branch(machine *m, bool is_taken)
{
    if (!is_taken) {
        profile_count(&m->pc[WORD_COUNTS].counts[false]);
        return advance(m, BRANCH_WORDS);
    }
    int32_t bytes = m->pc[WORD_OPERANDS].number;
    bool is_due = profile_count(&m->pc[WORD_COUNTS].counts[true]) % LOOP_TICK == 0;
    if (UNLIKELY(is_due) && bytes <= 0) {
        m->pc = (const vm_word *)((const char *)m->pc + bytes);
        return divert(m, OP_slow_loop);
    }
    return jump(m, bytes);
}

#define DEFINE_BRANCH(name, test) \
    OPERATION(name)               \
    {                             \
        return branch(m, test);   \
    }
#define DEFINE_BRANCHES(name, is)                                                          \
    DEFINE_BRANCH(if_int_##name, SLOT(a).i is SLOT(b).i)                                   \
    DEFINE_BRANCH(if_int_##name##_constant, SLOT(a).i is(int16_t) m->pc[WORD_OPERANDS].b)  \
    DEFINE_BRANCH(if_long_##name, SLOT(a).j is SLOT(b).j)                                  \
    DEFINE_BRANCH(if_long_##name##_constant, SLOT(a).j is(int16_t) m->pc[WORD_OPERANDS].b) \
    DEFINE_BRANCH(if_float_##name, SLOT(a).f is SLOT(b).f)                                 \
    DEFINE_BRANCH(unless_float_##name, !(SLOT(a).f is SLOT(b).f))                          \
    DEFINE_BRANCH(if_double_##name, SLOT(a).d is SLOT(b).d)                                \
    DEFINE_BRANCH(unless_double_##name, !(SLOT(a).d is SLOT(b).d))
VM_CONDITIONS(DEFINE_BRANCHES)

OPERATION(goto)
{
    return branch(m, true);
}

STEP take_case(machine *m, const vm_word *taken)
{
    profile_count(&switch_counts(m->pc)[taken - &m->pc[WORD_DEFAULT]]);
    return jump(m, taken->jump);
}

/* A switch has `number` cases by ascending key, after a word whose jump is the default. */
OPERATION(table_switch)
{
    uint32_t index = (uint32_t)SLOT(a).i - (uint32_t)m->pc[WORD_CASES].key;
    return take_case(
        m, m->pc + (index < (uint32_t)m->pc[WORD_OPERANDS].number ? WORD_CASES + index : WORD_DEFAULT));
}

OPERATION(lookup_switch)
{
    int32_t key = SLOT(a).i;
    const vm_word *low = m->pc + WORD_CASES;
    for (uint32_t count = (uint32_t)m->pc[WORD_OPERANDS].number; count > 1; count -= count / 2)
        low += low[count / 2].key <= key ? count / 2 : 0;
    return take_case(m, low->key == key ? low : m->pc + WORD_DEFAULT);
}

/* ---- Fields and elements ---- */

static ALWAYS_INLINE void store(machine *m, void *address, char type, bool is_volatile)
{
    value_store_by(m->mutator, address, type, SLOT(a));
    if (is_volatile)
        __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

STEP get_field(machine *m, gc_object *object, int32_t offset, char type, size_t words)
{
    REQUIRE(object, null_pointer);
    SLOT(a) = value_load((char *)object + offset, type);
    return advance(m, words);
}

STEP put_field(machine *m, char type, bool is_volatile)
{
    gc_object *object = SLOT(b).ref;
    REQUIRE(object, null_pointer);
    store(m, (char *)object + m->pc[WORD_OPERANDS].number, type, is_volatile);
    return advance(m, SHORT_WORDS);
}

STEP get_static(machine *m, char type)
{
    SLOT(a) = value_load(m->pc[WORD_CONSTANT].pointer, type);
    return advance(m, LONG_WORDS);
}

STEP put_static(machine *m, char type, bool is_volatile)
{
    store(m, m->pc[WORD_CONSTANT].pointer, type, is_volatile);
    return advance(m, LONG_WORDS);
}

STEP access_element(machine *m, char type, bool is_store)
{
    gc_object *array = SLOT(b).ref;
    uint32_t index = (uint32_t)SLOT(c).i, bytes = type_size_bytes(type);
    REQUIRE(array, null_pointer);
    REQUIRE(index < gc_array_length(array), out_of_bounds);
    char *address = (char *)array + array_base_offset(bytes) + (size_t)index * bytes;
    if (!is_store) {
        SLOT(a) = value_load(address, type);
        return advance(m, SHORT_WORDS);
    }
    if (type == 'L' && SLOT(a).ref)
        REQUIRE(class_is_subtype(class_of(SLOT(a).ref), class_of(array)->component), bad_store);
    if (type == 'B' && class_of(array) == vm.primitive_arrays['Z']) /* bastore serves both */
        store(m, address, 'Z', false);
    else
        store(m, address, type, false);
    return advance(m, SHORT_WORDS);
}

#define DEFINE_AS(name, step) \
    OPERATION(name)           \
    {                         \
        return step;          \
    }
/* A getter replaces a call, and so is as long as one. */
#define DEFINE_ACCESSES(name, type)                                                                        \
    DEFINE_AS(get_element_##name, access_element(m, type, false))                                          \
    DEFINE_AS(put_element_##name, access_element(m, type, true))                                           \
    DEFINE_AS(getter_##name, get_field(m, m->frame->slots[m->pc[WORD_ARGUMENTS].a].ref,                    \
                                       m->pc[WORD_ARGUMENTS].number, type, CALL_WORDS))                    \
    DEFINE_AS(get_field_##name, get_field(m, SLOT(b).ref, m->pc[WORD_OPERANDS].number, type, SHORT_WORDS)) \
    DEFINE_AS(put_field_##name, put_field(m, type, false))                                                 \
    DEFINE_AS(put_volatile_field_##name, put_field(m, type, true))                                         \
    DEFINE_AS(get_static_##name, get_static(m, type))                                                      \
    DEFINE_AS(put_static_##name, put_static(m, type, false))                                               \
    DEFINE_AS(put_volatile_static_##name, put_static(m, type, true))
VM_STORAGE_TYPES(DEFINE_ACCESSES)

OPERATION(get_referent)
{
    gc_object *reference = SLOT(b).ref;
    REQUIRE(reference, null_pointer);
    gc_object *referent =
        gc_load_referent(m->mutator, (gc_ref *)((char *)reference + m->pc[WORD_OPERANDS].number));
    SLOT(a).ref = referent;
    return advance(m, SHORT_WORDS);
}

DEFINE_AS(array_length, get_field(m, SLOT(b).ref, GC_ARRAY_LENGTH_OFFSET, 'I', SHORT_WORDS))

/* ---- Objects. The second operand word holds a layout or a class. ---- */

OPERATION(new)
{
    gc_object *object = gc_try_allocate(m->mutator, m->pc[WORD_CONSTANT].pointer);
    REQUIRE(object, new);
    SLOT(a).ref = object;
    return advance(m, LONG_WORDS);
}

OPERATION(new_array)
{
    gc_object *array = gc_try_allocate_array(m->mutator, m->pc[WORD_CONSTANT].pointer, (uint32_t)SLOT(b).i);
    REQUIRE(array, new_array);
    SLOT(a).ref = array;
    return advance(m, LONG_WORDS);
}

DEFINE_AS(new_slowly, divert(m, OP_slow_new))
DEFINE_AS(new_array_slowly, divert(m, OP_slow_new_array))
DEFINE_AS(new_nested, divert(m, OP_slow_new_nested))

/* The constructor of Object, which is where an object becomes finalizable (JLS 12.6.1). */
OPERATION(construct_object)
{
    REQUIRE(!class_of(SLOT(b).ref)->has_finalizer, register_finalizer);
    return advance(m, SHORT_WORDS);
}

OPERATION(check_cast)
{
    gc_object *object = SLOT(b).ref;
    REQUIRE(!object || class_is_subtype(class_of(object), m->pc[WORD_CONSTANT].pointer), bad_cast);
    SLOT(a).ref = object;
    return advance(m, LONG_WORDS);
}

OPERATION(instance_of)
{
    gc_object *object = SLOT(b).ref;
    bool is_instance = object && class_is_subtype(class_of(object), m->pc[WORD_CONSTANT].pointer);
    set_i(&SLOT(a), is_instance);
    return advance(m, LONG_WORDS);
}

/* Either of those while it has seen only null, which does not resolve the class. Both results are all zeroes.
 */
OPERATION(test_null)
{
    REQUIRE(!SLOT(b).ref, link);
    SLOT(a) = VM_VOID;
    return advance(m, LONG_WORDS);
}

OPERATION(monitor_enter)
{
    REQUIRE(SLOT(b).ref, null_pointer);
    REQUIRE(monitor_try_enter(m->thread, SLOT(b).ref), monitor_enter);
    return advance(m, SHORT_WORDS);
}

OPERATION(monitor_exit)
{
    REQUIRE(SLOT(b).ref, null_pointer);
    REQUIRE(monitor_try_exit(m->thread, SLOT(b).ref), monitor_exit);
    return advance(m, SHORT_WORDS);
}

/* For operations too rare to have a fast path. `c` names the slow one. */
DEFINE_AS(divert, divert(m, m->pc[WORD_OPERANDS].c))

OPERATION(throw)
{
    m->thread->exception = SLOT(b).ref;
    REQUIRE(SLOT(b).ref, null_pointer);
    return divert(m, OP_slow_throw);
}

/* ---- Calls. The callee's frame starts at slot `b`, and there are `c` arguments. The next word lists their
 * slots, and the last holds the method or a vm_dispatch. ---- */

static ALWAYS_INLINE void note_receiver(vm_dispatch *dispatch, uint32_t layout_id)
{
    if (LIKELY(layout_id == profile_read(&dispatch->layout_ids[0])))
        profile_count(&dispatch->counts[0]);
    else if (layout_id == profile_read(&dispatch->layout_ids[1]))
        profile_count(&dispatch->counts[1]);
    else
        dispatch_note_other(dispatch, layout_id);
}

STEP call(machine *m, vm_call_kind kind, unsigned arity)
{
    const vm_word *pc = m->pc;
    vm_value *slots = m->frame->slots;
    const uint16_t *arguments = call_arguments(pc, arity == CALL_MANY);
    vm_method *method = pc[WORD_TARGET].pointer;
    if (arity > 0 && kind != CALL_static) {
        gc_object *receiver = slots[arguments[0]].ref;
        REQUIRE(receiver || (kind == CALL_intrinsic && method_is_static(method)), null_pointer);
        vm_dispatch *dispatch = pc[WORD_TARGET].pointer;
        if (kind == CALL_virtual)
            method = class_of(receiver)->vtable[dispatch->vtable_index];
        if (kind == CALL_interface)
            REQUIRE((method = selector_cached_selection(class_of(receiver), dispatch->selector)), select);
        if (kind == CALL_virtual || kind == CALL_interface)
            note_receiver(dispatch, gc_object_layout_id(receiver));
    }

    vm_frame *callee = (vm_frame *)(slots + pc[WORD_OPERANDS].b);
    REQUIRE((char *)callee <= m->thread->stack_limit, blocked_call);
    unsigned count = arity == CALL_MANY ? pc[WORD_OPERANDS].c : arity;
#pragma GCC unroll 4
    for (unsigned i = 0; i < count; i++)
        callee->slots[i] = slots[arguments[i]];
    if (kind == CALL_intrinsic && LIKELY(method->intrinsic(m->thread, callee->slots))) {
        SLOT(a) = callee->slots[0];
        return advance(m, CALL_WORDS);
    }

    REQUIRE(!gc_stop_requested(m->mutator), blocked_call);
    m->frame->pc = pc;
    callee->caller = m->frame;
    callee->method = method;
    m->frame = callee;
    m->pc = __atomic_load_n(&method->entry, __ATOMIC_ACQUIRE);
    return false;
}

#define DEFINE_CALLS(kind)                              \
    DEFINE_AS(call_##kind##_0, call(m, CALL_##kind, 0)) \
    DEFINE_AS(call_##kind##_1, call(m, CALL_##kind, 1)) \
    DEFINE_AS(call_##kind##_2, call(m, CALL_##kind, 2)) \
    DEFINE_AS(call_##kind##_3, call(m, CALL_##kind, 3)) \
    DEFINE_AS(call_##kind##_4, call(m, CALL_##kind, 4)) \
    DEFINE_AS(call_##kind##_many, call(m, CALL_##kind, CALL_MANY))
VM_CALL_KINDS(DEFINE_CALLS)

/* A call of an empty instance method. */
OPERATION(call_nothing)
{
    REQUIRE(m->frame->slots[m->pc[WORD_ARGUMENTS].a].ref, null_pointer);
    return advance(m, CALL_WORDS);
}

/* A call of a constructor that only calls Object's. */
OPERATION(call_default_constructor)
{
    if (UNLIKELY(class_of(m->frame->slots[m->pc[WORD_ARGUMENTS].a].ref)->has_finalizer))
        return call(m, CALL_special, 1);
    return advance(m, CALL_WORDS);
}

STEP return_to_caller(machine *m, bool has_result, vm_value result)
{
    m->frame = m->frame->caller;
    m->pc = m->frame->pc;
    if (has_result)
        SLOT(a) = result;
    m->pc += CALL_WORDS;
    return false;
}

DEFINE_AS(return, return_to_caller(m, true, SLOT(b)))
DEFINE_AS(return_boolean, return_to_caller(m, true, VM_INT(SLOT(b).i & 1)))
DEFINE_AS(return_constant, return_to_caller(m, true, m->pc[WORD_OPERANDS].value))
DEFINE_AS(return_void, return_to_caller(m, false, VM_VOID))

/* ---- Stubs that methods are entered through. Every call names a slot for the result, even if void. ---- */

OPERATION(enter)
{
    const vm_word *counter = &m->pc[WORD_OPERANDS];
    REQUIRE(profile_read(&counter->calls) < profile_read(&counter->call_limit), enter);
    profile_count(&counter->calls);
    return advance(m, SHORT_WORDS);
}

DEFINE_AS(prepare, divert(m, OP_slow_prepare))

OPERATION(native)
{
    m->frame->pc = m->pc;
    m->thread->frame = m->frame;
    vm_value result = run_native(m->thread, m->frame);
    REQUIRE(!m->thread->exception, throw);
    return return_to_caller(m, true, result);
}

OPERATION(intrinsic)
{
    const vm_method *method = m->frame->method;
    if (method->intrinsic(m->thread, m->frame->slots))
        return return_to_caller(m, true, m->frame->slots[0]);
    if (UNLIKELY(method->stepwise_intrinsic)) {
        m->frame->pc = m->pc;
        m->thread->frame = m->frame;
        if (method->stepwise_intrinsic(m->thread, m->frame->slots))
            return return_to_caller(m, true, m->frame->slots[0]);
    }
    const vm_code *code = __atomic_load_n(&method->code, __ATOMIC_ACQUIRE);
    REQUIRE(code, prepare);
    m->pc = code->words;
    return false;
}

/* A method handle primitive hands its frame over to the target, which ignores a trailing argument. */
STEP tail_call(machine *m, vm_method *target)
{
    m->frame->method = target;
    m->pc = __atomic_load_n(&target->entry, __ATOMIC_ACQUIRE);
    return false;
}

OPERATION(invoke_basic)
{
    gc_object *form = GET_REF(m->frame->slots[0].ref, JAVA_METHOD_HANDLE, "form");
    return tail_call(m, member_name_target(GET_REF(form, "java/lang/invoke/LambdaForm", "vmentry")));
}

OPERATION(link_to_exact)
{
    vm_method *target = frame_trailing_member(m->frame);
    REQUIRE(method_is_static(target) || m->frame->slots[0].ref, null_pointer);
    return tail_call(m, target);
}

OPERATION(link_to_virtual)
{
    vm_method *target = frame_trailing_member(m->frame);
    gc_object *receiver = m->frame->slots[0].ref;
    REQUIRE(receiver, null_pointer);
    target = target->vtable_index == METHOD_NO_VTABLE_INDEX
                 ? method_cached_selection(class_of(receiver), target)
                 : class_of(receiver)->vtable[target->vtable_index];
    REQUIRE(target, link_to_virtual);
    return tail_call(m, target);
}

STEP run_slow_path(machine *m, const vm_word *(*slow_path)(vm_thread *, vm_frame *))
{
    m->thread->frame = m->frame;
    m->pc = slow_path(m->thread, m->frame);
    if (m->thread->exception)
        m->pc = unwind(m->thread);
    m->frame = m->thread->frame;
    return false;
}

#define DEFINE_SLOW_PATH(name) DEFINE_AS(slow_##name, run_slow_path(m, slow_##name))
VM_SLOW_PATHS(DEFINE_SLOW_PATH)

#endif
