#include "gc/base/system.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#define PROBE_STEP (64 * GC_MIB)
#define MAP_FLAGS (MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE)

void gc_fatal(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("tenure-gc: fatal: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    abort();
}

static uint64_t read_clock(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (uint64_t)time.tv_sec * GC_SECOND + (uint64_t)time.tv_nsec;
}

uint64_t gc_clock_ns(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

uint64_t gc_thread_cpu_ns(void)
{
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

uint64_t gc_process_clock_ns(void)
{
    return read_clock(CLOCK_PROCESS_CPUTIME_ID);
}

static uint64_t timeval_ns(struct timeval time)
{
    return (uint64_t)time.tv_sec * GC_SECOND + (uint64_t)time.tv_usec * 1000;
}

void gc_process_cpu_ns(uint64_t *user_ns, uint64_t *system_ns)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    *user_ns = timeval_ns(usage.ru_utime);
    *system_ns = timeval_ns(usage.ru_stime);
}

static void *map_table(size_t bytes, int protection)
{
    void *start = mmap(NULL, bytes, protection, MAP_FLAGS, -1, 0);
    if (start == MAP_FAILED)
        gc_fatal("cannot reserve %zu bytes of addresses for the collector's tables", bytes);
    return start;
}

void *gc_map(size_t bytes)
{
    return map_table(bytes, PROT_READ | PROT_WRITE);
}

void *gc_reserve(size_t bytes)
{
    return map_table(bytes, PROT_READ);
}

uintptr_t gc_reserve_low(size_t bytes)
{
    for (uintptr_t start = PROBE_STEP; start + bytes <= GC_ADDRESS_LIMIT; start += PROBE_STEP) {
        void *mapped = mmap((void *)start, bytes, PROT_READ, MAP_FLAGS | MAP_FIXED_NOREPLACE, -1, 0);
        if (mapped == (void *)start)
            return start;
        if (mapped != MAP_FAILED) /* a kernel or a sanitizer took the address as a hint */
            munmap(mapped, bytes);
    }
    return 0;
}

bool gc_commit(uintptr_t start, size_t bytes)
{
    uintptr_t begin = gc_align_down(start, (size_t)getpagesize());
    return mprotect((void *)begin, start + bytes - begin, PROT_READ | PROT_WRITE) == 0;
}

void gc_uncommit(uintptr_t start, size_t bytes)
{
    mprotect((void *)start, bytes, PROT_READ);
}

void gc_unmap(void *start, size_t bytes)
{
    munmap(start, bytes);
}

void gc_use_huge_pages(uintptr_t start, size_t bytes)
{
    madvise((void *)start, bytes, MADV_HUGEPAGE);
}

void gc_touch(uintptr_t start, size_t bytes)
{
    for (size_t offset = 0; offset < bytes; offset += 4 * GC_KIB)
        *(volatile char *)(start + offset) = 0;
}

void gc_populate(uintptr_t start, size_t bytes)
{
    madvise((void *)start, bytes, MADV_POPULATE_WRITE);
}

bool gc_discard(uintptr_t start, size_t bytes)
{
    size_t page_bytes = (size_t)getpagesize();
    uintptr_t begin = gc_align_up(start, page_bytes), end = gc_align_down(start + bytes, page_bytes);
    return begin < end && madvise((void *)begin, end - begin, MADV_DONTNEED) == 0 && end - begin == bytes;
}

void *gc_reallocate(void *memory, size_t bytes)
{
    memory = realloc(memory, bytes);
    if (memory == NULL)
        gc_fatal("no memory for %zu bytes of the collector's lists", bytes);
    return memory;
}

bool gc_thread_start(pthread_t *thread, const char *name, size_t stack_bytes, void *(*run)(void *),
                     void *argument)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    if (stack_bytes != GC_USUAL_STACK)
        pthread_attr_setstacksize(&attributes, stack_bytes);
    sigset_t all, saved;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &saved);
    bool started = pthread_create(thread, &attributes, run, argument) == 0;
    pthread_attr_destroy(&attributes);
    pthread_sigmask(SIG_SETMASK, &saved, NULL);
    if (started)
        pthread_setname_np(*thread, name);
    return started;
}

void gc_lock_init(pthread_mutex_t *lock)
{
    *lock = (pthread_mutex_t)PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
}

void gc_condition_init(pthread_cond_t *condition)
{
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(condition, &attributes);
    pthread_condattr_destroy(&attributes);
}

void gc_condition_wait_for(pthread_cond_t *condition, pthread_mutex_t *lock, uint64_t duration_ns)
{
    uint64_t deadline_ns = gc_clock_ns() + duration_ns;
    struct timespec deadline = {(time_t)(deadline_ns / GC_SECOND), (long)(deadline_ns % GC_SECOND)};
    pthread_cond_timedwait(condition, lock, &deadline);
}

typedef struct gc_lock_waiter {
    pthread_cond_t wake;
    bool has_lock;
    struct gc_lock_waiter *next;
} gc_lock_waiter;

void gc_fair_lock_take(gc_fair_lock *lock)
{
    GC_LOCKED(&lock->guard);
    if (!lock->taken) {
        lock->taken = true;
        return;
    }
    gc_lock_waiter self = {PTHREAD_COND_INITIALIZER, false, NULL};
    *(lock->first != NULL ? &lock->last->next : &lock->first) = &self;
    lock->last = &self;
    while (!self.has_lock)
        pthread_cond_wait(&self.wake, &lock->guard);
    pthread_cond_destroy(&self.wake);
}

void gc_fair_lock_give(gc_fair_lock *lock)
{
    GC_LOCKED(&lock->guard);
    gc_lock_waiter *next = lock->first;
    lock->taken = next != NULL;
    lock->gives++;
    lock->given_ns = gc_clock_ns();
    pthread_cond_broadcast(&lock->given);
    if (next != NULL) {
        lock->first = next->next;
        next->has_lock = true;
        pthread_cond_signal(&next->wake);
    }
}

uint64_t gc_fair_lock_await_give(gc_fair_lock *lock)
{
    GC_LOCKED(&lock->guard);
    if (!lock->taken)
        return 0;
    for (uint64_t gives = lock->gives; lock->gives == gives;)
        pthread_cond_wait(&lock->given, &lock->guard);
    return lock->given_ns;
}
