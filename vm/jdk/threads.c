/* The natives of java.lang.Thread, and those of Object that concern monitors. */
#include "vm/classes/known.h"
#include "vm/jdk/continuations.h"
#include "vm/natives/entry.h"
#include "vm/natives/natives.h"
#include "vm/objects/object.h"
#include "vm/objects/strings.h"
#include "vm/runtime/lifecycle.h"
#include "vm/threads/list.h"
#include "vm/threads/monitor.h"
#include <sched.h>

static vm_value object_wait(vm_thread *thread, vm_value *arguments)
{
    virtual_thread_wait(thread, &arguments[0].ref, arguments[1].j);
    if (!thread->exception)
        monitor_wait(thread, arguments[0].ref, arguments[1].j);
    return VM_VOID;
}

static vm_value object_notify(vm_thread *thread, vm_value *arguments)
{
    monitor_notify(thread, arguments[0].ref, false);
    return VM_VOID;
}

static vm_value object_notify_all(vm_thread *thread, vm_value *arguments)
{
    monitor_notify(thread, arguments[0].ref, true);
    return VM_VOID;
}

static void sleep_for(vm_thread *thread, int64_t count, int64_t unit_ns)
{
    if (count < 0) {
        throw_new(thread, "IllegalArgumentException", "timeout value is negative");
        return;
    }
    int64_t deadline = deadline_after(count, unit_ns);
    thread->waited_count++;
    thread_set_status(thread, THREAD_SLEEPING);
    while (!thread_is_interrupted(thread) && thread_await(thread, deadline))
        continue;
    thread_set_status(thread, THREAD_RUNNABLE);
    thread_throw_if_interrupted(thread, "sleep interrupted");
}

/* The library counts in it. It gives the main thread a lower id by itself. */
static int64_t next_thread_id = 4;

SIMPLE_NATIVE(sleep_ns, (sleep_for(thread, a[0].j, 1), VM_VOID))
SIMPLE_NATIVE(next_id_address, VM_LONG((intptr_t)&next_thread_id))

const vm_native_entry thread_natives[] = {
    {JAVA_THREAD, "sleep0", NULL, sleep_ns},
    {JAVA_THREAD, "sleepNanos0", NULL, sleep_ns},
    {JAVA_THREAD, "getNextThreadIdOffset", NULL, next_id_address},
    {"java/lang/Object", "wait0", NULL, object_wait},
    {"java/lang/Object", "wait", "(J)V", object_wait},
    {"java/lang/Object", "notify", NULL, object_notify},
    {"java/lang/Object", "notifyAll", NULL, object_notify_all},
    {0},
};

JNIEXPORT void JVM_StartThread(JNIEnv *env, jobject object)
{
    VM_ENTER(env);
    thread_start(thread, jni_hold(thread, object));
}

JNIEXPORT void JVM_Sleep(JNIEnv *env, UNUSED jclass class, jlong milliseconds)
{
    VM_ENTER(env);
    sleep_for(thread, milliseconds, NS_PER_MS);
}

JNIEXPORT void JVM_Yield(UNUSED JNIEnv *env, UNUSED jclass class)
{
    sched_yield();
}

/* Java has set the flag already. */
JNIEXPORT void JVM_Interrupt(JNIEnv *env, jobject object)
{
    VM_ENTER(env);
    thread_unpark(jni_object(thread, object));
}

JNIEXPORT jboolean JVM_HoldsLock(JNIEnv *env, UNUSED jclass class, jobject object)
{
    VM_ENTER(env);
    if (!object)
        throw_null_pointer(thread);
    return object && monitor_is_held(thread, jni_object(thread, object));
}

/* Older updates of JDK 17 ask for this. */
JNIEXPORT jboolean JVM_IsThreadAlive(JNIEnv *env, jobject object)
{
    VM_ENTER(env);
    return FIELD(vm_thread *, jni_object(thread, object), JAVA_THREAD, "eetop") != NULL;
}

typedef struct {
    gc_mutator *mutator;
    gc_handle *threads;
    int32_t count;
} held_threads;

static void hold_thread(vm_thread *thread, void *data)
{
    held_threads *held = data;
    held->threads = vm_reallocate(held->threads, (size_t)(held->count + 1) * sizeof *held->threads);
    held->threads[held->count++] = gc_hold(held->mutator, thread->object);
}

JNIEXPORT jobjectArray JVM_GetAllThreads(JNIEnv *env, UNUSED jclass class)
{
    VM_ENTER(env);
    held_threads held = {.mutator = thread->mutator};
    threads_for_each(hold_thread, &held);
    gc_object *array = array_new_of(thread, KNOWN_CLASS(thread, JAVA_THREAD), held.count);
    for (int32_t i = 0; array && i < held.count; i++)
        gc_store(thread->mutator, &ARRAY_ELEMENTS(gc_ref, array)[i], *held.threads[i]);
    free(held.threads);
    return jni_local(thread, array);
}

/* As in HotSpot on Linux, a priority is only a field of the Thread. */
JNIEXPORT void JVM_SetThreadPriority(UNUSED JNIEnv *env, UNUSED jobject object, UNUSED jint priority)
{
}

JNIEXPORT void JVM_SetNativeThreadName(JNIEnv *env, jobject object, jstring name)
{
    VM_ENTER(env);
    if (jni_object(thread, object) != thread->object || thread->is_attached_by_jni)
        return;
    AUTO_FREE char *text = string_to_utf8(jni_object(thread, name));
    thread_name_for_system(text);
}

static void refuse(JNIEnv *env, const char *method)
{
    VM_ENTER(env);
    throw_new(thread, "UnsupportedOperationException", "Tenure leaves out Thread.%s", method);
}

JNIEXPORT void JVM_StopThread(JNIEnv *env, UNUSED jobject object, UNUSED jobject throwable)
{
    refuse(env, "stop");
}

JNIEXPORT void JVM_SuspendThread(JNIEnv *env, UNUSED jobject object)
{
    refuse(env, "suspend");
}

JNIEXPORT void JVM_ResumeThread(JNIEnv *env, UNUSED jobject object)
{
    refuse(env, "resume");
}
