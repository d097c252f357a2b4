/* The list of loaded classes: their birth, their mirrors and their unloading. */
#include "vm/classes/known.h"
#include "vm/loading/build.h"
#include "vm/loading/lasting.h"
#include "vm/loading/loader.h"
#include "vm/loading/metaspace.h"
#include "vm/loading/modules.h"
#include "vm/threads/thread.h"

swept_lock class_lock = {.mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP};

static vm_class *permanent_classes, *unloadable_classes;
static vm_class_counts counts;

vm_class *class_allocate(bc_arena *arena, uint32_t vtable_capacity, bool is_exempt)
{
    vm_class *class = bc_arena_allocate(arena, sizeof(vm_class) + vtable_capacity * sizeof(vm_method *));
    class->metaspace = *arena;
    class->type = 'L';
    class->is_exempt = is_exempt;
    metaspace_account(class->is_exempt, (ptrdiff_t)arena->reserved_bytes);
    return class;
}

void class_free(vm_class *class)
{
    if (class->layout) {
        swept_lock_take(&class_lock); /* the compiler may be looking it up by a number in a profile */
        class_by_layout[gc_layout_id(class->layout)] = NULL;
        swept_lock_give(&class_lock);
        gc_layout_destroy(vm.heap, class->layout);
    }
    if (class->mirror_layout)
        gc_layout_destroy(vm.heap, class->mirror_layout);
    bc_arena arena = class->metaspace; /* the class lives in it */
    metaspace_account(class->is_exempt, -(ptrdiff_t)arena.reserved_bytes);
    bc_arena_free(&arena);
}

static gc_layout *create_layout(vm_thread *thread, vm_class *class_of_instances, const gc_layout_spec *spec)
{
    gc_layout *layout = gc_layout_create(vm.heap, spec);
    if (layout)
        class_by_layout[gc_layout_id(layout)] = class_of_instances;
    else
        throw_out_of_memory(thread, "Metaspace");
    return layout;
}

bool class_create_layout(vm_thread *thread, vm_class *class, gc_layout_spec spec)
{
    spec.has_owner = !class->is_permanent;
    class->layout = create_layout(thread, class, &spec);
    return class->layout;
}

bool class_create_mirror(vm_thread *thread, vm_class *class)
{
    if (!vm.class_class)
        return true;
    gc_layout_spec spec = {.fields = class_place_statics(class)};
    gc_layout *layout = vm.class_class->layout;
    if (spec.fields.size_bytes > vm.class_class->instance_bytes) {
        layout = class->mirror_layout = create_layout(thread, vm.class_class, &spec);
        if (!layout)
            return false;
    }
    gc_object *mirror = gc_allocate_pinned(thread->mutator, layout, 0);
    if (!mirror) {
        throw_heap_exhausted(thread);
        return false;
    }
    gc_hold(thread->mutator, mirror);
    class->mirror = mirror;
    class->mirror_cell = gc_encode(mirror);
    FIELD(vm_class *, mirror, JAVA_CLASS, "vm_class") = class;
    SET_REF(thread, mirror, JAVA_CLASS, "classLoader", loader_object(thread, class->loader));
    if (class->component)
        SET_REF(thread, mirror, JAVA_CLASS, "componentType", class->component->mirror);
    if (vm.release->complete_mirror)
        vm.release->complete_mirror(class);
    if (class->layout && !class->is_permanent)
        gc_layout_set_owner(vm.heap, class->layout, mirror);
    module_assign(thread, class);
    return true;
}

void class_register(vm_thread *thread, vm_class *class)
{
    if (VM_RUNS_CHECKS)
        class_check(class);
    if (!class->is_permanent)
        class->weak_mirror = gc_weak_create(thread->mutator, class->mirror);
    else if (class->mirror)
        gc_global_create(thread->mutator, class->mirror);
    swept_lock_take(&class_lock);
    if (class->is_permanent)
        class->metaspace.supply = lasting_allocate;
    vm_class **list = class->is_permanent ? &permanent_classes : &unloadable_classes;
    class->next_loaded = *list;
    *list = class;
    class->is_registered = true;
    counts.loaded += class->file != NULL;
    swept_lock_give(&class_lock);
}

bool classes_create_early_mirrors(vm_thread *thread)
{
    class_mirror_link_offset = FIELD_OFFSET(JAVA_CLASS, "vm_class");
    for (vm_class *class = permanent_classes; class; class = class->next_loaded) {
        if (!class_create_mirror(thread, class))
            return false;
        gc_global_create(thread->mutator, class->mirror);
    }
    return true;
}

void classes_unload(vm_thread *thread)
{
    compiler_discard_dead(thread);
    swept_lock_begin_sweep(&class_lock);
    for (vm_class **link = &unloadable_classes; *link;) {
        vm_class *class = *link;
        if (!gc_weak_is_cleared(thread->mutator, class->weak_mirror)) {
            link = &class->next_loaded;
            continue;
        }
        *link = class->next_loaded;
        counts.unloaded += class->file != NULL;
        observe_class_unloaded(class->name);
        gc_weak_destroy(thread->mutator, class->weak_mirror);
        class_free(class);
    }
    swept_lock_end_sweep(&class_lock);
    loaders_unload(thread);
}

void classes_for_each(void (*visit)(vm_class *class, void *data), void *data)
{
    swept_lock_take(&class_lock);
    for (vm_class *class = permanent_classes; class; class = class->next_loaded)
        visit(class, data);
    for (vm_class *class = unloadable_classes; class; class = class->next_loaded)
        visit(class, data);
    swept_lock_give(&class_lock);
}

vm_class_counts classes_count(void)
{
    swept_lock_take(&class_lock);
    vm_class_counts now = counts;
    swept_lock_give(&class_lock);
    return now;
}
