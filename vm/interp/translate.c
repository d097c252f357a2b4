/* Translating a method's bytecode to threaded code, in one pass over its flow graph.
 *
 * Nothing is resolved here, since that could load classes that the method never reaches. An instruction that
 * names a constant is emitted as OP_link with room for its operands. */
#include "vm/early_free/early_free.h"
#include "vm/interp/emitter.h"
#include "vm/interp/services.h"
#include "vm/interp/trivial.h"
#include "vm/threads/thread.h"
#include <string.h>

/* Most methods are translated in this much, without malloc. */
enum { STACK_SCRATCH_BYTES = 16 << 10 };

#define AS_TRANSLATION(name, ...) [BC_OP_##name] = OP_##name,
static const uint16_t binary_ops[256] = {VM_BINARY_OPS(AS_TRANSLATION)};
static const uint16_t unary_ops[256] = {VM_UNARY_OPS(AS_TRANSLATION)};

static const bc_opcode_info *info(const emitter *e)
{
    return &bc_opcode_table[current(e)->opcode];
}

static void push_constant(emitter *e, vm_value value, uint32_t width)
{
    push(e, (operand){.is_constant = true, .constant = value}, width);
}

/* Emits the current instruction as `op`, with its result in `a`, and `b` and `c` as given. */
static vm_word *emit_producer(emitter *e, vm_op op, uint32_t count, uint16_t b, uint16_t c)
{
    bc_effect effect = bc_frames_effect(e->frames, e->at);
    destination to = choose_destination(e, e->depth - effect.pops, effect.pushes);
    if (info(e)->traits & BC_THROWS)
        emit_site(e, e->depth, false);
    vm_word *words = emit(e, op, count);
    words[WORD_OPERANDS] = (vm_word){.a = to.slot, .b = b, .c = c};
    commit_destination(e, to);
    return words;
}

static void emit_consumer(emitter *e, vm_op op, uint32_t count, vm_word operands)
{
    emit_site(e, e->depth, false);
    emit(e, op, count)[WORD_OPERANDS] = operands;
    e->depth -= bc_frames_effect(e->frames, e->at).pops;
}

static bool commutes(bc_opcode opcode)
{
    return opcode == BC_OP_iadd || opcode == BC_OP_ladd || opcode == BC_OP_imul || opcode == BC_OP_lmul ||
           opcode == BC_OP_dmul || (opcode >= BC_OP_iand && opcode <= BC_OP_lxor);
}

static void translate_binary(emitter *e, vm_op op)
{
    uint32_t right_width = info(e)->pops[info(e)->pop_count - 1] == '-' ? 2 : 1;
    uint32_t left = e->depth - info(e)->pop_count, right = e->depth - right_width;
    if (e->stack[left].is_constant && commutes(current(e)->opcode)) {
        right = left;
        left = e->depth - right_width;
    }
    uint16_t left_slot = slot_at(e, left);
    operand y = e->stack[right];
    if (y.is_constant && op == OP_isub) { /* additions are more often paired */
        op = OP_iadd;
        y.constant.i = -y.constant.i;
    }
    if (!y.is_constant)
        emit_producer(e, op, SHORT_WORDS, left_slot, y.slot);
    else if (right_width == 1)
        emit_producer(e, op + 1, SHORT_WORDS, left_slot, 0)[WORD_OPERANDS].number = y.constant.i;
    else
        emit_producer(e, op + 1, LONG_WORDS, left_slot, 0)[WORD_CONSTANT].value = y.constant;
}

static void translate_element_access(emitter *e)
{
    static const char types[] = "IJFDLBCS"; /* in the order of the opcodes */
    bc_opcode opcode = current(e)->opcode;
    uint32_t first = e->depth - info(e)->pop_count;
    uint16_t array = slot_at(e, first), index = slot_at(e, first + 1);
    if (opcode <= BC_OP_saload)
        emit_producer(e, op_for_type(OP_get_element_boolean, types[opcode - BC_OP_iaload]), SHORT_WORDS,
                      array, index);
    else
        emit_consumer(e, op_for_type(OP_put_element_boolean, types[opcode - BC_OP_iastore]), SHORT_WORDS,
                      (vm_word){.a = slot_at(e, first + 2), .b = array, .c = index});
}

/* Moves an operand up the stack. Its old home is about to be reused, and so are those from `base` up, which
 * it may name.
 */
static void lift(emitter *e, uint32_t from, uint32_t to, uint32_t base)
{
    e->stack[to] = e->stack[from];
    if (!e->stack[to].is_constant && e->stack[to].slot >= home(e, base))
        send_home(e, to);
}

/* Copies the top `copied` positions to below the top `span`. */
static void duplicate(emitter *e, uint32_t copied, uint32_t span)
{
    uint32_t base = e->depth - span;
    if (copied == span) {
        memcpy(&e->stack[e->depth], &e->stack[base], copied * sizeof(operand));
    } else {
        for (uint32_t position = e->depth; position-- > base;)
            lift(e, position, position + copied, base);
        for (uint32_t i = 0; i < copied; i++)
            lift(e, e->depth + i, base + i, base);
    }
    e->depth += copied;
}

static void translate_shuffle(emitter *e)
{
    if (current(e)->opcode == BC_OP_swap) {
        duplicate(e, 1, 2);
        e->depth--;
    } else if (info(e)->push_count) {
        duplicate(e, info(e)->push_count - info(e)->pop_count, info(e)->pop_count);
    } else {
        e->depth -= info(e)->pop_count;
    }
}

static void translate_store(emitter *e)
{
    uint16_t local = e->local_slots[current(e)->operand];
    e->depth -= info(e)->pop_count;
    prepare_to_write(e, local, e->depth);
    emit_move(e, local, e->stack[e->depth]);
}

static void translate_increment(emitter *e)
{
    uint16_t local = e->local_slots[current(e)->operand];
    prepare_to_write(e, local, e->depth);
    emit(e, OP_iadd_constant, SHORT_WORDS)[WORD_OPERANDS] =
        (vm_word){.a = local, .b = local, .number = current(e)->extra};
}

static void translate_ldc(emitter *e)
{
    bc_constant constant = bc_constant_at(e->flow->class, current(e)->operand);
    if (constant.tag >= BC_CONSTANT_INTEGER && constant.tag <= BC_CONSTANT_DOUBLE)
        push_constant(e, (vm_value){.bits = constant.bits}, current(e)->opcode == BC_OP_ldc ? 1 : 2);
    else
        emit_producer(e, OP_link, LONG_WORDS, 0, 0);
}

static void translate_check_cast(emitter *e)
{
    uint16_t object = slot_at(e, e->depth - 1);
    destination to = choose_destination(e, e->depth - 1, 1);
    if (!to.absorbed)
        to.slot = object;
    emit_site(e, e->depth, false);
    emit(e, OP_link, LONG_WORDS)[WORD_OPERANDS] = (vm_word){.a = to.slot, .b = object};
    commit_destination(e, to);
}

static void translate_new_nested(emitter *e)
{
    uint32_t dimensions = (uint32_t)current(e)->extra, first = e->depth - dimensions;
    for (uint32_t position = first; position < e->depth; position++)
        send_home(e, position);
    emit_producer(e, OP_link, LONG_WORDS, home(e, first), (uint16_t)dimensions);
}

static uint32_t list_arguments(emitter *e, uint32_t position, uint16_t *slots)
{
    uint32_t count = 0;
    if (info(e)->pop_count)
        slots[count++] = slot_at(e, position++);
    FOR_EACH_PARAMETER(type,
                       bc_member_ref_at(e->flow->class, (uint16_t)current(e)->operand).descriptor.chars) {
        slots[count++] = slot_at(e, position);
        position += *type == 'J' || *type == 'D' ? 2 : 1;
    }
    return count;
}

static void translate_call(emitter *e)
{
    bc_opcode opcode = current(e)->opcode;
    uint16_t index = (uint16_t)current(e)->operand;
    if (opcode == BC_OP_invokespecial && call_constructs_object(e->method->owner, index)) {
        emit_consumer(e, OP_construct_object, SHORT_WORDS, (vm_word){.b = slot_at(e, e->depth - 1)});
        return;
    }
    bc_effect effect = bc_frames_effect(e->frames, e->at);
    uint16_t slots[UINT8_MAX + 2];
    uint32_t first = e->depth - effect.pops, count = list_arguments(e, first, slots);
    destination to = choose_destination(e, first, effect.pushes);

    vm_op op = OP_link;
    bool has_appendix =
        opcode == BC_OP_invokedynamic ||
        (opcode == BC_OP_invokevirtual && call_takes_appendix(e->thread, e->method->owner, index));
    if (has_appendix) {
        emit_site(e, e->depth, false);
        emit(e, OP_link, LONG_WORDS)[WORD_OPERANDS].a = slots[count++] = home(e, e->depth++);
        op = op_for_call(opcode == BC_OP_invokedynamic ? CALL_static : CALL_special, count);
    }
    emit_site(e, first, has_appendix);
    vm_word *words = emit(e, op, CALL_WORDS);
    words[WORD_OPERANDS] = (vm_word){.a = to.slot, .b = e->frame_slots, .c = (uint16_t)count};
    if (count >= CALL_MANY)
        words[WORD_ARGUMENTS].pointer = e->copies ? BC_NEW(&e->scratch, uint16_t, count)
                                                  : code_allocate(e->method, e->trial, count * sizeof *slots);
    memcpy((uint16_t *)call_arguments(words, count >= CALL_MANY), slots, count * sizeof *slots);
    commit_destination(e, to);
}

/* Bytecode may return any int from a method of a narrower type, and the caller must not see it. */
static void translate_result(emitter *e)
{
    char type = e->method->result_type;
    uint32_t position = e->depth - info(e)->pop_count;
    bool is_narrow = type == 'B' || type == 'C' || type == 'S';
    if (is_narrow && e->method->owner->is_foreign) {
        uint16_t value = slot_at(e, position);
        e->stack[position].slot = home(e, position);
        emit(e,
             type == 'B'   ? OP_i2b
             : type == 'C' ? OP_i2c
                           : OP_i2s,
             SHORT_WORDS)[WORD_OPERANDS] = (vm_word){.a = home(e, position), .b = value};
    }
    operand result = e->stack[position];
    if (result.is_constant)
        emit(e, OP_return_constant, SHORT_WORDS)[WORD_OPERANDS].value =
            type == 'Z' ? VM_INT(result.constant.i & 1) : result.constant;
    else
        emit(e, type == 'Z' ? OP_return_boolean : OP_return, SHORT_WORDS)[WORD_OPERANDS].b = result.slot;
}

/* `checked` stands in for `op` in a method whose locking may be unbalanced. */
static void emit_locking(emitter *e, vm_op op, vm_op checked, uint16_t object)
{
    emit_site(e, e->depth, false);
    emit(e, e->checks_locking ? OP_divert : op, SHORT_WORDS)[WORD_OPERANDS] =
        (vm_word){.b = object, .c = checked};
}

static void translate_return(emitter *e)
{
    if (e->may_free_early) /* a place to free at */
        emit_site(e, e->depth, false);
    if (e->method->access & BC_ACC_SYNCHRONIZED || e->checks_locking)
        emit_locking(e, OP_monitor_exit, OP_slow_frame_unlock_to_return, e->lock_slot);
    if (current(e)->opcode == BC_OP_return)
        emit(e, OP_return_void, BARE_WORDS);
    else
        translate_result(e);
}

/* The instructions that are not part of a family. */
static void translate_single(emitter *e)
{
    bc_opcode opcode = current(e)->opcode;
    uint32_t top = e->depth - 1;
    switch (opcode) {
    case BC_OP_nop:
        break;
    case BC_OP_aconst_null:
        push_constant(e, VM_REF(NULL), 1);
        break;
    case BC_OP_sipush:
        push_constant(e, VM_INT(current(e)->operand), 1);
        break;
    case BC_OP_lconst_0 ... BC_OP_lconst_1:
        push_constant(e, VM_LONG(opcode - BC_OP_lconst_0), 2);
        break;
    case BC_OP_fconst_0 ... BC_OP_fconst_2:
        push_constant(e, (vm_value){.f = (float)(opcode - BC_OP_fconst_0)}, 1);
        break;
    case BC_OP_dconst_0 ... BC_OP_dconst_1:
        push_constant(e, (vm_value){.d = opcode - BC_OP_dconst_0}, 2);
        break;
    case BC_OP_ldc:
    case BC_OP_ldc2_w:
        translate_ldc(e);
        break;
    case BC_OP_iaload ... BC_OP_saload:
    case BC_OP_iastore ... BC_OP_sastore:
        translate_element_access(e);
        break;
    case BC_OP_iinc:
        translate_increment(e);
        break;
    case BC_OP_l2i: /* a frame that the compiler rebuilds has only the int, which it puts at home */
        if (!e->stack[top - 1].is_constant)
            send_home(e, top - 1);
        e->depth--;
        break;
    case BC_OP_getstatic:
    case BC_OP_new:
        emit_producer(e, OP_link, LONG_WORDS, 0, 0);
        break;
    case BC_OP_getfield:
        emit_producer(e, OP_link, SHORT_WORDS, slot_at(e, top), 0);
        break;
    case BC_OP_putstatic:
        emit_consumer(e, OP_link, LONG_WORDS,
                      (vm_word){.a = slot_at(e, e->depth - bc_frames_effect(e->frames, e->at).pops)});
        break;
    case BC_OP_putfield: {
        uint32_t first = e->depth - bc_frames_effect(e->frames, e->at).pops;
        uint16_t object = slot_at(e, first);
        emit_consumer(e, OP_link, SHORT_WORDS, (vm_word){.a = slot_at(e, first + 1), .b = object});
        break;
    }
    case BC_OP_newarray: {
        const vm_class *class =
            vm.primitive_arrays[(int)BC_ARRAY_TYPES[current(e)->operand - BC_FIRST_ARRAY_TYPE]];
        emit_producer(e, op_for_new_array(), LONG_WORDS, slot_at(e, top), 0)[WORD_CONSTANT].pointer =
            class->layout;
        break;
    }
    case BC_OP_anewarray:
    case BC_OP_instanceof:
        emit_producer(e, OP_link, LONG_WORDS, slot_at(e, top), 0);
        break;
    case BC_OP_multianewarray:
        translate_new_nested(e);
        break;
    case BC_OP_arraylength:
        emit_producer(e, OP_array_length, SHORT_WORDS, slot_at(e, top), 0);
        break;
    case BC_OP_checkcast:
        translate_check_cast(e);
        break;
    case BC_OP_athrow:
        emit_consumer(e, OP_throw, SHORT_WORDS, (vm_word){.b = slot_at(e, top)});
        break;
    case BC_OP_monitorenter:
        emit_locking(e, OP_monitor_enter, OP_slow_frame_lock, slot_at(e, top));
        e->depth--;
        break;
    case BC_OP_monitorexit:
        emit_locking(e, OP_monitor_exit, OP_slow_frame_unlock, slot_at(e, top));
        e->depth--;
        break;
    default:
        vm_fatal("no translation for %s", info(e)->name);
    }
}

void translate_instruction(emitter *e)
{
    bc_opcode opcode = current(e)->opcode;
    unsigned traits = info(e)->traits;
    if (traits & BC_LOADS)
        push(e, (operand){.slot = e->local_slots[current(e)->operand]}, info(e)->push_count);
    else if (traits & BC_STORES)
        translate_store(e);
    else if (traits & BC_CALLS)
        translate_call(e);
    else if (traits & BC_SHUFFLES)
        translate_shuffle(e);
    else if (traits & BC_RETURNS)
        translate_return(e);
    else if (translate_branch(e))
        return;
    else if (binary_ops[opcode])
        translate_binary(e, binary_ops[opcode]);
    else if (unary_ops[opcode])
        emit_producer(e, unary_ops[opcode], SHORT_WORDS, slot_at(e, e->depth - info(e)->pop_count), 0);
    else
        translate_single(e);
}

static void translate_lock(emitter *e)
{
    operand monitor = {.is_constant = method_is_static(e->method),
                       .constant = VM_REF(e->method->owner->mirror)};
    emit_move(e, e->lock_slot, monitor);
    emit_locking(e, OP_monitor_enter, OP_slow_frame_lock, e->lock_slot);
    e->lock_word = e->last_word;
    if (e->copies)
        e->copies[0] = NULL;
}

static void translate_body(emitter *e)
{
    find_loop_heads(e);
    if (vm.options.compiler.is_enabled)
        emit(e, OP_enter, SHORT_WORDS)[WORD_OPERANDS].call_limit = calls_before_compiling();
    if (e->method->access & BC_ACC_SYNCHRONIZED)
        translate_lock(e);
    bool falls_through = true;
    for (e->at = 0; e->at < e->flow->instruction_count; e->at++) {
        if (bc_frames_depth(e->frames, e->at) < 0)
            continue;
        if (e->at == 0 || current(e)->starts_block) {
            if (falls_through)
                send_all_home(e, e->depth);
            emit_label(e);
        }
        translate_instruction(e);
        falls_through = !(bc_traits(current(e)) & BC_ENDS);
    }
}

static vm_code *translate(emitter *e)
{
    bc_error error;
    e->flow = bc_flow_build(&e->scratch, e->method->owner->file, e->method->source, &error);
    if (!e->flow) {
        throw_new(e->thread, "VerifyError", "%s", error.message);
        return NULL;
    }
    e->frames = bc_frames_build(&e->scratch, e->flow);
    if (!emitter_start(e)) {
        throw_stack_overflow(e->thread);
        return NULL;
    }
    translate_body(e);
    return e->thread->exception ? NULL : emitter_finish(e);
}

static const vm_code *translate_and_publish(vm_thread *thread, vm_method *method, vm_trial *trial)
{
    uint64_t room[STACK_SCRATCH_BYTES / sizeof(uint64_t)];
    emitter e = {.thread = thread, .method = method, .trial = trial, .scratch = BC_ARENA_IN(room)};
    vm_code *code = translate(&e);
    emitter_free(&e);
    if (code)
        method->frame_slots = e.frame_slots;
    return code_publish(method, e.trial, code);
}

const vm_code *method_translate(vm_thread *thread, vm_method *method)
{
    return method_code_to_call(method) ?: translate_and_publish(thread, method, trial_begin(method));
}

void method_translate_ahead(vm_thread *thread, vm_method *method)
{
    vm_trial *trial = trial_begin_ahead(method);
    if (trial)
        translate_and_publish(thread, method, trial);
}

vm_correspondence method_correspondence(bc_arena *arena, vm_thread *thread, vm_method *method)
{
    emitter e = {.thread = thread, .method = method, .scratch = *arena};
    e.flow = bc_flow_build(&e.scratch, method->owner->file, method->source, &(bc_error){0});
    e.frames = bc_frames_build(&e.scratch, e.flow);
    e.copies = BC_NEW(&e.scratch, vm_copy *, e.flow->instruction_count);
    emitter_start(&e);
    translate_body(&e);
    *arena = e.scratch;
    e.scratch = (bc_arena){0};
    emitter_free(&e);
    return (vm_correspondence){e.flow,        e.frames,    e.labels,    e.copies,
                               e.local_slots, e.lock_word, e.lock_slot, e.first_home};
}
