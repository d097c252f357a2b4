/* The bytes of a performance-data file, in version 2.0 of the format that the module jdk.internal.jvmstat
 * reads: a prologue, then one entry for each counter, which holds its name and its value. */
#ifndef VM_ATTACH_PERF_IMAGE_H
#define VM_ATTACH_PERF_IMAGE_H

#include "vm/vm.h"

typedef enum { PERF_PLAIN = 1, PERF_BYTES, PERF_TICKS, PERF_EVENTS, PERF_TEXT, PERF_HERTZ } perf_units;
typedef enum { PERF_CONSTANT = 1, PERF_MONOTONIC, PERF_VARIABLE } perf_variability;

/* It starts zeroed. Everything in it lies in whole words. */
typedef struct {
    uint64_t *words;
    size_t size_bytes, capacity_bytes;
    uint32_t entry_count;
} perf_image;

void perf_add_number(perf_image *image, const char *name, perf_units units, perf_variability variability,
                     uint64_t value);
/* A text that may change needs `room_bytes`, and is cut to fit. With 0 it is constant. */
void perf_add_text(perf_image *image, const char *name, size_t room_bytes, const char *text);
/* Writes the prologue, and zeroes up to a multiple of the page size, which readers demand. Returns that size.
 */
size_t perf_finish(perf_image *image);

#endif
