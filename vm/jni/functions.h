/* JNI's functions, by the file that defines them. Each is jni_NAME, with the type that jni.h gives NAME. */
#ifndef VM_JNI_FUNCTIONS_H
#define VM_JNI_FUNCTIONS_H

#include "vm/natives/entry.h"

/* The VM may be built with the jni.h of any hosted release. */
#ifndef JNI_VERSION_21
#define JNI_VERSION_19 0x00130000
#define JNI_VERSION_20 0x00140000
#define JNI_VERSION_21 0x00150000
#endif
#ifndef JNI_VERSION_24
#define JNI_VERSION_24 0x00180000
#endif

/* JNI's table, with the functions that later releases have added after GetModule. */
typedef union {
    struct JNINativeInterface_ declared;
    struct {
        void *of_jdk_17[offsetof(struct JNINativeInterface_, GetModule) / sizeof(void *) + 1];
        jboolean (*IsVirtualThread)(JNIEnv *env, jobject object);
        jlong (*GetStringUTFLengthAsLong)(JNIEnv *env, jstring string);
    };
} jni_table;

JNIEnv jni_functions(void);
jlong jni_GetStringUTFLengthAsLong(JNIEnv *env, jstring string);

bool jni_version_is_supported(jint version);
gc_object *direct_buffer_new(vm_thread *thread, void *address, int64_t capacity);

/* clang-format off */
/*    name     C type    letter  in vm_value */
#define JNI_PRIMITIVES(X, F)         \
    X(F, Boolean, jboolean, 'Z', i)  \
    X(F, Byte,    jbyte,    'B', i)  \
    X(F, Char,    jchar,    'C', i)  \
    X(F, Short,   jshort,   'S', i)  \
    X(F, Int,     jint,     'I', i)  \
    X(F, Long,    jlong,    'J', j)  \
    X(F, Float,   jfloat,   'F', f)  \
    X(F, Double,  jdouble,  'D', d)

#define JNI_THREE_FORMS(F, name) F(name) F(name##V) F(name##A)
#define JNI_CALLS_OF(F, Type, ...)                                                                           \
    JNI_THREE_FORMS(F, Call##Type##Method) JNI_THREE_FORMS(F, CallNonvirtual##Type##Method)                  \
    JNI_THREE_FORMS(F, CallStatic##Type##Method)
#define JNI_FIELDS_OF(F, Type, ...)                                                                          \
    F(Get##Type##Field) F(Set##Type##Field) F(GetStatic##Type##Field) F(SetStatic##Type##Field)
#define JNI_ARRAYS_OF(F, Type, ...)                                                                          \
    F(New##Type##Array) F(Get##Type##ArrayElements) F(Release##Type##ArrayElements)                          \
    F(Get##Type##ArrayRegion) F(Set##Type##ArrayRegion)

#define JNI_FUNCTIONS(F)                                                                                     \
    /* functions.c  */                                                                                       \
    F(GetVersion) F(GetJavaVM)                                                                               \
    /* references.c */                                                                                       \
    F(PushLocalFrame) F(PopLocalFrame) F(EnsureLocalCapacity) F(NewLocalRef) F(DeleteLocalRef)               \
    F(NewGlobalRef) F(DeleteGlobalRef) F(NewWeakGlobalRef) F(DeleteWeakGlobalRef)                            \
    F(IsSameObject) F(GetObjectRefType)                                                                      \
    /* objects.c */                                                                                          \
    F(DefineClass) F(FindClass) F(GetSuperclass) F(IsAssignableFrom) F(GetModule)                            \
    F(AllocObject) F(GetObjectClass) F(IsInstanceOf) F(MonitorEnter) F(MonitorExit)                          \
    F(Throw) F(ThrowNew) F(ExceptionOccurred) F(ExceptionCheck) F(ExceptionDescribe) F(ExceptionClear)       \
    F(FatalError) F(NewDirectByteBuffer) F(GetDirectBufferAddress) F(GetDirectBufferCapacity)                \
    /* members.c */                                                                                          \
    F(GetMethodID) F(GetStaticMethodID) F(GetFieldID) F(GetStaticFieldID)                                    \
    F(FromReflectedMethod) F(FromReflectedField) F(ToReflectedMethod) F(ToReflectedField)                    \
    JNI_PRIMITIVES(JNI_FIELDS_OF, F) JNI_FIELDS_OF(F, Object)                                                \
    /* java_calls.c */                                                                                       \
    JNI_THREE_FORMS(F, NewObject)                                                                            \
    JNI_PRIMITIVES(JNI_CALLS_OF, F) JNI_CALLS_OF(F, Object) JNI_CALLS_OF(F, Void)                            \
    /* native_calls.c */                                                                                     \
    F(RegisterNatives) F(UnregisterNatives)                                                                  \
    /* strings.c */                                                                                          \
    F(NewString) F(GetStringLength) F(GetStringChars) F(ReleaseStringChars) F(GetStringRegion)               \
    F(NewStringUTF) F(GetStringUTFLength) F(GetStringUTFChars) F(ReleaseStringUTFChars)                      \
    F(GetStringUTFRegion) F(GetStringCritical) F(ReleaseStringCritical)                                      \
    /* arrays.c */                                                                                           \
    F(GetArrayLength) F(NewObjectArray) F(GetObjectArrayElement) F(SetObjectArrayElement)                    \
    JNI_PRIMITIVES(JNI_ARRAYS_OF, F)                                                                         \
    /* critical.c */                                                                                         \
    F(GetPrimitiveArrayCritical) F(ReleasePrimitiveArrayCritical)
/* clang-format on */

#define JNI_AS_DECLARATION(name) __typeof__(*((JNIEnv)NULL)->name) jni_##name;
JNI_FUNCTIONS(JNI_AS_DECLARATION)

static inline jclass jni_local_class(vm_thread *thread, const vm_class *class)
{
    return class ? jni_local(thread, class->mirror) : NULL;
}

static inline size_t array_contents_bytes(const gc_object *array)
{
    return (size_t)gc_array_length(array) * class_of(array)->layout->element_bytes;
}

static inline void jni_report_copy(jboolean *is_copy, bool answer)
{
    if (is_copy)
        *is_copy = answer;
}

/* A jvalue of the given type as the interpreter holds it. A reference is raw. */
vm_value jni_value(vm_thread *thread, char type, jvalue value);

#endif
