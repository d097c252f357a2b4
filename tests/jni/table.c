/* Uses every function of JNI's table, for JniTable.java. */
#include "tests/jni/probe.h"
#include <stdarg.h>
#include <string.h>

#define STRING "Ljava/lang/String;"
#define PRIMITIVES(X)                   \
    X(Boolean, jboolean, z, "Z", 1)     \
    X(Byte, jbyte, b, "B", -100)        \
    X(Char, jchar, c, "C", 65000)       \
    X(Short, jshort, s, "S", -30000)    \
    X(Int, jint, i, "I", -2000000000)   \
    X(Long, jlong, j, "J", -(1L << 50)) \
    X(Float, jfloat, f, "F", -1.25f)    \
    X(Double, jdouble, d, "D", 1e300)

/* Evaluates `call`, which uses `list`, on the arguments after `method`. */
#define WITH_LIST(name, type, call)                                                               \
    static type name(JNIEnv *env, jobject self UNUSED, jclass base UNUSED, jmethodID method, ...) \
    {                                                                                             \
        va_list list;                                                                             \
        va_start(list, method);                                                                   \
        type result = call;                                                                       \
        va_end(list);                                                                             \
        return result;                                                                            \
    }

#define DEFINE_CALLS(Type, type, member, descriptor, SHOW_RESULT)                               \
    WITH_LIST(virtual_##Type, type, JNI(Call##Type##MethodV, self, method, list))               \
    WITH_LIST(exact_##Type, type, JNI(CallNonvirtual##Type##MethodV, self, base, method, list)) \
    WITH_LIST(static_##Type, type, JNI(CallStatic##Type##MethodV, base, method, list))          \
    static void use_members_of_##Type(JNIEnv *env, jobject self, jclass base, type value)       \
    {                                                                                           \
        jvalue array[] = {{.member = value}};                                                   \
        jmethodID method = JNI(GetMethodID, base, "echo", "(" descriptor ")" descriptor);       \
        SHOW_RESULT(JNI(Call##Type##Method, self, method, value));                              \
        SHOW_RESULT(JNI(Call##Type##MethodA, self, method, array));                             \
        SHOW_RESULT(virtual_##Type(env, self, base, method, value));                            \
        SHOW_RESULT(JNI(CallNonvirtual##Type##Method, self, base, method, value));              \
        SHOW_RESULT(JNI(CallNonvirtual##Type##MethodA, self, base, method, array));             \
        SHOW_RESULT(exact_##Type(env, self, base, method, value));                              \
        method = JNI(GetStaticMethodID, base, "same", "(" descriptor ")" descriptor);           \
        SHOW_RESULT(JNI(CallStatic##Type##Method, base, method, value));                        \
        SHOW_RESULT(JNI(CallStatic##Type##MethodA, base, method, array));                       \
        SHOW_RESULT(static_##Type(env, self, base, method, value));                             \
        jfieldID field = JNI(GetFieldID, JNI(GetObjectClass, self), #member, descriptor);       \
        JNI(Set##Type##Field, self, field, value);                                              \
        SHOW_RESULT(JNI(Get##Type##Field, self, field));                                        \
        field = JNI(GetStaticFieldID, base, "s" #member, descriptor);                           \
        JNI(SetStatic##Type##Field, base, field, value);                                        \
        SHOW_RESULT(JNI(GetStatic##Type##Field, base, field));                                  \
    }

#define DEFINE_PRIMITIVE(Type, type, member, descriptor, value)         \
    DEFINE_CALLS(Type, type, member, descriptor, SHOW)                  \
    static void use_array_of_##Type(JNIEnv *env)                        \
    {                                                                   \
        jarray array = JNI(New##Type##Array, 4);                        \
        type seen[4] = {value};                                         \
        JNI(Set##Type##ArrayRegion, array, 1, 1, seen);                 \
        type *elements = JNI(Get##Type##ArrayElements, array, NULL);    \
        collect(env);                                                   \
        elements[2] = elements[1];                                      \
        JNI(Release##Type##ArrayElements, array, elements, JNI_COMMIT); \
        elements[3] = elements[1];                                      \
        JNI(Release##Type##ArrayElements, array, elements, JNI_ABORT);  \
        JNI(Get##Type##ArrayRegion, array, 0, 4, seen);                 \
        for (int i = 0; i < JNI(GetArrayLength, array); i++)            \
            SHOW(seen[i]);                                              \
        SHOW_THROWN(JNI(Get##Type##ArrayRegion, array, 2, 3, seen));    \
        SHOW_THROWN(JNI(Set##Type##ArrayRegion, array, -1, 1, seen));   \
        SHOW_THROWN(JNI(New##Type##Array, -1));                         \
    }
PRIMITIVES(DEFINE_PRIMITIVE)
DEFINE_CALLS(Object, jobject, l, STRING, SHOW_OBJECT)

WITH_LIST(new_object, jobject, JNI(NewObjectV, base, method, list))
WITH_LIST(void_virtual, int, (JNI(CallVoidMethodV, self, method, list), 0))
WITH_LIST(void_exact, int, (JNI(CallNonvirtualVoidMethodV, self, base, method, list), 0))
WITH_LIST(void_static, int, (JNI(CallStaticVoidMethodV, base, method, list), 0))

JNIEXPORT void Java_JniTable_members(JNIEnv *env, jobject self, jclass base)
{
#define USE(Type, type, member, descriptor, value) \
    use_members_of_##Type(env, self, base, value); \
    use_array_of_##Type(env);
    PRIMITIVES(USE)
    use_members_of_Object(env, self, base, JNI(NewStringUTF, "text"));

    jvalue seven[] = {{.i = 7}};
    jmethodID method = JNI(GetMethodID, base, "print", "(I)V");
    JNI(CallVoidMethod, self, method, 7);
    JNI(CallVoidMethodA, self, method, seven);
    void_virtual(env, self, base, method, 7);
    JNI(CallNonvirtualVoidMethod, self, base, method, 7);
    JNI(CallNonvirtualVoidMethodA, self, base, method, seven);
    void_exact(env, self, base, method, 7);
    SHOW_THROWN(JNI(CallVoidMethod, NULL, method, 7));
    method = JNI(GetStaticMethodID, base, "printStatic", "(I)V");
    JNI(CallStaticVoidMethod, base, method, 7);
    JNI(CallStaticVoidMethodA, base, method, seven);
    void_static(env, self, base, method, 7);

    jclass integer = JNI(FindClass, "java/lang/Integer");
    method = JNI(GetMethodID, integer, "<init>", "(I)V");
    SHOW_OBJECT(JNI(NewObject, integer, method, 7));
    SHOW_OBJECT(JNI(NewObjectA, integer, method, seven));
    SHOW_OBJECT(new_object(env, NULL, integer, method, 7));
    SHOW_OBJECT(JNI(AllocObject, integer));
    SHOW_THROWN(JNI(AllocObject, JNI(FindClass, "java/lang/Number")));
    SHOW_OBJECT(JNI(ToReflectedMethod, integer, method, JNI_FALSE));
    SHOW(JNI(FromReflectedMethod, JNI(ToReflectedMethod, integer, method, JNI_FALSE)) == method);
    jfieldID field = JNI(GetStaticFieldID, integer, "MAX_VALUE", "I");
    SHOW_OBJECT(JNI(ToReflectedField, integer, field, JNI_TRUE));
    SHOW(JNI(GetStaticIntField, integer,
             JNI(FromReflectedField, JNI(ToReflectedField, integer, field, JNI_TRUE))));
    SHOW_OBJECT(
        JNI(CallObjectMethod, self,
            JNI(GetMethodID, JNI(FindClass, "java/util/function/Supplier"), "get", "()Ljava/lang/Object;")));

    SHOW_THROWN(JNI(GetMethodID, base, "absent", "()V"));
    SHOW_THROWN(JNI(GetMethodID, base, "printStatic", "(I)V"));
    SHOW_THROWN(JNI(GetMethodID, JNI(GetObjectClass, self), "<init>", "(I)V"));
    SHOW_THROWN(JNI(GetStaticMethodID, base, "print", "(I)V"));
    SHOW_THROWN(JNI(GetFieldID, base, "i", "J"));
    SHOW_THROWN(JNI(GetStaticFieldID, base, "i", "I"));
}

JNIEXPORT void Java_JniTable_classes(JNIEnv *env, jclass self, jbyteArray class_file)
{
    jclass list = JNI(FindClass, "java/util/List"), array_list = JNI(FindClass, "java/util/ArrayList");
    SHOW(JNI(GetVersion));
    SHOW_OBJECT(JNI(FindClass, "[[LJniTable;"));
    SHOW_THROWN(JNI(FindClass, "no/Such"));
    SHOW_THROWN(JNI(FindClass, "java.lang.String"));
    SHOW_OBJECT(JNI(GetSuperclass, list));
    SHOW_OBJECT(JNI(GetSuperclass, array_list));
    SHOW_OBJECT(JNI(GetModule, list));
    SHOW(JNI(IsAssignableFrom, array_list, list));
    SHOW(JNI(IsAssignableFrom, list, array_list));
    SHOW(JNI(IsInstanceOf, NULL, list));
    SHOW(JNI(IsInstanceOf, self, list));

    jobject loader = call_object(env, self, "getClassLoader", "()Ljava/lang/ClassLoader;");
    jbyte *bytes = JNI(GetByteArrayElements, class_file, NULL);
    jsize size = JNI(GetArrayLength, class_file);
    SHOW_THROWN(JNI(DefineClass, "Other", loader, bytes, size));
    SHOW_THROWN(JNI(DefineClass, NULL, loader, bytes, size - 1));
    SHOW_OBJECT(JNI(DefineClass, NULL, loader, bytes, size));
    SHOW_THROWN(JNI(DefineClass, NULL, loader, bytes, size));
    JNI(ReleaseByteArrayElements, class_file, bytes, 0);

    jmethodID notify = JNI(GetMethodID, array_list, "notify", "()V");
    SHOW(JNI(MonitorEnter, loader));
    collect(env);
    SHOW_THROWN(JNI(CallVoidMethod, loader, notify));
    SHOW(JNI(MonitorExit, loader));
    SHOW_THROWN(JNI(CallVoidMethod, loader, notify));
    SHOW_THROWN(JNI(MonitorExit, loader));
}

JNIEXPORT void Java_JniTable_strings(JNIEnv *env, jclass self UNUSED, jstring string)
{
    jsize length = JNI(GetStringLength, string), size = JNI(GetStringUTFLength, string);
    SAY("%d characters in %d bytes", length, size);
    const char *text = JNI(GetStringUTFChars, string, NULL);
    const jchar *chars = JNI(GetStringChars, string, NULL);
    collect(env);
    for (jsize i = 0; i <= size; i++)
        printf("%02x", (unsigned char)text[i]);
    jmethodID equals = JNI(GetMethodID, JNI(GetObjectClass, string), "equals", "(Ljava/lang/Object;)Z");
    SHOW(JNI(CallBooleanMethod, string, equals, JNI(NewStringUTF, text)));
    SHOW(JNI(CallBooleanMethod, string, equals, JNI(NewString, chars, length)));
    const jchar *critical = JNI(GetStringCritical, string, NULL);
    SHOW(memcmp(critical, chars, length * sizeof *chars));
    JNI(ReleaseStringCritical, string, critical);
    JNI(ReleaseStringChars, string, chars);
    JNI(ReleaseStringUTFChars, string, text);

    jchar wide[2] = {0};
    char narrow[] = "??????????";
    SHOW_THROWN(JNI(GetStringRegion, string, 1, 2, wide));
    SHOW_THROWN(JNI(GetStringUTFRegion, string, 1, 2, narrow));
    SAY("%x %x %zu", wide[0], wide[1], strlen(narrow));
}

JNIEXPORT void Java_JniTable_references(JNIEnv *env, jclass self)
{
    jobject local = JNI(NewStringUTF, "kept"), global = JNI(NewGlobalRef, local);
    jweak weak = JNI(NewWeakGlobalRef, local);
    SHOW(JNI(GetObjectRefType, local) * 100 + JNI(GetObjectRefType, global) * 10 +
         JNI(GetObjectRefType, weak));
    JNI(DeleteLocalRef, local);
    collect(env);
    SHOW(JNI(IsSameObject, weak, global));
    SHOW(JNI(IsSameObject, weak, NULL));
    JNI(DeleteGlobalRef, global);
    collect(env);
    SHOW(JNI(IsSameObject, NULL, weak));
    SHOW_OBJECT(JNI(NewLocalRef, weak));
    JNI(DeleteWeakGlobalRef, weak);

    SHOW(JNI(EnsureLocalCapacity, 1000));
    SHOW(JNI(PushLocalFrame, 4));
    jobject many[3000];
    for (int i = 0; i < 3000; i++)
        many[i] = JNI(NewIntArray, i % 7);
    weak = JNI(NewWeakGlobalRef, many[0]);
    jobject survivor = JNI(PopLocalFrame, many[2999]);
    collect(env);
    SHOW(JNI(GetArrayLength, survivor));
    SHOW(JNI(IsSameObject, weak, NULL));

    jobjectArray array =
        JNI(NewObjectArray, 2, JNI(FindClass, "java/lang/String"), JNI(NewStringUTF, "first"));
    JNI(SetObjectArrayElement, array, 1, JNI(NewStringUTF, "second"));
    collect(env);
    SHOW_OBJECT(JNI(GetObjectArrayElement, array, 0));
    SHOW_OBJECT(JNI(GetObjectArrayElement, array, 1));
    SHOW_THROWN(JNI(GetObjectArrayElement, array, 2));
    SHOW_THROWN(JNI(SetObjectArrayElement, array, 0, self));

    static char memory[24];
    jobject buffer = JNI(NewDirectByteBuffer, memory, sizeof memory);
    SHOW_OBJECT(buffer);
    SHOW(JNI(GetDirectBufferAddress, buffer) == memory);
    SHOW(JNI(GetDirectBufferCapacity, buffer));
    SHOW(JNI(GetDirectBufferCapacity, array));
    SHOW(JNI(PushLocalFrame, 4)); /* left for the VM to pop */
}

JNIEXPORT void Java_JniTable_exceptions(JNIEnv *env, jclass self UNUSED)
{
    jclass class = JNI(FindClass, "java/lang/IllegalStateException");
    SHOW(JNI(ThrowNew, class, NULL));
    SHOW(JNI(ExceptionCheck));
    JNI(ExceptionDescribe);
    SHOW(JNI(ExceptionCheck));
    JNI(ThrowNew, class, "from C");
    jthrowable thrown = JNI(ExceptionOccurred);
    JNI(ExceptionClear);
    collect(env);
    SHOW(JNI(Throw, thrown));
}
