/* Unsafe's loads, stores and atomic updates. a[0] is the Unsafe, a[1] and a[2] the base and offset, and the
 * operands follow. Besides the natives, this covers the Java methods that only pass a call on to them. */
#include "vm/jdk/intrinsics/intrinsics.h"

#define PLACE(type) ((type *)unsafe_address(&a[1]))
#define SEQUENTIAL __ATOMIC_SEQ_CST

/* Plain access may be misaligned. A float or double travels as its bits. */
#define DEFINE_ACCESS(name, type, as_value, operand)                                         \
    INTRINSIC(get_##name)                                                                    \
    {                                                                                        \
        type value;                                                                          \
        memcpy(&value, PLACE(char), sizeof value);                                           \
        return give(a, as_value(value));                                                     \
    }                                                                                        \
    INTRINSIC(put_##name)                                                                    \
    {                                                                                        \
        type value = (type)(operand);                                                        \
        memcpy(PLACE(char), &value, sizeof value);                                           \
        return true;                                                                         \
    }                                                                                        \
    TOTAL_INTRINSIC(get_volatile_##name, as_value(__atomic_load_n(PLACE(type), SEQUENTIAL))) \
    INTRINSIC(put_volatile_##name)                                                           \
    {                                                                                        \
        __atomic_store_n(PLACE(type), (type)(operand), SEQUENTIAL);                          \
        return true;                                                                         \
    }                                                                                        \
    INTRINSIC(put_release_##name)                                                            \
    {                                                                                        \
        __atomic_store_n(PLACE(type), (type)(operand), __ATOMIC_RELEASE);                    \
        return true;                                                                         \
    }
#define AS_BOOLEAN(value) VM_INT((value) != 0)
DEFINE_ACCESS(boolean, uint8_t, AS_BOOLEAN, a[3].i & 1)
DEFINE_ACCESS(byte, int8_t, VM_INT, a[3].i)
DEFINE_ACCESS(char, uint16_t, VM_INT, a[3].i)
DEFINE_ACCESS(short, int16_t, VM_INT, a[3].i)
DEFINE_ACCESS(int, int32_t, VM_INT, a[3].i)
DEFINE_ACCESS(long, int64_t, VM_LONG, a[3].j)

#define DEFINE_UPDATES(name, type, as_value, member)                                                      \
    TOTAL_INTRINSIC(set_if_##name,                                                                        \
                    VM_INT(__sync_bool_compare_and_swap(PLACE(type), a[3].member, a[4].member)))          \
    TOTAL_INTRINSIC(exchange_if_##name,                                                                   \
                    as_value(__sync_val_compare_and_swap(PLACE(type), a[3].member, a[4].member)))         \
    TOTAL_INTRINSIC(exchange_##name, as_value(__atomic_exchange_n(PLACE(type), a[3].member, SEQUENTIAL))) \
    TOTAL_INTRINSIC(add_##name, as_value(__atomic_fetch_add(PLACE(type), a[3].member, SEQUENTIAL)))
DEFINE_UPDATES(int, int32_t, VM_INT, i)
DEFINE_UPDATES(long, int64_t, VM_LONG, j)

#define EXCHANGE_REFERENCE_IF() gc_compare_exchange(thread->mutator, PLACE(gc_ref), a[3].ref, a[4].ref)
TOTAL_INTRINSIC(get_reference, VM_REF(object_load_reference(thread, a[1].ref, a[2].j)))
TOTAL_INTRINSIC(set_if_reference, VM_INT(EXCHANGE_REFERENCE_IF() == a[3].ref))
TOTAL_INTRINSIC(exchange_if_reference, VM_REF(EXCHANGE_REFERENCE_IF()))
TOTAL_INTRINSIC(exchange_reference, VM_REF(gc_exchange(thread->mutator, PLACE(gc_ref), a[3].ref)))

INTRINSIC(put_reference)
{
    gc_store(thread->mutator, PLACE(gc_ref), a[3].ref);
    return true;
}

TOTAL_INTRINSIC(full_fence, (__atomic_thread_fence(SEQUENTIAL), VM_VOID))
TOTAL_INTRINSIC(one_way_fence, (__atomic_thread_fence(__ATOMIC_ACQ_REL), VM_VOID))

/* What is longer than a step, or meets a fault, is left to the natives in jdk/unsafe.c. */
PARTIAL_INTRINSIC(copy_memory, can_take(a[5].bits, false) &&
                                   (memmove(unsafe_address(&a[3]), PLACE(char), a[5].bits), true))
PARTIAL_INTRINSIC(set_memory, can_take(a[3].bits, false) && (memset(PLACE(char), a[4].i, a[3].bits), true))

/* ---- Buffers reach Unsafe through ScopedMemoryAccess. Its a[1] is a scope, null except in the incubating
 * foreign memory; then come Unsafe's arguments and, for wider types, whether the order is big-endian. ---- */

PARTIAL_INTRINSIC(get_buffer_byte, !a[1].ref && get_byte(thread, a + 1) && give(a, a[1]))
PARTIAL_INTRINSIC(put_buffer_byte, !a[1].ref && put_byte(thread, a + 1))

#define DEFINE_BUFFER_ACCESS(name, type, width, as_value)                               \
    INTRINSIC(get_buffer_##name)                                                        \
    {                                                                                   \
        type value;                                                                     \
        return !a[1].ref && memcpy(&value, unsafe_address(&a[2]), sizeof value) &&      \
               give(a, as_value(a[4].i ? (type)__builtin_bswap##width(value) : value)); \
    }                                                                                   \
    INTRINSIC(put_buffer_##name)                                                        \
    {                                                                                   \
        type value = (type)(a[5].i ? __builtin_bswap##width(a[4].bits) : a[4].bits);    \
        return !a[1].ref && memcpy(unsafe_address(&a[2]), &value, sizeof value);        \
    }
DEFINE_BUFFER_ACCESS(char, uint16_t, 16, VM_INT)
DEFINE_BUFFER_ACCESS(short, int16_t, 16, VM_INT)
DEFINE_BUFFER_ACCESS(int, int32_t, 32, VM_INT)
DEFINE_BUFFER_ACCESS(long, int64_t, 64, VM_LONG)

/* The overloads that take a bare address stay in Java, as do those with a flag for the byte order. */
#define BASED "(Ljava/lang/Object;J"
/* clang-format off */
#define ACCESS_ROWS(Type, plain_get, plain_put, get, put, put_release)                                       \
    {"get" #Type, BASED, plain_get},       {"put" #Type, BASED, plain_put},                                  \
    {"get" #Type "Volatile", NULL, get},   {"put" #Type "Volatile", NULL, put},                              \
    {"get" #Type "Acquire", NULL, get},    {"put" #Type "Release", NULL, put_release},                       \
    {"get" #Type "Opaque", NULL, get},     {"put" #Type "Opaque", NULL, put_release}
#define PRIMITIVE_ROWS(Type, name)                                                                           \
    ACCESS_ROWS(Type, get_##name, put_##name, get_volatile_##name, put_volatile_##name, put_release_##name)
#define UNALIGNED_ROWS(Type, name, letter)                                                                   \
    {"get" #Type "Unaligned", BASED ")", get_##name}, {"put" #Type "Unaligned", BASED letter ")", put_##name}
#define UPDATE_ROWS(Type, name)                                                                              \
    {"compareAndSet" #Type, NULL, set_if_##name},           {"weakCompareAndSet" #Type, NULL, set_if_##name}, \
    {"compareAndExchange" #Type, NULL, exchange_if_##name}, {"getAndSet" #Type, NULL, exchange_##name}
#define BUFFER_ROWS(Type, name)                                                                              \
    {"get" #Type "Unaligned", NULL, get_buffer_##name}, {"put" #Type "Unaligned", NULL, put_buffer_##name}

const intrinsic_class unsafe_intrinsics[] = {
    {"jdk/internal/misc/ScopedMemoryAccess", METHODS(
        {"getByte", NULL, get_buffer_byte}, {"putByte", NULL, put_buffer_byte},
        BUFFER_ROWS(Char, char), BUFFER_ROWS(Short, short), BUFFER_ROWS(Int, int), BUFFER_ROWS(Long, long))},
    {JAVA_UNSAFE, METHODS(
        ACCESS_ROWS(Reference, get_reference, put_reference, get_reference, exchange_reference, put_reference),
        PRIMITIVE_ROWS(Boolean, boolean), PRIMITIVE_ROWS(Byte, byte),
        PRIMITIVE_ROWS(Char, char),       PRIMITIVE_ROWS(Short, short),
        PRIMITIVE_ROWS(Int, int),         PRIMITIVE_ROWS(Float, int),
        PRIMITIVE_ROWS(Long, long),       PRIMITIVE_ROWS(Double, long),
        UNALIGNED_ROWS(Char, char, "C"),  UNALIGNED_ROWS(Short, short, "S"),
        UNALIGNED_ROWS(Int, int, "I"),    UNALIGNED_ROWS(Long, long, "J"),
        UPDATE_ROWS(Int, int), UPDATE_ROWS(Long, long), UPDATE_ROWS(Reference, reference),
        {"getAndAddInt", NULL, add_int}, {"getAndAddLong", NULL, add_long},
        {"copyMemory0", NULL, copy_memory}, {"setMemory0", NULL, set_memory},
        {"fullFence", NULL, full_fence}, {"loadFence", NULL, one_way_fence}, {"storeFence", NULL, one_way_fence},
        {"storeStoreFence", NULL, one_way_fence})},
    {0},
};
/* clang-format on */
