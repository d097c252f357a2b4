/* java.lang.reflect's view of methods, fields and primitive values. */
#ifndef VM_REFLECT_MEMBERS_H
#define VM_REFLECT_MEMBERS_H

#include "vm/classes/class.h"

#define JAVA_CONSTRUCTOR "java/lang/reflect/Constructor"
#define JAVA_FIELD "java/lang/reflect/Field"
#define JAVA_METHOD "java/lang/reflect/Method"

gc_object *reflect_method(vm_thread *thread, vm_method *method); /* a new Method or Constructor */
gc_object *reflect_field(vm_thread *thread, vm_field *field);
/* The other way. Neither collects. */
vm_method *reflected_method(gc_object *executable);
vm_field *reflected_field(gc_object *field);

/* The flags that Java code may see. */
uint16_t class_modifiers(const vm_class *class);
uint16_t method_modifiers(const vm_method *method);
uint16_t field_modifiers(const vm_field *field);
bool field_is_trusted_final(const vm_field *field); /* not even reflection may set it */

/* ---- Boxes (boxes.c). Types are descriptor letters. ---- */

const char *box_class_name(char type); /* "java/lang/Integer"; NULL unless a primitive value's type */
char box_primitive_type(const char *class_name); /* the other way; 0 for any other class */
/* A new box. A reference stays as it is, and void gives NULL. */
gc_object *value_box(vm_thread *thread, char type, vm_value value);
/* Identity or widening (JLS 5.1.2). False, with no exception, if there is no such conversion. */
bool value_widen(char from, char to, vm_value *value);
bool value_unbox(const gc_object *box, char type, vm_value *value); /* the same; `box` may be anything */

#endif
