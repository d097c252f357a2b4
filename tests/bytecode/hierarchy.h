/* A class loader for the verifier's tests: one name space, and no VM. */
#ifndef TESTS_BYTECODE_HIERARCHY_H
#define TESTS_BYTECODE_HIERARCHY_H

#include "bytecode/intern.h"
#include "bytecode/verify.h"

typedef struct test_loader {
    bc_arena arena;
    /* Absent for an unknown class. The bytes must live as long as the arena. */
    bc_bytes (*find)(struct test_loader *loader, const char *name);
    const void *context;
    bc_intern_table names;
    struct test_class **classes;
    uint32_t requests; /* made by the verifier */
} test_loader;

/* A `find` that knows a few classes of java.base in outline. */
bc_bytes find_outline(test_loader *loader, const char *name);

/* BC_LOAD_ERROR also when the superclass is unknown. */
bool verify_with(test_loader *loader, const bc_class *class, bc_error *error);

#endif
