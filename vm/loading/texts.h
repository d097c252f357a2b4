/* The texts that classes share. Those of permanent loaders add to them for good; the others only borrow. */
#ifndef VM_LOADING_TEXTS_H
#define VM_LOADING_TEXTS_H

#include "bytecode/classfile.h"
#include "vm/vm.h"

/* Calls bc_class_detach, and returns the bytes by which the shared texts grew. May collect. */
size_t texts_share(vm_thread *thread, bc_arena *arena, const bc_class *file, bc_bytes bytes, bool adds,
                   bool is_verified);

#endif
