/* The JNI tests print what they see, to be compared with what they see in HotSpot. */
#ifndef TESTS_JNI_PROBE_H
#define TESTS_JNI_PROBE_H

#include <jni.h>
#include <stdio.h>

#define JNI(function, ...) (*env)->function(env __VA_OPT__(, ) __VA_ARGS__)
#define SAY(format, ...) (printf(format "\n" __VA_OPT__(, ) __VA_ARGS__), fflush(stdout))
#define SHOW(expression) SAY("%s = %.17g", #expression, (double)(expression))
#define UNUSED __attribute__((unused))

static inline jobject call_object(JNIEnv *env, jobject object, const char *name, const char *descriptor)
{
    return JNI(CallObjectMethod, object, JNI(GetMethodID, JNI(GetObjectClass, object), name, descriptor));
}

static inline void show_object(JNIEnv *env, const char *label, jobject object)
{
    jstring string = object ? call_object(env, object, "toString", "()Ljava/lang/String;") : NULL;
    const char *text = string ? JNI(GetStringUTFChars, string, NULL) : "null";
    SAY("%s = %s", label, text);
    if (string)
        JNI(ReleaseStringUTFChars, string, text);
}
#define SHOW_OBJECT(expression) show_object(env, #expression, expression)

/* Shows the class of the exception that `statement` leaves, and clears it. */
#define SHOW_THROWN(statement)                                                       \
    do {                                                                             \
        statement;                                                                   \
        jthrowable thrown_ = JNI(ExceptionOccurred);                                 \
        JNI(ExceptionClear);                                                         \
        show_object(env, #statement, thrown_ ? JNI(GetObjectClass, thrown_) : NULL); \
    } while (0)

static inline void collect(JNIEnv *env)
{
    jclass system = JNI(FindClass, "java/lang/System");
    JNI(CallStaticVoidMethod, system, JNI(GetStaticMethodID, system, "gc", "()V"));
}

#endif
