/* The requests that jcmd, jstack, jmap, jinfo and com.sun.tools.attach make. */
#include "vm/attach/commands.h"
#include "vm/inspect/heap_dump.h"
#include "vm/inspect/histogram.h"
#include <string.h>

typedef bool operation(vm_thread *thread, const char *const *arguments, FILE *out);

static bool run_command(vm_thread *thread, const char *const *arguments, FILE *out)
{
    command_run(thread, arguments[0], out);
    return true;
}

static bool dump_threads(vm_thread *thread, const char *const *arguments, FILE *out)
{
    print_thread_dump(thread, strchr(arguments[0], 'l') || strchr(arguments[1], 'l'), out);
    return true;
}

static bool asks_for_live(const char *argument)
{
    return strcmp(argument, "-all") != 0;
}

static bool dump_heap(vm_thread *thread, const char *const *arguments, FILE *out)
{
    if (*arguments[2]) {
        fputs(NO_COMPRESSION, out);
        return false;
    }
    heap_dump_and_tell(thread, arguments[0], asks_for_live(arguments[1]), out);
    return true;
}

static bool write_histogram(vm_thread *thread, bool collects_first, const char *path, FILE *out)
{
    vm_text text;
    histogram_print(thread, collects_first, text_open(&text));
    AUTO_FREE char *rows = text_close(&text);
    FILE *file = fopen(path, "wxe");
    bool is_written = file && fputs(rows, file) >= 0;
    if ((file && fclose(file) != 0) || !is_written) {
        fprintf(out, "Unable to create %s: %m\n", path);
        return false;
    }
    fprintf(out, "Heap inspection file created: %s\n", path);
    return true;
}

static bool inspect_heap(vm_thread *thread, const char *const *arguments, FILE *out)
{
    if (*arguments[1])
        return write_histogram(thread, asks_for_live(arguments[0]), arguments[1], out);
    histogram_print(thread, asks_for_live(arguments[0]), out);
    return true;
}

static bool system_properties(vm_thread *thread, const char *const *arguments UNUSED, FILE *out)
{
    print_system_properties(thread, out);
    return true;
}

static bool agent_properties(vm_thread *thread, const char *const *arguments UNUSED, FILE *out)
{
    print_agent_properties(thread, out);
    return true;
}

static bool print_flag(vm_thread *thread UNUSED, const char *const *arguments, FILE *out)
{
    const vm_flag *flag = options_find_flag(&vm.options, arguments[0]);
    AUTO_FREE char *text = flag ? flag_as_option(flag) : vm_format("no such flag '%s'", arguments[0]);
    fprintf(out, "%s\n", text);
    return true;
}

static bool set_flag(vm_thread *thread UNUSED, const char *const *arguments, FILE *out)
{
    const char *refusal = options_change_flag(&vm.options, arguments[0], arguments[1]);
    if (refusal)
        fprintf(out, "%s: %s\n", arguments[0], refusal);
    return !refusal;
}

static bool refuse_agent(vm_thread *thread UNUSED, const char *const *arguments UNUSED, FILE *out)
{
    fputs("Tenure leaves out agents.\n", out);
    return false;
}

bool operation_run(vm_thread *thread, const char *name, const char *const *arguments, FILE *out)
{
    static const struct {
        const char *name;
        operation *run;
    } operations[] = {
        {"jcmd", run_command},
        {"threaddump", dump_threads},
        {"dumpheap", dump_heap},
        {"inspectheap", inspect_heap},
        {"properties", system_properties},
        {"agentProperties", agent_properties},
        {"printflag", print_flag},
        {"setflag", set_flag},
        {"load", refuse_agent},
    };
    for (size_t i = 0; i < COUNT_OF(operations); i++)
        if (strcmp(operations[i].name, name) == 0)
            return operations[i].run(thread, arguments, out);
    fprintf(out, "Operation %s not recognized!\n", name);
    return false;
}
