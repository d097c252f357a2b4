/* What -XX:+PrintCompilation and -XX:+DumpPerfMapAtExit write. */
#ifndef VM_COMPILER_RUNTIME_REPORTS_H
#define VM_COMPILER_RUNTIME_REPORTS_H

#include "vm/compiler/runtime/compiled_code.h"

void reports_start(void);
void report_compiled(const compiled_code *code);
void report_retired(const compiled_code *code);
void report_exit(const compiled_code *code,
                 const compiled_site *site); /* the one that has it compiled again */
void report_skipped(vm_method *method, uint32_t loop_word, const char *reason);
void report_perf_map(const compiled_code *list);

#endif
