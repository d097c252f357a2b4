/* An open-addressing hash table with linear probing. */
#include "bytecode/intern.h"

static uint32_t hash(bc_text text)
{
    const uint64_t golden = 0x9e3779b97f4a7c15;
    uint64_t state = text.length, word;
    uint32_t at = 0;
    for (; at + sizeof word <= text.length; at += sizeof word) {
        memcpy(&word, text.chars + at, sizeof word);
        state = (state ^ word) * golden;
        state ^= state >> 32;
    }
    for (word = 0; at < text.length; at++)
        word = word << 8 | (uint8_t)text.chars[at];
    state = (state ^ word) * golden;
    return (uint32_t)((state ^ state >> 32) * golden >> 32);
}

static uint32_t *find_bucket(const bc_intern_table *table, bc_text text)
{
    for (uint32_t at = hash(text);; at++) {
        uint32_t *bucket = &table->buckets[at & (table->bucket_count - 1)];
        if (*bucket == 0 || bc_text_equals(table->texts[*bucket - 1], text))
            return bucket;
    }
}

static void grow(bc_intern_table *table)
{
    table->bucket_count = table->bucket_count == 0 ? 128 : 4 * table->bucket_count;
    table->buckets = BC_NEW(table->arena, uint32_t, table->bucket_count);
    for (uint32_t i = 0; i < table->count; i++)
        *find_bucket(table, table->texts[i]) = i + 1;
}

uint32_t bc_intern(bc_intern_table *table, bc_text text)
{
    if (2 * table->count >= table->bucket_count)
        grow(table);
    uint32_t *bucket = find_bucket(table, text);
    if (*bucket == 0) {
        *BC_APPEND(table->arena, table->texts, table->count) = text;
        *bucket = table->count;
    }
    return *bucket - 1;
}

bc_text bc_text_join(bc_arena *arena, bc_text first, bc_text second)
{
    char *chars = BC_NEW(arena, char, (size_t)first.length + second.length + 1);
    if (first.length > 0)
        memcpy(chars, first.chars, first.length);
    if (second.length > 0)
        memcpy(chars + first.length, second.chars, second.length);
    return (bc_text){chars, first.length + second.length};
}
