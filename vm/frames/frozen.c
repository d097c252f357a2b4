/* The bytes are numbers of seven bits at a time. First come the count of frames and their size. Each frame,
 * from the youngest, is its method, its pc and then items. The items of the locks follow the last frame's.
 * A method is given by its distance from the one before, which is far shorter than an address. */
#include "vm/frames/frozen.h"
#include "vm/code/trial.h"
#include "vm/compiler/runtime/frame_values.h"
#include "vm/interp/interpreter.h"
#include "vm/objects/object.h"
#include "vm/threads/monitor.h"
#include <stdalign.h>
#include <string.h>

/* An item is one of these, plus ITEM_KINDS times a slot. All but the first two take the next reference. */
enum {
    ITEM_END,
    ITEM_NUMBER, /* which follows */
    ITEM_REFERENCE,
    ITEM_MIRROR, /* only keeps the method loaded */
    ITEM_OUTERMOST_LOCK,
    ITEM_INNER_LOCK,
    ITEM_ELIDED_LOCK, /* of an object that compiled code had not made */
    ITEM_KINDS = 8,
};

static size_t frame_bytes(const vm_method *method)
{
    return sizeof(vm_frame) + method->frame_slots * sizeof(vm_value);
}

/* What the first distance is from. */
static uintptr_t first_method_address(void)
{
    return (uintptr_t)vm.object_class->methods;
}

/* ---- Freezing ---- */

/* An entry frame hides C code, unless all that lies below it is a call from compiled code. */
static bool is_only_java_below(const vm_frame *entry, const vm_frame *base)
{
    if (entry->caller == base || !frame_is_bridge(entry->caller))
        return entry->caller == base;
    compiled_frame caller = compiled_frame_at(bridge_anchor(entry->caller));
    return !caller.code || caller.site->is_after_call;
}

bool frames_can_freeze(const vm_thread *thread)
{
    const vm_frame *base = thread->mount->base;
    size_t room = (size_t)(thread->stack_limit - (const char *)base), needed = 0;
    for (const vm_frame *frame = thread->frame; frame != base; frame = frame->caller) {
        if (frame->method)
            needed += frame_bytes(frame->method);
        else if (!frame_is_bridge(frame) && !is_only_java_below(frame, base))
            return false;
        FOR_EACH_COMPILED_FRAME(compiled, frame_is_bridge(frame) ? bridge_anchor(frame) : NULL)
            for (const compiled_scope *scope = &compiled.code->scopes[compiled.site->scope]; scope;
                 scope = scope_caller(compiled.code, scope))
                needed += frame_bytes(scope->method);
    }
    for (const vm_held_lock *lock = thread->locks + thread->mount->first_lock; lock < thread->locks_top;
         lock++)
        if (lock->frame_tag) /* it names a place in this thread's stack */
            return false;
    return needed < room;
}

typedef struct {
    vm_thread *thread;
    bc_arena arena;
    uint8_t *bytes;
    gc_handle *references, *elided_locks;
    uint32_t byte_count, byte_capacity, reference_count, elided_lock_count;
    uint64_t frame_count, stack_bytes;
    uintptr_t last_method;
} freezer;

enum { MOST_NUMBER_BYTES = 10 };

static uint8_t *write_number(uint8_t *next, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        *next++ = (uint8_t)(number | 0x80);
    *next = (uint8_t)number;
    return next + 1;
}

static void put_number(freezer *f, uint64_t number)
{
    enum { FIRST_CAPACITY = 512 };
    if (f->byte_count + MOST_NUMBER_BYTES > f->byte_capacity) {
        uint8_t *larger =
            bc_arena_allocate(&f->arena, f->byte_capacity = 2 * f->byte_capacity + FIRST_CAPACITY);
        f->bytes = f->byte_count ? memcpy(larger, f->bytes, f->byte_count) : larger;
    }
    f->byte_count = (uint32_t)(write_number(f->bytes + f->byte_count, number) - f->bytes);
}

static void put_signed(freezer *f, int64_t number)
{
    put_number(f, number < 0 ? 2 * ~(uint64_t)number + 1 : 2 * (uint64_t)number);
}

static void put_reference(freezer *f, uint32_t item, gc_object *object)
{
    put_number(f, item);
    *BC_APPEND(&f->arena, f->references, f->reference_count) = gc_hold(f->thread->mutator, object);
}

static void put_slot(freezer *f, uint32_t slot, vm_value value, bool is_reference)
{
    if (value.bits && is_reference) {
        put_reference(f, slot * ITEM_KINDS + ITEM_REFERENCE, value.ref);
    } else if (value.bits) {
        put_number(f, slot * ITEM_KINDS + ITEM_NUMBER);
        put_number(f, value.bits);
    }
}

/* The word counts from 1, and is 0 in a native. */
static void begin_frame(freezer *f, const vm_method *method, uint32_t word)
{
    f->frame_count++;
    f->stack_bytes += frame_bytes(method);
    put_signed(f, (intptr_t)((uintptr_t)method - f->last_method) / (intptr_t)alignof(vm_method));
    f->last_method = (uintptr_t)method;
    put_number(f, word);
    if (!method->owner->is_permanent)
        put_reference(f, ITEM_MIRROR, method->owner->mirror);
}

static void freeze_interpreted(freezer *f, const vm_frame *frame)
{
    enum { NUMBER, REFERENCE, PASSED };
    const vm_site *site = frame_site(frame);
    begin_frame(f, frame->method, site ? site->word + 1 : 0);
    if (site) {
        const vm_reference_map *map = site_map(method_keep_code(frame->method), site);
        uint8_t kinds[frame->method->frame_slots];
        memset(kinds, NUMBER, sizeof kinds);
        for (uint32_t i = 0; i < map->count; i++)
            kinds[map->slots[i]] = i < map->lasting ? REFERENCE : PASSED;
        for (uint32_t slot = 0; slot < sizeof kinds; slot++)
            if (kinds[slot] != PASSED)
                put_slot(f, slot, frame->slots[slot], kinds[slot] == REFERENCE);
    }
    put_number(f, ITEM_END);
}

static bool freeze_compiled(freezer *f, compiled_frame frame)
{
    frame_values values = frame_values_of(frame);
    gc_object *objects[values.virtual_count + 1];
    values.objects = objects;
    if (values.virtual_count && !virtuals_materialise(f->thread, &values))
        return false;
    for (uint32_t i = 0; i < values.virtual_count; i++)
        for (uint32_t times = virtual_lock_count(&values, i); times > 0; times--)
            *BC_APPEND(&f->arena, f->elided_locks, f->elided_lock_count) =
                gc_hold(f->thread->mutator, objects[i]);
    const site_datum *next = values.of_scopes;
    for (const compiled_scope *scope = &frame.code->scopes[frame.site->scope]; scope;
         scope = scope_caller(frame.code, scope)) {
        begin_frame(f, scope->method, scope->word + 1);
        for (uint32_t i = 0; i < scope->slot_count; i++, next++)
            put_slot(f, frame.code->data[scope->slots + i].number, frame_value(&values, *next),
                     next->is_reference);
        put_number(f, ITEM_END);
    }
    return true;
}

static bool freeze_all(freezer *f)
{
    const vm_thread *thread = f->thread;
    for (const vm_frame *frame = thread->frame; frame != thread->mount->base; frame = frame->caller) {
        if (frame->method)
            freeze_interpreted(f, frame);
        FOR_EACH_COMPILED_FRAME(compiled, frame_is_bridge(frame) ? bridge_anchor(frame) : NULL)
            if (!freeze_compiled(f, compiled))
                return false;
    }
    for (const vm_held_lock *lock = thread->locks + thread->mount->first_lock; lock < thread->locks_top;
         lock++)
        put_reference(f, lock->is_outermost ? ITEM_OUTERMOST_LOCK : ITEM_INNER_LOCK, lock->object);
    for (uint32_t i = 0; i < f->elided_lock_count; i++)
        put_reference(f, ITEM_ELIDED_LOCK, *f->elided_locks[i]);
    put_number(f, ITEM_END);
    return true;
}

static bool copy_to_heap(const freezer *f, frozen_frames frozen)
{
    gc_mutator *mutator = f->thread->mutator;
    uint8_t sizes[2 * MOST_NUMBER_BYTES];
    uint32_t size_count =
        (uint32_t)(write_number(write_number(sizes, f->frame_count), f->stack_bytes) - sizes);
    *frozen.bytes = gc_allocate_array(mutator, vm.primitive_arrays['B']->layout, size_count + f->byte_count);
    *frozen.references =
        *frozen.bytes ? gc_allocate_array(mutator, vm.object_array_class->layout, f->reference_count) : NULL;
    if (!*frozen.references)
        return false;
    memcpy(mempcpy(ARRAY_ELEMENTS(uint8_t, *frozen.bytes), sizes, size_count), f->bytes, f->byte_count);
    for (uint32_t i = 0; i < f->reference_count; i++)
        element_set(f->thread, frozen.references, i, *f->references[i]);
    return true;
}

bool frames_freeze(vm_thread *thread, frozen_frames frozen)
{
    GC_SCOPE(thread->mutator);
    freezer f = {.thread = thread, .last_method = first_method_address()};
    bool is_frozen = freeze_all(&f) && copy_to_heap(&f, frozen);
    bc_arena_free(&f.arena);
    return is_frozen;
}

/* ---- Thawing. Nothing collects while the arrays are being read. ---- */

typedef struct {
    const uint8_t *next;
    const gc_ref *next_reference;
    uintptr_t last_method;
} reader;

static uint64_t take_number(reader *r)
{
    uint64_t number = 0;
    for (int shift = 0;; shift += 7) {
        number |= (uint64_t)(*r->next & 0x7f) << shift;
        if (*r->next++ < 0x80)
            return number;
    }
}

static int64_t take_signed(reader *r)
{
    uint64_t number = take_number(r);
    return (int64_t)(number % 2 ? ~(number / 2) : number / 2);
}

static vm_frame take_frame(reader *r)
{
    r->last_method += (uintptr_t)take_signed(r) * alignof(vm_method);
    vm_method *method = (vm_method *)r->last_method;
    uint64_t word = take_number(r);
    return (vm_frame){.method = method, .pc = word ? method->code->words + word - 1 : op_stub(OP_native)};
}

static void take_items(vm_thread *thread, reader *r, vm_value *slots)
{
    for (uint64_t item; (item = take_number(r)) != ITEM_END;) {
        uint64_t kind = item % ITEM_KINDS;
        vm_value value =
            kind == ITEM_NUMBER ? (vm_value){.bits = take_number(r)} : VM_REF(gc_load(r->next_reference++));
        if (kind <= ITEM_REFERENCE)
            slots[item / ITEM_KINDS] = value;
        else if (kind == ITEM_ELIDED_LOCK)
            monitor_enter(thread, value.ref);
        else if (kind != ITEM_MIRROR)
            monitor_list_as_held(thread, value.ref, kind == ITEM_OUTERMOST_LOCK);
    }
}

typedef struct {
    frozen_frames frozen;
    thaw_hook *on_thawed;
    void *data;
} thawing;

static const vm_word *go_on(vm_thread *thread)
{
    vm_frame *frame = thread->frame;
    if (thread->exception)
        return op_stub(OP_slow_throw);
    if (!pc_is_stub(frame->pc))
        return frame->pc + SHORT_WORDS;
    frame = thread->frame = frame->caller;
    frame->slots[frame->pc[WORD_OPERANDS].a] = VM_VOID;
    return frame->pc + CALL_WORDS;
}

static const vm_word *push_frozen(vm_thread *thread, vm_frame *first, void *data)
{
    const thawing *t = data;
    reader r = {ARRAY_ELEMENTS(uint8_t, *t->frozen.bytes), ARRAY_ELEMENTS(gc_ref, *t->frozen.references),
                first_method_address()};
    vm_frame *entry = first->caller, **link = &thread->frame;
    uint64_t count = take_number(&r), stack_bytes = take_number(&r);
    char *top = (char *)memset(first, 0, stack_bytes) + stack_bytes;
    for (; count > 0; count--) {
        vm_frame taken = take_frame(&r), *frame = *link = (vm_frame *)(top -= frame_bytes(taken.method));
        *frame = taken;
        take_items(thread, &r, frame->slots);
        link = &frame->caller;
    }
    *link = entry;
    take_items(thread, &r, first->slots);
    *t->frozen.bytes = *t->frozen.references = NULL;
    tracked_forget_all(&thread->tracked);
    t->on_thawed(thread, t->data);
    return go_on(thread);
}

void frames_thaw(vm_thread *thread, frozen_frames frozen, thaw_hook *on_thawed, void *data)
{
    interpret_from_c(thread, push_frozen, &(thawing){frozen, on_thawed, data});
}

vm_frame *frozen_outline(const gc_object *bytes)
{
    reader r = {ARRAY_ELEMENTS(uint8_t, bytes), NULL, first_method_address()};
    uint64_t count = take_number(&r);
    take_number(&r);
    vm_frame *frames = vm_allocate(count * sizeof(vm_frame));
    for (uint64_t i = 0; i < count; i++) {
        frames[i] = take_frame(&r);
        frames[i].caller = i + 1 < count ? &frames[i + 1] : NULL;
        for (uint64_t item; (item = take_number(&r)) != ITEM_END;)
            if (item % ITEM_KINDS == ITEM_NUMBER)
                take_number(&r);
    }
    return frames;
}
