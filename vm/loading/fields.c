/* Where fields lie in instances and mirrors. */
#include "vm/classes/known.h"
#include "vm/loading/build.h"
#include "vm/loading/metaspace.h"
#include <string.h>

static const struct {
    const char *class, *name, *descriptor;
} injected_fields[] = {
    {JAVA_CLASS, "vm_class", "J"},
    {JAVA_CLASS, "protectionDomain", "Ljava/lang/Object;"},
    {JAVA_CLASS, "signers", "Ljava/lang/Object;"},
    {JAVA_CLASS, "cells", "Ljava/lang/Object;"},
    {JAVA_CLASS_LOADER, "vm_loader", "J"},
    {JAVA_CLASS_LOADER, "cells", "Ljava/lang/Object;"},
    {JAVA_MEMBER_NAME, "vm_target", "J"},
    {JAVA_METHOD_HANDLE, "vm_forms", "Ljava/lang/Object;"},
    {JAVA_CALL_SITE, "vm_is_folded", "Z"},
    {JAVA_CALL_SITE, "vm_changes", "B"},
    {GUEST_PTR, "address", "J"},
};

/* In the order of preference, which keeps references together. */
typedef enum { WIDE, REFERENCE, WORD, HALF, BYTE, KIND_COUNT } field_kind;
static const uint32_t kind_bytes[KIND_COUNT] = {8, 4, 4, 2, 1};

static field_kind kind_of(const vm_field *field)
{
    static const field_kind by_size[] = {[8] = WIDE, [4] = WORD, [2] = HALF, [1] = BYTE};
    return field->type == 'L' ? REFERENCE : by_size[type_size_bytes(field->type)];
}

/* Extends `base` by the fields whose static flag is `wanted`. At each offset it puts the widest field that is
 * aligned there, so small fields fill the gap that a superclass leaves. */
static gc_shape place_fields(vm_class *class, gc_shape base, uint16_t wanted)
{
    uint32_t total = class->field_count + class->injected_field_count;
    uint32_t left[KIND_COUNT] = {0}, next[KIND_COUNT] = {0}, unplaced = 0;
    for (uint32_t i = 0; i < total; i++) {
        if ((class->fields[i].access & BC_ACC_STATIC) == wanted) {
            left[kind_of(&class->fields[i])]++;
            unplaced++;
        }
    }

    gc_shape shape = base;
    uint32_t *references = NULL;
    if (left[REFERENCE]) {
        shape.reference_offsets = references =
            METASPACE_NEW(class, uint32_t, base.reference_count + left[REFERENCE]);
        for (uint32_t i = 0; i < base.reference_count; i++)
            references[i] = base.reference_offsets[i];
    }
    while (unplaced) {
        field_kind kind = WIDE;
        while (kind < KIND_COUNT && (!left[kind] || shape.size_bytes % kind_bytes[kind]))
            kind++;
        if (kind == KIND_COUNT) {
            shape.size_bytes++;
            continue;
        }
        vm_field *field;
        do
            field = &class->fields[next[kind]++];
        while ((field->access & BC_ACC_STATIC) != wanted || kind_of(field) != kind);
        field->offset = shape.size_bytes;
        if (references && kind == REFERENCE)
            references[shape.reference_count++] = field->offset;
        shape.size_bytes += kind_bytes[kind];
        left[kind]--;
        unplaced--;
    }
    return shape;
}

static bool is_injected_into(const vm_class *class, size_t row)
{
    return class->loader == vm.boot_loader && strcmp(class->name, injected_fields[row].class) == 0;
}

static vm_field new_field(vm_class *class, const char *name, const char *descriptor, const bc_member *source)
{
    return (vm_field){.owner = class,
                      .name = name,
                      .descriptor = descriptor,
                      .source = source,
                      .access = source ? source->access : BC_ACC_PRIVATE,
                      .type = descriptor_type(descriptor)};
}

void class_build_fields(vm_class *class)
{
    class->field_count = class->file->field_count;
    for (size_t row = 0; row < COUNT_OF(injected_fields); row++)
        class->injected_field_count += is_injected_into(class, row);

    vm_field *field = class->fields =
        METASPACE_NEW(class, vm_field, class->field_count + class->injected_field_count);
    for (uint32_t i = 0; i < class->field_count; i++) {
        const bc_member *source = &class->file->fields[i];
        *field++ = new_field(class, class_utf8(class, source->name_index),
                             class_utf8(class, source->descriptor_index), source);
    }
    for (size_t row = 0; class->injected_field_count && row < COUNT_OF(injected_fields); row++)
        if (is_injected_into(class, row))
            *field++ = new_field(class, injected_fields[row].name, injected_fields[row].descriptor, NULL);

    gc_shape base = class->super ? class->super->instance_shape : (gc_shape){.size_bytes = sizeof(gc_object)};
    class->instance_shape = place_fields(class, base, 0);
    if (class_is_boot(class, GUEST_PTR)) {
        class->instance_shape.interior_count = 1;
        class->instance_shape.interior_offsets = &class->fields[class->field_count].offset;
    }
    class->instance_bytes = class->instance_shape.size_bytes;
}

gc_shape class_place_statics(vm_class *class)
{
    return place_fields(class, vm.class_class->instance_shape, BC_ACC_STATIC);
}
