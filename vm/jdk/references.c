/* The natives of java.lang.ref. The collector chains the references that it has cleared, and the class
 * library's Reference Handler thread takes the chain from here. */
#include "vm/classes/known.h"
#include "vm/jdk/jdk.h"
#include "vm/loading/loader.h"
#include "vm/natives/entry.h"
#include "vm/natives/natives.h"

#define SOFT_REFERENCE "java/lang/ref/SoftReference"

static pthread_mutex_t pending_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t pending_changed = PTHREAD_COND_INITIALIZER;

void references_collected(void)
{
    const vm_class *soft =
        vm.boot_loader ? KNOWN_ONCE(loader_find_loaded(vm.boot_loader, SOFT_REFERENCE)) : NULL;
    if (soft)
        __atomic_store_n(&FIELD(int64_t, soft->mirror, SOFT_REFERENCE, "clock"), gc_soft_clock_ms(vm.heap),
                         __ATOMIC_RELAXED);
    if (gc_has_pending_references(vm.heap)) {
        pthread_mutex_lock(&pending_lock);
        pthread_cond_broadcast(&pending_changed);
        pthread_mutex_unlock(&pending_lock);
    }
}

JNIEXPORT jboolean JVM_HasReferencePendingList(JNIEnv *env UNUSED)
{
    return gc_has_pending_references(vm.heap);
}

JNIEXPORT void JVM_WaitForReferencePendingList(JNIEnv *env UNUSED)
{
    pthread_mutex_lock(&pending_lock);
    while (!gc_has_pending_references(vm.heap))
        pthread_cond_wait(&pending_changed, &pending_lock);
    pthread_mutex_unlock(&pending_lock);
}

JNIEXPORT jobject JVM_GetAndClearReferencePendingList(JNIEnv *env)
{
    VM_ENTER(env);
    return jni_local(thread, gc_take_pending_references(thread->mutator));
}

JNIEXPORT jboolean JVM_IsFinalizationEnabled(JNIEnv *env UNUSED)
{
    return !vm.options.disable_finalization;
}

/* For Flight Recorder's statistics. */
JNIEXPORT void JVM_ReportFinalizationComplete(JNIEnv *env UNUSED, jobject object UNUSED)
{
}
