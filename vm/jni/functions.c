/* JNI's table of functions, and its versions. */
#include "vm/jni/functions.h"
#include "vm/threads/attributes.h"

static jboolean is_virtual_thread(JNIEnv *env, jobject reference)
{
    VM_ENTER(env);
    const gc_object *object = jni_object(thread, reference);
    return object && thread_is_virtual(object);
}

#define AS_TABLE_ROW(name) .name = jni_##name,
static jni_table table = {.declared = {JNI_FUNCTIONS(AS_TABLE_ROW)}};

#define AS_ONE(name) +1
enum { RESERVED_ROWS = 4 };
_Static_assert(sizeof table.of_jdk_17 == (RESERVED_ROWS JNI_FUNCTIONS(AS_ONE)) * sizeof(void *),
               "the table lacks a function of jni.h");

JNIEnv jni_functions(void)
{
    table.IsVirtualThread = is_virtual_thread;
    table.GetStringUTFLengthAsLong = jni_GetStringUTFLengthAsLong;
    return &table.declared;
}

/* Until the JDK is known, those of any release. */
bool jni_version_is_supported(jint version)
{
    static const jint versions[] = {JNI_VERSION_1_1, JNI_VERSION_1_2, JNI_VERSION_1_4, JNI_VERSION_1_6,
                                    JNI_VERSION_1_8, JNI_VERSION_9,   JNI_VERSION_10,  JNI_VERSION_19,
                                    JNI_VERSION_20,  JNI_VERSION_21,  JNI_VERSION_24};
    for (size_t i = 0; i < COUNT_OF(versions); i++)
        if (versions[i] == version)
            return !vm.release || version <= vm.release->jni_version;
    return false;
}

jint jni_GetVersion(JNIEnv *env UNUSED)
{
    return vm.release->jni_version;
}

jint jni_GetJavaVM(JNIEnv *env UNUSED, JavaVM **result)
{
    *result = &vm.java_vm;
    return JNI_OK;
}
