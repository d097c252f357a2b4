/* Every wait is a loop over one semaphore for each thread, so a stray wake-up does no harm. */
#include "vm/threads/attributes.h"
#include "vm/threads/thread.h"
#include <errno.h>
#include <time.h>

static int64_t clock_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

int64_t monotonic_ns(void)
{
    return clock_ns(CLOCK_MONOTONIC);
}

int64_t deadline_after(int64_t count, int64_t unit_ns)
{
    int64_t deadline;
    if (__builtin_mul_overflow(count, unit_ns, &deadline) ||
        __builtin_add_overflow(deadline, monotonic_ns(), &deadline))
        return count < 0 ? 0 : NO_DEADLINE;
    return deadline < 0 ? 0 : deadline;
}

bool thread_await(vm_thread *thread, int64_t deadline_ns)
{
    struct timespec deadline = {deadline_ns / NS_PER_SECOND, deadline_ns % NS_PER_SECOND};
    gc_block(thread->mutator);
    int status = deadline_ns == NO_DEADLINE ? sem_wait(&thread->wakeup)
                                            : sem_clockwait(&thread->wakeup, CLOCK_MONOTONIC, &deadline);
    bool timed_out = status != 0 && errno == ETIMEDOUT;
    while (sem_trywait(&thread->wakeup) == 0)
        continue;
    gc_unblock(thread->mutator);
    return !timed_out;
}

void thread_wake(vm_thread *thread)
{
    sem_post(&thread->wakeup);
}

void thread_set_status(vm_thread *thread, vm_thread_status status)
{
    gc_object *attributes = thread->object ? thread_attributes(thread->object) : NULL;
    if (attributes)
        __atomic_store_n(&RELEASE_FIELD(int32_t, attributes, thread_status), status, __ATOMIC_RELEASE);
}

static bool *interrupt_flag(const vm_thread *thread)
{
    return &FIELD(bool, thread->object, JAVA_THREAD, "interrupted");
}

bool thread_is_interrupted(const vm_thread *thread)
{
    return thread->object && __atomic_load_n(interrupt_flag(thread), __ATOMIC_SEQ_CST);
}

bool thread_throw_if_interrupted(vm_thread *thread, const char *message)
{
    if (!thread_is_interrupted(thread))
        return false;
    __atomic_store_n(interrupt_flag(thread), false, __ATOMIC_SEQ_CST);
    throw_new(thread, "InterruptedException", message ? "%s" : NULL, message);
    return true;
}

void thread_park(vm_thread *thread, bool is_absolute, int64_t time)
{
    if (time < 0)
        time = 0, is_absolute = true;
    int64_t deadline = is_absolute ? deadline_after(time - clock_ns(CLOCK_REALTIME) / NS_PER_MS, NS_PER_MS)
                       : time      ? deadline_after(time, 1)
                                   : NO_DEADLINE;
    thread->waited_count++;
    thread_set_status(thread, time ? THREAD_TIMED_PARKED : THREAD_PARKED);
    while (!__atomic_exchange_n(&thread->has_permit, false, __ATOMIC_SEQ_CST) &&
           !thread_is_interrupted(thread) && thread_await(thread, deadline))
        continue;
    thread_set_status(thread, THREAD_RUNNABLE);
}

void thread_unpark(gc_object *thread_object)
{
    vm_thread *target =
        __atomic_load_n(&FIELD(vm_thread *, thread_object, JAVA_THREAD, "eetop"), __ATOMIC_SEQ_CST);
    if (!target)
        return;
    __atomic_store_n(&target->has_permit, true, __ATOMIC_SEQ_CST);
    thread_wake(target);
}
