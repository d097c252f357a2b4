/* The counters that jps and jstat read, under HotSpot's names. */
#ifndef VM_ATTACH_COUNTERS_H
#define VM_ATTACH_COUNTERS_H

#include "vm/vm.h"

/* Once the class library is up. If there is no safe place for their file, the VM runs unlisted. */
void counters_start(void);
/* Called as gc_host.on_event is. */
void counters_observe(const gc_event *event);

#endif
