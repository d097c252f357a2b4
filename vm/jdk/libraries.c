/* What the JDK's native libraries ask of the VM for themselves: loading, locks and printing. */
#include "vm/libraries.h"
#include "vm/jni/functions.h"
#include "vm/natives/entry.h"
#include "vm/natives/natives.h"
#include <dlfcn.h>

static bool is_jdk_library(const char *path, const char *name)
{
    AUTO_FREE char *own = vm_format("%s/lib/lib%s.so", vm.java_home, name);
    return strcmp(path, own) == 0;
}

JNIEXPORT void *JVM_LoadLibrary(const char *path, jboolean must_load)
{
    const char *left_out = is_jdk_library(path, "awt_xawt") ? NO_DESKTOP : NULL;
    void *library = left_out ? NULL : dlopen(path, RTLD_LAZY);
    if (!library && (must_load || left_out)) {
        AUTO_FREE char *reason = vm_format("%s", left_out ? left_out : dlerror());
        VM_ENTER(&thread_current()->env);
        throw_new(thread, "UnsatisfiedLinkError", "%s: %s", path, reason);
    }
    return library;
}

/* For libjimage, when the image is compressed. */
JNIEXPORT void *JVM_LoadZipLibrary(void)
{
    return jdk_library_open("zip");
}

JNIEXPORT jboolean JVM_IsStaticallyLinked(void)
{
    return false;
}

JNIEXPORT void JVM_UnloadLibrary(void *library)
{
    dlclose(library);
}

JNIEXPORT void *JVM_FindLibraryEntry(void *library, const char *name)
{
    /* The management libraries' only use for theirs is to fetch the table that vm/management replaces. */
    void *entry = dlsym(library, name);
    Dl_info found;
    if (entry && strcmp(name, "JNI_OnLoad") == 0 && dladdr(entry, &found) &&
        (is_jdk_library(found.dli_fname, "management") || is_jdk_library(found.dli_fname, "management_ext")))
        return NULL;
    return entry;
}

JNIEXPORT jboolean JVM_IsSupportedJNIVersion(jint version)
{
    return jni_version_is_supported(version);
}

/* ---- For libzip ---- */

JNIEXPORT void *JVM_RawMonitorCreate(void)
{
    pthread_mutex_t *mutex = vm_allocate(sizeof *mutex);
    pthread_mutex_init(mutex, NULL);
    return mutex;
}

JNIEXPORT void JVM_RawMonitorDestroy(void *mutex)
{
    pthread_mutex_destroy(mutex);
    free(mutex);
}

JNIEXPORT jint JVM_RawMonitorEnter(void *mutex)
{
    return pthread_mutex_lock(mutex);
}

JNIEXPORT void JVM_RawMonitorExit(void *mutex)
{
    pthread_mutex_unlock(mutex);
}

JNIEXPORT char *JVM_NativePath(char *path)
{
    return path;
}

/* ---- As in libc, except that truncation gives -1 ---- */

JNIEXPORT int jio_vsnprintf(char *out, size_t size, const char *format, va_list arguments)
{
    int length = vsnprintf(out, size, format, arguments);
    return (size_t)length < size ? length : -1;
}

JNIEXPORT int jio_vfprintf(FILE *out, const char *format, va_list arguments)
{
    return (vm.options.vfprintf_hook ? vm.options.vfprintf_hook : vfprintf)(out, format, arguments);
}

JNIEXPORT int jio_snprintf(char *out, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = jio_vsnprintf(out, size, format, arguments);
    va_end(arguments);
    return length;
}

JNIEXPORT int jio_fprintf(FILE *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = jio_vfprintf(out, format, arguments);
    va_end(arguments);
    return length;
}
