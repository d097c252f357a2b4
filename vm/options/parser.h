/* What the files of vm/options share: the table's rows, and the state of one parse. */
#ifndef VM_OPTIONS_PARSER_H
#define VM_OPTIONS_PARSER_H

#include "vm/options/options.h"

#ifdef __x86_64__
#define HAS_COMPILER true
#else
#define HAS_COMPILER false
#endif
#define HIGHEST_TIER 4

typedef struct option_row option_row;

/* One option as the user wrote it. */
typedef struct {
    const char *text;
    const char *source;    /* the environment variable that held it, or NULL */
    const option_row *row; /* once recognised */
    const char *value;     /* the text after the row's name; "+" or "-" for a switch */
    uint64_t stored;       /* the row's field afterwards, to tell whether a later option changed it */
} given_option;

typedef struct {
    vm_options *options;
    given_option *given;
    size_t given_count;
} option_parser;

/* Returns false after printing why. */
typedef bool option_setter(option_parser *parser, const given_option *option);

typedef enum {
    OPTION_HEADING, /* only divides the help */
    OPTION_PLAIN,   /* its name is all of it */
    OPTION_PREFIX,  /* its value follows its name, as in -Xmx1g */
    OPTION_SWITCH,  /* -XX:+Name or -XX:-Name */
    OPTION_VALUE    /* -XX:Name=value */
} option_syntax;

/* What an option may need of the collector, besides that it reads a gc_option_group. No collector has the
 * last. */
enum { NEEDS_COLLECTIONS = 1 << 16, NEEDS_CYCLES = 1 << 17, NEEDS_HOTSPOT = 1 << 18 };

struct option_row {
    option_syntax syntax;
    const char *name;
    const char *value_name; /* for the help */
    option_setter *set;
    const char *help;         /* NULL for an alias, which the help mentions elsewhere */
    const char *default_text; /* when the field's default value would not say it */
    size_t offset, width;     /* of the field in vm_options; width is 0 when there is none */
    uint64_t min, max;        /* max is 0 for all that the field holds */
    unsigned needs;           /* it means something to a collector that has any of these; 0 for all */
    bool is_changeable;       /* while the VM runs */
    const char *text;         /* for the setter: what a bad size is called, or a property's name */
};

extern const option_row option_table[]; /* ends with a NULL name */
/* Lists of words for option_list_matches. A -XX option appears as its bare name. */
extern const char options_harmless[], options_of_other_collectors[], options_left_out[];

option_setter set_switch, set_opposite, set_true, set_number, set_size, set_percentage, set_text, set_nothing;
option_setter set_collector, set_serial, set_epsilon, set_young_size, set_tenuring_threshold,
    set_always_tenure, set_never_tenure, set_gc_percent, set_stack_size, set_direct_memory, set_verification,
    set_finalization, set_unsafe_access, set_execution_mode;
option_setter set_concurrent, set_string, add_command;
option_setter set_property, set_module_property, add_module_property, add_boot_class_path, add_assertion,
    set_system_assertions;
option_setter add_log, add_verbose_log, add_old_style_log;
/* Acts on -Xloggc and -XX:+PrintGC*, which mean something only together. */
bool settle_logs(option_parser *parser);

vm_options options_default(void);
uint64_t option_read_field(const vm_options *options, const option_row *row);

/* The last option that sets the field at this offset in vm_options, or NULL. */
const given_option *option_last_to_set(const option_parser *parser, size_t offset);
/* Warns of options that lose to others or mean nothing to the collector. */
void options_review(const option_parser *parser, const gc_sizes *sizes);

/* As the help gives it: -XX:NewRatio=N. */
const char *option_spelling(vm_options *options, const option_row *row);
/* Fills in vm_options.flags. */
void options_list_flags(const option_parser *parser, const gc_sizes *sizes);
/* Acts on -XX:+PrintCommandLineFlags and -XX:+PrintFlagsFinal. */
void options_print_flags(vm_options *options, const gc_sizes *sizes);

/* ---- collectors.c ---- */

bool collector_meets(gc_collector collector, unsigned needs);
/* The names of those that do, each after `prefix`: "gen, span" or "-Xgc:gen and -Xgc:span". */
const char *collectors_meeting(vm_options *options, unsigned needs, const char *prefix, const char *separator,
                               const char *last_separator);

/* ---- text.c ---- */

/* Memory and strings that last until options_free. */
void *option_allocate(vm_options *options, size_t size_bytes);
char *option_format(vm_options *options, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Prints one line on standard error, and returns false. */
bool option_fail(const vm_options *options, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* A decimal or 0x integer, with an optional k, m, g or t in either case. */
bool option_parse_size(const char *text, uint64_t *bytes);
/* In the largest unit that divides it: 64M, 1344K. */
const char *option_size_text(vm_options *options, uint64_t bytes);

/* Whether a word of `list`, which spaces divide, is `name`, or ends in '*' and begins it. */
bool option_list_matches(const char *list, const char *name, size_t length);

#endif
