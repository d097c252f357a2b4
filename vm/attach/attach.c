#include "vm/attach/attach.h"
#include "vm/attach/counters.h"
#include "vm/attach/perf_file.h"
#include "vm/upcalls.h"

bool attach_start(vm_thread *thread UNUSED)
{
    counters_start();
    return true;
}

/* Also for a program that embeds the VM, and exits without a word to it. */
__attribute__((destructor)) void attach_withdraw(void)
{
    perf_file_remove();
}
