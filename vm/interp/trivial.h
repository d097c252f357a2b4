/* Methods so simple that a call of one is replaced by its effect. They may never be translated. */
#ifndef VM_INTERP_TRIVIAL_H
#define VM_INTERP_TRIVIAL_H

#include "vm/classes/class.h"

/* These three are for instance methods. The first gives the field of its own class that it does nothing but
 * return, or NULL. */
const vm_field *method_gotten_field(const vm_method *method);
bool method_is_empty(const vm_method *method);
bool method_is_default_constructor(const vm_method *method); /* it only calls Object's */

/* Whether this constant names the constructor of Object. */
bool call_constructs_object(const vm_class *caller, uint16_t index);
/* Reading Reference.referent is not trivial: the collector must hear of it. */
bool field_is_referent(const vm_field *field);

#endif
