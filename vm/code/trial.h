/* Code on trial. Threaded code is some twenty times the size of its bytecode, and the longest methods, which
 * fill tables, run just once. So a class's initialiser, and any long method first called under one or during
 * boot, is translated on trial. When that initialisation ends, code that nobody has kept is freed.
 *
 *   - Code on trial has one frame at most, on the thread that first called it. The method's entry still
 *     leads to OP_prepare, and a second call keeps the code.
 *   - Whatever would refer to the code beyond that frame's life keeps it first. */
#ifndef VM_CODE_TRIAL_H
#define VM_CODE_TRIAL_H

#include "vm/code/code.h"

typedef struct vm_trial vm_trial;

/* For a method that is about to be translated. NULL if its code is to be kept from the start. */
vm_trial *trial_begin(vm_method *method);
/* The same before any call. The trial is then for the first caller to take up. */
vm_trial *trial_begin_ahead(vm_method *method);
/* Zeroed memory that lives as long as the method's code. `trial` is that code's, and may be NULL. */
void *code_allocate(vm_method *method, vm_trial *trial, size_t size_bytes);
/* Makes this the method's code, unless it is NULL or another thread was first. Returns the code for the
 * caller to run, if there is a caller. */
const vm_code *code_publish(vm_method *method, vm_trial *trial, vm_code *code);

/* The code for a call that has reached OP_prepare, or NULL if there is none. */
const vm_code *method_code_to_call(vm_method *method);
/* Ends any trial of the method's code in its favour. NULL if it has none. Never collects. */
const vm_code *method_keep_code(vm_method *method);

/* For a method that has a frame in its code. */
static inline vm_trial *method_trial(const vm_method *method)
{
    return __atomic_load_n(&method->code->trial, __ATOMIC_RELAXED);
}

/* For one that may have none: its code, unless that might be freed. */
static inline const vm_code *method_kept_code(const vm_method *method)
{
    bool may_be_on_trial = __atomic_load_n(&method->entry, __ATOMIC_ACQUIRE) == vm.untranslated_entry;
    return may_be_on_trial ? NULL : __atomic_load_n(&method->code, __ATOMIC_ACQUIRE);
}

#endif
