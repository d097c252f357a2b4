/* Bump allocation from chunks that grow with the arena, so that a small class wastes little. */
#include "bytecode/arena.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LASTING_CHUNK_BYTES = 256, SMALLEST_CHUNK_BYTES = 1024, LARGEST_CHUNK_BYTES = 64 * 1024 };

struct bc_arena_chunk {
    struct bc_arena_chunk *next;
    char bytes[];
};

void *bc_reallocate(void *memory, size_t size_bytes)
{
    memory = realloc(memory, size_bytes);
    if (memory == NULL) {
        fprintf(stderr, "tenure: out of native memory: could not get %zu bytes\n", size_bytes);
        _Exit(1);
    }
    return memory;
}

static char *add_chunk(bc_arena *arena, size_t size_bytes)
{
    struct bc_arena_chunk *chunk = bc_reallocate(NULL, sizeof *chunk + size_bytes);
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    arena->reserved_bytes += size_bytes;
    return chunk->bytes;
}

static size_t next_chunk_bytes(const bc_arena *arena)
{
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
    return 0; /* every allocation gets the sanitizer's red zones */
#endif
    if (arena->is_lasting)
        return LASTING_CHUNK_BYTES;
    size_t size_bytes = SMALLEST_CHUNK_BYTES + (arena->reserved_bytes / 4 & ~(size_t)7);
    return size_bytes < LARGEST_CHUNK_BYTES ? size_bytes : LARGEST_CHUNK_BYTES;
}

void *bc_arena_allocate(bc_arena *arena, size_t size_bytes)
{
    size_t rounded_bytes = (size_bytes + 7) & ~(size_t)7;
    if (arena->top == NULL || rounded_bytes > (size_t)(arena->limit - arena->top)) {
        if (arena->supply != NULL) {
            arena->reserved_bytes += rounded_bytes;
            return arena->supply(rounded_bytes);
        }
        size_t chunk_bytes = next_chunk_bytes(arena);
        /* A large request gets a chunk to itself and leaves the current one in use. */
        if (rounded_bytes >= chunk_bytes / 2)
            return memset(add_chunk(arena, size_bytes), 0, size_bytes);
        arena->top = add_chunk(arena, chunk_bytes);
        arena->limit = arena->top + chunk_bytes;
    }
    char *start = arena->top;
    arena->top += rounded_bytes;
    return memset(start, 0, rounded_bytes);
}

void *bc_arena_make_room(bc_arena *arena, void *items, size_t count, size_t item_bytes)
{
    enum { FIRST_CAPACITY = 8 };
    bool is_full = count == 0 || (count >= FIRST_CAPACITY && (count & (count - 1)) == 0);
    if (!is_full)
        return items;
    void *larger = bc_arena_allocate(arena, (count == 0 ? FIRST_CAPACITY : 2 * count) * item_bytes);
    return count == 0 ? larger : memcpy(larger, items, count * item_bytes);
}

void bc_arena_free(bc_arena *arena)
{
    for (struct bc_arena_chunk *chunk = arena->chunks, *next; chunk != NULL; chunk = next) {
        next = chunk->next;
        free(chunk);
    }
    *arena = (bc_arena){0};
}
