#include "vm/libraries.h"
#include <dlfcn.h>
#include <libgen.h>

void *jdk_library_open(const char *name)
{
    AUTO_FREE char *path = vm_format("%s/lib/lib%s.so", vm.java_home, name);
    void *library = dlopen(path, RTLD_LAZY);
    if (!library)
        vm_fatal("cannot load the JDK's native code: %s", dlerror());
    return library;
}

void *jdk_library_function(void *library, const char *name)
{
    void *function = dlsym(library, name);
    if (!function)
        vm_fatal("the JDK in %s is not one that Tenure supports: it lacks %s", vm.java_home, name);
    return function;
}

void *system_library_symbol(const char *library, const char *name)
{
    void *handle = dlopen(library, RTLD_LAZY), *symbol = handle ? dlsym(handle, name) : NULL;
    if (!symbol)
        vm_fatal("cannot load a library that Tenure needs: %s", dlerror());
    return symbol;
}

char *library_folder(const void *address)
{
    Dl_info library;
    char *path = address && dladdr(address, &library) ? realpath(library.dli_fname, NULL) : NULL;
    return path ? dirname(path) : NULL;
}
