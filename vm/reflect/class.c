/* The natives of java.lang.Class that describe the class itself, and the constant pool that annotations
 * read. The hottest are intrinsics instead. */
#include "vm/loading/access.h"
#include "vm/natives/natives.h"
#include "vm/objects/strings.h"
#include "vm/reflect/mirrors.h"

#define JAVA_CONSTANT_POOL "jdk/internal/reflect/ConstantPool"

/* Defines a native that is one expression of `class`, its first argument. */
#define CLASS_QUERY(name, result)                                       \
    static vm_value name(vm_thread *thread UNUSED, vm_value *arguments) \
    {                                                                   \
        vm_class *class = class_from_mirror(arguments[0].ref);          \
        return result;                                                  \
    }

static gc_object *class_bytes(vm_thread *thread, const vm_class *class, const char *attribute)
{
    return class->file ? attribute_bytes(thread, class, class->file->attributes, attribute) : NULL;
}

/* The minor version, then the major. An array has its element's, and a primitive the newest. */
static uint32_t file_version(const vm_class *class)
{
    while (class->component)
        class = class->component;
    return class->file ? (uint32_t) class->file->minor_version << 16 | class->file->major_version
                       : vm.release->class_file_version;
}

CLASS_QUERY(version, VM_INT(file_version(class)))
CLASS_QUERY(raw_flags, VM_INT(class->component ? 0 : class->access))
CLASS_QUERY(is_record, VM_INT(class->file &&class->file->components))
CLASS_QUERY(init_name, VM_REF(class_name_string(thread, class)))
CLASS_QUERY(interfaces, VM_REF(mirror_array(thread, class->interfaces, class->interface_count)))
CLASS_QUERY(protection_domain, VM_REF(GET_REF(class->mirror, JAVA_CLASS, "protectionDomain")))
CLASS_QUERY(signature, VM_REF(class->file ? generic_signature(thread, class, class->file->attributes) : NULL))
CLASS_QUERY(annotations, VM_REF(class_bytes(thread, class, "RuntimeVisibleAnnotations")))
CLASS_QUERY(type_annotations, VM_REF(class_bytes(thread, class, "RuntimeVisibleTypeAnnotations")))

/* The intrinsic answers for every other argument. */
static vm_value is_assignable_from_null(vm_thread *thread, vm_value *arguments UNUSED)
{
    throw_null_pointer(thread);
    return VM_VOID;
}

static vm_value get_signers(vm_thread *thread, vm_value *arguments)
{
    gc_handle signers = HOLD(GET_REF(arguments[0].ref, JAVA_CLASS, "signers"));
    return VM_REF(*signers ? object_clone(thread, signers) : NULL);
}

static vm_value set_signers(vm_thread *thread, vm_value *arguments)
{
    if (class_argument(arguments[0])->file)
        SET_REF(thread, arguments[0].ref, JAVA_CLASS, "signers", arguments[1].ref);
    return VM_VOID;
}

/* ---- Assertions ---- */

/* A class's own option wins, then that of the innermost package; among equals, the last. */
static bool wants_assertions(const vm_class *class)
{
    AUTO_FREE char *name = vm.options.assertion_count ? class_java_name(class) : NULL;
    bool enabled =
        class->loader == vm.boot_loader ? vm.options.system_assertions : vm.options.user_assertions;
    size_t best_length = 0;
    for (size_t i = 0; i < vm.options.assertion_count; i++) {
        const vm_assertion *option = &vm.options.assertions[i];
        size_t length = strlen(option->name);
        bool matches = option->is_package && !length ? !package_length(class->name)
                                                     : strncmp(name, option->name, length) == 0 &&
                                                           name[length] == (option->is_package ? '.' : '\0');
        if (matches && length >= best_length) {
            best_length = length;
            enabled = option->enabled;
        }
    }
    return enabled;
}

CLASS_QUERY(assertion_status, VM_INT(class->file &&wants_assertions(class)))

static void list_assertions(vm_thread *thread, bool packages, gc_handle names, gc_handle states)
{
    const vm_assertion *first = vm.options.assertions, *end = first + vm.options.assertion_count;
    int32_t count = 0;
    for (const vm_assertion *option = first; option < end; option++)
        count += option->is_package == packages;
    *names = array_new_of(thread, vm.string_class, count);
    *states = array_new(thread, vm.primitive_arrays['Z'], count);
    count = 0;
    for (const vm_assertion *option = first; option < end && !thread->exception; option++) {
        if (option->is_package == packages) {
            ARRAY_ELEMENTS(bool, *states)[count] = option->enabled;
            element_set(thread, names, count++, string_from_utf8(thread, option->name));
        }
    }
}

static vm_value assertion_directives(vm_thread *thread, vm_value *arguments UNUSED)
{
#define DIRECTIVES "java/lang/AssertionStatusDirectives"
    gc_handle directives = HOLD(object_new(thread, KNOWN_CLASS(thread, DIRECTIVES)));
    gc_handle names = HOLD(NULL), states = HOLD(NULL);
    if (!*directives)
        return VM_VOID;
    list_assertions(thread, false, names, states);
    SET_REF(thread, *directives, DIRECTIVES, "classes", *names);
    SET_REF(thread, *directives, DIRECTIVES, "classEnabled", *states);
    list_assertions(thread, true, names, states);
    SET_REF(thread, *directives, DIRECTIVES, "packages", *names);
    SET_REF(thread, *directives, DIRECTIVES, "packageEnabled", *states);
    FIELD(bool, *directives, DIRECTIVES, "deflt") = vm.options.user_assertions;
    return VM_REF(*directives);
#undef DIRECTIVES
}

/* ---- The constant pool. Its `constantPoolOop`, the second argument of its natives, is the mirror. ---- */

static vm_value constant_pool(vm_thread *thread, vm_value *arguments)
{
    if (!class_argument(arguments[0])->file)
        return VM_VOID;
    gc_object *pool = object_new(thread, KNOWN_CLASS(thread, JAVA_CONSTANT_POOL));
    if (pool)
        SET_REF(thread, pool, JAVA_CONSTANT_POOL, "constantPoolOop", arguments[0].ref);
    return VM_REF(pool);
}

static vm_value pool_constant(vm_thread *thread, vm_value *arguments, bc_tag tag)
{
    const bc_class *file = class_argument(arguments[1])->file;
    int32_t index = arguments[2].i;
    if (bc_tag_at(file, (uint32_t)index) == tag)
        return tag == BC_CONSTANT_UTF8 ? VM_REF(string_from_utf8(thread, bc_constant_at(file, index).chars))
                                       : (vm_value){.bits = bc_constant_at(file, index).bits};
    throw_new(thread, "IllegalArgumentException",
              index > 0 && index < file->constant_count ? "Wrong type at constant pool index"
                                                        : "Constant pool index out of bounds");
    return VM_VOID;
}

#define POOL_QUERY(name, tag)                                    \
    static vm_value name(vm_thread *thread, vm_value *arguments) \
    {                                                            \
        return pool_constant(thread, arguments, tag);            \
    }

POOL_QUERY(pool_utf8, BC_CONSTANT_UTF8)
POOL_QUERY(pool_int, BC_CONSTANT_INTEGER)
POOL_QUERY(pool_long, BC_CONSTANT_LONG)
POOL_QUERY(pool_float, BC_CONSTANT_FLOAT)
POOL_QUERY(pool_double, BC_CONSTANT_DOUBLE)

static vm_value pool_unsupported(vm_thread *thread, vm_value *arguments UNUSED)
{
    throw_unsupported(thread, "reading members and classes through ConstantPool");
    return VM_VOID;
}

const vm_native_entry class_natives[] = {
    {JAVA_CLASS, "isAssignableFrom", NULL, is_assignable_from_null},
    {JAVA_CLASS, "isRecord0", NULL, is_record},
    {JAVA_CLASS, "getClassFileVersion0", NULL, version},
    {JAVA_CLASS, "getClassAccessFlagsRaw0", NULL, raw_flags},
    {JAVA_CLASS, "initClassName", NULL, init_name},
    {JAVA_CLASS, "getInterfaces0", NULL, interfaces},
    {JAVA_CLASS, "getSigners", NULL, get_signers},
    {JAVA_CLASS, "setSigners", NULL, set_signers},
    {JAVA_CLASS, "getProtectionDomain0", NULL, protection_domain},
    {JAVA_CLASS, "getGenericSignature0", NULL, signature},
    {JAVA_CLASS, "getRawAnnotations", NULL, annotations},
    {JAVA_CLASS, "getRawTypeAnnotations", NULL, type_annotations},
    {JAVA_CLASS, "getConstantPool", NULL, constant_pool},
    {JAVA_CLASS, "desiredAssertionStatus0", NULL, assertion_status},
    {JAVA_CLASS_LOADER, "retrieveDirectives", NULL, assertion_directives},
    {"java/security/AccessController", "getProtectionDomain", NULL, protection_domain},
    {JAVA_CONSTANT_POOL, "getUTF8At0", NULL, pool_utf8},
    {JAVA_CONSTANT_POOL, "getIntAt0", NULL, pool_int},
    {JAVA_CONSTANT_POOL, "getLongAt0", NULL, pool_long},
    {JAVA_CONSTANT_POOL, "getFloatAt0", NULL, pool_float},
    {JAVA_CONSTANT_POOL, "getDoubleAt0", NULL, pool_double},
    {JAVA_CONSTANT_POOL, NULL, NULL, pool_unsupported},
    {0},
};
