#include "vm/loading/supertypes.h"
#include "vm/loading/access.h"
#include "vm/loading/build.h"
#include "vm/loading/loader.h"
#include "vm/loading/metaspace.h"
#include "vm/loading/modules.h"
#include "vm/objects/strings.h"
#include "vm/release.h"
#include "vm/threads/thread.h"
#include <string.h>

/* The classes whose supertypes this thread is loading, innermost first. */
typedef struct pending_class {
    const vm_loader *loader;
    const char *name;
    const struct pending_class *outer;
} pending_class;

static __thread const pending_class *pending;

static vm_class *load_supertype(vm_thread *thread, vm_loader *loader, const bc_class *file, uint16_t index,
                                bool as_interface)
{
    vm_class *super = loader_load(thread, loader, bc_class_name_at(file, index).chars);
    if (!super)
        return NULL;
    if (class_is_interface(super) == as_interface && !(super->access & BC_ACC_FINAL))
        return super;

    AUTO_FREE char *name = java_name_of(bc_class_name_at(file, file->this_index).chars);
    AUTO_FREE char *super_name = class_java_name(super);
    const char *error = "IncompatibleClassChangeError";
    AUTO_FREE char *module = module_describe(thread, super);
    if (as_interface)
        throw_new(thread, error,
                  "class %s can not implement %s, because it is not an interface (%s is in %s)", name,
                  super_name, super_name, module);
    else if (class_is_interface(super))
        throw_new(thread, error, "class %s has interface %s as super class", name, super_name);
    else
        throw_new(thread, error, "class %s cannot inherit from final class %s", name, super_name);
    return NULL;
}

bool supertypes_load(vm_thread *thread, bc_arena *arena, vm_loader *loader, const bc_class *file,
                     vm_supertypes *supertypes)
{
    pending_class self = {loader, bc_class_name_at(file, file->this_index).chars, pending};
    for (const pending_class *outer = pending; outer; outer = outer->outer) {
        if (outer->loader == loader && strcmp(outer->name, self.name) == 0) {
            throw_new(thread, "ClassCircularityError", "%s", self.name);
            return false;
        }
    }
    pending = &self;
    *supertypes = (vm_supertypes){.interfaces = BC_NEW(arena, vm_class *, file->interface_count)};
    for (uint32_t i = 0; i < file->interface_count && !thread->exception; i++)
        supertypes->interfaces[i] = load_supertype(thread, loader, file, file->interfaces[i], true);
    if (file->super_index && !thread->exception)
        supertypes->super = load_supertype(thread, loader, file, file->super_index, false);
    pending = self.outer;
    return !thread->exception;
}

static bool permits(const vm_class *super, const vm_class *class)
{
    enum { FIRST_SEALING_VERSION = 61 };
    bc_bytes permitted = bc_attribute_find(super->file, super->file->attributes, "PermittedSubclasses");
    if (!permitted.data || super->file->major_version < FIRST_SEALING_VERSION)
        return true;
    return classes_share_module(super, class) &&
           (class->access & BC_ACC_PUBLIC || classes_share_package(super, class)) &&
           class_is_listed(super, permitted, class);
}

static char *module_or_package(const vm_class *class, bool is_module)
{
    if (is_module)
        return string_to_utf8(module_name(class)) ?: vm_format("unnamed module");
    AUTO_FREE char *package = vm_format("%.*s", (int)package_length(class->name), class->name);
    return *package ? java_name_of(package) : vm_format("unnamed");
}

static void explain_sealing(vm_thread *thread, const vm_class *class, const vm_class *super)
{
    AUTO_FREE char *name = class_java_name(class), *super_name = class_java_name(super);
    bool by_module = !classes_share_module(super, class);
    if (!by_module && (class->access & BC_ACC_PUBLIC || classes_share_package(super, class))) {
        throw_new(thread, "IncompatibleClassChangeError",
                  "Failed listed permitted subclass check: class %s is not a permitted subclass of %s", name,
                  super_name);
        return;
    }
    const char *unit = by_module ? "module" : "package", *loader = by_module ? "loader" : "classloader";
    AUTO_FREE char *place = module_or_package(class, by_module),
                   *super_place = module_or_package(super, by_module);
    AUTO_FREE char *own_loader = loader_java_name(thread, class->loader);
    AUTO_FREE char *super_loader = loader_java_name(thread, super->loader);
    throw_new(
        thread, "IncompatibleClassChangeError",
        "Failed same %s check: %ssubclass %s is in %s '%s' with %s %s, and sealed class %s is in %s '%s' "
        "with %s %s",
        unit, by_module ? "" : "non-public ", name, unit, place, loader, own_loader, super_name, unit,
        super_place, loader, super_loader);
}

static bool check_supertype(vm_thread *thread, const vm_class *class, const vm_class *super)
{
    bool is_permitted = permits(super, class), is_interface = class_is_interface(super);
    if (is_permitted && classes_share_package(class, super))
        return true;
    if (is_permitted && super->access & BC_ACC_PUBLIC)
        return module_check_access(thread, class, super,
                                   is_interface ? "superinterface check failed: "
                                                : "superclass access check failed: ");
    if (!is_permitted && vm.release->explains_sealing) {
        explain_sealing(thread, class, super);
        return false;
    }
    AUTO_FREE char *name = class_java_name(class), *super_name = class_java_name(super);
    if (is_permitted) {
        AUTO_FREE char *origins = classes_describe_origins(thread, class, super);
        throw_new(thread, "IllegalAccessError", "class %s cannot access its %s %s %s", name,
                  is_interface                      ? "superinterface"
                  : super->access & BC_ACC_ABSTRACT ? "abstract superclass"
                                                    : "superclass",
                  super_name, origins);
        return false;
    }
    const char *relation = !is_interface               ? "inherit from sealed class"
                           : class_is_interface(class) ? "extend sealed interface"
                                                       : "implement sealed interface";
    throw_new(thread, "IncompatibleClassChangeError", "class %s cannot %s %s", name, relation, super_name);
    return false;
}

bool supertypes_check(vm_thread *thread, vm_class *class)
{
    if (!class->is_foreign)
        return true;
    for (uint32_t i = 0; i < class->interface_count; i++)
        if (!check_supertype(thread, class, class->interfaces[i]))
            return false;
    return !class->super || check_supertype(thread, class, class->super);
}

bool supertypes_grant_trust(vm_thread *thread, const vm_class *class)
{
    if (class->loader == vm.boot_loader)
        return (class->super && class->super->is_trusted) ||
               strcmp(class->name, "jdk/internal/reflect/MagicAccessorImpl") == 0;
    if (!class->super || !class->super->is_trusted)
        return false;
    const vm_class *loader_class = class_of(loader_object(thread, class->loader));
    return class_is_boot(loader_class, "jdk/internal/reflect/DelegatingClassLoader");
}

void class_index_supertypes(vm_class *class)
{
    vm_class **room =
        class->interface_count ? METASPACE_NEW(class, vm_class *, class_most_interfaces(class)) : NULL;
    class_fill_subtype_tables(class, room);
}
