/* What minheap, compare and tune take from their command lines alike: a program, and how to run it. */
#ifndef TOOLS_MEASURE_EXPERIMENT_H
#define TOOLS_MEASURE_EXPERIMENT_H

#include "tools/base/command_line.h"
#include "tools/measure/trial.h"

typedef struct {
    GStrv words; /* the program's command line, as typed */
    java_command *command;
    const char *directory; /* NULL: ours */
    double time_limit_s;
    int expected_status;
    char *json_path;      /* or NULL */
    GStrv unwanted;       /* under --exec, the prefixes of the options that were removed; otherwise NULL */
    const char *restored; /* as in trial_request */
    service_plan service;
    metric_rule metric;
} experiment;

typedef struct {
    const char *summary, *notes;
    const GOptionEntry *options;
    bool judges;         /* it also takes a service and a metric */
    char *const *stored; /* or NULL: the variable of --from, which stands for the program */
} experiment_syntax;

/* Adds --json, --timeout, --status and --exec to the subcommand's own options. */
experiment experiment_parse(int argc, char **argv, const experiment_syntax *syntax);
void experiment_clear(experiment *setup);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(experiment, experiment_clear)

/* Takes out the options that begin with one of `prefixes`, from the environment too. Returns them, joined
 * by spaces. Under --exec, each java will lose them too. */
char *experiment_remove_options(experiment *setup, const char *const *prefixes);
/* Takes out the choice of collector and its logs on standard output, which the modes replace. */
void experiment_remove_collector(experiment *setup);

trial_request experiment_request(const experiment *setup, const vm_mode *mode, uint64_t heap_bytes);

/* The opening fields of a result file. */
json_t *experiment_document(const experiment *setup, const char *format, int version);

#endif
