#include "vm/compiler/queue.h"
#include "vm/compiler/compile.h"
#include "vm/threads/thread.h"

typedef struct request {
    struct request *next; /* the oldest is first */
    vm_method *method;
    uint32_t loop_word, urgency;
    gc_global mirror; /* keeps the method loaded */
} request;

static pthread_mutex_t queue_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t has_work = PTHREAD_COND_INITIALIZER, has_finished = PTHREAD_COND_INITIALIZER;
static request *requests; /* one stays here until it has been compiled */
static enum { THREAD_ABSENT, THREAD_STARTING, THREAD_STARTED } thread_state;

static request **link_to(const vm_method *method, uint32_t loop_word)
{
    request **link = &requests;
    while (*link && ((*link)->method != method || (*link)->loop_word != loop_word))
        link = &(*link)->next;
    return link;
}

static request *await_most_urgent(vm_thread *thread)
{
    gc_block(thread->mutator);
    pthread_mutex_lock(&queue_lock);
    while (!requests)
        pthread_cond_wait(&has_work, &queue_lock);
    request *best = requests;
    for (request *other = requests; other; other = other->next)
        best = other->urgency > best->urgency ? other : best;
    pthread_mutex_unlock(&queue_lock);
    gc_unblock(thread->mutator);
    return best;
}

static void compile_forever(vm_thread *thread)
{
    for (;;) {
        request *next = await_most_urgent(thread);
        compile_method(thread, next->method, next->loop_word);
        pthread_mutex_lock(&queue_lock);
        *link_to(next->method, next->loop_word) = next->next;
        pthread_cond_broadcast(&has_finished);
        pthread_mutex_unlock(&queue_lock);
        gc_global_destroy(thread->mutator, next->mirror);
        free(next);
    }
}

void queue_add(vm_thread *thread, vm_method *method, uint32_t loop_word)
{
    pthread_mutex_lock(&queue_lock);
    request **link = link_to(method, loop_word);
    if (!*link) {
        *link = vm_allocate(sizeof(request));
        **link =
            (request){NULL, method, loop_word, 0, gc_global_create(thread->mutator, method->owner->mirror)};
        pthread_cond_signal(&has_work);
    }
    (*link)->urgency++;
    pthread_mutex_unlock(&queue_lock);
}

/* If the system refuses, the program is interpreted, and the next hot method tries again. */
static bool has_thread(vm_thread *thread)
{
    __typeof__(thread_state) state = THREAD_ABSENT;
    if (!__atomic_compare_exchange_n(&thread_state, &state, THREAD_STARTING, false, __ATOMIC_ACQ_REL,
                                     __ATOMIC_ACQUIRE))
        return state == THREAD_STARTED;
    bool is_started = thread_start_service(thread, "Compiler", compile_forever);
    __atomic_store_n(&thread_state, is_started ? THREAD_STARTED : THREAD_ABSENT, __ATOMIC_RELEASE);
    return is_started;
}

void queue_request(vm_thread *thread, vm_method *method, uint32_t loop_word)
{
    if (!has_thread(thread))
        return;
    queue_add(thread, method, loop_word);
    if (!vm.options.compiler.is_batch)
        return;
    gc_block(thread->mutator);
    pthread_mutex_lock(&queue_lock);
    while (*link_to(method, loop_word))
        pthread_cond_wait(&has_finished, &queue_lock);
    pthread_mutex_unlock(&queue_lock);
    gc_unblock(thread->mutator);
}
