/* The JDK's incubating modules. The vector API does every operation in Java when the VM claims no vector
 * registers. Libraries such as Lucene then choose their scalar code. */
#include "vm/natives/entry.h"
#include "vm/natives/natives.h"
#include "vm/objects/strings.h"

#define VECTOR_SUPPORT "jdk/internal/vm/vector/VectorSupport"
#define NO_LANES (-1) /* as from a HotSpot without C2 */

SIMPLE_NATIVE(max_lane_count, VM_INT(NO_LANES))
SIMPLE_NATIVE(cpu_features, VM_REF(string_from_utf8(thread, "")))

static vm_value refuse_linker(vm_thread *thread, vm_value *arguments UNUSED)
{
    throw_unsupported(thread, "JDK 17's incubating foreign linker");
    return VM_VOID;
}

const vm_native_entry incubator_natives[] = {
    {VECTOR_SUPPORT, "registerNatives", NULL, native_do_nothing},
    {VECTOR_SUPPORT, "getMaxLaneCount", NULL, max_lane_count},
    {VECTOR_SUPPORT, "getCPUFeatures", NULL, cpu_features},
    {"jdk/internal/invoke/NativeEntryPoint", "registerNatives", NULL, refuse_linker},
    {"jdk/internal/foreign/abi/ProgrammableInvoker", "registerNatives", NULL, refuse_linker},
    {0},
};
