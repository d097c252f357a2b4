#include "vm/compiler/compile.h"
#include "vm/compiler/backend/generate.h"
#include "vm/compiler/builder/build.h"
#include "vm/compiler/passes/passes.h"
#include "vm/compiler/runtime/code_memory.h"
#include "vm/compiler/runtime/history.h"
#include "vm/compiler/runtime/installed.h"
#include "vm/compiler/runtime/reports.h"
#include "vm/threads/thread.h"
#include <sys/resource.h>
#include <time.h>

/* A method that keeps being compiled must exit ever more often to be compiled again, and in time stops
 * guessing. */
enum { FIRST_EXIT_LIMIT = 32, HOPEFUL_COMPILATIONS = 20, MOST_DOUBLINGS = 26 };

static uint32_t exits_to_allow(uint32_t compilations)
{
    uint32_t first = vm.options.compiler.compiles_first ? 1 : FIRST_EXIT_LIMIT;
    return first << (compilations / 2 < MOST_DOUBLINGS ? compilations / 2 : MOST_DOUBLINGS);
}

/* The code loads an object from a global's slot, unless it can never move. */
static constant_object_place *place_objects(vm_thread *thread, const ir_graph *graph)
{
    constant_object_place *places = BC_NEW(graph->arena, constant_object_place, graph->object_count);
    for (uint32_t i = 0; i < graph->object_count; i++) {
        gc_object *object = *graph->objects[i];
        places[i].slot = graph->has_mortal_objects ? gc_weak_slot(gc_weak_create(thread->mutator, object))
                                                   : (gc_object **)gc_global_create(thread->mutator, object);
        places[i].fixed = gc_can_move(vm.heap, object) ? NULL : object;
    }
    return places;
}

/* Gives NULL, or why the method cannot be compiled. Code that has gone stale meanwhile is just dropped. */
static const char *try_compile(vm_thread *thread, ir_graph *graph, uint32_t loop_word)
{
    method_history *history = history_of(graph->method);
    uint32_t epoch = call_site_epoch(), compilations = history->compilations++;
    if (!build_graph(graph, thread, loop_word, compilations >= HOPEFUL_COMPILATIONS))
        return "its size, its loops or its locking";
    const constant_object_place *objects = place_objects(thread, graph);

    gc_block(thread->mutator);
    optimise_graph(graph);
    generated_code generated = generate_code(graph, objects);
    gc_unblock(thread->mutator);

    compiled_code *code = generated.code;
    code->loop_word = loop_word;
    code->number = (uint32_t)vm.compiled.methods + 1;
    code->exit_limit = code->exits_left = exits_to_allow(compilations);
    const char *failure = NULL;
    if (generated.is_too_large)
        failure = "its frame is too large";
    else if (!code_reserve(thread, code) ||
             !code_memory_write(code->start, link_code(&generated), code->size_bytes))
        failure = "the code cache is full";
    if (!failure) {
        report_compiled(code);
        if (vm.options.compiler.prints_assembly)
            print_code(graph, code);
    }
    if (failure || !code_install(code, epoch)) {
        code_free(thread, code);
        return failure;
    }
    __atomic_add_fetch(&vm.compiled.methods, 1, __ATOMIC_RELAXED);
    __atomic_add_fetch(&vm.compiled.bytecode_bytes, graph->bytecode_bytes, __ATOMIC_RELAXED);
    return NULL;
}

void compile_method(vm_thread *thread, vm_method *method, uint32_t loop_word)
{
    bc_arena arena = {0};
    ir_graph graph = {.arena = &arena, .method = method, .is_loop_entry = loop_word};
    const char *failure = try_compile(thread, &graph, loop_word);
    if (failure)
        report_skipped(method, loop_word, failure);
    if (failure && !code_cache_is_full())
        history_note_failure(history_entry_failure(method, loop_word));
    for (uint32_t i = 0; i < graph.object_count; i++)
        gc_global_destroy(thread->mutator, graph.objects[i]);
    bc_arena_free(&arena);

    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    __atomic_store_n(&vm.compiled.cpu_ns, used.tv_sec * NS_PER_SECOND + used.tv_nsec, __ATOMIC_RELAXED);
}

/* Under a limit on addresses, the heap and the threads' stacks come first. */
static size_t code_cache_bytes(void)
{
    enum { SHARE_OF_ADDRESSES = 64 };
    struct rlimit limit;
    getrlimit(RLIMIT_AS, &limit);
    size_t most = limit.rlim_cur / SHARE_OF_ADDRESSES, asked = vm.options.compiler.code_cache_bytes;
    return asked < most ? asked : most;
}

void compiler_start(void)
{
    reports_start();
    bool *is_enabled = &vm.options.compiler.is_enabled;
    *is_enabled = *is_enabled && machine_is_supported();
    if (*is_enabled && !(code_memory_reserve(code_cache_bytes()) && machine_make_stubs())) {
        option_warn(&vm.options,
                    "the system gives no executable memory (%m), so methods will be interpreted");
        *is_enabled = false;
    }
}
