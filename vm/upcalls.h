/* The calls that go up. A folder includes only those below it (tools/floors.txt), but a VM is recursive by
 * nature: loading a class runs Java, and Java loads classes. Every call from a lower folder to a higher one
 * is declared here, under the folder that defines it. */
#ifndef VM_UPCALLS_H
#define VM_UPCALLS_H

#include "vm/vm.h"

struct vm_frame;

/* ---- loading/: classes load and initialise on demand. classes/known.h caches the first three. ---- */

vm_class *known_class(vm_thread *thread, const char *name);
vm_method *known_method(vm_thread *thread, const char *class, const char *name, const char *descriptor);
const vm_field *known_field(const char *loaded_class, const char *name);

/* JVMS 5.5. True also while this thread is running the initialiser. */
bool class_initialize(vm_thread *thread, vm_class *class);
vm_class *class_array_of(vm_thread *thread, vm_class *component);

/* ---- interp/: running Java. The result is zero when an exception is pending. ---- */

/* Runs exactly this method, with no checks and no class initialisation. It copies the arguments, receiver
 * first, before anything can collect. */
vm_value call_values(vm_thread *thread, vm_method *method, const vm_value *arguments);

/* Arguments follow the descriptor, receiver first, and references are passed as gc_handle (or NULL). These do
 * nothing if an exception is already pending, as it is after a lookup that gave a NULL method. */
vm_value call_exact(vm_thread *thread, vm_method *method, ...); /* initialises a static method's class */
vm_value call_virtual(vm_thread *thread, vm_method *method, ...);
gc_object *call_new(vm_thread *thread, vm_method *constructor, ...); /* supplies the receiver */

/* ---- code/: freeing the code that only an initialiser ran (see code/trial.h). Neither collects. ---- */

typedef struct vm_trials {
    struct vm_trial *latest;
    struct vm_trials *outer;
} vm_trials;

void trials_open(vm_trials *trials);
void trials_close(vm_trials *trials);

/* ---- compiler/: running compiled code, and discarding it ---- */

/* For a frame that has reached its method's call limit, or a tick of a loop. These may run the rest of it as
 * compiled code. They give the next instruction of whichever frame is then the youngest. */
const union vm_word *compiler_at_entry(vm_thread *thread, struct vm_frame *frame);
const union vm_word *compiler_at_loop(vm_thread *thread, struct vm_frame *frame);

/* Each may stop the world. After the second, no code names a class that has died, until the next safepoint.
 */
void compiler_discard_unsound(vm_thread *thread); /* whatever relies on an assumption that is breaking */
void compiler_discard_dead(vm_thread *thread);

/* ---- runtime/: throwing, which runs a constructor. Each leaves thread->exception set, to another error if
 * making this one failed. ---- */

/* `class` is a boot class; a name without a slash is in java/lang. A NULL format gives no message. */
void throw_new(vm_thread *thread, const char *class, const char *format, ...) PRINTF_LIKE(3);
/* The same, with the pending exception as its cause. */
void throw_caused(vm_thread *thread, const char *class, const char *format, ...) PRINTF_LIKE(3);
/* As throw_caused, for any class of which an exception has been thrown before. */
void throw_again(vm_thread *thread, vm_class *class, const char *message);
void throw_null_pointer(vm_thread *thread);

/* These two run no Java code and need no stack. The first works on a full heap. */
void throw_out_of_memory(vm_thread *thread, const char *message);
void throw_stack_overflow(vm_thread *thread);
/* After an allocation has failed. */
void throw_heap_exhausted(vm_thread *thread);

/* Runs `body` on a new thread that Java does not see and that cannot call Java. It throws nothing. */
bool thread_start_service(vm_thread *thread, const char *name, void (*body)(vm_thread *thread));

/* ---- invoke/: linking through java.lang.invoke. The caller remembers results and failures, and settles
 * races. ---- */

/* A call site runs the static method `target` on its arguments, then the appendix, which `target` may ignore.
 * Linking has initialised the target's class and made the caller depend on it. */
typedef struct {
    vm_method *target;
    gc_handle appendix; /* the caller supplies the handle; it may be left holding NULL */
} vm_call_site;

bool link_invokedynamic(vm_thread *thread, vm_class *caller, uint16_t index, vm_call_site *site);
/* For a signature-polymorphic method other than invokeBasic and linkTo*. */
bool link_polymorphic_call(vm_thread *thread, vm_class *caller, uint16_t index, vm_call_site *site);

/* A MethodType, MethodHandle or dynamic constant. The last may be null, and a primitive is boxed. */
gc_object *link_constant(vm_thread *thread, vm_class *caller, uint16_t index);

/* ---- jdk/ and boot/: the C code that stands for a method ---- */

/* Sets method->native. A JNI method finds its function when it is first called. */
void native_bind(vm_method *method);
/* Whether a native runs in place of the method's bytecode. */
bool native_replaces(const vm_method *method);
vm_intrinsic intrinsic_find(const vm_method *method); /* NULL for most */
vm_intrinsic intrinsic_find_stepwise(const vm_method *method);
const struct compiler_hint *compiler_hint_find(const vm_method *method); /* NULL for most */
/* What the library's annotations and rules promise the compiler. A stable field is set at most once. */
bool method_demands_inlining(const vm_method *method);
bool method_shuns_inlining(const vm_method *method);
bool field_is_stable(const vm_field *field);
bool final_field_never_changes(const vm_field *field);

/* ---- jdk/: virtual threads at monitors ---- */

/* Unmounts the current one until it has entered the monitor. Returns only if it cannot. */
void virtual_thread_block(vm_thread *thread, gc_handle monitor);
/* One that is unmounted has been notified, or may try for its monitor. Neither collects. */
void virtual_thread_notify(gc_object *virtual_thread);
void virtual_thread_unblock(vm_thread *thread, gc_object *virtual_thread);

/* ---- attach/ and inspect/: the JDK's tools, and heap dumps ---- */

/* Acts on the options about an OutOfMemoryError, before one is thrown. May collect, and may not return. */
void out_of_memory_report(vm_thread *thread, const char *message);
/* On SIGQUIT: lets in the tool that sent it, or else prints a thread dump. */
void attach_answer_quit(vm_thread *thread);
/* Removes the files by which tools find this VM. Safe in a signal handler. */
void attach_withdraw(void);

/* ---- observe/ and boot/: logs and exit ---- */

/* For -Xlog:class+load and class+unload. `name` may have slashes. */
void observe_class_loaded(const char *name, const char *source);
void observe_class_unloaded(const char *name);
/* Completes the logs and ends the process, as Runtime.halt does. */
_Noreturn void vm_exit(int status);

#endif
