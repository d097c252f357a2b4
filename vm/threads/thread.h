/* Java threads. Each is an OS thread with a mutator and a stack of Java frames. */
#ifndef VM_THREADS_THREAD_H
#define VM_THREADS_THREAD_H

#include "vm/classes/class.h"
#include "vm/threads/tracked.h"
#include <jni.h>
#include <pthread.h>
#include <semaphore.h>

/* One per monitorenter. Only the outermost entry for an object releases it. */
typedef struct {
    gc_object *object;
    bool is_outermost;
    uint32_t frame_tag; /* 0 unless vm/interp/frame_locks.c accounts for it */
} vm_held_lock;

/* A thread's place in a monitor's queue: see monitor.c. */
typedef struct vm_waiter {
    struct vm_waiter *next, *previous;
    gc_global monitor;
    vm_thread *thread; /* NULL for a virtual thread that has left its carrier, which is the next */
    gc_global virtual_thread;
    uint8_t state;
} vm_waiter;

/* A continuation that is running on a thread. It lies on the C stack. */
typedef struct vm_mount {
    struct vm_mount *outer;
    struct vm_frame *base; /* its frames are those younger than this, and its locks those from the next on */
    size_t first_lock;
    uint32_t pin_count;
    bool is_virtual_thread;
} vm_mount;

enum { MOST_ARGUMENTS = 256 };

/* Never freed, only reused, so that waking a thread that has just ended is harmless. */
struct vm_thread {
    JNIEnv env; /* first, so a JNIEnv * is the thread */
    gc_mutator *mutator;
    struct vm_frame *frame; /* the youngest; see frames/iterator.h */
    char *stack, *stack_limit;
    size_t stack_mapped_bytes;
    const char *native_stack_base, *native_stack_limit;
    const char *compiled_stack_limit; /* somewhat sooner: past it, methods are interpreted */
    uint32_t places_until_stress;     /* for -XX:DeoptStress */

    /* Roots */
    gc_object *exception;
    gc_object *object;     /* the java.lang.Thread; NULL in the VM's own threads */
    gc_object *current;    /* the same, or the virtual thread that it is carrying */
    gc_object *blocked_on; /* the monitor that it is entering or waiting on */
    vm_held_lock *locks, *locks_top, *locks_end;

    sem_t wakeup;
    bool has_permit; /* LockSupport's */
    vm_waiter waiter;
    vm_mount *mount; /* the innermost, or NULL */
    uint64_t blocked_count, waited_count;
    uint32_t hash_seed;
    uint32_t exception_depth; /* exceptions that C is in the middle of constructing */
    bool is_daemon;
    bool is_attached_by_jni; /* and so it keeps its OS name */
    pthread_t handle;
    vm_thread *next, *previous;
    vm_tracked_list tracked;

    /* How compiled code passes arguments to C, and those that no register is left for. Never roots. */
    vm_value arguments[MOST_ARGUMENTS];

    /* vm/natives and vm/jni own these. */
    struct jni_locals *jni_locals;
    struct critical_hold *critical_holds;
    bool is_in_native_code; /* atomic */
};

/* Values of Thread.threadStatus. */
typedef enum {
    THREAD_RUNNABLE = 0x5,
    THREAD_BLOCKED = 0x401,
    THREAD_SLEEPING = 0xE1,
    THREAD_WAITING = 0x191,
    THREAD_TIMED_WAITING = 0x1A1,
    THREAD_PARKED = 0x291,
    THREAD_TIMED_PARKED = 0x2A1,
    THREAD_TERMINATED = 0x2,
} vm_thread_status;

/* For the calling thread or a stopped one. It reads no object, so the collector may be moving them. */
void thread_check(const vm_thread *thread);

vm_thread *thread_current(void); /* NULL if this OS thread is not attached */

/* For C code that recurses. False, with StackOverflowError pending, when the C stack is nearly used up. */
bool thread_check_native_stack(vm_thread *thread);

/* Makes the calling OS thread a running mutator with no Thread object yet. NULL when memory runs out. */
vm_thread *thread_attach(size_t stack_bytes);

/* Calls `visit` on each thread that has a Thread object, under the lock of the thread list: it must not
 * collect. To look at other threads' frames or locks, do this between gc_stop_world and gc_resume_world. */
void threads_for_each(void (*visit)(vm_thread *thread, void *data), void *data);
void threads_await_last(vm_thread *thread); /* until no other non-daemon thread is left */

typedef struct {
    uint32_t live, daemons, peak;
    uint64_t started;
} vm_thread_counts;
vm_thread_counts threads_count(bool reset_peak);

int32_t object_identity_hash(vm_thread *thread, gc_object *object); /* never collects */

/* ---- Waiting (waiting.c) ---- */

#define NO_DEADLINE INT64_MAX
int64_t monotonic_ns(void);
int64_t deadline_after(int64_t count, int64_t unit_ns); /* saturates */

/* Counts as stopped until thread_wake or the deadline, and may return early. False once it has passed. */
bool thread_await(vm_thread *thread, int64_t deadline_ns);
void thread_wake(vm_thread *thread);

void thread_set_status(vm_thread *thread, vm_thread_status status);
bool thread_is_interrupted(const vm_thread *thread);
/* If interrupted: clears the flag, throws InterruptedException and returns true. */
bool thread_throw_if_interrupted(vm_thread *thread, const char *message);

/* As Unsafe.park and unpark. */
void thread_park(vm_thread *thread, bool is_absolute, int64_t time);
void thread_unpark(gc_object *thread_object);

/* ---- Handles ---- */

/* Holds `object` in the innermost scope of `thread`. */
#define HOLD(object) gc_hold(thread->mutator, object)

/* Moves the pending exception to a handle in the caller's scope. */
gc_handle exception_take(vm_thread *thread);

#endif
