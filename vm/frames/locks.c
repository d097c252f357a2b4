/* Locking records no frame, so that it stays quick. But the bytecode says how many monitors a frame holds
 * where it is, and the thread lists them in the order of entry. So they are dealt out, the oldest frame
 * first. */
#include "vm/frames/locks.h"
#include "bytecode/locking.h"
#include "vm/compiler/runtime/frame_values.h"
#include "vm/frames/iterator.h"
#include "vm/threads/thread.h"
#include <string.h>
#include <sys/param.h>

static uint32_t held_by_bytecode(const frame_iterator *frame)
{
    const vm_method *method = frame->method;
    uint32_t count = !!(method->access & BC_ACC_SYNCHRONIZED);
    bc_bytes code = method->source ? bc_member_code(method->source).bytes : (bc_bytes){0};
    if (!code.data || !memchr(code.data, BC_OP_monitorenter, code.length))
        return count;
    bc_arena arena = {0};
    const bc_flow *flow = bc_flow_build(&arena, method->owner->file, method->source, &(bc_error){0});
    count += bc_monitors_held_at(&arena, flow, frame_bytecode_offset(frame));
    bc_arena_free(&arena);
    return count;
}

/* The compiler leaves out the locking of an object that it leaves out. */
static uint32_t left_out_by_compiler(const frame_iterator *frame)
{
    if (!frame->scope)
        return 0;
    frame_values values = frame_values_of(compiled_frame_at(frame->sp));
    uint32_t count = 0;
    for (uint32_t i = 0; i < values.virtual_count; i++)
        count += virtual_lock_count(&values, i);
    return count;
}

int32_t *frames_of_locks(const vm_thread *thread, bool (*is_hidden)(vm_method *method))
{
    size_t lock_count = (size_t)(thread->locks_top - thread->locks), claim_count = 0;
    int32_t *depths = vm_allocate(lock_count * sizeof *depths), *claims = NULL, depth = 0;
    bc_arena arena = {0};
    const uintptr_t *sp = NULL;
    uint32_t left_out = 0;
    for (frame_iterator frame = frames_of_carrier(thread); lock_count > 0 && frame.method;
         frame_next(&frame)) {
        if (frame.sp != sp)
            left_out = left_out_by_compiler(&frame);
        sp = frame.sp;
        uint32_t held = held_by_bytecode(&frame), unreal = MIN(held, left_out);
        left_out -= unreal;
        for (uint32_t i = unreal; i < held; i++)
            *BC_APPEND(&arena, claims, claim_count) = is_hidden(frame.method) ? NO_FRAME : depth;
        depth += !is_hidden(frame.method);
    }
    /* The youngest frame may still be waiting for its monitor, and then has a claim too many. */
    for (size_t i = 0; i < lock_count; i++)
        depths[i] = claim_count > 0 ? claims[--claim_count] : NO_FRAME;
    bc_arena_free(&arena);
    return depths;
}
