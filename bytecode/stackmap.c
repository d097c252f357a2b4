/* Decodes the compressed frames of a StackMapTable into one form. */
#include "bytecode/stackmap.h"

bc_stack_map bc_stack_map_open(const bc_class *class, const bc_code *code, bc_guard *guard)
{
    bc_stack_map map = {.pc = -1};
    bc_bytes table = bc_attribute_find(class, code->attributes, "StackMapTable");
    if (table.length > 0) {
        map.in = bc_reader_of(table, guard, "StackMapTable");
        map.remaining = bc_read_u16(&map.in);
    }
    return map;
}

static bc_items read_items(bc_reader *in, uint32_t count)
{
    bc_items items = {(uint16_t)count, in->at};
    for (; count > 0; count--) {
        uint8_t tag = bc_read_u8(in);
        BC_REQUIRE(in->guard, tag < BC_ITEM_COUNT, "Unknown type %u in a stack map frame", tag);
        bc_read(in, tag >= BC_ITEM_OBJECT ? 2 : 0);
    }
    return items;
}

bool bc_stack_map_next(bc_stack_map *map)
{
    bc_reader *in = &map->in;
    if (map->remaining == 0) {
        bc_read_end(in);
        return false;
    }
    map->remaining--;
    uint32_t kind = bc_read_u8(in);
    BC_REQUIRE(in->guard, kind < BC_FRAME_RESERVED || kind >= BC_FRAME_ONE_ITEM_FAR,
               "Unknown stack map frame kind %u", kind);
    map->pc += 1 + (int32_t)(kind < BC_FRAME_RESERVED ? kind % BC_FRAME_ONE_ITEM : bc_read_u16(in));
    map->pc = map->pc > UINT16_MAX ? UINT16_MAX : map->pc; /* beyond any code, and safe from overflow */
    map->is_full = kind == BC_FRAME_FULL;
    map->chopped = kind > BC_FRAME_ONE_ITEM_FAR && kind < BC_FRAME_SAME_FAR ? BC_FRAME_SAME_FAR - kind : 0;
    if (map->is_full) {
        map->locals = read_items(in, bc_read_u16(in));
        map->stack = read_items(in, bc_read_u16(in));
    } else {
        map->locals = read_items(in, kind > BC_FRAME_SAME_FAR ? kind - BC_FRAME_SAME_FAR : 0);
        map->stack = read_items(in, kind >= BC_FRAME_ONE_ITEM && kind <= BC_FRAME_ONE_ITEM_FAR);
    }
    return true;
}

bc_item bc_item_next(bc_items *items)
{
    bc_item item = {items->first[0], 0};
    if (item.tag >= BC_ITEM_OBJECT)
        item.operand = bc_u16(items->first + 1);
    *items = (bc_items){items->count - 1, items->first + (item.tag >= BC_ITEM_OBJECT ? 3 : 1)};
    return item;
}
