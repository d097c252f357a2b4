/* The JVM_ functions behind System, Runtime and jdk.internal.misc.VM. */
#include "vm/classes/known.h"
#include "vm/loading/boot_path.h"
#include "vm/natives/entry.h"
#include "vm/natives/natives.h"
#include <time.h>

#define BOOT_LIBRARY_PATH "sun.boot.library.path"

/* ---- Properties and arguments ---- */

static jobjectArray new_strings(JNIEnv *env, size_t length)
{
    return (*env)->NewObjectArray(env, (jsize)length, (*env)->FindClass(env, "java/lang/String"), NULL);
}

static bool put_string(JNIEnv *env, jobjectArray array, size_t index, const char *bytes)
{
    jstring string = array ? platform_string(env, bytes) : NULL;
    if (string)
        (*env)->SetObjectArrayElement(env, array, (jsize)index, string);
    return string;
}

/* When the launcher runs a source file, its compiler has to see the guest API too. Otherwise NULL. */
static char *compiler_class_path(void)
{
    const char *launcher = vm.release->source_launcher;
    const char *command = options_property(&vm.options, "sun.java.command");
    if (!command || strncmp(command, launcher, strlen(launcher)) != 0)
        return NULL;
    const char *class_path = options_property(&vm.options, "java.class.path");
    AUTO_FREE char *jar = guest_jar_path();
    return vm_format("%s:%s", class_path ? class_path : "", jar);
}

/* -D adds to this path, since nothing would run without the JDK's own libraries. */
static char *boot_library_path(void)
{
    vm_text path;
    (void)fprintf(text_open(&path), "%s/lib", vm.java_home);
    for (size_t i = 0; i < vm.options.property_count; i++)
        if (strcmp(vm.options.properties[i].key, BOOT_LIBRARY_PATH) == 0)
            (void)fprintf(path.out, ":%s", vm.options.properties[i].value);
    return text_close(&path);
}

static const char *execution_mode(void)
{
    if (!vm.options.compiler.is_enabled)
        return "interpreted mode";
    return vm.options.compiler.compiles_first ? "compiled mode" : "mixed mode";
}

/* Keys and values in turn, up to the first null key. Of two equal keys the later wins. */
JNIEXPORT jobjectArray JVM_GetProperties(JNIEnv *env)
{
    const char *searched = getenv("LD_LIBRARY_PATH");
    AUTO_FREE char *boot_libraries = boot_library_path();
    AUTO_FREE char *libraries =
        vm_format("%s%s%s", searched ? searched : "", searched ? ":" : "",
                  "/usr/java/packages/lib:/usr/lib/" TENURE_MULTIARCH "/jni:/lib/" TENURE_MULTIARCH
                  ":/usr/lib/" TENURE_MULTIARCH ":/usr/lib/jni:/usr/lib64:/lib:/usr/lib");
    const char *class_path = getenv("CLASSPATH");
    AUTO_FREE char *compiled_against = compiler_class_path();
    const vm_property defaults[] = {
        {"java.home", vm.java_home},
        {"java.class.path", class_path ? class_path : ""},
        {"java.library.path", libraries},
        {BOOT_LIBRARY_PATH, boot_libraries},
        {"java.vm.name", VM_NAME},
        {"java.vm.vendor", "Tenure"},
        {"java.vm.version", TENURE_VERSION},
        {"java.vm.info", execution_mode()},
        {"sun.management.compiler", vm.options.compiler.is_enabled ? "Tenure compiler" : NULL},
        {"java.vm.specification.name", "Java Virtual Machine Specification"},
        {"java.vm.specification.vendor", "Oracle Corporation"},
        {"java.vm.specification.version", vm.release->name},
        {"jdk.debug", "release"},
        {"env.class.path", compiled_against},
    };
    size_t default_count = COUNT_OF(defaults), count = default_count + vm.options.property_count;
    jobjectArray array = new_strings(env, 2 * count);
    for (size_t i = 0, filled = 0; i < count; i++) {
        vm_property property = i < default_count ? defaults[i] : vm.options.properties[i - default_count];
        if (property.value == NULL)
            continue;
        if (strcmp(property.key, BOOT_LIBRARY_PATH) == 0)
            property.value = boot_libraries;
        if (!put_string(env, array, filled++, property.key) ||
            !put_string(env, array, filled++, property.value))
            return NULL;
    }
    return array;
}

JNIEXPORT jobjectArray JVM_GetVmArguments(JNIEnv *env)
{
    jobjectArray array = new_strings(env, vm.options.argument_count);
    for (size_t i = 0; i < vm.options.argument_count; i++)
        if (!put_string(env, array, i, vm.options.arguments[i]))
            return NULL;
    return array;
}

JNIEXPORT jstring JVM_GetTemporaryDirectory(JNIEnv *env)
{
    return platform_string(env, P_tmpdir);
}

/* No agent has any to add. */
JNIEXPORT jobject JVM_InitAgentProperties(JNIEnv *env UNUSED, jobject properties)
{
    return properties;
}

/* ---- Time ---- */

JNIEXPORT jlong JVM_NanoTime(JNIEnv *env UNUSED, jclass class UNUSED)
{
    return monotonic_ns();
}

/* -1 asks the caller for a nearer base. */
JNIEXPORT jlong JVM_GetNanoTimeAdjustment(JNIEnv *env UNUSED, jclass class UNUSED, jlong base_seconds)
{
    int64_t now_ns = wall_clock_ns(), now_seconds = now_ns / NS_PER_SECOND, reach = INT64_C(1) << 32;
    if (base_seconds <= now_seconds - reach || base_seconds >= now_seconds + reach)
        return -1;
    return (now_seconds - base_seconds) * NS_PER_SECOND + now_ns % NS_PER_SECOND;
}

/* ---- Runtime ---- */

JNIEXPORT void JVM_BeforeHalt(void)
{
}

JNIEXPORT void JVM_Halt(jint status)
{
    vm_exit(status);
}

JNIEXPORT void JVM_GC(void)
{
    VM_ENTER(&thread_current()->env);
    if (!vm.options.disable_explicit_gc)
        gc_collect(thread->mutator, GC_COLLECT_ALL, "System.gc()");
}

JNIEXPORT jlong JVM_TotalMemory(void)
{
    return (jlong)gc_capacity_bytes(vm.heap);
}

JNIEXPORT jlong JVM_FreeMemory(void)
{
    jlong free_bytes = JVM_TotalMemory() - (jlong)gc_used_bytes(vm.heap);
    return free_bytes < 0 ? 0 : free_bytes;
}

JNIEXPORT jlong JVM_MaxMemory(void)
{
    return (jlong)gc_max_bytes(vm.heap);
}

JNIEXPORT jint JVM_ActiveProcessorCount(void)
{
    return (jint)vm.options.processor_count;
}

JNIEXPORT jboolean JVM_IsUseContainerSupport(void)
{
    return true;
}

/* Only -XshowSettings:system asks. The limits of a control group are heeded whoever set them. */
JNIEXPORT jboolean JVM_IsContainerized(void)
{
    return JVM_IsUseContainerSupport();
}

JNIEXPORT jboolean JVM_IsPreviewEnabled(void)
{
    return vm.options.enable_preview;
}

JNIEXPORT jboolean JVM_SupportsCX8(void)
{
    return __atomic_always_lock_free(sizeof(jlong), NULL);
}
