/* From a graph to machine code. None of this touches the heap. */
#ifndef VM_COMPILER_BACKEND_GENERATE_H
#define VM_COMPILER_BACKEND_GENERATE_H

#include "vm/compiler/ir/ir.h"
#include "vm/compiler/runtime/compiled_code.h"
#include <ucontext.h>

typedef struct {
    gc_object **slot;
    gc_object *fixed; /* the object, if it never moves */
} constant_object_place;

typedef struct {
    compiled_code *code; /* from the C heap, complete but for its address */
    struct assembler *assembler;
    bool is_too_large;
} generated_code;

bool machine_is_supported(void);
bool machine_make_stubs(void);
/* For the handler of SIGBUS. False, having changed nothing, unless compiled code made the access. */
bool compiler_recover_from_fault(ucontext_t *interrupted);

generated_code generate_code(ir_graph *graph, const constant_object_place *objects);
/* The bytes to put at code->start. */
const uint8_t *link_code(const generated_code *generated);
void print_code(const ir_graph *graph, const compiled_code *code);

#endif
