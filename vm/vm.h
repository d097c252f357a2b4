/* What every part of the VM shares. JNI allows one VM in a process, so its state is one global.
 *
 * Conventions:
 *   - A function that takes a vm_thread runs as a running mutator and, unless it says otherwise, may
 *     collect: raw gc_object pointers are stale after it. Keep them in handles (GC_SCOPE, gc_hold).
 *   - It fails by returning NULL, false or zero with thread->exception set.
 *   - Nothing collects, blocks or calls Java while it holds a pthread mutex, so a running mutator may
 *     simply wait for one.
 *   - Names and descriptors are terminated modified UTF-8, with slashes in class names. */
#ifndef VM_VM_H
#define VM_VM_H

#include "tenure/gc.h"
#include "vm/options/options.h"
#include <stdlib.h>

typedef struct vm_class vm_class;
typedef struct vm_field vm_field;
typedef struct vm_method vm_method;
typedef struct vm_loader vm_loader;
typedef struct vm_thread vm_thread;
typedef struct vm_release vm_release;

/* A local, an operand or an argument. A long or double takes one; boolean, byte, char and short are ints. */
typedef union {
    uint64_t bits;
    int32_t i;
    int64_t j;
    float f;
    double d;
    gc_object *ref;
} vm_value;

#define VM_VOID ((vm_value){0})
#define VM_INT(value) ((vm_value){.bits = (uint32_t)(value)})
#define VM_LONG(value) ((vm_value){.j = (value)})
#define VM_REF(value) ((vm_value){.ref = (value)})

/* `arguments` are roots, receiver first, so &arguments[i].ref is a handle. Runs in a scope of its own. */
typedef vm_value (*vm_native)(vm_thread *thread, vm_value *arguments);

/* A shortcut past a method's bytecode or native code. It leaves the result in arguments[0], or returns false
 * having changed nothing, and then the method runs as usual. It never collects, throws or looks at frames.
 * A receiver is not null. */
typedef bool (*vm_intrinsic)(vm_thread *thread, vm_value *arguments);

typedef struct {
    vm_options options;
    const char *java_home;
    const vm_release *release;
    JavaVM java_vm;
    JNIEnv jni_env;                          /* the table of functions that each thread is given */
    const union vm_word *untranslated_entry; /* where a method starts until it has code */
    const void *uncompiled_entry;            /* what compiled code calls until a method has its own */
    gc_heap *heap;
    vm_loader *boot_loader;
    vm_class *object_class, *class_class, *string_class, *object_array_class;
    vm_class *primitive_classes[128]; /* by descriptor letter, 'V' included */
    vm_class *primitive_arrays[128];
    bool booted;             /* System.initPhase3 has returned */
    bool has_halted;         /* see threads_halt; atomic */
    const char *exit_advice; /* the remedy for the launcher's error, printed after it */
    /* The compiler's totals; each is atomic. */
    struct {
        uint64_t cpu_ns, methods;
        uint64_t bytecode_bytes; /* with all that was inlined */
        uint64_t code_bytes;     /* in use now */
        uint64_t peak_code_bytes;
    } compiled;
} vm_state;

extern vm_state vm;

#define COMPILED_TOTAL(name) __atomic_load_n(&vm.compiled.name, __ATOMIC_RELAXED)

/* What the registry says of the running collector. Ask this what it does; never ask which one it is. */
static inline const gc_collector_info *vm_collector(void)
{
    return gc_collector_describe(vm.options.gc.collector);
}

static inline bool event_ends_collection(const gc_event *event)
{
    return event->type == (vm_collector()->has_cycles ? GC_EVENT_CYCLE : GC_EVENT_PAUSE_END);
}

#define VM_NAME "Tenure 64-Bit VM"

#define NS_PER_SECOND INT64_C(1000000000)
#define NS_PER_MS INT64_C(1000000)

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define UNUSED __attribute__((unused))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, format_index + 1)))

/* `AUTO_FREE char *text = ...` is freed on every way out of its block. */
static inline void vm_free_pointee(void *pointer)
{
    free(*(void **)pointer);
}
#define AUTO_FREE __attribute__((cleanup(vm_free_pointee)))

/* For what the VM cannot recover from: prints the cause and ends the process with status 1. */
_Noreturn void vm_fatal(const char *format, ...) PRINTF_LIKE(1);

/* For the VM's own invariants; bad input is an exception, never one of these. A structure's NAME_check
 * function states its invariants with VM_CHECK, and is called `if (VM_RUNS_CHECKS)`. */
_Noreturn void vm_check_failed(const char *file, int line, const char *invariant);
#define VM_CHECK(invariant) (LIKELY(invariant) ? (void)0 : vm_check_failed(__FILE__, __LINE__, #invariant))
#ifdef NDEBUG
#define VM_RUNS_CHECKS false
#else
#define VM_RUNS_CHECKS true
#endif
#define VM_ASSERT(invariant) (VM_RUNS_CHECKS ? VM_CHECK(invariant) : (void)0)

/* The C heap. Running out of it is fatal. */
void *vm_allocate(size_t size_bytes); /* zeroed */
void *vm_reallocate(void *memory, size_t size_bytes);
char *vm_format(const char *format, ...) PRINTF_LIKE(1);
char *vm_vformat(const char *format, va_list arguments);

/* Text that is printed to `out` piece by piece. The caller frees what text_close returns. */
typedef struct {
    FILE *out;
    char *chars;
    size_t length;
} vm_text;

FILE *text_open(vm_text *text);
char *text_close(vm_text *text);

#endif
