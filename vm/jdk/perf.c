/* jdk.internal.perf.Perf, whose counters here are private to the process. */
#include "vm/jni/functions.h"
#include "vm/natives/entry.h"
#include "vm/natives/natives.h"
#include "vm/objects/object.h"

#define PERF "jdk/internal/perf/Perf"

enum { INITIAL_VALUE = 4, MAX_LENGTH };

/* A counter lasts as long as the VM. */
static gc_object *new_counter(vm_thread *thread, const void *value, size_t size, size_t capacity)
{
    void *memory = vm_allocate(capacity + 1);
    return direct_buffer_new(thread, memcpy(memory, value, size < capacity ? size : capacity),
                             (int64_t)capacity);
}

static vm_value create_long(vm_thread *thread, vm_value *arguments)
{
    return VM_REF(new_counter(thread, &arguments[INITIAL_VALUE].j, sizeof(jlong), sizeof(jlong)));
}

static vm_value create_byte_array(vm_thread *thread, vm_value *arguments)
{
    const gc_object *value = arguments[INITIAL_VALUE].ref;
    return VM_REF(new_counter(thread, ARRAY_ELEMENTS(jbyte, value), gc_array_length(value),
                              (uint32_t)arguments[MAX_LENGTH].i));
}

SIMPLE_NATIVE(ticks, VM_LONG(uptime_ns()))
SIMPLE_NATIVE(ticks_per_second, VM_LONG(1000000000))

static vm_value refuse_attach(vm_thread *thread, vm_value *arguments UNUSED)
{
    throw_unsupported(thread, "reading a VM's shared performance counters");
    return VM_VOID;
}

const vm_native_entry perf_natives[] = {
    {PERF, "registerNatives", NULL, native_do_nothing},
    {PERF, "createLong", NULL, create_long},
    {PERF, "createByteArray", NULL, create_byte_array},
    {PERF, "highResCounter", NULL, ticks},
    {PERF, "highResFrequency", NULL, ticks_per_second},
    {PERF, "attach", NULL, refuse_attach},
    {PERF, "attach0", NULL, refuse_attach},
    {0},
};
