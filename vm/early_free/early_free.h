/* Freeing objects where the escape analysis has proved them dead (docs/early-free.md).
 *
 * Code is translated without frees. Once an allocation site is hot it is analysed, and if the proof holds,
 * its instruction and those where its objects die become OP_free_early, in place. Frames keep their layout
 * and their reference maps, so those already running are not disturbed. */
#ifndef VM_EARLY_FREE_EARLY_FREE_H
#define VM_EARLY_FREE_EARLY_FREE_H

#include "vm/code/code.h"

/* Whether sites are analysed when they first run. Until then they must take the slow path. */
static inline bool early_free_is_eager(void)
{
    return vm.options.early_free && (vm.options.print_escape_analysis || vm.options.gc.verify);
}

static inline vm_op op_for_new_array(void)
{
    return early_free_is_eager() ? OP_new_array_slowly : OP_new_array;
}

/* For an allocation's slow path, which is taken about once per buffer and so measures how hot the site is.
 * True if the instruction has changed and should be run again. Never collects. */
bool early_free_sample(vm_method *method, const vm_word *pc, size_t size_bytes);

/* False until it has first run, and while a class that it needs is being initialised. */
bool instruction_is_linked(const vm_method *method, const vm_word *pc);
/* Sets the handler of an instruction that threads may be running. A free before it stays in place. */
void instruction_set_handler(const vm_method *method, const vm_word *pc, const void *handler);

#endif
