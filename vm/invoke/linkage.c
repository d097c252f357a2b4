/* Resolves the parts of a call site or constant (JVMS 5.4.3.5, 5.4.3.6) and hands them to
 * MethodHandleNatives. */
#include "vm/invoke/member_name.h"
#include "vm/invoke/shortcuts.h"
#include "vm/loading/access.h"
#include "vm/loading/cells.h"
#include "vm/loading/loader.h"
#include "vm/loading/resolve.h"
#include "vm/objects/strings.h"
#include "vm/reflect/members.h"
#include "vm/reflect/mirrors.h"

#define UPCALL(name, descriptor, ...) \
    call_exact(thread, KNOWN_METHOD(thread, JAVA_HANDLE_NATIVES, name, descriptor), __VA_ARGS__).ref

/* The helpers give NULL once an exception is pending, so that a series needs one check at its end. */

vm_class *link_class(vm_thread *thread, const vm_class *caller, const char *type)
{
    vm_class *class = thread->exception ? NULL : loader_load_type(thread, caller->loader, type);
    return class && access_check_class(thread, caller->is_foreign ? caller : NULL, class) ? class : NULL;
}

bool link_classes(vm_thread *thread, const vm_class *caller, const char *method_descriptor)
{
    FOR_EACH_PARAMETER(type, method_descriptor)
        link_class(thread, caller, type);
    return link_class(thread, caller, descriptor_result(method_descriptor));
}

static bool check_handle_tag(vm_thread *thread, const vm_class *caller, uint16_t index, const vm_class *named)
{
    static const char *const tags[] = {"CONSTANT_MethodRef", "CONSTANT_InterfaceMethodRef"};
    uint16_t member_index = bc_constant_at(caller->file, index).second;
    bc_tag tag = bc_tag_at(caller->file, member_index);
    bool names_interface = tag == BC_CONSTANT_INTERFACE_METHOD;
    if (tag == BC_CONSTANT_FIELD || class_is_interface(named) == names_interface)
        return true;
    bc_member_ref ref = bc_member_ref_at(caller->file, member_index);
    AUTO_FREE char *method = signature_java_name(NULL, ref.name.chars, ref.descriptor.chars);
    throw_new(thread, "IncompatibleClassChangeError",
              "Inconsistent constant pool data in classfile for class %s. Method '%s' at index %u is %s and "
              "should be %s",
              named->name, method, index, tags[names_interface], tags[!names_interface]);
    return false;
}

/* The member that a MethodHandle constant names is resolved before any class in its type is loaded. */
static bool check_handle_member(vm_thread *thread, vm_class *caller, uint16_t index)
{
    bc_constant handle = bc_constant_at(caller->file, index);
    bc_member_ref ref = bc_member_ref_at(caller->file, handle.second);
    vm_class *named = resolve_class(thread, caller, ref.class_index);
    return named && check_handle_tag(thread, caller, index, named) &&
           member_name_check(thread, caller, handle.first, named, ref.name.chars, ref.descriptor.chars);
}

bool link_constant_classes(vm_thread *thread, vm_class *caller, uint16_t index)
{
    bc_constant constant = bc_constant_at(caller->file, index);
    void **entry = class_resolved(caller, index);
    if (!resolution_is_open(caller, entry))
        return resolution_outcome(thread, caller, entry);
    if (constant.tag == BC_CONSTANT_METHOD_TYPE)
        link_classes(thread, caller, class_utf8(caller, constant.first));
    else if (check_handle_member(thread, caller, index))
        link_classes(thread, caller, bc_member_ref_at(caller->file, constant.second).descriptor.chars);
    if (!thread->exception)
        return true;
    resolution_fail(thread, caller, entry, true);
    return resolution_outcome(thread, caller, entry);
}

/* A MethodType or a Class. */
static gc_object *type_of(vm_thread *thread, vm_class *caller, const char *descriptor)
{
    if (*descriptor != '(')
        return mirror_of(link_class(thread, caller, descriptor));
    if (!link_classes(thread, caller, descriptor))
        return NULL;
    GC_SCOPE(thread->mutator);
    gc_handle parameters = HOLD(parameter_mirrors(thread, caller, descriptor));
    gc_handle result = HOLD(type_of(thread, caller, descriptor_result(descriptor)));
    return UPCALL("findMethodHandleType",
                  "(Ljava/lang/Class;[Ljava/lang/Class;)Ljava/lang/invoke/MethodType;", result, parameters);
}

static gc_object *constant_object(vm_thread *thread, vm_class *caller, uint16_t index)
{
    if (thread->exception)
        return NULL;
    bc_constant constant = bc_constant_at(caller->file, index);
    if (constant.tag >= BC_CONSTANT_INTEGER && constant.tag <= BC_CONSTANT_DOUBLE)
        return value_box(thread, *bc_constant_descriptor(caller->file, index),
                         (vm_value){.bits = constant.bits});
    const gc_ref *cell = resolve_constant(thread, caller, index);
    return cell ? gc_load(cell) : NULL;
}

/* What a bootstrap method is called with, in handles of the caller's scope. */
typedef struct {
    gc_handle method, name, type, arguments;
} bootstrap_call;

static bootstrap_call resolve_bootstrap(vm_thread *thread, vm_class *caller, uint16_t index)
{
    bc_member_ref ref = bc_member_ref_at(caller->file, index);
    bc_bootstrap bootstrap = bc_bootstrap_at(caller->file, ref.class_index);
    bootstrap_call call;
    call.method = HOLD(constant_object(thread, caller, bootstrap.handle_index));
    call.name = HOLD(string_intern_utf8(thread, ref.name.chars));
    call.type = HOLD(type_of(thread, caller, ref.descriptor.chars));
    call.arguments = HOLD(
        bootstrap.argument_count ? array_new(thread, vm.object_array_class, bootstrap.argument_count) : NULL);
    for (uint32_t i = 0; i < bootstrap.argument_count && !thread->exception; i++)
        element_set(thread, call.arguments, i,
                    constant_object(thread, caller, bc_u16(bootstrap.arguments + 2 * i)));
    return call;
}

/* The linker of constants has no parameter for `box`. */
static gc_object *call_linker(vm_thread *thread, vm_method *linker, vm_class *caller, uint16_t index,
                              bootstrap_call call, gc_handle box)
{
    if (vm.release->links_with_constant_index)
        return call_exact(thread, linker, &caller->mirror, index, call.method, call.name, call.type,
                          call.arguments, box)
            .ref;
    return call_exact(thread, linker, &caller->mirror, call.method, call.name, call.type, call.arguments, box)
        .ref;
}

/* `box` is the array in which Java left the appendix. */
static bool adopt_invoker(vm_thread *thread, vm_class *caller, gc_object *invoker, gc_handle box,
                          vm_call_site *site)
{
    if (!invoker)
        return false;
    HOLD(invoker);
    site->target = member_name_method(invoker);
    *site->appendix = element_at(*box, 0);
    return class_initialize(thread, site->target->owner) &&
           class_depend_on(thread, caller, site->target->owner);
}

static vm_shortcut *shortcut_for(const bc_class *file, bc_bootstrap bootstrap)
{
#define BOOTSTRAP(tail)                                                                            \
    "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;" tail \
    ")Ljava/lang/invoke/CallSite;"
    static const struct {
        const char *class, *name, *descriptor;
        vm_shortcut *link;
    } shortcuts[] = {
        {"java/lang/invoke/StringConcatFactory", "makeConcatWithConstants",
         BOOTSTRAP("Ljava/lang/String;[Ljava/lang/Object;"), link_concatenation},
        {"java/lang/invoke/LambdaMetafactory", "metafactory",
         BOOTSTRAP(
             "Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodHandle;Ljava/lang/invoke/MethodType;"),
         link_lambda},
    };
#undef BOOTSTRAP
    bc_constant handle = bc_constant_at(file, bootstrap.handle_index);
    bc_member_ref ref = bc_member_ref_at(file, handle.second);
    for (size_t i = 0; handle.first == BC_REF_INVOKE_STATIC && i < COUNT_OF(shortcuts); i++)
        if (bc_text_is(ref.name, shortcuts[i].name) && bc_text_is(ref.descriptor, shortcuts[i].descriptor) &&
            bc_text_is(bc_class_name_at(file, ref.class_index), shortcuts[i].class))
            return shortcuts[i].link;
    return NULL;
}

/* Loads what resolving the bootstrap method and the site's type would. Only a program's own loader can tell
 * whether it was asked for the former's class, or refuse it. */
static bool prepare_shortcut(vm_thread *thread, vm_class *caller, bc_member_ref call, bc_bootstrap bootstrap)
{
    bc_member_ref method =
        bc_member_ref_at(caller->file, bc_constant_at(caller->file, bootstrap.handle_index).second);
    return (caller->loader->is_permanent || resolve_class(thread, caller, method.class_index)) &&
           link_classes(thread, caller, call.descriptor.chars);
}

bool link_invokedynamic(vm_thread *thread, vm_class *caller, uint16_t index, vm_call_site *site)
{
    GC_SCOPE(thread->mutator);
    bc_member_ref ref = bc_member_ref_at(caller->file, index);
    bc_bootstrap bootstrap = bc_bootstrap_at(caller->file, ref.class_index);
    vm_shortcut *shortcut = shortcut_for(caller->file, bootstrap);
    if (shortcut && prepare_shortcut(thread, caller, ref, bootstrap) &&
        shortcut(thread, caller, ref, bootstrap, site))
        return true;
    if (thread->exception)
        return false;

    bootstrap_call call = resolve_bootstrap(thread, caller, index);
    gc_handle box = HOLD(array_new(thread, vm.object_array_class, 1));
    gc_object *invoker =
        call_linker(thread, RELEASE_METHOD(thread, link_call_site), caller, index, call, box);
    return adopt_invoker(thread, caller, invoker, box, site);
}

bool link_polymorphic_call(vm_thread *thread, vm_class *caller, uint16_t index, vm_call_site *site)
{
    GC_SCOPE(thread->mutator);
    bc_member_ref ref = bc_member_ref_at(caller->file, index);
    gc_handle class = HOLD(constant_object(thread, caller, ref.class_index));
    gc_handle name = HOLD(string_intern_utf8(thread, ref.name.chars));
    gc_handle type = HOLD(type_of(thread, caller, ref.descriptor.chars));
    gc_handle box = HOLD(array_new(thread, vm.object_array_class, 1));
    gc_object *invoker = UPCALL("linkMethod",
                                "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;"
                                "[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;",
                                &caller->mirror, BC_REF_INVOKE_VIRTUAL, class, name, type, box);
    return adopt_invoker(thread, caller, invoker, box, site);
}

static gc_object *link_method_handle(vm_thread *thread, vm_class *caller, uint16_t index)
{
    if (!check_handle_member(thread, caller, index))
        return NULL;
    bc_constant handle = bc_constant_at(caller->file, index);
    bc_member_ref ref = bc_member_ref_at(caller->file, handle.second);
    gc_handle class = HOLD(constant_object(thread, caller, ref.class_index));
    gc_handle name = HOLD(string_intern_utf8(thread, ref.name.chars));
    gc_handle type = HOLD(type_of(thread, caller, ref.descriptor.chars));
    return UPCALL("linkMethodHandleConstant",
                  "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;)"
                  "Ljava/lang/invoke/MethodHandle;",
                  &caller->mirror, handle.first, class, name, type);
}

gc_object *link_constant(vm_thread *thread, vm_class *caller, uint16_t index)
{
    GC_SCOPE(thread->mutator);
    bc_constant constant = bc_constant_at(caller->file, index);
    if (constant.tag == BC_CONSTANT_METHOD_TYPE)
        return type_of(thread, caller, class_utf8(caller, constant.first));
    if (constant.tag == BC_CONSTANT_METHOD_HANDLE)
        return link_method_handle(thread, caller, index);
    bootstrap_call call = resolve_bootstrap(thread, caller, index);
    return call_linker(thread, RELEASE_METHOD(thread, link_dynamic_constant), caller, index, call, NULL);
}
