/* Tenure's collectors, as a library. This is its one public header.
 *
 * SKETCH: the names and meanings below are what the VM is being written against. */
#ifndef TENURE_GC_H
#define TENURE_GC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct gc_heap gc_heap;
typedef struct gc_mutator gc_mutator; /* inline-visible part: cursors, barrier state, poll flag, handles */
typedef struct gc_layout gc_layout;   /* inline-visible part: id, size_bytes, ... */
typedef struct gc_visitor gc_visitor;

/* ---- Objects. Every heap lies below address 32 GiB, so a reference is its address >> 3. ---- */
typedef struct gc_object {
    uint64_t header;
} gc_object;
typedef uint32_t gc_ref;

#define GC_MAX_LAYOUTS (1u << 22)
#define GC_ARRAY_LENGTH_OFFSET 8 /* uint32_t; elements start at 12, or 16 when they need 8-byte alignment */
/* The host owns two lock bits and the 31-bit hash, zero in a new object, and changes them by
 * compare-and-swap on the whole header. They travel with the object. */
#define GC_HEADER_LOCK_MASK UINT64_C(3)
#define GC_HEADER_HASH_SHIFT 33

static inline gc_object *gc_decode(gc_ref ref);
static inline gc_ref gc_encode(const gc_object *object);
static inline uint32_t gc_object_layout_id(const gc_object *object); /* one 32-bit load and a shift */
static inline uint32_t gc_array_length(const gc_object *array);

/* ---- Layouts ---- */
typedef enum { GC_STRONG, GC_SOFT, GC_WEAK, GC_FINAL, GC_PHANTOM } gc_strength;

/* What a stretch of memory holds. Offsets ascend. (To add: members nested by value.) */
typedef struct gc_shape {
    uint32_t size_bytes;
    uint32_t reference_count;
    const uint32_t *reference_offsets;
    uint32_t interior_count;
    const uint32_t *interior_offsets; /* 8-byte slots that hold an address inside an object */
} gc_shape;

typedef struct {
    gc_shape fields;         /* offsets and size count from the header; unused for arrays */
    const gc_shape *element; /* non-NULL for an array */
    /* Other than GC_STRONG for a java.lang.ref-like object. reference_offsets lists all its slots,
     * these included. `link` chains the pending list. A GC_FINAL one is inactive, and so strong, once
     * `inactive` is non-null: the collector points that at the object itself when it queues it.
     * `timestamp` is a GC_SOFT one's int64_t time of last use, on gc_soft_clock_ms. */
    gc_strength strength;
    uint32_t referent_offset, link_offset, inactive_offset, timestamp_offset;
    bool has_owner; /* instances keep alive the object given to gc_layout_set_owner */
} gc_layout_spec;

gc_layout *gc_layout_create(gc_heap *heap, const gc_layout_spec *spec); /* copies; NULL when ids run out */
void gc_layout_set_owner(gc_heap *heap, gc_layout *layout, gc_object *pinned_owner);
void gc_layout_destroy(gc_heap *heap, gc_layout *layout); /* once no instance is reachable */
static inline uint32_t gc_layout_id(const gc_layout *layout);

/* ---- The heap ---- */
typedef struct gc_config gc_config; /* collector, sizes, tuning, stress, verify; gc_config_default() */
typedef struct gc_event gc_event;
typedef struct {
    void *data;
    /* Reports the roots of one stopped mutator, other than its handles. */
    void (*trace_mutator)(void *mutator_data, gc_visitor *visitor);
    /* May run with the world stopped or on a collector thread; must not allocate or block on a mutator. */
    void (*on_event)(void *data, const gc_event *event);
    /* As on_event: after references were cleared or queued, the soft clock moved, or weak globals died. */
    void (*on_collected)(void *data, bool whole_heap);
} gc_host;

gc_heap *gc_heap_create(const gc_config *config, const gc_host *host, const char **error);
void gc_visit_root(gc_visitor *visitor, gc_object **slot); /* *slot may be NULL; a slot may come twice */

typedef enum { GC_COLLECT_YOUNG, GC_COLLECT_ALL } gc_extent;
void gc_collect(gc_mutator *mutator, gc_extent extent, const char *cause); /* returns when it is done */
size_t gc_used_bytes(gc_heap *heap);     /* Runtime.totalMemory() - freeMemory() */
size_t gc_capacity_bytes(gc_heap *heap); /* Runtime.totalMemory() */
size_t gc_max_bytes(gc_heap *heap);      /* Runtime.maxMemory() */

/* ---- Threads. A mutator is running, or blocked: then it counts as stopped and must not touch the heap. ---- */
gc_mutator *gc_mutator_attach(gc_heap *heap, void *mutator_data); /* running on return; NULL: no memory */
void gc_mutator_detach(gc_mutator *mutator);
static inline bool gc_stop_requested(const gc_mutator *mutator); /* one load */
void gc_safepoint(gc_mutator *mutator);                          /* may collect */
void gc_block(gc_mutator *mutator);   /* cheap: wraps every JNI call */
void gc_unblock(gc_mutator *mutator); /* waits out a pause */
/* For the host's own needs, such as thread dumps. The caller must not allocate in between. */
void gc_stop_world(gc_mutator *mutator);
void gc_resume_world(gc_mutator *mutator);

/* ---- Allocation. Memory is zeroed. gc_try_* never collect or stop: NULL means "call the other one".
 * The others may collect, and return NULL when the heap is full. ---- */
static inline gc_object *gc_try_allocate(gc_mutator *mutator, const gc_layout *layout);
static inline gc_object *gc_try_allocate_array(gc_mutator *mutator, const gc_layout *layout, uint32_t length);
static inline gc_object *gc_allocate(gc_mutator *mutator, const gc_layout *layout);
static inline gc_object *gc_allocate_array(gc_mutator *mutator, const gc_layout *layout, uint32_t length);
/* Never moves, yet dies like any other. `length` is 0 for a non-array. */
gc_object *gc_allocate_pinned(gc_mutator *mutator, const gc_layout *layout, uint32_t length);
/* Why the last allocation failed, when there is more to say than "full" (fragmentation); else NULL. */
const char *gc_failure_detail(gc_mutator *mutator);
bool gc_can_move(gc_heap *heap, const gc_object *object);
/* The caller proved `object` dead. Only `span` acts on it. Never collects. */
static inline void gc_free_early(gc_mutator *mutator, gc_object *object);

/* ---- Access. None of these collects or stops. ---- */
static inline gc_object *gc_load(const gc_ref *slot);
static inline void gc_store(gc_mutator *mutator, gc_ref *slot, gc_object *value);
/* Sequentially consistent. Each returns what the slot held. */
gc_object *gc_exchange(gc_mutator *mutator, gc_ref *slot, gc_object *value);
gc_object *gc_compare_exchange(gc_mutator *mutator, gc_ref *slot, gc_object *expected, gc_object *value);
void gc_copy_references(gc_mutator *mutator, gc_ref *to, const gc_ref *from, size_t count); /* may overlap */
/* Copies all but the header into a new object of the same layout and length. */
void gc_copy_contents(gc_mutator *mutator, gc_object *to, const gc_object *from);
void gc_store_interior(gc_mutator *mutator, void **slot, void *address);
gc_object *gc_interior_base(gc_mutator *mutator, const void *address);
gc_object *gc_load_referent(gc_mutator *mutator, const gc_ref *slot);          /* keeps it alive */
gc_object *gc_peek_referent(gc_mutator *mutator, const gc_ref *slot);          /* only to compare */
void gc_clear_referent(gc_mutator *mutator, gc_ref *slot);                     /* does not keep it */
gc_object *gc_take_pending_references(gc_mutator *mutator); /* chained by `link`, ending in NULL */
bool gc_has_pending_references(gc_heap *heap);              /* any thread, blocked or not */
int64_t gc_soft_clock_ms(gc_heap *heap);

/* ---- Handles: slots at stable addresses that follow their objects. A running mutator may read and
 * write *handle freely. The stack grows without limit, and none of these collects. ---- */
typedef gc_object **gc_handle;
typedef struct gc_scope gc_scope;
static inline gc_scope gc_scope_open(gc_mutator *mutator);
static inline void gc_scope_close(gc_scope *scope); /* also drops inner scopes that were left open */
static inline gc_handle gc_hold(gc_mutator *mutator, gc_object *object); /* in the innermost scope */
#define GC_SCOPE(mutator) gc_scope scope_ __attribute__((cleanup(gc_scope_close))) = gc_scope_open(mutator)

/* Globals, for any running mutator; never collect. A young collection costs only those that hold young
 * objects. Read a strong one by *global and never write it; read a weak one (phantom strength: JNI weak
 * globals, interned strings, unloadable classes) only by gc_weak_get. */
typedef gc_object *const *gc_global;
typedef struct gc_weak gc_weak; /* the pointer is 8-byte aligned */
gc_global gc_global_create(gc_mutator *mutator, gc_object *object);
void gc_global_destroy(gc_mutator *mutator, gc_global global);
gc_weak *gc_weak_create(gc_mutator *mutator, gc_object *object);
gc_object *gc_weak_get(gc_mutator *mutator, gc_weak *weak);     /* keeps it alive */
bool gc_weak_is_cleared(gc_mutator *mutator, gc_weak *weak);    /* does not */
void gc_weak_destroy(gc_mutator *mutator, gc_weak *weak);

#endif
