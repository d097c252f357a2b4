/* Linking through java.lang.invoke. The caller remembers results and failures, and settles races. */
#ifndef VM_INVOKE_LINKAGE_H
#define VM_INVOKE_LINKAGE_H

#include "vm/classes/class.h"

/* A call site runs the static method `target` on its arguments, then the appendix, which `target` may ignore.
 * Linking has initialised the target's class and made the caller depend on it. */
typedef struct {
    vm_method *target;
    gc_handle appendix; /* the caller supplies the handle; it may be left holding NULL */
} vm_call_site;

bool link_invokedynamic(vm_thread *thread, vm_class *caller, uint16_t index, vm_call_site *site);
/* For a signature-polymorphic method other than invokeBasic and linkTo*. */
bool link_polymorphic_call(vm_thread *thread, vm_class *caller, uint16_t index, vm_call_site *site);

/* A MethodType, MethodHandle or dynamic constant. The last may be null, and a primitive is boxed. */
gc_object *link_constant(vm_thread *thread, vm_class *caller, uint16_t index);

#endif
