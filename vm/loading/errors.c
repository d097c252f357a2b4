#include "vm/loading/errors.h"
#include "vm/loading/access.h"
#include "vm/loading/loader.h"
#include "vm/threads/thread.h"
#include <string.h>

char *exception_class_name(const char *class)
{
    return vm_format("%s%s", strchr(class, '/') ? "" : "java/lang/", class);
}

bool exception_is(const vm_thread *thread, const char *class)
{
    AUTO_FREE char *name = exception_class_name(class);
    const vm_class *wanted = loader_find_loaded(vm.boot_loader, name);
    return thread->exception && wanted && class_is_subtype(class_of(thread->exception), wanted);
}

void throw_index_out_of_bounds(vm_thread *thread, int32_t index, uint32_t length)
{
    throw_new(thread, "ArrayIndexOutOfBoundsException", "Index %d out of bounds for length %u", index,
              length);
}

void throw_class_cast(vm_thread *thread, const vm_class *actual, const vm_class *wanted)
{
    AUTO_FREE char *actual_name = class_java_name(actual), *wanted_name = class_java_name(wanted);
    AUTO_FREE char *origins = classes_describe_origins(thread, actual, wanted);
    throw_new(thread, "ClassCastException", "class %s cannot be cast to class %s %s", actual_name,
              wanted_name, origins);
}

void throw_divide_by_zero(vm_thread *thread)
{
    throw_new(thread, "ArithmeticException", "/ by zero");
}

void throw_array_store(vm_thread *thread, const vm_class *stored)
{
    AUTO_FREE char *name = class_java_name(stored);
    throw_new(thread, "ArrayStoreException", "%s", name);
}
