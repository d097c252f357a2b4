/* Which frame entered each monitor that a thread holds. */
#ifndef VM_FRAMES_LOCKS_H
#define VM_FRAMES_LOCKS_H

#include "vm/vm.h"

enum { NO_FRAME = -1 };

/* For this thread or a stopped one. Gives a depth or NO_FRAME for each of vm_thread.locks, for the caller to
 * free. Depths count from the youngest frame, and leave out those of hidden methods. Those of a
 * virtual thread that it carries have none. Never collects. */
int32_t *frames_of_locks(const vm_thread *thread, bool (*is_hidden)(vm_method *method));

#endif
