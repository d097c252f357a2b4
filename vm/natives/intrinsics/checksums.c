/* Intrinsics of java.util.zip's checksums. */
#include "vm/natives/intrinsics/intrinsics.h"

/* ---- CRC-32: the JDK's own zlib, without the cost of JNI. ---- */

static vm_value crc32(int32_t crc, const void *bytes, int32_t count)
{
    jint (*update)(jint crc, const void *bytes, jint count) =
        KNOWN_ONCE(jdk_library_function(jdk_library_open("zip"), "ZIP_CRC32"));
    return VM_INT(update(crc, bytes, count));
}

TOTAL_INTRINSIC(crc32_of_byte, crc32(a[0].i, &a[1], 1))
PARTIAL_INTRINSIC(crc32_of_array,
                  a[3].i <= MOST_STEPS &&
                      give(a, crc32(a[0].i, ARRAY_ELEMENTS(uint8_t, a[1].ref) + a[2].i, a[3].i)))

/* ---- CRC-32C, which the class library computes in Java ---- */

#ifdef __x86_64__
#include <nmmintrin.h>

__attribute__((target("sse4.2"))) static uint32_t crc32c(uint64_t crc, const uint8_t *at, const uint8_t *end)
{
    for (uint64_t word; end - at >= (ptrdiff_t)sizeof word; at += sizeof word)
        crc = _mm_crc32_u64(crc, (memcpy(&word, at, sizeof word), word));
    while (at < end)
        crc = _mm_crc32_u8((uint32_t)crc, *at++);
    return (uint32_t)crc;
}

/* The arguments are (crc, bytes, start, end). */
static bool give_crc32c(vm_value *a, const uint8_t *bytes)
{
    return __builtin_cpu_supports("sse4.2") &&
           give(a, VM_INT(crc32c((uint32_t)a[0].i, bytes + a[2].i, bytes + a[3].i)));
}
#else
#define give_crc32c(a, bytes) ((void)(a), false)
#endif

PARTIAL_INTRINSIC(crc32c_of_array, give_crc32c(a, ARRAY_ELEMENTS(uint8_t, a[1].ref)))
PARTIAL_INTRINSIC(crc32c_of_memory, give_crc32c(a, (const uint8_t *)a[1].bits))

const intrinsic_class checksum_intrinsics[] = {
    {"java/util/zip/CRC32",
     METHODS({"update", "(II)", crc32_of_byte}, {"updateBytes0", NULL, crc32_of_array})},
    {"java/util/zip/CRC32C",
     METHODS({"updateBytes", NULL, crc32c_of_array}, {"updateDirectByteBuffer", NULL, crc32c_of_memory})},
    {0},
};
