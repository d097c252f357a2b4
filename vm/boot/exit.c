/* Stopping every other thread for good. An exiting process runs its libraries' destructors, and a daemon
 * thread that went on calling those libraries would find their state gone. */
#include "vm/boot/boot.h"
#include "vm/compiler/runtime/installed.h"
#include "vm/frames/iterator.h"
#include "vm/observe/observe.h"
#include "vm/threads/thread.h"
#include <unistd.h>

enum { GRACE_MS = 300, US_PER_MS = 1000 };

/* The JDK's natives are not waited for: their libraries destroy nothing, and many of them block. */
static void note_foreign_call(vm_thread *thread, void *is_any)
{
    if (thread != thread_current() && __atomic_load_n(&thread->is_in_native_code, __ATOMIC_RELAXED) &&
        (!thread_running_method(thread) || thread_running_method(thread)->owner->is_foreign))
        *(bool *)is_any = true;
}

static bool is_any_in_foreign_call(void)
{
    bool is_any = false;
    threads_for_each(note_foreign_call, &is_any);
    return is_any;
}

void threads_halt(void)
{
    attach_withdraw();
    vm_thread *thread = thread_current() ?: thread_attach(0);
    if (!thread)
        return;
    gc_stop_world(thread->mutator);
    __atomic_store_n(&vm.has_halted, true, __ATOMIC_RELEASE);
    compiler_finish();
    int64_t deadline_ns = deadline_after(GRACE_MS, NS_PER_MS);
    while (is_any_in_foreign_call() && monotonic_ns() < deadline_ns)
        usleep(US_PER_MS);
}

void vm_exit(int status)
{
    if (vm.exit_advice)
        (void)fprintf(stderr, "tenure: %s\n", vm.exit_advice);
    observe_finish();
    threads_halt();
    if (vm.options.exit_hook)
        vm.options.exit_hook(status);
    exit(status);
}
