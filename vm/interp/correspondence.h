/* Which words and slots of a method's threaded code stand for its bytecode. The compiler reads profiles by
 * this, and rebuilds frames. It is not stored: translation is deterministic, so a dry run finds it again. */
#ifndef VM_INTERP_CORRESPONDENCE_H
#define VM_INTERP_CORRESPONDENCE_H

#include "bytecode/frames.h"
#include "vm/code/code.h"

/* An instruction that may throw, a conditional branch or a switch, as translated. The test of a loop is
 * translated twice, the second time with its branch negated. */
typedef struct vm_copy {
    const vm_word *words;
    bool is_negated;
    struct vm_copy *next;
} vm_copy;

typedef struct {
    const bc_flow *flow;
    const bc_frames *frames;
    const uint32_t *labels; /* by instruction: the word where its block begins, if it starts one */
    vm_copy *const *copies; /* by instruction; the original is first */
    const uint16_t *local_slots;
    uint32_t lock_word; /* where a synchronized method takes its monitor */
    uint16_t lock_slot, first_home;
} vm_correspondence;

/* For a method that has been translated. Never collects. */
vm_correspondence method_correspondence(bc_arena *arena, vm_thread *thread, vm_method *method);

#endif
