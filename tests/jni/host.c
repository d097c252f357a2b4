/* Usage: jni-host LIBJVM [OPTION...]
 * Embeds a VM through the invocation interface, and prints what it sees. */
#include "tests/jni/probe.h"
#include <dlfcn.h>
#include <pthread.h>

static JavaVM *vm;

static void on_exit_hook(jint status)
{
    SAY("exit hook %d", status);
}

static void *call_java(void *method_name)
{
    JNIEnv *env;
    SHOW((*vm)->AttachCurrentThread(vm, (void **)&env, NULL));
    jclass class = JNI(FindClass, "JniEmbedded");
    SHOW_THROWN(JNI(CallStaticVoidMethod, class, JNI(GetStaticMethodID, class, method_name, "()V")));
    SHOW((*vm)->DetachCurrentThread(vm));
    return NULL;
}

int main(int count, char **words)
{
    void *library = dlopen(words[1], RTLD_NOW);
    if (!library) {
        fprintf(stderr, "%s\n", dlerror());
        return 2;
    }
    __typeof__(JNI_CreateJavaVM) *create = dlsym(library, "JNI_CreateJavaVM");
    __typeof__(JNI_GetCreatedJavaVMs) *list = dlsym(library, "JNI_GetCreatedJavaVMs");

    JavaVMOption options[count];
    options[0] = (JavaVMOption){"exit", on_exit_hook};
    for (int i = 2; i < count; i++)
        options[i - 1] = (JavaVMOption){words[i], NULL};
    JavaVMInitArgs arguments = {JNI_VERSION_1_8, count - 1, options, JNI_FALSE};
    JavaVM *other = NULL;
    JNIEnv *env;
    jsize found;
    SHOW((list(&other, 1, &found), found));
    if (create(&vm, (void **)&env, &arguments) != JNI_OK)
        return 1;
    SHOW((list(&other, 1, &found), found == 1 && other == vm));
    SHOW(create(&other, (void **)&env, &arguments));
    SHOW((*vm)->GetEnv(vm, (void **)&env, 0x7f0000));

    pthread_t thread;
    pthread_create(&thread, NULL, call_java, "work");
    pthread_join(thread, NULL);
    call_java("finish");
    SHOW((*vm)->DestroyJavaVM(vm));
    return 0;
}
