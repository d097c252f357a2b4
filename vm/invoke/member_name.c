/* MethodHandleNatives: resolving MemberNames, and call site targets. */
#include "vm/invoke/member_name.h"
#include "vm/compiler/runtime/installed.h"
#include "vm/frames/iterator.h"
#include "vm/interp/services.h"
#include "vm/loading/dispatch.h"
#include "vm/loading/errors.h"
#include "vm/loading/initialize.h"
#include "vm/loading/resolve.h"
#include "vm/natives/natives.h"
#include "vm/objects/strings.h"
#include "vm/reflect/members.h"
#include "vm/reflect/mirrors.h"
#include "vm/runtime/backtrace.h"

#define JAVA_METHOD_TYPE "java/lang/invoke/MethodType"

/* MemberName.flags, above the modifiers. */
enum {
    IS_METHOD = 0x10000,
    IS_CONSTRUCTOR = 0x20000,
    IS_FIELD = 0x40000,
    IS_CALLER_SENSITIVE = 0x100000,
    IS_TRUSTED_FINAL = 0x200000,
    KIND_SHIFT = 24,
    KIND_MASK = 0xF,
};

static int32_t flags_of(gc_object *member)
{
    return FIELD(int32_t, member, JAVA_MEMBER_NAME, "flags");
}

static vm_field *member_name_field(gc_object *member)
{
    return FIELD(vm_field *, member, JAVA_MEMBER_NAME, "vm_target");
}

static void set_member(vm_thread *thread, gc_object *member, const vm_class *class, void *target,
                       int32_t flags)
{
    SET_REF(thread, member, JAVA_MEMBER_NAME, "clazz", class->mirror);
    FIELD(void *, member, JAVA_MEMBER_NAME, "vm_target") = target;
    FIELD(int32_t, member, JAVA_MEMBER_NAME, "flags") = flags;
}

static void set_field(vm_thread *thread, gc_object *member, vm_field *field, bool is_setter)
{
    int kind = (field->access & BC_ACC_STATIC ? BC_REF_GET_STATIC : BC_REF_GET_FIELD) +
               (is_setter ? BC_REF_PUT_FIELD - BC_REF_GET_FIELD : 0);
    set_member(thread, member, field->owner, field,
               field_modifiers(field) | IS_FIELD | (field_is_trusted_final(field) ? IS_TRUSTED_FINAL : 0) |
                   kind << KIND_SHIFT);
}

/* The kind that is stored is how the call is really dispatched, whatever was asked for. */
static void set_method(vm_thread *thread, gc_object *member, const vm_class *named, vm_method *method,
                       bool is_exact)
{
    const vm_class *class = method->owner;
    int kind = method_is_static(method)                     ? BC_REF_INVOKE_STATIC
               : is_exact || !method_needs_dispatch(method) ? BC_REF_INVOKE_SPECIAL
                                                            : BC_REF_INVOKE_VIRTUAL;
    if (kind == BC_REF_INVOKE_VIRTUAL && class_is_interface(class)) {
        if (class_is_interface(named))
            kind = BC_REF_INVOKE_INTERFACE;
        else
            class = named;
    }
    set_member(thread, member, class, method,
               method_modifiers(method) | (strcmp(method->name, "<init>") == 0 ? IS_CONSTRUCTOR : IS_METHOD) |
                   (method_is_caller_sensitive(method) ? IS_CALLER_SENSITIVE : 0) | kind << KIND_SHIFT);
}

void member_name_set_method(vm_thread *thread, gc_object *member, vm_method *method)
{
    set_method(thread, member, method->owner, method, false);
}

static vm_value init(vm_thread *thread, vm_value *arguments)
{
    gc_object *member = arguments[0].ref, *reflected = arguments[1].ref;
    if (class_is_boot(class_of(reflected), JAVA_FIELD))
        set_field(thread, member, reflected_field(reflected), false);
    else if (!method_is_signature_polymorphic(reflected_method(reflected)))
        member_name_set_method(thread, member, reflected_method(reflected));
    return VM_VOID;
}

static vm_value expand(vm_thread *thread, vm_value *arguments)
{
    gc_handle member = &arguments[0].ref;
    const vm_field *field = member_name_field(*member);
    const vm_method *method = member_name_method(*member);
    bool is_field = flags_of(*member) & IS_FIELD;
    if (method && !GET_REF(*member, JAVA_MEMBER_NAME, "name"))
        SET_REF(thread, *member, JAVA_MEMBER_NAME, "name",
                string_intern_utf8(thread, is_field ? field->name : method->name));
    if (method && !GET_REF(*member, JAVA_MEMBER_NAME, "type"))
        SET_REF(thread, *member, JAVA_MEMBER_NAME, "type",
                string_from_utf8(thread, is_field ? field->descriptor : method->descriptor));
    return VM_VOID;
}

/* ---- Resolution ---- */

static void print_descriptor(FILE *out, const gc_object *mirror)
{
    const vm_class *class = class_from_mirror(mirror);
    if (class_is_primitive(class))
        (void)fputc(class->type, out);
    else
        (void)fprintf(out, class->component ? "%s" : "L%s;", class->name);
}

/* Of a Class, a MethodType, or a String that is one already. */
static char *descriptor_of(gc_object *type)
{
    if (class_of(type) == vm.string_class)
        return string_to_utf8(type);
    vm_text text;
    text_open(&text);
    if (class_of(type) == vm.class_class) {
        print_descriptor(text.out, type);
    } else {
        const gc_object *parameters = GET_REF(type, JAVA_METHOD_TYPE, "ptypes");
        (void)fputc('(', text.out);
        for (uint32_t i = 0; i < gc_array_length(parameters); i++)
            print_descriptor(text.out, element_at(parameters, i));
        (void)fputc(')', text.out);
        print_descriptor(text.out, GET_REF(type, JAVA_METHOD_TYPE, "rtype"));
    }
    return text_close(&text);
}

static vm_method *find_method(vm_thread *thread, vm_class *caller, int kind, vm_class *named,
                              const char *name, const char *descriptor)
{
    bool dispatches = kind == BC_REF_INVOKE_VIRTUAL || kind == BC_REF_INVOKE_INTERFACE;
    if (dispatches && !resolve_check_class_kind(thread, named, kind == BC_REF_INVOKE_INTERFACE))
        return NULL;
    vm_method *method = resolve_method_in(thread, caller, named, name, descriptor);
    if (!method || !resolve_check_static(thread, method, kind == BC_REF_INVOKE_STATIC))
        return NULL;
    if (method_is_signature_polymorphic(method))
        return method_handle_primitive(method, descriptor); /* Java makes its own handles for the others */
    return kind == BC_REF_INVOKE_SPECIAL
               ? method_select_special(thread, caller ? caller : named, named, method)
               : method;
}

/* The class to look in, linked. NULL if it has no members, or the name is not one that a handle may have. */
static vm_class *class_to_search(vm_thread *thread, vm_class *named, const char *name)
{
    if (named->component)
        named = vm.object_class;
    return named->file && strcmp(name, "<clinit>") != 0 && class_link(thread, named) ? named : NULL;
}

bool member_name_check(vm_thread *thread, vm_class *caller, int kind, vm_class *named, const char *name,
                       const char *descriptor)
{
    named = class_to_search(thread, named, name);
    if (named && kind <= BC_REF_PUT_STATIC)
        resolve_field_in(thread, NULL, named, name, descriptor);
    else if (named)
        find_method(thread, caller, kind, named, name, descriptor);
    return !thread->exception;
}

static bool resolve_member(vm_thread *thread, gc_handle member, vm_class *caller, bool is_speculative)
{
    AUTO_FREE char *name = string_to_utf8(GET_REF(*member, JAVA_MEMBER_NAME, "name"));
    AUTO_FREE char *descriptor = descriptor_of(GET_REF(*member, JAVA_MEMBER_NAME, "type"));
    int kind = flags_of(*member) >> KIND_SHIFT & KIND_MASK;
    vm_class *named =
        class_to_search(thread, class_from_mirror(GET_REF(*member, JAVA_MEMBER_NAME, "clazz")), name);
    if (!named)
        return false;
    if (flags_of(*member) & IS_FIELD) {
        vm_field *field = resolve_field_in(thread, NULL, named, name, descriptor); /* Lookup checks access */
        if (field)
            set_field(thread, *member, field, kind > BC_REF_GET_STATIC);
        return field;
    }
    if (is_speculative && !class_find_method(named, name, descriptor)) /* common, so spare the exception */
        return false;
    vm_method *method = find_method(thread, caller, kind, named, name, descriptor);
    if (method)
        set_method(thread, *member, named, method, kind == BC_REF_INVOKE_SPECIAL);
    return method;
}

static vm_value resolve(vm_thread *thread, vm_value *arguments)
{
    gc_handle member = &arguments[0].ref;
    bool is_speculative = arguments[3].i;
    if (member_name_method(*member) ||
        resolve_member(thread, member, class_argument(arguments[1]), is_speculative))
        return arguments[0];
    if (is_speculative && exception_is(thread, "LinkageError"))
        thread->exception = NULL;
    else if (!is_speculative && !thread->exception && flags_of(*member) & IS_FIELD)
        throw_new(thread, "NoSuchFieldError", "field resolution failed");
    else if (!is_speculative && !thread->exception)
        throw_new(thread, "NoSuchMethodError", "method resolution failed");
    return VM_VOID;
}

/* ---- The rest ---- */

static vm_value field_offset(vm_thread *thread UNUSED, vm_value *arguments)
{
    return VM_LONG(member_name_field(arguments[0].ref)->offset);
}

static vm_value static_field_base(vm_thread *thread UNUSED, vm_value *arguments)
{
    return VM_REF(member_name_field(arguments[0].ref)->owner->mirror);
}

static vm_value set_target(vm_thread *thread, vm_value *arguments)
{
    compiler_retarget(thread, &arguments[0].ref, arguments[1].ref);
    return VM_VOID;
}

/* The library's own assertions compare what it knows with {index, target}. Any index shows dispatch. */
static vm_value member_info(vm_thread *thread, vm_value *arguments)
{
    int32_t flags = flags_of(arguments[0].ref), kind = flags >> KIND_SHIFT & KIND_MASK;
    int64_t index = flags & IS_FIELD                  ? (int64_t)member_name_field(arguments[0].ref)->offset
                    : kind == BC_REF_INVOKE_INTERFACE ? 0
                    : kind == BC_REF_INVOKE_VIRTUAL ? abs(member_name_method(arguments[0].ref)->vtable_index)
                                                    : -1;
    gc_handle info = HOLD(array_new(thread, vm.object_array_class, 2));
    if (*info) {
        element_set(thread, info, 0, value_box(thread, 'J', VM_LONG(index)));
        element_set(thread, info, 1,
                    flags & IS_FIELD ? GET_REF(arguments[0].ref, JAVA_MEMBER_NAME, "clazz")
                                     : arguments[0].ref);
    }
    return VM_REF(*info);
}

static vm_value refuse_reflective_invoke(vm_thread *thread, vm_value *arguments UNUSED)
{
    throw_new(thread, "UnsupportedOperationException", "MethodHandle.%s cannot be invoked reflectively",
              thread_running_method(thread)->name);
    return VM_VOID;
}

const vm_native_entry invoke_natives[] = {
    {JAVA_HANDLE_NATIVES, "init", NULL, init},
    {JAVA_HANDLE_NATIVES, "expand", NULL, expand},
    {JAVA_HANDLE_NATIVES, "resolve", NULL, resolve},
    {JAVA_HANDLE_NATIVES, "objectFieldOffset", NULL, field_offset},
    {JAVA_HANDLE_NATIVES, "staticFieldOffset", NULL, field_offset},
    {JAVA_HANDLE_NATIVES, "staticFieldBase", NULL, static_field_base},
    {JAVA_HANDLE_NATIVES, "setCallSiteTargetNormal", NULL, set_target},
    {JAVA_HANDLE_NATIVES, "setCallSiteTargetVolatile", NULL, set_target},
    {JAVA_HANDLE_NATIVES, "getMemberVMInfo", NULL, member_info},
    {JAVA_HANDLE_NATIVES, "registerNatives", NULL, native_do_nothing},
    /* A call site has no context to clear, and the VM has no list of constants to compare with Java's. */
    {JAVA_HANDLE_NATIVES, "clearCallSiteContext", NULL, native_do_nothing},
    {JAVA_HANDLE_NATIVES, "getNamedCon", NULL, native_do_nothing},
    {JAVA_METHOD_HANDLE, "invoke", NULL, refuse_reflective_invoke},
    {JAVA_METHOD_HANDLE, "invokeExact", NULL, refuse_reflective_invoke},
    {0},
};
