/* A method's threaded code, and what the collector and exceptions need to know about it. */
#ifndef VM_CODE_CODE_H
#define VM_CODE_CODE_H

#include "vm/classes/known.h"
#include "vm/code/ops.h"

typedef union vm_word {
    const void *handler;
    struct {
        uint16_t a, b;
        union {
            struct {
                uint16_t c;
                union {
                    uint16_t heat;      /* of an allocation; kept by vm/early_free */
                    bool is_dispatched; /* of a call: its target is a vm_dispatch */
                };
            };
            int32_t number; /* a constant, a field's offset, or a jump in bytes from this instruction */
        };
    };
    uint16_t arguments[CALL_INLINE_ARGUMENTS];
    struct {
        int32_t key, jump;
    };
    struct {
        uint32_t calls, call_limit; /* at the limit, OP_enter asks the compiler what to do */
    };
    uint32_t counts[2]; /* of a branch: not taken, and taken */
    vm_value value;
    void *pointer;
} vm_word;

/* Threads race on a profile. It only guides guesses, so a lost count does no harm. */
static inline uint32_t profile_read(const uint32_t *counter)
{
    return __atomic_load_n(counter, __ATOMIC_RELAXED);
}

static inline uint32_t profile_write(const uint32_t *counter, uint32_t value)
{
    __atomic_store_n((uint32_t *)counter, value, __ATOMIC_RELAXED);
    return value;
}

static inline uint32_t profile_count(const uint32_t *counter)
{
    return profile_write(counter, profile_read(counter) + 1);
}

/* After a switch's cases: how often it went to its default, and then to each case. */
static inline const uint32_t *switch_counts(const vm_word *instruction)
{
    return instruction[WORD_CASES + instruction[WORD_OPERANDS].number].counts;
}

enum { PROFILED_RECEIVERS = 2 };

/* A virtual or interface call, and the receivers that it has seen. */
typedef struct {
    const vm_selector *selector; /* NULL if it goes through the vtable */
    int32_t vtable_index;
    uint32_t layout_ids[PROFILED_RECEIVERS];
    uint32_t counts[PROFILED_RECEIVERS + 1]; /* the last is for all others */
} vm_dispatch;

/* For a receiver that the profile does not list. */
void dispatch_note_other(vm_dispatch *dispatch, uint32_t layout_id);

/* A place where the thread may stop or throw. It describes the frame just before the instruction runs. */
typedef struct {
    uint32_t word;
    uint32_t map;         /* index into vm_code.maps */
    uint32_t instruction; /* in the flow graph, for finding handlers */
    uint16_t bytecode_offset;
    uint8_t previous_words, next_follower; /* its neighbours, for pairing once it is linked; 0 if no use */
} vm_site;

/* Lists the slots that hold references, in four runs that end at these indices. The first two are empty
 * unless a loop precedes the site: see dead_locals.h. */
typedef struct {
    uint16_t dead;    /* locals that are never read again */
    uint16_t passed;  /* locals whose last use is as arguments of the call at this site */
    uint16_t lasting; /* the other locals, and the operand stack */
    uint16_t count;   /* arguments, which cease to be roots once the callee has its copies */
    uint16_t slots[];
} vm_reference_map;

typedef struct {
    uint32_t start, end; /* instructions in the flow graph */
    uint32_t word;
    uint16_t catch_index;
} vm_handler;

typedef struct vm_code {
    const vm_site *sites; /* by ascending word */
    const uint16_t *maps;
    const vm_handler *handlers;
    struct vm_trial *trial; /* NULL once it is here to stay: see trial.h */
    uint32_t site_count, handler_count;
    uint16_t exception_slot; /* where a handler expects its exception */
    uint16_t lock_slot;      /* holds a synchronized method's monitor */
    uint16_t next_to_link;   /* a guess at a site, on which threads race */
    bool may_free_early;
    bool checks_locking; /* see frame_locks.h */
    vm_word words[];
} vm_code;

/* Filled by interpreter_start. Each entry doubles as a stub: an instruction without operands. Saying that
 * it is hidden spares the interpreter a load of its address. */
extern vm_word op_handlers[OP_COUNT] __attribute__((visibility("hidden")));

static inline const vm_word *op_stub(vm_op op)
{
    return &op_handlers[op];
}

static inline bool pc_is_stub(const vm_word *pc)
{
    return (uintptr_t)pc - (uintptr_t)op_handlers < sizeof op_handlers;
}

/* NULL if there is none at `pc`. A frame at a stub holds just its arguments. */
const vm_site *method_site_at(const vm_method *method, const vm_word *pc);

void code_check(const vm_code *code, uint32_t word_count, uint32_t frame_slots);

static inline const vm_reference_map *site_map(const vm_code *code, const vm_site *site)
{
    return (const vm_reference_map *)(code->maps + site->map);
}

/* The operands of OP_enter, which starts each method while the compiler is on. */
static inline const vm_word *code_counter(const vm_code *code)
{
    return &code->words[WORD_OPERANDS];
}

static inline const uint16_t *call_arguments(const vm_word *call, bool has_many)
{
    return has_many ? call[WORD_ARGUMENTS].pointer : call[WORD_ARGUMENTS].arguments;
}

static inline vm_class *class_to_allocate(const vm_word *allocation)
{
    return class_by_layout[gc_layout_id(allocation[WORD_CONSTANT].pointer)];
}

static inline vm_method *member_name_target(const gc_object *member_name)
{
    return FIELD(vm_method *, member_name, JAVA_MEMBER_NAME, "vm_target");
}

#endif
