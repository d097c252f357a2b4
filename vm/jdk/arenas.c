/* Closing a shared arena. The library has marked it closed, so no new access gets past its check, and frees
 * the memory when this returns. An access that was already past the check is waited for. */
#include "vm/classes/known.h"
#include "vm/compiler/runtime/installed.h"
#include "vm/frames/iterator.h"
#include "vm/natives/natives.h"
#include "vm/threads/thread.h"

#define SCOPED_MEMORY "jdk/internal/misc/ScopedMemoryAccess"

typedef struct {
    gc_handle session;
    const vm_thread **users; /* those that were in an access at every look so far */
    size_t user_count;
} closing;

typedef struct {
    const gc_object *session;
    bool is_found;
} search;

static void compare_value(vm_value value, void *data)
{
    search *wanted = data;
    wanted->is_found |= value.ref == wanted->session;
}

/* Each check and its access lie in one such method, which keeps the session alive with a fence. */
static bool is_scoped(const vm_method *method)
{
    return class_is_boot(method->owner, SCOPED_MEMORY) && method->source &&
           bc_has_annotation(method->owner->file, bc_member_attributes(method->source),
                             "L" SCOPED_MEMORY "$Scoped;");
}

static bool is_in_access(const vm_thread *thread, const gc_object *session)
{
    search wanted = {.session = session};
    FOR_EACH_FRAME(frame, thread)
        if (is_scoped(frame.method))
            frame_for_each_value(&frame, compare_value, &wanted);
    return wanted.is_found;
}

static void add_if_user(vm_thread *thread, void *data)
{
    closing *arena = data;
    compiler_forget_loads(thread); /* it may have checked once for a whole loop */
    if (!is_in_access(thread, *arena->session))
        return;
    arena->users = vm_reallocate(arena->users, (arena->user_count + 1) * sizeof(vm_thread *));
    arena->users[arena->user_count++] = thread;
}

/* A thread that has ended has no frames. */
static void drop_finished_users(closing *arena)
{
    size_t kept = 0;
    for (size_t i = 0; i < arena->user_count; i++)
        if (is_in_access(arena->users[i], *arena->session))
            arena->users[kept++] = arena->users[i];
    arena->user_count = kept;
}

static vm_value close_scope(vm_thread *thread, vm_value *arguments)
{
    enum { PATIENCE_NS = 200000 };
    closing arena = {.session = &arguments[1].ref};
    gc_stop_world(thread->mutator);
    threads_for_each(add_if_user, &arena);
    gc_resume_world(thread->mutator);
    while (arena.user_count > 0) {
        thread_await(thread, deadline_after(PATIENCE_NS, 1));
        gc_stop_world(thread->mutator);
        drop_finished_users(&arena);
        gc_resume_world(thread->mutator);
    }
    free(arena.users);
    return VM_INT(true);
}

const vm_native_entry arena_natives[] = {
    {SCOPED_MEMORY, "registerNatives", NULL, native_do_nothing},
    {SCOPED_MEMORY, "closeScope0", NULL, close_scope},
    {0},
};
