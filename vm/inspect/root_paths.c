/* A breadth-first search, in which each object remembers the one that led to it. The classes go first, since
 * a local variable that happens to hold a leaking list says less than the static field that always does. */
#include "vm/inspect/root_paths.h"
#include "vm/inspect/named_roots.h"
#include "vm/inspect/reachable.h"
#include "vm/objects/strings.h"

enum { STEPS_FROM_ROOT = 3, MOST_STEPS_TO_TARGET = 16 };

#define STATIC "static "

typedef struct {
    gc_ref object;
    uint32_t holder; /* its index; a root's own */
} node;

typedef struct {
    object_bits seen, wanted;
    size_t missing_count;
    node *nodes;
    size_t count, capacity;
    size_t scanned; /* the nodes before this have had their references followed */
    named_root *roots;
    size_t root_count;
    bc_arena arena;
} search;

static void add_node(search *s, gc_object *object, size_t holder)
{
    if (!object_bits_add(&s->seen, object))
        return;
    if (s->count == s->capacity) {
        s->capacity = 2 * s->capacity + 1024;
        s->nodes = vm_reallocate(s->nodes, s->capacity * sizeof *s->nodes);
    }
    s->nodes[s->count++] = (node){gc_encode(object), (uint32_t)holder};
    s->missing_count -= object_bits_has(&s->wanted, object);
}

static void add_target(void *data, gc_object *object)
{
    search *s = data;
    add_node(s, object, s->scanned);
}

static void list_root(const named_root *root, void *data)
{
    search *s = data;
    *BC_APPEND(&s->arena, s->roots, s->root_count) = *root;
}

static void search_from(search *s, bool classes)
{
    for (const named_root *root = s->roots; root < s->roots + s->root_count; root++)
        if ((root->kind == ROOT_CLASS) == classes)
            add_node(s, root->object, s->count);
    for (; s->missing_count > 0 && s->scanned < s->count; s->scanned++)
        gc_walk_references(vm.heap, gc_decode(s->nodes[s->scanned].object), add_target, s);
}

/* ---- Naming the steps ---- */

static const vm_field *field_holding(gc_object *holder, const vm_class *class, bool is_static,
                                     const gc_object *target)
{
    FOR_EACH_FIELD(field, class)
        if (field->type == 'L' && field_is_static(field) == is_static &&
            gc_load(field_address(holder, field)) == target)
            return field;
    return is_static || !class->super ? NULL : field_holding(holder, class->super, false, target);
}

static char *describe_reference(gc_object *holder, const gc_object *target)
{
    const vm_class *class = class_of(holder);
    if (class->component) {
        AUTO_FREE char *type = descriptor_java_name(class->name);
        return vm_format("an element of %s", type);
    }
    const vm_field *field =
        class == vm.class_class ? field_holding(holder, class_from_mirror(holder), true, target) : NULL;
    bool is_static = field;
    field = field ?: field_holding(holder, class, false, target);
    AUTO_FREE char *owner = class_java_name(is_static ? field->owner : class);
    if (!field)
        return vm_format("%s.%s", owner, target == class->mirror ? "getClass()" : "address");
    return vm_format("%s%s.%s", is_static ? STATIC : "", owner, field->name);
}

/* NULL for a class, which the next step names. */
static char *describe_root(const search *s, const gc_object *object)
{
    const named_root *root = s->roots;
    while (root->object != object)
        root++;
    if (root->kind == ROOT_CLASS)
        return NULL;
    if (root->kind == ROOT_HANDLE)
        return vm_format("native code, compiled code or the VM");
    AUTO_FREE char *thread = string_to_utf8(GET_REF(root->thread->object, JAVA_THREAD, "name"));
    if (root->kind != ROOT_FRAME)
        return vm_format("thread \"%s\"", thread ?: "");
    AUTO_FREE char *class = class_java_name(root->method->owner);
    return vm_format("a local variable of %s.%s, in thread \"%s\"", class, root->method->name, thread ?: "");
}

typedef struct {
    char *text;
    size_t repeats;
} step;

/* From the target back. What tells most is the end that starts at the nearest static field, so that is kept
 * whole. Of the rest only the steps nearest the root stay. */
typedef struct {
    step steps[MOST_STEPS_TO_TARGET + STEPS_FROM_ROOT];
    size_t count, end_count, left_out;
} path;

static void add_step(path *p, char *text)
{
    if (!text)
        return;
    if (p->count > 0 && strcmp(p->steps[p->count - 1].text, text) == 0) {
        p->steps[p->count - 1].repeats++;
        free(text);
        return;
    }
    if (p->count == p->end_count + STEPS_FROM_ROOT) {
        step *middle = &p->steps[p->end_count];
        p->left_out += middle->repeats;
        free(middle->text);
        memmove(middle, middle + 1, (STEPS_FROM_ROOT - 1) * sizeof *middle);
        p->count--;
    }
    p->steps[p->count++] = (step){text, 1};
    if (p->count < p->end_count && strncmp(text, STATIC, strlen(STATIC)) == 0)
        p->end_count = p->count;
}

static path trace_back(const search *s, const node *at)
{
    path p = {.end_count = MOST_STEPS_TO_TARGET};
    for (const node *holder; (holder = &s->nodes[at->holder]) != at; at = holder)
        add_step(&p, describe_reference(gc_decode(holder->object), gc_decode(at->object)));
    add_step(&p, describe_root(s, gc_decode(at->object)));
    return p;
}

static void tell(path p, size_t target_index, path_step_fn *hear, void *data)
{
    for (size_t i = p.count; i-- > 0;) {
        AUTO_FREE char *text = p.steps[i].text,
                       *repeated = vm_format("%s, %zu times", text, p.steps[i].repeats);
        hear(data, target_index, p.steps[i].repeats > 1 ? repeated : text);
        if (i == p.end_count && p.left_out > 0) {
            AUTO_FREE char *gap = vm_format("(%zu more)", p.left_out);
            hear(data, target_index, gap);
        }
    }
}

void root_paths_find(gc_object *const *targets, size_t count, path_step_fn *hear, void *data)
{
    search s = {0};
    for (size_t i = 0; i < count; i++)
        s.missing_count += object_bits_add(&s.wanted, targets[i]);
    roots_for_each(list_root, &s);
    search_from(&s, true);
    search_from(&s, false);
    for (const node *at = s.nodes; at < s.nodes + s.count; at++)
        for (size_t i = 0; i < count && object_bits_has(&s.wanted, gc_decode(at->object)); i++)
            if (gc_decode(at->object) == targets[i])
                tell(trace_back(&s, at), i, hear, data);
    object_bits_free(&s.seen);
    object_bits_free(&s.wanted);
    free(s.nodes);
    bc_arena_free(&s.arena);
}
