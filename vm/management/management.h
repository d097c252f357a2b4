/* The natives behind the platform's MXBeans. They replace libmanagement's, which only forward to a private
 * table of HotSpot's. The operating system's bean keeps the JDK's own. */
#ifndef VM_MANAGEMENT_MANAGEMENT_H
#define VM_MANAGEMENT_MANAGEMENT_H

#include "vm/vm.h"

#define MANAGEMENT "sun/management/"
#define MANAGEMENT_EXTENSION "com/sun/management/internal/"

/* Called as gc_host.on_event is. */
void management_observe(const gc_event *event);

vm_value management_refuse(vm_thread *thread, vm_value *arguments);

/* ---- The JMX agent (agent.c) ---- */

bool agent_start_if_asked(vm_thread *thread); /* by a -Dcom.sun.management option */
void agent_start_local(vm_thread *thread);
void agent_start_remote(vm_thread *thread, const char *settings); /* properties, divided by commas */
void agent_stop_remote(vm_thread *thread);
gc_object *agent_status(vm_thread *thread); /* a String */

#endif
