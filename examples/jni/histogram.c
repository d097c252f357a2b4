/* The native half of Histogram.java. docs/jni.md says how to build and run it. */
#include <jni.h>

JNIEXPORT jint JNICALL Java_Histogram_count(JNIEnv *env, jobject self, jbyteArray text, jdouble min_share)
{
    jlong times[256] = {0};
    jsize length = (*env)->GetArrayLength(env, text);
    /* A pointer into the heap is good only until it is released. */
    unsigned char *bytes = (*env)->GetPrimitiveArrayCritical(env, text, NULL);
    if (bytes == NULL)
        return 0;
    for (jsize i = 0; i < length; i++)
        times[bytes[i]]++;
    (*env)->ReleasePrimitiveArrayCritical(env, text, bytes, JNI_ABORT);

    /* `self` is a handle, so it follows its object through the collections that report() causes. */
    jmethodID report = (*env)->GetMethodID(env, (*env)->GetObjectClass(env, self), "report", "(CJF)V");
    jint reported = 0;
    for (jchar letter = 0; letter < 256 && !(*env)->ExceptionCheck(env); letter++) {
        jfloat share = (jfloat)times[letter] / (jfloat)length;
        if (share >= min_share) {
            (*env)->CallVoidMethod(env, self, report, letter, times[letter], share);
            reported++;
        }
    }
    return reported;
}
