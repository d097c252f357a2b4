/* Resolving a class's constants (JVMS 5.4.3), with access checks. Results and linkage errors are remembered.
 */
#ifndef VM_CLASSES_RESOLVE_H
#define VM_CLASSES_RESOLVE_H

#include "vm/classes/class.h"

vm_class *resolve_class(vm_thread *thread, vm_class *from, uint16_t index);
vm_field *resolve_field(vm_thread *thread, vm_class *from, uint16_t index);
/* A signature-polymorphic reference gives the method as declared. */
vm_method *resolve_method(vm_thread *thread, vm_class *from, uint16_t index);
/* The cell that holds a String, Class, MethodType, MethodHandle or dynamic constant; a primitive is boxed. */
const gc_ref *resolve_constant(vm_thread *thread, vm_class *from, uint16_t index);

/* The same checks for members named in other ways. A NULL `from` may access anything. */
vm_field *resolve_field_in(vm_thread *thread, vm_class *from, vm_class *named, const char *name,
                           const char *descriptor);
vm_method *resolve_method_in(vm_thread *thread, vm_class *from, vm_class *named, const char *name,
                             const char *descriptor);
/* These throw IncompatibleClassChangeError. */
bool resolve_check_class_kind(vm_thread *thread, const vm_class *named, bool expects_interface);
bool resolve_check_static(vm_thread *thread, const vm_method *method, bool expects_static);

/* A LinkageError must be thrown again by each later attempt. `key` is the address of what failed to link. */
void failure_remember(vm_thread *thread, vm_class *class, const void *key);
bool failure_rethrow(vm_thread *thread, vm_class *class, const void *key); /* false if there was none */

#endif
