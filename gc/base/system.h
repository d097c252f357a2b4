/* What the collectors need from Linux: clocks, memory and threads. */
#ifndef GC_BASE_SYSTEM_H
#define GC_BASE_SYSTEM_H

#include "gc/base/base.h"

#include <pthread.h>

#define GC_ADDRESS_LIMIT (32 * GC_GIB)
#define GC_HUGE_PAGE_BYTES (2 * GC_MIB)
#define GC_MILLISECOND UINT64_C(1000000)
#define GC_SECOND UINT64_C(1000000000)

uint64_t gc_clock_ns(void);
uint64_t gc_thread_cpu_ns(void);
uint64_t gc_process_clock_ns(void); /* the CPU time of all its threads */
void gc_process_cpu_ns(uint64_t *user_ns, uint64_t *system_ns);

/* Zeroed memory that costs nothing until it is touched. */
void *gc_map(size_t bytes);
/* Addresses that read as zero, and count against no limit on memory until they are committed. */
void *gc_reserve(size_t bytes);
/* The same, aligned to a huge page and wholly below GC_ADDRESS_LIMIT; 0 if there is no such room. */
uintptr_t gc_reserve_low(size_t bytes);
/* Makes the pages that hold a range writable. False if the system refuses. */
bool gc_commit(uintptr_t start, size_t bytes);
void gc_uncommit(uintptr_t start, size_t bytes); /* before anything is written */
void gc_unmap(void *start, size_t bytes);
void gc_use_huge_pages(uintptr_t start, size_t bytes);
void gc_touch(uintptr_t start, size_t bytes);
/* The same without writing, so others may be using the pages. Before Linux 5.14 it does nothing. */
void gc_populate(uintptr_t start, size_t bytes);
/* Gives pages back. Returns true if they now read as zero, which needs whole system pages. */
bool gc_discard(uintptr_t start, size_t bytes);

/* realloc, and fatal if that fails. */
void *gc_reallocate(void *memory, size_t bytes);

/* A thread that takes no signals. One that calls the host needs GC_USUAL_STACK; but all of a stack counts
 * against a limit on the process's memory. */
#define GC_USUAL_STACK 0
bool gc_thread_start(pthread_t *thread, const char *name, size_t stack_bytes, void *(*run)(void *),
                     void *argument);
/* A lock that spins briefly before it sleeps, and a condition that is timed by gc_clock_ns. */
void gc_lock_init(pthread_mutex_t *lock);
void gc_condition_init(pthread_cond_t *condition);
void gc_condition_wait_for(pthread_cond_t *condition, pthread_mutex_t *lock, uint64_t duration_ns);

/* A lock that is handed to its waiters in the order they came. Zeroed, it is free. */
typedef struct {
    pthread_mutex_t guard;
    bool taken;
    struct gc_lock_waiter *first, *last;
    pthread_cond_t given;
    uint64_t gives, given_ns;
} gc_fair_lock;

void gc_fair_lock_take(gc_fair_lock *lock);
void gc_fair_lock_give(gc_fair_lock *lock);
/* Waits, without queueing, until its present holder gives it up. Returns when that was, or 0 if it was free.
 */
uint64_t gc_fair_lock_await_give(gc_fair_lock *lock);

static inline void gc_unlock_on_exit(pthread_mutex_t **lock)
{
    pthread_mutex_unlock(*lock);
}

/* Holds a lock to the end of the block. */
#define GC_LOCKED(lock)                                                          \
    pthread_mutex_t *held_ __attribute__((cleanup(gc_unlock_on_exit))) = (lock); \
    pthread_mutex_lock(held_)

/* One turn of a busy wait. */
GC_INLINE void gc_spin(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#endif
}

#endif
