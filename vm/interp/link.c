/* Linking an instruction when it first runs.
 *
 * The linker reads what to resolve from the bytecode, never from the operands that it overwrites, so threads
 * may race here: they write equivalent operands. The handler is written last, and not at all while a class
 * that the instruction needs is still being initialised, since other threads must then come here and wait. */
#include "bytecode/opcodes.h"
#include "vm/code/trial.h"
#include "vm/early_free/early_free.h"
#include "vm/interp/interpreter.h"
#include "vm/interp/pairs.h"
#include "vm/interp/trivial.h"
#include "vm/loading/assumptions.h"
#include "vm/loading/cells.h"
#include "vm/loading/dispatch.h"
#include "vm/loading/loader.h"
#include "vm/loading/resolve.h"
#include "vm/objects/object.h"
#include "vm/threads/thread.h"
#include <string.h>

typedef struct {
    vm_thread *thread;
    vm_frame *frame;
    vm_class *class;
    const vm_site *site;
    vm_word *words;
    bc_opcode opcode;
    uint16_t index;
} linker;

static const void *quicken(const linker *l, vm_op op)
{
    const vm_method *method = l->frame->method;
    instruction_set_handler(method, l->words, handler_before(op, l->site->next_follower));
    if (l->site->previous_words)
        pair_with(l->words - l->site->previous_words, follower_of(op, method->code->may_free_early));
    return op_handlers[op].handler;
}

static const void *quicken_once_initialized(const linker *l, vm_op op, vm_class *class)
{
    if (!class_initialize(l->thread, class))
        return NULL;
    return class_is_initialized(class) ? quicken(l, op) : op_handlers[op].handler;
}

static const void *link_ldc(const linker *l)
{
    const gc_ref *cell = resolve_constant(l->thread, l->class, l->index);
    if (!cell)
        return NULL;
    const bc_class *file = l->class->file;
    if (bc_tag_at(file, l->index) != BC_CONSTANT_DYNAMIC ||
        descriptor_type(bc_member_ref_at(file, l->index).descriptor.chars) == 'L') {
        l->words[WORD_CONSTANT].pointer = (void *)cell;
        return quicken(l, OP_load_cell);
    }
    gc_object *box = gc_load(cell);
    const vm_field *value = class_declared_field(class_of(box), "value", NULL);
    l->words[WORD_CONSTANT].value = value_load(field_address(box, value), value->type);
    return quicken(l, OP_constant);
}

/* ---- Fields ---- */

static bool check_final_store(const linker *l, const vm_field *field)
{
    bool is_static = field->access & BC_ACC_STATIC;
    const char *initializer = is_static ? "<clinit>" : "<init>", *kind = is_static ? "static" : "non-static";
    const char *method = l->frame->method->name;
    if (field->owner == l->class && strcmp(method, initializer) == 0)
        return true;
    if (field->owner == l->class && l->class->file->major_version < FIRST_VERSION_WITH_STRICT_FINALS) {
        assumption_break(l->thread, (vm_assumption *)&field->is_set_only_by_initializer);
        return true;
    }
    AUTO_FREE char *owner = class_java_name(field->owner), *writer = class_java_name(l->class);
    if (field->owner != l->class)
        throw_new(l->thread, "IllegalAccessError",
                  "Update to %s final field %s.%s attempted from a different class (%s) than the field's "
                  "declaring class",
                  kind, owner, field->name, writer);
    else
        throw_new(
            l->thread, "IllegalAccessError",
            "Update to %s final field %s.%s attempted from a different method (%s) than the initializer "
            "method %s ",
            kind, owner, field->name, method, initializer);
    return false;
}

static const void *link_field(const linker *l)
{
    const vm_field *field = resolve_field(l->thread, l->class, l->index);
    if (!field)
        return NULL;
    bool is_static = l->opcode == BC_OP_getstatic || l->opcode == BC_OP_putstatic;
    bool is_store = l->opcode == BC_OP_putfield || l->opcode == BC_OP_putstatic;
    if (is_static != !!(field->access & BC_ACC_STATIC)) {
        AUTO_FREE char *owner = class_java_name(field->owner);
        throw_new(l->thread, "IncompatibleClassChangeError", "Expected %s field %s.%s",
                  is_static ? "static" : "non-static", owner, field->name);
        return NULL;
    }
    if (is_store && field->access & BC_ACC_FINAL && !check_final_store(l, field))
        return NULL;

    vm_op get = op_for_type(is_static ? OP_get_static_boolean : OP_get_field_boolean, field->type);
    vm_op op = get + (!is_store ? 0 : field->access & BC_ACC_VOLATILE ? 2 : 1);
    if (is_static) {
        l->words[WORD_CONSTANT].pointer = field_address(NULL, field);
        return quicken_once_initialized(l, op, field->owner);
    }
    l->words[WORD_OPERANDS].number = (int32_t)field->offset;
    return quicken(l, !is_store && field_is_referent(field) ? OP_get_referent : op);
}

/* ---- Calls ---- */

static const void *link_exact_call(const linker *l, vm_method *method)
{
    bool is_static = method_is_static(method);
    l->words[WORD_TARGET].pointer = method;
    if (!is_static && !(method->access & BC_ACC_SYNCHRONIZED)) {
        const vm_field *field = method_gotten_field(method);
        if (field) {
            l->words[WORD_ARGUMENTS].number = (int32_t)field->offset;
            return quicken(l, op_for_type(OP_getter_boolean, field->type));
        }
        if (method_is_empty(method))
            return quicken(l, OP_call_nothing);
    }
    if (__atomic_load_n(&method->entry, __ATOMIC_ACQUIRE) == vm.untranslated_entry)
        method->intrinsic = intrinsic_find(method);
    vm_call_kind kind = method->intrinsic ? CALL_intrinsic : is_static ? CALL_static : CALL_special;
    vm_op op = op_for_call(kind, method->argument_count);
    if (method_is_default_constructor(method))
        return quicken(l, OP_call_default_constructor);
    return is_static ? quicken_once_initialized(l, op, method->owner) : quicken(l, op);
}

static const void *link_dispatch(const linker *l, const vm_method *method, const vm_selector *selector)
{
    vm_dispatch *dispatch = code_allocate(l->frame->method, method_trial(l->frame->method), sizeof *dispatch);
    *dispatch = (vm_dispatch){.selector = selector, .vtable_index = method->vtable_index};
    l->words[WORD_OPERANDS].is_dispatched = true;
    __atomic_store_n(&l->words[WORD_TARGET].pointer, dispatch, __ATOMIC_RELEASE);
    return quicken(l, op_for_call(selector ? CALL_interface : CALL_virtual, method->argument_count));
}

static const void *link_special_call(const linker *l, vm_class *named, vm_method *resolved)
{
    vm_method *method = method_select_special(l->thread, l->class, named, resolved);
    if (!method)
        return NULL;
    /* In a class, the verifier has checked the receiver. */
    if (class_is_interface(l->class) && l->class->is_foreign && method->name[0] != '<')
        return link_dispatch(l, method, selector_for(SELECT_SPECIAL, l->class, method));
    return link_exact_call(l, method);
}

static const void *link_call(const linker *l)
{
    vm_method *method = resolve_method(l->thread, l->class, l->index);
    if (!method || !resolve_check_static(l->thread, method, l->opcode == BC_OP_invokestatic))
        return NULL;
    bc_member_ref ref = bc_member_ref_at(l->class->file, l->index);
    vm_method *primitive = method_handle_primitive(method, ref.descriptor.chars);
    if (primitive)
        return link_exact_call(l, primitive);

    vm_class *named = resolve_class(l->thread, l->class, ref.class_index);
    if (l->opcode == BC_OP_invokespecial)
        return link_special_call(l, named, method);
    if (l->opcode == BC_OP_invokeinterface)
        return link_dispatch(l, method, selector_for(SELECT_INTERFACE, named, method));
    if (!method_needs_dispatch(method))
        return link_exact_call(l, method);
    if (method->vtable_index == METHOD_NO_VTABLE_INDEX)
        return link_dispatch(l, method, selector_for(SELECT_VIRTUAL, named, method));
    if (named->access & BC_ACC_FINAL)
        return link_exact_call(l, named->vtable[method->vtable_index]);
    return link_dispatch(l, method, NULL);
}

/* Racing threads link to different targets, or some fail, so the first to finish must decide. */
static void resolve_call_site(const linker *l, void **appendix_cell)
{
    GC_SCOPE(l->thread->mutator);
    vm_call_site site = {.appendix = gc_hold(l->thread->mutator, NULL)};
    bool is_linked = l->opcode == BC_OP_invokedynamic
                         ? link_invokedynamic(l->thread, l->class, l->index, &site)
                         : link_polymorphic_call(l->thread, l->class, l->index, &site);
    gc_ref *cell = is_linked ? class_keep(l->thread, l->class, site.appendix) : NULL;
    /* A site is linked once, and its failure is remembered by its address. */
    if (!cell || strcmp(l->frame->method->name, "<clinit>") != 0)
        method_keep_code(l->frame->method);
    if (!cell) {
        resolution_fail(l->thread, l->class, appendix_cell, false);
        return;
    }
    swept_lock_take(&class_lock);
    if (resolution_is_open(l->class, appendix_cell)) {
        l->words[LONG_WORDS + WORD_TARGET].pointer = site.target;
        __atomic_store_n(appendix_cell, cell, __ATOMIC_RELEASE);
    }
    swept_lock_give(&class_lock);
}

/* This instruction loads the appendix, and the call follows it. */
static const void *link_call_site(const linker *l)
{
    void **appendix_cell = &l->words[WORD_CONSTANT].pointer;
    if (resolution_is_open(l->class, appendix_cell))
        resolve_call_site(l, appendix_cell);
    return resolution_outcome(l->thread, l->class, appendix_cell) ? quicken(l, OP_load_cell) : NULL;
}

/* ---- Classes ---- */

static const void *link_type_test(const linker *l)
{
    vm_op op = l->opcode == BC_OP_checkcast ? OP_check_cast : OP_instance_of;
    if (!l->frame->slots[l->words[WORD_OPERANDS].b].ref)
        return quicken(l, OP_test_null);
    vm_class *class = resolve_class(l->thread, l->class, l->index);
    if (!class)
        return NULL;
    l->words[WORD_CONSTANT].pointer = class;
    return quicken(l, op);
}

static const void *link_allocation(const linker *l)
{
    vm_class *class = resolve_class(l->thread, l->class, l->index);
    if (class && l->opcode == BC_OP_anewarray)
        class = class_array_of(l->thread, class);
    if (!class ||
        (l->opcode == BC_OP_new && !class_check_instantiable(l->thread, class, "InstantiationError")))
        return NULL;
    l->words[WORD_CONSTANT].pointer = class->layout;
    if (l->opcode != BC_OP_new)
        return quicken(l, l->opcode == BC_OP_anewarray ? op_for_new_array() : OP_new_nested);
    return quicken_once_initialized(l, early_free_is_eager() ? OP_new_slowly : OP_new, class);
}

/* Instructions are mostly linked in their order, which spares a search. */
static const vm_site *site_to_link(const vm_frame *frame)
{
    vm_code *code = (vm_code *)frame->method->code;
    uint16_t guess = __atomic_load_n(&code->next_to_link, __ATOMIC_RELAXED);
    bool is_right = guess < code->site_count && code->words + code->sites[guess].word == frame->pc;
    const vm_site *site = is_right ? &code->sites[guess] : frame_site(frame);
    __atomic_store_n(&code->next_to_link, (uint16_t)(site + 1 - code->sites), __ATOMIC_RELAXED);
    return site;
}

const void *link_instruction(vm_thread *thread, vm_frame *frame)
{
    const vm_site *site = site_to_link(frame);
    const uint8_t *bytecode = bc_member_code(frame->method->source).bytes.data + site->bytecode_offset;
    linker l = {.thread = thread,
                .frame = frame,
                .class = frame->method->owner,
                .site = site,
                .words = (vm_word *)frame->pc,
                .opcode = bytecode[0],
                .index = bytecode[0] == BC_OP_ldc ? bytecode[1] : bc_u16(bytecode + 1)};
    switch (bc_opcode_table[l.opcode].format) {
    case BC_FORMAT_FIELD:
        return link_field(&l);
    case BC_FORMAT_METHOD:
    case BC_FORMAT_INTERFACE:
        return l.opcode == BC_OP_invokevirtual && call_takes_appendix(thread, l.class, l.index)
                   ? link_call_site(&l)
                   : link_call(&l);
    case BC_FORMAT_CALL_SITE:
        return link_call_site(&l);
    case BC_FORMAT_CLASS:
    case BC_FORMAT_DIMENSIONS:
        return bc_opcode_table[l.opcode].traits & BC_ALLOCATES ? link_allocation(&l) : link_type_test(&l);
    default:
        return link_ldc(&l);
    }
}
