#include "vm/loading/metaspace.h"
#include "vm/loading/loader.h"
#include "vm/threads/thread.h"
#include <string.h>

/* Dead classes take little of the heap, so their metadata must bring on collections of its own. */
#define FIRST_COLLECTION_BYTES ((size_t)64 << 20)

static size_t used_bytes, peak_bytes, exempt_bytes;
static size_t collection_bytes = FIRST_COLLECTION_BYTES;

void metaspace_account(bool is_exempt, ptrdiff_t change_bytes)
{
    if (is_exempt) {
        __atomic_add_fetch(&exempt_bytes, (size_t)change_bytes, __ATOMIC_RELAXED);
        return;
    }
    size_t now = __atomic_add_fetch(&used_bytes, (size_t)change_bytes, __ATOMIC_RELAXED);
    if (now > metaspace_peak_bytes())
        __atomic_store_n(&peak_bytes, now, __ATOMIC_RELAXED);
}

size_t metaspace_used_bytes(void)
{
    return __atomic_load_n(&used_bytes, __ATOMIC_RELAXED);
}

size_t metaspace_exempt_bytes(void)
{
    return __atomic_load_n(&exempt_bytes, __ATOMIC_RELAXED);
}

size_t metaspace_peak_bytes(void)
{
    return __atomic_load_n(&peak_bytes, __ATOMIC_RELAXED);
}

void *metaspace_allocate_in(const vm_class *class, bc_arena *arena, size_t size_bytes)
{
    swept_lock_take(&class_lock);
    size_t before = arena->reserved_bytes;
    void *memory = bc_arena_allocate(arena, size_bytes);
    if (arena->reserved_bytes != before)
        metaspace_account(class->is_exempt, (ptrdiff_t)(arena->reserved_bytes - before));
    swept_lock_give(&class_lock);
    return memory;
}

void *metaspace_allocate(vm_class *class, size_t size_bytes)
{
    return metaspace_allocate_in(class, &class->metaspace, size_bytes);
}

const char *metaspace_copy_text(vm_class *class, const char *text)
{
    return memcpy(metaspace_allocate(class, strlen(text) + 1), text, strlen(text));
}

static void unload(void *thread)
{
    classes_unload(thread);
}

bool metaspace_make_room(vm_thread *thread, size_t size_bytes)
{
    size_t limit = vm.options.max_metaspace_bytes;
    size_t wanted = metaspace_used_bytes() + size_bytes;
    if (wanted <= limit && wanted <= __atomic_load_n(&collection_bytes, __ATOMIC_RELAXED))
        return true;

    gc_collect(thread->mutator, GC_COLLECT_ALL, "Metadata GC Threshold");
    gc_clean_up(thread->mutator, unload, thread, true);
    if (metaspace_used_bytes() + size_bytes > limit) {
        gc_collect_clearing_soft(thread->mutator, "Metadata GC Clear Soft References");
        gc_clean_up(thread->mutator, unload, thread, true);
    }
    wanted = metaspace_used_bytes() + size_bytes;
    size_t next = 2 * wanted > FIRST_COLLECTION_BYTES ? 2 * wanted : FIRST_COLLECTION_BYTES;
    __atomic_store_n(&collection_bytes, next, __ATOMIC_RELAXED);
    if (wanted > limit)
        throw_out_of_memory(thread, "Metaspace");
    return wanted <= limit;
}
