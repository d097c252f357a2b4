/* The life of compiled code: it is installed, then replaced or found to be unsound, and freed once no frame
 * is left in it. All of these are for a running mutator. */
#ifndef VM_COMPILER_RUNTIME_INSTALLED_H
#define VM_COMPILER_RUNTIME_INSTALLED_H

#include "vm/compiler/runtime/compiled_code.h"

/* Ticks whenever a call site that has been folded gets another target. */
uint32_t call_site_epoch(void);

/* Makes it the method's current code, unless something that it relies on has changed since that epoch. It has
 * been written to code memory. Never collects. */
bool code_install(compiled_code *code, uint32_t epoch);
void code_retire(compiled_code *code);                  /* never collects */
void code_free(vm_thread *thread, compiled_code *code); /* for code that was not installed */

/* Gives NULL if the cache is full. May collect. */
const uint8_t *code_reserve(vm_thread *thread, compiled_code *code);
bool code_cache_is_full(void);                                        /* since code was last retired */
compiled_code *code_for_loop(const vm_method *method, uint32_t word); /* or NULL */

/* Sets the target of a java.lang.invoke.CallSite, and discards the code that took the old one for constant.
 */
void compiler_retarget(vm_thread *thread, gc_handle call_site, gc_object *target);
/* Has a thread see what has been stored by now, even where its code had hoisted the load out of a loop. */
void compiler_forget_loads(const vm_thread *stopped);
/* With the world stopped for good. */
void compiler_finish(void);

#endif
