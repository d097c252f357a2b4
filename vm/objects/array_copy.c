#include "vm/objects/array_copy.h"
#include "vm/objects/object.h"
#include "vm/objects/steps.h"

static bool fits(vm_array_position at, int32_t count)
{
    return at.index >= 0 && (int64_t)at.index + count <= gc_array_length(at.array);
}

/* Other threads must never see half of an element. memmove promises nothing, but glibc's, given aligned
 * addresses and a whole number of elements, moves nothing narrower than one. */
static bool copy_primitives(const gc_layout *layout, vm_array_position from, vm_array_position to,
                            size_t count)
{
    size_t size = layout->element_bytes;
    memmove((char *)gc_array_elements(layout, to.array) + to.index * size,
            (char *)gc_array_elements(layout, from.array) + from.index * size, count * size);
    return true;
}

static gc_ref *slots_at(vm_array_position at)
{
    return ARRAY_ELEMENTS(gc_ref, at.array) + at.index;
}

static bool copy_references(gc_mutator *mutator, vm_array_position from, vm_array_position to, size_t count)
{
    gc_copy_references(mutator, slots_at(to), slots_at(from), count);
    return true;
}

/* Out of line, so that the usual copy saves no registers. */
__attribute__((noinline)) static bool copy_between_classes(gc_mutator *mutator, vm_array_position from,
                                                           vm_array_position to, int32_t count)
{
    vm_class *source = class_of(from.array)->component, *target = class_of(to.array)->component;
    if (!source || !target || class_is_primitive(source) || class_is_primitive(target) ||
        !fits(from, count) || !fits(to, count))
        return false;
    if (class_is_subtype(source, target))
        return copy_references(mutator, from, to, (size_t)count);
    for (int32_t i = 0; i < count; i++) {
        gc_object *element = gc_load(slots_at(from) + i);
        if (element && !class_is_subtype(class_of(element), target))
            return false;
        gc_store(mutator, slots_at(to) + i, element);
    }
    return true;
}

bool array_try_copy(vm_thread *thread, vm_array_position from, vm_array_position to, int32_t count)
{
    if (!from.array || !to.array || (uint32_t)count > STEP_LENGTH)
        return false;
    if (gc_object_layout_id(from.array) != gc_object_layout_id(to.array))
        return copy_between_classes(thread->mutator, from, to, count);
    const vm_class *class = class_of(from.array);
    if (!class->component || !fits(from, count) || !fits(to, count))
        return false;
    return class_is_primitive(class->component) ? copy_primitives(class->layout, from, to, (size_t)count)
                                                : copy_references(thread->mutator, from, to, (size_t)count);
}

/* ---- Why a copy failed, in HotSpot's words and order. Each refuse_ function is true if it threw. ---- */

#define BAD_INDEX "ArrayIndexOutOfBoundsException"
#define BAD_TYPE "ArrayStoreException"
#define TYPE_MISMATCH "arraycopy: type mismatch: can not copy %s[] into %s[]"

static const char *element_kind(const gc_object *array)
{
    const vm_class *component = class_of(array)->component;
    return class_is_primitive(component) ? component->name : "object array";
}

static bool refuse_non_array(vm_thread *thread, const char *role, const gc_object *object)
{
    if (class_of(object)->component)
        return false;
    AUTO_FREE char *name = class_java_name(class_of(object));
    throw_new(thread, BAD_TYPE, "arraycopy: %s type %s is not an array", role, name);
    return true;
}

static bool refuse_index(vm_thread *thread, const char *role, const gc_object *array, int64_t index,
                         bool is_bad)
{
    if (is_bad)
        throw_new(thread, BAD_INDEX, "arraycopy: %s index %ld out of bounds for %s[%u]", role, index,
                  element_kind(array), gc_array_length(array));
    return is_bad;
}

static bool refuse_range(vm_thread *thread, vm_array_position from, vm_array_position to, int64_t count)
{
    if (refuse_index(thread, "source", from.array, from.index, from.index < 0) ||
        refuse_index(thread, "destination", to.array, to.index, to.index < 0))
        return true;
    if (count < 0) {
        throw_new(thread, BAD_INDEX, "arraycopy: length %ld is negative", count);
        return true;
    }
    return refuse_index(thread, "last source", from.array, from.index + count, !fits(from, count)) ||
           refuse_index(thread, "last destination", to.array, to.index + count, !fits(to, count));
}

static void refuse_element(vm_thread *thread, const vm_class *source, vm_class *target)
{
    AUTO_FREE char *source_name = class_java_name(source);
    AUTO_FREE char *target_name = class_java_name(target);
    if (class_is_subtype(target, source))
        throw_new(thread, BAD_TYPE,
                  "arraycopy: element type mismatch: can not cast one of the elements of %s[] to the type of "
                  "the destination array, %s",
                  source_name, target_name);
    else
        throw_new(thread, BAD_TYPE, TYPE_MISMATCH, source_name, target_name);
}

/* False if an element does not fit the target. An array's own elements always do. */
static bool copy_in_steps(vm_thread *thread, vm_array_position from, vm_array_position to, int32_t count)
{
    GC_SCOPE(thread->mutator);
    gc_handle source = gc_hold(thread->mutator, from.array), target = gc_hold(thread->mutator, to.array);
    bool is_backward = from.array == to.array && from.index < to.index;
    FOR_EACH_STEP(step, thread, (size_t)count) {
        int32_t start = (int32_t)(is_backward ? step.left : step.start);
        if (!array_try_copy(thread, (vm_array_position){*source, from.index + start},
                            (vm_array_position){*target, to.index + start}, (int32_t)step.count))
            return false;
    }
    return true;
}

void array_copy(vm_thread *thread, vm_array_position from, vm_array_position to, int32_t count)
{
    if (!from.array || !to.array) {
        throw_null_pointer(thread);
        return;
    }
    if (refuse_non_array(thread, "source", from.array) || refuse_non_array(thread, "destination", to.array))
        return;
    vm_class *source = class_of(from.array)->component, *target = class_of(to.array)->component;
    if (source->type != target->type)
        throw_new(thread, BAD_TYPE, TYPE_MISMATCH, element_kind(from.array), element_kind(to.array));
    else if (!refuse_range(thread, from, to, count) && !copy_in_steps(thread, from, to, count))
        refuse_element(thread, source, target);
}

/* ---- To and from memory outside the heap ---- */

void array_read(vm_thread *thread, gc_handle array, size_t start, size_t count, void *out)
{
    const gc_layout *layout = class_of(*array)->layout;
    size_t size = layout->element_bytes;
    FOR_EACH_STEP(step, thread, count)
        memcpy((char *)out + step.start * size,
               (char *)gc_array_elements(layout, *array) + (start + step.start) * size, step.count * size);
}

void array_write(vm_thread *thread, gc_handle array, size_t start, size_t count, const void *in)
{
    const gc_layout *layout = class_of(*array)->layout;
    size_t size = layout->element_bytes;
    FOR_EACH_STEP(step, thread, count)
        memcpy((char *)gc_array_elements(layout, *array) + (start + step.start) * size,
               (const char *)in + step.start * size, step.count * size);
}
