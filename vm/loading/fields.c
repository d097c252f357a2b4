/* Where fields lie in instances and mirrors. */
#include "vm/classes/known.h"
#include "vm/loading/build.h"
#include "vm/loading/metaspace.h"
#include <string.h>

static const vm_member_name injected_fields[] = {
    {JAVA_CLASS, "vm_class", "J"},         {JAVA_CLASS, "cells", "Ljava/lang/Object;"},
    {JAVA_CLASS_LOADER, "vm_loader", "J"}, {JAVA_CLASS_LOADER, "cells", "Ljava/lang/Object;"},
    {JAVA_MEMBER_NAME, "vm_target", "J"},  {JAVA_METHOD_HANDLE, "vm_forms", "Ljava/lang/Object;"},
    {JAVA_CALL_SITE, "vm_is_folded", "Z"}, {JAVA_CALL_SITE, "vm_changes", "B"},
    {GUEST_PTR, "address", "J"},           {0},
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

static vm_field new_field(vm_class *class, const char *name, const char *descriptor, const bc_member *source)
{
    return (vm_field){.owner = class,
                      .name = name,
                      .descriptor = descriptor,
                      .source = source,
                      .access = source ? source->access : BC_ACC_PRIVATE,
                      .type = descriptor_type(descriptor)};
}

/* Counts the fields that the VM adds, and stores them if there is room. */
static uint32_t inject_fields(vm_class *class, vm_field *room)
{
    const vm_member_name *const tables[] = {injected_fields, vm.release->injected_fields};
    uint32_t count = 0;
    for (size_t i = 0; class->loader == vm.boot_loader && i < COUNT_OF(tables); i++) {
        for (const vm_member_name *row = tables[i]; row->class; row++) {
            if (strcmp(class->name, row->class) != 0)
                continue;
            if (room)
                room[count] = new_field(class, row->name, row->descriptor, NULL);
            count++;
        }
    }
    return count;
}

void class_build_fields(vm_class *class)
{
    class->field_count = class->file->field_count;
    class->injected_field_count = inject_fields(class, NULL);

    vm_field *field = class->fields =
        METASPACE_NEW(class, vm_field, class->field_count + class->injected_field_count);
    for (uint32_t i = 0; i < class->field_count; i++) {
        const bc_member *source = &class->file->fields[i];
        *field++ = new_field(class, class_utf8(class, source->name_index),
                             class_utf8(class, source->descriptor_index), source);
    }
    if (class->injected_field_count)
        inject_fields(class, field);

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
