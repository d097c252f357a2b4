/* Calls from Java into JNI functions. */
#ifndef VM_JNI_NATIVE_CALLS_H
#define VM_JNI_NATIVE_CALLS_H

#include "vm/classes/class.h"

/* The vm_native of every JNI method. It finds the function on the first call, unless one was registered. */
vm_value jni_call_native(vm_thread *thread, vm_value *arguments);

#endif
