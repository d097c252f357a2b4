/* What the builder needs to know of a method before it walks it: its blocks and loops, which locals are live,
 * and what the interpreter has seen there. */
#ifndef VM_COMPILER_BUILDER_PLAN_H
#define VM_COMPILER_BUILDER_PLAN_H

#include "vm/compiler/ir/order.h"
#include "vm/interp/correspondence.h"

typedef struct {
    uint32_t first, end; /* instructions */
    double trips;        /* in a loop's header: times round for each time in */
    uint64_t *assigned;  /* in a loop's header: the locals that the loop writes */
} plan_block;

typedef struct method_plan {
    struct method_plan *next;
    vm_method *method;
    const bc_flow *flow;
    vm_correspondence code;
    uint32_t local_count, local_words;

    uint32_t block_count, order_count;
    plan_block *blocks;
    uint32_t *block_of; /* by instruction */
    order_vertex *vertices;
    const uint32_t *order;
    uint64_t *live;       /* before each instruction */
    uint8_t *lock_counts; /* likewise, the synchronized blocks that it is in; NULL if there are none */
} method_plan;

/* NULL for a method that is left to the interpreter. */
method_plan *plan_method(bc_arena *arena, vm_thread *thread, vm_method *method);
/* The locals that a later instruction may read with this opcode, or with any if it is 0, for each
 * instruction. */
uint64_t *plan_liveness(bc_arena *arena, const method_plan *plan, bc_opcode load);
/* How often a branch went to its target of this number, or with PLAN_FELL_THROUGH did not. */
#define PLAN_FELL_THROUGH UINT32_MAX
uint64_t plan_branch_count(const method_plan *plan, uint32_t instruction, uint32_t target_number);
uint64_t plan_branch_total(const method_plan *plan, uint32_t instruction);

static inline bool plan_has_local(const method_plan *plan, const uint64_t *sets, uint32_t index,
                                  uint32_t local)
{
    return sets[(size_t)index * plan->local_words + local / 64] >> local % 64 & 1;
}

#endif
