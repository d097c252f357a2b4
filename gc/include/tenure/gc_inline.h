/* The inline functions of gc.h, and the fields that they need. Only a host that compiles these paths into
 * code of its own has reason to read it. */
#ifndef TENURE_GC_INLINE_H
#define TENURE_GC_INLINE_H

#include "gc.h"

#ifdef __cplusplus
extern "C" {
#endif

#define GC_CARD_SHIFT 7
#define GC_PAGE_SHIFT 13
#define GC_MOST_RENEWED_BYTES 128
#define GC_BUFFERS 194

/* Zeroed memory to bump through. A span heap has one for each span class; a bump space uses only number 0. */
typedef struct {
    uintptr_t cursor, limit;
} gc_buffer;

/* Zeroed memory that waits to become a buffer. This is written over its first bytes. */
typedef struct {
    gc_ref next;
    uint32_t size_bytes;
} gc_listed_run;

struct gc_layout {
    uint32_t header;
    uint32_t buffer;       /* of an instance; of an array, what to add to its size class's */
    uint32_t slot_bytes;   /* of an instance; more than any buffer holds when it must go the slow way */
    uint32_t inline_bytes; /* larger arrays go the slow way */
    uint32_t base_bytes;   /* the size of an instance, or the offset of an array's elements */
    uint32_t element_bytes;
    const uint32_t *size_classes; /* for a span heap: by size / 8, the slot's bytes << 8 | its buffer */
};

/* Each is indexed by shifted address. Interior pointers are remembered by whole pages. */
typedef struct {
    uint8_t *cards, *pages, *interior_pages;
} gc_card_table;

/* What every store of a reference must do at present, as data. */
typedef struct {
    uintptr_t floor; /* stores below this address need do nothing */
    uint8_t parts;   /* of gc_barrier_part */
    /* For GC_BARRIER_CARDS. */
    uintptr_t young_end; /* objects below it are young */
    gc_card_table cards;
    /* For GC_BARRIER_LOG_SLOT: a bit for each 4 bytes, set where a store need not be logged. */
    uint64_t *logged_slots;
} gc_barrier;

struct gc_mutator {
    bool stop_requested;
    bool frees_early;
    gc_barrier barrier;
    gc_ref *log_top, *log_limit; /* for GC_BARRIER_SNAPSHOT: where overwritten references go */
    gc_handle handle_top, handle_limit;
    uint64_t allocated_objects;
    uint64_t freed_bytes, freed_objects; /* early, and not yet in the heap's totals */
    size_t least_renewed_bytes;          /* SIZE_MAX where every free or allocation must be seen */
    gc_buffer buffers[GC_BUFFERS];
    gc_ref next_runs[GC_BUFFERS]; /* for each buffer, a list of those to follow it */
};

gc_object *gc_allocate_slowly(gc_mutator *mutator, const gc_layout *layout, uint32_t length);
void gc_free_slowly(gc_mutator *mutator, gc_object *object);
void gc_run_barrier(gc_mutator *mutator, gc_ref *slot, gc_object *value);
void gc_grow_handles(gc_mutator *mutator);

GC_INLINE gc_object *gc_decode(gc_ref ref)
{
    return (gc_object *)((uintptr_t)ref << 3);
}

GC_INLINE gc_ref gc_encode(const gc_object *object)
{
    return (gc_ref)((uintptr_t)object >> 3);
}

GC_INLINE uint32_t gc_object_layout_id(const gc_object *object)
{
    return (uint32_t)__atomic_load_n(&object->header, __ATOMIC_RELAXED) >> GC_HEADER_LAYOUT_SHIFT;
}

GC_INLINE uint32_t gc_array_length(const gc_object *array)
{
    return *(const uint32_t *)((const char *)array + GC_ARRAY_LENGTH_OFFSET);
}

GC_INLINE uint32_t gc_layout_id(const gc_layout *layout)
{
    return layout->header >> GC_HEADER_LAYOUT_SHIFT;
}

GC_INLINE void *gc_array_elements(const gc_layout *layout, gc_object *array)
{
    return (char *)array + layout->base_bytes;
}

GC_INLINE bool gc_stop_requested(const gc_mutator *mutator)
{
    return __atomic_load_n(&mutator->stop_requested, __ATOMIC_RELAXED);
}

GC_INLINE size_t gc_layout_size(const gc_layout *layout, uint32_t length)
{
    return (layout->base_bytes + (size_t)length * layout->element_bytes + 7) & ~(size_t)7;
}

/* If the buffer is used up, gives it the list's first run. False if it did not. */
GC_INLINE bool gc_open_listed_run(gc_buffer *buffer, gc_ref *list)
{
    gc_listed_run *run = (gc_listed_run *)gc_decode(*list);
    if (run == NULL || buffer->cursor < buffer->limit)
        return false;
    *list = run->next;
    buffer->cursor = (uintptr_t)run;
    buffer->limit = (uintptr_t)run + run->size_bytes;
    __builtin_memset(run, 0, sizeof *run);
    return true;
}

GC_INLINE gc_object *gc_bump(gc_mutator *mutator, const gc_layout *layout, uint32_t index, size_t bytes)
{
    gc_buffer *buffer = &mutator->buffers[index];
    while (GC_UNLIKELY(buffer->cursor + bytes > buffer->limit))
        if (!gc_open_listed_run(buffer, &mutator->next_runs[index]))
            return NULL;
    gc_object *object = (gc_object *)buffer->cursor;
    if (object == NULL)
        __builtin_unreachable(); /* spares the caller a second test */
    buffer->cursor += bytes;
    mutator->allocated_objects++;
    object->header = layout->header;
    return object;
}

GC_INLINE gc_object *gc_try_allocate(gc_mutator *mutator, const gc_layout *layout)
{
    return gc_bump(mutator, layout, layout->buffer, layout->slot_bytes);
}

GC_INLINE gc_object *gc_try_allocate_array(gc_mutator *mutator, const gc_layout *layout, uint32_t length)
{
    size_t bytes = gc_layout_size(layout, length);
    uint32_t index = 0;
    if (GC_UNLIKELY(bytes > layout->inline_bytes))
        return NULL;
    if (layout->size_classes != NULL) {
        uint32_t size_class = layout->size_classes[bytes / 8];
        index = (size_class & 0xff) + layout->buffer;
        bytes = size_class >> 8;
    }
    gc_object *array = gc_bump(mutator, layout, index, bytes);
    if (GC_LIKELY(array != NULL))
        *(uint32_t *)((char *)array + GC_ARRAY_LENGTH_OFFSET) = length;
    return array;
}

GC_INLINE gc_object *gc_allocate(gc_mutator *mutator, const gc_layout *layout)
{
    gc_object *object = gc_try_allocate(mutator, layout);
    return GC_LIKELY(object != NULL) ? object : gc_allocate_slowly(mutator, layout, 0);
}

GC_INLINE gc_object *gc_allocate_array(gc_mutator *mutator, const gc_layout *layout, uint32_t length)
{
    gc_object *array = gc_try_allocate_array(mutator, layout, length);
    return GC_LIKELY(array != NULL) ? array : gc_allocate_slowly(mutator, layout, length);
}

GC_INLINE void gc_free_early(gc_mutator *mutator, gc_object *object)
{
    if (mutator->frees_early && object != NULL)
        gc_free_slowly(mutator, object);
}

GC_INLINE bool gc_is_marking(const gc_mutator *mutator)
{
    return mutator->barrier.parts & GC_BARRIER_SNAPSHOT;
}

GC_INLINE bool gc_try_renew(gc_mutator *mutator, const gc_layout *layout, gc_object *object, uint32_t length)
{
    size_t bytes = gc_layout_size(layout, length);
    bool is_array = layout->element_bytes != 0;
    if (!mutator->frees_early || gc_is_marking(mutator) || bytes < mutator->least_renewed_bytes ||
        bytes > GC_MOST_RENEWED_BYTES || (is_array && gc_array_length(object) != length))
        return false;
    for (size_t offset = sizeof *object; offset < bytes; offset += sizeof(uint64_t))
        __atomic_store_n((uint64_t *)((char *)object + offset), 0,
                         __ATOMIC_RELAXED); /* not a call of memset */
    object->header = layout->header;
    if (is_array)
        *(uint32_t *)((char *)object + GC_ARRAY_LENGTH_OFFSET) = length;
    mutator->allocated_objects++;
    mutator->freed_objects++;
    mutator->freed_bytes += is_array ? layout->size_classes[bytes / 8] >> 8 : layout->slot_bytes;
    return true;
}

GC_INLINE gc_object *gc_load(const gc_ref *slot)
{
    return gc_decode(__atomic_load_n(slot, __ATOMIC_RELAXED));
}

GC_INLINE void gc_dirty_card(const gc_card_table *table, uintptr_t slot)
{
    uint8_t *cards = table->cards, *pages = table->pages;
    __atomic_store_n(&cards[slot >> GC_CARD_SHIFT], 1, __ATOMIC_RELAXED);
    __atomic_store_n(&pages[slot >> GC_PAGE_SHIFT], 1, __ATOMIC_RELAXED);
}

GC_INLINE bool gc_is_logged(const uint64_t *logged_slots, const void *slot)
{
    uintptr_t bit = (uintptr_t)slot / sizeof(gc_ref);
    return __atomic_load_n(&logged_slots[bit / 64], __ATOMIC_ACQUIRE) >> bit % 64 & 1;
}

/* False if the log is full. */
GC_INLINE bool gc_try_log_value(gc_mutator *mutator, gc_ref ref)
{
    if (ref == 0)
        return true;
    if (GC_UNLIKELY(mutator->log_top == mutator->log_limit))
        return false;
    *mutator->log_top++ = ref;
    return true;
}

/* Spares most stores the call. */
GC_INLINE bool gc_try_barrier(gc_mutator *mutator, const gc_ref *slot)
{
    const gc_barrier *barrier = &mutator->barrier;
    if (barrier->parts == GC_BARRIER_SNAPSHOT)
        return gc_try_log_value(mutator, __atomic_load_n(slot, __ATOMIC_ACQUIRE));
    return barrier->parts == GC_BARRIER_LOG_SLOT && gc_is_logged(barrier->logged_slots, slot);
}

GC_INLINE void gc_store(gc_mutator *mutator, gc_ref *slot, gc_object *value)
{
    const gc_barrier *barrier = &mutator->barrier;
    if ((uintptr_t)slot >= barrier->floor) {
        if (barrier->parts == GC_BARRIER_CARDS) {
            if ((uintptr_t)value - 1 < barrier->young_end - 1) /* NULL wraps round */
                gc_dirty_card(&barrier->cards, (uintptr_t)slot);
        } else if (!gc_try_barrier(mutator, slot)) {
            gc_run_barrier(mutator, slot, value);
        }
    }
    __atomic_store_n(slot, gc_encode(value), __ATOMIC_RELEASE);
}

GC_INLINE gc_scope gc_scope_open(gc_mutator *mutator)
{
    /* Else the two are read as one vector, which has to wait for gc_hold's narrower store to reach the cache.
     */
    gc_handle top = __atomic_load_n(&mutator->handle_top, __ATOMIC_RELAXED);
    return (gc_scope){mutator, top, mutator->handle_limit};
}

static inline void gc_scope_close(gc_scope *scope)
{
    scope->mutator->handle_top = scope->top;
    scope->mutator->handle_limit = scope->limit;
}

GC_INLINE gc_handle gc_hold(gc_mutator *mutator, gc_object *object)
{
    if (GC_UNLIKELY(mutator->handle_top == mutator->handle_limit))
        gc_grow_handles(mutator);
    *mutator->handle_top = object;
    return mutator->handle_top++;
}

#ifdef __cplusplus
}
#endif

#endif
