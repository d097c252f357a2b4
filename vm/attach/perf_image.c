#include "vm/attach/perf_image.h"
#include <endian.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#define PERF_MAGIC 0xcafec0c0

typedef struct {
    uint32_t magic; /* big-endian; all else is in the machine's order */
    uint8_t is_little_endian, major_version, minor_version, is_accessible;
    uint32_t used_bytes, overflow_bytes;
    uint64_t changed_at_ticks;
    uint32_t first_entry_offset, entry_count;
} prologue;

typedef struct {
    uint32_t size_bytes, name_offset;
    uint32_t vector_length; /* 0 for a number */
    uint8_t type, is_supported, units, variability;
    uint32_t value_offset;
} entry;

static void reserve(perf_image *image, size_t size_bytes)
{
    if (size_bytes > image->capacity_bytes)
        image->words = vm_reallocate(image->words, image->capacity_bytes = 2 * size_bytes);
}

/* Returns where its value goes. */
static void *add_entry(perf_image *image, const char *name, entry header, size_t value_bytes)
{
    size_t start = MAX(image->size_bytes, sizeof(prologue)), name_bytes = strlen(name) + 1;
    header.name_offset = sizeof header;
    header.value_offset = (uint32_t)roundup(sizeof header + name_bytes, sizeof(uint64_t));
    header.size_bytes = (uint32_t)roundup(header.value_offset + value_bytes, sizeof(uint64_t));
    header.is_supported = strncmp(name, "java.", strlen("java.")) == 0;
    reserve(image, image->size_bytes = start + header.size_bytes);
    image->entry_count++;

    char *added = memset((char *)image->words + start, 0, header.size_bytes);
    memcpy(added, &header, sizeof header);
    memcpy(added + header.name_offset, name, name_bytes);
    return added + header.value_offset;
}

void perf_add_number(perf_image *image, const char *name, perf_units units, perf_variability variability,
                     uint64_t value)
{
    entry header = {.type = 'J', .units = units, .variability = variability};
    memcpy(add_entry(image, name, header, sizeof value), &value, sizeof value);
}

void perf_add_text(perf_image *image, const char *name, size_t room_bytes, const char *text)
{
    entry header = {.vector_length = (uint32_t)(room_bytes ?: strlen(text) + 1),
                    .type = 'B',
                    .units = PERF_TEXT,
                    .variability = room_bytes ? PERF_VARIABLE : PERF_CONSTANT};
    memcpy(add_entry(image, name, header, header.vector_length), text,
           strnlen(text, header.vector_length - 1));
}

size_t perf_finish(perf_image *image)
{
    size_t padded_bytes = roundup(image->size_bytes, (size_t)getpagesize());
    reserve(image, padded_bytes);
    memset((char *)image->words + image->size_bytes, 0, padded_bytes - image->size_bytes);
    prologue start = {.magic = htobe32(PERF_MAGIC),
                      .is_little_endian = BYTE_ORDER == LITTLE_ENDIAN,
                      .major_version = 2,
                      .is_accessible = true,
                      .used_bytes = (uint32_t)image->size_bytes,
                      .first_entry_offset = sizeof(prologue),
                      .entry_count = image->entry_count};
    memcpy(image->words, &start, sizeof start);
    return padded_bytes;
}
