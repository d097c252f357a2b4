/* The objects that scalar replacement may remove, and what has been learnt about them. */
#ifndef VM_COMPILER_PASSES_CANDIDATES_H
#define VM_COMPILER_PASSES_CANDIDATES_H

#include "vm/compiler/passes/passes.h"

enum { MOST_OBJECTS = 128, MOST_FIELDS = 16, UNTRACKED_FIELD = MOST_FIELDS };

/* Allocations and the phis that join them. They have one shape, and escape together. */
typedef struct family {
    struct family *merged_into;
    const ir_node *allocation;
    bool escapes;
    uint32_t last_store; /* the number of its block */
    uint32_t field_count;
    ir_access *fields; /* those that are stored to */
} family;

typedef struct {
    ir_node *origin;   /* an allocation or a phi */
    ir_node *stand_in; /* the virtual allocation that replaces it. Their ids are consecutive */
    family *family;
    const ir_node *described_at; /* the last node to list it */
} object;

typedef struct {
    ir_graph *graph;
    family **family_of; /* by id, for the nodes that the builder made */
    object *objects;
    uint32_t count;
    bool has_learnt; /* of an escape, a field or a later store */
} candidates;

/* False if there are none. */
bool find_candidates(candidates *c);
/* The family may be NULL. */
void let_escape(candidates *c, family *escaping);
/* These two give the field's index, or UNTRACKED_FIELD. The first gives field_count if nothing is stored
 * there. */
uint32_t find_field(const family *f, ir_access access);
uint32_t note_store(candidates *c, family *f, const ir_node *store);

#endif
