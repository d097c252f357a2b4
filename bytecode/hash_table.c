#include "bytecode/hash_table.h"
#include <stdlib.h>
#include <string.h>

enum { FIRST_BUCKET_COUNT = 16 };

static uint64_t load(const uint8_t *bytes, size_t size_bytes)
{
    uint64_t word = 0;
    memcpy(&word, bytes, size_bytes);
    return word;
}

static uint64_t mix(uint64_t first, uint64_t second)
{
    unsigned __int128 product =
        (unsigned __int128)(first ^ 0x9e3779b97f4a7c15) * (second ^ 0xd6e8feb86659fd93);
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* The last loads overlap those before them, which spares a loop over the odd bytes. */
uint32_t bc_hash_bytes(const void *bytes, size_t length)
{
    const uint8_t *at = bytes;
    uint64_t state = length, first = 0, last = 0;
    if (length >= 8) {
        const uint8_t *end = at + length;
        for (; end - at > 16; at += 16)
            state = mix(load(at, 8), load(at + 8, 8) ^ state);
        first = load(length > 16 ? end - 16 : at, 8);
        last = load(end - 8, 8);
    } else if (length >= 4) {
        first = load(at, 4);
        last = load(at + length - 4, 4);
    } else if (length > 0) {
        first = (uint64_t)at[0] << 16 | (uint64_t)at[length / 2] << 8 | at[length - 1];
    }
    return (uint32_t)mix(mix(first, last), state);
}

static void link_entry(bc_hash_table *table, bc_hash_entry *entry)
{
    bc_hash_entry **bucket = bc_hash_bucket(table, entry->hash);
    entry->next = *bucket;
    *bucket = entry;
}

/* The new buckets are not cleared. */
static void reserve(bc_hash_table *table, size_t bucket_count)
{
    size_t size_bytes = bucket_count * sizeof(bc_hash_entry *);
    if (table->arena == NULL) {
        table->buckets = bc_reallocate(table->buckets, size_bytes);
        return;
    }
    bc_hash_entry **buckets = bc_arena_allocate(table->arena, size_bytes);
    if (table->bucket_count != 0)
        memcpy(buckets, table->buckets, table->bucket_count * sizeof(bc_hash_entry *));
    table->buckets = buckets;
}

static void make_first_buckets(bc_hash_table *table)
{
    reserve(table, FIRST_BUCKET_COUNT);
    memset(table->buckets, 0, FIRST_BUCKET_COUNT * sizeof(bc_hash_entry *));
    table->bucket_count = table->round = FIRST_BUCKET_COUNT;
}

static void split_bucket(bc_hash_table *table)
{
    if (table->bucket_count == table->round)
        reserve(table, (size_t)table->round * 2);
    bc_hash_entry **old = &table->buckets[table->bucket_count - table->round], *entry = *old;
    *old = table->buckets[table->bucket_count++] = NULL;
    for (bc_hash_entry *next; entry != NULL; entry = next) {
        next = entry->next;
        link_entry(table, entry);
    }
    if (table->bucket_count == 2 * table->round)
        table->round *= 2;
}

void bc_hash_grow(bc_hash_table *table, uint32_t more_buckets)
{
    uint32_t goal = table->bucket_count + more_buckets;
    if (table->bucket_count == 0)
        make_first_buckets(table);
    while (table->bucket_count < goal)
        split_bucket(table);
}

void bc_hash_add(bc_hash_table *table, bc_hash_entry *entry, uint32_t hash)
{
    if (bc_hash_is_crowded(table))
        bc_hash_grow(table, 1);
    entry->hash = hash;
    link_entry(table, entry);
    table->count++;
}

uint32_t bc_hash_sweep(bc_hash_table *table, uint32_t first_bucket, uint32_t bucket_count,
                       bool (*release)(void *item, void *data), void *data)
{
    uint32_t kept = 0;
    for (uint32_t i = first_bucket; i < table->bucket_count && i - first_bucket < bucket_count; i++) {
        for (bc_hash_entry **link = &table->buckets[i]; *link != NULL;) {
            bc_hash_entry *next = (*link)->next;
            if (release(*link, data)) {
                *link = next;
                table->count--;
            } else {
                link = &(*link)->next;
                kept++;
            }
        }
    }
    return kept;
}

void bc_hash_free(bc_hash_table *table, void (*free_item)(void *item))
{
    for (uint32_t i = 0; free_item != NULL && i < table->bucket_count; i++) {
        for (bc_hash_entry *entry = table->buckets[i], *next; entry != NULL; entry = next) {
            next = entry->next;
            free_item(entry);
        }
    }
    if (table->arena == NULL)
        free(table->buckets);
    *table = (bc_hash_table){.arena = table->arena};
}

bool bc_hash_check(const bc_hash_table *table)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < table->bucket_count; i++)
        for (const bc_hash_entry *entry = table->buckets[i]; entry != NULL; entry = entry->next, count++)
            if (bc_hash_bucket(table, entry->hash) != &table->buckets[i])
                return false;
    return count == table->count;
}
