/* jcmd's commands, with HotSpot's names and arguments. */
#include "vm/attach/commands.h"
#include "vm/classes/known.h"
#include "vm/inspect/heap_dump.h"
#include "vm/inspect/histogram.h"
#include "vm/logs/renderings.h"
#include "vm/management/management.h"
#include "vm/management/threads.h"
#include "vm/natives/natives.h"
#include "vm/objects/strings.h"
#include <ctype.h>

#define VM_SUPPORT "jdk/internal/vm/VMSupport"
#define BAD_ARGUMENT "java.lang.IllegalArgumentException: "

enum { MOST_WORDS = 32 };

/* An option is a word that starts with '-'. The others are operands. */
typedef struct {
    vm_thread *thread;
    FILE *out;
    const char *options[MOST_WORDS], *operands[MOST_WORDS];
    size_t option_count, operand_count;
} request;

typedef struct {
    const char *name;
    void (*run)(const request *r);
    const char *options; /* each between spaces */
    size_t least_operands, most_operands;
    const char *syntax, *help;
} command;

static bool has_option(const request *r, const char *name)
{
    bool is_on = false;
    for (size_t i = 0; i < r->option_count; i++) {
        const char *rest = r->options[i] + strlen(name);
        if (strncmp(r->options[i], name, strlen(name)) == 0 && (*rest == '\0' || *rest == '='))
            is_on = strcasecmp(rest, "=false") != 0;
    }
    return is_on;
}

/* ---- The VM ---- */

static void print_bytes(const gc_object *array, FILE *out)
{
    if (array)
        fwrite(ARRAY_ELEMENTS(char, array), 1, gc_array_length(array), out);
}

void print_system_properties(vm_thread *thread, FILE *out)
{
    print_bytes(
        call_exact(thread, KNOWN_METHOD(thread, VM_SUPPORT, "serializePropertiesToByteArray", "()[B")).ref,
        out);
}

void print_agent_properties(vm_thread *thread, FILE *out)
{
    print_bytes(
        call_exact(thread, KNOWN_METHOD(thread, VM_SUPPORT, "serializeAgentPropertiesToByteArray", "()[B"))
            .ref,
        out);
}

void print_thread_dump(vm_thread *thread, bool with_synchronizers, FILE *out)
{
    AUTO_FREE char *text = thread_dump(thread, with_synchronizers);
    fputs(text, out);
}

static void system_properties(const request *r)
{
    print_system_properties(r->thread, r->out);
}

static void version(const request *r)
{
    vm_thread *thread = r->thread;
    gc_handle key = HOLD(string_from_utf8(thread, "java.version"));
    vm_method *get =
        KNOWN_METHOD(thread, "java/lang/System", "getProperty", "(Ljava/lang/String;)Ljava/lang/String;");
    AUTO_FREE char *jdk = string_to_utf8(call_exact(thread, get, key).ref);
    fprintf(r->out, VM_NAME " version " TENURE_VERSION "\nJDK %s\n", jdk ?: "");
}

static void flags(const request *r)
{
    bool shows_all = has_option(r, "-all");
    if (shows_all)
        fputs("[Global flags]\n", r->out);
    for (const vm_flag *flag = vm.options.flags; flag < vm.options.flags + vm.options.flag_count; flag++) {
        AUTO_FREE char *text = shows_all ? flag_as_row(flag) : flag_as_option(flag);
        if (shows_all || flag->origin != FLAG_BY_DEFAULT)
            fprintf(r->out, "%s%c", text, shows_all ? '\n' : ' ');
    }
    if (!shows_all)
        fprintf(r->out, "-Xgc:%s\n", vm_collector()->name);
}

static void set_flag(const request *r)
{
    const char *refusal = options_change_flag(&vm.options, r->operands[0], r->operands[1]);
    if (refusal)
        fprintf(r->out, "%s: %s\n", r->operands[0], refusal);
}

static void command_line(const request *r)
{
    fputs("VM Arguments:\njvm_args:", r->out);
    for (size_t i = 0; i < vm.options.argument_count; i++)
        fprintf(r->out, " %s", vm.options.arguments[i]);
    fprintf(r->out, "\njava_command: %s\njava_class_path (initial): %s\n",
            options_property(&vm.options, "sun.java.command") ?: "<unknown>",
            options_property(&vm.options, "java.class.path") ?: "<not set>");
}

static void uptime(const request *r)
{
    fprintf(r->out, "%.3f s\n", (double)uptime_ns() / NS_PER_SECOND);
}

static void print_threads(const request *r)
{
    print_thread_dump(r->thread, has_option(r, "-l"), r->out);
}

/* ---- The heap ---- */

static void collect(const request *r)
{
    gc_collect(r->thread->mutator, GC_COLLECT_ALL, "Diagnostic Command");
}

static void finalize(const request *r)
{
    call_exact(r->thread, KNOWN_METHOD(r->thread, "java/lang/System", "runFinalization", "()V"));
}

static void heap_info(const request *r)
{
    gc_stats stats;
    gc_read_stats(vm.heap, &stats);
    hotspot_text_heap(r->out, &vm.options, &stats);
}

static void class_histogram(const request *r)
{
    histogram_print(r->thread, !has_option(r, "-all"), r->out);
}

static void dump_heap(const request *r)
{
    static const char key[] = "filename=";
    const char *path = r->operands[0] + (strncmp(r->operands[0], key, strlen(key)) == 0 ? strlen(key) : 0);
    if (has_option(r, "-gz"))
        fputs(NO_COMPRESSION, r->out);
    else
        heap_dump_and_tell(r->thread, path, !has_option(r, "-all"), r->out);
}

/* ---- The JMX agent ---- */

static void start_agent(const request *r)
{
    vm_text text;
    text_open(&text);
    for (size_t i = 0; i < r->operand_count; i++)
        fprintf(text.out, "%scom.sun.management.%s", i ? "," : "", r->operands[i]);
    AUTO_FREE char *settings = text_close(&text);
    agent_start_remote(r->thread, settings);
}

static void start_local_agent(const request *r)
{
    agent_start_local(r->thread);
}

static void stop_agent(const request *r)
{
    agent_stop_remote(r->thread);
}

static void describe_agent(const request *r)
{
    AUTO_FREE char *status = string_to_utf8(agent_status(r->thread));
    fputs(status ?: "", r->out);
}

/* ---- The table ---- */

static void help(const request *r);

/* clang-format off */
static const command commands[] = {
    {"GC.class_histogram", class_histogram, " -all -parallel ", 0, 0, "[-all]",
     "Count the reachable objects of each class. Collects first, unless -all is given."},
    {"GC.heap_dump", dump_heap, " -all -gz -parallel ", 1, 1, "[-all] FILE",
     "Write the reachable objects to a new file, in HPROF. Collects first, unless -all is given."},
    {"GC.heap_info", heap_info, "", 0, 0, "", "Show how full each space is."},
    {"GC.run", collect, "", 0, 0, "", "Collect the whole heap."},
    {"GC.run_finalization", finalize, "", 0, 0, "", "Call System.runFinalization()."},
    {"ManagementAgent.start", start_agent, "", 0, MOST_WORDS, "[jmxremote.NAME=VALUE ...]",
     "Start the JMX agent. A setting is its property's name without com.sun.management."},
    {"ManagementAgent.start_local", start_local_agent, "", 0, 0, "", "Start the JMX agent for this machine's tools."},
    {"ManagementAgent.status", describe_agent, "", 0, 0, "", "Show the JMX agent's connectors."},
    {"ManagementAgent.stop", stop_agent, "", 0, 0, "", "Stop the JMX agent's remote connector."},
    {"Thread.print", print_threads, " -l -e ", 0, 0, "[-l]",
     "Show each thread's stack and monitors, and any deadlocks. -l adds java.util.concurrent's locks."},
    {"VM.command_line", command_line, "", 0, 0, "", "Show what the VM was started with."},
    {"VM.flags", flags, " -all ", 0, 0, "[-all]", "Show the options that are not at their defaults, or all."},
    {"VM.set_flag", set_flag, "", 2, 2, "NAME VALUE", "Change HeapDumpOnOutOfMemoryError or HeapDumpPath."},
    {"VM.system_properties", system_properties, "", 0, 0, "", "Show the system properties."},
    {"VM.uptime", uptime, "", 0, 0, "", "Show how long the VM has run."},
    {"VM.version", version, "", 0, 0, "", "Show the versions of the VM and of its class library."},
    {"help", help, " -all ", 0, 1, "[-all] [COMMAND]", "List the commands, or explain one."},
};
/* clang-format on */

static const command *find_command(const char *name, FILE *out)
{
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (strcmp(commands[i].name, name) == 0)
            return &commands[i];
    fprintf(out, BAD_ARGUMENT "Unknown diagnostic command %s. 'help' lists those that Tenure has.\n", name);
    return NULL;
}

static void print_syntax(const command *c, FILE *out)
{
    fprintf(out, "Syntax : %s %s\n", c->name, c->syntax);
}

static void help(const request *r)
{
    if (r->operand_count > 0) {
        const command *c = find_command(r->operands[0], r->out);
        if (c) {
            fprintf(r->out, "%s\n%s\n\n", c->name, c->help);
            print_syntax(c, r->out);
        }
        return;
    }
    fputs("The following commands are available:\n", r->out);
    for (const command *c = commands; c < commands + COUNT_OF(commands); c++) {
        fprintf(r->out, "%s\n", c->name);
        if (has_option(r, "-all"))
            fprintf(r->out, "\t%s\n", c->help);
    }
    fputs("\nFor more information about a specific command use 'help <command>'.\n", r->out);
}

/* Cuts the next word out of the line, in place. White space ends it, except between quotes. */
static const char *next_word(char **rest)
{
    char *in = *rest + strspn(*rest, " \t\n"), *word = in, *out = in, quote = '\0';
    if (!*in)
        return NULL;
    for (; *in && (quote || !isspace((unsigned char)*in)); in++) {
        if (quote ? *in == quote : *in == '"' || *in == '\'')
            quote = (char)(quote ^ *in);
        else
            *out++ = *in;
    }
    *rest = in + (*in != '\0');
    *out = '\0';
    return word;
}

static bool take_arguments(const command *c, char *rest, request *r)
{
    for (const char *word; (word = next_word(&rest));) {
        AUTO_FREE char *spaced = vm_format(" %.*s ", (int)strcspn(word, "="), word);
        if (*word == '-' && strstr(c->options, spaced) && r->option_count < MOST_WORDS) {
            r->options[r->option_count++] = word;
        } else if (*word != '-' && r->operand_count < c->most_operands) {
            r->operands[r->operand_count++] = word;
        } else {
            fprintf(r->out, BAD_ARGUMENT "Unknown argument '%s' in diagnostic command.\n", word);
            return false;
        }
    }
    if (r->operand_count < c->least_operands)
        fputs(BAD_ARGUMENT "An argument is missing.\n", r->out);
    return r->operand_count >= c->least_operands;
}

void command_run(vm_thread *thread, const char *line, FILE *out)
{
    AUTO_FREE char *words = vm_format("%s", line);
    char *rest = words;
    const command *c = find_command(next_word(&rest) ?: "help", out);
    request r = {.thread = thread, .out = out};
    if (c && take_arguments(c, rest, &r))
        c->run(&r);
    else if (c)
        print_syntax(c, out);
}
