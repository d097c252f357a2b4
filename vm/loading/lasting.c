/* Bump allocation in huge pages. Start-up fills megabytes, and malloc would pay a page fault and a system
 * call for every 4 KiB of them. */
#include "vm/loading/lasting.h"
#include "vm/vm.h"
#include <pthread.h>
#include <sys/mman.h>

enum { CHUNK_BYTES = 2 << 20, LARGEST_BUMP_BYTES = CHUNK_BYTES / 8 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char *top;
static size_t left_bytes;

/* A huge page must be aligned to its size. */
static char *map_chunk(void)
{
    char *wide = mmap(NULL, 2 * CHUNK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (wide == MAP_FAILED)
        return vm_allocate(CHUNK_BYTES);
    size_t before_bytes = -(uintptr_t)wide % CHUNK_BYTES;
    char *chunk = wide + before_bytes;
    if (before_bytes)
        munmap(wide, before_bytes);
    munmap(chunk + CHUNK_BYTES, CHUNK_BYTES - before_bytes);
    madvise(chunk, CHUNK_BYTES, MADV_HUGEPAGE);
    return chunk;
}

void *lasting_allocate(size_t size_bytes)
{
    size_bytes = (size_bytes + 7) & ~(size_t)7;
    pthread_mutex_lock(&lock);
    if (!top || (size_bytes > left_bytes && size_bytes <= LARGEST_BUMP_BYTES)) {
        top = map_chunk();
        left_bytes = CHUNK_BYTES;
    }
    void *memory = size_bytes <= left_bytes ? top : NULL;
    if (memory) {
        top += size_bytes;
        left_bytes -= size_bytes;
    }
    pthread_mutex_unlock(&lock);
    return memory ?: vm_allocate(size_bytes);
}
