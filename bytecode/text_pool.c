/* The table is open-addressed. A slot is a text's offset, under as many bits of its hash as fit. */
#include "bytecode/text_pool.h"
#include "bytecode/hash_table.h"
#include <stdlib.h>

enum { FIRST_SLOT_COUNT = 1 << 13, USUAL_SLOT_COUNT = 1 << 16, OFFSET_MASK = BC_TEXT_POOL_MOST_BYTES - 1 };

void bc_store_text(uint8_t *place, bc_text text)
{
    place[0] = (uint8_t)(text.length >> 8);
    place[1] = (uint8_t)text.length;
    memcpy(place + sizeof(uint16_t), text.chars, text.length);
    place[sizeof(uint16_t) + text.length] = '\0';
}

/* The text's slot, or the empty one that it would take. */
static uint32_t *slot_of(const bc_text_pool *pool, bc_text text, uint32_t hash)
{
    for (uint32_t at = hash;; at++) {
        uint32_t *slot = &pool->slots[at & (pool->slot_count - 1)];
        if (*slot == 0 || ((*slot ^ hash) <= OFFSET_MASK &&
                           bc_text_equals(bc_stored_text(pool->texts + (*slot & OFFSET_MASK)), text)))
            return slot;
    }
}

static void grow(bc_text_pool *pool)
{
    free(pool->slots);
    pool->slot_count = pool->slot_count == 0                 ? FIRST_SLOT_COUNT
                       : pool->slot_count < USUAL_SLOT_COUNT ? USUAL_SLOT_COUNT
                                                             : 2 * pool->slot_count;
    size_t size_bytes = pool->slot_count * sizeof *pool->slots;
    pool->slots = memset(bc_reallocate(NULL, size_bytes), 0, size_bytes);
    for (uint32_t offset = sizeof(uint16_t); offset < pool->used_bytes;) {
        bc_text text = bc_stored_text(pool->texts + offset);
        uint32_t hash = bc_hash_bytes(text.chars, text.length);
        *slot_of(pool, text, hash) = (hash & ~OFFSET_MASK) | offset;
        offset += bc_stored_text_bytes(text);
    }
}

uint32_t bc_text_pool_hash(const bc_text_pool *pool, bc_text text)
{
    uint32_t hash = bc_hash_bytes(text.chars, text.length);
    if (pool->slots != NULL)
        __builtin_prefetch(&pool->slots[hash & (pool->slot_count - 1)]);
    return hash;
}

uint32_t bc_text_pool_find(bc_text_pool *pool, bc_text text, uint32_t hash, bool adds)
{
    if (pool->count >= pool->slot_count / 4 * 3)
        grow(pool);
    uint32_t *slot = slot_of(pool, text, hash);
    if (*slot == 0 && adds && bc_stored_text_bytes(text) <= pool->capacity_bytes - pool->used_bytes) {
        bc_store_text(pool->texts + pool->used_bytes, text);
        *slot = (hash & ~OFFSET_MASK) | (pool->used_bytes + sizeof(uint16_t));
        pool->used_bytes += bc_stored_text_bytes(text);
        pool->count++;
    }
    return *slot & OFFSET_MASK;
}

void bc_text_pool_free(bc_text_pool *pool)
{
    free(pool->slots);
}
