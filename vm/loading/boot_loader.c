/* The boot loader, which reads the JDK's image through libjimage. */
#include "vm/classes/known.h"
#include "vm/loading/boot_path.h"
#include "vm/loading/build.h"
#include "vm/loading/loader.h"
#include "vm/loading/modules.h"
#include "vm/threads/thread.h"
#include <dlfcn.h>

static struct {
    void *file;
    int64_t (*find)(void *file, const char *module, const char *version, const char *name, int64_t *size);
    int64_t (*read)(void *file, int64_t location, char *buffer, int64_t size);
} image;

static void open_image(void)
{
    AUTO_FREE char *library_path = vm_format("%s/lib/libjimage.so", vm.java_home);
    AUTO_FREE char *image_path = vm_format("%s/lib/modules", vm.java_home);
    void *library = dlopen(library_path, RTLD_LAZY);
    if (!library)
        vm_fatal("%s", dlerror());
    void *(*open_file)(const char *path, int32_t *error) = dlsym(library, "JIMAGE_Open");
    image.find = dlsym(library, "JIMAGE_FindResource");
    image.read = dlsym(library, "JIMAGE_GetResource");
    int32_t error;
    if (!open_file || !image.find || !image.read || !(image.file = open_file(image_path, &error)))
        vm_fatal("cannot read the JDK's classes in %s", image_path);
}

static bool read_from_image(const char *module, const char *class_name, bc_bytes *bytes)
{
    AUTO_FREE char *resource = vm_reallocate(NULL, strlen(class_name) + sizeof ".class");
    memcpy(stpcpy(resource, class_name), ".class", sizeof ".class");
    int64_t size;
    int64_t location = image.find(image.file, module, vm.release->name, resource, &size);
    if (!location)
        return false;
    char *buffer = vm_reallocate(NULL, (size_t)size);
    image.read(image.file, location, buffer, size);
    *bytes = (bc_bytes){(const uint8_t *)buffer, (uint32_t)size};
    return true;
}

vm_class *boot_loader_load(vm_thread *thread, const char *name)
{
    vm_definition definition = {.loader = vm.boot_loader, .name = name};
    const char *module = module_of_boot_class(name);
    AUTO_FREE char *source = module && vm.options.verbose_class ? vm_format("jrt:/%s", module) : NULL;
    definition.source = source;
    definition.is_in_image = module && read_from_image(module, name, &definition.bytes);
    if (!definition.is_in_image) {
        definition.is_appended = true;
        if (!boot_path_read(name, &definition.bytes, &definition.source))
            return NULL;
    }
    GC_SCOPE(thread->mutator);
    vm_class *class = class_define(thread, &definition);
    free((void *)definition.bytes.data);
    return class;
}

bool classes_start(vm_thread *thread)
{
    GC_SCOPE(thread->mutator);
    static vm_loader boot_loader = {.is_permanent = true};
    vm.boot_loader = &boot_loader;
    open_image();
    return (vm.object_class = known_class(thread, "java/lang/Object")) &&
           (vm.class_class = known_class(thread, JAVA_CLASS)) && classes_create_early_mirrors(thread) &&
           classes_create_primitives(thread) &&
           (vm.object_array_class = class_array_of(thread, vm.object_class)) &&
           (vm.string_class = known_class(thread, JAVA_STRING));
}
