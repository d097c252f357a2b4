/* Walking a run of compiled frames, and reading one. Nothing here collects. */
#ifndef VM_COMPILER_RUNTIME_COMPILED_FRAME_H
#define VM_COMPILER_RUNTIME_COMPILED_FRAME_H

#include "vm/compiler/runtime/compiled_code.h"

typedef struct {
    uintptr_t *sp;       /* at the return address that leads into it */
    compiled_code *code; /* NULL past the oldest of the run */
    const compiled_site *site;
} compiled_frame;

compiled_frame compiled_frame_at(uintptr_t *sp);
const compiled_site *code_site_at(const compiled_code *code, uintptr_t return_address); /* or NULL */

static inline uintptr_t *caller_sp(compiled_frame frame)
{
    return frame.sp + 1 + frame.code->frame_words;
}

static inline compiled_frame compiled_frame_caller(compiled_frame frame)
{
    return compiled_frame_at(caller_sp(frame));
}

#define FOR_EACH_COMPILED_FRAME(frame, sp) \
    for (compiled_frame frame = compiled_frame_at(sp); frame.code; frame = compiled_frame_caller(frame))

static inline bool compiled_frame_is_invalid(const uintptr_t *sp)
{
    return *sp == (uintptr_t)stubs.lazy_exit;
}

/* For a register or a slot. */
static inline vm_value *compiled_frame_place(compiled_frame frame, site_datum where)
{
    return (vm_value *)(where.kind == IN_SLOT ? frame.sp + 2 + where.index : frame.sp - 1 - where.index);
}

static inline const compiled_scope *scope_caller(const compiled_code *code, const compiled_scope *scope)
{
    return scope->caller ? &code->scopes[scope->caller - 1] : NULL;
}

#endif
