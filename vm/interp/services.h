/* What the floors above ask of the interpreter. None of it shows a frame. */
#ifndef VM_INTERP_SERVICES_H
#define VM_INTERP_SERVICES_H

#include "vm/vm.h"

void interpreter_start(void);

/* Spares a long method's first caller the translation. The method must be the JDK's, and call no VarHandle,
 * since this may not throw or load a class. Never collects. */
void method_translate_ahead(vm_thread *thread, vm_method *method);

/* The method that a call of MethodHandle.invokeBasic or linkTo* with this descriptor runs, or NULL if
 * `declared` is none of them. It takes its target from MemberName.vm_target, a vm_method. Never collects. */
vm_method *method_handle_primitive(vm_method *declared, const char *descriptor);

#endif
