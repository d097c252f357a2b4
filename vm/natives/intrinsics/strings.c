/* Intrinsics of strings. */
#include "vm/objects/strings.h"
#include "vm/natives/intrinsics/intrinsics.h"

INTRINSIC(hash_code)
{
    int32_t *cached = &FIELD(int32_t, a[0].ref, JAVA_STRING, "hash");
    uint32_t hash = (uint32_t)*cached;
    if (!hash && !FIELD(bool, a[0].ref, JAVA_STRING, "hashIsZero")) {
        vm_chars chars = string_chars(a[0].ref);
        for (size_t i = 0; i < chars.length; i++)
            hash = hash * 31 + chars_at(chars, i);
        if (hash)
            *cached = (int32_t)hash;
        else
            FIELD(bool, a[0].ref, JAVA_STRING, "hashIsZero") = true;
    }
    return give(a, VM_INT(hash));
}

TOTAL_INTRINSIC(equals,
                VM_INT(a[0].ref == a[1].ref || (a[1].ref && class_of(a[1].ref) == vm.string_class &&
                                                chars_equal(string_chars(a[0].ref), string_chars(a[1].ref)))))

const intrinsic_class string_intrinsics[] = {
    {JAVA_STRING, METHODS({"hashCode", NULL, hash_code}, {"equals", NULL, equals})},
    {0},
};
