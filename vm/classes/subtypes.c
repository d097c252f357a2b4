/* Subtype tests: a display of superclasses, and a cache over a search for everything else. */
#include "vm/classes/class.h"

uint64_t interface_filter_bits(const vm_class *interface)
{
    uint64_t hash = (uintptr_t)interface * UINT64_C(0x9E3779B97F4A7C15);
    return UINT64_C(1) << (hash >> 58) | UINT64_C(1) << (hash >> 52 & 63);
}

static bool implements(const vm_class *class, const vm_class *interface)
{
    if (interface_filter_bits(interface) & ~class->interface_filter)
        return false;
    for (uint32_t i = 0; i < class->all_interface_count; i++)
        if (class->all_interfaces[i] == interface)
            return true;
    return false;
}

static bool search(vm_class *class, const vm_class *target)
{
    if (class == target)
        return true;
    if (class_is_interface(target))
        return implements(class, target);
    if (target->component)
        return class->component && class_is_subtype(class->component, target->component);
    while (class && class->depth > target->depth)
        class = class->super;
    return class == target;
}

bool class_search_supertypes(vm_class *class, const vm_class *target)
{
    if (!search(class, target))
        return false;
    __atomic_store_n(&class->supertypes[target->supertype_slot], target, __ATOMIC_RELAXED);
    return true;
}

static void add_interfaces(vm_class *class, vm_class *const *interfaces, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (!implements(class, interfaces[i])) {
            class->all_interfaces[class->all_interface_count++] = interfaces[i];
            class->interface_filter |= interface_filter_bits(interfaces[i]);
        }
    }
}

static void collect_interfaces(vm_class *class, vm_class **room)
{
    const vm_class *super = class->super;
    if (!class->interface_count) {
        class->all_interfaces = super->all_interfaces;
        class->all_interface_count = super->all_interface_count;
        class->interface_filter = super->interface_filter;
        return;
    }
    class->all_interfaces = room;
    add_interfaces(class, class->interfaces, class->interface_count);
    for (uint32_t i = 0; i < class->interface_count; i++)
        add_interfaces(class, class->interfaces[i]->all_interfaces,
                       class->interfaces[i]->all_interface_count);
    add_interfaces(class, super->all_interfaces, super->all_interface_count);
}

size_t class_most_interfaces(const vm_class *class)
{
    size_t most = class->super->all_interface_count + class->interface_count;
    for (uint32_t i = 0; i < class->interface_count; i++)
        most += class->interfaces[i]->all_interface_count;
    return most;
}

void class_fill_subtype_tables(vm_class *class, vm_class **room_for_interfaces)
{
    static uint32_t next_cache_slot;
    if (class->super) {
        class->depth = class->super->depth + 1;
        for (uint32_t i = 0; i < CLASS_DISPLAY_DEPTH; i++)
            class->supertypes[i] = class->super->supertypes[i];
        collect_interfaces(class, room_for_interfaces);
    }
    if (class->depth < CLASS_DISPLAY_DEPTH && !class_is_interface(class) && !class->component)
        class->supertype_slot = (uint8_t) class->depth;
    else
        class->supertype_slot =
            CLASS_DISPLAY_DEPTH + __atomic_fetch_add(&next_cache_slot, 1, __ATOMIC_RELAXED) %
                                      (CLASS_SUPERTYPE_SLOTS - CLASS_DISPLAY_DEPTH);
    class->supertypes[class->supertype_slot] = class;
}
