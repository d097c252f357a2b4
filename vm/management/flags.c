/* The options that HotSpotDiagnosticMXBean shows. Those for heap dumps can be changed. */
#include "vm/management/management.h"
#include "vm/natives/natives.h"
#include "vm/objects/strings.h"
#include "vm/reflect/members.h"
#include "vm/reflect/mirrors.h"

#define JAVA_FLAG MANAGEMENT_EXTENSION "Flag"
#define JAVA_ORIGIN "com/sun/management/VMOption$Origin"

static gc_object *value_of(vm_thread *thread, const vm_flag *flag)
{
    switch (flag->type) {
    case FLAG_BOOL:
        return value_box(thread, 'Z', VM_INT(flag->number));
    case FLAG_DOUBLE:
        return value_box(thread, 'D', (vm_value){.d = flag->fraction});
    case FLAG_OFF:
        return string_from_utf8(thread, "off");
    case FLAG_TEXT:
        return string_from_utf8(thread, flag->text ?: "");
    default:
        return value_box(thread, 'J', VM_LONG((int64_t)flag->number));
    }
}

static gc_object *origin_of(vm_thread *thread, const vm_flag *flag)
{
    static const char *const names[] = {[FLAG_BY_DEFAULT] = "DEFAULT",
                                        [FLAG_FROM_COMMAND] = "VM_CREATION",
                                        [FLAG_FROM_ENVIRONMENT] = "ENVIRON_VAR",
                                        [FLAG_DERIVED] = "ERGONOMIC",
                                        [FLAG_CHANGED] = "MANAGEMENT"};
    vm_class *origins = KNOWN_CLASS(thread, JAVA_ORIGIN);
    if (!origins || !class_initialize(thread, origins))
        return NULL;
    return gc_load(field_address(NULL, known_field(JAVA_ORIGIN, names[flag->origin])));
}

static gc_object *flag_object(vm_thread *thread, const vm_flag *flag)
{
    GC_SCOPE(thread->mutator);
    vm_method *constructor = KNOWN_METHOD(thread, JAVA_FLAG, "<init>",
                                          "(Ljava/lang/String;Ljava/lang/Object;ZZL" JAVA_ORIGIN ";)V");
    gc_handle name = HOLD(thread->exception ? NULL : string_from_utf8(thread, flag->name));
    gc_handle value = HOLD(thread->exception ? NULL : value_of(thread, flag));
    gc_handle origin = HOLD(thread->exception ? NULL : origin_of(thread, flag));
    return call_new(thread, constructor, name, value, flag->is_changeable, /* external */ true, origin);
}

static const vm_flag *find_flag(vm_thread *thread, const gc_object *name)
{
    AUTO_FREE char *text = string_to_utf8(name);
    if (!text)
        throw_null_pointer(thread);
    return text ? options_find_flag(&vm.options, text) : NULL;
}

/* Fills the array with the flags that are named, or with all if there are no names. Gives their number. */
static vm_value get_flags(vm_thread *thread, vm_value *arguments)
{
    gc_handle names = &arguments[0].ref, flags = &arguments[1].ref;
    uint32_t found = 0;
    for (uint32_t i = 0; i < (uint32_t)arguments[2].i && !thread->exception; i++) {
        const vm_flag *flag = *names ? find_flag(thread, element_at(*names, i)) : &vm.options.flags[i];
        if (flag)
            element_set(thread, flags, found++, flag_object(thread, flag));
    }
    return VM_INT(found);
}

/* The library has checked that the flag can be changed, and its type. */
static vm_value change(const gc_object *name, const char *value)
{
    AUTO_FREE char *text = string_to_utf8(name);
    options_change_flag(&vm.options, text, value);
    return VM_VOID;
}

static vm_value change_text(vm_thread *thread UNUSED, vm_value *arguments)
{
    AUTO_FREE char *value = string_to_utf8(arguments[1].ref);
    return change(arguments[0].ref, value);
}

SIMPLE_NATIVE(change_switch, change(a[0].ref, a[1].i ? "true" : "false"))
SIMPLE_NATIVE(flag_count, VM_INT(vm.options.flag_count))

const vm_native_entry flag_natives[] = {
    {JAVA_FLAG, "initialize", NULL, native_do_nothing},
    {JAVA_FLAG, "getInternalFlagCount", NULL, flag_count},
    {JAVA_FLAG, "getFlags", NULL, get_flags},
    {JAVA_FLAG, "setBooleanValue", NULL, change_switch},
    {JAVA_FLAG, "setStringValue", NULL, change_text},
    {JAVA_FLAG, NULL, NULL, management_refuse},
    {0},
};
