/* A value is a tag and what the tag calls for. Counts, lengths and integers are in LEB128. A word, which is
 * a key or a short text, is its number in the packer's list. */
#include "tools/history/packed_json.h"

#include "tools/base/messages.h"
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <zlib.h>

#define LONGEST_WORD 32
/* Heap maps are long texts of few letters, and would not shrink at all without this. */
#define LEAST_DEFLATED_BYTES 2048
#define ZLIB_MEMORY_LEVEL 8 /* its default */

typedef enum {
    TAG_OBJECT,  /* a count, and as many words each with a value */
    TAG_ARRAY,   /* a count, and as many values */
    TAG_WORD,    /* a word */
    TAG_TEXT,    /* a length, and as many bytes */
    TAG_INTEGER, /* its two's complement */
    TAG_REAL,    /* a double */
    TAG_TRUE,
    TAG_FALSE,
    TAG_NULL,
    TAG_DEFLATED, /* the lengths of a packed value and of its zlib stream, and that stream */
} tag;

struct json_packer {
    GPtrArray *words;
    GHashTable *word_numbers;
};

json_packer *packer_new(void)
{
    json_packer *packer = g_new(json_packer, 1);
    packer->words = g_ptr_array_new_with_free_func(g_free);
    packer->word_numbers = g_hash_table_new(g_str_hash, g_str_equal);
    return packer;
}

void packer_free(json_packer *packer)
{
    g_hash_table_unref(packer->word_numbers);
    g_ptr_array_unref(packer->words);
    g_free(packer);
}

static size_t word_number(json_packer *packer, const char *word)
{
    void *number;
    if (g_hash_table_lookup_extended(packer->word_numbers, word, NULL, &number))
        return GPOINTER_TO_SIZE(number);
    char *copy = g_strdup(word);
    g_hash_table_insert(packer->word_numbers, copy, GSIZE_TO_POINTER(packer->words->len));
    g_ptr_array_add(packer->words, copy);
    return packer->words->len - 1;
}

const char *packer_intern(json_packer *packer, const char *text)
{
    size_t number = word_number(packer, text);
    return packer->words->pdata[number];
}

static void put_number(GString *bytes, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        g_string_append_c(bytes, (char)(number | 0x80));
    g_string_append_c(bytes, (char)number);
}

static void put_tagged(GString *bytes, tag kind, uint64_t number)
{
    put_number(bytes, kind);
    put_number(bytes, number);
}

static bool is_word(const json_t *value)
{
    size_t length = json_string_length(value);
    return json_is_string(value) && length <= LONGEST_WORD && strlen(json_string_value(value)) == length;
}

static void put_value(json_packer *packer, GString *bytes, const json_t *value)
{
    const char *key;
    json_t *part;
    size_t i;
    if (json_is_object(value)) {
        put_tagged(bytes, TAG_OBJECT, json_object_size(value));
        json_object_foreach((json_t *)value, key, part) {
            put_number(bytes, word_number(packer, key));
            put_value(packer, bytes, part);
        }
    } else if (json_is_array(value)) {
        put_tagged(bytes, TAG_ARRAY, json_array_size(value));
        json_array_foreach(value, i, part)
            put_value(packer, bytes, part);
    } else if (is_word(value)) {
        put_tagged(bytes, TAG_WORD, word_number(packer, json_string_value(value)));
    } else if (json_is_string(value)) {
        put_tagged(bytes, TAG_TEXT, json_string_length(value));
        g_string_append_len(bytes, json_string_value(value), (gssize)json_string_length(value));
    } else if (json_is_integer(value)) {
        put_tagged(bytes, TAG_INTEGER, (uint64_t)json_integer_value(value));
    } else if (json_is_real(value)) {
        double real = json_real_value(value);
        put_number(bytes, TAG_REAL);
        g_string_append_len(bytes, (const char *)&real, sizeof real);
    } else {
        put_number(bytes, json_is_true(value) ? TAG_TRUE : json_is_false(value) ? TAG_FALSE : TAG_NULL);
    }
}

/* Looking only for runs is much the quicker, and suits maps as well. */
static void deflate_in_place(GString *bytes)
{
    z_stream stream = {.next_in = (Bytef *)bytes->str, .avail_in = (uInt)bytes->len};
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS, ZLIB_MEMORY_LEVEL, Z_RLE) != Z_OK)
        fail("out of memory");
    stream.avail_out = (uInt)deflateBound(&stream, bytes->len);
    g_autofree Bytef *deflated = stream.next_out = g_malloc(stream.avail_out);
    bool is_whole = deflate(&stream, Z_FINISH) == Z_STREAM_END;
    deflateEnd(&stream);
    if (!is_whole)
        return;
    g_string_truncate(bytes, 0);
    put_tagged(bytes, TAG_DEFLATED, stream.total_in);
    put_number(bytes, stream.total_out);
    g_string_append_len(bytes, (const char *)deflated, (gssize)stream.total_out);
}

void *packer_pack(json_packer *packer, const json_t *value)
{
    g_autoptr(GString) bytes = g_string_sized_new(512);
    put_value(packer, bytes, value);
    if (bytes->len >= LEAST_DEFLATED_BYTES)
        deflate_in_place(bytes);
    return g_memdup2(bytes->str, bytes->len);
}

static uint64_t take_number(const uint8_t **next)
{
    uint64_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = *(*next)++;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
}

static const void *take_bytes(const uint8_t **next, size_t length)
{
    *next += length;
    return *next - length;
}

static const char *take_word(const json_packer *packer, const uint8_t **next)
{
    return packer->words->pdata[take_number(next)];
}

static json_t *take_value(const json_packer *packer, const uint8_t **next);

static json_t *take_object(const json_packer *packer, const uint8_t **next)
{
    json_t *object = json_object();
    for (uint64_t count = take_number(next); count > 0; count--) {
        const char *key = take_word(packer, next);
        json_object_set_new_nocheck(object, key, take_value(packer, next));
    }
    return object;
}

static json_t *take_array(const json_packer *packer, const uint8_t **next)
{
    json_t *array = json_array();
    for (uint64_t count = take_number(next); count > 0; count--)
        json_array_append_new(array, take_value(packer, next));
    return array;
}

static json_t *take_text(const uint8_t **next)
{
    size_t length = take_number(next);
    return json_stringn_nocheck(take_bytes(next, length), length);
}

static json_t *take_real(const uint8_t **next)
{
    double real;
    memcpy(&real, take_bytes(next, sizeof real), sizeof real);
    return json_real(real);
}

static json_t *take_deflated(const json_packer *packer, const uint8_t **next)
{
    uLong whole_length = take_number(next), length = take_number(next);
    g_autofree Bytef *packed = g_malloc(whole_length);
    if (uncompress(packed, &whole_length, take_bytes(next, length), length) != Z_OK)
        fail("out of memory");
    return packer_unpack(packer, packed);
}

static json_t *take_value(const json_packer *packer, const uint8_t **next)
{
    switch ((tag)take_number(next)) {
    case TAG_OBJECT:
        return take_object(packer, next);
    case TAG_ARRAY:
        return take_array(packer, next);
    case TAG_WORD:
        return json_string_nocheck(take_word(packer, next));
    case TAG_TEXT:
        return take_text(next);
    case TAG_INTEGER:
        return json_integer((json_int_t)take_number(next));
    case TAG_REAL:
        return take_real(next);
    case TAG_TRUE:
        return json_true();
    case TAG_FALSE:
        return json_false();
    case TAG_DEFLATED:
        return take_deflated(packer, next);
    default:
        return json_null();
    }
}

json_t *packer_unpack(const json_packer *packer, const void *packed)
{
    const uint8_t *next = packed;
    return take_value(packer, &next);
}
