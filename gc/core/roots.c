#include "gc/core/roots.h"

#include "gc/core/barrier.h"
#include "gc/core/heap.h"

#include <stdlib.h>
#include <string.h>

#define HANDLES_PER_BLOCK 255

/* A mutator's handle_limit is the end of the block in use; blocks after it wait to be used again. */
typedef struct gc_handle_block {
    struct gc_handle_block *next;
    gc_object *slots[HANDLES_PER_BLOCK];
} gc_handle_block;

/* Strong globals are made of the same entries. A free one holds NULL. */
struct gc_weak {
    gc_object *object;
    bool listed_young;
};

struct gc_global_block {
    gc_global_block *next;
    gc_weak entries[GC_GLOBALS_PER_BLOCK];
};

void gc_grow_handles(gc_mutator *mutator)
{
    gc_handle_block **next = &gc_thread_of(mutator)->handles;
    if (mutator->handle_limit != NULL)
        next = &((gc_handle_block *)mutator->handle_limit - 1)->next;
    if (*next == NULL) {
        *next = gc_reallocate(NULL, sizeof **next);
        (*next)->next = NULL;
    }
    mutator->handle_top = (*next)->slots;
    mutator->handle_limit = (*next)->slots + HANDLES_PER_BLOCK;
}

void gc_handles_free(gc_thread *thread)
{
    for (gc_handle_block *block = thread->handles, *next; block != NULL; block = next) {
        next = block->next;
        free(block);
    }
}

static void visit_handles(gc_thread *thread, gc_visitor *visitor)
{
    bool last = thread->mutator.handle_limit == NULL;
    for (gc_handle_block *block = thread->handles; !last; block = block->next) {
        gc_handle end = block->slots + HANDLES_PER_BLOCK;
        last = end == thread->mutator.handle_limit;
        for (gc_handle slot = block->slots; slot < (last ? thread->mutator.handle_top : end); slot++)
            gc_visit_root(visitor, slot);
    }
}

void gc_globals_init(gc_globals *globals)
{
    gc_lock_init(&globals->lock);
}

void gc_globals_free(gc_globals *globals)
{
    for (gc_global_block *block = globals->blocks, *next; block != NULL; block = next) {
        next = block->next;
        free(block);
    }
    gc_stack_free(&globals->free);
    gc_stack_free(&globals->young);
}

void gc_globals_check(gc_globals *globals)
{
    GC_LOCKED(&globals->lock);
    size_t entry_count = 0, young_count = 0;
    for (const gc_global_block *block = globals->blocks; block != NULL; block = block->next)
        for (size_t i = 0; i < GC_GLOBALS_PER_BLOCK; i++, entry_count++)
            young_count += block->entries[i].listed_young;
    GC_CHECK(globals->count + globals->free.count == entry_count);
    GC_CHECK(globals->young.count == young_count);
}

static bool is_young(gc_heap *heap, const gc_object *object)
{
    return heap->collector->info.generational && object != NULL && heap->collector->is_young(heap, object);
}

static void add_block(gc_globals *globals)
{
    gc_global_block *block = gc_reallocate(NULL, sizeof *block);
    *block = (gc_global_block){.next = globals->blocks};
    for (size_t i = GC_GLOBALS_PER_BLOCK; i-- > 0;)
        gc_stack_push(&globals->free, (uintptr_t)&block->entries[i]);
    gc_publish(&globals->blocks, block);
}

static gc_weak *add_entry(gc_heap *heap, gc_globals *globals, gc_object *object)
{
    GC_LOCKED(&globals->lock);
    if (globals->free.count == 0)
        add_block(globals);
    gc_weak *entry = (gc_weak *)gc_stack_pop(&globals->free);
    gc_publish(&entry->object, object);
    if (is_young(heap, object) && !entry->listed_young) {
        entry->listed_young = true;
        gc_stack_push(&globals->young, (uintptr_t)entry);
    }
    globals->count++;
    return entry;
}

static void remove_entry(gc_globals *globals, gc_weak *entry)
{
    GC_LOCKED(&globals->lock);
    gc_poke(&entry->object, NULL);
    gc_stack_push(&globals->free, (uintptr_t)entry);
    globals->count--;
}

gc_global gc_global_create(gc_mutator *mutator, gc_object *object)
{
    gc_heap *heap = gc_thread_of(mutator)->heap;
    return &add_entry(heap, &heap->strong_globals, object)->object;
}

void gc_global_destroy(gc_mutator *mutator, gc_global global)
{
    assert(!gc_peek(&gc_thread_of(mutator)->blocked));
    gc_kept_alive(mutator, *global); /* a marking may not have read it yet */
    remove_entry(&gc_thread_of(mutator)->heap->strong_globals, (gc_weak *)global);
}

gc_weak *gc_follow(gc_heap *heap, gc_object *object)
{
    return add_entry(heap, &heap->weak_globals, object);
}

gc_object *gc_followed(const gc_weak *weak)
{
    return gc_peek(&weak->object);
}

void gc_unfollow(gc_heap *heap, gc_weak *weak)
{
    remove_entry(&heap->weak_globals, weak);
}

gc_weak *gc_weak_create(gc_mutator *mutator, gc_object *object)
{
    return gc_follow(gc_thread_of(mutator)->heap, object);
}

void gc_weak_destroy(gc_mutator *mutator, gc_weak *weak)
{
    gc_unfollow(gc_thread_of(mutator)->heap, weak);
}

gc_object **gc_weak_slot(gc_weak *weak)
{
    return &weak->object;
}

gc_weak *gc_weak_of_slot(gc_object **slot)
{
    return (gc_weak *)((char *)slot - offsetof(gc_weak, object));
}

static gc_object *read_entry(const void *entry)
{
    return gc_acquire(&((const gc_weak *)entry)->object);
}

gc_object *gc_weak_get(gc_mutator *mutator, gc_weak *weak)
{
    return gc_kept_alive(mutator, gc_read_weakly(gc_thread_of(mutator)->heap, read_entry, weak));
}

bool gc_weak_is_cleared(gc_mutator *mutator, gc_weak *weak)
{
    return gc_read_weakly(gc_thread_of(mutator)->heap, read_entry, weak) == NULL;
}

static void visit_young_entries(gc_heap *heap, gc_stack *young, gc_visitor *visitor)
{
    size_t kept = 0;
    for (size_t i = 0; i < young->count; i++) {
        gc_weak *entry = (gc_weak *)young->items[i];
        gc_visit_root(visitor, &entry->object);
        entry->listed_young = is_young(heap, entry->object);
        if (entry->listed_young)
            young->items[kept++] = young->items[i];
    }
    young->count = kept;
}

gc_global_block *gc_visit_global_block(gc_global_block *block, gc_visitor *visitor)
{
    for (size_t i = 0; i < GC_GLOBALS_PER_BLOCK; i++)
        if (gc_peek(&block->entries[i].object) != NULL)
            visitor->root(visitor, &block->entries[i].object);
    return block->next;
}

void gc_visit_globals(gc_heap *heap, gc_globals *globals, gc_extent extent, gc_visitor *visitor)
{
    if (extent == GC_COLLECT_YOUNG) {
        visit_young_entries(heap, &globals->young, visitor);
        return;
    }
    for (gc_global_block *block = gc_acquire(&globals->blocks); block != NULL;)
        block = gc_visit_global_block(block, visitor);
}

static void visit_thread(gc_thread *thread, gc_visitor *visitor)
{
    visit_handles(thread, visitor);
    if (thread->heap->host.trace_mutator != NULL)
        thread->heap->host.trace_mutator(thread->data, visitor);
}

static void visit_pending_references(gc_heap *heap, gc_visitor *visitor)
{
    GC_LOCKED(&heap->references.lock);
    gc_visit_root(visitor, &heap->references.pending);
}

void gc_visit_roots(gc_heap *heap, gc_extent extent, gc_visitor *visitor)
{
    for (gc_thread *thread = heap->world.threads; thread != NULL; thread = thread->next)
        visit_thread(thread, visitor);
    gc_visit_globals(heap, &heap->strong_globals, extent, visitor);
    visit_pending_references(heap, visitor);
}

/* Frames of one method hold the same few objects over and over. */
#define REPEATS_REMEMBERED 16

typedef struct {
    gc_visitor visitor;
    gc_thread *thread;
    gc_stack *refs; /* the caller's, or the thread's own while its stack is walked */
    size_t stack_bytes;
    gc_ref recent[REPEATS_REMEMBERED];
} root_snapshot;

static void add_to_snapshot(gc_visitor *visitor, gc_object **slot)
{
    root_snapshot *snapshot = (root_snapshot *)visitor;
    gc_ref ref = gc_encode(*slot), *recent = &snapshot->recent[ref % REPEATS_REMEMBERED];
    if (*recent != ref)
        gc_stack_push(snapshot->refs, *recent = ref);
}

static bool begin_stack(gc_visitor *visitor, size_t bytes)
{
    root_snapshot *snapshot = (root_snapshot *)visitor;
    snapshot->refs = &snapshot->thread->stack_roots;
    if (!gc_peek(&snapshot->thread->has_run))
        return false;
    gc_poke(&snapshot->thread->has_run, false);
    snapshot->refs->count = 0;
    snapshot->stack_bytes += bytes;
    memset(snapshot->recent, 0, sizeof snapshot->recent);
    return true;
}

size_t gc_snapshot_roots(gc_heap *heap, gc_stack *refs)
{
    root_snapshot snapshot = {
        {.root = add_to_snapshot, .stack = heap->collector->info.moves ? NULL : begin_stack}, .refs = refs};
    for (snapshot.thread = heap->world.threads; snapshot.thread != NULL;
         snapshot.thread = snapshot.thread->next) {
        visit_thread(snapshot.thread, &snapshot.visitor);
        if (snapshot.refs != refs)
            gc_stack_append(refs, snapshot.refs->items, snapshot.refs->count);
        snapshot.refs = refs;
    }
    visit_pending_references(heap, &snapshot.visitor);
    return snapshot.stack_bytes;
}

void gc_snapshot_globals(gc_heap *heap, gc_extent extent, gc_stack *refs)
{
    root_snapshot snapshot = {{.root = add_to_snapshot}, .refs = refs};
    gc_visit_globals(heap, &heap->strong_globals, extent, &snapshot.visitor);
}

typedef struct {
    gc_visitor visitor;
    gc_liveness liveness;
} weak_sweeper;

/* A running mutator may free the entry and fill it again meanwhile, but never with a dead object. */
static void sweep_entry(gc_visitor *visitor, gc_object **slot)
{
    weak_sweeper *sweeper = (weak_sweeper *)visitor;
    gc_object *object = gc_acquire(slot);
    gc_object *survivor = object != NULL ? gc_survivor(sweeper->liveness, object) : NULL;
    if (survivor != object)
        __atomic_compare_exchange_n(slot, &object, survivor, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
}

void gc_sweep_weak_globals(gc_heap *heap, gc_extent extent, gc_liveness liveness)
{
    weak_sweeper sweeper = {{.root = sweep_entry}, liveness};
    gc_visit_globals(heap, &heap->weak_globals, extent, &sweeper.visitor);
}
