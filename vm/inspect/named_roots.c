/* The collector says which objects are roots, and nothing more. Their holders are found by comparing. */
#include "vm/inspect/named_roots.h"
#include "vm/inspect/reachable.h"
#include "vm/loading/loader.h"
#include "vm/threads/thread.h"

typedef struct {
    void (*visit)(const named_root *root, void *data);
    void *data;
    object_bits roots, named;
    named_root place; /* what is being looked through */
} naming;

static void add_root(void *roots, gc_object *object)
{
    object_bits_add(roots, object);
}

static void name_if_root(naming *n, root_kind kind, gc_object *object)
{
    if (!object_bits_has(&n->roots, object))
        return;
    object_bits_add(&n->named, object);
    n->place.kind = kind;
    n->place.object = object;
    n->visit(&n->place, n->data);
}

static void name_class(vm_class *class, void *data)
{
    if (class->is_permanent)
        name_if_root(data, ROOT_CLASS, class->mirror);
}

static void name_value(vm_value value, void *data)
{
    name_if_root(data, ROOT_FRAME, value.ref);
}

static void name_thread(vm_thread *thread, void *data)
{
    naming *n = data;
    n->place = (named_root){.thread = thread, .thread_number = n->place.thread_number + 1};
    name_if_root(n, ROOT_THREAD, thread->object);
    FOR_EACH_FRAME_ON_STACK(frame, thread) {
        n->place.method = frame.method;
        frame_for_each_value(&frame, name_value, n);
        n->place.depth++;
    }
    for (const vm_held_lock *lock = thread->locks; lock < thread->locks_top; lock++)
        name_if_root(n, ROOT_MONITOR, lock->object);
}

static void name_rest(void *data, gc_object *object)
{
    naming *n = data;
    if (!object_bits_has(&n->named, object))
        name_if_root(n, ROOT_HANDLE, object);
}

void roots_for_each(void (*visit)(const named_root *root, void *data), void *data)
{
    naming n = {.visit = visit, .data = data};
    gc_walk_references(vm.heap, NULL, add_root, &n.roots);
    classes_for_each(name_class, &n);
    threads_for_each(name_thread, &n);
    n.place = (named_root){0};
    object_bits_for_each(&n.roots, name_rest, &n);
    object_bits_free(&n.roots);
    object_bits_free(&n.named);
}
