/* Memory that is freed all at once: a parsed class, or the scratch of one analysis. */
#ifndef BYTECODE_ARENA_H
#define BYTECODE_ARENA_H

#include <stdbool.h>
#include <stddef.h>

/* All zeroes is an empty arena. Not thread-safe. */
typedef struct {
    struct bc_arena_chunk *chunks;
    char *top, *limit;
    size_t reserved_bytes;
    bool is_lasting; /* set it to trade speed for less waste */
    /* If set, gives zeroed memory for each request that finds no room, and that memory is never freed. */
    void *(*supply)(size_t size_bytes);
} bc_arena;

/* An arena that uses up the caller's array, which is 8-byte aligned, before it takes other memory. */
#define BC_ARENA_IN(array) ((bc_arena){.top = (char *)(array), .limit = (char *)(array) + sizeof(array)})

/* Zeroed and 8-byte aligned. Ends the process with a message when malloc fails. */
void *bc_arena_allocate(bc_arena *arena, size_t size_bytes);
void bc_arena_free(bc_arena *arena);
#define BC_NEW(arena, type, count) ((type *)bc_arena_allocate(arena, sizeof(type) * (size_t)(count)))

/* Lengthens an array that only BC_APPEND has ever lengthened, and gives the new element's address. The
 * array may move. Its capacity follows from its count, so none is stored. */
#define BC_APPEND(arena, items, count) \
    ((items) = bc_arena_make_room(arena, items, count, sizeof *(items)), &(items)[(count)++])
void *bc_arena_make_room(bc_arena *arena, void *items, size_t count, size_t item_bytes);

/* As realloc, but ends the process in that way. */
void *bc_reallocate(void *memory, size_t size_bytes);

#endif
