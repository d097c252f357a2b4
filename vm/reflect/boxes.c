/* Boxing, unboxing and widening of primitive values. */
#include "vm/reflect/members.h"
#include "vm/reflect/mirrors.h"

static const char box_types[] = "IJZDCBSF";

const char *box_class_name(char type)
{
    static const char *const names[128] = {
        ['Z'] = "java/lang/Boolean", ['B'] = "java/lang/Byte",    ['C'] = "java/lang/Character",
        ['S'] = "java/lang/Short",   ['I'] = "java/lang/Integer", ['J'] = "java/lang/Long",
        ['F'] = "java/lang/Float",   ['D'] = "java/lang/Double"};
    return names[(int)type];
}

char box_primitive_type(const char *class_name)
{
    const char *type = box_types;
    while (*type && strcmp(class_name, box_class_name(*type)) != 0)
        type++;
    return *type;
}

/* The `value` field of each box class that has been met. */
static const vm_field *value_fields[128];

static const vm_field *known_value_field(char type)
{
    return __atomic_load_n(&value_fields[(int)type], __ATOMIC_ACQUIRE);
}

static const vm_field *learn_value_field(const vm_class *box_class)
{
    const vm_field *field = class_declared_field(box_class, "value", NULL);
    __atomic_store_n(&value_fields[(int)field->type], field, __ATOMIC_RELEASE);
    return field;
}

gc_object *value_box(vm_thread *thread, char type, vm_value value)
{
    if (type == 'L' || type == 'V')
        return type == 'L' ? value.ref : NULL;
    const vm_field *field = known_value_field(type);
    if (!field) {
        const vm_class *class = known_class(thread, box_class_name(type));
        if (!class)
            return NULL;
        field = learn_value_field(class);
    }
    gc_object *box = object_new(thread, field->owner);
    if (box)
        value_store(thread, field_address(box, field), type, value);
    return box;
}

bool value_widen(char from, char to, vm_value *value)
{
    static const char widening[] = "BSIJFD";
    if (from == to)
        return true;
    const char *source = strchr(widening, from == 'C' ? 'S' : from), *target = strchr(widening, to);
    if (!source || !target || source >= target)
        return false;
    int64_t integer = from == 'J' ? value->j : value->i;
    if (to == 'J')
        value->j = integer;
    else if (to == 'F')
        *value = (vm_value){.f = (float)integer};
    else if (to == 'D')
        value->d = from == 'F' ? value->f : (double)integer;
    return true;
}

bool value_unbox(const gc_object *box, char type, vm_value *value)
{
    if (!box)
        return false;
    const vm_class *class = class_of(box);
    const vm_field *field = known_value_field(type);
    if (!field || field->owner != class) {
        if (class->loader != vm.boot_loader || !box_primitive_type(class->name))
            return false;
        field = learn_value_field(class);
    }
    *value = value_load((const char *)box + field->offset, field->type);
    return value_widen(field->type, type, value);
}
