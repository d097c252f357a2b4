#include "vm/jdk/system_modules.h"
#include "vm/interp/services.h"
#include "vm/loading/loader.h"
#include "vm/threads/thread.h"

#define SYSTEM_MODULES "jdk/internal/module/SystemModules"

static vm_class *generated;

/* Otherwise the library takes the modules that were resolved when the JDK was linked. */
static bool resolves_modules(void)
{
    static const char *const keys[] = {"jdk.module.main", "jdk.module.path", "jdk.module.upgrade.path",
                                       "jdk.module.addmods.0", "jdk.module.limitmods"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (options_property(&vm.options, keys[i]))
            return true;
    return false;
}

bool system_modules_load(vm_thread *thread)
{
    if (vm.options.processor_count > 1)
        generated = loader_try_load(thread, vm.boot_loader,
                                    resolves_modules() ? SYSTEM_MODULES "$all" : SYSTEM_MODULES "$default");
    return !thread->exception;
}

void system_modules_translate(vm_thread *thread)
{
    for (uint32_t i = 0; generated && i < generated->method_count; i++) {
        method_translate_ahead(thread, &generated->methods[i]);
        if (gc_stop_requested(thread->mutator))
            gc_safepoint(thread->mutator);
    }
}
