/* Signals. A handler only counts; the Signal Dispatcher thread passes each signal on to Java, or SIGQUIT to
 * vm/attach. A fault that cannot be thrown is reported with the Java stack, and ends the
 * process. */
#include "vm/classes/known.h"
#include "vm/compiler/backend/generate.h"
#include "vm/jdk/jdk.h"
#include "vm/natives/entry.h"
#include "vm/natives/memory_faults.h"
#include "vm/natives/natives.h"
#include "vm/runtime/backtrace.h"
#include "vm/runtime/lifecycle.h"
#include <errno.h>
#include <execinfo.h>
#include <signal.h>
#include <unistd.h>

/* How jdk.internal.misc.Signal names handlers, other than by address. SIG_DFL and SIG_IGN are 0 and 1. */
#define JAVA_HANDLER ((sighandler_t)2)

static unsigned pending[NSIG];
static sem_t arrived;

__attribute__((constructor)) static void create_semaphore(void)
{
    sem_init(&arrived, 0, 0);
}

static void count_signal(int number)
{
    int saved = errno; // NOLINT(bugprone-signal-handler): POSIX allows saving and restoring it
    __atomic_fetch_add(&pending[number], 1, __ATOMIC_RELAXED);
    sem_post(&arrived);
    errno = saved;
}

static sighandler_t current_handler(int number)
{
    struct sigaction action;
    return sigaction(number, NULL, &action) == 0 ? action.sa_handler : SIG_ERR;
}

static bool asks_to_shut_down(int number)
{
    return number == SIGINT || number == SIGTERM || number == SIGHUP;
}

/* ---- For jdk.internal.misc.Signal ---- */

JNIEXPORT jint JVM_FindSignal(const char *name)
{
    for (int number = 1; number < NSIG; number++)
        if (sigabbrev_np(number) && strcmp(sigabbrev_np(number), name) == 0)
            return number;
    return strcmp(name, "IO") == 0 ? SIGIO : strcmp(name, "IOT") == 0 ? SIGIOT : -1;
}

/* Returns the earlier handler, or -1 to refuse. */
JNIEXPORT sighandler_t JVM_RegisterSignal(jint number, sighandler_t handler)
{
    if (number == SIGQUIT || number == SIGSEGV || number == SIGILL || number == SIGFPE ||
        (asks_to_shut_down(number) && vm.options.reduce_signals))
        return SIG_ERR;
    /* As under nohup: what the parent chose to ignore stays ignored. */
    if (asks_to_shut_down(number) && current_handler(number) == SIG_IGN)
        return SIG_IGN;
    sighandler_t earlier = signal(number, handler == JAVA_HANDLER ? count_signal : handler);
    return earlier == count_signal ? JAVA_HANDLER : earlier;
}

JNIEXPORT jboolean JVM_RaiseSignal(jint number)
{
    if (asks_to_shut_down(number) && (vm.options.reduce_signals || current_handler(number) == SIG_IGN))
        return false;
    return raise(number) == 0;
}

/* ---- The dispatcher ---- */

static void dispatch(vm_thread *thread, int number)
{
    if (number == SIGQUIT)
        attach_answer_quit(thread);
    else
        call_exact(thread, KNOWN_METHOD(thread, "jdk/internal/misc/Signal", "dispatch", "(I)V"), number);
    if (thread->exception) {
        fprintf(stderr, "Warning: the handler of SIG%s could not be started: ", sigabbrev_np(number));
        backtrace_print_throwable(stderr, thread->exception);
        thread->exception = NULL;
    }
}

static void run_dispatcher(vm_thread *thread)
{
    sigset_t served;
    sigemptyset(&served);
    for (int number = 1; number < NSIG; number++)
        if (asks_to_shut_down(number) || number == SIGQUIT)
            sigaddset(&served, number);
    pthread_sigmask(SIG_UNBLOCK, &served, NULL);
    for (;;) {
        gc_block(thread->mutator);
        sem_wait(&arrived);
        gc_unblock(thread->mutator);
        for (int number = 1; number < NSIG; number++)
            for (unsigned count = __atomic_exchange_n(&pending[number], 0, __ATOMIC_RELAXED); count; count--)
                dispatch(thread, number);
    }
}

/* ---- Faults ---- */

/* Not safe in a handler, but the process is lost anyway: a second fault or the alarm ends it. */
static void report_fault(int number, siginfo_t *fault, void *context UNUSED)
{
    enum { HANDLER_FRAMES = 2, MAX_FRAMES = 16, PATIENCE_SECONDS = 10 };
    signal(SIGALRM, SIG_DFL);
    alarm(PATIENCE_SECONDS);
    fprintf(stderr, "Fatal error: SIG%s at address %p.%s\nNative frames:\n", sigabbrev_np(number),
            fault->si_addr, number == SIGBUS ? " A mapped file may have been truncated." : "");
    void *frames[MAX_FRAMES];
    int count = backtrace(frames, MAX_FRAMES);
    backtrace_symbols_fd(frames + HANDLER_FRAMES, count - HANDLER_FRAMES, STDERR_FILENO);
    const vm_thread *thread = thread_current();
    if (thread) {
        fputs("Java frames:\n", stderr);
        backtrace_print_thread(stderr, thread);
    }
    attach_withdraw();
    if (vm.options.abort_hook)
        vm.options.abort_hook();
    abort();
}

static struct sigaction hosts_bus_action;

static void on_bus_error(int number, siginfo_t *fault, void *context)
{
    if (fault->si_code == BUS_ADRERR &&
        (compiler_recover_from_fault(context) || memory_fault_recover(context)))
        return;
    if (hosts_bus_action.sa_handler == SIG_DFL || hosts_bus_action.sa_handler == SIG_IGN)
        report_fault(number, fault, context);
    else if (hosts_bus_action.sa_flags & SA_SIGINFO)
        hosts_bus_action.sa_sigaction(number, fault, context);
    else
        hosts_bus_action.sa_handler(number);
}

/* Unlike SIG_IGN, this is not passed on to child processes. The call that raised the signal fails. */
static void ignore_signal(int number UNUSED)
{
}

/* A handler that a program embedding the VM has set stays in place. */
static void install(int number, struct sigaction action)
{
    if (current_handler(number) == SIG_DFL)
        sigaction(number, &action, NULL);
}

bool signals_start(vm_thread *thread)
{
    static const int faults[] = {SIGSEGV, SIGILL, SIGFPE};
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        install(faults[i], (struct sigaction){.sa_sigaction = report_fault,
                                              .sa_flags = SA_SIGINFO | SA_RESETHAND | SA_ONSTACK});
    sigaction(SIGBUS, &(struct sigaction){.sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO | SA_ONSTACK},
              &hosts_bus_action);
    install(SIGPIPE, (struct sigaction){.sa_handler = ignore_signal, .sa_flags = SA_RESTART});
    install(SIGXFSZ, (struct sigaction){.sa_handler = ignore_signal, .sa_flags = SA_RESTART});
    if (!vm.options.reduce_signals)
        signal(SIGQUIT, count_signal);
    return thread_start_internal(thread, "Signal Dispatcher", run_dispatcher);
}
