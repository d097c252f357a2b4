/* The framing of an HPROF file: big-endian numbers in records, and the heap's items in segments. It is
 * written as it comes, through one buffer. */
#ifndef VM_INSPECT_HPROF_STREAM_H
#define VM_INSPECT_HPROF_STREAM_H

#include "vm/vm.h"

enum { HPROF_ID_BYTES = 8 };

typedef enum {
    HPROF_STRING = 0x01,
    HPROF_LOAD_CLASS = 0x02,
    HPROF_FRAME = 0x04,
    HPROF_TRACE = 0x05,
    HPROF_SEGMENT = 0x1c,
    HPROF_END = 0x2c,
} hprof_record;

typedef struct {
    int file;
    int error; /* the errno of the first write that failed */
    uint8_t *buffer;
    size_t used_bytes;
    bool is_segment_open; /* the buffer starts with its header, which lacks the length */
    uint64_t written_bytes;
} hprof_stream;

hprof_stream hprof_open(int file);
void hprof_close(hprof_stream *out); /* ends the dump, and closes the file */

void hprof_begin_record(hprof_stream *out, hprof_record tag, size_t body_bytes);
/* `most_bytes` counts the tag. It may be too high if it is under 4 MiB. */
void hprof_begin_item(hprof_stream *out, uint8_t tag, size_t most_bytes);

void hprof_put(hprof_stream *out, uint64_t number, size_t size_bytes);
void hprof_put_bytes(hprof_stream *out, const void *bytes, size_t count);

#endif
