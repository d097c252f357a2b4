/* Publishing, keeping and freeing code happen under class_lock. */
#include "vm/code/trial.h"
#include "vm/loading/loader.h"
#include "vm/loading/metaspace.h"

/* Translating a shorter method twice would cost more than its code is worth. */
enum { LEAST_BYTECODE_BYTES = 200 };

struct vm_trial {
    bc_arena arena; /* holds this too */
    vm_method *method;
    vm_trial *next;
    bool awaits_caller;
};

/* A virtual thread cannot leave its carrier in an initialiser. */
static __thread vm_trials *innermost;

static bool is_worth_a_trial(const vm_method *method)
{
    return strcmp(method->name, "<clinit>") == 0 ||
           bc_member_code(method->source).bytes.length >= LEAST_BYTECODE_BYTES;
}

/* Code that is kept is not in its class's arena, so the class must be one that is never unloaded. */
static vm_trial *begin(vm_method *method, bool awaits_caller)
{
    if (!method->owner->is_permanent || !is_worth_a_trial(method))
        return NULL;
    bc_arena arena = {.is_lasting = true};
    vm_trial *trial = BC_NEW(&arena, vm_trial, 1);
    *trial = (vm_trial){arena, method, .awaits_caller = awaits_caller};
    metaspace_account(method->owner->is_exempt, (ptrdiff_t)arena.reserved_bytes);
    return trial;
}

vm_trial *trial_begin(vm_method *method)
{
    return innermost && !method->intrinsic ? begin(method, false) : NULL;
}

vm_trial *trial_begin_ahead(vm_method *method)
{
    return __atomic_load_n(&method->code, __ATOMIC_RELAXED) ? NULL : begin(method, true);
}

static void take_up(vm_trial *trial)
{
    trial->awaits_caller = false;
    trial->next = innermost->latest;
    innermost->latest = trial;
}

static void trial_free(vm_trial *trial)
{
    bc_arena arena = trial->arena;
    metaspace_account(trial->method->owner->is_exempt, -(ptrdiff_t)arena.reserved_bytes);
    bc_arena_free(&arena);
}

void *code_allocate(vm_method *method, vm_trial *trial, size_t size_bytes)
{
    return metaspace_allocate_in(method->owner, trial ? &trial->arena : &method->owner->metaspace,
                                 size_bytes);
}

static const vm_code *keep(vm_method *method)
{
    vm_code *code = (vm_code *)method->code;
    if (code && code->trial) {
        __atomic_store_n(&code->trial, NULL, __ATOMIC_RELAXED);
        __atomic_store_n(&method->entry, code->words, __ATOMIC_RELEASE);
    }
    return code;
}

static const vm_code *admit_call(vm_method *method)
{
    vm_trial *trial = method->code ? method->code->trial : NULL;
    if (!trial || !trial->awaits_caller || !innermost)
        return keep(method);
    take_up(trial);
    return method->code;
}

static const vm_code *settle(vm_method *method, const vm_code *(*decide)(vm_method *method))
{
    const vm_code *code = method_kept_code(method);
    if (code || !__atomic_load_n(&method->code, __ATOMIC_RELAXED))
        return code;
    swept_lock_take(&class_lock);
    code = decide(method);
    swept_lock_give(&class_lock);
    return code;
}

const vm_code *method_keep_code(vm_method *method)
{
    return settle(method, keep);
}

const vm_code *method_code_to_call(vm_method *method)
{
    return settle(method, admit_call);
}

const vm_code *code_publish(vm_method *method, vm_trial *trial, vm_code *code)
{
    bool is_called = code && !(trial && trial->awaits_caller);
    swept_lock_take(&class_lock);
    bool is_first = code && !method->code;
    if (is_first) {
        code->trial = trial;
        __atomic_store_n(&method->code, code, __ATOMIC_RELEASE);
    }
    if (is_first && is_called && trial)
        take_up(trial);
    const vm_code *to_run = !is_called ? NULL : is_first ? code : admit_call(method);
    swept_lock_give(&class_lock);
    if (trial && !is_first)
        trial_free(trial);
    return to_run;
}

void trials_open(vm_trials *trials)
{
    *trials = (vm_trials){.outer = innermost};
    innermost = trials;
}

void trials_close(vm_trials *trials)
{
    innermost = trials->outer;
    for (vm_trial *trial = trials->latest, *next; trial; trial = next) {
        next = trial->next;
        vm_method *method = trial->method;
        swept_lock_take(&class_lock);
        if (method->free_plan)
            keep(method);
        bool is_unwanted = method->code->trial;
        if (is_unwanted)
            __atomic_store_n(&method->code, NULL, __ATOMIC_RELAXED);
        swept_lock_give(&class_lock);
        if (is_unwanted)
            trial_free(trial);
    }
}
