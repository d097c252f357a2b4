/* Attaching and detaching OS threads, and the list of them. */
#include "vm/threads/thread.h"
#include "vm/classes/known.h"
#include "vm/threads/list.h"
#include <sys/mman.h>

enum {
    /* A call checks only where the callee's frame starts, so the largest frame must fit past the limit. */
    STACK_SLACK_BYTES = (UINT16_MAX + 1024) * sizeof(vm_value),
    /* Compiled frames are smaller than ours, and programs that HotSpot runs must not overflow. */
    STACK_SCALE = 2,
};

static pthread_mutex_t thread_list_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t thread_ended = PTHREAD_COND_INITIALIZER;
static vm_thread *listed, *reusable;
static vm_thread_counts counts;
static __thread vm_thread *current;

vm_thread *thread_current(void)
{
    return current;
}

vm_thread *thread_create(size_t stack_bytes)
{
    size_t usable_bytes = stack_bytes * STACK_SCALE, mapped_bytes = usable_bytes + STACK_SLACK_BYTES;
    char *stack = mmap(NULL, mapped_bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (stack == MAP_FAILED)
        return NULL;
    madvise(stack, mapped_bytes, MADV_NOHUGEPAGE);

    static uint32_t serial;
    pthread_mutex_lock(&thread_list_lock);
    vm_thread *thread = reusable;
    if (thread) {
        reusable = thread->next;
    } else {
        thread = vm_allocate(sizeof *thread);
        sem_init(&thread->wakeup, 0, 0);
        thread->waiter = (vm_waiter){.monitor = &thread->blocked_on, .thread = thread};
    }
    thread->hash_seed = ++serial * UINT32_C(0x9E3779B9) | 1;
    pthread_mutex_unlock(&thread_list_lock);

    thread->env = vm.jni_env;
    thread->stack = stack;
    thread->stack_limit = stack + usable_bytes;
    thread->stack_mapped_bytes = mapped_bytes;
    thread->blocked_count = thread->waited_count = 0;
    thread->critical_holds = NULL;
    thread->has_permit = thread->is_attached_by_jni = false;
    tracked_forget_all(&thread->tracked);
    return thread;
}

void thread_destroy(vm_thread *thread)
{
    VM_ASSERT(!thread->frame && thread->locks_top == thread->locks);
    munmap(thread->stack, thread->stack_mapped_bytes);
    thread->mutator = NULL;
    thread->exception = NULL;
    pthread_mutex_lock(&thread_list_lock);
    thread->next = reusable;
    reusable = thread;
    pthread_mutex_unlock(&thread_list_lock);
}

static bool find_native_stack(vm_thread *thread)
{
    pthread_attr_t attributes;
    void *lowest;
    size_t size_bytes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0)
        return false;
    pthread_attr_getstack(&attributes, &lowest, &size_bytes);
    pthread_attr_destroy(&attributes);
    size_t headroom = size_bytes / 2 < NATIVE_HEADROOM_BYTES ? size_bytes / 2 : NATIVE_HEADROOM_BYTES;
    size_t margin = size_bytes / 8 < NATIVE_HEADROOM_BYTES ? size_bytes / 8 : NATIVE_HEADROOM_BYTES;
    thread->native_stack_base = (char *)lowest + size_bytes;
    thread->native_stack_limit = (char *)lowest + headroom;
    thread->compiled_stack_limit = thread->native_stack_limit + margin;
    return true;
}

bool thread_bind(vm_thread *thread)
{
    thread->handle = pthread_self();
    thread->places_until_stress = vm.options.compiler.deopt_stress;
    thread->mutator = find_native_stack(thread) ? gc_mutator_attach(vm.heap, thread) : NULL;
    current = thread->mutator ? thread : NULL;
    return thread->mutator;
}

void thread_unbind(vm_thread *thread)
{
    gc_mutator_detach(thread->mutator);
    current = NULL;
    thread_destroy(thread);
}

vm_thread *thread_attach(size_t stack_bytes)
{
    vm_thread *thread = thread_create(stack_bytes);
    if (!thread || thread_bind(thread))
        return thread;
    thread_destroy(thread);
    return NULL;
}

bool thread_check_native_stack(vm_thread *thread)
{
    bool has_room = (const char *)__builtin_frame_address(0) > thread->native_stack_limit;
    if (!has_room)
        throw_stack_overflow(thread);
    return has_room;
}

void thread_check(const vm_thread *thread)
{
    VM_CHECK(thread->stack <= thread->stack_limit &&
             thread->stack_limit < thread->stack + thread->stack_mapped_bytes);
    VM_CHECK(thread->locks <= thread->locks_top && thread->locks_top <= thread->locks_end);
    VM_CHECK(thread->locks == thread->locks_top || thread->locks[0].is_outermost);
    for (const vm_held_lock *lock = thread->locks; lock < thread->locks_top; lock++)
        VM_CHECK(lock->object != NULL);
    VM_CHECK(thread->tracked.count <= MOST_TRACKED_OBJECTS);
}

/* Needs thread_list_lock. */
static void thread_list_check(void)
{
    uint32_t live = 0, daemons = 0;
    for (const vm_thread *thread = listed, *previous = NULL; thread;
         previous = thread, thread = thread->next) {
        VM_CHECK(thread->previous == previous);
        live++;
        daemons += thread->is_daemon;
    }
    VM_CHECK(live == counts.live && daemons == counts.daemons && live <= counts.peak);
}

void thread_enlist(vm_thread *thread, gc_object *object, bool is_daemon)
{
    pthread_mutex_lock(&thread_list_lock);
    thread->object = thread->current = object;
    thread->is_daemon = is_daemon;
    thread->previous = NULL;
    thread->next = listed;
    if (listed)
        listed->previous = thread;
    listed = thread;
    counts.started++;
    counts.daemons += is_daemon;
    if (++counts.live > counts.peak)
        counts.peak = counts.live;
    pthread_mutex_unlock(&thread_list_lock);
    __atomic_store_n(&FIELD(vm_thread *, object, JAVA_THREAD, "eetop"), thread, __ATOMIC_SEQ_CST);
    thread_set_status(thread, THREAD_RUNNABLE);
}

void thread_delist(vm_thread *thread)
{
    pthread_mutex_lock(&thread_list_lock);
    *(thread->previous ? &thread->previous->next : &listed) = thread->next;
    if (thread->next)
        thread->next->previous = thread->previous;
    thread->object = thread->current = NULL;
    counts.live--;
    counts.daemons -= thread->is_daemon;
    if (VM_RUNS_CHECKS)
        thread_list_check();
    pthread_cond_broadcast(&thread_ended);
    pthread_mutex_unlock(&thread_list_lock);
}

void threads_for_each(void (*visit)(vm_thread *thread, void *data), void *data)
{
    pthread_mutex_lock(&thread_list_lock);
    vm_thread *oldest = listed;
    while (oldest && oldest->next)
        oldest = oldest->next;
    for (vm_thread *thread = oldest; thread; thread = thread->previous)
        visit(thread, data);
    pthread_mutex_unlock(&thread_list_lock);
}

void threads_await_last(vm_thread *thread)
{
    uint32_t own = thread->object && !thread->is_daemon;
    gc_block(thread->mutator);
    pthread_mutex_lock(&thread_list_lock);
    while (counts.live - counts.daemons > own)
        pthread_cond_wait(&thread_ended, &thread_list_lock);
    pthread_mutex_unlock(&thread_list_lock);
    gc_unblock(thread->mutator);
}

vm_thread_counts threads_count(bool reset_peak)
{
    pthread_mutex_lock(&thread_list_lock);
    if (reset_peak)
        counts.peak = counts.live;
    vm_thread_counts now = counts;
    pthread_mutex_unlock(&thread_list_lock);
    return now;
}

gc_handle exception_take(vm_thread *thread)
{
    gc_handle exception = gc_hold(thread->mutator, thread->exception);
    thread->exception = NULL;
    return exception;
}
