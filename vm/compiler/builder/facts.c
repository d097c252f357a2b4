/* What is known of references: their classes, and that they are not null. */
#include "vm/compiler/builder/builder.h"
#include "vm/loading/loader.h"
#include <string.h>

ir_node *learn(builder *b, ir_node *object, ir_fact fact)
{
    fact.next = object->facts;
    *(object->facts = BC_NEW(b->arena, ir_fact, 1)) = fact;
    return object;
}

ir_node *declared_as(builder *b, ir_node *value, const char *descriptor, const vm_class *context)
{
    if (value->type != IR_REF || ir_is_constant(value))
        return value;
    return learn(b, value, (ir_fact){.block = b->block, .descriptor = descriptor, .context = context});
}

/* The verifier lets anything pass for an interface, so a declaration of one says nothing. */
static vm_class *find_declared(const char *descriptor, const vm_class *context)
{
    bool is_array = *descriptor == '[';
    size_t length = (size_t)(bc_descriptor_skip(descriptor) - descriptor) - (is_array ? 0 : 2);
    char name[length + 1];
    memcpy(name, descriptor + !is_array, length);
    name[length] = '\0';
    /* Other loaders may not define such a class, and do not always note those that they have been given. */
    bool is_library = strncmp(descriptor + strspn(descriptor, "["), "Ljava/", strlen("Ljava/")) == 0;
    vm_class *class = loader_find_loaded(is_library ? vm.boot_loader : context->loader, name),
             *element = class;
    while (element && element->component)
        element = element->component;
    return element && !class_is_interface(element) ? class : NULL;
}

static bool holds_in(const ir_fact *fact, const ir_block *block)
{
    return !fact->block || ir_dominates(fact->block, block);
}

static vm_class *class_in(ir_fact *fact)
{
    if (fact->descriptor)
        fact->class = find_declared(fact->descriptor, fact->context);
    fact->descriptor = NULL;
    return fact->class;
}

static ir_fact facts_in(const ir_node *object, const ir_block *block)
{
    ir_fact all = {0};
    for (ir_fact *fact = object->facts; fact; fact = fact->next) {
        if (!holds_in(fact, block))
            continue;
        all.is_non_null |= fact->is_non_null;
        all.is_stable |= fact->is_stable;
        vm_class *class = all.is_exact ? NULL : class_in(fact);
        if (class && (fact->is_exact || !all.class || class_is_interface(all.class) ||
                      (!class_is_interface(class) && class_is_subtype(class, all.class)))) {
            all.class = class;
            all.is_exact = fact->is_exact;
        }
    }
    return all;
}

ir_fact facts_of(const builder *b, const ir_node *object)
{
    return facts_in(object, b->block);
}

bool is_non_null(const builder *b, const ir_node *object)
{
    for (const ir_fact *fact = object->facts; fact; fact = fact->next)
        if (fact->is_non_null && holds_in(fact, b->block))
            return true;
    return false;
}

bool is_known_instance(const builder *b, const ir_node *object, const vm_class *class)
{
    for (ir_fact *fact = object->facts; fact; fact = fact->next)
        if (holds_in(fact, b->block) && class_in(fact) && class_is_subtype(fact->class, class))
            return true;
    return class == vm.object_class || ir_is_zero(object);
}

void learn_of_phi(builder *b, ir_node *phi)
{
    ir_fact common = {.is_non_null = true, .is_exact = true};
    bool is_first = true;
    for (uint32_t i = 0; i < phi->input_count; i++) {
        ir_fact fact = facts_in(phi->inputs[i], phi->block->predecessors[i]);
        common.is_non_null &= fact.is_non_null;
        if (ir_is_zero(phi->inputs[i]))
            continue;
        common.is_exact &= fact.is_exact && (is_first || fact.class == common.class);
        if (is_first || !fact.class)
            common.class = fact.class;
        while (common.class && !class_is_subtype(fact.class, common.class))
            common.class = common.class->super;
        is_first = false;
    }
    common.is_exact &= common.class != NULL;
    learn(b, phi, common);
}

bool is_leaf_class(builder *b, vm_class *class)
{
    while (class->component)
        class = class->component;
    return class_is_primitive(class) || class->access & BC_ACC_FINAL ||
           (class->layout && class != vm.object_class && rely_on(b, &class->has_no_subclass));
}

vm_class *exact_class_of(builder *b, const ir_node *object)
{
    ir_fact fact = facts_of(b, object);
    return fact.is_exact || (fact.class && is_leaf_class(b, fact.class)) ? fact.class : NULL;
}
