/* The releases of the JDK that the VM hosts. */
#ifndef VM_JDK_RELEASES_H
#define VM_JDK_RELEASES_H

#include "vm/release.h"

#define HOSTED_RELEASES "17, 21 or 25"

/* NULL if it is not one of those. */
const vm_release *release_numbered(long number);

#endif
