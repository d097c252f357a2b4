/* What each row of the table does with its value. */
#include "vm/options/parser.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define LEAST_STACK_BYTES (136 << 10)

vm_options options_default(void)
{
    return (vm_options){
        .gc = gc_config_default(),
        .compiler = {.is_enabled = HAS_COMPILER, .does_escape_analysis = true, .code_cache_bytes = 240 << 20},
        .tiered_stop_level = HIGHEST_TIER,
        .stack_bytes = 1 << 20,
        .max_metaspace_bytes = SIZE_MAX,
        .verify = true,
        .uses_perf_data = true,
        .record_live_bytes = true,
        .recorded_collection = NO_COLLECTION};
}

static void *field(const vm_options *options, const option_row *row)
{
    return (char *)options + row->offset;
}

uint64_t option_read_field(const vm_options *options, const option_row *row)
{
    switch (row->width) {
    case sizeof(bool):
        return *(bool *)field(options, row);
    case sizeof(uint32_t):
        return *(uint32_t *)field(options, row);
    case sizeof(uint64_t):
        return *(uint64_t *)field(options, row);
    default:
        return 0;
    }
}

static void write_field(vm_options *options, const option_row *row, uint64_t value)
{
    if (row->width == sizeof(uint32_t))
        *(uint32_t *)field(options, row) = (uint32_t)value;
    else
        *(uint64_t *)field(options, row) = value;
}

static bool is_on(const given_option *option)
{
    return option->value[0] == '+';
}

static bool refuse_value(const option_parser *parser, const given_option *option, const char *expected)
{
    if (option->row->syntax == OPTION_VALUE)
        option_fail(parser->options, "Improperly specified VM option '%s'", option->text + strlen("-XX:"));
    else if (option->row->text != NULL)
        option_fail(parser->options, "Invalid %s size: %s", option->row->text, option->text);
    else
        option_fail(parser->options, "Unrecognized option: %s", option->text);
    return option_fail(parser->options, "Expected %s.", expected);
}

static bool read_number(const option_parser *parser, const given_option *option, const char *expected,
                        uint64_t *number)
{
    const option_row *row = option->row;
    uint64_t max = row->max != 0 ? row->max : row->width == sizeof(uint32_t) ? UINT32_MAX : INT64_MAX;
    if (!option_parse_size(option->value, number))
        return refuse_value(parser, option, expected);
    if (*number >= row->min && *number <= max)
        return true;
    option_fail(parser->options, "%s is outside the allowed range [ %" PRIu64 " ... %" PRIu64 " ]",
                option->text, row->min, max);
    return refuse_value(parser, option, "a value in that range");
}

static bool read_size(const option_parser *parser, const given_option *option, uint64_t *bytes)
{
    return read_number(parser, option, "a whole number of bytes, or one followed by k, m or g, such as 1536m",
                       bytes);
}

/* ---- Plain fields ---- */

bool set_nothing(__attribute__((unused)) option_parser *parser,
                 __attribute__((unused)) const given_option *option)
{
    return true;
}

bool set_switch(option_parser *parser, const given_option *option)
{
    *(bool *)field(parser->options, option->row) = is_on(option);
    return true;
}

bool set_opposite(option_parser *parser, const given_option *option)
{
    *(bool *)field(parser->options, option->row) = !is_on(option);
    return true;
}

bool set_true(option_parser *parser, const given_option *option)
{
    return *(bool *)field(parser->options, option->row) = true;
}

bool set_number(option_parser *parser, const given_option *option)
{
    uint64_t number;
    if (!read_number(parser, option, "a whole number", &number))
        return false;
    write_field(parser->options, option->row, number);
    return true;
}

bool set_size(option_parser *parser, const given_option *option)
{
    uint64_t bytes;
    if (!read_size(parser, option, &bytes))
        return false;
    write_field(parser->options, option->row, bytes);
    return true;
}

bool set_percentage(option_parser *parser, const given_option *option)
{
    char *end;
    double percentage = strtod(option->value, &end);
    if (end == option->value || *end != '\0' || !(percentage >= 0 && percentage <= 100))
        return refuse_value(parser, option, "a number from 0 to 100");
    *(double *)field(parser->options, option->row) = percentage;
    return true;
}

bool set_text(option_parser *parser, const given_option *option)
{
    if (option->value[0] == '\0')
        return refuse_value(parser, option, "a file's name after the colon");
    *(const char **)field(parser->options, option->row) =
        strcmp(option->value, "-") == 0 ? "/dev/stdout" : option->value;
    return true;
}

bool set_string(option_parser *parser, const given_option *option)
{
    *(const char **)field(parser->options, option->row) = option->value;
    return true;
}

/* As in HotSpot, each is run in its turn. */
bool add_command(option_parser *parser, const given_option *option)
{
    const char **commands = field(parser->options, option->row);
    *commands = *commands == NULL ? option->value
                                  : option_format(parser->options, "%s\n%s", *commands, option->value);
    return true;
}

/* ---- The compiler ---- */

/* -Xint, -Xmixed or -Xcomp. */
bool set_execution_mode(option_parser *parser, const given_option *option)
{
    vm_options *options = parser->options;
    options->compiler.is_enabled = strcmp(option->text, "-Xint") != 0;
    options->compiler.compiles_first = strcmp(option->text, "-Xcomp") == 0;
    options->tiered_stop_level = options->tiered_stop_level ?: HIGHEST_TIER;
    return true;
}

/* ---- The collector ---- */

bool set_collector(option_parser *parser, const given_option *option)
{
    return gc_collector_parse(option->value, &parser->options->gc.collector) ||
           refuse_value(parser, option, collectors_meeting(parser->options, 0, "-Xgc:", ", ", " or "));
}

bool set_serial(option_parser *parser, const given_option *option)
{
    if (is_on(option))
        parser->options->gc.collector = GC_GEN;
    return true;
}

bool set_epsilon(option_parser *parser, const given_option *option)
{
    if (is_on(option))
        parser->options->gc.collector = GC_NONE;
    return true;
}

bool set_concurrent(option_parser *parser, const given_option *option)
{
    if (!is_on(option))
        return true;
    parser->options->gc.collector = GC_SPAN;
    option_warn(parser->options,
                "%s chooses -Xgc:%s, the collector of Tenure's that marks while the program runs.",
                option->text, gc_collector_name(GC_SPAN));
    return true;
}

bool set_young_size(option_parser *parser, const given_option *option)
{
    if (!set_size(parser, option))
        return false;
    parser->options->gc.initial_young_bytes = parser->options->gc.max_young_bytes;
    return true;
}

bool set_tenuring_threshold(option_parser *parser, const given_option *option)
{
    parser->options->gc.never_tenure = false;
    return set_number(parser, option);
}

/* Turning one of the two off undoes only that one. */
static bool fix_threshold(gc_config *gc, const given_option *option, unsigned threshold)
{
    if (is_on(option) || gc->max_tenuring_threshold == threshold) {
        gc->max_tenuring_threshold = is_on(option) ? threshold : gc_config_default().max_tenuring_threshold;
        gc->never_tenure = gc->max_tenuring_threshold == GC_AGES;
    }
    return true;
}

bool set_always_tenure(option_parser *parser, const given_option *option)
{
    return fix_threshold(&parser->options->gc, option, 0);
}

bool set_never_tenure(option_parser *parser, const given_option *option)
{
    return fix_threshold(&parser->options->gc, option, GC_AGES);
}

bool set_gc_percent(option_parser *parser, const given_option *option)
{
    if (strcasecmp(option->value, "off") != 0)
        return set_number(parser, option);
    parser->options->gc.gc_percent = GC_PERCENT_OFF;
    return true;
}

/* ---- The rest of the VM ---- */

bool set_stack_size(option_parser *parser, const given_option *option)
{
    uint64_t bytes;
    if (!read_size(parser, option, &bytes))
        return false;
    if (option->row->syntax == OPTION_VALUE)
        bytes *= 1024;
    if (bytes != 0 && bytes < LEAST_STACK_BYTES)
        return option_fail(parser->options,
                           "The Java thread stack size specified is too small. Specify at least %dk",
                           LEAST_STACK_BYTES >> 10);
    parser->options->stack_bytes = bytes != 0 ? bytes : options_default().stack_bytes;
    return true;
}

bool set_verification(option_parser *parser, const given_option *option)
{
    bool off = strcmp(option->value, ":none") == 0;
    if (!off && option->value[0] != '\0' &&
        !option_list_matches(":remote :all", option->value, strlen(option->value)))
        return refuse_value(parser, option, "-Xverify:remote or -Xverify:none");
    parser->options->verify = !off;
    return true;
}

bool add_boot_class_path(option_parser *parser, const given_option *option)
{
    const char **path = &parser->options->boot_class_path_append;
    *path = *path == NULL ? option->value : option_format(parser->options, "%s:%s", *path, option->value);
    return true;
}

static bool enables(const given_option *option)
{
    return option->text[1] == 'e';
}

bool set_system_assertions(option_parser *parser, const given_option *option)
{
    parser->options->system_assertions = enables(option);
    return true;
}

bool add_assertion(option_parser *parser, const given_option *option)
{
    vm_options *options = parser->options;
    if (option->value[0] == '\0') {
        options->user_assertions = enables(option);
        return true;
    }
    if (option->value[0] != ':')
        return refuse_value(parser, option, "a colon before the class or package");
    const char *name = option->value + 1;
    int length = (int)strlen(name);
    bool is_package = length >= 3 && strcmp(name + length - 3, "...") == 0;
    options->assertions[options->assertion_count++] = (vm_assertion){
        option_format(options, "%.*s", is_package ? length - 3 : length, name), is_package, enables(option)};
    return true;
}

/* ---- Properties ---- */

static bool add_property(vm_options *options, const char *key, const char *value)
{
    options->properties[options->property_count++] = (vm_property){key, value};
    return true;
}

const char *options_property(const vm_options *options, const char *key)
{
    for (size_t i = options->property_count; i > 0; i--)
        if (strcmp(options->properties[i - 1].key, key) == 0)
            return options->properties[i - 1].value;
    return NULL;
}

/* As on HotSpot, -D cannot change these: they describe the VM, or carry one of its options. */
static const char own_properties[] =
    "java.vm.name java.vm.vendor java.vm.version java.vm.info java.vm.compressedOopsMode "
    "java.vm.specification.name java.vm.specification.vendor java.vm.specification.version jdk.debug "
    "sun.management.compiler sun.nio.MaxDirectMemorySize jdk.boot.class.path.append";

/* The row of the module option that the property would carry, or NULL. */
static const option_row *module_option_of(const char *key)
{
    static const char prefix[] = "jdk.module.";
    if (strncmp(key, prefix, strlen(prefix)) != 0)
        return NULL;
    key += strlen(prefix);
    for (const option_row *row = option_table; row->name != NULL; row++) {
        if (row->set != set_module_property && row->set != add_module_property)
            continue;
        size_t length = strlen(row->text);
        if (strncmp(key, row->text, length) == 0 && (key[length] == '\0' || key[length] == '.'))
            return row;
    }
    return NULL;
}

bool set_property(option_parser *parser, const given_option *option)
{
    size_t length = strcspn(option->value, "=");
    const char *key = option_format(parser->options, "%.*s", (int)length, option->value);
    const char *value = option->value + length + (option->value[length] == '=');
    if (strcmp(key, "java.security.manager") == 0 &&
        !option_list_matches("allow disallow", value, strlen(value)))
        return option_fail(parser->options, "%s: Tenure leaves out the security manager.", option->text);
    const option_row *instead = module_option_of(key);
    if (instead != NULL)
        option_warn(parser->options, "%s is ignored: the property is the VM's own. Use %s%s.", option->text,
                    instead->name, value);
    return instead != NULL || option_list_matches(own_properties, key, length) ||
           add_property(parser->options, key, value);
}

bool set_direct_memory(option_parser *parser, const given_option *option)
{
    return set_size(parser, option) &&
           add_property(parser->options, "sun.nio.MaxDirectMemorySize",
                        option_format(parser->options, "%zu", parser->options->max_direct_bytes));
}

bool set_module_property(option_parser *parser, const given_option *option)
{
    return add_property(parser->options, option_format(parser->options, "jdk.module.%s", option->row->text),
                        option->value);
}

bool add_module_property(option_parser *parser, const given_option *option)
{
    size_t number = 0;
    for (const given_option *earlier = parser->given; earlier < option; earlier++)
        number += earlier->row == option->row;
    return add_property(parser->options,
                        option_format(parser->options, "jdk.module.%s.%zu", option->row->text, number),
                        option->value);
}

bool set_finalization(option_parser *parser, const given_option *option)
{
    if (!option_list_matches("enabled disabled", option->value, strlen(option->value)))
        return refuse_value(parser, option, "enabled or disabled");
    parser->options->disable_finalization = strcmp(option->value, "disabled") == 0;
    return true;
}

bool set_unsafe_access(option_parser *parser, const given_option *option)
{
    if (!option_list_matches("allow warn debug deny", option->value, strlen(option->value)))
        return refuse_value(parser, option, "allow, warn, debug or deny");
    return add_property(parser->options, "sun.misc.unsafe.memory.access", option->value);
}
