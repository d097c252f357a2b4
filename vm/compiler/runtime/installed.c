#include "vm/compiler/runtime/installed.h"
#include "vm/compiler/runtime/code_memory.h"
#include "vm/compiler/runtime/compiled_frame.h"
#include "vm/compiler/runtime/history.h"
#include "vm/compiler/runtime/reports.h"
#include "vm/interp/interpreter.h"
#include "vm/loading/assumptions.h"
#include "vm/threads/thread.h"

/* Finding out which retired code is still on a stack stops the world, so it waits until there is this much.
 */
enum { BYTES_WORTH_SWEEPING = 2 << 20 };

static pthread_mutex_t code_lock = PTHREAD_MUTEX_INITIALIZER;
static compiled_code *installed;
static size_t bytes_retired_since_sweep;
static uint32_t call_site_changes;
static bool is_full;

uint32_t call_site_epoch(void)
{
    return __atomic_load_n(&call_site_changes, __ATOMIC_SEQ_CST);
}

static void count_code_bytes(int64_t change)
{
    uint64_t used = __atomic_add_fetch(&vm.compiled.code_bytes, change, __ATOMIC_RELAXED);
    if (used > vm.compiled.peak_code_bytes)
        __atomic_store_n(&vm.compiled.peak_code_bytes, used, __ATOMIC_RELAXED);
}

/* ---- With the lock ---- */

static compiled_code **link_to_loop(method_history *history, uint32_t word)
{
    compiled_code **link = &history->loops;
    while (*link && (*link)->loop_word != word)
        link = &(*link)->next_loop;
    return link;
}

/* The method is interpreted for a while before it is compiled again, since changes come in bursts. */
static void retire(compiled_code *code)
{
    vm_method *method = code->method;
    if (code->status != CODE_CURRENT)
        return;
    __atomic_store_n(&code->status, CODE_RETIRED, __ATOMIC_RELAXED);
    bytes_retired_since_sweep += code->size_bytes;
    __atomic_store_n(&is_full, false, __ATOMIC_RELAXED);
    report_retired(code);
    if (code->loop_word) {
        *link_to_loop(method->history, code->loop_word) = code->next_loop;
    } else if (method->history->code == code) {
        const vm_word *counter = code_counter(method->code);
        __atomic_store_n(&method->history->code, NULL, __ATOMIC_RELEASE);
        __atomic_store_n(&method->compiled_entry, vm.uncompiled_entry, __ATOMIC_RELEASE);
        profile_write(&counter->call_limit, profile_read(&counter->calls) + calls_before_compiling() / 2);
    }
}

static void publish(compiled_code *code)
{
    vm_method *method = code->method;
    method_history *history = method->history;
    compiled_code *replaced = code->loop_word ? *link_to_loop(history, code->loop_word) : history->code;
    if (!code->loop_word) {
        __atomic_store_n(&history->code, code, __ATOMIC_RELEASE);
        __atomic_store_n(&method->compiled_entry, code->start, __ATOMIC_RELEASE);
        profile_write(&code_counter(method->code)->call_limit, 0);
        profile_write(&history->code_bytes, code->size_bytes);
    }
    if (replaced)
        retire(replaced);
    if (code->loop_word)
        *link_to_loop(history, code->loop_word) = code;
    profile_write(&history->loop_ticks, 0);
    code->next = installed;
    installed = code;
}

static void release(vm_thread *thread, compiled_code *code)
{
    if (code->start) {
        code_memory_free(code->start, code->size_bytes);
        count_code_bytes(-(int64_t)code->size_bytes);
    }
    for (uint32_t i = 0; i < code->object_count; i++) {
        if (code->has_mortal_objects)
            gc_weak_destroy(thread->mutator, gc_weak_of_slot(code->objects[i]));
        else
            gc_global_destroy(thread->mutator, code->objects[i]);
    }
    free(code);
}

static void exit_on_return(compiled_frame frame)
{
    if (!compiled_frame_is_invalid(frame.sp)) {
        frame.sp[1] = frame.sp[0];
        frame.sp[0] = (uintptr_t)stubs.lazy_exit;
    }
}

static void for_each_compiled_frame(const vm_thread *thread, void (*visit)(compiled_frame frame))
{
    for (const vm_frame *bridge = thread->frame; bridge; bridge = bridge->caller)
        FOR_EACH_COMPILED_FRAME(frame, frame_is_bridge(bridge) ? bridge_anchor(bridge) : NULL)
            visit(frame);
}

static void note_running(compiled_frame frame)
{
    frame.code->is_on_a_stack = true;
    if (frame.code->status == CODE_INVALID)
        exit_on_return(frame);
}

static void visit_stack(vm_thread *thread, void *unused UNUSED)
{
    for_each_compiled_frame(thread, note_running);
}

static void exit_unless_rereading(compiled_frame frame)
{
    if (!frame.site->rereads_memory)
        exit_on_return(frame);
}

void compiler_forget_loads(const vm_thread *stopped)
{
    for_each_compiled_frame(stopped, exit_unless_rereading);
}

/* ---- Discarding ---- */

typedef bool code_test(vm_thread *thread, const compiled_code *code, gc_handle subject);

/* Invalidates the code that fails a test, if one is given, and frees all that is neither current nor running.
 */
static void sweep(vm_thread *thread, code_test *is_doomed, gc_handle subject)
{
    gc_stop_world(thread->mutator);
    pthread_mutex_lock(&code_lock);
    for (compiled_code *code = installed; code; code = code->next) {
        code->is_on_a_stack = false;
        if (is_doomed && code->status != CODE_INVALID && is_doomed(thread, code, subject)) {
            retire(code);
            code->status = CODE_INVALID;
        }
    }
    threads_for_each(visit_stack, NULL);
    for (compiled_code **link = &installed, *code; (code = *link);) {
        if (code->status == CODE_CURRENT || code->is_on_a_stack) {
            link = &code->next;
        } else {
            *link = code->next;
            release(thread, code);
        }
    }
    bytes_retired_since_sweep = 0;
    pthread_mutex_unlock(&code_lock);
    gc_resume_world(thread->mutator);
}

/* False, with no safepoint, if there is none. */
static bool discard(vm_thread *thread, code_test *is_doomed, gc_handle subject)
{
    pthread_mutex_lock(&code_lock);
    const compiled_code *code = installed;
    while (code && (code->status == CODE_INVALID || !is_doomed(thread, code, subject)))
        code = code->next;
    pthread_mutex_unlock(&code_lock);
    if (code)
        sweep(thread, is_doomed, subject);
    return code;
}

static bool is_unsound(vm_thread *thread UNUSED, const compiled_code *code, gc_handle unused UNUSED)
{
    for (uint32_t i = 0; i < code->assumption_count; i++)
        if (!assumption_holds(code->assumptions[i]))
            return true;
    return false;
}

static bool has_dead_object(vm_thread *thread, const compiled_code *code, gc_handle unused UNUSED)
{
    for (uint32_t i = 0; code->has_mortal_objects && i < code->object_count; i++)
        if (gc_weak_is_cleared(thread->mutator, gc_weak_of_slot(code->objects[i])))
            return true;
    return false;
}

static bool has_folded(vm_thread *thread UNUSED, const compiled_code *code, gc_handle call_site)
{
    for (uint32_t i = 0; code->folds_call_sites && i < code->object_count; i++)
        if (*code->objects[i] == *call_site)
            return true;
    return false;
}

void compiler_discard_unsound(vm_thread *thread)
{
    discard(thread, is_unsound, NULL);
}

void compiler_discard_dead(vm_thread *thread)
{
    while (discard(thread, has_dead_object, NULL))
        continue;
}

/* The old target is held until no code can use it. */
void compiler_retarget(vm_thread *thread, gc_handle call_site, gc_object *target)
{
    GC_SCOPE(thread->mutator);
    gc_handle old =
        HOLD(gc_exchange(thread->mutator, &FIELD(gc_ref, *call_site, JAVA_CALL_SITE, "target"), target));
    bool *is_folded = &FIELD(bool, *call_site, JAVA_CALL_SITE, "vm_is_folded");
    if (*old == target || !__atomic_load_n(is_folded, __ATOMIC_SEQ_CST))
        return;
    uint8_t *changes = &FIELD(uint8_t, *call_site, JAVA_CALL_SITE, "vm_changes");
    if (__atomic_load_n(changes, __ATOMIC_RELAXED) < INT8_MAX) {
        __atomic_add_fetch(changes, 1, __ATOMIC_SEQ_CST);
        __atomic_add_fetch(&call_site_changes, 1, __ATOMIC_SEQ_CST);
        discard(thread, has_folded, call_site);
    }
}

/* ---- Installing ---- */

static const uint8_t *try_reserve(compiled_code *code)
{
    pthread_mutex_lock(&code_lock);
    code->start = bytes_retired_since_sweep < BYTES_WORTH_SWEEPING
                      ? code_memory_allocate(code->size_bytes, code)
                      : NULL;
    if (code->start)
        count_code_bytes(code->size_bytes);
    pthread_mutex_unlock(&code_lock);
    return code->start;
}

const uint8_t *code_reserve(vm_thread *thread, compiled_code *code)
{
    if (!try_reserve(code) && __atomic_load_n(&bytes_retired_since_sweep, __ATOMIC_RELAXED)) {
        sweep(thread, NULL, NULL);
        try_reserve(code);
    }
    __atomic_store_n(&is_full, !code->start, __ATOMIC_RELAXED);
    return code->start;
}

bool code_cache_is_full(void)
{
    return __atomic_load_n(&is_full, __ATOMIC_RELAXED);
}

bool code_install(compiled_code *code, uint32_t epoch)
{
    pthread_mutex_lock(&code_lock);
    bool is_sound = !is_unsound(NULL, code, NULL) && (!code->folds_call_sites || epoch == call_site_epoch());
    if (is_sound)
        publish(code);
    pthread_mutex_unlock(&code_lock);
    return is_sound;
}

void code_retire(compiled_code *code)
{
    pthread_mutex_lock(&code_lock);
    retire(code);
    pthread_mutex_unlock(&code_lock);
}

void code_free(vm_thread *thread, compiled_code *code)
{
    pthread_mutex_lock(&code_lock);
    release(thread, code);
    pthread_mutex_unlock(&code_lock);
}

compiled_code *code_for_loop(const vm_method *method, uint32_t word)
{
    pthread_mutex_lock(&code_lock);
    compiled_code *code = *link_to_loop(method->history, word);
    pthread_mutex_unlock(&code_lock);
    return code;
}

void compiler_finish(void)
{
    if (vm.options.compiler.dumps_perf_map)
        report_perf_map(installed);
}
