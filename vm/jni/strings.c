/* JNI's functions on strings. Native code always gets a copy. */
#include "vm/objects/strings.h"
#include "vm/jni/functions.h"
#include "vm/objects/steps.h"

static vm_chars chars_of(vm_thread *thread, jstring string)
{
    return string_chars(jni_object(thread, string));
}

static bool check_region(vm_thread *thread, jstring string, jsize start, jsize length)
{
    bool fits =
        start >= 0 && length >= 0 && (size_t)start + (size_t)length <= chars_of(thread, string).length;
    if (!fits)
        throw_new(thread, "StringIndexOutOfBoundsException", NULL);
    return fits;
}

/* May collect. */
static void read_utf16(vm_thread *thread, jstring string, size_t start, size_t length, jchar *out)
{
    GC_SCOPE(thread->mutator);
    gc_handle held = jni_hold(thread, string);
    FOR_EACH_STEP(step, thread, length)
        chars_copy(chars_slice(string_chars(*held), start + step.start, step.count), out + step.start, true);
}

/* As chars_to_utf8, but may collect. */
static size_t read_utf8(vm_thread *thread, jstring string, size_t start, size_t length, char *out)
{
    GC_SCOPE(thread->mutator);
    gc_handle held = jni_hold(thread, string);
    size_t size = 0;
    if (out)
        *out = '\0';
    FOR_EACH_STEP(step, thread, length)
        size += chars_to_utf8(chars_slice(string_chars(*held), start + step.start, step.count),
                              out ? out + size : NULL);
    return size;
}

jstring jni_NewString(JNIEnv *env, const jchar *chars, jsize length)
{
    VM_ENTER(env);
    return jni_local(thread, string_from_utf16(thread, chars, length < 0 ? 0 : (size_t)length));
}

jsize jni_GetStringLength(JNIEnv *env, jstring string)
{
    VM_ENTER(env);
    return (jsize)chars_of(thread, string).length;
}

/* Terminated, as HotSpot's is: libraries have come to rely on that. */
const jchar *jni_GetStringChars(JNIEnv *env, jstring string, jboolean *is_copy)
{
    VM_ENTER(env);
    size_t length = chars_of(thread, string).length;
    jchar *copy = malloc((length + 1) * sizeof *copy);
    if (copy) {
        read_utf16(thread, string, 0, length, copy);
        copy[length] = 0;
    }
    jni_report_copy(is_copy, true);
    return copy;
}

void jni_ReleaseStringChars(JNIEnv *env UNUSED, jstring string UNUSED, const jchar *chars)
{
    free((void *)chars);
}

const jchar *jni_GetStringCritical(JNIEnv *env, jstring string, jboolean *is_copy)
{
    return jni_GetStringChars(env, string, is_copy);
}

void jni_ReleaseStringCritical(JNIEnv *env, jstring string, const jchar *chars)
{
    jni_ReleaseStringChars(env, string, chars);
}

void jni_GetStringRegion(JNIEnv *env, jstring string, jsize start, jsize length, jchar *out)
{
    VM_ENTER(env);
    if (check_region(thread, string, start, length))
        read_utf16(thread, string, (size_t)start, (size_t)length, out);
}

jstring jni_NewStringUTF(JNIEnv *env, const char *text)
{
    VM_ENTER(env);
    return jni_local(thread, string_from_utf8(thread, text));
}

jlong jni_GetStringUTFLengthAsLong(JNIEnv *env, jstring string)
{
    VM_ENTER(env);
    return (jlong)read_utf8(thread, string, 0, chars_of(thread, string).length, NULL);
}

jsize jni_GetStringUTFLength(JNIEnv *env, jstring string)
{
    jlong size = jni_GetStringUTFLengthAsLong(env, string);
    return size > INT32_MAX ? INT32_MAX : (jsize)size;
}

const char *jni_GetStringUTFChars(JNIEnv *env, jstring string, jboolean *is_copy)
{
    VM_ENTER(env);
    jni_report_copy(is_copy, true);
    if (!jni_object(thread, string))
        return NULL;
    GC_SCOPE(thread->mutator);
    size_t length = string_chars(*jni_hold(thread, string)).length; /* the reference may be a weak one */
    char *text = malloc(read_utf8(thread, string, 0, length, NULL) + 1);
    if (text)
        read_utf8(thread, string, 0, length, text);
    return text;
}

void jni_ReleaseStringUTFChars(JNIEnv *env UNUSED, jstring string UNUSED, const char *text)
{
    free((void *)text);
}

void jni_GetStringUTFRegion(JNIEnv *env, jstring string, jsize start, jsize length, char *out)
{
    VM_ENTER(env);
    if (check_region(thread, string, start, length))
        read_utf8(thread, string, (size_t)start, (size_t)length, out);
}
