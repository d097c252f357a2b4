/* Reads a StackMapTable (JVMS 4.7.4) one frame at a time, without interpreting it. */
#ifndef BYTECODE_STACKMAP_H
#define BYTECODE_STACKMAP_H

#include "bytecode/guard.h"

typedef enum {
    BC_ITEM_TOP,
    BC_ITEM_INTEGER,
    BC_ITEM_FLOAT,
    BC_ITEM_DOUBLE,
    BC_ITEM_LONG,
    BC_ITEM_NULL,
    BC_ITEM_UNINITIALIZED_THIS,
    BC_ITEM_OBJECT,        /* followed by a class constant */
    BC_ITEM_UNINITIALIZED, /* followed by the offset of a `new` */
    BC_ITEM_COUNT
} bc_item_tag;

/* The first value of each kind of frame's first byte. */
enum {
    BC_FRAME_SAME = 0,
    BC_FRAME_ONE_ITEM = 64,
    BC_FRAME_RESERVED = 128,
    BC_FRAME_ONE_ITEM_FAR = 247,
    BC_FRAME_SAME_FAR = 251, /* three below it chop locals, three above it append them */
    BC_FRAME_FULL = 255,
};

/* Take the items off with bc_item_next. A long or double is one item. */
typedef struct {
    uint16_t count;
    const uint8_t *first;
} bc_items;

typedef struct {
    bc_item_tag tag;
    uint16_t operand;
} bc_item;

typedef struct {
    bc_reader in;
    uint32_t remaining;
    /* The frame last read. Its locals are the previous frame's, unless it is full, less those chopped, and
     * then those listed. */
    int32_t pc;
    bool is_full;
    uint32_t chopped;
    bc_items locals, stack;
} bc_stack_map;

/* A method without the attribute has no frames. */
bc_stack_map bc_stack_map_open(const bc_class *class, const bc_code *code, bc_guard *guard);
bool bc_stack_map_next(bc_stack_map *map);
bc_item bc_item_next(bc_items *items);

#endif
