/* A compiled method, and what the collector, stack traces and exits need to know about its frames.
 *
 * A frame lies on the C stack: the return address, a spare word, then slots. It saves no registers for its
 * caller and holds no address of the stack. A stub that it calls may save registers below the return address.
 */
#ifndef VM_COMPILER_RUNTIME_COMPILED_CODE_H
#define VM_COMPILER_RUNTIME_COMPILED_CODE_H

#include "vm/code/code.h"

enum { REGISTER_COUNT = 32 };

/* Where a value is. The index of a constant is into the code's table, and that of a virtual object is into
 * the site's list. */
enum { IN_REGISTER, IN_SLOT, IN_CONSTANT, IN_VIRTUAL };
enum { LOCATION_INDEX_BITS = 13 };

typedef union {
    struct {
        uint16_t index : LOCATION_INDEX_BITS, kind : 2;
        uint16_t is_reference : 1;
    };
    uint16_t number; /* counts and offsets share the array */
} site_datum;

/* A frame of the interpreter, without its values. Sites share them. */
typedef struct {
    vm_method *method;
    uint32_t word;
    uint32_t caller; /* its index plus 1, or 0 */
    uint32_t slots;  /* in the data */
    uint16_t slot_count, lock_count;
} compiled_scope;

/* A return address. Its data are, in order:
 *   - a count, and the places that hold references;
 *   - a count of virtual objects; for each its class, length, times locked, a count of fields, and for each
 * of those its offset, type and value;
 *   - a value for each slot of each scope, from the youngest. */
typedef struct {
    uint32_t offset, data, scope;
    uint32_t handler;       /* the offset of the code that catches what the callee throws, or 0 */
    uint16_t blamed_offset; /* in the youngest scope's bytecode */
    uint8_t failure;        /* an ir_failure */
    bool is_after_call : 1; /* else the interpreter starts the instruction again */
    bool handles_throws : 1;
    bool rereads_memory : 1; /* the code that follows takes nothing that it has loaded to be there still */
} compiled_site;

enum { VIRTUAL_CLASS, VIRTUAL_LENGTH, VIRTUAL_LOCKS, VIRTUAL_FIELD_COUNT, VIRTUAL_FIELDS };
enum { FIELD_PLACE, FIELD_TYPE, FIELD_VALUE, DATA_FOR_A_FIELD };

typedef enum {
    CODE_CURRENT,
    CODE_RETIRED, /* nothing enters it, but its frames may go on */
    CODE_INVALID, /* its frames leave for the interpreter as soon as they are returned to */
} code_status;

typedef struct compiled_code {
    vm_method *method;
    uint32_t loop_word; /* where it is entered, or 0 */
    uint32_t number;
    const uint8_t *start;
    uint32_t size_bytes, frame_words;

    const compiled_site *sites; /* by ascending offset */
    const compiled_scope *scopes;
    const site_datum *data;
    const vm_value *constants; /* a reference is one more than its index in `objects` */
    const uint16_t *entry_slots;
    uint32_t site_count, entry_slot_count;

    gc_object ***objects; /* slots of globals, which are weak if the objects are mortal */
    const vm_assumption **assumptions;
    uint32_t object_count, assumption_count;
    bool has_mortal_objects, folds_call_sites;

    code_status status;
    bool is_on_a_stack;
    uint32_t exit_limit, exits_left; /* until it is compiled again */
    struct compiled_code *next, *next_loop;
} compiled_code;

/* Code that the back end makes once. */
typedef struct {
    /* Runs compiled code on thread->arguments. */
    vm_value (*enter)(vm_thread *thread, const void *entry, vm_method *method);
    const uint8_t *exit;      /* called from a site, to leave for the interpreter */
    const uint8_t *lazy_exit; /* replaces a return address, which moves to the spare word */
} machine_stubs;

extern machine_stubs stubs;

#endif
