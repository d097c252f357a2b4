#include "tests/gc/model.h"

#include <stdlib.h>
#include <string.h>

#define ROOTS 24
#define GLOBALS 16
#define TABLE_SLOTS 3000

#define REQUIRE(self, condition)                                                         \
    do {                                                                                 \
        if (!(condition))                                                                \
            ck_abort_msg("seed %llu: %s", (unsigned long long)(self)->seed, #condition); \
    } while (0)

typedef enum { NODE, NESTED, BYTES, ARRAY, STRUCTS, WEAK, KINDS } kind;

/* An id of 0 is null. `offset` is an interior pointer's. */
typedef struct {
    uint32_t id, offset;
} edge;

typedef struct {
    kind kind;
    uint32_t length, slot_count;
    uint64_t host_bits;
    uint32_t filler; /* of every word that is not a slot; it looks like a reference */
    edge *edges;
    gc_object *pinned_at;
    gc_object *seen_at;
    uint64_t seen_in;
} record;

struct model {
    gc_mutator *mutator;
    uint64_t seed, state, comparisons;
    gc_scope scope;
    record *records;
    size_t record_count, record_capacity;
    gc_handle roots[ROOTS]; /* the first is a table, which lets the graph grow large */
    uint32_t root_ids[ROOTS];
    gc_global globals[GLOBALS];
    gc_weak *weaks[GLOBALS];
    uint32_t global_ids[GLOBALS], weak_ids[GLOBALS];
    uint32_t *seen;
    size_t seen_count;
};

/* ---- Kinds of object ---- */

/* A cell is {reference, word, interior pointer}. NESTED is a reference, 300 bytes, then two cells. */
#define CELL_BYTES 16
#define NESTED_CELLS 312

static gc_layout *layouts[KINDS];

void model_create_layouts(gc_object *owner)
{
    static const uint32_t at_0[] = {0}, at_8[] = {8};
    gc_shape cell = {CELL_BYTES, 1, at_0, 1, at_8, 0, NULL};
    gc_shape nested = {NESTED_CELLS + 2 * CELL_BYTES,       1, at_8, 0, NULL, 1,
                       &(gc_member){NESTED_CELLS, 2, &cell}};
    gc_shape node_shape = {sizeof(node), .reference_count = 2, (uint32_t[]){8, 12}};
    layouts[NODE] = gc_layout_create(host.heap, &(gc_layout_spec){.fields = node_shape, .has_owner = true});
    gc_layout_set_owner(host.heap, layouts[NODE], owner);
    layouts[NESTED] = gc_layout_create(host.heap, &(gc_layout_spec){.fields = nested});
    layouts[BYTES] = host.bytes;
    layouts[ARRAY] = host.array;
    layouts[STRUCTS] = gc_layout_create(host.heap, &(gc_layout_spec){.element = &cell});
    layouts[WEAK] = host.references[GC_WEAK];
}

static uint32_t slot_count(kind of, uint32_t length)
{
    const uint32_t counts[KINDS] = {
        [NODE] = 2, [NESTED] = 5, [ARRAY] = length, [STRUCTS] = 2 * length, [WEAK] = 1};
    return counts[of];
}

static bool is_interior(const record *of, uint32_t slot)
{
    return of->kind == STRUCTS ? slot % 2 == 1 : of->kind == NESTED && slot > 0 && slot % 2 == 0;
}

static void *slot_address(const record *of, gc_object *object, size_t slot)
{
    if (of->kind == NESTED && slot > 0)
        return (char *)object + NESTED_CELLS + 8 * (slot - 1);
    return (char *)object + (of->kind == STRUCTS ? 16 + 8 * slot : (of->kind == ARRAY ? 12 : 8) + 4 * slot);
}

/* Some of the words that are not slots: those at the given stride. */
typedef struct {
    uint32_t *first;
    size_t count, stride;
} fillers;

static fillers fillers_of(const record *of, gc_object *object)
{
    uint32_t *words = (uint32_t *)object;
    switch (of->kind) {
    case NODE:
        return (fillers){words + 4, 2, 1};
    case NESTED:
        return (fillers){words + 3, 75, 1};
    case BYTES:
        return (fillers){words + 3, of->length / 4, 1};
    case STRUCTS:
        return (fillers){words + 5, of->length, 4};
    default:
        return (fillers){0};
    }
}

/* ---- Changes ---- */

uint64_t model_random(model *self, uint64_t bound)
{
    return pick(&self->state, bound);
}

static unsigned any_root(model *self)
{
    return 1 + model_random(self, ROOTS - 1);
}

static record *record_at(model *self, unsigned root)
{
    return &self->records[self->root_ids[root]];
}

static void set_root(model *self, unsigned root, uint32_t id, gc_object *object)
{
    self->root_ids[root] = id;
    *self->roots[root] = object;
}

static void store(model *self, unsigned holder, uint32_t slot, uint32_t id, gc_object *value)
{
    record *of = record_at(self, holder);
    void *address = slot_address(of, *self->roots[holder], slot);
    of->edges[slot] = (edge){id, 0};
    if (!is_interior(of, slot)) {
        gc_store(self->mutator, address, value);
        return;
    }
    if (value != NULL)
        of->edges[slot].offset = model_random(self, gc_object_size(host.heap, value));
    gc_store_interior(self->mutator, address, value != NULL ? (char *)value + of->edges[slot].offset : NULL);
}

/* What a program does when the heap is full. */
static void let_go(model *self)
{
    for (uint32_t slot = 0; self->root_ids[0] != 0 && slot < TABLE_SLOTS; slot++)
        if (model_random(self, 3) == 0)
            store(self, 0, slot, 0, NULL);
    set_root(self, any_root(self), 0, NULL);
}

static uint32_t add_record(model *self, record fresh)
{
    if (self->record_count == self->record_capacity) {
        self->record_capacity = 2 * self->record_capacity + 1024;
        self->records = realloc(self->records, self->record_capacity * sizeof *self->records);
        self->seen = realloc(self->seen, self->record_capacity * sizeof *self->seen);
    }
    fresh.edges = calloc(fresh.slot_count + 1, sizeof(edge));
    self->records[self->record_count] = fresh;
    return self->record_count++;
}

static bool allocate(model *self, unsigned root, kind of, uint32_t length)
{
    bool pinned = model_random(self, 200) == 0, is_array = of == BYTES || of == ARRAY || of == STRUCTS;
    gc_object *object = pinned     ? gc_allocate_pinned(self->mutator, layouts[of], is_array ? length : 0)
                        : is_array ? gc_allocate_array(self->mutator, layouts[of], length)
                                   : gc_allocate(self->mutator, layouts[of]);
    if (object == NULL) {
        let_go(self);
        return false;
    }
    for (size_t word = is_array ? 3 : 2; word < gc_object_size(host.heap, object) / 4; word++)
        REQUIRE(self, ((uint32_t *)object)[word] == 0);

    record fresh = {of, length, slot_count(of, length), .filler = gc_encode(object),
                    .pinned_at = pinned ? object : NULL};
    if (model_random(self, 2) == 0)
        fresh.host_bits = self->record_count << GC_HEADER_HASH_SHIFT | model_random(self, 4);
    __atomic_fetch_or(&object->header, fresh.host_bits, __ATOMIC_RELAXED);
    fillers words = fillers_of(&fresh, object);
    for (size_t i = 0; i < words.count; i++)
        words.first[i * words.stride] = fresh.filler;
    set_root(self, root, add_record(self, fresh), object);
    return true;
}

static void allocate_any(model *self)
{
    static const kind kinds[] = {NODE, NODE, NODE, NODE, BYTES, BYTES, BYTES, ARRAY, STRUCTS, NESTED, WEAK};
    kind of = kinds[model_random(self, COUNT(kinds))];
    uint32_t bytes = model_random(self, model_random(self, 60) == 0  ? 70000
                                        : model_random(self, 5) == 0 ? 4000
                                                                     : 100);
    unsigned root = any_root(self), other = any_root(self);
    if (!allocate(self, root, of, bytes / (of == BYTES ? 1 : of == ARRAY ? 4 : CELL_BYTES)))
        return;
    if (of == WEAK)
        store(self, root, 0, self->root_ids[other], *self->roots[other]);
    if (model_random(self, 2) == 0)
        store(self, 0, model_random(self, TABLE_SLOTS), self->root_ids[root], *self->roots[root]);
}

static gc_object *load(model *self, const record *of, gc_object *object, uint32_t slot)
{
    void *address = slot_address(of, object, slot);
    if (!is_interior(of, slot))
        return gc_load(address);
    gc_object *base = gc_interior_base(self->mutator, *(void **)address);
    REQUIRE(self, (uintptr_t)base + of->edges[slot].offset == *(uintptr_t *)address);
    return base;
}

/* Taking an object out of the heap into a root is how a program hides it from a concurrent marker. */
static void use_slot(model *self)
{
    unsigned holder = model_random(self, 4) == 0 ? 0 : any_root(self), other = any_root(self);
    record *of = record_at(self, holder);
    if (of->slot_count == 0)
        return;
    uint32_t slot = model_random(self, of->slot_count), id = of->edges[slot].id;
    if (of->kind == WEAK) {
        gc_object *referent = gc_load_referent(self->mutator, slot_address(of, *self->roots[holder], 0));
        set_root(self, other, referent != NULL ? id : 0, referent);
    } else if (model_random(self, 2) == 0) {
        store(self, holder, slot, self->root_ids[other], *self->roots[other]);
    } else {
        gc_object *value = load(self, of, *self->roots[holder], slot);
        if (model_random(self, 2) == 0)
            store(self, holder, slot, 0, NULL);
        set_root(self, other, id, value);
    }
}

static void copy_elements(model *self)
{
    unsigned to = model_random(self, ROOTS),
             from = model_random(self, 2) == 0 ? to : model_random(self, 2) * any_root(self);
    record *target = record_at(self, to), *source = record_at(self, from);
    if (target->kind != ARRAY || source->kind != ARRAY)
        return;
    uint32_t most = target->length < source->length ? target->length : source->length;
    uint32_t count = model_random(self, (most < 40 ? most : 40) + 1);
    uint32_t at = model_random(self, target->length - count + 1),
             start = model_random(self, source->length - count + 1);
    memmove(target->edges + at, source->edges + start, count * sizeof(edge));
    gc_copy_references(self->mutator, elements(self->roots[to]) + at, elements(self->roots[from]) + start,
                       count);
}

static void clone_root(model *self)
{
    unsigned from = any_root(self), to = any_root(self);
    record original = *record_at(self, from);
    if (from == to || self->root_ids[from] == 0 || original.kind == WEAK ||
        !allocate(self, to, original.kind, original.length))
        return;
    gc_copy_contents(self->mutator, *self->roots[to], *self->roots[from]);
    record_at(self, to)->filler = original.filler;
    memcpy(record_at(self, to)->edges, original.edges, original.slot_count * sizeof(edge));
}

static void use_global(model *self)
{
    unsigned index = model_random(self, GLOBALS), root = any_root(self);
    if (model_random(self, 2) == 0) {
        gc_object *held = *self->globals[index];
        uint32_t held_id = self->global_ids[index];
        gc_global_destroy(self->mutator, self->globals[index]);
        self->globals[index] = gc_global_create(self->mutator, *self->roots[root]);
        self->global_ids[index] = self->root_ids[root];
        set_root(self, root, held_id, held);
    } else {
        gc_object *held = gc_weak_get(self->mutator, self->weaks[index]);
        uint32_t held_id = held != NULL ? self->weak_ids[index] : 0;
        gc_weak_destroy(self->mutator, self->weaks[index]);
        self->weaks[index] = gc_weak_create(self->mutator, *self->roots[root]);
        self->weak_ids[index] = self->root_ids[root];
        set_root(self, root, held_id, held);
    }
}

/* A temporary that refers to part of the graph, and provably dies. */
static void use_scratch(model *self)
{
    unsigned root = any_root(self);
    bool has_slots = model_random(self, 2) == 0;
    if (!allocate(self, root, has_slots ? NODE : BYTES,
                  model_random(self, model_random(self, 20) == 0 ? 50000 : 100)))
        return;
    if (has_slots)
        store(self, root, 0, self->root_ids[0], *self->roots[0]);
    gc_object *scratch = *self->roots[root];
    set_root(self, root, 0, NULL);
    gc_free_early(self->mutator, scratch);
}

void model_step(model *self)
{
    static void (*const changes[])(model *) = {
        allocate_any, allocate_any, allocate_any, allocate_any,  allocate_any, use_slot,   use_slot,
        use_slot,     use_slot,     use_slot,     copy_elements, clone_root,   use_global, use_scratch};
    changes[model_random(self, COUNT(changes))](self);
}

/* ---- Comparing ---- */

static void meet(model *self, uint32_t id, gc_object *object)
{
    REQUIRE(self, (id == 0) == (object == NULL));
    record *of = &self->records[id];
    if (id == 0 || of->seen_in == self->comparisons) {
        REQUIRE(self, object == of->seen_at);
        return;
    }
    of->seen_in = self->comparisons;
    of->seen_at = object;
    self->seen[self->seen_count++] = id;
}

static void compare_object(model *self, const record *of)
{
    gc_object *object = of->seen_at;
    REQUIRE(self, gc_object_layout_id(object) == gc_layout_id(layouts[of->kind]));
    REQUIRE(self,
            (object->header & (~UINT64_C(0) << GC_HEADER_HASH_SHIFT | GC_HEADER_LOCK_MASK)) == of->host_bits);
    REQUIRE(self, of->pinned_at == NULL || of->pinned_at == object);
    fillers words = fillers_of(of, object);
    for (size_t i = 0; i < words.count; i++)
        REQUIRE(self, words.first[i * words.stride] == of->filler);
    for (uint32_t slot = 0; slot < of->slot_count && of->kind != WEAK; slot++)
        meet(self, of->edges[slot].id, load(self, of, object, slot));
}

/* Something weak may be cleared only if its object is not strongly reachable. */
static void compare_weakly(model *self, uint32_t id, const gc_object *object)
{
    if (self->records[id].seen_in == self->comparisons)
        REQUIRE(self, object == self->records[id].seen_at);
    else
        REQUIRE(self, object == NULL ||
                          gc_object_layout_id(object) == gc_layout_id(layouts[self->records[id].kind]));
}

void model_compare(model *self)
{
    self->comparisons++;
    self->seen_count = 0;
    for (unsigned i = 0; i < ROOTS; i++)
        meet(self, self->root_ids[i], *self->roots[i]);
    for (unsigned i = 0; i < GLOBALS; i++)
        meet(self, self->global_ids[i], *self->globals[i]);
    for (size_t i = 0; i < self->seen_count; i++)
        compare_object(self, &self->records[self->seen[i]]);

    for (size_t i = 0; i < self->seen_count; i++) {
        const record *of = &self->records[self->seen[i]];
        if (of->kind == WEAK)
            compare_weakly(self, of->edges[0].id,
                           gc_peek_referent(self->mutator, slot_address(of, of->seen_at, 0)));
    }
    for (unsigned i = 0; i < GLOBALS; i++)
        compare_weakly(self, self->weak_ids[i], gc_weak_get(self->mutator, self->weaks[i]));
}

model *model_create(gc_mutator *mutator, uint64_t seed)
{
    model *self = calloc(1, sizeof *self);
    self->mutator = mutator;
    self->seed = self->state = seed;
    self->scope = gc_scope_open(mutator);
    add_record(self, (record){0});
    for (unsigned i = 0; i < ROOTS; i++)
        self->roots[i] = gc_hold(mutator, NULL);
    for (unsigned i = 0; i < GLOBALS; i++) {
        self->globals[i] = gc_global_create(mutator, NULL);
        self->weaks[i] = gc_weak_create(mutator, NULL);
    }
    while (!allocate(self, 0, ARRAY, TABLE_SLOTS)) /* other threads may have filled the heap for now */
        continue;
    return self;
}

void model_destroy(model *self)
{
    for (unsigned i = 0; i < GLOBALS; i++) {
        gc_global_destroy(self->mutator, self->globals[i]);
        gc_weak_destroy(self->mutator, self->weaks[i]);
    }
    gc_scope_close(&self->scope);
    for (size_t id = 0; id < self->record_count; id++)
        free(self->records[id].edges);
    free(self->records);
    free(self->seen);
    free(self);
}
