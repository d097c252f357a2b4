/* What differs between the releases of the JDK that the VM hosts. jdk/releases.c has a table for each, and
 * vm.release is the one in use. Nothing else asks which release it is.
 *
 * A native or an intrinsic that only some releases have needs nothing here: its row matches no method of the
 * others. tests/jdks/names checks all those rows, and these tables, against each JDK. */
#ifndef VM_RELEASE_H
#define VM_RELEASE_H

#include "vm/vm.h"

/* Zeroed where the release has no such member. classes/known.h looks them up. */
typedef struct {
    const char *class, *name, *descriptor;
} vm_member_name;

typedef struct {
    vm_member_name thread_holder; /* the object that has the next four, unless the Thread itself does */
    vm_member_name thread_status, thread_priority, thread_daemon, thread_stack_size;
    vm_member_name add_to_thread_group;
    vm_member_name find_native;
    vm_member_name link_call_site, link_dynamic_constant;
    vm_member_name new_direct_buffer;
} vm_release_members;

struct vm_release {
    int number;
    const char *name; /* the number, as text */
    uint16_t class_file_version;
    jint jni_version;
    const char *source_launcher;           /* the main class that runs a source file, and a space */
    const char *const *unknown_options;    /* the starts of those that came later; ends with NULL */
    const vm_member_name *injected_fields; /* besides those of every release; ends with a zeroed row */
    vm_release_members members;

    void (*complete_mirror)(vm_class *class); /* or NULL. Never collects. */
    bool links_with_constant_index;           /* link_call_site and link_dynamic_constant take one */
    bool numbers_lambdas;                     /* "C$$Lambda$1" rather than "C$$Lambda" */
    bool describes_missing_field;             /* NoSuchFieldError gives its class and type */
    bool unmounts_at_monitors;                /* a virtual thread that holds or awaits one is not pinned */
    bool explains_sealing;                    /* the error says which rule a subclass broke */
};

#endif
