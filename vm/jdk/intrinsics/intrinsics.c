#include "vm/jdk/intrinsics/intrinsics.h"

static const intrinsic_class *const tables[] = {object_intrinsics,   unsafe_intrinsics,     number_intrinsics,
                                                string_intrinsics,   text_intrinsics,       array_intrinsics,
                                                checksum_intrinsics, big_integer_intrinsics};

static const intrinsic_entry *find_method(const intrinsic_entry *entry, const vm_method *method)
{
    for (; entry->name; entry++)
        if (strcmp(entry->name, method->name) == 0 &&
            (!entry->descriptor ||
             strncmp(entry->descriptor, method->descriptor, strlen(entry->descriptor)) == 0))
            return entry;
    return NULL;
}

static const intrinsic_entry *find_entry(const vm_method *method)
{
    for (size_t i = 0; method->owner->loader == vm.boot_loader && i < COUNT_OF(tables); i++)
        for (const intrinsic_class *entry = tables[i]; entry->class; entry++) {
            const intrinsic_entry *found =
                strcmp(entry->class, method->owner->name) == 0 ? find_method(entry->methods, method) : NULL;
            if (found)
                return found;
        }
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
