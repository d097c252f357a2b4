/* How this library gives up on bad input: it words the error and jumps back to its entry point. All
 * memory is in arenas, so the jump leaks nothing, and it never crosses a caller's callback. */
#ifndef BYTECODE_GUARD_H
#define BYTECODE_GUARD_H

#include "bytecode/classfile.h"
#include <setjmp.h>

typedef struct {
    bc_error *error;
    bc_error_kind kind;
    /* The place that a message names, as far as it is known. */
    const bc_class *class;
    const bc_member *method;
    int32_t pc;
    jmp_buf exit;
} bc_guard;

enum { BC_NO_PC = -1 };

/* The caller goes on to `if (setjmp(guard->exit))`. */
void bc_guard_init(bc_guard *guard, bc_error *error, bc_error_kind kind);
_Noreturn void bc_reject(bc_guard *guard, const char *format, ...)
    __attribute__((format(printf, 2, 3), cold));
#define BC_REQUIRE(guard, condition, ...) ((condition) ? (void)0 : bc_reject(guard, __VA_ARGS__))

/* Big-endian reading that cannot run off the end. */
typedef struct {
    const uint8_t *at, *end;
    bc_guard *guard;
    const char *subject; /* completes "Truncated ..." */
} bc_reader;

static inline bc_reader bc_reader_of(bc_bytes bytes, bc_guard *guard, const char *subject)
{
    return (bc_reader){bytes.data, bytes.data + bytes.length, guard, subject};
}

static inline const uint8_t *bc_read(bc_reader *reader, size_t size_bytes)
{
    BC_REQUIRE(reader->guard, size_bytes <= (size_t)(reader->end - reader->at), "Truncated %s",
               reader->subject);
    reader->at += size_bytes;
    return reader->at - size_bytes;
}

static inline uint8_t bc_read_u8(bc_reader *reader)
{
    return *bc_read(reader, 1);
}

static inline uint16_t bc_read_u16(bc_reader *reader)
{
    return bc_u16(bc_read(reader, 2));
}

static inline uint32_t bc_read_u32(bc_reader *reader)
{
    return bc_u32(bc_read(reader, 4));
}

static inline void bc_read_end(const bc_reader *reader)
{
    BC_REQUIRE(reader->guard, reader->at == reader->end, "Extra bytes at the end of %s", reader->subject);
}

#endif
