#include "vm/compiler/runtime/code_memory.h"
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { GRANULE_BYTES = 64 };

typedef struct free_range {
    struct free_range *next; /* by ascending address */
    size_t first, count;     /* granules */
} free_range;

static uint8_t *memory;
static size_t granule_count;
static compiled_code **owners; /* by granule */
static free_range *free_ranges;

/* Only a shared mapping can be given a second address. The table is one too, so that `ulimit -d` does not
 * count what is only reserved. */
bool code_memory_reserve(size_t size_bytes)
{
    size_t count = size_bytes / GRANULE_BYTES;
    memory = mmap(NULL, size_bytes, PROT_READ | PROT_EXEC, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    owners = mmap(NULL, count * sizeof(compiled_code *), PROT_READ | PROT_WRITE,
                  MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED || owners == MAP_FAILED)
        return false;
    free_ranges = vm_allocate(sizeof *free_ranges);
    free_ranges->count = granule_count = count;
    return true;
}

/* A return address may lie just past the last instruction. */
static size_t granules_for(size_t size_bytes)
{
    return size_bytes / GRANULE_BYTES + 1;
}

static void set_owner(size_t first, size_t count, compiled_code *owner)
{
    for (size_t granule = first; granule < first + count; granule++)
        owners[granule] = owner;
}

const uint8_t *code_memory_allocate(size_t size_bytes, compiled_code *owner)
{
    size_t count = granules_for(size_bytes);
    for (free_range **link = &free_ranges, *range; (range = *link); link = &range->next) {
        if (range->count < count)
            continue;
        size_t first = range->first;
        range->first += count;
        if ((range->count -= count) == 0) {
            *link = range->next;
            free(range);
        }
        set_owner(first, count, owner);
        return memory + first * GRANULE_BYTES;
    }
    return NULL;
}

bool code_memory_write(const uint8_t *start, const void *bytes, size_t size_bytes)
{
    size_t skipped = (uintptr_t)start % (size_t)getpagesize(), length = skipped + size_bytes;
    uint8_t *alias = mremap((void *)(start - skipped), 0, length, MREMAP_MAYMOVE);
    if (alias == MAP_FAILED)
        return false;
    bool is_writable = mprotect(alias, length, PROT_READ | PROT_WRITE) == 0;
    if (is_writable)
        memcpy(alias + skipped, bytes, size_bytes);
    munmap(alias, length);
    return is_writable;
}

static void merge_with_next(free_range *range)
{
    free_range *next = range->next;
    if (next && range->first + range->count == next->first) {
        range->count += next->count;
        range->next = next->next;
        free(next);
    }
}

void code_memory_free(const uint8_t *start, size_t size_bytes)
{
    free_range *freed = vm_allocate(sizeof *freed), *before = NULL, **link = &free_ranges;
    *freed =
        (free_range){.first = (size_t)(start - memory) / GRANULE_BYTES, .count = granules_for(size_bytes)};
    set_owner(freed->first, freed->count, NULL);
    for (; *link && (*link)->first < freed->first; link = &before->next)
        before = *link;
    freed->next = *link;
    *link = freed;
    merge_with_next(freed);
    if (before)
        merge_with_next(before);
}

compiled_code *code_memory_owner(uintptr_t address)
{
    size_t granule = (address - (uintptr_t)memory) / GRANULE_BYTES;
    return granule < granule_count ? owners[granule] : NULL;
}
