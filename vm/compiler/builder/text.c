/* The intrinsics of strings and builders. Most deal with Latin-1 alone, and leave the rest to the method. */
#include "vm/compiler/builder/intrinsics.h"
#include "vm/objects/chars.h"
#include "vm/objects/object.h"
#include "vm/objects/steps.h"

#define BYTES(array) ARRAY_ELEMENTS(uint8_t, array)

typedef struct {
    ir_node *bytes, *is_wide;
} text;

/* An object that Unsafe made may have no bytes. */
static text text_in(builder *b, ir_node *object, const vm_field *value, const vm_field *coder)
{
    ir_node *bytes = load_field(b, value, object);
    guard(b, compare(IR_NE, bytes, null_constant(b)), FAILED_CHECK);
    return (text){bytes, load_field(b, coder, object)};
}

#define TEXT_OF(class, object) text_in(b, object, KNOWN_FIELD(class, "value"), KNOWN_FIELD(class, "coder"))

static ir_node *capacity_of(builder *b, text chars)
{
    return arithmetic(b, IR_ishr, array_length(b, chars.bytes), chars.is_wide);
}

static ir_access wide_char_access(void)
{
    ir_access access = element_access('B');
    access.type = 'C';
    access.shift = 1;
    access.is_pinned = true;
    return access;
}

static ir_node *expect_latin1(builder *b, text chars, path **others)
{
    expect(b, compare(IR_EQ, chars.is_wide, int_constant(b, 0)), others);
    return chars.bytes;
}

static bool give_char(builder *b, call_site *call, text chars, ir_node *index)
{
    path *wide = NULL;
    expect_latin1(b, chars, &wide);
    guard(b, compare(IR_BELOW, index, array_length(b, chars.bytes)), FAILED_CHECK);
    give(
        b, call,
        arithmetic(b, IR_iand, load(b, element_access('B'), chars.bytes, index), int_constant(b, UINT8_MAX)));
    if (!wide)
        return true;
    resume(b, wide);
    guard(b, compare(IR_BELOW, index, capacity_of(b, chars)), FAILED_CHECK);
    return give(b, call, load(b, wide_char_access(), chars.bytes, index));
}

INTRINSIC(string_length)
{
    return !has_failed(b, FAILED_CHECK) && give(b, call, capacity_of(b, TEXT_OF(JAVA_STRING, a[0])));
}

INTRINSIC(string_char_at)
{
    return !has_failed(b, FAILED_CHECK) && give_char(b, call, TEXT_OF(JAVA_STRING, a[0]), a[1]);
}

INTRINSIC(string_hash)
{
    path *others = NULL;
    ir_node *hash = load_field(b, KNOWN_FIELD(JAVA_STRING, "hash"), a[0]);
    branch(b, compare(IR_NE, hash, int_constant(b, 0)), 0.98, &others);
    return give_or_call(b, call, hash, others, target);
}

INTRINSIC(builder_char_at)
{
    if (has_failed(b, FAILED_CHECK))
        return false;
    guard(b, compare(IR_BELOW, a[1], load_field(b, KNOWN_FIELD(JAVA_BUILDER, "count"), a[0])), FAILED_CHECK);
    return give_char(b, call, TEXT_OF(JAVA_BUILDER, a[0]), a[1]);
}

INTRINSIC(append_char)
{
    if (has_failed(b, FAILED_CHECK))
        return false;
    const vm_field *count_field = KNOWN_FIELD(JAVA_BUILDER, "count");
    text chars = TEXT_OF(JAVA_BUILDER, a[0]);
    ir_node *count = load_field(b, count_field, a[0]);
    ir_node *high_bits =
        arithmetic(b, IR_ior, chars.is_wide, arithmetic(b, IR_iushr, a[1], int_constant(b, 8)));
    ir_node *next = arithmetic(b, IR_iadd, count, int_constant(b, 1));
    path *wide = NULL, *others = NULL;
    expect(b, compare(IR_EQ, high_bits, int_constant(b, 0)), &wide);
    branch(b, compare(IR_BELOW, count, array_length(b, chars.bytes)), 0.98, &others);
    store(b, element_access('B'), chars.bytes, count, a[1]);
    store_field(b, count_field, a[0], next);
    if (wide) {
        give(b, call, a[0]);
        resume(b, wide);
        branch(b, compare(IR_NE, chars.is_wide, int_constant(b, 0)), 0.98, &others);
        branch(b, compare(IR_BELOW, count, capacity_of(b, chars)), 0.98, &others);
        store(b, wide_char_access(), chars.bytes, count, a[1]);
        store_field(b, count_field, a[0], next);
    }
    return give_or_call_writer(b, call, a[0], others, target);
}

/* The library has checked the bounds of these two. */
INTRINSIC(get_wide_char)
{
    return give(b, call, load(b, wide_char_access(), a[0], a[1]));
}

INTRINSIC(put_wide_char)
{
    store(b, wide_char_access(), a[0], a[1], a[2]);
    return give(b, call, NULL);
}

/* ---- Runs of characters ---- */

static int32_t have_same_bytes(gc_object *x, gc_object *y, uint32_t count)
{
    return bytes_equal(BYTES(x), BYTES(y), count);
}

/* The odds are guesses, so the paths are joined here, and the caller's own profile decides what follows. */
INTRINSIC(string_equals)
{
    path *distinct = NULL, *unequal = NULL, *others = NULL;
    branch(b, compare(IR_EQ, a[0], a[1]), 0.3, &distinct);
    if (!distinct || !is_worth_expanding(b))
        return give_or_call(b, call, int_constant(b, 1), distinct, target);
    call_site inner = *call;
    inner.returns = NULL;
    give(b, &inner, int_constant(b, 1));
    resume(b, distinct);
    branch(b, class_test(IR_HAS_CLASS, a[1], vm.string_class), 0.99, &unequal);
    text x = TEXT_OF(JAVA_STRING, a[0]), y = TEXT_OF(JAVA_STRING, a[1]);
    ir_node *length = array_length(b, x.bytes);
    branch(b, compare(IR_EQ, length, array_length(b, y.bytes)), 0.6, &unequal);
    branch(b, compare(IR_EQ, x.is_wide, y.is_wide), 0.99, &unequal);
    expect(b, compare(IR_LE, length, int_constant(b, STEP_LENGTH)), &others);
    give_or_call(b, &inner, call_leaf_reader(b, have_same_bytes, IR_INT, IR_INPUTS(x.bytes, y.bytes, length)),
                 others, target);
    if (unequal) {
        join(b, unequal);
        give(b, &inner, int_constant(b, 0));
    }
    return give(b, call, join(b, inner.returns));
}

ir_node *latin1_of_string(builder *b, ir_node *string, path **others)
{
    expect_object(b, string, others);
    return expect_latin1(b, TEXT_OF(JAVA_STRING, string), others);
}

position end_of_latin1_builder(builder *b, ir_node *object, path **others)
{
    ir_node *bytes = expect_latin1(b, TEXT_OF(JAVA_BUILDER, object), others);
    return (position){bytes, load_field(b, KNOWN_FIELD(JAVA_BUILDER, "count"), object)};
}

static int32_t compare_latin1(gc_object *x, gc_object *y, uint32_t count)
{
    return chars_difference((vm_chars){BYTES(x), count, false}, (vm_chars){BYTES(y), count, false})
               ?: (int32_t)(gc_array_length(x) - gc_array_length(y));
}

INTRINSIC(string_compare)
{
    if (!is_worth_expanding(b))
        return call_reader(b, call, target);
    path *others = NULL;
    expect(b, class_test(IR_HAS_CLASS, a[1], vm.string_class), &others);
    ir_node *x = latin1_of_string(b, a[0], &others), *y = latin1_of_string(b, a[1], &others);
    ir_node *count = pure(b, IR_min, IR_INT, array_length(b, x), array_length(b, y));
    expect(b, compare(IR_LE, count, int_constant(b, STEP_LENGTH)), &others);
    return give_or_call(b, call, call_leaf_reader(b, compare_latin1, IR_INT, IR_INPUTS(x, y, count)), others,
                        target);
}

ir_node *string_of_latin1(builder *b, ir_node *bytes)
{
    ir_node *string = allocate(b, vm.string_class, NULL);
    store_field(b, KNOWN_FIELD(JAVA_STRING, "value"), string, bytes);
    store_field(b, KNOWN_FIELD(JAVA_STRING, "coder"), string, int_constant(b, 0));
    return string;
}

static ir_node *new_latin1(builder *b, position from, ir_node *count)
{
    ir_node *bytes = allocate(b, vm.primitive_arrays['B'], count);
    copy_elements(b, 'B', from, (position){bytes, int_constant(b, 0)}, count);
    return string_of_latin1(b, bytes);
}

/* Java gives an existing string for an empty or whole result. */
INTRINSIC(substring)
{
    if (!is_worth_expanding(b))
        return false;
    path *others = NULL;
    position from = {latin1_of_string(b, a[0], &others), a[1]};
    ir_node *length = array_length(b, from.array);
    ir_node *count = arithmetic(b, IR_isub, call->count == 3 ? a[2] : length, from.index);
    expect(b, has_room(b, from, from, count), &others);
    branch(b, compare(IR_NE, count, int_constant(b, 0)), 0.97, &others);
    branch(b, compare(IR_NE, count, length), 0.95, &others);
    return give_or_call_writer(b, call, new_latin1(b, from, count), others, target);
}

INTRINSIC(builder_to_string)
{
    if (!is_worth_expanding(b))
        return false;
    path *others = NULL;
    position end = end_of_latin1_builder(b, a[0], &others), from = {end.array, int_constant(b, 0)};
    ir_node *count = end.index;
    expect(b, has_room(b, from, from, count), &others);
    expect(b, compare(IR_NE, count, int_constant(b, 0)), &others);
    return give_or_call_writer(b, call, new_latin1(b, from, count), others, target);
}

/* Each of these says whether every character fitted. */
static int32_t widen(gc_object *from, uint32_t from_index, gc_object *to, uint32_t to_index, uint32_t count)
{
    chars_widen(BYTES(from) + from_index, (uint8_t *)(ARRAY_ELEMENTS(uint16_t, to) + to_index), count);
    return true;
}

static int32_t narrow_all(gc_object *from, uint32_t from_index, gc_object *to, uint32_t to_index,
                          uint32_t count)
{
    vm_chars chars = {(uint8_t *)(ARRAY_ELEMENTS(uint16_t, from) + from_index), count, true};
    if (chars_count_up_to(chars, UINT8_MAX) < count)
        return false;
    chars_narrow(chars.bytes, BYTES(to) + to_index, count);
    return true;
}

/* inflate and compress: (from, index, to, index, count), between a byte[] and a char[]. */
INTRINSIC(change_width)
{
    if (!is_worth_expanding(b))
        return false;
    path *others = NULL;
    bool widens = call->result_type == IR_VOID;
    expect_object(b, a[0], &others);
    expect_object(b, a[2], &others);
    expect(b, has_room(b, (position){a[0], a[1]}, (position){a[2], a[3]}, a[4]), &others);
    ir_node *has_fitted = call_leaf_writer(b, widens ? widen : narrow_all,
                                           element_access(widens ? 'C' : 'B').alias, IR_INT, call->count, a);
    if (!widens)
        expect(b, compare(IR_NE, has_fitted, int_constant(b, 0)), &others);
    return give_or_call_writer(b, call, widens ? NULL : a[4], others, target);
}
