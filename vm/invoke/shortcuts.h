/* The two kinds of call site that javac emits most, linked without starting java.lang.invoke. Each shortcut
 * takes only the sites that it can see are well formed. For any other it returns false with no exception, and
 * the real bootstrap method runs. */
#ifndef VM_INVOKE_SHORTCUTS_H
#define VM_INVOKE_SHORTCUTS_H

#include "vm/classes/class.h"
#include "vm/upcalls.h"

typedef bool vm_shortcut(vm_thread *thread, vm_class *caller, bc_member_ref call, bc_bootstrap bootstrap,
                         vm_call_site *site);

vm_shortcut link_concatenation; /* StringConcatFactory.makeConcatWithConstants */
vm_shortcut link_lambda;        /* LambdaMetafactory.metafactory */

/* These load and check access in the order that resolution would, and do nothing once an exception is
 * pending. */
vm_class *link_class(vm_thread *thread, const vm_class *caller, const char *type);
bool link_classes(vm_thread *thread, const vm_class *caller, const char *method_descriptor);
/* For a MethodType, or a MethodHandle of a method. A failure is that constant's outcome. */
bool link_constant_classes(vm_thread *thread, vm_class *caller, uint16_t index);

/* All zeroes unless the bootstrap method has such an argument, with this tag. */
static inline bc_constant bootstrap_argument(const vm_class *caller, bc_bootstrap bootstrap, uint32_t number,
                                             bc_tag tag)
{
    uint16_t index = number < bootstrap.argument_count ? bc_u16(bootstrap.arguments + 2 * number) : 0;
    return bc_tag_at(caller->file, index) == tag ? bc_constant_at(caller->file, index) : (bc_constant){0};
}

#endif
