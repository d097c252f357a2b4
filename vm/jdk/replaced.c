/* Methods of the class library whose bytecode must not run. Most lead to something that is left out. */
#include "vm/classes/known.h"
#include "vm/natives/natives.h"
#include "vm/objects/object.h"
#include "vm/objects/strings.h"

#include <string.h>

#define GRAPHICS_INFO "sun/awt/PlatformGraphicsInfo"

/* The VM makes none of the checks that a security manager counts on, such as that of package access. */
static vm_value set_security_manager(vm_thread *thread, vm_value *arguments)
{
    if (arguments[0].ref)
        throw_unsupported(thread, "the security manager");
    return VM_VOID;
}

/* With a display or without one, images can be drawn, and a window gets a HeadlessException that says why. */
SIMPLE_NATIVE(is_headless, VM_INT(true))
SIMPLE_NATIVE(why_headless, VM_REF(string_from_utf8(thread, NO_DESKTOP)))

/* A call from bytecode does this in place. This serves method handles, which deserialization may use. */
SIMPLE_NATIVE(construct_object, (object_register_finalizer(thread, a[0].ref), VM_VOID))

/* The natives of that library are in linker.c. */
SIMPLE_NATIVE(has_loaded_libffi, VM_INT(true))

const vm_native_entry replaced_natives[] = {
    {"java/lang/System", "implSetSecurityManager", NULL, set_security_manager},
    {GRAPHICS_INFO, "getDefaultHeadlessProperty", NULL, is_headless},
    {GRAPHICS_INFO, "getDefaultHeadlessMessage", NULL, why_headless},
    {JAVA_FFI, "tryLoadLibrary", NULL, has_loaded_libffi},
    {"java/lang/Object", "<init>", NULL, construct_object},
    {0},
};

bool native_replaces(const vm_method *method)
{
    for (const vm_native_entry *entry = replaced_natives; entry->class; entry++)
        if (method->name[0] == entry->name[0] && strcmp(method->name, entry->name) == 0 &&
            class_is_boot(method->owner, entry->class))
            return true;
    return false;
}
