/* Making a class from a class file (JVMS 5.3.5). */
#include "vm/classes/known.h"
#include "vm/loading/access.h"
#include "vm/loading/assumptions.h"
#include "vm/loading/build.h"
#include "vm/loading/cells.h"
#include "vm/loading/dispatch.h"
#include "vm/loading/lasting.h"
#include "vm/loading/loader.h"
#include "vm/loading/metaspace.h"
#include "vm/loading/modules.h"
#include "vm/loading/supertypes.h"
#include "vm/loading/texts.h"
#include "vm/threads/thread.h"
#include <inttypes.h>
#include <string.h>

enum { FIRST_MODULE_VERSION = 53 };

static bool is_foreign(const vm_definition *definition)
{
    if (definition->is_trusted)
        return false;
    if (definition->loader == vm.boot_loader)
        return definition->is_appended;
    return !definition->loader->is_permanent || !definition->source ||
           strncmp(definition->source, "jrt:/", strlen("jrt:/")) != 0;
}

/* The parser reads the files of every release, and a JDK runs none newer than its own. */
static bool check_version(vm_thread *thread, const vm_definition *definition)
{
    enum { MINOR_AT = 4, MAJOR_AT = 6, HEADER_BYTES = 8, FIRST_WITH_PREVIEWS = 56 };
    bc_bytes file = definition->bytes;
    if (file.length < HEADER_BYTES || memcmp(file.data, "\xCA\xFE\xBA\xBE", MINOR_AT) != 0)
        return true;
    int minor = bc_u16(file.data + MINOR_AT), major = bc_u16(file.data + MAJOR_AT);
    int wanted = major - BC_VERSION_OF_JAVA_0, hosted = vm.release->number;
    const char *name = definition->name ? definition->name : "<Unknown>";
    if (wanted > hosted)
        throw_new(
            thread, "UnsupportedClassVersionError",
            "%s (class file version %d.%d) is for Java %d, and Tenure is running on JDK %d: compile with "
            "--release %d%s",
            name, major, minor, wanted, hosted, hosted,
            major <= BC_NEWEST_VERSION ? ", or set TENURE_JDK to a newer JDK" : "");
    else if (wanted < hosted && major >= FIRST_WITH_PREVIEWS && minor == UINT16_MAX)
        throw_new(
            thread, "UnsupportedClassVersionError",
            "%s (class file version %d.%d) needs the preview features of Java %d, and Tenure is running on "
            "JDK %d",
            name, major, minor, wanted, hosted);
    return !thread->exception;
}

static bool is_exempt(const vm_definition *definition)
{
    return definition->loader == vm.boot_loader && !definition->is_hidden;
}

static bool is_permanent(const vm_definition *definition)
{
    return definition->loader->is_permanent && (!definition->is_hidden || definition->is_strong);
}

static const bc_class *parse(vm_thread *thread, bc_arena *arena, const vm_definition *definition)
{
    if (!check_version(thread, definition))
        return NULL;
    /* The bytes may be a direct buffer's, which the program could change after they have been checked. */
    bc_bytes bytes = definition->bytes;
    AUTO_FREE uint8_t *copy = is_foreign(definition) ? vm_reallocate(NULL, bytes.length) : NULL;
    if (copy)
        bytes.data = memcpy(copy, bytes.data, bytes.length);
    bc_error error;
    const bc_class *file = bc_class_parse(arena, bytes, !is_foreign(definition), &error);
    if (!file) {
        throw_new(thread,
                  error.kind == BC_VERSION_ERROR ? "UnsupportedClassVersionError" : "ClassFormatError",
                  "%s in class file %s", error.message, definition->name ? definition->name : "<Unknown>");
        return NULL;
    }
    size_t shared_bytes =
        texts_share(thread, arena, file, bytes, is_permanent(definition), is_foreign(definition));
    metaspace_account(is_exempt(definition), (ptrdiff_t)shared_bytes);
    return file;
}

static bool check_name(vm_thread *thread, const bc_class *file, const vm_definition *definition)
{
    const char *name = bc_class_name_at(file, file->this_index).chars;
    if (file->access & BC_ACC_MODULE && file->major_version >= FIRST_MODULE_VERSION)
        throw_new(thread, "NoClassDefFoundError", "%s is not a class because access_flag ACC_MODULE is set",
                  name);
    else if (file->uses_preview && !vm.options.enable_preview && is_foreign(definition))
        throw_new(thread, "UnsupportedClassVersionError",
                  "Preview features are not enabled for %s (class file version %d.%d). Try running with "
                  "'--enable-preview'",
                  name, file->major_version, file->minor_version);
    else if (definition->name && !definition->is_hidden && strcmp(name, definition->name) != 0)
        throw_new(thread, "NoClassDefFoundError", "%s (wrong name: %s)", definition->name, name);
    else if (!definition->loader->is_permanent && strncmp(name, "java/", strlen("java/")) == 0)
        throw_new(thread, "SecurityException", "Prohibited package name: %.*s", (int)package_length(name),
                  name);
    return !thread->exception;
}

static const char *hidden_name(vm_class *class, const char *base)
{
    static uint64_t serial;
    AUTO_FREE char *name =
        vm_format("%s+0x%016" PRIx64, base, __atomic_add_fetch(&serial, 1, __ATOMIC_RELAXED));
    return metaspace_copy_text(class, name);
}

static void build_methods(vm_class *class)
{
    class->method_count = class->file->method_count;
    class->methods = METASPACE_NEW(class, vm_method, class->method_count);
    for (uint32_t i = 0; i < class->method_count; i++) {
        const bc_member *source = &class->file->methods[i];
        vm_method *method = &class->methods[i];
        method->source = source;
        method_describe(method, class, class_utf8(class, source->name_index),
                        class_utf8(class, source->descriptor_index), source->access);
    }
}

static bool is_resolvable(bc_tag tag)
{
    return tag >= BC_CONSTANT_CLASS && tag != BC_CONSTANT_NAME_AND_TYPE;
}

static void make_room_to_resolve(vm_class *class)
{
    uint32_t constant_count = class->file->constant_count, count = 0;
    vm_resolvables *groups = METASPACE_NEW(class, vm_resolvables, (constant_count + 31) / 32);
    for (uint32_t first = 0; first < constant_count; first += 32) {
        uint32_t members = 0;
        for (uint32_t bit = 0; bit < 32; bit++)
            members |= (uint32_t)is_resolvable(bc_tag_at(class->file, first + bit)) << bit;
        groups[first / 32] = (vm_resolvables){members, count};
        count += (uint32_t)__builtin_popcount(members);
    }
    class->resolvables = groups;
    class->resolved = METASPACE_NEW(class, void *, count);
}

static bool has_finalizer(const vm_class *class)
{
    const vm_method *finalize = class_declared_method(class, "finalize", "()V");
    if (!finalize || method_is_static(finalize))
        return class->super && class->super->has_finalizer;
    return bc_member_code(finalize->source).bytes.length != 1; /* one byte can only be `return` */
}

static gc_strength strength_of(const vm_class *class)
{
    static const char *const names[] = {[GC_SOFT] = "java/lang/ref/SoftReference",
                                        [GC_WEAK] = "java/lang/ref/WeakReference",
                                        [GC_FINAL] = "java/lang/ref/FinalReference",
                                        [GC_PHANTOM] = "java/lang/ref/PhantomReference"};
    for (gc_strength strength = GC_SOFT; class->depth == 2 && strength <= GC_PHANTOM; strength++)
        if (class->loader == vm.boot_loader && strcmp(class->name, names[strength]) == 0)
            return strength;
    return class->super ? class->super->strength : GC_STRONG;
}

static gc_layout_spec instance_layout(const vm_class *class)
{
    gc_layout_spec spec = {.fields = class->instance_shape, .strength = class->strength};
    if (class->strength != GC_STRONG) {
        spec.referent_offset = FIELD_OFFSET(JAVA_REFERENCE, "referent");
        spec.link_offset = FIELD_OFFSET(JAVA_REFERENCE, "discovered");
        spec.inactive_offset = FIELD_OFFSET(JAVA_REFERENCE, "next");
    }
    if (class->strength == GC_SOFT)
        spec.timestamp_offset = class_declared_field(class->supertypes[2], "timestamp", "J")->offset;
    return spec;
}

static bool build(vm_thread *thread, vm_class *class)
{
    class_index_supertypes(class);
    class_build_fields(class);
    build_methods(class);
    make_room_to_resolve(class);
    *class_resolved(class, class->file->this_index) = class;
    class->has_finalizer = !vm.options.disable_finalization && has_finalizer(class);
    class->strength = strength_of(class);

    const vm_method *final = class_build_vtable(class);
    if (final) {
        AUTO_FREE char *name = class_java_name(class), *owner = class_java_name(final->owner);
        throw_new(thread, "IncompatibleClassChangeError", "class %s overrides final method %s.%s%s", name,
                  owner, final->name, final->descriptor);
        return false;
    }
    bool has_instances = !(class->access & (BC_ACC_INTERFACE | BC_ACC_ABSTRACT));
    return (!has_instances || class_create_layout(thread, class, instance_layout(class))) &&
           class_create_mirror(thread, class);
}

/* The loader keeps the supertypes already: it has found them by name. */
static bool keep_reachable(vm_thread *thread, vm_class *class, const vm_definition *definition)
{
    if (definition->protection_domain)
        SET_REF(thread, class->mirror, JAVA_CLASS, "protectionDomain", *definition->protection_domain);
    if (class->nest_host && !class_depend_on(thread, class, class->nest_host))
        return false;
    bool is_weak = definition->is_hidden && !definition->is_strong;
    return class->is_permanent || is_weak || loader_keep(thread, class->loader, &class->mirror);
}

/* Returns the class that the name now stands for. A rejected one is left to be unloaded. */
static vm_class *publish(vm_thread *thread, vm_class *class, const vm_definition *definition)
{
    /* Look first: a loader never lets go of a class that it keeps. */
    vm_class *winner = loader_find_loaded(class->loader, class->name);
    if (!winner && supertypes_check(thread, class) && keep_reachable(thread, class, definition))
        winner = class->is_hidden ? class : loader_record(thread, class->loader, class);
    if (winner != class)
        class->is_permanent = false;
    class_register(thread, class);

    if (winner && winner != class && class->loader != vm.boot_loader) {
        AUTO_FREE char *name = class_java_name(class), *loader = loader_java_name(thread, class->loader);
        AUTO_FREE char *module = module_describe(thread, winner);
        gc_object *object = loader_object(thread, class->loader);
        AUTO_FREE char *parent =
            loader_java_name(thread, loader_of(thread, GET_REF(object, JAVA_CLASS_LOADER, "parent")));
        throw_new(thread, "LinkageError",
                  "loader %s attempted duplicate class definition for %s. (%s is in %s, parent loader %s)",
                  loader, name, name, module, parent);
        return NULL;
    }
    if (winner == class)
        observe_class_loaded(class->name, definition->source);
    return winner;
}

vm_class *class_define(vm_thread *thread, const vm_definition *definition)
{
    if (!is_exempt(definition) && !metaspace_make_room(thread, definition->bytes.length))
        return NULL;
    /* Any other class might be refused again and again, and must give its arena back each time. Its shared
     * texts stay, but only once however often it is tried. */
    bc_arena arena = {.is_lasting = true, .supply = definition->is_in_image ? lasting_allocate : NULL};
    const bc_class *file = parse(thread, &arena, definition);
    vm_supertypes supertypes;
    if (!file || !check_name(thread, file, definition) ||
        !supertypes_load(thread, &arena, definition->loader, file, &supertypes)) {
        bc_arena_free(&arena);
        return NULL;
    }

    vm_class *class =
        class_allocate(&arena, vtable_most_length(supertypes.super, file), is_exempt(definition));
    class->file = file;
    class->loader = definition->loader;
    class->access = file->access;
    class->super = supertypes.super;
    class->interfaces = supertypes.interfaces;
    class->interface_count = file->interface_count;
    class->name = bc_class_name_at(file, file->this_index).chars;
    class->is_hidden = definition->is_hidden;
    if (class->is_hidden)
        class->name = hidden_name(class, definition->name ? definition->name : class->name);
    class->nest_host = definition->nest_host ? definition->nest_host : class->is_hidden ? class : NULL;
    class->is_permanent = is_permanent(definition);
    class->is_trusted = definition->is_trusted || supertypes_grant_trust(thread, class);
    class->is_foreign = is_foreign(definition) && !class->is_trusted;

    if (!build(thread, class)) {
        class_free(class);
        return NULL;
    }
    class_break_assumptions(thread, class);
    return publish(thread, class, definition);
}
