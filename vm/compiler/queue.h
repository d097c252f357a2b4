/* The compiler's thread, and the methods that wait for it. */
#ifndef VM_COMPILER_QUEUE_H
#define VM_COMPILER_QUEUE_H

#include "vm/vm.h"

/* Asks for a method to be compiled, from its start or from the loop at this word. Asking again makes it more
 * urgent. The first starts the thread if need be, and waits under -Xbatch. The second never collects. */
void queue_request(vm_thread *thread, vm_method *method, uint32_t loop_word);
void queue_add(vm_thread *thread, vm_method *method, uint32_t loop_word);

#endif
