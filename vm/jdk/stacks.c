/* The natives that look at stacks: callers and stack traces. */
#include "vm/frames/iterator.h"
#include "vm/jdk/continuations.h"
#include "vm/jdk/null_message.h"
#include "vm/loading/loader.h"
#include "vm/natives/natives.h"
#include "vm/objects/strings.h"
#include "vm/reflect/members.h"
#include "vm/reflect/mirrors.h"
#include "vm/runtime/backtrace.h"
#include "vm/threads/attributes.h"

#define SNAPSHOT "jdk/internal/vm/ThreadSnapshot"

/* ---- Callers ---- */

/* Whether the method only passes on a reflective or method handle call. */
static bool only_forwards_calls(vm_method *method)
{
    const vm_class *class = method->owner;
    if (class->loader == vm.boot_loader && method_is_hidden(method) &&
        strncmp(class->name, "java/lang/invoke/", strlen("java/lang/invoke/")) == 0)
        return true;
    if (class->depth > 2 && class_is_boot(class->super, "jdk/internal/reflect/MethodAccessorImpl"))
        return true;
    return class_is_boot(class, JAVA_METHOD) && strcmp(method->name, "invoke") == 0;
}

static vm_value caller_class(vm_thread *thread, vm_value *arguments UNUSED)
{
    int skipped = 0; /* this native, and the method that wants to know */
    FOR_EACH_FRAME(frame, thread)
        if (skipped++ >= 2 && !only_forwards_calls(frame.method))
            return VM_REF(frame.method->owner->mirror);
    return VM_VOID;
}

static vm_value class_context(vm_thread *thread, vm_value *arguments UNUSED)
{
    uint32_t count = 0;
    FOR_EACH_FRAME(frame, thread)
        count++;
    AUTO_FREE vm_class **classes = vm_allocate(count * sizeof(vm_class *));
    count = 0;
    FOR_EACH_FRAME(frame, thread)
        if (!(frame.method->access & BC_ACC_NATIVE) && !only_forwards_calls(frame.method))
            classes[count++] = frame.method->owner;
    return VM_REF(mirror_array(thread, classes, count));
}

static vm_value latest_user_loader(vm_thread *thread, vm_value *arguments UNUSED)
{
    FOR_EACH_FRAME(frame, thread) {
        gc_object *loader = loader_object(thread, frame.method->owner->loader);
        if (loader && !frame.method->owner->is_trusted &&
            !class_is_boot(class_of(loader), "jdk/internal/loader/ClassLoaders$PlatformClassLoader"))
            return VM_REF(loader);
    }
    return VM_VOID;
}

/* ---- Stack traces ---- */

static vm_value fill_in_stack_trace(vm_thread *thread, vm_value *arguments)
{
    backtrace_fill(thread, &arguments[0].ref);
    return arguments[0];
}

/* The second argument is the Throwable, or in newer releases its backtrace, which is an array. */
static vm_value init_elements(vm_thread *thread, vm_value *arguments)
{
    gc_handle element = HOLD(NULL);
    for (uint32_t i = 0; i < gc_array_length(arguments[0].ref) && !thread->exception; i++) {
        gc_object *source = arguments[1].ref;
        vm_trace trace =
            class_of(source)->component ? backtrace_saved_frames(source) : backtrace_frames(source);
        *element = element_at(arguments[0].ref, i);
        if (i < trace.depth)
            trace_element_fill(thread, element, trace.frames[i].method,
                               location_bytecode_offset(trace.frames[i]));
    }
    return VM_VOID;
}

static vm_value extended_null_message(vm_thread *thread, vm_value *arguments)
{
    if (!backtrace_starts_at_origin(arguments[0].ref))
        return VM_VOID;
    vm_location origin = backtrace_frames(arguments[0].ref).frames[0];
    AUTO_FREE char *message = null_message(origin.method, location_bytecode_offset(origin));
    return VM_REF(string_from_utf8(thread, message));
}

static vm_thread *os_thread_of(const gc_object *thread_object)
{
    return thread_object ? FIELD(vm_thread *, thread_object, JAVA_THREAD, "eetop") : NULL;
}

static const gc_object *continuation_of(const gc_object *virtual_thread)
{
    return GET_REF(virtual_thread, JAVA_VIRTUAL_THREAD, "cont");
}

/* NULL unless the thread is running on one. */
static const vm_thread *carrier_of(const gc_object *virtual_thread)
{
    const vm_thread *carrier = os_thread_of(GET_REF(virtual_thread, JAVA_VIRTUAL_THREAD, "carrierThread"));
    return carrier && carrier->mount && carrier->current == virtual_thread ? carrier : NULL;
}

/* With the world stopped. It has no frames unless the thread is alive. */
static vm_trace capture(vm_thread *thread, const gc_object *thread_object)
{
    if (!thread_is_virtual(thread_object)) {
        const vm_thread *target = os_thread_of(thread_object);
        return target ? trace_capture(thread, frames_of_carrier(target), UINT32_MAX) : (vm_trace){0};
    }
    AUTO_FREE struct vm_frame *outline = continuation_outline(continuation_of(thread_object));
    const vm_thread *carrier = carrier_of(thread_object);
    if (!outline && !carrier)
        return (vm_trace){0};
    return trace_capture(thread, outline ? continuation_frames(outline) : frames_of(carrier), UINT32_MAX);
}

/* With the world stopped. Gives its threadStatus, and the monitor that it awaits or NULL. */
static int32_t status_of(gc_object *thread_object, gc_object **monitor)
{
    bool is_virtual = thread_is_virtual(thread_object);
    const vm_thread *running = is_virtual ? carrier_of(thread_object) : os_thread_of(thread_object);
    const monitor_errand *errand = is_virtual ? continuation_errand(continuation_of(thread_object)) : NULL;
    *monitor = errand ? *errand->waiter.monitor : running ? running->blocked_on : NULL;
    return running ? THREAD_ATTRIBUTE(int32_t, running->object, thread_status)
                   : (int32_t)virtual_thread_status(thread_object);
}

static vm_value dump_thread(vm_thread *thread, vm_value *arguments)
{
    gc_stop_world(thread->mutator);
    vm_trace trace = capture(thread, arguments[0].ref);
    gc_resume_world(thread->mutator);
    return VM_REF(trace.frames ? trace_to_elements(thread, trace) : NULL);
}

/* For a thread dump in a file. It leaves out the monitors that the thread holds, which it lists by frame. */
static vm_value snapshot_thread(vm_thread *thread, vm_value *arguments)
{
    enum { PARKED, ENTERING, WAITING };
    gc_handle subject = &arguments[0].ref, snapshot = HOLD(object_new(thread, KNOWN_CLASS(thread, SNAPSHOT)));
    if (!*snapshot)
        return VM_VOID;
    gc_stop_world(thread->mutator);
    vm_trace trace = capture(thread, *subject);
    if (trace.frames) {
        gc_object *monitor;
        int32_t status = status_of(*subject, &monitor);
        FIELD(int32_t, *snapshot, SNAPSHOT, "threadStatus") = status;
        FIELD(int32_t, *snapshot, SNAPSHOT, "blockerTypeOrdinal") = !monitor                   ? PARKED
                                                                    : status == THREAD_BLOCKED ? ENTERING
                                                                                               : WAITING;
        SET_REF(thread, *snapshot, SNAPSHOT, "blockerObject",
                monitor ? monitor : GET_REF(*subject, JAVA_THREAD, "parkBlocker"));
        SET_REF(thread, *snapshot, SNAPSHOT, "name", GET_REF(*subject, JAVA_THREAD, "name"));
    }
    gc_resume_world(thread->mutator);
    if (!trace.frames)
        return VM_REF(NULL);
    SET_REF(thread, *snapshot, SNAPSHOT, "stackTrace", trace_to_elements(thread, trace));
    return VM_REF(*snapshot);
}

static vm_value dump_threads(vm_thread *thread, vm_value *arguments)
{
    uint32_t count = gc_array_length(arguments[0].ref);
    vm_class *element = KNOWN_CLASS(thread, "[Ljava/lang/StackTraceElement;");
    gc_handle dumps = HOLD(array_new_of(thread, element, (int32_t)count));
    if (!*dumps)
        return VM_VOID;
    AUTO_FREE vm_trace *traces = vm_allocate((count + 1) * sizeof *traces);
    gc_stop_world(thread->mutator);
    for (uint32_t i = 0; i < count; i++)
        traces[i] = capture(thread, element_at(arguments[0].ref, i));
    gc_resume_world(thread->mutator);
    for (uint32_t i = 0; i < count; i++)
        if (traces[i].frames)
            element_set(thread, dumps, i, trace_to_elements(thread, traces[i]));
    return VM_REF(*dumps);
}

const vm_native_entry stack_natives[] = {
    {"jdk/internal/reflect/Reflection", "getCallerClass", NULL, caller_class},
    {"java/lang/SecurityManager", "getClassContext", NULL, class_context},
    {"jdk/internal/misc/VM", "latestUserDefinedLoader0", NULL, latest_user_loader},
    {JAVA_THROWABLE, "fillInStackTrace", NULL, fill_in_stack_trace},
    {"java/lang/StackTraceElement", "initStackTraceElements", NULL, init_elements},
    {"java/lang/NullPointerException", "getExtendedNPEMessage", NULL, extended_null_message},
    {JAVA_THREAD, "dumpThreads", NULL, dump_threads},
    {JAVA_THREAD, "getStackTrace0", NULL, dump_thread},
    {SNAPSHOT, "create", NULL, snapshot_thread},
    {0},
};
