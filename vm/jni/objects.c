/* JNI's functions on classes, objects, monitors, exceptions and direct buffers. */
#include "vm/classes/known.h"
#include "vm/frames/iterator.h"
#include "vm/jni/functions.h"
#include "vm/loading/loader.h"
#include "vm/objects/strings.h"
#include "vm/reflect/mirrors.h"
#include "vm/runtime/backtrace.h"
#include "vm/threads/monitor.h"

#define NATIVE_LIBRARIES "jdk/internal/loader/NativeLibraries"
#define JAVA_BUFFER "java/nio/Buffer"

static jint status(const vm_thread *thread)
{
    return thread->exception ? JNI_ERR : JNI_OK;
}

/* ---- Classes ---- */

jclass jni_DefineClass(JNIEnv *env, const char *name, jobject loader, const jbyte *bytes, jsize length)
{
    VM_ENTER(env);
    vm_definition definition = {.loader = loader_of(thread, jni_object(thread, loader)),
                                .name = name,
                                .bytes = {(const uint8_t *)bytes, length < 0 ? 0 : (uint32_t)length}};
    return JNI_RESULT(mirror_of(class_define(thread, &definition)));
}

/* The native method's loader; in JNI_OnLoad, the library's; outside any method, the application's. */
static vm_loader *context_loader(vm_thread *thread)
{
    const vm_method *method = thread_running_method(thread);
    if (!method) {
        vm_method *get =
            KNOWN_METHOD(thread, JAVA_CLASS_LOADER, "getSystemClassLoader", "()Ljava/lang/ClassLoader;");
        return loader_of(thread, call_exact(thread, get).ref);
    }
    if (!class_is_boot(method->owner, NATIVE_LIBRARIES))
        return method->owner->loader;
    gc_object *from =
        call_exact(thread, KNOWN_METHOD(thread, NATIVE_LIBRARIES, "getFromClass", "()Ljava/lang/Class;")).ref;
    return from ? class_from_mirror(from)->loader : vm.boot_loader;
}

static vm_class *find_class(vm_thread *thread, const char *name)
{
    if (!name || strchr(name, '.')) {
        throw_new(thread, "NoClassDefFoundError", "%s", name ? name : "No class name given");
        return NULL;
    }
    /* HotSpot takes a class's descriptor for its name, and libraries have come to rely on that. */
    size_t length = strlen(name);
    bool is_descriptor = length > 2 && name[0] == 'L' && name[1] != '[' && name[length - 1] == ';';
    AUTO_FREE char *inner = is_descriptor ? strndup(name + 1, length - 2) : NULL;
    vm_loader *loader = context_loader(thread);
    vm_class *class = thread->exception ? NULL : loader_try_load(thread, loader, inner ?: name);
    return class_require(thread, class, name, length) && class_initialize(thread, class) ? class : NULL;
}

jclass jni_FindClass(JNIEnv *env, const char *name)
{
    VM_ENTER(env);
    return JNI_RESULT(mirror_of(find_class(thread, name)));
}

jclass jni_GetSuperclass(JNIEnv *env, jclass reference)
{
    VM_ENTER(env);
    const vm_class *class = jni_class(thread, reference);
    return class_is_interface(class) ? NULL : jni_local_class(thread, class->super);
}

jboolean jni_IsAssignableFrom(JNIEnv *env, jclass from, jclass to)
{
    VM_ENTER(env);
    return class_is_subtype(jni_class(thread, from), jni_class(thread, to));
}

jobject jni_GetModule(JNIEnv *env, jclass class)
{
    VM_ENTER(env);
    gc_object *mirror = jni_object(thread, class);
    if (!mirror)
        throw_new(thread, "NullPointerException", "class is null");
    else if (class_of(mirror) != vm.class_class)
        throw_new(thread, "IllegalArgumentException", "Invalid class");
    else
        return jni_local(thread, GET_REF(mirror, JAVA_CLASS, "module"));
    return NULL;
}

/* ---- Objects ---- */

jobject jni_AllocObject(JNIEnv *env, jclass class)
{
    VM_ENTER(env);
    return JNI_RESULT(object_new_unconstructed(thread, jni_class(thread, class)));
}

jclass jni_GetObjectClass(JNIEnv *env, jobject object)
{
    VM_ENTER(env);
    return jni_local_class(thread, class_of(jni_object(thread, object)));
}

jboolean jni_IsInstanceOf(JNIEnv *env, jobject reference, jclass class)
{
    VM_ENTER(env);
    const gc_object *object = jni_object(thread, reference);
    return !object || class_is_subtype(class_of(object), jni_class(thread, class));
}

jint jni_MonitorEnter(JNIEnv *env, jobject reference)
{
    VM_ENTER(env);
    gc_object *object = jni_object(thread, reference);
    if (object)
        monitor_enter(thread, object);
    else
        throw_null_pointer(thread);
    return object ? JNI_OK : JNI_ERR;
}

jint jni_MonitorExit(JNIEnv *env, jobject reference)
{
    VM_ENTER(env);
    gc_object *object = jni_object(thread, reference);
    if (!object)
        throw_null_pointer(thread);
    return object && monitor_exit(thread, object) ? JNI_OK : JNI_ERR;
}

/* ---- Exceptions ---- */

jint jni_Throw(JNIEnv *env, jthrowable throwable)
{
    VM_ENTER(env);
    thread->exception = jni_object(thread, throwable);
    return JNI_OK;
}

jint jni_ThrowNew(JNIEnv *env, jclass class, const char *message)
{
    jmethodID constructor = jni_GetMethodID(env, class, "<init>", message ? "(Ljava/lang/String;)V" : "()V");
    VM_ENTER(env);
    if (!constructor)
        return JNI_ERR;
    GC_SCOPE(thread->mutator);
    gc_handle text = HOLD(string_from_utf8(thread, message));
    gc_object *throwable = call_new(thread, (vm_method *)constructor, text);
    jint result = status(thread);
    if (result == JNI_OK)
        thread->exception = throwable;
    return result;
}

jthrowable jni_ExceptionOccurred(JNIEnv *env)
{
    VM_ENTER_WITH_EXCEPTION(env);
    return jni_local(thread, thread->exception);
}

/* A collection may move the exception meanwhile, but never makes it null. */
jboolean jni_ExceptionCheck(JNIEnv *env)
{
    return __atomic_load_n(&((vm_thread *)env)->exception, __ATOMIC_RELAXED) != NULL;
}

void jni_ExceptionDescribe(JNIEnv *env)
{
    VM_ENTER_WITH_EXCEPTION(env);
    if (!thread->exception)
        return;
    GC_SCOPE(thread->mutator);
    gc_handle throwable = exception_take(thread);
    AUTO_FREE char *name = string_to_utf8(GET_REF(thread->object, JAVA_THREAD, "name"));
    fprintf(stderr, "Exception in thread \"%s\" ", name);
    call_virtual(thread, KNOWN_METHOD(thread, JAVA_THROWABLE, "printStackTrace", "()V"), throwable);
    if (thread->exception)
        backtrace_print_throwable(stderr, *throwable);
    thread->exception = NULL;
}

void jni_ExceptionClear(JNIEnv *env)
{
    VM_ENTER_WITH_EXCEPTION(env);
    thread->exception = NULL;
}

void jni_FatalError(JNIEnv *env, const char *message)
{
    VM_ENTER(env);
    fprintf(stderr, "FATAL ERROR in native method: %s\n", message);
    backtrace_print_thread(stderr, thread);
    if (vm.options.abort_hook)
        vm.options.abort_hook();
    abort();
}

/* ---- Direct buffers ---- */

jobject jni_NewDirectByteBuffer(JNIEnv *env, void *address, jlong capacity)
{
    VM_ENTER(env);
    return JNI_RESULT(direct_buffer_new(thread, address, capacity));
}

gc_object *direct_buffer_new(vm_thread *thread, void *address, int64_t capacity)
{
    if (capacity > INT32_MAX || capacity < INT32_MIN) {
        throw_new(thread, "IllegalArgumentException", "a buffer cannot hold %ld bytes", capacity);
        return NULL;
    }
    vm_method *constructor = RELEASE_METHOD(thread, new_direct_buffer);
    if (constructor && strchr(constructor->descriptor, 'I'))
        return call_new(thread, constructor, (int64_t)(uintptr_t)address, (int32_t)capacity);
    return call_new(thread, constructor, (int64_t)(uintptr_t)address, capacity);
}

static const gc_object *direct_buffer(vm_thread *thread, jobject reference)
{
    const vm_class *direct = KNOWN_CLASS(thread, "sun/nio/ch/DirectBuffer");
    const gc_object *buffer = jni_object(thread, reference);
    return direct && buffer && class_is_subtype(class_of(buffer), direct) ? buffer : NULL;
}

void *jni_GetDirectBufferAddress(JNIEnv *env, jobject reference)
{
    VM_ENTER(env);
    const gc_object *buffer = direct_buffer(thread, reference);
    return buffer ? FIELD(void *, buffer, JAVA_BUFFER, "address") : NULL;
}

jlong jni_GetDirectBufferCapacity(JNIEnv *env, jobject reference)
{
    VM_ENTER(env);
    const gc_object *buffer = direct_buffer(thread, reference);
    return buffer ? FIELD(int32_t, buffer, JAVA_BUFFER, "capacity") : -1;
}
