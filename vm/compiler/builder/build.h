/* From bytecode to a graph. See builder.h. */
#ifndef VM_COMPILER_BUILDER_BUILD_H
#define VM_COMPILER_BUILDER_BUILD_H

#include "vm/compiler/ir/ir.h"

/* From the method's start if `loop_word` is 0, else from that word of its threaded code, where a loop begins.
 * A cautious graph makes no guesses. False if the method cannot be compiled. May collect. */
bool build_graph(ir_graph *graph, vm_thread *thread, uint32_t loop_word, bool is_cautious);

#endif
