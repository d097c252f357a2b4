/* What the files that build intrinsics share. */
#ifndef VM_COMPILER_BUILDER_INTRINSICS_H
#define VM_COMPILER_BUILDER_INTRINSICS_H

#include "vm/compiler/builder/builder.h"
#include "vm/compiler/builder/hints.h"

#define JAVA_BUILDER "java/lang/AbstractStringBuilder"
#define KNOWN_FIELD(class, name) KNOWN_NAME("field " class " " name, known_field(class, name))

#define INTRINSIC(name)                                                                          \
    bool build_##name(builder *b, call_site *call, ir_node **a UNUSED, vm_method *target UNUSED, \
                      int detail UNUSED)
#define DECLARE_INTRINSIC(name) INTRINSIC(name);
COMPILER_INTRINSICS(DECLARE_INTRINSIC)

/* ---- intrinsics.c. Those that end the current path are always true, for an intrinsic to return. ---- */

bool give(builder *b, call_site *call, ir_node *result);
/* For a method that changes nothing that Java can see. */
bool call_reader(builder *b, call_site *call, vm_method *target);
/* Gives the result on the current path, and calls the method on the others. The first is for a reader. */
bool give_or_call(builder *b, call_site *call, ir_node *result, path *others, vm_method *target);
bool give_or_call_writer(builder *b, call_site *call, ir_node *result, path *others, vm_method *target);

/* Whether to spend some dozens of nodes on this call. */
bool is_worth_expanding(const builder *b);
/* Goes on where it holds. That is a guess until it has failed; then the other path joins the list. */
void expect(builder *b, condition c, path **others);
void expect_object(builder *b, ir_node *object, path **others);  /* that it is not null */
vm_class *constant_class(const builder *b, const ir_node *node); /* or NULL */

/* ---- copies.c ---- */

typedef struct {
    ir_node *array, *index;
} position;

/* That both arrays have `count` elements there, and that it is few enough to work on without a safepoint. */
condition has_room(builder *b, position from, position to, ir_node *count);
/* The caller has checked the bounds, the count and the classes. */
void copy_elements(builder *b, char type, position from, position to, ir_node *count);

/* ---- text.c. The first two expect Latin-1. ---- */

ir_node *latin1_of_string(builder *b, ir_node *string, path **others); /* its bytes */
position end_of_latin1_builder(builder *b, ir_node *object, path **others);
ir_node *string_of_latin1(builder *b, ir_node *bytes);

#endif
