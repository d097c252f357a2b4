#include "vm/loading/texts.h"
#include "bytecode/text_pool.h"
#include "vm/threads/thread.h"
#include <sys/mman.h>
#include <sys/resource.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bc_text_pool pool;
static size_t reserved_bytes;

/* Once the pool is full, classes keep their new texts to themselves. So it can spare scarce addresses. */
static void reserve_pool(void)
{
    enum { SHARE_OF_ADDRESSES = 256 };
    size_t size_bytes = BC_TEXT_POOL_MOST_BYTES;
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur / SHARE_OF_ADDRESSES < size_bytes)
        size_bytes = limit.rlim_cur / SHARE_OF_ADDRESSES;
    void *texts = mmap(NULL, size_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (texts != MAP_FAILED) {
        pool.texts = texts;
        reserved_bytes = size_bytes;
    }
}

/* Writable memory counts against `ulimit -d` whether it is used or not, so the pool gets it in steps. */
static void make_room(size_t size_bytes)
{
    enum { STEP_BYTES = 256 << 10 };
    size_t wanted_bytes = (pool.used_bytes + size_bytes + STEP_BYTES - 1) / STEP_BYTES * STEP_BYTES;
    if (wanted_bytes > pool.capacity_bytes && wanted_bytes <= reserved_bytes &&
        mprotect(pool.texts, wanted_bytes, PROT_READ | PROT_WRITE) == 0)
        pool.capacity_bytes = (uint32_t)wanted_bytes;
}

static size_t pool_bytes(void)
{
    return pool.used_bytes + pool.slot_count * sizeof *pool.slots;
}

/* The thread is blocked meanwhile, since growing the pool's table would hold up a collection. */
size_t texts_share(vm_thread *thread, bc_arena *arena, const bc_class *file, bc_bytes bytes, bool adds,
                   bool is_verified)
{
    /* Only the verifier reads the first, and only a debugger would read the second. */
    static const char *const unread[] = {"StackMapTable", "LocalVariableTypeTable", NULL};
    if (!vm.booted) { /* sharing would save under a megabyte, and add a tenth to start-up */
        bc_class_detach_whole(arena, file, bytes);
        return 0;
    }
    gc_block(thread->mutator);
    pthread_mutex_lock(&lock);
    if (!pool.slots)
        reserve_pool();
    if (adds)
        make_room(bytes.length);
    size_t before_bytes = pool_bytes();
    bc_class_detach(arena, file, bytes, (bc_detaching){&pool, adds, is_verified ? unread + 1 : unread});
    size_t grown_bytes = pool_bytes() - before_bytes;
    pthread_mutex_unlock(&lock);
    gc_unblock(thread->mutator);
    return grown_bytes;
}
