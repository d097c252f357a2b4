/* StackWalker. The `anchor` of a walk is the address of its iterator.
 *
 * The library has two protocols, which the natives' descriptors tell apart. The older asks for a number of
 * frames, gets the index after the last, and keeps a MemberName in each. The newer gives its buffer's size,
 * gets a number of frames, and keeps flags in each, by which it finds a caller itself. */
#include "vm/frames/iterator.h"
#include "vm/invoke/member_name.h"
#include "vm/jdk/continuations.h"
#include "vm/natives/natives.h"
#include "vm/objects/strings.h"
#include "vm/reflect/members.h"
#include "vm/reflect/mirrors.h"
#include "vm/runtime/backtrace.h"

#define JAVA_CLASS_FRAME "java/lang/ClassFrameInfo"
#define JAVA_FRAME_INFO "java/lang/StackFrameInfo"
#define JAVA_WALKER "java/lang/StackStreamFactory$AbstractStackWalker"

enum { CLASSES_ONLY = 0x2, FINDING_CALLER = 0x4, SHOW_HIDDEN = 0x20, LIVE_FRAMES = 0x100 };

typedef struct {
    int32_t mode, start, limit;
    gc_handle buffer;
    bool has_flags; /* the newer protocol */
} batch;

static void store_with_member_name(vm_thread *thread, batch to, int32_t index, const frame_iterator *frame)
{
    vm_method *method = frame->method;
    if (to.mode & FINDING_CALLER && index == to.start && method_is_caller_sensitive(method)) {
        AUTO_FREE char *name = method_java_name(method);
        throw_new(thread, "UnsupportedOperationException",
                  "StackWalker::getCallerClass called from @CallerSensitive '%s' method", name);
    } else if (to.mode & CLASSES_ONLY) {
        element_set(thread, to.buffer, index, method->owner->mirror);
    } else {
        gc_object *info = element_at(*to.buffer, index);
        member_name_set_method(thread, GET_REF(info, JAVA_FRAME_INFO, "memberName"), method);
        FIELD(uint32_t, info, JAVA_FRAME_INFO, "bci") = frame_bytecode_offset(frame);
    }
}

static gc_object *resolved_method_new(vm_thread *thread, vm_method *method)
{
    gc_object *resolved = object_new(thread, KNOWN_CLASS(thread, JAVA_RESOLVED_METHOD));
    if (resolved) {
        SET_REF(thread, resolved, JAVA_RESOLVED_METHOD, "vmholder", method->owner->mirror);
        FIELD(vm_method *, resolved, JAVA_RESOLVED_METHOD, "vm_target") = method;
    }
    return resolved;
}

static void store_with_flags(vm_thread *thread, batch to, int32_t index, const frame_iterator *frame)
{
    enum { IS_CALLER_SENSITIVE = 0x100000, IS_HIDDEN = 0x400000, MEMBER_FLAGS = 0xFFFFFF };
    vm_method *method = frame->method;
    gc_object *subject = to.mode & CLASSES_ONLY ? method->owner->mirror : resolved_method_new(thread, method);
    gc_object *info = element_at(*to.buffer, index);
    SET_REF(thread, info, JAVA_CLASS_FRAME, "classOrMemberName", subject);
    int32_t *flags = &FIELD(int32_t, info, JAVA_CLASS_FRAME, "flags");
    *flags = (*flags & ~MEMBER_FLAGS) | method_modifiers(method) |
             (method_is_hidden(method) ? IS_HIDDEN : 0) |
             (method_is_caller_sensitive(method) ? IS_CALLER_SENSITIVE : 0);
    if (!(to.mode & CLASSES_ONLY))
        FIELD(uint32_t, info, JAVA_FRAME_INFO, "bci") = frame_bytecode_offset(frame);
}

/* Returns the index after the last one filled. */
static int32_t fill_batch(vm_thread *thread, frame_iterator *next, batch to)
{
    int32_t end = to.start;
    for (; next->method && end < to.limit && !thread->exception; frame_next(next))
        if (to.mode & SHOW_HIDDEN || !method_is_hidden(next->method))
            (to.has_flags ? store_with_flags : store_with_member_name)(thread, to, end++, next);
    return end;
}

/* Both natives take the mode first, and end with a size, the first index and the buffer. */
static batch batch_in(const vm_thread *thread, vm_value *arguments)
{
    const vm_method *native = thread_running_method(thread);
    vm_value *last = &arguments[native->argument_count - 1];
    int32_t size = last[-2].i, start = last[-1].i;
    bool has_flags = native->descriptor[1] == 'I';
    return (batch){.mode = arguments[1].i,
                   .start = start,
                   .limit = has_flags ? size : start + size,
                   .buffer = &last->ref,
                   .has_flags = has_flags};
}

static bool belongs_to_walker(const vm_class *class)
{
    return class_is_boot(class, "java/lang/StackWalker") || class_is_boot(class, JAVA_WALKER) ||
           (class->super && class_is_boot(class->super, JAVA_WALKER));
}

static vm_value begin_walk(vm_thread *thread, vm_value *arguments)
{
    batch first = batch_in(thread, arguments);
    int32_t skipped = arguments[2].i;
    if (first.mode & LIVE_FRAMES) {
        throw_unsupported(thread, "LiveStackFrame");
        return VM_VOID;
    }
    /* A native that can walk a continuation has it as its fifth of eight arguments. */
    const gc_object *continuation =
        thread_running_method(thread)->argument_count == 8 ? arguments[4].ref : NULL;
    AUTO_FREE struct vm_frame *outline = continuation ? continuation_outline(continuation) : NULL;
    frame_iterator next = continuation ? continuation_frames(outline) : frames_of(thread);
    while (next.method && belongs_to_walker(next.method->owner))
        frame_next(&next);
    for (int32_t i = 0; next.method && i < skipped; i++)
        frame_next(&next);
    int32_t end = fill_batch(thread, &next, first);
    int32_t count = (first.has_flags ? end : first.limit) - first.start;
    return call_exact(thread, KNOWN_METHOD(thread, JAVA_WALKER, "doStackWalk", "(JIIII)Ljava/lang/Object;"),
                      &arguments[0].ref, (int64_t)(uintptr_t)&next, skipped, count, first.start, end);
}

static vm_value continue_walk(vm_thread *thread, vm_value *arguments)
{
    batch more = batch_in(thread, arguments);
    int32_t end = fill_batch(thread, (frame_iterator *)(uintptr_t)arguments[2].j, more);
    return VM_INT(more.has_flags ? end - more.start : end);
}

static vm_method *walked_method(gc_object *info)
{
    if (class_of(info)->super == vm.object_class)
        return member_name_method(GET_REF(info, JAVA_FRAME_INFO, "memberName"));
    return FIELD(vm_method *, GET_REF(info, JAVA_CLASS_FRAME, "classOrMemberName"), JAVA_RESOLVED_METHOD,
                 "vm_target");
}

static vm_value init_element(vm_thread *thread, vm_value *arguments)
{
    gc_object *info = arguments[1].ref;
    trace_element_fill(thread, &arguments[0].ref, walked_method(info),
                       FIELD(uint32_t, info, JAVA_FRAME_INFO, "bci"));
    return VM_VOID;
}

/* A type that is there already may have become a MethodType. */
static vm_value expand_frame(vm_thread *thread, vm_value *arguments)
{
    gc_handle info = &arguments[0].ref;
    const vm_method *method = walked_method(*info);
    SET_REF(thread, *info, JAVA_FRAME_INFO, "name", string_intern_utf8(thread, method->name));
    if (!GET_REF(*info, JAVA_FRAME_INFO, "type"))
        SET_REF(thread, *info, JAVA_FRAME_INFO, "type", string_from_utf8(thread, method->descriptor));
    return VM_VOID;
}

const vm_native_entry stack_walker_natives[] = {
    {JAVA_WALKER, "callStackWalk", NULL, begin_walk},
    {JAVA_WALKER, "fetchStackFrames", NULL, continue_walk},
    {JAVA_WALKER, "setContinuation", NULL, native_do_nothing},
    {JAVA_FRAME_INFO, "expandStackFrameInfo", NULL, expand_frame},
    {"java/lang/StackTraceElement", "initStackTraceElement", NULL, init_element},
    {0},
};
