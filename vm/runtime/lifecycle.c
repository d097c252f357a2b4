/* What java.lang.Thread expects of the VM when a thread starts and ends. */
#include "vm/runtime/lifecycle.h"
#include "vm/classes/known.h"
#include "vm/objects/object.h"
#include "vm/objects/strings.h"
#include "vm/threads/attributes.h"
#include "vm/threads/list.h"
#include "vm/threads/monitor.h"

#define JAVA_THREAD_GROUP "java/lang/ThreadGroup"

enum { NORMAL_PRIORITY = 5, LEAST_STACK_BYTES = 64 << 10, MOST_STACK_BYTES = 1 << 30 };

static gc_global system_group, main_group;

/* The constructor copies from the current thread, so the object must be that already. */
static bool construct_thread(vm_thread *thread, const char *name, gc_handle group, bool is_daemon)
{
    GC_SCOPE(thread->mutator);
    gc_handle text = gc_hold(thread->mutator, string_from_utf8(thread, name));
    gc_object *object = thread->exception ? NULL : object_new(thread, KNOWN_CLASS(thread, JAVA_THREAD));
    if (!object)
        return false;
    if (thread_attributes(object))
        THREAD_ATTRIBUTE(int32_t, object, thread_priority) = NORMAL_PRIORITY;
    thread_enlist(thread, object, is_daemon);
    vm_method *constructor =
        name ? KNOWN_METHOD(thread, JAVA_THREAD, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V")
             : KNOWN_METHOD(thread, JAVA_THREAD, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;)V");
    call_exact(thread, constructor, &thread->object, group, text);
    if (thread->exception)
        return false;
    THREAD_ATTRIBUTE(bool, thread->object, thread_daemon) = is_daemon;
    thread_set_status(thread, THREAD_RUNNABLE);
    return true;
}

bool thread_adopt(vm_thread *thread, const char *name, gc_handle group, bool is_daemon)
{
    group = group && *group ? group : (gc_handle)main_group;
    if (construct_thread(thread, name, group, is_daemon) && RELEASE_HAS(add_to_thread_group))
        call_exact(thread, RELEASE_METHOD(thread, add_to_thread_group), group, &thread->object);
    if (thread->exception && thread->object)
        thread_delist(thread);
    return !thread->exception;
}

bool threads_start(vm_thread *thread)
{
    GC_SCOPE(thread->mutator);
    system_group = gc_global_create(
        thread->mutator, call_new(thread, known_method(thread, JAVA_THREAD_GROUP, "<init>", "()V")));
    gc_handle name = gc_hold(thread->mutator, string_from_utf8(thread, "main"));
    vm_method *subgroup =
        known_method(thread, JAVA_THREAD_GROUP, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V");
    main_group = gc_global_create(thread->mutator, call_new(thread, subgroup, system_group, name));
    /* System.initPhase1 adds this thread to its group, where groups list theirs. */
    return !thread->exception && construct_thread(thread, "main", (gc_handle)main_group, false);
}

static void end_java_thread(vm_thread *thread)
{
    GC_SCOPE(thread->mutator);
    gc_handle uncaught = exception_take(thread);
    if (*uncaught)
        call_exact(thread,
                   KNOWN_METHOD(thread, JAVA_THREAD, "dispatchUncaughtException", "(Ljava/lang/Throwable;)V"),
                   &thread->object, uncaught);
    if (thread->exception) {
        AUTO_FREE char *error = class_java_name(class_of(thread->exception));
        AUTO_FREE char *name = string_to_utf8(GET_REF(thread->object, JAVA_THREAD, "name"));
        (void)fprintf(stderr, "\nException: %s thrown from the UncaughtExceptionHandler in thread \"%s\"\n",
                      error, name);
        thread->exception = NULL;
    }
    call_exact(thread, KNOWN_METHOD(thread, JAVA_THREAD, "exit", "()V"), &thread->object);
    thread->exception = NULL;
}

/* Thread.join waits on the Thread object until `eetop` is zero. */
static void announce_end(vm_thread *thread)
{
    GC_SCOPE(thread->mutator);
    gc_handle object = gc_hold(thread->mutator, thread->object);
    monitor_enter(thread, *object);
    thread_set_status(thread, THREAD_TERMINATED);
    thread_delist(thread);
    __atomic_store_n(&FIELD(vm_thread *, *object, JAVA_THREAD, "eetop"), NULL, __ATOMIC_SEQ_CST);
    monitor_notify(thread, *object, true);
    monitor_exit(thread, *object);
}

void thread_detach(vm_thread *thread)
{
    if (thread->object)
        end_java_thread(thread);
    while (thread->locks_top > thread->locks)
        monitor_exit(thread, thread->locks_top[-1].object);
    if (thread->object)
        announce_end(thread);
    thread_unbind(thread);
}

/* ---- New OS threads ---- */

/* On the starter's stack. It waits for `ready`, so a thread is listed and alive when start() returns. */
typedef struct {
    vm_thread *thread;
    gc_handle object; /* NULL for one of the VM's own */
    const char *name;
    bool is_service;
    void (*body)(vm_thread *thread);
    sem_t ready;
    bool is_bound;
} launch;

void thread_name_for_system(const char *name)
{
    char shortened[16]; /* the kernel's limit */
    (void)snprintf(shortened, sizeof shortened, "%s", name);
    pthread_setname_np(pthread_self(), shortened);
}

static void take_java_name(const vm_thread *thread)
{
    AUTO_FREE char *name = string_to_utf8(GET_REF(thread->object, JAVA_THREAD, "name"));
    thread_name_for_system(name);
}

static void run_java(vm_thread *thread)
{
    call_virtual(thread, KNOWN_METHOD(thread, JAVA_THREAD, "run", "()V"), &thread->object);
}

static void *run_launched(void *data)
{
    launch *request = data;
    vm_thread *thread = request->thread;
    void (*body)(vm_thread *) = request->body;
    bool is_bound = request->is_bound = thread_bind(thread), is_runnable = is_bound;
    if (is_bound && request->object)
        thread_enlist(thread, *request->object, THREAD_ATTRIBUTE(bool, *request->object, thread_daemon));
    else if (request->is_service)
        thread_name_for_system(request->name);
    else if (is_bound)
        is_runnable = thread_adopt(thread, request->name, (gc_handle)system_group, true);
    if (is_runnable && thread->object)
        take_java_name(thread);
    sem_post(&request->ready);
    if (is_runnable)
        body(thread);
    if (is_bound)
        thread_detach(thread);
    return NULL;
}

static bool spawn(launch *request, size_t stack_bytes)
{
    pthread_attr_t attributes;
    pthread_t handle;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, stack_bytes + 3 * (size_t)NATIVE_HEADROOM_BYTES);
    sem_init(&request->ready, 0, 0);
    if (pthread_create(&handle, &attributes, run_launched, request) == 0)
        while (sem_wait(&request->ready) != 0)
            continue;
    sem_destroy(&request->ready);
    pthread_attr_destroy(&attributes);
    return request->is_bound;
}

static bool try_launch(vm_thread *starter, launch request, size_t stack_bytes)
{
    gc_block(starter->mutator);
    request.thread = thread_create(request.is_service ? 0 : stack_bytes);
    bool is_started = request.thread && spawn(&request, stack_bytes);
    if (request.thread && !is_started)
        thread_destroy(request.thread);
    gc_unblock(starter->mutator);
    return is_started;
}

static bool launch_thread(vm_thread *starter, launch request, size_t stack_bytes)
{
    bool is_started = try_launch(starter, request, stack_bytes);
    if (!is_started)
        throw_new(
            starter, "OutOfMemoryError",
            "unable to create native thread: possibly out of memory or process/resource limits reached");
    return is_started;
}

void thread_start(vm_thread *thread, gc_handle object)
{
    int64_t asked = THREAD_ATTRIBUTE(int64_t, *object, thread_stack_size);
    size_t stack_bytes = asked <= 0                  ? vm.options.stack_bytes
                         : asked < LEAST_STACK_BYTES ? LEAST_STACK_BYTES
                         : asked > MOST_STACK_BYTES  ? MOST_STACK_BYTES
                                                     : (size_t)asked;
    launch_thread(thread, (launch){.object = object, .body = run_java}, stack_bytes);
}

bool thread_start_internal(vm_thread *thread, const char *name, void (*body)(vm_thread *thread))
{
    return launch_thread(thread, (launch){.name = name, .body = body}, vm.options.stack_bytes);
}

bool thread_start_service(vm_thread *thread, const char *name, void (*body)(vm_thread *thread))
{
    enum { SERVICE_STACK_BYTES = 1 << 20 };
    return try_launch(thread, (launch){.name = name, .is_service = true, .body = body}, SERVICE_STACK_BYTES);
}
