/* How the JDK's tools reach a running VM. vm/upcalls.h has the rest. */
#ifndef VM_ATTACH_ATTACH_H
#define VM_ATTACH_ATTACH_H

#include "vm/vm.h"

/* Once the class library is up. */
bool attach_start(vm_thread *thread);

#endif
