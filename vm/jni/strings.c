/* JNI's functions on strings. Native code always gets a copy. */
#include "vm/objects/strings.h"
#include "vm/jni/functions.h"
#include "vm/runtime/exceptions.h"

static vm_chars chars_of(vm_thread *thread, jstring string)
{
    return string_chars(jni_object(thread, string));
}

static bool find_region(vm_thread *thread, jstring string, jsize start, jsize length, vm_chars *region)
{
    vm_chars chars = chars_of(thread, string);
    if (start < 0 || length < 0 || (size_t)start + (size_t)length > chars.length) {
        throw_new(thread, "StringIndexOutOfBoundsException", NULL);
        return false;
    }
    *region = chars_slice(chars, (size_t)start, (size_t)length);
    return true;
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
    vm_chars chars = chars_of(thread, string);
    jchar *copy = malloc((chars.length + 1) * sizeof *copy);
    if (copy) {
        chars_copy(chars, copy, true);
        copy[chars.length] = 0;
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
    vm_chars region;
    if (find_region(thread, string, start, length, &region))
        chars_copy(region, out, true);
}

jstring jni_NewStringUTF(JNIEnv *env, const char *text)
{
    VM_ENTER(env);
    return jni_local(thread, string_from_utf8(thread, text));
}

jsize jni_GetStringUTFLength(JNIEnv *env, jstring string)
{
    VM_ENTER(env);
    size_t size = chars_to_utf8(chars_of(thread, string), NULL);
    return size > INT32_MAX ? INT32_MAX : (jsize)size;
}

const char *jni_GetStringUTFChars(JNIEnv *env, jstring string, jboolean *is_copy)
{
    VM_ENTER(env);
    jni_report_copy(is_copy, true);
    return string_to_utf8(jni_object(thread, string));
}

void jni_ReleaseStringUTFChars(JNIEnv *env UNUSED, jstring string UNUSED, const char *text)
{
    free((void *)text);
}

void jni_GetStringUTFRegion(JNIEnv *env, jstring string, jsize start, jsize length, char *out)
{
    VM_ENTER(env);
    vm_chars region;
    if (find_region(thread, string, start, length, &region))
        chars_to_utf8(region, out);
}
