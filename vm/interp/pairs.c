#include "vm/interp/pairs.h"

#define AS_LEADER_ENTRY(name) [OP_##name] = LEADER_##name,
static const uint8_t leaders[OP_COUNT] = {VM_LEADERS(AS_LEADER_ENTRY)};
#define AS_LEADER_OP(name) [LEADER_##name] = OP_##name,
static const vm_op leader_ops[LEADER_LIMIT] = {VM_LEADERS(AS_LEADER_OP)};
#define AS_FOLLOWER_ENTRY(unused, name) [OP_##name] = FOLLOWER_##name,
static const uint8_t followers[OP_COUNT] = {VM_FOLLOWERS(AS_FOLLOWER_ENTRY, _)};

const void *pair_handlers[LEADER_LIMIT][FOLLOWER_LIMIT];

uint8_t follower_of(vm_op op, bool may_free_early)
{
    return may_free_early && op >= OP_call_static_0 ? NOT_A_FOLLOWER : followers[op];
}

const void *handler_before(vm_op op, uint8_t follower)
{
    return leaders[op] && follower ? pair_handlers[leaders[op]][follower] : op_handlers[op].handler;
}

void pair_with(vm_word *instruction, uint8_t follower)
{
    const void *handler = __atomic_load_n(&instruction->handler, __ATOMIC_ACQUIRE);
    for (unsigned leader = 1; follower && leader < LEADER_LIMIT; leader++)
        if (handler == op_handlers[leader_ops[leader]].handler) /* a plain store could undo OP_free_early */
            __atomic_compare_exchange_n(&instruction->handler, &handler, pair_handlers[leader][follower],
                                        false, __ATOMIC_RELEASE, __ATOMIC_RELAXED);
}
