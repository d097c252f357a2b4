/* Loaded classes and their members.
 *
 * A class lives exactly as long as its mirror, the java.lang.Class object. Mirrors never move and hold the
 * statics. A vm_class pointer is good while its mirror, its loader (unless it is a weak hidden class), an
 * instance or a frame of one of its methods is reachable. */
#ifndef VM_CLASSES_CLASS_H
#define VM_CLASSES_CLASS_H

#include "bytecode/classfile.h"
#include "vm/classes/cells.h"
#include "vm/vm.h"

struct vm_field {
    vm_class *owner;
    const char *name, *descriptor;
    const bc_member *source; /* NULL in a field that the VM added */
    uint32_t offset;         /* in an instance, or in the mirror if static */
    uint16_t access;
    char type; /* the descriptor's letter, with 'L' for arrays too */
};

/* `arguments` are roots, receiver first, so &arguments[i].ref is a handle. Runs in a scope of its own. */
typedef vm_value (*vm_native)(vm_thread *thread, vm_value *arguments);

/* A shortcut past a method's bytecode or native code. It leaves the result in arguments[0], or returns false
 * having changed nothing, and then the method runs as usual. It never collects, throws or looks at frames.
 * A receiver is not null. */
typedef bool (*vm_intrinsic)(vm_thread *thread, vm_value *arguments);

enum { METHOD_NO_VTABLE_INDEX = -1 };

struct vm_method {
    const union vm_word *entry; /* the first instruction; a stub until the method is translated */
    vm_class *owner;
    const char *name, *descriptor;
    const bc_member *source; /* NULL in an instance of invokeBasic or linkTo* */
    const struct vm_code *code;
    vm_native native;     /* NULL until it is bound */
    vm_intrinsic intrinsic;
    struct jni_call *jni; /* how to call a JNI native; in the owner's metaspace */
    int32_t
        vtable_index; /* absent in static, private and interface methods, and where nothing can override */
    uint32_t hash;    /* of the name */
    uint32_t frame_slots;
    uint16_t access;
    uint8_t argument_count; /* with the receiver */
    char result_type;       /* as vm_field.type, or 'V' */
    uint8_t annotations; /* those that the VM heeds, once backtrace.c has looked */
};

typedef enum {
    CLASS_LOADED,
    CLASS_LINKED,
    CLASS_INITIALIZING,
    CLASS_FAILED,
    CLASS_INITIALIZED,
} vm_class_state;

/* What an interface method selects in one class. Immutable. */
typedef struct vm_selection {
    const vm_method *declared;
    vm_method *selected;
    const struct vm_selection *next;
} vm_selection;

enum { CLASS_DISPLAY_DEPTH = 8, CLASS_SUPERTYPE_SLOTS = 16, CLASS_SELECTION_BUCKETS = 16 };

struct vm_class {
    /* supertypes[T->supertype_slot] == T proves this class a subtype of T. The first slots are the
     * superclasses by depth; the rest cache interfaces, array types and deeper classes. */
    const vm_class *supertypes[CLASS_SUPERTYPE_SLOTS];
    const vm_selection *selections[CLASS_SELECTION_BUCKETS];
    uint8_t supertype_slot;
    uint8_t state;     /* a vm_class_state; read it with acquire */
    char type;         /* a primitive class's letter, else 'L' */
    bool is_hidden;    /* its name ends in "+0x..." where Class.getName has "/0x..." */
    bool is_permanent; /* never unloaded */
    bool is_trusted;   /* neither verified nor access-checked: reflection's generated accessors */
    bool is_foreign; /* from outside the JDK, so verified */
    bool has_finalizer;
    uint8_t strength; /* a gc_strength: other than GC_STRONG in subclasses of java.lang.ref.Reference */
    uint16_t access;  /* the class file's flags; an array has its element's visibility */
    uint32_t depth;
    uint64_t interface_filter; /* a Bloom filter of all_interfaces */

    gc_layout *layout; /* NULL in interfaces and primitive classes */
    gc_object *mirror;
    gc_ref mirror_cell; /* the same, for resolve_constant */
    const char *name; /* "java/lang/String", "[I", "int" */
    vm_loader *loader;
    vm_class *super; /* Object for interfaces and arrays */
    vm_class *component;
    vm_class *array_class; /* NULL until class_array_of makes it */
    vm_class *nest_host;   /* NULL until class_nest_host finds it */

    const bc_class *file; /* NULL in arrays and primitives. Its UTF-8 constants are terminated. */
    vm_class **interfaces, **all_interfaces;
    vm_field *fields;   /* in the file's order, then injected_field_count more */
    vm_method *methods; /* in the file's order */
    uint32_t interface_count, all_interface_count, field_count, injected_field_count, method_count;
    uint32_t instance_bytes; /* to the end of the last field, unpadded */
    gc_shape instance_shape;

    void **resolved; /* by constant index; see resolve.c */
    struct vm_failure *failures;
    vm_thread *initializer;
    gc_ref *initialization_error;
    vm_cells cells;
    bc_arena metaspace;
    gc_layout *mirror_layout;
    gc_weak *weak_mirror; /* NULL if permanent */
    vm_class *next_loaded;

    uint32_t vtable_length;
    vm_method *vtable[];
};

extern vm_class *class_by_layout[GC_MAX_LAYOUTS];
extern uint32_t class_mirror_link_offset;

static inline vm_class *class_of(const gc_object *object)
{
    return class_by_layout[gc_object_layout_id(object)];
}

static inline vm_class *class_from_mirror(const gc_object *mirror)
{
    return *(vm_class *const *)((const char *)mirror + class_mirror_link_offset);
}

static inline bool class_is_interface(const vm_class *class)
{
    return class->access & BC_ACC_INTERFACE;
}

static inline bool class_is_primitive(const vm_class *class)
{
    return class->type != 'L';
}

static inline bool class_is_initialized(const vm_class *class)
{
    return __atomic_load_n(&class->state, __ATOMIC_ACQUIRE) == CLASS_INITIALIZED;
}

static inline const char *class_utf8(const vm_class *class, uint16_t constant_index)
{
    return class->file->constants[constant_index].chars;
}

/* ---- Subtypes (subtypes.c). Never collect. ---- */

bool class_search_supertypes(vm_class *class, const vm_class *target);

/* Whether a `class` may be assigned to a `target`. */
static inline bool class_is_subtype(vm_class *class, const vm_class *target)
{
    if (LIKELY(class->supertypes[target->supertype_slot] == target))
        return true;
    return target->supertype_slot >= CLASS_DISPLAY_DEPTH && class_search_supertypes(class, target);
}

/* Fills in the subtype tables from super, interfaces and component. */
void class_index_supertypes(vm_class *class);

/* ---- Members (members.c). Those without a thread never collect, and give NULL for "none". ---- */

uint32_t name_hash(const char *name);
/* A NULL descriptor matches any. */
vm_field *class_declared_field(const vm_class *class, const char *name, const char *descriptor);
vm_method *class_declared_method(const vm_class *class, const char *name, const char *descriptor);
/* Through the supertypes, by JVMS 5.4.3.2 and by 5.4.3.3 or 5.4.3.4. A signature-polymorphic method matches
 * any descriptor. */
vm_field *class_find_field(const vm_class *class, const char *name, const char *descriptor);
vm_method *class_find_method(const vm_class *class, const char *name, const char *descriptor);
bool method_is_signature_polymorphic(const vm_method *method);
bool class_is_boot(const vm_class *class, const char *name);

/* The maximally specific methods among a class's interfaces (JVMS 5.4.3.3). Each may be NULL. */
typedef struct {
    vm_method *concrete, *conflicting, *abstract;
} vm_interface_methods;
vm_interface_methods class_interface_methods(const vm_class *class, const char *name, const char *descriptor);

/* Fills in what follows from a method's declaration. */
void method_describe(vm_method *method, vm_class *owner, const char *name, const char *descriptor,
                     uint16_t access);

static inline bool method_is_static(const vm_method *method)
{
    return method->access & BC_ACC_STATIC;
}

/* A descriptor's letter, with 'L' for arrays too. */
static inline char descriptor_type(const char *descriptor)
{
    return *descriptor == '[' ? 'L' : *descriptor;
}

/* `for EACH_PARAMETER(type, descriptor)` points `type` at each parameter's descriptor in turn. */
#define EACH_PARAMETER(type, descriptor) \
    (const char *type = (descriptor) + 1; *type != ')'; type = bc_descriptor_skip(type))
const char *descriptor_result(const char *method_descriptor);

/* In an object or array. */
static inline uint32_t type_size_bytes(char type)
{
    switch (type) {
    case 'Z':
    case 'B':
        return 1;
    case 'C':
    case 'S':
        return 2;
    case 'J':
    case 'D':
        return 8;
    default:
        return 4;
    }
}

/* ---- Dispatch (dispatch.c) ---- */

/* Whether a virtual or interface call of `method` can reach any other. */
bool method_needs_dispatch(const vm_method *method);
/* What a virtual or interface call of `method` runs on an instance of `class` (JVMS 5.4.6). Collects only
 * when it throws. */
vm_method *method_select(vm_thread *thread, vm_class *class, vm_method *method);
void throw_abstract_method(vm_thread *thread, const vm_class *receiver, const vm_method *method);

/* What method_select has found before for an interface's method, or NULL. */
static inline vm_method *method_cached_selection(const vm_class *class, const vm_method *method)
{
    const vm_selection *selection =
        __atomic_load_n(&class->selections[method->hash % CLASS_SELECTION_BUCKETS], __ATOMIC_ACQUIRE);
    for (; LIKELY(selection); selection = selection->next)
        if (LIKELY(selection->declared == method))
            return selection->selected;
    return NULL;
}

/* What invokespecial in `caller` runs, given the class that it names and the method that resolves to. */
vm_method *method_select_special(vm_thread *thread, const vm_class *caller, vm_class *named,
                                 vm_method *method);
/* Returns a final method that the class tries to override, or NULL. */
const vm_method *class_build_vtable(vm_class *class);

/* ---- Life cycle ---- */

bool class_link(vm_thread *thread, vm_class *class); /* verifies it and its supertypes */
/* JVMS 5.5. True also while this thread is running the initialiser. */
bool class_initialize(vm_thread *thread, vm_class *class);
vm_class *class_array_of(vm_thread *thread, vm_class *component);

/* ---- Names for messages (names.c). The caller frees them. ---- */

const char *primitive_name(char type); /* not to be freed */
char *java_name_of(const char *class_name);
char *loader_java_name(vm_thread *thread, const vm_loader *loader); /* "'app'" */
char *class_java_name(const vm_class *class);    /* as Class.getName: "[Ljava.lang.String;" */
char *descriptor_java_name(const char *type);    /* as in source: "java.lang.String[]" */
char *method_java_name(const vm_method *method); /* "int p.C.f(long, java.lang.String)" */
char *signature_java_name(const vm_class *class, const char *name, const char *descriptor); /* the same */

#endif
