/* Constants from the heap and from classes, and what the code relies on by using them. */
#include "vm/compiler/builder/builder.h"
#include "vm/loading/assumptions.h"
#include "vm/loading/cells.h"
#include "vm/loading/loader.h"
#include "vm/loading/metaspace.h"
#include "vm/objects/object.h"
#include <string.h>

ir_node *object_constant(builder *b, gc_object *object)
{
    ir_graph *graph = b->graph;
    if (!object)
        return null_constant(b);
    for (uint32_t i = 0; i < graph->object_count; i++)
        if (*graph->objects[i] == object)
            return constant(b, IR_REF, VM_LONG(i + 1));
    *BC_APPEND(b->arena, graph->objects, graph->object_count) = gc_global_create(b->thread->mutator, object);
    ir_fact fact = {.class = class_of(object), .is_exact = true, .is_non_null = true};
    return learn(b, constant(b, IR_REF, VM_LONG(graph->object_count)), fact);
}

gc_object *constant_object(const builder *b, const ir_node *node)
{
    return ir_is_constant(node) && node->type == IR_REF && node->constant.bits
               ? *b->graph->objects[node->constant.bits - 1]
               : NULL;
}

ir_node *constant_at(builder *b, const void *address, char type)
{
    vm_value value = value_load(address, type);
    return type == 'L' ? object_constant(b, value.ref) : constant(b, ir_type_of(type), value);
}

/* Before Java 9, any method of a class may set its final fields. */
bool is_trusted_final(builder *b, const vm_field *field)
{
    return field->access & BC_ACC_FINAL && class_is_initialized(field->owner) &&
           final_field_never_changes(field) &&
           (field->owner->file->major_version >= FIRST_VERSION_WITH_STRICT_FINALS ||
            rely_on(b, (vm_assumption *)&field->is_set_only_by_initializer));
}

/* The class whose code led to the constants at hand: the library's own only passes them on. */
static vm_class *likely_keeper(const builder *b)
{
    const scope *s = b->scope;
    while (s->caller &&
           (s->plan->method->owner->is_permanent || s->plan->method->owner->loader == vm.boot_loader))
        s = s->caller;
    return s->plan->method->owner;
}

ir_node *keep_constant(builder *b, ir_node *value, vm_class *keeper)
{
    if (constant_object(b, value))
        *BC_APPEND(b->arena, b->kept, b->kept_count) =
            (kept_constant){value, keeper ?: likely_keeper(b), !keeper};
    return value;
}

static bool keep_once(vm_thread *thread, vm_class *keeper, gc_global object)
{
    for (const vm_folded *known = keeper->folded; known; known = known->next)
        if (gc_load(known->cell) == *object)
            return true;
    const gc_ref *cell = class_keep(thread, keeper, (gc_handle)object);
    thread->exception = NULL;
    if (cell) {
        vm_folded *added = METASPACE_NEW(keeper, vm_folded, 1);
        *added = (vm_folded){keeper->folded, cell};
        keeper->folded = added;
    }
    return cell;
}

/* What a call site led to may belong to a loader that is meant to go when the site gets another target. */
static bool could_pin_old_target(const builder *b, const kept_constant *kept)
{
    return b->graph->folds_call_sites && kept->is_guessed;
}

bool hand_over_constants(builder *b)
{
    for (const kept_constant *kept = b->kept; b->graph->has_mortal_objects && kept < b->kept + b->kept_count;
         kept++)
        if (!could_pin_old_target(b, kept) &&
            !keep_once(b->thread, kept->keeper, b->graph->objects[kept->value->constant.bits - 1]))
            return false;
    return true;
}

/* Whoever sets the target looks at the mark afterwards, and so one of us sees the other. */
static bool folds_call_site(builder *b, gc_object *site)
{
    enum { MOST_CHANGES = 3 };
    if (__atomic_load_n(&FIELD(uint8_t, site, JAVA_CALL_SITE, "vm_changes"), __ATOMIC_RELAXED) >=
        MOST_CHANGES)
        return false;
    __atomic_store_n(&FIELD(bool, site, JAVA_CALL_SITE, "vm_is_folded"), true, __ATOMIC_SEQ_CST);
    b->graph->folds_call_sites = b->graph->has_mortal_objects = true;
    return true;
}

ir_node *constant_field(builder *b, const vm_field *field, const ir_node *object)
{
    gc_object *holder = constant_object(b, object);
    if (!holder || !(field->access & BC_ACC_STATIC || class_is_subtype(class_of(holder), field->owner)))
        return NULL;
    void *address = field_address(holder, field);
    if (class_is_boot(field->owner, JAVA_CALL_SITE) && strcmp(field->name, "target") == 0)
        return folds_call_site(b, holder) ? constant_at(b, address, 'L') : NULL;
    bool is_stable = field_is_stable(field);
    if (!is_trusted_final(b, field) && !(is_stable && value_load(address, field->type).bits))
        return NULL;
    ir_node *value = constant_at(b, address, field->type);
    if (field->access & BC_ACC_STATIC)
        keep_constant(b, value, field->owner);
    else if (!(field->access & BC_ACC_FINAL))
        keep_constant(b, value, NULL);
    return is_stable && *field->descriptor == '[' && !ir_is_zero(value)
               ? learn(b, value, (ir_fact){.is_stable = true})
               : value;
}

bool rely_on(builder *b, vm_assumption *assumption)
{
    ir_graph *graph = b->graph;
    if (!assumption_rely_on(assumption))
        return false;
    for (uint32_t i = 0; i < graph->assumption_count; i++)
        if (graph->assumptions[i] == assumption)
            return true;
    *BC_APPEND(b->arena, graph->assumptions, graph->assumption_count) = assumption;
    return true;
}

void mention(builder *b, vm_class *class)
{
    if (class->is_permanent)
        return;
    object_constant(b, class->mirror);
    b->graph->has_mortal_objects = true;
}

/* The number may have passed to another class, even one that is not complete. */
vm_class *profiled_class(builder *b, uint32_t layout_id)
{
    swept_lock_take(&class_lock);
    vm_class *class = class_by_layout[layout_id];
    bool is_usable = class && class->is_registered && (class->component || class_is_initialized(class)) &&
                     (class->is_permanent || gc_weak_get(b->thread->mutator, class->weak_mirror));
    swept_lock_give(&class_lock);
    if (!is_usable)
        return NULL;
    mention(b, class);
    b->graph->has_guarded_objects |=
        !class->is_permanent && (class->is_hidden || class->loader != b->graph->method->owner->loader);
    return class;
}

void *resolved(const builder *b, uint32_t index)
{
    return __atomic_load_n(class_resolved(method_of(b)->owner, (uint16_t)index), __ATOMIC_ACQUIRE);
}
