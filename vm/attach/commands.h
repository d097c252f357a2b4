/* What tools can ask for. Each writes its answer to `out`, which must not block. */
#ifndef VM_ATTACH_COMMANDS_H
#define VM_ATTACH_COMMANDS_H

#include "vm/vm.h"

enum { OPERATION_ARGUMENTS = 3 };

/* One request of the attach protocol (operations.c). An absent argument is "". False if it was refused. */
bool operation_run(vm_thread *thread, const char *name, const char *const *arguments, FILE *out);

/* One line for jcmd (commands.c). As in HotSpot, a failure is an answer like any other. */
void command_run(vm_thread *thread, const char *line, FILE *out);

/* For both. */
void print_system_properties(vm_thread *thread, FILE *out);
void print_agent_properties(vm_thread *thread, FILE *out);
void print_thread_dump(vm_thread *thread, bool with_synchronizers, FILE *out);

#define NO_COMPRESSION "Tenure does not compress heap dumps. Run gzip on the file afterwards.\n"

#endif
