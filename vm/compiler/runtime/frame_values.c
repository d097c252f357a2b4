#include "vm/compiler/runtime/frame_values.h"
#include "vm/objects/object.h"

static const site_datum *next_virtual(const site_datum *object)
{
    return object + VIRTUAL_FIELDS + (size_t)object[VIRTUAL_FIELD_COUNT].number * DATA_FOR_A_FIELD;
}

static const site_datum *virtual_at(const frame_values *values, uint32_t index)
{
    const site_datum *object = values->virtuals;
    while (index-- > 0)
        object = next_virtual(object);
    return object;
}

frame_values frame_values_of(compiled_frame frame)
{
    const site_datum *map = frame.code->data + frame.site->data, *count = map + 1 + map->number;
    frame_values values = {.frame = frame, .virtuals = count + 1, .virtual_count = count->number};
    values.of_scopes = virtual_at(&values, values.virtual_count);
    return values;
}

uint32_t virtual_lock_count(const frame_values *values, uint32_t index)
{
    return virtual_at(values, index)[VIRTUAL_LOCKS].number;
}

vm_value frame_value(const frame_values *values, site_datum where)
{
    const compiled_code *code = values->frame.code;
    if (where.kind == IN_VIRTUAL)
        return VM_REF(values->objects[where.index]);
    if (where.kind != IN_CONSTANT)
        return *compiled_frame_place(values->frame, where);
    vm_value constant = code->constants[where.index];
    return where.is_reference && constant.bits ? VM_REF(*code->objects[constant.bits - 1]) : constant;
}

static bool allocate_all(vm_thread *thread, const frame_values *values)
{
    GC_SCOPE(thread->mutator);
    gc_handle handles[values->virtual_count + 1];
    const site_datum *object = values->virtuals;
    for (uint32_t i = 0; i < values->virtual_count; i++, object = next_virtual(object)) {
        const vm_class *class = (vm_class *)frame_value(values, object[VIRTUAL_CLASS]).bits;
        handles[i] = HOLD(class->component ? gc_allocate_array(thread->mutator, class->layout,
                                                               object[VIRTUAL_LENGTH].number)
                                           : gc_allocate(thread->mutator, class->layout));
        if (!*handles[i])
            return false;
    }
    for (uint32_t i = 0; i < values->virtual_count; i++)
        values->objects[i] = *handles[i];
    return true;
}

bool virtuals_materialise(vm_thread *thread, const frame_values *values)
{
    if (!allocate_all(thread, values))
        return false;
    const site_datum *object = values->virtuals;
    for (uint32_t i = 0; i < values->virtual_count; i++, object = next_virtual(object))
        for (const site_datum *field = object + VIRTUAL_FIELDS; field < next_virtual(object);
             field += DATA_FOR_A_FIELD)
            value_store(thread, (char *)values->objects[i] + field[FIELD_PLACE].number,
                        (char)field[FIELD_TYPE].number, frame_value(values, field[FIELD_VALUE]));
    return true;
}
