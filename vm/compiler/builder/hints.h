/* What the compiler is told about the class library. vm/jdk/compiler_hints.c says which methods these are. */
#ifndef VM_COMPILER_BUILDER_HINTS_H
#define VM_COMPILER_BUILDER_HINTS_H

#include "vm/compiler/ir/ir.h"

// clang-format off
/* Each is build_NAME in a file that includes intrinsics.h. */
#define COMPILER_INTRINSICS(X)                                                                      \
    X(operation) X(integer_abs) X(folded) X(ascii_table) X(reader) X(first_argument) X(is_constant)           \
    X(get_class) X(identity_hash) X(current_thread) X(caller_class) X(is_instance) X(new_instance)  \
    X(new_array) X(refers_to) X(keep_alive) X(fence)                                                \
    X(string_length) X(string_char_at) X(string_hash) X(string_equals) X(append_char) X(builder_char_at) \
    X(get_wide_char) X(put_wide_char) X(substring) X(builder_to_string) X(append) X(change_width) \
    X(array_copy) X(copy_of) X(clone) X(power) X(is_assignable) X(superclass) \
    X(string_compare) X(number_to_string) X(three_way) X(never_inlined)
// clang-format on

#define AS_HINT(name) HINT_##name,
typedef enum {
    COMPILER_INTRINSICS(AS_HINT)
    /* Unsafe's accesses, whose arguments are the Unsafe, the base, the offset and the operands. */
    HINT_get,
    HINT_put,
    HINT_set_if,
    HINT_exchange_if,
    HINT_exchange,
    HINT_add,
} hint_kind;

typedef enum {
    ACCESS_PLAIN,
    ACCESS_ORDERED,
    ACCESS_VOLATILE,
    ACCESS_BUFFER, /* plain, with a scope before the base, and perhaps the byte order last */
} hint_access;

typedef struct compiler_hint {
    const char *name, *descriptor; /* patterns, as for the shell */
    hint_kind kind;
    int detail; /* an operation's ir_op, an access's hint_access, an offset in vm_thread, or whether a fence
                   is full */
} compiler_hint;

#endif
