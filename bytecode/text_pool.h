/* One copy of each text, for classes to share: most of a class file's texts are also in other class files. */
#ifndef BYTECODE_TEXT_POOL_H
#define BYTECODE_TEXT_POOL_H

#include "bytecode/classfile.h"

enum { BC_TEXT_POOL_MOST_BYTES = 1 << 26 };

/* Set `texts` and `capacity_bytes`, and zero the rest. A text never moves or leaves. Not thread-safe. */
typedef struct {
    uint8_t *texts;
    uint32_t capacity_bytes, used_bytes;
    uint32_t *slots;
    uint32_t slot_count, count;
} bc_text_pool;

/* A text is stored as in a class file, after its length, and then terminated. */
static inline uint32_t bc_stored_text_bytes(bc_text text)
{
    return sizeof(uint16_t) + text.length + 1;
}

void bc_store_text(uint8_t *place, bc_text text);

/* Begins a search, and gives its hash. The table is seldom in the cache, so begin several before ending one.
 */
uint32_t bc_text_pool_hash(const bc_text_pool *pool, bc_text text);
/* The offset of the text's first character in `texts`. It is 0 if the text is absent, and either `adds` is
 * false or there is no room. */
uint32_t bc_text_pool_find(bc_text_pool *pool, bc_text text, uint32_t hash, bool adds);
/* Leaves `texts` to its owner. */
void bc_text_pool_free(bc_text_pool *pool);

typedef struct {
    bc_text_pool *pool;
    bool adds;                  /* to the pool */
    const char *const *dropped; /* attributes of code that are not kept; ends with NULL */
} bc_detaching;

/* Makes a class independent of the file that it was parsed from, and terminates its texts. Those that the
 * pool has, or takes, are shared; the others and the attributes are copied to the arena. */
void bc_class_detach(bc_arena *arena, const bc_class *parsed, bc_bytes file, bc_detaching how);
/* The same, sooner: it shares nothing, and copies the whole file. */
void bc_class_detach_whole(bc_arena *arena, const bc_class *parsed, bc_bytes file);

#endif
