/* What a constant resolves to is a vm_class, vm_field, vm_method or cell, by the constant's tag. Threads may
 * resolve one constant at once; the first to finish decides the outcome, be it a result or an error. */
#include "vm/loading/resolve.h"
#include "vm/classes/known.h"
#include "vm/loading/access.h"
#include "vm/loading/cells.h"
#include "vm/loading/constraints.h"
#include "vm/loading/errors.h"
#include "vm/loading/loader.h"
#include "vm/loading/metaspace.h"
#include "vm/objects/strings.h"
#include "vm/release.h"
#include "vm/threads/thread.h"
#include <string.h>

typedef struct {
    vm_class *class;
    const char *message;
} saved_exception;

/* Not the error itself, whose stack trace would keep its callers' classes loaded. */
typedef struct vm_failure {
    void *const *entry;
    saved_exception error, cause;
    struct vm_failure *next;
} vm_failure;

static bool save_exception(vm_thread *thread, vm_class *holder, const gc_object *exception,
                           saved_exception *saved)
{
    AUTO_FREE char *message = string_to_utf8(GET_REF(exception, JAVA_THROWABLE, "detailMessage"));
    *saved = (saved_exception){class_of(exception), message ? metaspace_copy_text(holder, message) : NULL};
    return class_depend_on(thread, holder, saved->class);
}

static const vm_failure *find_failure(const vm_class *class, void *const *entry)
{
    const vm_failure *failure = __atomic_load_n(&class->failures, __ATOMIC_ACQUIRE);
    while (failure && failure->entry != entry)
        failure = failure->next;
    return failure;
}

bool resolution_is_open(const vm_class *class, void *const *entry)
{
    return !__atomic_load_n(entry, __ATOMIC_ACQUIRE) && !find_failure(class, entry);
}

void resolution_fail(vm_thread *thread, vm_class *class, void *const *entry, bool keeps_cause)
{
    if (!exception_is(thread, "LinkageError"))
        return;
    GC_SCOPE(thread->mutator);
    gc_handle error = exception_take(thread);
    gc_handle cause = gc_hold(thread->mutator, GET_REF(*error, JAVA_THROWABLE, "cause"));
    vm_failure *failure = METASPACE_NEW(class, vm_failure, 1);
    if (!save_exception(thread, class, *error, &failure->error) ||
        (keeps_cause && *cause && *cause != *error &&
         !save_exception(thread, class, *cause, &failure->cause)))
        return;
    failure->entry = entry;
    swept_lock_take(&class_lock);
    if (resolution_is_open(class, entry)) {
        failure->next = class->failures;
        __atomic_store_n(&class->failures, failure, __ATOMIC_RELEASE);
        thread->exception = *error;
    }
    swept_lock_give(&class_lock);
}

void *resolution_outcome(vm_thread *thread, const vm_class *class, void *const *entry)
{
    if (thread->exception)
        return NULL;
    const vm_failure *failure = find_failure(class, entry);
    if (failure && failure->cause.class)
        throw_again(thread, failure->cause.class, failure->cause.message);
    if (failure)
        throw_again(thread, failure->error.class, failure->error.message);
    return __atomic_load_n(entry, __ATOMIC_ACQUIRE);
}

static void record_result(vm_class *class, void **entry, void *result)
{
    swept_lock_take(&class_lock);
    if (resolution_is_open(class, entry))
        __atomic_store_n(entry, result, __ATOMIC_RELEASE);
    swept_lock_give(&class_lock);
}

static void *resolve_once(vm_thread *thread, vm_class *from, uint16_t index,
                          void *(*resolve)(vm_thread *, vm_class *, uint16_t))
{
    void **entry = class_resolved(from, index);
    void *result = __atomic_load_n(entry, __ATOMIC_ACQUIRE);
    if (result)
        return result;
    if (resolution_is_open(from, entry)) {
        if ((result = resolve(thread, from, index)))
            record_result(from, entry, result);
        else
            resolution_fail(thread, from, entry, true);
    }
    return resolution_outcome(thread, from, entry);
}

/* The JDK's own references were checked when it was compiled. */
static vm_class *accessor(vm_class *from)
{
    return from->is_foreign ? from : NULL;
}

static void *find_class(vm_thread *thread, vm_class *from, uint16_t index)
{
    const char *name = bc_class_name_at(from->file, index).chars;
    vm_class *class = loader_load(thread, from->loader, name);
    return class && access_check_class(thread, accessor(from), class) ? class : NULL;
}

vm_class *resolve_class(vm_thread *thread, vm_class *from, uint16_t index)
{
    return resolve_once(thread, from, index, find_class);
}

static void throw_no_such_field(vm_thread *thread, const vm_class *named, const char *name,
                                const char *descriptor)
{
    AUTO_FREE char *class = class_java_name(named), *type = descriptor_java_name(descriptor);
    if (vm.release->describes_missing_field)
        throw_new(thread, "NoSuchFieldError", "Class %s does not have member field '%s %s'", class, type,
                  name);
    else
        throw_new(thread, "NoSuchFieldError", "%s", name);
}

vm_field *resolve_field_in(vm_thread *thread, vm_class *from, vm_class *named, const char *name,
                           const char *descriptor)
{
    vm_field *field = class_find_field(named, name, descriptor);
    if (!field)
        throw_no_such_field(thread, named, name, descriptor);
    if (!field || !access_check_field(thread, from, named, field))
        return NULL;
    return constraints_impose(thread, from, field->owner, name, descriptor) ? field : NULL;
}

static void *find_field(vm_thread *thread, vm_class *from, uint16_t index)
{
    bc_member_ref ref = bc_member_ref_at(from->file, index);
    vm_class *named = resolve_class(thread, from, ref.class_index);
    return named ? resolve_field_in(thread, accessor(from), named, ref.name.chars, ref.descriptor.chars)
                 : NULL;
}

vm_field *resolve_field(vm_thread *thread, vm_class *from, uint16_t index)
{
    return resolve_once(thread, from, index, find_field);
}

vm_method *resolve_method_in(vm_thread *thread, vm_class *from, vm_class *named, const char *name,
                             const char *descriptor)
{
    vm_method *method = *name == '<' ? class_declared_method(named, name, descriptor)
                                     : class_find_method(named, name, descriptor);
    if (!method) {
        AUTO_FREE char *wanted = signature_java_name(named, name, descriptor);
        throw_new(thread, "NoSuchMethodError", "'%s'", wanted);
        return NULL;
    }
    if (!access_check_method(thread, from, named, method))
        return NULL;
    return constraints_impose(thread, from, method->owner, name, method->descriptor) ? method : NULL;
}

bool resolve_check_class_kind(vm_thread *thread, const vm_class *named, bool expects_interface)
{
    if (class_is_interface(named) == expects_interface)
        return true;
    AUTO_FREE char *name = class_java_name(named);
    throw_new(thread, "IncompatibleClassChangeError", "Found %s %s, but %s was expected",
              expects_interface ? "class" : "interface", name, expects_interface ? "interface" : "class");
    return false;
}

bool resolve_check_static(vm_thread *thread, const vm_method *method, bool expects_static)
{
    if (method_is_static(method) == expects_static)
        return true;
    AUTO_FREE char *name = method_java_name(method);
    throw_new(thread, "IncompatibleClassChangeError", "%s method '%s'",
              expects_static ? "Expected static" : "Expecting non-static", name);
    return false;
}

static void *find_method(vm_thread *thread, vm_class *from, uint16_t index)
{
    bc_member_ref ref = bc_member_ref_at(from->file, index);
    vm_class *named = resolve_class(thread, from, ref.class_index);
    if (!named || !resolve_check_class_kind(thread, named,
                                            bc_tag_at(from->file, index) == BC_CONSTANT_INTERFACE_METHOD))
        return NULL;
    return resolve_method_in(thread, accessor(from), named, ref.name.chars, ref.descriptor.chars);
}

vm_method *resolve_method(vm_thread *thread, vm_class *from, uint16_t index)
{
    return resolve_once(thread, from, index, find_method);
}

static void *make_constant(vm_thread *thread, vm_class *from, uint16_t index)
{
    if (!thread_check_native_stack(thread)) /* a dynamic constant may depend on itself */
        return NULL;
    GC_SCOPE(thread->mutator);
    bc_constant constant = bc_constant_at(from->file, index);
    gc_handle value =
        gc_hold(thread->mutator, constant.tag == BC_CONSTANT_STRING
                                     ? string_intern_utf8(thread, class_utf8(from, constant.first))
                                     : link_constant(thread, from, index));
    return thread->exception ? NULL : class_keep(thread, from, value);
}

const gc_ref *resolve_constant(vm_thread *thread, vm_class *from, uint16_t index)
{
    if (bc_tag_at(from->file, index) != BC_CONSTANT_CLASS)
        return resolve_once(thread, from, index, make_constant);
    const vm_class *class = resolve_class(thread, from, index);
    return class ? &class->mirror_cell : NULL;
}
