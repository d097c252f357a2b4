#include "vm/frames/dead_locals.h"
#include "vm/interp/frame.h"
#include "vm/threads/thread.h"

static void clear_in_frame(vm_frame *frame, bool has_called, uint64_t *cleared_count)
{
    const vm_site *site = frame_site(frame);
    if (!site)
        return;
    const vm_reference_map *map = site_map(frame->method->code, site);
    for (uint32_t i = 0; i < (has_called ? map->passed : map->dead); i++) {
        *cleared_count += frame->slots[map->slots[i]].ref != NULL;
        frame->slots[map->slots[i]].ref = NULL;
    }
}

static void clear_in_thread(vm_thread *thread, void *cleared_count)
{
    bool has_called = false;
    for (vm_frame *frame = thread->frame; frame; frame = frame->caller) {
        if (frame->method)
            clear_in_frame(frame, has_called, cleared_count);
        has_called = frame->method || frame_is_bridge(frame);
    }
}

bool dead_locals_clear(void *failing_thread)
{
    vm_thread *thread = failing_thread;
    /* Of the threads that run out together, the first clears for all. */
    static uint64_t cleared_count;
    static _Thread_local uint64_t count_at_last_try;
    gc_stop_world(thread->mutator);
    threads_for_each(clear_in_thread, &cleared_count);
    bool has_cleared = cleared_count != count_at_last_try;
    count_at_last_try = cleared_count;
    gc_resume_world(thread->mutator);
    return has_cleared;
}
