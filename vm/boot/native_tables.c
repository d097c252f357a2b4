/* Binding a native method: to a row of the VM's own tables, which all floors above natives/ supply, or to
 * JNI. */
#include "vm/jni/native_calls.h"
#include "vm/natives/natives.h"
#include <string.h>

/* clang-format off */
#define NATIVE_TABLES(X)                                                                                     \
    X(lang) X(unsafe) X(thread) X(class) X(nesting) X(member) X(reflective_call) X(array) X(loading)         \
    X(stack) X(access_control) X(module) X(invoke) X(perf) X(incubator) X(guest) X(replaced)                              \
    X(memory_bean) X(notification) X(runtime_bean) X(thread_bean) X(flag) X(zip)                              \
    X(virtual_thread) X(continuation) X(stack_walker) X(arena) X(linker)
/* clang-format on */
#define DECLARE_NATIVE_TABLE(name) extern const vm_native_entry name##_natives[];
NATIVE_TABLES(DECLARE_NATIVE_TABLE)

#define AS_TABLE(name) name##_natives,
static const vm_native_entry *const tables[] = {NATIVE_TABLES(AS_TABLE)};

static vm_native find_direct(const vm_method *method)
{
    for (size_t i = 0; method->owner->loader == vm.boot_loader && i < COUNT_OF(tables); i++)
        for (const vm_native_entry *entry = tables[i]; entry->class; entry++)
            if ((!entry->name ||
                 (entry->name[0] == method->name[0] && strcmp(entry->name, method->name) == 0)) &&
                strcmp(entry->class, method->owner->name) == 0 &&
                (!entry->descriptor || strcmp(entry->descriptor, method->descriptor) == 0))
                return entry->function;
    return NULL;
}

void native_bind(vm_method *method)
{
    vm_native native = find_direct(method);
    __atomic_store_n(&method->native, native ? native : jni_call_native, __ATOMIC_RELEASE);
}

const vm_native_entry *native_table(size_t index)
{
    return index < COUNT_OF(tables) ? tables[index] : NULL;
}
