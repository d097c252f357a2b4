#include "vm/inspect/hprof_stream.h"
#include "vm/natives/natives.h"
#include <endian.h>
#include <errno.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

enum { BUFFER_BYTES = 5 << 20, LENGTH_OFFSET = 5, RECORD_HEADER_BYTES = 9 };

static void flush(hprof_stream *out)
{
    if (out->is_segment_open) {
        uint32_t length = htobe32((uint32_t)(out->used_bytes - RECORD_HEADER_BYTES));
        memcpy(out->buffer + LENGTH_OFFSET, &length, sizeof length);
        out->is_segment_open = false;
    }
    for (size_t done = 0; done < out->used_bytes && !out->error;) {
        ssize_t count = write(out->file, out->buffer + done, out->used_bytes - done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            out->error = errno;
    }
    out->written_bytes += out->used_bytes;
    out->used_bytes = 0;
}

void hprof_put_bytes(hprof_stream *out, const void *bytes, size_t count)
{
    for (size_t done = 0, part; done < count; done += part) {
        if (out->used_bytes == BUFFER_BYTES)
            flush(out);
        part = MIN(count - done, BUFFER_BYTES - out->used_bytes);
        memcpy(out->buffer + out->used_bytes, (const char *)bytes + done, part);
        out->used_bytes += part;
    }
}

/* The buffer has a spare word at its end. */
void hprof_put(hprof_stream *out, uint64_t number, size_t size_bytes)
{
    if (out->used_bytes + size_bytes > BUFFER_BYTES)
        flush(out);
    uint64_t word = htobe64(number << (64 - 8 * size_bytes));
    memcpy(out->buffer + out->used_bytes, &word, sizeof word);
    out->used_bytes += size_bytes;
}

void hprof_begin_record(hprof_stream *out, hprof_record tag, size_t body_bytes)
{
    if (out->is_segment_open)
        flush(out);
    hprof_put(out, tag, 1);
    hprof_put(out, 0, 4); /* microseconds since the header's time */
    hprof_put(out, body_bytes, 4);
}

/* An item that is too large for the buffer has a segment to itself, whose length is known at the start. */
void hprof_begin_item(hprof_stream *out, uint8_t tag, size_t most_bytes)
{
    if (!out->is_segment_open || out->used_bytes + most_bytes > BUFFER_BYTES) {
        flush(out);
        hprof_begin_record(out, HPROF_SEGMENT, most_bytes);
        out->is_segment_open = out->used_bytes + most_bytes <= BUFFER_BYTES;
    }
    hprof_put(out, tag, 1);
}

hprof_stream hprof_open(int file)
{
    static const char format[] = "JAVA PROFILE 1.0.2";
    hprof_stream out = {.file = file, .buffer = vm_allocate(BUFFER_BYTES + sizeof(uint64_t))};
    hprof_put_bytes(&out, format, sizeof format);
    hprof_put(&out, HPROF_ID_BYTES, 4);
    hprof_put(&out, (uint64_t)(wall_clock_ns() / NS_PER_MS), 8);
    return out;
}

void hprof_close(hprof_stream *out)
{
    hprof_begin_record(out, HPROF_END, 0);
    flush(out);
    free(out->buffer);
    if (close(out->file) != 0 && !out->error)
        out->error = errno;
}
