/* One compilation, from bytecode to installed code. docs/compiler.md is the guide to this folder. */
#ifndef VM_COMPILER_COMPILE_H
#define VM_COMPILER_COMPILE_H

#include "vm/vm.h"

/* Before any class is loaded. Turns the compiler off if this machine cannot have it. */
void compiler_start(void);

/* On the compiler's thread. `loop_word` is 0 for the method's start. */
void compile_method(vm_thread *thread, vm_method *method, uint32_t loop_word);

#endif
