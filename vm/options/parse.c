/* Gathers the options, finds each one's row, and lets the row act. */
#include "vm/options/parser.h"
#include "vm/options/xlog.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* Far more than any command line holds; some checks compare options in pairs. */
#define MAX_OPTIONS 20000

static const char *const variables[] = {"JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS"};

/* White space divides options, except between quotes. */
static bool gather_variable(option_parser *parser, const char *name)
{
    const char *text = secure_getenv(name);
    if (text == NULL || *text == '\0')
        return true;
    options_print(parser->options, stderr, "Picked up %s: %s\n", name, text);
    char *out = option_allocate(parser->options, strlen(text) + 1);
    while (*(text += strspn(text, " \t\n\v\f\r")) != '\0') {
        parser->given[parser->given_count++] = (given_option){.text = out, .source = name};
        char quote = '\0';
        for (; *text != '\0' && (quote != '\0' || !isspace((unsigned char)*text)); text++) {
            if (quote == '\0' ? *text == '"' || *text == '\'' : *text == quote)
                quote ^= *text;
            else
                *out++ = *text;
        }
        if (quote != '\0')
            return option_fail(parser->options, "Unmatched quote in %s", name);
        out++;
    }
    return true;
}

static bool take_hook(vm_options *options, const JavaVMOption *option)
{
    if (strcmp(option->optionString, "vfprintf") == 0)
        options->vfprintf_hook = option->extraInfo;
    else if (strcmp(option->optionString, "exit") == 0)
        options->exit_hook = option->extraInfo;
    else if (strcmp(option->optionString, "abort") == 0)
        options->abort_hook = option->extraInfo;
    else
        return false;
    return true;
}

static bool gather(option_parser *parser, const JavaVMInitArgs *arguments)
{
    vm_options *options = parser->options;
    size_t room = (size_t)arguments->nOptions;
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++)
        room += strlen(secure_getenv(variables[i]) ?: "") / 2 + 1;
    parser->given = option_allocate(options, room * sizeof *parser->given);

    for (jint i = 0; i < arguments->nOptions; i++) /* first, so that they hear every message */
        take_hook(options, &arguments->options[i]);
    if (!gather_variable(parser, variables[0]))
        return false;
    for (jint i = 0; i < arguments->nOptions; i++)
        if (!take_hook(options, &arguments->options[i]))
            parser->given[parser->given_count++].text =
                option_format(options, "%s", arguments->options[i].optionString);
    if (!gather_variable(parser, variables[1]))
        return false;
    if (parser->given_count > MAX_OPTIONS)
        return option_fail(options, "Too many VM options: the limit is %d", MAX_OPTIONS);

    /* No option adds more than one of each. */
    size_t count = parser->given_count;
    options->properties = option_allocate(options, count * sizeof *options->properties);
    options->arguments = option_allocate(options, count * sizeof *options->arguments);
    options->assertions = option_allocate(options, count * sizeof *options->assertions);
    options->logs = option_allocate(options, count * sizeof *options->logs);
    return true;
}

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* How the table and its lists spell an option: all of it, or the bare name of a -XX one. */
typedef struct {
    const char *start;
    size_t length;
    bool is_xx;
    char sign; /* '+', '-' or 0 */
} option_name;

static option_name name_of(const char *text)
{
    if (!starts_with(text, "-XX:"))
        return (option_name){.start = text, .length = strlen(text)};
    text += strlen("-XX:");
    char sign = *text == '+' || *text == '-' ? *text++ : 0;
    return (option_name){text, strcspn(text, "=:"), true, sign};
}

static bool is_listed(const char *list, option_name name)
{
    return name.is_xx != (name.start[0] == '-') && option_list_matches(list, name.start, name.length);
}

/* The longest name wins, as -Xloggc: must over -Xlog. */
static const option_row *find_row(option_name name)
{
    const option_row *best = NULL;
    for (const option_row *row = option_table; row->name != NULL; row++) {
        bool is_xx = row->syntax == OPTION_SWITCH || row->syntax == OPTION_VALUE;
        if (row->syntax != OPTION_HEADING && is_xx == name.is_xx && starts_with(name.start, row->name) &&
            (row->syntax == OPTION_PREFIX || strlen(row->name) == name.length) &&
            (best == NULL || strlen(row->name) > strlen(best->name)))
            best = row;
    }
    return best;
}

static bool apply_row(option_parser *parser, given_option *option, option_name name)
{
    const option_row *row = option->row;
    const char *body = name.start;
    option->value = body + strlen(row->name);
    if (row->syntax == OPTION_SWITCH) {
        if (name.sign == 0 || *option->value != '\0')
            return option_fail(parser->options,
                               "Missing +/- setting for VM option '%s'\nWrite -XX:+%s or -XX:-%s.", body,
                               row->name, row->name);
        option->value = name.sign == '+' ? "+" : "-";
    } else if (row->syntax == OPTION_VALUE && (name.sign != 0 || *option->value++ != '=')) {
        return option_fail(parser->options, "%s VM option '%s'\nWrite -XX:%s=%s.",
                           name.sign != 0 ? "Unexpected +/- setting in" : "Improperly specified", body,
                           row->name, row->value_name);
    }
    if (!row->set(parser, option))
        return false;
    option->stored = option_read_field(parser->options, row);
    return true;
}

/* The share of the longer name that the two have in common at their starts and ends, in any case. */
static double likeness(const option_row *row, option_name name)
{
    size_t length = strcspn(row->name, ":="), given = strcspn(name.start, ":=");
    if (row->syntax == OPTION_PREFIX && row->name[length] == '\0' && given > length)
        given = length; /* the rest is its value */
    size_t shorter = MIN(length, given), same = 0;
    while (same < shorter && strncasecmp(row->name + same, name.start + same, 1) == 0)
        same++;
    for (size_t i = 1; same < shorter && strncasecmp(row->name + length - i, name.start + given - i, 1) == 0;
         i++)
        same++;
    return row->syntax != OPTION_HEADING && length > 3 ? (double)same / (double)MAX(length, given) : 0;
}

static bool refuse_unknown(vm_options *options, option_name name)
{
    option_fail(options, name.is_xx ? "Unrecognized VM option '%s'" : "Unrecognized option: %s", name.start);
    const option_row *nearest = option_table;
    for (const option_row *row = option_table; row->name != NULL; row++)
        if (likeness(row, name) > likeness(nearest, name))
            nearest = row;
    if (likeness(nearest, name) >= 0.75)
        option_fail(options, "Did you mean %s?", option_spelling(options, nearest));
    return option_fail(options, "'tenure run --help' lists the options.");
}

static bool apply(option_parser *parser, given_option *option, bool ignore_unknown)
{
    static const option_row other_collectors = {.name = "", .needs = NEEDS_HOTSPOT};
    option_name name = name_of(option->text);
    if ((option->row = find_row(name)) != NULL)
        return apply_row(parser, option, name);
    if (is_listed(options_harmless, name))
        return true;
    if (is_listed(options_of_other_collectors, name)) {
        option->row = name.sign != '-' ? &other_collectors : NULL;
        return true;
    }
    if (is_listed(options_left_out, name))
        return name.sign == '-' ||
               option_fail(
                   parser->options,
                   "%s: Tenure leaves out agents, Flight Recorder, class archives, heap dumps around "
                   "collections and commands run on crashes. Remove the option, or use java for this run.",
                   option->text);
    return ignore_unknown || refuse_unknown(parser->options, name);
}

static bool apply_all(option_parser *parser, bool host_ignores_unknown)
{
    vm_options *options = parser->options;
    given_option *end = parser->given + parser->given_count;
    bool ignore_unknown = false;
    for (given_option *option = parser->given; option < end; option++)
        ignore_unknown |= strcmp(option->text, "-XX:+IgnoreUnrecognizedVMOptions") == 0;

    for (given_option *option = parser->given; option < end; option++) {
        const char *text = option->text;
        bool is_vendor_option = starts_with(text, "-X") || text[0] == '_'; /* in JNI's sense */
        if (!apply(parser, option, ignore_unknown || (host_ignores_unknown && is_vendor_option)))
            return false;
        if (!option_list_matches("-Djava.class.path* -Dsun.java.command* -Dsun.java.launcher*", text,
                                 strlen(text)))
            options->arguments[options->argument_count++] = text;
    }
    return true;
}

static bool settle_recording(vm_options *options)
{
    options->record_sites |= options->record_lifetimes;
    options->gc.early_free &= !options->record_sites;
    if (options->gc_events_path == NULL &&
        (options->record_sites || options->record_heap_map || options->recorded_collection != NO_COLLECTION))
        return option_fail(options, "The -XX:Record options need a file to write to: add -Xgcevents:FILE");
    if (!options->record_lifetimes)
        return true;
    options->gc.collector = GC_SPAN;
    options->record_live_bytes = false;
    options->gc.concurrent_mark = false;
    options->gc.gc_percent = GC_PERCENT_OFF; /* the censuses come as often as can be afforded */
    return !options->gc.verify ||
           option_fail(options, "-XX:+RecordLifetimes reads dead objects, which -XX:+VerifyHeap overwrites");
}

static void settle_compiler(vm_options *options)
{
    vm_compiler_options *compiler = &options->compiler;
    compiler->is_enabled &= HAS_COMPILER && options->tiered_stop_level != 0;
    compiler->compiles_first &= compiler->is_enabled;
    compiler->is_batch |= compiler->compiles_first;
}

static bool settle(option_parser *parser)
{
    vm_options *options = parser->options;
    gc_sizes sizes;
    if (!settle_recording(options))
        return false;
    const char *error = gc_config_resolve(&options->gc, &sizes);
    if (error != NULL)
        return option_fail(options, "Error occurred during initialization of VM\n%s", error);
    if (options->processor_count == 0)
        options->processor_count = sizes.cpus;
    else if (options->gc.parallel_threads == 0 && options->processor_count < sizes.parallel_threads)
        options->gc.parallel_threads = options->processor_count;
    options->gc.ram_bytes = sizes.ram_bytes; /* spares the heap a second look at the control groups */
    options->early_free =
        options->gc.early_free && collector_meets(options->gc.collector, GC_OPTIONS_EARLY_FREE);
    options->early_free_min_bytes = options->gc.early_free_min_bytes;
    settle_compiler(options);
    if (!settle_logs(parser))
        return false;
    options_review(parser, &sizes);
    options_list_flags(parser, &sizes);
    options_print_flags(options, &sizes);
    return true;
}

bool options_parse(vm_options *options, const JavaVMInitArgs *arguments)
{
    *options = options_default();
    option_parser parser = {.options = options};
    if (gather(&parser, arguments) && apply_all(&parser, arguments->ignoreUnrecognized) && settle(&parser))
        return true;
    options_free(options);
    return false;
}
