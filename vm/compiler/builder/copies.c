/* Copying arrays whose type is known. The checks and the allocation are nodes, which leaves C only the move.
 */
#include "vm/compiler/builder/intrinsics.h"
#include "vm/objects/object.h"
#include "vm/objects/steps.h"
#include <string.h>

/* As in objects/array_copy.c, memmove splits no element. */
#define DEFINE_MOVE(type)                                                                           \
    static void move_##type(gc_object *to, uint32_t to_index, gc_object *from, uint32_t from_index, \
                            uint32_t count)                                                         \
    {                                                                                               \
        memmove(ARRAY_ELEMENTS(type, to) + to_index, ARRAY_ELEMENTS(type, from) + from_index,       \
                count * sizeof(type));                                                              \
    }
DEFINE_MOVE(uint8_t)
DEFINE_MOVE(uint16_t)
DEFINE_MOVE(uint32_t)
DEFINE_MOVE(uint64_t)

static void move_references(gc_object *to, uint32_t to_index, gc_object *from, uint32_t from_index,
                            uint32_t count, vm_thread *thread)
{
    enum {
        MOST_MOVED = 256
    }; /* memmove uses vectors for so few, and never an instruction that moves bytes */
    if ((uintptr_t)to < thread->mutator->barrier.floor && count <= MOST_MOVED)
        move_uint32_t(to, to_index, from, from_index, count);
    else
        gc_copy_references(thread->mutator, ARRAY_ELEMENTS(gc_ref, to) + to_index,
                           ARRAY_ELEMENTS(gc_ref, from) + from_index, count);
}

void copy_elements(builder *b, char type, position from, position to, ir_node *count)
{
    static const void *const moves[] = {move_uint8_t, move_uint16_t, move_uint32_t, move_uint64_t};
    ir_access access = element_access(type == 'Z' ? 'B' : type);
    if (type == 'L')
        call_leaf_writer(b, move_references, access.alias, IR_VOID,
                         IR_INPUTS(to.array, to.index, from.array, from.index, count,
                                   pure(b, IR_thread, IR_LONG, NULL, NULL)));
    else
        call_leaf_writer(b, moves[access.shift], access.alias, IR_VOID,
                         IR_INPUTS(to.array, to.index, from.array, from.index, count));
}

/* Negative if the count does not fit, given that it is not negative itself. A difference overflows only if an
 * earlier term is negative. */
static ir_node *margin_at(builder *b, position at, ir_node *count)
{
    ir_node *last_start = arithmetic(b, IR_isub, array_length(b, at.array), count);
    return arithmetic(b, IR_ior, arithmetic(b, IR_ior, at.index, last_start),
                      arithmetic(b, IR_isub, last_start, at.index));
}

condition has_room(builder *b, position from, position to, ir_node *count)
{
    ir_node *margins =
        arithmetic(b, IR_ior, count, arithmetic(b, IR_isub, int_constant(b, STEP_LENGTH), count));
    margins = arithmetic(b, IR_ior, margins, margin_at(b, from, count));
    return compare(IR_GE, arithmetic(b, IR_ior, margins, margin_at(b, to, count)), int_constant(b, 0));
}

/* Or NULL, if it is not known to be an array. */
static vm_class *array_class_of(builder *b, const ir_node *object)
{
    vm_class *class = facts_of(b, object).class;
    return class && class->component ? class : NULL;
}

INTRINSIC(array_copy)
{
    position from = {a[0], a[1]}, to = {a[2], a[3]};
    vm_class *source = array_class_of(b, from.array), *class = source ?: array_class_of(b, to.array);
    if (!class || !is_worth_expanding(b))
        return false;
    char type = class->component->type;
    path *others = NULL;
    expect_object(b, from.array, &others);
    expect_object(b, to.array, &others);
    if (type != 'L' || !source || exact_class_of(b, to.array) != vm.object_array_class)
        expect(b, compare(IR_EQ, class_address(b, from.array), class_address(b, to.array)), &others);
    expect(b, has_room(b, from, to, a[4]), &others);
    copy_elements(b, type, from, to, a[4]);
    return give_or_call_writer(b, call, NULL, others, target);
}

/* The copy has the array's own class, which is guessed to be the one that it was declared with. */
static bool give_copy(builder *b, call_site *call, vm_method *target, position from, ir_node *end)
{
    vm_class *class = array_class_of(b, from.array);
    if (!class || !class->layout || !is_worth_expanding(b))
        return false;
    path *others = NULL;
    ir_node *zero = int_constant(b, 0);
    expect(b, class_test(IR_HAS_CLASS, from.array, class), &others);
    ir_node *available = array_length(b, from.array);
    end = end ?: available;
    ir_node *length = arithmetic(b, IR_isub, end, from.index);
    expect(b, compare(IR_NOT_BELOW, available, from.index), &others);
    expect(b, compare(IR_GE, end, from.index), &others);
    expect(b, compare(IR_LE, length, int_constant(b, STEP_LENGTH)), &others);
    ir_node *copy = allocate(b, class, length);
    ir_node *count = arithmetic(b, IR_isub, pure(b, IR_min, IR_INT, end, available), from.index);
    copy_elements(b, class->component->type, from, (position){copy, zero}, count);
    return give_or_call_writer(b, call, copy, others, target);
}

/* copyOf(array, length) and copyOfRange(array, start, end) */
INTRINSIC(copy_of)
{
    return give_copy(b, call, target, (position){a[0], call->count == 3 ? a[1] : int_constant(b, 0)},
                     a[call->count - 1]);
}

INTRINSIC(clone)
{
    return give_copy(b, call, target, (position){a[0], int_constant(b, 0)}, NULL);
}
