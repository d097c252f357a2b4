/* The value in effect of each -XX option, for -XX:+PrintFlagsFinal and HotSpotDiagnosticMXBean. */
#include "vm/options/parser.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define NUMBER_BYTES 32

/* No option sets these, but libraries ask for them to estimate sizes or to name the collector. */
static const vm_flag facts[] = {
    {"UseCompressedOops", FLAG_BOOL, .number = true},
    {"UseCompressedClassPointers", FLAG_BOOL, .number = true},
    {"ObjectAlignmentInBytes", FLAG_COUNT, .number = 8},
    {"UseG1GC", FLAG_BOOL, .number = false},
    {"UseParallelGC", FLAG_BOOL, .number = false},
    {"UseShenandoahGC", FLAG_BOOL, .number = false},
    {"UseZGC", FLAG_BOOL, .number = false},
    /* G1's, at its default: Elasticsearch's launcher reads it whatever the collector. */
    {"InitiatingHeapOccupancyPercent", FLAG_COUNT, .number = 45},
};

static vm_flag flag_of(vm_flag_type type, uint64_t number)
{
    return (vm_flag){.type = type, .number = number};
}

/* Of type FLAG_NONE for a row that has no value of its own. */
static vm_flag read_flag(const vm_options *options, const option_row *row)
{
    const gc_config *gc = &options->gc;
    uint64_t number = option_read_field(options, row);
    if (row->set == set_switch)
        return flag_of(FLAG_BOOL, number);
    if (row->set == set_opposite)
        return flag_of(FLAG_BOOL, !number);
    if (row->set == set_serial || row->set == set_epsilon)
        return flag_of(FLAG_BOOL, gc->collector == (row->set == set_serial ? GC_GEN : GC_NONE));
    if (row->set == set_always_tenure || row->set == set_never_tenure)
        return flag_of(FLAG_BOOL, row->set == set_never_tenure ? gc->never_tenure : number == 0);
    if (row->set == set_percentage)
        return (vm_flag){.type = FLAG_DOUBLE, .fraction = *(double *)((char *)options + row->offset)};
    if (row->set == set_string || row->set == add_command)
        return (vm_flag){.type = FLAG_TEXT, .text = *(const char **)((char *)options + row->offset)};
    if (row->set == set_size || row->set == set_direct_memory)
        return flag_of(FLAG_SIZE, number);
    if (row->set == set_stack_size)
        return flag_of(FLAG_COUNT, number / 1024);
    if (row->set == set_gc_percent && gc->gc_percent == GC_PERCENT_OFF)
        return flag_of(FLAG_OFF, 0);
    bool is_count =
        row->set == set_number || row->set == set_tenuring_threshold || row->set == set_gc_percent;
    return flag_of(is_count ? FLAG_COUNT : FLAG_NONE, number);
}

static vm_flag_origin origin_of(const option_parser *parser, const option_row *row, vm_flag flag)
{
    vm_options defaults = options_default();
    const given_option *given = option_last_to_set(parser, row->offset);
    if (given != NULL)
        return given->source != NULL ? FLAG_FROM_ENVIRONMENT : FLAG_FROM_COMMAND;
    return flag.number == read_flag(&defaults, row).number ? FLAG_BY_DEFAULT : FLAG_DERIVED;
}

void options_list_flags(const option_parser *parser, const gc_sizes *sizes)
{
    vm_options *options = parser->options, final = *options;
    final.gc.initial_heap_bytes = sizes->initial.heap_bytes;
    final.gc.max_heap_bytes = sizes->max.heap_bytes;
    final.gc.initial_young_bytes = sizes->initial.young_bytes;
    final.gc.max_young_bytes = sizes->max.young_bytes;
    final.gc.parallel_threads = options->gc.parallel_threads ?: sizes->parallel_threads;

    size_t row_count = 0;
    while (option_table[row_count].name != NULL)
        row_count++;
    options->flags = option_allocate(options, row_count * sizeof(vm_flag) + sizeof facts);
    for (const option_row *row = option_table; row->name != NULL; row++) {
        vm_flag flag = read_flag(&final, row);
        if (flag.type == FLAG_NONE || (row->syntax != OPTION_SWITCH && row->syntax != OPTION_VALUE))
            continue;
        flag.name = row->name;
        flag.is_changeable = row->is_changeable;
        flag.origin = origin_of(parser, row, flag);
        options->flags[options->flag_count++] = flag;
    }
    memcpy(options->flags + options->flag_count, facts, sizeof facts);
    options->flag_count += sizeof facts / sizeof *facts;
}

vm_flag *options_find_flag(const vm_options *options, const char *name)
{
    for (size_t i = 0; i < options->flag_count; i++)
        if (strcmp(options->flags[i].name, name) == 0)
            return &options->flags[i];
    return NULL;
}

/* Another thread may be reading the text that is replaced, so that is never freed. */
const char *options_change_flag(vm_options *options, const char *name, const char *value)
{
    vm_flag *flag = options_find_flag(options, name);
    if (flag == NULL || !flag->is_changeable)
        return flag == NULL ? "there is no such flag" : "it cannot be changed while the VM runs";
    const option_row *row = option_table;
    while (strcmp(row->name, name) != 0)
        row++;
    void *field = (char *)options + row->offset;
    if (flag->type == FLAG_TEXT) {
        __atomic_store_n(&flag->text, strdup(value), __ATOMIC_RELEASE);
        __atomic_store_n((const char **)field, flag->text, __ATOMIC_RELEASE);
    } else if (option_list_matches("true 1 false 0", value, strlen(value))) {
        flag->number = option_list_matches("true 1", value, strlen(value));
        __atomic_store_n((bool *)field, flag->number, __ATOMIC_RELAXED);
    } else {
        return "its value is true or false";
    }
    flag->origin = FLAG_CHANGED;
    return NULL;
}

static const char *value_text(const vm_flag *flag, char number[static NUMBER_BYTES])
{
    switch (flag->type) {
    case FLAG_BOOL:
        return flag->number != 0 ? "true" : "false";
    case FLAG_OFF:
        return "off";
    case FLAG_TEXT:
        return flag->text ?: "";
    case FLAG_DOUBLE:
        snprintf(number, NUMBER_BYTES, "%g", flag->fraction);
        return number;
    default:
        snprintf(number, NUMBER_BYTES, "%" PRIu64, flag->number);
        return number;
    }
}

char *flag_as_option(const vm_flag *flag)
{
    char number[NUMBER_BYTES], *text;
    int length = flag->type == FLAG_BOOL
                     ? asprintf(&text, "-XX:%c%s", flag->number != 0 ? '+' : '-', flag->name)
                     : asprintf(&text, "-XX:%s=%s", flag->name, value_text(flag, number));
    if (length < 0)
        abort();
    return text;
}

/* In HotSpot's columns, which scripts and servers' launchers pick apart. */
char *flag_as_row(const vm_flag *flag)
{
    static const char *const types[] = {
        [FLAG_BOOL] = "bool",   [FLAG_COUNT] = "uintx",   [FLAG_OFF] = "uintx",
        [FLAG_SIZE] = "size_t", [FLAG_DOUBLE] = "double", [FLAG_TEXT] = "ccstr"};
    static const char *const origins[] = {[FLAG_BY_DEFAULT] = "default",
                                          [FLAG_FROM_COMMAND] = "command line",
                                          [FLAG_FROM_ENVIRONMENT] = "environment",
                                          [FLAG_DERIVED] = "ergonomic",
                                          [FLAG_CHANGED] = "management"};
    char number[NUMBER_BYTES], *text;
    if (asprintf(&text, "%9s %-40s = %-30s %20s {%s}", types[flag->type], flag->name,
                 value_text(flag, number), flag->is_changeable ? "{manageable}" : "{product}",
                 origins[flag->origin]) < 0)
        abort();
    return text;
}

void options_print_flags(vm_options *options, const gc_sizes *sizes)
{
    if (options->print_command_line_flags) {
        options_print(options, stdout, "-XX:InitialHeapSize=%zu -XX:MaxHeapSize=%zu",
                      sizes->initial.heap_bytes, sizes->max.heap_bytes);
        for (size_t i = 0; i < options->argument_count; i++)
            if (strncmp(options->arguments[i], "-XX:", 4) == 0)
                options_print(options, stdout, " %s", options->arguments[i]);
        options_print(options, stdout, " -Xgc:%s\n", gc_collector_name(options->gc.collector));
    }
    if (options->print_flags_final) {
        options_print(options, stdout, "[Global flags]\n");
        for (size_t i = 0; i < options->flag_count; i++) {
            char *row = flag_as_row(&options->flags[i]);
            options_print(options, stdout, "%s\n", row);
            free(row);
        }
    }
    fflush(stdout); /* the program's output does not pass through this buffer */
}
