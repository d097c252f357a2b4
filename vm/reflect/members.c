/* Field, Method, Constructor, Parameter and RecordComponent objects. A `slot` is the member's index in its
 * class, and names are interned because the class library compares them with ==. */
#include "vm/reflect/members.h"
#include "vm/loading/initialize.h"
#include "vm/loading/loader.h"
#include "vm/natives/natives.h"
#include "vm/objects/strings.h"
#include "vm/reflect/mirrors.h"

#define JAVA_RECORD_COMPONENT "java/lang/reflect/RecordComponent"

uint16_t method_modifiers(const vm_method *method)
{
    return method->access & ~(BC_ACC_INTERFACE | BC_ACC_ANNOTATION | BC_ACC_ENUM | BC_ACC_MODULE);
}

uint16_t field_modifiers(const vm_field *field)
{
    return field->access & (BC_ACC_PUBLIC | BC_ACC_PRIVATE | BC_ACC_PROTECTED | BC_ACC_STATIC | BC_ACC_FINAL |
                            BC_ACC_VOLATILE | BC_ACC_TRANSIENT | BC_ACC_SYNTHETIC | BC_ACC_ENUM);
}

bool field_is_trusted_final(const vm_field *field)
{
    const vm_class *owner = field->owner;
    bool is_record = owner->file->components && owner->access & BC_ACC_FINAL &&
                     class_is_boot(owner->super, "java/lang/Record");
    return field->access & BC_ACC_FINAL && (field->access & BC_ACC_STATIC || owner->is_hidden || is_record);
}

static gc_object *exception_mirrors(vm_thread *thread, const vm_method *method)
{
    const vm_class *owner = method->owner;
    bc_bytes list = bc_attribute_find(owner->file, bc_member_attributes(method->source), "Exceptions");
    uint32_t count = list.data ? bc_u16(list.data) : 0;
    AUTO_FREE vm_class **classes = vm_allocate((count + 1) * sizeof(vm_class *));
    for (uint32_t i = 0; i < count && !thread->exception; i++)
        classes[i] = loader_load(thread, owner->loader,
                                 bc_class_name_at(owner->file, bc_u16(list.data + 2 + 2 * i)).chars);
    return mirror_array(thread, classes, count);
}

gc_object *reflect_method(vm_thread *thread, vm_method *method)
{
    GC_SCOPE(thread->mutator);
    vm_class *owner = method->owner;
    bc_attributes attributes = bc_member_attributes(method->source);
    int modifiers = method_modifiers(method), slot = (int)(method - owner->methods);
    gc_handle parameters = HOLD(parameter_mirrors(thread, owner, method->descriptor));
    gc_handle result = HOLD(mirror_of_type(thread, owner, descriptor_result(method->descriptor)));
    gc_handle exceptions = HOLD(exception_mirrors(thread, method));
    gc_handle signature = HOLD(generic_signature(thread, owner, attributes));
    gc_handle annotations = HOLD(attribute_bytes(thread, owner, attributes, "RuntimeVisibleAnnotations"));
    gc_handle parameter_annotations =
        HOLD(attribute_bytes(thread, owner, attributes, "RuntimeVisibleParameterAnnotations"));
    if (*method->name == '<')
        return call_new(
            thread,
            KNOWN_METHOD(thread, JAVA_CONSTRUCTOR, "<init>",
                         "(Ljava/lang/Class;[Ljava/lang/Class;[Ljava/lang/Class;IILjava/lang/String;[B[B)V"),
            &owner->mirror, parameters, exceptions, modifiers, slot, signature, annotations,
            parameter_annotations);
    gc_handle default_value = HOLD(attribute_bytes(thread, owner, attributes, "AnnotationDefault"));
    gc_handle name = HOLD(string_intern_utf8(thread, method->name));
    return call_new(thread,
                    KNOWN_METHOD(thread, JAVA_METHOD, "<init>",
                                 "(Ljava/lang/Class;Ljava/lang/String;[Ljava/lang/Class;Ljava/lang/Class;"
                                 "[Ljava/lang/Class;IILjava/lang/String;[B[B[B)V"),
                    &owner->mirror, name, parameters, result, exceptions, modifiers, slot, signature,
                    annotations, parameter_annotations, default_value);
}

gc_object *reflect_field(vm_thread *thread, vm_field *field)
{
    GC_SCOPE(thread->mutator);
    vm_class *owner = field->owner;
    gc_handle name = HOLD(string_intern_utf8(thread, field->name));
    gc_handle type = HOLD(mirror_of_type(thread, owner, field->descriptor));
    gc_handle signature = HOLD(generic_signature(thread, owner, bc_member_attributes(field->source)));
    gc_handle annotations = HOLD(
        attribute_bytes(thread, owner, bc_member_attributes(field->source), "RuntimeVisibleAnnotations"));
    return call_new(
        thread,
        KNOWN_METHOD(thread, JAVA_FIELD, "<init>",
                     "(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/Class;IZILjava/lang/String;[B)V"),
        &owner->mirror, name, type, field_modifiers(field), field_is_trusted_final(field),
        (int)(field - owner->fields), signature, annotations);
}

vm_method *reflected_method(gc_object *executable)
{
    if (class_is_boot(class_of(executable), JAVA_METHOD))
        return class_from_mirror(GET_REF(executable, JAVA_METHOD, "clazz"))->methods +
               FIELD(int32_t, executable, JAVA_METHOD, "slot");
    return class_from_mirror(GET_REF(executable, JAVA_CONSTRUCTOR, "clazz"))->methods +
           FIELD(int32_t, executable, JAVA_CONSTRUCTOR, "slot");
}

vm_field *reflected_field(gc_object *field)
{
    return class_from_mirror(GET_REF(field, JAVA_FIELD, "clazz"))->fields +
           FIELD(int32_t, field, JAVA_FIELD, "slot");
}

/* ---- Class.getDeclared... ---- */

typedef enum { FIELDS, METHODS, CONSTRUCTORS } member_kind;

static bool is_listed(const vm_class *class, member_kind kind, uint32_t index, bool public_only)
{
    if (kind == FIELDS)
        return !public_only || class->fields[index].access & BC_ACC_PUBLIC;
    const vm_method *method = &class->methods[index];
    return (!public_only || method->access & BC_ACC_PUBLIC) &&
           (kind == METHODS ? *method->name != '<' : strcmp(method->name, "<init>") == 0);
}

static vm_value declared_members(vm_thread *thread, vm_value *arguments, member_kind kind, vm_class *element)
{
    vm_class *class = class_argument(arguments[0]);
    if (!element || (class->file && !class_link(thread, class)))
        return VM_VOID;
    uint32_t total = kind == FIELDS ? class->field_count : class->method_count, count = 0;
    for (uint32_t i = 0; i < total; i++)
        count += is_listed(class, kind, i, arguments[1].i);
    gc_handle array = HOLD(array_new_of(thread, element, (int32_t)count));
    for (uint32_t i = 0, next = 0; i < total && !thread->exception; i++)
        if (is_listed(class, kind, i, arguments[1].i))
            element_set(thread, array, next++,
                        kind == FIELDS ? reflect_field(thread, &class->fields[i])
                                       : reflect_method(thread, &class->methods[i]));
    return VM_REF(*array);
}

static vm_value declared_fields(vm_thread *thread, vm_value *arguments)
{
    return declared_members(thread, arguments, FIELDS, KNOWN_CLASS(thread, JAVA_FIELD));
}

static vm_value declared_methods(vm_thread *thread, vm_value *arguments)
{
    return declared_members(thread, arguments, METHODS, KNOWN_CLASS(thread, JAVA_METHOD));
}

static vm_value declared_constructors(vm_thread *thread, vm_value *arguments)
{
    return declared_members(thread, arguments, CONSTRUCTORS, KNOWN_CLASS(thread, JAVA_CONSTRUCTOR));
}

static gc_object *reflect_component(vm_thread *thread, vm_class *class, const bc_member *source)
{
    GC_SCOPE(thread->mutator);
    gc_handle component = HOLD(object_new(thread, KNOWN_CLASS(thread, JAVA_RECORD_COMPONENT)));
    if (!*component)
        return NULL;
    const char *name = class_utf8(class, source->name_index),
               *type = class_utf8(class, source->descriptor_index);
    AUTO_FREE char *accessor_descriptor = vm_format("()%s", type);
    vm_method *accessor = class_find_method(class, name, accessor_descriptor);
#define SET(field, value) SET_REF(thread, *component, JAVA_RECORD_COMPONENT, field, value)
    SET("clazz", class->mirror);
    SET("name", string_intern_utf8(thread, name));
    SET("type", mirror_of_type(thread, class, type));
    SET("accessor", accessor ? reflect_method(thread, accessor) : NULL);
    SET("signature", generic_signature(thread, class, bc_member_attributes(source)));
    SET("annotations",
        attribute_bytes(thread, class, bc_member_attributes(source), "RuntimeVisibleAnnotations"));
    SET("typeAnnotations",
        attribute_bytes(thread, class, bc_member_attributes(source), "RuntimeVisibleTypeAnnotations"));
#undef SET
    return *component;
}

static vm_value record_components(vm_thread *thread, vm_value *arguments)
{
    vm_class *class = class_argument(arguments[0]);
    if (!class->file || !class->file->components)
        return VM_VOID;
    uint16_t count = class->file->component_count;
    gc_handle array = HOLD(array_new_of(thread, KNOWN_CLASS(thread, JAVA_RECORD_COMPONENT), count));
    for (uint32_t i = 0; i < count && !thread->exception; i++)
        element_set(thread, array, i, reflect_component(thread, class, &class->file->components[i]));
    return VM_REF(*array);
}

/* ---- What members fetch on demand ---- */

static vm_value method_parameters(vm_thread *thread, vm_value *arguments)
{
    const vm_method *method = reflected_method(arguments[0].ref);
    const bc_class *file = method->owner->file;
    bc_bytes list = bc_attribute_find(file, bc_member_attributes(method->source), "MethodParameters");
    if (!list.length)
        return VM_VOID;
    vm_method *constructor = KNOWN_METHOD(thread, "java/lang/reflect/Parameter", "<init>",
                                          "(Ljava/lang/String;ILjava/lang/reflect/Executable;I)V");
    gc_handle array = HOLD(constructor ? array_new_of(thread, constructor->owner, list.data[0]) : NULL);
    for (int i = 0; i < list.data[0] && !thread->exception; i++) {
        const uint8_t *entry = list.data + 1 + 4 * i;
        uint16_t name_index = bc_u16(entry);
        if (name_index && bc_tag_at(file, name_index) != BC_CONSTANT_UTF8) {
            throw_new(thread, "IllegalArgumentException", "Wrong type at constant pool index");
            break;
        }
        gc_handle name = HOLD(string_from_utf8(thread, bc_utf8_at(file, name_index).chars));
        element_set(thread, array, i,
                    call_new(thread, constructor, name, bc_u16(entry + 2), &arguments[0].ref, i));
    }
    return VM_REF(*array);
}

static vm_value method_type_annotations(vm_thread *thread, vm_value *arguments)
{
    const vm_method *method = reflected_method(arguments[0].ref);
    return VM_REF(attribute_bytes(thread, method->owner, bc_member_attributes(method->source),
                                  "RuntimeVisibleTypeAnnotations"));
}

static vm_value field_type_annotations(vm_thread *thread, vm_value *arguments)
{
    const vm_field *field = reflected_field(arguments[0].ref);
    return VM_REF(attribute_bytes(thread, field->owner, bc_member_attributes(field->source),
                                  "RuntimeVisibleTypeAnnotations"));
}

const vm_native_entry member_natives[] = {
    {JAVA_CLASS, "getDeclaredFields0", NULL, declared_fields},
    {JAVA_CLASS, "getDeclaredMethods0", NULL, declared_methods},
    {JAVA_CLASS, "getDeclaredConstructors0", NULL, declared_constructors},
    {JAVA_CLASS, "getRecordComponents0", NULL, record_components},
    {"java/lang/reflect/Executable", "getParameters0", NULL, method_parameters},
    {"java/lang/reflect/Executable", "getTypeAnnotationBytes0", NULL, method_type_annotations},
    {JAVA_FIELD, "getTypeAnnotationBytes0", NULL, field_type_annotations},
    {0},
};
