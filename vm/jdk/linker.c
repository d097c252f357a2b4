/* Foreign calls and upcalls. Told that the VM has no linker for this processor, the library lays out each
 * call's arguments in Java and hands them to libffi, through these natives. Addresses travel as longs. */
#include "vm/classes/known.h"
#include "vm/jni/critical.h"
#include "vm/natives/locals.h"
#include "vm/natives/natives.h"
#include "vm/objects/object.h"
#include "vm/runtime/backtrace.h"
#include <errno.h>
#include <ffi.h>
#include <wchar.h>

#define POINTER(value) ((void *)(uintptr_t)(value).j)

/* ---- Describing a call ---- */

SIMPLE_NATIVE(has_own_linker, VM_INT(false))
SIMPLE_NATIVE(default_abi, VM_INT(FFI_DEFAULT_ABI))
SIMPLE_NATIVE(struct_tag, VM_INT(FFI_TYPE_STRUCT))
SIMPLE_NATIVE(cif_size, VM_LONG(sizeof(ffi_cif)))
SIMPLE_NATIVE(short_size, VM_INT(sizeof(short)))
SIMPLE_NATIVE(int_size, VM_INT(sizeof(int)))
SIMPLE_NATIVE(long_size, VM_INT(sizeof(long)))
SIMPLE_NATIVE(wchar_size, VM_INT(sizeof(wchar_t)))
SIMPLE_NATIVE(long_long_alignment, VM_INT(_Alignof(long long)))
SIMPLE_NATIVE(double_alignment, VM_INT(_Alignof(double)))
SIMPLE_NATIVE(prepare, VM_INT(ffi_prep_cif(POINTER(a[0]), a[1].i, a[2].i, POINTER(a[3]), POINTER(a[4]))))
SIMPLE_NATIVE(prepare_variadic,
              VM_INT(ffi_prep_cif_var(POINTER(a[0]), a[1].i, a[2].i, a[3].i, POINTER(a[4]), POINTER(a[5]))))
SIMPLE_NATIVE(struct_offsets, VM_INT(ffi_get_struct_offsets(a[0].i, POINTER(a[1]), POINTER(a[2]))))

/* clang-format off */
#define FFI_TYPES(X)                                                                                         \
    X(void) X(uint8) X(sint8) X(uint16) X(sint16) X(uint32) X(sint32) X(uint64) X(sint64)                    \
    X(float) X(double) X(pointer)
/* clang-format on */
#define DEFINE_TYPE(name) SIMPLE_NATIVE(type_##name, VM_LONG((intptr_t)&ffi_type_##name))
FFI_TYPES(DEFINE_TYPE)

/* ---- Downcalls ---- */

typedef struct {
    ffi_cif *cif;
    void *function, *result, **arguments;
    int *saved_errno; /* or NULL */
} downcall;

enum { CAPTURES_ERRNO = 4 };

static downcall downcall_in(const vm_value *arguments, void *captured, int32_t capture_mask)
{
    return (downcall){POINTER(arguments[0]), POINTER(arguments[1]), POINTER(arguments[2]),
                      POINTER(arguments[3]), capture_mask & CAPTURES_ERRNO ? captured : NULL};
}

/* libffi widens a small result to a word, and the library has made room only for the result itself. */
static void perform(downcall call)
{
    ffi_arg word;
    size_t size = call.cif->rtype->size;
    bool is_small = size < sizeof word;
    ffi_call(call.cif, FFI_FN(call.function), is_small ? &word : call.result, call.arguments);
    if (call.saved_errno)
        *call.saved_errno = errno;
    if (is_small && call.result)
        memcpy(call.result, &word, size);
}

static vm_value perform_blocked(vm_thread *thread, downcall call)
{
    if (!thread_check_native_stack(thread))
        return VM_VOID;
    jni_locals locals;
    jni_locals_open(thread, &locals);
    jni_go_native(thread);
    perform(call);
    jni_come_back(thread);
    critical_leave_native_code(thread);
    jni_locals_close(thread);
    return VM_VOID;
}

SIMPLE_NATIVE(call_off_heap, perform_blocked(thread, downcall_in(a, POINTER(a[4]), a[5].i)))

static char *first_element(gc_object *array)
{
    return array ? array_element_address(array, 0) : NULL;
}

/* A critical function may be given arrays, as an offset each. It is short and makes no upcall, so the thread
 * goes on running, and no collection moves them. */
static vm_value call_with_arrays(vm_thread *thread, vm_value *arguments)
{
    enum { CAPTURE_ARRAY = 4, CAPTURE_OFFSET, CAPTURE_MASK, ARRAYS };
    uintptr_t captured =
        (uintptr_t)first_element(arguments[CAPTURE_ARRAY].ref) + arguments[CAPTURE_OFFSET].bits;
    downcall call = downcall_in(arguments, (void *)captured, arguments[CAPTURE_MASK].i);
    if (!arguments[ARRAYS].ref)
        return perform_blocked(thread, call);
    for (uint32_t i = 0; i < call.cif->nargs; i++) {
        gc_object *array = element_at(arguments[ARRAYS].ref, i);
        if (array)
            *(uintptr_t *)call.arguments[i] += (uintptr_t)first_element(array);
    }
    perform(call);
    return VM_VOID;
}

/* ---- Upcalls ---- */

static pthread_key_t attached_key;

static void detach_at_exit(void *unused UNUSED)
{
    vm.java_vm->DetachCurrentThread(&vm.java_vm);
}

static void create_attached_key(void)
{
    pthread_key_create(&attached_key, detach_at_exit);
}

/* A thread that native code started becomes a daemon at its first upcall, and stays one until it ends. */
static JNIEnv *upcall_env(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    void *env = thread_current();
    if (env)
        return env;
    if (vm.java_vm->AttachCurrentThreadAsDaemon(&vm.java_vm, &env, NULL) != JNI_OK)
        vm_fatal("cannot attach a native thread for its upcall");
    pthread_once(&once, create_attached_key);
    pthread_setspecific(attached_key, env);
    return env;
}

/* libffi wants a small integer widened to a word, and the library writes only its own bytes. */
static void widen_result(const ffi_type *type, void *result)
{
    switch (type->type) {
    case FFI_TYPE_UINT8:
        *(ffi_arg *)result = *(uint8_t *)result;
        break;
    case FFI_TYPE_SINT8:
        *(ffi_sarg *)result = (ffi_sarg) * (int8_t *)result;
        break;
    case FFI_TYPE_UINT16:
        *(ffi_arg *)result = *(uint16_t *)result;
        break;
    case FFI_TYPE_SINT16:
        *(ffi_sarg *)result = *(int16_t *)result;
        break;
    case FFI_TYPE_SINT32:
        *(ffi_sarg *)result = *(int32_t *)result;
        break;
    default:
        break;
    }
}

/* The library ends the process if the target throws, since native code cannot be unwound. */
static void upcall(ffi_cif *cif, void *result, void **arguments, void *target)
{
    JNIEnv *env = upcall_env();
    if (!__atomic_load_n(&((vm_thread *)env)->is_in_native_code, __ATOMIC_RELAXED))
        vm_fatal("a function that was linked as critical made an upcall");
    VM_ENTER(env);
    GC_SCOPE(thread->mutator);
    call_exact(thread, KNOWN_METHOD(thread, JAVA_FFI, "doUpcall", "(JJL" JAVA_METHOD_HANDLE ";)V"),
               (int64_t)(uintptr_t)result, (int64_t)(uintptr_t)arguments, HOLD(*(gc_global)target));
    if (thread->exception) {
        backtrace_print_throwable(stderr, thread->exception);
        vm_fatal("an upcall ended with an exception");
    }
    widen_result(cif->rtype, result);
}

static vm_value create_closure(vm_thread *thread, vm_value *arguments)
{
    enum { CLOSURE, CODE, TARGET };
    void *code;
    ffi_closure *closure = ffi_closure_alloc(sizeof *closure, &code);
    if (!closure) {
        throw_out_of_memory(thread, "no memory for an upcall stub");
        return VM_VOID;
    }
    gc_global target = gc_global_create(thread->mutator, arguments[1].ref);
    ffi_status status = ffi_prep_closure_loc(closure, POINTER(arguments[0]), upcall, (void *)target, code);
    if (status != FFI_OK) {
        gc_global_destroy(thread->mutator, target);
        ffi_closure_free(closure);
        return VM_INT(status);
    }
    const void **made = ARRAY_ELEMENTS(const void *, arguments[2].ref);
    made[CLOSURE] = closure;
    made[CODE] = code;
    made[TARGET] = target;
    return VM_INT(FFI_OK);
}

static vm_value free_closure(vm_thread *thread, vm_value *arguments)
{
    ffi_closure_free(POINTER(arguments[0]));
    gc_global_destroy(thread->mutator, POINTER(arguments[1]));
    return VM_VOID;
}

#define TYPE_ROW(name) {JAVA_FFI, "ffi_type_" #name, NULL, type_##name},
const vm_native_entry linker_natives[] = {
    {"jdk/internal/vm/ForeignLinkerSupport", "isSupported0", NULL, has_own_linker},
    {JAVA_FFI, "ffi_default_abi", NULL, default_abi},
    {JAVA_FFI, "ffi_type_struct", NULL, struct_tag},
    {JAVA_FFI, "sizeofCif", NULL, cif_size},
    {JAVA_FFI, "ffi_sizeof_short", NULL, short_size},
    {JAVA_FFI, "ffi_sizeof_int", NULL, int_size},
    {JAVA_FFI, "ffi_sizeof_long", NULL, long_size},
    {JAVA_FFI, "ffi_sizeof_wchar", NULL, wchar_size},
    {JAVA_FFI, "alignof_long_long", NULL, long_long_alignment},
    {JAVA_FFI, "alignof_double", NULL, double_alignment},
    {JAVA_FFI, "ffi_prep_cif", NULL, prepare},
    {JAVA_FFI, "ffi_prep_cif_var", NULL, prepare_variadic},
    {JAVA_FFI, "ffi_get_struct_offsets", NULL, struct_offsets},
    {JAVA_FFI, "doDowncall", "(JJJJJI)V", call_off_heap},
    {JAVA_FFI, "doDowncall", "(JJJJLjava/lang/Object;JI[Ljava/lang/Object;I)V", call_with_arrays},
    {JAVA_FFI, "createClosure", NULL, create_closure},
    {JAVA_FFI, "freeClosure", NULL, free_closure},
    FFI_TYPES(TYPE_ROW){0},
};
