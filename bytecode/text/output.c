/* What the assembler writes to: byte buffers, symbol tables and the constant pool. */
#include "bytecode/text/assembler.h"

void asm_put_bytes(assembler *a, asm_buffer *out, const void *bytes, size_t size_bytes)
{
    if (size_bytes == 0)
        return;
    if (out->length + size_bytes > out->capacity) {
        out->capacity = 2 * out->length + (uint32_t)size_bytes + 32;
        uint8_t *larger = BC_NEW(a->arena, uint8_t, out->capacity);
        out->data = out->length > 0 ? memcpy(larger, out->data, out->length) : larger;
    }
    memcpy(out->data + out->length, bytes, size_bytes);
    out->length += (uint32_t)size_bytes;
}

void asm_put(assembler *a, asm_buffer *out, uint64_t value, unsigned size_bytes)
{
    uint8_t big_endian[sizeof value];
    for (unsigned i = size_bytes; i-- > 0; value >>= 8)
        big_endian[i] = (uint8_t)value;
    asm_put_bytes(a, out, big_endian, size_bytes);
}

asm_buffer *asm_add_entry(assembler *a, asm_list *list)
{
    ASM_REQUIRE(a, list->count < UINT16_MAX, "a class file has room for only 65535 of these");
    list->count++;
    return &list->bytes;
}

void asm_put_list(assembler *a, asm_buffer *out, const asm_list *list, unsigned count_bytes)
{
    asm_put(a, out, 0, count_bytes);
    asm_fill_count(a, out, out->length - count_bytes, list->count, count_bytes);
    asm_put_bytes(a, out, list->bytes.data, list->bytes.length);
}

void asm_fill_count(assembler *a, asm_buffer *out, uint32_t at, uint32_t count, unsigned count_bytes)
{
    ASM_REQUIRE(a, count >> 8 * count_bytes == 0, "the list that ends here has too many entries");
    for (uint32_t i = count_bytes; i-- > 0; count >>= 8)
        out->data[at + i] = (uint8_t)count;
}

asm_symbol *asm_symbol_named(assembler *a, asm_symbols *table, bc_text name)
{
    uint32_t known = table->names.count, number = bc_intern(&table->names, name);
    if (number == known)
        *BC_APPEND(a->arena, table->symbols, known) = (asm_symbol){0};
    return &table->symbols[number];
}

void asm_need_version(assembler *a, unsigned major_version)
{
    if (major_version > a->needed_version)
        a->needed_version = major_version;
}

typedef struct asm_pool_entry {
    bc_constant constant;
    uint16_t index;
} entry;

static uint32_t slots_of(bc_tag tag)
{
    return tag == BC_CONSTANT_LONG || tag == BC_CONSTANT_DOUBLE ? 2 : 1;
}

static asm_constant intern(assembler *a, bc_constant constant, const void *identity, uint32_t size_bytes)
{
    asm_pool *pool = &a->pool;
    bc_text key =
        bc_text_join(a->arena, (bc_text){(const char *)&constant.tag, 1}, (bc_text){identity, size_bytes});
    uint32_t known = pool->keys.count, number = bc_intern(&pool->keys, key);
    if (number == known) {
        pool->slot_count += slots_of(constant.tag);
        asm_need_version(a, bc_tag_since_version(constant.tag));
        ASM_REQUIRE(a, pool->slot_count < UINT16_MAX, "the class has more than 65534 constants");
        *BC_APPEND(a->arena, pool->entries, known) = (entry){constant, 0};
    }
    return (asm_constant)(number + 1);
}

asm_constant asm_utf8(assembler *a, bc_text text)
{
    ASM_REQUIRE(a, text.length <= UINT16_MAX, "a name or string can have at most 65535 bytes");
    return intern(a,
                  (bc_constant){.tag = BC_CONSTANT_UTF8, .first = (uint16_t)text.length, .chars = text.chars},
                  text.chars, text.length);
}

asm_constant asm_number_constant(assembler *a, bc_tag tag, uint64_t bits)
{
    bits = slots_of(tag) == 1 ? (uint32_t)bits : bits;
    return intern(a, (bc_constant){.tag = tag, .bits = bits}, &bits, sizeof bits);
}

asm_constant asm_compound(assembler *a, bc_tag tag, uint16_t first, uint16_t second)
{
    uint16_t operands[] = {first, second};
    return intern(a, (bc_constant){.tag = tag, .first = first, .second = second}, operands, sizeof operands);
}

asm_constant asm_named(assembler *a, bc_tag tag, bc_text name)
{
    return asm_compound(a, tag, asm_utf8(a, name), 0);
}

asm_constant asm_name_and_type(assembler *a, bc_text name, bc_text descriptor)
{
    asm_constant first = asm_utf8(a, name);
    return asm_compound(a, BC_CONSTANT_NAME_AND_TYPE, first, asm_utf8(a, descriptor));
}

bool asm_make_low(assembler *a, asm_constant constant)
{
    entry *e = &a->pool.entries[constant - 1];
    if (e->index == 0 && a->pool.low_count < UINT8_MAX)
        e->index = (uint16_t)++a->pool.low_count;
    return e->index != 0 && e->index <= a->pool.low_count;
}

void asm_number_pool(assembler *a)
{
    uint32_t next = a->pool.low_count + 1;
    for (entry *e = a->pool.entries; e < a->pool.entries + a->pool.keys.count; e++) {
        if (e->index == 0) {
            e->index = (uint16_t)next;
            next += slots_of(e->constant.tag);
        }
    }
}

uint16_t asm_index(const assembler *a, asm_constant constant)
{
    return constant == 0 ? 0 : a->pool.entries[constant - 1].index;
}

bc_text asm_name_in(const assembler *a, asm_constant class)
{
    const bc_constant *name = &a->pool.entries[a->pool.entries[class - 1].constant.first - 1].constant;
    return (bc_text){name->chars, name->first};
}

void asm_put_index(assembler *a, asm_buffer *out, asm_constant constant)
{
    asm_put(a, out, asm_index(a, constant), 2);
}

static void put_constant(assembler *a, asm_buffer *out, const bc_constant *constant)
{
    bc_tag tag = constant->tag;
    asm_put(a, out, tag, 1);
    if (tag == BC_CONSTANT_UTF8) {
        asm_put(a, out, constant->first, 2);
        asm_put_bytes(a, out, constant->chars, constant->first);
    } else if (tag <= BC_CONSTANT_DOUBLE) {
        asm_put(a, out, constant->bits, 4 * slots_of(tag));
    } else if (tag == BC_CONSTANT_METHOD_HANDLE || tag == BC_CONSTANT_DYNAMIC ||
               tag == BC_CONSTANT_INVOKE_DYNAMIC) {
        asm_put(a, out, constant->first, tag == BC_CONSTANT_METHOD_HANDLE ? 1 : 2);
    } else {
        asm_put_index(a, out, constant->first);
    }
    if (constant->second != 0)
        asm_put_index(a, out, constant->second);
}

void asm_put_pool(assembler *a, asm_buffer *out)
{
    const bc_constant **by_index = BC_NEW(a->arena, const bc_constant *, a->pool.slot_count + 1);
    for (uint32_t i = 0; i < a->pool.keys.count; i++)
        by_index[a->pool.entries[i].index] = &a->pool.entries[i].constant;
    asm_put(a, out, a->pool.slot_count + 1, 2);
    for (uint32_t index = 1; index <= a->pool.slot_count; index++)
        if (by_index[index] != NULL)
            put_constant(a, out, by_index[index]);
}
