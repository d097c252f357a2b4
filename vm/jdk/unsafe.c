/* The natives of jdk.internal.misc.Unsafe, other than its loads and stores (intrinsics/unsafe.c). Its Java
 * half has checked the arguments. arguments[0] is the Unsafe itself. */
#include "vm/classes/known.h"
#include "vm/loading/loader.h"
#include "vm/natives/memory_faults.h"
#include "vm/natives/natives.h"
#include "vm/objects/steps.h"
#include "vm/objects/strings.h"
#include "vm/reflect/members.h"
#include "vm/reflect/mirrors.h"
#include "vm/threads/thread.h"

/* ---- Memory ---- */

static vm_value allocate_memory(vm_thread *thread UNUSED, vm_value *arguments)
{
    return (vm_value){.bits = (uintptr_t)malloc(arguments[1].bits)};
}

static vm_value reallocate_memory(vm_thread *thread UNUSED, vm_value *arguments)
{
    return (vm_value){.bits = (uintptr_t)realloc((void *)arguments[1].bits, arguments[2].bits)};
}

static vm_value free_memory(vm_thread *thread UNUSED, vm_value *arguments)
{
    free((void *)arguments[1].bits);
    return VM_VOID;
}

typedef struct {
    char *to;
    const char *from;
    size_t size_bytes, element_bytes;
    int filler;
} bulk_step;

static bool take_step(vm_thread *thread, void (*action)(void *step), bulk_step step)
{
    bool is_done = memory_access_try(action, &step);
    if (!is_done)
        throw_memory_fault(thread);
    return is_done;
}

static void fill_step(void *data)
{
    const bulk_step *step = data;
    memset(step->to, step->filler, step->size_bytes);
}

static vm_value set_memory(vm_thread *thread, vm_value *arguments)
{
    FOR_EACH_STEP(step, thread, arguments[3].bits) {
        bulk_step fill = {unsafe_address(&arguments[1]) + step.start, .size_bytes = step.count,
                          .filler = arguments[4].i};
        if (!take_step(thread, fill_step, fill))
            break;
    }
    return VM_VOID;
}

static void reverse_elements(char *bytes, size_t size, size_t element_bytes)
{
#define REVERSE(bits)                                                          \
    for (size_t i = 0; element_bytes * 8 == bits && i < size; i += bits / 8) { \
        uint##bits##_t element;                                                \
        memcpy(&element, bytes + i, sizeof element);                           \
        element = __builtin_bswap##bits(element);                              \
        memcpy(bytes + i, &element, sizeof element);                           \
    }
    REVERSE(16)
    REVERSE(32)
    REVERSE(64)
}

static void copy_step(void *data)
{
    const bulk_step *step = data;
    reverse_elements(memmove(step->to, step->from, step->size_bytes), step->size_bytes, step->element_bytes);
}

static vm_value copy_reversing(vm_thread *thread, vm_value *arguments, size_t element_bytes)
{
    const vm_value *from = &arguments[1], *to = &arguments[3];
    bool is_backward = from[0].ref == to[0].ref && from[1].bits < to[1].bits;
    FOR_EACH_STEP(step, thread, arguments[5].bits) {
        size_t start = is_backward ? step.left : step.start;
        if (!take_step(thread, copy_step,
                       (bulk_step){unsafe_address(to) + start, unsafe_address(from) + start, step.count,
                                   element_bytes, 0}))
            break;
    }
    return VM_VOID;
}

static vm_value copy_memory(vm_thread *thread, vm_value *arguments)
{
    return copy_reversing(thread, arguments, 1);
}

static vm_value copy_swap_memory(vm_thread *thread, vm_value *arguments)
{
    return copy_reversing(thread, arguments, arguments[6].bits);
}

/* A load, store or update comes here only when its intrinsic has met a fault. */
static vm_value failed_access(vm_thread *thread, vm_value *arguments UNUSED)
{
    throw_memory_fault(thread);
    return VM_VOID;
}

/* ---- Layout ---- */

static const vm_field *field_argument(vm_thread *thread, vm_value *arguments, uint16_t static_flag)
{
    const vm_field *field = reflected_field(arguments[1].ref);
    if ((field->access & BC_ACC_STATIC) == static_flag)
        return field;
    throw_new(thread, "IllegalArgumentException", NULL);
    return NULL;
}

static vm_value object_field_offset(vm_thread *thread, vm_value *arguments)
{
    const vm_field *field = field_argument(thread, arguments, 0);
    return VM_LONG(field ? field->offset : 0);
}

static vm_value static_field_offset(vm_thread *thread, vm_value *arguments)
{
    const vm_field *field = field_argument(thread, arguments, BC_ACC_STATIC);
    return VM_LONG(field ? field->offset : 0);
}

static vm_value static_field_base(vm_thread *thread, vm_value *arguments)
{
    const vm_field *field = field_argument(thread, arguments, BC_ACC_STATIC);
    return VM_REF(field ? field->owner->mirror : NULL);
}

static vm_value named_field_offset(vm_thread *thread, vm_value *arguments)
{
    AUTO_FREE char *name = string_to_utf8(arguments[2].ref);
    const vm_field *field = class_declared_field(class_from_mirror(arguments[1].ref), name, NULL);
    if (!field)
        throw_new(thread, "InternalError", "%s", name);
    return VM_LONG(field ? field->offset : 0);
}

static vm_value array_index_scale(vm_thread *thread, vm_value *arguments)
{
    const vm_class *class = class_from_mirror(arguments[1].ref);
    if (!class->component)
        throw_new(thread, "IllegalArgumentException", "not an array class");
    return VM_INT(class->component ? type_size_bytes(class->component->type) : 0);
}

static vm_value array_base(vm_thread *thread, vm_value *arguments)
{
    return VM_INT(array_base_offset((uint32_t)array_index_scale(thread, arguments).i));
}

/* ---- Classes and objects ---- */

static vm_value should_be_initialized(vm_thread *thread UNUSED, vm_value *arguments)
{
    return VM_INT(!class_is_initialized(class_from_mirror(arguments[1].ref)));
}

static vm_value ensure_initialized(vm_thread *thread, vm_value *arguments)
{
    class_initialize(thread, class_from_mirror(arguments[1].ref));
    return VM_VOID;
}

static vm_value allocate_instance(vm_thread *thread, vm_value *arguments)
{
    if (!arguments[1].ref) {
        throw_null_pointer(thread);
        return VM_VOID;
    }
    return VM_REF(object_new_unconstructed(thread, class_from_mirror(arguments[1].ref)));
}

static vm_value define_class(vm_thread *thread, vm_value *arguments)
{
    enum { NAME = 1, BYTES, START, LENGTH, LOADER, DOMAIN };
    int32_t start = arguments[START].i, length = arguments[LENGTH].i;
    if (start < 0 || (int64_t)start + length > gc_array_length(arguments[BYTES].ref)) {
        throw_new(thread, "ArrayIndexOutOfBoundsException", NULL);
        return VM_VOID;
    }
    AUTO_FREE uint8_t *bytes = vm_allocate((size_t)length + 1);
    memcpy(bytes, ARRAY_ELEMENTS(uint8_t, arguments[BYTES].ref) + start, (size_t)length);
    AUTO_FREE char *name = string_to_slashed(arguments[NAME].ref);
    const vm_class *class =
        class_define(thread, &(vm_definition){.loader = loader_of(thread, arguments[LOADER].ref),
                                              .name = name,
                                              .bytes = {bytes, (uint32_t)length},
                                              .protection_domain = &arguments[DOMAIN].ref});
    return VM_REF(mirror_of(class));
}

static vm_value throw_exception(vm_thread *thread, vm_value *arguments)
{
    thread->exception = arguments[1].ref;
    if (!thread->exception)
        throw_null_pointer(thread);
    return VM_VOID;
}

/* ---- Threads and the machine ---- */

static vm_value park(vm_thread *thread, vm_value *arguments)
{
    thread_park(thread, arguments[1].i, arguments[2].j);
    return VM_VOID;
}

static vm_value unpark(vm_thread *thread UNUSED, vm_value *arguments)
{
    if (arguments[1].ref)
        thread_unpark(arguments[1].ref);
    return VM_VOID;
}

static vm_value load_average(vm_thread *thread UNUSED, vm_value *arguments)
{
    return VM_INT(getloadavg(ARRAY_ELEMENTS(double, arguments[1].ref), arguments[2].i));
}

const vm_native_entry unsafe_natives[] = {
    {JAVA_UNSAFE, "registerNatives", NULL, native_do_nothing},
    {JAVA_UNSAFE, "allocateMemory0", NULL, allocate_memory},
    {JAVA_UNSAFE, "reallocateMemory0", NULL, reallocate_memory},
    {JAVA_UNSAFE, "freeMemory0", NULL, free_memory},
    {JAVA_UNSAFE, "setMemory0", NULL, set_memory},
    {JAVA_UNSAFE, "copyMemory0", NULL, copy_memory},
    {JAVA_UNSAFE, "copySwapMemory0", NULL, copy_swap_memory},
    {JAVA_UNSAFE, "objectFieldOffset0", NULL, object_field_offset},
    {JAVA_UNSAFE, "objectFieldOffset1", NULL, named_field_offset},
    {JAVA_UNSAFE, "staticFieldOffset0", NULL, static_field_offset},
    {JAVA_UNSAFE, "staticFieldBase0", NULL, static_field_base},
    {JAVA_UNSAFE, "arrayBaseOffset0", NULL, array_base},
    {JAVA_UNSAFE, "arrayIndexScale0", NULL, array_index_scale},
    {JAVA_UNSAFE, "shouldBeInitialized0", NULL, should_be_initialized},
    {JAVA_UNSAFE, "ensureClassInitialized0", NULL, ensure_initialized},
    {JAVA_UNSAFE, "allocateInstance", NULL, allocate_instance},
    {JAVA_UNSAFE, "defineClass0", NULL, define_class},
    {JAVA_UNSAFE, "throwException", NULL, throw_exception},
    {JAVA_UNSAFE, "park", NULL, park},
    {JAVA_UNSAFE, "unpark", NULL, unpark},
    {JAVA_UNSAFE, "getLoadAverage0", NULL, load_average},
    {JAVA_UNSAFE, NULL, NULL, failed_access},
    {0},
};
