/* Throwable.backtrace is an Object[]: first a long[] that holds a saved_trace, then the mirrors that keep the
 * frames' unloadable classes alive. Bytecode offsets, lines and names are worked out only when someone asks.
 */
#include "vm/runtime/backtrace.h"
#include "vm/loading/modules.h"
#include "vm/objects/strings.h"

#define JAVA_TRACE_ELEMENT "java/lang/StackTraceElement"

enum { MOST_FRAMES = 1024, RESERVED_FRAMES = 32 };

typedef struct {
    uint32_t depth;
    bool starts_at_origin;
    vm_location frames[];
} saved_trace;

/* ---- Which frames show ---- */

enum { ANNOTATIONS_READ = 1, ANNOTATED_HIDDEN = 2, ANNOTATED_CALLER_SENSITIVE = 4 };

static uint8_t read_annotations(vm_method *method)
{
    const vm_class *owner = method->owner;
    uint8_t found = ANNOTATIONS_READ;
    if (!method->source) {
        found |= ANNOTATED_HIDDEN;
    } else if (!owner->is_foreign) {
        if (bc_has_annotation(owner->file, bc_member_attributes(method->source),
                              "Ljdk/internal/vm/annotation/Hidden;"))
            found |= ANNOTATED_HIDDEN;
        if (bc_has_annotation(owner->file, bc_member_attributes(method->source),
                              "Ljdk/internal/reflect/CallerSensitive;"))
            found |= ANNOTATED_CALLER_SENSITIVE;
    }
    __atomic_store_n(&method->annotations, found, __ATOMIC_RELAXED);
    return found;
}

static uint8_t annotations_of(vm_method *method)
{
    uint8_t known = __atomic_load_n(&method->annotations, __ATOMIC_RELAXED);
    return LIKELY(known) ? known : read_annotations(method);
}

bool method_is_hidden(vm_method *method)
{
    return method->owner->is_hidden || annotations_of(method) & ANNOTATED_HIDDEN;
}

bool method_is_caller_sensitive(vm_method *method)
{
    return annotations_of(method) & ANNOTATED_CALLER_SENSITIVE;
}

static frame_iterator skip_own_methods(frame_iterator frame, vm_class *class, const char *name)
{
    while (frame.method && strcmp(frame.method->name, name) == 0 &&
           class_is_subtype(class, frame.method->owner))
        frame_next(&frame);
    return frame;
}

/* The frame that made the throwable. */
static frame_iterator origin_of(const vm_thread *thread, const gc_object *throwable)
{
    vm_class *class = class_of(throwable);
    return skip_own_methods(skip_own_methods(frames_of(thread), class, "fillInStackTrace"), class, "<init>");
}

/* Takes the next frame that shows off the stack at *rest. */
static bool next_shown(frame_iterator *rest, vm_location *shown)
{
    while (rest->method && method_is_hidden(rest->method))
        frame_next(rest);
    if (!rest->method)
        return false;
    *shown = frame_location(rest);
    frame_next(rest);
    return true;
}

typedef struct {
    uint32_t frames, mirrors;
} trace_size;

static trace_size measure(frame_iterator rest, uint32_t limit)
{
    trace_size size = {0};
    for (vm_location frame; size.frames < limit && next_shown(&rest, &frame); size.frames++)
        size.mirrors += !frame.method->owner->is_permanent;
    return size;
}

/* ---- Throwables ---- */

static saved_trace *saved_trace_in(gc_object *backtrace)
{
    return backtrace ? (saved_trace *)ARRAY_ELEMENTS(int64_t, element_at(backtrace, 0)) : NULL;
}

static gc_object *allocate_backtrace(vm_thread *thread, trace_size size)
{
    GC_SCOPE(thread->mutator);
    uint32_t words = (sizeof(saved_trace) + size.frames * sizeof(vm_location)) / sizeof(int64_t);
    gc_handle frames = HOLD(gc_allocate_array(thread->mutator, vm.primitive_arrays['J']->layout, words));
    gc_object *backtrace =
        *frames ? gc_allocate_array(thread->mutator, vm.object_array_class->layout, 1 + size.mirrors) : NULL;
    if (backtrace)
        element_set(thread, &backtrace, 0, *frames);
    return backtrace;
}

static void save(vm_thread *thread, gc_object *throwable, gc_object *backtrace, frame_iterator rest,
                 uint32_t limit)
{
    saved_trace *saved = (saved_trace *)ARRAY_ELEMENTS(int64_t, element_at(backtrace, 0));
    saved->starts_at_origin = rest.method && !method_is_hidden(rest.method);
    uint32_t depth = 0, mirrors = 0;
    for (; depth < limit && next_shown(&rest, &saved->frames[depth]); depth++) {
        const vm_class *owner = saved->frames[depth].method->owner;
        if (!owner->is_permanent)
            element_set(thread, &backtrace, ++mirrors, owner->mirror);
    }
    saved->depth = depth;
    SET_REF(thread, throwable, JAVA_THROWABLE, "backtrace", backtrace);
    FIELD(int32_t, throwable, JAVA_THROWABLE, "depth") = (int32_t)depth;
}

void backtrace_fill(vm_thread *thread, gc_handle throwable)
{
    frame_iterator origin = origin_of(thread, *throwable);
    trace_size size = measure(origin, MOST_FRAMES);
    gc_object *backtrace = allocate_backtrace(thread, size);
    if (backtrace)
        save(thread, *throwable, backtrace, origin, size.frames);
}

bool backtrace_reserve(vm_thread *thread, gc_handle throwable)
{
    gc_object *backtrace = allocate_backtrace(thread, (trace_size){RESERVED_FRAMES, RESERVED_FRAMES});
    if (backtrace)
        save(thread, *throwable, backtrace, (frame_iterator){0}, 0);
    return backtrace;
}

void backtrace_fill_reserved(vm_thread *thread, gc_object *throwable)
{
    save(thread, throwable, GET_REF(throwable, JAVA_THROWABLE, "backtrace"), frames_of(thread),
         RESERVED_FRAMES);
}

vm_trace backtrace_saved_frames(gc_object *backtrace)
{
    saved_trace *saved = saved_trace_in(backtrace);
    return saved ? (vm_trace){saved->frames, saved->depth} : (vm_trace){0};
}

vm_trace backtrace_frames(gc_object *throwable)
{
    return backtrace_saved_frames(GET_REF(throwable, JAVA_THROWABLE, "backtrace"));
}

bool backtrace_starts_at_origin(gc_object *throwable)
{
    const saved_trace *saved = saved_trace_in(GET_REF(throwable, JAVA_THROWABLE, "backtrace"));
    return saved && saved->starts_at_origin;
}

/* ---- StackTraceElements ---- */

const char *class_source_file(const vm_class *class)
{
    bc_bytes body = class_attribute(class, "SourceFile");
    return body.data ? class_utf8(class, bc_u16(body.data)) : NULL;
}

enum { NATIVE_LINE = -2 };

int method_line_at(const vm_method *method, uint32_t offset)
{
    return method->access & BC_ACC_NATIVE ? NATIVE_LINE
                                          : bc_line_at(method->owner->file, method->source, offset);
}

void trace_element_fill(vm_thread *thread, gc_handle element, const vm_method *method, uint32_t offset)
{
    vm_class *class = method->owner;
    const char *file = class_source_file(class), *version = module_version(class);
#define SET(field, value) SET_REF(thread, *element, JAVA_TRACE_ELEMENT, field, value)
    SET("declaringClassObject", class->mirror);
    SET("declaringClass", class_name_string(thread, class));
    SET("methodName", string_intern_utf8(thread, method->name));
    SET("fileName", file ? string_intern_utf8(thread, file) : NULL);
    SET("moduleName", module_name(class));
    SET("moduleVersion", version ? string_intern_utf8(thread, version) : NULL);
    gc_object *loader = GET_REF(class->mirror, JAVA_CLASS, "classLoader");
    SET("classLoaderName", loader ? GET_REF(loader, JAVA_CLASS_LOADER, "name") : NULL);
#undef SET
    FIELD(int32_t, *element, JAVA_TRACE_ELEMENT, "lineNumber") = method_line_at(method, offset);
}

vm_trace trace_capture(vm_thread *thread, frame_iterator frames, uint32_t limit)
{
    frame_iterator rest = frames;
    vm_trace trace = {.depth = measure(rest, limit).frames};
    trace.frames = vm_allocate((trace.depth + 1) * sizeof *trace.frames);
    for (uint32_t i = 0; i < trace.depth && next_shown(&rest, &trace.frames[i]); i++)
        if (!trace.frames[i].method->owner->is_permanent)
            HOLD(trace.frames[i].method->owner->mirror);
    return trace;
}

gc_object *trace_to_elements(vm_thread *thread, vm_trace trace)
{
    GC_SCOPE(thread->mutator);
    vm_class *class = thread->exception ? NULL : KNOWN_CLASS(thread, JAVA_TRACE_ELEMENT);
    gc_handle array = HOLD(array_new_of(thread, class, (int32_t)trace.depth)), element = HOLD(NULL);
    for (uint32_t i = 0; i < trace.depth && !thread->exception && (*element = object_new(thread, class));
         i++) {
        trace_element_fill(thread, element, trace.frames[i].method,
                           location_bytecode_offset(trace.frames[i]));
        element_set(thread, array, i, *element);
    }
    free(trace.frames);
    return thread->exception ? NULL : *array;
}

/* ---- Printing from C ---- */

char *backtrace_source_place(const vm_method *method, uint32_t offset)
{
    const char *file = class_source_file(method->owner);
    int line = method_line_at(method, offset);
    if (file && line >= 0)
        return vm_format("%s:%d", file, line);
    return vm_format("%s", line == NATIVE_LINE ? "Native Method" : file ?: "Unknown Source");
}

void backtrace_print_frame(FILE *out, vm_location frame)
{
    AUTO_FREE char *class = class_java_name(frame.method->owner);
    AUTO_FREE char *place = backtrace_source_place(frame.method, location_bytecode_offset(frame));
    (void)fprintf(out, "\tat %s.%s(%s)\n", class, frame.method->name, place);
}

void backtrace_print_throwable(FILE *out, gc_object *throwable)
{
    enum { MOST_CAUSES = 16 }; /* causes may form a cycle */
    for (int i = 0; throwable && i < MOST_CAUSES; i++) {
        AUTO_FREE char *class = class_java_name(class_of(throwable));
        AUTO_FREE char *message = string_to_utf8(GET_REF(throwable, JAVA_THROWABLE, "detailMessage"));
        (void)fprintf(out, "%s%s%s%s\n", i ? "Caused by: " : "", class, message ? ": " : "",
                      message ? message : "");
        vm_trace trace = backtrace_frames(throwable);
        for (uint32_t k = 0; k < trace.depth; k++)
            backtrace_print_frame(out, trace.frames[k]);
        gc_object *cause = GET_REF(throwable, JAVA_THROWABLE, "cause");
        throwable = cause == throwable ? NULL : cause;
    }
}

void backtrace_print_thread(FILE *out, const vm_thread *thread)
{
    frame_iterator rest = frames_of(thread);
    vm_location frame;
    for (int depth = 0; depth < MOST_FRAMES && next_shown(&rest, &frame); depth++)
        backtrace_print_frame(out, frame);
}
