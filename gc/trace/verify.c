#include "gc/trace/verify.h"

#include "gc/base/bitmap.h"

typedef struct {
    gc_visitor visitor;
    gc_heap *heap;
    const char *when;
    const gc_liveness *marks; /* or NULL */
    gc_object *holder;        /* NULL for a root */
    gc_stack reached;
} verifier;

static const char *fault_in_object(const verifier *self, gc_object *object)
{
    gc_heap *heap = self->heap;
    if (gc_looks_freed(object))
        return GC_UNROOTED;
    if (heap->layouts.full[gc_object_layout_id(object)] == NULL || object->header & GC_HEADER_FORWARDED)
        return "has a damaged header";
    const char *fault =
        heap->collector->fault_in_object != NULL ? heap->collector->fault_in_object(heap, object) : NULL;
    if (fault == NULL && self->marks != NULL && gc_survivor(*self->marks, object) == NULL)
        return "is reachable but not marked";
    return fault;
}

static void require(const verifier *self, const void *slot, const void *target, const char *fault)
{
    if (fault == NULL)
        return;
    gc_fatal("heap verification %s: %p, held at %p by %s %p (layout %u), %s", self->when, target, slot,
             self->holder != NULL ? "object" : "a root", (void *)self->holder,
             self->holder != NULL ? gc_object_layout_id(self->holder) : 0, fault);
}

static void reach(verifier *self, const void *slot, gc_object *object)
{
    if (object == NULL)
        return;
    bool is_inside =
        gc_reservation_holds(&self->heap->reservation, (uintptr_t)object) && (uintptr_t)object % 8 == 0;
    require(self, slot, object, is_inside ? NULL : "is outside the heap");
    if (gc_bitmap_test(self->heap->verified, gc_encode(object)))
        return;
    require(self, slot, object, fault_in_object(self, object));
    gc_bitmap_set(self->heap->verified, gc_encode(object));
    gc_stack_push(&self->reached, (uintptr_t)object);
}

/* Not after a marking, which has made its own stores, and has no use for what the barrier noted. */
static void check_barrier(const verifier *self, const void *slot, const void *target, bool is_interior)
{
    if (self->heap->collector->fault_in_slot != NULL && self->marks == NULL)
        require(self, slot, target,
                self->heap->collector->fault_in_slot(self->heap, slot, target, is_interior));
}

static void check_root(gc_visitor *visitor, gc_object **slot)
{
    reach((verifier *)visitor, slot, gc_peek(slot));
}

static void check_reference(gc_visitor *visitor, gc_ref *slot)
{
    reach((verifier *)visitor, slot, gc_load(slot));
    check_barrier((verifier *)visitor, slot, gc_load(slot), false);
}

static void check_interior(gc_visitor *visitor, void **slot)
{
    verifier *self = (verifier *)visitor;
    reach(self, slot, gc_find_object(self->heap, (uintptr_t)*slot));
    check_barrier(self, slot, *slot, true);
}

static void verify(gc_heap *heap, const char *when, const gc_liveness *marks)
{
    if (!heap->config.verify)
        return;
    if (heap->verified == NULL)
        heap->verified = gc_reservation_add_table(&heap->reservation, gc_bitmap_bytes(GC_PAGE_BYTES));
    verifier self = {{.root = check_root,
                      .reference = check_reference,
                      .interior = check_interior,
                      .ignores_weak_roots = true},
                     heap,
                     when,
                     marks,
                     NULL,
                     {0}};
    bool strong_only = marks != NULL || gc_acquire(&heap->references.clearing);
    gc_visit_roots(heap, GC_COLLECT_ALL, &self.visitor);
    if (!strong_only)
        gc_visit_globals(heap, &heap->weak_globals, GC_COLLECT_ALL, &self.visitor);

    for (size_t i = 0; i < self.reached.count; i++) {
        self.holder = (gc_object *)self.reached.items[i];
        reach(&self, self.holder, gc_layout_of(&heap->layouts, self.holder)->owner);
        if (strong_only)
            gc_visit_part(&heap->layouts, self.holder, 0, SIZE_MAX, &self.visitor);
        else
            gc_visit_object(&heap->layouts, self.holder, &self.visitor);
    }
    while (self.reached.count > 0)
        gc_bitmap_clear(heap->verified, gc_stack_pop(&self.reached) / 8);
    gc_stack_free(&self.reached);
}

void gc_verify_heap(gc_heap *heap, const char *when)
{
    verify(heap, when, NULL);
}

void gc_verify_marks(gc_heap *heap, gc_liveness marks)
{
    verify(heap, "after marking", &marks);
}
