/* Loads and stores. A load is spared if the value there is known from an earlier load or store. */
#include "vm/compiler/builder/builder.h"
#include "vm/objects/object.h"
#include <string.h>

enum { MOST_STORES_PASSED = 12 };

static uint32_t new_version(builder *b, memory_write write)
{
    *BC_APPEND(b->arena, b->writes, b->version_count) = write;
    return b->version_count - 1;
}

void forget_memory(builder *b)
{
    uint32_t version = new_version(b, (memory_write){0});
    for (uint32_t alias = 0; alias < IR_ALIAS_IMMUTABLE; alias++)
        b->memory.versions[alias] = version;
}

ir_access field_access(const vm_field *field)
{
    uint32_t hash = (uint32_t)((uintptr_t)field / sizeof *field);
    return (ir_access){.type = field->type,
                       .alias = IR_ARRAY_ALIASES + hash % (IR_ALIAS_UNKNOWN - IR_ARRAY_ALIASES),
                       .is_ordered = field->access & BC_ACC_VOLATILE,
                       .offset = (int32_t)field->offset};
}

ir_access element_access(char type)
{
    static const char aliases[] = "BCSIJFDL";
    uint32_t bytes = type_size_bytes(type);
    return (ir_access){.type = type,
                       .shift = (uint8_t)__builtin_ctz(bytes),
                       .alias = (uint8_t)(strchr(aliases, type) - aliases),
                       .offset = (int32_t)array_base_offset(bytes)};
}

static ir_node *fold_index(ir_access *access, ir_node *index)
{
    enum { MOST_FOLDED = 1 << 24 };
    if (!index || !ir_is_constant(index) || (uint64_t)ir_integer(index) > MOST_FOLDED)
        return index;
    access->offset += (int32_t)ir_integer(index) << access->shift;
    return NULL;
}

static bool needs_barrier(const ir_node *value)
{
    unsigned parts = vm_collector()->barrier;
    return collector_checks_stores() || (ir_is_zero(value) ? parts & ~GC_BARRIER_CARDS : parts);
}

ir_node *add_access(builder *b, ir_op op, ir_access access, ir_node *base, ir_node *index, ir_node *value,
                    ir_node *expected)
{
    ir_node *given[] = {base, value, expected, index = fold_index(&access, index)}, *inputs[COUNT_OF(given)];
    uint32_t count = 0;
    for (uint32_t i = 0; i < COUNT_OF(given); i++)
        if (given[i])
            inputs[count++] = given[i];
    ir_node *node = add(b, op, op == IR_store ? IR_VOID : ir_type_of(access.type), count, inputs);
    node->access = access;
    node->access.has_index = index;
    node->access.needs_barrier = value && access.type == 'L' && needs_barrier(value);
    return node;
}

static value_key key_of(ir_access access, const ir_node *base, const ir_node *index, uint32_t version)
{
    return (value_key){IR_load | access.type << 8 | access.shift << 16 | (uint64_t)access.alias << 24, base,
                       index, (uint64_t)version << 32 | (uint32_t)access.offset};
}

/* A new object is none that was there before it, and nodes are numbered in the order that they are built. */
static bool is_elsewhere(const ir_node *store, ir_access access, const ir_node *base, const ir_node *index)
{
    const ir_node *other = store->inputs[0], *later = base->id > other->id ? base : other;
    if (base != other && ir_is_allocation(later))
        return true;
    return !index && !store->access.has_index && store->access.type == access.type && !access.is_pinned &&
           !store->access.is_pinned && store->access.offset != access.offset;
}

ir_node *load(builder *b, ir_access access, ir_node *base, ir_node *index)
{
    if (access.is_ordered) {
        forget_memory(b);
        return add_access(b, IR_load, access, base, index, NULL, NULL);
    }
    index = fold_index(&access, index);
    uint32_t version = b->memory.versions[access.alias];
    for (uint32_t passed = 0, older = version; passed < MOST_STORES_PASSED; passed++) {
        ir_node *known = recall(b, key_of(access, base, index, older));
        if (known)
            return known;
        const memory_write *write = &b->writes[older];
        if (!write->store || !is_elsewhere(write->store, access, base, index))
            break;
        older = write->previous_version;
    }
    return remember(b, key_of(access, base, index, version),
                    add_access(b, IR_load, access, base, index, NULL, NULL));
}

void store(builder *b, ir_access access, ir_node *base, ir_node *index, ir_node *value)
{
    index = fold_index(&access, index);
    ir_node *node = add_access(b, IR_store, access, base, index, value, NULL);
    if (access.is_ordered || access.alias == IR_ALIAS_UNKNOWN) {
        forget_memory(b);
        return;
    }
    uint32_t *version = &b->memory.versions[access.alias];
    *version = new_version(b, (memory_write){*version, node});
    /* A later test of an array's class vouches for what is loaded from it, and hoisting must see that. */
    if (access.alias != element_access('L').alias)
        remember(b, key_of(access, base, index, *version), narrow(b, access.type, value));
}

ir_node *load_immutable(builder *b, char type, ir_node *base, size_t offset)
{
    return load(b, (ir_access){.type = type, .alias = IR_ALIAS_IMMUTABLE, .offset = (int32_t)offset}, base,
                NULL);
}

void forget_immutable(builder *b)
{
    b->memory.versions[IR_ALIAS_IMMUTABLE] = new_version(b, (memory_write){0});
}

void note_immutable(builder *b, ir_access access, ir_node *base, ir_node *value)
{
    access.alias = IR_ALIAS_IMMUTABLE;
    if (recall(b, key_of(access, base, NULL, b->memory.versions[IR_ALIAS_IMMUTABLE])))
        forget_immutable(b);
    remember(b, key_of(access, base, NULL, b->memory.versions[IR_ALIAS_IMMUTABLE]),
             narrow(b, access.type, value));
}

void add_fence(builder *b, bool is_full)
{
    add(b, IR_fence, IR_VOID, 0, NULL)->is_full_fence = is_full;
    forget_memory(b);
}

ir_node *call_leaf_writer(builder *b, const void *function, uint8_t alias, ir_type type, uint32_t input_count,
                          ir_node *const *inputs)
{
    ir_node *call = add(b, IR_leaf_call, type, input_count, inputs);
    call->leaf.function = function;
    call->leaf.alias = alias;
    if (alias != IR_ALIAS_IMMUTABLE)
        b->memory.versions[alias] = new_version(b, (memory_write){0});
    return call;
}
