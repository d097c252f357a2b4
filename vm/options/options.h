/* The VM's command line, as HotSpot spells it. One table (table.c) parses it and explains it. */
#ifndef VM_OPTIONS_OPTIONS_H
#define VM_OPTIONS_OPTIONS_H

#include <jni.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <tenure/gc.h>

typedef struct {
    const char *key, *value;
} vm_property;

/* One -ea:NAME or -da:NAME. A package's name is dotted, without its "...", and "" when unnamed. */
typedef struct {
    const char *name;
    bool is_package, enabled;
} vm_assertion;

typedef enum { FLAG_NONE, FLAG_BOOL, FLAG_COUNT, FLAG_SIZE, FLAG_DOUBLE, FLAG_OFF, FLAG_TEXT } vm_flag_type;
typedef enum {
    FLAG_BY_DEFAULT,
    FLAG_FROM_COMMAND,
    FLAG_FROM_ENVIRONMENT,
    FLAG_DERIVED,
    FLAG_CHANGED
} vm_flag_origin;

/* The value in effect of one -XX option. */
typedef struct {
    const char *name;
    vm_flag_type type;
    vm_flag_origin origin;
    union {
        uint64_t number;
        double fraction;
        const char *text; /* or NULL */
    };
    bool is_changeable; /* while the VM runs */
} vm_flag;

#define NO_COLLECTION UINT64_MAX

typedef struct log_output log_output; /* vm/options/xlog.h */
typedef struct option_block option_block;

typedef struct {
    bool is_enabled;     /* boot clears it on a processor that lacks what compiled code needs */
    bool compiles_first; /* -Xcomp: a method is compiled once it has run. Implies is_batch */
    bool is_batch;       /* a thread waits for the compilation that it asks for */
    bool prints_compilation, prints_assembly, does_escape_analysis, dumps_perf_map;
    size_t code_cache_bytes;
    uint32_t deopt_stress; /* 0: off */
} vm_compiler_options;

typedef struct {
    gc_config gc;
    vm_compiler_options compiler;
    unsigned tiered_stop_level; /* HotSpot's; all that matters of it is in compiler.is_enabled */
    size_t stack_bytes;
    size_t max_metaspace_bytes;  /* SIZE_MAX when there is no limit */
    size_t early_free_min_bytes; /* as in `gc` */
    size_t max_direct_bytes;     /* 0 unless given; the class library reads it from a property */
    unsigned processor_count;
    vm_flag *flags;
    size_t flag_count;

    /* Every -D in order, and what other options stand for (jdk.module.*). A later one wins. */
    vm_property *properties;
    size_t property_count;
    const char **arguments; /* for JVM_GetVmArguments */
    size_t argument_count;
    vm_assertion *assertions; /* in the order given */
    size_t assertion_count;
    bool user_assertions, system_assertions;
    const char *boot_class_path_append; /* NULL, or paths joined by ':' */

    bool verify;
    bool verbose_class; /* some log wants observe_class_loaded */
    bool enable_preview, disable_finalization;
    bool disable_explicit_gc;
    bool exit_on_out_of_memory;
    bool early_free; /* only if the collector can */
    bool print_escape_analysis, print_command_line_flags, print_flags_final;
    bool reduce_signals;

    /* What vm/observe writes. */
    log_output *logs;
    size_t log_count;
    bool gc_trace;
    const char *gc_events_path, *gc_stats_path; /* or NULL */

    /* What vm/attach offers to the JDK's tools. */
    bool uses_perf_data, keeps_perf_data_private;
    bool disable_attach, starts_attach_listener;

    /* What vm/inspect does at an OutOfMemoryError. The first two may change, and are atomic. */
    bool dumps_on_out_of_memory;
    const char *heap_dump_path, *out_of_memory_command; /* or NULL */
    bool crash_on_out_of_memory;

    /* What vm/profile adds to the event file. */
    bool record_sites, record_live_bytes, record_lifetimes, record_heap_map;
    size_t sample_interval_bytes; /* 0: it grows with the run */
    uint64_t recorded_collection; /* or NO_COLLECTION */

    /* JNI's invocation hooks, or NULL. */
    jint (*vfprintf_hook)(FILE *stream, const char *format, va_list arguments);
    void (*exit_hook)(jint status);
    void (*abort_hook)(void);

    option_block *memory; /* owns every string and array above */
} vm_options;

/* Reads JAVA_TOOL_OPTIONS, `arguments` and _JAVA_OPTIONS, in that order, and keeps copies. Prints
 * its own warnings, and the reason when it returns false. */
bool options_parse(vm_options *options, const JavaVMInitArgs *arguments);
void options_free(vm_options *options);

/* Writes through the vfprintf hook, if there is one. */
void options_print(const vm_options *options, FILE *stream, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* One line on standard error, marked as a warning of the VM's. */
void option_warn(const vm_options *options, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The value that wins, or NULL. */
const char *options_property(const vm_options *options, const char *key);

vm_flag *options_find_flag(const vm_options *options, const char *name); /* or NULL */
/* Returns NULL, or why it cannot be done. */
const char *options_change_flag(vm_options *options, const char *name, const char *value);
/* As on a command line, and as -XX:+PrintFlagsFinal has it. The caller frees them. */
char *flag_as_option(const vm_flag *flag);
char *flag_as_row(const vm_flag *flag);

/* Lists every option with its default. */
void options_print_help(FILE *stream);

#endif
