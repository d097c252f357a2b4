/* The executable memory that compiled code lives in. It is never writable: each piece is copied in through a
 * second mapping that lasts only as long as that takes. Callers take turns, but anyone may look an address
 * up. */
#ifndef VM_COMPILER_RUNTIME_CODE_MEMORY_H
#define VM_COMPILER_RUNTIME_CODE_MEMORY_H

#include "vm/compiler/runtime/compiled_code.h"

bool code_memory_reserve(size_t size_bytes);
/* NULL when there is no room. The owner is NULL for stubs. */
const uint8_t *code_memory_allocate(size_t size_bytes, compiled_code *owner);
bool code_memory_write(const uint8_t *start, const void *bytes, size_t size_bytes);
void code_memory_free(const uint8_t *start, size_t size_bytes);

compiled_code *code_memory_owner(uintptr_t address); /* or NULL */

#endif
