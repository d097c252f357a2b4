/* Calling Java from C. The result is zero when an exception is pending. */
#ifndef VM_INTERP_CALL_H
#define VM_INTERP_CALL_H

#include "vm/classes/class.h"

/* Runs exactly this method, with no checks and no class initialisation. It copies the arguments, receiver
 * first, before anything can collect. */
vm_value call_values(vm_thread *thread, vm_method *method, const vm_value *arguments);

/* Arguments follow the descriptor, receiver first, and references are passed as gc_handle (or NULL). These do
 * nothing if an exception is already pending, as it is after a lookup that gave a NULL method. */
vm_value call_exact(vm_thread *thread, vm_method *method, ...); /* initialises a static method's class */
vm_value call_virtual(vm_thread *thread, vm_method *method, ...);
gc_object *call_new(vm_thread *thread, vm_method *constructor, ...); /* supplies the receiver */

/* The method that a call of MethodHandle.invokeBasic or linkTo* with this descriptor runs, or NULL if
 * `declared` is none of them. It takes its target from MemberName.vm_target, a vm_method. Never collects. */
vm_method *method_handle_primitive(vm_method *declared, const char *descriptor);

#endif
