/* Moving a parsed class out of its file. The constants have been read, so only their texts are kept. */
#include "bytecode/text_pool.h"

static bool has_own_text(const bc_class *class, uint32_t index)
{
    return class->tags[index] == BC_CONSTANT_UTF8 && class->operands[index] < BC_SHARED_TEXT;
}

enum { BATCH_LENGTH = 64 };

/* For the constants from `first` to before `end`. Returns the room that the texts which are not shared need.
 */
static size_t share_batch(bc_class *class, uint32_t first, uint32_t end, bc_text_pool *pool, bool adds)
{
    uint16_t indices[BATCH_LENGTH + 1];
    uint32_t hashes[BATCH_LENGTH], count = 0;
    for (uint32_t index = first; index < end; index++) {
        indices[count] = (uint16_t)index;
        count += class->tags[index] == BC_CONSTANT_UTF8;
    }
    for (uint32_t i = 0; i < count; i++)
        hashes[i] = bc_text_pool_hash(pool, bc_utf8_at(class, indices[i]));

    size_t own_bytes = 0;
    for (uint32_t i = 0; i < count; i++) {
        bc_text text = bc_utf8_at(class, indices[i]);
        uint32_t offset = bc_text_pool_find(pool, text, hashes[i], adds);
        if (offset != 0)
            class->operands[indices[i]] = BC_SHARED_TEXT | offset;
        else
            own_bytes += bc_stored_text_bytes(text);
    }
    return own_bytes;
}

static size_t share_texts(bc_class *class, bc_text_pool *pool, bool adds)
{
    size_t own_bytes = 0;
    class->texts[1] = pool->texts;
    for (uint32_t first = 0, end; first < class->constant_count; first = end) {
        end = first + BATCH_LENGTH < class->constant_count ? first + BATCH_LENGTH : class->constant_count;
        own_bytes += share_batch(class, first, end, pool, adds);
    }
    return own_bytes;
}

static void copy_own_texts(bc_class *class, uint8_t *room)
{
    uint32_t used_bytes = 0;
    for (uint32_t i = 1; i < class->constant_count; i++) {
        if (!has_own_text(class, i))
            continue;
        bc_text text = bc_utf8_at(class, (uint16_t)i);
        bc_store_text(room + used_bytes, text);
        class->operands[i] = used_bytes + sizeof(uint16_t);
        used_bytes += bc_stored_text_bytes(text);
    }
    class->texts[0] = room;
}

static void move_members(const bc_member *members, uint32_t count, const uint8_t *from, const uint8_t *to)
{
    for (uint32_t i = 0; i < count; i++)
        ((bc_member *)members)[i].attributes = to + (members[i].attributes - from);
}

/* The fields, the methods and the class's attributes lie in that order at the file's end. */
static const uint8_t *first_attributes(const bc_class *class)
{
    if (class->field_count > 0)
        return class->fields[0].attributes;
    return class->method_count > 0 ? class->methods[0].attributes : class->attributes.first;
}

static void move_attributes(bc_class *class, const uint8_t *from, const uint8_t *to)
{
    move_members(class->fields, class->field_count, from, to);
    move_members(class->methods, class->method_count, from, to);
    move_members(class->components, class->component_count, from, to);
    class->attributes.first = to + (class->attributes.first - from);
    for (uint32_t i = 0; i < class->bootstrap_count; i++)
        ((const uint8_t **)class->bootstraps)[i] = to + (class->bootstraps[i] - from);
}

void bc_class_detach(bc_arena *arena, const bc_class *parsed, bc_bytes file, bc_text_pool *pool, bool adds)
{
    bc_class *class = (bc_class *)parsed;
    const uint8_t *from = first_attributes(class);
    size_t rest_bytes = (size_t)(file.data + file.length - from), own_bytes = share_texts(class, pool, adds);
    uint8_t *to = memcpy(bc_arena_allocate(arena, rest_bytes + own_bytes), from, rest_bytes);
    if (own_bytes > 0)
        copy_own_texts(class, to + rest_bytes);
    move_attributes(class, from, to);
}

void bc_class_detach_whole(bc_arena *arena, const bc_class *parsed, bc_bytes file)
{
    bc_class *class = (bc_class *)parsed;
    uint8_t *copy = memcpy(bc_arena_allocate(arena, file.length), file.data, file.length);
    /* The byte after a text has been parsed. Other constants clear the file's first, which spares a branch.
     */
    for (uint32_t i = 1; i < class->constant_count; i++) {
        uint32_t is_text = -(uint32_t)(class->tags[i] == BC_CONSTANT_UTF8);
        uint32_t start = (class->operands[i] & is_text) | (sizeof(uint16_t) & ~is_text);
        copy[(start + bc_stored_text(file.data + start).length) & is_text] = '\0';
    }
    class->texts[0] = copy;
    move_attributes(class, file.data, copy);
}
