#include "vm/compiler/runtime/reports.h"
#include "vm/threads/thread.h"
#include <inttypes.h>
#include <unistd.h>

static int64_t start_ns;

void reports_start(void)
{
    start_ns = monotonic_ns();
}

/* A name may hold any character, and these reports are read line by line. */
static char *name_of(const vm_method *method)
{
    AUTO_FREE char *class = class_java_name(method->owner);
    char *name = vm_format("%s::%s", class, method->name);
    for (char *next = name; *next; next++)
        *next = (unsigned char)*next < ' ' ? '?' : *next;
    return name;
}

static void print_line(uint32_t number, const vm_method *method, uint32_t loop_word, const char *remark)
{
    if (!vm.options.compiler.prints_compilation)
        return;
    const vm_site *loop = loop_word ? method_site_at(method, method->code->words + loop_word) : NULL;
    AUTO_FREE char *name = name_of(method), *entry = loop ? vm_format(" @ %u", loop->bytecode_offset) : NULL;
    printf("%7" PRId64 " %4u %c%c     %s%s (%zu bytes)%s%s\n", (monotonic_ns() - start_ns) / NS_PER_MS,
           number, loop ? '%' : ' ', method->access & BC_ACC_SYNCHRONIZED ? 's' : ' ', name, entry ?: "",
           (size_t)bc_member_code(method->source).bytes.length, *remark ? "   " : "", remark);
    (void)fflush(stdout);
}

void report_compiled(const compiled_code *code)
{
    print_line(code->number, code->method, code->loop_word, "");
}

void report_retired(const compiled_code *code)
{
    print_line(code->number, code->method, code->loop_word, "made not entrant");
}

void report_exit(const compiled_code *code, const compiled_site *site)
{
    /* By the bits of ir_failure. */
    static const char *const causes[] = {"a new branch",    "a failed check", "a wrong guess",
                                         "a hoisted check", "an exception",   "new code"};
    if (!vm.options.compiler.prints_compilation)
        return;
    AUTO_FREE char *name = name_of(code->scopes[site->scope].method);
    AUTO_FREE char *remark = vm_format("keeps exiting, for %s in %s @ %u",
                                       causes[__builtin_ctz(site->failure)], name, site->blamed_offset);
    print_line(code->number, code->method, code->loop_word, remark);
}

void report_skipped(vm_method *method, uint32_t loop_word, const char *reason)
{
    AUTO_FREE char *remark = vm_format("COMPILE SKIPPED: %s", reason);
    print_line(0, method, loop_word, remark);
}

/* perf looks for it at this path, which anyone could have planted a link at. */
void report_perf_map(const compiled_code *list)
{
    AUTO_FREE char *path = vm_format("/tmp/perf-%d.map", getpid());
    unlink(path);
    FILE *out = fopen(path, "wxe");
    if (!out) {
        option_warn(&vm.options, "cannot write %s: %m", path);
        return;
    }
    for (const compiled_code *code = list; code; code = code->next) {
        AUTO_FREE char *name = code->status == CODE_INVALID ? NULL : name_of(code->method);
        if (name)
            (void)fprintf(out, "%" PRIxPTR " %x %s%s\n", (uintptr_t)code->start, code->size_bytes, name,
                          code->loop_word ? " (loop)" : "");
    }
    (void)fclose(out);
}
