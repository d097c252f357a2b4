/* The runtime, class-loading and compilation beans, and what the VM says that it supports. */
#include "vm/classes/known.h"
#include "vm/frames/iterator.h"
#include "vm/inspect/heap_dump.h"
#include "vm/loading/loader.h"
#include "vm/management/management.h"
#include "vm/natives/natives.h"
#include "vm/objects/strings.h"
#include "vm/threads/thread.h"
#include <unistd.h>

#define VM_BEAN MANAGEMENT "VMManagementImpl"

vm_value management_refuse(vm_thread *thread, vm_value *arguments UNUSED)
{
    const vm_method *method = thread_running_method(thread);
    AUTO_FREE char *name = vm_format("the management operation %s", method->name);
    throw_unsupported(thread, name);
    return VM_VOID;
}

static vm_value declare_support(vm_thread *thread, vm_value *arguments UNUSED)
{
    static const char *const supported[] = {"currentThreadCpuTimeSupport", "otherThreadCpuTimeSupport",
                                            "objectMonitorUsageSupport",   "synchronizerUsageSupport",
                                            "gcNotificationSupport",       "compTimeMonitoringSupport",
                                            "threadAllocatedMemorySupport"};
    for (size_t i = 0; i < COUNT_OF(supported); i++)
        *((bool *)thread_running_method(thread)->owner->mirror + known_field(VM_BEAN, supported[i])->offset) =
            true;
    return VM_VOID;
}

SIMPLE_NATIVE(interface_version, VM_REF(string_from_utf8(thread, "3.0")))
SIMPLE_NATIVE(process_id, VM_INT(getpid()))
SIMPLE_NATIVE(uptime, VM_LONG(uptime_ns() / NS_PER_MS))
SIMPLE_NATIVE(start_time, VM_LONG(start_time_ns() / NS_PER_MS))
SIMPLE_NATIVE(loaded_classes, VM_LONG((int64_t)classes_count().loaded))
SIMPLE_NATIVE(unloaded_classes, VM_LONG((int64_t)classes_count().unloaded))
SIMPLE_NATIVE(compile_time, VM_LONG((int64_t)COMPILED_TOTAL(cpu_ns) / NS_PER_MS))
SIMPLE_NATIVE(logs_collections, VM_INT(vm.options.log_count > 0))
SIMPLE_NATIVE(logs_classes, VM_INT(vm.options.verbose_class))
SIMPLE_NATIVE(set_logs_classes, VM_INT(vm.options.verbose_class = a[0].i))
SIMPLE_NATIVE(started_threads, VM_LONG((int64_t)threads_count(false).started))
SIMPLE_NATIVE(live_threads, VM_INT(threads_count(false).live))
SIMPLE_NATIVE(daemon_threads, VM_INT(threads_count(false).daemons))
SIMPLE_NATIVE(peak_threads, VM_INT(threads_count(false).peak))
SIMPLE_NATIVE(always_on, VM_INT(true))
SIMPLE_NATIVE(always_off, VM_INT(false))

static vm_value dump_heap(vm_thread *thread, vm_value *arguments)
{
    AUTO_FREE char *path = string_to_utf8(arguments[1].ref);
    int error = heap_dump(thread, path, arguments[2].i);
    if (error)
        throw_new(thread, "java/io/IOException", "%s", strerror(error));
    return VM_VOID;
}

const vm_native_entry runtime_bean_natives[] = {
    {VM_BEAN, "getVersion0", NULL, interface_version},
    {VM_BEAN, "initOptionalSupportFields", NULL, declare_support},
    {VM_BEAN, "getProcessId", NULL, process_id},
    {VM_BEAN, "getUptime0", NULL, uptime},
    {VM_BEAN, "getStartupTime", NULL, start_time},
    {VM_BEAN, "getTotalClassCount", NULL, loaded_classes},
    {VM_BEAN, "getUnloadedClassCount", NULL, unloaded_classes},
    {VM_BEAN, "getTotalCompileTime", NULL, compile_time},
    {VM_BEAN, "getVerboseGC", NULL, logs_collections},
    {VM_BEAN, "getVerboseClass", NULL, logs_classes},
    {VM_BEAN, "getTotalThreadCount", NULL, started_threads},
    {VM_BEAN, "getLiveThreadCount", NULL, live_threads},
    {VM_BEAN, "getDaemonThreadCount", NULL, daemon_threads},
    {VM_BEAN, "getPeakThreadCount", NULL, peak_threads},
    {VM_BEAN, "isThreadCpuTimeEnabled", NULL, always_on},
    {VM_BEAN, "isThreadContentionMonitoringEnabled", NULL, always_off},
    {VM_BEAN, "isThreadAllocatedMemoryEnabled", NULL, always_on},
    {VM_BEAN, "getVmArguments0", NULL, NULL},
    {VM_BEAN, "getAvailableProcessors", NULL, NULL},
    {VM_BEAN, NULL, NULL, management_refuse},
    {MANAGEMENT "ClassLoadingImpl", "setVerboseClass", NULL, set_logs_classes},
    {MANAGEMENT "HotspotThread", NULL, NULL, management_refuse},
    {MANAGEMENT_EXTENSION "HotSpotDiagnostic", "dumpHeap0", NULL, dump_heap},
    {MANAGEMENT_EXTENSION "DiagnosticCommandImpl", NULL, NULL, management_refuse},
    {0},
};
