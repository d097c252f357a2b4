/* Finding fields and methods by name. */
#include "bytecode/hash_table.h"
#include "vm/classes/class.h"
#include "vm/classes/known.h"
#include <string.h>

uint32_t name_hash(const char *name)
{
    return bc_hash_bytes(name, strlen(name));
}

const char *descriptor_result(const char *method_descriptor)
{
    const char *type = method_descriptor + 1;
    while (*type != ')')
        type = bc_descriptor_skip(type);
    return type + 1;
}

void method_describe(vm_method *method, vm_class *owner, const char *name, const char *descriptor,
                     uint16_t access)
{
    method->entry = vm.untranslated_entry;
    method->compiled_entry = vm.uncompiled_entry;
    method->owner = owner;
    method->name = name;
    method->descriptor = descriptor;
    method->access = access;
    method->hash = name_hash(name);
    method->vtable_index = METHOD_NO_VTABLE_INDEX;
    method->argument_count = !method_is_static(method);
    const char *type = descriptor + 1;
    for (; *type != ')'; type = bc_descriptor_skip(type))
        method->argument_count++;
    method->result_type = descriptor_type(type + 1);
    method->frame_slots = method->argument_count;
}

bool class_is_boot(const vm_class *class, const char *name)
{
    return class->loader == vm.boot_loader && strcmp(class->name, name) == 0;
}

vm_field *class_declared_field(const vm_class *class, const char *name, const char *descriptor)
{
    for (vm_field *field = class->fields; field < class->fields + class->field_count; field++)
        if (field->name[0] == name[0] && strcmp(field->name, name) == 0 &&
            (!descriptor || strcmp(field->descriptor, descriptor) == 0))
            return field;
    return NULL;
}

vm_field *class_find_field(const vm_class *class, const char *name, const char *descriptor)
{
    for (; class; class = class->super) {
        vm_field *field = class_declared_field(class, name, descriptor);
        for (uint32_t i = 0; !field && i < class->interface_count; i++) {
            const vm_class *interface = class->interfaces[i];
            field = class_declared_field(interface, name, descriptor);
            for (uint32_t k = 0; !field && k < interface->all_interface_count; k++)
                field = class_declared_field(interface->all_interfaces[k], name, descriptor);
        }
        if (field)
            return field;
    }
    return NULL;
}

bool method_is_signature_polymorphic(const vm_method *method)
{
    enum { FLAGS = BC_ACC_NATIVE | BC_ACC_VARARGS };
    return (method->access & FLAGS) == FLAGS && (class_is_boot(method->owner, JAVA_METHOD_HANDLE) ||
                                                 class_is_boot(method->owner, JAVA_VAR_HANDLE));
}

static vm_method *find_declared(const vm_class *class, uint32_t hash, const char *name,
                                const char *descriptor)
{
    for (vm_method *method = class->methods; method < class->methods + class->method_count; method++)
        if (method->hash == hash && strcmp(method->name, name) == 0 &&
            (!descriptor || strcmp(method->descriptor, descriptor) == 0 ||
             method_is_signature_polymorphic(method)))
            return method;
    return NULL;
}

vm_method *class_declared_method(const vm_class *class, const char *name, const char *descriptor)
{
    return find_declared(class, name_hash(name), name, descriptor);
}

static vm_method *inheritable_method(const vm_class *interface, uint32_t hash, const char *name,
                                     const char *descriptor)
{
    vm_method *method = find_declared(interface, hash, name, descriptor);
    return method && !(method->access & (BC_ACC_PRIVATE | BC_ACC_STATIC)) ? method : NULL;
}

vm_interface_methods class_interface_methods(const vm_class *class, const char *name, const char *descriptor)
{
    vm_interface_methods found = {0};
    uint32_t hash = name_hash(name);
    for (uint32_t i = 0; i < class->all_interface_count; i++) {
        vm_method *method = inheritable_method(class->all_interfaces[i], hash, name, descriptor);
        for (uint32_t k = 0; method && k < class->all_interface_count; k++)
            if (k != i && class_is_subtype(class->all_interfaces[k], method->owner) &&
                inheritable_method(class->all_interfaces[k], hash, name, descriptor))
                method = NULL;
        if (method && method->access & BC_ACC_ABSTRACT)
            found.abstract = found.abstract ? found.abstract : method;
        else if (method)
            *(found.concrete ? &found.conflicting : &found.concrete) = method;
    }
    return found;
}

vm_method *class_find_method(const vm_class *class, const char *name, const char *descriptor)
{
    uint32_t hash = name_hash(name);
    for (const vm_class *holder = class; holder; holder = holder->super) {
        vm_method *method = find_declared(holder, hash, name, descriptor);
        /* An interface inherits only the public instance methods of Object. */
        if (method && (holder == class || !class_is_interface(class) ||
                       (method->access & (BC_ACC_PUBLIC | BC_ACC_STATIC)) == BC_ACC_PUBLIC))
            return method;
    }
    vm_interface_methods found = class_interface_methods(class, name, descriptor);
    return found.concrete ? found.concrete : found.abstract;
}
