#include "vm/inspect/reachable.h"
#include "vm/classes/known.h"
#include "vm/threads/thread.h"

/* Chunks are made as they are needed, so the set costs a 64th of the stretch of heap that it covers. */
enum { CHUNK_SHIFT = 18, CHUNK_WORDS = (1 << CHUNK_SHIFT) / 64, CHUNKS = 1 << (32 - CHUNK_SHIFT) };

static size_t word_index(gc_ref ref)
{
    return ref / 64 % CHUNK_WORDS;
}

bool object_bits_has(const object_bits *set, const void *address)
{
    gc_ref ref = gc_encode(address);
    const uint64_t *chunk = set->chunks && gc_decode(ref) == address ? set->chunks[ref >> CHUNK_SHIFT] : NULL;
    return chunk && chunk[word_index(ref)] >> ref % 64 & 1;
}

bool object_bits_add(object_bits *set, const gc_object *object)
{
    gc_ref ref = gc_encode(object);
    if (!set->chunks)
        set->chunks = vm_allocate(CHUNKS * sizeof *set->chunks);
    uint64_t **chunk = &set->chunks[ref >> CHUNK_SHIFT];
    if (!*chunk)
        *chunk = vm_allocate(CHUNK_WORDS * sizeof **chunk);
    uint64_t *word = &(*chunk)[word_index(ref)], before = *word;
    *word |= UINT64_C(1) << ref % 64;
    return *word != before;
}

void object_bits_for_each(const object_bits *set, gc_object_fn *visit, void *data)
{
    for (uint32_t chunk = 0; set->chunks && chunk < CHUNKS; chunk++)
        for (uint32_t word = 0; set->chunks[chunk] && word < CHUNK_WORDS; word++)
            for (uint64_t bits = set->chunks[chunk][word]; bits; bits &= bits - 1)
                visit(data, gc_decode((chunk << CHUNK_SHIFT) + 64 * word + (uint32_t)__builtin_ctzll(bits)));
}

void object_bits_free(object_bits *set)
{
    for (uint32_t chunk = 0; set->chunks && chunk < CHUNKS; chunk++)
        free(set->chunks[chunk]);
    free(set->chunks);
}

typedef struct {
    object_bits found;
    gc_ref *pending;
    size_t pending_count, pending_capacity;
} search;

static void discover(void *data, gc_object *object)
{
    search *s = data;
    if (!object || !object_bits_add(&s->found, object))
        return;
    if (s->pending_count == s->pending_capacity) {
        s->pending_capacity = 2 * s->pending_capacity + 1024;
        s->pending = vm_reallocate(s->pending, s->pending_capacity * sizeof *s->pending);
    }
    s->pending[s->pending_count++] = gc_encode(object);
}

object_bits objects_reachable(vm_thread *thread, reach_kind kind)
{
    search s = {0};
    gc_walk_references(vm.heap, NULL, discover, &s);
    while (s.pending_count > 0) {
        gc_object *object = gc_decode(s.pending[--s.pending_count]);
        gc_walk_references(vm.heap, object, discover, &s);
        if (kind == REACH_THROUGH_REFERENTS && class_of(object)->strength != GC_STRONG)
            discover(&s,
                     gc_peek_referent(thread->mutator, &FIELD(gc_ref, object, JAVA_REFERENCE, "referent")));
    }
    free(s.pending);
    return s.found;
}
