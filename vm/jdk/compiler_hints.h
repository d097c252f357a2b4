/* The table behind compiler_hint_find, for the test that checks it against each JDK. */
#ifndef VM_JDK_COMPILER_HINTS_H
#define VM_JDK_COMPILER_HINTS_H

#include "vm/compiler/builder/hints.h"

typedef struct {
    const char *class;
    const compiler_hint *rows; /* the first that matches counts; ends with a zeroed row */
} hinted_class;

/* Each class in turn, then NULL. */
const hinted_class *compiler_hint_table(size_t index);

#endif
