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

/* For what lies among the class's own attributes. */
static void move_class_attributes(bc_class *class, const uint8_t *from, const uint8_t *to)
{
    move_members(class->components, class->component_count, from, to);
    class->attributes.first = to + (class->attributes.first - from);
    for (uint32_t i = 0; i < class->bootstrap_count; i++)
        ((const uint8_t **)class->bootstraps)[i] = to + (class->bootstraps[i] - from);
}

/* Output that only counts while `room` is NULL. */
typedef struct {
    const bc_class *class;
    const char *const *dropped;
    uint8_t *room;
    size_t used_bytes;
} packer;

static void pack_bytes(packer *p, const uint8_t *start, const uint8_t *end)
{
    if (p->room != NULL)
        memcpy(p->room + p->used_bytes, start, (size_t)(end - start));
    p->used_bytes += (size_t)(end - start);
}

/* Rewrites the big-endian number that ends at an offset of the output. */
static void patch(const packer *p, size_t end, size_t size_bytes, size_t value)
{
    for (size_t i = 1; p->room != NULL && i <= size_bytes; i++, value >>= 8)
        p->room[end - i] = (uint8_t)value;
}

static bool is_dropped(const packer *p, bc_text attribute)
{
    for (const char *const *name = p->dropped; *name != NULL; name++)
        if (bc_text_is(attribute, *name))
            return true;
    return false;
}

static void pack_code(packer *p, const uint8_t *start, bc_bytes body, bc_attributes rest)
{
    size_t body_at = p->used_bytes + (size_t)(body.data - start), kept = 0;
    pack_bytes(p, start, rest.first);
    size_t attributes_at = p->used_bytes;
    bc_text name;
    for (start = rest.first; bc_attribute_next(p->class, &rest, &name, &body); start = rest.first) {
        if (is_dropped(p, name))
            continue;
        pack_bytes(p, start, rest.first);
        kept++;
    }
    patch(p, attributes_at, sizeof(uint16_t), kept);
    patch(p, body_at, sizeof(uint32_t), p->used_bytes - body_at);
}

static void pack_members(packer *p, const bc_member *members, uint32_t count)
{
    for (bc_member *member = (bc_member *)members; member < members + count; member++) {
        size_t member_at = p->used_bytes;
        const uint8_t *unpacked = member->attributes;
        bc_attributes rest = bc_member_attributes(member);
        bc_text name;
        bc_bytes body;
        for (uint32_t number = 1; bc_attribute_next(p->class, &rest, &name, &body); number++) {
            if (number == member->code_number) {
                pack_code(p, unpacked, body, bc_member_code(member).attributes);
                unpacked = rest.first;
            }
        }
        pack_bytes(p, unpacked, rest.first);
        if (p->room != NULL)
            member->attributes = p->room + member_at;
    }
}

static void pack(packer *p, bc_class *class, bc_bytes file)
{
    pack_members(p, class->fields, class->field_count);
    pack_members(p, class->methods, class->method_count);
    const uint8_t *from = class->attributes.first;
    if (p->room != NULL)
        move_class_attributes(class, from, p->room + p->used_bytes);
    pack_bytes(p, from, file.data + file.length);
}

void bc_class_detach(bc_arena *arena, const bc_class *parsed, bc_bytes file, bc_detaching how)
{
    bc_class *class = (bc_class *)parsed;
    packer measured = {class, how.dropped, NULL, 0};
    pack(&measured, class, file);
    size_t own_bytes = share_texts(class, how.pool, how.adds);
    uint8_t *room = bc_arena_allocate(arena, measured.used_bytes + own_bytes);
    if (own_bytes > 0)
        copy_own_texts(class, room + measured.used_bytes);
    pack(&(packer){class, how.dropped, room, 0}, class, file);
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
    move_members(class->fields, class->field_count, file.data, copy);
    move_members(class->methods, class->method_count, file.data, copy);
    move_class_attributes(class, file.data, copy);
}
