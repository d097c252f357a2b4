/* The twins' memory, from Boehm's conservative collector: no headers, no handles, no barrier. */
#ifndef TOOLS_BENCH_TWINS_ON_BOEHM_H
#define TOOLS_BENCH_TWINS_ON_BOEHM_H

#define GC_THREADS
#include <gc.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define OPTIONS ""
#define HEADER
#define SCOPE (void)0

typedef void *field;
typedef void *root;
typedef struct {
    size_t size_bytes;
    bool has_fields;
} type;

static bool memory_start(int count, char **options)
{
    (void)options;
    GC_set_all_interior_pointers(0); /* else it adds a byte to each object, and so a size class */
    GC_INIT();
    GC_start_mark_threads();
    return count == 0;
}

static void memory_report(void)
{
    fprintf(stderr, "cycles=%lu\n", (unsigned long)GC_get_gc_no());
}

static type describe(size_t size_bytes, uint32_t field_count)
{
    return (type){size_bytes, field_count > 0};
}

static inline void *make(type of)
{
    return of.has_fields ? GC_MALLOC(of.size_bytes)
                         : memset(GC_MALLOC_ATOMIC(of.size_bytes), 0, of.size_bytes);
}

static inline void *make_array(uint32_t length)
{
    return GC_MALLOC(length * sizeof(field));
}

static inline field *elements(void *array)
{
    return array;
}

static inline void *get(const field *slot)
{
    return *slot;
}

static inline void set(field *slot, void *value)
{
    *slot = value;
}

static inline root hold(void *object)
{
    return object;
}

static inline void *held(root handle)
{
    return handle;
}

static inline void replace(root *handle, void *object)
{
    *handle = object;
}

/* It stops threads with signals. */
static inline void poll_collector(void)
{
}

#endif
