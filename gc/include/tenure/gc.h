/* Tenure's collectors, as a library. A host includes this header alone; docs/embedding.md is the guide.
 *
 * The host describes its objects as layouts, attaches each thread as a mutator, and keeps every
 * reference that must outlive a call that "may collect" in a handle, a global or a root that it reports. */
#ifndef TENURE_GC_H
#define TENURE_GC_H

#include "gc_events.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gc_heap gc_heap;
typedef struct gc_mutator gc_mutator;
typedef struct gc_layout gc_layout;
typedef struct gc_visitor gc_visitor;

#define GC_INLINE static inline __attribute__((always_inline))
#define GC_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define GC_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* ---- Objects. Every heap lies below address 32 GiB, so a reference is its address >> 3. ---- */

/* From bit 0: lock 2 (the host's), the collector's 8, layout 22, unused 1, hash 31 (the host's). */
typedef struct gc_object {
    uint64_t header;
} gc_object;
typedef uint32_t gc_ref;
typedef gc_object **gc_handle;

#define GC_MAX_LAYOUTS (1u << 22)
/* A uint32_t. Elements start at 12, or at 16 when their size or their element_alignment is a multiple of 8.
 */
#define GC_ARRAY_LENGTH_OFFSET 8
/* The host's bits are zero in a new object and travel with it. It changes them by compare-and-swap on
 * the whole header. */
#define GC_HEADER_LOCK_MASK UINT64_C(3)
#define GC_HEADER_HASH_SHIFT 33
#define GC_HEADER_LAYOUT_SHIFT 10

GC_INLINE gc_object *gc_decode(gc_ref ref);
GC_INLINE gc_ref gc_encode(const gc_object *object);
GC_INLINE uint32_t gc_object_layout_id(const gc_object *object);
GC_INLINE uint32_t gc_array_length(const gc_object *array);

typedef enum { GC_SPACE_EDEN, GC_SPACE_SURVIVOR, GC_SPACE_OLD, GC_SPACE_SPANS, GC_SPACE_LARGE } gc_space_kind;

size_t gc_object_size(gc_heap *heap, const gc_object *object); /* with its header, rounded up to 8 */
/* Eden until the object has survived a collection, in a collector that can tell. Then survivor if it was
 * copied and will be again, and old once it is promoted. Otherwise spans or large. */
gc_space_kind gc_object_space(gc_heap *heap, const gc_object *object);
unsigned gc_object_age(const gc_object *object); /* times it was copied as a survivor, up to 15 */
bool gc_can_move(gc_heap *heap, const gc_object *object);

/* ---- Layouts ---- */

typedef enum { GC_STRONG, GC_SOFT, GC_WEAK, GC_FINAL, GC_PHANTOM } gc_strength;

/* `count` values of another shape, held in line from `offset` on: a struct or an array in a struct. */
typedef struct {
    uint32_t offset, count;
    const struct gc_shape *shape;
} gc_member;

/* What a stretch of memory holds. */
typedef struct gc_shape {
    uint32_t size_bytes;
    uint32_t reference_count;
    const uint32_t *reference_offsets;
    uint32_t interior_count;
    const uint32_t *interior_offsets; /* 8-byte slots that hold NULL or an address inside an object */
    uint32_t member_count;
    const gc_member *members;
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
    /* An array's first element lies at a multiple of this: 1, 2, 4 or 8. 0 asks for nothing. */
    uint32_t element_alignment;
} gc_layout_spec;

/* Copies the spec. NULL when ids run out, a slot is misaligned, repeated or outside its shape, or the
 * alignment cannot be had. */
gc_layout *gc_layout_create(gc_heap *heap, const gc_layout_spec *spec);
void gc_layout_set_owner(gc_heap *heap, gc_layout *layout, gc_object *pinned_owner);
/* Once a collection of the whole heap has found no instance, as the death of its owner shows. */
void gc_layout_destroy(gc_heap *heap, gc_layout *layout);
GC_INLINE uint32_t gc_layout_id(const gc_layout *layout); /* never 0 */
GC_INLINE void *gc_array_elements(const gc_layout *layout, gc_object *array);

/* ---- The collectors ---- */

/* The registry. Each row stands for a folder of gc/collectors, which defines gc_NAME_collector. */
#define GC_COLLECTORS(X) \
    X(GEN, gen) X(SPAN, span) X(NONE, none) X(SEMI, semi) X(STICKY, sticky) X(COUNT, count)

#define GC_AS_COLLECTOR(NAME, name) GC_##NAME,
typedef enum { GC_COLLECTORS(GC_AS_COLLECTOR) GC_COLLECTOR_COUNT } gc_collector;

typedef enum {
    GC_BARRIER_SNAPSHOT = 1, /* while marking, log the value that is overwritten */
    GC_BARRIER_CARDS = 2,    /* dirty the card of an old slot that is given a young object */
    GC_BARRIER_LOG_SLOT = 4, /* log an old slot, once between two collections */
    GC_BARRIER_CHECK = 8, /* under stress with verification: abort if the slot or the value has been freed */
} gc_barrier_part;

/* The groups of gc_config that only some collectors read. */
typedef enum {
    GC_OPTIONS_YOUNG_SIZE = 1,
    GC_OPTIONS_TENURING = 2,
    GC_OPTIONS_MARKING = 4,
    GC_OPTIONS_PACER = 8,
    GC_OPTIONS_EARLY_FREE = 16,
} gc_option_group;

typedef struct {
    const char *name, *summary;
    bool collects;
    bool moves;         /* some objects; gc_can_move says which */
    bool generational;  /* it has "Young" pauses */
    bool has_survivors; /* figures by space have an Eden and a survivor space */
    bool has_cycles;    /* a collection ends with a cycle event, not with its last pause */
    unsigned barrier;   /* the gc_barrier_part that it may use */
    unsigned options;   /* the gc_option_group that it reads */
    /* What logs and monitoring tools call it, and its two kinds of collection; NULL for one that it lacks. */
    const char *title, *young_title, *full_title;
} gc_collector_info;

const gc_collector_info *gc_collector_describe(gc_collector collector);
const char *gc_collector_name(gc_collector collector);
bool gc_collector_parse(const char *name, gc_collector *collector); /* false: no such collector */

/* ---- Configuration ---- */

#define GC_PERCENT_OFF (-1)

/* Start from gc_config_default(). A size or a thread count of 0 means "not given". */
typedef struct gc_config {
    gc_collector collector;
    size_t initial_heap_bytes;     /* -Xms; in `span` the least goal */
    size_t max_heap_bytes;         /* -Xmx */
    size_t ram_bytes;              /* MaxRAM; by default the machine's, or its container's limit */
    double initial_ram_percentage; /* 1.5625 */
    double min_ram_percentage;     /* 50 */
    double max_ram_percentage;     /* 25 */
    unsigned parallel_threads;     /* ParallelGCThreads; by default from the CPUs at hand */
    uint64_t soft_ms_per_mib;      /* SoftRefLRUPolicyMSPerMB, 1000 */
    bool huge_pages;               /* UseTransparentHugePages, on */
    bool pretouch;                 /* AlwaysPreTouch, off */
    uint64_t stress_interval;      /* GCStress: collect at every Nth allocation; 0 is off */
    bool verify;                   /* VerifyHeap */

    /* GC_OPTIONS_YOUNG_SIZE */
    size_t max_young_bytes; /* MaxNewSize, -Xmn */

    /* GC_OPTIONS_TENURING */
    size_t initial_young_bytes;      /* NewSize, -Xmn */
    unsigned new_ratio;              /* 2 */
    unsigned survivor_ratio;         /* 8 */
    unsigned max_tenuring_threshold; /* 15; 0 to 16. AlwaysTenure is 0 */
    bool never_tenure;               /* the threshold stays at 16 */
    unsigned target_survivor_ratio;  /* 50 */
    size_t pretenure_bytes;          /* PretenureSizeThreshold; 0 is off */
    unsigned min_heap_free_ratio;    /* 40 */
    unsigned max_heap_free_ratio;    /* 70 */

    /* GC_OPTIONS_MARKING */
    bool green_tea; /* on */

    /* GC_OPTIONS_PACER */
    int gc_percent;          /* 100, or GC_PERCENT_OFF */
    size_t soft_limit_bytes; /* SoftMemoryLimit */
    bool concurrent_mark;    /* on */

    /* GC_OPTIONS_EARLY_FREE */
    bool early_free;             /* on: gc_free_early acts */
    size_t early_free_min_bytes; /* 16 */
} gc_config;

typedef struct {
    size_t heap_bytes;
    size_t young_bytes; /* 0 unless the collector is generational, and has a limit for that */
    size_t eden_bytes, survivor_bytes, old_bytes; /* 0 unless it has_survivors */
} gc_split;

/* The sizes that a configuration comes to. */
typedef struct {
    gc_split initial, max;
    size_t ram_bytes;
    unsigned cpus, parallel_threads;
} gc_sizes;

gc_config gc_config_default(void);
/* Returns NULL, or why no heap can have this configuration (in HotSpot's words, where it has them). */
const char *gc_config_resolve(const gc_config *config, gc_sizes *sizes);

/* ---- Statistics. gc_events.h lists their fields. ---- */

/* Any thread, at any time, on_event included. Allocation is counted a buffer at a time. While a pause is
 * moving objects, the sizes are those at its start. */
void gc_read_stats(gc_heap *heap, gc_stats *stats);
/* Stops the world to take back every buffer, so that the figures are exact. */
void gc_read_exact_stats(gc_mutator *mutator, gc_stats *stats);
/* All that one mutator has allocated, to the byte. It must be the caller's, or the world stopped. */
uint64_t gc_mutator_allocated_bytes(gc_mutator *mutator);
/* Calls `clean`, in which the host takes dead objects out of its own tables, and counts that as the
 * collector's time. Unless the thread is one that the host keeps for such work, it also `stalls_program`. */
void gc_clean_up(gc_mutator *mutator, void (*clean)(void *data), void *data, bool stalls_program);
size_t gc_used_bytes(gc_heap *heap);     /* Runtime.totalMemory() - freeMemory() */
size_t gc_capacity_bytes(gc_heap *heap); /* Runtime.totalMemory() */
size_t gc_max_bytes(gc_heap *heap);      /* Runtime.maxMemory() */

/* One stretch of the heap: a bump space, a span, or a large object. */
typedef struct {
    gc_space_kind space;
    uintptr_t start;
    size_t size_bytes, used_bytes;
    size_t slot_bytes; /* 0 in a bump space */
    bool pointer_free;
    size_t young_bytes; /* where young and old objects share spans: the young part of what is used */
} gc_region;

/* In address order. Call it with the world stopped: from a pause's events, or after gc_stop_world.
 * `visit` must not call the library. */
void gc_walk_regions(gc_heap *heap, void (*visit)(void *data, const gc_region *region), void *data);

/* ---- The heap ---- */

/* Any of the functions may be NULL. */
typedef struct {
    void *data;
    /* Reports the roots of one stopped mutator, other than its handles. */
    void (*trace_mutator)(void *mutator_data, gc_visitor *visitor);
    /* One call at a time. May run with the world stopped, on a mutator or on a collector thread; must not
     * allocate or block on a mutator. */
    void (*on_event)(void *data, const gc_event *event);
    /* As on_event: after references were cleared or queued, the soft clock moved, or weak globals died. */
    void (*on_collected)(void *data, bool whole_heap);
    /* Samples allocation, and turns early freeing off. Runs on the allocating mutator and may collect. The
     * new object stands for `weight_bytes`. Returns the mean bytes between samples, which can only grow. */
    size_t (*on_sample)(void *mutator_data, gc_handle object, size_t weight_bytes);
    /* Runs on a mutator whose allocation is about to fail, and may collect. True if it has let go of objects,
     * and then the allocation is tried once more. It is not called for what an empty heap could not hold. */
    bool (*on_exhausted)(void *mutator_data);
} gc_host;

gc_heap *gc_heap_create(const gc_config *config, const gc_host *host, const char **error);
void gc_heap_destroy(gc_heap *heap);                       /* after its last mutator has detached */
void gc_visit_root(gc_visitor *visitor, gc_object **slot); /* *slot may be NULL; a slot may come twice */
/* For trace_mutator, which need not call it: the roots still to come are in a stack of this size, and change
 * only while their mutator runs. False if they may be left out, because it has not run since they were last
 * reported. */
bool gc_visit_stack(gc_visitor *visitor, size_t bytes);

typedef enum { GC_COLLECT_YOUNG, GC_COLLECT_ALL } gc_extent;
/* Returns when it is done. `cause` must last as long as the heap. A collector that is not
 * generational always collects all. */
void gc_collect(gc_mutator *mutator, gc_extent extent, const char *cause);
/* Collects all, and clears every soft reference: for a host about to run out of something of its own. */
void gc_collect_clearing_soft(gc_mutator *mutator, const char *cause);
/* Collects all, then gives every free page back to the system. */
void gc_release_memory(gc_mutator *mutator, const char *cause);

/* ---- Threads. A mutator is running, or blocked: then it counts as stopped and must not touch the
 * heap. A thread has one running mutator at most. ---- */

gc_mutator *gc_mutator_attach(gc_heap *heap, void *mutator_data); /* running on return; NULL: no memory */
void gc_mutator_detach(gc_mutator *mutator);                      /* may collect before it lets go */
GC_INLINE bool gc_stop_requested(const gc_mutator *mutator);
void gc_safepoint(gc_mutator *mutator); /* may collect */
void gc_block(gc_mutator *mutator);     /* cheap enough to wrap every foreign call */
void gc_unblock(gc_mutator *mutator);   /* waits out a pause */
/* For the host's own needs, such as thread dumps. May collect first. Do not allocate in between. */
void gc_stop_world(gc_mutator *mutator);
void gc_resume_world(gc_mutator *mutator);

/* ---- Allocation. Memory is zeroed. gc_try_* never collect or stop: NULL means "call the other one".
 * The others may collect, and return NULL when the heap is full. ---- */

GC_INLINE gc_object *gc_try_allocate(gc_mutator *mutator, const gc_layout *layout);
GC_INLINE gc_object *gc_try_allocate_array(gc_mutator *mutator, const gc_layout *layout, uint32_t length);
GC_INLINE gc_object *gc_allocate(gc_mutator *mutator, const gc_layout *layout);
GC_INLINE gc_object *gc_allocate_array(gc_mutator *mutator, const gc_layout *layout, uint32_t length);
/* Never moves, yet dies like any other. `length` is 0 for a non-array. */
gc_object *gc_allocate_pinned(gc_mutator *mutator, const gc_layout *layout, uint32_t length);
/* Why the last allocation failed, when there is more to say than "full" (fragmentation); else NULL. */
const char *gc_failure_detail(gc_mutator *mutator);
/* The caller proved `object` dead, and no root holds it. Only `span` acts on it. Never collects or stops. */
GC_INLINE void gc_free_early(gc_mutator *mutator, gc_object *object);
/* A quick gc_free_early and allocation in one: makes a dead object of this layout new again, in place. False,
 * having done nothing, unless it is small and of this length (0 for a non-array). */
GC_INLINE bool gc_try_renew(gc_mutator *mutator, const gc_layout *layout, gc_object *object, uint32_t length);

/* ---- Access to slots inside objects. None of these collects or stops. ---- */

GC_INLINE gc_object *gc_load(const gc_ref *slot);
GC_INLINE void gc_store(gc_mutator *mutator, gc_ref *slot, gc_object *value);
/* Sequentially consistent. Each returns what the slot held. */
gc_object *gc_exchange(gc_mutator *mutator, gc_ref *slot, gc_object *value);
gc_object *gc_compare_exchange(gc_mutator *mutator, gc_ref *slot, gc_object *expected, gc_object *value);
void gc_copy_references(gc_mutator *mutator, gc_ref *to, const gc_ref *from, size_t count); /* may overlap */
/* Copies all but the header into a new object of the same layout and length. */
void gc_copy_contents(gc_mutator *mutator, gc_object *to, const gc_object *from);
/* For compiled code. Until the next safepoint, stores of references into an object from gc_try_allocate need
 * no barrier. This makes that true of any new object. */
void gc_excuse_first_stores(gc_mutator *mutator, gc_object *object);
void gc_store_interior(gc_mutator *mutator, void **slot, void *address);
gc_object *gc_interior_base(gc_mutator *mutator, const void *address); /* NULL outside the heap */
gc_object *gc_load_referent(gc_mutator *mutator, const gc_ref *slot);  /* keeps it alive */
gc_object *gc_peek_referent(gc_mutator *mutator, const gc_ref *slot);  /* only to compare */
void gc_clear_referent(gc_mutator *mutator, gc_ref *slot);             /* does not keep it */
gc_object *gc_take_pending_references(gc_mutator *mutator);            /* chained by `link`, to NULL */
bool gc_has_pending_references(gc_heap *heap);                         /* any thread, blocked or not */
int64_t gc_soft_clock_ms(gc_heap *heap);

/* ---- Handles: slots at stable addresses that follow their objects. A running mutator may read and
 * write *handle freely. The stack grows without limit, and none of these collects. ---- */

typedef struct gc_scope {
    gc_mutator *mutator;
    gc_handle top, limit;
} gc_scope;

GC_INLINE gc_scope gc_scope_open(gc_mutator *mutator);
static inline void gc_scope_close(gc_scope *scope); /* also drops inner scopes that were left open */
GC_INLINE gc_handle gc_hold(gc_mutator *mutator, gc_object *object); /* in the innermost scope */
#define GC_SCOPE(mutator) \
    gc_scope scope_ __attribute__((cleanup(gc_scope_close), unused)) = gc_scope_open(mutator)

/* Globals, for any running mutator; never collect. A young collection costs only those that hold young
 * objects. Read a strong one by *global and never write it; read a weak one (phantom strength: JNI weak
 * globals, interned strings, unloadable classes) only by gc_weak_get. */
typedef gc_object *const *gc_global;
typedef struct gc_weak gc_weak; /* the pointer is 8-byte aligned */

gc_global gc_global_create(gc_mutator *mutator, gc_object *object);
void gc_global_destroy(gc_mutator *mutator, gc_global global);
gc_weak *gc_weak_create(gc_mutator *mutator, gc_object *object);
gc_object *gc_weak_get(gc_mutator *mutator, gc_weak *weak);  /* keeps it alive */
bool gc_weak_is_cleared(gc_mutator *mutator, gc_weak *weak); /* does not */
void gc_weak_destroy(gc_mutator *mutator, gc_weak *weak);
/* For compiled code, which may read it directly while something else keeps the object alive. */
gc_object **gc_weak_slot(gc_weak *weak);
gc_weak *gc_weak_of_slot(gc_object **slot);
/* For trace_mutator: keeps the object, unless the collection in progress has already given it up. */
void gc_visit_weak_root(gc_visitor *visitor, gc_weak *weak);

/* ---- For profilers. These work from on_event too, where there is no mutator. ---- */

/* A weak global that only watches: it may show an object that marking has already found dead. */
gc_weak *gc_follow(gc_heap *heap, gc_object *object);
gc_object *gc_followed(const gc_weak *weak);
void gc_unfollow(gc_heap *heap, gc_weak *weak);
/* With the world stopped: what an object holds strongly, or what the roots do if `holder` is NULL. */
void gc_walk_references(gc_heap *heap, gc_object *holder, void (*visit)(void *data, gc_object *target),
                        void *data);
gc_object *gc_referent_of(gc_heap *heap, gc_object *object); /* NULL unless it is a reference object */

/* From a pause's first event: every object that has not been freed, reachable or not, in address order.
 * `visit` must not call the library. */
typedef void gc_object_fn(void *data, gc_object *object);
void gc_walk_objects(gc_heap *heap, gc_object_fn *visit, void *data);

/* What a collector has noted since its last pause, for this one to start from. Cards are not among them. */
typedef struct {
    enum {
        GC_REMEMBERED_SLOT,   /* a logged slot of `object`, which held `before` and holds `now` */
        GC_REMEMBERED_PINNED, /* `object` is young and pinned, so only a full collection may free it */
        GC_REMEMBERED_ROOT,   /* a root held `object` at the last pause, and its count still includes that */
    } kind;
    gc_object *object, *before, *now;
} gc_remembered;
typedef void gc_remembered_fn(void *data, const gc_remembered *entry);
void gc_walk_remembered(gc_heap *heap, gc_remembered_fn *visit, void *data); /* from a pause's first event */
/* With the world stopped. -1 if the collector keeps no counts. */
int gc_reference_count(gc_heap *heap, const gc_object *object);

/* From a pause's first or last event, or before gc_resume_world: the host has just spent this long on a
 * recording that the program would not otherwise wait for. It is left out of the pause, and of stalls. */
void gc_discount_recording(gc_heap *heap, uint64_t duration_ns);

/* Tells which garbage older garbage refers to. Take it at every cycle event; they count from 0. */
typedef struct gc_census gc_census;
gc_census *gc_census_create(gc_heap *heap); /* NULL but in `span` without concurrent_mark and verify */
void gc_census_take(gc_census *census);
/* Of an object that the last cycle found dead: the first census of the oldest dead object that led to it,
 * itself included; UINT32_MAX if no census saw any of them alive. */
uint32_t gc_census_keeper(const gc_census *census, const gc_object *dead);
void gc_census_destroy(gc_census *census);

#ifdef __cplusplus
}
#endif

#include "gc_inline.h"

#endif
