#include "vm/compiler/runtime/history.h"
#include "vm/loading/metaspace.h"

/* The loser of a race wastes its memory. */
static void *allocate_once(void *place, vm_class *owner, size_t size_bytes)
{
    void *known = __atomic_load_n((void **)place, __ATOMIC_ACQUIRE);
    if (known)
        return known;
    void *made = metaspace_allocate(owner, size_bytes);
    return __atomic_compare_exchange_n((void **)place, &known, made, false, __ATOMIC_ACQ_REL,
                                       __ATOMIC_ACQUIRE)
               ? made
               : known;
}

method_history *history_of(vm_method *method)
{
    return allocate_once(&method->history, method->owner, sizeof(method_history));
}

void history_note_failure(ir_blame blame)
{
    uint8_t *failures = allocate_once(&history_of(blame.method)->failures, blame.method->owner,
                                      bc_member_code(blame.method->source).bytes.length);
    __atomic_fetch_or(&failures[blame.bytecode_offset], blame.failure, __ATOMIC_RELAXED);
}

bool history_has_failure(ir_blame blame)
{
    const method_history *history = __atomic_load_n(&blame.method->history, __ATOMIC_ACQUIRE);
    const uint8_t *failures = history ? __atomic_load_n(&history->failures, __ATOMIC_ACQUIRE) : NULL;
    return failures && __atomic_load_n(&failures[blame.bytecode_offset], __ATOMIC_RELAXED) & blame.failure;
}

ir_blame history_entry_failure(vm_method *method, uint32_t loop_word)
{
    if (!loop_word)
        return (ir_blame){method, 0, FAILED_METHOD};
    return (ir_blame){method, method_site_at(method, method->code->words + loop_word)->bytecode_offset,
                      FAILED_LOOP_ENTRY};
}

uint32_t history_code_bytes(const vm_method *method)
{
    const method_history *history = __atomic_load_n(&method->history, __ATOMIC_ACQUIRE);
    return history ? profile_read(&history->code_bytes) : 0;
}
