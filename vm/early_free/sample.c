/* When a site is analysed: once it has allocated enough to repay that. A verdict that depends on a class
 * that is not loaded is reviewed each time that the site's heat has doubled. */
#include "vm/early_free/plan.h"

/* A site gains a degree for each buffer that it uses up, and more for a long array. */
enum {
    BYTES_PER_DEGREE = 2 << 10,
    HOT = 32,
    SMALL_BYTES = 128,
    SETTLED = UINT16_MAX,
};

static void report(const bc_verdict *verdict, bool is_freed)
{
    AUTO_FREE char *line = NULL;
    size_t length;
    FILE *out = open_memstream(&line, &length);
    if (!out)
        return;
    bc_print_site(out, verdict);
    fputc(' ', out);
    if (is_freed || !verdict->free_count)
        bc_print_verdict(out, verdict);
    else
        fputs("is left to the collector: its method frees as many sites as it can track", out);
    fclose(out);
    fprintf(stderr, "[escape] %s\n", line);
}

static void stop_watching(vm_method *method, const vm_word *pc, const bc_verdict *verdict)
{
    bool is_array = verdict->allocation.opcode != BC_OP_new;
    if (verdict->escape.reason != BC_ESCAPE_FINALIZER && verdict->escape.reason != BC_ESCAPE_NESTED)
        instruction_set_handler(method, pc, op_handlers[is_array ? OP_new_array : OP_new].handler);
}

/* A small object waits for its site to run again: that is when its slot is wanted, and it saves an operation.
 */
static bool is_worth_freeing_promptly(size_t size_bytes)
{
    return size_bytes > SMALL_BYTES || vm.options.gc.verify;
}

static bool review(vm_method *method, const vm_word *pc, uint16_t *heat, size_t size_bytes, bool is_first)
{
    const vm_site *site = method_site_at(method, pc);
    bc_arena arena = {0};
    bc_verdict verdict = analyse_site(&arena, method, site);
    bool is_final = !bc_verdict_is_provisional(&verdict);
    bool is_new = is_final ? __atomic_exchange_n(heat, SETTLED, __ATOMIC_RELAXED) != SETTLED : is_first;
    bool is_freed =
        verdict.free_count && plan_add(method, site, &verdict, is_worth_freeing_promptly(size_bytes));
    if (is_final && early_free_is_eager())
        stop_watching(method, pc, &verdict);
    if (is_new && vm.options.print_escape_analysis)
        report(&verdict, is_freed);
    bc_arena_free(&arena);
    return is_freed;
}

bool early_free_sample(vm_method *method, const vm_word *pc, size_t size_bytes)
{
    uint16_t *heat = (uint16_t *)&pc[WORD_OPERANDS].heat;
    uint16_t before = __atomic_load_n(heat, __ATOMIC_RELAXED);
    if (before == SETTLED || !instruction_is_linked(method, pc))
        return false;
    size_t sum = before + (size_bytes < HOT * BYTES_PER_DEGREE ? size_bytes / BYTES_PER_DEGREE + 1 : HOT);
    uint16_t after = sum < SETTLED ? (uint16_t)sum : SETTLED, hot = early_free_is_eager() ? 1 : HOT;
    if (!__atomic_compare_exchange_n(heat, &before, after, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        return false;
    bool has_doubled = (before ^ after) > before;
    return after >= hot && has_doubled && review(method, pc, heat, size_bytes, before < hot);
}
