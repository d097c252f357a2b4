/* The class that the JDK's linker generates to describe its modules. Its methods are a quarter of the
 * bytecode that start-up runs, so a spare processor translates them while the library begins to boot. */
#ifndef VM_JDK_SYSTEM_MODULES_H
#define VM_JDK_SYSTEM_MODULES_H

#include "vm/vm.h"

/* Loads the one that the options will lead the library to. A wrong guess only wastes some work. */
bool system_modules_load(vm_thread *thread);
/* For another thread, afterwards. */
void system_modules_translate(vm_thread *thread);

#endif
