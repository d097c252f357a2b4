#include "vm/jdk/intrinsics/intrinsics.h"

static const intrinsic_class *const tables[] = {
    object_intrinsics,      unsafe_intrinsics,  number_intrinsics,   string_intrinsics,
    text_intrinsics,        array_intrinsics,   checksum_intrinsics, cipher_intrinsics,
    big_integer_intrinsics, sorting_intrinsics, base64_intrinsics};

static const intrinsic_entry *find_method(const intrinsic_entry *entry, const vm_method *method)
{
    for (; entry->name; entry++)
        if (entry->name[0] == method->name[0] && strcmp(entry->name, method->name) == 0 &&
            (!entry->descriptor ||
             strncmp(entry->descriptor, method->descriptor, strlen(entry->descriptor)) == 0))
            return entry;
    return NULL;
}

static const intrinsic_entry *find_entry(const vm_method *method)
{
    vm_class *owner = method->owner;
    if (owner->loader != vm.boot_loader || __atomic_load_n(&owner->lacks_intrinsics, __ATOMIC_RELAXED))
        return NULL;
    bool is_listed = false;
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (const intrinsic_class *entry = tables[i]; entry->class; entry++) {
            if (strcmp(entry->class, owner->name) != 0)
                continue;
            const intrinsic_entry *found = find_method(entry->methods, method);
            if (found)
                return found;
            is_listed = true;
        }
    }
    __atomic_store_n(&owner->lacks_intrinsics, !is_listed, __ATOMIC_RELAXED);
    return NULL;
}

vm_intrinsic intrinsic_find(const vm_method *method)
{
    const intrinsic_entry *entry = find_entry(method);
    return entry ? entry->function : NULL;
}

vm_intrinsic intrinsic_find_stepwise(const vm_method *method)
{
    const intrinsic_entry *entry = find_entry(method);
    return entry ? entry->stepwise : NULL;
}

const intrinsic_class *intrinsic_table(size_t index)
{
    return index < COUNT_OF(tables) ? tables[index] : NULL;
}
