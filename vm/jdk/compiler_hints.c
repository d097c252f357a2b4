/* The methods of the class library that the compiler builds for itself, and the fields that it may trust. */
#include "vm/jdk/compiler_hints.h"
#include "vm/reflect/members.h"
#include "vm/threads/thread.h"
#include <fnmatch.h>
#include <string.h>

#define ROWS(...)           \
    (const compiler_hint[]) \
    {                       \
        __VA_ARGS__,        \
        {                   \
            0               \
        }                   \
    }
#define ROW(name, kind)           \
    {                             \
        name, "*", HINT_##kind, 0 \
    }
#define OPERATION(name, descriptor, op)           \
    {                                             \
        name, descriptor, HINT_operation, IR_##op \
    }

// clang-format off
#define EXACT_MATH                                                                                  \
    OPERATION("min", "([IJ]*", min), OPERATION("max", "([IJ]*", max),                               \
    OPERATION("abs", "([FD]*", abs), {"abs", "([IJ]*", HINT_integer_abs, 0},                        \
    OPERATION("sqrt", "*", sqrt), OPERATION("floor", "*", floor), OPERATION("ceil", "*", ceil),     \
    OPERATION("rint", "*", rint), OPERATION("multiplyHigh", "*", multiply_high),                    \
    OPERATION("fma", "*", multiply_add)
#define INTEGERS                                                                                    \
    OPERATION("bitCount", "*", bit_count), OPERATION("reverseBytes", "*", reverse_bytes),           \
    OPERATION("numberOfLeadingZeros", "*", leading_zeros),                                          \
    OPERATION("numberOfTrailingZeros", "*", trailing_zeros), ROW("compare", three_way),             \
    {"toString", "([IJ])*", HINT_number_to_string, 0}
#define BUILDER                                                                                     \
    {"append", "(C)*", HINT_append_char, 0}, ROW("charAt", builder_char_at),                        \
    {"append", "(Ljava/lang/String;)*", HINT_append, 0}, {"append", "([IJ])*", HINT_append, 0}

/* The letter after "get" or "put" starts the name of a type. */
#define PLACE "(Ljava/lang/Object;J"
#define GET(suffix, access) {"get[BCSILFDR]*" suffix, PLACE ")*", HINT_get, ACCESS_##access}
#define PUT(suffix, access)                                                                         \
    {"put[BCSILFD]*" suffix, PLACE "?)V", HINT_put, ACCESS_##access},                               \
    {"putReference" suffix, "*", HINT_put, ACCESS_##access}
#define UPDATE(name, kind) {name "[ILR]*", "*", HINT_##kind, ACCESS_VOLATILE}

static const hinted_class hints[] = {
    {"java/lang/Object", ROWS(ROW("getClass", get_class), ROW("hashCode", identity_hash), ROW("clone", clone))},
    {"java/lang/System", ROWS(ROW("identityHashCode", identity_hash), ROW("arraycopy", array_copy))},
    {"java/util/Arrays", ROWS({"copyOf", "(*I)*", HINT_copy_of, 0}, {"copyOfRange", "(*II)*", HINT_copy_of, 0})},
    {"java/util/DualPivotQuicksort", ROWS({"partition*Pivot", "(?[IF]*", HINT_never_inlined, 0})},
    {JAVA_THREAD, ROWS({"currentThread", "*", HINT_current_thread, offsetof(vm_thread, current)},
                       {"currentCarrierThread", "*", HINT_current_thread, offsetof(vm_thread, object)},
                       ROW("onSpinWait", fence))},
    {JAVA_CLASS, ROWS(ROW("isInstance", is_instance), ROW("isAssignableFrom", is_assignable), ROW("isArray", folded),
                      ROW("isInterface", folded), ROW("isPrimitive", folded), ROW("getSuperclass", superclass))},
    {"java/lang/Math", ROWS(EXACT_MATH, ROW("pow", power), {"*", "([FD]*", HINT_reader, 0})},
    {"java/lang/StrictMath", ROWS(EXACT_MATH)},
    {"java/lang/Integer", ROWS(INTEGERS)},
    {"java/lang/Long", ROWS(INTEGERS)},
    {"java/lang/Float", ROWS(OPERATION("floatToRawIntBits", "*", reinterpret),
                             OPERATION("intBitsToFloat", "*", reinterpret))},
    {"java/lang/Double", ROWS(OPERATION("doubleToRawLongBits", "*", reinterpret),
                              OPERATION("longBitsToDouble", "*", reinterpret))},
    {"java/lang/Character", ROWS({"[it][so]*", "([CI])[ZCI]", HINT_ascii_table, 0})},
    {JAVA_STRING, ROWS({"length", "()I", HINT_string_length, 0}, ROW("charAt", string_char_at),
                       ROW("hashCode", string_hash), ROW("equals", string_equals), ROW("substring", substring),
                       ROW("compareTo", string_compare),
                       {"*", "(*)[IZ]", HINT_reader, 0})},
    {"java/lang/StringUTF16", ROWS(ROW("getChar", get_wide_char), ROW("putChar", put_wide_char),
                                   {"compress", "(?CI?BII)I", HINT_change_width, 0})},
    {"java/lang/StringLatin1", ROWS({"inflate", "(?BI?CII)V", HINT_change_width, 0})},
    {"java/lang/AbstractStringBuilder", ROWS(BUILDER)},
    {"java/lang/StringBuilder", ROWS(BUILDER, ROW("toString", builder_to_string))},
    {JAVA_REFERENCE, ROWS(ROW("refersTo0", refers_to), ROW("reachabilityFence", keep_alive))},
    {"java/lang/reflect/Array", ROWS(ROW("newArray", new_array))},
    {"java/lang/invoke/MethodHandleImpl", ROWS(ROW("isCompileConstant", is_constant),
                                               ROW("profileBoolean", first_argument))},
    {"jdk/internal/reflect/Reflection", ROWS(ROW("getCallerClass", caller_class),
                                             ROW("getClassAccessFlags", folded))},
    {JAVA_UNSAFE, ROWS(GET("Volatile", ORDERED), GET("Acquire", ORDERED), GET("Opaque", ORDERED), GET("", PLAIN),
                       PUT("Volatile", VOLATILE), PUT("Release", ORDERED), PUT("Opaque", ORDERED), PUT("", PLAIN),
                       UPDATE("compareAndSet", set_if), UPDATE("weakCompareAndSet", set_if),
                       UPDATE("compareAndExchange", exchange_if), UPDATE("getAndSet", exchange),
                       UPDATE("getAndAdd", add), ROW("allocateInstance", new_instance),
                       {"fullFence", "*", HINT_fence, true}, ROW("loadFence", fence), ROW("storeFence", fence),
                       ROW("storeStoreFence", fence))},
    {"jdk/internal/misc/ScopedMemoryAccess", ROWS(
        {"getByte", "*", HINT_get, ACCESS_BUFFER}, {"get*Unaligned", "*", HINT_get, ACCESS_BUFFER},
        {"putByte", "*", HINT_put, ACCESS_BUFFER}, {"put*Unaligned", "*", HINT_put, ACCESS_BUFFER})},
};
// clang-format on

const hinted_class *compiler_hint_table(size_t index)
{
    return index < COUNT_OF(hints) ? &hints[index] : NULL;
}

const compiler_hint *compiler_hint_find(const vm_method *method)
{
    for (size_t i = 0; method->owner->loader == vm.boot_loader && i < COUNT_OF(hints); i++) {
        if (strcmp(hints[i].class, method->owner->name) != 0)
            continue;
        for (const compiler_hint *row = hints[i].rows; row->name; row++)
            if (fnmatch(row->name, method->name, 0) == 0 &&
                fnmatch(row->descriptor, method->descriptor, 0) == 0)
                return row;
    }
    return NULL;
}

#define ANNOTATION(name) "Ljdk/internal/vm/annotation/" name ";"

static bool is_annotated(const vm_class *owner, const bc_member *member, const char *annotation)
{
    return member && owner->loader == vm.boot_loader &&
           bc_has_annotation(owner->file, bc_member_attributes(member), annotation);
}

bool method_demands_inlining(const vm_method *method)
{
    return is_annotated(method->owner, method->source, ANNOTATION("ForceInline"));
}

bool method_shuns_inlining(const vm_method *method)
{
    return is_annotated(method->owner, method->source, ANNOTATION("DontInline"));
}

bool field_is_stable(const vm_field *field)
{
    return is_annotated(field->owner, field->source, ANNOTATION("Stable"));
}

/* Reflection can set a final field of any other class. The library itself sets the few that are left out. */
bool final_field_never_changes(const vm_field *field)
{
    const vm_class *owner = field->owner;
    if (field->access & BC_ACC_STATIC)
        return !class_is_boot(owner, "java/lang/System");
    if (owner->is_hidden || (owner->super && class_is_boot(owner->super, "java/lang/Record")))
        return true;
    if (owner->loader != vm.boot_loader || class_is_boot(owner, JAVA_CALL_SITE) ||
        strcmp(field->name, "form") == 0)
        return false;
    static const char *const trusted[] = {"java/lang/invoke/*", "java/util/concurrent/atomic/*FieldUpdater$*",
                                          JAVA_STRING};
    for (size_t i = 0; i < COUNT_OF(trusted); i++)
        if (fnmatch(trusted[i], owner->name, 0) == 0)
            return true;
    return box_primitive_type(owner->name);
}
