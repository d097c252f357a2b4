/* What has been compiled for a method, and which guesses about it have failed. */
#ifndef VM_COMPILER_RUNTIME_HISTORY_H
#define VM_COMPILER_RUNTIME_HISTORY_H

#include "vm/compiler/ir/ir.h"
#include "vm/compiler/runtime/compiled_code.h"

/* In the metaspace. Threads race on the counts, which only guide decisions. */
typedef struct method_history {
    compiled_code *code, *loops; /* the current ones; written under the lock in runtime/installed.c */
    uint8_t *failures;           /* ir_failure bits, by bytecode offset; NULL until there is one */
    uint32_t compilations, loop_ticks;
    uint32_t code_bytes; /* of the latest that is entered at the start */
} method_history;

/* None of these collects. */
method_history *history_of(vm_method *method);
void history_note_failure(ir_blame blame);
bool history_has_failure(ir_blame blame);
/* That it cannot be compiled from its start, or from the loop at this word. */
ir_blame history_entry_failure(vm_method *method, uint32_t loop_word);
uint32_t history_code_bytes(const vm_method *method);

#endif
