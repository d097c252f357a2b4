/* Monitors without monitor objects, after WebKit's parking lot (Pizlo, "Locking in WebKit", 2016).
 *
 * The header says only whether an object is locked and whether a thread may be queued to enter. Who owns it,
 * and how many times, is in the owner's list of held locks. Threads that are entering or waiting queue in a
 * global table, by the object's identity hash, so there is nothing to inflate, deflate or move.
 *   - While a thread is queued as ENTERING, either MONITOR_CONTENDED is set or a thread that was woken for
 *     that object has yet to lock it. That thread, or the next to queue, sets the bit again.
 *   - The bit is set and cleared only under the queue's lock, and only while the object is locked.
 *   - A virtual thread may queue without its carrier. Waking it is then up to the library's scheduler, which
 *     may have no carrier free until a thread that is entering gets in. So such threads have their own list.
 * An unlock wakes one thread of each list, which competes with newcomers: throughput over fairness. */
#include "vm/threads/monitor.h"

enum { UNQUEUED, ENTERING, ENTERING_UNMOUNTED, WAITING };
enum { SPINS = 100 };

typedef struct {
    pthread_mutex_t lock;
    struct {
        vm_waiter *first, *last;
    } lists[WAITING + 1]; /* by state */
} queue;

static queue queues[1024];

static uint8_t state_of(const vm_waiter *waiter)
{
    return __atomic_load_n(&waiter->state, __ATOMIC_ACQUIRE);
}

static uint8_t entering_state(const vm_waiter *waiter)
{
    return waiter->thread ? ENTERING : ENTERING_UNMOUNTED;
}

static void queue_check(const queue *q)
{
    for (int state = ENTERING; state <= WAITING; state++) {
        const vm_waiter *last = NULL;
        for (const vm_waiter *waiter = q->lists[state].first; waiter; last = waiter, waiter = waiter->next)
            VM_CHECK(state_of(waiter) == state && *waiter->monitor != NULL && waiter->previous == last);
        VM_CHECK(q->lists[state].last == last);
    }
}

static queue *lock_queue(vm_thread *thread, gc_object *object)
{
    queue *q = &queues[(uint32_t)object_identity_hash(thread, object) % COUNT_OF(queues)];
    pthread_mutex_lock(&q->lock);
    if (VM_RUNS_CHECKS)
        queue_check(q);
    return q;
}

/* Its owner may act as soon as it sees UNQUEUED, so the state changes last. */
static void move_to(queue *q, vm_waiter *waiter, uint8_t state)
{
    if (waiter->state != UNQUEUED) {
        *(waiter->previous ? &waiter->previous->next : &q->lists[waiter->state].first) = waiter->next;
        *(waiter->next ? &waiter->next->previous : &q->lists[waiter->state].last) = waiter->previous;
    }
    if (state != UNQUEUED) {
        waiter->next = NULL;
        waiter->previous = q->lists[state].last;
        *(waiter->previous ? &waiter->previous->next : &q->lists[state].first) = waiter;
        q->lists[state].last = waiter;
    }
    __atomic_store_n(&waiter->state, state, __ATOMIC_RELEASE);
}

static vm_waiter *find_queued(vm_waiter *from, const gc_object *object)
{
    while (from && *from->monitor != object)
        from = from->next;
    return from;
}

/* Sets `bits` in the header if it is locked, or if it is not, as `while_locked` says. */
static bool set_bits(gc_object *object, bool while_locked, uint64_t bits)
{
    uint64_t header = __atomic_load_n(&object->header, __ATOMIC_RELAXED);
    while (!!(header & MONITOR_LOCKED) == while_locked)
        if (__atomic_compare_exchange_n(&object->header, &header, header | bits, true, __ATOMIC_ACQUIRE,
                                        __ATOMIC_RELAXED))
            return true;
    return false;
}

/* A thread that has been queued cannot tell whether others still are. */
static bool spin_to_lock(gc_object *object, bool was_queued)
{
    for (int spin = 0; spin < SPINS; spin++)
        if (set_bits(object, false, MONITOR_LOCKED | (was_queued ? MONITOR_CONTENDED : 0)))
            return true;
    return false;
}

/* True if it has locked the monitor, and false if it has queued. */
static bool lock_or_queue(vm_thread *thread, vm_waiter *waiter, bool was_queued)
{
    while (!spin_to_lock(*waiter->monitor, was_queued)) {
        queue *q = lock_queue(thread, *waiter->monitor);
        bool is_still_locked = set_bits(*waiter->monitor, true, MONITOR_CONTENDED);
        if (is_still_locked)
            move_to(q, waiter, entering_state(waiter));
        pthread_mutex_unlock(&q->lock);
        if (is_still_locked)
            return false;
    }
    return true;
}

static void await_turn(vm_thread *thread)
{
    while (state_of(&thread->waiter) != UNQUEUED)
        thread_await(thread, NO_DEADLINE);
}

/* Locks thread->blocked_on. */
static void acquire(vm_thread *thread, bool was_queued)
{
    for (; !lock_or_queue(thread, &thread->waiter, was_queued); was_queued = true) {
        thread->blocked_count += !was_queued;
        thread_set_status(thread, THREAD_BLOCKED);
        await_turn(thread);
    }
}

static void release(vm_thread *thread, gc_object *object)
{
    uint64_t header = __atomic_load_n(&object->header, __ATOMIC_RELAXED);
    VM_ASSERT(header & MONITOR_LOCKED);
    while (!(header & MONITOR_CONTENDED))
        if (__atomic_compare_exchange_n(&object->header, &header, header & ~(uint64_t)MONITOR_LOCKED, true,
                                        __ATOMIC_RELEASE, __ATOMIC_RELAXED))
            return;
    queue *q = lock_queue(thread, object);
    __atomic_fetch_and(&object->header, ~GC_HEADER_LOCK_MASK, __ATOMIC_RELEASE);
    vm_waiter *next = find_queued(q->lists[ENTERING].first, object);
    vm_thread *sleeper = next ? next->thread : NULL;
    if (next)
        move_to(q, next, UNQUEUED);
    vm_waiter *unmounted = find_queued(q->lists[ENTERING_UNMOUNTED].first, object);
    if (unmounted) {
        virtual_thread_unblock(thread, *unmounted->virtual_thread);
        move_to(q, unmounted, UNQUEUED);
    }
    pthread_mutex_unlock(&q->lock);
    if (sleeper)
        thread_wake(sleeper);
}

/* The latest entry for the object, or NULL. */
static vm_held_lock *find_held(const vm_thread *thread, const gc_object *object)
{
    for (vm_held_lock *lock = thread->locks_top; lock > thread->locks;)
        if ((--lock)->object == object)
            return lock;
    return NULL;
}

bool monitor_is_held(const vm_thread *thread, const gc_object *object)
{
    return thread->blocked_on != object && find_held(thread, object);
}

static void make_room_for_lock(vm_thread *thread)
{
    if (thread->locks_top < thread->locks_end)
        return;
    size_t count = (size_t)(thread->locks_top - thread->locks), capacity = 2 * count + 16;
    thread->locks = vm_reallocate(thread->locks, capacity * sizeof *thread->locks);
    thread->locks_top = thread->locks + count;
    thread->locks_end = thread->locks + capacity;
}

static gc_object *stop_blocking(vm_thread *thread)
{
    gc_object *object = thread->blocked_on;
    thread->blocked_on = NULL;
    thread_set_status(thread, THREAD_RUNNABLE);
    return object;
}

void monitor_list_as_held(vm_thread *thread, gc_object *object, bool is_outermost)
{
    make_room_for_lock(thread);
    *thread->locks_top++ = (vm_held_lock){object, .is_outermost = is_outermost};
}

void monitor_enter(vm_thread *thread, gc_object *object)
{
    make_room_for_lock(thread);
    if (monitor_try_enter(thread, object))
        return;
    bool is_outermost = !find_held(thread, object);
    if (is_outermost) {
        thread->blocked_on = object;
        acquire(thread, false);
        object = stop_blocking(thread);
    }
    monitor_list_as_held(thread, object, is_outermost);
}

void monitor_enter_for_bytecode(vm_thread *thread, gc_object *object)
{
    if (!thread->mount || find_held(thread, object)) {
        monitor_enter(thread, object);
    } else if (spin_to_lock(object, false)) {
        monitor_list_as_held(thread, object, true);
    } else {
        GC_SCOPE(thread->mutator);
        gc_handle held = HOLD(object);
        virtual_thread_block(thread, held);
        monitor_enter(thread, *held);
    }
}

static vm_held_lock *require_held(vm_thread *thread, const gc_object *object)
{
    vm_held_lock *lock = find_held(thread, object);
    if (!lock)
        throw_new(thread, "IllegalMonitorStateException", "current thread is not owner");
    return lock;
}

bool monitor_exit(vm_thread *thread, gc_object *object)
{
    vm_held_lock *lock = require_held(thread, object);
    if (!lock)
        return false;
    if (lock->is_outermost)
        release(thread, object);
    for (thread->locks_top--; lock < thread->locks_top; lock++)
        lock[0] = lock[1];
    return true;
}

void monitor_start_waiting(vm_thread *thread, vm_waiter *waiter)
{
    queue *q = lock_queue(thread, *waiter->monitor);
    move_to(q, waiter, WAITING);
    pthread_mutex_unlock(&q->lock);
    release(thread, *waiter->monitor);
}

/* Returns false if nobody had notified the thread. */
static bool finish_waiting(vm_thread *thread)
{
    queue *q = lock_queue(thread, thread->blocked_on);
    bool was_notified = state_of(&thread->waiter) != WAITING;
    if (!was_notified)
        move_to(q, &thread->waiter, UNQUEUED);
    pthread_mutex_unlock(&q->lock);
    await_turn(thread);
    return was_notified;
}

/* The entries in the list of held locks stay, and so restore the count. */
void monitor_wait(vm_thread *thread, gc_object *object, int64_t timeout_ms)
{
    if (timeout_ms < 0) {
        throw_new(thread, "IllegalArgumentException", "timeout value is negative");
        return;
    }
    if (!require_held(thread, object) || thread_throw_if_interrupted(thread, NULL))
        return;
    int64_t deadline = timeout_ms ? deadline_after(timeout_ms, 1000000) : NO_DEADLINE;
    thread->blocked_on = object;
    thread->waited_count++;
    thread_set_status(thread, timeout_ms ? THREAD_TIMED_WAITING : THREAD_WAITING);
    monitor_start_waiting(thread, &thread->waiter);
    while (state_of(&thread->waiter) == WAITING && !thread_is_interrupted(thread) &&
           thread_await(thread, deadline))
        continue;
    bool was_notified = finish_waiting(thread);
    acquire(thread, true);
    stop_blocking(thread);
    if (!was_notified)
        thread_throw_if_interrupted(thread, NULL);
}

/* A notified thread sleeps on, as one that is entering: it could not have the monitor yet. */
void monitor_notify(vm_thread *thread, gc_object *object, bool all)
{
    if (!require_held(thread, object) ||
        !(__atomic_load_n(&object->header, __ATOMIC_RELAXED) >> GC_HEADER_HASH_SHIFT))
        return; /* waiting would have given it a hash */
    queue *q = lock_queue(thread, object);
    for (vm_waiter *waiter, *rest = q->lists[WAITING].first; (waiter = find_queued(rest, object));) {
        rest = waiter->next;
        move_to(q, waiter, entering_state(waiter));
        if (waiter->thread)
            thread_set_status(waiter->thread, THREAD_BLOCKED);
        else
            virtual_thread_notify(*waiter->virtual_thread);
        set_bits(object, true, MONITOR_CONTENDED);
        if (!all)
            break;
    }
    pthread_mutex_unlock(&q->lock);
}

/* The thread may have been resumed by a timeout or an interrupt, and so be in a list still. */
bool monitor_lock_unmounted(vm_thread *thread, vm_waiter *waiter)
{
    queue *q = lock_queue(thread, *waiter->monitor);
    move_to(q, waiter, UNQUEUED);
    pthread_mutex_unlock(&q->lock);
    return lock_or_queue(thread, waiter, true);
}
