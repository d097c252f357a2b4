/* JNI's invocation interface. */
#include "vm/boot/boot.h"
#include "vm/frames/iterator.h"
#include "vm/jdk/java_home.h"
#include "vm/jni/critical.h"
#include "vm/jni/functions.h"
#include "vm/natives/locals.h"
#include "vm/runtime/lifecycle.h"

static enum { UNBORN, BOOTING, RUNNING, ENDED } stage;

/* The frame of a thread that native code attached, for references made outside any native method. */
static __thread jni_locals attached_locals;

static jint hand_to_native_code(vm_thread *thread, void **env)
{
    jni_locals_open(thread, &attached_locals);
    jni_go_native(thread);
    *env = &thread->env;
    return JNI_OK;
}

static void take_from_native_code(vm_thread *thread)
{
    jni_come_back(thread);
    if (!thread_running_method(thread)) {
        critical_leave_native_code(thread);
        jni_locals_close(thread);
    }
}

static bool has_halted(void)
{
    return __atomic_load_n(&vm.has_halted, __ATOMIC_ACQUIRE);
}

/* A halted VM has none, so that a library's destructor is turned away rather than left waiting. */
static vm_thread *attached_thread(void)
{
    return has_halted() ? NULL : thread_current();
}

static jint attach(void **env, const JavaVMAttachArgs *arguments, bool is_daemon)
{
    vm_thread *thread = attached_thread();
    *env = thread;
    if (thread)
        return JNI_OK;
    if (__atomic_load_n(&stage, __ATOMIC_ACQUIRE) != RUNNING || has_halted())
        return JNI_ERR;
    if (!(thread = thread_attach(vm.options.stack_bytes)))
        return JNI_ENOMEM;
    thread->is_attached_by_jni = true;
    if (arguments && !jni_version_is_supported(arguments->version))
        arguments = NULL;
    gc_handle group = arguments && arguments->group ? jni_hold(thread, arguments->group) : NULL;
    if (thread_adopt(thread, arguments ? arguments->name : NULL, group, is_daemon))
        return hand_to_native_code(thread, env);
    thread->exception = NULL;
    thread_detach(thread);
    return JNI_ERR;
}

static jint attach_thread(JavaVM *java_vm UNUSED, void **env, void *arguments)
{
    return attach(env, arguments, false);
}

static jint attach_daemon(JavaVM *java_vm UNUSED, void **env, void *arguments)
{
    return attach(env, arguments, true);
}

static jint detach_thread(JavaVM *java_vm UNUSED)
{
    vm_thread *thread = attached_thread();
    if (!thread)
        return JNI_OK;
    if (thread_running_method(thread))
        return JNI_ERR;
    take_from_native_code(thread);
    thread_detach(thread);
    return JNI_OK;
}

static jint get_env(JavaVM *java_vm UNUSED, void **env, jint version)
{
    vm_thread *thread = attached_thread();
    *env = jni_version_is_supported(version) ? thread : NULL;
    return !thread ? JNI_EDETACHED : *env ? JNI_OK : JNI_EVERSION;
}

static jint destroy(JavaVM *java_vm UNUSED)
{
    void *env;
    jint status = attach(&env, &(JavaVMAttachArgs){JNI_VERSION_10, "DestroyJavaVM", NULL}, false);
    if (status != JNI_OK)
        return status;
    take_from_native_code(env);
    vm_shut_down(env);
    __atomic_store_n(&stage, ENDED, __ATOMIC_RELEASE);
    return JNI_OK;
}

static const struct JNIInvokeInterface_ invocation_functions = {
    .DestroyJavaVM = destroy,
    .AttachCurrentThread = attach_thread,
    .AttachCurrentThreadAsDaemon = attach_daemon,
    .DetachCurrentThread = detach_thread,
    .GetEnv = get_env,
};

/* Version 1.1 had other arguments. The launcher asks for them only to learn the default stack size. */
JNIEXPORT jint JNI_GetDefaultJavaVMInitArgs(void *arguments)
{
    jint version = ((const JavaVMInitArgs *)arguments)->version;
    return jni_version_is_supported(version) && version != JNI_VERSION_1_1 ? JNI_OK : JNI_ERR;
}

JNIEXPORT jint JNI_CreateJavaVM(JavaVM **java_vm, void **env, void *arguments)
{
    if (JNI_GetDefaultJavaVMInitArgs(arguments) != JNI_OK)
        return JNI_EVERSION;
    __typeof__(stage) expected = UNBORN;
    if (!__atomic_compare_exchange_n(&stage, &expected, BOOTING, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
        return expected == ENDED ? JNI_ERR : JNI_EEXIST;
    if (!options_parse(&vm.options, arguments) || !java_home_choose(&vm.options)) {
        __atomic_store_n(&stage, UNBORN, __ATOMIC_RELEASE);
        return JNI_EINVAL;
    }
    vm.java_vm = &invocation_functions;
    vm.jni_env = jni_functions();
    vm_thread *thread = vm_boot();
    __atomic_store_n(&stage, thread ? RUNNING : ENDED, __ATOMIC_RELEASE);
    if (!thread)
        return JNI_ERR;
    *java_vm = &vm.java_vm;
    return hand_to_native_code(thread, env);
}

JNIEXPORT jint JNI_GetCreatedJavaVMs(JavaVM **list, jsize capacity, jsize *count)
{
    bool exists = __atomic_load_n(&stage, __ATOMIC_ACQUIRE) == RUNNING;
    if (count)
        *count = exists;
    if (exists && capacity > 0)
        list[0] = &vm.java_vm;
    return JNI_OK;
}
