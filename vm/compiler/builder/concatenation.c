/* Making Latin-1 text from strings, characters and integers. The parts are measured first, so that nothing
 * has been changed when one turns out not to suit. */
#include "vm/compiler/builder/intrinsics.h"
#include "vm/objects/steps.h"
#include "vm/objects/strings.h"
#include <string.h>

enum { MOST_PARTS = 16, ARGUMENT_TAG = 1, CONSTANT_TAG = 2 };

typedef struct {
    char type; /* 'L' for a string's bytes, 'C', 'J', or 0 for the address of a literal */
    ir_node *value, *length;
} part;

static int32_t length_of_number(int64_t number)
{
    uint64_t magnitude = number < 0 ? -(uint64_t)number : (uint64_t)number;
    int32_t length = 1 + (number < 0);
    for (uint64_t power = 10; power <= magnitude; power *= 10)
        length++;
    return length;
}

/* chars_of_number fills its buffer from the end, and touches no more of it than it needs. */
static void put_number(gc_object *array, uint32_t end, int64_t number)
{
    chars_of_number(number, (vm_digits *)(ARRAY_ELEMENTS(uint8_t, array) + end) - 1);
}

static void put_literal(gc_object *array, uint32_t start, const char *literal, uint32_t length)
{
    memcpy(ARRAY_ELEMENTS(uint8_t, array) + start, literal, length);
}

static part number_part(builder *b, ir_node *number)
{
    if (number->type == IR_INT)
        number = arithmetic(b, IR_i2l, number, NULL);
    return (part){'J', number, call_leaf_reader(b, length_of_number, IR_INT, IR_INPUTS(number))};
}

static part literal_part(builder *b, const char *literal, size_t length)
{
    if (length == 1)
        return (part){'C', int_constant(b, *literal), int_constant(b, 1)};
    return (part){0, address_constant(b, literal), int_constant(b, (int32_t)length)};
}

static part argument_part(builder *b, char type, ir_node *argument, path **others)
{
    if (type == 'C') {
        expect(b, compare(IR_BELOW, argument, int_constant(b, UINT8_MAX + 1)), others);
        return (part){'C', argument, int_constant(b, 1)};
    }
    if (type != 'L')
        return number_part(b, argument);
    ir_node *bytes = latin1_of_string(b, argument, others), *length = array_length(b, bytes);
    expect(b, compare(IR_LE, length, int_constant(b, STEP_LENGTH)), others);
    return (part){'L', bytes, length};
}

/* Gives the index after it. */
static ir_node *put_part(builder *b, position to, part next)
{
    ir_access bytes = element_access('B');
    ir_node *end = arithmetic(b, IR_iadd, to.index, next.length);
    if (next.type == 'L')
        copy_elements(b, 'B', (position){next.value, int_constant(b, 0)}, to, next.length);
    else if (next.type == 'C')
        store(b, bytes, to.array, to.index, next.value);
    else if (next.type == 'J')
        call_leaf_writer(b, put_number, bytes.alias, IR_VOID, IR_INPUTS(to.array, end, next.value));
    else
        call_leaf_writer(b, put_literal, bytes.alias, IR_VOID,
                         IR_INPUTS(to.array, to.index, next.value, next.length));
    return end;
}

static ir_node *join_parts(builder *b, const part *parts, uint32_t count)
{
    ir_node *length = int_constant(b, 0);
    for (uint32_t i = 0; i < count; i++)
        length = arithmetic(b, IR_iadd, length, parts[i].length);
    position to = {allocate(b, vm.primitive_arrays['B'], length), int_constant(b, 0)};
    for (uint32_t i = 0; i < count; i++)
        to.index = put_part(b, to, parts[i]);
    return string_of_latin1(b, to.array);
}

INTRINSIC(number_to_string)
{
    return is_worth_expanding(b) && give(b, call, join_parts(b, (part[]){number_part(b, a[0])}, 1));
}

/* Of a string or an integer. */
INTRINSIC(append)
{
    if (!is_worth_expanding(b))
        return false;
    path *others = NULL;
    part more = argument_part(b, target->descriptor[1], a[1], &others);
    position to = end_of_latin1_builder(b, a[0], &others);
    branch(b, has_room(b, to, to, more.length), 0.95, &others);
    store_field(b, KNOWN_FIELD(JAVA_BUILDER, "count"), a[0], put_part(b, to, more));
    return give_or_call_writer(b, call, a[0], others, target);
}

/* ---- Call sites ---- */

/* NULL unless invoke/concatenation.c has linked the site, and so found that the recipe fits the arguments. No
 * other site has a target without a source. */
static const char *recipe_of(const builder *b, bc_member_ref site, const vm_method *target)
{
    const vm_class *caller = method_of(b)->owner;
    if (target->source || target->owner != caller)
        return NULL;
    uint16_t first = bc_u16(bc_bootstrap_at(caller->file, site.class_index).arguments);
    return class_utf8(caller, bc_constant_at(caller->file, first).first);
}

static bool is_simple(const char *recipe, const char *descriptor)
{
    uint32_t most_parts = 1;
    for (; *recipe; recipe++)
        if (*recipe == CONSTANT_TAG || (uint8_t)*recipe > INT8_MAX)
            return false;
    FOR_EACH_PARAMETER(type, descriptor) {
        if (!strchr("BCSIJ", *type) && strncmp(type, "L" JAVA_STRING ";", strlen("L" JAVA_STRING ";")) != 0)
            return false;
        most_parts += 2;
    }
    return most_parts <= MOST_PARTS;
}

bool build_concatenation(builder *b, call_site *call, bc_member_ref site, vm_method *target)
{
    const char *recipe = recipe_of(b, site, target), *type = site.descriptor.chars + 1;
    if (!recipe || !is_simple(recipe, site.descriptor.chars) || !is_worth_expanding(b))
        return false;
    part parts[MOST_PARTS];
    uint32_t count = 0;
    path *others = NULL;
    for (ir_node **argument = call->arguments; *recipe;) {
        size_t length = strcspn(recipe, (const char[]){ARGUMENT_TAG, 0});
        if (length) {
            parts[count++] = literal_part(b, recipe, length);
            recipe += length;
        } else {
            parts[count++] = argument_part(b, *type, *argument++, &others);
            type = bc_descriptor_skip(type);
            recipe++;
        }
    }
    return give_or_call_writer(b, call, join_parts(b, parts, count), others, target);
}
