/* The order in which OpenJDK's class library must be brought up. */
#include "vm/boot/boot.h"
#include "vm/attach/attach.h"
#include "vm/attach/counters.h"
#include "vm/compiler/compile.h"
#include "vm/frames/dead_locals.h"
#include "vm/frames/roots.h"
#include "vm/interp/services.h"
#include "vm/jdk/jdk.h"
#include "vm/jdk/system_modules.h"
#include "vm/loading/build.h"
#include "vm/loading/loader.h"
#include "vm/management/management.h"
#include "vm/natives/natives.h"
#include "vm/objects/object.h"
#include "vm/objects/strings.h"
#include "vm/observe/observe.h"
#include "vm/profile/profile.h"
#include "vm/runtime/backtrace.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/lifecycle.h"
#include "vm/threads/thread.h"
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#define JAVA_SYSTEM "java/lang/System"

static sem_t cleaning_due;

static void clean_tables(void *thread)
{
    classes_unload(thread);
    strings_sweep(thread);
}

/* The tables that list dead things are cleaned here, outside the collector's pauses. */
static void clean_forever(vm_thread *thread)
{
    for (;;) {
        gc_block(thread->mutator);
        sem_wait(&cleaning_due);
        gc_unblock(thread->mutator);
        gc_clean_up(thread->mutator, clean_tables, thread, false);
    }
}

/* That thread has nothing to clean during boot, and so gets ahead of it. */
static void help_then_clean(vm_thread *thread)
{
    system_modules_translate(thread);
    clean_forever(thread);
}

static void on_collected(void *unused, bool whole_heap)
{
    (void)unused;
    references_collected();
    int backlog;
    if (whole_heap && sem_getvalue(&cleaning_due, &backlog) == 0 && backlog == 0)
        sem_post(&cleaning_due);
}

static void on_event(void *data, const gc_event *event)
{
    management_observe(event);
    counters_observe(event);
    observe_event(data, event);
}

static bool create_heap(void)
{
    sem_init(&cleaning_due, 0, 0);
    gc_host host = {.trace_mutator = thread_trace, .on_event = on_event, .on_collected = on_collected};
    host.on_exhausted = dead_locals_clear;
    host.on_sample = vm.options.record_sites ? profile_sample : NULL;
    const char *error;
    vm.heap = gc_heap_create(&vm.options.gc, &host, &error);
    if (vm.heap)
        observe_heap_created(vm.heap);
    else
        (void)fprintf(stderr, "tenure: %s\n", error);
    return vm.heap;
}

static vm_class *initialized(vm_thread *thread, const char *name)
{
    vm_class *class = thread->exception ? NULL : known_class(thread, name);
    return class && class_initialize(thread, class) ? class : NULL;
}

/* Its initialiser writes zeroes, for the VM to replace. */
static bool set_unsafe_constants(vm_thread *thread)
{
#define UNSAFE_CONSTANTS "jdk/internal/misc/UnsafeConstants"
    const vm_class *class = initialized(thread, UNSAFE_CONSTANTS);
    if (!class)
        return false;
    FIELD(int32_t, class->mirror, UNSAFE_CONSTANTS, "ADDRESS_SIZE0") = sizeof(void *);
    FIELD(int32_t, class->mirror, UNSAFE_CONSTANTS, "PAGE_SIZE") = getpagesize();
    FIELD(bool, class->mirror, UNSAFE_CONSTANTS, "UNALIGNED_ACCESS") = true;
    return true;
}

static bool start_java_lang(vm_thread *thread)
{
    return set_unsafe_constants(thread) && initialized(thread, JAVA_STRING) &&
           initialized(thread, JAVA_SYSTEM) && initialized(thread, JAVA_CLASS) && threads_start(thread) &&
           initialized(thread, "java/lang/Module") && exceptions_preallocate(thread) &&
           initialized(thread, "java/lang/reflect/Method") &&
           initialized(thread, "java/lang/ref/Finalizer") && system_modules_load(thread) &&
           thread_start_service(thread, "Table Cleaner", help_then_clean);
}

static bool start_library(vm_thread *thread)
{
    if (!start_java_lang(thread))
        return false;
    call_exact(thread, known_method(thread, JAVA_SYSTEM, "initPhase1", "()V"));
    /* These two initialise each other, so two threads could deadlock on them later. */
    if (!initialized(thread, JAVA_METHOD_HANDLE) || !initialized(thread, JAVA_MEMBER_NAME) ||
        !initialized(thread, "java/lang/invoke/MethodHandleNatives"))
        return false;
    /* This prints its own reason, to standard output as HotSpot has it. */
    if (call_exact(thread, known_method(thread, JAVA_SYSTEM, "initPhase2", "(ZZ)I"), false, false).i != 0)
        vm_exit(1);
    call_exact(thread, known_method(thread, JAVA_SYSTEM, "initPhase3", "()V"));
    vm.booted = !thread->exception;
    return vm.booted && signals_start(thread) && attach_start(thread) && agent_start_if_asked(thread);
}

/* malloc reserves 64 MiB of addresses for each thread that uses it, which a limit on them cannot spare. */
static void share_malloc_arenas(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        mallopt(M_ARENA_MAX, 1);
}

vm_thread *vm_boot(void)
{
    share_malloc_arenas();
    if (!observe_start(&vm.options) || !create_heap())
        return NULL;
    interpreter_start();
    compiler_start();
    natives_start();
    vm_thread *thread = thread_attach(vm.options.stack_bytes);
    if (!thread)
        vm_fatal("no memory for a stack of %zu bytes: lower -Xss", vm.options.stack_bytes);
    vm_trials trials;
    trials_open(&trials);
    bool has_started = classes_start(thread) && start_library(thread);
    trials_close(&trials);
    if (has_started)
        return thread;
    (void)fputs("Error occurred during initialization of VM\n", stderr);
    if (thread->exception)
        backtrace_print_throwable(stderr, thread->exception);
    return NULL;
}

void vm_shut_down(vm_thread *thread)
{
    threads_await_last(thread);
    thread->exception = NULL;
    call_exact(thread, KNOWN_METHOD(thread, "java/lang/Shutdown", "shutdown", "()V"));
    thread->exception = NULL;
    thread_detach(thread);
    observe_finish();
    threads_halt();
}
