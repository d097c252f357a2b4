/* Class loaders: finding classes by name (JVMS 5.3) and defining them from bytes. */
#ifndef VM_LOADING_LOADER_H
#define VM_LOADING_LOADER_H

#include "bytecode/hash_table.h"
#include "vm/classes/class.h"
#include "vm/threads/swept_lock.h"
#include <pthread.h>

struct vm_loader {
    gc_weak *object; /* NULL in the boot loader */
    bool is_permanent;
    bc_hash_table classes; /* those that it has defined or initiated */
    vm_cells cells;
    bc_hash_table constraints;    /* constraints.c owns it */
    struct module_table *modules; /* modules.c owns it */
    vm_loader *next;
};

/* Guards the loaders' tables, the list of loaded classes, cells and each class's metaspace. It is recursive
 * because the first use of any FIELD looks a class up. */
extern swept_lock class_lock;

/* Neither collects. A NULL object is the boot loader. */
vm_loader *loader_of(vm_thread *thread, gc_object *object);
gc_object *loader_object(vm_thread *thread, const vm_loader *loader);

/* `name` may be an array's. */
vm_class *loader_find_loaded(vm_loader *loader, const char *name); /* never loads; NULL if absent */
vm_class *loader_find_locked(const vm_loader *loader,
                             const char *name); /* the same, under class_lock; no arrays */
/* NULL with no exception when the boot loader lacks the class; other loaders throw their own. */
vm_class *loader_try_load(vm_thread *thread, vm_loader *loader, const char *name);
/* As resolution does: an absent class is a NoClassDefFoundError. */
vm_class *loader_load(vm_thread *thread, vm_loader *loader, const char *name);
/* Passes on the result of loader_try_load, making an absent class that error under the name given. */
vm_class *class_require(vm_thread *thread, vm_class *class, const char *name, size_t length);
/* The class of the field descriptor, or 'V', that starts at `type`; more text may follow it. */
vm_class *loader_load_type(vm_thread *thread, vm_loader *loader, const char *type);

typedef struct {
    vm_loader *loader;
    const char *name;   /* what the file must call itself, or NULL; a hidden class takes this name instead */
    bc_bytes bytes;     /* copied */
    const char *source; /* for -verbose:class, or NULL */
    gc_handle protection_domain; /* or NULL */
    bool is_appended;            /* found on -Xbootclasspath/a */
    bool is_in_image;            /* the boot loader found it in the JDK's */
    bool is_trusted;             /* made by the VM */
    bool is_hidden;
    bool is_strong;      /* a hidden class that lives as long as its loader */
    vm_class *nest_host; /* of a hidden class that joins a nest, else NULL */
} vm_definition;

/* Leaves the mirror in a handle of the caller's scope: nothing else keeps a weak hidden class. */
vm_class *class_define(vm_thread *thread, const vm_definition *definition);

/* Records that `loader` finds `class` by its name. Returns the class that it already found by that name, if
 * any, else `class`. The caller has made the loader keep it. Throws if that breaks a loader constraint. */
vm_class *loader_record(vm_thread *thread, vm_loader *loader, vm_class *class);

/* Frees the classes and loaders that have died. */
void classes_unload(vm_thread *thread);
void loaders_unload(vm_thread *thread);

/* Calls `visit` on every loaded class, arrays and primitives too, under class_lock. Some may be dead and not
 * yet unloaded. */
void classes_for_each(void (*visit)(vm_class *class, void *data), void *data);

typedef struct {
    uint64_t loaded, unloaded; /* classes from class files, since the start */
} vm_class_counts;
vm_class_counts classes_count(void);

/* "'app'", for the caller to free. */
char *loader_java_name(vm_thread *thread, const vm_loader *loader);

#endif
