#include "vm/runtime/exceptions.h"
#include "vm/classes/known.h"
#include "vm/loading/access.h"
#include "vm/loading/errors.h"
#include "vm/loading/loader.h"
#include "vm/objects/object.h"
#include "vm/objects/strings.h"
#include "vm/runtime/backtrace.h"
#include "vm/threads/thread.h"
#include <string.h>

/* Making an exception may need another. Past this depth it never will succeed. */
enum { DEEPEST_NESTING = 8 };

/* A full heap has no room for an error. The first few get one with room for a stack trace, as in HotSpot, and
 * the rest share the last of these, which has none. */
enum { TRACED_HEAP_ERRORS = 4 };
static gc_global heap_errors[TRACED_HEAP_ERRORS + 1];
static uint32_t heap_errors_thrown;
static vm_class *out_of_memory_class, *stack_overflow_class;

/* With no exception pending. */
static void construct(vm_thread *thread, vm_class *class, gc_handle message, gc_handle cause)
{
    vm_method *with_message = class_declared_method(class, "<init>", "(Ljava/lang/String;)V");
    vm_method *plain = class_declared_method(class, "<init>", "()V");
    gc_object *exception = with_message && (*message || !plain) ? call_new(thread, with_message, message)
                           : plain                              ? call_new(thread, plain)
                                                                : object_new(thread, class);
    if (!exception)
        return;
    if (!with_message)
        SET_REF(thread, exception, JAVA_THROWABLE, "detailMessage", *message);
    if (cause && *cause)
        SET_REF(thread, exception, JAVA_THROWABLE, "cause", *cause);
    thread->exception = exception;
}

static void throw_formatted(vm_thread *thread, const char *class, bool keeps_cause, const char *format,
                            va_list arguments)
{
    AUTO_FREE char *name = exception_class_name(class), *text = format ? vm_vformat(format, arguments) : NULL;
    if (!vm.string_class || thread->exception_depth == DEEPEST_NESTING) {
        backtrace_print_thread(stderr, thread);
        vm_fatal("cannot throw %s: %s", name, text ? text : "no message");
    }
    GC_SCOPE(thread->mutator);
    gc_handle cause = exception_take(thread);
    thread->exception_depth++;
    gc_handle message = gc_hold(thread->mutator, string_from_utf8(thread, text));
    vm_class *exception_class = thread->exception ? NULL : known_class(thread, name);
    if (exception_class)
        construct(thread, exception_class, message, keeps_cause ? cause : NULL);
    thread->exception_depth--;
}

void throw_new(vm_thread *thread, const char *class, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    throw_formatted(thread, class, false, format, arguments);
    va_end(arguments);
}

void throw_caused(vm_thread *thread, const char *class, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    throw_formatted(thread, class, true, format, arguments);
    va_end(arguments);
}

void throw_again(vm_thread *thread, vm_class *class, const char *message)
{
    GC_SCOPE(thread->mutator);
    gc_handle cause = exception_take(thread);
    gc_handle text = gc_hold(thread->mutator, string_from_utf8(thread, message));
    if (!thread->exception)
        construct(thread, class, text, cause);
}

void throw_null_pointer(vm_thread *thread)
{
    throw_new(thread, "NullPointerException", NULL);
}

/* ---- Errors that must not depend on running Java ---- */

/* Throwable treats the fields that no constructor has set as immutable and empty. */
static gc_handle make_bare(vm_thread *thread, vm_class *class, const char *message)
{
    gc_handle error = gc_hold(thread->mutator, object_new(thread, class));
    if (*error)
        SET_REF(thread, *error, JAVA_THROWABLE, "detailMessage", string_from_utf8(thread, message));
    return thread->exception ? NULL : error;
}

/* False if there was no room for it, so that another error is pending. */
static bool throw_bare(vm_thread *thread, vm_class *class, const char *message)
{
    if (!heap_errors[TRACED_HEAP_ERRORS])
        vm_fatal("%s while starting up: raise %s", message ? message : "stack overflow",
                 message ? "the limit" : "-Xss");
    GC_SCOPE(thread->mutator);
    thread->exception = NULL;
    gc_handle error = make_bare(thread, class, message);
    if (error) {
        backtrace_fill(thread, error);
        thread->exception = *error;
    }
    return error;
}

void throw_out_of_memory(vm_thread *thread, const char *message)
{
    out_of_memory_report(thread, message);
    throw_bare(thread, out_of_memory_class, message);
}

void throw_stack_overflow(vm_thread *thread)
{
    throw_bare(thread, stack_overflow_class, NULL);
}

/* A fragmented heap mostly has room for small objects, so the error can say more. If not, say it once here.
 */
static void throw_explained(vm_thread *thread, const char *detail)
{
    static bool has_warned;
    AUTO_FREE char *message = vm_format("Java heap space: %s", detail);
    thread->exception_depth++;
    if (!throw_bare(thread, out_of_memory_class, message) &&
        !__atomic_exchange_n(&has_warned, true, __ATOMIC_RELAXED))
        option_warn(&vm.options, "%s", message);
    thread->exception_depth--;
}

void throw_heap_exhausted(vm_thread *thread)
{
    if (!heap_errors[TRACED_HEAP_ERRORS])
        vm_fatal("the heap is too small to start the class library: raise -Xmx");
    out_of_memory_report(thread, "Java heap space");
    const char *detail = gc_failure_detail(thread->mutator);
    if (detail && !thread->exception_depth) {
        throw_explained(thread, detail);
        return;
    }
    uint32_t number = __atomic_load_n(&heap_errors_thrown, __ATOMIC_RELAXED);
    if (number < TRACED_HEAP_ERRORS)
        number = __atomic_fetch_add(&heap_errors_thrown, 1, __ATOMIC_RELAXED);
    thread->exception = *heap_errors[number < TRACED_HEAP_ERRORS ? number : TRACED_HEAP_ERRORS];
    if (number < TRACED_HEAP_ERRORS) {
        backtrace_fill_reserved(thread, thread->exception);
        gc_global_destroy(thread->mutator, heap_errors[number]); /* its trace keeps classes loaded */
    }
}

bool exceptions_preallocate(vm_thread *thread)
{
    GC_SCOPE(thread->mutator);
    out_of_memory_class = known_class(thread, "java/lang/OutOfMemoryError");
    stack_overflow_class = known_class(thread, "java/lang/StackOverflowError");
    if (thread->exception || !class_initialize(thread, stack_overflow_class))
        return false;
    for (uint32_t i = 0; i <= TRACED_HEAP_ERRORS; i++) {
        gc_handle error = make_bare(thread, out_of_memory_class, "Java heap space");
        if (!error || (i < TRACED_HEAP_ERRORS && !backtrace_reserve(thread, error)))
            return false;
        heap_errors[i] = gc_global_create(thread->mutator, *error);
    }
    return true;
}
