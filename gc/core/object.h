/* One object: the collector's bits of its header, its size and its slots.
 *
 * A forwarded object keeps the low half of its header and its length, so it can still be measured and
 * stepped over. Its new address takes the place of the hash. */
#ifndef GC_CORE_OBJECT_H
#define GC_CORE_OBJECT_H

#include "gc/core/layout.h"

#define GC_HEADER_FORWARDED (UINT64_C(1) << 2)
#define GC_HEADER_AGE_SHIFT 3
#define GC_HEADER_PINNED (UINT64_C(1) << 7)
#define GC_HEADER_HASH_SAVED (UINT64_C(1) << 8) /* only while the compactor slides it */
#define GC_MAX_AGE (GC_AGES - 1)
#define GC_POISON 0xdb /* fills freed memory under `verify`; as a header it names no layout in use */
#define GC_POISONED_HEADER (GC_POISON * UINT64_C(0x0101010101010101))

#define GC_UNROOTED \
    "has been freed or moved. Was it kept across a call that may collect, with no root or handle?"

/* What to do with each kind of slot, where speed matters less than saying it once. */
struct gc_visitor {
    void (*root)(gc_visitor *visitor, gc_object **slot); /* *slot is not NULL */
    void (*reference)(gc_visitor *visitor, gc_ref *slot);
    void (*interior)(gc_visitor *visitor, void **slot);
    bool (*stack)(gc_visitor *visitor, size_t bytes); /* answers gc_visit_stack; may be NULL */
    bool ignores_weak_roots;
};

GC_INLINE unsigned gc_header_age(uint64_t header)
{
    return header >> GC_HEADER_AGE_SHIFT & GC_MAX_AGE;
}

/* Needs `verify`. Released memory reads as zero. */
GC_INLINE bool gc_looks_freed(const gc_object *object)
{
    return gc_peek(&object->header) == GC_POISONED_HEADER || gc_object_layout_id(object) == 0;
}

GC_INLINE uint64_t gc_header_forward(uint64_t header, const gc_object *to)
{
    return (uint32_t)header | GC_HEADER_FORWARDED | (uint64_t)gc_encode(to) << 32;
}

GC_INLINE gc_object *gc_header_forwardee(uint64_t header)
{
    return gc_decode((gc_ref)(header >> 32));
}

GC_INLINE const gc_descriptor *gc_header_descriptor(const gc_descriptor *descriptors, uint64_t header)
{
    return &descriptors[(uint32_t)header >> GC_HEADER_LAYOUT_SHIFT];
}

GC_INLINE const gc_descriptor *gc_descriptor_of(const gc_layouts *layouts, const gc_object *object)
{
    return &layouts->descriptors[gc_object_layout_id(object)];
}

GC_INLINE const gc_full_layout *gc_layout_of(const gc_layouts *layouts, const gc_object *object)
{
    return layouts->full[gc_object_layout_id(object)];
}

GC_INLINE size_t gc_descriptor_size(const gc_descriptor *descriptor, const gc_object *object)
{
    if (descriptor->elements_at == 0)
        return descriptor->bytes;
    return gc_align_up(descriptor->elements_at + (size_t)gc_array_length(object) * descriptor->bytes, 8);
}

GC_INLINE size_t gc_size_of(const gc_layouts *layouts, const gc_object *object)
{
    return gc_descriptor_size(gc_descriptor_of(layouts, object), object);
}

GC_INLINE gc_ref *gc_slot_at(const gc_object *object, size_t offset)
{
    return (gc_ref *)((uintptr_t)object + offset);
}

/* Visits the slots that begin at offsets from `begin` up to `end`, but not a referent. */
void gc_visit_part(const gc_layouts *layouts, gc_object *object, size_t begin, size_t end,
                   gc_visitor *visitor);
/* Visits every slot, a referent too. */
void gc_visit_object(const gc_layouts *layouts, gc_object *object, gc_visitor *visitor);
/* Whether a reference or a referent lies at this offset, which may be beyond the object. */
bool gc_holds_reference_at(const gc_layouts *layouts, const gc_object *object, size_t offset);

#endif
