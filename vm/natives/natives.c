/* Finding the C code of a native method: by its JNI names, in libjava and in the libraries that its loader
 * has loaded. */
#include "vm/natives/natives.h"
#include "vm/classes/known.h"
#include "vm/libraries.h"
#include "vm/loading/loader.h"
#include "vm/objects/strings.h"
#include "vm/threads/thread.h"
#include <dlfcn.h>

static void *libjava;

void natives_start(void)
{
    libjava = jdk_library_open("java");
}

jstring platform_string(JNIEnv *env, const char *bytes)
{
    __typeof__(platform_string) *convert = KNOWN_ONCE(jdk_library_function(libjava, "JNU_NewStringPlatform"));
    return convert(env, bytes);
}

vm_value native_do_nothing(vm_thread *thread UNUSED, vm_value *arguments UNUSED)
{
    return VM_VOID;
}

void throw_unsupported(vm_thread *thread, const char *feature)
{
    throw_new(thread, "UnsupportedOperationException", "Tenure does not support %s", feature);
}

/* ---- JNI's names ---- */

/* Stops at the end of the text, or of a descriptor's parameters. */
static void mangle(FILE *out, const char *text, bool is_descriptor)
{
    for (const uint8_t *at = (const uint8_t *)text; *at && !(is_descriptor && *at == ')');) {
        uint32_t c = utf8_next(&at);
        const char *escapes = "_;[", *escape = c && c < 0x80 ? strchr(escapes, (int)c) : NULL;
        if (c == '/')
            fputc('_', out);
        else if (escape)
            fprintf(out, "_%d", (int)(escape - escapes) + 1);
        else if ((c >= '0' && c <= '9') || (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z'))
            fputc((int)c, out);
        else
            fprintf(out, "_0%04x", c);
    }
}

static char *jni_name(const vm_method *method, bool with_parameters)
{
    char *name;
    size_t size;
    FILE *out = open_memstream(&name, &size);
    if (!out)
        vm_fatal("out of memory");
    fputs("Java_", out);
    mangle(out, method->owner->name, false);
    fputc('_', out);
    mangle(out, method->name, false);
    if (with_parameters) {
        fputs("__", out);
        mangle(out, method->descriptor + 1, true);
    }
    fclose(out);
    return name;
}

static void *find_in_libjava(vm_thread *thread UNUSED, const vm_method *method, const char *name)
{
    return method->owner->loader == vm.boot_loader ? dlsym(libjava, name) : NULL;
}

static void *find_in_loaded_libraries(vm_thread *thread, const vm_method *method, const char *name)
{
    GC_SCOPE(thread->mutator);
    vm_method *find = RELEASE_METHOD(thread, find_native);
    gc_handle entry = HOLD(string_from_utf8(thread, name));
    gc_handle loader = HOLD(loader_object(thread, method->owner->loader));
    if (!find || find->argument_count == 2)
        return (void *)(uintptr_t)call_exact(thread, find, loader, entry).j;
    /* This form warns about a module that has not been given native access. */
    gc_handle java_name = HOLD(string_from_utf8(thread, method->name));
    return (void *)(uintptr_t)call_exact(thread, find, loader, &method->owner->mirror, entry, java_name).j;
}

void *native_find_function(vm_thread *thread, vm_method *method)
{
    enum { NAMES = 2, PLACES = 2 };
    for (int attempt = 0; attempt < NAMES * PLACES; attempt++) {
        AUTO_FREE char *name = jni_name(method, attempt % NAMES);
        void *function = (attempt < NAMES ? find_in_libjava : find_in_loaded_libraries)(thread, method, name);
        if (function || thread->exception)
            return function;
    }
    AUTO_FREE char *name = method_java_name(method);
    throw_new(thread, "UnsatisfiedLinkError", "'%s'", name);
    return NULL;
}
