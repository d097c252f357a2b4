/* Linking and initialisation (JVMS 5.4 and 5.5). */
#include "vm/loading/initialize.h"
#include "vm/classes/known.h"
#include "vm/loading/cells.h"
#include "vm/loading/constraints.h"
#include "vm/loading/errors.h"
#include "vm/loading/resolve.h"
#include "vm/loading/verify.h"
#include "vm/objects/object.h"
#include "vm/objects/strings.h"
#include "vm/threads/thread.h"

/* Guard every class's `state` and `initializer`. */
static pthread_mutex_t state_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t state_changed = PTHREAD_COND_INITIALIZER;

static vm_class_state state_of(const vm_class *class)
{
    return __atomic_load_n(&class->state, __ATOMIC_ACQUIRE);
}

/* Verifying changes nothing, so threads that race just do it twice. */
static bool constrain_overriders(vm_thread *thread, const vm_class *class)
{
    for (uint32_t slot = 0; slot < class->super->vtable_length; slot++) {
        const vm_method *overridden = class->super->vtable[slot];
        if (class->vtable[slot] != overridden &&
            !constraints_impose(thread, class, overridden->owner, overridden->name, overridden->descriptor))
            return false;
    }
    return true;
}

bool class_link(vm_thread *thread, vm_class *class)
{
    if (state_of(class) != CLASS_LOADED)
        return true;
    if (!thread_check_native_stack(thread) || (class->super && !class_link(thread, class->super)))
        return false;
    for (uint32_t i = 0; i < class->interface_count; i++)
        if (!class_link(thread, class->interfaces[i]))
            return false;
    if (class->is_foreign && vm.options.verify && !class_verify(thread, class))
        return false;
    if (class->is_foreign && !constrain_overriders(thread, class))
        return false;
    uint8_t loaded = CLASS_LOADED;
    __atomic_compare_exchange_n(&class->state, &loaded, CLASS_LINKED, false, __ATOMIC_ACQ_REL,
                                __ATOMIC_ACQUIRE);
    return true;
}

static bool is_anothers_to_finish(const vm_thread *thread, const vm_class *class)
{
    return state_of(class) == CLASS_INITIALIZING && class->initializer != thread;
}

/* Returns CLASS_LINKED when it falls to this thread to initialise the class. */
static vm_class_state claim(vm_thread *thread, vm_class *class)
{
    pthread_mutex_lock(&state_lock);
    bool must_wait = is_anothers_to_finish(thread, class);
    if (must_wait) {
        pthread_mutex_unlock(&state_lock);
        gc_block(thread->mutator);
        pthread_mutex_lock(&state_lock);
        while (is_anothers_to_finish(thread, class))
            pthread_cond_wait(&state_changed, &state_lock);
    }
    vm_class_state found = state_of(class);
    if (found == CLASS_LINKED) {
        __atomic_store_n(&class->initializer, thread, __ATOMIC_RELAXED);
        __atomic_store_n(&class->state, CLASS_INITIALIZING, __ATOMIC_RELEASE);
    }
    pthread_mutex_unlock(&state_lock);
    if (must_wait)
        gc_unblock(thread->mutator);
    return found;
}

static void finish(vm_class *class, vm_class_state state)
{
    pthread_mutex_lock(&state_lock);
    __atomic_store_n(&class->initializer, NULL, __ATOMIC_RELAXED);
    __atomic_store_n(&class->state, state, __ATOMIC_RELEASE);
    pthread_cond_broadcast(&state_changed);
    pthread_mutex_unlock(&state_lock);
}

static bool set_constant_fields(vm_thread *thread, vm_class *class)
{
    for (const vm_field *field = class->fields; field < class->fields + class->field_count; field++) {
        if (!(field->access & BC_ACC_STATIC))
            continue;
        bc_bytes attribute =
            bc_attribute_find(class->file, bc_member_attributes(field->source), "ConstantValue");
        if (!attribute.data)
            continue;
        bc_constant constant = bc_constant_at(class->file, bc_u16(attribute.data));
        vm_value value = {.bits = constant.bits};
        if (field->type == 'L' &&
            !(value.ref = string_intern_utf8(thread, class_utf8(class, constant.first))))
            return false;
        value_store(thread, field_address(NULL, field), field->type, value);
    }
    return true;
}

static bool declares_default_method(const vm_class *interface)
{
    for (uint32_t i = 0; i < interface->method_count; i++)
        if (!(interface->methods[i].access & (BC_ACC_ABSTRACT | BC_ACC_STATIC)))
            return true;
    return false;
}

/* Many paths may lead to one interface, so each remembers when nothing is left to do in it or above it. */
static bool initialize_interfaces_of(vm_thread *thread, const vm_class *class)
{
    for (uint32_t i = 0; i < class->interface_count; i++) {
        vm_class *interface = class->interfaces[i];
        if (__atomic_load_n(&interface->suits_implementers, __ATOMIC_ACQUIRE))
            continue;
        bool is_needed = declares_default_method(interface);
        if (!initialize_interfaces_of(thread, interface) ||
            (is_needed && !class_initialize(thread, interface)))
            return false;
        bool is_done = !is_needed || class_is_initialized(interface);
        for (uint32_t k = 0; k < interface->interface_count; k++)
            is_done &= __atomic_load_n(&interface->interfaces[k]->suits_implementers, __ATOMIC_ACQUIRE);
        if (is_done)
            __atomic_store_n(&interface->suits_implementers, true, __ATOMIC_RELEASE);
    }
    return true;
}

static bool run_initializer(vm_thread *thread, vm_class *class)
{
    if (!set_constant_fields(thread, class))
        return false;
    if (!class_is_interface(class) && class->super &&
        (!class_initialize(thread, class->super) || !initialize_interfaces_of(thread, class)))
        return false;
    vm_method *initializer = class_declared_method(class, "<clinit>", "()V");
    if (initializer && method_is_static(initializer)) {
        vm_trials trials;
        trials_open(&trials);
        call_values(thread, initializer, NULL);
        trials_close(&trials);
    }
    return !thread->exception;
}

/* Later uses get a description of the exception, as in HotSpot, and not the exception itself: that could keep
 * anything alive. */
static void remember_error(vm_thread *thread, vm_class *class, gc_handle thrown)
{
    AUTO_FREE char *name = class_java_name(class_of(*thrown));
    AUTO_FREE char *message = string_to_utf8(GET_REF(*thrown, JAVA_THROWABLE, "detailMessage"));
    AUTO_FREE char *thread_name =
        string_to_utf8(thread->object ? GET_REF(thread->object, JAVA_THREAD, "name") : NULL);
    throw_new(thread, "ExceptionInInitializerError", "Exception %s%s%s [in thread \"%s\"]", name,
              message ? ": " : "", message ? message : "", thread_name ? thread_name : "");
    if (exception_is(thread, "ExceptionInInitializerError")) {
        gc_handle error = exception_take(thread);
        vm_method *get =
            KNOWN_METHOD(thread, JAVA_THROWABLE, "getOurStackTrace", "()[Ljava/lang/StackTraceElement;");
        SET_REF(thread, *error, JAVA_THROWABLE, "stackTrace", call_exact(thread, get, thrown).ref);
        SET_REF(thread, *error, JAVA_THROWABLE, "backtrace", NULL);
        if (!thread->exception)
            class->initialization_error = class_keep(thread, class, error);
    }
    thread->exception = NULL;
}

static void fail(vm_thread *thread, vm_class *class)
{
    GC_SCOPE(thread->mutator);
    bool is_error = exception_is(thread, "Error");
    gc_handle thrown = exception_take(thread);
    if (vm.booted)
        remember_error(thread, class, thrown);
    finish(class, CLASS_FAILED);
    if (!is_error) {
        vm_method *wrap = KNOWN_METHOD(thread, "java/lang/ExceptionInInitializerError", "<init>",
                                       "(Ljava/lang/Throwable;)V");
        *thrown = call_new(thread, wrap, thrown);
    }
    if (*thrown)
        thread->exception = *thrown;
}

bool class_initialize(vm_thread *thread, vm_class *class)
{
    if (class_is_initialized(class) || __atomic_load_n(&class->initializer, __ATOMIC_RELAXED) == thread)
        return true;
    if (!class_link(thread, class) || !thread_check_native_stack(thread))
        return false;
    vm_class_state found = claim(thread, class);
    if (found == CLASS_FAILED) {
        AUTO_FREE char *name = class_java_name(class);
        thread->exception = class->initialization_error ? gc_load(class->initialization_error) : NULL;
        throw_caused(thread, "NoClassDefFoundError", "Could not initialize class %s", name);
        return false;
    }
    if (found != CLASS_LINKED)
        return true;
    if (!run_initializer(thread, class)) {
        fail(thread, class);
        return false;
    }
    finish(class, CLASS_INITIALIZED);
    return true;
}
